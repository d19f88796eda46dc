"""A table's cells and a rate, cut into the curves along each variable."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from altheory.bounds.growth import Term
from altheory.bounds.rate import Rate, RateError
from altheory.bounds.theorem import DELTA
from altheory.core.arrays import Floats
from altheory.core.findings import Verdict, combine
from altheory.stats.rates.axis import BOTH, UPPER, Trace
from altheory.stats.rates.hypothesis import FLAT, Line, hardness
from altheory.stats.rates.intervals import MARGIN, ONE_TEST, Risk
from altheory.stats.rates.measuring import Reading
from altheory.stats.rates.resampling import spelled_setting
from altheory.stats.rates.surfaces import Centres, Surface, pooled

# Stand-ins for variables of the rate that the table lacks. They only scale the constant.
_ABSENT = {"d": 1.0, "n": 1.0, "nu": 1.0, "eta": 0.0}
# More levels would have more correlations than the trials can measure, so they are thinned to this many.
MOST_LEVELS = 12


@dataclass(frozen=True)
class RateGrid:
    """``scales`` has what grows with each variable of the table or of the rate."""

    surface: Surface
    rate: Rate
    scales: Mapping[str, str]
    risk: Risk = ONE_TEST
    _cut: dict[str, list[tuple[list[int], Line, Trace]]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def variables(self) -> list[str]:
        return list(self.surface.cells.columns)

    def levels(self, variable: str) -> list[float]:
        """Easiest first."""
        return self._ordered[variable]

    def runs(self, variable: str) -> list[list[int]]:
        """The sets of cells that differ only in this variable, each with its easiest cell first."""
        cells, place = self.surface.members, {level: place for place, level in enumerate(self.levels(variable))}
        others = [each for each in self.variables if each != variable]
        settings = [cell.setting(others) for cell in cells]
        ordered = sorted(range(len(cells)), key=lambda each: (settings[each], place[cells[each].point[variable]]))
        return [list(run) for _, run in itertools.groupby(ordered, settings.__getitem__)]

    def point(self, cell: int) -> Mapping[str, float]:
        return self.surface.members[cell].point

    def line(self, variable: str, levels: Sequence[float], at: Mapping[str, float], *move: str) -> Line:
        fixed = {name: value for name, value in (self._stand_ins | dict(at)).items() if name in self.rate.variables}
        fixed.pop(variable, None)
        return Line(self.rate, self.scales, variable, np.array(levels, float), fixed, frozenset(move))

    def where(self, cell: int, *without: str) -> str:
        return spelled_setting({name: value for name, value in self.point(cell).items() if name not in without})

    def traces(self, variable: str) -> list[tuple[list[int], Line, Trace]]:
        """Along ε, the curve at every setting. Along others, those at the shallowest ε and at the deepest."""
        if variable not in self._cut:
            self._cut[variable] = self._traces(variable, self._telling_runs(variable))
        return self._cut[variable]

    def _telling_runs(self, variable: str) -> list[list[int]]:
        runs = self.runs(variable)
        runs = [run for run in runs if len(run) >= 3] or runs
        if variable != "eps" and "eps" in self.variables:
            most = max(map(len, runs))
            widest = [self.point(run[0])["eps"] for run in runs if len(run) == most]
            ends = dict.fromkeys([max(widest), min(widest)])
            runs = [run for end in ends for run in runs if self.point(run[0])["eps"] == end]
        return runs

    def _traces(self, variable: str, runs: list[list[int]]) -> list[tuple[list[int], Line, Trace]]:
        easiest = {
            name: min((self.point(run[0])[name] for run in runs), key=self.levels(name).index)
            for name in self.variables
            if name != variable and name in self.rate.variables
        }
        anchored = BOTH if variable != "eps" and self._doubles_along_eps else frozenset()
        found = []
        for run in runs:
            whole, at = self.surface.curve(variable, run), self.point(run[0])
            curve = usable(whole)
            line = self.line(variable, list(curve.levels), at)
            harder = [name for name, level in easiest.items() if at[name] != level]
            # Where another term has grown past the one that carries this variable, the curve shows mostly that.
            masked = any(self.masks(line, other, list(line.active[-1]), at) for other in harder)
            must_support, may_refute = (frozenset(), frozenset({UPPER})) if masked else (BOTH, BOTH)
            reading = Reading(curve, line.claim(), line.log_hardness)
            trace = Trace(
                variable, whole, reading, self.where(run[0], variable), "", must_support, may_refute, anchored
            )
            trace = replace(trace, at=tuple(each for each in at.items() if each[0] != variable))
            found.append((run, line, self.with_cover(trace, line)))
        return found

    def pooled(self, variable: str) -> Trace | None:
        """The sum of all the curves along a variable that the claim needs, if it says the same of each."""
        return pool([trace for _, _, trace in self._traces(variable, self.runs(variable))])

    def written(self, cells: Sequence[int]) -> Floats | None:
        """The rate with its constants, if it is positive in all these cells."""
        try:
            values = np.array([self.rate(**self._stand_ins | dict(self.point(cell))) for cell in cells])
        except RateError:
            return None
        return values if values.min() > 0 else None

    def with_cover(self, trace: Trace, line: Line) -> Trace:
        """A rate that falls along the line may have a level term that keeps up with the count along all else."""
        terms = line.active[-1]

        def keeps_up(term: Term, other: str) -> Verdict:
            if all(term.order(other) >= each.order(other) and not each.exponentials for each in terms):
                return Verdict.SUPPORTED
            runs = self.runs(other) if other in self.variables else []
            curves = [curve for run in runs if len((curve := self.surface.curve(other, run).known()).levels) >= 3]
            return combine(within(term, other, curve) for curve in curves) if curves else Verdict.REFUTED

        def within(term: Term, other: str, curve: Centres) -> Verdict:
            across = self.line(other, list(curve.levels), {**line.fixed, line.variable: line.levels[-1]})
            reading = Reading(curve, across.claim_of([term]), across.log_hardness)
            exponent, most = reading.overall.interval(self.risk.support), reading.growth.claimed + MARGIN
            if exponent.high < most:
                return Verdict.SUPPORTED
            # A count far nearer to this term than to the fastest may lie under a geometric mean of the two.
            fastest = Reading(curve, across.claim_of(terms), across.log_hardness)
            is_near = fastest.overall.estimate < fastest.growth.claimed / 4
            return Verdict.REFUTED if exponent.low > most and not is_near else Verdict.INCONCLUSIVE

        others = sorted(self.rate.variables - {line.variable})
        level = [term for term in terms if trace.reading.growth.claimed < 0 and line.rank(term) == FLAT]
        covers = {combine([Verdict.SUPPORTED, *(keeps_up(term, other) for other in others)]) for term in level}
        if Verdict.SUPPORTED in covers or Verdict.INCONCLUSIVE not in covers:
            return replace(trace, covered=Verdict.SUPPORTED in covers)
        return replace(trace, other_terms=True)

    def diagonals(self, variables: Sequence[str]) -> Iterator[tuple[int, int, float]]:
        """The easiest and the hardest cell in all these variables at once, and ln of the most that the rate gains."""
        corners = [
            {
                self.where(cell, *variables): cell
                for cell in range(len(self.surface.members))
                if all(self.point(cell)[name] == self.levels(name)[end] for name in variables)
            }
            for end in (0, -1)
        ]
        first = variables[0]
        for easy, hard in ((cell, corners[1][key]) for key, cell in corners[0].items() if key in corners[1]):
            start, stop = (self.line(first, [self.point(c)[first]], self.point(c), *variables) for c in (easy, hard))
            terms = frozenset().union(*stop.branches)
            yield easy, hard, max(float(stop.log_sum([term])[0] - start.log_sum([term])[0]) for term in terms)

    def masks(self, line: Line, other: str, terms: Sequence[Term], at: Mapping[str, float]) -> bool:
        """Is some term slower along the line than the leading ones, but faster along the ``other`` variable?"""
        across = self.line(other, self.levels(other), at, line.variable)
        leading = line.leading(terms)
        slower = [term for term in terms if line.main_rank(term) != line.main_rank(leading[0])]
        return any(across.main_rank(term) > max(map(across.main_rank, leading)) for term in slower)

    @cached_property
    def _ordered(self) -> dict[str, list[float]]:
        ordered = {}
        for name in self.variables:
            levels = np.unique([cell.point[name] for cell in self.surface.members])
            moves = len(levels) > 1 and name in self.rate.variables | {"eps"}
            ordered[name] = levels[np.argsort(hardness(self.scales[name], name, levels) if moves else levels)].tolist()
        return ordered

    @cached_property
    def _doubles_along_eps(self) -> bool:
        """Then the count is not mostly a start-up cost."""
        if "eps" not in self.variables:
            return False
        centres = self.surface.centres[0]
        return any(centres[run[-1]] > 2 * centres[run[0]] for run in self.runs("eps"))

    @cached_property
    def _stand_ins(self) -> dict[str, float]:
        def stand_in(name: str) -> float:
            # At 1 a logarithm would make the whole rate 0.
            if name in ("d", "n") and self.rate.order(name).log:
                return math.e
            return _ABSENT.get(name, DELTA)

        return {name: stand_in(name) for name in self.rate.variables if name not in self.variables}


def usable(whole: Centres) -> Centres:
    """The levels whose centre is known; or, if they are too few for a range, all."""
    known = whole.known()
    evenly = np.linspace(0, len(known.levels) - 1, min(len(known.levels), MOST_LEVELS)).round().astype(int)
    return known.at(evenly.tolist()) if len(known.levels) > 1 else whole


def pool(traces: Sequence[Trace]) -> Trace | None:
    needed = [each for each in traces if each.must_support and len(each.whole.levels) >= 3]
    if len(needed) < 2:
        return None
    last, growth = needed[-1], needed[-1].reading.growth
    if not all(_says_the_same(each, last) for each in needed):
        return None
    whole = pooled([each.whole for each in needed])
    reading = replace(last.reading, curve=usable(whole), growth=replace(growth, written=None))
    return replace(last, whole=whole, reading=reading, where="all settings together", at=())


def _says_the_same(one: Trace, other: Trace) -> bool:
    def claim(trace: Trace) -> tuple[object, ...]:
        reading = trace.reading
        return (
            list(trace.whole.levels),
            list(reading.curve.levels),
            trace.must_support,
            reading.growth.scale,
            reading.growth.claimed,
        )

    return claim(one) == claim(other) and bool(
        np.ptp(one.reading.growth.log_shape - other.reading.growth.log_shape) < 1e-6
    )
