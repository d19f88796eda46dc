"""CAL's labels, by its disagreement coefficient c.

On the sphere c follows d. On arcs of the circle the VC dimension stands still, and c follows the target's mass.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from altheory.bounds import cal
from altheory.bounds.disagreement import interval_coefficient, sphere_coefficient
from altheory.driver import Finding, Lab, claim, staged_scaling
from altheory.experiments.cal import GRID, PERCEPTRON, deep
from altheory.experiments.version_space import perceptron_held_to

MASSES = (2**-6, 2**-8, 2**-10)
LEVELS = (1e-5, 1e-9, 1e-13)
DELTAS = (1 / 2, 1 / 8, 1 / 128)
BATCH = 1600


def quantiles(table: pd.DataFrame, deltas: Iterable[float], batch: int) -> pd.DataFrame:
    """CAL is not told δ. Each row is the count within which a share 1 - δ of a batch of trials arrives."""
    table = table[table.trial < (table.trial.max() + 1) // batch * batch]
    batches = table.groupby(["d", table.trial // batch, "eps"])
    arrived = batches.reached.all()
    rows = [
        pd.DataFrame({"labels": batches.labels.quantile(1 - delta), "reached": arrived, "delta": delta})
        for delta in deltas
    ]
    return pd.concat(rows).reset_index()


def arcs(lab: Lab) -> pd.DataFrame:
    """One mass at a time, since a table has up to three million rows."""

    def at(mass: float) -> pd.DataFrame:
        table = lab.simulate("arc-cal", 2, LEVELS, BATCH * lab.pick(175, 300), problem_params={"mass": mass})
        return quantiles(table, DELTAS, BATCH).assign(c=interval_coefficient(mass))

    return pd.concat(map(at, MASSES), ignore_index=True)


def on_arcs(lab: Lab, rate: str, along: str | None = None, bound: str | None = None) -> Finding:
    name = f"CAL on arcs, along {along or 'c, δ and ε'}"
    theorem = replace(cal.DISAGREEMENT, requires=("noiseless",))
    return staged_scaling(lab, name, arcs, theorem, rate=rate, along=along, bound=bound)


def divided(lab: Lab) -> pd.DataFrame:
    table = GRID.along_d(lab)
    return table.assign(labels=table.labels / table.d.map(sphere_coefficient))


@claim(cal.DISAGREEMENT)
def disagreement(lab: Lab) -> Iterator[Finding]:
    yield staged_scaling(lab, "CAL, along ε", deep, cal.DISAGREEMENT, along="eps")
    yield staged_scaling(lab, "CAL, along ε at each d", GRID.along_eps, cal.DISAGREEMENT, along="eps")
    rest = "(d*log(sqrt(6.283*d))+log(log(1/eps)/delta))*log(1/eps)"
    yield staged_scaling(
        lab, "CAL's labels over the exact coefficient, along d", divided, cal.DISAGREEMENT, rate=rest, along="d"
    )
    yield on_arcs(lab, cal.RATE_IN_THE_COEFFICIENT)


@disagreement.control(PERCEPTRON)
def _(lab: Lab) -> Finding:
    return perceptron_held_to(lab, cal.DISAGREEMENT)


@disagreement.control("The false bound with a coefficient that does not grow")
def _(lab: Lab) -> Finding:
    rate = "(d+log(log(1/eps)/delta))*log(1/eps)"
    return staged_scaling(lab, "CAL, along d", GRID.along_d, cal.DISAGREEMENT, rate=rate, along="d")


disagreement.false_rate("d^1.5*log(1/eps)^0.74", deep, along="eps")
disagreement.false_rate("d^1.15*log(1/eps)", GRID.along_d, along="d")
disagreement.false_rate("d^1.5*log(d)+log(1/eps)", GRID.along_eps)

for name, rate, along, bound in [
    ("O(c^0.75) for the coefficient", "c^0.75*log(1/delta)*log(1/eps)", "c", "upper"),
    ("O(log(1/δ)^0.4) for the confidence", "c*log(1/delta)^0.4*log(1/eps)", "delta", "upper"),
    ("O(c + log 1/δ) for their product", "(c+log(1/delta))*log(1/eps)", None, "upper"),
    # On arcs the search for a first positive point is paid once, and not at every level.
    ("Ω(c·log 1/ε)", "c*log(1/eps)+log(1/delta)", None, "lower"),
    ("Ω(log 1/δ·log 1/ε)", "c+log(1/delta)*log(1/eps)", None, "lower"),
]:
    disagreement.control(f"On arcs, the false rate {name}")(partial(on_arcs, rate=rate, along=along, bound=bound))
