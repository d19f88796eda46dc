"""The runs on each data set, and the range of labels that they share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.curves import Curves, Indices
from altheory.stats.paired.inference import Sample

MAX_GRID = 400
# A strategy with this many times the points of another is also compared on the other's.
FINER = 1.4

# Numbers from each run, a row each, such as its areas.
Summarise = Callable[[Curves], Floats]


@dataclass(frozen=True)
class DataSet:
    """``strategy`` numbers each run's strategy, from 0 for the baseline. The runs are in that order."""

    name: str
    curves: Curves
    strategy: Indices

    @cached_property
    def runs(self) -> Indices:
        """How many each strategy has."""
        return np.bincount(self.strategy)

    @property
    def start(self) -> float:
        return float(self.curves.starts.max())

    @property
    def stop(self) -> float:
        return float(self.curves.stops.min())

    @property
    def has_range(self) -> bool:
        """Curves that only touch have none, but single scores at one count can be compared."""
        return self.start < self.stop or bool(self.curves.starts.min() == self.curves.stops.max())

    @cached_property
    def grid(self) -> Floats:
        """The recorded label counts, thinned so that a table of runs by counts is not far larger than the data."""
        counts = np.unique(self.curves.labels)
        size = np.clip(4 * len(self.curves.run) // len(self.strategy), MAX_GRID // 8, MAX_GRID)
        return np.union1d(counts[np.linspace(0, len(counts) - 1, size).round().astype(int)], [self.start, self.stop])

    def means(self, summarise: Summarise) -> Floats:
        """A row for each strategy."""
        return np.asarray(np.add.reduceat(summarise(self.curves), self.runs.cumsum() - self.runs) / self.runs[:, None])

    def deviations(self) -> Floats:
        """Of each strategy's areas over its runs; NaN for one run. For means it is the most that it can be."""
        areas = partial(Curves.over, starts=np.array([self.start]), stops=np.array([self.stop]))
        curves = self.curves
        if self.runs.max() == 1 and curves.se is not None and curves.repeats is not None:
            return areas(replace(curves, errors=curves.se * np.sqrt(curves.repeats)))[:, 0]
        return np.asarray(pd.Series(areas(curves)[:, 0]).groupby(self.strategy).std())

    def samples(self, summarise: Summarise) -> list[Sample]:
        """One for each strategy.

        A file of means does not say how its points covary. The mean of their standard errors is the most that the
        standard error of their mean can be, so that is taken. A gap among them takes the largest.
        """
        curves = self.curves
        values, seeds = summarise(curves), curves.about["seed"].astype(str)
        if curves.se is None or curves.repeats is None or self.runs.max() > 1:
            return [Sample(values[a:b], seeds[a:b], int(b - a)) for a, b in pairwise(np.append(0, self.runs.cumsum()))]
        se = np.where(np.isnan(curves.se), np.fmax.reduceat(curves.se, curves.first)[curves.run], curves.se)
        spreads = summarise(replace(curves, errors=np.nan_to_num(se)))
        known = np.where(np.isnan(se), 1, curves.repeats)
        shared = (curves.labels >= self.start) & (curves.labels <= self.stop)
        most = np.maximum.reduceat(known, curves.first)
        repeats = np.minimum.reduceat(np.where(shared, known, most[curves.run]), curves.first).astype(int)
        return [
            Sample(values[[run]], seeds[[run]], int(count), spreads[run] if count > 1 else None)
            for run, count in enumerate(repeats)
        ]

    def without_short_runs(self) -> "DataSet":
        if np.ptp(self.curves.starts) == np.ptp(self.curves.stops) == 0:
            return self
        kept = self.curves.are_whole(self.strategy)
        return DataSet(self.name, self.curves.take(np.flatnonzero(kept)), self.strategy[kept])

    @cached_property
    def densities(self) -> Floats:
        """For each strategy, the points that a run has within the shared range."""
        inside = (self.curves.labels > self.start) & (self.curves.labels < self.stop)
        return np.asarray(np.bincount(self.strategy[self.curves.run], inside) / self.runs + 2)

    def scored_alike(self, other: int) -> "DataSet | None":
        """The baseline and this strategy, with the one that has far more points cut down to the other's label counts.

        Straight lines between few points lie on the wrong side of a bending curve, by more than seeds may differ.
        """
        coarse, fine = sorted((0, other), key=self.densities.__getitem__)
        if self.densities[fine] < FINER * self.densities[coarse]:
            return None
        knots = self.curves.take(np.flatnonzero(self.strategy == coarse)[:1]).labels
        knots = np.union1d(knots[(knots > self.start) & (knots < self.stop)], [self.start, self.stop])
        runs = np.flatnonzero(np.isin(self.strategy, (0, other)))
        return DataSet(self.name, self.curves.take(runs).on(knots), np.minimum(self.strategy[runs], 1))


def data_sets(curves: Curves, strategies: list[str]) -> Iterator[DataSet]:
    """In the order of the source. Each dimension is a data set of its own."""
    about = pd.DataFrame(dict(curves.about))
    names = about["data"].astype(str) if "data" in about else pd.Series("", about.index)
    if "d" in about and about["d"].groupby(names).nunique(dropna=False).max() > 1:
        names = (names + ", d=" + about["d"].map("{:.10g}".format)).str.removeprefix(", ")
    numbers = about["strategy"].map({name: at for at, name in enumerate(strategies)}).to_numpy(int)
    place = np.unique(about["row"].groupby(names).transform("min"), return_inverse=True)[1]
    for runs in np.split(np.lexsort((numbers, place)), np.bincount(place).cumsum()[:-1]):
        yield DataSet(str(names.iloc[runs[0]]), curves.take(runs), numbers[runs])
