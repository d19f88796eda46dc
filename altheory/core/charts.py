"""Figures and tables as data. Drivers and statistics make them; the report draws them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

# The label of a series of typical counts.
MEASURED = "measured"
# The tone of a table's cell that is set in bold.
BEST = "best"
# Series at more settings than this are drawn as small multiples, a panel for each.
MOST_SETTINGS = 4
Numbers = tuple[float | None, ...]
Style = Literal["measured", "bound", "line", "points", "area", "text", "outline"]


def numbers(values: Iterable[float]) -> Numbers:
    """Plain floats, with None for a gap, as JSON has no NaN."""
    return tuple(float(value) if abs(value) < float("inf") else None for value in values)


@dataclass(frozen=True)
class Series:
    """``measured`` is markers on a line, ``bound`` a dashed line, ``outline`` a solid one, and ``area`` a polygon.

    ``text`` writes the label from its one point. A diagram with text is laid out in points, and is as tall as it needs.
    ``at`` has the variables that stand still along it, with their values.
    """

    label: str
    x: Numbers
    y: Numbers
    low: Numbers = ()
    high: Numbers = ()
    style: Style = "measured"
    at: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Chart:
    """``band`` says what the shading between a series' low and high means.

    The scale ``depth`` is logarithmic and falls to the right, for ε. A ``diagram`` has equal scales and
    no axes. All text is plain: none is read as mathematics.
    """

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    x_scale: Literal["linear", "log", "depth"] = "linear"
    y_scale: Literal["linear", "log"] = "linear"
    band: str = ""
    diagram: bool = False


@dataclass(frozen=True)
class LetteredChart(Chart):
    """A chart with short ``texts``, each centred at its x and y. It is for reports, and is never stored."""

    texts: tuple[tuple[float, float, str], ...] = ()
    size: float = 6


@dataclass(frozen=True)
class HeatMap(Chart):
    """Rows of ``cells``, numbered ``across`` and ``down``. Its two series name true and false. It is never stored."""

    cells: tuple[tuple[bool, ...], ...] = ()
    across: tuple[int, ...] = ()
    down: tuple[int, ...] = ()


@dataclass(frozen=True)
class KeyedChart(Chart):
    """A series looks as its label's place in ``keys`` says, and so the same in every chart. It is never stored."""

    keys: tuple[str, ...] = ()


def keyed(chart: Chart, keys: Iterable[str]) -> Chart:
    is_plain = type(chart) in (Chart, KeyedChart) and not chart.diagram
    return replace(KeyedChart(**vars(chart)), keys=tuple(keys)) if is_plain else chart


@dataclass(frozen=True)
class Table:
    """Plain text in rows. ``tones`` has the shape of ``rows``, and holds a verdict to colour by, or ""."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    tones: tuple[tuple[str, ...], ...] = ()


def series(
    label: str,
    x: Iterable[float],
    y: Iterable[float],
    low: Iterable[float] = (),
    high: Iterable[float] = (),
    style: Style = "measured",
) -> Series:
    """A series from arrays."""
    return Series(label, numbers(x), numbers(y), numbers(low), numbers(high), style)
