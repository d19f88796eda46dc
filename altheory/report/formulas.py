"""Prose with LaTeX between dollar signs. A formula is parsed once, to a tree that both templates typeset."""

import html
import re
from functools import cache
from itertools import pairwise, zip_longest
from typing import Literal
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from altheory.bounds.wording import FORMULA
from altheory.report.blocks import Node, Span, Text
from altheory.report.numerals import POWER, RATE, exponent_of, readable_rates

_FORMULA = re.compile(FORMULA + r"([.,;:)]*)")
_MAX_LENGTH = 1000
_MAX_DEPTH = 12
_LONG_PIECE = 8
_LEAVES = {"mi", "mn", "mo", "mtext", "mspace"}
_LISTS = {"mrow", "msqrt", "mtable", "mtr", "mtd"}
_ARITY = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {"msubsup": 3, "munderover": 3}
_WRAPPERS = {"math", "mstyle", "mpadded"}
_FUNCTIONS = re.compile(r"[A-Za-z]{2,}( [a-z]+)?")
_BREAK_AFTER = set("=<>≤≥≈∼∈→+−×")
_THIN = Node("mspace", attributes={"width": "0.167em"})


def prose(text: str) -> Text:
    """A formula that does not parse stays as it was typed."""
    parts = _FORMULA.split(text)
    words = [Span(part.replace(r"\$", "$")) for part in parts[::3]]
    formulas = map(_formula, parts[1::3], parts[2::3])
    return tuple(span for pair in zip_longest(words, formulas) for span in pair if span and span.text)


def with_rates(text: str, style: Literal["", "strong", "quiet"] = "") -> Text:
    """Plain text that may hold rates, which are set with Greek letters and raised powers."""
    text, spans, start = readable_rates(text), list[Span](), 0
    for power in (each for rate in RATE.finditer(text) for each in POWER.finditer(text, *rate.span())):
        spans += [Span(text[start : power.start()], style), Span(power[0], style, power=exponent_of(power))]
        start = power.end()
    return tuple(each for each in (*spans, Span(text[start:], style)) if each.text)


@cache
def _formula(latex: str, punctuation: str) -> Span:
    """Punctuation joins the formula before it, or a browser might start a line with it."""
    try:
        if len(latex) > _MAX_LENGTH or latex.count("{") != latex.count("}") or r"\def" in latex or "command" in latex:
            raise ValueError("too long, unbalanced, or a macro that may never end")
        (row,) = convert_to_element(latex)
        nodes = (*_node(row, 0).children, *([Node("mtext", punctuation)] if punctuation else []))
        return Span(latex + punctuation, formula=_pieces(nodes))
    except Exception:  # The parser's errors share no base class.
        return Span(f"${latex}${punctuation}")


def _node(element: Element, depth: int) -> Node:
    """Only what both templates know is kept, so a formula can hold no link, style or markup."""
    tag = "mrow" if element.tag in _WRAPPERS else element.tag
    text = html.unescape(element.text or "").replace("ϵ", "ε")  # One epsilon, as in the titles and figures.
    known = tag in _LEAVES | _LISTS or _ARITY.get(tag) == len(element)
    if not known or depth > _MAX_DEPTH or re.match(r"\\.", text):
        raise ValueError(f"cannot typeset {tag} {text}")
    if tag in _LEAVES:
        return _leaf(tag, text, element.attrib)
    children = [_node(child, depth + 1) for child in element]
    if tag == "mrow" and [child.text for child in children] == [","]:  # TeX's 1{,}000.
        return Node("mn", ",")
    if tag == "mrow":  # The parser gives \sim as the accent.
        children = [Node("mo", "∼") if child.text == "~" and child.tag != "mtext" else child for child in children]
    attributes = {"linethickness": "0"} if element.get("linethickness") == "0" else {}
    if tag == "mover" and children[1].tag == "mo":
        attributes = {"accent": "true"}
    return Node(tag, children=_spaced(children) if tag == "mrow" else tuple(children), attributes=attributes)


def _leaf(tag: str, text: str, given: dict[str, str]) -> Node:
    if tag == "mspace":
        width = given.get("width", "")
        return Node(tag, attributes={"width": width if re.fullmatch(r"\d(\.\d+)?em", width) else "0em"})
    if text in ("/", "|", "‖"):  # As operators, browsers would pad them.
        return Node("mi", text, attributes={"mathvariant": "normal"})
    if tag in ("mi", "mo") and _FUNCTIONS.fullmatch(text):
        return Node("mi", text)
    if tag == "mo":
        return Node(tag, text, attributes={"stretchy": "true" if given.get("fence") == "true" else "false"})
    upright = given.get("mathvariant") == "normal" or (len(text) == 1 and "Α" <= text <= "Ω")
    return Node(tag, text, attributes={"mathvariant": "normal"} if upright else {})


def _spaced(row: list[Node]) -> tuple[Node, ...]:
    """TeX's spacing, which MathML leaves out: a thin space beside log and its like, and none after a sign."""
    spaced = row[:1]
    for left, right in pairwise(row):
        if right.text in ("+", "−") and _awaits_operand(left):
            spaced.append(Node("mo", right.text, attributes={"form": "prefix"}))
        elif (_is_function(left) and right.tag not in ("mo", "mspace")) or (
            _is_function(right) and not _awaits_operand(left) and left.tag != "mspace"
        ):
            spaced += [_THIN, right]
        else:
            spaced.append(right)
    return tuple(spaced)


def _awaits_operand(node: Node) -> bool:
    return node.text in ("/", "⌈", "⌊") or (node.tag == "mo" and node.text not in ")]}⌉⌋⟩!∞")


def _is_function(node: Node) -> bool:
    base = node.children[0] if node.tag in ("msub", "msup", "msubsup") else node
    return base.tag == "mi" and len(base.text) > 1


def _pieces(row: tuple[Node, ...]) -> tuple[Node, ...]:
    """Browsers break no line inside a formula, so it is cut after relations and sums, and between long factors."""
    pieces: list[list[Node]] = [[]]
    for node in row:
        piece = pieces[-1]
        if piece and node.text in _BREAK_AFTER and not _awaits_operand(piece[-1]):
            piece.append(Node("mo", node.text, attributes={"form": "infix"}))
            pieces.append([])
        elif (
            len(piece) > _LONG_PIECE and piece[-1].text in (")", "/", ",") and node.tag != "mtext" and node.text != ")"
        ):
            pieces.append([node])
        else:
            piece.append(node)
    return tuple(Node("mrow", children=tuple(piece)) for piece in pieces if piece)
