"""The bounds that a class's measures imply, and the labels that were taken beside them."""

import math
from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from altheory.bounds import finite_labels
from altheory.bounds.finite_class import TIE, FiniteClass, Witnessed
from altheory.bounds.sources import ELUDER, HEGEDUS, REFINED
from altheory.stats.finite.measures import Measures
from altheory.stats.paired.inference import mean_of

LEARNERS = ("halving", "QBC", "CAL", "passive")
IDENTIFY, APPROACH = "identify", "approach"
COLUMNS = ["goal", "learner", "side", "labels", "formula", "source"]
_DERIVED = "derived"
_HEGEDUS = f"{HEGEDUS.authors}, in {ELUDER.brief}"


def bounds(found: Measures, hypotheses: FiniteClass, target: int, eps: float) -> pd.DataFrame:
    """To identify, they limit the labels on the worst target; to approach the one target, the mean.

    Each takes the end of a bracket that keeps it true.
    """
    size, rho = len(hypotheses.distinct_rows), found.splitting_index
    if size == 1:
        return pd.DataFrame(columns=COLUMNS)
    extended, littlestone = found.extended_teaching_dimension, found.littlestone_dimension
    identify = [
        ("any", "at least", found.vc_dimension.low, "VC", _DERIVED),
        ("any", "at least", littlestone.low, "L", _DERIVED),
        ("any", "at least", finite_labels.by_counting(size), "log₂|H|", _HEGEDUS),
        ("any", "at least", found.teaching_dimension.low, "TD", _DERIVED),
        ("any", "at least", extended.low, "XTD", _DERIVED),
        ("any", "at least", finite_labels.by_splitting(rho.high), "1/ρ", _DERIVED),
        ("best", "at most", extended.high * littlestone.high, "XTD·L", f"{ELUDER.brief}, Theorem 7"),
        ("best", "at most", math.floor(extended.high * math.log2(size)), "XTD·log₂|H|", _HEGEDUS),
        ("halving", "at most", finite_labels.halving_ceiling(size, extended.high), "1 + XTD·ln(|H| − 1)", _DERIVED),
    ]
    splitting = finite_labels.splitting_ceiling(size, rho.low, eps)
    by_theta = finite_labels.cal_by_disagreement(size, found.disagreement_coefficient.high, eps)
    by_star = finite_labels.cal_by_star(size, found.star_number.high, eps)
    distances = hypotheses.distances_from(target)
    nearest = distances.min(where=distances > eps + TIE, initial=math.inf)
    approach = [
        ("best", "at most", splitting, "⌈log₂ 1/ε⌉(1 + ln(pairs)/ρ)", _DERIVED),
        ("CAL", "at most", by_theta, "⌈log₂ 1/ε⌉(1 + 2θ(1 + ln|H|))", _DERIVED),
        ("CAL", "at most", by_star, "1 + s + s·ln⁺(⌈2 ln|H|/ε⌉/s)", f"derived from {REFINED.brief}"),
        ("passive", "at least", 1 / nearest, "1/(the least distance above ε)", _DERIVED),
        ("passive", "at most", finite_labels.passive_ceiling(size, eps), "1 + (1 + ln|H|)/ε", _DERIVED),
    ]
    rows = [*((IDENTIFY, *row) for row in identify), *((APPROACH, *row) for row in approach)]
    return pd.DataFrame(rows, columns=COLUMNS)


def labels_taken(trials: pd.DataFrame) -> pd.DataFrame:
    """Each learner's mean with its 90% interval, and the most in one run. Halving's are exact."""
    rows = []
    for goal in (IDENTIFY, APPROACH):
        for learner in LEARNERS:
            labels = trials["labels"][(trials["goal"] == goal) & (trials["learner"] == learner)].to_numpy()
            estimate = mean_of(labels)
            mean, reach = estimate.mean, 0.0 if learner == "halving" else estimate.margin(0.95)
            rows.append((goal, learner, mean, max(mean - reach, 0.0), mean + reach, int(labels.max())))
    return pd.DataFrame(rows, columns=["goal", "learner", "mean", "low", "high", "most"])


@dataclass(frozen=True, repr=False, eq=False)
class ClassFacts(Measures):
    """Each measure has ``low``, ``high`` and a ``witness``, whose rows are those of ``hypotheses``.

    ``summary`` lists the measures, ``bounds`` what they imply, ``learners`` the labels taken, and ``trials`` each run.
    """

    name: str
    hypotheses: FiniteClass
    target: int
    eps: float
    steps: int
    seed: int
    notes: list[str]
    trials: pd.DataFrame

    @cached_property
    def size(self) -> int:
        """The distinct hypotheses."""
        return len(self.hypotheses.distinct_rows)

    @cached_property
    def summary(self) -> pd.DataFrame:
        rows = [(name, each.low, each.high, each.exact) for name, each in self.measures.items()]
        return pd.DataFrame(rows, columns=["measure", "low", "high", "exact"])

    @cached_property
    def bounds(self) -> pd.DataFrame:
        return bounds(self, self.hypotheses, self.target, self.eps)

    @cached_property
    def learners(self) -> pd.DataFrame:
        return labels_taken(self.trials)

    @property
    def measures(self) -> dict[str, Witnessed]:
        return {each.name: getattr(self, each.name) for each in fields(Measures)}
