"""The evidence for a rate: the count divided by it, which is level where the rate is tight."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from altheory.bounds.rate import Rate, RateError
from altheory.bounds.theorem import DELTA
from altheory.bounds.wording import readable_rate
from altheory.core.arrays import Floats
from altheory.core.charts import MEASURED, Chart, Numbers, Series, numbers, series
from altheory.core.findings import Axis, Finding, Verdict
from altheory.core.results import ClaimResult
from altheory.report.numerals import for_print, readable_rates
from altheory.report.readout import Absent, level, points, present

_LONG_RATE = 24
_LEAST_REACH = 1.25
_parsed = lru_cache(Rate)


def ratio_chart(claim: ClaimResult, finding: Finding, variable: str, rate: str | None = None) -> Chart:
    """The finding's curves over its rate, or another, beside the control that came nearest to passing."""
    rate = rate or present(finding.rate)
    chart = _along(finding, variable)
    curves = [_divided(each, rate, variable) for each in _measured(chart)]
    nearest = islice(_controls(claim, finding, variable, curves), int(finding.verdict != Verdict.REFUTED))
    lines = [*(replace(each, label=_settings(each), at=()) for each in curves), *nearest]
    return _chart(finding.name, chart, lines, rate)


def contrast_chart(title: str, findings: Mapping[str, Finding]) -> Chart:
    """A curve along ε for each of some findings on one rate, under its key."""
    charts = {label: _along(each, "eps") for label, each in findings.items()}
    rate = present(next(iter(findings.values())).rate)
    lines = [replace(_divided(_measured(each)[-1], rate, "eps"), label=label, at=()) for label, each in charts.items()]
    return _chart(title, next(iter(charts.values())), lines, rate)


def _chart(name: str, counts: Chart, lines: list[Series], rate: str) -> Chart:
    short = len(_bracketed(rate)) <= _LONG_RATE
    return replace(
        counts,
        title=f"{name}: {counts.y_label} over {readable_rate(rate) if short else 'the rate'}",
        y_label=f"{counts.y_label} / {_bracketed(rate) if short else 'rate'}",
        series=(*lines, _frame(lines)),
        y_scale="log",
    )


def _settings(curve: Series) -> str:
    return ", ".join(f"{for_print(name)}={level(value)}" for name, value in curve.at) or "measured"


def _bracketed(rate: str) -> str:
    text = readable_rate(rate)
    return text if re.fullmatch(r"\w+(\([^()]*\))?[²³]?", text) else f"({text})"


def _frame(lines: list[Series]) -> Series:
    """Two points that are not joined, which keep the axis from magnifying noise into a slope."""
    x, ys = points(lines[0])[0][0], [y for each in lines for _, y in points(each) if y > 0] or [1.0]
    middle = math.sqrt(min(ys)) * math.sqrt(max(ys))
    return series("", [x] * 3, [middle / _LEAST_REACH, math.nan, middle * _LEAST_REACH], style="outline")


def _along(finding: Finding, variable: str) -> Chart:
    return present(next((each for each in finding.charts if each.x_label == variable), None))


def _measured(chart: Chart) -> list[Series]:
    return present([each for each in chart.series if each.label == MEASURED and points(each)] or None)


def _divided(curve: Series, rate: str, variable: str) -> Series:
    at = {"delta": DELTA} | dict(curve.at)
    try:
        formula = _parsed(rate)
        divisors = np.array([formula(**at | {variable: present(level)}) for level in curve.x])
    except RateError:
        raise Absent from None
    if not (divisors > 0).all():
        raise Absent
    divided = _over(curve, divisors)
    return present(divided if points(divided) else None)


def _over(curve: Series, divisors: Floats | float) -> Series:
    def divide(column: Numbers) -> Numbers:
        with np.errstate(all="ignore"):
            return numbers(np.array(column, dtype=float) / divisors) if len(column) == len(curve.x) else ()

    return replace(curve, y=divide(curve.y), low=divide(curve.low), high=divide(curve.high))


def _controls(claim: ClaimResult, finding: Finding, variable: str, curves: list[Series]) -> Iterator[Series]:
    """Controls that are refuted from the same side, on levels that overlap, each over the rate that it was held to.

    Those on the same range lead.
    """
    own, counted = present(finding.axes.get(variable)), _measured(_along(finding, variable))
    refuted = [
        ((axis.start, axis.stop) != (own.start, own.stop), abs(axis.estimate - axis.claimed), control.name, test)
        for control in claim.controls
        for test in control.findings
        if (axis := test.axes.get(variable)) and axis.verdict == Verdict.REFUTED and axis.estimate is not None
        if (test.count, axis.scale) == (finding.count, own.scale) and _overlap(axis, own)
        if {axis.bound, own.bound} != {"upper", "lower"}
    ]
    for _, _, name, test in sorted(refuted, key=lambda each: each[:2]):
        with suppress(Absent):
            theirs, rate = _measured(_along(test, variable)), present(test.rate)
            twin = next((each for each in theirs[::-1] if each.at == curves[-1].at), theirs[-1])
            if rate != finding.rate and any(_counts_otherwise(twin, each) for each in counted):
                continue
            label = readable_rates(name) if rate == finding.rate else f"÷ {readable_rate(rate)}"
            yield _beside(_divided(twin, rate, variable), curves[-1], f"control: {label}")


def _overlap(*axes: Axis) -> bool:
    return max(min(each.start, each.stop) for each in axes) < min(max(each.start, each.stop) for each in axes)


def _counts_otherwise(control: Series, curve: Series) -> bool:
    """A false rate is shown on the curve's own counts, and not on those of another problem."""
    counts = dict(points(curve)) if control.at == curve.at else {}
    return any(not counts[x] / 3 <= y <= counts[x] * 3 for x, y in points(control) if x in counts)


def _beside(control: Series, curve: Series, label: str) -> Series:
    """A rate has no constant, so the control is moved to start where the curve does."""
    first, start = points(control)[0][1], points(curve)[0][1]
    if not (first > 0 and start > 0 and 0 < first / start < math.inf):
        raise Absent
    return replace(_over(control, first / start), label=label, at=(), low=(), high=(), style="bound")
