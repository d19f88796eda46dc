"""The splitting algorithm, along ε, 1/ρ, d and τ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.bounds import finite_class
from altheory.bounds.finite_class import FiniteClass
from altheory.bounds.searchability import UPPER
from altheory.bounds.splitting_index import splitting_index
from altheory.driver import (
    Chart,
    Finding,
    Lab,
    always,
    claim,
    in_stages,
    mean,
    scaling,
    series,
    staged_scaling,
    together,
)
from altheory.experiments.searchability import arc_indices, threshold_indices
from altheory.learners.finite_splitting import FiniteSplitting

ARC_VC_DIMENSION = 3
# The theorem's rate with d, ρ and τ fixed.
ALONG_EPS = "log(1/eps)^2"
# Its rate where ε is ρ/16. A fixed p/ε keeps the bisections from bending the curve.
ALONG_RHO = "1/rho*log(16/rho)^2"
# On d segments 1/ρ grows too. Leaving it out only strengthens the claim.
ON_SEGMENTS = "d*log(1/eps)^2"
NEEDLE_BITS = 6


def along_eps(lab: Lab, learner: str) -> pd.DataFrame:
    return lab.simulate(learner, None, [2.0**-power for power in range(6, 43, 9)], lab.pick(50, 200))


def along_rho(lab: Lab, trials: int = 200) -> pd.DataFrame:
    tables = []
    arcs = arc_indices(lab, 2, [8, 16, 32, 64, 128, 256], complement=True)
    for arc in arcs.to_dict("records"):
        mass = {"mass": 1 - arc["p"]}
        table = lab.simulate("splitting-circle", 2, arc["rho"] / 16, lab.pick(1, 2) * trials, problem_params=mass)
        tables.append(table.assign(rho=arc["rho"], p=arc["p"]))
    return pd.concat(tables)


def rho_alone(lab: Lab) -> pd.DataFrame:
    return along_rho(lab).drop(columns="eps")


def on_segments(lab: Lab) -> pd.DataFrame:
    levels = [2.0**-power for power in lab.pick([12, 18, 24, 30, 36], [8, 17, 26, 35, 44])]
    return lab.simulate("splitting-segments", lab.pick([1, 4, 16], [1, 4, 16, 32]), levels, lab.pick(50, 100))


def until_settled(rng: np.random.Generator, hypotheses: FiniteClass, supply: int) -> dict[str, int]:
    """The labels until no pair is left. The target is the last hypothesis, which ties leave to the end."""
    points, target = len(hypotheses.mass), hypotheses.labels[-1]
    learner, labels = FiniteSplitting(points, rng, hypotheses, supply), 0
    while rows := learner.select(pool := rng.choice(np.arange(float(points)), (supply, 1), p=hypotheses.mass), 1):
        x = pool[rows[0]]
        learner.update(x, 1 if target[int(x[0])] else -1)
        labels += 1
    return {"labels": labels, "reached": (learner.version_space == target).all()}


def settling(lab: Lab, hypotheses: FiniteClass, supply: int, trials: int) -> pd.DataFrame:
    table = pd.DataFrame(lab.measure(until_settled, trials, hypotheses=hypotheses, supply=supply))
    return table.assign(trial=range(len(table)), reached=table["reached"] > 0)


def parities_settle(lab: Lab, short_by: int) -> Finding:
    """ρ is above 1/2 at every d, so only d grows. The counts are too small for an exponent."""
    sizes = range(2, lab.pick(9, 11))
    runs = [settling(lab, finite_class.parities(d), 64, 10) for d in sizes]
    enough = [run["reached"] & (run["labels"] <= d - short_by) for d, run in zip(sizes, runs, strict=True)]
    name = f"Parities, at a fixed ρ: d{f' - {short_by}' if short_by else ''} labels suffice"
    return always(name, enough, cases=f"runs, with d from {sizes[0]} to {sizes[-1]}")


def needle_index(rng: np.random.Generator, needles: int) -> dict[str, float]:
    return {"rho": splitting_index(FiniteClass(np.eye(needles)), 0, 1 / needles).value}


def on_needles(lab: Lab) -> pd.DataFrame:
    """Each hypothesis has one positive point of its own, so the VC dimension stays 1 while ρ falls."""
    return pd.concat(
        settling(lab, FiniteClass(np.eye(needles)), 4 * needles, lab.pick(50, 100)).assign(
            rho=lab.measure(needle_index, 1, needles=needles)["rho"][0]
        )
        for needles in (4, 16, 32, 64)
    )


def hinted_needles(tau: float) -> FiniteClass:
    """Needles beside rare points, of mass 3τ, whose labels are parities of the needle's number.

    A random hint separates half of any pairs on average, so a third of the hints split a quarter of them.
    """
    hints = finite_class.parities(NEEDLE_BITS).labels
    return FiniteClass(np.hstack([np.eye(len(hints)), hints]), np.repeat([1 - 3 * tau, 3 * tau], len(hints)))


@in_stages
def flat_along_tau(lab: Lab, power: float) -> Finding:
    """Each label is chosen from 1/τ fresh points, to this power. A flat count leaves no exponent to fit."""
    taus = [4.0**-each for each in range(2, lab.pick(6, 8))]
    runs = [settling(lab, hinted_needles(tau), round(tau**-power), lab.pick(60, 200)) for tau in taus]
    first, *rarer = (run["labels"].where(run["reached"]) for run in runs)
    rises = [mean(f"τ={tau:.2g}", each - first, at_most=1) for tau, each in zip(taus[1:], rarer, strict=True)]
    return together(f"Needles with rare hints: τ from {taus[0]:g} to {taus[-1]:.2g} adds at most one label", rises)


def limits(table: pd.DataFrame, vc_dimension: int) -> np.ndarray:
    points = zip(table["rho"], table["eps"], strict=True)
    return np.array([UPPER.evaluate(rho=rho, eps=eps, d=vc_dimension) for rho, eps in points])


def sum_chart(table: pd.DataFrame) -> Chart:
    means = table.groupby("rho", as_index=False)[["labels", "p", "eps"]].mean()
    hardness = 1 / means["rho"]
    curves = (
        series("mean labels", hardness, means["labels"]),
        series(
            "1/(2p) + 2 log₂(p/ε)", hardness, 0.5 / means["p"] + 2 * np.log2(means["p"] / means["eps"]), style="line"
        ),
        series("the theorem's product", hardness, limits(means, ARC_VC_DIMENSION), style="bound"),
    )
    return Chart("On the circle the labels are a sum", "1/ρ", "labels", curves, "log", "log")


@claim(UPPER)
def upper(lab: Lab) -> Iterator[Finding]:
    on_line, by_rho = along_eps(lab, "splitting-thresholds"), along_rho(lab, 40)
    yield scaling("Thresholds, along ε", on_line, UPPER, rate=ALONG_EPS)
    yield scaling("The circle, along ε", along_eps(lab, "splitting-circle"), UPPER, rate=ALONG_EPS)
    yield staged_scaling(
        lab, "The circle, along 1/ρ at ε = ρ/16", rho_alone, UPPER, rate=ALONG_RHO, precise_constant=False
    )
    yield staged_scaling(lab, "Thresholds on d segments, along d and ε", on_segments, UPPER, rate=ON_SEGMENTS)
    yield parities_settle(lab, 0)
    yield staged_scaling(lab, "Needles, along 1/ρ at a fixed d", on_needles, UPPER, rate="1/rho")
    yield flat_along_tau(lab, 1)
    within = [
        table["reached"] & (table["labels"] <= limits(table, d))
        for table, d in ((on_line.assign(rho=threshold_indices(lab).min()), 1), (by_rho, ARC_VC_DIMENSION))
    ]
    explicit = always("The explicit bound", np.concatenate(within), cases="runs and levels")
    yield replace(explicit, charts=(sum_chart(by_rho),))


@upper.control("Random points in place of splitting ones")
@in_stages
def passive(lab: Lab) -> Finding:
    """If even its first dips are too slow, so are the levels that it holds."""
    table = lab.simulate("arc-passive", 2, np.geomspace(1 / 8, 1 / 512, 4), 100, reach="first")
    return scaling("Passive, along ε", table, UPPER, rate=ALONG_EPS)


@upper.control("The false rate without 1/ρ")
def without_rho(lab: Lab) -> Finding:
    return staged_scaling(lab, "The circle, along 1/ρ", rho_alone, UPPER, rate="log(16/rho)^2")


@upper.control("A supply of 1/τ^0.75 points for each label")
def short_supply(lab: Lab) -> Finding:
    return flat_along_tau(lab, 0.75)


@upper.control("One label fewer on parities")
def one_fewer(lab: Lab) -> Finding:
    return parities_settle(lab, 1)


upper.false_rate("d*log(1/eps)^0.5", on_segments, along="eps")
upper.false_rate("d^0.65*log(1/eps)^2", on_segments, along="d")
upper.false_rate("d+log(1/eps)^2", on_segments)
upper.false_rate("1/rho^0.65", on_needles)
