"""Running claims and their controls."""

import contextlib
import itertools
import json
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from typing import NoReturn

from threadpoolctl import threadpool_limits

from altheory.core.environment import hardware, versions
from altheory.core.errors import AltheoryError, InputError, own_failure, passed_through_users_code
from altheory.core.exits import HOW, Suspect
from altheory.core.findings import Finding, Verdict, combine
from altheory.core.results import CATALOGUE, ClaimResult, ControlResult, Results
from altheory.driver import Claim, Lab
from altheory.driver.claims import Check
from altheory.report.verdicts.coverage import left_untested
from altheory.running.progress import duration
from altheory.running.runner import DryRun, Runner
from altheory.running.user_files import blame
from altheory.studies.verify.selection import Selection


def run_all(selection: Selection, lab: Lab, runner: Runner, on_result: Callable[[ClaimResult], object]) -> Results:
    """The catalogue's drivers overlap, to keep the workers busy. A user's run one by one, as they may share state."""

    def timed(claim: Claim) -> tuple[ClaimResult, float]:
        started = runner.cpu_seconds()
        return verify_claim(claim, lab, selection.origins.get(claim.theorem.id)), runner.cpu_seconds() - started

    calls = {each.theorem.id: partial(timed, each) for each in selection.claims}
    ours = runner.overlapped([call for id, call in calls.items() if id not in selection.origins])
    results, seconds = {}, {}
    # A verdict's matrices are small, so further threads would only spin, and take the cores from the workers.
    with contextlib.closing(ours), threadpool_limits(1):
        for result, spent in itertools.chain(ours, (calls[id]() for id in selection.origins)):
            results[result.id], seconds[result.id] = result, round(spent, 2)
            on_result(result)
    last = runner.cpu_seconds()
    with _in_one_line("an exhibit"):
        exhibits = tuple(display.draw(lab, results) for display in selection.displays)
    return Results(
        profile=lab.profile,
        seed=lab.seed,
        claims=tuple(results.values()),
        exhibits=exhibits,
        seconds=seconds | {"exhibits": round(runner.cpu_seconds() - last, 2)},
        versions=versions(),
        hardware=hardware(),
    )


def time_first_sweeps(selection: Selection, lab: Lab) -> NoReturn:
    """Only a driver's code knows its sweeps, so each test is followed as far as the first that is not stored."""
    for claim in selection.claims:
        for check in (claim.check, *claim.controls.values()):
            with contextlib.suppress(DryRun), _in_one_line(claim.theorem.id, selection.origins.get(claim.theorem.id)):
                _run(check, lab)
    raise DryRun


def caveat(runner: Runner, profile: str) -> str:
    """What to add to an estimate that covers only the sweeps which the drivers have asked for so far."""
    stored = json.loads((runner.store and runner.store.results()) or "{}")
    earlier = (
        f"; the last run here took {duration(sum(stored['seconds'].values()))}"
        if stored.get("profile") == profile
        else ""
    )
    return f" (at least, as the drivers may ask for more{earlier})"


def verify_claim(claim: Claim, lab: Lab, origin: str | None = None) -> ClaimResult:
    theorem = claim.theorem
    with _in_one_line(theorem.id, origin):
        findings = _run(claim.check, lab)
        controls = {name: _run(check, lab) for name, check in claim.controls.items()}
    return ClaimResult(
        id=theorem.id,
        verdict=_verdict(findings),
        expected=Verdict(theorem.expected),
        controls=tuple(
            ControlResult(name=name, verdict=_verdict(each), findings=each) for name, each in controls.items()
        ),
        findings=findings,
        title=theorem.title,
        part=theorem.family.part,
        family=theorem.family.title,
        statement=theorem.statement,
        assumptions=theorem.assumptions,
        quantity=theorem.quantity,
        direction=theorem.direction,
        rate=theorem.rate,
        source=theorem.source,
        lecture=theorem.lecture,
        note=theorem.note,
        untested=(*left_untested(theorem.rate, findings), *theorem.untested),
        origin=origin or CATALOGUE,
        replay=f"altheory verify {shlex.quote(origin or theorem.id)} --profile {lab.profile} --seed {lab.seed}",
    )


@contextlib.contextmanager
def _in_one_line(subject: str, origin: str | None = None) -> Iterator[None]:
    """Only a user's driver has an ``origin``."""
    ended = InputError(f"the driver of {subject} in {origin} ended the process: {HOW}; correct the driver")
    try:
        with Suspect(ended) if origin else contextlib.nullcontext():
            yield
    except AltheoryError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, MemoryError) or not (origin or passed_through_users_code(error)):
            raise own_failure(error, f"the driver of {subject}") from error
        raise InputError(f"the driver of {subject} failed in {blame(error)}; correct the driver") from error


def _run(check: Check, lab: Lab) -> tuple[Finding, ...]:
    outcome = check(lab)
    findings = (outcome,) if isinstance(outcome, Finding) else tuple(outcome or ())
    if not findings or not all(isinstance(each, Finding) for each in findings):
        raise InputError(f"{check.__name__} must return or yield findings, such as scaling(...) gives")
    return findings


def _verdict(findings: tuple[Finding, ...]) -> Verdict:
    return combine(each.verdict for each in findings)
