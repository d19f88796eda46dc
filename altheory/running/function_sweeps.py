"""A grid of settings for a plain function, checked before any work, and its trial table."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.errors import InputError, unknown
from altheory.core.findings import FUNCTION
from altheory.core.recipes import Factory, Recipe
from altheory.core.validation import settings, several, whole_number
from altheory.engines.harness.job import COUNTS
from altheory.running.axes import Axes
from altheory.running.functions import TRUTHS, FunctionTrials, trial_columns
from altheory.running.keys import Description
from altheory.running.resolving import look_up, name_of, parameter_names, runs_a_trial
from altheory.running.runner import Runner
from altheory.running.sweeps import MAX_ROWS, Sweep, plan

# The options that mean something only for a learner, with the values that say nothing.
_FOR_LEARNERS = dict.fromkeys(("problem", "problem_params", "budget", "steps")) | {"engine": "auto", "reach": "held"}
USUAL_LEVELS = (1e-1, 1e-2, 1e-3)


@dataclass(frozen=True)
class FunctionSweep:
    tasks: tuple[FunctionTrials, ...]
    trials: int
    axes: Axes

    def settings(self) -> list[dict[str, Any]]:
        """Each task's values of what is varied."""
        return [{name: task.arguments[name] for name in self.axes.values} for task in self.tasks]

    def run(self, runner: Runner) -> pd.DataFrame:
        """Every parameter that is a number has a column, varied or not, since a rate may hold it."""
        results = runner.run(self.tasks, self.trials)
        for task, columns in zip(self.tasks, results, strict=True):
            if columns.keys() != results[0].keys():
                raise task.uneven(0)
        first = self.tasks[0]
        columns = {name: np.concatenate([each[name] for each in results]) for name in results[0]}
        measured = trial_columns(np.tile(np.arange(self.trials), len(self.tasks)), columns)
        given = {name: value for name, value in first.arguments.items() if _is_number(value) and name not in measured}
        for name in self.axes.values:
            values = [self.axes.column(name, task.arguments[name]) for task in self.tasks]
            given[name] = np.repeat(values, self.trials)
        table = pd.DataFrame({"learner": first.recipe.name} | given | measured)
        table.attrs = {"engine": FUNCTION, "varied": list(self.axes.values)}
        return table


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def trial_function(given: object, options: Mapping[str, Any]) -> Recipe | None:
    """A function whose first parameter is ``rng``, or its ``FILE.py:NAME``. Anything else is to make a learner."""
    given = str(given) if isinstance(given, Path) else given
    function = look_up("learner", given)
    if runs_a_trial(function):
        return Recipe(name_of(given), function, {})
    names = parameter_names(function)
    named = {name for each in ("params", "vary") if isinstance(options.get(each), Mapping) for name in options[each]}
    # What makes a learner gets its first two arguments from the harness, so none that the user names is among them.
    if "rng" in names[2:] or {"eps", "delta", *named} & set(names[:2]):
        raise InputError(
            f"{name_of(given)} takes ({', '.join(names)}); a function that runs one trial takes rng first, by that name"
        )
    return None


def plan_any(
    subject: str | Factory,
    d: int | Iterable[int] | None,
    eps: float | Iterable[float] | None,
    trials: int,
    *,
    runner: Runner,
    **options: Any,
) -> Sweep | FunctionSweep:
    """The sweep of a plain function, or of a learner."""
    if function := trial_function(subject, options):
        return plan_function(function, d, eps, trials, **options)
    return plan(subject, d, USUAL_LEVELS if eps is None else eps, trials, runner=runner, **options)


def plan_function(
    function: Recipe,
    d: object,
    eps: object,
    trials: int,
    *,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    vary: object = None,
    count: str = "labels",
    **for_learners: Any,
) -> FunctionSweep:
    """``d`` and ``eps`` are parameters like any other, which may also be given by themselves."""
    for name, value in for_learners.items():
        if name not in _FOR_LEARNERS:
            raise unknown("option", name, ["params", "vary", *_FOR_LEARNERS])
        if value and value != _FOR_LEARNERS[name]:
            raise InputError(f"{name} is for a learner, and {function.name} runs a trial by itself; leave it out")
    fixed, axes = settings("a function's parameters", params), _axes(vary, d, eps)
    if both := sorted(fixed.keys() & axes.values.keys()):
        raise InputError(f"{both[0]} is both set and varied; remove one of the two")
    defaults = _defaults(function, [*axes.values, *fixed])
    trials, seed, grid = whole_number("trials", trials), whole_number("seed", seed, least=0), axes.settings()
    if (rows := trials * len(grid)) > MAX_ROWS:
        raise InputError(f"that is {rows:,} rows, and the limit is {MAX_ROWS:,}; ask for fewer trials or settings")
    counts = tuple(dict.fromkeys([*COUNTS, count]))
    calls_numba = Description((function.factory, fixed, axes.values)).calls_numba
    tasks = (
        FunctionTrials(
            Recipe(function.name, function.factory, setting | fixed),
            setting | fixed | defaults,
            seed,
            counts,
            calls_numba,
            checks_repeats=setting is grid[0],
        )
        for setting in grid
    )
    return FunctionSweep(tuple(tasks), trials, axes)


def _axes(vary: object, d: object, eps: Any) -> Axes:
    apart = {name: several(given) for name, given in {"d": d, "eps": eps}.items() if given is not None}
    if "d" in apart:
        apart["d"] = [whole_number("d", each) for each in apart["d"]]
    varied = Axes.of_function(vary, ("learner", "trial", *TRUTHS)).values
    if twice := sorted(apart.keys() & varied.keys()):
        raise InputError(f"{twice[0]} is given both by itself and in vary; remove one of the two")
    return Axes.of_function(apart | dict(varied), ())


def _defaults(function: Recipe, given: list[str]) -> dict[str, Any]:
    """Every name that is ``given`` must be a parameter, and every parameter must have a value."""
    _, *parameters = inspect.signature(function.factory).parameters.values()
    named = {each.name: each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for name in given:
        if name == "rng" or not (name in named or takes_any):
            raise unknown(f"parameter of {function.name}:", name, named)
    for name, each in named.items():
        if each.default is each.empty and name not in given:
            raise InputError(
                f"{function.name} needs a value of {name}; vary it or set it: --vary {name}=A,B,C or --set {name}=A, "
                "and in Python vary= or params="
            )
    return {name: each.default for name, each in named.items() if name not in given}
