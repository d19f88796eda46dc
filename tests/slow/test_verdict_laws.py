"""The laws of verdicts, over generated rates and tables."""

import functools
import os

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import judge, trial_table

EXAMPLES = settings(max_examples=int(os.environ.get("ALTHEORY_REPEATS", 20)))
LEVELS, DIMENSIONS = np.logspace(-2, -12, 6), (10, 30, 90, 270)

# A term is the powers of d, of log(1/eps) and of 1/eps.
factors = st.tuples(st.sampled_from([0, 0.5, 1, 2]), st.sampled_from([0, 1, 2]), st.sampled_from([0, 0, 0.25, 1]))
sums = st.lists(factors.filter(any), min_size=1, max_size=2).map(tuple)
bounds = st.sampled_from(["upper", "lower"])


@st.composite
def cases(draw):
    """A truth, and a rate that is the truth itself as often as not: most unrelated rates are simply refuted."""
    truth = draw(sums.filter(lambda terms: any(log or power for _, log, power in terms)))
    return truth, draw(st.one_of(st.just(truth), sums))


@functools.cache
def table(truth):
    def count(eps, L, d):
        return sum(d**a * L**b / eps**c for a, b, c in truth)

    return trial_table(np.random.default_rng(0), count, LEVELS, trials=60, d=DIMENSIONS)


def text(terms, constants=(1, 1, 1, 1)):
    return "+".join(f"{k}*d^{a}*log(1/eps)^{b}/eps^{c}" for k, (a, b, c) in zip(constants, terms, strict=False))


@functools.cache
def verdict(truth, rate, bound):
    return judge(table(truth), rate, bound).verdict


def times(terms, factor):
    return tuple(tuple(a + b for a, b in zip(term, factor, strict=True)) for term in terms)


@EXAMPLES
@given(cases(), factors.filter(any), st.booleans(), bounds)
def test_weakening_never_refutes_and_strengthening_never_supports(case, factor, added, bound):
    truth, rate = case
    smaller, larger = text(rate), text((*rate, factor) if added else times(rate, factor))
    strong, weak = (smaller, larger) if bound == "upper" else (larger, smaller)
    # A rate without d lets its constant depend on d, so it is no stronger than one with.
    if any(a for a, _, _ in rate) and any(b or c for _, b, c in rate):
        assert (verdict(truth, strong, bound), verdict(truth, weak, bound)) != ("supported", "refuted")


@EXAMPLES
@given(cases(), bounds, st.tuples(*[st.sampled_from([1e-3, 1, 1e4])] * 3), st.sampled_from([1e-5, 1, 1e5]))
def test_constants_lower_terms_units_and_order_never_turn_support_into_refutation(case, bound, constants, unit):
    truth, rate = case
    dressed = text((*rate, tuple(each / 2 for each in rate[0])), constants) + "+7"
    rows = table(truth).assign(labels=lambda rows: rows.labels * unit).sample(frac=1, random_state=0)
    assert {verdict(truth, text(rate), bound), judge(rows, dressed, bound).verdict} != {"supported", "refuted"}


@EXAMPLES
@given(cases(), st.sampled_from([(0.25, 0, 0), (0, 0.25, 0), (0, 0, 0.07), (0, 1, 0)]))
def test_an_upper_bound_and_a_lower_one_above_it_are_not_both_supported(case, gap):
    truth, rate = case
    # Beside a power of ε, ten decades hide a factor of 2 on each side, and log^0.25 is less than that.
    hidden = gap == (0, 0.25, 0) and any(power for _, _, power in rate)
    if not hidden and any(a for a, _, _ in rate) and any(b or c for _, b, c in rate):
        both = verdict(truth, text(rate), "upper"), verdict(truth, text(times(rate, gap)), "lower")
        assert both != ("supported", "supported")


@EXAMPLES
@given(cases())
def test_tight_is_supported_exactly_when_both_sides_are(case):
    truth, rate = case
    upper, lower, tight = (verdict(truth, text(rate), bound) == "supported" for bound in ("upper", "lower", "tight"))
    assert tight == (upper and lower)


@EXAMPLES
@given(cases())
def test_the_truth_itself_is_never_refuted(case):
    assert verdict(case[0], text(case[0]), "tight") != "refuted"
