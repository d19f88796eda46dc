"""The learners in a comparison, with random sampling first."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from altheory.core.calls import parse_call
from altheory.core.errors import InputError
from altheory.core.learning_tasks import REGRESSION
from altheory.core.recipes import Factory, Recipe
from altheory.core.validation import several
from altheory.running.resolving import look_up, name_of, resolve

# A name, FILE.py:NAME or a class, alone or with its parameters.
LearnerChoice = str | Factory | tuple[str | Factory, Mapping[str, Any]]

BASELINE = "random"
MAX_LEARNERS = 20
# On a problem, the baseline is the first of these that can run.
RANDOM_SAMPLERS = ("passive", "threshold-passive", "arc-passive", "soft-passive", "sklearn-random", "least-squares")
SOFT_FORMS = {"passive": "soft-passive", "uncertainty": "soft-uncertainty"}
REGRESSION_LEARNERS = ("volume-sampling", "leverage-sampling", "g-optimal")
HALFSPACE_LEARNERS = ("uncertainty", "dkm", "perceptron")
EXTRAS = {"skactiveml": ("skactiveml-pool", "skactiveml-stream"), "river": ("river",)}


@dataclass(frozen=True)
class Entry:
    """A learner or a stopping rule as it was ``given``, with its parameters and any ``name`` that the user chose."""

    given: Any
    params: dict[str, Any]
    name: str | None = None

    @classmethod
    def of(cls, choice: LearnerChoice, name: str | None = None) -> "Entry":
        if name is not None and not name.strip():
            raise InputError("a name is empty; give one, as in Ours=mine.py:Mine")
        if not isinstance(choice, tuple):
            return cls(*parse_call(choice), name) if isinstance(choice, str) else cls(choice, {}, name)
        if len(choice) != 2 or not isinstance(choice[1], Mapping):
            raise InputError("a learner with parameters is a pair, such as ('dkm', {'R': 8})")
        return cls(choice[0], dict(choice[1]), name)

    @property
    def title(self) -> str:
        return self.name or call_of(self.given, self.params)

    @property
    def factory(self) -> Any:
        return look_up("learner", self.given)


@dataclass(frozen=True)
class NamedLearner:
    name: str
    recipe: Recipe


@dataclass(frozen=True)
class LineUp:
    """``baseline`` is the first learner's own name. ``softened`` are those that run in their form for noisy labels."""

    learners: tuple[NamedLearner, ...]
    baseline: str
    softened: Mapping[str, str]


def missing_extras() -> list[str]:
    return [extra for extra in EXTRAS if not find_spec(extra)]


def every_kind_of_learner() -> list[LearnerChoice]:
    installed = [name for extra, names in EXTRAS.items() if extra not in missing_extras() for name in names]
    return [*HALFSPACE_LEARNERS, "margin-sampling", *installed]


def entries_of(given: Any) -> list[Entry]:
    """From one, a list or a dict by name. In a list, "Ours=mine.py:Mine" gives a name too."""
    if isinstance(given, Mapping):
        return [Entry.of(choice, str(name)) for name, choice in given.items()]
    return [_from_text(each) if isinstance(each, str) else Entry.of(each) for each in several(given)]


def _from_text(text: str) -> Entry:
    # The = of a parameter is inside brackets, and that of a file's name is part of a file.
    match = re.fullmatch(r"((?:[^=()]|\([^()]*\))+)=(.+)", text.strip())
    is_file = Path(text.partition(".py:")[0] + ".py").is_file()
    return Entry.of(match[2].strip(), match[1].strip()) if match and not is_file else Entry.of(text)


def line_up(
    entries: Sequence[Entry], baseline: LearnerChoice | None, params: Mapping[str, Any], traits: frozenset[str]
) -> LineUp:
    """Each of ``params`` goes to the learners that take it."""
    if baseline is None and "finite" in traits:
        raise InputError("on a finite class, altheory measure sets learners beside passive learning; or use simulate")
    if baseline is None and "data" in traits:
        baseline = "sklearn-random"
    if baseline is None and REGRESSION in traits:
        baseline = "least-squares"
    if baseline is None:
        baseline = next(name for name in RANDOM_SAMPLERS if not _unmet(resolve("learner", name), traits))
    if (sampler := Entry.of(baseline)).given not in RANDOM_SAMPLERS:
        raise InputError(f"the baseline must sample at random; choose one of {', '.join(RANDOM_SAMPLERS)}")
    softened = {name: soft for name, soft in SOFT_FORMS.items() if _unmet(resolve("learner", name), traits)}
    first, *others = (_named(each, params, traits, softened) for each in (sampler, *entries))
    # On a problem its trials are those of the baseline. On data it is a control, which must come out undecided.
    others = [each for each in others if each.recipe != first.recipe or "data" in traits]
    names = [BASELINE, *(each.name for each in others)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two learners are called {twice[0]}; remove or rename one")
    if not 1 <= len(others) <= MAX_LEARNERS:
        raise InputError(f"name from 1 to {MAX_LEARNERS} learners besides random sampling, such as dkm,uncertainty")
    if unused := [name for name in params if not any(name in each.recipe.params for each in (first, *others))]:
        raise InputError(f"none of these learners has the parameter {unused[0]!r}; correct or remove it")
    asked = {name: soft for name, soft in softened.items() if any(each.given == name for each in entries)}
    return LineUp((replace(first, name=BASELINE), *others), first.name, asked)


def takes(factory: Factory, parameter: str) -> bool:
    return callable(factory) and parameter in list(inspect.signature(factory).parameters)[2:]


def call_of(learner: str | Factory, params: Mapping[str, Any]) -> str:
    """Such as dkm(R=8)."""
    settings = ", ".join(f"{name}={' '.join(str(value).split())}" for name, value in params.items())
    return f"{name_of(learner)}({settings})" if settings else name_of(learner)


def _unmet(recipe: Recipe, traits: frozenset[str]) -> list[str]:
    return [trait for trait in getattr(recipe.factory, "needs", ()) if trait not in traits]


def _named(entry: Entry, shared: Mapping[str, Any], traits: frozenset[str], soft: Mapping[str, str]) -> NamedLearner:
    if isinstance(entry.given, str):
        entry = replace(entry, given=soft.get(entry.given, entry.given))
    factory = entry.factory
    params = {name: value for name, value in shared.items() if takes(factory, name)} | entry.params
    # A data set gives these later.
    later = {name: None for name in ("n_classes", "estimator", "model") if "data" in traits and takes(factory, name)}
    recipe = replace(resolve("learner", entry.given, later | params), params=params)
    if unmet := _unmet(recipe, traits):
        raise InputError(f"{recipe.name} needs a problem known to have the trait {unmet[0]!r}; choose another learner")
    return NamedLearner(entry.name or call_of(recipe.name, params), recipe)
