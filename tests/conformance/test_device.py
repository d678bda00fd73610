"""`--device`, on the CPU, on PyTorch's meta device, and with a tensor that reports another one."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import certify
from certify.conformance.subjects.worker import devices
from certify.errors import InputError
from tests.conformance.thinned import reduce_inputs


@pytest.fixture(autouse=True)
def use_few_cases(monkeypatch):
    reduce_inputs(monkeypatch)


def clip(y, p, radius):
    return y.clip(-radius, radius)


def check_on_device(function, array, device):
    return certify.check(function, p="inf", array=array, device=device, only="type-preserved")


@pytest.mark.parametrize(
    ("array", "device", "message"),
    [
        ("numpy", "cpu", "--device needs --array torch or --array jax, got --array numpy"),
        ("torch", "cuda:x", "--device must be a name .* got 'cuda:x'"),
        ("jax", 0, "--device must be a name .* got 0"),
    ],
)
def test_invalid_device_is_rejected(array, device, message):
    with pytest.raises(InputError, match=message):
        check_on_device(clip, array, device)


def test_device_name_of_each_array_type():
    gpu = SimpleNamespace(platform="gpu", id=1)
    assert devices.get_device_name(SimpleNamespace(devices=lambda: [gpu])) == "gpu:1"
    assert devices.get_device_name(SimpleNamespace(device="cuda:0")) == "cuda:0"
    assert devices.get_device_name(np.ones(1)) == devices.get_device_name([1.0]) == "cpu"


@pytest.mark.tensors
def test_moved_tensor_keeps_strides():
    view = pytest.importorskip("torch").arange(12.0).reshape(2, 6)[:, ::2]
    moved = devices.move_to_device(view, "meta")
    assert (devices.get_device_name(moved), moved.stride()) == ("meta", (6, 2))
    assert devices.move_to_device(view, "cpu").equal(view)


@pytest.mark.tensors
def test_device_without_values_is_rejected():
    pytest.importorskip("torch")
    with pytest.raises(InputError, match="--device meta cannot hold and return float64 values"):
        check_on_device(clip, "torch", "meta")


@pytest.mark.tensors
def test_tensor_on_other_device_is_refuted():
    pytest.importorskip("torch")

    def clip_to_other_device(y, p, radius):
        import torch

        class MockTensor(torch.Tensor):
            device = "cuda:1"

        x = y.clip(-radius, radius)
        return x.as_subclass(MockTensor) if len(y) == 3 else x

    certificate = check_on_device(clip_to_other_device, "torch", "cpu")
    (finding,) = (finding for finding in certificate.findings if finding.verdict != "holds")
    assert (finding.claim, finding.verdict) == ("type-preserved", "refuted")
    assert finding.counterexample.given == "an array on cuda:1"
    assert "convert(y).to('cpu')" in finding.counterexample.snippet
    assert certificate.settings["device"] == "cpu"


@pytest.mark.tensors
def test_jax_array_is_moved_and_must_stay_on_device(monkeypatch, tmp_path):
    pytest.importorskip("jax")
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "2")
    source = tmp_path / "misplaced.py"
    source.write_text(
        "import jax, numpy\n"
        "def project(y, p, radius):\n"
        "    x = numpy.clip(numpy.asarray(y), -radius, radius)\n"
        "    return jax.device_put(x, jax.devices('cpu')[0] if len(y) == 3 else y.device)\n"
    )
    certificate = check_on_device(f"{source}:project", "jax", "cpu:1")
    (finding,) = (finding for finding in certificate.findings if finding.verdict != "holds")
    counterexample = finding.counterexample
    assert (counterexample.given, len(counterexample.inputs["y"])) == ("an array on cpu", 3)
    subprocess.run([sys.executable, "-c", counterexample.snippet], check=True)
