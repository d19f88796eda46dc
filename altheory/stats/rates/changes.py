"""Has an exponent or a constant become worse since a stored run?"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from scipy import special

from altheory.core.findings import FUNCTION, Axis, Finding, Interval
from altheory.core.results import Results
from altheory.stats.rates.intervals import ERROR_RATE, MARGIN, SAFETY
from altheory.stats.rates.statistic import TYPICAL

# A change fails the gate if it is past its margin, and significant at this level over the whole run.
FALSE_ALARMS = 0.005
EXPONENT_MARGIN = MARGIN
CONSTANT_MARGIN = 0.1
COSTS = ("labels", "mistakes", "samples", "errors", "cost", "comparisons", "queries", "operations")


@dataclass(frozen=True)
class Change:
    """``p`` is the chance of so large a rise in an unchanged learner."""

    claim: str
    what: str
    before: Interval
    after: Interval
    past_margin: bool
    p: float
    worse: bool = False

    def __str__(self) -> str:
        return f"{self.claim}, {self.what}: {self.before} before, {self.after} after"


@dataclass(frozen=True)
class Gap:
    """Something that only one of the two runs has."""

    claim: str
    what: str
    why: str

    def __str__(self) -> str:
        return f"{self.claim}, {self.what}: {self.why}"


@dataclass(frozen=True)
class Changes:
    """What is ``lost`` is in the baseline and could not be compared, which fails. What is ``new`` does not."""

    figures: tuple[Change, ...] = ()
    lost: tuple[Gap, ...] = ()
    new: tuple[Gap, ...] = ()

    @property
    def regressions(self) -> tuple[Change, ...]:
        return tuple(change for change in self.figures if change.worse)

    @property
    def fails(self) -> bool:
        return bool(self.regressions or self.lost or not self.figures)


def changes_since(baseline: Results, results: Results, dropped: Iterable[str] = ()) -> Changes:
    """Every figure that the baseline has for these claims is either compared or lost."""
    stored = {claim.id: claim.findings for claim in baseline.claims}
    outcomes: list[Change | Gap] = [Gap(id, "the whole claim", "it has been renamed or deleted") for id in dropped]
    new = []
    for claim in results.claims:
        left, unpaired = list(claim.findings), []
        for before in filter(_figures, stored.get(claim.id, ())):
            same = (i for i, after in enumerate(left) if after.name == before.name and not _difference(before, after))
            if (place := next(same, None)) is None:
                unpaired.append(before)
            else:
                outcomes += _changes(claim.id, before, left.pop(place))
        outcomes += [Gap(claim.id, before.name, _why_unpaired(before, left)) for before in unpaired]
        added = [after for after in left if _figures(after) and all(after.name != each.name for each in unpaired)]
        new += [Gap(claim.id, after.name, "the baseline has no figures for it") for after in added]
    changes = [each for each in outcomes if isinstance(each, Change)]
    judged = (replace(each, worse=each.past_margin and each.p * len(changes) <= FALSE_ALARMS) for each in changes)
    return Changes(tuple(judged), tuple(each for each in outcomes if isinstance(each, Gap)), tuple(new))


def is_gated(finding: Finding) -> bool:
    """Only of a cost is it known that more is worse."""
    return finding.count in COSTS or finding.engine == FUNCTION


def _figures(finding: Finding) -> dict[str | None, Interval]:
    """The exponents by their variables, and the constant under None."""
    found: dict[str | None, Interval | None] = {name: _exponent(axis) for name, axis in finding.axes.items()}
    found[None] = finding.constant
    return {name: figure for name, figure in found.items() if figure and is_gated(finding)}


def _why_unpaired(before: Finding, findings: Sequence[Finding]) -> str:
    namesakes = (_difference(before, after) for after in findings if after.name == before.name)
    return next(namesakes, "the test has been renamed or removed")


def _difference(before: Finding, after: Finding) -> str:
    """What makes them different tests, if anything. Nothing here depends on the seed."""
    if not after.axes:
        return "it no longer tests a rate"
    designs = {
        "count": (before.count, after.count),
        "statistic": (before.statistic or TYPICAL.name, after.statistic or TYPICAL.name),
        "rate": (before.rate, after.rate),
        "scale": tuple(" and ".join(axis.scale for axis in each.axes.values()) for each in (before, after)),
        "variable": tuple(" and ".join(each.axes) for each in (before, after)),
    }
    for what, (old, new) in designs.items():
        if old != new:
            return f"its {what} was {old}, and is now {new}"
    for name, was in before.axes.items():
        now = after.axes[name]
        old, new = (_range(*(axis.swept or (axis.start, axis.stop))) for axis in (was, now))
        # A baseline without the swept range has only the part of it that was measured.
        if old != new and (was.swept or old != _range(now.start, now.stop)):
            return f"its range of {name} was {old}, and is now {new}"
    return ""


def _range(start: float, stop: float) -> str:
    """To six digits, as the last bits of a level can differ between machines."""
    return f"{start:.6g} to {stop:.6g}"


def _changes(claim: str, before: Finding, after: Finding) -> Iterator[Change | Gap]:
    figures = _figures(after)
    for variable, old in _figures(before).items():
        what = f"{before.name}, " + (f"exponent on {before.axes[variable].scale}" if variable else "constant")
        if (new := figures.get(variable)) is None:
            yield Gap(claim, what, "these trials no longer measure it")
        elif not variable and min(old.estimate, new.estimate) > 0:
            ratio = new.estimate / old.estimate
            p = _chance(math.log(ratio), _error(old) / old.estimate, _error(new) / new.estimate)
            yield Change(claim, what, old, new, ratio > 1 + CONSTANT_MARGIN, p)
        else:  # an exponent; or the constant of a count that is about level, which may have either sign
            rise, margin = new.estimate - old.estimate, CONSTANT_MARGIN * abs(old.estimate)
            p = _chance(rise, _error(old), _error(new))
            yield Change(claim, what, old, new, rise > (EXPONENT_MARGIN if variable else margin), p)


def _exponent(axis: Axis) -> Interval | None:
    """With no factor of the rate divided out, so that it depends on the trials alone."""
    if axis.undivided:
        return axis.undivided
    if axis.estimate is None or axis.low is None or axis.high is None:
        return None
    return Interval(axis.estimate, axis.low, axis.high)


def _error(interval: Interval) -> float:
    return (interval.high - interval.low) / (2 * float(special.ndtri(1 - ERROR_RATE)) * SAFETY)


def _chance(rise: float, *errors: float) -> float:
    return float(special.ndtr(-rise / max(math.hypot(*errors), 1e-12)))
