"""The error rates of the rule on products, sums, depth, tails, limits, offsets, staircases and floors.

`pytest -s` prints the measured rates. ALTHEORY_REPEATS sets the number of tables.
"""

import os
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
from synthetic import DIMENSIONS, judge, shared_test_set, trial_table

import altheory
from altheory.stats.rates.stages import until_decided

REPEATS = int(os.environ.get("ALTHEORY_REPEATS", 10))
LOG = "log(1/eps)"
TO_1E5, TO_1E100 = np.logspace(-2, -5, 7), np.logspace(-6, -100, 7)


def table(truth, **options):
    return partial(trial_table, truth=lambda **at: eval(truth, {"np": np}, at), **options)


def grid(truth, **options):
    return table(truth, d=DIMENSIONS, **options)


def some_faster(one_in, truth, make=table):
    def mixed(rng):
        usual = make("L" if make is table else "d*L")(rng)
        return usual.where(usual.trial % one_in > 0, make(truth)(rng))

    return mixed


def whole_labels(rng):
    eps = 10.0 ** -(rng.integers(1, 8) + np.arange(rng.integers(3, 7)))
    return pd.DataFrame([(t, e, np.ceil(np.log2(1 / e))) for t in range(100) for e in eps], columns=COLUMNS)


def doubling_epochs(rng):
    eps = np.geomspace(10 ** -rng.uniform(1, 2), 10 ** -rng.uniform(3, 7), rng.integers(3, 8))
    return table("2**np.ceil(np.log2(1/eps))", eps=eps)(rng)


COLUMNS = ["trial", "eps", "labels"]
NOISE = {"nu": (0.2, 0.1, 0.05, 0.02, 0.01), "eps": TO_1E5}
SEPARATE = {"trials": 30, "separate": True}
# The truth, and for each claim on it the verdict that must come 9 times in 10, or "not" at most once in 20.
TABLES = {
    "d·L": (
        grid("d*L"),
        [
            (f"d+{LOG}", "upper", "refuted"),
            (f"d*{LOG}", "tight", "supported"),
            (f"sqrt(d)*log(d)*{LOG}", "upper", "refuted"),
            (f"d^2+{LOG}^2", "upper", "not refuted"),
        ],
    ),
    "d + L": (
        grid("d+L"),
        [(f"d*{LOG}", "lower", "refuted"), (f"d*{LOG}", "tight", "refuted"), (f"max(d,{LOG})", "tight", "supported")],
    ),
    "d² + d·L": (grid("d*d+d*L"), [(f"d*{LOG}", "upper", "not supported"), (f"d^2+d*{LOG}", "upper", "supported")]),
    "d²·L²": (grid("d*d*L*L"), [(f"d^2*{LOG}+d*{LOG}^2", "upper", "refuted")]),
    "10/√ε": (grid("10/eps**.5", eps=TO_1E5), [(f"d*{LOG}+1/sqrt(eps)", "upper", "supported")]),
    "d/√ε": (grid("d/eps**.5", eps=TO_1E5), [(f"d*{LOG}+1/sqrt(eps)", "upper", "refuted")]),
    "10·L²": (table("10*L*L"), [(f"{LOG}^2+100*{LOG}", "upper", "supported"), ("1/eps^0.01", "upper", "not refuted")]),
    "ε^-0.3": (grid("eps**-.3", eps=TO_1E5), [(f"d*{LOG}+1/sqrt(eps)", "lower", "not supported")]),
    "12/ε": (
        table("12/eps", eps=TO_1E100),
        [("1/eps^0.91", "upper", "refuted"), (f"{LOG}/eps", "lower", "refuted"), ("1/eps", "tight", "supported")],
    ),
    "L/δ": (table("L/delta", delta=(0.1, 0.03, 0.01, 0.003)), [(f"{LOG}*log(1/delta)", "upper", "refuted")]),
    "1 in 7 needs 1/ε": (some_faster(7, "1/eps"), [(LOG, "upper", "not supported")]),
    "1 in 5 needs L^1.5": (some_faster(5, "L**1.5/2.6"), [(LOG, "upper", "not supported")]),
    "1 in 7 needs d²·L": (some_faster(7, "d*d*L/10", grid), [(f"d*{LOG}", "upper", "not supported")]),
    "ν²/ε²": (table("nu**2/eps**2", **NOISE), [("nu/eps^2", "lower", "refuted"), ("nu^3/eps^2", "lower", "supported")]),
    "s·L": (
        table("s*L", s=(2, 4, 8, 16)),
        [(f"s*{LOG}", "upper", "supported"), (f"sqrt(s)*{LOG}", "upper", "refuted")],
    ),
    "2^d·L": (
        table("2.0**d*L", d=(2, 4, 6, 8, 10)),
        [(f"2^d*{LOG}", "tight", "supported"), (f"1.8^d*{LOG}", "upper", "refuted")],
    ),
    "min(d·L, 1/ε)": (
        grid("np.minimum(d*L, 1/eps)", eps=np.logspace(-1, -12, 8)),
        [(f"min(d*{LOG},1/eps)", "upper", "supported"), (f"min(sqrt(d)*{LOG},1/eps)", "upper", "refuted")],
    ),
    "2000 + 3·L": (table("2000+3*L", **SEPARATE), [(LOG, "tight", "not refuted")]),
    "2000 + 3·L, to 1e-100": (table("2000+3*L", eps=TO_1E100, **SEPARATE), [(LOG, "tight", "not refuted")]),
    "2000 + 0.15·L²": (table("2000+.15*L*L", **SEPARATE), [(LOG, "upper", "not supported")]),
    "⌈log₂ 1/ε⌉ at three levels": (
        table("np.ceil(np.log2(1/eps))", eps=(1e-2, 1e-3, 1e-4)),
        [(LOG, "upper", "not refuted")],
    ),
    "⌈log₂ 1/ε⌉ exactly": (whole_labels, [(LOG, "tight", "not refuted")]),
    "L/p², from p=1": (table("L/p**2", p=(1, 0.5, 0.25, 0.125)), [(f"{LOG}/p", "upper", "refuted")]),
    "L/(1-2β)³": (
        table("L/(1-2*beta)**3", beta=(0.05, 0.3, 0.4, 0.45)),
        [(f"{LOG}/(1-2*beta)^2", "upper", "refuted")],
    ),
    "L, barely rising as s³": (
        table("L*(1+.15*(s/32)**3)", s=(2, 8, 16, 32)),
        [(f"s*{LOG}", "upper", "not supported")],
    ),
    "100·L + 0.1·d·L": (grid("100*L+.1*d*L"), [(f"d*{LOG}", "tight", "not refuted")]),
    "L·(1 + 100/d)": (grid("L*(1+100/d)"), [(f"{LOG}/d", "upper", "not supported")]),
    "L, whatever ν": (table("L", **NOISE), [(f"{LOG}+nu^2/eps^2", "upper", "not refuted")]),
    "L^1.3, whatever ν": (table("L**1.3", **NOISE), [(f"{LOG}+nu^2/eps^2", "upper", "not refuted")]),
    "1/ε², whatever ν": (table("1/eps**2", **NOISE), [(f"{LOG}+nu^2/eps^2", "upper", "not supported")]),
    "min(10·d·L, 1/ε)": (
        grid("np.minimum(10*d*L, 1/eps)", eps=np.logspace(-1, -4, 7)),
        [(f"min(d*{LOG},1/eps)", "tight", "not refuted")],
    ),
    "d·s·L": (
        table("d*s*L", d=(10, 40, 160), s=(2, 8, 32), eps=(1e-3, 1e-12, 1e-30)),
        [(f"d*s+d*{LOG}+s*{LOG}", "upper", "not supported")],
    ),
    "d + L, but 1 in 7 needs d·L": (
        lambda rng: (usual := grid("d+L")(rng)).where(usual.trial % 7 > 0, grid("d*L/4")(rng)),
        [(f"d+{LOG}", "upper", "not supported")],
    ),
    "L² cut off at 100": (
        lambda rng: (whole := table("L*L")(rng)).assign(labels=whole.labels.clip(upper=100)),
        [(LOG, "upper", "not supported")],
    ),
    "1/ε in doubling epochs": (doubling_epochs, [("1/eps", "tight", "not refuted")]),
}


def test_one_stray_trial_does_not_refute_at_a_tiny_delta():
    rng = np.random.default_rng(0)
    usual, fast = (table(truth, delta=[1e-20], trials=800)(rng) for truth in ("L", "L*L"))
    finding = judge(usual.where(usual.trial > 0, fast), f"{LOG}*log(1/delta)")
    assert (finding.verdict, "(trial 0" in finding.remarks[0]) == ("supported", True)


def check(name, rate, bound, wanted, verdicts):
    tally = Counter(map(str, verdicts))
    print(f"\n{name}, {bound} {rate}: {dict(tally)}")
    if wanted.startswith("not "):
        assert tally[wanted[4:]] <= 0.05 * REPEATS
    else:
        assert tally[wanted] >= 0.9 * REPEATS


@pytest.mark.parametrize("name", TABLES)
def test_on_tables(name):
    make, claims = TABLES[name]
    rng = np.random.default_rng(list(TABLES).index(name))
    tables = [make(rng) for _ in range(REPEATS)]
    for rate, bound, wanted in claims:
        check(name, rate, bound, wanted, [judge(each, rate, bound).verdict for each in tables])


# Those whose levels are drawn at random cannot be given more trials.
@pytest.mark.parametrize("name", [name for name in TABLES if TABLES[name][0] not in (whole_labels, doubling_epochs)])
def test_on_tables_in_stages(name):
    make, claims = TABLES[name]
    rng = np.random.default_rng(list(TABLES).index(name))
    runs = [(make(rng), make(rng), make(rng)) for _ in range(REPEATS)]
    for rate, bound, wanted in claims:
        check(f"{name}, in stages", rate, bound, wanted, [in_stages(tables, rate, bound) for tables in runs])


def in_stages(tables, rate, bound):
    trials = tables[0].trial.max() + 1
    rows = pd.concat(table.assign(trial=table.trial + place * trials) for place, table in enumerate(tables))
    return until_decided(
        lambda look: judge(rows[rows.trial < look.trials(trials)], rate, bound, risk=look.risk), gated=False
    ).verdict


INVERSE = (lambda labels: 1.6 / labels, np.unique(np.geomspace(4, 500, 40).astype(int)))
HALVING = (lambda labels: 0.4 * np.exp(-labels / 60), np.arange(5, 305, 5))
CURVES = {
    "1/ε, floor 0.1 given": (INVERSE, 0.1, {"floor": 0.1, "test_size": 2000}, "1/eps", "tight", "not refuted"),
    "1/ε, floor 0.1 given, size not": (INVERSE, 0.1, {"floor": 0.1}, "1/eps", "tight", "not refuted"),
    "L, floor 0.02 not given": (HALVING, 0.02, {}, LOG, "upper", "not refuted"),
    "1/ε, floor 0.02 not given": (INVERSE, 0.02, {}, "1/eps^1.3", "lower", "not supported"),
    "1/ε, no floor": (INVERSE, 0.0, {}, LOG, "upper", "refuted"),
}


@pytest.mark.parametrize("name", CURVES)
def test_on_curves_that_share_a_test_set(name):
    truth, floor, options, rate, bound, wanted = CURVES[name]
    rng = np.random.default_rng(list(CURVES).index(name))
    fits = [altheory.fit(shared_test_set(rng, *truth, floor), rate, bound, **options) for _ in range(REPEATS)]
    check(name, rate, bound, wanted, [each.verdict for each in fits])


def test_the_floor_that_would_change_a_verdict_is_named():
    curves = shared_test_set(np.random.default_rng(0), *HALVING, floor=0.02, size=None)
    unknown = altheory.fit(curves, LOG)
    assert unknown.verdict == "inconclusive"
    assert float(unknown.reason.split("A floor of ")[1].split()[0]) == pytest.approx(0.02, abs=0.005)
    assert [altheory.fit(curves, LOG, floor=each).verdict for each in (0, 0.02)] == ["refuted", "supported"]


def test_a_few_fast_trials_are_named_and_many_refute():
    rng = np.random.default_rng(0)
    few = some_faster(50, "1/eps")(rng)
    fit = altheory.fit(few.assign(trial="run " + few.trial.astype(str)), LOG)
    assert fit.verdict == "supported" and "2 of 100 trials grow faster along eps (trial run 0, run 50)" in fit.text()
    assert altheory.fit(some_faster(4, "1/eps")(rng), LOG).verdict == "refuted"


def test_a_slow_pace_is_not_faster_growth():
    rows = table("L")(np.random.default_rng(0))
    fit = altheory.fit(rows.assign(labels=rows.labels * np.where(rows.trial % 6, 1, 30)), LOG)
    assert fit.verdict == "supported" and "faster" not in fit.text()


def test_a_cross_of_sweeps_says_that_the_product_is_untested():
    rows = grid("d*L")(np.random.default_rng(0))
    fit = altheory.fit(rows[(rows.d == 10) | (rows.eps == rows.eps.min())], f"d+{LOG}")
    assert "their product is untested" in fit.text() and not fit.products


def test_what_is_not_varied_is_listed():
    fit = altheory.fit(table("d*L", d=[10])(np.random.default_rng(0)), "d*log(1/(eps*delta))/gamma")
    assert (fit.verdict, fit.untested) == ("supported", ["d", "gamma", "delta"])
    assert "untested: d, gamma, delta" in fit.sentences[-1]


def test_the_margin_tightens_with_depth_unless_it_is_given():
    rows = table("12/eps", eps=TO_1E100)(np.random.default_rng(0))
    axis = altheory.fit(rows, "1/eps").axes["eps"]
    assert (axis.margin, axis.hidden_factor) == pytest.approx((np.log(2) / np.log(1e94), 2))
    assert altheory.fit(rows, f"{LOG}/eps").axes["eps"].tightness == "loose"
    given = altheory.fit(rows, "1/eps^0.91", margin=0.1)
    assert (given.verdict, given.axes["eps"].hidden_factor) == ("supported", pytest.approx(10**9.4))


def test_a_variable_tends_to_0_if_its_values_are_below_1_unless_a_limit_is_given():
    rows = table("L*p", p=(0.4, 0.1, 0.025, 0.00625))(np.random.default_rng(0))
    assert altheory.fit(rows, f"sqrt(p)*{LOG}").verdict == "supported"
    assert altheory.fit(rows, f"sqrt(p)*{LOG}", limit={"p": "inf"}).verdict == "refuted"


@pytest.mark.parametrize("bound", ["upper", "lower"])
def test_a_typical_count_that_falls_is_never_supported(bound):
    rows = table("L")(np.random.default_rng(0))
    fit = altheory.fit(rows.assign(labels=100 - rows.labels.clip(upper=90)), LOG, bound)
    assert fit.verdict == "inconclusive" and "count falls" in fit.reason and fit.axes["eps"].estimate is None


@pytest.mark.parametrize(
    ("rate", "options", "words"),
    [
        (f"s*{LOG}", {}, "'s', which is no column"),
        (f"labels*{LOG}", {}, "rename"),
        ("1/eps - 2/eps", {}, "cannot be ordered"),
        ("eps", {}, "must grow"),
        (f"d*{LOG}", {"limit": {"d": 3}}, "0 or inf"),
        (f"d*{LOG}", {"limit": {"s": 0}}, "unknown variable"),
    ],
)
def test_bad_rates_get_one_line(rate, options, words):
    with pytest.raises(altheory.InputError, match=words) as refusal:
        altheory.fit(grid("d*L", trials=5)(np.random.default_rng(0)), rate, **options)
    assert "\n" not in str(refusal.value)
