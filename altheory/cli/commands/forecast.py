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
    at: Annotated[float | None, option("LABELS", "Give the score here.  [default: 4 times those recorded]")] = None,
    target: Annotated[float | None, option("SCORE", "Give the labels to this score, in the file's units.")] = None,
    pool: Annotated[float | None, option("N", "Forecast no further than this pool.  [default: its column]")] = None,
    as_json: shared.Json = False,
    out: shared.Report = None,
) -> None:
    """Say what more labels would buy, from your own curves."""


@with_flags(_flags, data_set_flags, reading_flags)
def command(as_json: bool, **options: Any) -> None:
    forecast = altheory.forecast(**options)
    print_notes(forecast.notes)
    finish(forecast, as_json, options["out"])
