"""Learners on the same trials, each tested against the first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.arrays import Flags, Floats
from altheory.curves import Curves
from altheory.stats.paired.analysis import Analysis, RankQuestion, analyse
from altheory.stats.paired.data_sets import data_sets
from altheory.stats.paired.inference import corrected, mean_interval, paired_p

COLUMNS = [
    *("data", "learner", "measure", "eps", "mean", "low", "high", "reached", "trials", "over_floor"),
    *("saved", "saved_low", "saved_high", "p", "p_adjusted", "outcome"),
]
AREA_COLUMNS = ["data", "learner", "area", "sd", "lu_area", "lu_sd"]


@dataclass(frozen=True, kw_only=True)
class Race:
    """One data set or problem. Arrays run over learners, then trials, and then the error ``levels`` or the ``marks``.

    Where a level is not reached, ``labels`` holds a cap that is the same for every learner. On data, ``errors`` has
    the test error at each mark, a number of labels. ``floors`` are the fewest labels that any learner could need.
    """

    name: str
    learners: tuple[str, ...]
    levels: Floats
    labels: Floats
    reached: Flags
    floors: Floats | None = None
    marks: Sequence[int] = ()
    errors: Floats | None = None

    def areas(self, start: int | None = None) -> Floats:
        """Learners by trials: the mean error from ``start``, or the first mark, to the last, as ``rank`` has it."""
        errors, marks = np.asarray(self.errors), np.array(self.marks, float)
        runs = errors.size // len(marks)
        curves = Curves(np.repeat(np.arange(runs), len(marks)), np.tile(marks, runs), errors.ravel(), {})
        return curves.over(marks[:1] if start is None else np.array([start], float), marks[-1:]).reshape(
            errors.shape[:2]
        )

    @cached_property
    def trial_rows(self) -> pd.DataFrame:
        return self._rows("eps", list(self.levels)).assign(labels=self.labels.ravel(), reached=self.reached.ravel())

    @cached_property
    def curve_rows(self) -> pd.DataFrame:
        return self._rows("labels", list(self.marks)).assign(error=[] if self.errors is None else self.errors.ravel())

    def _rows(self, along: str, steps: list[Any]) -> pd.DataFrame:
        grid = [[self.name], self.learners, range(self.labels.shape[1]), steps]
        return pd.MultiIndex.from_product(grid, names=["data", "learner", "trial", along]).to_frame(index=False)


def labels_to_levels(errors: Floats, marks: Sequence[int], levels: Floats, held: bool) -> tuple[Floats, Flags]:
    """A race's ``labels``, capped at the last mark, and its ``reached``."""
    worst_to_come = np.maximum.accumulate(errors[..., ::-1], axis=2)[..., ::-1]
    under = (worst_to_come if held else errors)[..., None] <= levels * (1 + 1e-10)
    reached = np.asarray(under.any(axis=2))
    return np.where(reached, np.array(marks)[under.argmax(axis=2)], float(marks[-1])), reached


def ranked(races: Sequence[Race], score: str) -> Analysis | None:
    """Of the learners that ran on every data set. A curve of one point has no area to rank."""
    names = [name for name in races[0].learners if all(name in each.learners for each in races)]
    if min(len(names), *(len(each.marks) for each in races)) < 2:
        return None
    rows = pd.concat([each.curve_rows for each in races], ignore_index=True)
    rows = rows[rows["learner"].isin(names)].rename(columns={"learner": "strategy"})
    curves = Curves.of(rows.assign(seed=rows["trial"]))  # Runs of one trial share their split, so they are paired.
    return analyse(list(data_sets(curves, names)), RankQuestion(names, score=score))


def summarise(races: Sequence[Race]) -> pd.DataFrame:
    """A row for each learner and measure.

    The tests of whole curves are the main ones, so Holm's correction of them leaves out those at levels. A level's
    correction runs over every test in the table.
    """
    summary = pd.DataFrame([row for race in races for row in _rows(race)], columns=COLUMNS)
    (p, outcomes), main = corrected(summary["p"], summary["saved"]), (summary["measure"] == "error").to_numpy()
    p[main], outcomes[main] = corrected(summary["p"][main], summary["saved"][main])
    summary["p_adjusted"] = p
    summary["outcome"] = np.where(summary["p"].isna(), "", outcomes)
    return summary


def budget_areas(race: Race, initial: int, has_score: bool = True) -> list[tuple[object, ...]]:
    """Rows of ``AREA_COLUMNS``: the area under the curve of scores, with its deviation over the trials.

    Lu, Li and Lin's variant is the trapezoid after labels 1 to B, over B. It applies where labels are bought one at a
    time after initial ones, and is NaN elsewhere. An error in the target's units has no score, so its area is under
    the curve of errors.
    """
    areas, bought = 1 - race.areas() if has_score else race.areas(), race.marks[-1] - initial
    applies = has_score and initial and bought > 1 and initial + 1 in race.marks
    published = (1 - race.areas(initial + 1)) * (bought - 1) / bought if applies else areas * np.nan
    return [
        (race.name, name, own.mean(), own.std(ddof=1), theirs.mean(), theirs.std(ddof=1))
        for name, own, theirs in zip(race.learners, areas, published, strict=True)
    ]


def _rows(race: Race) -> Iterator[dict[str, Any]]:
    def rows(values: Floats, measure: str) -> Iterator[dict[str, Any]]:
        for index, learner in enumerate(race.learners):
            row = {"data": race.name, "learner": learner, "measure": measure, "trials": values.shape[1]}
            row |= zip(("mean", "low", "high"), mean_interval(values[index]), strict=True)
            if index:
                saved = values[0] - values[index]
                row |= zip(("saved", "saved_low", "saved_high"), mean_interval(saved), strict=True)
                row["p"] = paired_p(saved)
            yield row

    if race.errors is not None:
        yield from rows(race.areas(), "error")
    for at, eps in enumerate(race.levels):
        floor = race.floors[at] if race.floors is not None and race.floors[at] >= 1 else np.nan
        for row, reached in zip(rows(race.labels[..., at], "labels"), race.reached[..., at], strict=True):
            yield row | {"eps": eps, "reached": reached.sum(), "over_floor": row["mean"] / floor}
