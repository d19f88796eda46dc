"""Accuracies, errors and percentages, as errors between 0 and 1; and losses, as they are."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from altheory.core.arrays import Flags, Floats
from altheory.core.errors import InputError, listed
from altheory.curves import Curves
from altheory.curves.reading.columns import Roles, is_bare_metric, is_loss, kind_of
from altheory.io.tables import plain_name

_UNITS = "pass --unit mixed if only the runs that pass 1 are in percent, or --unit percent if all are"


@dataclass(frozen=True)
class ScoreUnit:
    """``whole`` is 1 for fractions, 100 for percentages, and infinite for a loss, which is negated if its ``kind``
    is accuracy. A ``raw`` score keeps the file's units. ``names`` are its columns.
    """

    kind: str
    whole: float
    guessed: bool
    raw: bool = False
    names: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The column's heading, where there is just one."""
        return self.names[0] if len(self.names) == 1 and not self.names[0].startswith("column ") else "score"

    def __str__(self) -> str:
        why = f"; it {'rises' if self.kind == 'accuracy' else 'falls'}, and --score sets it" if self.guessed else ""
        if self.raw:
            return f"the score ({'higher' if self.kind == 'accuracy' else 'lower'} is better{why})"
        if self.whole == math.inf:
            return f"a {'negated ' if self.kind == 'accuracy' else ''}loss (unbounded and unscaled{why})"
        return f"the {self.kind} ({'a fraction' if self.whole == 1 else 'in percent'}{why})"

    def errors(self, scores: Floats) -> Floats:
        if self.raw or self.whole == math.inf:
            return scores if self.kind == "error" else -scores
        # Rounded, so that 1 - 0.85 is 0.15.
        return scores / self.whole if self.kind == "error" else np.round(1 - scores / self.whole, 15)


def is_negated(scores: Floats) -> bool:
    """As scikit-learn's losses are: none above 0, and not only padding."""
    return not (scores > 0).any() and bool(((scores < 0) & (scores != -1)).any())


def find_kind(roles: Roles, points: pd.DataFrame) -> tuple[str, bool]:
    """Whether the scores are an "accuracy", where higher is better, or an "error"; and whether that is a guess."""
    table, names, options = roles.table, roles["score"], roles.options
    flagged = "error" if options.error is not None else "accuracy" if options.accuracy is not None else options.score
    kinds = {kind_of(name, options.any_score) for name in names}
    stated = flagged or (kinds.pop() if len(kinds) == 1 else None)
    if is_negated(points["error"].to_numpy()) and not (flagged and options.any_score):
        stated = None  # A name such as neg_mean_squared_error says nothing of the direction.
    if not stated:
        # More labels help, so a trend of over two standard errors gives the direction.
        if not abs(trend := _trend(points)) > np.clip(2 / np.sqrt(len(points)), 0.1, 0.75):
            raise InputError(
                f"{table.source}: the scores neither rise nor fall clearly; pass --score accuracy or --score error"
            )
        return "accuracy" if trend > 0 else "error", not flagged
    doubtful = [name for name in names if not is_bare_metric(name)]
    if not flagged and doubtful and _trend(points) * (1 if stated == "error" else -1) > 0.5:
        raise InputError(
            f"{table.source}: {listed(doubtful, 2)} is named as an {stated}, but "
            f"{'rises' if stated == 'error' else 'falls'} with the labels; pass --score error if lower is better, "
            "or --score accuracy"
        )
    return stated, False


def _trend(points: pd.DataFrame) -> float:
    """A rank correlation within runs, as the larger data sets may be the harder ones."""
    ranks = points[["error", "labels"]].groupby(points["run"]).rank()
    centred = ranks - ranks.groupby(points["run"]).transform("mean")
    return float(centred.corr().to_numpy()[0, 1]) if len(points) > 2 else 0


def refuse_points(roles: Roles, points: pd.DataFrame, faulty: Flags, fault: str) -> None:
    """Each point has the row and the column of its cell."""
    for row, column in points.loc[faulty, ["row", "column"]].head(1).to_numpy():
        roles.table.refuse(np.arange(len(roles.table)) == row, roles["score"][column], fault)


def as_errors(roles: Roles, points: pd.DataFrame) -> tuple[pd.DataFrame, ScoreUnit]:
    """From points with the file's scores."""
    kind, is_guessed = find_kind(roles, points)
    if roles.options.unit == "mixed":
        unit = np.where(points.groupby("run")["error"].transform("max") > 1, 100, 1)
        points = points.assign(**{name: points[name] / unit for name in ("error", "se") if name in points})
    names = _stated_loss(roles) or roles["score"]
    scale = ScoreUnit(kind, _whole(roles, names, kind, points), is_guessed, roles.options.any_score, (*names,))
    points = points.assign(error=scale.errors(points["error"].to_numpy()))
    if "se" in points and not scale.raw and scale.whole < math.inf:
        points["se"] /= scale.whole
    return points, scale


def _stated_loss(roles: Roles) -> list[str]:
    """As ``compare`` writes it for regression: the column "metric" says that the column "error" holds, say, rmse."""
    stated = [*roles.table.words("metric").categories] if "metric" in roles.free else []
    if roles["score"] != ["error"] or len(stated) != 1 or not is_loss(stated[0]):
        return []
    roles.taken["the score's name"] = ["metric"]
    return stated


def check_units(curves: Curves) -> None:
    """Percentages beside fractions would win or lose by their unit."""
    tops = pd.Series(np.maximum.reduceat(np.abs(curves.errors), curves.first))
    alike = tops.groupby([curves.about[name] for name in curves.conditions] or np.zeros(len(tops)))
    least = alike.transform("min")
    if (large := (least > 0) & (least <= 1) & (tops > np.maximum(1, 10 * least)) & (tops <= 100)).any():
        run = large.argmax()
        raise InputError(
            f"a run of {listed([str(curves.about['strategy'][run])])} reaches {tops[run]:.3g}, as if in percent, and "
            f"another stays within {least[run]:.3g}; {_UNITS}, or --unit loss for a loss"
        )


def _whole(roles: Roles, names: list[str], kind: str, points: pd.DataFrame) -> float:
    """1, 100 or infinity. One stray value does not turn fractions into percentages: most runs must pass 1."""
    table, options = roles.table, roles.options
    scores, refuse = points["error"].to_numpy(), partial(refuse_points, roles, points)
    refuse(np.isinf(scores), "is infinite; correct it, or remove the row")
    if options.any_score and {kind_of(name) for name in names} != {"accuracy"}:
        return 1.0
    if kind == "accuracy" and is_negated(scores):
        return math.inf
    refuse(scores < 0, "is negative, which no accuracy or error is; correct it")
    if options.unit == "loss" and kind == "accuracy":
        raise InputError(f"{table.source}: a loss falls, but this score is one that rises; check --unit and --score")
    if options.unit == "loss" or (kind == "error" and not options.unit and all(map(is_loss, names))):
        return math.inf
    tops = points.groupby("run")["error"].transform("max").to_numpy()
    if any(table.parsed.percent[table.codes(name)].any() for name in names):
        whole = 1.0  # The signs have been applied.
    elif options.unit:
        whole = 100.0 if options.unit == "percent" else 1.0
    else:
        stated = all("%" in name or {"percent", "pct"} & set(plain_name(name).split()) for name in names)
        whole = 100.0 if stated or (np.median(tops) > 1 and (scores > 1).sum() > 1) else 1.0
        if whole == 100 and kind == "error" and not stated and np.median(tops) <= 10 and not all(map(kind_of, names)):
            raise InputError(
                f"{table.source}: {listed(names, 2)} may be an error in percent or a loss; "
                "pass --unit percent or --unit loss"
            )
        if whole == 100 and (stated or np.median(tops) > 10):
            refuse((tops <= 1) & (tops > 0), f"is in a run that never passes 1, among percentages; {_UNITS}")
    remedy = "correct it" if whole == 100 else f"correct it, or {_UNITS}"
    remedy += " (a loss takes --unit loss)" if kind == "error" else ""
    refuse(scores > whole, f"is above {whole:g}, which no accuracy or error is; {remedy}")
    return whole
