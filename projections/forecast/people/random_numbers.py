"""Random numbers in single precision, made of raw bits a whole array at a time.

numpy's generators make them one by one, which takes two to four times as long.
"""

import math

import numpy as np

from cuplog.projections.forecast.people.lanes import Singles

_BITS = 24  # as many as single precision holds


def uniform(chance: np.random.Generator, shape: tuple[int, ...]) -> Singles:
    """Return numbers from 0 up to 1."""
    count = math.prod(shape)
    bits = chance.bit_generator.random_raw((count + 1) // 2).view(np.uint32)[:count]
    bits >>= 32 - _BITS
    numbers = bits.view(np.int32).astype(np.float32)
    numbers *= 2.0**-_BITS
    return numbers.reshape(shape)


def normal(chance: np.random.Generator, shape: tuple[int, ...]) -> Singles:
    """Return standard normal numbers, by the Box-Muller transform."""
    count = math.prod(shape)
    first, second = uniform(chance, (2, (count + 1) // 2))
    radius, angle = np.sqrt(-2 * np.log(1 - first)), 2 * math.pi * second
    numbers = np.concatenate([radius * np.cos(angle), radius * np.sin(angle)])
    return numbers[:count].reshape(shape)
