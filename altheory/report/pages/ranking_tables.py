"""The two tables that a paper needs: areas by data set, and wins."""

import numpy as np

from altheory.core.charts import BEST, Table
from altheory.report.terminal import one_line
from altheory.stats.paired.analysis import Analysis

DIGITS = 4


def files(analysis: Analysis) -> dict[str, bytes]:
    """Each table as LaTeX and CSV, by the name of its file."""
    from altheory.report.extracts import as_csv, as_latex  # It loads Matplotlib, which a ranking in text does without.

    bold, starred = areas(analysis, mark=""), areas(analysis)
    found = {"paper-areas.tex": as_latex("paper-areas", bold), "paper-areas.csv": as_csv(starred)}
    if analysis.is_over_data_sets:
        found |= {"paper-wins.tex": as_latex("paper-wins", wins(analysis)), "paper-wins.csv": as_csv(wins(analysis))}
    return found


def areas(analysis: Analysis, mark: str = " *") -> Table:
    """Data sets by strategies. The best of a row is bold, and has the ``mark`` for where there is no bold."""
    question = analysis.question
    means, spreads, ranks = (
        analysis.by_data[name].to_numpy().reshape(len(analysis.sets), -1) for name in ("area", "sd", "rank")
    )
    names = [one_line(each.name or question.score) for each in analysis.sets]
    cells = [*map(_cells, means.tolist(), spreads.tolist())]
    if analysis.is_over_data_sets:
        ranks = np.vstack([ranks, ranks.mean(axis=0)])
        names.append("mean rank")
        cells.append([f"{each:.2f}" for each in ranks[-1]])
    best = (ranks == ranks.min(axis=1, keepdims=True)).tolist()
    rows = tuple(
        (name, *(text + mark if is_best else text for text, is_best in zip(texts, flags, strict=True)))
        for name, texts, flags in zip(names, cells, best, strict=True)
    )
    spread = " ± standard deviation" if np.isfinite(spreads).any() else ""
    title = (
        f"Areas by data set: mean {one_line(question.score)}{spread}. "
        f"{'Higher' if question.sign < 0 else 'Lower'} is better, and the best is {'starred' if mark else 'bold'}"
    )
    tones = tuple(("", *(BEST if each else "" for each in flags)) for flags in best)
    return Table(title, ("data set", *map(one_line, question.strategies)), rows, tones)


def wins(analysis: Analysis) -> Table:
    names = [*map(one_line, analysis.question.strategies)]
    rows = tuple(
        (names[row], *("" if row == column else str(count) for column, count in enumerate(counts)))
        for row, counts in enumerate(analysis.wins.to_numpy().tolist())
    )
    return Table(f"Wins of the row over the column, in {len(analysis.sets):,} data sets", ("strategy", *names), rows)


def _cells(means: list[float], spreads: list[float]) -> list[str]:
    """A row has one number of decimals."""
    size = int(np.floor(np.log10(max(map(abs, means)) or 1))) + 1
    form = f"z.{max(DIGITS - size, 0)}f" if abs(size) < 8 else f".{DIGITS - 1}e"
    return [
        f"{mean:{form}}" + ("" if np.isnan(spread) else f" ± {spread:{form}}")
        for mean, spread in zip(means, spreads, strict=True)
    ]
