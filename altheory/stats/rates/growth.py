"""The verdict on a rate of growth: every axis, every pair of axes, and the rate that the counts suggest."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from altheory.bounds.rate import SCALES, Rate
from altheory.core.findings import Interval, Verdict, combine
from altheory.stats.rates.agreement import contradicts
from altheory.stats.rates.axis import MIN_TRIALS, Judged, Trace, Why, judge_axis
from altheory.stats.rates.discovery import Counts, Discovery, discover
from altheory.stats.rates.grid import RateGrid
from altheory.stats.rates.hypothesis import Line
from altheory.stats.rates.intervals import Resampled
from altheory.stats.rates.margins import Standard
from altheory.stats.rates.products import coefficient_traces, higher_product, rectangles
from altheory.stats.rates.resampling import Cell


@dataclass(frozen=True)
class GrowthTest:
    """Each of the ``axes`` and ``products`` is the curve that decides it. ``unpaired`` variables share no grid.

    ``joint_gain`` is what the count gains on every term of the rate, if it may hold a product of three variables.
    A ``stray`` cell lies beyond the curves along a variable, and on none.
    The verdict is withheld if it ``is_contradicted`` by the ``discovery``.
    """

    varied: Sequence[str]
    axes: Mapping[str, Judged]
    products: Mapping[str, Judged]
    unpaired: Sequence[tuple[str, str]]
    joint_gain: float | None
    stray: tuple[str, Cell] | None
    constant: Interval | None
    discovery: Discovery | None = None
    is_contradicted: bool = False

    @property
    def deciding(self) -> list[Judged]:
        """The axes and, for each pair of variables, the coefficient that decides it."""
        pairs: dict[frozenset[str], list[Judged]] = {}
        for pair, judged in self.products.items():
            pairs.setdefault(frozenset(pair.split("|")), []).append(judged)
        return [*self.axes.values(), *(_with_their_verdict(each)[-1] for each in pairs.values())]

    @property
    def of_the_curves(self) -> Verdict:
        doubts = [] if self.joint_gain is None and self.stray is None else [Verdict.INCONCLUSIVE]
        return combine([*(each.verdict for each in self.deciding), *doubts])

    @property
    def verdict(self) -> Verdict:
        return Verdict.INCONCLUSIVE if self.is_contradicted else self.of_the_curves


def moving_variables(rate: Rate) -> list[str]:
    """The variables that the rate grows or falls with, the usual ones first."""
    held = {name for terms in rate.branches() for term in terms for name in term.variables}
    return [name for name in (*SCALES, *sorted(held - SCALES.keys())) if name in held]


def judge_growth(grid: RateGrid, claimed: Sequence[str], bound: str, standard: Standard) -> GrowthTest:
    """Along each of the ``claimed`` variables that the table varies."""
    moving = [each for each in moving_variables(grid.rate) if each in grid.variables and len(grid.levels(each)) > 1]
    varied = [each for each in claimed if each in moving]
    along = {variable: [trace for _, _, trace in grid.traces(variable)] for variable in varied or claimed[:1]}
    pairs = [(variable, across) for variable in varied for across in moving if across != variable]
    coefficients = {f"{v}|{w}": list(coefficient_traces(grid, v, w, standard)) for v, w in pairs}
    # The same for every bound, so that a tight one is supported just when both of its sides are.
    tests = sum(map(len, along.values())) + sum(map(len, coefficients.values()))
    standard = replace(standard, risk=standard.risk.shared_by(tests))

    axes = {v: _deciding(traces, bound, standard, partial(grid.pooled, v)) for v, traces in along.items()}
    products = {pair: _deciding(traces, bound, standard) for pair, traces in coefficients.items() if traces}
    _, line, trace = grid.traces(next(iter(along)))[-1]
    test = GrowthTest(
        varied,
        axes={name: _with_range(judged, grid.levels(name)) for name, judged in axes.items()},
        products={pair: judged for pair, judged in products.items() if judged.verdict != Verdict.NOT_APPLICABLE},
        unpaired=[pair for pair in itertools.combinations(varied, 2) if not _share_a_grid(grid, *pair)],
        joint_gain=higher_product(grid, varied) if bound != "lower" else None,
        stray=_stray(grid, varied, moving),
        constant=_constant(line, trace),
    )
    return test if test.verdict == Verdict.INCONCLUSIVE else _beside_discovery(test, grid, bound, standard)


def _beside_discovery(test: GrowthTest, grid: RateGrid, bound: str, standard: Standard) -> GrowthTest:
    """A verdict that the discovered rate contradicts is withheld, and a refutation names that rate."""
    is_asked = test.verdict == Verdict.REFUTED or standard.sees_logarithms
    if not is_asked or (counts := Counts.of(grid.surface, grid.scales)) is None:
        return test
    found, axes = discover(counts), {name: judged.axis for name, judged in test.axes.items()}
    return replace(test, discovery=found, is_contradicted=contradicts(found, grid, bound, axes, test.verdict))


def _deciding(
    traces: Sequence[Trace], bound: str, standard: Standard, pooled: Callable[[], Trace | None] = lambda: None
) -> Judged:
    """The axis is told by the curve that is least supported. The sum of undecided curves may still refute.

    Where all are supported, a variable other than ε is told at the deepest ε, which is last.
    """
    judged = [judge_axis(each if len(traces) > 1 else replace(each, where=""), bound, standard) for each in traces]
    alike = _with_their_verdict(judged)
    # It cannot support, since in a sum the good curves can hide a bad one.
    together = pooled() if alike[0].verdict == Verdict.INCONCLUSIVE else None
    if together and (of_all := judge_axis(together, bound, standard)).verdict == Verdict.REFUTED:
        return of_all
    if alike[0].verdict == Verdict.SUPPORTED and traces[0].variable != "eps":
        return ([each for each in alike if each.trace.must_support] or alike)[-1]
    return max(alike, key=lambda each: (each.why != Why.UNSURE, abs((each.axis.estimate or 0) - each.axis.claimed)))


def _with_their_verdict(judged: Sequence[Judged]) -> list[Judged]:
    """Those whose own verdict is that of all together."""
    verdict = combine(each.verdict for each in judged)
    return [each for each in judged if each.verdict == verdict]


def _with_range(judged: Judged, levels: Sequence[float]) -> Judged:
    return replace(judged, axis=replace(judged.axis, swept=(levels[0], levels[-1])))


def _stray(grid: RateGrid, varied: Sequence[str], moving: Sequence[str]) -> tuple[str, Cell] | None:
    """A setting with under three levels makes no curve. Support must not rest on leaving out the hardest ones."""
    on_curves = {name: {cell for run in grid.runs(name) if len(run) >= 3 for cell in run} for name in moving}
    strays = sorted(set(range(len(grid.surface.members))).difference(*on_curves.values()))
    for name in (each for each in varied if on_curves[each]):
        place = {level: place for place, level in enumerate(grid.levels(name))}
        hardest = max(place[grid.point(cell)[name]] for cell in on_curves[name])
        if beyond := [cell for cell in strays if place[grid.point(cell)[name]] > hardest]:
            return name, grid.surface.members[beyond[-1]]
    return None


def _share_a_grid(grid: RateGrid, first: str, second: str) -> bool:
    return bool(rectangles(grid, first, second) or rectangles(grid, second, first))


def _constant(line: Line, trace: Trace) -> Interval | None:
    curve, rates = trace.reading.curve, line.written
    if rates is None or rates[-1] == rates[0] or curve.trials < MIN_TRIALS or not np.isfinite(curve.centres).all():
        return None
    with np.errstate(over="ignore"):
        slopes = (curve.centres[:, -1] - curve.centres[:, 0]) / (rates[-1] - rates[0])
    return Resampled.of(slopes, curve.trials).interval() if math.isfinite(np.abs(slopes).max()) else None
