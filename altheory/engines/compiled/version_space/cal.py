"""CAL. Only the points close enough to the target's boundary to be in doubt are drawn, and each is tested exactly."""

import math
from functools import partial

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import compiled, with_room
from altheory.engines.compiled.draws import failures
from altheory.engines.compiled.generator import Generator, generators, uniform
from altheory.engines.compiled.version_space import cone
from altheory.engines.compiled.version_space.limits import engine_for
from altheory.engines.compiled.version_space.margin import no_support, widen
from altheory.engines.harness.job import Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.cal import CAL
from altheory.learners.vectors import dot, scale
from altheory.problems.sphere import peak_density

# The box is renewed each time that the stream grows by this factor.
GROWTH = 1.8
# The least ε up to each dimension. The first keeps squares from underflowing; the others keep a trial to seconds.
FLOORS = {8: 1e-120, 16: 1e-30, 24: 1e-12, 32: 1e-6, 48: 1e-2}


@compiled
def _play(
    rng: Generator,
    levels: Floats,
    held: bool,
    budget: float,
    steps: int,
    density: float,
    rows: Floats,
    v: Floats,
    cut: Floats,
    cuts: Floats,
    low: Floats,
    high: Floats,
    scratch: Floats,
    support: Floats,
    shares: Floats,
    basis: Floats,
    lower: Floats,
) -> None:
    """A point's angle to the target's boundary has the density ``density``·cos^(d-2)."""
    d, count, supports = len(v), 0, 0
    labels = mistakes = samples = updates = 0.0
    done = under = 0
    radius, renewal = math.pi, float(d)
    for _ in range(steps):
        if done == len(levels) or labels >= budget:
            break
        if samples >= renewal:
            count = cone.tighten(cuts, count, low, high, scratch)
            radius, renewal = cone.radius(low, high), GROWTH * samples
        samples += 1
        cone.draw_unit(rng, cut)
        cut[-1] = abs(cut[-1])
        if density * radius < 1:
            samples += failures(rng, math.log1p(-density * radius))
            angle = radius * uniform(rng)
            if uniform(rng) > math.cos(angle) ** (d - 2):
                continue
            scale(cut, math.cos(angle) / math.sqrt(dot(cut[:-1], cut)))
            cut[-1] = math.sin(angle)
        if cone.implies(cuts, count, low, high, cut, scratch):
            continue
        count = cone.append(cuts, count, cut)
        labels += 1
        margin = dot(cut, v)
        mistakes += margin <= 0
        if margin < 1:
            supports = widen(cuts, count, v, supports, support, shares, basis, lower, scratch)
            updates += 1
            # v and the target are both in the version space, so every point on which v errs is labelled.
            counts = (labels, mistakes, samples, mistakes)
            done, under = note(rows, levels, done, under, held, cone.angle_to_target(v) / math.pi, updates, counts)
    close(rows, done, under, (labels, mistakes, samples, mistakes))


def run(job: Job, trials: range) -> Columns:
    density = 2 * peak_density(job.d)
    steps = job.step_limit(100 * job.d**2 * math.log(10 / job.levels[-1]))
    settings = np.array(job.levels), job.held, float(job.budget), steps, density
    cut, support = np.empty(job.d), no_support(job.d)

    def run_trial(rng: Generator, factor: int) -> Floats:
        rows = np.zeros((len(job.levels), WIDTH))
        _play(rng.copy(), *settings, rows, np.zeros(job.d), cut, *cone.whole_space(job.d, factor), *support)
        return rows

    return as_columns(np.array([with_room(partial(run_trial, rng)) for rng in generators(job.seeds(), trials)]))


ENGINE = engine_for(CAL, run, FLOORS, cheap_steps=5_000)
