"""Every test, number line and control of every claim, and the exhibits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from altheory.core.charts import Chart
from altheory.core.findings import Verdict
from altheory.core.results import ClaimResult, Exhibit
from altheory.report.badges import badge
from altheory.report.blocks import Badge, Block, Fold, Heading, Paragraph, Span, Summary, SummaryLine, Tests, plain
from altheory.report.evidence import control_test, exhibit_blocks, finding_blocks
from altheory.report.formulas import prose, with_rates
from altheory.report.numerals import for_print
from altheory.report.ratios import ratio_chart
from altheory.report.readout import Absent
from altheory.report.story import Story, anchor

Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def by_part(claims: Sequence[ClaimResult]) -> dict[str, list[ClaimResult]]:
    return grouped(claims, lambda claim: claim.part or "Claims")


def summary(claims: Sequence[ClaimResult]) -> Summary:
    return Summary(tuple((part, tuple(map(_entry, group))) for part, group in by_part(claims).items()))


def claim_fold(claim: ClaimResult, story: Story) -> Fold:
    """It starts open where no chapter tells of the claim, or where the claim failed."""
    above = " · ".join(filter(None, [claim.family, claim.id]))
    heading = Heading(3, prose(claim.title or claim.id), anchor(claim), above, badge(claim.verdict, claim.expected))
    told = story.claims.get(claim.id) is claim and any(claim.id in each.found for each in story.chapters)
    return Fold(heading, tuple(_claim(claim, story, told)), open=not told or bool(claim.exit_status))


def exhibit_folds(exhibits: Iterable[Exhibit], story: Story) -> Iterator[Block]:
    for exhibit in exhibits:
        yield Fold(Heading(3, plain(exhibit.title)), tuple(exhibit_blocks(exhibit)), open=not story.chapters)


def _entry(claim: ClaimResult) -> SummaryLine:
    verdicts = [control.verdict for control in claim.controls]
    count = f"{verdicts.count(Verdict.REFUTED)} of {len(verdicts)}" if verdicts else "none"
    amiss = [badge(each, Verdict.REFUTED) for each in (Verdict.SUPPORTED, Verdict.INCONCLUSIVE) if each in verdicts]
    controls = Badge(count, amiss[0].tone) if amiss else plain(count)
    title = prose(claim.title or claim.id)
    return SummaryLine(claim.id, anchor(claim), title, badge(claim.verdict, claim.expected), controls)


def _claim(claim: ClaimResult, story: Story, told: bool) -> Iterator[Block]:
    if claim.statement:
        yield Paragraph(prose(claim.statement), "statement")
    small = {"Assumes": prose("; ".join(claim.assumptions)), "Source": plain(claim.source) if claim.source else ()}
    for name, text in small.items():
        if text:
            yield Paragraph((Span(f"{name}: ", "strong"), *text), "small")
    if claim.lecture:
        yield Paragraph((Span("On the lecture's wording: ", "strong"), *prose(claim.lecture)), "aside")
    if claim.note:
        yield Paragraph((Span("Note: ", "strong"), *prose(claim.note)), "aside")
    if found := (*story.found(claim), *_tightness(claim)):
        yield Paragraph((Span("Found: ", "strong"), *found))
    if claim.untested:
        yield Paragraph((Span("Left untested: ", "strong"), *with_rates(for_print("; ".join(claim.untested)) + ".")))
    charts = [each for each in _charts(claim, told) if each not in story.shown]
    yield from finding_blocks([replace(each, charts=()) for each in claim.findings], claim.expected, charts=charts)
    if claim.controls:
        yield Paragraph(plain("Controls, which must be refuted"), "label")
        yield Tests(tuple(map(control_test, claim.controls)))
    if claim.replay:
        yield Paragraph((Span("Replay: ", "strong"), Span(claim.replay, "code")), "small")


def _charts(claim: ClaimResult, told: bool) -> Iterator[Chart]:
    """The count over the rate. The catalogue has many tests of a rate, so there a row of them is drawn, each along
    another variable. Any other claim has every curve, as counted and over its rate.
    """
    covered: set[str] = set()
    for finding in sorted(claim.findings, key=lambda each: each.verdict != claim.verdict):
        for chart in finding.charts:
            if chart.x_label not in finding.axes:
                yield chart
            elif not told or (chart.x_label not in covered and len(covered) < 2):
                covered.add(chart.x_label)
                ratios = []
                with suppress(Absent):
                    ratios.append(ratio_chart(claim, finding, chart.x_label))
                yield from ratios if told and ratios else [chart, *ratios]


def _tightness(claim: ClaimResult) -> Iterator[Span]:
    """Said only where every test of the theorem's own rate agrees."""
    own = [each for each in claim.findings if each.rate == claim.rate]
    along = grouped([(for_print(name), axis) for each in own for name, axis in each.axes.items()], lambda each: each[0])
    tightness = {name: {axis.tightness for _, axis in group} for name, group in along.items()}
    names = {word: [name for name in along if tightness[name] == {word}] for word in ("tight", "loose")}
    shown = [f"{word} along {_series_of(variables)}" for word, variables in names.items() if variables]
    if shown and claim.verdict == Verdict.SUPPORTED:
        yield Span(f" The rate is {', and '.join(shown)}.")


def _series_of(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
