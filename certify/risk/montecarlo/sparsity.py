"""The search for the sparsity at which a risk is largest."""

import math
from collections.abc import Callable
from functools import cache

# Tuned: test_search_finds_worst_sparsity.
_GRID_STEPS = 6
_REFINEMENTS = 4


def find_worst_sparsity(max_sparsity: int, risk: Callable[[int], float]) -> int:
    """Return a k from 1 to `max_sparsity` at which `risk` is large.

    It is the best of a grid in log k, refined by halving the step.
    """
    risk = cache(risk)
    step = math.log(max_sparsity) / _GRID_STEPS
    best = max([round(math.exp(j * step)) for j in range(_GRID_STEPS)] + [max_sparsity], key=risk)
    for _ in range(_REFINEMENTS):
        step /= 2
        neighbors = (round(best * math.exp(shift)) for shift in (-step, step))
        best = max([best, *(min(max(k, 1), max_sparsity) for k in neighbors)], key=risk)
    return best
