"""Pairwise covering arrays: few rows, which contain every pair of values of any two factors."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from random import Random
from typing import NamedTuple

type FactorValue = tuple[str, str]  # A factor and one of its values.
type Pair = frozenset[FactorValue]
type Recipe = dict[str, str]  # A row of the array: one value for each factor.
type Factors = Mapping[str, Sequence[str]]
type _Partners = dict[FactorValue, set[FactorValue]]


class _Candidate(NamedTuple):
    new_pair_count: int
    recipe: Recipe


def list_covered_pairs(recipe: Recipe) -> set[Pair]:
    return set(map(frozenset, combinations(recipe.items(), 2)))


def list_possible_pairs(factors: Factors, conflicts: set[Pair]) -> set[Pair]:
    """Return every pair of values of two different `factors` that is not among the `conflicts`."""
    columns = [[(name, value) for value in values] for name, values in factors.items()]
    pairs = (pair for first, second in combinations(columns, 2) for pair in product(first, second))
    return set(map(frozenset, pairs)) - conflicts


def build_covering_array(
    factors: Factors, conflicts: set[Pair], seed: int, candidate_count: int = 1
) -> list[Recipe]:
    """Choose rows greedily, each as the best of `candidate_count`, until every pair is covered.

    >>> rows = build_covering_array(dict.fromkeys("abcde", "xy"), set(), seed=0)
    >>> len(rows) < 2**5 / 3, len({(row["a"], row["e"]) for row in rows})
    (True, 4)

    Returns:
        Rows with none of the `conflicts`. The first cover most, so any prefix is a good design.
    """
    rng = Random(seed)
    uncovered = _index_pairs(factors, list_possible_pairs(factors, conflicts))
    forbidden = _index_pairs(factors, conflicts)
    recipes = []
    while any(uncovered.values()):
        candidates = (
            _draw_candidate(factors, uncovered, forbidden, rng) for _ in range(candidate_count)
        )
        recipe = max(candidates, key=lambda candidate: candidate.new_pair_count).recipe
        recipes.append(recipe)
        for value in recipe.items():
            uncovered[value].difference_update(recipe.items())
    return recipes


def _index_pairs(factors: Factors, pairs: set[Pair]) -> _Partners:
    """Map each value of the `factors` to the values that it is paired with in `pairs`."""
    partners: _Partners = {(name, value): set() for name in factors for value in factors[name]}
    for first, second in pairs:
        if first in partners and second in partners:
            partners[first].add(second)
            partners[second].add(first)
    return partners


def _draw_candidate(
    factors: Factors, uncovered: _Partners, forbidden: _Partners, rng: Random
) -> _Candidate:
    """Start from an uncovered pair, and give each other factor the value that covers most."""
    first = max(uncovered, key=lambda value: len(uncovered[value]) + rng.random())
    second = rng.choice(sorted(uncovered[first]))
    recipe = dict([first, second])
    chosen = {first, second}
    new_pair_count = 1
    for name in rng.sample(list(factors), len(factors)):
        if name not in recipe:
            allowed = [(name, v) for v in factors[name] if not forbidden[name, v] & chosen]
            best = max(allowed, key=lambda value: len(uncovered[value] & chosen) + rng.random())
            new_pair_count += len(uncovered[best] & chosen)
            recipe.update([best])
            chosen.add(best)
    return _Candidate(new_pair_count, recipe)
