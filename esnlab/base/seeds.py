"""Independent random streams, so that changing one thing leaves the others as they were."""

import numpy as np

from esnlab.checks import check_count


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Random numbers of their own for each purpose of a seed."""
    check_count("seed", seed, minimum=0)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=tuple(purpose.encode())))


def repetition_seeds(seed: int, repetitions: int) -> list[int]:
    """One seed for each repetition. Asking for more leaves the first ones unchanged."""
    check_count("repetitions", repetitions)
    return [int(generator(seed, f"repetition {n}").integers(2**32)) for n in range(repetitions)]
