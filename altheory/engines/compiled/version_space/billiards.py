"""Posterior draws, and the geometry of two hypotheses. All are unit vectors."""

import math

from altheory.core.arrays import Floats
from altheory.core.compiling import compiled, inlined, optimised
from altheory.engines.compiled.generator import Generator, uniform
from altheory.engines.compiled.version_space import cone
from altheory.engines.compiled.version_space.simplex import NUMBER, SPARE, numbered, products
from altheory.engines.compiled.ziggurat import normal
from altheory.learners.posterior import MOST_BOUNCES
from altheory.learners.vectors import add, dot, normalise, put, rotate

# The rows of the scratch array.
START, HEADING, SLACK, SPEED = range(4)


@compiled
def enter(
    cuts: Floats, count: int, low: Floats, high: Floats, overlaps: Floats, cut: Floats, labels: int, scratch: Floats
) -> int:
    """Add the cut of the latest label, and return the count. ``overlaps`` has the product of each two cuts."""
    d, known = len(cuts), count
    count = cone.append(cuts, count, cut)
    if labels % (2 * d) == 0:
        count, known = cone.tighten(cuts, count, low, high, scratch), 0
    for i in range(known, count):
        for j in range(d):
            scratch[SPARE, j] = cuts[j, i]
        products(cuts, i + 1, scratch[SPARE], overlaps[i])
        for earlier in range(i):
            overlaps[earlier, i] = overlaps[i, earlier]
    return count


@compiled
def walk(
    rng: Generator, cuts: Floats, count: int, overlaps: Floats, at: Floats, paths: int, length: float, scratch: Floats
) -> None:
    """Move a ball along ``paths`` billiard paths of mean ``length``. A walk that fails is undone."""
    start, slack = scratch[START, : len(at)], scratch[SLACK]
    put(start, at)
    products(cuts, count, at, slack)
    inside = True
    for _ in range(paths):
        inside &= _roll(rng, cuts, count, overlaps, at, 2 * length * uniform(rng), scratch)
    products(cuts, count, at, slack)
    for i in range(count):
        inside &= slack[i] > 0  # rounding can take it through a wall
    if not inside:
        put(at, start)


@optimised
def _roll(rng: Generator, cuts: Floats, count: int, overlaps: Floats, at: Floats, left: float, scratch: Floats) -> bool:
    """The learners' ``roll``, but ``slack`` and ``speed`` follow each cut, so a bounce takes no dot products."""
    d = len(at)
    heading, slack, speed = scratch[HEADING, :d], scratch[SLACK, :count], scratch[SPEED]
    for j in range(d):
        heading[j] = normal(rng)
    add(heading, -dot(heading, at), at)
    normalise(heading)
    products(cuts, count, heading, speed)
    wall, cosine, sine, kick = 0, 1.0, 0.0, 0.0
    for _ in range(MOST_BOUNCES * d):
        wall = _next_wall(slack, speed, cosine, sine, kick, overlaps[wall])
        hits = count > 0 and speed[wall] < 0 and slack[wall] + speed[wall] < 0
        tangent = max(slack[wall], 0.0) / -speed[wall] if hits else 1.0
        if tangent < 1e-4:  # these series then have every digit
            step, cosine = tangent * (1 - tangent * tangent / 3), 1 - tangent * tangent / 2
        else:
            step, cosine = math.atan(tangent), 1 / math.sqrt(1 + tangent * tangent)
        if step >= left:
            cosine, sine = math.cos(left), math.sin(left)
            rotate(slack, speed, cosine, sine)
            rotate(at, heading, cosine, sine)
            normalise(at)
            return True
        left -= step
        sine = cosine * tangent
        kick = -2 * (cosine * speed[wall] - sine * slack[wall]) if hits else 0.0
        for j in range(d):
            at[j], heading[j] = cosine * at[j] + sine * heading[j], cosine * heading[j] - sine * at[j]
            heading[j] += kick * cuts[j, wall]
    return False


@inlined
def _next_wall(slack: Floats, speed: Floats, cosine: float, sine: float, kick: float, overlap: Floats) -> int:
    """Follow the last stretch and its bounce, and find the cut that closes in soonest."""
    best = 0
    for i in range(len(slack)):
        gap, opening = cosine * slack[i] + sine * speed[i], cosine * speed[i] - sine * slack[i] + kick * overlap[i]
        slack[i], speed[i] = gap, opening
        best = max(best, numbered(-opening / max(gap, 1e-300), i))
    return best & NUMBER


@compiled
def bearing(start: Floats, goal: Floats, tangent: Floats) -> float:
    """The angle from one hypothesis to another. ``tangent`` becomes the unit vector that leads there."""
    put(tangent, goal)
    if start[-1] > 0.5:  # the last coordinates are cancelled exactly, as their rounding can dwarf the angle
        add(tangent, -goal[-1] / start[-1], start)
        tangent[-1] = 0.0
    add(tangent, -dot(tangent, start), start)
    sine = normalise(tangent)
    return math.atan2(sine, dot(start, goal))


@compiled
def draw_between(rng: Generator, start: Floats, tangent: Floats, angle: float, x: Floats) -> None:
    """Make x uniform among the points that ``start`` calls negative, and the hypothesis at this bearing positive."""
    angle *= uniform(rng)
    cone.draw_unit(rng, x)
    along, across = dot(x, start), dot(x, tangent)
    in_plane = math.sqrt(along * along + across * across)
    add(x, -in_plane * math.sin(angle) - along, start)
    add(x, in_plane * math.cos(angle) - across, tangent)
    if start[-1] > 0.5:  # again without cancellation
        x[-1] = (-in_plane * math.sin(angle) - dot(x[:-1], start)) / start[-1]
