"""CAL's three counts, and its labels per ln n."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.bounds import Theorem, cal
from altheory.driver import (
    Chart,
    Claim,
    Finding,
    Lab,
    claim,
    constant,
    in_stages,
    series,
    staged_scaling,
    together,
)
from altheory.experiments.version_space import SweepPlan, estimate, perceptron_held_to, ratio_of_means, rise

PERCEPTRON = "The Perceptron, asking for every label"
GRID = SweepPlan(
    "cal", decades=((2, 5, 12), (2, 6, 16)), trials=({2: 16_000, 4: 4000, 12: 168}, {2: 20_000, 5: 3000, 16: 300})
)


def deep(lab: Lab, d: int = 4) -> pd.DataFrame:
    return lab.simulate("cal", d, 10.0 ** -np.array([4, 7, 14, 28, 64]), lab.pick(200, 1000))


def rates(lab: Lab, theorem: Theorem) -> Iterator[Finding]:
    yield staged_scaling(lab, "CAL, along ε", deep, theorem, along="eps")
    yield from GRID.findings(lab, "CAL", theorem)


@in_stages
def slope_is_exact(lab: Lab, d: int) -> Finding:
    trials = lab.pick({8: 250, 16: 12}, {8: 600, 16: 150}).get(d)
    table = lab.simulate("cal", d, [1e-3, lab.pick(1e-8, 1e-12)], trials) if trials else deep(lab, d)
    slope = ratio_of_means(rise(table, table.labels), rise(table, table.samples.apply(np.log)))
    within = lab.pick(0.05 if d < 16 else 0.08, 0.03)
    return constant(f"labels per ln n at d={d}", slope, cal.labels_per_log_samples(d), within=within)


def labels_per_log_samples(lab: Lab) -> Finding:
    dimensions = (2, 3, 4, 8, 16)
    tests = [slope_is_exact(lab, d) for d in dimensions]
    measured = [estimate(test) for test in tests]
    far = np.unique(np.geomspace(2, 64, 20).astype(int))
    lines = (
        series("measured", dimensions, measured, style="points"),
        series("exact, of order d√d", far, map(cal.labels_per_log_samples, far), style="line"),
        series("d², through d=3", far, cal.labels_per_log_samples(3) * (far / 3) ** 2, style="bound"),
    )
    chart = Chart("The d² is loose", "d", "labels per ln n", lines, "log", "log")
    return replace(together("Labels per ln n", tests), charts=(chart,))


def with_controls(tested: Claim, false_rate: str, described: str) -> Claim:
    theorem = tested.theorem

    @tested.control(PERCEPTRON)
    def _(lab: Lab) -> Finding:
        return perceptron_held_to(lab, theorem)

    @tested.control(f"The false rate with {described} for d²")
    def _(lab: Lab) -> Finding:
        return staged_scaling(lab, "CAL, along d", GRID.along_d, theorem, rate=false_rate, along="d")

    @tested.control("The false statement that d² is tight")
    def _(lab: Lab) -> Finding:
        return staged_scaling(lab, "CAL, along d", GRID.along_d, theorem, bound="tight", along="d")

    return tested


@claim(cal.LABELS)
def labels(lab: Lab) -> Iterator[Finding]:
    yield from rates(lab, cal.LABELS)
    yield labels_per_log_samples(lab)


@claim(cal.MISTAKES)
def mistakes(lab: Lab) -> Iterator[Finding]:
    return rates(lab, cal.MISTAKES)


@claim(cal.SAMPLES)
def samples(lab: Lab) -> Iterator[Finding]:
    yield from rates(lab, cal.SAMPLES)
    yield staged_scaling(lab, "Θ(1/ε), with no logarithm", deep, cal.SAMPLES, rate="d/eps", bound="tight", along="eps")


with_controls(labels, "d*log(1/eps)", "d")
with_controls(mistakes, "sqrt(d)*log(1/eps)", "√d")
with_controls(samples, "sqrt(d)/eps*log(1/eps)", "√d")

# The d² is loose, so the false rates along d lie beside the measured order: d^1.5 for labels, and d for the others.
labels.false_rate("d^2*log(1/eps)^0.74", deep, along="eps")
labels.false_rate("d^1.15*log(1/eps)", GRID.along_d, along="d")
labels.false_rate("d^2+log(1/eps)", GRID.along_eps)

mistakes.false_rate("d^2*log(1/eps)^0.74", deep, along="eps")
mistakes.false_rate("d^0.6*log(1/eps)", GRID.along_d, along="d")
mistakes.false_rate("d^2+log(1/eps)", GRID.along_eps)

samples.false_rate("d^2/eps^0.987", deep, along="eps")
samples.false_rate("d^2/eps*log(1/eps)", deep, along="eps", bound="lower")
samples.false_rate("d^0.6/eps*log(1/eps)", GRID.along_d, along="d")
samples.false_rate("d^2+log(1/eps)/eps", GRID.along_eps)
