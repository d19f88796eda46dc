"""The modified Perceptron: each update of the literal learner, and its mistakes in depth."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds import reflection
from altheory.driver import (
    Finding,
    Lab,
    always,
    by_confidence,
    claim,
    constant,
    in_stages,
    labelled_steps,
    per_log,
    probability,
    scaling,
    staged_scaling,
    together,
)
from altheory.experiments.sphere import turned
from altheory.learners.dkm import ModifiedPerceptron
from altheory.learners.perceptron import Perceptron
from altheory.problems import Floats
from altheory.problems.sphere import Sphere

ROUNDING = 1e-12
DELTAS = (1 / 2, 1 / 16, 1 / 128)


class Projecting(ModifiedPerceptron):
    def corrected(self, x: Floats, y: int) -> Floats:
        return self.weights - float(self.weights @ x) * x


def residuals(rng: np.random.Generator, learner: type[Perceptron], d: int) -> dict[str, Any]:
    """How far each update is from the two identities."""
    problem = Sphere(d, rng)
    u = problem.target
    updates = (step for step in labelled_steps(learner(d, rng.spawn(1)[0], "dkm"), problem) if step.is_update)
    steps = list(itertools.islice(updates, 1, 4 * d))
    return {
        "length": [np.linalg.norm(step.after) - 1 for step in steps],
        "gain": [u @ (step.after - step.before) - 2 * abs(step.before @ step.x * (u @ step.x)) for step in steps],
    }


def identities(lab: Lab, learner: type[Perceptron]) -> Iterator[Finding]:
    runs = [lab.measure(residuals, lab.pick(8, 80), learner=learner, d=d) for d in (2, 3, 10, 30)]
    for key, name in {"length": "The length stays 1", "gain": "u·v rises by 2|v·x||u·x|"}.items():
        yield always(name, np.abs(np.concatenate([run[key].ravel() for run in runs])) < ROUNDING, cases="updates")


@claim(reflection.INVARIANTS)
def invariants(lab: Lab) -> Iterator[Finding]:
    return identities(lab, ModifiedPerceptron)


invariants.control("A factor of 1 for 2")(lambda lab: identities(lab, Projecting))


def first_updates(rng: np.random.Generator, d: int, theta: float, band: float) -> dict[str, Any]:
    """The factors on 1 - cos θ of independent updates from angle θ, on mistakes within the band."""
    problem, learner = Sphere(d, rng), ModifiedPerceptron(d, rng.spawn(1)[0])
    u, v = problem.target, turned(problem, theta)
    learner.weights = v
    factors: list[float] = []
    while len(factors) < 100:
        points = problem.draw(400) if band >= 1 else problem.draw_in_band(v, band, 400)
        labels = problem.label(points)
        wrong = labels * (points @ v) < 0
        after = [learner.corrected(x, y) for x, y in zip(points[wrong], labels[wrong], strict=True)]
        factors += [float((1 - u @ each) / (1 - u @ v)) for each in after]
    return {"factor": factors[:100]}


def contracts(lab: Lab, factor: Callable[[int], float], band: Callable[[int, float], float], share: float) -> Finding:
    def test(d: int, theta: float) -> Finding:
        factors = lab.measure(first_updates, lab.pick(4, 40), d=d, theta=theta, band=band(d, theta))["factor"]
        return probability(f"d={d}, θ={theta:g}", factors <= factor(d), at_least=share)

    return together("The share that contracts", itertools.starmap(test, itertools.product((3, 30, 300), (0.3, 1.5))))


@claim(reflection.CONTRACTION)
def contraction(lab: Lab) -> Finding:
    return contracts(lab, reflection.contraction, lambda d, theta: 1, 1 / 3)


@contraction.control("The false factor 1 − 1/50, with no d")
def _(lab: Lab) -> Finding:
    return contracts(lab, lambda d: reflection.contraction(1), lambda d, theta: 1, 1 / 3)


@contraction.control("The false claim that every update contracts")
def _(lab: Lab) -> Finding:
    return contracts(lab, reflection.contraction, lambda d, theta: 1, 1)


def along_eps(lab: Lab, d: int, trials: int) -> pd.DataFrame:
    return lab.simulate("modified-perceptron", d, np.logspace(-6, lab.pick(-100, -300), 7), trials)


def deep(lab: Lab) -> pd.DataFrame:
    return along_eps(lab, 10, 200)


def grid(lab: Lab) -> pd.DataFrame:
    trials = lab.pick({10: 400, 30: 200, 100: 100, 300: 60}, {10: 2000, 100: 400, 1000: 100, 10_000: 60})
    return pd.concat(lab.simulate("modified-perceptron", d, np.logspace(-3, -27, 5), trials[d]) for d in trials)


def quantiles(lab: Lab, d: int, eps: list[float], rows: int) -> pd.DataFrame:
    """The learner is not told δ, so its count at δ is the one that 1 - δ of the trials stay within."""
    trials = round(lab.pick(rows, 2 * rows) * sum(1 / delta for delta in DELTAS))
    return by_confidence(lab.simulate("modified-perceptron", d, eps, trials), DELTAS, "mistakes")


def along_delta(lab: Lab) -> pd.DataFrame:
    return quantiles(lab, 3, [0.05], 6000)


def delta_and_eps(lab: Lab) -> pd.DataFrame:
    return quantiles(lab, 3, [1e-1, 1e-4, 1e-16], 700)


def delta_and_d(lab: Lab) -> pd.DataFrame:
    """At d = 3, 9 and 30 the cost of δ would just double twice, which the rule takes for a staircase."""
    return pd.concat([along_delta(lab), *(quantiles(lab, d, [0.05], 1000) for d in (7, 30))])


@in_stages
def exact(lab: Lab, d: int, trials: int) -> Finding:
    counts = per_log(along_eps(lab, d, trials), "mistakes")
    return constant(f"d={d}", counts, reflection.mistakes_per_log(d), within=0.02)


@claim(reflection.MISTAKES)
def mistakes(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Along ε", deep, reflection.MISTAKES)
    yield staged_scaling(lab, "On a grid of d and ε", grid, reflection.MISTAKES)
    for name, table in {"Along δ, at three ε": delta_and_eps, "Along δ, at three d": delta_and_d}.items():
        yield staged_scaling(lab, name, table, reflection.MISTAKES, along="delta", precise_constant=False)

    cases = {2: 1000, 3: 500, 10: 200, 100: 20}
    yield together("Mistakes for each unit of ln 1/ε, to 2%", (exact(lab, *case) for case in cases.items()))


@mistakes.control("The standard update")
def _(lab: Lab) -> Finding:
    return scaling("Perceptron", lab.simulate("perceptron", 10, np.geomspace(1e-1, 1e-2, 5), 60), reflection.MISTAKES)


@mistakes.control("The false rate with √d for d")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Along d", grid, reflection.MISTAKES, rate="sqrt(d)*log(1/eps)", along="d")


mistakes.false_rate("d^0.74*log(1/eps)", grid, along="d")
mistakes.false_rate("d*log(1/eps)^0.73", deep, along="eps")
mistakes.false_rate("d*(log(1/eps)+log(1/delta)^1.3)", along_delta, along="delta", bound="lower")
mistakes.false_rate("d+log(1/eps)", grid)
# δ adds less than its term allows, so its products with ε and with d are false only from below.
mistakes.false_rate("d*log(1/eps)*log(1/delta)", delta_and_eps, along="eps", bound="lower")
mistakes.false_rate("d*log(1/delta)", delta_and_d, along="d", bound="lower")
