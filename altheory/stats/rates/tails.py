"""An upper bound holds with probability 1 - δ, so single trials are tested too: are they right, and in time?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from altheory.bounds.theorem import DELTA
from altheory.core.arrays import Flags, Floats
from altheory.core.findings import Measure, Verdict, combine
from altheory.stats.rates.axis import MIN_TRIALS, Trace
from altheory.stats.rates.checks import binomial_test
from altheory.stats.rates.grid import RateGrid
from altheory.stats.rates.intervals import Risk, quantiles
from altheory.stats.rates.resampling import Cell
from altheory.stats.rates.statistic import TYPICAL
from altheory.stats.rates.surfaces import Surface

# A trial runs away if it ends this many deviations above the rest, and this factor above where the slowest
# trials of the easy end would be at the claimed rate.
FENCE, LEAD = 4.0, 1.4
# Chance alone puts a rare trial past that fence, so no smaller share of them counts against a bound.
BY_CHANCE = 0.01
ROUND_BUDGET = 50


@dataclass(frozen=True)
class Share:
    """Of the trials of a ``cell``, so many are ``good``. The share that must be is ``needed``."""

    verdict: Verdict
    cell: Cell
    good: int
    needed: float
    measure: Measure


@dataclass(frozen=True)
class Success(Share):
    """The good trials are right."""


@dataclass(frozen=True)
class Arrival(Share):
    """The good trials reach their ε. Even if all do, it takes the ``fewest`` trials to show it."""

    fewest: int


@dataclass(frozen=True)
class Pace(Share):
    """The trials that are ``ahead`` outgrow the rate ``along`` some variables, where a share ``delta`` may."""

    ahead: Sequence[int]
    along: Sequence[str]
    where: str
    delta: float


@dataclass(frozen=True)
class Capped:
    """Counts that vary, and then all stop at one round number, were probably cut off there."""

    top: float
    verdict: Verdict = Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class Unknown:
    """Too few trials of a cell arrive to tell its mean or its quantile."""

    cell: Cell
    verdict: Verdict = Verdict.INCONCLUSIVE


Tail = Success | Arrival | Pace | Capped | Unknown


def tests(grid: RateGrid, varied: Sequence[str], risk: Risk, generous_budget: bool) -> list[Tail]:
    """The typical count is blind to the slowest trials, so they have tests of their own. Another need only be known."""
    cells, statistic = grid.surface.members, grid.surface.statistic
    risk = risk.shared_by(3)  # three of these tests can refute
    found: list[Tail | None] = [None if generous_budget else _capped(cells), _success(cells, risk, generous_budget)]
    if statistic == TYPICAL:
        found = [_arrival(cells, risk, generous_budget), *found, _pace(grid, varied, risk)]
    elif not all(known := grid.surface.is_known & [cell.reached.mean() >= statistic.band[1] for cell in cells]):
        found.append(Unknown(cells[int(known.argmin())]))
    return list(filter(None, found))


def _success(cells: Sequence[Cell], risk: Risk, generous_budget: bool) -> Success | None:
    """One δ covers the trials that are wrong and those that do not arrive, though the latter may not refute."""
    tested = []
    for cell in cells:
        if cell.success is not None:
            right, name = cell.success & cell.reached, "share that succeeds"
            share = _enough(name, cell, right, _delta(cell), risk, len(cells))
            if share.verdict == Verdict.REFUTED and not generous_budget:
                at_best = _enough(name, cell, right | ~cell.reached, _delta(cell), risk, len(cells))
                share = replace(share, verdict=combine([at_best.verdict, Verdict.INCONCLUSIVE]))
            tested.append(Success(**vars(share)))
    verdict = combine(each.verdict for each in tested)
    return min((each for each in tested if each.verdict == verdict), key=lambda s: s.good / len(s.cell), default=None)


def _arrival(cells: Sequence[Cell], risk: Risk, generous_budget: bool) -> Arrival:
    worst = min(cells, key=lambda cell: (cell.reached.mean() + _delta(cell), len(cell)))
    share = _enough("share that arrives", worst, worst.reached, _delta(worst), risk)
    if share.verdict == Verdict.REFUTED and not generous_budget:
        share = replace(share, verdict=Verdict.INCONCLUSIVE)
    return Arrival(**vars(share), fewest=risk.trials_to_show(share.needed))


def _capped(cells: Sequence[Cell]) -> Capped | None:
    top = max(cell.counts.max() for cell in cells)
    stopped = any(cell.reached.all() and (cell.counts == top).all() for cell in cells)
    is_round = top and not top % ROUND_BUDGET
    return Capped(top) if stopped and is_round and any(np.ptp(cell.counts) for cell in cells) else None


def _pace(grid: RateGrid, varied: Sequence[str], risk: Risk) -> Pace | None:
    """The test on the curve, or the grid's diagonal, with the most trials that outgrow the claim, if any has one."""
    members = grid.surface.members
    found = [
        (cell, ahead, trace.where, [variable])
        for variable in varied
        for run, _, trace in grid.traces(variable)
        for cell, ahead in _runaways(grid.surface, run, trace)
    ]
    for easy, hard, log_claimed in grid.diagonals(varied) if len(varied) > 1 else ():
        if far := _far_ahead(members[easy].arrived, members[hard].arrived, log_claimed):
            found.append((members[hard], sorted(far), grid.where(hard, *varied), list(varied)))
    if not found:
        return None
    cell, ahead, where, along = max(found, key=lambda each: len(each[1]) / len(each[0]))
    delta = max(_delta(cell), BY_CHANCE)
    share = _enough("share that keeps pace", cell, ~np.isin(cell.trials, ahead), delta, risk)
    return Pace(**vars(share), ahead=ahead, along=along, where=where, delta=delta)


def _delta(cell: Cell) -> float:
    delta = cell.point.get("delta", DELTA)
    return delta if 0 < delta < 1 else DELTA


def _enough(name: str, cell: Cell, good: Flags, delta: float, risk: Risk, cells: int = 1) -> Share:
    """A δ below the usual one would take thousands of trials to show, so none of the ``cells`` may contradict it."""
    count = int(good.sum())
    contradicted = binomial_test(name, count, len(good), Risk(risk.part, cells), 1 - delta).verdict == Verdict.REFUTED
    needed = 1 - (delta if contradicted else max(delta, DELTA))
    checked = binomial_test(name, count, len(good), risk.shared_by(cells), needed)
    return Share(checked.verdict, cell, count, needed, checked.measure)


def _runaways(surface: Surface, run: list[int], trace: Trace) -> list[tuple[Cell, list[int]]]:
    """The hardest cell and its trials that run away, by their counts or, where levels share trials, by their rises."""
    levels, log_shape = trace.reading.curve.levels, trace.reading.growth.log_shape
    cells = [surface.members[each] for each in run if surface.members[each].point[trace.variable] in levels]
    if len(cells) < 3:
        return []
    third = max((len(cells) - 1) // 3, 1)
    counts = [cells[each].arrived for each in (0, third, -1 - third, -1)]
    first, early, late, last = (np.append(each, np.full(max(map(len, counts)) - len(each), np.nan)) for each in counts)
    ahead = _far_ahead(first, last, log_shape[-1] - log_shape[0])
    steps = np.diff(np.exp(log_shape[[0, third, -1 - third, -1]] - log_shape.max()))[[0, -1]]
    if trace.variable == "eps" and steps.min() > 0:
        by_rise = _far_ahead(early - first, last - late, float(np.diff(np.log(steps))[0]))
        # Each against its own start, where trials differ much in pace.
        gains = last / np.where(first > 0, first, np.nan)
        by_rise |= _far_ahead(gains * 0 + 1, gains, log_shape[-1] - log_shape[0])
        # A lucky dip at one level makes the next rise long, but leaves the count as it would have been.
        least = np.nanquantile(last, 0.75) * 1.1 if by_rise else 0
        ahead |= {trial for trial in by_rise if last[trial] > least}
    return [(cells[-1], sorted(ahead))] if ahead else []


def _far_ahead(easy: Floats, hard: Floats, log_claimed: float) -> set[int]:
    """Both are by trial number, with NaN for a trial that has no count."""
    trials = np.flatnonzero(~np.isnan(hard))
    easy, hard = easy[~np.isnan(easy)], hard[trials]
    if min(len(easy), len(hard)) < MIN_TRIALS:
        return set()
    (typical, slowest), [median] = quantiles(easy, 0.5, 0.975), quantiles(hard, 0.5)
    if min(typical, median) <= 0:
        return set()
    after = np.log(np.maximum(hard, median * 1e-9))
    # From the 20th to the 60th percentile is 1.1 standard deviations of a normal law, with the fast trials left out.
    low, middle, high = quantiles(after, 0.2, 0.5, 0.6)
    carried = math.log(slowest * LEAD) + max(log_claimed, middle - math.log(typical))
    return set(trials[after > max(carried, middle + FENCE * (high - low) / 1.1)].tolist())
