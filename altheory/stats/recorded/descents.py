"""Recorded curves, and the labels that each takes to reach a level."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from altheory.core.arrays import Floats
from altheory.curves import Curves, Indices

# A level is held only if the run goes on well beyond it, so this last share of a run only confirms.
CONFIRMING_SHARE = 0.2
# Where errors come down to 0, levels stay this many times above the smallest step or overshoot.
RESOLUTION = 5
# An error that equals a level but for rounding has reached it.
_SLACK = 1 + 1e-9


@dataclass(frozen=True)
class Descents:
    """Curves on their way down to a ``floor``, which is taken off their errors."""

    curves: Curves
    floor: float
    held: bool
    confirming: float = CONFIRMING_SHARE

    @cached_property
    def errors(self) -> Floats:
        above = self.curves.errors - self.floor
        return np.where(np.abs(above) < 1e-14 * self.floor, 0, above)

    @cached_property
    def progress(self) -> Floats:
        """Each point's place in its run, by labels, from 0 to 1."""
        start, stop = self.curves.starts[self.curves.run], self.curves.stops[self.curves.run]
        return np.asarray((self.curves.labels - start) / np.where(stop > start, stop - start, 1))

    @cached_property
    def cutoff(self) -> Indices:
        """Each run's last point at which a level can count as reached."""
        if not self.held:
            return self.curves.last
        return self.curves.first + self.count(self.progress <= (1 - self.confirming) * _SLACK) - 1

    @cached_property
    def resolution(self) -> float:
        """The smallest error that the record can tell from 0."""
        if self.errors.min() > 0:
            return 0.0
        return float(RESOLUTION * max(self.errors[self.errors > 0].min(initial=1), -self.errors.min()))

    @cached_property
    def log_errors(self) -> Floats:
        """An error of 0 counts as half the smallest positive one."""
        return np.log(np.where(self.errors > 0, self.errors, self.errors[self.errors > 0].min(initial=1) / 2))

    def quantiles(self, *shares: float) -> tuple[Floats, Floats]:
        """Some counts of labels that most runs cover, and these quantiles of the error there, over some of the runs."""
        curves = replace(self.curves, errors=self.log_errors)
        recorded = np.unique(curves.labels)
        recorded = recorded[(recorded >= np.median(curves.starts)) & (recorded <= np.median(curves.stops))]
        grid = recorded[np.unique(np.linspace(0, len(recorded) - 1, 100).astype(int))] if len(recorded) else recorded
        some = curves.take(np.unique(np.linspace(0, len(curves) - 1, 200).astype(int)))
        return grid, np.exp(pd.DataFrame(some.at(grid)).quantile(list(shares)).to_numpy())

    @cached_property
    def envelope(self) -> Floats:
        """ln of the level that is reached by each point: the worst error still to come, or the best so far."""
        if self.held:
            return np.asarray(pd.Series(self.log_errors[::-1]).groupby(self.curves.run[::-1]).cummax(), float)[::-1]
        return np.asarray(pd.Series(self.log_errors).groupby(self.curves.run).cummin(), float)

    def count(self, chosen: NDArray[np.bool_]) -> Indices:
        return np.bincount(self.curves.run[chosen], minlength=len(self.curves))

    def crossing(self, level: float) -> Indices:
        """Each run's first point at the level, or one past its last."""
        return self.curves.first + self.count(self.envelope > np.log(level * _SLACK))

    def labels_to(self, level: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Each run's labels at the level, and whether it got there. If not, they are those at its cutoff."""
        crossing = self.crossing(level)
        reached = crossing <= self.cutoff
        after = np.minimum(crossing, self.cutoff)
        before = np.where(reached, np.maximum(after - 1, self.curves.first), after)
        drop = self.envelope[before] - self.envelope[after]
        share = np.clip((self.envelope[before] - np.log(level)) / np.where(drop > 0, drop, 1), 0, 1)
        low, high = self.curves.labels[before], self.curves.labels[after]
        labels = low + share * (high - low)
        if self._is_straighter_on_log_labels:
            labels = np.where(low > 0, low * (high / np.where(low > 0, low, 1)) ** share, labels)
        return labels, reached

    def regress(self, x: Floats, chosen: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """For each run, the slope of ln error on x over the chosen points, and its correlation. NaN if too few."""
        run, size = self.curves.run[chosen], np.maximum(self.count(chosen), 1)

        def total(values: Floats) -> Floats:
            return np.bincount(run, values, len(self.curves)).astype(float)

        across, up = (each[chosen] - (total(each[chosen]) / size)[run] for each in (x, self.log_errors))
        with np.errstate(all="ignore"):
            product, spread = total(across * up), total(across**2)
            return product / spread, product / np.sqrt(spread * total(up**2))

    @cached_property
    def log_labels(self) -> Floats:
        return np.log(np.where(self.curves.labels > 0, self.curves.labels, 1))

    @cached_property
    def _is_straighter_on_log_labels(self) -> bool:
        """Between recorded points, a power law is straight on log labels, and a logarithmic rate on labels."""
        chosen = (self.curves.labels > 0) & (self.errors > self.resolution)
        plain, logarithmic = (np.nansum(self.regress(x, chosen)[1]) for x in (self.progress, self.log_labels))
        return bool(logarithmic < plain)
