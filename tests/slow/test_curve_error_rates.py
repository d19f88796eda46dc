"""How often recorded curves get each verdict. ``ALTHEORY_REPEATS=200 pytest -s`` on this file prints closer figures."""

import os
from collections import Counter

import numpy as np
import pytest
from learning_curves import logarithmic, record
from scipy import stats

from altheory.curves import Curves
from altheory.stats.rates.question import RateQuestion
from altheory.stats.recorded.evidence import Counting, from_curves
from altheory.stats.recorded.weighing import weigh

REPEATS = int(os.environ.get("ALTHEORY_REPEATS", "20"))
LOG, SQUARE = "log(1/eps)", "1/eps^2"


def power(exponent):
    return lambda depth: 20 * np.exp(exponent * depth)


def log_to(exponent):
    return lambda depth: 50 * depth**exponent


def late_bend(depth):
    return 50 * depth + 3 * np.maximum(depth - 170, 0) ** 2 / 4


DEEP, WIDE = {"deepest": 1e-100}, {"deepest": 1e-4, "geometric": True}
# The truth, how it is recorded, the claim, and the verdict with the least or the most that its share may be.
OFTEN = {
    "the claimed rate": (logarithmic, DEEP, LOG, "tight", "supported"),
    "the claimed rate, with noisy scores": (logarithmic, {"deepest": 1e-12, "wobble": 0.1}, LOG, "tight", "supported"),
    "the claimed power": (power(2), WIDE, SQUARE, "tight", "supported"),
    "log^1.3": (log_to(1.3), DEEP, LOG, "upper", "refuted"),
    "log^2": (log_to(2), DEEP, LOG, "upper", "refuted"),
    "eps^-0.1": (power(0.1), {"deepest": 1e-12}, LOG, "upper", "refuted"),
    "eps^-1.75": (power(1.75), WIDE, SQUARE, "lower", "refuted"),
}
RARELY = {
    "a large offset": (lambda depth: 5000 + 50 * depth, {"deepest": 1e-6}, LOG, "upper", "refuted"),
    "few budgets": (logarithmic, {"deepest": 1e-12, "points": 8, "geometric": True}, LOG, "tight", "refuted"),
    "on the upper margin": (log_to(1.1), DEEP, LOG, "upper", "supported"),
    "on the lower margin": (power(1.9), WIDE, SQUARE, "lower", "supported"),
    "a late bend": (late_bend, DEEP, LOG, "upper", "supported"),
    "30% stalled": (logarithmic, DEEP | {"stalling": 0.3}, LOG, "upper", "supported"),
}


def count(name, truth, recording, rate, bound, verdict):
    def verdict_on(seed):
        rows = record(truth, seed=seed, **recording).rename(columns={"run": "trial"})
        evidence = from_curves(Curves.of(rows.assign(strategy="")), Counting(), means=False)
        weighed = weigh(evidence, RateQuestion(rate, bound))
        return "inconclusive" if weighed.is_withheld else str(weighed.found.verdict)

    tally = Counter(map(verdict_on, range(REPEATS)))
    print(f"\n{name}: {dict(tally)}")
    return tally[verdict]


@pytest.mark.parametrize("name", OFTEN)
def test_the_right_verdict_comes_nine_times_in_ten(name):
    assert count(name, *OFTEN[name]) >= 0.9 * REPEATS


@pytest.mark.parametrize("name", RARELY)
def test_the_wrong_verdict_comes_at_most_once_in_twenty(name):
    # On the margin the rule spends nearly all of its 5%, so a sample of it may pass 5% by chance.
    allowed = stats.binom.ppf(0.95, REPEATS, 0.05) if "margin" in name else 0.05 * REPEATS
    assert count(name, *RARELY[name]) <= allowed
