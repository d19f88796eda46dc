"""Where does a learner's rate break? The same test along ε, on ever noisier, more skewed and more clustered data."""

import contextlib
import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from altheory.core.errors import InputError
from altheory.core.findings import Finding, Verdict
from altheory.core.recipes import Factory
from altheory.report.pages.stress import Condition, StressedCells
from altheory.report.verdicts import worded
from altheory.running.resolving import resolve
from altheory.running.runner import DryRun, Runner
from altheory.running.sweeps import Sweep, plan
from altheory.stats.rates.intervals import WIDE_MARGIN, Risk
from altheory.stats.rates.scaling import assess
from altheory.studies.falsify.families import CLUSTERS, FLIPS, STRETCH
from altheory.studies.falsify.probing import checked_rate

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


@dataclass
class StressTest:
    """A map, checked and sized. ``run`` fills in its cells, for which ``sweeps`` has the trials by their place."""

    map: StressedCells
    sweeps: dict[int, Sweep]
    trials: int

    def run(self, runner: Runner) -> None:
        sweeps = self.sweeps
        if self.trials > SCOUTS and runner.dry_run:
            sweeps = _without_stalls(sweeps, runner)
        elif self.trials > SCOUTS:
            with runner.meter.scouting():
                self._measure(sweeps, SCOUTS, runner)
            sweeps = {at: sweep for at, sweep in sweeps.items() if not _stalls(self.map.conditions[at])}
        self._measure(sweeps, self.trials, runner)

    def _measure(self, sweeps: dict[int, Sweep], trials: int, runner: Runner) -> None:
        # All at once, so that no core waits; the runner then remembers each.
        runner.run([task for sweep in sweeps.values() for task in sweep.tasks], trials)
        for at, sweep in sweeps.items():
            cell = self.map.conditions[at]
            cell.table = Sweep(sweep.tasks, trials).run(runner)
            found = assess(
                cell.table,
                self.map.rate,
                along=["eps"],
                margin=self.map.margin,
                widest_margin=WIDE_MARGIN,
                generous_budget=True,
                risk=Risk(family=FAMILY),
            )
            cell.finding = worded(found, cell.finding.name)


def prepare(
    runner: Runner,
    learner: str | Factory,
    rate: str,
    d: int,
    trials: int,
    *,
    margin: float | None,
    eps: list[float] | None = None,
    budget: float | None = None,
    params: Mapping[str, Any],
    seed: int = 0,
) -> StressTest:
    checked_rate(rate, margin, "stress")
    common: dict[str, Any] = {"seed": seed, "params": params, "problem": CLEAN}
    plan(learner, d, eps or 0.25, trials, budget=budget, runner=runner, **common)
    if eps and len(set(eps)) < 3:
        raise InputError("an exponent needs three levels; give more with --eps")
    levels = sorted(set(eps), reverse=True) if eps else _levels(runner, learner, d, common)
    # The pilot's limits say nothing about levels that the user chose.
    limits = {"budget": budget or GENEROSITY * PILOT["budget"], "steps": None if eps else GENEROSITY * PILOT["steps"]}
    recipe = resolve("learner", learner, params)
    tells_eta = "eta" in inspect.signature(recipe.factory).parameters and "eta" not in params

    cells, sweeps = list[Condition](), dict[int, Sweep]()

    def add(row: str, setting: str, problem: str, **settings: float) -> None:
        options: dict[str, Any] = common | limits | {"problem": problem, "problem_params": settings}
        if tells_eta and "eta" in settings:
            options["params"] = {**params, "eta": settings["eta"]}
            gap = 1 - 2 * settings["eta"]
            options["budget"] = math.ceil(options["budget"] / gap**2)
            options["steps"] = options["steps"] and math.ceil(options["steps"] / gap**3)
        try:
            sweeps[len(cells)], reason = plan(learner, d, levels, trials, **options), ""
        except InputError as refusal:
            reason = f"{refusal}."
        cells.append(
            Condition(row, setting, Finding(name=f"{row}, {setting}", verdict=Verdict.NOT_APPLICABLE, reason=reason))
        )

    add("clean", "uniform and noiseless", CLEAN)
    for row, (problem, parameter, values) in ROWS.items():
        for value in values:
            add(row, f"{parameter}={value:g}", problem, **{parameter: value})
    found = StressedCells(recipe.name, rate, margin, d, levels, float(limits["budget"] or 0), tells_eta, cells)
    return StressTest(found, sweeps, trials)


def _levels(runner: Runner, learner: str | Factory, d: int, common: dict[str, Any]) -> list[float]:
    """Five levels, a whole number of halvings apart where there is room. No verdict has a say in them."""
    for depth in range(DEEPEST, 1, -1):
        try:
            pilot = plan(learner, d, 2.0 ** -np.arange(2, depth + 1), PILOT_TRIALS, **common | PILOT)
            break
        except InputError:  # below the floor of its test points
            continue
    with runner.in_earnest(), runner.meter.scouting():
        arrives = pilot.run(runner).groupby("eps")["reached"].mean() > 0.5
    last = max(1 + int(arrives.sum()), 5)
    step = (last - max(3, last // 5)) // 4 or (last - 3) / 4
    return [2.0 ** (step * back - last) for back in range(4, -1, -1)]


def _stalls(cell: Condition) -> bool:
    return cell.finding.verdict == Verdict.REFUTED and cell.table.groupby("eps")["reached"].mean().min() <= 0.25


def _without_stalls(sweeps: dict[int, Sweep], runner: Runner) -> dict[int, Sweep]:
    """For an estimate: a cell whose first trials all stall is counted with its scouts, and no more."""
    tasks = [sweep.tasks[0] for sweep in sweeps.values()]
    with runner.in_earnest(), runner.meter.scouting():
        arrive = [bool(found["reached"][:, -1].any()) for found in runner.run(tasks, DRY_SCOUTS)]
    with contextlib.suppress(DryRun):
        runner.run(tasks, SCOUTS)
    return {at: sweep for (at, sweep), arrives in zip(sweeps.items(), arrive, strict=True) if arrives}
