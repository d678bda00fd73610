import time

import numpy as np
import pytest

from certify.errors import InputError
from certify.risk.montecarlo import BLOCK_ENTRIES, Sample, Simulation, Stream


def shift_first_two_columns(noise):
    return noise[:, :2] + 1e6


def test_merged_blocks_equal_one_pass_over_all_the_draws():
    blocks = []
    simulation = Simulation(Stream(3), 5000)
    samples = simulation.samples(
        lambda noise: blocks.append(noise) or shift_first_two_columns(noise), 100
    )
    values = shift_first_two_columns(np.concatenate(blocks))
    assert len(np.unique(values[:, 0])) == 5000
    assert max(block.size for block in blocks) <= BLOCK_ENTRIES
    for sample, column in zip(samples, values.T, strict=True):
        assert (sample.draws, sample.least, sample.greatest) == (5000, column.min(), column.max())
        assert sample.mean == pytest.approx(column.mean(), rel=1e-14)
        assert sample.scatter == pytest.approx(5000 * column.var(), rel=1e-9)


def test_samples_are_independent_of_worker_count():
    results = [
        Simulation(Stream(3), 9000, workers).samples(shift_first_two_columns, 100)
        for workers in (1, 2, 3)
    ]
    assert results[0] == results[1] == results[2]


def test_seed_name_and_block_each_give_another_stream():
    generators = [
        Stream(0, "a").make_generator(),
        Stream(1, "a").make_generator(),
        Stream(0, "b").make_generator(),
        Stream(0, "a").child("b").make_generator(),
        Stream(0, "a").make_generator(1),
    ]
    assert len({generator.random() for generator in generators}) == 5


def test_progress_counts_every_draw():
    reported = []
    Simulation(Stream(0), 2000, 2, reported.append).samples(shift_first_two_columns, 100)
    assert sum(reported) == 2000
    assert len(reported) > 1


def test_sample_accepts_vector_longer_than_block():
    sample = Simulation(Stream(0), 3).sample(lambda noise: (noise**2).mean(axis=1), 10**5)
    assert sample.draws == 3
    assert sample.mean == pytest.approx(1, abs=0.02)


def test_simulation_rejects_invalid_statistics_and_sizes():
    with pytest.raises(InputError, match="NaN"):
        Sample.from_values(np.array([1, np.nan]))
    with pytest.raises(InputError, match="rows"):
        Simulation(Stream(0), 4).sample(lambda noise: noise.ravel(), 2)
    with pytest.raises(InputError, match="draws"):
        Simulation(Stream(0), 0)
    with pytest.raises(InputError, match="random numbers"):
        Simulation(Stream(0), 10**10).sample(shift_first_two_columns, 101)
    with pytest.raises(InputError, match="d from 1"):
        Simulation(Stream(0), 1).sample(shift_first_two_columns, 10**9)


def test_size_limits_are_inclusive():
    def raise_interrupt(noise):
        raise InterruptedError

    assert Simulation(Stream(0), 5).sample(lambda noise: noise, 1).draws == 5
    with pytest.raises(InterruptedError):
        Simulation(Stream(0), 10**10).sample(raise_interrupt, 100)
    with pytest.raises(InputError, match="draws"):
        Simulation(Stream(0), 10**10 + 1)
    with pytest.raises(InputError, match="d from 1"):
        Simulation(Stream(0), 1).sample(raise_interrupt, 0)


def test_threads_run_only_a_few_blocks_ahead():
    started = []
    ahead = []

    def record_lookahead(draws):
        time.sleep(0.002)
        ahead.append(len(started) - len(ahead))

    Simulation(Stream(0), 40, 2, record_lookahead).sample(
        lambda z: started.append(0) or z[:, 0], 2**16
    )
    assert len(ahead) == 40
    assert max(ahead) <= 5
