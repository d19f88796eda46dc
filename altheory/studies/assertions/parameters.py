"""The parameters that an assertion varies: those that it is given, and the built-in problems' γ, η and ν."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds.growth import NOISE_SCALE
from altheory.bounds.rate import Rate
from altheory.core.errors import InputError
from altheory.running.axes import Axes, declared, heading
from altheory.stats.rates.hypothesis import hardness
from altheory.stats.rates.scaling import Limits, limit_scales, moving_variables

# Each spans a factor of 8 on its scale.
USUAL_VALUES = {"gamma": (0.4, 0.2, 0.1, 0.05), "eta": (0.2, 0.1, 0.05, 0.025), "nu": (0.16, 0.08, 0.04, 0.02)}
TOWARDS_A_HALF = (0.1, 0.3, 0.4, 0.45)
# A problem's whole number up to this may count coordinates, as a sparsity does.
MOST_COORDINATES = 100


@dataclass(frozen=True)
class VariedParameters:
    """``moving`` are the axes that the rate grows or falls with, and their values go from easiest to hardest.

    ``limit`` says where each tends, since a test that sees only some of the values could not tell.
    """

    axes: Axes
    given: Collection[str]
    moving: Sequence[str]
    limit: Limits
    dimension: int | None
    is_sum: bool

    @classmethod
    def of(
        cls, vary: object, limit: Limits | None, rate: Rate, learner: object, problem: object, fixed: Collection[str]
    ) -> "VariedParameters":
        given = Axes.of(vary).values
        for name, values in given.items():
            if heading(name) != name:
                raise InputError(f"{name} is a count in an assertion; vary price, or assert each value in turn")
            check_values(name, values)
        axes = {name: values for name, values in _usual(rate, problem).items() if name not in fixed} | dict(given)
        cells = pd.DataFrame(Axes(axes).settings())
        scales = limit_scales(rate, cells, limit)
        moving = [name for name in moving_variables(rate) if name in axes]
        for name in moving:
            axes[name] = easiest_first(name, axes[name], scales[name])
        ends = {name: {name: "inf", f"1/{name}": "0"}.get(scales[name]) for name in moving}
        limits = {name: end for name, end in ends.items() if end} | dict(limit or {})
        is_sum = any(len(terms) > 1 for terms in rate.branches())
        return cls(Axes(axes), given.keys(), moving, limits, _roomy_dimension(given, learner, problem), is_sum)

    def few(self, values: Sequence[Any]) -> list[Any]:
        """Both ends. A sum is told from a product only with the middle too."""
        return list(dict.fromkeys([values[0], values[len(values) // 2 if self.is_sum else 0], values[-1]]))

    def along(self, variable: str) -> Axes:
        """The settings of one test. Another axis is at both ends where its product with this one is to be tested."""
        if variable in self.moving:
            crossed: Collection[str] = self.moving[: self.moving.index(variable)]
        else:
            crossed = self.given if variable == "eps" else ()

        def kept(name: str, values: Sequence[Any]) -> Sequence[Any]:
            if name == variable or name not in self.moving:
                return values
            return self.few(values) if name in crossed else values[:1]

        return Axes({name: kept(name, values) for name, values in self.axes.values.items()})


def _usual(rate: Rate, problem: object) -> dict[str, Sequence[Any]]:
    """Only in a built-in class is it known what these names mean."""
    ours = [name for name, owner in declared(problem).items() if _is_built_in(owner)]
    return {
        name: TOWARDS_A_HALF if rate.scale(name) == NOISE_SCALE else USUAL_VALUES[name]
        for name in moving_variables(rate)
        if name in USUAL_VALUES and name in ours
    }


def _is_built_in(owner: object) -> bool:
    return str(getattr(owner, "__module__", "")).startswith("altheory.problems.")


def are_sizes(values: Sequence[Any]) -> bool:
    """Whether a rate can hold them."""
    return all(isinstance(each, Real) and 0 <= float(each) < math.inf for each in values)


def check_values(name: str, values: Sequence[Any]) -> None:
    if not are_sizes(values):
        raise InputError(f"the values of {name} must be numbers of at least 0; for others, assert each in turn")


def easiest_first(name: str, values: Sequence[Any], scale: str) -> list[Any]:
    return [values[place] for place in np.argsort(hardness(scale, name, values))]


def _roomy_dimension(given: Mapping[str, Sequence[Any]], learner: object, problem: object) -> int | None:
    """A sparsity above d would mean no more than d, and the count would flatten as if the rate held."""
    if hasattr(problem, "default_d") or hasattr(learner, "default_d"):
        return None
    counts = [
        int(max(values))
        for name, values in given.items()
        if name in declared(problem) and all(isinstance(each, Integral) for each in values)
    ]
    return max((2 * count for count in counts if 5 < count <= MOST_COORDINATES), default=None)
