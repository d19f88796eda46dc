"""A user's claim about a rate, as ``fit`` and ``assert_scaling`` carry it to each table."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from altheory.stats.rates.scaling import Assessment, Limits, assess


@dataclass(frozen=True)
class RateQuestion:
    rate: str
    bound: str = "upper"
    margin: float | None = None
    limit: Limits | None = None
    count: str = "labels"
    statistic: str | float = "typical"
    exact: bool = False

    def assess(self, table: pd.DataFrame, **design: Any) -> Assessment:
        """``design`` has the other keywords of ``assess``, which say how the trials were run."""
        return assess(table, **vars(self), **design)
