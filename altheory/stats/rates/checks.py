"""Tests of a probability and of a mean against their limits."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from altheory.core.arrays import Floats
from altheory.core.findings import Interval, Measure, Verdict
from altheory.stats.rates.intervals import Risk


@dataclass(frozen=True)
class Checked:
    """A ``measure`` from so many ``cases``. A share also has its ``successes``."""

    verdict: Verdict
    measure: Measure
    cases: int
    successes: int | None = None


def binomial_test(
    name: str, successes: int, trials: int, risk: Risk, at_least: float | None = None, at_most: float | None = None
) -> Checked:
    """Exact, with Clopper and Pearson's interval."""

    def interval(level: float) -> Interval:
        failures = trials - successes
        low = special.betaincinv(successes, failures + 1, level) if successes else 0
        high = special.betainccinv(successes + 1, failures, level) if failures else 1
        return Interval(successes / trials, float(low), float(high))

    measure = Measure(name, interval(risk.support), at_least, at_most)
    return Checked(_verdict(measure, interval(risk.refutation)), measure, trials, successes)


def t_test(name: str, sample: Floats, risk: Risk, at_least: float | None, at_most: float | None) -> Checked:
    centre, error = float(sample.mean()), float(sample.std(ddof=1) / np.sqrt(len(sample)))

    def interval(level: float) -> Interval:
        reach = error * float(special.stdtrit(len(sample) - 1, 1 - level))
        return Interval(centre, centre - reach, centre + reach)

    measure = Measure(name, interval(risk.support), at_least, at_most)
    return Checked(_verdict(measure, interval(risk.refutation)), measure, len(sample))


def against_limits(seen: Interval, strict: Interval, least: float, most: float) -> Verdict:
    """``seen`` is at the level of a support, and ``strict`` at that of a refutation."""
    if least <= seen.low and seen.high <= most:
        return Verdict.SUPPORTED
    return Verdict.REFUTED if strict.high < least or most < strict.low else Verdict.INCONCLUSIVE


def _verdict(measure: Measure, strict: Interval) -> Verdict:
    least = -np.inf if measure.at_least is None else measure.at_least
    return against_limits(measure.interval, strict, least, np.inf if measure.at_most is None else measure.at_most)
