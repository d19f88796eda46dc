"""Margin-based learning on Gaussian data. Only the points in the learner's band are drawn.

Points are scaled to the covariance I, and the target is the last axis. The rest of the stream is counted from the
exact mass on which the hypothesis errs outside its band.
"""

import copy
import math

import numpy as np

from altheory.core.arrays import Columns, Floats, Integers
from altheory.core.compiling import compiled
from altheory.core.errors import LearnerError
from altheory.core.protocols import Offers
from altheory.engines.compiled.draws import poisson, waiting_time
from altheory.engines.compiled.generator import Generator, Generators, generators, uniform
from altheory.engines.compiled.version_space.cone import angle_to_target
from altheory.engines.compiled.ziggurat import exponential, normal
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import OUTLAST, WIDTH, as_columns, close, note
from altheory.engines.skipping.rounds import DEFAULT_POINTS
from altheory.engines.skipping.slab import floor
from altheory.learners.margin_based import MarginBased
from altheory.learners.max_margin import FAILED, no_factors, widen
from altheory.learners.vectors import add, dot, fill, normalise, put, scale
from altheory.problems.gaussians import Gaussian

# Every example of a trial is kept, in one array of at most so many numbers.
MOST_NUMBERS = 2**24
NODES, WEIGHTS = np.polynomial.legendre.leggauss(64)
# So many standard deviations out, no digit of the mass is left.
FAR = 9.0


@compiled
def wrong_outside(theta: float, band: float) -> float:
    """The mass that a hypothesis at the angle θ gets wrong outside its band.

    At the angle φ into the wedge, a point is outside if its radius in the plane is over band / sin φ.
    """
    acute, total = min(theta, math.pi - theta), 0.0
    if acute > band / FAR:
        depth = math.log(acute * FAR / band)
        for i in range(len(NODES)):
            phi = acute * math.exp(-depth * (NODES[i] + 1) / 2)
            total += WEIGHTS[i] * phi * math.exp(-((band / math.sin(phi)) ** 2) / 2) * depth / (2 * math.pi)
    return total if theta <= math.pi / 2 else math.erfc(band / math.sqrt(2)) - total


@compiled
def _draw_example(rng: Generator, w: Floats, band: float, x: Floats) -> bool:
    """Make x a unit point of the band, times its label, and say if w gets it wrong."""
    for j in range(len(x)):
        x[j] = normal(rng)
    if band < math.inf:
        height = band * (2 * uniform(rng) - 1)
        while 2 * exponential(rng) < height * height:
            height = band * (2 * uniform(rng) - 1)
        add(x, height - dot(x, w), w)
    scale(x, math.copysign(1 / math.sqrt(dot(x, x)), x[-1]))
    return dot(x, w) <= 0


@compiled
def run_trials(
    rngs: Generators,
    table: Floats,
    levels: Floats,
    held: bool,
    limit: int,
    sizes: Integers,
    bands: Floats,
    examples: Floats,
    w: Floats,
    basis: Floats,
    lower: Floats,
    scratch: Floats,
) -> None:
    """``examples`` fills from the end. The support comes first, and then the latest rounds, which nearly decide w."""
    for trial in range(len(rngs)):
        rng = rngs[trial]
        rows, first, support = table[trial], len(examples), 0
        fill(w, 0.0)
        labels = mistakes = samples = errors = updates = 0.0
        theta = math.pi / 2
        done, under = note(rows, levels, 0, 0, held, 0.5, updates, (0.0, 0.0, 0.0, 0.0))
        for k in range(len(sizes) + 1):
            if done == len(levels) or labels >= limit:
                break
            if k == len(sizes):  # it never asks again, so it holds what it has
                missed = poisson(rng, OUTLAST * samples * theta / math.pi)
                samples, errors = (1 + OUTLAST) * samples, errors + min(missed, OUTLAST * samples)
                break
            size, wrong = min(sizes[k], limit - int(labels)), 0
            first -= size
            for row in range(first, first + support):
                put(examples[row], examples[row + size])
            for row in range(first + support, first + support + size):
                wrong += _draw_example(rng, w, bands[k], examples[row])
            inside, outside = math.erf(bands[k] / math.sqrt(2)), wrong_outside(theta, bands[k])
            time = waiting_time(rng, float(size)) / inside
            missed = poisson(rng, time * outside)
            labels, mistakes, errors = labels + size, mistakes + wrong, errors + wrong + missed
            samples += size + missed + poisson(rng, time * (1 - inside - outside))
            if size < sizes[k]:
                break
            for last in (min(first + support + 2 * size, len(examples)), len(examples)):
                support, passes = widen(examples[first:last], support, basis, lower, w, scratch)
                if not passes:
                    raise LearnerError(FAILED)
            normalise(w)
            before, theta = theta, angle_to_target(w)
            if theta != before:
                updates += 1
                counts = (labels, mistakes, samples, errors)
                done, under = note(rows, levels, done, under, held, theta / math.pi, updates, counts)
        close(rows, done, under, (labels, mistakes, samples, errors))


def schedule(job: Job) -> tuple[Integers, Floats]:
    """The labels and the band of each round, as the learner itself sets them."""
    learner, sizes, bands = copy.copy(job.example[1]), [], []
    while learner.band:
        sizes.append(learner.round_labels)
        bands.append(learner.band * math.sqrt(job.d))
        learner.next_round()
    return np.array(sizes), np.array(bands)


def applies(job: Job) -> bool:
    if job.learner.factory is not MarginBased or job.problem.factory is not Gaussian:
        return False
    plain = "noiseless" in job.example[0].traits and not Offers.of(job.example[0]).is_priced
    return plain and job.example[0].is_exact and int(schedule(job)[0].sum()) * job.d <= MOST_NUMBERS


def run(job: Job, trials: range) -> Columns:
    (sizes, bands), d = schedule(job), job.d
    limit = int(min(job.budget, job.step_limit(DEFAULT_POINTS)))
    table = np.zeros((len(trials), len(job.levels), WIDTH))
    room = np.empty((sizes.sum(), d)), np.empty(d), *no_factors(d), np.empty((2, d + 1))
    run_trials(generators(job.seeds(), trials), table, np.array(job.levels), job.held, limit, sizes, bands, *room)
    return as_columns(table)


ENGINE = Engine(applies, run, floor, cheap_steps=50_000)
