"""Intervals: the labels to learn one, and the labels to be sure."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, product

import numpy as np

from altheory.bounds.open_problems import UNVERIFIABLE, labels_to_learn_interval, labels_to_stop
from altheory.bounds.theorem import DELTA
from altheory.driver import Chart, Finding, Lab, always, claim, in_stages, mean, probability, series, together

LEVELS = (1e-2, 1e-3, 1e-4)


class HiddenInterval:
    """The oracle. It counts the labels, and notes how many the first hypothesis within ε had cost."""

    def __init__(self, rng: np.random.Generator, width: float, eps: float) -> None:
        self.start, self.width, self.eps = rng.uniform(0, 1 - width), width, eps
        self.labels, self.learnt_at = 0, math.inf

    def holds(self, x: float) -> bool:
        self.labels += 1
        return self.start < x < self.start + self.width

    def note(self, low: float, high: float) -> None:
        shared = max(min(high, self.start + self.width) - max(low, self.start), 0)
        is_good = high - low + self.width - 2 * shared <= self.eps
        self.learnt_at = min(self.learnt_at, self.labels) if is_good else math.inf


def learn(target: HiddenInterval, search: Iterator[float], eps: float) -> None:
    """Predict the empty interval until the search meets a positive point, then bisect towards each end in turn."""
    target.note(0, 0)
    if (found := next(filter(target.holds, search), None)) is None:
        return
    inside, outside = [found, found], [0.0, 1.0]
    for end in (0, 1) * math.ceil(math.log2(1 / eps)):
        middle = (inside[end] + outside[end]) / 2
        (inside if target.holds(middle) else outside)[end] = middle
        target.note(*inside)


def never_sure(rng: np.random.Generator, width: float, eps: float) -> dict[str, float]:
    """It searches at random for as long as it is let."""
    target = HiddenInterval(rng, width, eps)
    learn(target, (rng.random() for _ in (count() if width else range(1000))), eps)
    return {"labels": target.learnt_at}


def stops(rng: np.random.Generator, width: float, eps: float, points: int, grid: bool) -> dict[str, float]:
    """It gives up after so many points, at random or on a shifted grid, which no search of that size beats."""
    target = HiddenInterval(rng, width, eps)
    search = (np.arange(points) + rng.random()) / points if grid else rng.random(points)
    learn(target, iter(search.tolist()), eps)
    return {"labels": target.labels, "right": target.learnt_at < math.inf}


@in_stages
def learnt(lab: Lab, width: float, eps: float, share: float = 1) -> Finding:
    labels = lab.measure(never_sure, lab.pick(1, 4) * round(120 / width), width=width, eps=eps)["labels"]
    return mean(f"w={width:g}, ε={eps:g}", labels, at_most=share * labels_to_learn_interval(width, eps))


def right(lab: Lab, width: float, eps: float, points: float, grid: bool = True, trials: int = 600) -> np.ndarray:
    return lab.measure(stops, lab.pick(1, 4) * trials, width=width, eps=eps, points=int(points), grid=grid)["right"]


@in_stages
def falls_short(lab: Lab, eps: float, grid: bool, floors: float = 1) -> Finding:
    points = floors * labels_to_stop(eps, DELTA)
    name = f"{points:.0f} points {'on a grid' if grid else 'at random'}, ε={eps:g}"
    return probability(name, right(lab, 3 * eps, eps, points, grid), at_most=1 - DELTA)


def always_right(lab: Lab, power: float) -> Finding:
    cases = product(LEVELS, (0, 0.9, 1.01, 3, 30))
    runs = [right(lab, times * eps, eps, math.ceil(eps**-power), trials=10) for eps, times in cases]
    return always(f"A grid of 1/ε^{power:g} points is right on every target", runs, cases="runs")


def gap_chart(lab: Lab) -> Chart:
    learning = [lab.measure(never_sure, 100, width=0.1, eps=eps)["labels"].mean() for eps in LEVELS]
    sure = [lab.measure(stops, 1, width=0, eps=eps, points=round(1 / eps), grid=True)["labels"][0] for eps in LEVELS]
    curves = (
        series("to stop on the empty interval", LEVELS, sure),
        series("the floor for that", LEVELS, [labels_to_stop(eps, DELTA) for eps in LEVELS], style="bound"),
        series("to learn one of width 0.1", LEVELS, learning),
    )
    return Chart("Learning an interval, and knowing it", "eps", "labels", curves, "depth", "log")


@claim(UNVERIFIABLE)
def unverifiable(lab: Lab) -> Iterator[Finding]:
    cases = product((0.5, 0.1, 0.05), (1e-3, 1e-12))
    yield replace(together("Labels to learn", (learnt(lab, *case) for case in cases)), charts=(gap_chart(lab),))
    empty = [lab.measure(never_sure, 3, width=0, eps=eps)["labels"] for eps in LEVELS]
    yield always("The empty interval takes none", np.equal(empty, 0), cases="runs")
    tests = (falls_short(lab, eps, grid) for grid in (False, True) for eps in LEVELS)
    yield together("Stopping at the floor, the share right on width 3ε", tests)
    yield always_right(lab, 1)


@unverifiable.control("A learner that stops after 1/√ε")
def square_root(lab: Lab) -> Finding:
    return always_right(lab, 0.5)


@unverifiable.control("A floor that is a fifth higher")
def higher_floor(lab: Lab) -> Finding:
    return falls_short(lab, 1e-3, True, floors=1.2)


@unverifiable.control("Learning with 0.9 times the labels")
def fewer_labels(lab: Lab) -> Finding:
    return learnt(lab, 0.05, 1e-12, share=0.9)
