"""The flags by which ``fit``, ``rank`` and ``forecast`` read curves."""

from typing import Annotated

import typer

from altheory.cli.options import Header, Sheet, numbers, option


def data_set_flags(
    data: Annotated[str | None, option("COLUMNS", "What names the data set.")] = None,
    seeds: Annotated[int | None, option("N", "The number of runs behind a mean, if no column has it.")] = None,
) -> None: ...


def reading_flags(
    accuracy: Annotated[
        str | None, option("COLUMNS", "A score where higher is better; several are strategies.")
    ] = None,
    error: Annotated[str | None, option("COLUMNS", "A score where lower is better; several are strategies.")] = None,
    count: Annotated[str | None, option("COLUMN", "Labels used; a name, or a number.", "--labels", "--count")] = None,
    run: Annotated[str | None, option("COLUMNS", "What names the run.")] = None,
    strategy: Annotated[str | None, option("COLUMNS", "What names the strategy.")] = None,
    dimension: Annotated[str | None, option("COLUMN", "The dimension d.")] = None,
    sd: Annotated[str | None, option("COLUMNS", "The standard deviation beside a mean.")] = None,
    repeats: Annotated[str | None, option("COLUMN", "The number of runs behind a mean.")] = None,
    ignore: Annotated[str | None, option("COLUMNS", "Columns that are outcomes, or settings to pool.")] = None,
    shape: Annotated[
        str | None, option("long|means|matrix|wide", "How the file is laid out; for fit, also trials.")
    ] = None,
    runs_in: Annotated[str | None, option("rows|columns", "Which way round a matrix is.")] = None,
    budgets: Annotated[
        str | None, option("N,N", "The labels at each step: all, or the first two."), numbers("--budgets")
    ] = None,
    score: Annotated[str | None, option("accuracy|error", "Whether higher or lower is better.")] = None,
    unit: Annotated[str | None, option("fraction|percent|mixed|loss", "The unit of the scores.")] = None,
    numbers: Annotated[str | None, option("runs|settings", "What bare numbers in names are.")] = None,
    repeated: Annotated[str | None, option("first|last", "Which to keep of a step that is logged twice.")] = None,
    padding: Annotated[bool | None, typer.Option("--padding/--no-padding", help="Whether 0 and -1 pad runs.")] = None,
    skip: Annotated[list[str] | None, option("PATTERN", "Leave out the files with this name.")] = None,
    header: Header = None,
    decimal: Annotated[str | None, option(".|,", "The decimal mark.")] = None,
    sheet: Sheet = None,
) -> None: ...
