"""The numba vector layer: the only code that touches numba's internals."""
