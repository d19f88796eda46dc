from pathlib import Path
from typing import Annotated, Any

import typer

import altheory
from altheory.cli import options as shared
from altheory.cli.options import APART, option, with_flags
from altheory.cli.printing import finish, results_only


def _flags(
    targets: Annotated[list[str] | None, typer.Argument(metavar="[ID | GLOB | DRIVER.py]...")] = None,
    profile: Annotated[str, option("quick|full", "How deep to go.")] = "quick",
    seed: shared.Seed = 0,
    jobs: shared.Jobs = None,
    out: Annotated[Path | None, option("DIR", "Where the reports and trials go.")] = None,
    baseline: Annotated[Path | None, option("RESULTS.json", "Fail if a figure is worse than in this run.")] = None,
    as_json: shared.Json = False,
    scheduler: shared.Scheduler = None,
    dry_run: shared.DryRun = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Print every finding, and what cost most.")] = False,
) -> None:
    """Test claims and their controls. With no target, the whole catalogue."""


@with_flags(_flags)
def command(as_json: bool, verbose: bool, **options: Any) -> None:
    from altheory.core.results import ClaimResult
    from altheory.report import terminal

    def announce(claim: ClaimResult) -> None:
        details = f"\n{terminal.claim_details(claim)}\n" if verbose or claim.exit_status else ""
        (print if as_json else say)(terminal.claim_line(claim) + details)

    with results_only(options["dry_run"]) as say:
        verification = altheory.verify(exhibits=bool(as_json or options["out"]), on_result=announce, **options, **APART)
        if verbose:
            (print if as_json else say)(terminal.dearest(verification.results))
    finish(verification, as_json, options["out"])
