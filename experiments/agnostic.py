"""The floor ν²/ε², on thresholds where a stretch of the line is a nearly fair coin."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds.theorem import DELTA
from altheory.bounds.thresholds import AGNOSTIC, coin_floor
from altheory.core.recipes import Factory, built_in
from altheory.driver import Abilities, Finding, Lab, claim, in_stages, probability, scaling, staged_scaling, together
from altheory.learners.agnostic import ASquared
from altheory.problems.thresholds import CoinThresholds, FlippedThresholds, Thresholds

WALKS = 400
# The wrong end of the stretch has this many times ε of excess error, so even its middle is not good enough.
STAKE = 4
# A stream learner may look at this many points for each label of its budget.
POINTS_PER_LABEL = 20


def coin_bias(nu: float, eps: float, stake: float = STAKE) -> float:
    return stake * eps / (2 * nu)


def noisy_line(rng: np.random.Generator, nu: float, eps: float, worst: bool) -> Thresholds:
    return CoinThresholds(1, rng, nu=nu, bias=coin_bias(nu, eps)) if worst else FlippedThresholds(1, rng, eta=nu)


def walds_lead(nu: float, eps: float, delta: float) -> int:
    """The lead at which Wald's test stops. It is set for the faintest coin whose wrong end costs ε."""
    return math.ceil(math.log((1 - delta) / delta) / (2 * math.atanh(coin_bias(nu, eps, stake=1))))


def sequential_tests(rng: np.random.Generator, nu: float, eps: float, stake: float = STAKE) -> dict[str, Any]:
    """Runs of Wald's test of the coin. No learner that is wrong as rarely uses fewer labels on average."""
    problem, lead = CoinThresholds(1, rng, nu=nu, bias=coin_bias(nu, eps, stake)), walds_lead(nu, eps, DELTA)
    chance = problem.chance_of_plus(np.array([0.5 - nu, 0.5 + nu]))[0]
    sums, labels, running = np.zeros(WALKS, int), np.zeros(WALKS), np.arange(WALKS)
    while len(running):
        # No run can stop sooner than this, so that many labels are drawn at once.
        stride = lead - np.abs(sums[running])
        sums[running] += 2 * rng.binomial(stride, chance) - stride
        labels[running] += stride
        running = running[np.abs(sums[running]) < lead]
    return {"labels": labels, "right": np.sign(sums) == problem.side}


def a_squared_until_sure(rng: np.random.Generator, nu: float, eps: float, worst: bool = True) -> dict[str, Any]:
    """The labels until every surviving threshold is within ε. A lucky guess along the way does not count."""
    problem, learner, labels = noisy_line(rng, nu, eps, worst), ASquared(1, rng.spawn(1)[0]), 0
    while problem.excess(learner.edges - problem.target).max() > eps and labels < 2**60:
        labels += learner.wanted
        plus, minus = problem.count_labels(learner.edges, learner.wanted)
        learner.absorb((plus - minus).astype(float), learner.wanted)
    return {"labels": labels}


class MajorityVote:
    """Asks in the middle of the stretch, and takes the end that most answers favour. No fixed budget does better."""

    def __init__(self, d: int, rng: np.random.Generator, nu: float) -> None:
        self.nu, self.votes = nu, 0

    @property
    def threshold(self) -> float:
        return 0.5 - self.nu if self.votes > 0 else 0.5 + self.nu

    def propose(self) -> np.ndarray:
        return np.array([0.5])

    def update(self, x: np.ndarray, y: int) -> None:
        self.votes += y


def right_after(
    rng: np.random.Generator, factory: Factory, labels: int, nu: float, eps: float, worst: bool
) -> dict[str, bool]:
    """Is the hypothesis within ε once the labels are spent? One that only passed by on the way does not count."""
    problem = noisy_line(rng, nu, eps, worst)
    learner = factory(1, rng.spawn(1)[0], **({"nu": nu} if factory is MajorityVote else {}))
    if "membership" in Abilities.of(learner).protocols:
        for _ in range(labels):
            x = learner.propose()
            learner.update(x, int(problem.label(x[None])[0]))
    else:
        points = problem.draw(POINTS_PER_LABEL * labels)
        stream = zip(points, problem.label(points).tolist(), strict=True)
        for x, y in islice(((x, y) for x, y in stream if learner.query(x)), labels):
            learner.update(x, y)
    return {"right": problem.error(learner) <= eps}


@in_stages
def falls_short(
    lab: Lab, name: str, factory: Factory, trials: int, nu: float, eps: float, *, floors: int = 1, worst: bool = True
) -> Finding:
    labels = int(floors * coin_floor(coin_bias(nu, eps), DELTA))
    right = lab.measure(right_after, trials, factory=factory, labels=labels, nu=nu, eps=eps, worst=worst)["right"]
    return probability(f"{name}, right after {labels} labels at ν={nu:g}, ε={eps:g}", right, at_most=1 - DELTA)


def none_beats_the_floor(lab: Lab) -> Finding:
    names = lab.learners_for("coin-thresholds", 1, 1e-3)
    cases = list(product((0.1, 0.04), lab.pick((0.005, 0.0025), (0.005, 0.001))))
    tests = (
        falls_short(lab, name, built_in("learner")[name], lab.pick(24, 200), nu, eps)
        for name in names
        for nu, eps in cases
    )
    return together(f"None of the {len(names)} built-in learners that apply beats the floor", tests)


def grid(
    lab: Lab, run: Callable[..., Any], trials: int, nus: Iterable[float], levels: Iterable[float], **options: Any
) -> pd.DataFrame:
    def cell(nu: float, eps: float) -> pd.DataFrame:
        columns = lab.measure(run, trials, nu=nu, eps=eps, **options)
        rows = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
        return rows.assign(nu=nu, eps=eps).rename_axis("trial").reset_index()

    return pd.concat(cell(nu, eps) for nu, eps in product(nus, levels))


def wald(lab: Lab) -> pd.DataFrame:
    """No two cells have the same ν/ε, or they would repeat the same walks."""
    return grid(lab, sequential_tests, lab.pick(1, 20), (0.24, 0.12, 0.05, 0.02), (1.5e-3, 7e-4, 3e-4, 1e-4))


def a_squared(lab: Lab, worst: bool = True) -> pd.DataFrame:
    """Its batches double, so levels a whole number of halvings apart see no staircase."""
    return grid(lab, a_squared_until_sure, lab.pick(12, 200), [0.1], [2.0**-k for k in range(7, 24, 4)], worst=worst)


@claim(AGNOSTIC)
def agnostic(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Wald's sequential test", wald, AGNOSTIC)
    faint = lab.measure(sequential_tests, lab.pick(3, 10), nu=0.2, eps=2e-3, stake=1.5)["right"]
    yield probability("It is right often enough, even where the wrong end costs only 1.5ε", faint, at_least=1 - DELTA)
    yield staged_scaling(lab, "A², until it is sure", a_squared, AGNOSTIC, along="eps")
    yield none_beats_the_floor(lab)
    yield falls_short(lab, "The majority vote", MajorityVote, lab.pick(1000, 4000), 0.2, 0.02)


@agnostic.control("Random flips with the same best error, which are not the worst noise")
def _(lab: Lab) -> Finding:
    return scaling("A²", a_squared(lab, worst=False), AGNOSTIC, along="eps")


@agnostic.control("Noisy bisection held to the floor under random flips")
def _(lab: Lab) -> Finding:
    return falls_short(lab, "Noisy bisection", built_in("learner")["noisy-bisection"], 800, 0.1, 0.005, worst=False)


@agnostic.control("A floor four times as high")
def _(lab: Lab) -> Finding:
    return falls_short(lab, "The majority vote", MajorityVote, 600, 0.2, 0.02, floors=4)


agnostic.false_rate("nu/eps^2", wald, along="nu")
agnostic.false_rate("nu^1.73/eps^2", wald, along="nu")
agnostic.false_rate("nu^2/eps^2.27", wald, along="eps")
agnostic.false_rate("nu^2+1/eps^2", wald)
