"""Each strategy against the baseline, which is the first: over the runs on one data set, or over data sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.stats.paired import savings
from altheory.stats.paired.data_sets import DataSet, Summarise
from altheory.stats.paired.inference import (
    ALPHA,
    UNDECIDED,
    Estimate,
    Sample,
    corrected,
    gain,
    gain_p,
    mean_of,
    pairing,
    repeats_needed,
    trimmed_mean_of,
)
from altheory.stats.paired.ranks import Friedman, friedman, gains_of, ranks_of, signed_ranks, wilcoxon_p

STRETCHES = 4
# These are in the units of what is predicted, which differ from one data set to the next.
SCORES_WITH_UNITS = ("rmse", "mse", "mae")
RATIOS = ["label_ratio", "label_ratio_low", "label_ratio_high"]
TARGETS = ["target_labels", "target_labels_low", "target_labels_high"]
COLUMNS = ["strategy", "area", "difference", "low", "high", "p", "outcome", *RATIOS, "mean_rank", "wins", "losses"]


@dataclass(frozen=True)
class RankQuestion:
    """A score is ``sign`` times an error, so -1 means that higher is better. The ``target`` is a score."""

    strategies: list[str]
    sign: int = 1
    target: float | None = None
    held: bool = True
    score: str = "score"

    @property
    def has_units(self) -> bool:
        return self.sign > 0 and self.score.casefold() in SCORES_WITH_UNITS


@dataclass(frozen=True)
class _Test:
    """Each array has the whole range first, and then its stretches. ``tested`` is the mean that ``p`` is about."""

    gain: Estimate
    p: Floats
    tested: Estimate


@dataclass(frozen=True)
class Analysis:
    """``summary`` has a row for each strategy, and ``by_data`` one for each on each data set."""

    question: RankQuestion
    sets: Sequence[DataSet]
    summary: pd.DataFrame
    by_data: pd.DataFrame
    tests: Sequence[_Test]
    friedman: Friedman | None = None

    @property
    def is_over_data_sets(self) -> bool:
        return len(self.sets) > 1

    @cached_property
    def best_first(self) -> list[int]:
        places = self.summary["mean_rank"] if self.is_over_data_sets else self.question.sign * self.summary["area"]
        return [int(at) for at in np.argsort(places.to_numpy(), kind="stable")]

    @cached_property
    def wins(self) -> pd.DataFrame:
        """The data sets on which the row's strategy has a better area than the column's."""
        ranks, names = self.by_data["rank"].to_numpy().reshape(len(self.sets), -1), self.question.strategies
        return pd.DataFrame([(own[:, None] < ranks).sum(axis=0) for own in ranks.T], names, names)

    @cached_property
    def leads(self) -> pd.DataFrame:
        """The tests of each stretch of the labels; over data sets, of each share of their ranges."""
        tests = self.tests if any(each.start < each.stop for each in self.sets) else []
        start, stop = (0, 1) if self.is_over_data_sets else (self.sets[0].start, self.sets[0].stop)
        edges = np.linspace(start, stop, STRETCHES + 1)
        places = {"start": np.tile(edges[:-1], len(tests)), "stop": np.tile(edges[1:], len(tests))}
        names = [name for name in self.question.strategies[1 : len(tests) + 1] for _ in range(STRETCHES)]
        return pd.DataFrame({"strategy": names, **places, **_differences(tests, slice(1, None), self.question.sign)})


def analyse(sets: Sequence[DataSet], question: RankQuestion) -> Analysis:
    return across(sets, question) if len(sets) > 1 else within(sets[0], question)


def within(data: DataSet, question: RankQuestion) -> Analysis:
    """The run is the unit."""
    areas = data.samples(_stretches(data))
    tests = [_over_runs(areas[0], each) for each in areas[1:]]
    for at, test in enumerate(tests):
        if alike := data.scored_alike(at + 1):
            tests[at] = _both(test, _over_runs(*alike.samples(_stretches(data))))
    by_data = _by_data([data], question, data.means(_stretches(data))[None, :, 0])
    summary = _summary(question, by_data["area"].to_numpy(), tests)
    if data.start < data.stop:
        baseline, *others = data.samples(savings.shifted(data))
        ratios = [savings.label_ratio(gain(baseline[::-1], each), savings.log_ratios(data)) for each in others]
        summary[RATIOS] = np.array([(1.0, 1.0, 1.0), *ratios])
    if data.name:
        summary["mean_rank"] = by_data["rank"]
        summary["wins"], summary["losses"] = (
            (side * (by_data["rank"][0] - by_data["rank"]) > 0).astype(int) for side in (1, -1)
        )
    summary["runs"] = [each.repeats for each in areas]
    summary["pairing"] = ["", *(pairing(areas[0], each) for each in areas[1:])]
    summary["seeds_needed"] = _needed(summary, tests, [min(areas[0].repeats, each.repeats) for each in areas[1:]])
    if question.target is not None:
        summary[TARGETS] = _target_intervals(data, question, question.sign * question.target)
    return Analysis(question, [data], summary, by_data, tests)


def across(sets: Sequence[DataSet], question: RankQuestion) -> Analysis:
    """The data set is the unit, and its runs are averaged. Errors with units count as shares of the baseline's."""
    errors = np.array([each.means(_stretches(each)) for each in sets])
    units = np.where(question.has_units & (errors[:, :1, :1] > 0), errors[:, :1, :1], 1)
    gains = gains_of(errors[:, :1] / units, errors / units)
    tests = []
    for other in range(1, len(question.strategies)):
        test, on_same_counts = _over_data_sets(gains[:, other]), gains[:, other].copy()
        for row, each in enumerate(sets):
            if alike := each.scored_alike(other):
                on_same_counts[row] = gains_of(*alike.means(_stretches(each)) / units[row])
        differs = (on_same_counts != gains[:, other]).any()
        tests.append(_both(test, _over_data_sets(on_same_counts)) if differs else test)
    by_data = _by_data(sets, question, errors[..., 0])
    ranks = by_data["rank"].to_numpy().reshape(len(sets), -1)
    summary = _summary(question, question.sign * (errors / units)[..., 0].mean(axis=0), tests)
    curved = [row for row, each in enumerate(sets) if each.start < each.stop]
    if curved:
        with np.errstate(divide="ignore"):
            logs = np.log(by_data["label_ratio"].to_numpy().reshape(len(sets), -1)[curved])
        # A ratio beyond what a data set's curves can show counts as the largest that they can.
        most = np.array([savings.log_ratios(sets[row])[-1:] for row in curved])
        typical = trimmed_mean_of(np.clip(logs, -most, most))
        with np.errstate(over="ignore"):
            summary[RATIOS] = np.exp(np.transpose([typical.mean, *typical.interval]))
    summary["mean_rank"] = ranks.mean(axis=0)
    summary["wins"], summary["losses"] = (gains[..., 0] > 0).sum(axis=0), (gains[..., 0] < 0).sum(axis=0)
    # With fewer, even a win on every one leaves the signed-rank test undecided.
    fewest = np.ceil(np.log2(2 * max(len(tests), 1) / ALPHA))
    summary["data_sets_needed"] = np.maximum(_needed(summary, tests, [len(sets)] * len(tests)), fewest)
    if question.target is not None:
        labels = by_data["target_labels"].to_numpy().reshape(len(sets), -1)
        summary["target_labels"], summary["target_reached"] = np.median(labels, axis=0), np.isfinite(labels).sum(axis=0)
    return Analysis(question, sets, summary, by_data, tests, friedman(ranks) if tests else None)


def _over_runs(baseline: Sample, other: Sample) -> _Test:
    return _Test(found := gain(baseline, other), gain_p(baseline, other), found)


def _over_data_sets(gains: Floats) -> _Test:
    return _Test(mean_of(gains), np.array([wilcoxon_p(column) for column in gains.T]), mean_of(signed_ranks(gains)))


def _both(as_recorded: _Test, on_same_counts: _Test) -> _Test:
    """A win must show either way."""
    agree = as_recorded.tested.mean * on_same_counts.tested.mean > 0
    return _Test(
        as_recorded.gain, np.where(agree, np.maximum(as_recorded.p, on_same_counts.p), 1), on_same_counts.tested
    )


def _stretches(data: DataSet) -> Summarise:
    edges = np.linspace(data.start, data.stop, STRETCHES + 1)
    return lambda curves: curves.over(np.append(data.start, edges[:-1]), np.append(data.stop, edges[1:]))


def _differences(tests: Sequence[_Test], columns: slice, sign: int) -> dict[str, Any]:
    """In the file's units, and corrected together."""
    mean, low, high, p, direction = (
        np.array([[each.gain.mean, *each.gain.interval, each.p, each.tested.mean] for each in tests])
        .reshape(len(tests), 5, STRETCHES + 1)[..., columns]
        .swapaxes(0, 1)
        .reshape(5, -1)
    )
    p, outcome = corrected(p, direction)
    low, high = (low, high) if sign < 0 else (-high, -low)
    return {"difference": 0 - sign * mean, "low": low + 0, "high": high + 0, "p": p, "outcome": outcome.tolist()}


def _summary(question: RankQuestion, areas: Floats, tests: Sequence[_Test]) -> pd.DataFrame:
    own: dict[str, Any] = {"difference": 0.0, "low": 0.0, "high": 0.0, "p": np.nan, "outcome": ""}
    columns = {name: [own[name], *rest] for name, rest in _differences(tests, slice(1), question.sign).items()}
    columns |= {name: [1.0] + [np.nan] * len(tests) for name in RATIOS}
    return pd.DataFrame({"strategy": question.strategies, "area": areas, **columns}).reindex(columns=COLUMNS)


def _needed(summary: pd.DataFrame, tests: Sequence[_Test], repeats: Sequence[int]) -> list[float]:
    needed = [np.nan] * len(summary)
    for row in np.flatnonzero(summary["outcome"] == UNDECIDED).tolist():
        found = tests[row - 1].tested
        needed[row] = repeats_needed(found.mean[0], found.se[0], np.ravel(found.df)[0], repeats[row - 1], len(tests))
    return needed


def _by_data(sets: Sequence[DataSet], question: RankQuestion, errors: Floats) -> pd.DataFrame:
    count = len(question.strategies)

    def log_ratios(data: DataSet) -> Floats:
        if data.start == data.stop:
            return np.full(count, np.nan)
        return savings.mean_log_ratios(data, data.means(savings.shifted(data)))

    def labels_to(data: DataSet, level: float) -> Floats:
        return savings.labels_to(level, data.means(lambda curves: curves.at(data.grid)), data.grid, question.held)

    columns = {
        "data": [each.name for each in sets for _ in range(count)],
        "strategy": question.strategies * len(sets),
        "start": np.repeat([each.start for each in sets], count),
        "stop": np.repeat([each.stop for each in sets], count),
        "area": question.sign * errors.ravel(),
        "difference": question.sign * (errors - errors[:, :1]).ravel() + 0,
        "rank": ranks_of(errors).ravel(),
        "label_ratio": np.exp([log_ratios(each) for each in sets]).ravel(),
    }
    if question.target is not None:
        columns["target_labels"] = np.ravel([labels_to(each, question.sign * question.target) for each in sets])
    return pd.DataFrame(columns | {"sd": np.ravel([each.deviations() for each in sets])})


def _target_intervals(data: DataSet, question: RankQuestion, level: float) -> Floats:
    """From where the mean's interval first touches the level, to where all of it stays there."""
    estimates = [each.estimate for each in data.samples(lambda curves: curves.at(data.grid))]
    mean, low, high = np.array([[each.mean, *each.interval] for each in estimates]).swapaxes(0, 1)
    labels = np.transpose(
        [
            savings.labels_to(level, errors, data.grid, held)
            for errors, held in ((mean, question.held), (low, False), (high, True))
        ]
    )
    labels[np.isnan(low).all(axis=1), 1:] = np.nan
    return labels
