"""What must follow a rate: the typical count, the mean or a quantile."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from altheory.core.errors import InputError
from altheory.stats.rates.resampling import MIDDLE_HALF, Band, Cell

# A mean of n trials must rest on this many times √n of them. A tail with no mean stays under that at any n.
CARRIERS = 1.5
# A quantile needs so many trials on each side of it.
BEYOND = 5
# A quantile is averaged over this part of the way to the nearer end, so that it does not stick on whole numbers.
SMOOTHING = 0.25


@dataclass(frozen=True)
class Doubt:
    """A cell cannot tell the statistic: a quantile lacks the trials ``needed``, or a mean has too few ``carriers``."""

    cell: Cell
    needed: int | None = None
    carriers: float | None = None


@dataclass(frozen=True)
class Statistic:
    """The mean of the counts that lie between two quantiles, the ``band``."""

    name: str
    band: Band
    quantile: float | None = None

    @classmethod
    def of(cls, given: str | float) -> "Statistic":
        if isinstance(given, str) and given in ("typical", "mean"):
            return TYPICAL if given == "typical" else MEAN
        if not (isinstance(given, Real) and 0 < (share := float(given)) < 1):
            raise InputError(f'the statistic is "typical", "mean" or a quantile such as 0.95, not {given!r}')
        reach = SMOOTHING * min(share, 1 - share)
        return cls(f"{share:g} quantile of the count", (share - reach, share + reach), share)

    def doubt(self, cells: Sequence[Cell]) -> Doubt | None:
        cell = min(cells, key=len)
        if self.quantile and len(cell) < (needed := math.ceil(BEYOND / min(self.quantile, 1 - self.quantile) - 1e-9)):
            return Doubt(cell, needed=needed)
        if self != MEAN:
            return None
        cell = min(cells, key=lambda cell: _carriers(cell) / math.sqrt(len(cell)))
        is_thin = _carriers(cell) < min(CARRIERS * math.sqrt(len(cell)), len(cell) / 2)
        return Doubt(cell, carriers=_carriers(cell)) if is_thin else None


TYPICAL = Statistic("typical count", MIDDLE_HALF)
MEAN = Statistic("mean count", (0.0, 1.0))


def _carriers(cell: Cell) -> float:
    """So many equal counts, with the rest at 0, would have the same mean and spread."""
    counts = cell.counts / cell.counts.max() if cell.counts.any() else np.ones(len(cell))
    return float(counts.sum() ** 2 / (counts @ counts))
