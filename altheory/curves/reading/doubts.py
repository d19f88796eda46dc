"""Signs that a table does not mean what its headings suggest."""

import numpy as np
import pandas as pd

from altheory.core.arrays import Flags, Floats
from altheory.core.errors import InputError, listed
from altheory.curves.reading.columns import Roles
from altheory.io.tables.grid import Integers


def refuse_countdown(roles: Roles, rows: pd.DataFrame) -> None:
    """A budget that is left, or a pool that shrinks, would turn every curve round."""
    table = roles.table
    for counter in filter(table.is_numeric, roles.candidates("counter")):
        rounds = table.parsed.values[table.codes(counter)][rows["row"]]
        steps = rows.assign(round=rounds).groupby(["strategy", "trial"], observed=True)[["round", "labels"]].diff()
        moves = (steps["round"] * steps["labels"]).dropna()
        if len(moves) and (moves < 0).mean() > 0.75:
            raise InputError(
                f"{table.source}: {listed(roles['count'])} falls as {listed([counter])} rises, so it may count what "
                "is left; name the labels used with --labels, even if it is this column"
            )


def looks_like_padding(scores: Floats, runs: Integers, labels: Floats, kind: str) -> Flags:
    """-1 where no other score is negative; and zeros that end a run whose score, the higher the better, was high."""
    if scores[scores != -1].min(initial=0) < 0:
        return np.zeros(len(scores), bool)
    padding = scores == -1
    if kind == "accuracy" and (scores == 0).any():
        ends = pd.Series(labels).where(scores > 0).groupby(runs).transform("max").to_numpy()
        last = pd.Series(scores).where(labels == ends).groupby(runs).transform("max").to_numpy()
        padding |= (labels > ends) & (last > scores.max() / 2)
    return np.asarray(padding)
