"""The labels that regression takes, in the theorem's own form: the mean excess loss after so many."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.bounds.regression import LABELS
from altheory.core.arrays import Floats
from altheory.core.recipes import built_in
from altheory.driver import Chart, Finding, Lab, claim, in_stages, mean, series, staged_scaling, together
from altheory.problems.regression import Regression

D = 8
PASSIVE, LEVERAGE = "least-squares", "leverage-sampling"
NAMES = {PASSIVE: "random rows", LEVERAGE: "leverage sampling"}


def after_labels(rng: np.random.Generator, d: int, n: int, leverage: int = 2, kind: str = LEVERAGE) -> dict[str, float]:
    """A pool to choose from holds n long rows on average."""
    problem, learner = Regression(d, rng, leverage, noisy_rows="long"), built_in("learner")[kind](d, rng)
    pool = problem.draw(n if kind == PASSIVE else 2 * leverage * n)
    points = pool[learner.select(pool, n)]
    learner.update_batch(points, problem.label(points))
    return {"excess": problem.error(learner)}


def after_d_over_eps(rng: np.random.Generator, d: int, eps: float) -> dict[str, float]:
    """A rate must grow as ε falls, so the loss is turned over."""
    n = round(d / eps)
    loss = after_labels(rng, d, n)["excess"]
    return {"1/excess": 1 / loss, "n·excess": n * loss}


def along_eps(lab: Lab) -> pd.DataFrame:
    return lab.simulate(after_d_over_eps, D, (0.25, 0.06, 0.015, 0.004), lab.pick(500, 1500))


def along_d(lab: Lab) -> pd.DataFrame:
    """The loss varies most in few dimensions, where a trial is cheapest."""
    trials = {2: 4000, 5: 2400, 13: 800, 32: 300}
    return pd.concat(lab.simulate(after_d_over_eps, d, 0.1, lab.pick(1, 3) * trials[d]) for d in trials)


def loss_falls(lab: Lab, rate: str, bound: str) -> Finding:
    name = "After d/ε chosen labels, along ε"
    return staged_scaling(
        lab, name, along_eps, LABELS, rate=rate, bound=bound, count="1/excess", precise_constant=False
    )


def loss_rises(lab: Lab, rate: str, bound: str) -> Finding:
    name = "After n = 10d chosen labels, along d"
    return staged_scaling(lab, name, along_d, LABELS, rate=rate, bound=bound, count="n·excess")


def excess(lab: Lab, kind: str, n: int, leverage: int, trials: int) -> Floats:
    return lab.measure(after_labels, lab.pick(trials, 5 * trials), kind=kind, d=D, n=n, leverage=leverage)["excess"]


def suffice(lab: Lab, kind: str, count: Callable[[float], float] = lambda eps: 3 * D / eps) -> Finding:
    trials = 160 if kind == PASSIVE else 40  # random rows often miss the long ones, so their loss varies more
    settings = (
        mean(f"ε={eps}, K/d={leverage}", excess(lab, kind, round(count(eps)), leverage, trials) / eps, at_most=1)
        for eps, leverage in ((0.01, 1), (0.1, 1), (0.1, 4), (0.1, 16))
    )
    return together("Mean excess loss over ε", settings)


@in_stages
def no_better(lab: Lab, /, floor: float, kinds: tuple[str, ...]) -> Finding:
    """Every row has the same leverage and noise, so there is nothing to gain by choosing."""
    settings = (mean(kind, excess(lab, kind, 20 * D, 1, 200) * 20, at_least=floor) for kind in kinds)
    return together("On even rows, mean excess loss over d/n", settings)


def at_random(lab: Lab, power: float = 1) -> Finding:
    """Half of the noise lies on the long rows, which puts the constant near 1/2."""
    n = 4000
    ratios = {each: excess(lab, PASSIVE, n, each, 100) * n / (D * each**power) for each in (4, 16, 64)}
    settings = (mean(f"K/d={each}", found, at_least=0.35, at_most=0.7) for each, found in ratios.items())
    return together("After n random labels, mean excess loss over K/n", settings)


def charts(lab: Lab) -> Iterable[Chart]:
    counts, leverages, n = (60, 240, 480, 960), (1, 4, 16), 30 * D
    lines = [series(name, [excess(lab, kind, m, 4, 40).mean() for m in counts], counts) for kind, name in NAMES.items()]
    dkm = lab.simulate("dkm", D, (1e-1, 1e-2, 1e-3, 1e-4), 30).groupby("eps")["labels"].median()
    lines.append(series("DKM, on a halfspace", dkm.index, dkm))
    yield Chart(f"Regression beside classification, d={D}", "eps", "labels", tuple(lines), "depth", "linear")
    lines = [
        series(name, leverages, [excess(lab, kind, n, each, 40).mean() for each in leverages])
        for kind, name in NAMES.items()
    ]
    yield Chart(
        f"When leverage grows, after {n} labels at d={D}",
        "largest leverage over the mean, K/d",
        "mean excess loss",
        tuple(lines),
        "log",
        "log",
    )


@claim(LABELS)
def labels(lab: Lab) -> Iterator[Finding]:
    yield loss_falls(lab, "1/eps", "tight")
    yield loss_rises(lab, "d", "tight")
    yield at_random(lab)
    yield replace(suffice(lab, LEVERAGE), name="After 3d/ε labels, mean excess loss over ε", charts=tuple(charts(lab)))
    yield no_better(lab, 0.85, (LEVERAGE, "volume-sampling", "g-optimal"))


labels.control("10·d·ln(1/ε) labels")(lambda lab: suffice(lab, LEVERAGE, lambda eps: 10 * D * math.log(1 / eps)))
labels.control("3d/ε random labels, as K grows")(lambda lab: suffice(lab, PASSIVE))
labels.control("A loss of O(eps^1.4)")(lambda lab: loss_falls(lab, "1/eps^1.4", "lower"))
labels.control("A loss of O(d^0.6/n)")(lambda lab: loss_rises(lab, "d^0.6", "upper"))
labels.control("A loss that grows as K^0.75")(lambda lab: at_random(lab, 0.75))
labels.control("A floor of 1.25·d/n")(lambda lab: no_better(lab, 1.25, ("g-optimal",)))
