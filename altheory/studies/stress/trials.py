"""Where does a learner's rate break? The same test along ε, on ever noisier, more skewed and more clustered data."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

from altheory.core.errors import InputError
from altheory.core.findings import Verdict
from altheory.core.recipes import Factory
from altheory.report.pages.stress import Condition, unrun
from altheory.report.verdicts import worded
from altheory.running.resolving import resolve
from altheory.running.runner import DryRun, Runner
from altheory.running.sweeps import Sweep, plan
from altheory.running.tasks import Simulation
from altheory.stats.rates.intervals import WIDE_MARGIN, Risk
from altheory.stats.rates.question import RateQuestion
from altheory.studies.falsify.families import CLUSTERS, FLIPS, STRETCH
from altheory.studies.falsify.probing import is_told_eta, ladder

CLEAN = "noisy-sphere"
# Each row of the map: its problem, and a parameter that grows harsher from left to right.
ROWS = {
    row: (dial.problem, dial.parameter, dial.marks)
    for row, dial in {"noise": FLIPS, "skew": STRETCH, "clustering": CLUSTERS}.items()
}
# The levels go as deep as a few trials on clean data get within these limits.
PILOT: dict[str, Any] = {"budget": 1500, "steps": 20_000}
PILOT_TRIALS, DEEPEST = 5, 30
# A stressed trial may spend this many times as much.
GENEROSITY = 10
# A stalled trial spends its whole budget, so a cell in which too many of these stall gets no more.
SCOUTS, DRY_SCOUTS = 8, 2
FAMILY = 2 * (1 + sum(len(values) for _, _, values in ROWS.values()))


class StressTest:
    """Without ``levels`` a pilot chooses them, and without a ``budget`` it is a multiple of the pilot's."""

    def __init__(
        self,
        runner: Runner,
        learner: str | Factory,
        d: int,
        params: dict[str, Any],
        seed: int,
        levels: list[float],
        budget: float | None,
    ) -> None:
        self.runner, self.params, recipe = runner, params, resolve("learner", learner, params)
        self._plan: Callable[..., Sweep] = partial(plan, learner, d, seed=seed, params=params)
        self.name, self.told_eta = recipe.name, is_told_eta(recipe)
        self.levels = sorted(set(levels), reverse=True) or self._piloted_levels()
        self.budget = float(budget or GENEROSITY * PILOT["budget"])
        # The pilot's limits say nothing about levels that the user chose.
        self.steps = None if levels else GENEROSITY * PILOT["steps"]

    def run(self, rate: str, margin: float | None, trials: int) -> list[Condition]:
        """The cells of the map. One in which the learner cannot run is not applicable."""
        places = [("clean", CLEAN, dict[str, float]())]
        places += [(row, problem, {name: each}) for row, (problem, name, values) in ROWS.items() for each in values]
        cells, runnable = list[Condition](), list[tuple[Condition, Sweep]]()
        for row, problem, settings in places:
            cells.append(cell := unrun(row, settings))
            try:
                runnable.append((cell, self.sweep(problem, settings, trials)))
            except InputError as refusal:
                cell.finding = replace(cell.finding, reason=f"{refusal}.")
        if trials > SCOUTS and self.runner.dry_run:
            runnable = list(compress(runnable, self._arrive([sweep.tasks[0] for _, sweep in runnable])))
        elif trials > SCOUTS:
            with self.runner.meter.scouting():
                self._judge(runnable, rate, margin, SCOUTS)
            runnable = [(cell, sweep) for cell, sweep in runnable if not _stalls(cell)]
        self._judge(runnable, rate, margin, trials)
        return cells

    def sweep(self, problem: str, settings: dict[str, float], trials: int) -> Sweep:
        options: dict[str, Any] = {"budget": self.budget, "steps": self.steps}
        if self.told_eta and "eta" in settings:
            gap, options["params"] = 1 - 2 * settings["eta"], self.params | {"eta": settings["eta"]}
            options["budget"] = math.ceil(self.budget / gap**2)
            options["steps"] = self.steps and math.ceil(self.steps / gap**3)
        return self._plan(self.levels, trials, problem=problem, problem_params=settings, **options)

    def _judge(self, cells: list[tuple[Condition, Sweep]], rate: str, margin: float | None, trials: int) -> None:
        # All at once, so that no core waits; the runner then remembers each.
        self.runner.run([task for _, sweep in cells for task in sweep.tasks], trials)
        for cell, sweep in cells:
            cell.table = Sweep(sweep.tasks, trials).run(self.runner)
            found = RateQuestion(rate, margin=margin).assess(
                cell.table, along=["eps"], widest_margin=WIDE_MARGIN, generous_budget=True, risk=Risk(family=FAMILY)
            )
            cell.finding = worded(found, cell.finding.name)

    def _piloted_levels(self) -> list[float]:
        """Five levels, a whole number of halvings apart where there is room. No verdict has a say in them."""
        for depth in range(DEEPEST, 1, -1):
            with contextlib.suppress(InputError):  # below the floor of its test points
                pilot = self._plan(ladder(depth), PILOT_TRIALS, problem=CLEAN, **PILOT)
                break
        with self.runner.in_earnest(), self.runner.meter.scouting():
            arrives = pilot.run(self.runner).groupby("eps")["reached"].mean() > 0.5
        last = max(1 + int(arrives.sum()), 5)
        step = (last - max(3, last // 5)) // 4 or (last - 3) / 4
        return [2.0 ** (step * back - last) for back in range(4, -1, -1)]

    def _arrive(self, tasks: list[Simulation]) -> list[bool]:
        """For an estimate: a cell whose first trials all stall is counted with its scouts, and no more."""
        with self.runner.in_earnest(), self.runner.meter.scouting():
            arrive = [bool(found["reached"][:, -1].any()) for found in self.runner.run(tasks, DRY_SCOUTS)]
        with contextlib.suppress(DryRun):
            self.runner.run(tasks, SCOUTS)
        return arrive


def _stalls(cell: Condition) -> bool:
    return cell.finding.verdict == Verdict.REFUTED and cell.table.groupby("eps")["reached"].mean().min() <= 0.25
