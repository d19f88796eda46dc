"""Tables as LaTeX that needs only booktabs. No text is ever read as markup, and a formula is rebuilt from its tree."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from altheory.report.blocks import Grid, Node, Span, Text, plain, printable

_BREAK = "\u200b"
_ASCII = {each: f"\\{each}" for each in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", _BREAK: r"\allowbreak{}",
}  # fmt: skip
# pylatexenc's table is not used, since it calls on packages and font encodings that a paper may not load.
_COMMANDS = """
    α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu ν nu ξ xi
    π pi ρ rho σ sigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi
    Σ Sigma Φ Phi Ψ Psi Ω Omega ≤ le ≥ ge ≠ ne ≈ approx ∼ sim ≡ equiv ≪ ll ≫ gg ∝ propto ± pm × times · cdot ⋅ cdot
    ∘ circ ∗ ast ⋆ star √ surd ∞ infty ∂ partial ∇ nabla ∑ sum ∏ prod ∫ int ∈ in ∉ notin ⊂ subset ⊆ subseteq ∪ cup
    ∩ cap ∅ emptyset ⧵ setminus ∀ forall ∃ exists ¬ neg ∧ wedge ∨ vee → to ← leftarrow ↦ mapsto ⇒ Rightarrow ‖ Vert
    ∥ parallel ∣ mid ⊥ perp ⊤ top ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ⟨ langle ⟩ rangle ℓ ell ′ prime ⋯ cdots
""".split()  # noqa: SIM905
_MATH = {sign: f"\\{name} " for sign, name in zip(_COMMANDS[::2], _COMMANDS[1::2], strict=True)} | {"−": "-"}
_SCRIPTS = {"^": "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "_": "₊₋₀₁₂₃₄₅₆₇₈₉"}
_ACCENTS = {"~": "tilde", "^": "hat", "¯": "bar", "―": "overline", "→": "vec", "˙": "dot"}
# What pdfLaTeX sets as it stands, in its default encoding.
_NATIVE = re.compile(r"(?![ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])[ -~À-žȘ-ț–—‘’“”…°½£€§©÷\u200b]")
_NUMBER = re.compile(r"[≤≥]? ?[-+−]?[\d.,]+(e[-+]?\d+)?[%x]?")
_INTERVAL = re.compile(r"\(([^\s()]+) to ([^\s()]+)\)")
# Widths, in digits. Any other character is about as wide as one.
_WIDTHS = dict.fromkeys(" .,:;()[]'fijlrstI", 0.7) | dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw#&+<=>−±×≤≥", 1.55)
_WIDTHS |= dict.fromkeys("bdhknpquvxy", 1.12) | dict.fromkeys("mMW%∞", 1.9)
# Sizes of type, with the digits that a line of the article class holds in each.
_SIZES = {"small": 74, "footnotesize": 81, "scriptsize": 86, "tiny": 101}
_LINES_A_PAGE, _FLOATS, _LONG_WORD = 38, 16, 24


class _Layout(NamedTuple):
    """The narrowest column and the gap between two are in digits. If ``tied``, no interval is broken."""

    size: str
    narrowest: int
    gap: float = 2
    tied: bool = True


# From the best to the last resort.
_LAYOUTS = [
    *(_Layout(size, narrowest) for narrowest in (_LONG_WORD, 14) for size in [*_SIZES][:-1]),
    _Layout("scriptsize", 0),
    _Layout("scriptsize", 0, gap=1),
    _Layout("scriptsize", 0, tied=False),
    _Layout("tiny", 0, tied=False),
]


def tables(grids: Mapping[str, Grid], bare: bool = False) -> str:
    """Each in a float, labelled ``tab:`` and its name, unless ``bare``."""
    floats = [each for name, grid in grids.items() for each in _floats(grid, name, bare)]
    # LaTeX gives up if too many floats wait for a page.
    batches = ("\n".join(floats[at : at + _FLOATS]) for at in range(0, len(floats), _FLOATS))
    return ("\n" if bare else "\n\\clearpage\n").join(batches)


def _floats(grid: Grid, label: str, bare: bool) -> Iterator[str]:
    """Long text wraps, a wide table is set smaller, and a long one continues in further floats."""
    rows = [[cell.text for cell in row] for row in grid.rows]
    texts = [["".join(span.text for span in cell) for cell in row] for row in rows]
    columns = list(zip(*filter(None, [grid.header, *texts]), strict=True)) or [("",)]
    (size, _, gap, tied), shares = _fitted(columns)
    figures = [all(_NUMBER.fullmatch(row[at]) or not row[at] for row in texts) for at in range(len(columns))]
    layout = "".join(
        rf"p{{{share:.3f}\linewidth}}" if share else "lr"[is_figure]
        for share, is_figure in zip(shares, figures, strict=True)
    )
    head = [_line([*map(plain, grid.header)], shares, tied), r"\midrule"] if grid.header else []
    pages = [slice(None)] if bare else _pages(texts, [share * _SIZES[size] for share in shares])
    for number, page in enumerate(pages):
        lines = [rf"\begin{{tabular}}{{@{{}}{layout}@{{}}}}", r"\toprule", *head]
        lines += [*(_line(row, shares, tied) for row in rows[page]), r"\bottomrule", r"\end{tabular}"]
        if not bare:
            caption = rf"\caption[]{{{_cell(grid.title, wraps=True)}{', continued' if number else ''}}}"
            caption += (rf"\label{{tab:{label}}}" if not number else "") + r"\smallskip"
            style = rf"\centering\{size}\setlength{{\tabcolsep}}{{{gap / 4:g}em}}"
            lines = [r"\begin{table}[htbp]", style, caption, *lines, r"\end{table}"]
        yield "\n".join([*lines, ""])


def _line(row: Sequence[Text], shares: Sequence[float], tied: bool) -> str:
    cells = [
        (r"\raggedright " if share else "") + _cell(text, bool(share)) for text, share in zip(row, shares, strict=True)
    ]
    cells = [_INTERVAL.sub(r"(\1~to~\2)", each) for each in cells] if tied and any(shares) else cells
    # A bracket or a star would be taken as an argument of the rule or the line before.
    start = "{}" if cells[0].lstrip().startswith(("[", "*")) else ""
    return start + " & ".join(cells) + (r" \tabularnewline" if shares[-1] else r" \\")


def _fitted(columns: Sequence[Sequence[str]]) -> tuple[_Layout, list[float]]:
    """A layout that fits, and the share of the line for each column that must wrap, or else 0."""
    widths = [max(map(_width, column)) for column in columns]
    words = {
        tied: [max((_width(word) for text in column for word in _words(text, tied)), default=0) for column in columns]
        for tied in (True, False)
    }
    for layout in _LAYOUTS:
        size, narrowest, gap, tied = layout
        least = [min(width, max(word + 0.5, narrowest)) for width, word in zip(widths, words[tied], strict=True)]
        if (spare := _SIZES[size] - gap * (len(columns) - 1) - sum(least)) >= 0:
            break
    given = max(spare, 0) / max(sum(widths) - sum(least), 1)
    shares = [
        (low + given * (width - low)) / _SIZES[size] if width > low and given < 1 else 0
        for width, low in zip(widths, least, strict=True)
    ]
    return layout, shares


@lru_cache(maxsize=4096)
def _width(text: str) -> float:
    """A character that pdfLaTeX lacks takes the room of its code point."""
    return sum(_WIDTHS.get(each) or (9 if _kind(each) == "other" else each != _BREAK) for each in _tidy(text))


def _words(text: str, tied: bool) -> list[str]:
    breaks = re.sub(
        rf"[^ -~{_BREAK}]", lambda sign: sign[0] + (" " if _kind(sign[0]) == "other" else ""), _parted(text)
    )
    word = (f"{_INTERVAL.pattern}|" if tied else "") + rf"[^\s{_BREAK}]+"
    return [each[0] for each in re.finditer(word, _tidy(breaks))]


def _parted(text: str) -> str:
    """Marks where a long word may break."""
    pieces = re.compile(r".{2,12}(?:[-*+/,=_()]|[a-z](?=[A-Z]))|.{1,12}")
    return re.sub(rf"\S{{{_LONG_WORD},}}", lambda word: _BREAK.join(pieces.findall(word[0])), text)


def _pages(texts: Sequence[Sequence[str]], widths: Sequence[float]) -> Iterator[slice]:
    start = used = 0
    for at, row in enumerate(texts):
        lines = max(math.ceil(_width(text) / width) if width else 1 for text, width in zip(row, widths, strict=True))
        if used and used + lines > _LINES_A_PAGE:
            yield slice(start, at)
            start, used = at, 0
        used += max(lines, 1)
    yield slice(start, None)


def _cell(text: Text, wraps: bool) -> str:
    return "".join(_span(span, wraps) for span in text)


def _span(span: Span, wraps: bool) -> str:
    if span.formula:
        return f"${''.join(map(_math, span.formula))}$"
    words = escaped(_parted(span.text) if wraps else span.text)
    words = rf"\textsuperscript{{{escaped(span.power)}}}" if span.power else words
    return rf"\textbf{{{words}}}" if span.style == "strong" else words


def escaped(text: str) -> str:
    """A script that pdfLaTeX lacks is kept for XeLaTeX and LuaLaTeX, and is otherwise shown by its code points."""
    out = []
    for kind, run in groupby(_tidy(text), _kind):
        part = "".join(run)
        if kind == "native":
            out.append(re.sub(r"([-'])(?=\1)", r"\1{}", "".join(_ASCII.get(each, each) for each in part)))
        elif kind == "math":
            out.append(f"${''.join(f'{{{_MATH[each].strip()}}}' for each in part)}$")
        elif kind in _SCRIPTS:
            out.append(f"${kind}{{{unicodedata.normalize('NFKC', part).replace('−', '-')}}}$")
        else:
            points = " ".join(f"U+{ord(each):04X}" for each in part)
            out.append(rf"\ifdefined\Umathcode{{{part}}}\else{{[{points}]}}\fi{{}}")
    return "".join(out).replace("$$", "${}$")


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", printable(re.sub(r"\s+", " ", text)))


@cache
def _kind(character: str) -> str:
    if character in _MATH:
        return "math"
    scripts = (kind for kind, signs in _SCRIPTS.items() if character in signs)
    return "native" if _NATIVE.match(character) else next(scripts, "other")


def _math(node: Node) -> str:
    parts = [*map(_math, node.children)]
    match node.tag, [f"{{{part}}}" for part in parts]:
        case "mspace", _:
            return rf"\hspace{{{node.attributes['width']}}}".replace(r"\hspace{0.167em}", r"\,")
        case "mtext", _:
            return rf"\mbox{{{escaped(node.text)}}}"
        case (("mi" | "mn" | "mo"), _):
            signs = "".join(map(_sign, node.text))
            return rf"\mathrm{{{signs}}}" if node.tag == "mi" and len(node.text) > 1 else signs
        case "msqrt", _:
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mroot", [base, degree]:
            return rf"\sqrt[{degree}]{base}"
        case "mfrac", [above, below]:
            return rf"{{{above}\atop{below}}}" if node.attributes else rf"\frac{above}{below}"
        case "mover", [base, _] if node.children[1].text in _ACCENTS:
            return f"\\{_ACCENTS[node.children[1].text]}{base}"
        case (("msup" | "mover"), [base, above]):
            return f"{base}^{above}"
        case (("msub" | "munder"), [base, below]):
            return f"{base}_{below}"
        case (("msubsup" | "munderover"), [base, below, above]):
            return f"{base}_{below}^{above}"
        case "mtable", _:
            width = max((len(row.children) for row in node.children), default=1) or 1
            return rf"{{\begin{{array}}{{{'c' * width}}}" + r"\\".join(parts) + r"\end{array}}"
        case "mtr", cells:
            return "&".join(cells)
    return "".join(parts)


def _sign(character: str) -> str:
    if re.match(r"[A-Za-z0-9+\-=<>/|()\[\].,:;!*]", character):
        return character
    letter, name = unicodedata.normalize("NFKC", character), unicodedata.name(character, "")
    if character not in _MATH and re.fullmatch("[A-Za-z]", letter):
        return rf"\{'mathcal' if 'SCRIPT CAPITAL' in name else 'mathbf'}{{{letter}}}"
    return _MATH.get(character) or rf"\mbox{{{escaped(character)}}}"
