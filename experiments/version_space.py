"""What the drivers of CAL, query by committee and passive learning share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from altheory.bounds import Theorem
from altheory.driver import Finding, Lab, in_stages, scaling, staged_scaling
from altheory.problems import Floats


@dataclass(frozen=True)
class SweepPlan:
    """One sweep of d and ε for all the claims of a learner, with a level at every half of a decade.

    ``decades`` are the three levels that the test along ε reads, as powers of 1/10. ``trials`` has a number for each
    d, since a trial in few dimensions is cheap but tells less. Each is a pair, for the quick and the full profile.
    """

    learner: str
    decades: tuple[tuple[float, float, float], tuple[float, float, float]]
    trials: tuple[Mapping[int, int], Mapping[int, int]]

    def table(self, lab: Lab) -> pd.DataFrame:
        first, _, last = lab.pick(*self.decades)
        levels = 10.0 ** -np.arange(first, last + 0.25, 0.5)
        tables = [lab.simulate(self.learner, d, levels, n) for d, n in lab.pick(*self.trials).items()]
        return pd.concat(tables, ignore_index=True)

    def along_eps(self, lab: Lab) -> pd.DataFrame:
        table = self.table(lab)
        return table[np.isin(np.round(-np.log10(table.eps), 1), lab.pick(*self.decades))]

    def along_d(self, lab: Lab) -> pd.DataFrame:
        return in_halves(self.table(lab))

    def findings(self, lab: Lab, name: str, theorem: Theorem) -> Iterator[Finding]:
        """The gate gets its precise constant from the learner's deep sweep, where a trial is far cheaper."""
        test = partial(staged_scaling, lab, theorem=theorem, precise_constant=False)
        yield test(f"{name}, along ε at each d", self.along_eps, along="eps")
        yield test(f"{name}, along d at both ends of ε", self.along_d, along="d")


def in_halves(table: pd.DataFrame) -> pd.DataFrame:
    """Two rows for each trial: its mean counts over the shallower half of the levels, and over the deeper half.

    The samples at one level hang on the last few labels, so they are no steadier at depth; their mean is. They
    are weighted by ε, so that the deepest level does not swamp the rest.
    """
    deep = (table.eps <= np.median(table.eps.unique())).rename("deep")
    weighted = table.assign(eps=np.log(table.eps), samples=table.samples * table.eps)
    rows = weighted.groupby(["d", "trial", deep])
    means = rows.mean(numeric_only=True).assign(reached=rows.reached.all()).reset_index().drop(columns="deep")
    means.attrs = table.attrs
    middle = np.exp(means.eps)
    return means.assign(eps=middle, samples=means.samples / middle)


def rise(table: pd.DataFrame, values: "pd.Series[float]") -> Floats:
    """For each trial in one dimension, the change in ``values`` from the first level to the last."""
    by_trial = values.groupby(table.trial)
    arrived = table.reached.groupby(table.trial).all()
    return np.where(arrived, by_trial.last() - by_trial.first(), np.nan)


def ratio_of_means(top: Floats, bottom: Floats) -> Floats:
    """Values with the mean and the standard error of mean(top)/mean(bottom). Each trial's own ratio is biased."""
    ratio = top.mean() / bottom.mean()
    return np.asarray(ratio + (top - ratio * bottom) / bottom.mean())


def estimate(test: Finding) -> float:
    """What a test of one constant measured, if anything."""
    return test.measures[0].interval.estimate if test.measures else np.nan


@in_stages
def perceptron_held_to(lab: Lab, theorem: Theorem) -> Finding:
    """A control along ε for any of the counts: it asks for every label, and all its counts are powers of 1/ε."""
    table = lab.simulate("perceptron", 10, np.geomspace(1e-1, 1e-2, 5), 100)
    return scaling("The Perceptron", table, theorem, along="eps")
