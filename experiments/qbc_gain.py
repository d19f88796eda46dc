"""What a query gains, from the share of the version space that its label keeps."""

import math
from dataclasses import replace
from functools import partial

import pandas as pd

from altheory.bounds import qbc
from altheory.driver import Chart, Finding, Lab, claim, constant, in_stages, series, together
from altheory.experiments.qbc_mixing import if_sampler_mixes
from altheory.experiments.version_space import estimate, ratio_of_means, rise
from altheory.problems import Floats


def surveyed(lab: Lab, d: int) -> pd.DataFrame:
    """The first labels cut the whole sphere in half, so they are left out."""
    trials = lab.pick({2: 800, 4: 280, 8: 28, 16: 16}, {2: 2000, 4: 700, 8: 300, 16: 150})[d]
    return lab.simulate("qbc", d, [1e-2, 1e-9 if d == 16 else 1e-24], trials, engine="surveyed-qbc")


def gains(table: pd.DataFrame) -> Floats:
    return ratio_of_means(rise(table, table.nats), rise(table, table.labels))


@in_stages
def gain_is(lab: Lab, d: int, claimed: float) -> Finding:
    # The limit is not quite reached at d=16.
    within = lab.pick(0.035, 0.015) * (2 if d == 16 else 1)
    return constant(f"gain at d={d}", gains(surveyed(lab, d)), claimed, within=within)


@claim(qbc.GAIN)
def gain(lab: Lab) -> list[Finding]:
    claimed = {2: qbc.gain_on_the_circle(), **qbc.SIMULATED_GAINS, 16: qbc.limiting_gain()}
    tests = [gain_is(lab, d, value) for d, value in claimed.items()]
    lines = (
        series("measured", claimed, map(estimate, tests)),
        series("the limit", claimed, [qbc.limiting_gain()] * len(claimed), style="bound"),
    )
    chart = Chart("What a query gains", "d", "nats per label", lines, "log")
    finding = together("Nats per label", tests)
    return if_sampler_mixes(lab, [replace(finding, charts=(chart,))], [partial(surveyed, d=d) for d in claimed])


@gain.control("The false statement that a query halves the version space")
def halving(lab: Lab) -> Finding:
    return if_sampler_mixes(lab, [gain_is(lab, 4, math.log(2))], [partial(surveyed, d=4)])[0]


@gain.control("The false statement that the limit holds on the circle too")
def limit_on_the_circle(lab: Lab) -> Finding:
    return if_sampler_mixes(lab, [gain_is(lab, 2, qbc.limiting_gain())], [partial(surveyed, d=2)])[0]
