"""A line-up on a synthetic problem: its tasks, and what they came to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from altheory.benchmark.line_up import LineUp
from altheory.bounds import opt
from altheory.core.arrays import Columns
from altheory.core.learning_tasks import CLASSIFICATION, REGRESSION, task_of
from altheory.core.recipes import Factory
from altheory.engines.harness.job import Job
from altheory.engines.harness.replay import has_name
from altheory.running import sweeps
from altheory.running.resolving import resolve
from altheory.running.runner import Runner
from altheory.running.tasks import Simulation
from altheory.stats.paired.races import Race
from altheory.stats.rates.discovery import Discovery
from altheory.stats.rates.scaling import surface_of
from altheory.stats.rates.suggestion import suggested

USUAL_LEVELS = {CLASSIFICATION: (1e-1, 3e-2, 1e-2, 3e-3, 1e-3), REGRESSION: (0.3, 0.1, 0.03)}
FLOOR_DELTA = 0.05


@dataclass(frozen=True, kw_only=True)
class ProblemRace(Race):
    """``comparisons`` has the mean number of a trial, for the learners that ask for them."""

    line_up: LineUp
    held: bool
    budget: int | None
    comparisons: dict[str, float]

    @cached_property
    def rates(self) -> dict[str, Discovery | None]:
        """What each learner's counts suggest along ε."""
        by_learner = self.trial_rows.groupby("learner", sort=False)
        return {str(name): suggested(surface_of(rows, ["eps"]), {"eps": "1/eps"}) for name, rows in by_learner}


# The tasks, and what makes a race of their columns.
ProblemPlan = tuple[list[Simulation], Callable[[Sequence[Columns]], ProblemRace]]


@dataclass(frozen=True)
class OnProblem:
    problem: str | Factory
    params: Mapping[str, Any]
    d: int
    budget: int | None
    levels: Sequence[float]
    held: bool

    def traits(self) -> frozenset[str]:
        """With its task, classification or regression."""
        problem = resolve("problem", self.problem, self.params)
        return sweeps.traits_of(problem, self.d) | {task_of(problem.factory)}

    def plan(self, runner: Runner, learners: LineUp, seed: int, trials: int) -> ProblemPlan:
        options: dict[str, Any] = {"problem": self.problem, "problem_params": self.params, "budget": self.budget}
        options |= {"reach": "held" if self.held else "first", "seed": seed, "runner": runner}
        levels = self.levels or USUAL_LEVELS[REGRESSION if REGRESSION in self.traits() else CLASSIFICATION]
        tasks: list[Simulation] = []
        for recipe in (each.recipe for each in learners.learners):
            learner = recipe.name if has_name(recipe) else recipe.factory
            tasks += sweeps.plan(learner, self.d, levels, trials, params=recipe.params, **options).tasks
        return tasks, partial(self._race, learners, tasks[0].job)

    def _race(self, learners: LineUp, job: Job, columns: Sequence[Columns]) -> ProblemRace:
        names, settings = [each.name for each in learners.learners], (f"{k}={v}" for k, v in self.params.items())
        labels, reached = (np.array([each[name] for each in columns]) for name in ("labels", "reached"))
        has_floor = {"halfspace", *opt.LABELS.requires} <= job.example[0].traits
        return ProblemRace(
            name=", ".join([job.problem.name, f"d={job.d}", *settings]),
            learners=tuple(names),
            levels=np.array(job.levels),
            labels=np.where(reached, labels, self.budget or labels.max(axis=(0, 1))),
            reached=reached.astype(bool),
            floors=np.array([opt.label_floor(job.d, eps, FLOOR_DELTA) for eps in job.levels]) if has_floor else None,
            line_up=learners,
            held=self.held,
            budget=self.budget,
            comparisons={
                name: float(each["comparisons"][:, -1].mean())
                for name, each in zip(names, columns, strict=True)
                if "comparisons" in each
            },
        )
