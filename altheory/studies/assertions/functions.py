"""The study of an assertion on a plain function: the grid that its user gives, judged whole."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import pandas as pd

from altheory.bounds.rate import Rate
from altheory.core.errors import InputError, unknown
from altheory.core.findings import Finding
from altheory.report.verdicts import worded
from altheory.running.function_sweeps import FunctionSweep
from altheory.running.functions import TRUTHS
from altheory.running.runner import Runner
from altheory.stats.rates.intervals import Risk
from altheory.stats.rates.scaling import Limits, assess, limit_scales, moving_variables
from altheory.studies.assertions.doubt import settle

TRIALS = 100
# Multiples of the trials. Each look halves an interval.
LOOKS = (0.5, 2, 8, 32)


@dataclass(frozen=True)
class FunctionAssertion:
    sweep: FunctionSweep
    rate: Rate
    bound: str
    count: str
    statistic: str | float
    exact: bool
    margin: float | None
    limit: Limits | None

    def __post_init__(self) -> None:
        """Bad input must cost no time."""
        task = self.sweep.tasks[0]
        for name in sorted(self.rate.variables | self.sweep.axes.values.keys()):
            if name not in task.arguments and name != "delta":
                raise InputError(
                    f"the rate {self.rate.text!r} holds {name!r}, which is no parameter of {task.recipe.name}; "
                    "leave it out, or use the function's name for it"
                )
            values = self.sweep.axes.values.get(name, [task.arguments.get(name, 0)])
            if not all(isinstance(each, Real) and 0 <= float(each) < math.inf for each in values):
                raise InputError(f"the values of {name} must be numbers of at least 0; for others, assert each in turn")
            if name == "eps" and not all(0 < each < 1 for each in values):
                raise InputError("eps is an error between 0 and 1; for other values, give the parameter another name")
        if not (self.varied or self.exact):
            raise InputError(
                f"the rate {self.rate.text!r} grows with nothing that is varied; give several values in vary"
            )
        limit_scales(self.rate, pd.DataFrame(self.sweep.settings()), self.limit)

    @property
    def varied(self) -> list[str]:
        names = self.sweep.axes.values if self.exact else moving_variables(self.rate)
        return [name for name in names if len(self.sweep.axes.values.get(name, ())) > 1]

    def finding(self, runner: Runner, looks: Sequence[float]) -> Finding:
        # No number of trials gives an exponent from two values.
        is_open = self.exact or all(len(self.sweep.axes.values[name]) > 2 for name in self.varied)
        return settle(self.sweep, runner, looks if is_open else looks[:1], self._judge, self.varied)

    def _judge(self, table: pd.DataFrame, along: Sequence[str], risk: Risk) -> Finding:
        given = ["learner", "trial", *TRUTHS, *self.sweep.tasks[0].recipe.params]
        if self.count not in (counts := [name for name in table.columns if name not in given]):
            raise unknown(f"count of {self.sweep.tasks[0].recipe.name}:", self.count, counts)
        # A returned key may be called as a variable is, and would be taken for an axis.
        arguments, needed = self.sweep.tasks[0].arguments, {"delta", *self.rate.variables}
        clashing = [name for name in counts if name in {"d", "eps", "mixing", *needed} - {self.count}]
        defaults = {name: arguments[name] for name in clashing if name in needed & arguments.keys()}
        found = assess(
            table.drop(columns=clashing).assign(**defaults),
            self.rate.text,
            self.bound,
            count=self.count,
            statistic=self.statistic,
            exact=self.exact,
            along=along,
            settings=list(self.sweep.axes.values),
            limit=self.limit,
            margin=self.margin,
            generous_budget=True,
            risk=risk,
        )
        return worded(
            found,
            "At every setting"
            if self.exact
            else f"Along {' and '.join('ε' if name == 'eps' else name for name in self.varied)}",
        )
