"""What ``bounds.shown.Shown`` calls: any theorem or result as HTML, as a figure, or as LaTeX."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from numbers import Integral
from pathlib import Path
from typing import TypeVar

from matplotlib.figure import Figure

from altheory.bounds.theorem import Theorem, as_text
from altheory.bounds.wording import readable_rate
from altheory.core.charts import Chart, Table
from altheory.core.errors import InputError, unknown
from altheory.core.findings import Finding
from altheory.core.results import Brief, ClaimResult, ControlResult, Exhibit, Results, to_json
from altheory.core.validation import between
from altheory.io.writing import as_path
from altheory.report import extracts, latex, outline, sketches
from altheory.report.blocks import Block, Figures, Grid, Heading, Paragraph, Span, TableCell, Text, plain
from altheory.report.evidence import grid
from altheory.report.figures import as_figure, draw
from altheory.report.formulas import prose, with_rates
from altheory.report.numerals import series_name
from altheory.report.rendering import to_fragment
from altheory.report.terminal import aligned, one_line
from altheory.report.writer import write_report

Part = TypeVar("Part", Chart, Table)
Subject = Results | Brief | ClaimResult | ControlResult | Exhibit | Finding

# The evidence of so many claims is shown unasked, and of more only their verdicts.
_MOST_CLAIMS = 4
_FINDING = "finding-"


def to_html(subject: Subject | Theorem) -> str:
    blocks = _theorem_blocks(subject) if isinstance(subject, Theorem) else _blocks(_content(subject))
    return to_fragment(blocks)


def finding_text(finding: Finding) -> str:
    constant = [f"  constant  {finding.constant} per unit of {finding.rate}"] if finding.constant else []
    tables = [f"  {line}" for table in finding.tables for line in (table.title, *aligned(table))]
    return "\n".join(
        map(one_line, [str(finding), *(f"  {each}" for each in finding.sentences[1:]), *constant, *tables])
    )


def finding_record(finding: Finding) -> dict[str, object]:
    return {"format": 1} | {each.name: getattr(finding, each.name) for each in fields(finding) if each.repr}


def record_json(record: Mapping[str, object]) -> str:
    return to_json(record).decode()


def write_finding(finding: Finding, folder: str | Path) -> None:
    content = Brief(finding.name, [Exhibit(title="The verdict", text="", findings=(finding,))], {}, _FINDING)
    write_report(content, as_path("the folder", folder), {"finding.json": finding.to_json().encode()})


def plot(subject: Subject, which: int | str) -> Figure:
    prefix = content.prefix if isinstance(content := _content(subject), Brief) else ""
    charts = extracts.charts(content)
    chart = _chosen("figure", charts, which, prefix)[1]
    return as_figure(
        chart, titled=any(each.title != chart.title and _look_alike(each, chart) for each in charts.values())
    )


def _look_alike(*charts: Chart) -> bool:
    """Neither the axes nor the key would tell a reader which one this is."""
    return (
        len({(each.x_label, each.y_label, *sorted(series_name(part) for part in each.series)) for each in charts}) == 1
    )


def plot_theorem(theorem: Theorem, which: int | str, at: Mapping[str, float]) -> Figure:
    if others := [name for name in at if name not in theorem.variables]:
        raise InputError(
            f"{theorem.id} has no variable {others[0]!r}; it takes {', '.join(theorem.variables) or 'none'}"
        )
    checked = {name: between(name, value, 0, float("inf")) for name, value in at.items()}
    charts = sketches.values(theorem, checked) or {"statement": sketches.words([as_text(theorem.statement)])}
    return as_figure(_chosen("figure", charts, which)[1])


def to_latex(subject: Subject | Theorem, which: int | str | None, bare: bool) -> str:
    if isinstance(subject, Theorem):
        rows = tuple((TableCell(plain(name)), TableCell(text)) for name, text in _fields(subject))
        name, title = extracts.slug(subject.id), as_text(subject.title) or subject.id
        if which is not None:
            _chosen("table", {name: Table(title, (), ())}, which)
        return latex.tables({name: Grid(plain(title), (), rows)}, bare)
    tables = extracts.tables(content := _content(subject))
    if which is None and isinstance(content, Results) and len(content.claims) > _MOST_CLAIMS:
        which = "verdicts"
    chosen = tables.items() if which is None else [_chosen("table", tables, which)]
    return latex.tables({name: grid(table) for name, table in chosen}, bare)


def _chosen(kind: str, parts: Mapping[str, Part], which: int | str, prefix: str = "") -> tuple[str, Part]:
    """By number, title or name. The name of its file has the ``prefix``, which may be left off."""
    if isinstance(which, Integral) and -len(parts) <= int(which) < len(parts):
        return list(parts.items())[int(which)]
    if isinstance(which, str):
        # Two titles can have one slug, so that is tried last.
        titled: list[str] = [name for name, part in parts.items() if part.title == which]
        for name in (which.removeprefix(prefix), which, *titled, extracts.slug(which)):
            if name in parts:
                return name, parts[name]
    names = [prefix + name for name in parts]
    if len(parts) > 20 and isinstance(which, str):
        raise unknown(kind, which, names)
    raise InputError(f"there is no {kind} {which!r}; give a number below {len(parts)}, or one of {', '.join(names)}")


def _content(subject: Subject) -> Results | Brief:
    match subject:
        case ClaimResult():
            return Results(claims=(subject,))
        case ControlResult():
            return _content(Exhibit(title=subject.name, text="", findings=subject.findings))
        case Finding():
            return Brief("", [Exhibit(title="", text="", findings=(subject,))], {}, _FINDING)
        case Exhibit():
            return Brief(subject.title, [subject], {})
    return subject


def _blocks(content: Results | Brief) -> Iterator[Block]:
    if isinstance(content, Brief):
        blocks = outline.brief(content.title, content.sections, {}).blocks
        yield from (each for each in blocks if not isinstance(each, Heading) or each.text != plain(""))
        return
    if len(content.claims) > 1:
        yield grid(extracts.tables(content)["verdicts"])
    if len(content.claims) > _MOST_CLAIMS:
        yield Paragraph(plain("Each entry of results.claims shows its own evidence."), "small")
        return
    for claim in content.claims:
        yield from outline.claim_blocks(claim)
    if not content.claims:
        yield from _blocks(Brief("", content.exhibits, {}))


def _theorem_blocks(theorem: Theorem) -> Iterator[Block]:
    yield Heading(3, prose(theorem.title or theorem.id), above=f"{theorem.family.title} · {theorem.id}")
    for name, text in _fields(theorem):
        if name == "Statement":
            yield Paragraph(text, "statement")
        else:
            yield Paragraph((Span(f"{name}: ", "strong"), *text), "small")
    if charts := [*sketches.values(theorem, {}).values()][:2]:
        yield Figures(tuple(map(draw, charts)))


def _fields(theorem: Theorem) -> list[tuple[str, Text]]:
    parts = {
        "Statement": prose(theorem.statement),
        "Assumes": prose("; ".join(theorem.assumptions)),
        "Rate": with_rates(
            f"{readable_rate(theorem.rate)} ({theorem.direction}, on {theorem.quantity})" if theorem.rate else ""
        ),
        "Expected": plain("refuted: it is false as worded" if theorem.expected == "refuted" else ""),
        "Lecture": prose(theorem.lecture),
        "Note": prose(theorem.note),
        "Untested": plain("; ".join(theorem.untested)),
        "Source": plain(theorem.source),
    }
    return [(name, text) for name, text in parts.items() if any(span.text for span in text)]
