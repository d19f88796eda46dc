"""An undecided test goes on with more trials, at the settings that are in doubt.

A line is the settings that differ in one variable alone. While a line is undecided, all its settings have the
trials of the current look. So each look at it is one of a fixed list, and sharing the error rate among them holds.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.arrays import Flags
from altheory.core.findings import Finding, Verdict
from altheory.report.pages.assertion import with_more_trials, with_stalls
from altheory.report.verdicts import worded
from altheory.running.function_sweeps import FunctionSweep
from altheory.running.runner import Runner
from altheory.running.sweeps import Sweep
from altheory.stats.rates.intervals import Risk
from altheory.stats.rates.scaling import Assessment
from altheory.stats.rates.stages import Look, evenly, until_decided

# A verdict on a table, along the variables that are named.
Judge = Callable[[pd.DataFrame, Sequence[str], Risk], Assessment]


def settle(
    sweep: Sweep | FunctionSweep, runner: Runner, shares: Sequence[float], judge: Judge, along: Sequence[str], name: str
) -> Finding:
    """It looks at each of these ``shares`` of the sweep's trials in turn. ``name`` is the finding's."""
    # The levels of ε of one setting go together: a trial with rows at only some would read as one that stalled.
    settings = pd.DataFrame(sweep.settings(), index=range(len(sweep.tasks))).drop(columns="eps", errors="ignore")
    everywhere = np.ones(len(settings), bool)
    trials, in_doubt = np.zeros(len(settings), int), everywhere.copy()

    def table(chosen: Flags) -> pd.DataFrame:
        parts = []
        for count in np.unique(trials[chosen]).tolist():
            tasks: Any = tuple(sweep.tasks[each] for each in np.flatnonzero(chosen & (trials == count)))
            parts.append(replace(sweep, tasks=tasks, trials=count).run(runner))
        whole = pd.concat(parts, ignore_index=True)
        whole.attrs = parts[0].attrs
        return whole

    def doubts(finding: Finding, risk: Risk) -> Flags:
        """Everything, where no line by itself accounts for the doubt."""
        found = np.zeros(len(settings), bool)
        if all(each.verdict == Verdict.SUPPORTED for each in finding.products.values()):
            for variable in along:
                for line in _lines(settings, variable):
                    if line.all() and len(along) == 1:
                        return line
                    if judge(table(line), [variable], risk).verdict != Verdict.SUPPORTED:
                        found |= line
        return found if found.any() else everywhere

    def at(look: Look) -> Finding:
        trials[in_doubt] = look.trials(sweep.trials)
        found = judge(table(everywhere), along, look.risk)
        finding = worded(found, name)
        if finding.verdict == Verdict.INCONCLUSIVE and look != looks[-1]:
            in_doubt[:] = doubts(finding, look.risk)
        return with_stalls(finding, found.table, list(sweep.axes.values)) if isinstance(sweep, Sweep) else finding

    looks = evenly(shares)
    finding = until_decided(at, looks, gated=False)
    return with_more_trials(finding, trials, in_doubt) if trials.max() > looks[0].trials(sweep.trials) else finding


def _lines(settings: pd.DataFrame, variable: str) -> list[Flags]:
    others = [name for name in settings if name != variable]
    groups = settings.groupby(others).ngroup().to_numpy() if others else np.zeros(len(settings), int)
    return [groups == each for each in np.unique(groups)]
