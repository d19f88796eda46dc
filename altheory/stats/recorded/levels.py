"""The error levels at which curves are read. The rule sees neither the rate nor any verdict."""

from collections.abc import Sequence

import numpy as np

from altheory.core.arrays import Floats
from altheory.stats.recorded.descents import Descents

LEVELS = 7
HIGHEST = 0.3
# A range this wide can spare its first tenth, where the learner is still starting up.
WIDE = 1e3
# The range waits for this share of runs that are well behind the rest.
STRAGGLERS = 0.05


def choose_levels(groups: Sequence[Descents]) -> Floats:
    """Levels that suit every group, falling. There is only one if the errors do not fall."""
    top = min(np.log(HIGHEST), *(np.quantile(runs.envelope[runs.curves.first], 0.1) for runs in groups))
    depth = min(_safe_depth(top - _ends(runs)) for runs in groups)
    if depth <= 0:
        return np.array([np.exp(top)])
    return _between(groups, top - depth / 10 if depth > np.log(WIDE) else top, top - depth)


def furthest_levels(groups: Sequence[Descents], levels: Floats) -> Floats:
    """From the same top, down to where a typical count can still be told: 85% of the runs get there."""
    bottom = max(np.quantile(_ends(runs), 0.85) for runs in groups)
    return _between(groups, np.log(levels[0]), bottom) if bottom < np.log(levels[-1]) else levels


def _between(groups: Sequence[Descents], top: float, bottom: float) -> Floats:
    kept = [np.exp(bottom)]
    for level in np.exp(np.linspace(bottom, top, LEVELS)[1:]):
        # Two levels between the same recorded points would only measure the interpolation.
        if all(np.mean(runs.crossing(level) < runs.crossing(kept[-1])) >= 0.5 for runs in groups):
            kept.append(level)
    return np.array(kept[::-1])


def _ends(runs: Descents) -> Floats:
    """ln of the deepest level that each run reaches."""
    ends = runs.envelope[runs.cutoff]
    return np.maximum(ends, np.log(runs.resolution)) if runs.resolution else ends


def _safe_depth(depths: Floats) -> float:
    """As deep as the slowest run gets, unless it is far behind.

    The better runs set what is far, so that runs which stall cannot shorten the range until they no longer show.
    """
    median, better, best = np.quantile(depths, [0.5, 0.6, 0.9])
    # From the 60th to the 90th percentile is one standard deviation of a normal law.
    limit = median - np.clip(3 * (best - better), 0.1 * median, 0.5 * median)
    if np.mean(depths < limit) <= STRAGGLERS and depths.min() >= median / 2:
        return float(depths.min())
    return float(limit) if median > 0 else 0.0
