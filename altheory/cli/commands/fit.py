from pathlib import Path
from typing import Annotated, Any

import typer

import altheory
from altheory.cli import options as shared
from altheory.cli.options import numbers, option, parse_settings, with_flags
from altheory.cli.printing import finish, print_notes
from altheory.cli.reading import reading_flags


def _statistic(text: str) -> str | float:
    return text if text.isalpha() else numbers("--statistic")(text)[0]


def _limits(limits: list[str]) -> dict[str, str]:
    return {name: str(end) for name, end in parse_settings(limits).items()}


def _flags(
    table: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Curves or a trial table; or a folder.")],
    rate: Annotated[str | None, option("RATE", 'Such as "d*log(1/eps)".  [default: find it]', "--rate")] = None,
    bound: Annotated[str, option("upper|lower|tight", "What the rate claims.")] = "upper",
    statistic: Annotated[str, option("typical|mean|0.95", "What must follow the rate."), _statistic] = "typical",
    exact: Annotated[bool, typer.Option("--exact", help="The rate's constants count.")] = False,
    margin: Annotated[
        float | None, option("M", "How far the exponent may be from the claim.  [default: by the range, near 0.1]")
    ] = None,
    limit: Annotated[list[str] | None, option("NAME=0|inf", "Where a variable of the rate tends."), _limits] = None,
    as_json: shared.Json = False,
    out: shared.Report = None,
    floor: Annotated[float | None, option("ERROR", "Take off this best possible error, as a fraction.")] = None,
    test_size: Annotated[int | None, option("N", "The points of a test set that the runs share.")] = None,
    reach: Annotated[str | None, option("held|first", "When a level counts as reached.  [default: held]")] = None,
    levels: Annotated[
        str | None, option("E,E,E", "Error levels.  [default: from the curves]", "--levels"), numbers("--levels")
    ] = None,
    eps: Annotated[str | None, option("COLUMN", "The error level, in a trial table.")] = None,
) -> None:
    """Find the rate at which the labels grow in your own curves or trials, or judge a claimed one."""


@with_flags(_flags, reading_flags)
def command(as_json: bool, **options: Any) -> None:
    fit = altheory.fit(**options)
    print_notes(fit.notes)
    finish(fit, as_json, options["out"])
