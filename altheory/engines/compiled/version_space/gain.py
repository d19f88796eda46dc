"""How far each label lowers the logarithm of the version space's volume, measured from posterior draws.

If a label keeps a share p, and k draws fail it before one meets it, 1 + 1/2 + ... + 1/k has the mean -ln p exactly.
The logarithm of a counted share would be biased.
"""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.compiling import compiled, with_room
from altheory.engines.compiled.generator import Generator
from altheory.engines.compiled.version_space import cone
from altheory.engines.compiled.version_space.billiards import enter, walk
from altheory.learners.vectors import dot

# More than the committee takes, since the estimate needs each draw to forget the last.
PATHS = 8
REPEATS = 2
MOST_MISSES = 10_000


def gains(rng: Generator, queries: Floats, spreads: Floats) -> Floats:
    """An estimate for each query, signed by its label; NaN from where the walker is stuck.

    The walker has had no part in choosing the queries. ``spreads`` is the angle between two draws at each.
    """

    def attempt(factor: int) -> Floats:
        d, found = queries.shape[1], np.full(len(queries), math.nan)
        cuts, low, high, scratch = cone.whole_space(d, factor)
        overlaps = np.zeros((cuts.shape[1], cuts.shape[1]))
        _survey(rng.copy(), queries.copy(), spreads.copy(), found, np.empty(d), cuts, low, high, scratch, overlaps)
        return found

    return with_room(attempt)


@compiled
def _survey(
    rng: Generator,
    queries: Floats,
    spreads: Floats,
    found: Floats,
    walker: Floats,
    cuts: Floats,
    low: Floats,
    high: Floats,
    scratch: Floats,
    overlaps: Floats,
) -> None:
    cone.draw_unit(rng, walker)
    count = 0
    for i in range(len(queries)):
        hits, misses, nats = 0, 0, 0.0
        while hits < REPEATS:
            walk(rng, cuts, count, overlaps, walker, PATHS, spreads[i], scratch)
            if dot(walker, queries[i]) > 0:
                hits, misses = hits + 1, 0
            elif misses == MOST_MISSES:
                return
            else:
                misses += 1
                nats += 1 / misses
        found[i] = nats / REPEATS
        # The last draw met the label, so it lies in the next version space.
        count = enter(cuts, count, low, high, overlaps, queries[i], i + 1, scratch)
