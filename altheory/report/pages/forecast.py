"""A forecast in sentences, a table and charts. Its ``summary`` asks either about labels or about a score."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from altheory.core.charts import Chart, Table, series
from altheory.core.errors import listed
from altheory.core.results import Brief, Exhibit
from altheory.report.pages.spelling import paragraphs
from altheory.report.terminal import one_line
from altheory.stats.forecasting.means import MeanCurve, ScoreScale
from altheory.stats.forecasting.model import ACTIVE_REACH, REACH
from altheory.stats.forecasting.outlook import Outlook

MAX_CHARTS, MAX_ROWS, MAX_POINTS = 12, 200, 200
_METHOD = (
    "A forecast compares the end of the mean curve with thousands of published curves: LCDB 1.1, by Cheng Yan, Felix "
    "Mohr and Tom Viering (CC BY 4.0), and the active-learning benchmark of Po-Yi Lu (MIT). On data sets held out, "
    "its 90% intervals covered about 90% of passive curves, and 83% to 92% of active ones. An active curve flattens as "
    "its pool runs out, so ask only about the pool's first half."
)


def sentences(summary: pd.DataFrame, outlooks: Mapping[str, Outlook], refusals: Mapping[str, str]) -> Iterator[str]:
    tell = _score_sentence if "labels" in summary else _labels_sentence
    for name, asked, *answer in summary.itertuples(index=False):
        said = refusals.get(name) or tell(outlooks[name], asked, *answer)
        yield one_line(f"{name}: {said}." if name else f"{said[0].upper()}{said[1:]}.")


def cautions(scale: ScoreScale, far: list[str], strange: list[str]) -> Iterator[str]:
    """``far`` and ``strange`` name the curves that are asked about further ahead than was measured, or are unusual."""
    if scale.unbounded:
        yield "The intervals were measured on error rates, not on a loss; take this forecast as a rough guide."
    elif not scale.is_usual:
        called = "this" if scale.name == "score" else listed([scale.name])
        yield (
            f"The intervals were measured on accuracies and error rates; if {called} is another score, "
            "take this forecast as a rough guide."
        )
    yield from about(
        far, f"Beyond {ACTIVE_REACH} times the recorded labels, the reach was measured on passive curves only"
    )
    yield from about(strange, "The curve is unlike those that the intervals were measured on; take it as a rough guide")


def short_runs(curves: Sequence[MeanCurve]) -> Iterator[str]:
    left_out = f"Left out {sum(curve.short for curve in curves):,} runs that stop well before the others"
    return about([curve.name for curve in curves if curve.short], left_out)


def about(names: list[str], sentence: str) -> Iterator[str]:
    if names:
        yield f"{sentence} ({listed(names)})." if any(names) else f"{sentence}."


def report(
    summary: pd.DataFrame,
    outlooks: Mapping[str, Outlook],
    refusals: Mapping[str, str],
    warnings: Sequence[str],
    notes: Sequence[str],
    source: str,
) -> Brief:
    said = [*islice(sentences(summary, outlooks, refusals), MAX_CHARTS), *warnings]
    at = "labels" in summary
    rows = tuple(
        (one_line(name), (_count if at else _score)(asked), *map(_score if at else _count, answer))
        for name, asked, *answer in summary.head(MAX_ROWS).itertuples(index=False)
    )
    table = Table(f"{'Scores' if at else 'Labels'}, with 90% intervals", tuple(summary.columns), rows)
    answered = summary[summary["strategy"].isin(list(outlooks))].head(MAX_CHARTS)
    charts = tuple(_chart(outlooks[name], at, asked, estimate) for name, asked, estimate, *_ in answered.to_numpy())
    more = f"The first {MAX_CHARTS} are drawn, and forecast.csv has all." if len(summary) > MAX_CHARTS else ""
    sections = [
        Exhibit(title="Forecast", text=paragraphs(*said, more), tables=(table,), charts=charts),
        Exhibit(title="How far to trust it", text=_METHOD),
        Exhibit(title="How the data was read", text=paragraphs(*notes)),
    ]
    return Brief("What more labels would buy", sections, {"Data": source})


def _chart(outlook: Outlook, at_labels: bool, asked: float, estimate: float) -> Chart:
    curve = outlook.curve
    some = np.unique(np.linspace(0, len(curve.labels) - 1, MAX_POINTS).astype(int))
    end = min(max(asked, outlook.ahead[2]), outlook.reach) if at_labels else outlook.reach
    ahead = np.append(outlook.ahead[outlook.ahead < end], end)
    recorded, later = (np.array([*map(outlook.score_at, each)]).T for each in (curve.labels[some], ahead))
    drawn = (
        series("recorded mean", curve.labels[some], recorded[0], recorded[1], recorded[2], style="line"),
        series("forecast", ahead, later[0], later[1], later[2], style="line"),
        series("asked for", [asked], [estimate], style="points")
        if at_labels
        else series("target", [curve.labels[0], end], [asked, asked], style="bound"),
    )
    title = one_line(curve.name) or "The curve and its forecast"
    return Chart(title, "labels", one_line(curve.scale.name), drawn, x_scale="log", band="90% intervals")


def _score_sentence(outlook: Outlook, labels: float, estimate: float, low: float, high: float) -> str:
    curve = outlook.curve
    interval = "" if math.isnan(low) else f" (90% interval {_score(low)} to {_score(high)})"
    if labels <= curve.labels[-1]:
        return f"at {_count(labels)} labels the recorded {curve.scale.name} is {_score(estimate)}{interval}"
    whole = ", the whole pool" if labels == curve.pool else ""
    return f"at {_count(labels)} labels{whole}, expect {curve.scale.name} {_score(estimate)}{interval}, {_now(outlook)}"


def _labels_sentence(outlook: Outlook, score: float, estimate: float, low: float, high: float) -> str:
    goal = f"{outlook.curve.scale.name} {score:g}"
    if math.isinf(estimate):
        luck = f"; with luck, at {_count(low)}" if low < outlook.reach else ""
        limit = "the whole pool" if outlook.reach == outlook.curve.pool else f"{REACH} times the record"
        within = f"within {_count(outlook.reach)} labels, {limit}"
        return f"{goal} comes perhaps never: it is not expected {within}{luck}"
    interval = f" (90% interval {_count(low)} to {_count(high)})" if low < high else ""
    if estimate <= outlook.curve.labels[-1]:
        return f"{goal} is already held, from {_count(estimate)} labels{interval}"
    return f"{goal} takes about {_count(estimate)} labels{interval}, {_now(outlook)}"


def _now(outlook: Outlook) -> str:
    curve = outlook.curve
    return f"from {_score(curve.score(curve.errors)[-1])} at {_count(curve.labels[-1])}"


def _score(value: float) -> str:
    return "none" if math.isnan(value) else f"{value:z#.3g}".rstrip(".") if abs(value) < 100 else f"{value:,.0f}"


def _count(value: float) -> str:
    return "none" if math.isnan(value) else "perhaps never" if math.isinf(value) else f"{value:,.0f}"
