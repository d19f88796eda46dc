"""CAL on arcs of the circle. Once it has seen both labels, only the points in its two gaps are drawn."""

import math

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import compiled
from altheory.engines.compiled.draws import failures
from altheory.engines.compiled.generator import Generator, Generators, generators, uniform
from altheory.engines.compiled.ziggurat import exponential
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.arcs import DisagreementArc
from altheory.problems.circle import Circle

DEFAULT_STEPS = 1e8


@compiled
def run_trials(
    rngs: Generators, table: Floats, levels: Floats, held: bool, limit: float, mass: float, room: Floats
) -> None:
    """The target runs from 0 to ``mass``. Row 0 of ``room`` is its outside, and row 1 its inside.

    ``room[side, end]`` is the distance from that end of the target to the nearest labelled point on that side.
    """
    masses = (1 - mass, mass)
    for trial in range(len(rngs)):
        rng = rngs[trial]
        rows = table[trial]
        room[0, 0], room[0, 1], room[1, 0], room[1, 1] = 1 - mass, 1 - mass, mass, mass
        labels = mistakes = samples = updates = 0.0
        error, guess, seen_both = mass, 0, False
        done, under = note(rows, levels, 0, 0, held, error, updates, (0.0, 0.0, 0.0, 0.0))
        while done < len(levels) and labels < limit:
            if seen_both:
                disputed = room[0, 0] + room[0, 1] + room[1, 0] + room[1, 1]
                samples += failures(rng, math.log1p(-disputed)) if disputed < 1 else 0.0
                side, end = _pick(room, disputed * uniform(rng))
                distance = room[side, end] * uniform(rng)
                mistakes += distance < (room[side, end] - room[1 - side, end]) / 2
                room[side, end] = distance
            else:
                side = int(uniform(rng) < mass)
                if labels > 0:  # the labels that repeat the first come as one run
                    alike, side = min(failures(rng, math.log1p(-masses[1 - guess])), limit - labels), 1 - guess
                    _land(rng, room[guess], masses[guess], alike)
                    labels, samples = labels + alike, samples + alike
                    if labels >= limit:
                        break
                _land(rng, room[side], masses[side], 1.0)
                mistakes += side != guess
                seen_both, guess = labels > 0, side
            labels += 1
            samples += 1
            before, apart = error, abs(room[0, 0] - room[1, 0]) + abs(room[0, 1] - room[1, 1])
            error = apart / 2 if seen_both else masses[1 - guess]
            if error != before:
                updates += 1
                counts = (labels, mistakes, samples, mistakes)
                done, under = note(rows, levels, done, under, held, error, updates, counts)
        close(rows, done, under, (labels, mistakes, samples, mistakes))


@compiled
def _land(rng: Generator, room: Floats, length: float, points: float) -> None:
    """Uniform points fall on a side of this length. The nearest to one end leaves the others uniform beyond it."""
    if points > 0:
        nearest = -length * math.expm1(-exponential(rng) / points)
        share = -math.expm1(-exponential(rng) / (points - 1)) if points > 1 else 1.0
        room[0], room[1] = min(room[0], nearest), min(room[1], share * (length - nearest))


@compiled
def _pick(room: Floats, place: float) -> tuple[int, int]:
    """The stretch that holds this place, when the four are laid in a row."""
    outside = room[0, 0] + room[0, 1]
    stretch = (place >= room[0, 0]) + (place >= outside) + (place >= outside + room[1, 0])
    return stretch // 2, stretch % 2


def run(job: Job, trials: range) -> Columns:
    problem = job.example[0]
    assert isinstance(problem, Circle)
    limit, mass = float(min(job.budget, job.step_limit(DEFAULT_STEPS))), float(problem.target.length)
    table = np.zeros((len(trials), len(job.levels), WIDTH))
    run_trials(generators(job.seeds(), trials), table, np.array(job.levels), job.held, limit, mass, np.empty((2, 2)))
    return as_columns(table)


ENGINE = Engine(
    lambda job: job.problem.factory is Circle and job.learner.factory is DisagreementArc, run, cheap_steps=5_000
)
