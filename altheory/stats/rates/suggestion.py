"""What a trial table suggests, with no claim: its rates, and the setting that would tell them apart."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.bounds.growth import Order
from altheory.stats.rates.axis import MIN_TRIALS
from altheory.stats.rates.discovery import Counts, Discovery, discover
from altheory.stats.rates.hypothesis import hardness
from altheory.stats.rates.surfaces import Surface

# A further setting lies beyond a variable's range by one of these shares of that range, on a logarithmic scale.
REACHES = (0.25, 0.5, 1.0, 2.0)
# Two rates are told apart where they differ by this many standard errors. Both will be fitted again, which eats some.
APART = 8.0


def suggested(surface: Surface, scales: Mapping[str, str], means: pd.DataFrame | None = None) -> Discovery | None:
    """None if no variable has the levels, or the trials, for a rate. ``means`` has standard errors in ``se``."""
    counts = Counts.of(surface, scales)
    if counts is None:
        return None
    if means is not None:
        errors = surface.cells.merge(means, how="left")["se"].fillna(0).to_numpy()[list(counts.cells)]
        return discover(replace(counts, errors=np.hypot(counts.errors, errors)))
    return discover(counts) if min(len(surface.members[each]) for each in counts.cells) >= MIN_TRIALS else None


def allows(found: Discovery, variable: str, order: Order) -> bool:
    """Does any rate that is kept have this growth along the variable?"""
    factors = (factor for fit in found.kept for term in fit.terms for factor in term)
    return any(each.variable == variable and each.order == order for each in factors)


def telling_setting(found: Discovery) -> dict[str, float]:
    """The nearest further setting at which the best rate differs clearly from the most of its rivals."""
    counts, told = found.counts, []
    error = float(np.median(counts.errors / np.maximum(np.abs(counts.values), counts.errors)))
    for setting in _further(counts) if len(found.kept) > 1 else ():
        at = {name: np.log(hardness(counts.scales[name], name, [value])) for name, value in setting.items()}
        best, *rivals = (float(fit.at(at)[0]) for fit in found.kept)
        if 0 < best < np.inf:
            told.append((sum(not abs(each / best - 1) < APART * error for each in rivals), setting))
    return max(told, key=lambda each: each[0])[1] if told else {}


def _further(counts: Counts) -> Iterator[dict[str, float]]:
    """The hardest setting, with one variable taken further. The nearest come first."""
    ends = {name: counts.levels[name][np.argsort(each)[[0, -1]]] for name, each in counts.log_hardness.items()}
    hardest = {name: float(hard) for name, (_, hard) in ends.items()}
    for reach in REACHES:
        for name, (easy, hard) in ends.items():
            with np.errstate(over="ignore", under="ignore"):
                value = float(f"{hard * (hard / easy) ** reach:.2g}")
            if counts.scales[name] in (name, f"1/{name}") and 1e-300 < value < 1e300:
                yield hardest | {name: value if (counts.levels[name] % 1).any() else round(value)}
