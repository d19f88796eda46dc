"""The kinds of work. A trial's result depends on its task and its number alone."""

import re
import warnings
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from altheory.core.arrays import Columns, stack
from altheory.core.errors import InputError
from altheory.engines import ENGINES
from altheory.engines.harness.job import Job
from altheory.running.axes import as_text

Value = str | int | float | None


@dataclass(frozen=True)
class Key:
    """What a task's trials are stored under. ``digest`` covers its code and settings, but not its grid.

    If it ``nests``, a trial at some levels is part of one at more. ``users_code`` names the modules from outside
    altheory that it runs, which may read what no digest covers.
    """

    digest: str
    d: int = 0
    levels: tuple[float, ...] = ()
    nests: bool = False
    users_code: frozenset[str] = field(default=frozenset(), compare=False, repr=False)


@dataclass(frozen=True)
class Parameters:
    """Those that a learner and its problem were given, as JSON can hold them."""

    problem: str
    of_learner: dict[str, Value]
    of_problem: dict[str, Value]


class Task(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def batches(self) -> bool:
        """Whether many trials should go into one call of ``run``."""

    def run(self, trials: range) -> Columns: ...

    def identity(self) -> tuple[object, Key]:
        """What decides its trials apart from the grid, and a key that holds the grid."""

    def about(self) -> dict[str, str]:
        """For a person who reads the store."""


def caption(values: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={brief(value)}" for name, value in values.items())


def brief(value: object) -> str:
    if value is None or isinstance(value, str | int | float | np.generic):
        return str(value)
    return getattr(value, "__name__", f"<{type(value).__name__}>")


def stored_value(given: object) -> Value:
    value = given.item() if isinstance(given, np.generic) else given
    if value is None or isinstance(value, str | int | float):
        return value
    return re.sub(" at 0x[0-9a-fA-F]+", "", as_text(value))  # an address differs in every run


@dataclass(frozen=True)
class Simulation:
    """A job on the engine of this name."""

    job: Job
    engine: str

    @property
    def title(self) -> str:
        return f"{self.job.learner.name}, d={self.job.d}"

    @property
    def batches(self) -> bool:
        return ENGINES[self.engine].is_compiled

    def run(self, trials: range) -> Columns:
        return ENGINES[self.engine].run(self.job, trials)

    def identity(self) -> tuple[object, Key]:
        job = self.job
        learner, problem = (
            replace(recipe, name="", params=dict(sorted(recipe.params.items())))
            for recipe in (job.learner, job.problem)
        )
        gridless = replace(job, learner=learner, problem=problem, d=0, levels=())
        return (gridless, self.engine), Key("", job.d, job.levels, ENGINES[self.engine].is_blind_to_levels)

    def about(self) -> dict[str, str]:
        job = self.job
        limits = {"reach": job.reach, "budget": job.budget, "steps": job.steps or "default"}
        limits |= {"engine": self.engine, "seed": job.seed}
        return {
            "learner": job.learner.name,
            "problem": f"{job.problem.name} {caption(job.problem.params)}".strip(),
            "settings": f"{caption(job.learner.params)} {caption(limits)}".strip(),
        }

    def parameters(self) -> Parameters:
        recipes = self.job.learner, self.job.problem
        own, theirs = ({name: stored_value(given) for name, given in each.params.items()} for each in recipes)
        return Parameters(self.job.problem.name, own, theirs)


@dataclass(frozen=True)
class Measurement:
    """Calls ``function(rng, **arguments)`` once a trial, for numbers or arrays of a fixed shape."""

    function: Callable[..., Mapping[str, Any]]
    arguments: Mapping[str, Any]
    seed: int

    @property
    def title(self) -> str:
        return self.function.__name__

    @property
    def batches(self) -> bool:
        """Any other function may run a user's code, whose crash must be traced to its trial."""
        return self.function.__module__.startswith("altheory.experiments.")

    def outcome(self, trial: int) -> Mapping[str, Any]:
        rng = np.random.default_rng([self.seed, zlib.crc32(self.title.encode()), trial])
        return self.function(rng, **self.arguments)

    def run(self, trials: range) -> Columns:
        outcomes = [self.outcome(trial) for trial in trials]
        try:
            if outcomes[0] and all(outcome.keys() == outcomes[0].keys() for outcome in outcomes):
                return stack(outcomes)
        except (AttributeError, TypeError, ValueError):
            pass
        raise self.uneven(trials[0])

    def uneven(self, trial: int) -> InputError:
        return InputError(
            f"{self.title} must return a dict of numbers or arrays, of the same names and shapes each trial"
        )

    def identity(self) -> tuple[object, Key]:
        return (type(self), self.function, sorted(self.arguments.items()), self.seed), Key("")

    def about(self) -> dict[str, str]:
        return {"function": self.title, "settings": caption({**self.arguments, "seed": self.seed})}


@dataclass(frozen=True)
class Inspection:
    """A call that is made once, only to see that it returns."""

    title: str
    call: Callable[[], object]
    batches = False

    def run(self, trials: range) -> Columns:
        with warnings.catch_warnings(action="ignore"):  # the caller makes it again, and gets them then
            self.call()
        return {"returned": np.ones(1)}

    def identity(self) -> tuple[object, Key]:
        return self, Key("")

    def about(self) -> dict[str, str]:
        return {}
