"""The version space: the first ``count`` columns of ``cuts``, and a box from ``low`` to ``high`` that holds it.

At first the box is a cube about the origin. Once the cone is narrow enough, every hypothesis is scaled to a
last coordinate of 1, and the box closes in on the target.
"""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.compiling import OutOfRoomError, compiled
from altheory.engines.compiled.generator import Generator
from altheory.engines.compiled.version_space.simplex import EDGES, SPARE, lowest
from altheory.engines.compiled.ziggurat import normal
from altheory.learners.vectors import dot, fill, normalise

NARROW = 8.0
# Within the cube, the least value of a cut that is implied is exactly 0, give or take rounding.
ROUNDING = 1e-9


def whole_space(d: int, factor: int = 1) -> tuple[Floats, Floats, Floats, Floats]:
    """``cuts``, ``low``, ``high`` and ``scratch``, with ``factor`` times the room for cuts that is usually enough."""
    room = factor * (20 * d + d * d // 2 + 20)
    return np.zeros((d, room)), np.full(d, -1.0), np.ones(d), np.empty((EDGES + d, room))


@compiled
def append(cuts: Floats, count: int, cut: Floats) -> int:
    if count == cuts.shape[1]:
        raise OutOfRoomError
    for j in range(len(cuts)):
        cuts[j, count] = cut[j]
    return count + 1


@compiled
def implies(cuts: Floats, count: int, low: Floats, high: Floats, cut: Floats, scratch: Floats) -> bool:
    """Does every hypothesis that is left meet ``cut``?"""
    least = 0.0 if low[-1] > 0 else -ROUNDING
    return count > 0 and lowest(cuts, count, low, high, cut, least, scratch) >= least


@compiled
def tighten(cuts: Floats, count: int, low: Floats, high: Floats, scratch: Floats) -> int:
    """Shrink the box, keep only the cuts that still touch it, and return their count."""
    d = len(low)
    cost = scratch[SPARE, :d]
    fill(cost, 0.0)
    if low[-1] < 0:
        cost[-1] = NARROW
        for side in range(2 * (d - 1)):
            cost[side // 2] = 1.0 if side % 2 else -1.0
            if lowest(cuts, count, low, high, cost, -ROUNDING, scratch) < -ROUNDING:
                return count
            cost[side // 2] = 0.0
        fill(low, -2 * NARROW)
        fill(high, 2 * NARROW)
        low[-1], high[-1], cost[-1] = 1.0, 1.0, 0.0
    for j in range(d - 1):
        cost[j] = 1.0
        least = lowest(cuts, count, low, high, cost, math.inf, scratch)
        cost[j] = -1.0
        most = -lowest(cuts, count, low, high, cost, math.inf, scratch)
        cost[j] = 0.0
        low[j], high[j] = least - ROUNDING * (most - least), most + ROUNDING * (most - least)
    kept = 0
    for i in range(count):
        least = 0.0
        for j in range(d):
            cuts[j, kept] = cuts[j, i]
            least += min(cuts[j, i] * low[j], cuts[j, i] * high[j])
        kept += least <= 0
    return kept


@compiled
def radius(low: Floats, high: Floats) -> float:
    """No hypothesis that is left makes a larger angle with the target."""
    squares = 0.0
    for j in range(len(low) - 1):
        squares += max(-low[j], high[j]) ** 2
    return math.atan(math.sqrt(squares)) if low[-1] > 0 else math.pi


@compiled
def angle_to_target(v: Floats) -> float:
    return math.atan2(math.sqrt(dot(v[:-1], v)), v[-1])


@compiled
def draw_unit(rng: Generator, point: Floats) -> None:
    for j in range(len(point)):
        point[j] = normal(rng)
    normalise(point)
