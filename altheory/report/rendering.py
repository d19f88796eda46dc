"""A document as HTML and as PDF. Its text reaches the templates only as data, never as markup."""

import json
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import matplotlib
import msgspec
import typst

from altheory.core.errors import AltheoryError
from altheory.report.blocks import Block, Document, printable

_TEMPLATES = files("altheory.report") / "templates"
_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
# A notebook's theme colours tables, and a dark one would leave white on white.
_IN_A_CELL = (
    "header { margin-top: 1rem !important; } h2 { font-size: 1.25rem; } table { margin: 0; } "
    "table, thead, tr { color: inherit !important; background: none !important; }"
)


def to_html(document: Document) -> bytes:
    return printable(_template().render(msgspec.to_builtins(document), style=_read("report.css"))).encode()


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"data_url": _data_url, "unbroken": _unbroken}
    return environment.from_string(_read("report.html"))


def to_pdf(document: Document) -> bytes:
    return _typeset(_read("report.typ"), json.dumps(_printable(msgspec.to_builtins(document)), ensure_ascii=False))


def _typeset(source: str, data: str) -> bytes:
    # Our own fonts end before Hebrew and resume for symbols. Other scripts need the system's.
    other_scripts = re.search(r"[\u0590-\u1cff\u2e80-\U0001d3ff\U0001f000-\U0010ffff]", data)
    try:
        return typst.compile(source.encode(), sys_inputs={"document": data}, font_paths=_fonts(bool(other_scripts)))
    except typst.TypstError as error:
        raise AltheoryError(f"cannot typeset the PDF ({error.message}), so no file was changed") from error


@cache
def _fonts(with_the_systems: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=with_the_systems, font_paths=[_FONTS])


def to_fragment(blocks: Iterable[Block]) -> str:
    """For a notebook. Its styles reach nothing outside it, and MathJax leaves its dollar signs alone."""
    macros: Any = _template().make_module({"title": (), "blocks": (), "style": ""})
    body = printable(str(macros.lay_out(msgspec.to_builtins(tuple(blocks)))))
    style = re.sub(r"^(:root|body) ", "& ", _read("report.css"), flags=re.MULTILINE)
    return (
        '<div class="altheory tex2jax_ignore mathjax_ignore">'
        f"<style>.altheory {{ max-width: 58rem; padding: .2rem 1rem; {style} {_IN_A_CELL} }}</style>{body}</div>"
    )


def picture_to_pdf(svg: str) -> bytes:
    """On a page of its own size."""
    source = "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
    return _typeset(source + '#image(bytes(sys.inputs.document), format: "svg")', svg)


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _printable(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _printable(value) for key, value in data.items()}
    if isinstance(data, tuple):
        return [_printable(each) for each in data]
    return printable(data) if isinstance(data, str) else data


def _data_url(svg: str) -> str:
    return "data:image/svg+xml," + quote(svg, safe=" =:/;,()")


def _unbroken(escaped: str) -> str:
    """A line does not end within 1/ε."""
    return re.sub("/[α-ω]", r'<span class="unbroken">\g<0></span>', str(escaped))
