"""One mean curve for each strategy, in errors between 0 and 1."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from altheory.core.arrays import Floats
from altheory.curves import POOL, Curves
from altheory.stats.forecasting.model import QUANTILES
from altheory.stats.paired.inference import Estimate, mean_of

# A loss has no natural scale, so it is forecast as if its curve ended at this error.
LOSS_ENDS_AT = 0.1


@dataclass(frozen=True)
class ScoreScale:
    """A score is ``perfect + slope * error``. It ``is_usual`` if it is known to be an accuracy or an error rate."""

    name: str
    perfect: float
    slope: float
    unbounded: bool
    is_usual: bool


@dataclass(frozen=True)
class MeanCurve:
    """The mean error of ``runs`` runs, give or take ``margin`` at 90%; NaN if unknown.

    ``short`` runs were left out. The ``pool`` is infinite if none is known of, and NaN if only its size is unknown.
    """

    name: str
    labels: Floats
    errors: Floats
    margin: Floats
    runs: int
    short: int
    scale: ScoreScale
    pool: float = math.inf

    def score(self, errors: Floats) -> Floats:
        return self.scale.perfect + self.scale.slope * errors

    def error(self, score: float) -> float:
        # Rounded, so that an accuracy of 0.85 is an error of 0.15.
        return round((score - self.scale.perfect) / self.scale.slope, 14)


def mean_curves(curves: Curves, scale: ScoreScale) -> Iterator[MeanCurve]:
    """A data set or a dimension gives a curve of its own. A point at no labels has no place on a scale of doublings."""
    varied = [name for name in curves.conditions if len(set(curves.about[name])) > 1]
    for key, own in curves.split(["strategy", *varied]):
        words = [f"d={each:g}" if name == "d" else str(each) for name, each in key.items()]
        yield _mean_curve(", ".join(filter(None, words)), own.after_no_labels(), scale)


def _mean_curve(name: str, curves: Curves, scale: ScoreScale) -> MeanCurve:
    labels, runs, mean = curves.labels, 1, Estimate(curves.errors, np.full(len(curves.labels), np.nan), 0)
    if len(curves) > 1:
        labels, matrix = _aligned(curves)
        runs, mean = len(matrix), mean_of(matrix)
    elif curves.se is not None and curves.repeats is not None:
        mean = Estimate(curves.errors, curves.se, curves.repeats - 1)
    losses, margin = mean.mean + scale.perfect, mean.margin(QUANTILES[-1])
    if scale.unbounded:
        scale = replace(scale, slope=scale.slope * (losses[-1:].sum() or losses.max(initial=0) or 1) / LOSS_ENDS_AT)
    errors = np.round(losses / abs(scale.slope), 14)
    pool = float(np.min(curves.about.get(POOL, []), initial=math.inf))
    pool = math.inf if pool < labels.max(initial=0) else pool  # It is of the candidates in one round.
    return MeanCurve(name, labels, errors, margin / abs(scale.slope), runs, max(len(curves) - runs, 0), scale, pool)


def _aligned(curves: Curves) -> tuple[Floats, Floats]:
    """Runs by label counts, less those that stop early. A mean over changing runs would bend where one stops."""
    curves = curves.take(np.flatnonzero(curves.are_whole(np.zeros(len(curves), int))))
    start, stop = curves.starts.max(), curves.stops.min()
    typical = np.argsort(curves.last - curves.first)[len(curves) // 2]
    grid = np.union1d(curves.labels[curves.run == typical], [start, stop])
    grid = grid[(start <= grid) & (grid <= stop)]
    return grid, curves.at(grid)
