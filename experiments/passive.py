"""Passive learning: the rate along ε, along d and on a grid of the two, and its constants."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from altheory.bounds import passive
from altheory.driver import Finding, Lab, claim, constant, in_stages, scaling, staged_scaling
from altheory.experiments.version_space import SweepPlan

POINTS = 2000
GRID = SweepPlan(
    "passive",
    decades=((1.5, 3, 5), (2, 4, 8)),
    trials=({2: 40_000, 3: 40_000, 12: 750}, {2: 20_000, 4: 10_000, 16: 800}),
)


def along_eps(lab: Lab) -> pd.DataFrame:
    return lab.simulate("passive", lab.pick(4, 10), np.logspace(-3, -12, 7), lab.pick(500, 1000))


def along_d(lab: Lab) -> pd.DataFrame:
    trials = lab.pick({8: 12_000, 24: 4000, 100: 168}, {8: 10_000, 20: 6000, 50: 1500, 128: 400})
    return pd.concat(lab.simulate("passive", d, 0.1, count) for d, count in trials.items())


@in_stages
def has_constant(lab: Lab, name: str, hypothesis: str, d: int, claimed: float, within: float) -> Finding:
    """n·error/(d-1), after a fixed number of points."""
    trials = lab.pick(16_000, 40_000) if d == 2 else lab.pick(900, 1500)
    table = lab.simulate("passive", d, 1e-12, trials, budget=POINTS, params={"hypothesis": hypothesis})
    return constant(name, table["labels"] * table["last_error"] / (d - 1), claimed, within=within)


@claim(passive.SAMPLES)
def samples(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Max-margin, along ε", along_eps, passive.SAMPLES, along="eps")
    yield staged_scaling(lab, "Max-margin, along d", along_d, passive.SAMPLES, along="d", precise_constant=False)
    yield from GRID.findings(lab, "Max-margin", passive.SAMPLES)
    high, near = lab.pick(8, 16), lab.pick(0.1, 0.05)
    for hypothesis, d, claimed, within in [
        ("max-margin", 2, passive.MAX_MARGIN, 0.05),
        ("gibbs", 2, passive.GIBBS_ON_THE_CIRCLE, 0.05),
        ("max-margin", high, passive.MAX_MARGIN, near),
        ("gibbs", high, passive.GIBBS, near),
    ]:
        name = f"n·error/(d−1), {hypothesis.capitalize()} at d={d}"
        yield has_constant(lab, name, hypothesis, d, claimed, within)


@samples.control("The Perceptron, which forgets its labels")
@in_stages
def forgetful(lab: Lab) -> Finding:
    table = lab.simulate("perceptron", 10, np.geomspace(1e-1, 1e-2, 5), 100)
    return scaling("Perceptron", table, passive.SAMPLES, along="eps")


@samples.control("The false rate with √d for d")
def root_of_d(lab: Lab) -> Finding:
    return staged_scaling(lab, "Max-margin, along d", along_d, passive.SAMPLES, rate="sqrt(d)/eps", along="d")


@samples.control("A Gibbs draw held to the max-margin constant")
def wrong_constant(lab: Lab) -> Finding:
    return has_constant(lab, "n·error/(d−1), Gibbs at d=2", "gibbs", 2, passive.MAX_MARGIN, 0.05)


samples.false_rate("d/eps^0.91", along_eps, along="eps", bound="upper")
samples.false_rate("d/eps^1.09", along_eps, along="eps", bound="lower")
samples.false_rate("d/eps*log(1/eps)", along_eps, along="eps", bound="lower")
samples.false_rate("d^0.6/eps", along_d, along="d", bound="upper")
samples.false_rate("d^1.4/eps", along_d, along="d", bound="lower")
samples.false_rate("d+1/eps", GRID.along_eps, bound="upper")
