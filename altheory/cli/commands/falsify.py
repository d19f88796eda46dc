from pathlib import Path
from typing import Annotated, Any

import altheory
from altheory.cli import options as shared
from altheory.cli.options import APART, option, with_flags
from altheory.cli.printing import present


def _flags(
    learner: shared.Learner,
    rate: Annotated[str, option("RATE", "The upper bound to break, along eps and what is varied.", "--rate")],
    over: Annotated[
        str, option("A,B", "What to search; FILE.py:NAME is a family of your own.")
    ] = "targets,distributions,noise",
    problem: Annotated[str | None, option("NAME", "The built-in problem to start from.")] = None,
    d: Annotated[int | None, option("D", "The dimension.  [default: 5]", "--d")] = None,
    tries: Annotated[int | None, option("N", "Problems to try.  [default: to 3,500]")] = None,
    params: shared.Params = None,
    problem_params: shared.ProblemParams = None,
    vary: shared.Vary = None,
    seed: shared.Seed = 0,
    as_json: shared.Json = False,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    out: Annotated[Path | None, option("DIR", "Where the report, counterexample.json and the trials go.")] = None,
) -> None:
    """Search for a problem on which a learner's rate fails, shrink it, and confirm it."""


@with_flags(_flags)
def command(**options: Any) -> None:
    present(altheory.falsify, **options, **APART)
