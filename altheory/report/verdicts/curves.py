"""The curves along one variable, as a chart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from altheory.core.charts import MEASURED, MOST_SETTINGS, Chart, series
from altheory.stats.rates.axis import Trace
from altheory.stats.rates.grid import RateGrid


def chart(title: str, count: str, grid: RateGrid, traces: Sequence[Trace]) -> Chart:
    measured, claimed = [], []
    for trace in traces:
        curve, log_shape = trace.reading.curve, trace.reading.growth.log_shape
        if len(curve.levels) < 2 or not np.isfinite(curve.centres).all():
            continue
        centres = curve.centres[0]
        measured.append(replace(series(MEASURED, curve.levels, centres, *curve.band), at=trace.at))
        # Anchored on the first two levels, so that a curve with another rate is seen to leave it.
        with np.errstate(all="ignore"):
            gain = np.expm1(log_shape - log_shape[0])
            slope = (centres[1] - centres[0]) / gain[1]
            bound = centres[0] + (slope if 0 < slope < np.inf else centres[0]) * gain
        line = series("claimed rate, through the first two points", curve.levels, bound, style="bound")
        claimed.append(replace(line, at=trace.at))
    variable, is_grid = traces[-1].variable, len(measured) > MOST_SETTINGS
    claimed = claimed if is_grid else [replace(each, at=()) for each in claimed[-1:]]
    return Chart(
        title=title,
        x_label=variable,
        y_label=count,
        series=(*measured, *claimed),
        x_scale=axis_scale(grid.scales[variable], variable),
        y_scale="linear" if traces[-1].reading.growth.is_logarithmic and not is_grid else "log",
        band=f"90% interval of the {grid.surface.statistic.name}",
    )


def axis_scale(scale: str, variable: str) -> Literal["linear", "log", "depth"]:
    return "depth" if scale == f"1/{variable}" else "log" if scale == variable else "linear"
