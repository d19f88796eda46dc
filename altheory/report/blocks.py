"""A document as blocks. Both templates lay out these blocks, and neither knows what a claim is."""

import re
from typing import Literal

from msgspec import Struct


class Node(Struct, frozen=True):
    """A part of a formula, under its MathML name."""

    tag: str
    text: str = ""
    children: tuple["Node", ...] = ()
    attributes: dict[str, str] = {}


class Span(Struct, frozen=True):
    """Plain text. With a ``formula``, in pieces that a line may break between, the text is its source.
    So it is with a ``power``, which is set raised.
    """

    text: str
    style: Literal["", "strong", "code", "quiet"] = ""
    link: str = ""
    formula: tuple[Node, ...] = ()
    power: str = ""


Text = tuple[Span, ...]


class Tone(Struct, frozen=True):
    """How a verdict looks. The mark tells it without colour."""

    mark: str
    ink: str
    paper: str


class Badge(Struct, frozen=True):
    words: str
    tone: Tone


class Picture(Struct, frozen=True):
    """``drawn`` is the fingerprint of its chart, if it has one."""

    svg: str
    alt: str
    caption: Text
    drawn: str = ""


class TableCell(Struct, frozen=True):
    text: Text
    tone: Tone | None = None


class SummaryLine(Struct, frozen=True):
    """A line of the summary."""

    id: str
    link: str
    title: Text
    badge: Badge
    controls: Text | Badge


class Test(Struct, frozen=True):
    """A finding or a control, with its intervals drawn."""

    name: Text
    badge: Badge
    lines: tuple[Text, ...]
    gauges: tuple[Picture, ...]


class Card(Struct, frozen=True):
    """A headline theorem."""

    title: Text
    badge: Badge
    claim: Text
    found: tuple[Text, ...]
    picture: Picture | None


class Outcome(Struct, frozen=True):
    title: Text
    badge: Badge
    found: Text


class CodeLine(Struct, frozen=True):
    """A line of pseudocode."""

    indent: int
    text: Text


class Block(Struct, frozen=True, tag_field="kind", tag=str.lower):
    pass


class Heading(Block, frozen=True):
    level: int
    text: Text
    anchor: str = ""
    above: str = ""
    badge: Badge | None = None
    new_page: bool = False


class Paragraph(Block, frozen=True):
    text: Text
    role: Literal["plain", "statement", "aside", "small", "label"] = "plain"


class Terms(Block, frozen=True):
    """Names, or badges, with what they mean."""

    items: tuple[tuple[Text | Badge, Text], ...]


class Figures(Block, frozen=True):
    pictures: tuple[Picture, ...]


class Grid(Block, frozen=True):
    title: Text
    header: tuple[str, ...]
    rows: tuple[tuple[TableCell, ...], ...]


class Tests(Block, frozen=True):
    tests: tuple[Test, ...]


class Summary(Block, frozen=True):
    """Every verdict, by part. The PDF fits it to one page."""

    parts: tuple[tuple[str, tuple[SummaryLine, ...]], ...]


class Cards(Block, frozen=True):
    """The PDF shrinks their figures to fit the page."""

    cards: tuple[Card, ...]


class Method(Block, frozen=True):
    """Pseudocode, beside the idea of the proof."""

    name: Text
    steps: tuple[CodeLine, ...]
    proof: tuple[Text, ...]


class Outcomes(Block, frozen=True):
    outcomes: tuple[Outcome, ...]


class Contents(Block, frozen=True):
    """Headings, with their anchors."""

    entries: tuple[tuple[Text, str], ...]


class Fold(Block, frozen=True):
    """Blocks that the HTML hides under their heading, unless ``open``."""

    heading: Heading
    blocks: tuple[Block, ...]
    open: bool = False


class Lesson(Block, frozen=True):
    """Blocks to read in order, which the PDF sets in larger type than those to look up."""

    blocks: tuple[Block, ...]


class Document(Struct, frozen=True):
    title: Text
    blocks: tuple[Block, ...]


def plain(text: str) -> Text:
    return (Span(text),)


def printable(text: str) -> str:
    """Marks the characters that XML forbids, and those that stand for bytes of a file's name."""
    if text.isprintable():
        return text
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
