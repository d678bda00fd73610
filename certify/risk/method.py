"""The methods that compute the risk at one mean."""

from enum import StrEnum


class RiskMethod(StrEnum):
    """A method of docs/risk.md. Its value is the name that reports print."""

    CLOSED_FORM = "closed form"
    INTEGRALS = "integrals"
    QUADRATURE = "quadrature"
    SAMPLING = "sampling"
    UNIFORM_BOUND = "uniform bound"
