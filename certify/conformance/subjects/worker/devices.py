"""Moves PyTorch and JAX arrays to the device of --device, and finds the device of a result."""

from __future__ import annotations

from importlib import import_module

from .arrays import SubjectArray


def move_to_device(array: SubjectArray, device: str) -> SubjectArray:
    """Copy the tensor or JAX `array` to `device`, such as "cuda:1", with the same strides."""
    if hasattr(array, "detach"):
        # `to` would close the gaps of a strided view.
        moved = array.new_empty_strided(array.shape, array.stride(), device=device)
        return moved.copy_(array)
    jax = import_module("jax")
    platform, _, index = device.partition(":")
    return jax.device_put(array, jax.devices(platform)[int(index or 0)])


def get_device_name(array: SubjectArray) -> str:
    """Return the name of the device that holds `array`. A NumPy array or a list is on the CPU."""
    array = getattr(array, "raw", array)
    if hasattr(array, "devices"):
        names = sorted(f"{device.platform}:{device.id}" for device in array.devices())
    else:
        names = [str(getattr(array, "device", "cpu"))]
    return ", ".join("cpu" if name == "cpu:0" else name for name in names)
