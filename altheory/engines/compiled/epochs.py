"""The reduced engine for the Active-Perceptron: on the sphere, under even flips, only its angle matters.

Points are ``(a, t)`` as in ``between_mistakes``, and arrive as a Poisson stream. The errors between labels come from
the second stream that ``between_mistakes`` describes, and from two Poisson means drawn only when a count is due.
"""

import math

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import compiled
from altheory.core.protocols import Offers
from altheory.engines.compiled.between_mistakes import band_mass, coordinate, has_height, wedge_point
from altheory.engines.compiled.draws import poisson
from altheory.engines.compiled.generator import Generator, Generators, generators, uniform
from altheory.engines.compiled.reduced import reflect
from altheory.engines.compiled.small_angles import sine
from altheory.engines.compiled.ziggurat import exponential
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.active_perceptron import ActivePerceptron
from altheory.problems.oracles import Flips, Oracle
from altheory.problems.sphere import Sphere, peak_density
from altheory.problems.spherical import NoisySphere

FLOOR = 1e-280
# The books: the four counts, then the mean numbers of right and wrong predictions that are yet to be drawn.
LABELS, MISTAKES, SAMPLES, ERRORS, RIGHT, WRONG = range(6)


@compiled
def settled(rng: Generator, books: Floats) -> tuple[float, float, float, float]:
    wrong = poisson(rng, books[WRONG])
    books[SAMPLES] += wrong + poisson(rng, books[RIGHT])
    books[ERRORS] += wrong
    books[RIGHT] = books[WRONG] = 0.0
    return books[LABELS], books[MISTAKES], books[SAMPLES], books[ERRORS]


@compiled
def asked_height(rng: Generator, d: int, b: float) -> float:
    """The a of a point with b/2 ≤ a ≤ b. At d=2 the density rises with a, and otherwise it falls."""
    while True:
        a = b * (1 + uniform(rng)) / 2
        if b < 1e-9 or (uniform(rng) ** 2 * (1 - a * a) < 1 - b * b if d == 2 else has_height(rng, d, a)):
            return a


@compiled
def asked_across(rng: Generator, d: int, a: float) -> float:
    return math.sqrt(1 - a * a) * coordinate(rng, d - 1)


@compiled
def asked_errs(rng: Generator, d: int, b: float, run: float, rise: float) -> tuple[float, float, bool]:
    """A point where it asks, and whether it is in the wedge. Half have t < 0 and are not, so they go undrawn."""
    if uniform(rng) < 0.5:
        return 0.0, -1.0, False
    a = asked_height(rng, d, b)
    t = abs(asked_across(rng, d, a))
    return a, t, a * run < t * rise


@compiled
def pass_unasked(
    rng: Generator, books: Floats, d: int, theta: float, run: float, rise: float, b: float, asked: float, eta: float
) -> None:
    """Enter the points before the next label. ``asked`` is the mass of the region where it asks."""
    wedge = theta / math.pi
    second = min(wedge, asked)
    while True:
        time = exponential(rng) / (asked + second)
        surely_wrong, surely_right = wedge - second, max(1 - asked - wedge, 0.0)
        books[WRONG] += time * (surely_wrong * (1 - eta) + surely_right * eta)
        books[RIGHT] += time * (surely_wrong * eta + surely_right * (1 - eta))
        if uniform(rng) * (asked + second) < asked:
            return
        if wedge < asked:
            overlap = uniform(rng) < 0.5 and b / 2 <= wedge_point(rng, d, theta, 0.0)[0] <= b
        else:
            overlap = asked_errs(rng, d, b, run, rise)[2]
        books[SAMPLES] += 1
        books[ERRORS] += overlap == (uniform(rng) < eta)


@compiled
def summed(rng: Generator, d: int, along: float, across: float, eta: float) -> tuple[float, float, bool]:
    """Add y·x to a sum with these parts along and across the target, and say if the sum had got it wrong."""
    height = abs(coordinate(rng, d)) * (-1 if uniform(rng) < eta else 1)
    rest = math.sqrt(1 - height * height)
    shared = across * rest * coordinate(rng, d - 1)
    return along + height, math.sqrt(max(across**2 + 2 * shared + rest**2, 0.0)), along * height + shared <= 0


@compiled
def run_trials(
    rngs: Generators,
    table: Floats,
    all_books: Floats,
    levels: Floats,
    held: bool,
    most_labels: float,
    d: int,
    density: float,
    eta: float,
    epoch_labels: int,
    first_band: float,
) -> None:
    for trial in range(len(rngs)):
        rng = rngs[trial]
        rows, books = table[trial], all_books[trial]
        along = across = theta = run = rise = asked = updates = 0.0
        done = under = 0
        b, left = math.inf, epoch_labels
        while done < len(levels) and books[LABELS] < most_labels and b > 1e-300:
            summing = b == math.inf
            if summing:
                along, across, mistake = summed(rng, d, along, across, eta)
                theta = math.atan2(across, along)
            else:
                pass_unasked(rng, books, d, theta, run, rise, b, asked, eta)
                a, t, in_wedge = asked_errs(rng, d, b, run, rise)
                mistake = in_wedge != (uniform(rng) < eta)
                if mistake:
                    if t < 0:
                        a = asked_height(rng, d, b)
                        t = -abs(asked_across(rng, d, a))
                    theta = reflect(theta, a, t)
            books[LABELS] += 1
            books[SAMPLES] += 1
            books[MISTAKES] += mistake
            books[ERRORS] += mistake
            if summing or mistake:
                updates += 1
                rise = sine(theta)
                run = math.copysign(math.sqrt(1 - rise * rise), math.pi / 2 - theta)
                excess = (1 - 2 * eta) * theta / math.pi
                if done < under or excess <= levels[under]:
                    done, under = note(rows, levels, done, under, held, excess, updates, settled(rng, books))
            left -= 1
            if left == 0:
                b, left = min(b / 2, first_band), epoch_labels
                asked = (band_mass(d, b, density) - band_mass(d, b / 2, density)) / 2
        close(rows, done, under, settled(rng, books))


def applies(job: Job) -> bool:
    problem = job.example[0]
    even = (
        job.problem.factory is NoisySphere
        and type(problem.oracle) in (Oracle, Flips)
        and not Offers.of(problem).is_priced
    )
    return job.learner.factory is ActivePerceptron and (even or job.problem.factory is Sphere)


def run(job: Job, trials: range) -> Columns:
    learner = job.example[1]
    # Twice the epochs that halve the error down to the last level, so that it can be held there.
    epochs = 20 - 2.5 * math.log2(job.levels[-1])
    rows = np.zeros((len(trials), len(job.levels), WIDTH))
    run_trials(
        generators(job.seeds(), trials),
        rows,
        np.zeros((len(trials), 6)),
        np.array(job.levels),
        job.confirms,
        float(min(job.budget, job.step_limit(min(epochs * learner.epoch_labels, 1e9)))),
        job.d,
        peak_density(job.d),
        float(getattr(getattr(job.example[0], "oracle", None), "eta", 0.0)),
        learner.epoch_labels,
        learner.first_band,
    )
    return as_columns(rows)


ENGINE = Engine(applies, run, lambda job: FLOOR, cheap_steps=300_000, any_dimension=True)
