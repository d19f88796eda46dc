"""Opper's Bayesian online learning as an active learner: a Gaussian belief, and no stored label.

The belief is that the target points along m + z, where m is a unit vector and z ~ N(0, Σ) is orthogonal to it. The
query rule and the inflation are this project's.
"""

import math

import numpy as np
from scipy import special

from altheory.core.arrays import Floats
from altheory.core.errors import InputError
from altheory.core.validation import between, whole_number

# One label turns N(0, I) into mean √(2/π)·y·x. Scaled so that the mean has length 1, this variance is left across it.
FIRST_VARIANCE = math.pi / 2


def default_inflation(d: int) -> float:
    """Found by trials. The error's size wanders less in more dimensions, so less slack keeps the target in reach."""
    return min(0.2, 0.55 / math.sqrt(d))


def truncation(t: float) -> tuple[float, float]:
    """The mean of a standard normal that is known to exceed -t, and the share of its variance that is gone."""
    mean = math.sqrt(2 / math.pi) / float(special.erfcx(-t / math.sqrt(2)))
    return mean, min(max(mean * (mean + t), 0.0), 1.0)


class ScalarBayes:
    """The belief with one variance for all directions, and so O(d) memory.

    Ask when |m·x| is within ``width`` standard deviations of z·x. Take the Gaussian with the moments of the belief,
    cut by the label. Then multiply Σ by exp(inflation/(d - 1)): a belief that shrinks too soon never finds the
    target again.
    """

    def __init__(self, d: int, rng: np.random.Generator, width: float = 0.3, inflation: float | None = None) -> None:
        self.directions = whole_number("for online Bayesian learning, d", d, least=2) - 1
        self.width = between("width", width, 0, 10)
        self.inflation = default_inflation(d) if inflation is None else inflation
        if self.inflation != 0:
            between("inflation, unless it is 0,", self.inflation, 0, 0.6)
        self.growth = math.exp(self.inflation / self.directions)
        self.weights: Floats = np.zeros(d)
        self.variance = FIRST_VARIANCE  # the mean over the directions
        self.band = 1.0

    def query(self, x: Floats) -> bool:
        margin = abs(float(self.weights.dot(x)))
        if not (margin or self.weights.any()):
            return True
        # On the sphere the band follows from the rule. It holds for longer points too, so that engines can skip them.
        return (self.band >= 1 or margin <= self.band) and margin < self.width * self.doubt(x)

    def doubt(self, x: Floats) -> float:
        """√(xᵀΣx), the standard deviation of z·x."""
        return math.sqrt(max(float(x @ self.covariance_with(x)), 0.0))

    def update(self, x: Floats, y: int) -> None:
        if not self.weights.any():
            self.start(y * x / (np.linalg.norm(x) or 1.0))
        elif s := self.doubt(x):
            direction = self.covariance_with(x) / s
            step, gone = truncation(y * float(self.weights @ x) / s)
            mean = self.weights + y * step * direction
            length = float(np.linalg.norm(mean))
            self.weights = mean / length
            self.shrink(direction, gone, self.growth / length**2)
        self.band = min(self.width * math.sqrt(self.directions * self.variance), 1.0) if self.weights.any() else 1.0

    def start(self, m: Floats) -> None:
        self.weights = m

    def covariance_with(self, x: Floats) -> Floats:
        """Σx."""
        return self.variance * (x - float(self.weights @ x) * self.weights)

    def shrink(self, direction: Floats, gone: float, factor: float) -> None:
        """What is gone along one direction is shared among all."""
        self.variance *= factor * (1 - gone / self.directions)


class OnlineBayes(ScalarBayes):
    """The belief with a full covariance: O(d²) memory, and as much work for a point."""

    MOST_D = 5000

    def __init__(self, d: int, rng: np.random.Generator, width: float = 0.3, inflation: float | None = None) -> None:
        if d > self.MOST_D:
            raise InputError(f"online-bayes keeps d² numbers, so d is at most {self.MOST_D:,}; use online-bayes-scalar")
        super().__init__(d, rng, width, inflation)
        self.covariance: Floats = np.zeros((d, d))

    def start(self, m: Floats) -> None:
        self.weights = m
        self.covariance = FIRST_VARIANCE * (np.eye(len(m)) - np.outer(m, m))

    def covariance_with(self, x: Floats) -> Floats:
        return self.covariance @ x

    def shrink(self, direction: Floats, gone: float, factor: float) -> None:
        m, cut = self.weights, self.covariance - gone * np.outer(direction, direction)
        # (I - mmᵀ)·cut·(I - mmᵀ), in a form that stays exactly symmetric. A skew part would never shrink.
        along = cut @ m - (m @ cut @ m) / 2 * m
        self.covariance = factor * (cut - (np.outer(along, m) + np.outer(m, along)))
        self.variance = max(float(self.covariance.trace()), 0.0) / self.directions


LEARNERS = {"online-bayes": OnlineBayes, "online-bayes-scalar": ScalarBayes}
