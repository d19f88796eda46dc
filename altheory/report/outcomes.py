"""What was found, in a sentence with the numbers."""

from collections.abc import Callable, Iterator

from altheory.core.findings import Axis, Finding, Verdict
from altheory.core.results import ClaimResult
from altheory.report.badges import SURPRISE, TONES, badge
from altheory.report.blocks import Badge, Span, Text, plain
from altheory.report.formulas import prose, with_rates
from altheory.report.gauges import spelt
from altheory.report.numerals import for_print, numeral, readable_rates
from altheory.report.readout import Absent, Readout, exponent, span

_SIDES = {"upper": "at most ", "lower": "at least ", "tight": ""}


def outcome(claim: ClaimResult, sentence: Callable[[Readout], str] | None = None) -> Text:
    """A chapter's ``sentence`` takes the expected verdict for granted, so any other outcome is worded here."""
    if claim.verdict == Verdict.NOT_APPLICABLE:
        return plain("The problem is outside the assumptions, so the statement was not put to the test.")
    if claim.exit_status:
        return tuple(_amiss(claim))
    if sentence:
        try:
            return prose(sentence(Readout(claim.findings, claim.controls)))
        except Absent:
            pass
    deciding = [each for each in claim.findings if each.verdict == claim.verdict]
    return with_rates(_measured(next((each for each in deciding if each.axes), deciding[0]))) if deciding else ()


def standing(claim: ClaimResult) -> Badge:
    """The verdict, unless a control that was not refuted makes it worthless."""
    if claim.exit_status and claim.verdict in (claim.expected, Verdict.NOT_APPLICABLE):
        passed = claim.exit_status == 1
        words = "a control passed" if passed else "a control is undecided"
        return Badge(words, SURPRISE if passed else TONES[Verdict.INCONCLUSIVE])
    return badge(claim.verdict, claim.expected)


def claimed(axis: Axis) -> str:
    return f"{_SIDES.get(axis.bound, '')}{numeral(axis.claimed)}"


def _amiss(claim: ClaimResult) -> Iterator[Span]:
    if claim.verdict != claim.expected:
        lead = {
            Verdict.SUPPORTED: "Expected to be false, but no test refuted it. ",
            Verdict.REFUTED: "Expected to hold, but refuted. ",
        }
        yield Span(lead.get(claim.verdict, "The measurements cannot decide. "), "strong")
        if deciding := next((each for each in claim.findings if each.verdict == claim.verdict), None):
            yield from with_rates(f"{_measured(deciding)} ")
    if lax := [each for each in claim.controls if each.verdict not in (Verdict.REFUTED, Verdict.NOT_APPLICABLE)]:
        yield Span("The test may be too weak to trust. ", "strong")
        more = f", and {len(lax) - 1} more" if len(lax) > 1 else ""
        yield from with_rates(f"Not refuted: the control “{readable_rates(lax[0].name)}”{more}.")


def _measured(finding: Finding) -> str:
    readings = [
        f"{exponent(axis.estimate)} on {for_print(axis.scale)} for {span(name, axis)} (claimed: {claimed(axis)})"
        for name, axis in finding.axes.items()
        if axis.verdict == finding.verdict and axis.estimate is not None
    ]
    if readings:
        return f"{finding.name}: the exponent was {', and '.join(readings)}."
    if len(finding.measures) == 1 and not finding.axes and finding.verdict == Verdict.SUPPORTED:
        return f"{finding.name}: {spelt(finding.measures[0].interval)}."
    return f"{finding.name}. {for_print(finding.reason)}"
