"""``altheory.stress``: where a learner's rate holds, and where it breaks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from altheory.core.errors import InputError
from altheory.core.recipes import Factory
from altheory.core.results import Brief
from altheory.core.validation import settings, several
from altheory.report.pages import stress as page
from altheory.running.sweeps import plan
from altheory.studies.falsify.probing import checked_rate
from altheory.studies.result import Result
from altheory.studies.setup import running, store_in
from altheory.studies.stress.trials import CLEAN, StressTest


@dataclass(frozen=True, repr=False)
class StressMap(Result):
    """``summary`` has a row for each condition, with its outcome, and ``trials`` all their trial tables."""

    FILES = ("stress.json", "trials.csv")

    _map: page.StressedCells

    @property
    def summary(self) -> pd.DataFrame:
        return page.summary(self._map)

    @property
    def trials(self) -> pd.DataFrame:
        run = [each for each in self._map.conditions if len(each.table)]
        return pd.concat(each.table.assign(stress=each.row, setting=each.setting) for each in run)

    def text(self) -> str:
        return page.as_text(self._map)

    def _record(self) -> Mapping[str, object]:
        return {"learner": self._map.learner, "rate": self._map.rate, "summary": self.summary}

    def _report(self) -> Brief:
        return page.report(self._map)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.trials]


def stress(
    learner: str | Factory,
    rate: str = "log(1/eps)",
    *,
    d: int = 5,
    eps: Iterable[float] | None = None,
    trials: int = 48,
    margin: float | None = None,
    budget: float | None = None,
    params: Mapping[str, Any] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    dry_run: bool = False,
    isolate: bool = False,
) -> StressMap:
    """Map where an upper bound along ε holds, fails or is undecided, over noise, skew and clustering.

    Parameters
    ----------
    learner, params, d, seed
        As for ``simulate``.
    rate, margin
        The bound, and how far the exponent may exceed it: by default near 0.25, and up to 0.4 on a logarithm.
    eps, trials, budget
        The levels, which a pilot on clean data chooses by default; the trials of each condition; the labels of a trial.
    out
        A folder for the report and for the trials, from which a rerun resumes.
    jobs, scheduler, progress, dry_run, isolate
        As for ``simulate``.

    Examples
    --------
    >>> found = stress("dkm", d=3, eps=[0.1, 0.03, 0.01], trials=8, budget=500, jobs=1)
    >>> found.summary.set_index("setting").index[-1]
    'spread=0.1'
    """
    folder, params = StressMap.checked_folder(out), settings("params", params)
    levels = [] if eps is None else several(eps)
    checked_rate(rate, margin, "stress")
    with running(jobs, scheduler, store_in(folder), progress, dry_run, isolate) as runner:
        plan(learner, d, levels or 0.25, trials, seed=seed, params=params, problem=CLEAN, budget=budget, runner=runner)
        if levels and len(set(levels)) < 3:
            raise InputError("an exponent needs three levels; give more with --eps")
        test = StressTest(runner, learner, d, params, seed, levels, budget)
        cells = test.run(rate, margin, trials)
    found = page.StressedCells(test.name, rate, margin, d, seed, params, test.levels, test.budget, test.told_eta, cells)
    return StressMap(found).written(folder)
