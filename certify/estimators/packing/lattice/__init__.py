"""Packings that are never listed: sites of a fixed lattice, found by projecting and rounding.

docs/proofs/lattice-packings.md bounds their covering radius, their size, and the suboptimality of
the chosen site.
"""
