"""A disagreement-based learner on the noise that sets the floor, with the best error fixed or shrinking with ε."""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds.open_problems import AGNOSTIC
from altheory.bounds.theorem import DELTA
from altheory.core.arrays import Floats
from altheory.core.recipes import built_in
from altheory.driver import Finding, Lab, claim, probability, staged_scaling
from altheory.experiments.agnostic import noisy_line, right_after

CELLS = 16
NU_OVER_EPS = 4
# With ν/ε fixed, this is what is left of the theorem's rate.
IN_STEP = "log(1/eps)*log(log(1/eps))"
# Buys so many labels between the outer edges, and counts the positive and the negative ones in each cell.
Oracle = Callable[[Floats, int], tuple[Any, Any]]


def learn(rng: np.random.Generator, ask: Oracle, eps: float) -> tuple[float, int]:
    """A threshold, and the labels that it took. Each round draws twice as many points, and labels those in dispute.

    Two thresholds differ only on the points between them. So the fewer those are, the sooner one is surely worse.
    """
    low, high, labels = 0.0, 1.0, 0
    first = 32 * 2 ** rng.random()  # or the labels would rise in stairs
    for k in count(1):
        points, edges = round(first * 2**k), np.linspace(low, high, CELLS + 1)
        bought = int(rng.binomial(points, high - low))
        plus, minus = ask(edges, bought)
        labels += bought
        mistakes, to_the_left = np.append(0, (plus - minus).cumsum()), np.append(0, (plus + minus).cumsum())
        best, nats = mistakes.argmin(), math.log(CELLS * k * (k + 1) / DELTA)
        slack = np.sqrt(2 * nats * np.abs(to_the_left - to_the_left[best]))  # Hoeffding
        survivors = np.flatnonzero(mistakes - mistakes[best] <= slack)
        if (slack.max() + nats) / points <= eps:
            break
        # The best threshold of all may lie in the cell beyond the last survivor.
        low, high = edges[max(survivors[0] - 1, 0)], edges[min(survivors[-1] + 1, CELLS)]
    return float(edges[best]), labels


def by_disagreement(rng: np.random.Generator, eps: float, nu: float | None = None, lax: float = 1) -> dict[str, float]:
    """With no ``nu``, the best error shrinks in step with ε. The learner aims at ``lax`` times ε."""
    problem = noisy_line(rng, nu or NU_OVER_EPS * eps, eps, True)
    threshold, labels = learn(rng, problem.count_labels, lax * eps)
    return {"labels": labels, "success": problem.excess(threshold - problem.target) <= eps}


def passive(rng: np.random.Generator, eps: float) -> dict[str, float]:
    """The labels from which the empirical minimiser stays within ε. It is even told where to look."""
    nu = NU_OVER_EPS * eps
    problem, edges = noisy_line(rng, nu, eps, True), np.array([0, *np.linspace(0.5 - nu, 0.5 + nu, CELLS + 1), 1])
    sums, seen, needed = np.zeros(len(edges) - 1), 0, 0
    while seen < 100 * nu / eps**2:
        plus, minus = problem.count_labels(edges, seen // 2 + 1)
        sums, seen = sums + plus - minus, seen + seen // 2 + 1
        if problem.excess(edges[np.append(0, sums.cumsum()).argmin()] - problem.target) > eps:
            needed = seen
    return {"labels": needed + 1}


def in_step(lab: Lab, trial: Callable[..., Any] = by_disagreement, trials: int = 80, **params: float) -> pd.DataFrame:
    levels = 0.5 ** np.array([12, 18, 28, 42])
    return lab.simulate(trial, trials=lab.pick(trials, 4 * trials), vary={"eps": levels}, params=params)


def grid(lab: Lab) -> pd.DataFrame:
    vary = {"eps": [1e-4, 4e-6, 2e-7, 1e-8], "nu": [0.008, 0.04, 0.2]}
    return lab.simulate(by_disagreement, trials=lab.pick(160, 640), vary=vary)


@claim(AGNOSTIC)
def upper(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "On a grid of ν and ε", grid, AGNOSTIC, precise_constant=False)
    yield staged_scaling(lab, f"With ν={NU_OVER_EPS}ε", in_step, AGNOSTIC, rate=IN_STEP)


@upper.control(f"Passive learning, with ν={NU_OVER_EPS}ε")
def passive_in_step(lab: Lab) -> Finding:
    return staged_scaling(lab, "Passive", lambda lab: in_step(lab, passive, 400), AGNOSTIC, rate=IN_STEP)


@upper.control("The learner stopped early, which keeps the rate but not the error")
def stops_early(lab: Lab) -> Finding:
    return staged_scaling(lab, "Aiming at 64ε", lambda lab: in_step(lab, lax=64), AGNOSTIC, rate=IN_STEP)


@upper.control("CAL, which trusts every label")
def cal(lab: Lab) -> Finding:
    factory = built_in("learner")["threshold-cal"]
    right = lab.measure(right_after, 40, factory=factory, labels=200, nu=0.1, eps=0.002, worst=True)["right"]
    return probability("CAL ends within ε", right, at_least=1 - DELTA)


upper.false_rate("nu^2/eps^1.75", grid, along="eps")
upper.false_rate("nu^2.25/eps^2", grid, along="nu")
upper.false_rate("log(1/eps)^0.5", in_step)
