"""Neykov, "On the minimax rate of the Gaussian sequence model under bounded convex constraints".

Each claim lists its hypotheses as conditions, and its check computes a quantity and compares it
with a bound. A check's parameters are the keys of its cells, where `region` is the name of a set.
With `is_control`, a check evaluates the claim's control instead of the estimator.
"""

from certify.record import Paper

PAPER = Paper(
    key="neykov",
    authors="Neykov",
    title="On the minimax rate of the Gaussian sequence model under bounded convex constraints",
    results=(
        "Lemma 2.1",
        "Lemma 2.3",
        "Algorithm 1",
        "Theorem 2.4",
        "Lemma 2.5",
        "Lemma 2.6",
        "Lemma 2.7",
        "Remark 2.8",
        "Theorem 2.9",
        "Theorem 2.10",
        "Lemma 2.11",
        "Remark 2.12",
        "Section 3.1",
        "Lemma 3.1",
        "Section 3.2",
        "Section 3.3",
        "Section 3.4",
        "Equation (3.2)",
        "Lemma 4.2",
        "Theorem 4.3",
        "Section 4",
        "Lemma 5.1",
        "Lemma 5.2",
        "Algorithm 2",
        "Theorem 5.3",
        "Lemma 5.4",
        "Theorem 5.5",
        "Remark 5.6",
        "Remark 5.7",
        "Proposition 5.8",
    ),
    exempt={
        "Theorem 2.4": "It says that Algorithm 1 is measurable, which no computation can show or "
        "refute. The tests check what it rests on: fixed packings and lexicographic ties.",
        "Theorem 5.3": "It says that Algorithm 2 is measurable, which no computation can show or "
        "refute. The tests check what it rests on: greedy packing and ties in order of index.",
    },
    remarks={
        "Definition 2.2": "Our packings have points at least ε/c apart. The paper writes ≥ before "
        "Lemma 2.6, but the definition that it cites, and its Algorithm 2, may be strict. A strict "
        "packing is one of ours, and ours are strict for any larger c, so no rate changes.",
        "Inequality (2.2)": "At J = 1 its probability needs > where the transcription has ≥: μ and "
        "Υ_{1} may lie at the two ends of a diameter. Nothing that follows changes.",
        "Remark 2.12": "The transcription has ≤ where Sudakov's inequality needs ≲. It does the "
        "same in Section 1.3, so the paper itself may be right.",
        "Theorem 2.10": "When ε* is small, the proof wants more than 2^{64} packing points on a "
        "segment, so c ≥ 2^{63}. That is not false, but no such packing can be built. A two-point "
        "prior gives that case's lower bound for any c.",
        "Section 3.2.1": "The cardinality kC″ is the logarithm of a cardinality.",
        "Lemma 5.2": "In the proof, ‖ν̂ − ΠY‖² ≤ diam(K)/2 should have no square.",
        "Lemma 5.4": "The proof writes Y for the second half of the split sample.",
        "Theorem 5.5": "The multiplier of ε inside M^{loc} is c/(c/2 − 3) in (5.1), c/(c/2 − 6) in "
        "Remark 5.6 and c/(c/4 − 3) in the proof. That of (5.1) asks the most, and is the one "
        "checked. Its smallest solution is an infimum.",
        "Theorem 5.3": "Υ_{J} is the output of step J here, and of step J − 1 elsewhere.",
        "Algorithm 2": "Its box is missing from the transcription that was read. It is rebuilt "
        "from the surrounding text and the proof of Theorem 5.3.",
    },
)
