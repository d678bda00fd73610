"""Aolaritei, Jordan, Pathak and Ulichney: is the MLE over an l_p ball optimal?

The data are Y = θ + σξ, with θ in the set and ξ standard normal. The MLE is the projection Π(Y).
A check's parameters are the keys of its cells, where `region` is the name of a set. Terms:

- q: the conjugate exponent of p.
- witness: a mean whose risk is evaluated, with k entries equal to k^(-1/p) and the rest 0.
- spike: the witness e₁, with k = 1.
- middle noise range: d^(-1/p) ≤ σ ≤ 1/√(1 + log d).
- competitive ratio: an estimator's worst-case risk divided by the minimax risk.
- weak: relating to weak sparsity, the ball with 0 < p < 1.
- naive estimator: the raw data Y or the constant 0, whichever has the larger risk.
- printed, repaired: a line as the paper has it, and our correction of it.
- sharpened: the same claim with a better constant, which is ours.
"""

from certify.record import Paper

_RESULT_COUNTS = {"Theorem": 3, "Proposition": 5, "Corollary": 4, "Lemma": 13, "Example": 2}

# Gaps that no computation can show, and misprints that may be only in the transcription.
_REMARKS = {
    "Proposition 2, the witness": (
        "The text says that a sparse point attains the bound. The proof shows this only for "
        "σ ≥ 16 δ^{-1/q} d^{-1/p}, which is 134.4 d^{-1/p} at p = 1.5. For smaller σ it argues "
        "through the minimax risk and names no point. The bound on the worst-case risk stands."
    ),
    "Appendix C.1, p < 1": (
        "The appendix is offered as the proof of the rates (9) with constants free of p, and "
        "treats p ≥ 1 only. For p < 1, Theorem 1 rests on the lower bound in Johnstone's monograph."
    ),
    "Display (5) and Appendix B": (
        "The soft threshold is σ√(2 log(dσ^{p})) in (5) and σ√(2 log(edσ^{p})) in the appendix. "
        "The first is 0 at σ = d^{-1/p} and undefined below it. No theorem depends on the choice."
    ),
    "Display (12)": (
        "p(d) ≫ 1 + 1/(1 + log d) cannot hold as a ratio, since p(d) stays below 2. "
        "Read (p - 1) log d → ∞."
    ),
    "Proof of Lemma 2": (
        "The first case is printed as a squared error of at most ε. Read ε², as (44a) does."
    ),
    "Lemma 6, the sparsity": (
        "The transcription has k = ⌊λ₀^{−p/(2−p)}⌋, which can be 0, and for which the halving step "
        "fails. The proof's own bound k ≤ λ₀^{−p/(2−p)} + 1 suggests a ceiling, so the floor may "
        "be a misreading. With the ceiling every step is right, and the claims here use it."
    ),
    "Display (62)": (
        "Its second term lacks a factor √(π/2), perhaps only in the transcription. The ends of the "
        "chain, which are all that Lemma 7 uses, are right."
    ),
    "Section 4.2, two subscripts": (
        "The localised ball is defined with ‖x‖₀ ≤ ε: read ‖x‖₂. The block inequality after (41) "
        "ends in ‖·‖₂: read ‖·‖_{p}. Either may be a misreading; the proofs use the right norms."
    ),
    "Appendix A, two factors of 2": (
        "Equation (70) takes its supremum over S: read 2S. After (74), read 2s log(ed/2s) for "
        "s log(ed/2s). Either may have been lost in the transcription, and no constant changes."
    ),
    "Figure 2a": (
        "Its noise level d^{-1/3} is 10/√3 = 5.77 times below the least that Proposition 1 "
        "allows, so the panel shows the effect outside the proposition's hypothesis."
    ),
    "Figure 2b": (
        "Its noise level d^{-1/2} meets Lemma 6's hypothesis only from d = 5.9e12 on, and its "
        "sparsity has two readings. Lemma 6's formula gives about 18963√d, which is clipped to "
        "d/2 at every plotted d; the order formula of Section 2.2.1 gives √d."
    ),
    "Appendix C.1.2": "The last line says p ≥ 2 of the case p < 2, which it has just proved.",
    "Appendix C.2": (
        "The last display before (80) has E[h²] + Var h where its next line needs (E h)² + Var h. "
        "With that reading the argument goes through, and Proposition 3 stands."
    ),
}

PAPER = Paper(
    key="aolaritei",
    authors="Aolaritei, Jordan, Pathak and Ulichney",
    title="Revisiting mean estimation over ℓ_{p} balls: Is the MLE optimal?",
    results=tuple(
        f"{kind} {number}"
        for kind, count in _RESULT_COUNTS.items()
        for number in range(1, count + 1)
    ),
    remarks=_REMARKS,
)
