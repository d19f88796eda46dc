"""A chart on Matplotlib's axes, in seaborn's theme and at one size: half a printed page, or the width of a phone."""

import textwrap
from collections.abc import Iterator
from itertools import cycle
from typing import Any, cast

import numpy as np
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from altheory.core.charts import Chart, HeatMap, KeyedChart, LetteredChart, Series
from altheory.report.blocks import printable
from altheory.report.numerals import POWER, exponent_of
from altheory.report.scales import Scale
from altheory.report.svg import DOWN, UP

# In points. Margins are worked out from the text, as a layout engine would draw each chart twice.
WIDTH, FONT, PLOT_HEIGHT = 245, 8, 118
_DIAGRAM_HEIGHT, _LINE, _CHARACTER = 170, 10.2, 4.7
_MAX_MARKERS, MAX_KEYS = 16, 24
_INK, _PALE = "#1c2128", "#e6e9ed"
# seaborn's colour-blind palette, with the pale colours last, and an indigo for its yellow.
_COLOURS = [*(sns.color_palette("colorblind").as_hex()[n] for n in (0, 3, 2, 4, 1, 9, 5, 7, 6)), "#332288"]
_MARKERS = "osD^vPX<>*"
_DASHES = ("--", ":", "-.", (0, (7, 2)), (0, (4, 1, 1, 1, 1, 1)))
_LINES = ("-", (0, (6, 1)), (0, (1, 0.6)), (0, (4, 1, 1, 1)))
_NAMES = {"eps": "error ε", "d": "dimension d", "eta": "noise rate η", "nu": "best error ν", "rho": "ρ"}
_NAMES |= {"delta": "chance of failure δ"}
STYLE: dict[Any, Any] = sns.axes_style("whitegrid") | {
    "font.family": ["DejaVu Sans"],
    "font.size": FONT,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.edgecolor": "#7d858f",
    "axes.titley": 1,
    "grid.color": _PALE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.borderaxespad": 0.1,
    "legend.borderpad": 0.1,
    "legend.labelspacing": 0.25,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.5,
    "legend.handlelength": 1.8,
    "xtick.major.pad": 0,
    "ytick.major.pad": 0,
    "svg.fonttype": "none",
    "svg.hashsalt": "altheory",
}


def one_panel(axes: Axes, chart: Chart, x: Scale, y: Scale) -> Figure:
    """Draws on empty axes, and gives their figure its size."""
    figure = cast(Figure, axes.figure)
    axes.set(xlim=x.limits, ylim=y.limits)
    if chart.diagram:
        axes.set_box_aspect(min(max(y.span / x.span, 0.01), 100))
        axes.set(xticks=[], yticks=[], frame_on=False)
        left, right, below, height = 4.0, 4.0, 4.0, _DIAGRAM_HEIGHT
        if any(each.style == "text" for each in chart.series):
            height = round((WIDTH - left - right) * y.span / x.span)
    else:
        (left, right, below), height = label_axes(axes, chart, x, y), PLOT_HEIGHT
        height += 10 * min(max(sum(each.style != "outline" for each in chart.series) - 3, 0), 6)
    keys = {each.label: plot(axes, each, x, y, look) for each, look in zip(chart.series, looks(chart), strict=True)}
    if isinstance(chart, LetteredChart):
        lettering: dict[str, Any] = {"size": chart.size, "bbox": {"facecolor": "white", "linewidth": 0, "pad": 0.6}}
        for across, up, text in chart.texts:
            axes.text(x.place((across,))[0], y.place((up,))[0], text, ha="center", va="center", **lettering)
    if x.empty or y.empty:
        axes.text(0.5, 0.5, "No data to draw", ha="center", va="center", transform=axes.transAxes)
    return _sized(axes, left, right, below + add_key(figure, chart, keys), height)


def heat_map(axes: Axes, chart: HeatMap) -> Figure:
    shades = [_PALE, _COLOURS[0]]
    numbers: dict[str, Any] = {"xticklabels": chart.across, "yticklabels": chart.down}
    sns.heatmap(chart.cells, vmin=0, vmax=1, cmap=shades, cbar=False, square=True, linewidths=0.6, ax=axes, **numbers)
    axes.tick_params(labelsize=FONT - 1, labelrotation=0)
    axes.tick_params("x", labelrotation=90 if len(chart.across) > 12 else 0)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    keys: dict[str, Artist] = {
        each.label: Patch(color=shade) for each, shade in zip(chart.series, shades[::-1], strict=True)
    }
    below = 38 + add_key(cast(Figure, axes.figure), chart, keys)
    return _sized(axes, 38, 12, below, min(16 * len(chart.down), _DIAGRAM_HEIGHT))


def _sized(axes: Axes, left: float, right: float, below: float, height: float) -> Figure:
    """The figure of the axes, with these margins about them."""
    figure, total = cast(Figure, axes.figure), below + height + 5
    figure.set_size_inches(WIDTH / 72, total / 72)
    axes.set_position((left / WIDTH, below / total, 1 - (left + right) / WIDTH, height / total))
    return figure


def label_axes(axes: Axes, chart: Chart, x: Scale, y: Scale) -> tuple[float, float, float]:
    """Returns the margins that the labels need: left, right and below."""
    across, up = x.ticks(), y.ticks()
    if sum(map(len, across.values())) > 34:
        across = dict(list(across.items())[::2])
    axes.set_xticks(list(across), list(across.values()))
    axes.set_yticks(list(up), list(up.values()))
    x_label, y_label = wrapped(_NAMES.get(chart.x_label, chart.x_label), 42), wrapped(chart.y_label, 27)
    axes.set_xlabel(_with_powers(x_label), labelpad=2)
    axes.set_ylabel(_with_powers(y_label), labelpad=3)
    widest = max(map(len, up.values()), default=0)
    return 8 + height_of(y_label) + 5.1 * widest, 12, 17 + height_of(x_label)


def looks(chart: Chart) -> Iterator[dict[str, Any]]:
    """Series differ by marker or dashes as well as colour. Those with one label look the same."""
    colours, markers, dashes, lines = cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES), cycle(_LINES)
    known: dict[tuple[str, str], dict[str, Any]] = {}
    for each in chart.series:
        key = (each.label, each.style)
        if key not in known:
            inked = each.style in ("bound", "outline")
            look: dict[str, Any] = {"color": _INK if inked else next(colours), "linewidth": 0.9 if inked else 1.2}
            if each.style in ("measured", "points"):
                look |= {"marker": next(markers), "markersize": 4.2, "markeredgecolor": "white", "markeredgewidth": 0.4}
            if each.style == "measured":
                look["markevery"] = len(each.x) // _MAX_MARKERS + 1
            if each.style == "points":
                look |= {"linestyle": "", "markersize": 5 if len(each.x) < 60 else 3}
            if each.style == "line":
                look["linestyle"] = next(lines)
            if each.style == "bound":
                look["linestyle"] = next(dashes)
            known[key] = look | (_keyed_look(each, chart.keys) if isinstance(chart, KeyedChart) else {})
        yield known[key]


def _keyed_look(series: Series, keys: tuple[str, ...]) -> dict[str, Any]:
    if series.label not in keys:
        return {"color": _INK}
    place = keys.index(series.label)
    dashes = {"linestyle": _LINES[place % len(_LINES)]} if series.style == "line" else {}
    return {"color": _COLOURS[place % len(_COLOURS)], **dashes}


def plot(axes: Axes, series: Series, x: Scale, y: Scale, look: dict[str, Any]) -> Artist:
    """Draws a series, and returns its key."""
    count = min(len(series.x), len(series.y))
    across, up = x.place(series.x[:count]), y.place(series.y[:count])
    gaps = np.isnan(across) | np.isnan(up)
    runs = np.cumsum(gaps)
    if series.style == "text":
        return axes.text(across[0], up[0], printable(series.label), va="center", color=_INK)
    if series.style == "area":
        for run in np.unique(runs[~gaps]):
            inside = (runs == run) & ~gaps
            axes.fill(across[inside], up[inside], color=look["color"], alpha=0.3, linewidth=0)
        return Patch(color=look["color"], alpha=0.3, linewidth=0)
    if has_band(series):
        low, high = y.floor(series.low), y.place(series.high)
        if series.style == "points" or count == 1:
            axes.vlines(across, low, high, color=look["color"], alpha=0.35, linewidth=3)
        else:
            axes.fill_between(across, low, high, color=look["color"], alpha=0.22, linewidth=0)
    if series.style == "line" and axes.get_frame_on() and not gaps.all():
        sns.lineplot(x=across, y=up, units=runs, estimator=None, sort=False, legend=False, ax=axes, **look)
    else:  # seaborn would draw markers no differently, and a catalogue has hundreds of such series
        axes.plot(across, up, **look)
    key = Line2D([], [], **look)
    key.set_markevery(None)
    return key


def has_band(series: Series) -> bool:
    return len(series.low) == len(series.high) == len(series.x) == len(series.y) > 0


def keyed_labels(chart: Chart) -> list[str]:
    return list(dict.fromkeys(each.label for each in chart.series if each.label and each.style != "text"))


def add_key(figure: Figure, chart: Chart, marks: dict[str, Artist]) -> float:
    """Puts the key under the chart, and returns its height. Only a bound's label is a rate: any other is a name."""
    if not (names := keyed_labels(chart)[:MAX_KEYS]):
        return 0
    labels = [wrapped(name, 48) for name in names]
    columns = next((n for n in range(min(len(names), 4), 1, -1) if _width(labels, n) <= WIDTH), 1)
    legend = figure.legend([marks[name] for name in names], [" "] * len(names), loc="lower center", ncols=columns)
    rates = {each.label for each in chart.series if each.style == "bound"}
    # Set afterwards, as some releases hide a label that starts with an underscore.
    for text, name, label in zip(legend.get_texts(), names, labels, strict=True):
        text.set_text(_with_powers(label) if name in rates else label)
    return 3 + sum(map(height_of, labels[: -(-len(labels) // columns)]))


def _with_powers(label: str) -> str:
    return POWER.sub(lambda power: UP + exponent_of(power) + DOWN, label)


def _width(labels: list[str], columns: int) -> float:
    widest = [max(lengths) for lengths in np.array_split([len(each) for each in labels], columns)]
    return float(sum(widest) * _CHARACTER + 26 * columns)


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=3, placeholder="…")


def height_of(text: str) -> float:
    return _LINE * (text.count("\n") + 1) + 2 * bool(POWER.search(text))
