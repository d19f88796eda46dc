"""A curve as recorded and as forecast, and the two questions that are asked of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.stats.forecasting.means import MeanCurve
from altheory.stats.forecasting.model import ACTIVE_REACH, HORIZONS, REACH, describe, first_crossing, fitted

# The published errors have four decimals.
FINEST = 1e-4
# Times the recorded labels, where nothing else is asked.
USUAL_REACH = 4


@dataclass(frozen=True)
class Outlook:
    """``later`` has the best, the median and the worst error at each horizon.

    A ``strange`` curve is unlike any that was fitted on.
    """

    curve: MeanCurve
    later: Floats
    strange: bool

    @property
    def ahead(self) -> Floats:
        return np.asarray(self.curve.labels[-1] * 2**HORIZONS)

    @property
    def reach(self) -> float:
        return min(float(REACH * self.curve.labels[-1]), self.curve.pool)

    @property
    def recorded(self) -> Floats:
        """As ``later``, at the recorded labels."""
        errors, margin = self.curve.errors, self.curve.margin
        ceiling = np.inf if self.curve.scale.unbounded else 1
        return np.array([np.maximum(errors - margin, 0), errors, np.minimum(errors + margin, ceiling)])

    def score_at(self, labels: float) -> tuple[float, float, float]:
        """The estimate, and the two ends of its interval, as scores."""
        known, lines = (
            (self.ahead, self.later) if labels > self.curve.labels[-1] else (self.curve.labels, self.recorded)
        )
        best, median, worst = self.curve.score(np.array([np.interp(np.log(labels), np.log(known), y) for y in lines]))
        return median, min(best, worst), max(best, worst)

    def labels_for(self, score: float) -> tuple[float, float, float]:
        """The estimate, and the two ends of its interval. What does not arrive within the reach is infinite.

        The low end is the reach itself then: nothing is known of what lies beyond.
        """
        recorded = np.where(np.isnan(self.recorded), self.curve.errors, self.recorded)
        # A level that the record dips to and leaves again has not been reached.
        held = np.maximum.accumulate(recorded[:, ::-1], axis=1)[:, ::-1]
        # The first horizon's forecast holds from just after the record, as it does in ``score_at``.
        labels = np.concatenate([self.curve.labels, self.curve.labels[-1:] * (1 + 1e-9), self.ahead])
        lines = np.hstack([held, self.later[:, :1], self.later])
        soonest, median, latest = (first_crossing(labels, line, self.curve.error(score)) for line in lines)
        median, latest = (np.inf if each > self.curve.pool else each for each in (median, latest))
        return median, min(soonest, self.reach), latest


def look_ahead(curves: Sequence[MeanCurve]) -> list[Outlook]:
    model = fitted()
    features = np.array([describe(curve.labels, np.minimum(curve.errors, 1)) for curve in curves])
    beyond = np.abs(features - np.clip(features, *model.limits)) / model.spread
    later = model.errors(features).swapaxes(0, 1)
    too_fine = np.array([0 < curve.errors[-1] < FINEST for curve in curves])
    return list(map(Outlook, curves, later, ((beyond.max(axis=1) > 0.25) | too_fine).tolist()))


def answers(
    curves: Sequence[MeanCurve], outlooks: Mapping[str, Outlook], at: float | None, target: float | None
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each curve, NaN if it has no outlook; and those that go further than active curves were measured."""
    rows, far = [], []
    for curve in curves:
        asked = target if target is not None else at or min(USUAL_REACH * curve.labels[-1:].sum(), curve.pool)
        answer = (np.nan,) * 3
        if outlook := outlooks.get(curve.name):
            answer = outlook.score_at(asked) if target is None else outlook.labels_for(asked)
            if ACTIVE_REACH < (asked if target is None else answer[0]) / curve.labels[-1] <= REACH:
                far.append(curve.name)
        rows.append((curve.name, asked, *answer))
    question = "labels" if target is None else "score"
    return pd.DataFrame(rows, columns=["strategy", question, "estimate", "low", "high"]), far
