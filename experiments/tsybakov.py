"""Thresholds under noise that fades to a fair coin at the target."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from altheory.bounds.thresholds import TSYBAKOV
from altheory.driver import Finding, Lab, claim, staged_scaling
from altheory.problems.thresholds import TsybakovThresholds

# ε^-(2-1/κ) labels means that n labels make 1/ε grow as n^(κ/(2κ-1)), which is the easier to measure.
PASSIVE = replace(TSYBAKOV, quantity="1/excess", direction="tight", rate="n^(2/3)")
SIZES = (10**3, 10**4, 10**5, 10**6, 10**7)


def active(lab: Lab, kappa: float = 2) -> pd.DataFrame:
    """At κ=2 its first grid already holds a threshold within 1e-3, so the rate starts below that."""
    trials = lab.pick(200 if kappa >= 2 else 120, 600)
    return lab.simulate("a-squared", 1, np.logspace(-4, -13, 10), trials, problem_params={"kappa": kappa})


def least_empirical_error(rng: np.random.Generator, n: int) -> dict[str, float]:
    """Passive learning: of √n evenly spaced thresholds, the one that does best on n random labelled points."""
    problem, edges = TsybakovThresholds(1, rng, kappa=2), np.linspace(0, 1, math.isqrt(n))
    plus, minus = problem.count_labels(edges, n)
    best = edges[np.concatenate(((0,), (plus - minus).cumsum())).argmin()]
    return {"excess": problem.excess(best - problem.target)}


def passive(lab: Lab) -> pd.DataFrame:
    runs = {n: lab.measure(least_empirical_error, lab.pick(2500, 10_000), n=n)["excess"] for n in SIZES}
    table = pd.concat(pd.DataFrame({"n": n, "1/excess": 1 / run}).rename_axis("trial") for n, run in runs.items())
    return table.reset_index()


@claim(TSYBAKOV)
def tsybakov(lab: Lab) -> Iterator[Finding]:
    for kappa in (1.5, 2):
        table, power = partial(active, kappa=kappa), f"1/eps^{2 - 2 / kappa:.4g}"
        test = partial(staged_scaling, lab, table=table, theorem=TSYBAKOV, precise_constant=False)
        yield test(f"A² at κ={kappa}, from above", rate=f"{power}*log(1/eps)")
        yield replace(test(f"A² at κ={kappa}, from below", rate=power, bound="lower"), charts=())
    yield staged_scaling(lab, "Passive learning at κ=2: 1/excess error against labels", passive, PASSIVE)


@tsybakov.control("Passive learning held to the active rate")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Passive learning", passive, PASSIVE, rate="n")


@tsybakov.control("Passive learning held to n^0.87")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Passive learning", passive, PASSIVE, rate="n^0.87")


@tsybakov.control("A² held to log 1/ε, the rate under bounded noise")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "A² at κ=2", active, TSYBAKOV, rate="log(1/eps)")


tsybakov.false_rate("1/eps^0.87", active)
tsybakov.false_rate("1/eps^0.775", partial(active, kappa=1.5), bound="lower")
