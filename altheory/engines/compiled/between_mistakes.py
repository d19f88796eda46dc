"""The stream between two mistakes of a linear learner, seen in the plane of v and the target.

A point is ``(a, t)``: a = |v·x| for a unit v, and t is its coordinate at right angles to v, positive
towards the wedge where v errs. The band a ≤ s has mass ``band``, and the wedge mass θ/π.

The mass of their overlap is never computed. Two equal streams of points are drawn from the smaller of the
two regions, and each point is tested for the larger. The first stream is the smaller region itself. The
second stands in for an equal part of the larger: a point that falls outside the overlap is a point of the
larger region alone, and one inside it is a point of neither. Every kind of point then has its exact share.

Counting the points in the gaps between those drawn is a third of the work. So the rate of drawing is set for an
angle that may be wider than θ, and one count serves all the stretches that share that angle and the band.
"""

import math

from altheory.core.compiling import compiled
from altheory.engines.compiled.draws import failures, gamma, waiting_time
from altheory.engines.compiled.generator import Generator, uniform
from altheory.engines.compiled.small_angles import sine
from altheory.engines.compiled.ziggurat import exponential, normal

# a and t of the mistake (a = -1 if the quota came first), correct labels, unlabelled errors, the points counted,
# the gaps whose points are left to ``passed_over``, and the Poisson means of further errors and of further other points
Stretch = tuple[float, float, float, float, float, float, float, float]
# The part of a wedge that may lie outside the band: the wedge's angle, the part's rim (see ``radius``), its mass
Outer = tuple[float, float, float]
NO_MISTAKE = -1.0


@compiled
def radius(rng: Generator, d: int, rim: float) -> float:
    """The length of two coordinates of a point on the sphere, within its top share exp(-rim).

    Its square is Beta(1, (d-2)/2).
    """
    if d == 2:
        return 1.0
    if d == 3 and rim == 0:
        return math.sqrt(1 - uniform(rng) ** 2)
    return math.sqrt(-math.expm1(-2 * (rim + exponential(rng)) / (d - 2)))


@compiled
def coordinate(rng: Generator, d: int) -> float:
    """One coordinate of a point on the sphere: a normal draw, over its length with d - 1 more."""
    if d == 3:
        return 2 * uniform(rng) - 1
    z = normal(rng)
    others = 2 * gamma(rng, (d - 1) / 2) if d > 2 else (d - 1) * normal(rng) ** 2
    return z / math.sqrt(z * z + others)


@compiled
def band_mass(d: int, s: float, density: float) -> float:
    """The integral of density·(1 - a²)^((d-3)/2) over |a| ≤ s, by its series, for s ≤ 1/√d."""
    term = total = 1.0
    k = 0
    while abs(term) > 1e-17:
        term *= (k - (d - 3) / 2) / (k + 1) * s * s
        k += 1
        total += term / (2 * k + 1)
    return 2 * density * s * total


@compiled
def wedge_point(rng: Generator, d: int, theta: float, rim: float) -> tuple[float, float]:
    r, rise = radius(rng, d, rim), sine(theta * uniform(rng))
    return r * rise, r * math.sqrt(1 - rise * rise)


@compiled
def has_height(rng: Generator, d: int, a: float) -> bool:
    """True with the chance (1 - a²)^((d-3)/2), for d > 2. A bound that is linear in a² nearly always settles it."""
    if d == 3:
        return True
    chance, power = uniform(rng), (d - 3) / 2
    return chance < 1 - max(power, 1.0) * a * a or chance < math.exp(power * math.log1p(-a * a))


@compiled
def band_point(rng: Generator, d: int, s: float) -> tuple[float, float]:
    """A point of the band with t ≥ 0."""
    if d == 2:
        a = math.sin(math.asin(s) * uniform(rng))
    else:
        a = s * uniform(rng)
        while not has_height(rng, d, a):
            a = s * uniform(rng)
    return a, math.sqrt(1 - a * a) * abs(coordinate(rng, d - 1))


@compiled
def outer_part(d: int, theta: float, s: float) -> Outer:
    """A wedge point outside the band has a radius above s/θ, so it is in the top exp(-rim) of radii."""
    if s >= min(theta, 1):
        return theta, 0.0, 0.0
    rim = (d - 2) / 2 * (s / theta) ** 2
    return theta, rim, theta / math.pi * math.exp(-rim)


@compiled
def passed_over(rng: Generator, gaps: float, band: float, outer: Outer) -> float:
    """The Poisson mean of the points in the gaps of stretches that were run with this band and this outer part."""
    drawn = band + outer[2]
    return waiting_time(rng, gaps) * (1 - drawn) / drawn if gaps > 0 and drawn < 1 else 0.0


@compiled
def until_mistake(rng: Generator, d: int, theta: float, s: float, band: float, quota: float, outer: Outer) -> Stretch:
    """Run the stream to the next labelled mistake, or to ``quota`` correct labels.

    θ is at most π/2, and ``outer`` is that of θ or of any wider angle.
    """
    wedge = theta / math.pi
    if wedge <= band <= 1 - outer[2]:
        return _from_the_wedge(rng, d, theta, s, band, quota, outer)
    if band + wedge <= 1:
        return _from_the_band(rng, d, theta, s, band, quota)
    return _point_by_point(rng, d, theta, s, quota)


@compiled
def _point_by_point(rng: Generator, d: int, theta: float, s: float, quota: float) -> Stretch:
    correct = missed = points = 0.0
    while correct < quota:
        points += 1
        r, phi = radius(rng, d, 0.0), math.pi * uniform(rng)
        a = r * math.sin(phi)
        if a > s:
            missed += phi < theta
        elif phi < theta:
            return a, r * math.cos(phi), correct, missed, points, 0.0, 0.0, 0.0
        else:
            correct += 1
    return NO_MISTAKE, 0.0, correct, missed, points, 0.0, 0.0, 0.0


@compiled
def _from_the_wedge(rng: Generator, d: int, theta: float, s: float, band: float, quota: float, part: Outer) -> Stretch:
    """The second stream needs only the wedge's outer ``part``, as the rest is surely in the overlap."""
    widest, rim, outer = part
    drawn = theta / math.pi + outer
    log_surely_correct = math.log1p(-drawn / (band + outer))
    mistake_a, mistake_t = NO_MISTAKE, 0.0
    correct = missed = events = 0.0
    while correct < quota:
        run = min(failures(rng, log_surely_correct), quota - correct)
        correct += run
        events += run
        if correct >= quota:
            break
        events += 1
        place = drawn * uniform(rng) if outer > 0 else drawn
        if place < outer:
            within_theta = place / outer < theta / widest
            correct += within_theta and wedge_point(rng, d, theta, rim)[0] > s
            continue
        a, t = wedge_point(rng, d, theta, 0.0)
        if a <= s:
            mistake_a, mistake_t = a, t
            break
        missed += 1
    return mistake_a, mistake_t, correct, missed, events, events, 0.0, 0.0


@compiled
def _from_the_band(rng: Generator, d: int, theta: float, s: float, band: float, quota: float) -> Stretch:
    wedge, rise = theta / math.pi, sine(theta)
    run = math.sqrt(1 - rise * rise)
    mistake_a, mistake_t = NO_MISTAKE, 0.0
    correct = missed = events = 0.0
    while correct < quota:
        events += 1
        # One draw chooses the stream, and the sign of t. A negative t is outside the wedge, whatever its size.
        quarter, outside = 4 * uniform(rng), True
        in_first = 1 <= quarter < 3
        if quarter < 2:
            a, t = band_point(rng, d, s)
            outside = a * run >= t * rise
            if in_first and not outside:
                mistake_a, mistake_t = a, t
                break
        correct += in_first
        missed += outside & (not in_first)
    time = waiting_time(rng, events) / (2 * band)
    return mistake_a, mistake_t, correct, missed, events, 0.0, time * (wedge - band), time * (1 - band - wedge)
