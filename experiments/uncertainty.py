"""Uncertainty sampling: where it stays wrong, and what it does on the sphere."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from altheory.bounds import opt, passive, uncertainty
from altheory.driver import Chart, ClaimResult, Exhibit, Finding, Lab, claim, exhibit, in_stages, probability, series
from altheory.learners.uncertainty import CANDIDATES, Uncertainty
from altheory.problems.hidden_cluster import HiddenCluster
from altheory.problems.sphere import Sphere

MASS = 0.05
M = 100


def checkpoints(lab: Lab) -> tuple[int, ...]:
    return tuple(np.unique(np.geomspace(1, lab.pick(250, 1000), 16).round().astype(int)).tolist())


def errors_at(rng: np.random.Generator, m: int, clustered: bool, labels: tuple[int, ...]) -> dict[str, Any]:
    problem = HiddenCluster(3, rng, MASS) if clustered else Sphere(3, rng)
    learner, errors = Uncertainty(3, rng, m), []
    points = problem.draw(labels[-1] * m)
    pools = zip(points.reshape(-1, m, 3), problem.label(points).reshape(-1, m), strict=True)
    for bought, (pool, answers) in enumerate(pools, start=1):
        row = learner.select(pool, 1)[0]
        learner.update(pool[row], int(answers[row]))
        if bought in labels:
            errors.append(problem.error(learner))
    return {"errors": errors}


def errors(lab: Lab, m: int, clustered: bool = True, trials: int = 120) -> Any:
    return lab.measure(errors_at, lab.pick(trials, 200), m=m, clustered=clustered, labels=checkpoints(lab))["errors"]


@in_stages
def stays_wrong(lab: Lab, name: str, m: int, clustered: bool = True) -> Finding:
    stuck = errors(lab, m, clustered)[:, -1] >= MASS
    return probability(f"{name}: error still {MASS} or more after {checkpoints(lab)[-1]:,} labels", stuck, at_least=0.7)


@claim(uncertainty.BIAS)
def bias(lab: Lab) -> Iterator[Finding]:
    labels = checkpoints(lab)
    runs = {f"most uncertain of {M}": errors(lab, M, trials=42), "random sampling": errors(lab, 1)}
    curves = [series(name, labels, *np.quantile(each, [0.5, 0.25, 0.75], axis=0)) for name, each in runs.items()]
    chart = Chart(
        title="A cluster that is never queried",
        x_label="labels",
        y_label="median error",
        series=(*curves, series("the cluster's mass", labels, [MASS] * len(labels), style="bound")),
        x_scale="log",
        y_scale="log",
        band="the middle half of the trials",
    )
    yield replace(stays_wrong(lab, "Uncertainty sampling", M), charts=(chart,))
    converged = runs["random sampling"][:, -1] <= MASS / 2
    yield probability(f"Random sampling: error at most {MASS / 2} by then", converged, at_least=0.9)


@bias.control("Random sampling, said to stay wrong")
def random_sampling(lab: Lab) -> Finding:
    return stays_wrong(lab, "Random sampling", 1)


@bias.control("Uncertainty sampling on the uniform sphere, said to stay wrong")
def no_cluster(lab: Lab) -> Finding:
    return stays_wrong(lab, "With no cluster", M, clustered=False)


@exhibit("uncertainty.bias")
def on_the_sphere(lab: Lab, results: Mapping[str, ClaimResult]) -> Exhibit:
    d, levels = 10, np.logspace(-1, -12, 12)
    curves = []
    names = {CANDIDATES: f"{CANDIDATES:,}", 10**8: "10⁸", 10**12: "10¹²"}
    table = lab.simulate("uncertainty", d, levels, lab.pick(20, 200), vary={"m": tuple(names)})
    for name, (_, rows) in zip(names.values(), table.groupby("m"), strict=True):
        labels = rows["labels"].to_numpy()
        quartiles = np.quantile(labels.reshape(-1, len(levels)), [0.5, 0.25, 0.75], axis=0)
        curves.append(series(f"m = {name}", levels, *quartiles))
    deep = levels[levels < 5e-6]
    limits = (
        series(
            f"passive samples / {CANDIDATES:,}",
            deep,
            [passive.typical_samples(d, e) / CANDIDATES for e in deep],
            style="line",
        ),
        series("OPT floor, δ = 0.5", levels, [opt.label_floor(d, eps, 0.5) for eps in levels], style="bound"),
    )
    chart = Chart(
        title=f"Labels to reach ε, d={d}",
        x_label="eps",
        y_label="median labels",
        series=(*curves, *limits),
        x_scale="depth",
        y_scale="log",
        band="the middle half of the trials",
    )
    return Exhibit(
        title="Uncertainty sampling on the sphere",
        text="Each label goes to the most uncertain of m fresh candidates. While the nearest candidate is closer to "
        "the boundary than the target is, a label is worth nearly a bit. Below an error of about d/m that no longer "
        "holds: the learner then sees m points a label and needs as many points as a passive learner, so its labels "
        "grow as d/(mε).",
        charts=(chart,),
    )
