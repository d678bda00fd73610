"""A kind of set declares everything about itself in its class."""

import json
from dataclasses import dataclass, fields

import jsonschema
import pytest

from lpref.sets import KINDS, Set, tolerance
from lpref.sets.base import Enclosure
from lpref.sets.box import UPPER, add_random_bounds, clip_entries
from lpref.sets.parameters import Parameter
from lpref.sets.traits import Input, ToleranceTraits, VectorSpec
from lpref.vectors import sets as set_vectors


@dataclass(frozen=True)
class UpperBounded(Set):
    kind = "upper-bounded"
    schema = (UPPER,)
    tolerance_traits = ToleranceTraits(has_sums=False, can_cancel=False)
    vector_spec = VectorSpec(
        hard_inputs=(Input("bounds", [3, -3], {"upper": 1}),), adjust_parameters=add_random_bounds
    )

    upper: Parameter

    def enclose(self, y, bits):
        return Enclosure.from_exact(clip_entries(y, None, self.upper), bits)


@pytest.mark.parametrize("set_class", KINDS.values(), ids=list(KINDS))
def test_schema_declares_every_field(set_class):
    assert [spec.name for spec in set_class.schema] == [field.name for field in fields(set_class)]


def test_parameter_name_has_one_declaration_across_kinds():
    specs = {spec for set_class in KINDS.values() for spec in set_class.schema}
    assert len({spec.name for spec in specs}) == len(specs)


def test_scale_parameters_derive_from_schemas():
    assert tolerance.SIZE_PARAMETERS[:3] == ("step", "radius", "total")
    assert {"center", "cap", "lower", "upper", "offset"} < set(tolerance.SCALE_PARAMETERS)
    assert {"p", "weights", "normal"}.isdisjoint(tolerance.SCALE_PARAMETERS)


def test_registered_kind_gets_tolerance_vectors_and_json_schema(tmp_path, monkeypatch):
    kind = UpperBounded.kind
    monkeypatch.setitem(KINDS, kind, UpperBounded)
    monkeypatch.setitem(set_vectors.GROUPS, kind, UpperBounded.vector_spec.p_values)
    expected_tolerance = tolerance.compute_relative_tolerance("box", [1000], "float32")
    assert tolerance.compute_relative_tolerance(kind, [1000], "float32") == expected_tolerance

    set_vectors.write_groups(tmp_path, [kind])
    schema = json.loads((tmp_path / "case.schema.json").read_bytes())
    lines = (tmp_path / f"{kind}.jsonl").read_bytes().splitlines()
    records = [json.loads(line) for line in lines]
    validator = jsonschema.Draft202012Validator(schema)
    assert all(validator.is_valid(record) for record in records)
    assert records[0]["x"] == ["1.0", "-3.0"]
    assert {"bounds", "gaussian", "far", "range"} < {record["family"] for record in records}
