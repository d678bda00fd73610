"""The projections inside Foolbox's attacks, which work about a clean input: here zero."""

import eagerpy as ep
from foolbox import attacks, distances

from peers.adapters import Value


def clip_perturbation(y: Value, p: Value, radius: Value) -> Value:
    """Apply `LpDistance.clip_perturbation` to `y`, about a clean input of 0."""
    return distances.LpDistance(p).clip_perturbation(0 * y, y, radius)


def project_minimum_norm(y: Value, p: Value, radii: Value) -> Value:
    """Project each row of `y` onto the ball of its radius, as the FMN attack for `p` does."""
    attack = {0: attacks.L0FMNAttack, 2: attacks.L2FMNAttack, ep.inf: attacks.LInfFMNAttack}[p]
    return attack().project(y, ep.zeros_like(y), radii)
