"""Compiled parts of the operators. Each module loads on first use, and numba with it."""

lazy import certify.projection.kernels.capped as capped
lazy import certify.projection.kernels.cone as cone
lazy import certify.projection.kernels.curved as curved
lazy import certify.projection.kernels.derivative as derivative
lazy import certify.projection.kernels.entrywise as entrywise
lazy import certify.projection.kernels.isotonic as isotonic
lazy import certify.projection.kernels.plane as plane
lazy import certify.projection.kernels.residual as residual
lazy import certify.projection.kernels.rounding as rounding
lazy import certify.projection.kernels.row_norms as row_norms

__all__ = [
    "capped",
    "cone",
    "curved",
    "derivative",
    "entrywise",
    "isotonic",
    "plane",
    "residual",
    "rounding",
    "row_norms",
]
