"""Normal and exponential draws by Marsaglia and Tsang's ziggurat. Numba's seeded ones take a logarithm for each.

The area under the density is cut into layers of equal area. A point of a random layer nearly always lies under the
layer above as well, so one uniform number makes the draw.
"""

import math
from collections.abc import Callable

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.compiling import compiled
from altheory.engines.compiled.generator import Generator, uniform

LAYERS = 256
# Where the tail starts, so that the last layer ends at the top.
NORMAL_TAIL, EXPONENTIAL_TAIL = 3.6541528853610088, 7.69711747013105


def _widths(density: Callable[[float], float], inverse: Callable[[float], float], start: float, tail: float) -> Floats:
    """From the bottom up. The first layer is widened to stand for the tail, which has the area ``tail``."""
    area = start * density(start) + tail
    widths = [area / density(start), start]
    while len(widths) < LAYERS:
        widths.append(inverse(density(widths[-1]) + area / widths[-1]))
    return np.array([*widths, 0.0])


NORMAL_WIDTHS = _widths(
    lambda x: math.exp(-x * x / 2),
    lambda height: math.sqrt(-2 * math.log(height)),
    NORMAL_TAIL,
    math.sqrt(math.pi / 2) * math.erfc(NORMAL_TAIL / math.sqrt(2)),
)
EXPONENTIAL_WIDTHS = _widths(
    lambda x: math.exp(-x), lambda height: -math.log(height), EXPONENTIAL_TAIL, math.exp(-EXPONENTIAL_TAIL)
)


@compiled
def normal(rng: Generator) -> float:
    while True:
        place = LAYERS * uniform(rng)
        layer = int(place)
        wide, narrow = NORMAL_WIDTHS[layer], NORMAL_WIDTHS[layer + 1]
        x = float((2 * (place - layer) - 1) * wide)
        if abs(x) < narrow:
            return x
        if layer == 0:
            beyond = exponential(rng) / NORMAL_TAIL
            while beyond * beyond > 2 * exponential(rng):
                beyond = exponential(rng) / NORMAL_TAIL
            return math.copysign(NORMAL_TAIL + beyond, x)
        if _is_under(rng, x * x / 2, wide * wide / 2, narrow * narrow / 2):
            return x


@compiled
def exponential(rng: Generator) -> float:
    passed = 0.0
    while True:
        place = LAYERS * uniform(rng)
        layer = int(place)
        wide, narrow = EXPONENTIAL_WIDTHS[layer], EXPONENTIAL_WIDTHS[layer + 1]
        x = float((place - layer) * wide)
        if x < narrow or (layer > 0 and _is_under(rng, x, wide, narrow)):
            return passed + x
        if layer == 0:  # the tail has the same law, moved along
            passed += EXPONENTIAL_TAIL


@compiled
def _is_under(rng: Generator, curve: float, bottom: float, top: float) -> bool:
    """Whether a uniform height in a layer is under the curve. Each is given as minus its logarithm."""
    low = math.exp(-bottom)
    return low + uniform(rng) * (math.exp(-top) - low) < math.exp(-curve)
