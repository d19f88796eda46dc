"""A small dense linear program, with a proof of its answer.

The cuts are the first ``count`` columns of ``cuts``. ``scratch`` holds nothing from one call to the next.
"""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.compiling import compiled, inlined, optimised, vectorised
from altheory.core.errors import AltheoryError

# Relative to the size of the box, so that they mean the same at any depth.
FEASIBLE, GAP = 1e-11, 1e-7
PIVOTS_PER_DIMENSION = 200
# The rows of the scratch array. The edges take d of them, and the spare one is the caller's.
SPARE, POINT, PRICES, WALLS, GAINS, CUT, SLACK, EDGES = range(8)
# The lowest bits of a float, which carry a cut's number through a search for the largest.
NUMBER = 2**20 - 1


@inlined
def numbered(value: float, number: int) -> int:
    """Positive floats are in the order of their bits, so the largest of these is found with no branch."""
    return int(np.float64(value).view(np.int64)) & ~NUMBER | number


@vectorised
def products(cuts: Floats, count: int, v: Floats, found: Floats) -> None:
    """Each cut's product with v. It takes two coordinates at a time, as storing is the dearest part."""
    d = len(cuts)
    odd = v[d - 1] * (d % 2)
    for i in range(count):
        found[i] = odd * cuts[d - 1, i]
    for half in range(d // 2):
        j = 2 * half
        first, second = v[j], v[j + 1]
        for i in range(count):
            found[i] += first * cuts[j, i] + second * cuts[j + 1, i]


@optimised
def lowest(cuts: Floats, count: int, low: Floats, high: Floats, cost: Floats, enough: float, scratch: Floats) -> float:
    """A proven lower bound on cost·v, over the v in the box that meet the cuts. The box may fix the last coordinate.

    The bound is ``enough``, or else a v that meets the cuts shows that no bound is. This is the dual simplex method:
    start at the best corner of the box, and swap in the most broken cut until none is left. A rare pivot on a tiny
    number loses digits, and the bound is then a little under the least value.
    """
    d = len(cuts)
    free = d - 1 if low[-1] == high[-1] else d
    # v lies on `free` walls. Moving along edge i leaves wall i alone, at a cost of prices[i].
    v, prices, slack = scratch[POINT], scratch[PRICES], scratch[SLACK]
    value = size = 0.0
    for j in range(d):
        v[j] = low[j] if cost[j] > 0 else high[j]
        value += cost[j] * v[j]
        size = max(size, high[j] - low[j])
    if value >= enough:
        return enough
    for i in range(free):
        prices[i] = abs(cost[i]) + 1e-12 * math.sqrt(i + 2)  # no ties, so no cycles
        scratch[WALLS, i] = -1.0
        for j in range(free):
            scratch[EDGES + i, j] = 0.0
        scratch[EDGES + i, i] = 1.0 if cost[i] > 0 else -1.0
    for _ in range(PIVOTS_PER_DIMENSION * d):
        products(cuts, count, v, slack)
        worst = 0
        for i in range(count):
            worst = max(worst, numbered(-slack[i], i))
        broken_by = -slack[worst & NUMBER] if worst else 0.0
        entering = worst & NUMBER if broken_by > FEASIBLE * size else -1
        if entering >= 0 and not _pivot(cuts, entering, broken_by, free, scratch):
            break
        value = 0.0
        for j in range(d):
            value += cost[j] * v[j]
        if entering < 0 or value >= enough:
            bound = _proven(cuts, low, high, cost, free, scratch)
            if bound >= enough or (entering < 0 and (value < enough or value - bound <= GAP * size)):
                return min(bound, enough)
            if entering < 0:
                break
    raise AltheoryError("a linear program on the version space failed, so the trial cannot go on; please report it")


@inlined
def _pivot(cuts: Floats, entering: int, broken_by: float, free: int, scratch: Floats) -> bool:
    """Move v on to the entering cut, along the cheapest edge. It is false if no edge leads there."""
    v, prices, gains, cut = scratch[POINT], scratch[PRICES], scratch[GAINS], scratch[CUT]
    for j in range(free):
        cut[j] = cuts[j, entering]
    leaving, price = -1, math.inf
    for i in range(free):
        edge, gain = scratch[EDGES + i], 0.0
        for j in range(free):
            gain += edge[j] * cut[j]
        gains[i] = gain
        if gain > 1e-11 and prices[i] < price * gain:
            leaving, price = i, prices[i] / gain
    if leaving < 0:
        return False
    taken, gain = scratch[EDGES + leaving], gains[leaving]
    for j in range(free):
        taken[j] /= gain
        v[j] += broken_by * taken[j]
    for i in range(free):
        if i != leaving:
            edge, gain = scratch[EDGES + i], gains[i]
            prices[i] = max(prices[i] - price * gain, 0.0)
            for j in range(free):
                edge[j] -= gain * taken[j]
    prices[leaving], scratch[WALLS, leaving] = price, entering
    return True


@compiled
def _proven(cuts: Floats, low: Floats, high: Floats, cost: Floats, free: int, scratch: Floats) -> float:
    """Weak duality. It holds for any prices that are not negative, whatever the pivots did to them."""
    bound = 0.0
    for j in range(len(cuts)):
        rest = cost[j]
        for i in range(free):
            if scratch[WALLS, i] >= 0:
                rest -= scratch[PRICES, i] * cuts[j, int(scratch[WALLS, i])]
        bound += min(rest * low[j], rest * high[j])
    return bound
