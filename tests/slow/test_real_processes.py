"""The rule and discovery on textbook random processes, with 100 separate trials at each setting.

`pytest -s` prints the shares, and ALTHEORY_REPEATS sets the number of seeds.
"""

import functools
import os
import zlib
from collections import Counter, defaultdict

import numpy as np
import pytest
from processes import KEPT_ASIDE, USED, spelled, statements
from synthetic import judge

import altheory
from altheory.bounds.rate import Rate

SEEDS = range(int(os.environ.get("ALTHEORY_REPEATS", 1)))
PROCESSES = USED | KEPT_ASIDE
ODD = ("pitman_yor", "polya_urn")
# The least and the most percent that are supported, and then refuted.
REQUIRED = {
    "true": (70, 100, 0, 1),
    "true, with a bare logarithm": (50, 100, 0, 1),
    "true, in two variables": (45, 100, 0, 1),
    "false by a logarithm": (0, 1, 70, 100),
    "false by a power": (0, 1, 90, 100),
    "false by a logarithm, with an odd rate": (0, 5, 0, 100),
}


@functools.cache
def table(name, seed, trials=100, is_narrow=False):
    """A narrow one has half of the decades."""
    process = PROCESSES[name]
    halves = {v: np.geomspace(at[0], (at[0] * at[-1]) ** 0.5, len(at)) for v, at in process.levels.items()}
    levels = {v: np.unique(at.round().astype(int)).tolist() if at[0] >= 1 else at.tolist() for v, at in halves.items()}
    rng = np.random.default_rng([seed, trials, is_narrow, zlib.crc32(name.encode())])
    return process.table(rng, trials, **levels if is_narrow else {})


@functools.cache
def verdict(name, rate, bound, *sample):
    return str(judge(table(name, *sample), rate, bound).verdict)


def kinds(name, kind):
    orders = [order for term in PROCESSES[name].terms for order in term.values()]
    if kind != "true":
        return [f"{kind}, with an odd rate" if name in ODD and "logarithm" in kind else kind]
    more = {"with a bare logarithm": any(power == 0 for power, _ in orders), "in two variables": len(orders) > 1}
    return ["true", *(f"true, {words}" for words, applies in more.items() if applies)]


def shares(names):
    tally = defaultdict(Counter)
    for name in names:
        for kind, rate, bound in statements(PROCESSES[name].terms):
            for each in kinds(name, kind):
                tally[each].update(verdict(name, rate, bound, seed) for seed in SEEDS)
    return {
        kind: [100 * seen[each] / seen.total() for each in ("supported", "refuted")] for kind, seen in tally.items()
    }


def test_the_required_rates():
    for title, names in {"used": USED, "kept aside": KEPT_ASIDE, "all": PROCESSES}.items():
        print(f"\n{title}:", *(f"\n  {kind}: {a:.1f} / {b:.1f}" for kind, (a, b) in sorted(shares(names).items())))
    for kind, (supported, refuted) in shares(PROCESSES).items():
        least, most, least_refuted, most_refuted = REQUIRED[kind]
        assert least <= supported <= most and least_refuted <= refuted <= most_refuted, kind


@pytest.mark.parametrize("name", PROCESSES)
def test_no_statement_is_often_wrong(name):
    for kind, rate, bound in statements(PROCESSES[name].terms):
        wrong = sum(
            verdict(name, rate, bound, seed) == ("refuted" if kind == "true" else "supported") for seed in SEEDS
        )
        assert wrong <= len(SEEDS) / 10, (rate, bound)


def is_truth(name, rate):
    """An exponent that was fitted may be a little off."""
    scales = {v: v if v in "ndk" else f"1/{v}" for v in PROCESSES[name].levels}
    found, true = (
        sorted([term.order(v) for v in scales] for term in next(iter(Rate(each).branches(scales))))
        for each in (rate, spelled(PROCESSES[name].terms))
    )
    return len(found) == len(true) and np.allclose(found, true, atol=0.035 if name in ODD else 1e-4)


def test_discovery():
    fits = [(name, altheory.fit(table(name, seed))) for name in PROCESSES for seed in SEEDS]
    best = [name for name, fit in fits if not (fit.best and is_truth(name, fit.best))]
    kept = [name for name, fit in fits if not any(is_truth(name, each) for each in fit.candidates)]
    print(f"\nOf {len(fits)}, the best is not the truth in {Counter(best)}, and it is excluded in {Counter(kept)}")
    assert len(best) <= 0.15 * len(fits) and len(kept) <= 0.07 * len(fits)


@pytest.mark.parametrize("name", PROCESSES)
def test_the_discovered_rate_is_not_refuted(name):
    fit = altheory.fit(table(name, 0))
    for rate in filter(None, (fit.best, fit.formula)):
        assert verdict(name, rate, "tight", 0) != "refuted"


def test_advice_settles_a_verdict_and_more_data_unsettles_few():
    """The advice is four times the trials over twice the decades."""
    after = defaultdict(list)
    for name, process in PROCESSES.items():
        for _, rate, bound in statements(process.terms):
            for seed in SEEDS[:3] if bound != "tight" else ():
                was_open = verdict(name, rate, bound, seed, 100, True) == "inconclusive"
                after[was_open].append(verdict(name, rate, bound, seed, 400) != "inconclusive")
    print(
        f"\nAdvice settles {np.mean(after[True]):.1%} of {len(after[True])}; {np.mean(after[False]):.1%} stay settled"
    )
    assert np.mean(after[True]) >= 0.8 and np.mean(after[False]) >= 0.9
