"""How narrow the risk lab's proved intervals are, on seeded random settings.

Run as `python -m tests.risk.widths`. It prints the table of docs/risk.md, and fails past a limit.
"""

import math
import random
import statistics
import sys
import time

from certify import assess_risk
from certify.risk.exact import closed_form
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.model import Model
from certify.risk.worst.rules import compute_worst_rule_risk

generator = random.Random(0)
choice = generator.choice
uniform = generator.uniform


def sample_log_uniform(low, high):
    return math.exp(uniform(math.log(low), math.log(high)))


def compute_minimax_interval(*setting):
    return compute_minimax_bracket(Model(*setting), sharp=True).interval


def sample_dense_bracket():
    p = choice([1, uniform(1, 2), sample_log_uniform(2, 50)])
    d = round(choice([1e6, sample_log_uniform(1e6, 1e18)]))
    return compute_minimax_interval(
        p, d, sample_log_uniform(1e4, choice([1e5, d * 10 ** min(p, 3)])) ** (-1 / p)
    )


def sample_convex_bracket():
    p = choice([1, uniform(1, 2), sample_log_uniform(2, 200)])
    d = round(sample_log_uniform(2, choice([12, 1e3, 1e9])))
    equal_size = d ** (-1 / p)
    return compute_minimax_interval(
        p,
        d,
        choice([sample_log_uniform(equal_size / 8, 3), equal_size / sample_log_uniform(0.2, 4)]),
    )


def sample_theorem_2_worst_risk():
    p = choice([1.25, uniform(1.25, 2)])
    d = round(choice([1e8, sample_log_uniform(1e8, 1e18)]))
    low, high = d ** (-1 / p), (1 + math.log(d)) ** -0.5
    sigma = choice(
        [
            sample_log_uniform(low, high),
            sample_log_uniform(low, 3 * low),
            sample_log_uniform(high / 30, high),
        ]
    )
    return assess_risk(p, d, sigma, worst=True).worst_risk


def sample_rule_worst_risk():
    p = choice([0, sample_log_uniform(0.01, 1), uniform(1, 4), math.inf])
    d = round(sample_log_uniform(1, choice([12, 1e18])))
    model = Model(
        p,
        d,
        sample_log_uniform(choice([1e-30, 1e-3]), 3),
        1 if p else round(sample_log_uniform(1, d)),
    )
    rules = [closed_form.thresholding_rule(model, hard) for hard in (False, True)]
    return compute_worst_rule_risk(
        model, choice([*rules, closed_form.best_linear_rule(model)])
    ).interval


FAMILIES = [
    (
        "minimax: d = 1",
        lambda: compute_minimax_interval(1, 1, 1, sample_log_uniform(0.03, 100)),
        40,
        1.005,
    ),
    (
        "minimax: p = 2",
        lambda: compute_minimax_interval(
            2, round(sample_log_uniform(2, 200)), 1, sample_log_uniform(0.03, 100)
        ),
        60,
        1.01,
    ),
    ("minimax: p ≥ 1, d ≥ 1e6, σ^p ≤ 1e-4", sample_dense_bracket, 60, 1.05),
    ("minimax: p ≥ 1", sample_convex_bracket, 100, 1.35),
    ("worst case: `soft`, `hard`, `linear`", sample_rule_worst_risk, 40, 1.01),
    (
        "worst case: the MLE, 1.25 ≤ p < 2, d ≥ 1e8, σ in Theorem 2's range",
        sample_theorem_2_worst_risk,
        30,
        1.1,
    ),
]


def main():
    print("| Interval | Settings | Median | Greatest | Most seconds |\n|---|---|---|---|---|")
    passed = True
    for name, sample_interval, count, limit in FAMILIES:
        widths = []
        seconds = []
        for _ in range(count):
            start = time.process_time()
            low, high = sample_interval()
            widths.append(high / low)
            seconds.append(time.process_time() - start)
        figures = f"{statistics.median(widths):.4f} | {max(widths):.4f} | {max(seconds):.1f}"
        print(f"| {name} | {count} | {figures} |", flush=True)
        passed &= 1 <= min(widths) <= max(widths) <= limit
    return not passed


if __name__ == "__main__":
    sys.exit(main())
