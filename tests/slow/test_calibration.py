"""The error rates of the verdict rule, on synthetic curves whose truth is known.

`pytest tests/slow/test_calibration.py -s` prints the measured rates. ALTHEORY_REPEATS sets the number of tables.
"""

import os
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
from synthetic import judge

import altheory
from altheory.stats.rates.stages import LOOKS, until_decided

REPEATS = int(os.environ.get("ALTHEORY_REPEATS", 100))
DEEP, SHALLOW, POWERS = np.logspace(-6, -100, 7), np.logspace(-2, -6, 7), np.logspace(-1, -3, 7)
LOG = "log(1/eps)"


def synthetic(rng, levels, curve, trials=100, stalled=0.0):
    """Each trial has its own factor, so its levels are correlated, and each increment has 10% noise."""
    increments = np.diff(curve, prepend=0) * rng.lognormal(0, 0.1, (trials, len(levels)))
    labels = increments.cumsum(axis=1) * rng.lognormal(0, 0.1, (trials, 1))
    stops = np.where(rng.random(trials) < stalled, rng.integers(1, len(levels), trials), len(levels))
    reached = np.arange(len(levels)) < stops[:, None]
    return pd.DataFrame(
        {
            "trial": np.repeat(np.arange(trials), len(levels)),
            "eps": np.tile(levels, trials),
            "labels": np.where(reached, labels, 10 * curve[-1]).ravel(),
            "reached": reached.ravel(),
        }
    )


def log(levels):
    return np.log(1 / levels)


def bent(last):
    """Logarithmic, until the last increments are half as large again and more."""
    increments = np.diff(log(DEEP), prepend=0)
    increments[-last:] *= 1.5 ** np.arange(1, last + 1)
    return increments.cumsum()


# name: levels, true curve, options, rate, bound, verdict counted, least share, most share
CASES = {
    "the claimed rate": (DEEP, log(DEEP), {}, LOG, "tight", "supported", 0.9, 1),
    "a large offset": (SHALLOW, 100 + log(SHALLOW), {}, LOG, "upper", "refuted", 0, 0.05),
    "on the upper margin": (DEEP, log(DEEP) ** 1.1, {}, LOG, "upper", "supported", 0, 0.05),
    "on the lower margin": (POWERS, POWERS**-1.9, {}, "1/eps^2", "lower", "supported", 0, 0.05),
    "on the margin, not refuted": (DEEP, log(DEEP) ** 1.1, {}, LOG, "upper", "refuted", 0, 0.05),
    "on the margin, 10 trials": (POWERS, POWERS**-1.9, {"trials": 10}, "1/eps^2", "lower", "supported", 0, 0.05),
    "log^1.3": (DEEP, log(DEEP) ** 1.3, {}, LOG, "upper", "refuted", 0.9, 1),
    "log^2": (DEEP, log(DEEP) ** 2, {}, LOG, "upper", "refuted", 0.9, 1),
    "eps^-0.1": (DEEP, DEEP**-0.1, {}, LOG, "upper", "refuted", 0.9, 1),
    "eps^-0.1, shallow": (SHALLOW, SHALLOW**-0.1, {}, LOG, "upper", "refuted", 0.9, 1),
    "eps^-1.75": (POWERS, POWERS**-1.75, {}, "1/eps^2", "lower", "refuted", 0.9, 1),
    "a bend in the last level": (DEEP, bent(1), {}, LOG, "upper", "supported", 0, 0.05),
    "a bend in the last two": (DEEP, bent(2), {}, LOG, "upper", "supported", 0, 0.05),
    "30% stalled": (DEEP, log(DEEP), {"stalled": 0.3}, LOG, "upper", "supported", 0, 0.05),
}


def at_once(draw, rate, bound, trials):
    return altheory.fit(draw(trials), rate, bound)


def in_stages(draw, rate, bound, trials):
    table = draw(LOOKS[-1].trials(trials))
    return until_decided(
        lambda look: judge(table[table.trial < look.trials(trials)], rate, bound, risk=look.risk), gated=False
    )


@pytest.mark.parametrize("rule", [at_once, in_stages])
@pytest.mark.parametrize("case", CASES)
def test_error_rate(case, rule):
    levels, curve, options, rate, bound, verdict, least, most = CASES[case]
    rng = np.random.default_rng(list(CASES).index(case))
    draw = partial(synthetic, rng, levels, curve, stalled=options.get("stalled", 0))
    verdicts = Counter(str(rule(draw, rate, bound, options.get("trials", 100)).verdict) for _ in range(REPEATS))
    print(f"\n{case}, {rule.__name__}: {verdict} {verdicts[verdict] / REPEATS:.1%} of {REPEATS}; {dict(verdicts)}")
    assert least <= verdicts[verdict] / REPEATS <= most


@pytest.mark.parametrize("power", [1, 1.1, 1.3])
def test_units_and_row_order_change_nothing(power):
    table = synthetic(np.random.default_rng(0), DEEP, log(DEEP) ** power)
    plain = altheory.fit(table, LOG)
    for other in (table.assign(labels=table.labels * 1e-5), table.assign(labels=table.labels * 1e5), table[::-1]):
        result = altheory.fit(other.sample(frac=1, random_state=1), LOG)
        assert result.verdict == plain.verdict
        for field in ("estimate", "low", "high"):
            assert getattr(result.axes["eps"], field) == pytest.approx(getattr(plain.axes["eps"], field))
