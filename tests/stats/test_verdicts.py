import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import SurvfuncRight
from synthetic import judge

from altheory import InputError, bounds
from altheory.driver import always, constant, probability, scaling
from altheory.stats.rates.resampling import MIDDLE_HALF, band_mean

LOG = "log(1/eps)"


def table(count, trials=60, d=(10,), eps=(1e-4, 1e-8, 1e-16, 1e-32, 1e-64), noise=0.02):
    rows = pd.MultiIndex.from_product([d, range(trials), eps], names=["d", "trial", "eps"]).to_frame(index=False)
    factors = np.random.default_rng(0).lognormal(0, noise, len(rows))
    return rows.assign(labels=count(rows.d, np.log(1 / rows.eps)) * factors, reached=True)


def test_the_centre_is_the_middle_of_kaplan_meier():
    rng = np.random.default_rng(0)
    counts, reached = rng.exponential(size=200), rng.random(200) < 0.8
    estimate = SurvfuncRight(counts, reached)
    expected = np.mean([estimate.quantile(share) for share in np.linspace(0.2505, 0.7495, 500)])
    assert band_mean(counts, reached, np.ones((1, 200)), MIDDLE_HALF)[0] == pytest.approx(expected, rel=1e-3)


def test_both_axes_with_an_offset_on_each():
    result = judge(table(lambda d, log: 300 + 2 * (d - 3) * log, d=(10, 30, 100)), "d*log(1/eps)", "tight")
    assert result.verdict == "supported"
    assert [axis.estimate for axis in result.axes.values()] == pytest.approx([1, 1], abs=0.03)
    assert result.constant.estimate == pytest.approx(2 * 0.97, rel=0.02)


def test_one_bad_axis_or_one_bad_curve_refutes():
    result = judge(table(lambda d, log: d**1.5 * log, d=(10, 30, 100)), "d*log(1/eps)")
    assert (result.verdict, result.axes["eps"].verdict) == ("refuted", "supported")
    assert judge(table(lambda d, log: log ** (1 + (d == 30)), d=(10, 30, 100)), LOG).verdict == "refuted"


def test_hidden_factors_are_divided_out_but_tightness_is_not():
    rows = table(lambda d, log: d * np.log(d) * log, d=(10, 30, 100, 300))
    axis = judge(rows, "d*log(d)*log(1/eps)").axes["d"]
    assert axis.estimate == pytest.approx(1, abs=0.02) and axis.undivided.estimate > 1.15
    assert judge(rows, "d*log(1/eps)").verdict == "refuted"


@pytest.mark.parametrize(("rate", "tightness"), [(LOG, "tight"), ("log(1/eps)^2", "loose"), ("1/eps", "loose")])
def test_tight_and_loose(rate, tightness):
    result = judge(table(lambda d, log: log), rate)
    assert (result.verdict, result.axes["eps"].tightness) == ("supported", tightness)


@pytest.mark.parametrize(("bound", "verdict"), [("upper", "supported"), ("lower", "refuted")])
def test_a_level_count_gets_a_verdict_only_if_no_growth_can_hide_in_its_noise(bound, verdict):
    noisy = table(lambda d, log: 50 + 0 * log)
    assert judge(noisy, LOG, bound).verdict == "inconclusive"
    assert judge(noisy.assign(labels=50 + noisy.trial), LOG, bound).verdict == verdict


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"trials": 28}, "at least 29 trials"),
        ({"trials": 1}, "needs 5 trials"),
        ({"eps": (1e-3, 1e-9)}, "three values"),
        ({"eps": (0.1, 0.07, 0.05), "noise": 0.001}, "too little for a rate"),
        ({"noise": 3}, "240 trials out to eps=1e-124"),
    ],
)
def test_too_little_evidence_is_never_support(options, remedy):
    result = judge(table(lambda d, log: log, **options), LOG)
    assert result.verdict == "inconclusive" and remedy in result.reason


def test_stalled_trials_refute_only_at_a_generous_budget():
    rows = table(lambda d, log: log, trials=200)
    stalled = (rows.trial % 3 == 0) & (rows.eps < 1e-10)
    for form in (rows.assign(reached=~stalled), rows[~stalled].drop(columns="reached")):
        assert judge(form, LOG).verdict == "inconclusive"
        assert judge(form, LOG, generous_budget=True).verdict == "refuted"


def test_separate_runs_for_each_level_are_not_taken_for_stalled_ones():
    rows = table(lambda d, log: log)
    assert judge(rows.assign(trial=range(len(rows))), LOG).verdict == "supported"


def test_many_trials_narrow_the_interval_as_they_should():
    few, many = (judge(table(lambda d, log: log, trials=n, noise=0.6), LOG).axes["eps"] for n in (500, 8000))
    assert (few.high - few.low) / (many.high - many.low) == pytest.approx(4, rel=0.25)


def test_counts_near_the_largest_float():
    rows = table(lambda d, log: np.exp(log), eps=(1e-20, 1e-100, 1e-200, 1e-300))
    result = judge(rows, "1/eps", "tight")
    assert result.verdict == "supported" and result.constant.high == pytest.approx(1, abs=0.05)


def test_a_sampler_that_does_not_mix_gets_no_verdict():
    rows = table(lambda d, log: log)
    assert judge(rows.assign(mixing=rows.trial % 3 / 100), LOG).verdict == "supported"
    assert judge(rows.assign(mixing=rows.trial % 3 / 100 - 0.5), LOG).verdict == "inconclusive"


def test_outside_its_assumptions_a_theorem_is_not_applicable():
    rows = table(lambda d, log: log**3)
    rows.attrs["traits"] = ["noiseless"]
    assert scaling("x", rows, bounds.get("dkm.labels")).verdict == "not applicable"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.drop(columns="labels"), "no column 'labels'"),
        (lambda rows: rows.assign(labels=-rows.labels), "row 1 .* is negative"),
        (lambda rows: rows.assign(eps=0), "not between 0 and 1"),
        (lambda rows: rows.assign(reached="perhaps"), "neither true nor false"),
        (lambda rows: pd.concat([rows, rows[:2], rows[2:3].assign(labels=1)]), "row 303 .* conflicts"),
        (lambda rows: rows[:0], "no rows"),
    ],
)
def test_bad_tables(change, message):
    with pytest.raises(InputError, match=message):
        judge(change(table(lambda d, log: log)), LOG)


def test_explicit_statements():
    assert [probability("p", k, out_of=100, at_least=0.5).verdict for k in (60, 50, 20)] == [
        "supported",
        "inconclusive",
        "refuted",
    ]
    values = np.random.default_rng(0).normal(1, 0.1, 100)
    assert [constant("c", values, c).verdict for c in (1, 1.06, 1.2)] == ["supported", "inconclusive", "refuted"]
    assert [always("a", flags).verdict for flags in ([1, 1], [], [1, 0])] == ["supported", "inconclusive", "refuted"]


@pytest.mark.parametrize("bound", ["upper", "lower", "tight"])
def test_the_deepest_trials_are_not_left_out_for_having_a_setting_of_their_own(bound):
    def job(number, eps, power):
        depth = np.log(1 / np.repeat(eps, 60))
        labels = 20 * depth**power * np.random.default_rng(number).uniform(0.95, 1.05, len(depth))
        return pd.DataFrame({"job": number, "eps": np.exp(-depth), "trial": np.arange(len(depth)), "labels": labels})

    shallow = job(1, [1e-2, 1e-4, 1e-8, 1e-16], 1)
    within, beyond = (pd.concat([shallow, job(2, eps, 2)]) for eps in ([1e-4], [1e-32, 1e-64]))
    assert judge(within, LOG, bound, settings=["job"]).verdict == "supported"
    finding = judge(beyond, LOG, bound, settings=["job"])
    assert finding.verdict == "inconclusive"
    assert "job=2" in finding.reason
