"""A chart as a picture for a report, or as a Matplotlib figure for a user."""

import contextlib
import functools
import hashlib
import re
import threading
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import matplotlib
import matplotlib.style
import matplotlib.text
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from altheory.core.charts import Chart, HeatMap
from altheory.report.blocks import Picture, Span, Text
from altheory.report.formulas import with_rates
from altheory.report.panels import MAX_PANELS, small_multiples, with_settings
from altheory.report.plotting import (
    FONT,
    MAX_KEYS,
    PLOT_HEIGHT,
    STYLE,
    has_band,
    heat_map,
    height_of,
    keyed_labels,
    one_panel,
    wrapped,
)
from altheory.report.scales import DataScale, Scale
from altheory.report.svg import DOWN, UP, as_svg

# Matplotlib's settings are global, and so are the axes that pictures share.
_DRAWING = threading.RLock()


class _ShownFigure(Figure):
    """A notebook shows it without pyplot."""

    def _repr_svg_(self) -> str:
        with _styled():
            return as_svg(self).replace("<svg ", '<svg style="width: 27em; height: auto" ', 1)

    def savefig(self, *args: Any, **options: Any) -> None:
        # Publishers refuse Matplotlib's default, Type 3 fonts.
        with matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **options)


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with _DRAWING, matplotlib.style.context(STYLE, after_reset=True), warnings.catch_warnings():
        # Text stays text, so the reader's fonts supply what ours lack.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def draw(chart: Chart, explanation: Text = ()) -> Picture:
    """An ``explanation`` follows the title, which is then bold."""
    shown = with_settings(chart)
    notes = _band_note(shown, bool(explanation))
    if len(keyed_labels(shown)) > MAX_KEYS:
        notes.append(f" The key names the first {MAX_KEYS} series.")
    if len(shown.series) < len(chart.series):
        notes.append(f" Only {MAX_PANELS} of the settings are shown, evenly spaced.")
    title = chart.title if chart.title.endswith((".", "?")) or not (notes or explanation) else f"{chart.title}."
    heading = with_rates(f"{title} ", "strong") if explanation else with_rates(title)
    subject = "Diagram" if chart.diagram else f"{chart.y_label} against {chart.x_label}"
    labels = dict.fromkeys(each.label for each in shown.series if each.label)
    caption = (*heading, *explanation, *(Span(note, "quiet") for note in notes))
    svg = _drawing(replace(shown, title=""))
    return Picture(svg, f"{subject}: {'; '.join(labels) or 'no data'}", caption, fingerprint(chart))


def fingerprint(chart: Chart) -> str:
    """The same for charts that are drawn alike, whatever their titles."""
    return hashlib.sha256(repr(replace(with_settings(chart), title="")).encode()).hexdigest()


def _band_note(chart: Chart, only_if_seen: bool) -> list[str]:
    y = _scales(chart)[1]
    widths = [y.place(each.high) - y.floor(each.low) for each in chart.series if has_band(each)]
    if not widths or not chart.band:
        return []
    if (np.concatenate(widths) / (y.high - y.low) * PLOT_HEIGHT > 2).any():
        return [f" Shaded: {chart.band.rstrip('.')}."]
    return [] if only_if_seen else [f" Shaded: {chart.band.rstrip('.')}, here too narrow to see."]


@functools.lru_cache(maxsize=512)  # a report and its folder of figures share each drawing, under other titles
def _drawing(chart: Chart) -> str:
    with _styled():
        if chart.diagram or isinstance(chart, HeatMap) or any(each.at for each in chart.series):
            return as_svg(_figure(chart, *_scales(chart)))
        axes = _shared_axes()
        for artist in (*axes.lines, *axes.collections, *axes.patches, *axes.texts, *axes.figure.legends):
            artist.remove()
        return as_svg(one_panel(axes, chart, *_scales(chart)))


@functools.cache
def _shared_axes() -> Axes:
    """Making axes and their ticks costs as much as drawing on them."""
    return Figure(dpi=72).add_axes((0, 0, 1, 1))


def _figure(chart: Chart, x: Scale, y: Scale) -> Figure:
    figure = _ShownFigure(dpi=72)
    if any(each.at for each in chart.series):
        return small_multiples(figure, chart, x, y)
    axes = figure.add_axes((0, 0, 1, 1))
    return heat_map(axes, chart) if isinstance(chart, HeatMap) else one_panel(axes, chart, x, y)


def _scales(chart: Chart, kind: type[Scale] = Scale) -> tuple[Scale, Scale]:
    up = (column for each in chart.series for column in (each.y, each.low, each.high))
    return kind(chart.x_scale, (each.x for each in chart.series)), kind(chart.y_scale, up)


def as_figure(chart: Chart, titled: bool = False) -> Figure:
    """The report's picture, in the data's own coordinates so that it can be drawn on, and with the user's fonts too."""
    chart = with_settings(chart)
    x, y = _scales(chart, DataScale)
    fonts = [*STYLE["font.family"], *matplotlib.rcParams["font.family"]]
    with _styled(), matplotlib.rc_context({"font.family": fonts}):
        figure = _figure(chart, x, y)
        for axes in figure.axes:
            for scale, set_scale, set_ticks, axis in (
                (x, axes.set_xscale, axes.set_xticks, axes.xaxis),
                (y, axes.set_yscale, axes.set_yticks, axes.yaxis),
            ):
                if scale.logarithmic:
                    places, labels = axis.get_ticklocs(), [each.get_text() for each in axis.get_ticklabels()]
                    set_scale("log")
                    set_ticks(places, labels or [""] * len(places))
            axes.minorticks_off()
        for text in figure.findobj(matplotlib.text.Text):
            _raise_powers(text)
        if titled:
            _add_title(figure, wrapped(chart.title, 48))
    figure.set_dpi(200)
    figure.set_label(chart.title)
    return figure


def _raise_powers(text: matplotlib.text.Text) -> None:
    """Matplotlib's own mathematics would read these signs as markup, and it lacks the fonts for other scripts."""
    if UP not in (words := text.get_text()):
        return
    if re.search(r"[$\\{}#%_\u0590-\u1cff\u2e80-\U0010ffff]", words):
        text.set_text(words.replace(UP, "^(").replace(DOWN, ")"))
    else:
        text.set(text=words.replace(UP, r"$^{\mathregular{").replace(DOWN, "}}$"), parse_math=True)


def _add_title(figure: Figure, title: str) -> None:
    """The figure grows by its height. The key is anchored below, so only the axes must be put back."""
    width, height = figure.get_size_inches()
    taller = height + (height_of(title) + 2) / 72
    figure.set_size_inches(width, taller)
    for axes in figure.axes:
        left, below, across, up = axes.get_position(original=True).bounds
        axes.set_position((left, below * height / taller, across, up * height / taller))
    figure.suptitle(title, y=1 - 2 / 72 / taller, size=FONT)
