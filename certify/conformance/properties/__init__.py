"""The properties of exact solutions. Each function returns an error over the error allowed.

Notation, here and in `oracles`: y is the input, with d entries; x is the subject's output; Π is the
projection; T is the relative tolerance; e is the allowed error; and ρ ≤ e is the allowed distance
from the set.
"""
