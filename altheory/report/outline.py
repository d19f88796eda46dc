"""What the two kinds of report hold, and in what order."""

from collections.abc import Iterator, Mapping, Sequence

from altheory.core.results import ClaimResult, Exhibit, Results
from altheory.report import appendix
from altheory.report.blocks import Block, Contents, Document, Heading, Lesson, Paragraph, Span, Terms, plain
from altheory.report.evidence import exhibit_blocks
from altheory.report.formulas import with_rates
from altheory.report.front import page_one
from altheory.report.guide import GAUGE_KEY, how_to_read
from altheory.report.story import Story

TITLE = "Active-learning theory, tested by simulation"
# Exhibits that compare all learners. The first follows page one, and the rest follow the chapters.
OVERVIEW, FLOOR = "The lecture's table", "Distance from the optimum"
_NO_THEOREM = Paragraph(plain("Nothing in this part is a verified claim."), "small")


def brief(title: str, sections: Sequence[Exhibit], facts: Mapping[str, str]) -> Document:
    blocks: list[Block] = []
    for section in sections:
        blocks += [Heading(2, plain(section.title)), *exhibit_blocks(section)]
    if any(finding.axes for section in sections for finding in section.findings):
        blocks.append(Paragraph((Span("The number lines: ", "strong"), Span(GAUGE_KEY)), "small"))
    if facts:
        blocks += [Heading(2, plain("About this run")), _facts(facts)]
    return Document(with_rates(title), tuple(blocks))


def full_report(results: Results) -> Document:
    story = Story(results)
    overview = [each for each in results.exhibits if each.part == OVERVIEW]
    opening = [*page_one(story), *_overview([each for each in overview if each.title == FLOOR], "floor")]
    body = [*_chapters(story), *_overview([each for each in overview if each.title != FLOOR], "table")]
    if story.chapters:
        body += [
            Heading(2, plain("Bibliography"), "bibliography", new_page=len(story.chapters) > 1),
            *story.bibliography(),
        ]
    evidence = list(_appendix(story))
    parts = [each for each in (*body, *evidence) if isinstance(each, Heading) and each.anchor]
    contents = [Contents(tuple((each.text, each.anchor) for each in parts))] if story.chapters else []
    return Document(plain(TITLE), (*opening, *contents, Lesson(tuple(body)), *evidence))


def claim_blocks(claim: ClaimResult) -> tuple[Block, ...]:
    """One claim with all its evidence, outside a report."""
    fold = appendix.claim_fold(claim, Story(Results()))
    return (fold.heading, *fold.blocks)


def _overview(exhibits: Sequence[Exhibit], name: str) -> Iterator[Block]:
    for number, exhibit in enumerate(exhibits, start=1):
        yield Heading(2, plain(exhibit.title), f"{name}-{number}", new_page=True)
        yield from exhibit_blocks(exhibit)


def _chapters(story: Story) -> Iterator[Block]:
    for number, chapter in enumerate(story.chapters, start=1):
        yield Heading(2, plain(f"{number}. {chapter.title}"), f"chapter-{number}", new_page=True)
        yield from story.blocks(chapter)


def _appendix(story: Story) -> Iterator[Block]:
    results, told = story.results, bool(story.chapters)
    yield Heading(2, plain("Appendix: every verdict" if told else "Every verdict"), "appendix", new_page=told)
    yield appendix.summary(results.claims)
    yield Heading(2, plain("How to read the evidence"), "guide")
    yield from how_to_read()
    for number, (part, claims) in enumerate(appendix.by_part(results.claims).items(), start=1):
        yield Heading(2, plain(f"Evidence · {part}"), f"evidence-{number}" if told else "", new_page=number == 1)
        yield from (appendix.claim_fold(claim, story) for claim in claims)
    others = appendix.grouped((each for each in results.exhibits if each.part != OVERVIEW), lambda each: each.part)
    for number, (part, exhibits) in enumerate(others.items(), start=1):
        yield from (Heading(2, plain(f"Exhibits · {part}"), f"exhibits-{number}", new_page=told), _NO_THEOREM)
        yield from appendix.exhibit_folds(exhibits, story)
    yield from (Heading(2, plain("About this run")), _facts(_run_facts(results)))


def _run_facts(results: Results) -> dict[str, str]:
    return {
        "Seed": str(results.seed),
        "Profile": results.profile,
        "CPU time": f"{sum(results.seconds.values()):,.0f} s" if results.seconds else "",
        "Hardware": results.hardware,
        "Versions": ", ".join(f"{name} {version}" for name, version in results.versions.items()),
    }


def _facts(facts: Mapping[str, str]) -> Terms:
    return Terms(tuple(((Span(name, "strong"),), plain(value)) for name, value in facts.items() if value))
