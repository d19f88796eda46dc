"""LaTeX in statements."""

import random

import pytest
from report_samples import pdf_text

from altheory import bounds
from altheory.report.blocks import Document, Paragraph
from altheory.report.formulas import prose
from altheory.report.rendering import to_html, to_pdf

PIECES = r"""x 12 + - < / | ( ) ' , ^ _ {} {a+b} {x} {{y}} & \\ \, \! \quad \frac \sqrt \sqrt[3] \binom \tilde \hat
    \bar \vec \overline \underbrace \left( \right) \right. \big( \sum \lim \log \mathbb \mathrm \mathbf \text{a}
    \text{} \operatorname{err} \not \| \{ \} \infty \begin{cases}a&b\\c\end{cases} é 学 # " ~ \hspace{2em}"""


def document(*texts):
    return Document((), tuple(Paragraph(prose(text)) for text in texts))


def test_every_formula_of_the_catalogue_is_typeset():
    theorems = bounds.catalogue()
    texts = [
        text for each in theorems for text in (each.title, each.statement, each.lecture, each.note, *each.assumptions)
    ]
    assert [span.text for text in texts for span in prose(text) if "$" in span.text] == []
    assert "\\" not in pdf_text(to_pdf(document(*texts)))


def test_one_formula_reaches_both_formats():
    page = document(r"At most $\frac{\sqrt{d}}{\epsilon^2}$ labels.")
    assert "<mfrac><mrow><msqrt><mrow><mi>d</mi></mrow></msqrt></mrow><mrow><msup><mi>ε</mi>" in to_html(page).decode()
    assert "Atmost√𝑑𝜀2labels." in "".join(pdf_text(to_pdf(page)).split())


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{1}$",
        r"$\frac{1}{2$, so",
        r"$\nosuchcommand x$",
        r"$x^$",
        r"$\left( x$",
        r"$\def\a{\a}\a$",
        "$" + "{" * 400 + "}" * 400 + "$",
        "a label costs $5 and a point $1",
        "one $ sign",
    ],
)
def test_what_does_not_parse_stays_as_typed(text):
    spans = prose(text)
    assert "".join(span.text for span in spans) == text
    assert not any(span.formula for span in spans)


def test_a_formula_holds_no_markup():
    page = document(r"$\text{<script>#panic()}$ $\href{https://example.org}{a}$ $\style{color:red}{a}$")
    body = to_html(page).decode().partition("<h1>")[2].partition("</main>")[0]
    assert "&lt;script&gt;#panic()" in body
    assert not any(markup in body for markup in ("<script", "href=", "style="))
    assert "<script>#panic()" in pdf_text(to_pdf(page))


def test_any_formula_gives_a_pdf():
    rng = random.Random(0)
    page = document(*(f"${' '.join(rng.choices(PIECES.split(), k=rng.randint(1, 5)))}$" for _ in range(700)))
    assert sum(bool(block.text[0].formula) for block in page.blocks) > 300
    assert to_pdf(page).startswith(b"%PDF")
