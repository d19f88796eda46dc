"""Charts for what has no curve of its own: intervals, a theorem's value, or words."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from altheory.bounds.theorem import DELTA, Theorem
from altheory.bounds.wording import readable_rate
from altheory.core.charts import Chart, Series, series
from altheory.core.findings import Finding, Measure
from altheory.report.gauges import allowed, placing, spelt

# A diagram is laid out in points.
_WIDTH, _LINE, _CHARACTERS = 215, 10, 46
_LINES_A_CHART, _MOST_WORDS = 8, 30
# A variable's value while another is varied, and its own range, from easy to hard.
_VARIABLES = {
    "eps": (1e-6, 0.1, 1e-12),
    "d": (10, 2, 1000),
    "delta": (DELTA, 0.25, 1e-6),
    "theta": (0.5, 0.01, math.pi),
    "eta": (0.1, 0.01, 0.45),
} | dict.fromkeys(("gamma", "nu", "rho", "tau", "p_min"), (0.1, 0.3, 1e-3))
_A_COUNT = (10, 2, 100)


def intervals(findings: Sequence[Finding]) -> Iterator[Chart]:
    """Each measure on a line of its own, against the range that the claim allows."""
    for finding in findings:
        for start in range(0, len(finding.measures), _LINES_A_CHART):
            drawn: list[Series] = []
            top = 0.0
            for measure in finding.measures[start : start + _LINES_A_CHART]:
                reading = ", ".join(filter(None, [spelt(measure.interval), allowed(measure)]))
                lines = textwrap.wrap(f"{measure.name}: {reading}", _CHARACTERS)
                drawn += [*_written(lines, top), *_number_line(measure, top - _LINE * len(lines))]
                top -= _LINE * (len(lines) + 1.5)
            # Colours are dealt in order.
            drawn.sort(key=lambda each: ("area", "points", "line", "text").index(each.style))
            yield Chart(finding.name, "", "", tuple(drawn), diagram=True)


def _number_line(measure: Measure, y: float) -> list[Series]:
    interval = measure.interval
    least = -math.inf if measure.at_least is None else measure.at_least
    most = math.inf if measure.at_most is None else measure.at_most
    values = [least, most, interval.low, interval.high, interval.estimate]
    left, right, low, high, estimate = map(placing(values, _WIDTH), values)
    ends = [low, low, low, high, high, high], [y - 2, y + 2, y, y, y + 2, y - 2]
    return [
        series("allowed", [left, right, right, left], [y - 4, y - 4, y + 4, y + 4], style="area"),
        series("measured", [estimate], [y], style="points"),
        series("", *ends, style="line"),
        series("", [0, math.nan, _WIDTH], [y, math.nan, y], style="line"),
    ]


def words(paragraphs: Sequence[str]) -> Chart:
    lines = [line for each in paragraphs for line in textwrap.wrap(each, _CHARACTERS)] or ["Nothing to draw"]
    lines = lines if len(lines) <= _MOST_WORDS else [*lines[:_MOST_WORDS], "…"]
    frame = series("", [0, math.nan, _WIDTH], [_LINE / 2, math.nan, _LINE * (0.5 - len(lines))], style="line")
    return Chart("Summary", "", "", (frame, *_written(lines, 0)), diagram=True)


def _written(lines: Sequence[str], top: float) -> list[Series]:
    return [series(line, [0], [top - _LINE * at], style="text") for at, line in enumerate(lines)]


def values(theorem: Theorem, at: Mapping[str, float]) -> dict[str, Chart]:
    """A chart along each variable that it has a value on, with ε first."""
    usual = {name: _VARIABLES.get(name, _A_COUNT) for name in sorted(theorem.variables, key=lambda each: each != "eps")}
    fixed = {name: at.get(name, value) for name, (value, _, _) in usual.items()}
    charts = {}
    for name, (_, easy, hard) in usual.items():
        places = np.geomspace(easy, hard, 60).tolist()
        places = sorted({round(each) for each in places}) if easy >= 1 else places
        found = np.array([_value(theorem, fixed | {name: each}) for each in places])
        if len(known := found[np.isfinite(found)]):
            others = "".join(f", {other}={value:g}" for other, value in fixed.items() if other != name)
            label = theorem.id + (", with a constant of 1" if theorem.value is None else "") + others
            bounded = name in ("theta", "eta")
            steep = not bounded and known.min() > 0 and known.max() > 30 * known.min()
            charts[name] = Chart(
                f"{theorem.id} along {readable_rate(name)}",
                name if name in ("eps", "d") else readable_rate(name),
                theorem.quantity,
                (series(label, places, found, style="line"),),
                "depth" if hard < easy else "linear" if bounded else "log",
                "log" if steep else "linear",
            )
    return charts


def _value(theorem: Theorem, at: Mapping[str, float]) -> float:
    try:
        return theorem.evaluate(**at)
    except (ArithmeticError, ValueError):
        return math.nan
