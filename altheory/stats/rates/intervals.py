"""The levels of every test, and intervals from resampled trials."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from altheory.core.arrays import Floats
from altheory.core.findings import Interval

ERROR_RATE = 0.05
MARGIN = 0.1
# For studies that are sized for a minute, on a range that is too short to place an exponent to within 0.1.
WIDE_MARGIN = 0.25
# However wide the range, the default margin hides no more than this factor over it.
MOST_HIDDEN = 2.0
# A suite's refutations are corrected for this many findings, which is more than the catalogue has. It does not
# depend on how many are run, so a claim replayed alone gets the same verdict.
SUITE_FAMILY = 250
# A resampled interval has its level only on average. This keeps the error rates below it, not around it.
SAFETY = 1.1


@dataclass(frozen=True)
class Risk:
    """The chances of a wrong verdict that one test may take.

    As one look at a growing set of trials, it has a ``part`` of the error rate. Any of its ``family`` could refute.
    """

    part: float = 1
    family: int = 1

    @property
    def support(self) -> float:
        return ERROR_RATE * self.part

    @property
    def refutation(self) -> float:
        return self.support / self.family

    def shared_by(self, tests: int) -> "Risk":
        return Risk(self.part, self.family * tests)

    def trials_to_show(self, chance: float) -> int:
        """So many successes, with no failure, show that a success has at least this chance."""
        return math.ceil(math.log(self.support) / math.log(chance))


ONE_TEST = Risk()


def stretch(trials: int, level: float) -> float:
    """How many standard errors make a one-sided bound at this level, when they come from resampling."""
    # The middle half of the trials carries the estimate, so it sets the degrees of freedom.
    freedom = max(trials // 2, 1)
    return float(special.stdtrit(freedom, 1 - level)) * math.sqrt(1 + 1 / freedom) * SAFETY


def spread(values: Floats) -> float:
    """The standard deviation, of numbers whose squares may overflow."""
    size = float(np.abs(values).max()) or 1.0
    scaled = values / size
    scaled -= scaled.sum() / len(scaled)
    return size * math.sqrt(scaled @ scaled / len(scaled))


def quantiles(values: Floats, *shares: float) -> list[float]:
    """As ``np.quantile``, which takes ten times as long on so few values. A verdict needs thousands."""
    places = np.array(shares) * (len(values) - 1)
    return list(np.interp(places, np.arange(len(values)), np.sort(values)).tolist())


@dataclass(frozen=True)
class Resampled:
    """An estimate from ``trials`` trials, and the same estimate on each resample of them."""

    estimate: float
    replicates: Floats
    trials: int

    @classmethod
    def of(cls, values: Floats, trials: int) -> "Resampled":
        """From an array that holds the estimate first and its replicates after it."""
        return cls(float(values[0]), values[1:], trials)

    def interval(self, level: float = ERROR_RATE) -> Interval:
        """Each end is a one-sided bound at ``level``.

        A plain percentile interval is too short with few trials. Each side is at least the standard
        error, more where the replicates are skewed that way, and is stretched by Student's t.
        """
        below, above = (stretch(self.trials, level) * error for error in self._errors)
        return Interval(self.estimate, self.estimate - below, self.estimate + above)

    @cached_property
    def _errors(self) -> tuple[float, float]:
        low, high = quantiles(self.replicates, ERROR_RATE, 1 - ERROR_RATE)
        error, normal = spread(self.replicates), float(special.ndtri(1 - ERROR_RATE))
        return max(error, (self.estimate - low) / normal), max(error, (high - self.estimate) / normal)
