"""Local entropy log M_loc(ε) of a convex set, and the minimax rate that Neykov derives from it.

M_loc(ε) is the greatest number of points of the set that are at least ε/c apart and within ε of
one point of the set.
"""

from certify.risk.entropy.local import LocalEntropy

__all__ = ["LocalEntropy"]
