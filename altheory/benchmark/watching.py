"""Stopping rules beside a learner. They only watch, so the learner goes on to its budget and its curve is the same."""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from altheory.adapters.sklearn import library_copy
from altheory.benchmark.line_up import Entry, entries_of
from altheory.core.arrays import Integers
from altheory.core.errors import AltheoryError, InputError, LearnerError, describe_in_class, unknown
from altheory.core.learning_tasks import REGRESSION
from altheory.engines.harness.guard import FAILURES, shown
from altheory.io.datasets.data import Matrix
from altheory.running.resolving import look_up
from altheory.stopping import RULES

_FORM = "done(model, unlabelled, X, y)"


@dataclass(frozen=True)
class Rule:
    """``given`` is a class or an object with ``done``, or a function of the same arguments."""

    name: str
    given: Any
    params: Mapping[str, Any]

    def fresh(self) -> Callable[..., object]:
        rule = self.given(**self.params) if isinstance(self.given, type) else copy.deepcopy(self.given)
        done: Callable[..., object] = getattr(rule, "done", rule)
        return done


def rules_of(stop: Any, task: str) -> tuple[Rule, ...]:
    rules = tuple(_rule(each, task) for each in entries_of(stop))
    if len({each.name for each in rules}) < len(rules):
        raise InputError("two stopping rules have the same name; remove one, or name it as in Strict=small-gain")
    return rules


def _rule(entry: Entry, task: str) -> Rule:
    given, params, name = entry.given, entry.params, entry.title
    if isinstance(given, str) and ".py" not in given:
        if given not in RULES:
            raise unknown("stopping rule", given, RULES)
        given = RULES[given]
    rule = Rule(name, look_up("stopping rule", given), params)
    if task == REGRESSION and getattr(rule.given, "classes_only", False):
        raise InputError(f"the stopping rule {name} is for classes; on amounts, use stable-predictions")
    try:
        if params and not isinstance(rule.given, type):
            raise TypeError("only a class takes parameters")
        inspect.signature(rule.fresh()).bind(*range(4))
    except InputError:
        raise
    except FAILURES as error:
        raise InputError(
            f"the stopping rule {name} cannot be used ({describe_in_class(error, rule.given)}); "
            f"give a class with {_FORM} and its own parameters, or a function of those four"
        ) from None
    return rule


class Watch:
    """The rules of one trial. ``stops`` has the mark at which each first said stop, or -1."""

    def __init__(self, rules: Sequence[Rule], points: Matrix, labels: Matrix, trial: int) -> None:
        self._rules, self._points, self._labels = [(each, each.fresh()) for each in rules], points, labels
        self._trial, self.stops = trial, [-1] * len(rules)

    def look(self, mark: int, model: Any, bought: Integers) -> None:
        for at, (rule, done) in enumerate(self._rules):
            if self.stops[at] >= 0 or model is None:
                continue
            if not len(others := np.delete(np.arange(len(self._labels)), bought)):
                return
            where = f"the stopping rule {rule.name} failed in trial {self._trial} at {len(bought):,} labels"
            own = model if rule.given in [*RULES.values()] else library_copy(model)
            try:  # Each gets copies, which lead to no other row or label, and change nothing of the run.
                answer = done(own, self._points[others], self._points[bought], self._labels[bought])
            except AltheoryError:
                raise
            except FAILURES as error:
                raise LearnerError(f"{where}: {describe_in_class(error, rule.given)}") from error
            if not isinstance(answer, bool | np.bool_):
                raise LearnerError(f"{where}: it returned {shown(answer)}; it must be True or False")
            self.stops[at] = mark if answer else -1
