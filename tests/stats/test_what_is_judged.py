"""Success, the statistic and exact formulas, each beside the nearest statement that is false."""

import json

import numpy as np
import pandas as pd
import pytest

import altheory
from altheory import InputError

SIZES = (8, 32, 128, 512, 2048)


def table(trial, trials=200, **levels):
    rng, ((name, values),) = np.random.default_rng(0), (levels or {"n": SIZES}).items()
    return pd.DataFrame([{name: value, "labels": float(trial(rng, value))} for value in values for _ in range(trials)])


LINEAR = table(lambda rng, n: rng.gamma(50) * n / 50)


@pytest.mark.parametrize(("failing", "verdict"), [(4, "supported"), (18, "inconclusive"), (50, "refuted")])
def test_failures_at_one_setting_decide_an_upper_bound(failing, verdict):
    rows = LINEAR.assign(success=(LINEAR.n != 128) | (LINEAR.index % 200 >= failing))
    fit = altheory.fit(rows, "n")
    assert fit.verdict == verdict and f"At n=128, {200 - failing} of 200 trials succeed" in fit.text()
    assert altheory.fit(rows, "n", "lower").verdict == "supported"


@pytest.mark.parametrize(("one_in", "verdict"), [(1000, "supported"), (25, "refuted")])
def test_a_small_delta_need_only_be_kept_to(one_in, verdict):
    rows = LINEAR.assign(delta=1e-3, success=LINEAR.index % one_in > 0)
    assert altheory.fit(rows, "n").verdict == verdict


def test_a_function_that_is_wrong_half_of_the_time_fails():
    def guess(rng, n):
        return {"labels": n, "success": rng.random() < 0.5}

    with pytest.raises(AssertionError, match=r"refuted(?s:.*)trials succeed"):
        altheory.assert_scaling(guess, "n", vary={"n": SIZES}, jobs=1)


def test_the_mean_and_a_quantile_have_rates_of_their_own():
    rows = table(lambda rng, n: rng.gamma(50) * (n**1.5 if rng.random() < 0.2 else n), trials=400)
    verdicts = {each: altheory.fit(rows, "n^1.3", "lower", statistic=each) for each in ("typical", "mean", 0.5, 0.9)}
    assert [str(each.verdict) for each in verdicts.values()] == ["refuted", "supported", "refuted", "supported"]
    assert "for the mean" in verdicts["typical"].reason and "0.9 quantile" in verdicts[0.9].reason
    assert "mean" not in altheory.fit(LINEAR, "n").reason


@pytest.mark.parametrize("exact", [False, True])
def test_a_mean_that_rests_on_a_few_trials_is_inconclusive(exact):
    rows = table(lambda rng, n: n / rng.random() ** 2)
    fit = altheory.fit(rows, "1e9*n^3", statistic="mean", exact=exact)
    assert fit.verdict == "inconclusive" and "rests on about" in fit.reason


def test_a_mean_needs_every_trial_and_a_quantile_enough_of_them():
    rows = LINEAR.assign(reached=LINEAR.index < len(LINEAR) - 3)
    verdicts = [altheory.fit(rows, "n", statistic=each).verdict for each in ("mean", 0.5, 0.99)]
    assert verdicts == ["inconclusive", "supported", "inconclusive"]


@pytest.mark.parametrize(
    ("formula", "bound", "statistic", "verdict"),
    [
        ("1.05*n", "upper", "mean", "supported"),
        ("0.95*n", "upper", "mean", "refuted"),
        ("0.95*n", "lower", "mean", "supported"),
        ("1.05*n", "lower", "mean", "refuted"),
        ("n", "tight", "mean", "supported"),
        ("n+2", "tight", "mean", "refuted"),
        ("1.35*n", "upper", 0.9, "supported"),
        ("1.08*n", "upper", 0.9, "refuted"),
    ],
)
def test_an_exact_formula_has_its_constants(formula, bound, statistic, verdict):
    assert altheory.fit(LINEAR, formula, bound, statistic=statistic, exact=True).verdict == verdict


def test_the_worst_setting_and_its_room_are_given(cli, tmp_path):
    table(lambda rng, n: n, trials=40).to_csv(tmp_path / "t.csv", index=False)
    outcome = cli("fit", tmp_path / "t.csv", "--rate", "n+512", "--exact", "--statistic", "0.5", "--json")
    assert (outcome.status, json.loads(outcome.out)["numbers"]) == (0, {"n": 2048, "room": pytest.approx(0.2)})


@pytest.mark.parametrize("statistic", ["typical", "mean", 0.8])
def test_an_exact_bound_that_is_just_false_is_seldom_supported(statistic):
    rng, truth = np.random.default_rng(0), {"typical": 0.7384, "mean": 1, 0.8: np.log(5)}[statistic]
    tables = (pd.DataFrame({"n": 1, "labels": rng.exponential(size=60)}) for _ in range(100))
    verdicts = [altheory.fit(each, f"{truth}*n", statistic=statistic, exact=True).verdict for each in tables]
    assert verdicts.count("supported") <= 8 and verdicts.count("refuted") <= 5


def test_an_assertion_may_be_exact_at_one_setting():
    def tosses(rng, k, p=0.25):
        return rng.geometric(p, k).sum()

    options = {"vary": {"k": [5]}, "statistic": "mean", "exact": True, "jobs": 1}
    assert altheory.assert_scaling(tosses, "k/p", "tight", **options).verdict == "supported"
    with pytest.raises(AssertionError, match=r"refuted(?s:.*)mean count .* misses by"):
        altheory.assert_scaling(tosses, "(k+1)/p", "tight", **options)


@pytest.mark.parametrize(
    ("rate", "options", "message"),
    [
        ("n", {"statistic": "median"}, "a quantile such as"),
        ("n", {"statistic": 95}, "a quantile such as"),
        ("n*d", {"exact": True}, "holds 'd', which is no column"),
        ("n", {"exact": True, "margin": 0.1}, "no margin"),
        (None, {"exact": True}, "give its --rate"),
    ],
)
def test_bad_input(rate, options, message):
    with pytest.raises(InputError, match=message):
        altheory.fit(LINEAR, rate, **options)


def test_a_logarithm_that_is_zero_is_blamed_on_its_own_variable():
    rows = pd.concat([LINEAR.assign(k=k) for k in (1, 4, 16)])
    with pytest.raises(InputError, match=r"\bk\b.* from 1 to 16|at k=1"):
        altheory.fit(rows, "k^0.5*log(k)*n^0.5")


def test_a_constant_inside_a_logarithm_is_allowed_for():
    rows = table(lambda rng, k: k * (np.log(k) + 12) * rng.lognormal(0, 0.1), K=(4, 8, 16, 32, 64, 128))
    assert altheory.fit(rows, "K*log(K/1e-5)", "tight").verdict == "supported"


def test_quiet_settings_do_not_hide_a_noisy_one_that_grows_faster():
    noisy = table(lambda rng, n: n**1.15 * rng.lognormal(0, 0.8), trials=50, n=SIZES[:4]).assign(d=1)
    quiet = (LINEAR[LINEAR.n <= 512].assign(d=d) for d in (2, 3, 4))
    assert altheory.fit(pd.concat([noisy, *quiet]), "n").verdict != "supported"


def test_a_slow_start_is_seldom_taken_for_a_faster_rate():
    """The count is still bending where this range ends. No statement may be wrong on over a tenth of the seeds."""
    tables = (altheory.simulate("dkm", 3, 2.0 ** -np.arange(2, 13), 100, seed=seed, jobs=1) for seed in range(20))
    assert sum(altheory.fit(each, "log(1/eps)").verdict == "inconclusive" for each in tables) >= 18


def test_a_method_that_spends_exactly_its_delta_passes():
    rows = table(lambda rng, n: n, trials=1000).assign(delta=0.05)
    assert (
        altheory.fit(rows.assign(success=np.random.default_rng(0).random(len(rows)) > 0.05), "n").verdict == "supported"
    )
    assert altheory.fit(rows.assign(success=rows.index % 12 > 0), "n").verdict != "supported"


@pytest.mark.parametrize("power", [0.3, 1])
def test_trials_that_differ_only_in_pace_have_the_exponent_of_each(power):
    paces, levels = np.random.default_rng(0).exponential(size=48), 2.0 ** -np.arange(3, 13)
    rows = pd.DataFrame([(t, eps, pace / eps**power) for t, pace in enumerate(paces) for eps in levels])
    fit = altheory.fit(rows.set_axis(["trial", "eps", "labels"], axis=1), "log(1/eps)")
    assert fit.verdict == "refuted" and fit.axes["eps"].estimate > 2
