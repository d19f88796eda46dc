"""The skipping engine for online Bayesian learning on the sphere.

The learner asks only where |m·x| < width·√(xᵀΣx), which lies in a band about m's boundary. The points of that band
are drawn in full and put to its rule. The others, and the errors among them, are counted.
"""

import math

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import optimised
from altheory.engines.compiled.draws import failures
from altheory.engines.compiled.generator import Generator, generators, uniform
from altheory.engines.compiled.near_boundary import area, errors_beyond, latitude_of, mass_within, point_at
from altheory.engines.compiled.nearest import angle
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.online_bayes import FIRST_VARIANCE, OnlineBayes, ScalarBayes
from altheory.learners.vectors import add, dot, fill, normalise, put, scale
from altheory.problems.sphere import Sphere

FLOOR = 1e-12
# Rounding moves a point by about this much, so a trial ends with a band as narrow.
COLLAPSED = 1e-16


@optimised
def times(matrix: Floats, x: Floats, product: Floats) -> None:
    for i in range(len(matrix)):
        product[i] = dot(matrix[i], x)


@optimised
def shrink(covariance: Floats, m: Floats, direction: Floats, gone: float, factor: float, along: Floats) -> float:
    """``OnlineBayes.shrink`` in place. Returns the Frobenius norm, which no eigenvalue exceeds."""
    times(covariance, m, along)
    add(along, -gone * dot(direction, m), direction)
    add(along, -dot(along, m) / 2, m)
    squares = 0.0
    for i in range(len(m)):
        row, direction_i, along_i, m_i = covariance[i], direction[i], along[i], m[i]
        for j in range(len(m)):
            row[j] = factor * (row[j] - gone * (direction_i * direction[j]) - (along_i * m[j] + m_i * along[j]))
        squares += dot(row, row)
    return math.sqrt(squares)


@optimised
def _play(
    rng: Generator,
    levels: Floats,
    held: bool,
    budget: float,
    steps: int,
    width: float,
    growth: float,
    rows: Floats,
    vectors: Floats,
    covariance: Floats,
) -> None:
    """Fills ``rows``. With one variance ``covariance`` is empty, and ``largest`` is that variance."""
    m, target, x, direction, scratch = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
    d, largest = len(m), FIRST_VARIANCE
    whole = area(d, math.pi / 2)
    # With no hypothesis, the first point is bought and counts as a mistake. By symmetry, y·x is the last axis.
    fill(m, 0.0)
    m[-1] = 1.0
    for i in range(len(covariance) - 1):
        covariance[i, i] = FIRST_VARIANCE
    point_at(rng, m, latitude_of(d, whole, uniform(rng)), target)
    labels = mistakes = samples = errors = 1.0
    done = under = 0
    for step in range(steps + 1):
        theta, counts = angle(target, m), (labels, mistakes, samples, errors)
        done, under = note(rows, levels, done, under, held, theta / math.pi, labels, counts)
        band = width * math.sqrt(largest)
        if done == len(levels) or labels >= budget or step == steps or not band > COLLAPSED:
            break
        # The rule is |tan(latitude)| < band at the most, as Σ ignores the part of x along m.
        mass, outside = mass_within(d, whole, math.atan(band)), 0.0
        while True:
            outside += failures(rng, math.log1p(-mass))
            point_at(rng, m, latitude_of(d, whole, mass * uniform(rng)), x)
            margin, y = dot(m, x), 1.0 if dot(target, x) >= 0 else -1.0
            if len(covariance):
                times(covariance, x, direction)
            else:
                put(direction, x)
                add(direction, -margin, m)
                scale(direction, largest)
            s = math.sqrt(max(dot(x, direction), 0.0))
            samples += 1
            errors += y < 0
            if margin < width * s:
                break
        samples += outside
        errors += errors_beyond(rng, d, whole, theta, mass, outside)
        labels += 1
        mistakes += y < 0
        t = y * margin / s
        mean = math.sqrt(2 / math.pi) * math.exp(-t * t / 2) / math.erfc(-t / math.sqrt(2))
        scale(direction, 1 / s)
        add(m, y * mean, direction)
        gone, factor = mean * (mean + t), growth / normalise(m) ** 2
        if len(covariance):
            largest = shrink(covariance, m, direction, gone, factor, scratch)
        else:
            largest *= factor * (1 - gone / (d - 1))
    close(rows, done, under, (labels, mistakes, samples, errors))


def run(job: Job, trials: range) -> Columns:
    d, learner = job.d, job.example[1]
    side = d if isinstance(learner, OnlineBayes) else 0
    settings = (np.array(job.levels), job.confirms, float(job.budget), job.step_limit(2000 * d))
    table = np.zeros((len(trials), len(job.levels), WIDTH))
    for rng, rows in zip(generators(job.seeds(), trials), table, strict=True):
        _play(rng, *settings, learner.width, learner.growth, rows, np.zeros((5, d)), np.zeros((side, side)))
    return as_columns(table)


def applies(job: Job) -> bool:
    return job.problem.factory is Sphere and job.learner.factory in (OnlineBayes, ScalarBayes)


ENGINE = Engine(applies, run, lambda job: FLOOR, cheap_steps=10_000)
