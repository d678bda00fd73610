"""The statements that `certify check` tests, as the certificate words them."""

from certify.conformance.statements import contract, derivatives, mathematical

STATEMENTS = {
    statement.id: statement
    for statement in (
        mathematical.AGREEMENT,
        contract.VALID_ANSWER_STATEMENT,
        *mathematical.PROPERTIES,
        *contract.CONVENTIONS,
        *derivatives.GRADIENT_STATEMENTS,
    )
}
