"""Options that take one number, a list or a range."""

import click

_MAX_RANGE_LENGTH = 10_000


class ValueList(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """`1,2.5,inf`, or `START:STOP:COUNT` with values evenly spaced in their logarithm.

    With `is_integer`, a range is rounded. With `allows_expressions`, other text is left unchanged.
    """

    name = "values"

    def __init__(self, is_integer: bool = False, allows_expressions: bool = False) -> None:
        self.is_integer = is_integer
        self.allows_expressions = allows_expressions

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> list[float | str]:
        """Parse the option's text `value` into its list of values, with each range expanded."""
        try:
            return [
                number for item in value.split(",") for number in self._expand_item(item.strip())
            ]
        except ValueError, ArithmeticError:
            self.fail(
                f"{value!r} is not a number, a list such as 1,2,5 or a range START:STOP:COUNT "
                f"of up to {_MAX_RANGE_LENGTH} positive numbers"
            )

    def _expand_item(self, item: str) -> list[float | str]:
        """Return the values of one comma-separated `item`; raise ValueError if it is malformed."""
        if ":" not in item:
            try:
                return [int(item) if self.is_integer and item.isdecimal() else float(item)]
            except ValueError:
                if not self.allows_expressions:
                    raise
                return [item]
        first, last, count = item.split(":")
        start, stop = float(first), float(last)
        step_count = int(count) - 1
        if not (start > 0 and stop > 0 and 1 <= step_count < _MAX_RANGE_LENGTH):
            raise ValueError(item)
        interior = [
            float(f"{start * (stop / start) ** (j / step_count):.12g}")
            for j in range(1, step_count)
        ]
        values = [start, *interior, stop]
        if self.is_integer:
            return list(dict.fromkeys(round(value) for value in values))
        return list(values)
