"""Means with intervals, and tests against a baseline."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from altheory.core.arrays import Floats

ALPHA = 0.05
POWER = 0.8
TRIMMED = 0.2
BETTER, WORSE, UNDECIDED = "better", "worse", "undecided"
PAIRED, PARTLY_PAIRED, UNPAIRED = "paired", "partly paired", "unpaired"
MOST_NEEDED = 10_000
# A difference this small beside the scores is rounding.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Estimate:
    """A mean, or an array of them, with Student's law. ``se`` is NaN where there is no spread to go by."""

    mean: Any
    se: Any
    df: Any

    def margin(self, quantile: float) -> Any:
        """From the mean to this quantile of its law."""
        return special.stdtrit(self.df, quantile) * self.se

    @property
    def interval(self) -> tuple[Any, Any]:
        half = self.margin(1 - ALPHA / 2)
        return self.mean - half, self.mean + half

    @property
    def p(self) -> Any:
        with np.errstate(all="ignore"):
            return 2 * special.stdtr(self.df, -np.abs(self.mean) / self.se)


def mean_of(values: Floats) -> Estimate:
    """Over the first axis."""
    count, mean = len(values), values.mean(axis=0)
    return Estimate(mean, values.std(axis=0, ddof=1) / np.sqrt(count) if count > 1 else mean * np.nan, count - 1)


def trimmed_mean_of(values: Floats) -> Estimate:
    """Over the first axis, without the share ``TRIMMED`` at each end, and with Yuen's standard error."""
    count, ordered = len(values), np.sort(values, axis=0)
    cut = int(TRIMMED * count)
    kept = ordered[cut : count - cut]
    widening = np.sqrt(count * (count - 1) / max(len(kept) * (len(kept) - 1), 1))
    return Estimate(kept.mean(axis=0), widening * mean_of(np.clip(ordered, kept[0], kept[-1])).se, len(kept) - 1)


def mean_interval(values: Floats) -> tuple[Any, Any, Any]:
    """The mean over trials, the first axis, with its t interval."""
    estimate = mean_of(values)
    return estimate.mean, *estimate.interval


def paired_p(differences: Floats) -> float:
    """A two-sided t test. Equal differences have no spread to test with, so they get the sign test."""
    if np.ptp(differences) > ROUNDING * np.abs(differences).max():
        return float(mean_of(differences).p)
    return min(2 * 0.5 ** len(differences), 1.0) if differences.any() else 1.0


def corrected(p: ArrayLike, gains: ArrayLike) -> tuple[Floats, NDArray[np.str_]]:
    """Holm's correction over the tests that were made, whose p is not NaN, and each one's outcome."""
    adjusted = np.array(p, float)
    # statsmodels has this too, but collects garbage at each call, and so takes thousands of times as long.
    rising = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[rising] = np.minimum(np.maximum.accumulate(adjusted[rising] * np.arange(len(rising), 0, -1)), 1)
    return adjusted, np.where(adjusted <= ALPHA, np.where(np.asarray(gains) > 0, BETTER, WORSE), UNDECIDED)


def repeats_needed(gain: float, se: float, df: float, repeats: float, tests: int) -> float:
    """The repeats at which a t test would find this gain with ``POWER``, were it and its spread the true ones."""
    if np.isnan(se):
        return np.nan
    counts = repeats + np.unique(np.geomspace(1, MOST_NEEDED, 150).round())
    level, freedom = ALPHA / tests, df * (counts - 1) / (repeats - 1)
    if se == 0:
        enough = (2 * 0.5**counts <= level) & (gain != 0)
    else:
        margin = special.stdtrit(freedom, 1 - level / 2) + special.stdtrit(freedom, POWER)
        enough = margin * se * np.sqrt(repeats / counts) <= abs(gain)
    return float(counts[enough.argmax()]) if enough.any() else np.inf


@dataclass(frozen=True)
class Sample:
    """A strategy's errors, a row for each run, and the runs' ``seeds``. Or one row of means, with their ``se``."""

    values: Floats
    seeds: NDArray[np.str_]
    repeats: int
    se: Floats | None = None

    def __getitem__(self, columns: Any) -> "Sample":
        return replace(self, values=self.values[:, columns], se=None if self.se is None else self.se[columns])

    @property
    def estimate(self) -> Estimate:
        return mean_of(self.values) if self.se is None else Estimate(self.values[0], self.se, self.repeats - 1)


def pairs(baseline: Sample, other: Sample) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of each that share a seed. Under three pairs among other runs say too little about their spread."""
    none = np.zeros(0, np.intp)
    if any("" in each.seeds or len(set(each.seeds)) < len(each.seeds) for each in (baseline, other)):
        return none, none
    _, left, right = np.intersect1d(baseline.seeds, other.seeds, return_indices=True)
    return (left, right) if len(left) > 2 or len(left) == len(baseline.seeds) == len(other.seeds) == 2 else (none, none)


def pairing(baseline: Sample, other: Sample) -> str:
    shared = len(pairs(baseline, other)[0])
    return PAIRED if shared == baseline.repeats == other.repeats else PARTLY_PAIRED if shared else UNPAIRED


def gain(baseline: Sample, other: Sample, paired: bool = True) -> Estimate:
    """The baseline's mean error less the other's.

    Its variance sums that of the pairs and those of the runs left over, so the test is the paired t test if all the
    runs are paired, and Welch's if none is.
    """
    left, right = pairs(baseline, other)
    shared = len(left) if paired else 0
    first, second = baseline.estimate, other.estimate
    parts = [
        (each.se**2 * (1 - shared / sample.repeats), each.df) for each, sample in ((first, baseline), (second, other))
    ]
    if shared:
        shares = baseline.values[left] / baseline.repeats - other.values[right] / other.repeats
        parts.append((shared * shares.var(axis=0, ddof=1), shared - 1))
    variance = sum(part for part, _ in parts)
    rounding = ROUNDING * np.maximum(np.abs(first.mean), np.abs(second.mean))
    mean, se = (np.where(np.abs(each) <= rounding, 0, each) for each in (first.mean - second.mean, np.sqrt(variance)))
    with np.errstate(all="ignore"):
        df = 1 / sum((part / variance) ** 2 / freedom for part, freedom in parts)
    # The parts are estimated from the same runs, so pairs have no more freedom than the larger sample.
    df = np.minimum(df, max(first.df, second.df)) if shared else df
    return Estimate(mean, se, np.where(se > 0, df, min(first.df, second.df)))


def gain_p(baseline: Sample, other: Sample) -> Floats:
    """The p of ``gain``. With no spread in the differences, that of the sign test or of the unpaired runs."""
    estimate, apart = gain(baseline, other), gain(baseline, other, paired=False)
    signs = np.where(estimate.mean == 0, 1, 2 * 0.5 ** min(baseline.repeats, other.repeats))
    return np.where(estimate.se == 0, np.minimum(signs, np.where(apart.se > 0, apart.p, 1)), estimate.p)
