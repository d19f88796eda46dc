"""Query by committee. Only the points that may be queried, or on which the hypothesis errs, are drawn.

A pair at angle θ disagrees on a share θ/π of the points. So if ``cap`` is above every such angle, it is enough to
draw a pair for a share cap/π of the stream, and to keep it with probability θ/cap. The cap is a multiple of the
mean angle and is not proven, so the share of queries that it loses is measured, as ``overrun``.
"""

import math
from functools import partial

import numpy as np

from altheory.core.arrays import Columns, Floats
from altheory.core.compiling import OutOfRoomError, compiled, with_room
from altheory.engines.compiled.draws import failures
from altheory.engines.compiled.generator import Generator, generators, uniform
from altheory.engines.compiled.version_space import cone
from altheory.engines.compiled.version_space.billiards import bearing, draw_between, enter, walk
from altheory.engines.compiled.version_space.gain import gains
from altheory.engines.compiled.version_space.limits import engine_for
from altheory.engines.harness.job import Job
from altheory.engines.harness.ledger import WIDTH, as_columns, close, note
from altheory.learners.qbc import QBC
from altheory.learners.vectors import dot, put, scale

# The weight of the latest pair in the running mean of the angle.
MEMORY = 0.1
# Walkers this much closer to each other than to the target have stuck together for good.
STUCK = 1e-9
# The log has a row for each count of labels: the sums of the mixing statistic and of the overrun, the mean angle of a
# pair at the time, and the last query, signed by its label.
MIXING, OVERRUN, SPREAD, QUERY = range(4)
# The least ε up to each dimension. The first keeps squares from underflowing; the others keep a trial to seconds.
FLOORS = {8: 1e-120, 16: 1e-30, 24: 1e-12, 64: 1e-6}


@compiled
def _play(
    rng: Generator,
    levels: Floats,
    held: bool,
    budget: float,
    steps: int,
    paths: int,
    stride: float,
    rows: Floats,
    log: Floats,
    vectors: Floats,
    cuts: Floats,
    low: Floats,
    high: Floats,
    scratch: Floats,
    overlaps: Floats,
) -> int:
    """Fills the ledger's ``rows`` and the ``log``, and returns the labels bought."""
    d, count, asked = len(cuts), 0, 0
    v, first, second, target, x, tangent = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4], vectors[5]
    for hypothesis in range(3):
        cone.draw_unit(rng, vectors[hypothesis])
    target[-1] = 1.0
    labels = mistakes = samples = errors = mixing = overrun = 0.0
    error, spread, tested = cone.angle_to_target(v) / math.pi, math.pi / 2, False
    done, under = note(rows, levels, 0, 0, held, error, 0.0, (0.0, 0.0, 0.0, 0.0))
    for _ in range(steps):
        if done == len(levels) or labels >= budget or spread < STUCK * error:
            break
        cap = (1.5 + 3.5 / math.sqrt(d)) * spread
        walk(rng, cuts, count, overlaps, first, paths, stride * spread, scratch)
        walk(rng, cuts, count, overlaps, second, paths, stride * spread, scratch)
        angle = bearing(first, second, tangent)
        spread += MEMORY * (angle - spread)
        if not tested:  # the first pair after a label has had the least time to part
            mixing += math.log(angle / cone.angle_to_target(first))
            tested = True

        samples += 1
        drawn = error + cap / math.pi
        if drawn >= 1:
            cone.draw_unit(rng, x)
        else:
            samples += failures(rng, math.log1p(-drawn))
            if drawn * uniform(rng) < error:
                draw_between(rng, v, tangent, bearing(v, target, tangent), x)
            elif cap * uniform(rng) < angle:
                draw_between(rng, first, tangent, angle, x)
                overrun += max(angle / cap - 1, 0.0)
                if dot(x, v) * x[-1] <= 0:  # the other branch has drawn those
                    continue
            else:
                continue
        scale(x, math.copysign(1.0, x[-1]))
        wrong, first_is_right = dot(x, v) <= 0, dot(x, first) > 0
        errors += wrong
        if first_is_right == (dot(x, second) > 0):
            continue

        labels, mistakes, asked = labels + 1, mistakes + wrong, asked + 1
        if asked == len(log):
            raise OutOfRoomError
        log[asked, MIXING], log[asked, OVERRUN], log[asked, SPREAD] = mixing, overrun, spread
        put(log[asked, QUERY:], x)
        count = enter(cuts, count, low, high, overlaps, x, asked, scratch)
        # The walker that was right is a draw from the new posterior.
        put(v, first if first_is_right else second)
        put(second, v)
        walk(rng, cuts, count, overlaps, v, paths, stride * spread, scratch)
        put(first, v)
        error, tested = cone.angle_to_target(v) / math.pi, False
        done, under = note(rows, levels, done, under, held, error, labels, (labels, mistakes, samples, errors))
    close(rows, done, under, (labels, mistakes, samples, errors))
    return asked


def run_trial(job: Job, rng: Generator, factor: int = 1) -> tuple[Floats, Floats]:
    """The ledger's rows, and the log."""
    posterior, depth = job.example[1].posterior, job.d * math.log(100 / job.levels[-1])
    limits = np.array(job.levels), job.held, float(job.budget), job.step_limit(100 * depth)
    rows, log = (
        np.zeros((len(job.levels), WIDTH)),
        np.zeros((factor * int(3 * depth), QUERY + job.d)),
    )
    space = cone.whole_space(job.d, factor)
    room = space[0].shape[1]
    arrays = rows, log, np.zeros((6, job.d)), *space, np.zeros((room, room))
    labels = _play(rng.copy(), *limits, posterior.paths, float(posterior.stride), *arrays)
    return rows, log[: labels + 1]


def run(job: Job, trials: range, *, surveyed: bool = False) -> Columns:
    """If ``surveyed``, the column ``nats`` is the fall in the logarithm of the version space's volume."""
    rows, sums, nats = [], [], []
    for rng, surveyor in zip(generators(job.seeds(), trials), generators(job.seeds(1), trials), strict=True):
        ledger, log = with_room(partial(run_trial, job, rng))
        labels = as_columns(ledger)["labels"].astype(int)
        rows.append(ledger)
        sums.append(log[labels, :SPREAD])
        if surveyed:
            found = gains(surveyor, log[1:, QUERY:], log[1:, SPREAD])
            nats.append(np.append(0, found).cumsum()[labels])
    columns = as_columns(np.array(rows))
    mixing, overrun = np.moveaxis(np.array(sums), -1, 0) / np.where(columns["labels"], columns["labels"], np.nan)
    volume = {"nats": np.array(nats)} if surveyed else {}
    return columns | {"mixing": mixing, "overrun": overrun} | volume


ENGINE = engine_for(QBC, run, FLOORS, cheap_steps=1_500)
