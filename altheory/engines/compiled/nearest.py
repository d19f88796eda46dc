"""The skipping engine for passive learning and uncertainty sampling on the sphere.

Each round buys the nearest of m points to the boundary; passive learning is m = 1. Any d support vectors
span a cone that holds the version space, and so every later hypothesis, and the margin never grows. A point
that the whole cone classifies with more than the margin can therefore never matter. Such points fill all
but a band, and the rounds whose nearest point misses that band are counted, not drawn.
"""

import math

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import OutOfRoomError, compiled, with_room
from altheory.engines.compiled.draws import failures
from altheory.engines.compiled.generator import Generator, generators, uniform
from altheory.engines.compiled.near_boundary import (
    area,
    errors_beyond,
    latitude_of,
    latitude_under,
    mass_within,
    point_at,
)
from altheory.engines.compiled.ziggurat import normal
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.max_margin import meet, no_factors, widen
from altheory.learners.passive import PATHS, Passive, gibbs_path
from altheory.learners.uncertainty import Uncertainty
from altheory.learners.vectors import dot, fill, normalise, put, scale
from altheory.problems.sphere import Sphere

FLOOR = 1e-12
# Below this margin the solver's rounding would show, so a trial ends there.
LEAST_MARGIN = 1e-14
# Widens every certified bound by far more than its rounding.
SAFETY = 1.25
# The numbers that a trial's examples may take at first. Memory that is never written costs nothing.
ROOM = 2**21


@compiled
def angle(u: Floats, v: Floats) -> float:
    """Between unit vectors."""
    apart = together = 0.0
    for i in range(len(u)):
        apart += (u[i] - v[i]) ** 2
        together += (u[i] + v[i]) ** 2
    return 2 * math.atan2(math.sqrt(apart), math.sqrt(together))


@compiled
def find_edges(basis: Floats, lower: Floats, edges: Floats, targets: Floats) -> None:
    """The unit edges of the cone in which d support vectors are all classified correctly."""
    for row in range(len(edges)):
        fill(targets, 0.0)
        targets[row] = 1.0
        meet(targets, basis, lower, edges[row])
        normalise(edges[row])


@compiled
def spread(edges: Floats, w: Floats) -> float:
    """The widest angle from ``w`` to a cone. With no edges, the cone is the whole space."""
    widest = 0.0 if len(edges) else 4.0
    for row in range(len(edges)):
        chord_squared = 0.0
        for i in range(len(w)):
            chord_squared += (edges[row, i] - w[i]) ** 2
        widest = max(widest, chord_squared)
    return 2 * math.asin(min(math.sqrt(widest) / 2, 1.0))


@compiled
def matters(example: Floats, edges: Floats, margin: float) -> bool:
    for row in range(len(edges)):
        if dot(edges[row], example) <= SAFETY * margin:
            return True
    return len(edges) == 0


@compiled
def prune(examples: Floats, support: int, edges: Floats, margin: float) -> int:
    """Move the examples that still matter to the first rows, and return their number."""
    count = support
    for row in range(support, len(examples)):
        put(examples[count], examples[row])
        count += matters(examples[row], edges, margin)
    return count


@compiled
def _play(
    rng: Generator,
    levels: Floats,
    held: bool,
    budget: float,
    steps: int,
    m: float,
    gibbs: bool,
    rows: Floats,
    examples: Floats,
    vectors: Floats,
    cones: Floats,
    basis: Floats,
    lower: Floats,
    scratch: Floats,
) -> float:
    """Fills ``rows``, and returns the error at the stop. ``cones`` has room for the edges in use, and for a rival's."""
    d = examples.shape[1]
    w, target, heading = vectors[0], vectors[1], vectors[2]
    hypothesis = vectors[3] if gibbs else w
    # With no hypothesis, any point will do and every prediction is wrong. By symmetry, y·x is the last axis.
    fill(examples[0], 0.0)
    examples[0, -1] = w[-1] = basis[0, -1] = lower[0, 0] = 1.0
    count, crowded, support, margin, whole = 1, 32, 1, 1.0, area(d, math.pi / 2)
    point_at(rng, w, latitude_of(d, whole, uniform(rng)), target)
    cone, rival = cones[0], cones[1]
    edges, band, log_miss = cone[:0], math.pi / 2, -math.inf
    labels = mistakes = 1.0
    errors, updates, done, under = m, 0.0, 0, 0
    theta, changed = math.pi / 2, True
    for _ in range(steps + 1):
        if changed:
            put(hypothesis, w)
            for _path in range(PATHS if gibbs else 0):
                for i in range(d):
                    heading[i] = normal(rng)
                gibbs_path(examples[:count], labels, hypothesis, heading, uniform(rng))
            theta, updates = angle(target, hypothesis), updates + 1
            counts = (labels, mistakes, labels * m, errors)
            done, under = note(rows, levels, done, under, held, theta / math.pi, updates, counts)
        if done == len(levels) or labels >= budget or margin < LEAST_MARGIN:
            break
        labels += failures(rng, log_miss) + 1
        if labels > budget:
            labels = budget
            break
        # The least of m uniform masses, given that it is inside the band. A single point needs no mass.
        nearest = -math.expm1(math.log1p(uniform(rng) * math.expm1(log_miss)) / m) if m > 1 else 0.0
        if count == len(examples):
            raise OutOfRoomError
        example = examples[count]
        point_at(rng, w, latitude_of(d, whole, nearest) if m > 1 else latitude_under(rng, d, band), example)
        if dot(example, target) < 0:
            scale(example, -1.0)
        mistake = dot(example, hypothesis) <= 0
        mistakes += mistake
        errors += mistake + (errors_beyond(rng, d, whole, theta, nearest, m - 1) if m > 1 else 0.0)
        narrows = dot(example, w) < margin
        changed = mistake if gibbs else narrows
        count += matters(example, edges, margin)
        if narrows:
            support, passes = widen(examples[:count], support, basis, lower, w, scratch)
            if not passes:  # the target separates them, so one point has taken the margin far under the least
                break
            margin = 1 / normalise(w)
            widest = spread(edges, w)
            # Before d³ points or so, no cone is narrow enough to repay its cost.
            if support == d and labels * m > d**3:
                find_edges(basis, lower, rival, heading)
                narrowest = spread(rival, w)
                if narrowest < widest:
                    cone, rival = rival, cone
                    edges, widest = cone, narrowest
            band = SAFETY * (widest + math.asin(min(margin, 1.0)))
            log_miss = m * math.log1p(-mass_within(d, whole, band))
        if count == crowded:
            count = prune(examples[:count], support, edges, margin)
            crowded = count + count // 2 + 8
    close(rows, done, under, (labels, mistakes, labels * m, errors))
    return theta / math.pi


def run(job: Job, trials: range) -> Columns:
    """Under a label budget, the column ``last_error`` is the error when the trial stopped."""
    d, learner = job.d, job.example[1]
    settings = (
        np.array(job.levels),
        job.held,
        float(job.budget),
        job.step_limit(5e7 / d),
        float(learner.pool_size) if isinstance(learner, Uncertainty) else 1.0,
        isinstance(learner, Passive) and learner.gibbs,
    )

    def run_trials(factor: int) -> Columns:
        table, examples = np.zeros((len(trials), len(job.levels), WIDTH)), np.empty((factor * ROOM // d, d))
        cones, scratch = np.empty((2, d, d)), np.empty((2, d + 1))
        last = [
            _play(rng, *settings, rows, examples, np.zeros((4, d)), cones, *no_factors(d), scratch)
            for rng, rows in zip(generators(job.seeds(), trials), table, strict=True)
        ]
        at_budget = {"last_error": np.outer(last, np.ones(len(job.levels)))} if job.budget < np.inf else {}
        return as_columns(table) | at_budget

    return with_room(run_trials)


def applies(job: Job) -> bool:
    return job.problem.factory is Sphere and job.learner.factory in (Passive, Uncertainty)


ENGINE = Engine(applies, run, lambda job: FLOOR, cheap_steps=10_000)
