"""A learner that samples a posterior reports a statistic whose mean is 0 if its sampler mixes."""

import numpy as np
import pandas as pd

from altheory.core.findings import Verdict
from altheory.stats.rates.checks import Checked, t_test
from altheory.stats.rates.intervals import Risk

MIXING = 0.05


def mixing_test(table: pd.DataFrame, family: int) -> Checked | None:
    """That of a dimension which fails, or else of the last. It only withholds, so it is not shared among looks."""
    deepest = table[table["eps"] == table["eps"].min()] if "eps" in table else table
    deepest = deepest.reset_index(drop=True)
    values = pd.to_numeric(deepest["mixing"], errors="coerce").dropna()
    cells = [cell for _, cell in values.groupby(deepest["d"])] if "d" in table else [values]
    risk = Risk(family=10 * family * len(cells))
    usable = [cell.to_numpy(float) for cell in cells if len(cell) > 1 and np.isfinite(cell).all()]
    tests = [t_test("mixing statistic", cell, risk, -MIXING, MIXING) for cell in usable]
    return next((test for test in tests if test.verdict == Verdict.REFUTED), tests[-1] if tests else None)
