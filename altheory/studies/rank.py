"""``altheory.rank``: which strategy wins, and by how many labels, from curves that exist."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from altheory.core.errors import InputError
from altheory.core.results import Brief
from altheory.core.validation import between, is_held
from altheory.curves.reading import Sources, paths_in, read, title_of
from altheory.curves.reading.options import Options
from altheory.report.pages import ranking, ranking_tables
from altheory.report.pages.ranking_words import answer, guide
from altheory.stats.paired.analysis import Analysis, RankQuestion, analyse
from altheory.studies.rank_input import baseline_first, check_target, comparable
from altheory.studies.result import Result


class Ranking(Result):
    """Printing it gives the ``answer`` and the tables.

    ``summary`` has a row for each strategy, the ``baseline`` first. ``leads`` tests each quarter of the range of
    labels, and ``by_data`` has each data set's areas and ranks. ``wins`` counts the data sets on which each strategy
    beats each other. ``friedman`` is None for one data set. ``notes`` say how the data was read, and what was left out.
    """

    FILES = ("ranking.json", "ranking.csv", "ranking-leads.csv", "ranking-by-data.csv")

    def __init__(self, analysis: Analysis, notes: Sequence[str] = (), source: str = "") -> None:
        self.summary, self.leads, self.by_data = analysis.summary, analysis.leads, analysis.by_data
        self.friedman, self.baseline, self.notes = analysis.friedman, analysis.question.strategies[0], tuple(notes)
        self.wins = analysis.wins
        self.answer, self.analysis, self._source = answer(analysis), analysis, source

    def text(self) -> str:
        return ranking.text(self.analysis)

    def _record(self) -> Mapping[str, object]:
        return {
            "answer": self.answer,
            "baseline": self.baseline,
            "higher_is_better": self.analysis.question.sign < 0,
            "target": self.analysis.question.target,
            "summary": self.summary,
            "leads": self.leads,
            "by_data": self.by_data,
            "wins": self.wins.to_dict("index"),
            "friedman": self.friedman,
            "notes": [*self.notes, *guide(self.analysis)],
        }

    def _report(self) -> Brief:
        return ranking.report(self.analysis, self.notes, self._source)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary, self.leads, self.by_data]

    def _tables_for_a_paper(self) -> dict[str, bytes]:
        return ranking_tables.files(self.analysis)


def rank(
    table: Sources,
    baseline: str | None = None,
    *,
    target: float | None = None,
    reach: str | None = None,
    out: str | Path | None = None,
    **reading: Any,
) -> Ranking:
    """Test each strategy's learning curves against a baseline's, and measure the labels that it saves.

    Parameters
    ----------
    table
        Learning curves: a DataFrame, an array, a file, a folder or a list of files. Runs with the same name are
        paired. With several data sets, each counts once, however many runs it has.
    baseline
        A strategy. By default the one named like "random", or else the first.
    target, reach
        A score in the file's units, and whether the mean curve must stay there, "held", or only touch it, "first".
    out
        A folder for the report.
    **reading
        Which column is what, and how the file is laid out, as for ``fit``. Here ``data`` names the column of data
        sets, and ``seeds`` is the number of runs behind each mean.

    Returns
    -------
    Ranking
        With the ``answer`` in a sentence, and the DataFrames ``summary``, ``leads`` and ``by_data``.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = [
    ...     (name, seed, n, (worth * n) ** -0.5 * (1 + seed / 50))
    ...     for name, worth in [("random", 1), ("margin", 2)]
    ...     for seed in range(5)
    ...     for n in range(10, 201, 5)
    ... ]
    >>> result = rank(pd.DataFrame(rows, columns=["strategy", "seed", "labels", "loss"]))
    >>> result.summary[["strategy", "outcome", "label_ratio"]].round(1).values.tolist()
    [['random', '', 1.0], ['margin', 'better', 2.0]]
    """
    options, held = Options.of(reading, rank, any_score=True), is_held(reach)
    target = None if target is None else between("the target", target, -math.inf, math.inf)
    folder = Ranking.checked_folder(out, paths_in(table))

    records = read(table, options)
    if records.scale is None:
        raise InputError(
            "this is a trial table, of labels by error level, and rank needs scores by labels; "
            "name the score with --accuracy or --error, or use `altheory fit`"
        )
    notes, sign = list(records.notes), -1 if records.scale.kind == "accuracy" else 1
    names = baseline_first(records.curves, baseline, notes)
    sets = comparable(records.curves, names, notes)
    if target is not None:
        check_target(target, sign * records.curves.errors, sign < 0)
    analysis = analyse(sets, RankQuestion(names, sign, target, held, records.scale.name))
    return Ranking(analysis, notes, title_of(table) or "a table").written(folder)
