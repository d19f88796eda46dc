"""How to read a report."""

from collections.abc import Iterator

from altheory.core.findings import Axis, Interval, Verdict
from altheory.report.badges import badge
from altheory.report.blocks import Badge, Block, Paragraph, Span, Terms, Test, Tests, Text, plain
from altheory.report.formulas import prose
from altheory.report.gauges import exponent_gauge

GAUGE_KEY = (
    "The dot is the estimate and the bar its interval. The dashed line is the claimed exponent. The shaded range is "
    "what the claim allows, margin included. A hollow dot is the exponent with the rate's slower factors left in."
)
_VERDICTS = (
    (badge(Verdict.SUPPORTED), "The whole interval lies where the claim allows, over the range that was run."),
    (
        badge(Verdict.REFUTED, Verdict.REFUTED),
        "A statement known to be false was caught. This is a success: it is what every control must earn.",
    ),
    (badge(Verdict.INCONCLUSIVE), "The data cannot tell. The finding says what would settle it."),
    (badge(Verdict.NOT_APPLICABLE), "The problem is outside the theorem's assumptions, so it says nothing either way."),
    (badge(Verdict.REFUTED), "A measurement contradicts a rate that no theorem promised there."),
    (
        badge(Verdict.REFUTED, Verdict.SUPPORTED),
        "A failure, as is a control that passes. The theorem, the learner or the test is at fault.",
    ),
)
_TERMS = {
    "Exponent": r"A rate is tested by its exponent on its own scale: 1 on $\log(1/\epsilon)$ for $d \log(1/\epsilon)$, "
    r"and 2 on $1/\epsilon$ for $1/\epsilon^2$. It is fitted to the growth from level to level, so a start-up cost "
    "does not bias it.",
    "Interval": "A verdict's interval is at 90%, so each end is a one-sided bound at 5%. A test that may stop early "
    "shares that 5% among its four looks, so its interval is at 94.5% or 98.5%. A refutation needs a wider one, "
    "corrected for the number of tests.",
    "Undivided": r"The exponent is tested after the rate's slower factors, such as $\log\log(1/\epsilon)$, are divided "
    "out. The undivided exponent leaves them in.",
    "Tight, loose": "A bound is tight if its rate, logarithms included, holds from both sides, and loose if the count "
    "clearly grows otherwise. A loose bound is still true.",
    "Coefficient": "On a grid, the rise of the count across one variable is tested along the other. That tells a "
    "product from a sum.",
    "Margin": "The exponent may miss the claim by 0.1. A logarithm on a short range gets up to 0.4, since slower terms "
    "still bend it there. No margin hides more than a factor of 2 over the range.",
    "Leading constant": "The growth of the measured count for each unit of the rate.",
    "Control": "A broken learner or a false statement, put through the same test. Its refutation shows that the test "
    "can fail.",
    "Curves": r"The error $\epsilon$ falls to the right, so problems get harder from left to right. A count over its "
    "rate is level where the rate is tight, once a start-up cost has faded. The dashed line is the control that came "
    "nearest to passing, over its own rate, and moved to start at the same height.",
}
_EXAMPLE = Axis(
    scale="log(1/eps)",
    bound="upper",
    claimed=1,
    margin=0.1,
    verdict=Verdict.SUPPORTED,
    reason=GAUGE_KEY,
    start=0,
    stop=0,
    trials=0,
    estimate=0.9,
    low=0.84,
    high=0.96,
    undivided=Interval(1.02, 0.96, 1.08),
)


def how_to_read() -> Iterator[Block]:
    yield Paragraph(
        plain(
            "Each theorem is put to a test that it could fail: a learner is run many times, its costs are counted, and "
            "the counts are held against the bound. A simulation proves nothing. It speaks only for the problems and "
            "the range that were run, and it cannot see a factor that grows more slowly than the margin allows."
        )
    )
    yield Terms(tuple((name, plain(meaning)) for name, meaning in _VERDICTS))
    gauges = tuple(filter(None, [exponent_gauge(_EXAMPLE)]))
    yield Tests(
        (Test(plain("An example, with made-up numbers"), badge(_EXAMPLE.verdict), (plain(_EXAMPLE.reason),), gauges),)
    )
    terms: list[tuple[Text | Badge, Text]] = [((Span(name, "strong"),), prose(text)) for name, text in _TERMS.items()]
    yield Terms(tuple(terms))
