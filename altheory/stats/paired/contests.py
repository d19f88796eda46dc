"""Settings head to head: which leads, and whether fresh trials bear that out.

The leader of many is lucky in the trials that chose it, so only the fresh ones can confirm it.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.stats.paired.inference import ALPHA, BETTER, UNDECIDED, WORSE, corrected, mean_interval, paired_p
from altheory.stats.paired.races import Race

STANDING_COLUMNS = ["data", "learner", "measure", "eps", "mean", "low", "high", "reached", "trials", "share"]
DUEL_COLUMNS = ["data", "learner", "rival", "arrivals_gained", "saved", "p_adjusted", "outcome"]
AnyRace = TypeVar("AnyRace", bound=Race, covariant=True)


@dataclass(frozen=True)
class Contest(Generic[AnyRace]):
    """The race that chose the leader, and the one on fresh seeds."""

    search: AnyRace
    fresh: AnyRace | None

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """Every pair, with the baseline second."""
        baseline, *contenders = self.search.learners
        return duels(self.search, itertools.combinations([*contenders, baseline], 2))

    @cached_property
    def confirmation(self) -> pd.DataFrame:
        if self.fresh is None or (best := leader(self.search)) is None:
            return duels(self.search, [])
        return duels(self.fresh, ((best, rival) for rival in self.fresh.learners if rival != best))

    @property
    def unbeaten(self) -> list[str]:
        """The contenders that the leader did not beat on fresh seeds."""
        beaten = set(self.confirmation.loc[self.confirmation["outcome"] == BETTER, "rival"])
        return [each for each in self.search.learners[1:] if each not in {leader(self.search), *beaten}]

    @property
    def is_confirmed(self) -> bool:
        return not self.confirmation.empty and not self.unbeaten


def costs(race: Race) -> pd.DataFrame:
    """Trials by learners: the mean error on data, or else the labels to the deepest level, NaN if not reached."""
    deepest = np.where(race.reached, race.labels, np.nan)[..., -1]
    return pd.DataFrame((deepest if race.errors is None else race.areas()).T, columns=list(race.learners))


def leader(race: Race) -> str | None:
    """The most arrivals, and then the least cost."""
    cost = costs(race)
    arriving = [each for each in race.learners[1:] if cost[each].count()]
    return min(arriving, key=lambda each: (-cost[each].count(), cost[each].mean()), default=None)


def standings(race: Race) -> pd.DataFrame:
    """Labels are those of the trials that arrive. No cap stands in for the rest."""

    def row(learner: str, measure: str, eps: float, values: Floats) -> tuple[Any, ...]:
        arrived = values[~np.isnan(values)]
        mean = mean_interval(arrived) if len(arrived) else [np.nan] * 3
        return race.name, learner, measure, eps, *mean, len(arrived), len(values), len(arrived) / len(values)

    rows = [] if race.errors is None else [row(str(n), "error", np.nan, c.to_numpy()) for n, c in costs(race).items()]
    for name, labels in zip(race.learners, np.where(race.reached, race.labels, np.nan), strict=True):
        rows += [row(name, "labels", eps, labels[:, at]) for at, eps in enumerate(race.levels)]
    return pd.DataFrame(rows, columns=STANDING_COLUMNS)


def duels(race: Race, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """Each pair is tested on its arrivals, and on its costs where both arrive, with Holm's correction over all."""
    pairs, cost = list(pairs), costs(race)
    tests = np.array([_duel(cost[learner], cost[rival]) for learner, rival in pairs]).reshape(-1, 4)
    gained, saved = tests[:, 0], tests[:, 1]
    p = corrected(tests[:, 2:].ravel(), tests[:, :2].ravel())[0].reshape(-1, 2)
    by_arrivals = p[:, 0] <= ALPHA
    # To be quicker only where it arrives, and to arrive less often, is a trade and no win.
    by_cost = (p[:, 1] <= ALPHA) & (gained * saved >= 0)
    side = np.select([by_arrivals, by_cost], [gained, saved], 0)
    shown = np.select([by_arrivals, by_cost], [p[:, 0], p[:, 1]], np.where(np.isnan(p[:, 0]), p[:, 1], p[:, 0]))
    outcomes = np.select([side > 0, side < 0], [BETTER, WORSE], UNDECIDED)
    rows = zip(pairs, gained.astype(int), saved, shown, outcomes.tolist(), strict=True)
    return pd.DataFrame([(race.name, *pair, *rest) for pair, *rest in rows], columns=DUEL_COLUMNS)


def _duel(mine: pd.Series, theirs: pd.Series) -> tuple[int, float, float, float]:
    """Arrivals gained, cost saved, and the p of each: McNemar's exact test, and a paired t test."""
    from statsmodels.stats.contingency_tables import mcnemar

    won, lost = int((mine.notna() & theirs.isna()).sum()), int((mine.isna() & theirs.notna()).sum())
    saved = (theirs - mine).dropna()
    on_arrivals = float(mcnemar([[0, won], [lost, 0]], exact=True).pvalue) if won + lost else np.nan
    return won - lost, saved.mean(), on_arrivals, paired_p(saved.to_numpy()) if len(saved) > 1 else np.nan
