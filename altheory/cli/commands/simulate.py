from pathlib import Path
from typing import Annotated, Any

import typer

import altheory
from altheory.cli import options as shared
from altheory.cli.options import APART, numbers, option, with_flags
from altheory.cli.printing import results_only
from altheory.core.findings import FUNCTION


def _flags(
    learner: Annotated[str, typer.Argument(help="A built-in name, or FILE.py:NAME of a learner or function.")],
    out: Annotated[Path, option("FILE.csv", "Where the trial table goes.")],
    d: Annotated[str | None, option("D,D", "Dimensions.  [default: mostly 10]", "--d"), numbers("--d")] = None,
    eps: Annotated[str | None, option("E,E", "Error levels.  [default: 1e-1,1e-2,1e-3]"), numbers("--eps")] = None,
    trials: Annotated[int, option("N", "Trials in each dimension.")] = 100,
    seed: shared.Seed = 0,
    params: shared.Params = None,
    problem: Annotated[str | None, option("NAME", "A built-in problem, or FILE.py:NAME.")] = None,
    problem_params: shared.ProblemParams = None,
    vary: shared.Vary = None,
    budget: shared.Budget = None,
    steps: Annotated[float | None, option("N", "Stop a trial after this many steps.")] = None,
    reach: Annotated[str, option("held|first|stopped", "When a level counts as reached.")] = "held",
    engine: Annotated[str, option("auto|stream", "The fastest, or the literal.")] = "auto",
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    dry_run: shared.DryRun = False,
) -> None:
    """Run a learner or a function of (rng, ...), and write its trial table.

    Trials are stored in FILE.trials.sqlite as they finish, and the same command resumes from there.
    """


@with_flags(_flags)
def command(learner: str, out: Path, **options: Any) -> None:
    with results_only(options["dry_run"]) as say:
        table = altheory.simulate(learner, out=out, **options, **APART)
        ran = table.attrs["engine"]
        say(f"Wrote {len(table):,} rows to {out}, from {learner if ran == FUNCTION else f'the {ran} engine'}")
        if unreached := int((~table["reached"]).sum()):
            print(f"{unreached:,} rows are unreached: their trials stalled or ran out of budget.")
