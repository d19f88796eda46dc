"""The one writer of reports. The libraries that draw them are slow to import, so they are imported late."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from altheory.core.results import Brief, Results
from altheory.io.writing import check_outputs, write_all
from altheory.report.blocks import Document

REPORTS = ("report.html", "report.pdf")
EXTRACTS = {"figures": (".svg", ".pdf"), "tables": (".tex", ".csv")}


def write_report(content: Results | Brief, folder: Path, also: Mapping[str, bytes]) -> None:
    """Write the HTML, the PDF, each figure and table, and the files named in ``also``: all of them, or none."""
    from altheory.report.outline import brief, full_report
    from altheory.report.rendering import to_html, to_pdf

    document = (
        full_report(content) if isinstance(content, Results) else brief(content.title, content.sections, content.facts)
    )
    # The figures come first, as each call of Typst would otherwise sweep all that it remembers of the report.
    extracts = _extracts(content, document)
    files = dict(zip(REPORTS, (to_html(document), to_pdf(document)), strict=True)) | dict(also) | extracts
    write_all({folder / name: each for name, each in files.items()})


def check_report(folder: Path, also: Iterable[str] = (), prefix: str = "", inputs: Iterable[object] = ()) -> None:
    """Refuse before the work what ``write_report`` might refuse after it."""
    check_outputs([*(folder / name for name in (*REPORTS, *also)), *_earlier_extracts(folder, prefix)], inputs)


def _earlier_extracts(folder: Path, prefix: str) -> Iterator[Path]:
    """Every file that a report's figures and tables might replace, or that stands in their way."""
    for name, suffixes in EXTRACTS.items():
        if os.path.lexists(folder / name):
            yield folder / name / f"{prefix}summary{suffixes[0]}"
        if os.path.isdir(folder / name):  # noqa: PTH112 (this one does not raise for a name that is too long)
            held = {each: each.name.lower() for each in (folder / name).iterdir()}  # some systems ignore case
            yield from (each for each, low in held.items() if low.startswith(prefix) and low.endswith(suffixes))


def _extracts(content: Results | Brief, document: Document) -> dict[str, bytes]:
    from altheory.report import extracts
    from altheory.report.rendering import picture_to_pdf

    prefix = content.prefix if isinstance(content, Brief) else ""
    files: dict[str, bytes] = {}
    for name, svg in extracts.pictures(content, document).items():
        files |= {f"figures/{prefix}{name}.svg": svg.encode(), f"figures/{prefix}{name}.pdf": picture_to_pdf(svg)}
    for name, table in extracts.tables(content).items():
        files[f"tables/{prefix}{name}.tex"] = extracts.as_latex(name, table)
        files[f"tables/{prefix}{name}.csv"] = extracts.as_csv(table)
    return files
