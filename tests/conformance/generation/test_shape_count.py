from certify.conformance.generation.design import Design, DesignSize
from tests.conformance.direct import plan_spec


def collect_shapes(array, p):
    design = Design(plan_spec(p=p, array=array), 0, DesignSize(octaves=10, repeats=1))
    return {case.input_shape for case in design.iter_standard_cases()}


def test_jax_subject_gets_four_lengths_an_octave_at_every_p():
    shapes = collect_shapes("jax", 1) | collect_shapes("jax", 2)
    assert 2 * 11 < len(shapes) <= 4 * 11 < len(collect_shapes("numpy", 1))
