"""The verdict on a formula whose constants count. It must hold at every setting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from altheory.core.arrays import Floats
from altheory.core.findings import Interval, Verdict, combine
from altheory.stats.rates.axis import MIN_TRIALS
from altheory.stats.rates.checks import against_limits
from altheory.stats.rates.grid import RateGrid
from altheory.stats.rates.intervals import Resampled, Risk
from altheory.stats.rates.resampling import Cell
from altheory.stats.rates.statistic import Statistic

# An equality holds to this share of the formula, unless a margin is given.
TOLERANCE = 0.05
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Setting:
    """The statistic that is ``seen`` in one cell, and the ``least`` and ``most`` that the claim allows."""

    cell: Cell
    formula: float
    seen: Interval
    least: float
    most: float
    verdict: Verdict

    @property
    def room(self) -> float:
        """From the estimate to the nearer limit, as a share of the formula."""
        return min(self.seen.estimate - self.least, self.most - self.seen.estimate) / (abs(self.formula) or 1)


@dataclass(frozen=True)
class FormulaTest:
    settings: Sequence[Setting]
    bound: str
    tolerance: float

    @property
    def verdict(self) -> Verdict:
        return combine(each.verdict for each in self.settings)

    @property
    def worst(self) -> Setting:
        verdict = self.verdict
        return min((each for each in self.settings if each.verdict == verdict), key=lambda s: np.nan_to_num(s.room))


def judge_exactly(grid: RateGrid, bound: str, margin: float | None, risk: Risk) -> FormulaTest:
    """Support needs every setting, so none pays for the others. Any one could refute, so they share that level."""
    cells, statistic, tolerance = grid.surface.members, grid.surface.statistic, margin or TOLERANCE
    levels = risk.support, risk.shared_by(len(cells)).refutation
    settings = []
    for cell, centres in zip(cells, grid.surface.centres.T, strict=True):
        formula = grid.rate(**cell.point)
        slack = abs(formula) * (tolerance if bound == "tight" else _ROUNDING)
        least, most = -np.inf if bound == "upper" else formula - slack, np.inf if bound == "lower" else formula + slack
        seen, strict = (_interval(cell, centres, statistic, level) for level in levels)
        verdict = against_limits(seen, strict, least, most) if len(cell) >= MIN_TRIALS else Verdict.INCONCLUSIVE
        settings.append(Setting(cell, formula, seen, least, most, verdict))
    return FormulaTest(settings, bound, tolerance)


def _interval(cell: Cell, centres: Floats, statistic: Statistic, level: float) -> Interval:
    if statistic.quantile:
        # Between two of the sorted counts, whatever their distribution. One that did not arrive may be any larger.
        at_least = np.r_[0, np.sort(cell.counts), np.inf]
        at_most = np.r_[0, np.sort(np.where(cell.reached, cell.counts, np.inf)), np.inf]
        below = scipy.stats.binom(len(cell), statistic.quantile)
        places = int(np.ceil(below.mean() - _ROUNDING)), int(below.ppf(level)), int(below.isf(level)) + 1
        return Interval(at_most[places[0]], at_least[places[1]], at_most[places[2]])
    if not np.isfinite(centres).all():
        return Interval(float(centres[0]), -np.inf, np.inf)
    return Resampled.of(centres, len(cell)).interval(level)
