"""A comparison as charts, tables and text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from altheory.benchmark.metrics import METRICS
from altheory.benchmark.on_data import STOP_COLUMNS, DataRace
from altheory.benchmark.on_problem import FLOOR_DELTA, ProblemRace
from altheory.core.charts import Chart, Series, Table, keyed, series
from altheory.core.results import Brief, Exhibit
from altheory.report.pages import ranking
from altheory.report.pages.discovery import some
from altheory.report.pages.method import method, warnings
from altheory.report.pages.spelling import CONFIDENCE, number, paragraphs, rounded, table, with_interval
from altheory.report.verdicts.growth import seems
from altheory.stats.paired.analysis import Analysis
from altheory.stats.paired.inference import mean_interval
from altheory.stats.paired.races import Race
from altheory.stats.rates.discovery import Discovery

# More curves than this are spread over several charts, each with the baseline.
CURVES_A_CHART = 5
ALL_LABELS = "all labels"


def report(
    races: Sequence[DataRace | ProblemRace],
    summary: pd.DataFrame,
    areas: pd.DataFrame,
    over_sets: Analysis | None,
    notes: Sequence[str],
    seed: int,
) -> Brief:
    sections = [_section(each, summary, areas, notes) for each in races]
    if len(sections) > 1:  # a figure's file is named by the start of its section's title
        sections = [replace(each, title=_titles(races)[each.title]) for each in sections]
    if over_sets:
        over = next(ranking.sections(titled(over_sets, races), ()))
        figures = tuple(keyed(each, summary["learner"].unique()) for each in over.charts)
        sections.append(replace(over, title="Over the data sets", charts=figures))
    return Brief("Learners beside random sampling", [*sections, _reading_guide(summary)], {"Seed": str(seed)})


def titled(found: Analysis, races: Sequence[Race]) -> Analysis:
    titles = _titles(races)
    return replace(found, sets=[replace(each, name=titles[each.name]) for each in found.sets])


def _titles(races: Sequence[Race]) -> dict[str, str]:
    """A file goes by its bare name, where that tells the data sets apart."""
    short = {
        each.name: Path(each.name).stem if isinstance(each, DataRace) and each.is_file else each.name for each in races
    }
    return short if len(set(short.values())) == len(races) else {name: name for name in short}


def _reading_guide(summary: pd.DataFrame) -> Exhibit:
    text = paragraphs(
        f"Figures are means over the trials, with {CONFIDENCE} intervals. Saved is the baseline's figure less the "
        "learner's, trial by trial, so more is better. A trial that does not reach a level counts as the budget, or "
        "without one as the most that any trial spent on that level, and the mean is then marked ≥.",
        "Each p is from a paired t test, with Holm's correction: for a whole curve, over the tests of whole curves, "
        f"and for a level, over all {summary['p'].count()} tests. The intervals "
        "are not corrected. Undecided does not mean equal. On a data set the trials are splits of the same rows, so "
        "the tests speak for those rows, and not for new data.",
    )
    return Exhibit(title="How to read this", text=text)


def _section(race: DataRace | ProblemRace, summary: pd.DataFrame, areas: pd.DataFrame, notes: Sequence[str]) -> Exhibit:
    names = summary["learner"].unique()
    tables = [*_tables(race, summary[summary["data"] == race.name])]
    if (
        isinstance(race, DataRace)
        and METRICS[race.protocol.metric].score
        and len(own := areas[areas["data"] == race.name])
    ):
        tables.append(table(f"Area under the budget curve of {METRICS[race.protocol.metric].score}", _areas(own)))
    if isinstance(race, DataRace):
        tables += [*_stops(race), _times(race)]
    elif any(race.rates.values()):
        tables.append(
            table("The rate at which the labels grow, over these levels", [*starmap(_rate, race.rates.items())])
        )
    text = paragraphs(*warnings(race), " ".join([*method(race), *notes]), *_caveats(race))
    return Exhibit(
        title=race.name, text=text, charts=tuple(keyed(each, names) for each in charts(race)), tables=tuple(tables)
    )


def charts(race: DataRace | ProblemRace) -> Iterator[Chart]:
    curves = [_curve(race, index) for index in range(len(race.learners))]
    band = f"{CONFIDENCE} interval of the mean"
    for group in np.array_split(np.arange(1, len(curves)), -(-(len(curves) - 1) // CURVES_A_CHART)):
        shown = (curves[0], *(curves[index] for index in group))
        if isinstance(race, DataRace):
            score = METRICS[race.protocol.metric].name
            shown += tuple(_marks(race, [0, *group]))
            chart = Chart(f"Test {score} by labels bought", "labels", f"mean test {score}", shown, band=band)
            is_positive = all(all(each.low) for each in curves) and np.nan_to_num(race.error_all, nan=1).any()
            yield replace(chart, y_scale="log") if is_positive else chart
            continue
        if race.floors is not None:
            shown += (series("OPT floor", race.levels, np.where(race.floors >= 1, race.floors, np.nan), style="bound"),)
        title = "Labels to reach each error, where every trial reached it"
        yield Chart(title, "eps", "mean labels", shown, x_scale="depth", y_scale="log", band=band)


def mean_with_interval(row: Any, spelt: Callable[[float], str] = rounded) -> str:
    return with_interval(*(spelt(max(row[name], 0)) for name in ("mean", "low", "high")))


def error_unit(race: Race) -> tuple[Callable[[float], str], str]:
    """How an error is written, and what a title says of that."""
    if isinstance(race, DataRace) and not race.protocol.task.in_percent:
        return number, ""
    return lambda error: rounded(100 * error), ", in percent"


def _marks(race: DataRace, learners: Sequence[int]) -> Iterator[Series]:
    """The error with all labels, and on each learner's curve its mean stop by each rule that mostly stops."""
    if len(known := race.error_all[~np.isnan(race.error_all)]):
        yield series(ALL_LABELS, [race.marks[0], race.marks[-1]], [known.mean()] * 2, style="bound")
    means, marks = np.asarray(race.errors).mean(axis=1), np.array(race.marks)
    for rule, stops in zip(race.rules, np.moveaxis(race.stops, 2, 0), strict=True):
        places = {at: marks[stops[at]].mean() for at in learners if np.mean(stops[at] >= 0) >= 0.5}
        if heights := [float(np.interp(labels, marks, means[at])) for at, labels in places.items()]:
            yield series(f"stop: {rule}", places.values(), heights, style="points")


def _stops(race: DataRace) -> Iterator[Table]:
    (spelt, unit), rows = error_unit(race), []
    for (learner, rule), own in pd.DataFrame(race.stop_rows, columns=STOP_COLUMNS).groupby(
        ["learner", "rule"], sort=False
    ):
        stopped = race.stops[race.learners.index(str(learner)), :, race.rules.index(str(rule))] >= 0
        labels = with_interval(*(rounded(max(each, 0)) for each in mean_interval(own["labels"].to_numpy())))
        rows.append(
            {
                "learner": str(learner),
                "rule": str(rule),
                "stops": f"{stopped.sum():,} of {len(stopped):,}",
                "labels": labels if stopped.all() else f"≥ {labels}",
                "lost": with_interval(*map(spelt, mean_interval((own["error"] - own["error_all"]).to_numpy()))),
            }
        )
    if rows:
        yield table(f"Labels at the stop, and the score lost against all {race.pool_rows:,}{unit}", rows)


def _rate(learner: str, found: Discovery | None) -> dict[str, str]:
    if found is None or found.best is None:
        return {"learner": learner, "rate": seems(found) if found else "too few levels are reached", "also fit": ""}
    return {"learner": learner, "rate": found.best.rate, "also fit": some([each.rate for each in found.kept[1:]], 2)}


def _times(race: DataRace) -> Table:
    seconds = zip(race.learners, np.median(race.seconds, axis=1), strict=True)
    rows = [{"learner": name, "seconds": number(each, 2)} for name, each in seconds]
    return table("Time to select in a typical trial, with the learner's own fits", rows)


def _with_all_labels(race: DataRace) -> str:
    (spelt, unit), known = error_unit(race), race.error_all[~np.isnan(race.error_all)]
    if not len(known):
        return "The pool is large, so the model is fitted to all its labels only with --stop or --budget all."
    which = f", in the first {len(known):,} of the trials" if len(known) < len(race.error_all) else ""
    name, error = METRICS[race.protocol.metric].name, f"{spelt(known.mean())}{'%' if unit else ''}"
    return f"With all {race.pool_rows:,} labels of the pool, the mean test {name} is {error}{which}."


def _areas(areas: pd.DataFrame) -> list[dict[str, str]]:
    return [
        {"learner": row["learner"], "mean ± deviation": f"{row['area']:.4f} ± {row['sd']:.4f}"}
        | (
            {}
            if np.isnan(row["lu_area"])
            else {"by Lu, Li and Lin's rule": f"{row['lu_area']:.4f} ± {row['lu_sd']:.4f}"}
        )
        for row in areas.to_dict("records")
    ]


def _caveats(race: DataRace | ProblemRace) -> Iterator[str]:
    if isinstance(race, DataRace):
        yield _with_all_labels(race)
    if race.floors is not None:
        yield (
            f"The OPT floor is the fewest labels with which any learner has such an error {1 - FLOOR_DELTA:.0%} of the "
            "time. A mean can lie a few labels under it."
        )
    means = zip(race.learners, race.bought.mean(axis=1), strict=True) if isinstance(race, DataRace) else ()
    if short := [f"{name} ({bought:,.1f})" for name, bought in means if bought < race.marks[-1]]:
        yield f"These stopped asking before the budget, and their curves run flat from there: {', '.join(short)}."


def _curve(race: DataRace | ProblemRace, index: int) -> Series:
    if race.errors is not None:
        mean, low, high = np.maximum(mean_interval(race.errors[index]), 0)
        return series(race.learners[index], race.marks, mean, low, high, "line")
    bands = np.maximum(mean_interval(race.labels[index]), 1)
    return series(race.learners[index], race.levels, *np.where(race.reached[index].all(axis=0), bands, np.nan))


def _tables(race: DataRace | ProblemRace, summary: pd.DataFrame) -> Iterator[Table]:
    if isinstance(race, DataRace) and race.errors is not None:
        rows = summary[summary["measure"] == "error"].to_dict("records")
        spelt, unit = error_unit(race)
        cells = [
            {
                "learner": row["learner"],
                "at the end": spelt(end),
                "over the curve": mean_with_interval(row, spelt),
            }
            | _test(row, spelt)
            for row, end in zip(rows, race.errors[..., -1].mean(axis=1), strict=True)
        ]
        yield table(f"Test {METRICS[race.protocol.metric].name}{unit}", cells)
    for eps, level in summary[summary["measure"] == "labels"].groupby("eps", sort=False):
        yield table(
            f"Labels to reach error {eps:g}", [_labels(row) | _test(row, rounded) for row in level.to_dict("records")]
        )


def _labels(row: Any) -> dict[str, str]:
    more = "≥ " if row["reached"] < row["trials"] else ""
    cells = {"learner": row["learner"], "reached": f"{row['reached']:,.0f} of {row['trials']:,}"}
    cells["labels"] = more + mean_with_interval(row) if row["reached"] else "never arrives"
    if not np.isnan(row["over_floor"]):
        cells[f"× {1 - FLOOR_DELTA:.0%} floor"] = more + rounded(row["over_floor"], 2) if row["reached"] else ""
    return cells


def _test(row: Any, spelt: Callable[[float], str]) -> dict[str, str]:
    if not row["outcome"]:
        return {"saved": "", "p": "", "outcome": "baseline"}
    saved = with_interval(*(spelt(row[name]) for name in ("saved", "saved_low", "saved_high")))
    return {"saved": saved, "p": f"{row['p_adjusted']:.2g}", "outcome": row["outcome"]}
