"""Thresholds with noiseless and with flipped labels."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from altheory.bounds import thresholds
from altheory.driver import Finding, Lab, claim, constant, in_stages, per_log, scaling, staged_scaling, together
from altheory.learners.thresholds import BinarySearch

LEVELS = np.logspace(-2, -14, 7)
LEARNERS = {"bisection": "binary-search", "QBC": "threshold-qbc", "CAL": "threshold-cal"}


class RepeatingSearch(BinarySearch):
    """Asks its k-th question k times before it goes on, so it needs log² 1/ε labels."""

    question, repeats = 1, 0

    def update(self, x: np.ndarray, y: int) -> None:
        self.repeats += 1
        if self.repeats == self.question:
            super().update(x, y)
            self.question, self.repeats = self.question + 1, 0


def noiseless(lab: Lab, learner: str = "binary-search") -> pd.DataFrame:
    return lab.simulate(learner, 1, LEVELS, lab.pick(300, 2000))


def passive(lab: Lab) -> pd.DataFrame:
    return lab.simulate("threshold-passive", 1, LEVELS, lab.pick(500, 2000))


@in_stages
def per_log_is(lab: Lab, name: str, that_of: str) -> Finding:
    return constant(name, per_log(noiseless(lab, LEARNERS[name])), thresholds.LABELS_PER_LOG[that_of])


@claim(thresholds.LABELS)
def labels(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Binary search", noiseless, thresholds.LABELS)
    yield staged_scaling(lab, "Passive learning", passive, thresholds.LABELS, rate="1/eps")
    tests = (per_log_is(lab, name, name) for name in LEARNERS)
    yield together("Labels for each unit of ln 1/ε, to 5%", tests)


@labels.control("Passive learning held to log 1/ε")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Passive learning", passive, thresholds.LABELS)


def repeating(lab: Lab) -> pd.DataFrame:
    """If even its first dips are too slow, so are the levels that it holds."""
    return lab.simulate(RepeatingSearch, 1, LEVELS, 15, reach="first")


@labels.control("A bisection that asks its k-th question k times")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Repeating search", repeating, thresholds.LABELS)


@labels.control("CAL held to the constant of bisection")
def _(lab: Lab) -> Finding:
    return per_log_is(lab, "CAL", "bisection")


labels.false_rate("log(1/eps)^0.75", noiseless, bound="upper")
labels.false_rate("log(1/eps)^1.27", noiseless, bound="lower")
labels.false_rate("1/eps^0.935", passive, bound="upper")
labels.false_rate("1/eps^1.065", passive, bound="lower")


def grid(lab: Lab) -> pd.DataFrame:
    noise = {"eta": (0.1, 0.25, 0.35, 0.4, 0.43)}
    return lab.simulate("noisy-bisection", 1, np.logspace(-12, -100, 9), lab.pick(500, 10_000), vary=noise)


@in_stages
def at_the_floor(lab: Lab, name: str, table: Callable[[Lab], pd.DataFrame]) -> Finding:
    return constant(name, per_log(table(lab)) * math.log(2), thresholds.labels_per_halving(0.1))


@claim(thresholds.BOUNDED_NOISE)
def bounded_noise(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Noisy bisection", grid, thresholds.BOUNDED_NOISE)
    yield at_the_floor(
        lab, "Labels for each halving are at the floor, to 5%", lambda lab: grid(lab).query("eta == 0.1")
    )


@bounded_noise.control("Plain binary search, which one flip misleads for ever")
def _(lab: Lab) -> Finding:
    table = lab.simulate("binary-search", 1, LEVELS, 20, problem="flipped-thresholds", budget=300)
    return scaling("Binary search", table, thresholds.BOUNDED_NOISE)


@bounded_noise.control("The false rate with 1/(1−2η) for its square")
def _(lab: Lab) -> Finding:
    return staged_scaling(lab, "Along η", grid, thresholds.BOUNDED_NOISE, rate="log(1/eps)/(1-2*eta)", along="eta")


@bounded_noise.control("A learner that is shown the labels before they are flipped")
def _(lab: Lab) -> Finding:
    return at_the_floor(lab, "Labels for each halving", noiseless)


bounded_noise.false_rate("log(1/eps)^0.73/(1-2*eta)^2", grid, along="eps")
bounded_noise.false_rate("log(1/eps)/(1-2*eta)^1.6", grid, along="eta")
bounded_noise.false_rate("log(1/eps)+1/(1-2*eta)^2", grid)
