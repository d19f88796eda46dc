"""Chapters as blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from altheory.bounds.sources import Source
from altheory.core.charts import Chart
from altheory.core.discovery import modules_of
from altheory.core.results import ClaimResult, Results
from altheory.report.blocks import (
    Block,
    CodeLine,
    Figures,
    Method,
    Outcome,
    Outcomes,
    Paragraph,
    Picture,
    Span,
    Text,
    plain,
)
from altheory.report.chapter import Chapter, Plate, catalogued
from altheory.report.figures import draw
from altheory.report.formulas import prose
from altheory.report.outcomes import outcome, standing
from altheory.report.readout import Absent


def chapters() -> list[Chapter]:
    return sorted((each.CHAPTER for each in modules_of("altheory.report.chapters")), key=lambda each: each.position)


def anchor(claim: ClaimResult) -> str:
    """The id, so that report.html#claim-dkm.labels is a lasting address."""
    return "claim-" + re.sub(r"[^A-Za-z0-9.-]", lambda odd: f"_{ord(odd[0]):x}_", claim.id)


def linked(text: Text, to: str) -> Text:
    return tuple(replace(span, link=to) for span in text)


def paragraphs(text: str) -> tuple[Text, ...]:
    return tuple(prose(each) for each in text.split("\n\n") if each)


@dataclass
class Story:
    """The chapters that a run has a claim for. A claim's evidence leaves out the charts ``shown``."""

    results: Results
    shown: set[Chart] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.claims = catalogued(self.results)
        self.chapters = [each for each in chapters() if self.claims.keys() & each.found.keys()]

    def found(self, claim: ClaimResult) -> Text:
        ours = self.claims.get(claim.id) is claim
        return outcome(
            claim, next((each.found[claim.id] for each in self.chapters if ours and claim.id in each.found), None)
        )

    def picture(self, plate: Plate) -> Picture | None:
        try:
            chart = plate.chart(self.results)
        except Absent:
            return None
        self.shown.add(chart)
        claim = self.claims.get(plate.claim)
        is_amiss = claim and (claim.exit_status or claim.verdict != claim.expected)
        return draw(chart, () if is_amiss else prose(plate.caption))

    def figures(self, plates: Iterable[Plate]) -> Iterator[Block]:
        if pictures := tuple(filter(None, map(self.picture, plates))):
            yield Figures(pictures)

    def blocks(self, chapter: Chapter) -> Iterator[Block]:
        yield from map(Paragraph, paragraphs(chapter.setting))
        if theorem := self.claims.get(chapter.theorem):
            yield Paragraph((Span("Claim. ", "strong"), *prose(theorem.statement)), "statement")
            if theorem.lecture:
                yield Paragraph((Span("On the lecture's wording: ", "strong"), *prose(theorem.lecture)), "aside")
        steps = tuple(CodeLine((len(each) - len(each.lstrip())) // 2, prose(each.strip())) for each in chapter.steps)
        yield Method(prose(chapter.algorithm), steps, paragraphs(chapter.proof))
        yield from self.figures(chapter.plates)
        yield Paragraph(plain("What was found"), "label")
        yield Outcomes(tuple(self.outcome(self.claims[id]) for id in chapter.found if id in self.claims))
        absent = ", ".join(id for id in chapter.found if id not in self.claims)
        notes = [Span("Not in this run: ", "strong"), Span(f"{absent}. ")] if absent else []
        reading = [
            Span("Reading: ", "strong"),
            Span("; ".join(each.brief for each in chapter.sources) + ".", link="bibliography"),
        ]
        yield Paragraph((*notes, *(reading if chapter.sources else [])), "small")

    def outcome(self, claim: ClaimResult) -> Outcome:
        return Outcome(linked(prose(claim.title or claim.id), anchor(claim)), standing(claim), self.found(claim))

    def bibliography(self) -> Iterator[Block]:
        cited = {source for chapter in self.chapters for source in chapter.sources}
        cited |= {source.through for source in cited if source.through}
        for source in sorted(cited, key=lambda each: (each.authors, each.year, each.title)):
            yield Paragraph(_reference(source), "small")


def _reference(source: Source) -> Text:
    through = [Span(f" As reported by {source.through.brief}.", "quiet")] if source.through else []
    return (Span(f"{source.brief}. ", "strong"), Span(f"{source.title}. {source.venue}."), *through)
