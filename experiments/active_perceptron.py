"""The Active-Perceptron under noise, along ε, d and η."""

from collections.abc import Iterable, Iterator

import pandas as pd

from altheory.bounds.later_learners import ACTIVE_PERCEPTRON
from altheory.driver import Finding, Lab, claim, scaling, staged_scaling

LEVELS = [2.0**-k for k in (12, 20, 30, 44, 64)]


def noisy(lab: Lab, d: int | list[int], eps: float | Iterable[float], trials: int, eta: float) -> pd.DataFrame:
    """Even flips, whose rate the learner is told."""
    options = {"params": {"eta": eta}, "problem": "noisy-sphere", "problem_params": {"eta": eta}}
    return lab.simulate("active-perceptron", d, eps, trials, **options).assign(eta=eta)


def by_noise(lab: Lab, d: int | list[int], eps: float | Iterable[float], rates: list[float]) -> pd.DataFrame:
    return lab.simulate("active-perceptron", d, eps, lab.pick(72, 100), problem="noisy-sphere", vary={"eta": rates})


def halvings(first: int, last: int, step: int) -> list[float]:
    """An epoch halves the error, so levels a whole number of halvings apart see no staircase."""
    return [2.0**-k for k in range(first, last + 1, step)]


def deep(lab: Lab) -> pd.DataFrame:
    return noisy(lab, 10, lab.pick(halvings(10, 100, 15), halvings(10, 310, 50)), lab.pick(64, 400), eta=0.2)


def d_by_eps(lab: Lab) -> pd.DataFrame:
    return noisy(lab, lab.pick([10, 20, 50, 100], [10, 30, 100, 300, 1000]), LEVELS, lab.pick(64, 100), eta=0.1)


def eta_by_eps(lab: Lab) -> pd.DataFrame:
    rates = lab.pick([0.1, 0.3, 0.4, 0.45], [0.1, 0.3, 0.4, 0.45, 0.475])
    return by_noise(lab, 3, LEVELS, rates)


def d_by_eta(lab: Lab) -> pd.DataFrame:
    dimensions = lab.pick([3, 7, 16], [4, 8, 16, 32, 64])
    return by_noise(lab, dimensions, 2.0**-40, [0.1, 0.3, 0.4])


@claim(ACTIVE_PERCEPTRON)
def labels(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Flips at η=0.2, along ε", deep, ACTIVE_PERCEPTRON, along="eps")
    yield staged_scaling(lab, "Flips at η=0.1, on a grid of d and ε", d_by_eps, ACTIVE_PERCEPTRON)
    yield staged_scaling(lab, "Flips, on a grid of η and ε", eta_by_eps, ACTIVE_PERCEPTRON)
    yield staged_scaling(lab, "Flips, on a grid of d and η", d_by_eta, ACTIVE_PERCEPTRON)
    if lab.profile == "full":  # uneven noise has no reduced engine
        noise = {"problem": "noisy-sphere", "problem_params": {"noise": "bounded", "eta": 0.2}}
        uneven = lab.simulate("active-perceptron", 5, halvings(8, 40, 8), 64, params={"eta": 0.2}, **noise)
        yield scaling("Uneven noise of at most 0.2, along ε", uneven, ACTIVE_PERCEPTRON, along="eps")


@labels.control("A learner that is told there is no noise")
def unaware(lab: Lab) -> Finding:
    options = {"problem": "noisy-sphere", "problem_params": {"eta": 0.4}, "steps": 3000}
    table = lab.simulate("active-perceptron", 10, halvings(8, 16, 4), 30, **options)
    return scaling("Told η=0, at η=0.4", table, ACTIVE_PERCEPTRON, along="eps")


@labels.control("The false rate with √d for d")
def root_of_d(lab: Lab) -> Finding:
    return staged_scaling(lab, "Along d", d_by_eps, ACTIVE_PERCEPTRON, rate="sqrt(d)*log(1/eps)", along="d")


@labels.control("The false rate with 1/(1−2η) unsquared")
def unsquared(lab: Lab) -> Finding:
    return staged_scaling(lab, "Along η", eta_by_eps, ACTIVE_PERCEPTRON, rate="d*log(1/eps)/(1-2*eta)", along="eta")


labels.false_rate("d*log(1/eps)^0.73/(1-2*eta)^2", d_by_eps, along="eps")
labels.false_rate("d^0.73*log(1/eps)/(1-2*eta)^2", d_by_eps, along="d")
labels.false_rate("d*log(1/eps)/(1-2*eta)^1.68", eta_by_eps, along="eta")
labels.false_rate("(d+log(1/eps))/(1-2*eta)^2", d_by_eps)
labels.false_rate("(d+1/(1-2*eta)^2)*log(1/eps)", d_by_eta)
labels.false_rate("d*(log(1/eps)+1/(1-2*eta)^2)", eta_by_eps)
