"""The floor under every learner, and a learner that attains its rate."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds import opt
from altheory.core.recipes import built_in
from altheory.driver import (
    Abilities,
    Finding,
    Lab,
    claim,
    constant,
    in_stages,
    probability,
    scaling,
    series,
    staged_scaling,
    together,
)
from altheory.problems import Floats
from altheory.problems.sphere import Sphere

DEPTH = 1e-6
# The learners that come within a bit of the floor, each with a d, an ε and the trials that tell it from the floor.
CLOSEST = {"bisection": (3, 1e-3, 3000), "uncertainty": (4, 1e-2, 400)}
# Where bisection attains the chance of success itself.
EXACT = (2, 9e-4, 30_000)
POOL, STREAM = 200, 20_000


def error_after(rng: np.random.Generator, name: str, d: int, labels: int) -> dict[str, float]:
    """The literal learner's error once it has had these labels, or has asked for no more."""
    problem, learner = Sphere(d, rng), built_in("learner")[name](d, rng.spawn(1)[0])
    protocols = Abilities.of(learner).protocols

    def queries() -> Iterator[Floats]:
        for _ in range(max(STREAM // POOL, labels)):
            if "membership" in protocols:
                yield learner.propose()
            elif "stream" in protocols:
                yield from filter(learner.query, problem.draw(POOL))
            else:
                pool = problem.draw(POOL)
                yield from pool[list(learner.select(pool, 1))]

    for x in islice(queries(), labels):
        learner.update(x, int(problem.label(x[None])[0]))
    return {"error": problem.error(learner)}


def successes(lab: Lab, name: str, d: int, eps: float, trials: int) -> tuple[str, np.ndarray, float]:
    """With the most labels for which 2^L·μ is at most 1/2: a title, whether each run ends within ε, and 2^L·μ."""
    labels = math.floor(opt.LABELS.evaluate(d=d, eps=eps, delta=0.5))
    errors = lab.measure(error_after, trials, name=name, d=d, labels=labels)["error"]
    return f"{name}, d={d}, ε={eps:g} after {labels} labels", errors <= eps, opt.chance_of_success(d, eps, labels)


@in_stages
def ends_within(lab: Lab, name: str, d: int, eps: float, trials: int, share: float = 1) -> Finding:
    """The theorem in its own form, or with a ``share`` of its chance, which is false."""
    title, succeeded, most = successes(lab, name, d, eps, trials)
    return probability(title, succeeded, at_most=share * most)


@in_stages
def meets_the_chance(lab: Lab) -> Finding:
    """On the circle no label of bisection's is wasted, so the bound has nothing to spare."""
    title, succeeded, most = successes(lab, "bisection", *EXACT)
    return constant(f"The chance is 2^L·μ, to 5%, for {title}", succeeded, most)


@in_stages
def under_the_floor(
    lab: Lab, /, name: str, d: int, eps: float, trials: int, raised: int = 0, **options: Any
) -> Finding:
    """With the most labels for which the theorem allows success at most half the time, is it that rare?

    A floor that is ``raised`` by some labels is false.
    """
    # The first dip below ε can gain one bit, so L labels are held to the bound for L + 1.
    labels = math.floor(opt.LABELS.evaluate(d=d, eps=eps, delta=0.5)) - 1
    table = lab.simulate(name, d, eps, trials, budget=labels, reach="first", **options)
    succeeded = table["reached"] & (table["labels"] <= labels)
    title = f"{name}, d={d}, ε={eps:g} in {labels} labels"
    return probability(title, succeeded, at_most=opt.chance_of_success(d, eps, labels + 1 - raised))


def bisection(lab: Lab) -> pd.DataFrame:
    """Each round halves the error, so levels a whole number of halvings apart meet its staircase in step."""
    trials = lab.pick({5: 200, 15: 60, 45: 50}, {5: 800, 15: 400, 45: 100, 135: 60, 300: 50})
    return pd.concat(lab.simulate("bisection", d, 0.5 ** np.arange(12, 41, 7), trials[d]) for d in trials)


@claim(opt.LABELS)
def labels(lab: Lab) -> Iterator[Finding]:
    learners = lab.learners_for("sphere", 3, DEPTH)
    cases = {name: CLOSEST.get(name, (3, DEPTH, lab.pick(16, 200))) for name in learners}
    name = f"None of the {len(learners)} built-in learners for the sphere beats the floor"
    yield together(name, (under_the_floor(lab, learner, *case) for learner, case in cases.items()))
    again = lab.pick(["bisection", "dkm", "modified-perceptron", "perceptron"], lab.learners_for("sphere", 10, DEPTH))
    yield together(
        f"Nor do {len(again)} of them at d=10", (under_the_floor(lab, each, 10, DEPTH, 50) for each in again)
    )

    yield together(
        "After L labels, each ends within ε with a chance of at most 2^L·μ",
        (ends_within(lab, each, 3, 0.014, 1000 if each == "bisection" else 200) for each in learners),
    )
    yield meets_the_chance(lab)
    yield attained(lab)


@in_stages
def attained(lab: Lab) -> Finding:
    table = bisection(lab)
    finding = scaling("Bisection attains the rate", table, opt.LABELS, bound="tight")
    d, levels = table["d"].max(), table["eps"].unique()
    floor = series(f"the floor, d={d}", levels, [opt.LABELS.evaluate(d=d, eps=eps) for eps in levels], style="bound")
    along_eps, along_d = finding.charts
    return replace(finding, charts=(replace(along_eps, series=(*along_eps.series[:-1], floor)), along_d))


class Leaky(Sphere):
    """Its stream gives the target away: every point is the target itself."""

    # The error is still that on the whole sphere.
    error = Sphere.error

    def draw(self, n: int) -> Floats:
        return np.tile(self.target, (n, 1))


@labels.control("A learner that is shown the target")
def _(lab: Lab) -> Finding:
    return under_the_floor(lab, "perceptron", 10, DEPTH, 40, problem=Leaky)


@labels.control("A floor one label higher")
def _(lab: Lab) -> Finding:
    return under_the_floor(lab, "bisection", *CLOSEST["bisection"], raised=1)


@labels.control("A chance of 0.9·2^L·μ")
def _(lab: Lab) -> Finding:
    return ends_within(lab, "bisection", *EXACT, share=0.9)


@labels.control("The false floor d²·log 1/ε")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Bisection, along d", bisection, opt.LABELS, rate="d^2*log(1/eps)", along="d")


labels.false_rate("d^1.4*log(1/eps)", bisection, along="d")
labels.false_rate("d*log(1/eps)^1.5", bisection, along="eps")
labels.false_rate("d+log(1/eps)", bisection, bound="upper")
