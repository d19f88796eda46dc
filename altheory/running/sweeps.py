"""A grid of settings, dimensions and levels for one learner, checked before any work, and its trial table."""

import contextlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.arrays import Columns, Integers
from altheory.core.errors import InputError, unknown
from altheory.core.learning_tasks import default_problem, shared_task
from altheory.core.protocols import check_problem
from altheory.core.recipes import Factory, Recipe, is_built_in
from altheory.core.validation import between, settings, several, whole_number
from altheory.engines import choose
from altheory.engines.harness.blame import blaming, build_problem, problem_fault, suspect_problem
from altheory.engines.harness.guard import shown
from altheory.engines.harness.job import COUNTS, Job
from altheory.running.axes import Axes, declared, heading, taken_by
from altheory.running.functions import TRUTHS
from altheory.running.resolving import default_dimension, look_up, name_of, resolve
from altheory.running.runner import Runner
from altheory.running.tasks import Inspection, Simulation

MAX_DIMENSION = 10_000_000
MAX_ROWS = 20_000_000
REACHES = ("held", "first", "stopped")


@dataclass(frozen=True)
class Sweep:
    tasks: tuple[Simulation, ...]
    trials: int
    axes: Axes = field(default_factory=Axes)

    def settings(self) -> list[dict[str, Any]]:
        """Each task's dimension, and its values of what is varied."""
        given = [{**task.job.learner.params, **task.job.problem.params, "d": task.job.d} for task in self.tasks]
        return [{name: each[name] for name in ("d", *self.axes.values)} for each in given]

    def run(self, runner: Runner) -> pd.DataFrame:
        results = runner.run(self.tasks, self.trials)
        parts = [self._rows(task.job, columns) for task, columns in zip(self.tasks, results, strict=True)]
        table = parts[0] if len(parts) == 1 else pd.concat(parts, ignore_index=True)
        table.attrs["traits"] = sorted(set.intersection(*(set(task.job.example[0].traits) for task in self.tasks)))
        table.attrs["engine"] = ", ".join(dict.fromkeys(task.engine for task in self.tasks))
        if self.axes.values:
            table.attrs["varied"] = list(map(heading, self.axes.values))
        return table

    def _rows(self, job: Job, columns: Columns) -> pd.DataFrame:
        rows = trial_rows(job.learner.name, job.d, job.levels, np.arange(self.trials), columns)
        given = {**job.learner.params, **job.problem.params}
        if job.stops and isinstance(delta := job.learner.parameters.get("delta"), Real):
            rows["delta"] = float(delta)  # the share of failures that it is allowed
        return rows.assign(**{heading(name): self.axes.column(name, given[name]) for name in self.axes.values})


def plan(
    learner: str | Factory,
    d: int | Iterable[int] | None,
    eps: float | Iterable[float],
    trials: int,
    *,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    problem: str | Factory | None = None,
    problem_params: Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any]] | Axes | None = None,
    reach: str = "held",
    budget: float | None = None,
    steps: int | None = None,
    engine: str = "auto",
    runner: Runner | None = None,
) -> Sweep:
    """A ``runner`` with workers builds a user's learner there first, so that a crash does not end this process."""
    axes = Axes.of(vary)
    pairs = _recipes(learner, params, problem, problem_params, axes, stops=reach == "stopped")
    student, task = pairs[0]
    if d is None:
        d = default_dimension(task, getattr(student.factory, "default_d", 10))
    dimensions = dict.fromkeys(whole_number("d", each, most=MAX_DIMENSION) for each in _several("d", d))
    levels = tuple(sorted({between("eps", each, 0, 0.5) for each in _several("eps", eps)}, reverse=True))
    trials = whole_number("trials", trials)
    if (rows := trials * len(levels) * len(dimensions) * len(pairs)) > MAX_ROWS:
        raise InputError(f"that is {rows:,} rows, and the limit is {MAX_ROWS:,}; ask for fewer trials or levels")
    if reach not in REACHES:
        raise unknown("reach", str(reach), REACHES)
    limits = (
        np.inf if budget is None else float(whole_number("budget", budget)),
        None if steps is None else whole_number("steps", steps),
    )
    seed = whole_number("seed", seed, least=0)
    held, stops = reach == "held", reach == "stopped"
    jobs = [Job(*pair, each, levels, held, *limits, seed, stops) for pair in pairs for each in dimensions]
    if runner:
        runner.try_apart(Inspection(jobs[-1].learner.name, partial(_engine_for, jobs[-1], engine)))
    return Sweep(tuple(Simulation(job, _engine_for(job, engine)) for job in jobs), trials, axes)


def factories(learner: str | Factory, problem: str | Factory | None) -> tuple[Any, Any]:
    """Without a ``problem``, it is the learner's own."""
    student = look_up("learner", learner)
    problem = _problem_for(student, problem)
    return student, look_up("problem", problem)


def _problem_for(student: object, problem: str | Factory | None) -> str | Factory:
    return problem or default_problem(student)


def _recipes(
    learner: str | Factory,
    params: object,
    problem: str | Factory | None,
    problem_params: object,
    axes: Axes,
    stops: bool,
) -> list[tuple[Recipe, Recipe]]:
    """A learner and a problem for each setting. A varied name goes to whichever take it."""
    student, task = factories(learner, problem)
    problem = _problem_for(student, problem)
    own, theirs = settings("a learner's parameters", params), settings("a problem's parameters", problem_params)
    axes.check_taken([(name_of(learner), student), (name_of(problem), task)], [*own, *theirs])
    if all(is_built_in(each) and "hypotheses" in declared(each) for each in (student, task)):
        # One class serves both. The other would else fall back on the arcs, in silence.
        shared = {name: value for name, value in (own | theirs).items() if name == "hypotheses"}
        own, theirs = shared | own, shared | theirs
    if stops and ("eps" in own or "eps" not in declared(student)):
        remedy = "give the levels as eps, and not among its parameters" if "eps" in own else "give it a parameter eps"
        raise InputError(f'with reach="stopped", {name_of(learner)} is told each level; {remedy}')
    return [
        (
            resolve("learner", learner, own | taken_by(student, setting), later=["eps"] if stops else []),
            resolve("problem", problem, theirs | taken_by(task, setting)),
        )
        for setting in axes.settings()
    ]


def traits_of(problem: Recipe, d: int) -> frozenset[str]:
    """Building the problem checks it, with its ``floor``."""
    built = build_problem(problem, d, np.random.default_rng(0), 0)
    reading = contextlib.nullcontext() if is_built_in(type(built)) else suspect_problem(problem, 0, "traits or floor")
    with blaming(problem, 0, built), reading:
        check_problem(built, problem.name)
        traits, floor = built.traits, getattr(built, "floor", 0.0)
    if isinstance(traits, str) or not isinstance(traits, Collection) or not all(isinstance(t, str) for t in traits):
        raise problem_fault(problem, 0, f"traits is {shown(traits)}, and must be a set of words")
    if not isinstance(floor, Real) or not 0 <= float(floor) < np.inf:
        raise problem_fault(problem, 0, f"floor is {shown(floor)}, and must be a finite number of at least 0")
    return frozenset(traits)


def _engine_for(job: Job, engine: str) -> str:
    """A learner's ``needs`` are traits that its problem must have."""
    with contextlib.chdir(Path.cwd()):
        traits = traits_of(job.problem, job.d)
        if unmet := [trait for trait in getattr(job.learner.factory, "needs", ()) if trait not in traits]:
            shared_task(job.learner, job.problem, (job.problem.factory, job.learner.factory))
            raise InputError(
                f"{job.learner.name} cannot run on {job.problem.name}: it needs a problem with the trait "
                f"{unmet[0]!r}; choose another problem or learner"
            )
        with blaming(job.problem, 0, job.example[0]):
            return choose(job, engine)


def _several(name: str, given: object) -> Sequence[object]:
    if not (values := several(given)):
        raise InputError(f"{name} is empty; give at least one value")
    return values


def trial_rows(learner: str, d: int, levels: Sequence[float], trials: Integers, columns: Columns) -> pd.DataFrame:
    grid = {"learner": learner, "d": d, "trial": np.repeat(trials, len(levels)), "eps": np.tile(levels, len(trials))}
    measured = {name: columns[name].ravel() for name in (*COUNTS, "reached", *columns)}
    return pd.DataFrame(grid | measured | {name: measured[name].astype(bool) for name in TRUTHS if name in measured})
