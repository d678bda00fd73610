"""Tests the fast projection onto every other set, and every prox, against the reference."""

from collections.abc import Iterator
from dataclasses import replace

from certify.claims.claim import Claim, Context, Profile, per_profile
from certify.claims.projector.perturbed import make_perturbed_control
from certify.claims.projector.properties import METHOD, QUANTITY, SET_ACCURACY, check_claim
from certify.conformance.generation.corpus import Corpus, CorpusSize
from certify.conformance.specs import DEFINITIONS, build_spec
from certify.conformance.subjects.in_process import InProcessSet
from certify.conformance.tolerance.answer import PROMISED_ACCURACY
from certify.record import Cell, Outcome
from certify.sets import parse_set

# The balls, which are checked at several p. A parameter is named so that it is varied.
_BALL_PREFIXES = ("ball:weights=1,center=0,", "group:", "schatten:")
_ACCURACY = PROMISED_ACCURACY | {
    "float64": replace(PROMISED_ACCURACY["float64"], tolerance=SET_ACCURACY)
}


def _iter_cells(profile: Profile) -> Iterator[Cell]:
    """Yield a cell for each spec's example sets, and for the projection and prox of each ball."""
    convex_p = per_profile(
        profile, ["1"], ["1", "1.5", "inf"], ["1", "1.01", "1.5", "2", "8", "inf"]
    )
    balls = [f"{prefix}p={p}" for prefix in _BALL_PREFIXES for p in convex_p]
    names = [name for definition in DEFINITIONS for name in definition.example_sets] + balls
    if profile != "quick":
        prefixes = [prefix.replace("weights=1,", "") for prefix in _BALL_PREFIXES]
        names += [f"{prefix}p={p}" for prefix in prefixes for p in ("0", "0.5")]
    operators = [(name, "projection") for name in names]
    operators += [(name.replace("center=0,", ""), "prox") for name in balls]
    examples = per_profile(profile, 4, 20, 200)
    for dtype in per_profile(profile, ["float64"], list(_ACCURACY), list(_ACCURACY)):
        for region, operator in operators:
            yield {"region": region, "operator": operator, "dtype": dtype, "examples": examples}


def _check_agreement(
    context: Context, region: str, operator: str, dtype: str, examples: int, perturbed: bool = False
) -> Outcome:
    """Test agreement under the extreme level's rule, on every case, with every parameter varied."""
    constraint_set = parse_set(region)
    variable_parameters = frozenset({*constraint_set.parameters, "step"})
    spec = build_spec(constraint_set, dtype, variable_parameters, is_prox=operator == "prox")
    size = CorpusSize(examples, reference_count=2 * examples, max_length=1)
    corpus = Corpus(spec, context.stream.seed, size)
    outcome = check_claim(
        "agreement", InProcessSet(), _ACCURACY[dtype], corpus, perturbed, spec.supports_case
    )
    # Correct digits say little where the solution is ill-conditioned, or cancels to 0.
    details = {name: value for name, value in outcome.details.items() if name != "digits"}
    return replace(outcome, details=details)


SET_AGREEMENT = Claim(
    id="set-agreement",
    group="projector",
    title="Every other set, and every prox, agrees with the reference",
    source="Definition of the projection",
    statement=(
        "The fast answer passes the extreme level of `certify check` on every input, with "
        "T = 10^{−13} in float64 and 5·10^{−7} in float32."
    ),
    evidence="tested",
    quantity=QUANTITY,
    method=METHOD,
    cells=_iter_cells,
    check=_check_agreement,
    control=make_perturbed_control(_check_agreement),
)
