"""Random streams that depend on a seed and a name, and never on the process or execution order."""

import hashlib

import numpy as np


def make_seeded_generator(seed: int, name: str, block: int = 0) -> np.random.Generator:
    """Return the generator of (`seed`, `name`, `block`); distinct triples are independent."""
    key = int.from_bytes(hashlib.sha256(name.encode()).digest())
    entropy = np.random.SeedSequence(seed, spawn_key=(key, block))
    return np.random.Generator(np.random.SFC64(entropy))
