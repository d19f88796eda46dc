"""The test of an exact formula, in words, a table and a chart."""

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np

from altheory.core.charts import MEASURED, Chart, Table, series
from altheory.core.findings import Finding, Measure, Verdict
from altheory.report.verdicts.curves import axis_scale
from altheory.stats.rates.axis import MIN_TRIALS
from altheory.stats.rates.exact import FormulaTest, Setting
from altheory.stats.rates.grid import RateGrid


def worded(test: FormulaTest, grid: RateGrid, name: str) -> Finding:
    worst, statistic = test.worst, grid.surface.statistic.name
    finding = Finding(
        name=name,
        verdict=test.verdict,
        reason=_reason(test, statistic),
        untested=[each for each in grid.variables if each in grid.rate.variables and len(grid.levels(each)) == 1],
        charts=(_chart(grid, test.settings, statistic),),
        tables=(_table(test.settings, statistic),),
    )
    if not np.isfinite([worst.seen.low, worst.seen.high]).all():
        return finding
    limits = (each if np.isfinite(each) else None for each in (worst.least, worst.most))
    measure = Measure(f"{statistic} at {worst.cell.where}", worst.seen, *limits)
    return replace(finding, measures=(measure,), numbers={"room": worst.room, **worst.cell.point})


def _reason(test: FormulaTest, statistic: str) -> str:
    worst = test.worst
    where = f"At the worst setting, {worst.cell.where},"
    if len(worst.cell) < MIN_TRIALS:
        return f"An interval needs {MIN_TRIALS} trials, and {worst.cell.where} has {len(worst.cell)}."
    if not np.isfinite(worst.seen.estimate):
        return f"{where} too few trials arrive to tell the {statistic}; longer runs would settle it."
    side = {"upper": "at most", "lower": "at least", "tight": f"within {100 * test.tolerance:g}% of"}[test.bound]
    outcome = {
        Verdict.SUPPORTED: f"which leaves {worst.room:.1%} of room",
        Verdict.REFUTED: f"which misses by {-worst.room:.1%}",
    }.get(worst.verdict, "which is too close to tell; more trials would settle it")
    return f"{where} the {statistic} is {worst.seen} and must be {side} {worst.formula:.4g}, {outcome}."


def _table(settings: Sequence[Setting], statistic: str) -> Table:
    rows = tuple((each.cell.where, str(each.seen), f"{each.formula:.4g}", each.verdict) for each in settings)
    tones = tuple(("", "", "", each.verdict) for each in settings)
    return Table("Every setting", ("setting", statistic, "formula", "verdict"), rows, tones)


def _chart(grid: RateGrid, settings: Sequence[Setting], statistic: str) -> Chart:
    variable = max(grid.variables, key=lambda name: len(grid.levels(name)))
    drawn = []
    for run in grid.runs(variable):
        at = tuple(each for each in grid.point(run[0]).items() if each[0] != variable)
        levels, seen = [grid.point(cell)[variable] for cell in run], [settings[cell].seen for cell in run]
        estimates, lows, highs = zip(*map(astuple, seen), strict=True)
        measured = series(MEASURED, levels, estimates, lows, highs)
        formula = series("formula", levels, [settings[cell].formula for cell in run], style="bound")
        drawn += [replace(measured, at=at), replace(formula, at=at)]
    scale = axis_scale(grid.scales.get(variable, ""), variable)
    band = f"90% interval of the {statistic}"
    return Chart("The count and the formula", variable, statistic, tuple(drawn), scale, "log", band)
