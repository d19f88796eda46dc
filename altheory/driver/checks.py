"""Tests of explicit statements: probabilities, constants and identities."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from altheory.core.findings import Finding, Verdict, combine
from altheory.core.looks import part_of_this_look
from altheory.report.verdicts import checks as words
from altheory.stats.rates.checks import binomial_test, t_test
from altheory.stats.rates.intervals import SUITE_FAMILY, Risk


def probability(
    name: str,
    outcomes: ArrayLike,
    *,
    out_of: ArrayLike | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    family: int = SUITE_FAMILY,
) -> Finding:
    """An exact binomial test that independent true-or-false outcomes are true with such a probability.

    With ``out_of``, the outcomes are counts of successes instead.
    """
    successes = int(np.sum(np.asarray(outcomes, dtype=float)))
    trials = np.size(outcomes) if out_of is None else int(np.sum(np.asarray(out_of, dtype=float)))
    if trials == 0:
        return words.nothing_seen(name)
    if _allows_all(at_least, at_most, 0, 1):
        return words.vacuous(name)
    return words.worded(binomial_test(name, successes, trials, Risk(part_of_this_look(), family), at_least, at_most))


def mean(
    name: str,
    values: ArrayLike,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    family: int = SUITE_FAMILY,
) -> Finding:
    """One-sided t tests that independent values have their mean within the limits."""
    sample = np.asarray(values, dtype=float).ravel()
    if len(sample) < 2 or not np.isfinite(sample).all():
        return words.nothing_seen(name)
    if _allows_all(at_least, at_most, -np.inf, np.inf):
        return words.vacuous(name)
    return words.worded(t_test(name, sample, Risk(part_of_this_look(), family), at_least, at_most))


def constant(name: str, values: ArrayLike, claimed: float, *, within: float = 0.05) -> Finding:
    """An equivalence test that the mean is ``claimed``, to the relative tolerance ``within``."""
    tolerance = abs(claimed) * within
    return mean(name, values, at_least=claimed - tolerance, at_most=claimed + tolerance)


def always(name: str, holds: ArrayLike, *, cases: str = "steps") -> Finding:
    """An identity or an inequality, checked in every case. One failure refutes it."""
    flags = np.asarray(holds, dtype=bool).ravel()
    if len(flags) == 0:
        return words.nothing_seen(name)
    verdict = Verdict.SUPPORTED if flags.all() else Verdict.REFUTED
    reason = words.of_cases(int((~flags).sum()), len(flags), cases)
    return Finding(name=name, verdict=verdict, reason=reason, numbers={cases: len(flags)})


def bounded(
    name: str, values: ArrayLike, bounds: ArrayLike, *, largest: float, delta: float | None = None, cases: str = "cases"
) -> Finding:
    """Values are at most their bounds: always, or in a share 1 - ``delta`` of independent cases.

    No value can exceed ``largest``, as a mass cannot exceed 1. A case whose bound is that high cannot fail, so it is
    left out.
    """
    found, limits = np.broadcast_arrays(np.asarray(values, dtype=float), np.asarray(bounds, dtype=float))
    telling = ~(limits >= largest)
    if found.size and not telling.any():
        return words.vacuous(name)
    holds = (found <= limits)[telling]
    return always(name, holds, cases=cases) if delta is None else probability(name, ~holds, at_most=delta)


def together(name: str, findings: Iterable[Finding]) -> Finding:
    """One finding for the same test in several settings. It is told by a setting that decides it."""
    parts = list(findings)
    verdict = combine(part.verdict for part in parts)
    measures = tuple(measure for part in parts for measure in part.measures)
    return Finding(name=name, verdict=verdict, reason=words.of_settings(parts, verdict), measures=measures)


def _allows_all(at_least: float | None, at_most: float | None, least: float, most: float) -> bool:
    if at_least is None and at_most is None:
        raise TypeError("give at_least, at_most or both")
    return (at_least is None or at_least <= least) and (at_most is None or at_most >= most)
