"""Each trial's random generator in compiled code: Doty-Humphrey's SFC64, which NumPy also has.

Numba's own is a Mersenne Twister behind a call for each draw, which makes a short step up to twice as slow.
"""

import numpy as np
from numpy.typing import NDArray

from altheory.core.compiling import compiled

WORDS = ("a", "b", "c", "count")
STATE = np.dtype([(word, np.uint64) for word in WORDS])
Generators = NDArray[np.void]
# One record of such an array. A draw changes it in place, so a trial that may have to start again takes a copy.
Generator = np.void


def generators(seeds: np.random.SeedSequence, trials: range) -> Generators:
    """A trial's state is its own four words of one long random sequence."""
    source = np.random.PCG64(seeds).advance(len(WORDS) * trials.start)
    return source.random_raw(len(WORDS) * len(trials)).view(STATE)


@compiled
def uniform(rng: Generator) -> float:
    """From 0 to just under 1."""
    a, b, c, count = rng["a"], rng["b"], rng["c"], rng["count"]
    bits = a + b + count
    rng["a"] = b ^ (b >> np.uint64(11))
    rng["b"] = c + (c << np.uint64(3))
    rng["c"] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + bits
    rng["count"] = count + np.uint64(1)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53
