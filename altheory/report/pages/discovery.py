"""The rates that a table suggests, in words and drawn on the data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.bounds.wording import readable_rate
from altheory.core.charts import MEASURED, MOST_SETTINGS, Chart, series
from altheory.report.verdicts.curves import axis_scale
from altheory.report.verdicts.growth import seems
from altheory.stats.rates.discovery import Discovery

# So many of the rates are named in a line, or drawn.
SHOWN = 4


def reason(found: Discovery | None) -> str:
    if found is None:
        return "A rate needs three values of a variable at which 5 trials or more mostly arrive."
    if found.best is None:
        words = seems(found)
        return f"{words[0].upper()}{words[1:]}."
    simplest = "only" if len(found.kept) == 1 else "simplest"
    return f"The {simplest} rate that the data does not exclude is {found.best.rate}."


def cautions(found: Discovery | None, table: pd.DataFrame) -> Iterator[str]:
    """What the rate of the typical count does not show."""
    if found:
        ranges = (f"{name} from {each.min():g} to {each.max():g}" for name, each in found.counts.levels.items())
        yield f"The range is {', '.join(ranges)}."
    if "reached" in table and (late := int((~table["reached"]).sum())):
        yield f"{late:,} of {len(table):,} counts are censored, and a setting where over a quarter are is left out."
    if "success" in table and (wrong := int((~table["success"]).sum())):
        yield f"{wrong:,} of {len(table):,} trials do not succeed; a verdict on a rate would judge that too."


def some(rates: list[str], most: int = SHOWN) -> str:
    return ", ".join(rates[:most]) + (f" and {len(rates) - most:,} more" if len(rates) > most else "")


def charts(found: Discovery, count: str) -> Iterator[Chart]:
    """One for each variable. A few settings of the others share a panel, so only the last has the rates drawn."""
    counts, (low, high) = found.counts, found.counts.band
    for variable, levels in counts.levels.items():
        drawn, runs = [], counts.runs(variable)
        for run in runs:
            at = tuple((name, float(values[run[0]])) for name, values in counts.levels.items() if name != variable)
            measured = series(MEASURED, levels[run], counts.values[run], low[run], high[run], "points")
            drawn.append(replace(measured, at=at))
            where = {name: each[run] for name, each in counts.log_hardness.items()}
            fitted = [
                series(readable_rate(fit.rate), levels[run], fit.at(where), style="bound") for fit in found.kept[:SHOWN]
            ]
            if len(runs) > MOST_SETTINGS or run == runs[-1]:
                drawn += [replace(each, at=at) for each in fitted] if len(runs) > MOST_SETTINGS else fitted
        is_wide = counts.values.min() > 0 and (len(runs) > MOST_SETTINGS or np.ptp(np.log10(counts.values)) > 1.5)
        across, band = axis_scale(counts.scales[variable], variable), "90% interval of the typical count"
        if drawn:
            title = f"The rates that fit, along {readable_rate(variable)}"
            yield Chart(title, variable, count, tuple(drawn), across, "log" if is_wide else "linear", band)
