"""The figures and tables of a result, under the names that their files take."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import TypeVar

from msgspec import Struct, structs

from altheory.bounds.wording import readable_rate
from altheory.core.charts import Chart, Table
from altheory.core.findings import Finding
from altheory.core.results import Brief, ClaimResult, Exhibit, Results
from altheory.io.spreadsheets import text_to_csv
from altheory.report import latex, sketches
from altheory.report.badges import badge
from altheory.report.blocks import Document, Grid, Picture, Test, printable
from altheory.report.evidence import exponents, grid
from altheory.report.figures import draw, fingerprint
from altheory.report.front import HEADLINES
from altheory.report.numerals import digits_to_tell, for_print
from altheory.report.ratios import ratio_chart
from altheory.report.readout import Absent
from altheory.report.story import Story

Part = TypeVar("Part")
Titled = TypeVar("Titled", Chart, Table)
# A claim or a section, with its findings.
Tested = Sequence[tuple[str, Sequence[Finding]]]

_LONGEST_NAME = 72
_SPELT = {"ε": "eps", "'": "", "+": " plus ", "ß": "ss"}


def charts(content: Results | Brief) -> dict[str, Chart]:
    """There is always one: without a curve the intervals are drawn, and without those the words."""
    claims, sections = _parts(content)
    drawn = [(claim.id, chart) for claim in claims for each in claim.findings for chart in each.charts]
    drawn += [(f"{claim.id} over its rate", chart) for claim in claims for chart in _ratios(claim)]
    drawn += _told_apart(_titled(sections, lambda each: each.charts))
    tested = _tested(claims, sections)
    drawn = drawn or [(name or each.title, each) for name, findings in tested for each in sketches.intervals(findings)]
    words = [f"{each.id}: {each.verdict}" for each in claims] + [line for each in sections for line in _words(each)]
    drawn = [*{chart: (name, chart) for name, chart in drawn}.values()] or [("summary", sketches.words(words))]
    known = {fingerprint(chart) for _, chart in drawn}
    plates = {fingerprint(each): each for each in _plates(content)} if isinstance(content, Results) else {}
    return _named([*drawn, *((each.title, each) for mark, each in plates.items() if mark not in known)])


def _plates(results: Results) -> Iterator[Chart]:
    """Those of page one and of the chapters."""
    for plate in chain(*(each.plates for each in HEADLINES), *(each.plates for each in Story(results).chapters)):
        with suppress(Absent):
            yield plate.chart(results)


def _told_apart(titled: Sequence[tuple[str, Chart]]) -> list[tuple[str, Chart]]:
    """One test's charts share its title, and differ in their variable."""
    axes = Counter(title for title, _ in {(title, chart.x_label) for title, chart in titled})
    return [(title + (f" along {chart.x_label}" if axes[title] > 1 else ""), chart) for title, chart in titled]


def _words(section: Exhibit) -> list[str]:
    return [section.text] if section.text else [": ".join(row) for table in section.tables for row in table.rows]


def _ratios(claim: ClaimResult) -> Iterator[Chart]:
    for finding in claim.findings:
        for variable in finding.axes:
            with suppress(Absent):
                yield ratio_chart(claim, finding, variable)


def pictures(content: Results | Brief, document: Document) -> dict[str, str]:
    """The SVG of each of the ``charts`` that the report shows, and of each claim's first. A short report has all."""
    every = charts(content)
    if isinstance(content, Results):
        shown, firsts = set(_drawn(document.blocks)), {slug(claim.id) for claim in content.claims}
        every = {name: each for name, each in every.items() if name in firsts or fingerprint(each) in shown} or every
    return {name: draw(chart).svg for name, chart in every.items()}


def _drawn(part: object) -> Iterator[str]:
    match part:
        case Picture():
            yield part.drawn
        case Struct() if not isinstance(part, Test | Grid):
            yield from _drawn(structs.astuple(part))
        case tuple():
            for each in part:
                yield from _drawn(each)


def tables(content: Results | Brief) -> dict[str, Table]:
    claims, sections = _parts(content)
    tested = _tested(claims, sections)
    own = [(claim.id, table) for claim in claims for each in claim.findings for table in each.tables]
    own += _titled(sections, lambda each: each.tables)
    verdicts = [] if "Verdicts" in dict(own) else [_verdicts(claims) if claims else _findings(tested)]
    made = [(each.title, each) for each in (*verdicts, _exponents(tested), _measures(tested)) if each.rows]
    found = [*made, *own] if claims else [*own, *made]
    return _named(found or [("summary", _summary(sections))])


def as_latex(name: str, table: Table) -> bytes:
    return latex.tables({name: grid(table)}).encode()


def as_csv(table: Table) -> bytes:
    return text_to_csv([*map(printable, row)] for row in (table.header, *table.rows) if row)


def _parts(content: Results | Brief) -> tuple[Sequence[ClaimResult], Sequence[Exhibit]]:
    return (content.claims, content.exhibits) if isinstance(content, Results) else ((), content.sections)


def _tested(claims: Sequence[ClaimResult], sections: Sequence[Exhibit]) -> Tested:
    every = [*((each.id, each.findings) for each in claims), *((each.title, each.findings) for each in sections)]
    return [(name, findings) for name, findings in every if findings]


def _titled(
    sections: Sequence[Exhibit], parts_of: Callable[[Finding | Exhibit], Sequence[Titled]]
) -> list[tuple[str, Titled]]:
    """Where sections repeat a title, as data sets and strategies do, each of their parts says whose it is."""
    found = [(each.title, part) for each in sections for owner in _with_findings(each) for part in parts_of(owner)]
    homes = Counter(title for title, _ in {(part.title, section) for section, part in found})
    alike = {section for section, part in found if homes[part.title] > 1 or not part.title}
    titled = []
    for section, part in found:
        if section in alike and part.title != section:
            name = f"{_clipped(section, 32)} {part.title}"
            titled.append((name, replace(part, title=": ".join(filter(None, [section, part.title])))))
        else:
            titled.append((part.title, part))
    return titled


def _with_findings(section: Exhibit) -> list[Finding | Exhibit]:
    return [*section.findings, section]


def _named(parts: Iterable[tuple[str, Part]]) -> dict[str, Part]:
    """A title that is a name as it stands keeps it, so that ``qbc`` never names the figure of ``QBC``."""
    parts = list(parts)
    reserved = {title for title, _ in parts}
    named: dict[str, Part] = {}
    for title, part in parts:
        stem = slug(title)
        names = chain([stem], (f"{stem}-{repeat}" for repeat in count(2)))
        named[next(each for each in names if each not in named and (each == title or each not in reserved))] = part
    return named


def slug(title: str) -> str:
    """Safe as the name of a file on any system, and as a label in LaTeX."""
    plain = "".join(map(_in_ascii, unicodedata.normalize("NFKD", title).lower()))
    return _clipped("-".join(re.findall("[a-z0-9]+", plain)), _LONGEST_NAME) or "untitled"


def _in_ascii(character: str) -> str:
    """A Greek letter by its name, and one of another script by its code point."""
    if unicodedata.combining(character):
        return ""
    if character in _SPELT or character.isascii() or not character.isalpha():
        return _SPELT.get(character, character)
    script, *_, name = unicodedata.name(character, "no name").lower().split()
    return name if script == "greek" else f"u{ord(character):04x}"


def _clipped(text: str, length: int) -> str:
    """Between words, if it can be."""
    return text if len(text) <= length else re.sub(r"\W+\w*$", "", text[: length + 1])


def _verdicts(claims: Sequence[ClaimResult]) -> Table:
    rows = tuple(
        (
            claim.id,
            readable_rate(claim.rate) if claim.rate else "",
            badge(claim.verdict, claim.expected).words,
            f"{sum(each.verdict == 'refuted' for each in claim.controls)} of {len(claim.controls)}",
            "; ".join(claim.untested),
        )
        for claim in claims
    )
    return _without_blanks(Table("Verdicts", ("claim", "rate", "verdict", "controls refuted", "untested"), rows))


def _findings(tested: Tested) -> Table:
    """Every exponent can pass where the test does not, as when too few trials arrive."""
    rows = tuple(
        (
            owner if len(tested) > 1 else "",
            finding.name,
            finding.count or "",
            readable_rate(finding.rate) if finding.rate else "",
            str(finding.verdict),
            for_print(", ".join(finding.untested)),
        )
        for owner, findings in tested
        for finding in findings
    )
    return _without_blanks(Table("Verdicts", ("of", "test", "count", "rate", "verdict", "untested"), rows))


def _exponents(tested: Tested) -> Table:
    rows = tuple(
        (
            *names,
            for_print(axis.scale) + ("" if name == "Exponent" else f", in the {name[0].lower()}{name[1:]}"),
            f"{ {'upper': '≤ ', 'lower': '≥ '}.get(axis.bound, '') }{axis.claimed:g}",
            f"{axis.margin:.2g}",
            *("" if each is None else f"{each:z.{axis.decimals}f}" for each in (axis.estimate, axis.low, axis.high)),
            str(axis.verdict),
        )
        for names, finding in _with_names(tested)
        for name, axis in exponents(finding)
    )
    header = ("of", "test", "exponent on", "claimed", "margin", "measured", "low", "high", "verdict")
    return _without_blanks(Table("Exponents", header, rows))


def _with_names(tested: Tested) -> Iterator[tuple[tuple[str, str], Finding]]:
    """Each finding with its owner's name and its own, where there is more than one to tell apart."""
    for owner, findings in tested:
        for finding in findings:
            yield (owner if len(tested) > 1 else "", finding.name if len(findings) > 1 else ""), finding


def _measures(tested: Tested) -> Table:
    rows = tuple((*names, *row) for names, finding in _with_names(tested) for row in _measured(finding))
    header = ("of", "test", "quantity", "measured", "low", "high", "at least", "at most")
    return _without_blanks(Table("Measurements", header, rows))


def _measured(finding: Finding) -> Iterator[tuple[str, ...]]:
    found = [(each.name, each.interval, each.at_least, each.at_most) for each in finding.measures]
    if finding.constant:
        found.append((f"{finding.count or 'count'} per unit of the rate", finding.constant, None, None))
    for name, interval, *limits in found:
        values = [interval.estimate, interval.low, interval.high, *limits]
        digits = digits_to_tell(*(each for each in values if each is not None))
        yield name, *("" if each is None else f"{float(f'{each:.{digits}g}'):z.{max(digits, 6)}g}" for each in values)


def _summary(sections: Sequence[Exhibit]) -> Table:
    return Table("Summary", ("of", "outcome"), tuple((each.title, each.text) for each in sections))


def _without_blanks(table: Table) -> Table:
    kept = [at for at in range(len(table.header)) if any(row[at] for row in table.rows)]
    header, *rows = (tuple(row[at] for at in kept) for row in (table.header, *table.rows))
    return Table(table.title, header, tuple(rows))
