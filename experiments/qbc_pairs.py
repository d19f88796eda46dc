"""The law of the pair behind a query. The fast engine relies on it, so it is tested on the literal learner.

The version space is the positive orthant, where exact draws are the absolute values of uniform points.
"""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from altheory.bounds import qbc
from altheory.driver import Chart, Finding, Lab, claim, constant, in_stages, series, together
from altheory.experiments.qbc_mixing import if_sampler_mixes
from altheory.learners.qbc import QBC
from altheory.problems import Floats
from altheory.problems.sphere import unit_points

DIMENSIONS = (2, 5)
QUERIES = 50
EXACT_PAIRS = 300_000


def angles(first: Floats, second: Floats) -> Floats:
    return np.asarray(2 * np.arcsin(np.linalg.norm(first - second, axis=1) / 2))


def queried_pairs(rng: np.random.Generator, d: int) -> dict[str, Floats]:
    """The angles of the pairs that ask, while no answer is given; and the mixing statistic of all the pairs."""
    learner = QBC(d, rng.spawn(1)[0])
    for axis in np.eye(d):
        learner.update(axis, 1)
    pairs: list[tuple[Floats, Floats]] = []
    asked: list[int] = []
    while len(asked) < QUERIES:
        if learner.query(rng.standard_normal(d)):
            asked.append(len(pairs))
        pairs.append(learner.committee)
    first, second = np.swapaxes(pairs, 0, 1)
    apart, to_exact = angles(first, second), angles(first, np.abs(unit_points(rng, len(pairs), d)))
    return {"angles": apart[asked], "mixing": np.log(apart / to_exact).mean()}


@lru_cache(len(DIMENSIONS))
def exact_angles(seed: int, d: int) -> Floats:
    """Of independent pairs. They are sorted once, for the quantiles."""
    return np.sort(angles(*np.abs(unit_points(np.random.default_rng(seed), 2 * EXACT_PAIRS, d)).reshape(2, -1, d)))


def pairs(lab: Lab, d: int) -> dict[str, Floats]:
    return lab.measure(queried_pairs, lab.pick(400, 2000), d=d)


def mixing(lab: Lab) -> pd.DataFrame:
    return pd.concat(pd.DataFrame({"d": d, "mixing": pairs(lab, d)["mixing"]}) for d in DIMENSIONS)


def held_to_law(lab: Lab, power: int) -> list[Finding]:
    return if_sampler_mixes(lab, [in_quarters(lab, power)], [mixing])


@in_stages
def in_quarters(lab: Lab, power: int) -> Finding:
    """Test that pairs are weighted by their distance to this ``power``: a quarter must fall in each quartile."""
    tests, lines = [], []
    for d in DIMENSIONS:
        seen = pairs(lab, d)
        exact = exact_angles(lab.seed, d)
        quartiles = np.quantile(exact, [0.25, 0.5, 0.75], weights=exact**power, method="inverted_cdf")
        quarter = np.digitize(seen["angles"], quartiles)
        for k in range(4):
            shares = (quarter == k).mean(axis=1)
            tests.append(constant(f"share in quarter {k + 1} at d={d}", shares, 1 / 4, within=lab.pick(0.08, 0.04)))
        edges = np.linspace(0, math.pi / 2, 16)
        middles = (edges[1:] + edges[:-1]) / 2
        claimed = np.histogram(exact, edges, weights=exact**power, density=True)[0]
        measured = np.histogram(seen["angles"], edges, density=True)[0]
        lines.append(series(f"measured, d={d}", middles, measured, style="points"))
        lines.append(series(f"claimed, d={d}", middles, claimed, style="line"))
    chart = Chart("The pair behind a query", "angle between the two", "density", tuple(lines))
    return replace(together("The angle of the pair", tests), charts=(chart,))


@claim(qbc.PAIR_LAW)
def pair_law(lab: Lab) -> list[Finding]:
    return held_to_law(lab, power=1)


@pair_law.control("The false law of two independent draws")
def unweighted(lab: Lab) -> Finding:
    return held_to_law(lab, power=0)[0]


@pair_law.control("The false law with the distance squared")
def squared(lab: Lab) -> Finding:
    return held_to_law(lab, power=2)[0]
