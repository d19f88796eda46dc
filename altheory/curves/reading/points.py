"""From columns of scores to the points of curves. Long tables, means and matrices all end here."""

import numpy as np
import pandas as pd

from altheory.core.errors import InputError, listed
from altheory.curves.reading.columns import Roles
from altheory.curves.reading.records import Records, join, note_rows, runs_of, without_duplicates
from altheory.curves.reading.scores import as_errors, find_kind, refuse_points
from altheory.curves.reading.settings import as_records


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
    before, after = _ends(points)
    scores = points[~before & ~after] if shape == "matrix" else points
    if scores.empty:
        raise InputError(f"{table.source} holds no score above 0; check the file")
    kind, is_guessed = find_kind(roles, scores)
    # -1 is no score at all, unless others are negative too.
    marks = (points["error"] == -1) & (points["error"][points["error"] != -1].min() >= 0)
    if roles.options.padding is not None:
        padding = (before | after | marks) & roles.options.padding
    elif shape == "matrix":
        padding = _padding_of_matrix(roles, points, kind, before, after)
    else:
        _refuse_padding(roles, points, kind, after, marks)
        padding = marks & False
    if padding.any():
        table.notes.append(f"{table.source}: took 0 or -1 at the ends of runs as padding ({padding.sum():,} cells).")
    if lost := points["run"].nunique() - points["run"][~padding].nunique():
        table.notes.append(f"{table.source}: left out {lost:,} runs that hold nothing but padding.")
    points, scale = as_errors(roles, points[~padding], kind, is_guessed)
    note = f"Read {layout}. {roles.describe({'score': str(scale)})}"
    points = without_duplicates(points.drop(columns=["column", "run"]), roles, "labels")
    return as_records("means" if shape == "means" else "curves", roles, points, note, scale)


def _ends(points: pd.DataFrame) -> tuple["pd.Series[bool]", "pd.Series[bool]"]:
    """The zeros and -1 before a run's first other score, and those after its last."""
    scored = points["labels"].mask(points["error"].isin([0, -1])).groupby(points["run"])
    return ~(points["labels"] >= scored.transform("min")), points["labels"] > scored.transform("max")


def _last_scores(points: pd.DataFrame) -> "pd.Series[float]":
    """For each point, the last score of its run that is not 0 or -1."""
    rising = points.sort_values("labels")
    return rising["error"].mask(rising["error"].isin([0, -1])).groupby(rising["run"]).transform("last")[points.index]


def _refuse_padding(
    roles: Roles, points: pd.DataFrame, kind: str, after: "pd.Series[bool]", marks: "pd.Series[bool]"
) -> None:
    """A long table need not be padded, so zeros are in doubt only after a high accuracy."""
    if roles.options.any_score and not roles.options.shape:
        if kind == "accuracy" and after.any():
            marks = marks | (after & (_last_scores(points) > points["error"].max() / 2))
        fault = "looks like the end of a run that stopped; pass --padding if so, or --no-padding if it is a score"
        refuse_points(roles, points, marks.to_numpy(), fault)


def _padding_of_matrix(
    roles: Roles, points: pd.DataFrame, kind: str, before: "pd.Series[bool]", after: "pd.Series[bool]"
) -> "pd.Series[bool]":
    """The ends of runs are padding, unless a score may start at 0, as F1 does, or an error may have come down to 0."""
    source, zeros = roles.table.source, points["error"] == 0
    leading = (before & zeros).groupby(points["run"]).sum()[~before.groupby(points["run"]).all()]
    if kind == "accuracy" and leading.nunique() > 1:
        raise InputError(f"{source}: some runs start with zeros; pass --no-padding if they are scores, or --padding")
    if kind == "error" and (after & zeros).any():
        # A test set of m points gives errors in steps of 1/m, and reaches 0 from a few such steps.
        ends = _last_scores(points)[after & zeros].groupby(points["run"]).first()
        if ends.median() <= 10 * np.diff(np.unique(points["error"])).min():
            if not (zeros & ~before & ~after).any():  # A run that leaves 0 again shows that it is a score.
                raise InputError(f"{source}: runs end in zeros; pass --no-padding if they are errors, or --padding")
            return before | (after & ~zeros)
    return before | after
