"""Random numbers that a kernel can read ahead, to fetch memory before it needs it.

This is SplitMix64 (Steele, Lea and Flood 2014): the i-th number is a hash of a counter. It also
spares small samples the cost of handing a NumPy Generator to a kernel.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from netwright.core.kernel import inline

Stream: TypeAlias = NDArray[np.uint64]

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def new_stream(rng: np.random.Generator) -> Stream:
    """A counter that starts at a random place."""
    return rng.bit_generator.random_raw(1)


@inline
def peek(stream: Stream, ahead: int) -> float:
    """The uniform number in [0, 1) that lies this far ahead."""
    bits = stream[0] + np.uint64(ahead) * GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@inline
def uniform(stream: Stream) -> float:
    """The next uniform number in [0, 1)."""
    stream[0] += GOLDEN
    return peek(stream, 0)
