"""A driver's access to the profile, the seed and the workers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

import pandas as pd

from altheory.core.arrays import Columns
from altheory.core.errors import InputError
from altheory.core.recipes import Factory, built_in
from altheory.core.validation import whole_number
from altheory.learners import libraries
from altheory.running.function_sweeps import plan_any
from altheory.running.runner import Runner
from altheory.running.sweeps import plan
from altheory.running.tasks import Measurement
from altheory.stats.rates.stages import Look

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Lab:
    """Trials that several claims ask for are run once."""

    profile: str
    seed: int
    _runner: Runner
    _look: Look = field(default_factory=Look)
    # A claim's tests and controls ask for the same few tables in turn.
    _recall: Callable[..., pd.DataFrame] = field(
        default_factory=lambda: lru_cache(12)(lambda table, lab: table(lab)), compare=False, repr=False
    )

    def pick(self, quick: Choice, full: Choice) -> Choice:
        """A value for each profile."""
        return quick if self.profile == "quick" else full

    def simulate(
        self,
        learner: str | Factory,
        d: int | Iterable[int] | None = None,
        eps: float | Iterable[float] | None = None,
        trials: int = 100,
        **options: Any,
    ) -> pd.DataFrame:
        """``altheory.simulate`` of a learner or a plain function, with this run's seed and workers."""
        trials = self._in_this_stage(trials)
        return plan_any(learner, d, eps, trials, seed=self.seed, runner=self._runner, **options).run(self._runner)

    def learners_for(self, problem: str | Factory, d: int, eps: float, **options: Any) -> list[str]:
        """The built-in learners that can run on the problem to ``eps``, with labels alone and no extra."""

        def runs(name: str) -> bool:
            try:
                sweep = plan(name, d, eps, 1, problem=problem, **options)
            except InputError:
                return False
            return "comparison" not in sweep.tasks[0].job.abilities.protocols

        return [name for name in sorted(built_in("learner").keys() - libraries.LEARNERS.keys()) if runs(name)]

    def measure(self, function: Callable[..., Mapping[str, Any]], trials: int, **arguments: Any) -> Columns:
        """Call ``function(rng, **arguments)`` once a trial, and stack the numbers or arrays that it names."""
        [columns] = self._runner.run([Measurement(function, arguments, self.seed)], self._in_this_stage(trials))
        return {name: values.copy() for name, values in columns.items()}

    def _in_this_stage(self, trials: int) -> int:
        return self._look.trials(whole_number("trials", trials))
