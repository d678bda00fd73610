"""proxop's indicators and norms."""

import numpy as np
import proxop

from peers.adapters import Value, require_positive


def l1_ball(y: Value, radius: Value) -> Value:
    """Project `y` onto the l_1 ball. The README's first example uses this name."""
    return proxop.L1Ball(require_positive(radius)).prox(y)


def project_l2_ball(y: Value, radius: Value) -> Value:
    return proxop.L2Ball(require_positive(radius)).prox(y)


def project_linf_ball(y: Value, radius: Value) -> Value:
    return proxop.LinfBall(require_positive(radius)).prox(y)


def project_box(y: Value, lower: Value, upper: Value) -> Value:
    return proxop.BoxConstraint(lower, upper).prox(y)


def project_simplex(y: Value, total: Value) -> Value:
    return proxop.Simplex(require_positive(total)).prox(y)


def project_hyperplane(y: Value, normal: Value, offset: Value) -> Value:
    return proxop.Hyperplane(normal, offset).prox(y)


def project_halfspace(y: Value, normal: Value, offset: Value) -> Value:
    return proxop.Hyperslab(normal, -np.inf, offset).prox(y)


def project_soc(y: Value) -> Value:
    """Project `y` onto the second-order cone ‖x[1:]‖₂ ≤ x[0]."""
    tail, height = proxop.EpiL2Norm(y[:1]).prox(y[1:])
    return np.concatenate([height, tail])


def project_group_ball(y: Value, radius: Value) -> Value:
    return proxop.L1_2Ball(require_positive(radius), axis=1).prox(y)


def prox_absolute(y: Value, step: Value) -> Value:
    """Apply the prox of |x|, entry by entry."""
    return proxop.AbsValue().prox(y, require_positive(step))


def prox_l1(y: Value, step: Value) -> Value:
    return proxop.L1Norm().prox(y, require_positive(step))


def prox_l2(y: Value, step: Value) -> Value:
    return proxop.L2Norm().prox(y, require_positive(step))


def prox_linf(y: Value, step: Value) -> Value:
    return proxop.Linf().prox(y, require_positive(step))


def prox_rows(y: Value, step: Value) -> Value:
    """Apply the prox of the sum of the rows' l_2 norms."""
    return proxop.L21rows().prox(y, require_positive(step))


def prox_columns(y: Value, step: Value) -> Value:
    """Apply the operator for columns to yᵀ, which is the prox of the sum of y's row norms."""
    return proxop.L21columns().prox(y.T, require_positive(step)).T


def prox_nuclear(y: Value, step: Value) -> Value:
    return proxop.NuclearNorm().prox(y, require_positive(step))


def prox_spectral(y: Value, step: Value) -> Value:
    return proxop.Spectral().prox(y, require_positive(step))
