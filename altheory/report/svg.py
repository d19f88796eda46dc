"""A Matplotlib figure as a short SVG, in which text stays text."""

import io
import re
from typing import Any

from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

# A power stands between two control characters, which no label of a user's keeps.
UP, DOWN = "\x0e", "\x0f"
_RAISED = re.compile(f"{UP}([^<{DOWN}]*){DOWN}([^<{UP}]*)")
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_SIZES: dict[tuple[str, int, Any], tuple[float, float, float]] = {}


class _Renderer(RendererSVG):
    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        """Matplotlib would measure each label anew in each figure."""
        if (key := (s, hash(prop), ismath)) not in _SIZES:
            _SIZES[key] = text_to_path.get_text_width_height_descent(s.replace(UP, "").replace(DOWN, ""), prop, ismath)
        return _SIZES[key]


def as_svg(figure: Figure) -> str:
    buffer, dpi = io.StringIO(), figure.dpi
    figure.set_dpi(72)
    renderer = _Renderer(*figure.bbox.size, buffer, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    figure.draw(renderer)
    renderer.finalize()  # type: ignore[no-untyped-call]
    figure.set_dpi(dpi)
    svg = buffer.getvalue()
    svg = re.sub(r"<[^>]*>\s*", _shorten, svg[svg.index("<svg") :])
    return _RAISED.sub(r'<tspan dy="-3" font-size="72%">\1</tspan><tspan dy="3">\2</tspan>', svg)


def _shorten(tag: re.Match[str]) -> str:
    """A tag with its positions to a hundredth of a point, and with fonts to fall back on."""
    short = re.sub(r"(?<=\.\d\d)\d+", "", " ".join(tag[0].split()))
    return re.sub(r'^<g id="[^"]*"', "<g", short).replace("'DejaVu Sans'", "'DejaVu Sans',Verdana,sans-serif")
