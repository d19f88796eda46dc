"""Points on the sphere by latitude, their angle from the boundary of w, and the errors among m candidates.

``whole`` is ``area(d, π/2)``.
"""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.compiling import compiled, optimised
from altheory.engines.compiled.between_mistakes import coordinate
from altheory.engines.compiled.draws import failures, waiting_time
from altheory.engines.compiled.generator import Generator, uniform
from altheory.engines.compiled.small_angles import sine
from altheory.engines.compiled.ziggurat import normal
from altheory.learners.vectors import add, dot, scale


@compiled
def area(d: int, latitude: float) -> float:
    """The integral of cos^(d-2) up to the latitude. Every term is positive, so a thin band keeps its digits."""
    rise, cosine = math.sin(latitude), math.cos(latitude)
    total, edge = (rise, rise * cosine**2) if d % 2 else (latitude, rise * cosine)
    for power in range(2 + d % 2, d - 1, 2):
        total = (edge + (power - 1) * total) * (1 / power)  # so that no step waits for a division
        edge *= cosine**2
    return total


@compiled
def mass_within(d: int, whole: float, latitude: float) -> float:
    return min(area(d, min(latitude, math.pi / 2)) / whole, 1.0)


@compiled
def latitude_of(d: int, whole: float, mass: float) -> float:
    """The inverse of ``mass_within``. The area is concave, so Newton's method climbs to it from below."""
    goal = mass * whole
    latitude = goal + (d - 2) / 6 * goal**3
    while d * goal * goal > 1e-7:  # below that, this start has every digit
        missing = goal - area(d, latitude)
        if missing <= 1e-14 * goal:
            break
        latitude += missing / math.cos(latitude) ** (d - 2)
    return latitude


@compiled
def latitude_under(rng: Generator, d: int, edge: float) -> float:
    """That of a uniform point of the band, by rejection. A parabola under the density nearly always settles it."""
    while True:
        latitude, chance = min(edge, math.pi / 2) * uniform(rng), uniform(rng)
        if chance < 1 - (d - 2) * latitude * latitude / 2 or chance < math.cos(latitude) ** (d - 2):
            return latitude


@optimised
def point_at(rng: Generator, w: Floats, latitude: float, x: Floats) -> None:
    """Fill ``x`` with a uniform point at this latitude, on the positive side of the unit vector ``w``."""
    for i in range(len(x)):
        x[i] = normal(rng)
    # Twice, since at d=2 one projection can leave more than the latitude behind.
    for _ in range(2):
        add(x, -dot(x, w), w)
    rise = sine(latitude)
    scale(x, math.sqrt((1 - rise * rise) / dot(x, x)))
    add(x, rise, w)


@compiled
def binomial(rng: Generator, n: float, p: float) -> float:
    """Exact for any n and for tiny p: split at the median of n uniforms, then count the gaps between successes."""
    count = 0.0
    while n * p > 16 and p < 1:
        half = np.floor((n + 1) / 2)
        before = waiting_time(rng, half)
        median = before / (before + waiting_time(rng, n + 1 - half))
        if median <= p:
            count, n, p = count + half, n - half, (p - median) / (1 - median)
        else:
            n, p = half - 1, p / median
    if p >= 1:
        return count + n
    while p > 0:
        n -= failures(rng, math.log1p(-p)) + 1
        if n < 0:
            break
        count += 1
    return count


@compiled
def _errs(rng: Generator, d: int, theta: float, latitude: float) -> bool:
    """Whether a uniform point at this latitude lies in the wedge, for a target at angle ``theta``."""
    return math.atan2(math.sin(latitude), math.cos(latitude) * coordinate(rng, d - 1)) < theta


@compiled
def errors_beyond(rng: Generator, d: int, whole: float, theta: float, mass: float, n: float) -> float:
    """The errors among ``n`` points that are uniform outside the band of this mass.

    The share of the wedge inside the band is never computed. Points are counted as if all of the wedge lay
    outside, and thinned by drawing from the smaller of the two regions.
    """
    wedge, errors = theta / math.pi, 0.0
    if wedge > 1 - mass:
        for _ in range(int(n)):
            errors += _errs(rng, d, theta, latitude_of(d, whole, mass + (1 - mass) * uniform(rng)))
        return errors
    errors = binomial(rng, n, wedge / (1 - mass))
    if mass < wedge:
        for _ in range(int(binomial(rng, errors, mass / wedge))):
            errors -= _errs(rng, d, theta, latitude_of(d, whole, mass * uniform(rng)))
        return errors
    edge = math.sin(latitude_of(d, whole, mass)) if errors else 0.0
    for _ in range(int(errors)):
        in_plane = math.sqrt(1 - uniform(rng) ** (2 / (d - 2))) if d > 2 else 1.0
        errors -= in_plane * math.sin(theta * uniform(rng)) <= edge
    return errors
