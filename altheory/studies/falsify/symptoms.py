"""Telling a wrong rate from a large constant: first by a few runs, and then by the usual verdict on fresh seeds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.findings import Verdict
from altheory.problems.cases import Case
from altheory.report.pages.falsification import Breach
from altheory.running.sweeps import Sweep
from altheory.running.tasks import Simulation
from altheory.stats.rates.intervals import ONE_TEST
from altheory.studies.falsify.probing import FIRST, SHORT, Bench, Probe, depth_of, ladder

# A case is taken further if this many of its runs fall short.
RUNS, SHORTFALLS = 8, 3
# So many of those runs are repeated with limits this many times as wide. A pool is searched anew for each label.
WAITED_FOR, PATIENCE, POOL_PATIENCE = 2, 30, 10
# A try is a suspect if it takes this many times the usual labels.
SUSPICIOUS = 2.0
# Against the rate, the deep end must cost this much more than the middle, by so many standard errors.
BEND, CLEARLY = 1.2, 2.0
TRIALS = 48
FRESH_SEEDS = 2**41


@dataclass(frozen=True)
class Symptom:
    """Runs to ``depth`` fall short within ``stretch`` times the usual limits. If it ``stalls``, more does not help.

    Otherwise they arrive ever later, which shows on the way to ``measured``, within ``allowed`` times the limits.
    """

    stalls: bool
    depth: int
    stretch: float = 1
    measured: int = 0
    allowed: float = 1


def patience(bench: Bench) -> int:
    return POOL_PATIENCE if bench.job(bench.home, ladder(FIRST)).abilities.protocols[0] == "pool" else PATIENCE


def diagnose(bench: Bench, case: Case, depth: int) -> Symptom | None:
    """None if the case is fine, or only slow by a constant."""
    probes, last = [Probe(case, depth, number) for number in bench.numbers(RUNS)], bench.engine(case)[1]
    labels = bench.run("a closer look", probes)
    short = sorted((depth_of(row), index) for index, row in enumerate(labels) if depth_of(row) < depth)
    if len(short) < SHORTFALLS:
        if depth == last:
            return _bending(bench, case, labels, 1)
        is_dear = np.median(labels[:, depth]) > SUSPICIOUS * bench.usual(case, depth)
        return diagnose(bench, case, last) if is_dear else None
    # Waiting is cheaper at a level just past where they stopped.
    stuck = min(max(short[SHORTFALLS - 1][0] + 2, FIRST + 2), depth)
    if _are_frozen(bench, [replace(probes[index], depth=stuck) for _, index in short[:WAITED_FOR]]):
        return Symptom(True, stuck)
    wait = patience(bench)
    later = bench.repeat("waiting longer", case, last, WAITED_FOR, wait)
    before, after = depth_of(np.median(labels, axis=0)), depth_of(later.min(axis=0))
    if after == last:
        return _bending(bench, case, later, wait)
    # Under the rate, with whatever constant, so many more labels would have gone much further.
    if before < FIRST + 2 or bench.at_rate(case.d, after) > math.sqrt(wait) * bench.at_rate(case.d, before):
        return None
    # What follows is measured on the first levels, which are steep for any learner. A power is dear well before the
    # level at which it stops, and waiting takes it only a little further.
    is_sudden = np.median(labels[:, before - 2]) <= SUSPICIOUS * bench.usual(case, before - 2)
    if is_sudden or after > before + 2 * math.log2(wait):
        return None
    allowed = 3 * bench.expected(case, depth) / bench.expected(case, before)
    return Symptom(False, min(before + 2, last), measured=before, allowed=allowed)


def _bending(bench: Bench, case: Case, labels: Floats, stretch: float) -> Symptom | None:
    """Does the last third of the range cost more than the one before? The first holds what is paid only once."""
    last = bench.engine(case)[1]
    marks = [max(last // 3, FIRST), (max(last // 3, FIRST) + last) // 2, last]
    steps = np.maximum(np.diff([bench.at_rate(case.d, each) for each in marks]), 1e-9)

    def excesses(runs: Floats) -> Floats:
        # A run that does not arrive is counted at its budget.
        budget = bench.job(case, ladder(last), stretch).budget
        first, second = (np.diff(np.minimum(runs[:, marks], budget)) / steps).T
        return np.asarray(second - BEND * first)

    is_dear = case == bench.home or np.median(labels[:, last]) > SUSPICIOUS * bench.usual(case, last)
    if last < SHORT or not is_dear or (len(labels) >= RUNS and excesses(labels).mean() <= 0):
        return None
    labels = bench.repeat("a closer look", case, last, 2 * RUNS if stretch == 1 else RUNS, stretch)
    more, spent = excesses(labels), float(np.median(labels[:, last])) / bench.job(case, ladder(last)).budget
    if more.mean() <= CLEARLY * more.std() / math.sqrt(len(more)):
        return None
    spent = min(spent, stretch)
    return Symptom(False, last, stretch=0.7 * spent, measured=last, allowed=max(4 * spent, 1))


def _are_frozen(bench: Bench, probes: list[Probe]) -> bool:
    """Do these very trials stop at the same level, when they are given far more?"""
    before = [depth_of(row) for row in bench.run("a closer look", probes)]
    after = bench.run("waiting longer", [replace(each, stretch=patience(bench)) for each in probes])
    return all(depth_of(row) == was < each.depth for row, was, each in zip(after, before, probes, strict=True))


def still_shows(bench: Bench, case: Case, symptom: Symptom) -> bool:
    """Half of the runs must fall short. Most cases that do not are seen after three."""
    if not bench.accepts(case) or bench.engine(case)[1] < symptom.depth:
        return False
    short = 0
    for count, needed in ((3, 1), (RUNS - 3, RUNS // 2)):
        labels = bench.repeat("shrinking", case, symptom.depth, count, symptom.stretch)
        short += int(np.isinf(labels[:, symptom.depth]).sum())
        if short < needed or short == count == 3:
            break
    return short >= needed


def confirm(bench: Bench, case: Case, symptom: Symptom, attempt: int) -> Breach | None:
    """Each ``attempt`` has a seed of its own, which nothing in the search has seen."""
    fresh = replace(bench, seed=bench.seed + FRESH_SEEDS * attempt)
    last = symptom.depth if symptom.stalls else symptom.measured
    step = max((last - FIRST) // 9, 1)
    levels = ladder(last)[::-step][:10][::-1]
    task = Simulation(fresh.job(case, levels, symptom.allowed), bench.engine(case)[0])
    table = Sweep((task,), TRIALS).run(bench.runner)
    setting = {name: value for name, value in bench.setting.items() if name != "d"}
    finding = bench.judged(table.assign(**setting), "eps", ONE_TEST, generous_budget=symptom.stalls)
    if finding.verdict != Verdict.REFUTED:
        return None
    if symptom.stalls:
        short = table.loc[(table["eps"] == levels[-1]) & ~table["reached"], "trial"].tolist()
        holds = len(short) >= TRIALS // 5 and _are_frozen(fresh, [Probe(case, last, n) for n in short[:WAITED_FOR]])
    else:
        # A cost that is paid once bends the curve too, but not at its deep end.
        axis = finding.axes["eps"]
        holds = axis.verdict == Verdict.REFUTED and axis.deep is not None and axis.deep.low > axis.claimed + axis.margin
    waited = patience(bench) if symptom.stalls else None
    return Breach(case=case, finding=finding, trials=table, job=task.job, patience=waited) if holds else None
