from pathlib import Path
from typing import Annotated, Any

import typer

import altheory
from altheory.cli import options as shared
from altheory.cli.options import option, with_flags
from altheory.cli.printing import finish, print_notes
from altheory.cli.reading import data_set_flags, reading_flags


def _flags(
    table: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Learning curves; or a folder.")],
    baseline: Annotated[str | None, option("NAME", 'A strategy.  [default: the one named like "random"]')] = None,
    target: Annotated[float | None, option("SCORE", "Give the labels to this score, in the file's units.")] = None,
    reach: Annotated[str | None, option("held|first", "When the target counts as reached.  [default: held]")] = None,
    as_json: shared.Json = False,
    out: shared.Report = None,
) -> None:
    """Say which strategy wins in your own curves, and by how many labels."""


@with_flags(_flags, data_set_flags, reading_flags)
def command(as_json: bool, **options: Any) -> None:
    ranking = altheory.rank(**options)
    try:
        finish(ranking, as_json, options["out"])
    finally:
        # After the answer, which is the first line even where the two streams are one.
        print_notes(ranking.notes)
