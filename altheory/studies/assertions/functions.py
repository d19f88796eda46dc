"""The study of an assertion on a plain function: the grid that its user gives, judged whole."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from altheory.core.errors import InputError, unknown
from altheory.core.findings import Finding
from altheory.core.recipes import Recipe
from altheory.engines.harness.replay import in_python
from altheory.report.pages import assertion as page
from altheory.running.function_sweeps import plan_function
from altheory.running.functions import TRUTHS
from altheory.running.runner import Runner
from altheory.stats.rates.intervals import Risk
from altheory.stats.rates.scaling import Assessment, limit_scales, moving_variables
from altheory.studies.assertions.assertion import Assertion
from altheory.studies.assertions.doubt import settle
from altheory.studies.assertions.parameters import check_values

TRIALS = 100
# Multiples of the trials. Each look halves an interval.
LOOKS = (0.5, 2, 8, 32)


class FunctionTest:
    def __init__(self, given: Assertion, function: Recipe, runner: Runner) -> None:
        self.given, self.function, self.runner, self.name = given, function, runner, function.name
        trials, self.looks = given.sized(TRIALS, LOOKS)
        own = {"vary": given.vary, "count": given.question.count, "budget": given.budget}
        options: dict[str, Any] = given.options | own
        self.sweep = plan_function(function, given.d, given.eps, trials, **options)
        self.axes, self.arguments = self.sweep.axes.values, self.sweep.tasks[0].arguments
        names = self.axes if given.question.exact else moving_variables(given.rate)
        self.varied = [name for name in names if len(self.axes.get(name, ())) > 1]
        self._check()

    def findings(self) -> list[Finding]:
        """One, on the whole grid."""
        exact = self.given.question.exact
        # No number of trials gives an exponent from two values.
        looks = self.looks if exact or all(len(self.axes[name]) > 2 for name in self.varied) else self.looks[:1]
        name = page.WHOLE_GRID if exact else page.along(self.varied)
        return [settle(self.sweep, self.runner, looks, self._judge, self.varied, name)]

    def replay(self) -> str:
        given, params = self.given, self.given.options["params"]
        shown = replace(given, d=None, eps=None).keywords(self.axes) | ({"params": dict(params)} if params else {})
        words = [in_python(self.function), repr(given.rate.text), repr(given.question.bound)]
        return f"altheory.assert_scaling({', '.join(words + [f'{name}={each!r}' for name, each in shown.items()])})"

    def _check(self) -> None:
        """Bad input must cost no time."""
        rate, question = self.given.rate, self.given.question
        for name in sorted(rate.variables | self.axes.keys()):
            if name not in self.arguments and name != "delta":
                raise InputError(
                    f"the rate {rate.text!r} holds {name!r}, which is no parameter of {self.name}; "
                    "leave it out, or use the function's name for it"
                )
            check_values(name, values := self.axes.get(name, [self.arguments.get(name, 0)]))
            if name == "eps" and not all(0 < each < 1 for each in values):
                raise InputError("eps is an error between 0 and 1; for other values, give the parameter another name")
        if not (self.varied or question.exact):
            raise InputError(f"the rate {rate.text!r} grows with nothing that is varied; give several values in vary")
        limit_scales(rate, pd.DataFrame(self.sweep.settings()), question.limit)

    def _judge(self, table: pd.DataFrame, along: Sequence[str], risk: Risk) -> Assessment:
        question, others = self.given.question, ["learner", "trial", *TRUTHS, *self.sweep.tasks[0].recipe.params]
        if question.count not in (counts := [name for name in table.columns if name not in others]):
            raise unknown(f"count of {self.name}:", question.count, counts)
        # A returned key may be called as a variable is, and would be taken for an axis.
        needed = {"delta", *self.given.rate.variables}
        clashing = [name for name in counts if name in {"d", "eps", "mixing", *needed} - {question.count}]
        defaults = {name: self.arguments[name] for name in clashing if name in needed & self.arguments.keys()}
        table = table.drop(columns=clashing).assign(**defaults)
        return question.assess(table, along=along, settings=list(self.axes), generous_budget=True, risk=risk)
