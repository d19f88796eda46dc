"""Settings head to head, as charts, tables and text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from altheory.benchmark.heats import Tuned
from altheory.benchmark.line_up import BASELINE
from altheory.benchmark.on_data import DataRace
from altheory.benchmark.on_problem import ProblemRace
from altheory.core.charts import Chart, Table, keyed, series
from altheory.core.results import Brief, Exhibit
from altheory.report.pages.comparison import charts, error_unit, mean_with_interval
from altheory.report.pages.method import method, warnings
from altheory.report.pages.spelling import CONFIDENCE, paragraphs, rounded, table
from altheory.stats.paired.contests import Contest, leader, standings
from altheory.stats.paired.inference import WORSE
from altheory.stats.paired.races import Race

_GUIDE = paragraphs(
    "On a problem, the leader has the most arrivals at the deepest level, and then the fewest labels. Labels are means "
    f"over the trials that arrive, with {CONFIDENCE} intervals. On data, the leader has the least mean error over "
    "its curve.",
    "Two settings are tested on the trials in which only one arrives, and by a paired t test on those in which both "
    "do, with Holm's correction over the table. One that is quicker but arrives less often is undecided, and undecided "
    "does not mean equal. The leader is confirmed only if it beats every other setting on fresh seeds. On data those "
    "are new splits of the same rows, so they speak for those rows.",
)


def report(tuned: Tuned, seed: int) -> Brief:
    sections = [*map(_section, tuned.contests)]
    if faults := [f"{name}: {why}" for name, why in tuned.left_out.items()]:
        sections.append(Exhibit(title="Left out", text=paragraphs(*faults)))
    sections.append(Exhibit(title="How to read this", text=_GUIDE))
    return Brief("Settings head to head", sections, {"Seed": str(seed)})


def _section(contest: Contest[DataRace | ProblemRace]) -> Exhibit:
    search = contest.search
    tables = [*_standings(search), _duels("Head to head", contest.head_to_head, search)]
    if contest.fresh and len(contest.confirmation):
        fresh = next(_standings(contest.fresh))
        tables.append(replace(fresh, title=f"{fresh.title}, on fresh seeds"))
        tables.append(_duels("The leader on fresh seeds", contest.confirmation, search))
    text = paragraphs(_conclusion(contest), *warnings(search), " ".join(method(search)))
    figures = tuple(keyed(each, search.learners) for each in (*charts(search), *_arrivals(search)))
    return Exhibit(title=search.name, text=text, charts=figures, tables=tuple(tables))


def _conclusion(contest: Contest[Race]) -> str:
    if (best := leader(contest.search)) is None:
        return "No winner: no setting arrives at the deepest level. Try other values, a larger eps or a larger budget."
    if len(contest.search.learners) == 2:
        return f"{best} is the only setting here, so there is no winner to confirm."
    worse = list(contest.confirmation.loc[contest.confirmation["outcome"] == WORSE, "rival"])
    caveat = " Random sampling does better still." if BASELINE in worse else ""
    if contest.is_confirmed:
        return f"Winner: {best}, confirmed. On fresh seeds it beats every other setting.{caveat}"
    if beaten_by := [each for each in worse if each != BASELINE]:
        return f"Leader: {best}, not confirmed. On fresh seeds it loses to {', '.join(beaten_by)}.{caveat}"
    rivals = ", ".join(contest.unbeaten)
    return f"Leader: {best}, not confirmed. Fresh seeds do not tell it from {rivals}; more trials may.{caveat}"


def _standings(race: Race) -> Iterator[Table]:
    """The measure that decides comes first."""
    summary, (spelt, unit) = standings(race), error_unit(race)
    if errors := summary[summary["measure"] == "error"].to_dict("records"):
        rows = [{"learner": row["learner"], "error": mean_with_interval(row, spelt)} for row in errors]
        yield table(f"Mean test error over the curve{unit}", rows)
    for eps, level in summary[summary["measure"] == "labels"].groupby("eps"):
        rows = [
            {
                "learner": row["learner"],
                "arrivals": f"{row['reached']:,} of {row['trials']:,}",
                "labels, where it arrives": mean_with_interval(row) if row["reached"] else "never arrives",
            }
            for row in level.to_dict("records")
        ]
        yield table(f"Labels to reach error {eps:g}", rows)


def _duels(title: str, duels: pd.DataFrame, race: Race) -> Table:
    def cells(row: Any) -> dict[str, str]:
        gains = {"arrivals": f"{row.arrivals_gained:+d}", "labels saved": rounded(row.saved)}
        gains = gains if race.errors is None else {"error saved": error_unit(race)[0](row.saved)}
        p = "" if np.isnan(row.p_adjusted) else f"{row.p_adjusted:.2g}"
        return {"learner": row.learner, "against": row.rival, **gains, "p": p, "outcome": row.outcome}

    return table(title, list(map(cells, duels.itertuples())))


def _arrivals(race: Race) -> Iterator[Chart]:
    if race.errors is None:
        shares = (
            series(name, race.levels, each.mean(axis=0)) for name, each in zip(race.learners, race.reached, strict=True)
        )
        yield Chart("Trials that reach each error", "eps", "share of trials", tuple(shares), x_scale="depth")
