"""0 < p < 1: the nearest point, proved global by interval subdivision.

docs/nonconvex.md shows that the nearest point keeps m - 1 entries or m, for an m that `support`
finds, and that all but entry m lie on their large roots. Such points form one curve on the sphere
(`path`). `subdivision` encloses every local minimum along it, and `nearest` compares them.

That page also defines the terms. An entry's *budget* is x_i^p. The *heads* are the entries before
m, and entry m is the *open* entry. The *fold* is where an entry's large and small roots meet.
"""

from lpref.nonconvex.nearest import Runs, enclose_nearest_points

__all__ = ["Runs", "enclose_nearest_points"]
