"""Claims about Algorithms 1 and 2, on listed packings and on lattices.

The walk is Algorithm 1's sequence of iterates Υ_1, Υ_2, …: each step packs a ball of half the
previous radius about the iterate, and moves to the packing point nearest to the data. A listed
packing is stored point by point. A lattice packing is implicit, and its points are called sites.
"""
