"""A ranking as the sections of a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from altheory.core.charts import Table, keyed
from altheory.core.results import Brief, Exhibit
from altheory.report.pages import ranking_figures, ranking_tables
from altheory.report.pages.ranking_words import answer, guide, span
from altheory.report.pages.spelling import number, paragraphs, table
from altheory.report.terminal import one_line, sections_as_text
from altheory.stats.paired.analysis import RATIOS, TARGETS, Analysis
from altheory.stats.paired.inference import BETTER, MOST_NEEDED, WORSE

MAX_DRAWN = 6
# Larger tables of areas and wins are only written to their files.
MAX_ROWS, MAX_COLUMNS = 50, 8


def text(analysis: Analysis) -> str:
    section = Exhibit(
        title="Strategies, best first", text=paragraphs(*guide(analysis)), tables=tuple(_tables(analysis))
    )
    return f"{answer(analysis)}\n\n{sections_as_text([section])}"


def report(analysis: Analysis, notes: Sequence[str], source: str) -> Brief:
    return Brief("Which strategy wins", [*sections(analysis, notes)], {"Data": source})


def sections(analysis: Analysis, notes: Sequence[str]) -> Iterator[Exhibit]:
    others, many = [at for at in analysis.best_first if at], analysis.is_over_data_sets
    names = [*map(one_line, analysis.question.strategies)]
    charts = [keyed(each, names) for each in ranking_figures.savings_chart(analysis.summary, others)]
    if analysis.friedman:
        charts.append(ranking_figures.rank_diagram(analysis.summary, analysis.friedman.critical_difference))
    curves = tuple(
        keyed(chart, names)
        for data in analysis.sets[:MAX_DRAWN]
        if data.stop > 0
        for chart in ranking_figures.curve_charts(data, analysis.question, others, with_leads=not many)
    )
    first = Exhibit(title="Answer", text=answer(analysis), tables=tuple(_tables(analysis)), charts=tuple(charts))
    yield first if many else replace(first, charts=(*curves, *charts))
    if many and curves:
        which = f"These are the first {MAX_DRAWN} of {len(analysis.sets):,} data sets."
        yield Exhibit(title="Curves", text=which if len(analysis.sets) > MAX_DRAWN else "", charts=curves)
    yield Exhibit(title="How to read this", text=paragraphs(*guide(analysis)))
    yield Exhibit(title="How the data was read", text=paragraphs(*notes))


def _tables(analysis: Analysis) -> Iterator[Table]:
    rows, question = analysis.summary.loc[analysis.best_first].to_dict("records"), analysis.question
    shares = ", in shares of its area on each data set" if analysis.is_over_data_sets and question.has_units else ""
    title = f"Against {one_line(question.strategies[0]) or 'no other'}{shares}"
    yield table(title, [_against(analysis, row) for row in rows])
    if analysis.is_over_data_sets:
        yield table("Ranks over the data sets", [_ranks(row) for row in rows])
        if len(analysis.sets) <= MAX_ROWS and len(rows) <= MAX_COLUMNS:
            yield from (ranking_tables.areas(analysis), ranking_tables.wins(analysis))
    if question.target is not None:
        title = f"Labels at which the mean curve reaches {question.target:g}{' and stays' if question.held else ''}"
        yield table(title, [_to_target(analysis, row) for row in rows])
    if len(analysis.leads):
        whole = "ranges" if analysis.is_over_data_sets else "labels"
        quarters = [_quarters(analysis, row["strategy"]) for row in rows if row["outcome"]]
        yield table(f"Where it leads: the difference in each quarter of the {whole}", quarters)


def _against(analysis: Analysis, row: Any) -> dict[str, str]:
    cells = {
        "strategy": row["strategy"],
        **({} if analysis.is_over_data_sets else {"runs": f"{row['runs']:,}"}),
        "area": number(row["area"], 4),
        "difference": span(row["difference"], row["low"], row["high"]),
        "label ratio": span(*(row[name] for name in RATIOS)),
        "p": number(row["p"], 2),
        "outcome": row["outcome"] or "baseline",
    }
    column, units = ("data_sets_needed", "sets") if analysis.is_over_data_sets else ("seeds_needed", "seeds")
    if analysis.summary[column].notna().any():
        needed = f"over {MOST_NEEDED:,}" if np.isinf(row[column]) else number(row[column])
        cells[f"{units} to decide"] = "" if np.isnan(row[column]) else needed
    return cells


def _to_target(analysis: Analysis, row: Any) -> dict[str, str]:
    name, labels, baseline = row["strategy"], row["target_labels"], analysis.summary["target_labels"][0]
    if analysis.is_over_data_sets:
        median, reached = "not reached" if np.isinf(labels) else number(labels), row["target_reached"]
        return {"strategy": name, "median labels": median, "reached on": f"{reached:,} of {len(analysis.sets):,}"}
    [data] = analysis.sets
    own, baselines = (
        data.curves.starts[data.strategy == at].max() for at in (analysis.question.strategies.index(name), 0)
    )
    shown = f"≤ {number(labels)}" if labels <= own else span(*(row[each] for each in TARGETS))
    ratio = baseline / labels if own < labels < np.inf and baselines < baseline < np.inf else np.nan
    return {
        "strategy": name,
        "labels": "not reached" if np.isinf(labels) else shown,
        "the baseline's over its": number(ratio),
    }


def _quarters(analysis: Analysis, name: str) -> dict[str, str]:
    cells = {"strategy": name}
    for row in analysis.leads[analysis.leads["strategy"] == name].to_dict("records"):
        ends = [
            f"{end:.0%}" if analysis.is_over_data_sets else f"{round(end, 2):,.10g}"
            for end in (row["start"], row["stop"])
        ]
        cells[" to ".join(ends)] = number(row["difference"]) + {BETTER: " leads", WORSE: " trails"}.get(
            row["outcome"], ""
        )
    return cells


def _ranks(row: Any) -> dict[str, str]:
    tally = {name: f"{row[name]:,}" if row["outcome"] else "" for name in ("wins", "losses")}
    return {"strategy": row["strategy"], "mean rank": f"{row['mean_rank']:.3f}", **tally}
