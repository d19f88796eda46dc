"""Curves that stop improving, which the levels above the stop cannot show."""

import numpy as np
from numpy.typing import NDArray

from altheory.stats.recorded.descents import Descents

# Slopes of ln error on ln labels. Even 1/eps^4 labels give 0.25, and no rate of interest gives 0.05.
SLOW, STILL = 0.25, 0.05


def plateau(runs: Descents, sure: bool) -> float | None:
    """The error at which the runs flatten, over their last half or their last fifth, if they do.

    To be ``sure`` takes three standard errors.
    """
    final = float(np.median(runs.errors[runs.progress >= 0.9])) if (runs.progress > 0).any() else 0.0
    if final <= runs.resolution:
        return None
    for share in (0.5, 0.2):
        late = _last(runs, share)
        before, after = (-runs.regress(runs.log_labels, part & (runs.curves.labels > 0))[0] for part in (~late, late))
        before, after = before[np.isfinite(before)], after[np.isfinite(after)]
        if not len(before) or not len(after):
            continue
        # The mean, since a learner that improves in rare jumps is flat in most runs.
        doubt = 3 * after.std() / np.sqrt(len(after)) if sure else 0
        if after.mean() + doubt < np.clip(before.mean() / 2, STILL, SLOW):
            return final
    return None


def stalled(runs: Descents) -> NDArray[np.bool_]:
    """The runs that fall at under a tenth of the typical pace over their last third, if the rest fall steadily."""
    paces = -np.nan_to_num(runs.regress(runs.progress, _last(runs, 1 / 3))[0])
    typical, better, best = np.quantile(paces, [0.5, 0.6, 0.9])
    steady = typical > 3 * (best - better)
    return np.asarray(steady & (paces < typical / 10) & (runs.errors[runs.curves.last] > runs.resolution))


def _last(runs: Descents, share: float) -> NDArray[np.bool_]:
    """That share of each run's labels, and at least three points."""
    return np.asarray(
        (runs.progress >= 1 - share) | (np.arange(len(runs.curves.run)) > runs.curves.last[runs.curves.run] - 3)
    )
