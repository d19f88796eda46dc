"""Running the study of one assertion, a variable at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Real

import pandas as pd

from altheory.bounds.rate import Rate
from altheory.bounds.theorem import DELTA
from altheory.core.errors import InputError
from altheory.core.findings import Finding, Verdict
from altheory.engines.harness.job import Job
from altheory.report.verdicts import worded
from altheory.running.axes import Axes
from altheory.running.runner import Runner
from altheory.running.sweeps import Sweep
from altheory.stats.rates.intervals import ONE_TEST, WIDE_MARGIN, Risk
from altheory.stats.rates.scaling import assess, moving_variables
from altheory.studies.assertions.doubt import settle
from altheory.studies.assertions.parameters import VariedParameters
from altheory.studies.assertions.study import Study, deeper, default_study, spaced, wider

# A learner far off its rate would spend the whole budget in every trial, so a few trials go first.
SCOUTS = 6
FULL_PROFILE = 4
TRIALS_ALONG_PARAMETER = 50
# Pilot trials choose the range, on seeds that are this far from those that are judged.
PILOTS, PILOT_SEEDS = 3, 2**40


@dataclass(frozen=True)
class Assertion:
    """``sweep`` plans the learner on a grid. From ``d`` on, None leaves a choice to the default study."""

    runner: Runner
    sweep: Callable[..., Sweep]
    rate: Rate
    bound: str
    count: str
    statistic: str | float
    exact: bool
    engine: str
    is_full: bool
    parameters: VariedParameters
    d: list[int] | None
    eps: list[float] | None
    trials: int | None
    margin: float | None
    budget: float | None

    @cached_property
    def given(self) -> Sweep:
        eps, trials = 0.4 if self.eps is None else self.eps, 1 if self.trials is None else self.trials
        d = self.parameters.dimension if self.d is None else self.d
        return self.sweep(d, eps, trials, budget=self.budget, vary=self.parameters.axes)

    @property
    def dimensions(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(task.job.d for task in self.given.tasks))

    @property
    def job(self) -> Job:
        return self.given.tasks[0].job

    @cached_property
    def varied(self) -> list[str]:
        can_vary = ("eps", "d") if self.d is None or len(self.dimensions) > 1 else ("eps",)
        return [name for name in moving_variables(self.rate) if name in (*can_vary, *self.parameters.moving)]

    def findings(self) -> list[Finding]:
        """One for each variable, up to the first that is refuted."""
        fixed, study = _fixed_variables(self.rate, self.job), self._least_study()
        fixed = {name: value for name, value in fixed.items() if name not in self.parameters.axes.values}
        found: list[Finding] = []
        for variable in self.varied:
            if not found or found[-1].verdict != Verdict.REFUTED:
                found.append(self._along(variable, study, fixed))
        # Each test holds the others' variables fixed. Only what none of them varies is untested.
        untested = [name for name in moving_variables(self.rate) if name not in self.varied]
        return [replace(each, untested=untested) for each in found]

    def _least_study(self) -> Study:
        if not self.varied:
            raise InputError(
                f"the rate {self.rate.text!r} grows with nothing that is varied; "
                "write it in eps, give several d, or name a parameter in vary"
            )
        study = default_study(self.job, self.rate, self.engine)
        if self.eps is not None:
            study = study.on_levels(self.job.levels)
        if self.d is not None:
            study = replace(study, dimensions=self.dimensions)
        if "d" in self.varied:  # bad input must cost no time
            self.sweep(study.dimensions, study.levels_along_d, 1, vary=self.parameters.along("d"))
        for name in self.parameters.moving:
            self.sweep(self._crossing(study), study.levels_along_parameter, 1, vary=self.parameters.along(name))
        return study

    def _crossing(self, study: Study) -> list[int]:
        """A parameter is tested in several dimensions, so that its product with d is told from a sum."""
        if "d" not in self.varied:
            return [self.job.d]
        return self.parameters.few(sorted(each for each in study.dimensions if self.d or each <= 2 * self.job.d))

    def _pilot(self, axes: Axes, d: int, levels: tuple[float, ...], budget: float, steps: int) -> pd.DataFrame:
        limits = {"budget": min(budget, self.budget or budget), "steps": steps}
        return self.sweep(d, levels, PILOTS, seed=self.job.seed + PILOT_SEEDS, vary=axes, **limits).run(self.runner)

    def _along(self, variable: str, study: Study, fixed: dict[str, float]) -> Finding:
        axes = self.parameters.along(variable)
        pilot = partial(self._pilot, axes)
        if axes.values:
            study = replace(study, settings=tuple({"delta": DELTA} | fixed | each for each in axes.settings()))
        if variable == "eps":
            study = study if self.eps else deeper(study, self.job, self.rate, self.engine, pilot)
            dimensions, levels, trials, widest = [self.job.d], study.levels, study.trials, study.margin
        elif variable != "d":
            dimensions, levels = self._crossing(study), study.levels_along_parameter
            trials, widest = TRIALS_ALONG_PARAMETER, WIDE_MARGIN
        else:
            study = study if self.d else wider(study, self.job, self.rate, self.engine, pilot)
            dimensions, levels, trials, widest = (
                list(study.dimensions),
                study.levels_along_d,
                study.trials_along_d,
                WIDE_MARGIN,
            )
        budget = self.budget or study.budget(self.rate, max(dimensions), levels[-1])
        trials, looks = (self.trials, (1,)) if self.trials else (trials * FULL_PROFILE**self.is_full, study.looks)
        planned = self.sweep(dimensions, levels, trials, budget=budget, steps=study.steps, vary=axes)

        def verdict_on(table: pd.DataFrame, along: Sequence[str] = (variable,), risk: Risk = ONE_TEST) -> Finding:
            found = assess(
                table.assign(**fixed),
                self.rate.text,
                self.bound,
                count=self.count,
                statistic=self.statistic,
                exact=self.exact,
                along=along,
                settings=list(axes.values),
                limit=self.parameters.limit,
                margin=self.margin,
                widest_margin=widest,
                generous_budget=True,
                risk=risk.shared_by(len(self.varied)),
            )
            finding = worded(found, f"Along {'ε' if variable == 'eps' else variable}")
            return _with_stalls(finding, table, list(axes.values))

        if variable == "eps" and self.bound != "lower" and not study.steps and trials > SCOUTS:
            first = replace(planned, trials=SCOUTS).run(self.runner)
            if first["reached"][first["eps"] == first["eps"].min()].mean() <= 1 / 3:
                return verdict_on(_scouts(planned).run(self.runner))

        return settle(planned, self.runner, looks, verdict_on, [variable])


def _fixed_variables(rate: Rate, job: Job) -> dict[str, float]:
    """The rate's variables other than d and ε, which must be parameters. δ may be left at its default."""
    parameters = job.learner.parameters | job.problem.parameters | dict(job.learner.params)
    fixed = {}
    for name in sorted(rate.variables - {"d", "eps"}):
        if isinstance(value := parameters.get(name), Real):
            fixed[name] = float(value)
        elif name != "delta":
            raise InputError(
                f"the rate {rate.text!r} holds {name!r}, which is no parameter of {job.learner.name} or of "
                f"{job.problem.name}; leave it out, set it in params or problem_params, or choose a problem with it"
            )
    return fixed


def _with_stalls(finding: Finding, table: pd.DataFrame, names: list[str]) -> Finding:
    """Say at which setting the trials fail to arrive."""
    if not names or finding.verdict == Verdict.SUPPORTED or table["reached"].all():
        return finding
    worst = table.groupby(names, as_index=False)[["reached"]].mean().nsmallest(1, "reached").iloc[0]
    where = ", ".join(f"{name}={worst[name]:g}" for name in names)
    return finding.adding(f"Fewest trials arrive at {where}.")


def _scouts(sweep: Sweep) -> Sweep:
    """Their levels start shallow and lie close, so that even a slow learner's rate can be told."""
    levels = sweep.tasks[0].job.levels
    stop, start = levels[-1], max(levels[0], 0.3)
    steps = min(math.ceil(4 * math.log10(start / stop)), 60)
    tasks = (replace(task, job=replace(task.job, levels=spaced(start, stop, steps + 1))) for task in sweep.tasks)
    return replace(sweep, tasks=tuple(tasks), trials=SCOUTS)
