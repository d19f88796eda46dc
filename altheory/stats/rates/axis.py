"""The verdict on one curve, along one variable. Each side of a bound is decided alone."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.findings import Axis, Interval, Verdict, combine
from altheory.stats.rates.intervals import MARGIN
from altheory.stats.rates.margins import Standard
from altheory.stats.rates.measuring import Measured, Reading, fall
from altheory.stats.rates.surfaces import Centres

MIN_TRIALS = 5
MIN_SPAN = 4.0
# A part of the data withholds support only at this level, since there are many parts.
PART_LEVEL = 0.005
UPPER, LOWER = "upper", "lower"
BOTH = frozenset({UPPER, LOWER})
SIDES = {UPPER: (UPPER,), LOWER: (LOWER,), "tight": (UPPER, LOWER)}


class Why(Enum):
    """Among those of one verdict, a later one says more."""

    COVERED = auto()
    HOLDS = auto()
    HOLDS_AS_WRITTEN = auto()
    UNSURE = auto()
    LOST_IN_NOISE = auto()
    FEW_LEVELS = auto()
    FEW_ARRIVE = auto()
    FEW_TRIALS = auto()
    SHORT_RANGE = auto()
    FALLS = auto()
    BEYOND = auto()
    BENDS = auto()
    EXPLAINED = auto()
    FAILS = auto()

    @property
    def verdict(self) -> Verdict:
        if self in (Why.COVERED, Why.HOLDS, Why.HOLDS_AS_WRITTEN):
            return Verdict.SUPPORTED
        return Verdict.REFUTED if self == Why.FAILS else Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class Trace:
    """A curve with its claim. ``whole`` still has the levels whose centre is not known.

    ``must_support`` and ``may_refute`` are sides of a bound, upper or lower. On the sides that are
    ``anchored``, a curve that stays level is known not to be growth lost beside a large offset. A falling claim is
    ``covered`` if the rate also has a level term that bounds the count. Where ``other_terms`` of the rate may rule,
    it refutes nothing. A curve that is the rise ``across`` another variable is that one's coefficient.
    """

    variable: str
    whole: Centres
    reading: Reading
    where: str = ""
    across: str = ""
    must_support: frozenset[str] = BOTH
    may_refute: frozenset[str] = BOTH
    anchored: frozenset[str] = frozenset()
    covered: bool = False
    other_terms: bool = False
    at: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Judged:
    trace: Trace
    axis: Axis
    why: Why

    @property
    def verdict(self) -> Verdict:
        return self.axis.verdict


@dataclass(frozen=True)
class Side:
    """One side of a claimed exponent, with its margin."""

    name: str
    claimed: float
    margin: float

    def holds(self, interval: Interval) -> bool:
        """The whole interval is on the claim's side of the margin."""
        return self._past(interval.high if self.name == UPPER else interval.low) < 0

    def fails(self, interval: Interval) -> bool:
        """The whole interval is beyond the margin."""
        return self._past(interval.low if self.name == UPPER else interval.high) > 0

    def _past(self, exponent: float) -> float:
        return (exponent - self.claimed) * (1 if self.name == UPPER else -1) - self.margin


def judge_axis(trace: Trace, bound: str, standard: Standard) -> Judged:
    """The verdict is "not applicable" if the trace can neither support nor refute this bound."""
    reading, curve = trace.reading, trace.reading.curve
    unknown = Verdict.INCONCLUSIVE if trace.must_support & set(SIDES[bound]) else Verdict.NOT_APPLICABLE
    axis = Axis(
        scale=reading.growth.scale,
        bound=bound,
        claimed=reading.growth.claimed,
        margin=standard.widest_for(reading.growth),
        verdict=unknown,
        start=float(curve.levels[0]),
        stop=float(curve.levels[-1]),
        trials=curve.trials,
    )
    if len(trace.whole.levels) < 3:
        why = Why.FEW_LEVELS
    elif np.isfinite(curve.centres[0]).sum() < 3 or not np.isfinite(curve.centres).all():
        why = Why.FEW_ARRIVE
    elif trace.variable == "eps" and not trace.across and fall(curve):
        why, axis = Why.FALLS, replace(axis, verdict=Verdict.INCONCLUSIVE)
    else:
        axis, why = _measured(axis, trace, standard)
        span = max(np.ptp(reading.log_hardness), np.ptp(reading.growth.log_scale))
        if axis.trials < MIN_TRIALS:
            why, axis = Why.FEW_TRIALS, replace(axis, low=None, high=None, undivided=None, deep=None)
        elif span < math.log(MIN_SPAN) - 1e-9:
            why = Why.SHORT_RANGE
        if why in (Why.FEW_TRIALS, Why.SHORT_RANGE):
            axis = replace(axis, verdict=unknown, tightness=None, hidden_factor=None)
    return Judged(trace, axis, why)


def _measured(axis: Axis, trace: Trace, standard: Standard) -> tuple[Axis, Why]:
    reading, sides = trace.reading, SIDES[axis.bound]
    decided = {name: _decide(trace, name, standard) for name in sides}
    counted = [
        why
        for name, why in decided.items()
        if name in trace.must_support or (name in trace.may_refute and why.verdict != Verdict.INCONCLUSIVE)
    ]
    verdict = combine(why.verdict for why in counted) if counted else Verdict.NOT_APPLICABLE
    # Evidence against one side says more than a want of evidence on the other.
    why = max((why for why in counted if why.verdict == verdict), key=list(Why).index, default=decided[sides[0]])
    axis = replace(axis, verdict=verdict)
    if all(each == Why.LOST_IN_NOISE for each in decided.values()):
        return axis, why
    as_written = why == Why.HOLDS_AS_WRITTEN and reading.growth.written is not None
    shape = reading.growth.written if as_written else reading.growth.log_shape
    assert shape is not None
    interval = (reading.against(shape) if as_written else reading.overall).interval(standard.risk.support)
    margins = {name: Side(name, axis.claimed, standard.margin_for(reading, name == UPPER, shape)) for name in BOTH}
    axis = replace(
        axis,
        margin=min(margins[name].margin for name in sides),
        estimate=interval.estimate,
        low=interval.low,
        high=interval.high,
        undivided=reading.undivided.interval(),
        deep=reading.ends(shape)[0][1].interval(),
    )
    if verdict != Verdict.SUPPORTED:
        return axis, why
    is_tight = all(side.holds(interval) for side in margins.values())
    tightness = "tight" if is_tight else "loose" if any(s.fails(interval) for s in margins.values()) else "undecided"
    hidden = math.exp(min(axis.margin * float(np.ptp(reading.growth.log_scale)), 700))
    return replace(axis, tightness=tightness, hidden_factor=hidden), why


def _decide(trace: Trace, name: str, standard: Standard) -> Why:
    reading, growth = trace.reading, trace.reading.growth
    side = Side(name, growth.claimed, standard.margin_for(reading, name == UPPER, growth.log_shape))
    if name == UPPER and trace.covered and reading.plain.interval(standard.risk.support).high < side.margin:
        return Why.COVERED
    if growth.claimed and not (reading.moves or reading.stops or _is_level(trace, name, standard.risk.support)):
        return Why.LOST_IN_NOISE
    why = _support(reading, reading.overall, growth.log_shape, side, standard)
    if why != Why.HOLDS and growth.written is not None and reading.has_steps(growth.written):
        written = replace(side, margin=standard.margin_for(reading, name == UPPER, growth.written))
        if _support(reading, reading.against(growth.written), growth.written, written, standard) == Why.HOLDS:
            return Why.HOLDS_AS_WRITTEN
    return _refutation(trace, side, standard) if why == Why.BEYOND else why


def _support(reading: Reading, exponent: Measured, shape: Floats, side: Side, standard: Standard) -> Why:
    """The whole curve must show the claim, and no part may contradict it."""
    if not side.holds(exponent.interval(standard.risk.support)):
        return Why.BEYOND if side.fails(exponent.interval()) else Why.UNSURE
    for first, end in reading.ends(shape):
        own = replace(side, margin=max(side.margin, standard.widest_for(reading.growth, first)))
        if own.fails(end.interval(PART_LEVEL)):
            return Why.BENDS
    # A start-up cost would outweigh a rate that falls to 0, so there it is not free.
    falls_to_0 = side.name == UPPER and side.claimed < 0 and not reading.growth.levels_off
    return Why.BENDS if falls_to_0 and side.fails(reading.plainly(shape).interval(PART_LEVEL)) else Why.HOLDS


def _refutation(trace: Trace, side: Side, standard: Standard) -> Why:
    """The exponent is beyond the margin. Can the claim, with its free constants and a slower term, explain that?"""
    reading, level = trace.reading, standard.risk.refutation
    if not replace(side, margin=standard.margin or 0).fails(reading.overall.interval(level)):
        return Why.BEYOND
    if reading.settles_on_the_claim:
        return Why.BENDS
    rivals = reading.growth.above if side.name == UPPER else reading.growth.below
    exponents = [reading.against(shape) for shape in rivals if np.ptp(shape - reading.growth.log_shape) > 1e-9]
    if len(reading.curve.levels) == 3:  # too few to show a staircase, which only the whole rise is safe from
        exponents.append(reading.plainly(reading.growth.log_shape))
    if trace.other_terms or not all(side.fails(each.interval(standard.risk.support)) for each in exponents):
        return Why.EXPLAINED
    return Why.EXPLAINED if reading.is_explained_with_a_slower_term(level) else Why.FAILS


def _is_level(trace: Trace, name: str, level: float) -> bool:
    """A count that does not clearly move may hide any growth behind a start-up cost, unless that is ruled out."""
    reading, slope = trace.reading, trace.reading.plain
    least = slope.interval(PART_LEVEL).low if reading.direction > 0 else -slope.interval(PART_LEVEL).high
    most = slope.interval(level).high if reading.direction > 0 else -slope.interval(level).low
    # To refute, there must be no room for a slow drift.
    is_refuting = (name == LOWER) == (reading.direction > 0)
    room = min(MARGIN, abs(reading.growth.claimed) / 2) / (2 if is_refuting else 1)
    return (name in trace.anchored and least <= 0 and most < room) or (most < -MARGIN and trace.variable != "eps")
