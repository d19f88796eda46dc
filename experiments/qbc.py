"""Query by committee: its three counts."""

import numpy as np
import pandas as pd

from altheory.bounds import Theorem, qbc
from altheory.driver import Claim, Finding, Lab, claim, staged_scaling
from altheory.experiments.qbc_mixing import if_sampler_mixes
from altheory.experiments.version_space import SweepPlan, perceptron_held_to

GRID = SweepPlan(
    "qbc",
    decades=((1, 3, 7), (1, 4, 12)),
    trials=({2: 4000, 5: 800, 16: 120}, {2: 4000, 5: 2000, 16: 250}),
)


def deep(lab: Lab) -> pd.DataFrame:
    return lab.simulate("qbc", 4, 10.0 ** -np.array([3, 5, 10, 20, 48]), lab.pick(110, 500))


def rate_claim(theorem: Theorem, slower_in_d: str) -> Claim:
    @claim(theorem)
    def rate(lab: Lab) -> list[Finding]:
        findings = [
            staged_scaling(lab, "QBC, along ε", deep, theorem, along="eps"),
            *GRID.findings(lab, "QBC", theorem),
        ]
        if theorem.quantity == "samples":
            name = "Θ(1/ε), with no logarithm"
            findings.append(staged_scaling(lab, name, deep, theorem, rate="d/eps", bound="tight", along="eps"))
        return if_sampler_mixes(lab, findings, [deep, GRID.table])

    @rate.control("The Perceptron, asking for every label")
    def _(lab: Lab) -> Finding:
        return perceptron_held_to(lab, theorem)

    @rate.control("The false rate with √d for d")
    def _(lab: Lab) -> Finding:
        finding = staged_scaling(lab, "QBC, along d", GRID.along_d, theorem, rate=slower_in_d, along="d")
        return if_sampler_mixes(lab, [finding], [GRID.table])[0]

    return rate


labels = rate_claim(qbc.LABELS, "sqrt(d)*log(1/eps)")
mistakes = rate_claim(qbc.MISTAKES, "sqrt(d)*log(1/eps)")
samples = rate_claim(qbc.SAMPLES, "sqrt(d)/eps*log(1/eps)")

for logarithmic in (labels, mistakes):
    logarithmic.false_rate("d*log(1/eps)^0.65", deep, along="eps")
    logarithmic.false_rate("d^0.6*log(1/eps)", GRID.along_d, along="d")
    logarithmic.false_rate("d+log(1/eps)", GRID.along_eps)

samples.false_rate("d/eps^0.983", deep, along="eps")
samples.false_rate("d/eps*log(1/eps)", deep, along="eps", bound="lower")
samples.false_rate("d^0.6/eps*log(1/eps)", GRID.along_d, along="d")
samples.false_rate("d+log(1/eps)/eps", GRID.along_eps)
