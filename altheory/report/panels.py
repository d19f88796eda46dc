"""Small multiples: a chart whose series stand at many settings has a panel for each."""

from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from altheory.core.charts import MOST_SETTINGS, Chart
from altheory.report.numerals import series_name, setting
from altheory.report.plotting import FONT, WIDTH, add_key, height_of, label_axes, looks, plot, wrapped
from altheory.report.scales import Scale

MAX_PANELS = 12
_PANELS_ACROSS, _PANEL_HEIGHT, _PANEL_GAP = 3, 52, 6


def with_settings(chart: Chart) -> Chart:
    """A series keeps in ``at`` only the setting of its panel, if the chart has panels. The rest go into its label."""
    settings = list(dict.fromkeys(each.at for each in chart.series if each.at))
    if len(settings) <= MOST_SETTINGS or chart.diagram:
        return replace(chart, series=tuple(replace(each, label=series_name(each), at=()) for each in chart.series))
    # With too many for a panel each, the first variable that varies has the panels, and the others the lines.
    varies = next(place for place, values in enumerate(zip(*settings, strict=False)) if len(set(values)) > 1)
    cut = None if len(settings) <= MAX_PANELS else varies + 1
    panels = list(dict.fromkeys(at[:cut] for at in settings))
    shown = {(), *(panels[round(each)] for each in np.linspace(0, len(panels) - 1, MAX_PANELS))}
    named = (
        replace(each, label=series_name(replace(each, at=rest if each.style != "bound" else ())), at=each.at[:cut])
        for each in chart.series
        for rest in [each.at[cut:] if cut else ()]
    )
    return replace(chart, series=tuple(each for each in named if each.at in shown))


def small_multiples(figure: Figure, chart: Chart, x: Scale, y: Scale) -> Figure:
    """A panel for each setting, all on the same scales. A series with no setting is in every one."""
    settings = list(dict.fromkeys(each.at for each in chart.series if each.at))
    rows, dealt, panels = -(-len(settings) // _PANELS_ACROSS), list(looks(chart)), []
    keys: dict[str, Artist] = {}
    for place, at in enumerate(settings):
        panels.append(axes := figure.add_axes((0, 0, 1, 1), xlim=x.limits, ylim=y.limits))
        left, right, below = label_axes(axes, chart, x, y)
        across, up = list(x.ticks().items()), list(y.ticks().items())
        for axis, ticks in ((axes.xaxis, across[:: max(len(across) - 1, 1)]), (axes.yaxis, up[:: len(up) // 5 + 1])):
            axis.set_ticks([each for each, _ in ticks], [label for _, label in ticks])
        for label, side in zip(axes.get_xticklabels(), ("left", "right")[:: -1 if x.falling else 1], strict=False):
            label.set_horizontalalignment(side)  # type: ignore[arg-type]
        is_lowest, is_first = place + _PANELS_ACROSS >= len(settings), place % _PANELS_ACROSS == 0
        axes.tick_params(labelbottom=is_lowest, labelleft=is_first, labelsize=FONT - 1)
        axes.xaxis.label.set_visible(place == (rows - 1) * _PANELS_ACROSS + (len(settings) % _PANELS_ACROSS != 1))
        axes.yaxis.label.set_visible(place == (rows - 1) // 2 * _PANELS_ACROSS)
        axes.set_title(wrapped(", ".join(setting(*each) for each in at), 16), size=FONT - 1, pad=2)
        for each, look in zip(chart.series, dealt, strict=True):
            keys |= {each.label: plot(axes, each, x, y, look)} if each.at in ((), at) else {}
    below += add_key(figure, chart, keys)
    step = _PANEL_HEIGHT + _PANEL_GAP + max(height_of(axes.get_title()) for axes in panels)
    total, width = below + rows * step, (WIDTH - left - right + _PANEL_GAP) / _PANELS_ACROSS
    figure.set_size_inches(WIDTH / 72, total / 72)
    for place, axes in enumerate(panels):
        row, column = divmod(place, _PANELS_ACROSS)
        corner = (left + column * width) / WIDTH, (below + (rows - 1 - row) * step) / total
        axes.set_position((*corner, (width - _PANEL_GAP) / WIDTH, _PANEL_HEIGHT / total))
    return figure
