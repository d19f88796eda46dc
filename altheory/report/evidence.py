"""Findings, controls, charts and tables as blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Literal

from altheory.bounds.wording import readable_rate
from altheory.core.charts import BEST, Chart, Table
from altheory.core.findings import Axis, Finding, Measure, Verdict
from altheory.core.results import ControlResult, Exhibit
from altheory.report.badges import TONES, badge
from altheory.report.blocks import Block, Figures, Grid, Paragraph, Picture, Span, TableCell, Test, Tests, Text
from altheory.report.figures import draw
from altheory.report.formulas import with_rates
from altheory.report.gauges import exponent_gauge, measure_gauge, spelt, undivided_exponent
from altheory.report.numerals import for_print, with_minus

_FORMULAS = ("rate", "also fit", "setting")


def exhibit_blocks(exhibit: Exhibit) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", exhibit.text):
        if paragraph.strip():
            yield Paragraph(with_rates(paragraph.strip()))
    yield from finding_blocks(exhibit.findings, charts=exhibit.charts, tables=exhibit.tables)


def finding_blocks(
    findings: Sequence[Finding],
    expected: Verdict | None = None,
    *,
    charts: Sequence[Chart] = (),
    tables: Sequence[Table] = (),
) -> Iterator[Block]:
    if findings:
        yield Tests(tuple(_test(finding, expected) for finding in findings))
    if drawn := dict.fromkeys([*(chart for finding in findings for chart in finding.charts), *charts]):
        yield Figures(tuple(map(draw, drawn)))
    yield from map(grid, [*(table for finding in findings for table in finding.tables), *tables])


def control_test(control: ControlResult) -> Test:
    """A control is told by one finding that decides it."""
    verdict = badge(control.verdict, Verdict.REFUTED)
    deciding = next((each for each in control.findings if each.verdict == control.verdict), None)
    if deciding is None:
        return Test(with_rates(control.name), verdict, (), ())
    gauges = [exponent_gauge(axis, name) for name, axis in exponents(deciding) if axis.verdict == control.verdict]
    worst = [measure_gauge(max(deciding.measures, key=_overshoot))] if deciding.measures else []
    # An exponent is enough by itself, but either coefficient of a pair may be the one that the reason gives.
    most = 1 if any(axis.verdict == control.verdict for axis in deciding.axes.values()) else 2
    reason = _reason(replace(deciding, untested=[]))  # one refuted part is enough
    return Test(with_rates(control.name), verdict, (reason,), tuple([*filter(None, gauges)][:most] or worst))


def _reason(finding: Finding) -> Text:
    return with_rates(for_print(" ".join(finding.sentences)))


def exponents(finding: Finding) -> list[tuple[str, Axis]]:
    products = [(f"Coefficient of {for_print(pair.split('|')[1])}", axis) for pair, axis in finding.products.items()]
    return [("Exponent", axis) for axis in finding.axes.values()] + products


def _overshoot(measure: Measure) -> float:
    """How far the interval lies outside its limits."""
    below = [] if measure.at_least is None else [measure.at_least - measure.interval.high]
    above = [] if measure.at_most is None else [measure.interval.low - measure.at_most]
    return max([*below, *above], default=0)


def _test(finding: Finding, expected: Verdict | None) -> Test:
    gauges: list[Picture | None] = [exponent_gauge(axis, name) for name, axis in exponents(finding)]
    named = (replace(each, name="Measured") if each.name == finding.name else each for each in finding.measures)
    gauges += map(measure_gauge, named)
    # A false statement may pass some of its tests, and that is no surprise.
    verdict = badge(finding.verdict, expected if finding.verdict == Verdict.REFUTED else None)
    lines = (_reason(finding), _particulars(finding))
    return Test(with_rates(finding.name), verdict, tuple(filter(None, lines)), tuple(filter(None, gauges)))


def _particulars(finding: Finding) -> Text:
    notes = []
    for variable, axis in finding.axes.items():
        parts = [f"{axis.trials:,} trials"]
        if undivided := undivided_exponent(axis):
            parts.append(f"undivided exponent {undivided.estimate:.2f} ({undivided.low:.2f} to {undivided.high:.2f})")
        if axis.tightness:
            parts.append("tightness undecided" if axis.tightness == "undecided" else f"{axis.tightness} here")
        notes.append(f"Along {for_print(variable)}: {'; '.join(parts)}. ")
    if finding.constant and finding.constant.estimate > 0:  # any other is the noise of a count that does not grow
        notes.append(f"Leading constant {spelt(finding.constant)}. ")
    if finding.engine:
        notes.append(f"Engine: {finding.engine}. ")
    lead = f"Counts {finding.count}, against " if finding.count else "Against "
    rate = with_rates(f"{lead}{readable_rate(finding.rate)}. ", "quiet") if finding.rate else ()
    return (*rate, *(Span(note, "quiet") for note in notes))


def grid(table: Table) -> Grid:
    """Short rows are padded, and a long one adds columns."""
    width = max(len(table.header), *map(len, table.rows), 1)

    def padded(row: Sequence[str]) -> tuple[str, ...]:
        return (*row, *[""] * width)[:width]

    rows = zip_longest(table.rows, table.tones[: len(table.rows)], fillvalue=())
    cells = tuple(tuple(map(_cell, padded(row), padded(tones), padded(table.header))) for row, tones in rows)
    return Grid(with_rates(table.title), padded(table.header) if table.header else (), cells)


def _cell(text: str, tone: str, column: str) -> TableCell:
    """Only some columns hold formulas, since any other may hold names."""
    style: Literal["", "strong"] = "strong" if tone == BEST else ""
    spans = with_rates(for_print(text)) if column in _FORMULAS else (Span(with_minus(text), style),)
    return TableCell(spans, TONES.get(tone))
