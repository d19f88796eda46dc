"""A random halfspace through the origin, with points uniform on the unit sphere."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from altheory.core.arrays import Floats
from altheory.core.errors import InputError
from altheory.core.validation import whole_number


def unit_points(rng: np.random.Generator, n: int, d: int) -> Floats:
    return _normalised(rng.standard_normal((n, d)))


def angle(u: Floats, v: Floats) -> float:
    """The angle between a unit ``u`` and any ``v``. The arccosine of u·v could not see below 1e-8."""
    length = math.sqrt(v.dot(v))
    if length == 0:
        return math.pi / 2
    aligned = length * u
    apart, together = v - aligned, v + aligned
    return 2 * math.atan2(math.sqrt(apart.dot(apart)), math.sqrt(together.dot(together)))


def band_mass(d: int, band: float) -> float:
    """The share of the sphere within ``band`` of a hyperplane through the origin."""
    return float(special.betainc(0.5, (d - 1) / 2, min(band, 1.0) ** 2))


def peak_density(d: int) -> float:
    """The density of one coordinate at 0."""
    return float(special.poch((d - 1) / 2, 0.5)) / math.sqrt(math.pi)


def unit_target(problem: object, direction: ArrayLike) -> Floats:
    """The formulas for the error need length 1, so any other is scaled to it."""
    vector = np.array(direction, dtype=float)
    length = float(np.linalg.norm(vector))
    if vector.shape != (getattr(problem, "d", vector.size),) or not 0 < length < math.inf:
        raise InputError(f"the target of {type(problem).__name__} must be d finite numbers, not all 0; correct it")
    return vector if abs(length - 1) < 1e-15 else vector / length


def at_heights(rng: np.random.Generator, normal: Floats, heights: Floats) -> Floats:
    """Uniform points of the sphere, given their products with a unit ``normal``."""
    points = rng.standard_normal((len(heights), len(normal)))
    # Twice, since at d=2 one projection can leave more than a narrow band's width behind.
    for _ in range(2):
        points -= points.dot(normal)[:, None] * normal
    points *= np.sqrt((1 - heights * heights) / np.einsum("ij,ij->i", points, points))[:, None]
    points += heights[:, None] * normal
    return points


def in_band(rng: np.random.Generator, normal: Floats, band: float, n: int) -> Floats:
    """Uniform points of the sphere, within ``band`` of the hyperplane of a unit ``normal``."""
    d = len(normal)
    if d == 2 or d * band * band > 2:
        shares = rng.uniform(-1, 1, n) * band_mass(d, band)
        return at_heights(rng, normal, np.copysign(np.sqrt(special.betaincinv(0.5, (d - 1) / 2, abs(shares))), shares))
    # In a narrow band the density is nearly level, so rejection is quicker than its inverse.
    heights = np.empty(0)
    while len(heights) < n:
        offered = rng.uniform(-band, band, n + n // 2 + 4)
        kept = rng.random(len(offered)) < (1 - offered * offered) ** ((d - 3) / 2)
        heights = np.concatenate([heights, offered[kept]])
    return at_heights(rng, normal, heights[:n])


class Sphere:
    """A subclass may assign another ``target``, and keeps the exact error and the band engine."""

    floor = 1e-14
    traits = frozenset({"halfspace", "bounded-noise", "uniform", "log-concave", "noiseless"})

    def __init__(self, d: int, rng: np.random.Generator) -> None:
        self.d = whole_number("on the sphere, d", d, least=2)
        self.rng = rng
        self.target = unit_points(rng, 1, d)[0]

    @property
    def target(self) -> Floats:
        return self._target

    @target.setter
    def target(self, direction: ArrayLike) -> None:
        self._target = unit_target(self, direction)

    def draw(self, n: int) -> Floats:
        return unit_points(self.rng, n, self.d)

    def draw_in_band(self, weights: Floats, band: float, n: int) -> Floats:
        """Points conditioned to lie within ``band`` of the boundary of ``weights``."""
        return in_band(self.rng, weights / math.sqrt(weights @ weights), band, n)

    def label(self, points: Floats) -> NDArray[np.int64]:
        return np.where(points @ self.target >= 0, 1, -1)

    def height(self, points: Floats) -> Floats:
        """The signed distance from the boundary, by which points are compared."""
        return points @ self.target

    def error(self, learner: Any) -> float:
        weights = np.asarray(learner.weights, float)
        along, length = float(weights.dot(self.target)), math.sqrt(weights.dot(weights))
        # The arccosine is quicker, and has nine good digits this far from the target.
        return (math.acos(along / length) if abs(along) < 0.9999999 * length else angle(self.target, weights)) / math.pi


def _normalised(rows: Floats) -> Floats:
    return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None])


PROBLEMS = {"sphere": Sphere}
