"""What every exact projector does. `certify run` and `certify check` test the same statements.

Π is the projection onto the ball of radius r, x = Π(y), and e is the allowed error of an entry.
"""

from functools import partial

from certify.record import Statement

_make_statement = partial(
    Statement, group="projector", evidence="tested", quantity="worst error over allowed error"
)
_INPUTS_METHOD = (
    "Named hard families, seeded Hypothesis inputs and random long vectors; in `certify check`, "
    "a covering design too."
)
_BOX_METHOD = (
    f"{_INPUTS_METHOD} The ratio is the least t for which the statement holds within t·e of the "
    "answer, where e is the allowed error of an entry."
)
_TWO_CALL_METHOD = (
    f"{_INPUTS_METHOD} The excess is held against what the allowed errors of two answers explain."
)
_CONVEXITY = ("p ≥ 1",)
_TIES_NOTE = "For p < 1 the two sides need only be equally near to y."

AGREEMENT = _make_statement(
    id="agreement",
    title="Agrees with the reference",
    source="Definition of the projection",
    statement=(
        "The answer is a point of the set nearest to y, or for a prox the minimiser, to within the "
        "allowed error."
    ),
    method=(
        "Named hard families and seeded Hypothesis inputs, against an interval-arithmetic "
        "reference. `certify check` screens further inputs in float64, and has the reference "
        "confirm a failure. "
        "Any nearest point is right where there are several. For 0 < p < 1, so is a "
        "stationary point on the sphere whose ‖x‖^{2} − 2⟨x, y⟩ matches the optimum. For a set of "
        "the user's own, the reference is that set's projection, and is not proved."
    ),
)

PROPERTIES = (
    _make_statement(
        id="feasibility",
        title="The answer lies in the set",
        source="Definition of the projection",
        statement="Π(y) is in the set. For a ball, ‖Π(y)‖_{p} ≤ r, or it has r non-zeros at most.",
        method=(
            f"{_BOX_METHOD} For p < 1 no entry may move by over 1% of itself. certify.project is "
            "held to ‖x‖_{p} ≤ r·(1 + T·max(1, 1/p))."
        ),
    ),
    _make_statement(
        id="kkt",
        title="One multiplier explains every entry",
        source="Aolaritei et al., Lemma 1, equation (17)",
        statement=(
            "x = Π(y) has the signs of y, and one λ ≥ 0 gives |y_{i}| = |x_{i}| + λ|x_{i}|^{p−1} "
            "for every i. At p = 1 this is soft thresholding. For p < 1 it holds where x_{i} ≠ 0."
        ),
        method=(
            f"{_BOX_METHOD} A multiplier that the solver reports must be that λ, to within the "
            "rounding of log |y| and log |x|."
        ),
        hypotheses=("0 < p < ∞",),
        covers=("Lemma 1",),
    ),
    _make_statement(
        id="least-multiplier",
        title="It shrinks no more than it must",
        source="Aolaritei et al., Lemma 1, equation (16)",
        statement=(
            "λ is the least multiplier that brings y into the ball. As the norm falls with λ, "
            "Π(y) = y inside the ball and ‖Π(y)‖_{p} = r outside. That form holds for p < 1 too."
        ),
        method=_BOX_METHOD,
        hypotheses=("0 < p < ∞",),
        covers=("Lemma 1",),
    ),
    _make_statement(
        id="multiplier-norm",
        title="The multiplier is the dual norm of the step",
        source="Aolaritei et al., equation (50)",
        statement="λ = ‖y − Π(y)‖_{q} / r^{p−1}, where 1/p + 1/q = 1.",
        method=(
            f"{_BOX_METHOD} λ comes from the solver's root-finding, or else from equation (17) "
            "at the largest entry; never from the norm."
        ),
        hypotheses=("1 ≤ p < ∞",),
    ),
    _make_statement(
        id="top-s",
        title="At p = 0 it keeps the largest entries",
        source="Aolaritei et al., Section 3.4",
        statement="Π(y) keeps r entries of y that are largest in size, and is 0 elsewhere.",
        method=_INPUTS_METHOD,
        hypotheses=("p = 0",),
    ),
    _make_statement(
        id="clipping",
        title="At p = ∞ it clips",
        source="Aolaritei et al., Section 3.4",
        statement="Π(y)_{i} = sign(y_{i})·min(|y_{i}|, r).",
        method=_INPUTS_METHOD,
        hypotheses=("p = ∞",),
    ),
    _make_statement(
        id="variational-inequality",
        title="No point of the set is a better direction",
        source="Projection onto a convex set",
        statement="⟨y − Π(y), z − Π(y)⟩ ≤ 0 for every z in the set.",
        method=(
            f"{_INPUTS_METHOD} For a ball, the maximum over z is taken in closed form, by Hölder's "
            "inequality. For a user's own set, z is the answer to a nearby input."
        ),
        hypotheses=_CONVEXITY,
    ),
    _make_statement(
        id="idempotence",
        title="Projecting twice changes nothing",
        source="Definition of the projection",
        statement="Π(Π(y)) = Π(y).",
        method=_TWO_CALL_METHOD,
    ),
    _make_statement(
        id="firm-non-expansiveness",
        title="Firmly non-expansive",
        source="Projection onto a convex set",
        statement="‖Π(y) − Π(y′)‖^{2} ≤ ⟨Π(y) − Π(y′), y − y′⟩.",
        method=_TWO_CALL_METHOD,
        hypotheses=_CONVEXITY,
    ),
    _make_statement(
        id="pathwise-monotonicity",
        title="More of the same noise never helps",
        source="Aolaritei et al., Lemma 8, inequality (58a)",
        statement=(
            "‖Π(θ + σξ) − θ‖_{2} ≤ ‖Π(θ + νξ) − θ‖_{2} for θ in the set and 0 < σ ≤ ν. "
            "The paper assumes convexity; a global minimiser needs none."
        ),
        method=f"{_TWO_CALL_METHOD} Here ν = 2σ.",
        covers=("Lemma 8",),
    ),
    _make_statement(
        id="sign-symmetry",
        title="Signs carry through",
        source="Symmetry of the ball",
        statement=f"Π(Sy) = SΠ(y) for every diagonal matrix S of signs. {_TIES_NOTE}",
        method=_TWO_CALL_METHOD,
    ),
    _make_statement(
        id="permutation-symmetry",
        title="The order of the entries does not matter",
        source="Symmetry of the ball",
        statement=f"Π(Py) = PΠ(y) for every permutation matrix P. {_TIES_NOTE}",
        method=_TWO_CALL_METHOD,
    ),
    _make_statement(
        id="scale-symmetry",
        title="Scale carries through",
        source="Aolaritei et al., Section 3.1",
        statement=(
            "Multiplying y and the set by c > 0 multiplies Π(y) by c. At p = 0, r stays as it is. "
            f"{_TIES_NOTE}"
        ),
        method=f"{_TWO_CALL_METHOD} Here c is a power of two, so that the inputs are exact.",
    ),
)
