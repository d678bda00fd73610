"""Each operator's schema and traits are true of it, and a new kind needs no other declaration."""

import inspect
import math
from dataclasses import dataclass

import numpy as np
import pytest

from certify.errors import InputError
from certify.projection.operators.base import Operator, PlainResult, Symmetry
from certify.projection.operators.schema import Parameter
from certify.sets import Set, Simplex, from_json, parse_set
from certify.sets.names import KINDS
from certify.tensors.protocol import JvpResult
from tests.sets.samples import ALL_SET_NAMES, make_inputs

each_kind = pytest.mark.parametrize("set_type", KINDS.values(), ids=list(KINDS))


@each_kind
def test_constructor_matches_schema(set_type):
    arguments = inspect.signature(set_type).parameters
    assert set(arguments) - {"d", "half_sides"} == {entry.name for entry in set_type.schema}
    for parameter in set_type.schema:
        default = arguments[parameter.name].default
        assert parameter.default == (None if default is inspect.Parameter.empty else default)
    assert parse_set(set_type.format_example()).operator.schema == set_type.schema


@each_kind
def test_constructor_validates_each_parameter_by_schema(set_type):
    constraint_set = parse_set(set_type.format_example())
    for parameter in set_type.schema:
        name = parameter.name
        with pytest.raises(InputError, match=f"^{name} is nan"):
            constraint_set.replace(**{name: math.nan})
        message = rf"^{name}\[1\] is nan" if parameter.is_per_entry else f"^{name} must be a number"
        with pytest.raises(InputError, match=message):
            constraint_set.replace(**{name: [parameter.example, math.nan]})
        assert constraint_set.replace(**{name: parameter.example}).parameters[name] == (
            parameter.example
        )


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in ALL_SET_NAMES if "center" not in name and "weights" not in name),
        "box:lower=-0.5,upper=0.5",
        "halfspace:normal=2,offset=-1",
    ],
)
def test_projection_commutes_with_declared_symmetries(name):
    constraint_set = parse_set(name)
    generator = np.random.default_rng(0)
    y = generator.standard_normal((4,) * constraint_set.ndim)
    rotation, _ = np.linalg.qr(generator.standard_normal((4, 4)))
    transforms = {
        Symmetry.PERMUTATION: lambda array: array[[2, 0, 3, 1]],
        Symmetry.SIGN_FLIP: lambda array: np.diag([1, -1, -1, 1]) @ array,
        Symmetry.ROTATION: lambda array: array @ rotation,
        Symmetry.CONJUGATION: lambda array: rotation.T @ array @ rotation,
    }
    for symmetry in constraint_set.operator.symmetries:
        transform = transforms[symmetry]
        expected = transform(constraint_set.project(y))
        np.testing.assert_allclose(constraint_set.project(transform(y)), expected, atol=1e-13)


@pytest.mark.parametrize("name", ALL_SET_NAMES)
def test_projection_is_homogeneous_in_scale_parameters(name):
    constraint_set = parse_set(name)
    names = set(constraint_set.operator.scale_parameter_names) & set(constraint_set.parameters)
    scaled_set = constraint_set.replace(**{key: 4 * getattr(constraint_set, key) for key in names})
    y = make_inputs(constraint_set)[:3]
    np.testing.assert_allclose(scaled_set.project(4 * y), 4 * constraint_set.project(y), atol=1e-13)


def test_operator_equality_depends_on_every_entry():
    caps = np.ones(5000)
    operator = Simplex(cap=caps).operator
    assert {operator} == {Simplex(2, cap=caps).operator}
    caps[2500] = np.nextafter(1, 2)
    assert operator != Simplex(cap=caps).operator


def test_project_signature_lists_options():
    options = {"axis", "center", "weights", "feasible", "workers"}
    assert options <= set(inspect.signature(Set.project).parameters)


class ConstantProjection(Operator[PlainResult]):
    """The projection onto the one vector whose entries all equal `height`."""

    size_parameter = Parameter("height", 0, 9, example=2, default=1.0, scales_with_y=True)
    schema = (size_parameter,)

    def solve(self, batch):
        return PlainResult(np.ones_like(batch.y) * batch.sizes[:, None])

    def compute_jvp(self, batch, result, tangent, size_tangents):
        return JvpResult(np.ones_like(tangent) * size_tangents[:, None], tangent.sum(axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class Constant(Set):
    kind = "constant"
    schema = ConstantProjection.schema

    height: float = 1.0
    d: int | None = None

    def _build_operator(self):
        return ConstantProjection()


def test_new_kind_needs_only_registry_entry(monkeypatch):
    monkeypatch.setitem(KINDS, Constant.kind, Constant)
    constraint_set = parse_set("constant:height=3")
    assert from_json(constraint_set.to_json()) == constraint_set == Constant(3)
    assert constraint_set.project([[0], [0]], height=[4, 5]).tolist() == [[4], [5]]
    assert constraint_set.solve([0, 0]).jvp(level=1).tolist() == [1, 1]
    with pytest.raises(InputError, match=r"height\[1\] is 10.0, but must be from 0 to 9"):
        constraint_set.project([[0], [0]], height=[4, 10])
    with pytest.raises(InputError, match="written like constant:height=2"):
        parse_set("constant:width=3")
