"""Page one: the headline theorems, and anything that failed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from altheory.bounds.sources import DKM, LECTURE
from altheory.core.findings import Verdict
from altheory.core.results import ClaimResult, Results
from altheory.report.badges import badge
from altheory.report.blocks import Block, Card, Cards, Outcomes, Paragraph, Span, Text, plain
from altheory.report.chapter import Plate, ratio
from altheory.report.formulas import prose
from altheory.report.numerals import for_print
from altheory.report.outcomes import claimed, standing
from altheory.report.readout import Absent, Readout
from altheory.report.story import Story, anchor, linked

# More failures than this are only named, so that all stay on page one.
_MOST_EXPLAINED = 3


@dataclass(frozen=True)
class Headline:
    """``exponents`` are words of a finding's name, each with a variable. The first plate that the run has is shown."""

    id: str
    title: str
    claim: str
    exponents: tuple[tuple[str, str], ...]
    plates: tuple[Plate, ...]


HEADLINES = (
    Headline(
        "opt.labels",
        "There is a floor",
        r"Any learner needs $\Omega(d \log(1/\epsilon))$ labels, and bisection attains that rate.",
        (("Bisection", "eps"), ("Bisection", "d")),
        (ratio("opt.labels", "Bisection"),),
    ),
    Headline(
        "perceptron.labels",
        "The Perceptron is slow",
        r"Whatever it asks, it needs $\Omega(1/\epsilon^2)$ labels to hold error $\epsilon$ while it updates.",
        (("DKM's filter", "eps"),),
        (ratio("perceptron.labels", "DKM's filter"),),
    ),
    Headline(
        "dkm.labels",
        "DKM nearly meets the floor",
        r"A Perceptron that reflects, and asks only near its boundary, needs $\tilde{O}(d \log(1/\epsilon))$ labels.",
        (("DKM", "eps"), ("DKM", "d")),
        (ratio("dkm.labels", "along ε", rate="d*log(1/eps)"),),
    ),
    Headline(
        "searchability.upper",
        "Searchability sets the price",
        r"For any class, $(1/\rho)\,\tilde{O}(d \log(1/\epsilon))$ labels suffice, where $\rho$ "
        "says how well a query can split it. The Õ hides a second logarithm.",
        (("Needles, along 1/ρ", "rho"), ("The circle, along ε", "eps")),
        (
            ratio("searchability.upper", "Needles", along="rho"),
            ratio("searchability.upper", "circle", rate="log(1/eps)"),
        ),
    ),
)
_FOLLOWED = (
    f"This report follows Claire Monteleoni's lecture “{LECTURE.title}” (MIT 9.520, {LECTURE.year}), and the paper "
    f"behind it: {DKM.authors} (DKM), “{DKM.title}” ({DKM.venue}, {DKM.year}). "
)
_QUESTION = (
    r"How many labels must a learner buy to reach error $\epsilon$ in $d$ dimensions, if it may choose them? Each "
    "theorem below was put to a simulation that it could fail. Under it are the measured exponents: the powers at "
    "which the labels grew. Its figure divides the labels by the claimed rate, so a level line means that the rate is "
    "right. The dashed line is a control, a nearby false claim, which the same test must refute."
)
_CAVEAT = (
    r"$O$ is an upper bound and $\Omega$ a lower one, up to a constant; $\Theta$ is both, and $\tilde{O}$ hides "
    r"logarithms. A bound may fail with probability $\delta$. An exponent is allowed a margin of 0.1, or up to 0.4 "
    "for a logarithm on a short range. A simulation is no proof: it speaks for the range run."
)


def page_one(story: Story) -> Iterator[Block]:
    cards = tuple(_card(each, story.claims[each.id], story) for each in HEADLINES if each.id in story.claims)
    if story.chapters:
        yield Paragraph(prose(_FOLLOWED + (_QUESTION if cards else "")))
    yield Paragraph(_tally(story.results))
    yield from _failures(story)
    if cards:
        yield Cards(cards)
    false = [each for each in story.results.claims if each.verdict == Verdict.REFUTED and not each.exit_status]
    if false:
        yield Paragraph(
            (Span("False as worded, and refuted as expected: ", "strong"), *_listed(false, titles=True)), "small"
        )
    if cards:
        yield Paragraph(prose(_CAVEAT), "small")


def _tally(results: Results) -> Text:
    statuses = Counter(claim.exit_status for claim in results.claims)
    verdicts = Counter(badge(claim.verdict, claim.expected).words for claim in results.claims)
    controls = [control for claim in results.claims for control in claim.controls]
    refuted = sum(control.verdict == Verdict.REFUTED for control in controls)
    counts = "".join(f"{words.capitalize()}: {count}. " for words, count in verdicts.most_common())
    return (
        Span(f"Claims that came out as expected: {statuses[0]} of {len(results.claims)}. ", "strong"),
        Span(f"{counts}Controls refuted: {refuted} of {len(controls)}. "),
        Span(f"Profile {results.profile}, seed {results.seed}.", "quiet"),
    )


def _failures(story: Story) -> Iterator[Block]:
    failed = sorted((each for each in story.results.claims if each.exit_status), key=lambda each: each.exit_status)
    if failed:
        yield Paragraph(plain("Not as expected"), "label")
        yield Outcomes(tuple(map(story.outcome, failed[:_MOST_EXPLAINED])))
    if rest := failed[_MOST_EXPLAINED:]:
        yield Paragraph((Span(f"And {len(rest)} more: ", "strong"), *_listed(rest)), "small")


def _listed(claims: list[ClaimResult], titles: bool = False) -> Iterator[Span]:
    for claim in claims:
        yield from linked(prose(claim.title) if titles and claim.title else plain(claim.id), anchor(claim))
        yield Span("." if claim is claims[-1] else "; ")


def _card(headline: Headline, claim: ClaimResult, story: Story) -> Card:
    found = tuple(_exponents(headline, claim)) or (story.found(claim),)
    picture = next(filter(None, map(story.picture, headline.plates)), None)
    return Card(linked(plain(headline.title), anchor(claim)), standing(claim), prose(headline.claim), found, picture)


def _exponents(headline: Headline, claim: ClaimResult) -> Iterator[Text]:
    for test, variable in headline.exponents:
        readout = Readout([each for each in claim.findings if variable in each.axes])
        with suppress(Absent):
            axis = readout.axis(test, variable)
            measured = Span(f"{readout.exponent(test, variable)} on {for_print(axis.scale)}", "strong")
            yield measured, Span(f", claimed {claimed(axis)}. "), Span(readout.span(test, variable), "quiet")
