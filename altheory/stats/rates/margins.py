"""How far an exponent may be from the claimed one."""

import math
from dataclasses import dataclass

import numpy as np

from altheory.core.arrays import Floats
from altheory.stats.rates.hypothesis import Growth
from altheory.stats.rates.intervals import MARGIN, MOST_HIDDEN, ONE_TEST, Risk
from altheory.stats.rates.measuring import Reading

# A slower term moves the exponent of a logarithm L by about this much over L, so a short range needs more room.
LOG_ROOM = 6.0
# Under a half, so that log and log² can never both pass.
WIDEST_ON_A_LOG = 0.4
# The margin on a power is at most this share of what one more or one less logarithm would add to the exponent.
SHARE_OF_A_LOG = 0.75


@dataclass(frozen=True)
class Standard:
    """How strictly a claim is held.

    A ``margin`` is used as given. With none it starts from ``widest``.
    """

    margin: float | None = None
    widest: float = MARGIN
    risk: Risk = ONE_TEST

    @property
    def sees_logarithms(self) -> bool:
        """A margin that was chosen, or widened for a short study, is meant to let them pass."""
        return self.margin is None and self.widest <= MARGIN

    def widest_for(self, growth: Growth, first: int = 0) -> float:
        """The margin that the range from the ``first`` level on allows."""
        room = min(LOG_ROOM / math.exp(growth.log_scale[-1]), WIDEST_ON_A_LOG) if growth.is_logarithmic else 0
        by_range = math.log(MOST_HIDDEN) / max(float(np.ptp(growth.log_scale[first:])), 1e-9)
        return self.margin or min(max(self.widest, room), by_range, abs(growth.claimed) / 2 or math.inf)

    def margin_for(self, reading: Reading, is_upper: bool, log_shape: Floats) -> float:
        """The same, but never so wide that a rate which is false by a logarithm would pass for this shape."""
        growth, margin = reading.growth, self.widest_for(reading.growth)
        if not (self.sees_logarithms or log_shape is growth.written):
            return margin
        logarithm = np.log(np.maximum(reading.log_hardness, 1))
        false = growth.log_shape + (logarithm if is_upper else -logarithm)
        return min(margin, SHARE_OF_A_LOG * reading.gap(log_shape, false)) if np.ptp(logarithm) else margin
