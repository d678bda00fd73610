"""Group balls."""

from dataclasses import KW_ONLY, dataclass

from certify.projection.operators.groups import GroupOperator
from certify.projection.operators.lp import DEFAULT_RADIUS
from certify.sets.ball import NormBall


@dataclass(frozen=True, eq=False, repr=False)
class GroupBall(NormBall):
    """The matrices in which the l_p norm of the rows' l_2 norms is at most the radius.

    >>> GroupBall(1).project([[3, 4], [0, 1]]).round(12)
    array([[0.6, 0.8],
           [0. , 0. ]])

    Args:
        p: Any value in [0, inf].
        radius: A non-negative number. At p = 0, the number of non-zero rows allowed.
        d: The number of columns, or None for any number.

    Raises:
        InputError: A parameter is out of range.
    """

    kind = "group"
    operator_type = GroupOperator

    p: float
    _: KW_ONLY
    radius: float = DEFAULT_RADIUS
    d: int | None = None
