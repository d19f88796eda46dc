"""The reduced engine: the Perceptron family on the sphere, from mistake to mistake, as an angle and a length.

By symmetry nothing else about v matters, so a step costs the same in any dimension.
"""

import math

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import compiled
from altheory.engines.compiled.between_mistakes import (
    NO_MISTAKE,
    band_mass,
    coordinate,
    outer_part,
    passed_over,
    until_mistake,
)
from altheory.engines.compiled.draws import poisson
from altheory.engines.compiled.generator import Generator, Generators, generators
from altheory.engines.compiled.small_angles import arcsine, sine
from altheory.engines.harness.job import Engine, Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.dkm import DKM, ModifiedPerceptron
from altheory.learners.perceptron import Perceptron
from altheory.learners.query_rules import HalvingFilter, ShrinkingBand, StoppingBand
from altheory.problems.sphere import Sphere, peak_density

FLOOR = 1e-300
# A band this narrow has collapsed: no point will fall into it again.
COLLAPSED = 1e-310


@compiled
def reflect(theta: float, a: float, t: float) -> float:
    """The angle after a reflection. It works on the chord |u - v|, which keeps its digits at any depth."""
    chord = 2 * sine(theta / 2)
    # |u·x| / chord, with sin θ = chord·cos(θ/2) and cos θ = 1 - chord²/2
    margin = t * math.sqrt(1 - chord * chord / 4) - a / chord * (1 - chord * chord / 2)
    return 2 * arcsine(chord / 2 * math.sqrt(max(1 - 4 * (a / chord) * margin, 0.0)))


@compiled
def add(d: int, theta: float, length: float, a: float, t: float) -> tuple[float, float]:
    """The angle and the length after adding y·x. The angle stays acute, as v gains along the target."""
    rise = sine(theta)
    run = math.sqrt(1 - rise * rise)
    along = (length - a) * run + t * rise
    across_squared = ((length - a) * rise - t * run) ** 2 + (max(1 - a * a - t * t, 0.0) if d > 2 else 0.0)
    length_squared = along * along + across_squared
    return arcsine(math.sqrt(across_squared / length_squared)), math.sqrt(length_squared)


@compiled
def settled(rng: Generator, samples: float, errors: float, wrong: float, others: float) -> tuple[float, float]:
    """The samples and the errors, with the points of these two Poisson means drawn."""
    missed = poisson(rng, wrong)
    return samples + missed + poisson(rng, others), errors + missed


@compiled
def mark_below(error: float, digits: int, unit: float) -> tuple[int, float]:
    """The next number of two digits below the error, counting down from digits·unit.

    The counts are brought up to date at each, so a trial to first dips is the same on any grid of such levels.
    """
    while 0 < error <= digits * unit:
        digits, unit = (digits - 1, unit) if digits > 10 else (99, unit / 10)
    return digits, unit


@compiled
def run_trials(
    rngs: Generators,
    table: Floats,
    final_errors: Floats,
    levels: Floats,
    held: bool,
    budget: float,
    steps: int,
    d: int,
    density: float,
    reflects: bool,
    first_band: float,
    patience: float,
    shrinks: bool,
    stops: bool,
) -> None:
    """Fills in the ledger's rows, and the error of each trial whose rule stopped asking for good."""
    for trial in range(len(rngs)):
        rng = rngs[trial]
        rows = table[trial]
        # The first label sets v = y·x. With no hypothesis before it, it counts as a mistake.
        theta, length = math.acos(abs(coordinate(rng, d))), 1.0
        labels = mistakes = samples = errors = 1.0
        s = first_band
        band = 1.0 if s >= 1 else band_mass(d, s, density)
        outer, gaps = outer_part(d, theta, s), 0.0
        wrong = others = 0.0
        digits, unit = 99, 0.01
        done, under = note(rows, levels, 0, 0, held, theta / math.pi, 1.0, (1.0, 1.0, 1.0, 1.0))
        for _ in range(steps):
            if done == len(levels) or labels >= budget or s < COLLAPSED or theta == 0:
                break
            quota = min(patience, budget - labels)
            stretch = until_mistake(rng, d, theta, s, band, quota, outer)
            a, t, correct, missed, points, new_gaps, more_wrong, more_others = stretch
            labels += correct
            samples += points
            errors += missed
            gaps, wrong, others = gaps + new_gaps, wrong + more_wrong, others + more_others
            erred, due = a != NO_MISTAKE, False
            if erred:
                labels += 1
                mistakes += 1
                errors += 1
                theta, length = (reflect(theta, a, t), 1.0) if reflects else add(d, theta, length, a, t)
                due = theta / math.pi <= max(digits * unit, levels[under] if under < len(levels) else 0.0)
                if reflects and not shrinks and not due:
                    continue  # the same band and a narrower wedge, so the gaps can wait
            others, gaps = others + passed_over(rng, gaps, band, outer), 0.0
            if stops and correct == patience:
                final_errors[trial] = theta / math.pi
                break
            if shrinks or not erred:
                s = 1 / math.sqrt(d + mistakes - 1) if erred else s / 2
                band = band_mass(d, s, density)
            outer = outer_part(d, theta, s)
            if due:
                samples, errors = settled(rng, samples, errors, wrong, others)
                wrong = others = 0.0
                digits, unit = mark_below(theta / math.pi, digits, unit)
            if due or (erred and done < under):
                counts = (labels, mistakes, samples, errors)
                done, under = note(rows, levels, done, under, held, theta / math.pi, mistakes, counts)
        samples, errors = settled(rng, samples, errors, wrong, others + passed_over(rng, gaps, band, outer))
        if theta == 0 or final_errors[trial] >= 0:  # it never updates again, so it holds what it has
            counts = (labels, mistakes, samples, errors)
            done, under = note(rows, levels, done, under, False, theta / math.pi, mistakes, counts)
        close(rows, done, under, (labels, mistakes, samples, errors))


def applies(job: Job) -> bool:
    # A subclass may behave otherwise, so only these very classes will do.
    return job.problem.factory is Sphere and job.learner.factory in (Perceptron, ModifiedPerceptron, DKM)


def run(job: Job, trials: range) -> Columns:
    learner = job.example[1]
    reflects = isinstance(learner, ModifiedPerceptron)
    stops = isinstance(learner.rule, StoppingBand)
    rows, final_errors = np.zeros((len(trials), len(job.levels), WIDTH)), np.full(len(trials), np.nan)
    run_trials(
        generators(job.seeds(), trials),
        rows,
        final_errors,
        np.array(job.levels),
        job.confirms,
        float(job.budget),
        job.step_limit(1e7 + 20 * job.d * math.log(1 / job.levels[-1])),
        job.d,
        peak_density(job.d),
        reflects,
        float(learner.rule.band),
        float(learner.rule.R) if isinstance(learner.rule, HalvingFilter | StoppingBand) else math.inf,
        isinstance(learner.rule, ShrinkingBand),
        stops,
    )
    final = {"final_error": np.repeat(final_errors[:, None], len(job.levels), axis=1)} if stops else {}
    return as_columns(rows) | final


ENGINE = Engine(applies, run, lambda job: FLOOR, cheap_steps=300_000, any_dimension=True)
