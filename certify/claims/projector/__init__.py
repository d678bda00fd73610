"""Claims about the fast projector, at the accuracy that it promises."""

from certify.claims.projector import properties, sets

CLAIMS = (*properties.CLAIMS, sets.SET_AGREEMENT)

__all__ = ["CLAIMS"]
