"""What `certify check --gradient` requires of the derivative in y."""

from functools import partial

from certify.record import Statement

_make_statement = partial(Statement, group="projector", source="Derivatives", evidence="tested")

GRADIENT_FINITE = _make_statement(
    id="gradient-finite",
    title="The gradient is finite everywhere",
    statement="The gradient of ⟨v, Π(y)⟩ in y can be taken, and is finite, at every y.",
    method="Reverse mode, at 0, at zero and tied entries, and inside, on and outside the set.",
)
GRADIENT_AGREEMENT = _make_statement(
    id="gradient-agreement",
    title="The gradient is right where there is one",
    statement="Where Π is differentiable, the gradient of ⟨v, Π(y)⟩ is that of the reference.",
    quantity="worst error over allowed error",
    method=(
        "A point counts if difference quotients on both sides, at two steps, along v and each "
        "coordinate, agree with the closed form. An answer with relative error T fixes its "
        "derivative only to about √T, so √T is allowed. The reference confirms a failure."
    ),
)
GRADIENT_STATEMENTS = (GRADIENT_FINITE, GRADIENT_AGREEMENT)
GRADIENT_CLAIMS = tuple(statement.id for statement in GRADIENT_STATEMENTS)
