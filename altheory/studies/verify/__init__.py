"""``altheory.verify``: claims and their controls, and the gate against an earlier run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from altheory.core.errors import unknown
from altheory.core.results import FORMAT, ClaimResult, Results
from altheory.core.validation import several, whole_number
from altheory.driver import Lab
from altheory.io.writing import as_path
from altheory.report import terminal
from altheory.report.pages import gate
from altheory.running.runner import DryRun
from altheory.stats.rates.changes import Changes, changes_since
from altheory.studies.result import Result
from altheory.studies.setup import running, store_in
from altheory.studies.verify.claims import caveat, run_all, time_first_sweeps
from altheory.studies.verify.costs import expected_seconds
from altheory.studies.verify.selection import dropped_claims, read_baseline, select

PROFILES = ("quick", "full")


@dataclass(frozen=True)
class Verification(Result):
    """``results.claims`` has each verdict with its evidence. ``changes`` are those since the baseline."""

    FILES = ("results.json", "junit.xml", "summary.md")
    FORMAT = FORMAT

    results: Results
    changes: Changes | None = None

    @property
    def exit_status(self) -> int:
        return 1 if self.changes and self.changes.fails else self.results.exit_status

    def text(self) -> str:
        return terminal.summary(self.results) + (f"\n{gate.text(self.changes)}" if self.changes else "")

    def __repr__(self) -> str:
        return "\n".join([*map(terminal.claim_line, self.results.claims), self.text()])

    @classmethod
    def _prefix(cls) -> str:
        return ""

    def _record(self) -> Mapping[str, object]:
        return vars(self.results)

    def _report(self) -> Results:
        return self.results

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [gate.junit(self.results, self.changes), gate.markdown(self.results, self.changes).encode()]


def verify(
    targets: str | Path | Iterable[str | Path] = (),
    *,
    profile: str = "quick",
    seed: int = 0,
    baseline: str | Path | None = None,
    out: str | Path | None = None,
    exhibits: bool = True,
    on_result: Callable[[ClaimResult], object] = id,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    dry_run: bool = False,
    isolate: bool = False,
) -> Verification:
    """Test claims and their controls.

    Parameters
    ----------
    targets
        Ids, globs of ids, or driver files. With none, the whole catalogue.
    profile, seed
        "quick", or "full" for deeper ranges and more trials; and the seed of all trials.
    baseline
        The ``results.json`` of an earlier run. An exponent or a constant that has become worse fails, as does one
        that cannot be compared. No stored trial of your own code is reused.
    out
        A folder for the reports and for the trials, from which a rerun resumes.
    exhibits
        Whether to run the measurements that have no verdict. Only the reports and the JSON show them.
    on_result
        Called with each claim's result as it comes.
    jobs, scheduler, progress, dry_run, isolate
        As for ``simulate``.

    Examples
    --------
    >>> verification = verify("sphere.error", jobs=1)
    >>> verification.exit_status, str(verification.results.claims[0].verdict)
    (0, 'supported')
    """
    if profile not in PROFILES:
        raise unknown("profile", str(profile), PROFILES)
    seed, earlier = whole_number("seed", seed, least=0), None if baseline is None else as_path("baseline", baseline)
    selection = select([str(each) for each in several(targets)])
    selection = selection if exhibits else replace(selection, displays=())
    before = earlier and read_baseline(earlier, profile, [claim.theorem.id for claim in selection.claims])
    folder = Verification.checked_folder(out, [earlier])
    isolate = isolate and bool(selection.origins)  # only a user's code needs a process of its own
    with running(jobs, scheduler, store_in(folder), progress, dry_run, isolate, fresh=before is not None) as runner:
        lab, runner.meter.caveat = Lab(profile, seed, runner), caveat(runner, profile)
        if progress or dry_run:
            runner.meter.foreseen = expected_seconds(selection, profile, runner.estimate().workers)
        if dry_run and runner.meter.foreseen is not None:
            raise DryRun
        results = time_first_sweeps(selection, lab) if dry_run else run_all(selection, lab, runner, on_result)
    verification = Verification(
        results, changes_since(before, results, dropped_claims(before, selection)) if before else None
    )
    if folder and runner.store:
        runner.store.save_results(verification.to_json().encode())
        verification.write(folder)
    return verification
