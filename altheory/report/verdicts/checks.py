"""The tests of a probability, a mean or an identity, in words."""

from collections.abc import Sequence

from altheory.core.findings import Finding, Verdict
from altheory.stats.rates.checks import Checked


def worded(checked: Checked) -> Finding:
    measure, cases = checked.measure, checked.cases
    seen = (
        f"The mean of {cases:,} values is"
        if checked.successes is None
        else f"{checked.successes:,} of {cases:,}, a share of"
    )
    limits = {"at least": measure.at_least, "at most": measure.at_most}
    claim = " and ".join(f"{side} {limit:.5g}" for side, limit in limits.items() if limit is not None)
    remedy = " More trials would settle it." if checked.verdict == Verdict.INCONCLUSIVE else ""
    reason = f"{seen} {measure.interval}, where the claim is {claim}.{remedy}"
    return Finding(name=measure.name, verdict=checked.verdict, reason=reason, measures=(measure,))


def of_cases(failures: int, total: int, cases: str) -> str:
    return f"It failed in {failures:,} of {total:,} {cases}." if failures else f"It held in all {total:,} {cases}."


def of_settings(parts: Sequence[Finding], verdict: Verdict) -> str:
    deciding = [part for part in parts if part.verdict == verdict]
    return f"{len(deciding)} of {len(parts)} settings are {verdict}. For {deciding[-1].name}: {deciding[-1].reason}"


def vacuous(name: str) -> Finding:
    reason = "The bound allows every possible value, so this test cannot fail; choose a setting where it says more."
    return Finding(name=name, verdict=Verdict.INCONCLUSIVE, reason=reason)


def nothing_seen(name: str) -> Finding:
    reason = "There were too few cases, or one had no value; more trials or a larger budget would settle it."
    return Finding(name=name, verdict=Verdict.INCONCLUSIVE, reason=reason)
