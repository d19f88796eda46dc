from pathlib import Path
from typing import Annotated, Any

import altheory
from altheory.cli import options as shared
from altheory.cli.options import APART, numbers, option, with_flags
from altheory.cli.printing import present


def _flags(
    learner: shared.Learner,
    rate: Annotated[str, option("RATE", "The upper bound to test along eps.")] = "log(1/eps)",
    d: Annotated[int, option("D", "The dimension.", "--d")] = 5,
    eps: Annotated[str | None, option("E,E,E", "Error levels.  [default: from a pilot]"), numbers("--eps")] = None,
    trials: Annotated[int, option("N", "Trials in each cell.")] = 48,
    margin: Annotated[
        float | None, option("M", "How far the exponent may exceed the claim.  [default: from 0.25, by the range]")
    ] = None,
    budget: shared.Budget = None,
    params: shared.Params = None,
    seed: shared.Seed = 0,
    as_json: shared.Json = False,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    dry_run: shared.DryRun = False,
    out: Annotated[Path | None, option("DIR", "Where the report and the trials go.")] = None,
) -> None:
    """Map where a learner's rate holds, fails or is undecided, over noise, skew and clustering."""


@with_flags(_flags)
def command(**options: Any) -> None:
    present(altheory.stress, **options, **APART)
