"""The options of a check: validated once, and written back as a command and as caveats."""

import keyword
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import cast, get_args

from certify.arguments import require_choice, validate_integer, validate_real, validate_seed
from certify.conformance.expected_failures.reading import Source
from certify.errors import InputError
from certify.record import Level
from certify.report import formatting
from certify.sets import Set
from lpref.tolerance import FORMATS, compute_relative_tolerance

# Below this, float64 arithmetic could not tell a correct answer from a wrong one.
MIN_TOLERANCE = 1e-15
# The default against a user's own set. Tuned: about what a general solver attains.
TRUSTED_SET_TOLERANCE = 1e-6
MAX_P_COUNT = 200
MAX_SECONDS = 1e7
MAX_VECTOR_AXES = 8
MAX_ATOL = 1e308

_ALWAYS_RECORDED = ("level", "dtype", "tolerance", "batched", "max_dimension")
_RECORDED_IF_SET = ("set", "prox", "gradient", "batch_only", "vector_axes", "atol")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keyword arguments of `certify.check`, which are the options of `certify check`.

    Construction validates them, and normalizes `p`, `set`, `scale` and `only` to one form each.
    """

    p: float | Iterable[float] | None = None
    set: str | Set | None = None
    prox: bool = False
    gradient: bool = False
    args: str | None = None
    with_: Mapping[str, object] = field(default_factory=dict)
    python: str | Path | None = None
    array: str = "numpy"
    dtype: str = "float64"
    batched: bool = False
    batch_only: bool = False
    vector_axes: int = 1
    level: Level = "standard"
    tolerance: float | None = None
    atol: float | None = None
    scale: str | tuple[float, float] | None = None
    timeout: float = 20.0
    time_limit: float = 600.0
    max_dimension: int | None = None
    seed: int = 0
    expected_failures: Source | None = None
    write_expected: str | Path | None = None
    only: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        self._validate_fields()
        normalized = {
            "vector_axes": validate_integer("vector-axes", self.vector_axes, MAX_VECTOR_AXES),
            "p": _parse_p_values(self.p),
            "set": self.set.name if isinstance(self.set, Set) else self.set,
            "scale": None if self.scale is None else _parse_scale_range(self.scale),
            "seed": validate_seed(self.seed),
            "only": tuple(dict.fromkeys([self.only] if isinstance(self.only, str) else self.only)),
        }
        if is_trusted_set(normalized["set"]) and self.tolerance is None:
            default = compute_relative_tolerance(self.dtype, 1)
            normalized["tolerance"] = max(TRUSTED_SET_TOLERANCE, default)
        for name, value in normalized.items():
            object.__setattr__(self, name, value)

    @property
    def p_values(self) -> tuple[float, ...]:
        """The distinct p that the user chose, in increasing order."""
        assert isinstance(self.p, tuple)
        return self.p

    @property
    def set_name(self) -> str | None:
        assert not isinstance(self.set, Set)
        return self.set

    @property
    def scale_range(self) -> tuple[float, float] | None:
        assert not isinstance(self.scale, str)
        return self.scale

    def get_overrides(self) -> dict[str, object]:
        """Return the fields that differ from their defaults, by name."""
        defaults = Settings()
        values = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        return {name: value for name, value in values.items() if value != getattr(defaults, name)}

    def to_command_line(self) -> list[str]:
        """Return the command-line arguments that repeat the check, without --only."""
        has_failures_file = isinstance(self.expected_failures, str | Path)
        flag_values: dict[str, Iterable[object]] = {
            "p": (repr(p).removesuffix(".0") for p in self.p_values),
            "with_": (f"{name}={value!r}" for name, value in self.with_.items()),
            "scale": [":".join(map(repr, self.scale_range or ()))],
            "expected_failures": [self.expected_failures] if has_failures_file else [],
            "write_expected": [],
            "only": [],
        }
        arguments = []
        for name, override in self.get_overrides().items():
            for value in flag_values.get(name, [override]):
                arguments.append(format_flag(name))
                if value is not True:
                    arguments.append(str(value))
        return arguments

    def to_record(self, p_values: Sequence[float]) -> dict[str, object]:
        """Return the certificate's settings for a check at these `p_values`."""
        overrides = self.get_overrides()
        record: dict[str, object] = {"p": list(p_values), "only": list(self.only)}
        record |= {name: getattr(self, name) for name in _ALWAYS_RECORDED}
        record |= {name: overrides[name] for name in _RECORDED_IF_SET if name in overrides}
        if self.scale_range:
            record["scale"] = list(self.scale_range)
        return record

    def list_caveats(self, p_values: Sequence[float]) -> list[str]:
        """Return the sentences that say what narrows a check at these `p_values`."""
        operator = ""
        if self.prox:
            operator = f" the prox of the norm of {self.set_name or 'the ball'}"
        elif self.set_name:
            operator = f" the set {self.set_name:.80}"
        at_p = f" at p = {formatting.format_value(list(p_values))[1:-1]}" if p_values else ""
        caveats = [f"Checked{operator} in {self.dtype}{at_p}."]
        if self.tolerance is not None:
            default = formatting.format_number(compute_relative_tolerance(self.dtype, 1), digits=2)
            caveats.append(
                f"Judged at the stated tolerance {self.tolerance:g}, in place of the usual "
                f"{default}."
            )
        if is_trusted_set(self.set_name):
            caveats.append(
                f"The reference is {self.set_name}, which is not proved. Agreement shows only that "
                f"the two give the same answers to within {self.tolerance:g} of the larger of the "
                "input and the set."
            )
        if self.max_dimension is not None:
            caveats.append(f"Only inputs with at most {self.max_dimension:,} entries were tried.")
        if self.only:
            caveats.append(f"Only these claims were checked: {', '.join(self.only)}.")
        return caveats

    def _validate_fields(self) -> None:
        """Raise InputError for a value out of range, or for options that exclude each other."""
        require_choice("dtype", self.dtype, FORMATS)
        require_choice("level", self.level, get_args(Level))
        validate_real("timeout", self.timeout, 1e-3, MAX_SECONDS)
        validate_real("time-limit", self.time_limit, 1e-3, MAX_SECONDS)
        if self.tolerance is not None:
            validate_real("tolerance", self.tolerance, MIN_TOLERANCE, 1)
        if self.max_dimension is not None:
            validate_integer("max-dimension", self.max_dimension, least=3)
        if self.atol is not None:
            validate_real("atol", self.atol, 0, MAX_ATOL)
        if self.batched and self.batch_only:
            raise InputError("--batched also passes single vectors, and --batch-only never does")
        if self.gradient and (self.array not in ("torch", "jax") or "complex" in self.dtype):
            raise InputError(
                "--gradient needs --array torch or --array jax, and a real --dtype; got "
                f"--array {self.array} --dtype {self.dtype}"
            )
        if not isinstance(self.with_, Mapping) or not all(map(_is_identifier, self.with_)):
            raise InputError(f"--with needs the names of keywords, got {self.with_!r:.60}")
        if not isinstance(self.set, str | Set | None):
            raise InputError(f"set must be a name or a certify.sets.Set, got {self.set!r:.60}")


def format_flag(field_name: str) -> str:
    """Return the command line's flag for a field of `Settings`."""
    return f"--{field_name.strip('_').replace('_', '-')}"


def is_trusted_set(name: object) -> bool:
    """Return whether this value of --set names an object in a file."""
    return ".py:" in str(name)


def _parse_p_values(p: float | str | Iterable[float | str] | None) -> tuple[float, ...]:
    """Validate one p or several, where "inf" is infinity, and return them sorted and distinct."""
    if p is None:
        return ()
    values = list(p) if isinstance(p, Iterable) and not isinstance(p, str) else [p]
    for value in values:
        validate_real("p", math.inf if value == "inf" else cast(float, value), 0, math.inf)
    if len(values) > MAX_P_COUNT:
        raise InputError(f"p may be given {MAX_P_COUNT} times at most, got {len(values)}")
    return tuple(sorted({float(value) + 0.0 for value in values}))


def _parse_scale_range(scale: str | tuple[float, float]) -> tuple[float, float]:
    """Validate "MIN:MAX" or a pair, and return the pair of floats."""
    try:
        low, high = map(float, scale.split(":") if isinstance(scale, str) else scale)
        if 0 <= low < high:
            return low, high
    except TypeError, ValueError, OverflowError:
        pass
    raise InputError(
        f"scale must be MIN:MAX with 0 ≤ MIN < MAX, such as 1e-3:1e3, got {scale!r:.40}"
    )


def _is_identifier(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
