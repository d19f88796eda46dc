"""The study of an assertion on a learner, a variable at a time."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import pandas as pd

from altheory.bounds.rate import Rate
from altheory.bounds.theorem import DELTA
from altheory.core.errors import InputError, unknown
from altheory.core.findings import Finding, Verdict
from altheory.core.recipes import Factory
from altheory.core.validation import settings
from altheory.engines.harness.job import COUNTS, Job
from altheory.engines.harness.replay import python_call
from altheory.report.pages import assertion as page
from altheory.running.axes import Axes
from altheory.running.runner import Runner
from altheory.running.sweeps import Sweep, factories, plan
from altheory.stats.rates.intervals import WIDE_MARGIN, Risk
from altheory.stats.rates.scaling import Assessment, moving_variables
from altheory.studies.assertions.assertion import Assertion
from altheory.studies.assertions.doubt import settle
from altheory.studies.assertions.parameters import VariedParameters
from altheory.studies.assertions.study import Study, deeper, default_study, spaced, wider

# A learner far off its rate would spend the whole budget in every trial, so a few trials go first.
SCOUTS = 6
TRIALS_ALONG_PARAMETER = 50
# Pilot trials choose the range, on seeds that are this far from those that are judged.
PILOTS, PILOT_SEEDS = 3, 2**40


class LearnerTest:
    """``job`` is the learner's first as it was given, and ``varied`` are the variables that are tested."""

    def __init__(self, given: Assertion, learner: str | Factory, runner: Runner) -> None:
        question, options = given.question, given.options
        if question.count not in (counts := (*COUNTS, "cost", "comparisons")):
            raise unknown("count", str(question.count), counts)
        self.given, self.learner, self.runner = given, learner, runner
        self.rate, self.engine = given.rate, options["engine"]
        own = settings("a learner's parameters", options["params"])
        self.set_names = [*own, *settings("a problem's parameters", options["problem_params"])]
        takers = factories(learner, options["problem"])
        self.parameters = VariedParameters.of(given.vary, question.limit, self.rate, *takers, self.set_names)
        d, eps = self.parameters.dimension if given.d is None else given.d, 0.4 if given.eps is None else given.eps
        trials = 1 if given.trials is None else given.trials
        tasks = self.sweep(d, eps, trials, budget=given.budget, vary=self.parameters.axes).tasks
        self.job, self.name = tasks[0].job, tasks[0].job.learner.name
        self.dimensions = tuple(dict.fromkeys(task.job.d for task in tasks))
        can_vary = ("eps", "d") if given.d is None or len(self.dimensions) > 1 else ("eps",)
        self.varied = [name for name in moving_variables(self.rate) if name in (*can_vary, *self.parameters.moving)]

    def sweep(self, d: Any, eps: Any, trials: int, **options: Any) -> Sweep:
        return plan(self.learner, d, eps, trials, runner=self.runner, **self.given.options | options)

    def findings(self) -> list[Finding]:
        """One for each variable, up to the first that is refuted."""
        fixed, study = _fixed_variables(self.rate, self.job), self._least_study()
        fixed = {name: value for name, value in fixed.items() if name not in self.parameters.axes.values}
        found: list[Finding] = []
        for variable in self.varied:
            if not found or found[-1].verdict != Verdict.REFUTED:
                found.append(self._along(variable, study, fixed))
        if "comparison" in self.job.abilities.protocols and self.given.question.count != "comparisons":
            found[-1] = found[-1].adding(page.UNCOUNTED_COMPARISONS)
        # Each test holds the others' variables fixed. Only what none of them varies is untested.
        untested = [name for name in moving_variables(self.rate) if name not in self.varied]
        return [replace(each, untested=untested) for each in found]

    def replay(self) -> str:
        learner, problem = (
            replace(each, params={name: value for name, value in each.params.items() if name in self.set_names})
            for each in (self.job.learner, self.job.problem)
        )
        shown = self.given.keywords({name: self.parameters.axes.values[name] for name in self.parameters.given})
        return python_call("assert_scaling", learner, problem, self.rate.text, self.given.question.bound, **shown)

    def _least_study(self) -> Study:
        if not self.varied:
            raise InputError(
                f"the rate {self.rate.text!r} grows with nothing that is varied; "
                "write it in eps, give several d, or name a parameter in vary"
            )
        study = default_study(self.job, self.rate, self.engine)
        if self.given.eps is not None:
            study = study.on_levels(self.job.levels)
        if self.given.d is not None:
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
        return self.parameters.few(sorted(each for each in study.dimensions if self.given.d or each <= 2 * self.job.d))

    def _pilot(self, axes: Axes, d: int, levels: tuple[float, ...], budget: float, steps: int) -> pd.DataFrame:
        limits = {"budget": min(budget, self.given.budget or budget), "steps": steps}
        return self.sweep(d, levels, PILOTS, seed=self.job.seed + PILOT_SEEDS, vary=axes, **limits).run(self.runner)

    def _along(self, variable: str, study: Study, fixed: dict[str, float]) -> Finding:
        given, axes = self.given, self.parameters.along(variable)
        question, pilot = replace(given.question, limit=self.parameters.limit), partial(self._pilot, axes)
        if axes.values:
            study = replace(study, settings=tuple({"delta": DELTA} | fixed | each for each in axes.settings()))
        if variable == "eps":
            study = study if given.eps else deeper(study, self.job, self.rate, self.engine, pilot)
            dimensions, levels, trials = [self.job.d], study.levels, study.trials
        elif variable == "d":
            study = study if given.d else wider(study, self.job, self.rate, self.engine, pilot)
            dimensions, levels, trials = list(study.dimensions), study.levels_along_d, study.trials_along_d
        else:
            dimensions, levels, trials = self._crossing(study), study.levels_along_parameter, TRIALS_ALONG_PARAMETER
        budget = given.budget or study.budget(self.rate, max(dimensions), levels[-1])
        trials, looks = given.sized(trials, study.looks)
        planned = self.sweep(dimensions, levels, trials, budget=budget, steps=study.steps, vary=axes)
        if variable == "eps" and question.bound != "lower" and not study.steps and trials > SCOUTS:
            first = replace(planned, trials=SCOUTS).run(self.runner)
            if first["reached"][first["eps"] == first["eps"].min()].mean() <= 1 / 3:
                planned, looks = _scouts(planned), (1,)

        def judge(table: pd.DataFrame, along: Sequence[str], risk: Risk) -> Assessment:
            return question.assess(
                table.assign(**fixed),
                along=along,
                settings=list(axes.values),
                widest_margin=study.margin if variable == "eps" else WIDE_MARGIN,
                generous_budget=True,
                risk=risk.shared_by(len(self.varied)),
            )

        return settle(planned, self.runner, looks, judge, [variable], page.along([variable]))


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


def _scouts(sweep: Sweep) -> Sweep:
    """Their levels start shallow and lie close, so that even a slow learner's rate can be told."""
    levels = sweep.tasks[0].job.levels
    stop, start = levels[-1], max(levels[0], 0.3)
    steps = min(math.ceil(4 * math.log10(start / stop)), 60)
    tasks = (replace(task, job=replace(task.job, levels=spaced(start, stop, steps + 1))) for task in sweep.tasks)
    return replace(sweep, tasks=tuple(tasks), trials=SCOUTS)
