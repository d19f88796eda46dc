"""DKM's four counts, along ε, d and δ."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from altheory.bounds import Theorem, dkm
from altheory.driver import Claim, Finding, Lab, by_confidence, claim, in_stages, scaling, staged_scaling
from altheory.learners.dkm import DKM
from altheory.learners.query_rules import HalvingFilter, patience
from altheory.problems import Floats


def run(lab: Lab, d: int, levels: Floats, trials: int, delta: float = 0.1) -> pd.DataFrame:
    """One run passes every level, so it takes the R of the deepest."""
    return lab.simulate("dkm", d, levels, trials, params={"R": patience(d, levels[-1], delta)})


def along_eps(lab: Lab) -> pd.DataFrame:
    return run(lab, 10, np.logspace(-6, lab.pick(-100, -300), 7), lab.pick(200, 2000))


def grid(lab: Lab, low: int = 10, high: int = 100_000) -> pd.DataFrame:
    trials = lab.pick(
        {10: 400, 30: 200, 100: 100, 300: 80, 1000: 60}, {10: 2000, 100: 400, 1000: 100, 10_000: 60, 100_000: 50}
    )
    return pd.concat(run(lab, d, np.logspace(-3, lab.pick(-27, -15), 5), trials[d]) for d in trials if low <= d <= high)


def told_delta(lab: Lab) -> pd.DataFrame:
    """What it costs to ask for more confidence, which DKM buys with a larger R."""
    levels, trials = np.logspace(-3, -15, 5), lab.pick({4: 800, 12: 400, 36: 150}, {4: 4000, 20: 1000, 100: 400})
    # R is rounded up. At whole powers of e it is rounded alike, so it makes no staircase.
    deltas = np.exp([-4, -8, -16, -32, -64])
    return pd.concat(run(lab, d, levels, trials[d], delta).assign(delta=delta) for d in trials for delta in deltas)


def quantiles(lab: Lab, count: str) -> pd.DataFrame:
    """The count that 1 - δ of the trials stay within, each δ with its own R."""
    rows = lab.pick(200, 1000)
    tables = {delta: run(lab, 5, np.array([1e-3]), round(rows / delta), delta) for delta in (1 / 2, 1 / 16, 1 / 128)}
    return pd.concat(by_confidence(table, [delta], count) for delta, table in tables.items())


def literal(lab: Lab) -> pd.DataFrame:
    """The learner's own code on full vectors, so that a fault in it fails the theorem too."""
    levels = np.logspace(-2, -12, 4)
    return lab.simulate(
        "dkm", 4, levels, lab.pick(50, 300), params={"R": patience(4, levels[-1])}, engine="band", budget=20_000
    )


def standard_update(lab: Lab) -> pd.DataFrame:
    """It is slow, so it runs on a shallow range, where it arrives."""
    return lab.simulate("perceptron", 10, np.geomspace(1e-1, 1e-2, 5), 60, params={"query": "dkm", "R": 32})


def add_far_controls(rate: Claim, slower_in_d: str) -> None:
    @rate.control("DKM's filter with the standard update")
    def _(lab: Lab) -> Finding:
        return staged_scaling(lab, "Standard update", standard_update, rate.theorem, along="eps")

    @rate.control("The false rate with √d for d")
    def _(lab: Lab) -> Finding:
        return staged_scaling(lab, "DKM, along d", grid, rate.theorem, rate=slower_in_d, along="d")


def with_no_hidden_factor(lab: Lab, theorem: Theorem) -> Iterator[Finding]:
    """The labels for each dimension fall with d, ever more slowly.

    Over four decades no simple rate has that bend, and the nearest has a false term in d·log d. So the range of d is
    tested two decades at a time.
    """
    for low, high in lab.pick([(10, 1000)], [(10, 1000), (1000, 100_000)]):
        name = "The same, with no hidden factor" + lab.pick("", f", d from {low:,} to {high:,}")
        yield staged_scaling(lab, name, partial(grid, low=low, high=high), theorem, rate="d*log(1/eps)")


def theorem_3(theorem: Theorem) -> Claim:
    @claim(theorem)
    def rate(lab: Lab) -> Iterator[Finding]:
        yield staged_scaling(lab, "DKM, along ε", along_eps, theorem, along="eps")
        yield staged_scaling(lab, "DKM, on a grid of d and ε", grid, theorem)
        yield from with_no_hidden_factor(lab, theorem)
        yield staged_scaling(lab, "DKM, told δ", told_delta, theorem, along="delta")
        slowest = partial(quantiles, count=theorem.quantity)
        yield staged_scaling(lab, "The 1 − δ quantile", slowest, theorem, along="delta", precise_constant=False)
        if theorem is dkm.LABELS:
            yield staged_scaling(lab, "The literal learner, along ε", literal, theorem, along="eps")

    add_far_controls(rate, "sqrt(d)*log(1/eps)")
    rate.false_rate("d*log(1/eps)^0.73", along_eps, along="eps")
    rate.false_rate("d+log(1/eps)", grid)
    return rate


labels, errors, mistakes = map(theorem_3, (dkm.LABELS, dkm.ERRORS, dkm.MISTAKES))

labels.false_rate("d^0.67*log(1/eps)", grid, along="d")
labels.false_rate("sqrt(d)*log(d)*log(1/eps)", grid)
labels.false_rate("d*log(1/eps)*log(1/delta)^0.74", told_delta, along="delta")
labels.false_rate("d*(log(1/eps)+log(1/delta))", told_delta)
labels.false_rate("(d+log(1/delta))*log(1/eps)", told_delta)

# A larger R buys labels, and no more updates or errors. So along δ these two are false only from below.
for _count in (errors, mistakes):
    _count.false_rate("d^0.75*log(1/eps)", grid, along="d")
    _count.false_rate("d*log(1/eps)*log(1/delta)^0.26", told_delta, along="delta", bound="lower")


@claim(dkm.SAMPLES)
def samples(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "DKM, along ε", along_eps, dkm.SAMPLES, along="eps")
    yield staged_scaling(lab, "DKM, on a grid of d and ε", grid, dkm.SAMPLES)
    yield staged_scaling(lab, "With no logarithm, from both sides", along_eps, dkm.SAMPLES, rate="d/eps", bound="tight")


add_far_controls(samples, "sqrt(d)/eps*log(1/eps)")
samples.false_rate("d/eps*log(1/eps)", along_eps, along="eps", bound="lower")
samples.false_rate("d/eps^0.9915", along_eps, along="eps")
samples.false_rate("d^0.76/eps*log(1/eps)", grid, along="d")
samples.false_rate("d+log(1/eps)/eps", grid)


@labels.control("Never halving s")
@in_stages
def never_halving(lab: Lab) -> Finding:
    table = lab.simulate("dkm", 10, np.logspace(-2, -6, 5), 60, params={"R": 10**18})
    return scaling("A fixed band", table, dkm.LABELS, along="eps")


@labels.control("R=4 at d=100, which stalls")
def impatient(lab: Lab) -> Finding:
    table = lab.simulate("dkm", 100, np.logspace(-2, -6, 5), 40, params={"R": 4})
    return scaling("R=4", table, dkm.LABELS, along="eps")


class GrowingFilter(HalvingFilter):
    def observe(self, mistake: bool) -> None:
        before = self.band
        super().observe(mistake)
        if self.band < before:
            self.R += 4


class EverMorePatient(DKM):
    """Its k-th halving waits for about 4k labels, so it arrives, but with log² 1/ε of them."""

    def __init__(self, d: int, rng: np.random.Generator) -> None:
        super().__init__(d, rng)
        self.rule = GrowingFilter(d, 16)


@labels.control("R grows with each halving, which takes log² 1/ε labels")
@in_stages
def ever_more_patient(lab: Lab) -> Finding:
    """A reflection never raises the error, so the first dip is held."""
    table = lab.simulate(EverMorePatient, 3, np.logspace(-2, -10, 5), lab.pick(30, 200), reach="first")
    return scaling("A growing R", table, dkm.LABELS, along="eps")
