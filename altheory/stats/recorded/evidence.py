"""One strategy's curves as a trial table, with what the table alone does not show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from altheory.bounds.theorem import DELTA
from altheory.core.arrays import Floats
from altheory.core.findings import Verdict
from altheory.curves import Curves
from altheory.stats.rates.axis import MIN_SPAN
from altheory.stats.rates.checks import binomial_test
from altheory.stats.rates.intervals import ONE_TEST
from altheory.stats.recorded.descents import Descents
from altheory.stats.recorded.levels import choose_levels, furthest_levels
from altheory.stats.recorded.plateaus import plateau, stalled

LARGEST_TEST_SET = 100_000


@dataclass(frozen=True)
class Counting:
    """What the user says of how labels are to be counted. None leaves it to be found out."""

    floor: float | None = None
    test_size: int | None = None
    held: bool = True
    levels: Sequence[float] | None = None


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The trial ``table`` of so many ``runs``, whose ``names`` it has row by row. ``settings`` tell its runs apart.

    The rest is for curves, which are read at ``levels`` in one group of ``descents`` for each setting. ``furthest`` is
    the table to their very end, where not every run gets. The true floor lies between the two ``floor_shifts`` above
    the one taken off. The error may flatten at a ``plateau``, and some runs may have ``stalled``: so many, of so many.
    """

    table: pd.DataFrame
    runs: int
    names: Sequence[str]
    settings: Sequence[str]
    counting: Counting = Counting()
    descents: Sequence[tuple[Mapping[str, float], Descents]] = ()
    levels: Sequence[float] = ()
    furthest: pd.DataFrame | None = None
    means: bool = False
    floor_shifts: tuple[float, float] = (0.0, 0.0)
    test_size: int | None = None
    plateau: float | None = None
    stalled: tuple[int, int] | None = None

    @property
    def floor(self) -> float:
        return self.counting.floor or 0.0

    @property
    def is_short(self) -> bool:
        """The curves have too little range, or too few points, for a rate."""
        return bool(self.levels) and (len(self.levels) < 3 or self.levels[0] / self.levels[-1] < MIN_SPAN)


def from_trials(rows: pd.DataFrame, settings: Sequence[str]) -> Evidence:
    table = rows.drop(columns="strategy").assign(trial=pd.factorize(rows["trial"], sort=True)[0])
    runs = table.groupby(["trial", *settings]).ngroups
    return Evidence(table=table, runs=runs, names=rows["trial"].astype(str).tolist(), settings=settings)


def from_curves(curves: Curves, counting: Counting, means: bool) -> Evidence:
    floor, cells = counting.floor or 0.0, list(curves.split(curves.conditions))
    descents = [(at, Descents(own, floor, counting.held)) for at, own in cells]
    groups = [each for _, each in descents]
    levels = choose_levels(groups) if counting.levels is None else np.unique(np.asarray(counting.levels, float))[::-1]
    table = _trial_tables(descents, levels)
    if curves.repeats is not None:
        errors = np.concatenate([_standard_errors(each, levels) for each in groups])
        table = table.assign(se=errors, repeats=curves.repeats.min())
    whole = [(at, replace(each, confirming=0)) for at, each in descents]
    test_size = counting.test_size or _test_size(curves.errors)
    evidence = Evidence(
        table=table,
        runs=len(curves),
        names=table.pop("run").tolist(),
        settings=curves.conditions,
        counting=counting,
        descents=descents,
        levels=levels.tolist(),
        means=means,
        floor_shifts=_floor_shifts(groups, counting.floor, test_size),
        test_size=test_size,
    )
    if counting.levels is not None:  # they may lie above a plateau on purpose
        return evidence
    # Where the range is too short there is no verdict for a hint to cost.
    plateaus = [level + floor for each in groups if (level := plateau(each, sure=not evidence.is_short)) is not None]
    furthest = _trial_tables(whole, furthest_levels([each for _, each in whole], levels)) if len(levels) >= 3 else None
    return replace(evidence, furthest=furthest, plateau=max(plateaus, default=None), stalled=_stalled(groups))


def _test_size(errors: Floats) -> int | None:
    """Errors on a test set of m points are multiples of 1/m. Steps of a power of ten are more often rounding."""
    values = np.unique(errors.round(12))
    size = round(1 / np.diff(values).min(initial=1.0))
    on_steps = np.abs(values * size - np.rint(values * size)).max() < 1e-3
    return size if len(values) >= 10 and size <= LARGEST_TEST_SET and on_steps and math.log10(size) % 1 else None


def _floor_shifts(groups: list[Descents], floor: float | None, test_size: int | None) -> tuple[float, float]:
    """An unknown floor lies anywhere below where the runs end. A known one is met only roughly on a test set."""
    end = min(float(np.median(runs.errors[runs.curves.last])) for runs in groups)
    if floor is None:
        return 0.0, end
    error = 2.5 * math.sqrt(floor * (1 - floor) / test_size) if test_size else 0.0
    return -min(error, floor), min(error, end)


def _trial_tables(descents: Sequence[tuple[Mapping[str, float], Descents]], levels: Floats) -> pd.DataFrame:
    return pd.concat([_trial_table(runs, levels).assign(**at) for at, runs in descents], ignore_index=True)


def _trial_table(runs: Descents, levels: Floats) -> pd.DataFrame:
    labels, reached = (np.column_stack(each) for each in zip(*map(runs.labels_to, levels), strict=True))
    # Numbered by their counts, so that neither the runs' names nor their order can move an interval.
    order = np.lexsort((*reached.T, *np.round(labels / (labels.max() or 1), 9).T))
    grid = {"trial": np.repeat(np.arange(len(labels)), len(levels)), "eps": np.tile(levels, len(labels))}
    counts = {"labels": labels[order].ravel(), "reached": reached[order].ravel()}
    return pd.DataFrame(grid | counts | {"run": np.repeat(runs.curves.about["trial"][order].astype(str), len(levels))})


def _standard_errors(runs: Descents, levels: Floats) -> Floats:
    """Of the mean curve's labels at each level: how far they move when it moves by its own standard error."""
    curves = runs.curves
    moved = (replace(curves, errors=curves.errors + side * np.nan_to_num(np.asarray(curves.se))) for side in (-1, 0, 1))
    lower, middle, upper = (_trial_table(replace(runs, curves=each), levels)["labels"] for each in moved)
    return np.asarray(np.maximum(upper - middle, middle - lower))


def _stalled(groups: list[Descents]) -> tuple[int, int] | None:
    for stuck in map(stalled, groups):
        improving = int((~stuck).sum()), len(stuck)
        if stuck.any() and binomial_test("improving", *improving, ONE_TEST, 1 - DELTA).verdict != Verdict.SUPPORTED:
            return int(stuck.sum()), len(stuck)
    return None
