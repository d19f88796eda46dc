"""``altheory.forecast``: what more labels would buy."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.errors import InputError, listed
from altheory.core.results import Brief
from altheory.core.validation import between
from altheory.curves import Curves
from altheory.curves.reading import Sources, paths_in, read, title_of
from altheory.curves.reading.columns import is_loss, kind_of
from altheory.curves.reading.options import Options
from altheory.curves.reading.scores import ScoreUnit
from altheory.report.pages import forecast as page
from altheory.stats.forecasting.means import MeanCurve, ScoreScale, mean_curves
from altheory.stats.forecasting.model import MIN_POINTS, REACH
from altheory.stats.forecasting.outlook import Outlook, answers, look_ahead
from altheory.studies.result import Result

MAX_CURVES = 100_000
# The least ratio of last to first labels that was fitted on.
MIN_SPAN = 1.25


@dataclass(frozen=True, repr=False)
class Forecast(Result):
    """``summary`` has a row for each strategy: ``estimate``, with a 90% interval from ``low`` to ``high``.

    They are the score at ``labels``, or the labels to ``score``, infinite where it may never come. They are NaN where
    there is no answer, and ``refusals`` says why. ``warnings`` say where the interval was not measured, and ``notes``
    how the data was read.
    """

    FILES = ("forecast.json", "forecast.csv")

    summary: pd.DataFrame
    refusals: dict[str, str]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    outlooks: Mapping[str, Outlook]
    source: str

    def text(self) -> str:
        return "\n".join(page.sentences(self.summary, self.outlooks, self.refusals))

    def _record(self) -> Mapping[str, object]:
        """JSON has no infinity, so that is null, and ``perhaps_never`` tells it from no answer."""
        rows = self.summary
        rows = rows.assign(perhaps_never=np.isinf(rows["high"])) if "score" in rows else rows
        return {"summary": rows, "refusals": self.refusals, "warnings": self.warnings, "notes": self.notes}

    def _report(self) -> Brief:
        return page.report(self.summary, self.outlooks, self.refusals, self.warnings, self.notes, self.source)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary]


def forecast(
    table: Sources,
    *,
    at: float | None = None,
    target: float | None = None,
    pool: float | None = None,
    out: str | Path | None = None,
    **reading: Any,
) -> Forecast:
    """Forecast each strategy's score at more labels, or the labels that a score would take.

    Parameters
    ----------
    table
        Learning curves: a DataFrame, an array, a file, a folder or a list of files. Each data set and dimension is
        forecast apart.
    at, target
        A number of labels, up to 32 times those recorded; or a score in the file's units. With neither, ``at`` is four
        times each curve's labels.
    pool
        The points that could be labelled, beyond which nothing is forecast; infinite for a stream. By default it is the
        column ``pool``, if there is one.
    out
        A folder for the report.
    **reading
        Which column is what, and how the file is laid out, as for ``rank``.

    Returns
    -------
    Forecast
        Its ``summary`` has a row for each strategy, with ``estimate`` and a 90% interval from ``low`` to ``high``.

    Examples
    --------
    >>> import pandas as pd
    >>> curve = pd.DataFrame({"labels": [64, 128, 256, 512, 1024], "error": [0.30, 0.23, 0.18, 0.145, 0.12]})
    >>> row = forecast(curve, at=4000).summary.iloc[0]
    >>> bool(0.05 < row.low < row.estimate < row.high < 0.12)
    True
    """
    options = Options.of(reading, forecast, any_score=True)
    if at is not None and target is not None:
        raise InputError("give --at or --target, not both")
    at = None if at is None else between("the number of labels", at, 0, math.inf)
    target = None if target is None else between("the target", target, -math.inf, math.inf)
    folder = Forecast.checked_folder(out, paths_in(table))

    curves, notes = _read(table, options)
    if pool is not None:
        pool = pool if pool == math.inf else between("the pool", pool, 0, math.inf)
        if (most := max(each.labels.max(initial=0) for each in curves)) > pool:
            raise InputError(f"a curve has {most:,.0f} labels, which is more than the pool; check --pool")
        curves = [replace(each, pool=pool) for each in curves]
    if target is not None:
        _check_target(target, curves[0].scale)
    refusals = {curve.name: why for curve in curves if (why := _refusal(curve, at))}
    if len(refusals) == len(curves):
        name, why = next(iter(refusals.items()))
        raise InputError(f"{listed([name])}: {why}" if name else why)
    outlooks = {each.curve.name: each for each in look_ahead([each for each in curves if each.name not in refusals])}
    summary, far = answers(curves, outlooks, at, target)
    cautions = tuple(page.cautions(curves[0].scale, far, [name for name, each in outlooks.items() if each.strange]))
    for caution in cautions:
        warnings.warn(caution, stacklevel=2)
    return Forecast(summary, refusals, cautions, tuple(notes), outlooks, title_of(table)).written(folder)


def _read(table: Sources, options: Options) -> tuple[list[MeanCurve], list[str]]:
    records = read(table, options)
    if records.scale is None:
        raise InputError("this is a trial table, and a forecast needs scores at label counts; use fit for its rate")
    scale = _scale(records.curves, records.scale, options.unit)
    curves = list(islice(mean_curves(records.curves, scale), MAX_CURVES + 1))
    if len(curves) > MAX_CURVES:
        raise InputError(f"there are over {MAX_CURVES:,} curves, the limit; split the file, or check --strategy")
    if len({curve.name for curve in curves}) < len(curves):
        raise InputError("two pairs of strategy and data set join to the same name; take the commas out of the names")
    return curves, [*records.notes, *page.short_runs(curves)]


def _scale(curves: Curves, read_as: ScoreUnit, unit: str | None) -> ScoreScale:
    """The errors of ``curves`` are the file's scores, negated if higher is better."""
    sign, name, is_usual = -1 if read_as.kind == "accuracy" else 1, read_as.name, all(map(kind_of, read_as.names))
    scores = sign * curves.errors
    tops = np.maximum.reduceat(scores, curves.first)
    # One stray value does not turn fractions into percentages.
    in_percent = np.median(tops) > 1 and (scores > 1).sum() > 1
    whole = {"fraction": 1, "percent": 100}.get(unit or "", 100 if in_percent else 1)
    called_loss = unit == "loss" or (sign > 0 and not unit and all(map(is_loss, read_as.names)))
    if not called_loss and scores.min() >= 0 and scores.max() <= whole:
        return ScoreScale(name, whole if sign < 0 else 0, sign * whole, unbounded=False, is_usual=is_usual)
    perfect = 1 if sign < 0 < scores.max() <= 1 else 0  # As R² is, which has no floor.
    is_stray = is_usual and sign > 0 and not called_loss and np.median(scores) <= whole
    if (is_past_perfect := curves.errors.min() < -perfect) or is_stray:
        remedy = "correct it" if is_past_perfect else "correct it, or pass --unit loss"
        raise InputError(
            f"the {name} runs from {scores.min():.3g} to {scores.max():.3g}, but a forecast needs a fraction, a "
            f"percentage, or a loss that is perfect at 0; {remedy}"
        )
    return ScoreScale(name, perfect, sign, unbounded=True, is_usual=False)


def _check_target(target: float, scale: ScoreScale) -> None:
    error = (target - scale.perfect) / scale.slope
    as_fraction = scale.perfect == 100 and target <= 1
    if error < 0 or as_fraction or (error > 1 and not scale.unbounded):
        ends = f"is perfect at {scale.perfect:g}" if scale.unbounded else f"lies between 0 and {abs(scale.slope):g}"
        raise InputError(f"the target is {target:g}, but the {scale.name} {ends}; give it in the file's units")


def _refusal(curve: MeanCurve, at: float | None) -> str:
    if len(curve.labels) < MIN_POINTS:
        shared = " that the runs share" if curve.runs > 1 else ""
        needs = f"a forecast needs {MIN_POINTS} label counts above 0{shared}"
        return f"{needs}, not {len(curve.labels)}; record more, or check --labels"
    first, last = curve.labels[[0, -1]]
    if last <= 1:
        return "the labels are shares of the pool, and a forecast depends on their number; multiply them by its size"
    if at is not None and at < first:
        return f"the curve starts at {first:,.0f} labels, and nothing is known of {at:,g}; ask about more"
    if math.isnan(curve.pool) and (at is None or at > last):
        return "a forecast stops at the size of the pool, which is not given; pass --pool N, or --pool inf for no limit"
    if at is not None and at > curve.pool:
        return f"{at:,.10g} labels is more than the pool of {curve.pool:,.0f}; ask about fewer, or pass a larger --pool"
    if at is not None and at > REACH * last:
        return (
            f"{at:,.10g} labels is beyond {REACH} times the {last:,.0f} recorded, the furthest that forecasts were "
            f"measured at; ask about {REACH * last:,.0f} or fewer"
        )
    if last < MIN_SPAN * first and (at is None or at > last):
        return f"{first:,.0f} to {last:,.0f} labels is too short a stretch to forecast from; score smaller subsets too"
    return ""
