"""The test of a theorem's rate, and its leading constant."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from altheory.bounds import Theorem
from altheory.core.errors import InputError
from altheory.core.findings import Finding, Verdict
from altheory.core.looks import part_of_this_look
from altheory.report.verdicts import worded
from altheory.stats.rates.intervals import SUITE_FAMILY, Risk
from altheory.stats.rates.scaling import Limits, assess


def scaling(
    name: str,
    table: pd.DataFrame,
    theorem: Theorem,
    *,
    rate: str | None = None,
    bound: str | None = None,
    count: str | None = None,
    statistic: str | float = "typical",
    exact: bool = False,
    along: str | None = None,
    margin: float | None = None,
    limit: Limits | None = None,
) -> Finding:
    """Hold the theorem's quantity to its rate and direction, or to another ``rate``, ``bound`` or ``count``.

    The test runs along every variable of the rate that the table varies, or ``along`` one. The driver's
    budget is taken to be generous, so trials that do not arrive count against an upper bound.
    ``statistic``, ``exact`` and a column ``success`` are as in ``fit``.
    """
    if unmet := [trait for trait in theorem.requires if trait not in table.attrs.get("traits", [trait])]:
        reason = f"The theorem assumes a problem that is {' and '.join(unmet)}, and this one is not."
        return Finding(name=name, verdict=Verdict.NOT_APPLICABLE, reason=reason)
    rate = rate or theorem.rate
    if rate is None:
        raise InputError(f"{theorem.id} has no rate to test; give the theorem one, or pass rate=")
    found = assess(
        table,
        rate,
        bound or theorem.direction,
        count=count or theorem.quantity,
        statistic=statistic,
        exact=exact,
        along=[along] if along else (),
        settings=[each for each in table.attrs.get("varied", ()) if each in table],
        margin=margin,
        limit=limit,
        generous_budget=True,
        risk=Risk(part_of_this_look(), SUITE_FAMILY),
    )
    return worded(found, name)


def per_log(table: pd.DataFrame, count: str = "labels") -> pd.Series:
    """Each trial's count for a unit of ln 1/ε, from the first level to the last; NaN if it did not arrive."""
    counts = table.assign(**{count: table[count].where(table["reached"])}).pivot(index="trial", columns="eps")[count]
    deepest, shallowest = table["eps"].min(), table["eps"].max()
    return pd.Series(counts[deepest] - counts[shallowest]) / math.log(shallowest / deepest)


def by_confidence(table: pd.DataFrame, deltas: Sequence[float], count: str = "labels") -> pd.DataFrame:
    """A table along δ, for a learner that is not told δ, from trials in one dimension.

    The largest count of 1/δ trials lies near their 1 - δ quantile, so each such batch becomes one row. No trial
    serves twice, and every δ gets as many batches.
    """
    sizes = [round(1 / delta) for delta in deltas]
    batches = table["trial"].nunique() // sum(sizes)
    delta_of_batch = np.repeat(deltas, batches)
    batch_of_trial = np.repeat(np.arange(len(delta_of_batch)), np.repeat(sizes, batches))
    used = table[table["trial"] < len(batch_of_trial)]
    rows = used.assign(trial=batch_of_trial[used["trial"]]).groupby(["d", "trial", "eps"], as_index=False)
    slowest = rows.agg(**{count: (count, "max")}, reached=("reached", "all"))
    slowest.attrs = table.attrs
    return slowest.assign(delta=delta_of_batch[slowest["trial"]])
