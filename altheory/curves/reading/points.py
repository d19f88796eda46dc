"""From columns of scores to the points of curves. Long tables, means and matrices all end here."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from altheory.core.errors import InputError, listed
from altheory.curves.reading.columns import Roles
from altheory.curves.reading.records import Records, join, note_rows, runs_of, without_duplicates
from altheory.curves.reading.scores import as_errors, find_kind, refuse_points
from altheory.curves.reading.settings import as_records

Marks: TypeAlias = "pd.Series[bool]"


def melted(roles: Roles, rows: pd.DataFrame, **of_columns: list[str]) -> pd.DataFrame:
    """A point for each cell of scores. A column may add to the name of its points' strategy, trial, seed or data."""
    names = roles["score"]
    column, row = np.divmod(np.arange(len(names) * len(rows)), len(rows))
    points = rows.iloc[row].reset_index(drop=True)
    for key, own in of_columns.items():
        added = pd.Categorical(own)[column]
        points[key] = join(pd.Categorical(points[key]), added) if key in points else added
    return points.assign(column=column, error=np.concatenate([*map(roles.table.numbers, names)]))


def as_curves(roles: Roles, points: pd.DataFrame, shape: str, layout: str) -> Records:
    """The ``shape`` is "curves", "means" or "matrix", and its ``layout`` is for the note."""
    table, gaps = roles.table, points["error"].isna()
    if gaps.all():
        raise InputError(f"{table.source}: {listed(roles['score'])} holds no numbers; name another column")
    note_rows(table, points["row"][gaps].to_numpy(), "no score, so the point is left out")
    points = points[~gaps].assign(run=lambda points: runs_of(points))
    if points["error"].isin([0, -1]).any():
        points = _without_padding(roles, points, shape == "matrix")
    points, scale = as_errors(roles, points)
    note = f"Read {layout}. {roles.describe({'score': str(scale)})}"
    points = without_duplicates(points.drop(columns="column"), roles, "labels")
    return as_records("means" if shape == "means" else "curves", roles, points, note, scale)


def _without_padding(roles: Roles, points: pd.DataFrame, is_matrix: bool) -> pd.DataFrame:
    """Zeros and -1 may fill up a run before its first score, or after its last."""
    table, options, scores, runs = roles.table, roles.options, points["error"], points["run"]
    real = scores.mask(scores.isin([0, -1]))
    scored = points["labels"].where(real.notna()).groupby(runs)
    before, after = ~(points["labels"] >= scored.transform("min")), points["labels"] > scored.transform("max")
    last = real.where(points["labels"] == scored.transform("max")).groupby(runs).transform("max")
    marks = (scores == -1) & (not (real < 0).any())  # -1 is no score anywhere, unless others are negative too
    if options.padding is not None:
        padding = (before | after | marks) & options.padding
    elif is_matrix:
        padding = before | after if real.isna().all() else _of_matrix(roles, points, before, after, last)
    else:
        # A long table needs no padding, so zeros are in doubt only after a high accuracy.
        if options.any_score and not options.shape:
            stopped = after & (last > scores.max() / 2) & (find_kind(roles, points)[0] == "accuracy")
            fault = "looks like the end of a run that stopped; pass --padding if so, or --no-padding if it is a score"
            refuse_points(roles, points, (marks | stopped).to_numpy(), fault)
        return points
    if padding.all():
        raise InputError(f"{table.source} holds no score above 0; check the file")
    if padding.any():
        table.notes.append(f"{table.source}: took 0 or -1 at the ends of runs as padding ({padding.sum():,} cells).")
    if lost := runs.nunique() - runs[~padding].nunique():
        table.notes.append(f"{table.source}: left out {lost:,} runs that hold nothing but padding.")
    return points.loc[~padding.to_numpy(bool)]


def _of_matrix(roles: Roles, points: pd.DataFrame, before: Marks, after: Marks, last: "pd.Series[float]") -> Marks:
    """The ends of runs are padding, unless a score may start at 0, as F1 does, or an error may have come down to 0."""
    source, zeros, runs = roles.table.source, points["error"] == 0, points["run"]
    if find_kind(roles, points[~before & ~after])[0] == "accuracy":
        if (before & zeros)[last.notna()].groupby(runs).sum().nunique() > 1:
            raise InputError(f"{source}: some runs start with zeros; pass --no-padding for scores of 0, or --padding")
    # A test set of m points gives errors in steps of 1/m, and reaches 0 from a few such steps.
    elif last[after & zeros].groupby(runs).first().median() <= 10 * np.diff(np.unique(points["error"])).min():
        if not (zeros & ~before & ~after).any():  # A run that leaves 0 again shows that it is a score.
            raise InputError(f"{source}: runs end in zeros; pass --no-padding for errors of 0, or --padding")
        return before | (after & ~zeros)
    return before | after
