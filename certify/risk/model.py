"""The Gaussian sequence model over an l_p ball."""

import math
from dataclasses import dataclass
from typing import ClassVar

from flint import arb

from certify.arguments import validate_integer, validate_real
from certify.sets import LpBall

EUCLIDEAN_P = 2  # Many bounds change form at this exponent.


@dataclass(frozen=True)
class Model:
    """n samples of θ + σξ in d dimensions, with ‖θ‖_p ≤ radius.

    Floats count as the exact numbers they are. The properties are python-flint balls at the current
    precision.

    Attributes:
        p: The exponent of the norm, from 0 to inf.
        d: The dimension.
        sigma: The noise level of one sample.
        radius: The radius of the ball; at p = 0, the number of non-zeros allowed.
        n: The number of samples.

    Raises:
        InputError: A field is out of range.

    >>> float(Model(p=2, d=10, sigma=1.0, n=4).noise)
    0.5
    """

    p: float
    d: int
    sigma: float
    radius: float = 1.0
    n: int = 1
    ball: ClassVar[LpBall]  # Set for each model. It is no field, as p and radius fix it.

    def __post_init__(self) -> None:
        validated_fields = {
            "p": validate_real("p", self.p, 0, math.inf),
            "d": validate_integer("d", self.d),
            "sigma": validate_real("sigma", self.sigma),
            "radius": validate_real("radius", self.radius),
            "n": validate_integer("n", self.n),
        }
        if self.p == 0:
            validate_integer("radius, which at p = 0 counts non-zeros,", self.radius, self.d)
        object.__setattr__(self, "ball", LpBall(self.p, radius=self.radius))
        for name, value in validated_fields.items():
            object.__setattr__(self, name, value)

    @property
    def noise(self) -> arb:
        """σ/√n. The sample mean is sufficient, and this is its noise level."""
        return self.sigma / arb(self.n).sqrt()

    @property
    def extent(self) -> arb:
        """The radius in units of the noise. With p and d it fixes the problem up to scale."""
        return self.radius / self.noise

    @property
    def largest_norm(self) -> arb:
        """The largest ‖θ‖₂ in the ball, for p > 0."""
        return (
            self.height(self.d) * arb(self.d).sqrt() if self.p > EUCLIDEAN_P else arb(self.radius)
        )

    def height(self, k: int) -> arb:
        """Return the size of `k` equal entries on the sphere, for p > 0."""
        if math.isinf(self.p) or k == 1:
            return arb(self.radius)
        return self.radius * (-arb(k).log() / self.p).exp()
