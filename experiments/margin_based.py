"""Margin-based learning: its labels on log-concave data, and its operations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from altheory.bounds.later_learners import MARGIN_BASED
from altheory.bounds.theorem import DELTA
from altheory.driver import Finding, Lab, claim, in_stages, probability, scaling, staged_scaling
from altheory.learners.margin_based import MarginBased
from altheory.problems.sphere import Sphere, band_mass

# A round halves the error, so levels a whole number of halvings apart see no staircase.
DEPTHS = (10, 16, 24, 40)
DELTAS = (DELTA, 1e-2, 1e-4, 1e-8, 1e-16)
# The theorem asks only for a polynomial. The stream's work tends to d², but reads up to 2.3 below d=32,
# where the labels of a round for each dimension are still falling. The solver's passes d⁴ near d=32.
ON_THE_STREAM = replace(MARGIN_BASED, quantity="multiplications", rate="d^3/eps")
IN_THE_SOLVER = replace(MARGIN_BASED, quantity="multiplications", rate="d^5*log(1/eps)^3")


def runs(
    lab: Lab, ds: Sequence[int], deltas: Sequence[float], depths: Sequence[int] = DEPTHS, problem: str = "gaussian"
) -> pd.DataFrame:
    """As in the theorem, each ε has runs of its own, with log₂ 1/ε rounds. Short runs vary most, and get more."""

    def cell(d: int, delta: float, rounds: int) -> pd.DataFrame:
        trials = lab.pick(1, 3) * max(50, 1_500_000 // (d * rounds**3))
        options = {"params": {"rounds": rounds, "delta": delta}, "problem": problem}
        table = lab.simulate("margin-based", d, 2.0**-rounds, trials, **options)
        return table.assign(delta=delta, trial=table["trial"] + 1000 * rounds)

    return pd.concat(cell(*each) for each in product(ds, deltas, depths))


def dimensions(lab: Lab) -> list[int]:
    """At d=32 the typical count sticks on a whole round. That is a small part of a long last step."""
    return lab.pick([3, 6, 11, 32], [4, 8, 16, 32, 64])


def d_by_eps(lab: Lab) -> pd.DataFrame:
    return runs(lab, dimensions(lab), [DELTA])


def delta_by_eps(lab: Lab) -> pd.DataFrame:
    return runs(lab, [4], DELTAS)


def d_by_delta(lab: Lab) -> pd.DataFrame:
    """The labels bought until the learner stops, as the theorem counts them.

    Longer rounds first pass ε a round or two early, and at that moment d and δ seem to multiply a little.
    """

    def cell(d: int, delta: float, rounds: int = 16) -> pd.DataFrame:
        options = {"params": {"rounds": rounds, "delta": delta}, "problem": "gaussian"}
        table = lab.simulate("margin-based", d, [2.0**-rounds, 2.0**-40], 50, **options)
        return table.iloc[::2].assign(delta=delta, labels=table["labels"].to_numpy()[1::2])

    return pd.concat(cell(*each) for each in product([4, 9, 20], DELTAS[::2]))


def work(rng: np.random.Generator, d: int, rounds: int) -> dict[str, float]:
    """The multiplications of a whole schedule on the sphere. Each point of the stream takes one inner product."""
    problem, learner, seen = Sphere(d, rng), MarginBased(d, rng.spawn(1)[0], rounds=rounds), 0.0
    while learner.band:
        n = learner.round_labels
        points = problem.draw(n) if learner.band >= 1 else problem.draw_in_band(learner.weights, learner.band, n)
        seen += n if learner.band >= 1 else n + rng.negative_binomial(n, band_mass(d, learner.band))
        learner.end_round(points * problem.label(points)[:, None])
    return {"stream": d * seen, "solver": learner.multiplications, "reached": problem.error(learner) <= 2.0**-rounds}


def operations(lab: Lab, part: str) -> pd.DataFrame:
    def cell(d: int, rounds: int) -> pd.DataFrame:
        columns = lab.measure(work, lab.pick(50, 200), d=d, rounds=rounds)
        rows = pd.DataFrame({"multiplications": columns[part], "reached": columns["reached"].astype(bool)})
        return rows.assign(d=d, eps=2.0**-rounds, trial=rows.index + 1000 * rounds)

    return pd.concat(cell(*each) for each in product(dimensions(lab), (6, 15, 40)))


on_stream, in_solver = (partial(operations, part=part) for part in ("stream", "solver"))


@in_stages
def arrives_on_schedule(lab: Lab, problem: str) -> Finding:
    """An estimated error is too coarse for an exponent, so the proof's own count of rounds is tested."""
    eps, rounds = 2.0**-8, 8
    table = lab.simulate(
        "margin-based",
        4,
        eps,
        lab.pick(64, 300),
        params={"rounds": rounds},
        problem=problem,
        problem_params={"test_points": 30_000},
    )
    return probability(f"On {problem} data, {rounds} rounds reach ε = 2^-8", table["reached"], at_least=0.9)


@in_stages
def fails_rarely(lab: Lab, /, delta: float = 0.01, **params: float) -> Finding:
    table = lab.simulate(
        "margin-based", 4, 2.0**-8, 3000, params={"rounds": 8, "delta": delta, **params}, problem="gaussian"
    )
    return probability(f"Told δ={delta}, 8 rounds reach ε = 2^-8 that surely", table["reached"], at_least=1 - delta)


@claim(MARGIN_BASED)
def labels(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "Gaussian data, on a grid of d and ε", d_by_eps, MARGIN_BASED)
    yield staged_scaling(lab, "Gaussian data, on a grid of δ and ε", delta_by_eps, MARGIN_BASED)
    yield staged_scaling(lab, "Gaussian data, on a grid of d and δ", d_by_delta, MARGIN_BASED)
    yield fails_rarely(lab)
    in_a_ball = partial(runs, ds=[4], deltas=[DELTA], depths=(10, 14, 20, 28, 40), problem="ball")
    yield staged_scaling(lab, "Uniform in a ball, along ε", in_a_ball, MARGIN_BASED, along="eps")
    yield arrives_on_schedule(lab, "cube")
    yield arrives_on_schedule(lab, "laplace")
    yield staged_scaling(lab, "Operations on the stream", on_stream, ON_THE_STREAM)
    yield staged_scaling(lab, "Operations in the solver", in_solver, IN_THE_SOLVER)


@labels.control("Rounds with fewer labels than dimensions")
def short_rounds(lab: Lab) -> Finding:
    levels = [2.0**-depth for depth in DEPTHS]
    table = lab.simulate("margin-based", 10, levels, 20, params={"C": 0.3}, problem="gaussian", steps=20_000)
    return scaling("Five labels a round at d=10", table, MARGIN_BASED, along="eps")


@labels.control("Rounds an eighth as long, held to δ=0.01")
def unsure(lab: Lab) -> Finding:
    return fails_rarely(lab, C=0.5)


@labels.control("The false rate with √d for d")
def root_of_d(lab: Lab) -> Finding:
    return staged_scaling(lab, "Gaussian data, along d", d_by_eps, MARGIN_BASED, rate="sqrt(d)*log(1/eps)", along="d")


@labels.control("The false claim that time, too, is logarithmic")
def logarithmic_time(lab: Lab) -> Finding:
    return staged_scaling(lab, "Operations on the stream", on_stream, ON_THE_STREAM, rate="log(1/eps)^3", along="eps")


@labels.control("The stream's operations held to d³/ε^0.92")
def faster_scanning(lab: Lab) -> Finding:
    return staged_scaling(lab, "Operations on the stream", on_stream, ON_THE_STREAM, rate="d^3/eps^0.92", along="eps")


labels.false_rate("d*log(1/eps)^0.6", d_by_eps, along="eps")
labels.false_rate("d^0.6*log(1/eps)", d_by_eps, along="d")
labels.false_rate("log(1/delta)^0.55*log(1/eps)", delta_by_eps, along="delta")
labels.false_rate("d+log(1/eps)*log(log(1/eps))", d_by_eps)
labels.false_rate("log(1/delta)+log(1/eps)*log(log(1/eps))", delta_by_eps)
labels.false_rate("d*log(1/delta)", d_by_delta, bound="lower")
