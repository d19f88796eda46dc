"""Noisy bisection, compiled. Positions are kept as offsets from the target, so they keep their digits.

The points asked so far form two stacks, one on each side of the median, each point with the posterior's mass beyond
it. An answer scales a whole side alike, so it changes one shift in the logarithm of those masses.
"""

import math

import numpy as np
from numpy.typing import NDArray

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import compiled
from altheory.engines.compiled.generator import Generators, generators, uniform
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.noisy_bisection import NoisyBisection
from altheory.problems.thresholds import FlippedThresholds

FLOOR = 1e-100
DEFAULT_QUERIES = 50_000
LEFT, RIGHT = 0, 1


@compiled
def run_trials(
    rngs: Generators,
    table: Floats,
    levels: Floats,
    held: bool,
    limit: int,
    eta: float,
    assumed_eta: float,
    edges: Floats,
    log_tails: Floats,
    tops: NDArray[np.int64],
    shifts: Floats,
) -> None:
    for trial in range(len(rngs)):
        rng = rngs[trial]
        target = uniform(rng)
        edges[LEFT, 0], edges[RIGHT, 0] = -target, 1 - target
        for side in range(2):
            log_tails[side, 0], tops[side], shifts[side] = -math.inf, 0, 0.0
        offset, labels, mistakes = 0.5 - target, 0.0, 0.0
        done, under = note(table[trial], levels, 0, 0, held, (1 - 2 * eta) * abs(offset), 0.0, (0.0, 0.0, 0.0, 0.0))
        while done < len(levels) and labels < limit:
            plus = (offset >= 0) != (uniform(rng) < eta)
            labels += 1
            mistakes += not plus  # at its own threshold it predicts +1
            offset = _reweigh(edges, log_tails, tops, shifts, offset, LEFT if plus else RIGHT, assumed_eta)
            counts = (labels, mistakes, labels, mistakes)
            done, under = note(table[trial], levels, done, under, held, (1 - 2 * eta) * abs(offset), labels, counts)
        close(table[trial], done, under, (labels, mistakes, labels, mistakes))


@compiled
def _reweigh(
    edges: Floats, log_tails: Floats, tops: NDArray[np.int64], shifts: Floats, median: float, side: int, eta: float
) -> float:
    """Give one side of the median the mass 1 - η, and return the new median. Edges that it passes change stacks."""
    other = 1 - side
    shifts[side] += math.log(2 * (1 - eta))
    shifts[other] += math.log(2 * eta)
    inner, inner_tail = median, 1 - eta
    while True:
        tops[other] += 1
        edges[other, tops[other]] = inner
        log_tails[other, tops[other]] = math.log(max(1 - inner_tail, 1e-300)) - shifts[other]
        outer, outer_tail = edges[side, tops[side]], math.exp(log_tails[side, tops[side]] + shifts[side])
        if outer_tail < 0.5:
            return float(outer + (0.5 - outer_tail) / (inner_tail - outer_tail) * (inner - outer))
        inner, inner_tail = outer, outer_tail
        tops[side] -= 1


def applies(job: Job) -> bool:
    return job.learner.factory is NoisyBisection and job.problem.factory is FlippedThresholds


def run(job: Job, trials: range) -> Columns:
    problem, learner = job.example
    assert isinstance(problem, FlippedThresholds)
    limit = int(min(job.budget, job.step_limit(DEFAULT_QUERIES), 20 * DEFAULT_QUERIES))
    table = np.zeros((len(trials), len(job.levels), WIDTH))
    stacks = np.empty((2, limit + 2)), np.empty((2, limit + 2)), np.empty(2, np.int64), np.empty(2)
    run_trials(
        generators(job.seeds(), trials), table, np.array(job.levels), job.held, limit, problem.eta, learner.eta, *stacks
    )
    return as_columns(table)


ENGINE = Engine(applies, run, lambda job: FLOOR, cheap_steps=2_000)
