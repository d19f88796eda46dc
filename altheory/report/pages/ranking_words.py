"""The answer in a sentence, and what a reader needs to weigh it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from altheory.core.errors import listed
from altheory.report.pages.spelling import CONFIDENCE, number
from altheory.report.terminal import one_line
from altheory.stats.paired.analysis import Analysis
from altheory.stats.paired.data_sets import FINER
from altheory.stats.paired.inference import (
    ALPHA,
    BETTER,
    MOST_NEEDED,
    PAIRED,
    PARTLY_PAIRED,
    POWER,
    TRIMMED,
    UNDECIDED,
    UNPAIRED,
    WORSE,
)

_PAIRINGS = {
    PAIRED: "paired with the baseline's by seed",
    PARTLY_PAIRED: "paired with the baseline's where they share a seed",
    UNPAIRED: "taken as unpaired, since they share too few named seeds with the baseline's",
}


def span(value: float, low: float, high: float) -> str:
    if np.isnan(value) and not np.isnan(low):
        return f"({number(low)} to {number(high)})"
    return number(value) + ("" if np.isnan(low) or low == high else f" ({number(low)} to {number(high)})")


def answer(analysis: Analysis) -> str:
    return one_line(_answer(analysis, len(analysis.sets)))


def _answer(analysis: Analysis, sets: int) -> str:
    baseline, *others = analysis.summary.to_dict("records")
    if not others:
        return f"There is only one strategy, with area {number(baseline['area'], 4)}, so nothing to rank it against."
    others = [others[at - 1] for at in analysis.best_first if at]
    better, unsure, worse = ([row for row in others if row["outcome"] == each] for each in (BETTER, UNDECIDED, WORSE))
    best, against = (better or unsure or worse)[0], _name(baseline)
    detail = _detail(best, against, sets, is_share=sets > 1 and analysis.question.has_units)
    if better:
        also = f"; {_names(better[1:])} also {'beats' if len(better) == 2 else 'beat'} {against}" if better[1:] else ""
        return f"{_name(best)} beats {against}: {detail}{also}."
    if not unsure:
        if len(others) == 1:
            return f"{_name(best)} loses to {against}: {detail}."
        return f"{_name(best)}, the best of the other {len(others)}, loses to {against}: {detail}; so do the rest."
    also = f"; {against} beats {_names(worse)}" if worse else ""
    return f"It is undecided whether {_name(best)} beats {against}: {detail}; {_remedy(best, sets)}{also}."


def guide(analysis: Analysis) -> Iterator[str]:
    """Paragraphs."""
    question, sets, many, first = analysis.question, analysis.sets, analysis.is_over_data_sets, analysis.sets[0]
    where = f"from {first.start:,.10g} to" if first.start < first.stop else "at"
    where = " over the labels that all strategies cover" if many else f" {where} {first.stop:,.10g} labels"
    where = where if first.stop > 0 else ""  # a table of final scores has no labels
    where += f", averaged over {len(sets):,} data sets" if many else ""
    yield (
        f"The area is the mean score{where}; "
        f"{'higher' if question.sign < 0 else 'lower'} is better. The label ratio is the labels that the baseline "
        f"needs over those that the strategy needs for the same score, so above 1 is a saving. Intervals are "
        f"{CONFIDENCE}, and not corrected; each p has Holm's correction. Undecided does not mean equal."
    )
    if many and question.has_units:
        yield (
            "Each data set has units of its own, so its errors are divided by the baseline's area there before they "
            "are averaged and tested. A difference of -0.1 is 10% less error. The areas by data set keep their units."
        )
    if len(analysis.summary) == 1:
        return
    if any(each.start <= 1 and each.start < each.stop for each in sets):
        yield (
            "The labels count from 0 or 1. If those are rounds, or leave out an initial set, the label ratio is of "
            "the labels added, and overstates the saving; give the true counts with --labels or --budgets."
        )
    if any((np.abs(np.log(each.densities / each.densities[0])) >= np.log(FINER)).any() for each in sets):
        yield (
            "Some strategies are scored at far more label counts than others, which alone moves areas and label "
            "ratios. An outcome is decided only if it also holds on the counts of the sparser curve."
        )
    yield " ".join(_over_data_sets(analysis) if many else _over_runs(analysis))
    if analysis.summary["data_sets_needed" if many else "seeds_needed"].notna().any():
        yield (
            f"The {'data sets' if many else 'seeds'} to decide are how many in all would find the difference "
            f"{POWER:.0%} of the time, if it and its spread are as measured. That is a rough guide: fix the number "
            "before running more, as stopping at the first win makes false ones."
        )


def _over_runs(analysis: Analysis) -> Iterator[str]:
    summary = analysis.summary
    for kind, rows in summary[1:].groupby("pairing"):
        subject = "Runs" if len(rows) == len(summary) - 1 else f"Runs of {listed(list(rows['strategy']))}"
        yield f"{subject} are {_PAIRINGS[str(kind)]}."
    yield "Each p is from a t test against the baseline, so the others are not tested against each other."
    if single := list(summary["strategy"][summary["runs"] == 1]):
        yield (
            f"One run cannot tell a strategy from luck, so there is no test or interval with {listed(single)}. "
            "If the file holds means, give their deviations with --sd and their number of runs with --seeds."
        )
    if (summary["runs"] == 2).any():
        yield "Two runs say little about the spread: only a huge difference shows, and none can be ruled out."
    if (summary["low"] == summary["high"])[1:].any():
        yield "Some differences are the same in every run; check that the seed changes the run."


def _over_data_sets(analysis: Analysis) -> Iterator[str]:
    yield (
        "The data set is the unit, and its runs are averaged. A win is a better area than the baseline's, by any "
        "amount. Each p and outcome is from Wilcoxon's signed-rank test; the difference is a mean, which data sets "
        f"with large scores can sway. The label ratio is a geometric mean, without the {TRIMMED:.0%} at each end."
    )
    if beyond := analysis.by_data["label_ratio"].isin([0, np.inf]).sum():
        yield f"A ratio beyond what a data set's curves can show counts at that limit ({beyond:,} in all)."
    if test := analysis.friedman:
        yield (
            f"Friedman's test {'finds' if test.p <= ALPHA else 'does not find'} that the ranks differ: "
            f"χ² = {test.chi2:.2f}, F = {test.f:.2f}, p = {test.p:.2g}. Nemenyi's critical difference between mean "
            f"ranks is {test.critical_difference:.2f}, at {ALPHA:.0%}."
        )


def _name(row: Any) -> str:
    return _names([row])


def _names(rows: Sequence[Any]) -> str:
    return listed([row["strategy"] for row in rows], 4)


def _detail(row: Any, baseline: str, sets: int, is_share: bool) -> str:
    size, side = abs(row["difference"]), "higher" if row["difference"] > 0 else "lower"
    size = f"{number(100 * size)}%" if is_share else number(size)
    area = f"its area is {size} {side}" if row["difference"] else "its area is the same"
    if sets > 1:
        area += f" on average, with {row['wins']:,} won and {row['losses']:,} lost of {sets:,} data sets"
    ratio, low, high = row["label_ratio"], row["label_ratio_low"], row["label_ratio_high"]
    if row["outcome"] == UNDECIDED:
        return area
    slower, faster = baseline, _name(row)
    if row["outcome"] == WORSE:
        with np.errstate(divide="ignore"):
            slower, faster, (ratio, low, high) = faster, slower, 1 / np.array([ratio, high, low])
    if np.isnan(ratio):
        return f"{area}, and {slower} needs over {number(low)} times the labels of {faster}" if low > 1 else area
    interval = "" if np.isnan(low) else f" ({CONFIDENCE} interval {number(low)} to {number(high)})"
    return f"{area}, and {slower} needs {number(ratio)} times the labels of {faster}{interval}"


def _remedy(row: Any, sets: int) -> str:
    needed, units = (row["data_sets_needed"], "data sets") if sets > 1 else (row["seeds_needed"], "seeds")
    if np.isnan(needed):
        return "one run cannot show more, so run 5 seeds of each, or for a file of means pass --seeds"
    if np.isinf(needed):
        return f"even {MOST_NEEDED:,} {units} would not decide so small a difference"
    return f"about {needed:,.0f} {units} would decide"
