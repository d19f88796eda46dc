"""What a problem is, and the one place that finds out what a learner or a problem can do.

Both are built as ``Class(d, rng, **params)``, and need no base class.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np

from altheory.core.arrays import Floats, Integers
from altheory.core.errors import InputError, describe_in_class
from altheory.core.recipes import built_in


class Problem(Protocol):
    """A distribution, a hidden target and an oracle. Only a problem knows the true error."""

    @property
    def floor(self) -> float:
        """The least error that ``error`` can resolve."""

    @property
    def traits(self) -> frozenset[str]:
        """What theorems may require of it, such as "uniform" and "noiseless"."""

    def draw(self, n: int) -> Floats:
        """``n`` points, one a row."""

    def label(self, points: Floats) -> Integers:
        """The oracle's answer, -1 or +1, for each row."""

    def error(self, learner: Any) -> float:
        """The error of the learner's hypothesis. Without this method it is measured on test points."""


# Each kind of query, by the method that asks it. A learner with several is run by the first. Each has a literal
# engine of the same name.
QUERIES = {"comparison": "propose_pair", "membership": "propose", "stream": "query", "pool": "select"}
# What a problem's formula may read as the hypothesis. Any other attribute that is missing is a slip in the problem.
HYPOTHESES = ("weights", "predict", "threshold", "thresholds", "arc", "required")


@dataclass(frozen=True)
class Abilities:
    """``protocols`` is empty for an object that is no learner."""

    protocols: tuple[str, ...]
    is_linear: bool
    predicts: bool
    takes_batches: bool
    has_band: bool
    keeps_band: bool

    @classmethod
    def of(cls, learner: object) -> "Abilities":
        spoken = tuple(name for name, method in QUERIES.items() if hasattr(learner, method))
        if "comparison" in spoken:  # any other protocol would leave its pairs unanswered
            spoken = ("comparison",)
        is_linear = hasattr(learner, "weights")
        has_band = "stream" in spoken and is_linear and getattr(learner, "band", None) is not None
        return cls(
            protocols=spoken if hasattr(learner, "update") else (),
            is_linear=is_linear,
            predicts=hasattr(learner, "predict"),
            takes_batches=hasattr(learner, "update_batch") and not outdated(learner, ["update_batch"], ["update"]),
            has_band=has_band,
            keeps_band=has_band and not outdated(learner, ["band"], ["query"]),
        )


@dataclass(frozen=True)
class Offers:
    """What a problem gives beside points and labels. ``knows_noise`` is ``mean_label``, and ``compares`` ``height``."""

    is_priced: bool
    knows_noise: bool
    knows_best_label: bool
    compares: bool

    @classmethod
    def of(cls, problem: object) -> "Offers":
        def has(name: str) -> bool:
            return hasattr(problem, name) and not outdated(problem, [name], ["label"])

        compares = callable(getattr(problem, "height", None)) and not outdated(problem, ["height"], ["best_label"])
        return cls(hasattr(problem, "cost"), has("mean_label"), has("best_label"), compares)


def check_problem(problem: object, name: str) -> None:
    if missing := [each for each in ("draw", "label", "traits") if not hasattr(problem, each)]:
        mistaken = ", and it looks like a learner" if Abilities.of(problem).protocols else ""
        raise InputError(
            f"{name} is no problem: it has no {missing[0]}{mistaken}; give it draw(n), label(points) and traits"
        )


def formula_is_outdated(problem: object) -> bool:
    """An inherited error knows nothing of another target, nor of other points unless it is an estimate.

    Another ``label`` is only another oracle: the error is still the distance from the target.
    """
    changes = ["best_label", "strength", *["draw"] * getattr(problem, "is_exact", True)]
    return outdated(problem, ["error", "excess", "disagreement", "apart", "formulas"], changes)


def has_formula(problem: Any, learner: object) -> bool:
    """Whether the problem can work out this learner's error. If not, it is measured on test points."""
    if not hasattr(problem, "error") or formula_is_outdated(problem):
        return False
    try:
        with np.errstate(all="ignore"):
            problem.error(learner)
    except AttributeError as error:
        if error.obj is learner and error.name in HYPOTHESES:
            return False
        raise InputError(
            f"error(learner) of {type(problem).__name__} raised {describe_in_class(error, type(problem))}; correct it"
        ) from error
    except (Exception, SystemExit):
        pass  # the trial meets the same fault, and says where
    return True


def outdated(subject: object, shortcut: Collection[str], basis: Collection[str]) -> bool:
    """Has a user's code replaced one of the ``basis`` methods, while the ``shortcut`` is still a built-in class's?

    Inheriting them from two built-in classes counts too, since neither was written for the other's methods. Stating
    any name of the shortcut again, in the same class or a later one, vouches for it.
    """
    ours, lineage = _our_classes(), type(subject).__mro__
    if not any(kind in ours for kind in lineage):
        return False
    authors = [] if lineage[0] in ours else [k for k in lineage if k in ours and vars(k).keys() & {*shortcut, *basis}]
    is_mixed = not all(issubclass(authors[0], kind) for kind in authors)
    # On the object itself only a function counts: a built-in class may keep its band there.
    own = {name for name, value in getattr(subject, "__dict__", {}).items() if callable(value)}
    for kind, names in [(lineage[0], own), *((kind, vars(kind).keys()) for kind in lineage if kind not in ours)]:
        if any(name in names for name in shortcut) and (not is_mixed or all(issubclass(kind, k) for k in authors)):
            return False
        if any(name in names for name in basis):
            return True
    return is_mixed


def overrides(subject: object, *methods: str) -> bool:
    """Has a user's code replaced any of these methods of a built-in class?"""
    return outdated(subject, [], methods)


@cache
def _our_classes() -> frozenset[type]:
    named = [each for kind in ("learner", "problem") for each in built_in(kind).values() if isinstance(each, type)]
    return frozenset(base for each in named for base in each.__mro__ if base is not object)
