from pathlib import Path
from typing import Annotated, Any

import typer

import altheory
from altheory.cli import options as shared
from altheory.cli.options import option, with_flags
from altheory.cli.printing import present


def _flags(
    hypotheses: Annotated[
        str,
        typer.Argument(
            metavar="CLASS",
            help="A file with a row of labels for each hypothesis; or thresholds:N, intervals:N, singletons:N, arcs:N, "
            "conjunctions:BITS, parities:BITS, stumps:NxM or rectangles:NxM.",
        ),
    ],
    mass: Annotated[Path | None, option("FILE", "A weight for each point.  [default: equal]")] = None,
    target: Annotated[int | None, option("ROW", "The target, from 0.  [default: the most disagreement]")] = None,
    eps: Annotated[float | None, option("E", "The error.  [default: half the least mass]")] = None,
    steps: Annotated[int, option("N", "Each search gives a bracket after this many.")] = 3_000_000,
    trials: Annotated[int, option("N", "Runs of each learner.")] = 100,
    seed: shared.Seed = 0,
    as_json: shared.Json = False,
    jobs: Annotated[int, option("N", "Worker processes for the learners.")] = 1,
    out: Annotated[Path | None, option("DIR", "Where the report goes.")] = None,
    header: shared.Header = None,
    points_in: Annotated[str | None, option("rows|columns", "Which way round it is.")] = None,
) -> None:
    """Measure a finite class: its dimensions, their bounds, and the labels that learners take."""


@with_flags(_flags)
def command(**options: Any) -> None:
    present(altheory.measure, **options)
