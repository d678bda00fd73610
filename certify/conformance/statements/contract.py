"""The calling contract: what `certify check` requires besides the mathematics."""

from functools import partial

from certify.record import Statement

VALID_ANSWER = "valid-answer"
INPUT_UNCHANGED = "input-unchanged"
NO_STRAY_OUTPUT = "no-stray-output"
HISTORY_INDEPENDENCE = "history-independence"
BATCH_ROWS = "batch-rows"
STRIDED_INPUT = "strided-input"
TYPE_PRESERVED = "type-preserved"
# No declared tolerance or scale affects these.
NON_NUMERIC_CLAIMS = {INPUT_UNCHANGED, NO_STRAY_OUTPUT, HISTORY_INDEPENDENCE, TYPE_PRESERVED}

_make_statement = partial(
    Statement,
    group="projector",
    source="Calling conventions",
    evidence="tested",
    quantity="worst error over allowed error",
)
_EVERY_CALL = "Watched on every call that the mathematical checks make at this p."

VALID_ANSWER_STATEMENT = _make_statement(
    id=VALID_ANSWER,
    title="Every call returns an answer",
    statement=(
        "A call returns finite numbers in the shape of y. It does not raise, hang, crash or "
        "garble its reply."
    ),
    method=_EVERY_CALL,
)

CONVENTIONS = (
    _make_statement(
        id=INPUT_UNCHANGED,
        title="The input is left alone",
        statement="After a call, y holds the bits that it held before.",
        method=_EVERY_CALL,
    ),
    _make_statement(
        id=NO_STRAY_OUTPUT,
        title="Nothing stray on stdout",
        statement="A program writes only replies to stdout, and a function prints nothing.",
        method=(
            f"{_EVERY_CALL} A program's print breaks the protocol, and counts at either level. "
            "A function's harms no answer, and counts at the extreme level alone."
        ),
    ),
    _make_statement(
        id=HISTORY_INDEPENDENCE,
        title="Earlier calls do not matter",
        statement=(
            "An input gets the same answer whatever was asked before, and no call changes an "
            "answer already returned."
        ),
        method=(
            "A sequence of similar inputs at every p is asked of the process that has served the "
            "other checks, and in reverse of a new one."
        ),
    ),
    _make_statement(
        id=BATCH_ROWS,
        title="Each row of a batch stands alone",
        statement="Each row of the answer to a 2-D array is the answer to that row by itself.",
        method=(
            "Designed batches of up to thousands of rows, with one radius a row if it takes that. "
            "Every row is screened, and the worst is asked again by itself."
        ),
    ),
    _make_statement(
        id=STRIDED_INPUT,
        title="The layout in memory does not matter",
        statement="A view such as y[::2], or an array in Fortran order, is answered as a copy is.",
        method=(
            "Designed inputs, handed over both ways. Views that run backwards and read-only "
            "arrays count at the extreme level alone."
        ),
    ),
    _make_statement(
        id=TYPE_PRESERVED,
        title="The type is preserved",
        statement="An array that is returned has the floating-point type of y.",
        method=_EVERY_CALL,
    ),
)
