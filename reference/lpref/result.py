"""The result of `lpref.project`."""

from dataclasses import dataclass

from lpref.interval import Real


@dataclass(frozen=True)
class Projection:
    """A nearest point, with a proved bound on its error.

    The numbers are mpf with all their digits. Arithmetic on them, and unpickling, round to
    mpmath's global precision, so do those under `mpmath.workdps`.

    Attributes:
        x: The nearest point. Of several, the one that keeps the lowest indices.
        error_bound: A proved bound on ‖x - exact‖∞, at most 10^-digits·‖exact‖∞. For p < 1, every
            nearest point is this close to x or to one of `ties`, once rearranged among equal |y_i|.
        inside: Whether y is in the ball; None if it is on the sphere to working accuracy.
        multiplier: The λ of |y_i| = |x_i| + λ|x_i|^(p-1), and 0 unless `inside` is False. None
            where it has no meaning: at p = 0 and inf, and at radius 0.
        multiplier_bounds: Proved limits on λ, for y proved inside or outside.
        objective: ‖x‖² - 2⟨x, y⟩, which the nearest point minimises.
        ties: For 0 < p < 1, other points whose objective could not be told from that of x.
        counts: How often each entry of x repeats, if the call gave counts. For p < 1 a run of y can
            split, so x may have more runs than y.
    """

    x: list[Real]
    error_bound: Real
    inside: bool | None
    multiplier: Real | None
    multiplier_bounds: tuple[Real, Real] | None
    objective: Real
    ties: list[list[Real]]
    counts: list[int] | None
