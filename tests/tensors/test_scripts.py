import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.tensors
def test_constrained_training_example_lowers_error():
    pytest.importorskip("torch")
    variables = runpy.run_path(str(EXAMPLES / "constrained_training.py"))
    constrained, free = variables["results"].values()
    assert 2.99 < constrained.double().norm(1.5) <= 3 < free.norm(1.5)
    assert (constrained - variables["true_weights"]).norm() < 0.8 * (
        free - variables["true_weights"]
    ).norm()


def test_sure_example_selects_near_optimal_radius():
    variables = runpy.run_path(str(EXAMPLES / "radius_by_sure.py"))
    losses = variables["losses"]
    assert losses[variables["best_index"]] <= 1.05 * losses.min() < losses[-1] / 3
