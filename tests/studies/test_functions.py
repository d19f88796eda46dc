"""A plain function in `simulate`, `assert_scaling`, the commands and a driver."""

import copy
import math
import random
import re
import shlex

import numba
import numpy as np
import pandas as pd
import pytest

import altheory
from altheory.core.errors import InputError, LearnerError
from altheory.engines.harness.trial import UnrepeatableWarning
from altheory.learners.dkm import DKM
from altheory.running.archive import Archive
from altheory.running.functions import FunctionTrials

GRID = {"eps": [1e-2, 1e-3, 1e-4, 1e-6, 1e-8, 1e-16], "k": [2, 4, 8, 16]}


def waits(rng, eps, k=4):
    return rng.negative_binomial(10 * k * math.log(1 / eps), 0.5)


def simulate(function, **options):
    return altheory.simulate(function, **{"jobs": 1, "trials": 30} | options)


def test_the_table_has_the_parameters_and_what_was_returned():
    def trial(rng, eps, k=4, name="a"):
        return {"labels": k / eps, "success": rng.random() < 0.5, "gain": -1.5}

    table = simulate(trial, vary={"eps": [0.5, 0.25]})
    assert list(table) == ["learner", "eps", "k", "trial", "labels", "success", "gain", "reached"]
    assert table["success"].dtype == bool and 15 < table["success"].sum() < 45
    assert (table["labels"] == 4 / table["eps"]).all() and table["reached"].all()
    assert table.equals(simulate(trial, eps=[0.5, 0.25]))


def test_a_function_needs_no_parameter_and_may_give_up():
    table = simulate(lambda rng: math.inf if rng.random() < 0.5 else 3)
    assert table["reached"].equals(table["labels"] == 3) and 0 < table["reached"].sum() < 30


@numba.njit
def compiled_with_rng(rng, n):
    return rng.random() * n


@numba.njit
def compiled_with_global(rng, n):
    return (np.random.random() + random.random()) * n


@pytest.mark.parametrize(
    "function",
    [
        lambda rng, n: rng.random(dtype=np.float32) * n,
        lambda rng, n: np.random.random() * n,
        lambda rng, n: (random.random() if rng.random() < 0.3 else rng.random()) * n,
        lambda rng, n: rng.spawn(2)[1].random() * n,
        lambda rng, n: copy.deepcopy(rng).random() * n,
        compiled_with_rng,
        compiled_with_global,
        lambda rng, n: compiled_with_global(rng, n),
    ],
)
def test_a_trial_depends_on_its_seed_setting_and_number_alone(function, monkeypatch):
    before = np.random.get_state()[1].copy(), random.getstate()
    table = simulate(function, vary={"n": [1, 2]})
    assert np.array_equal(before[0], np.random.get_state()[1]) and before[1] == random.getstate()
    assert (table["labels"] / table["n"]).nunique() == 60
    assert not set(table["labels"]) & set(simulate(function, vary={"n": [1, 2]}, seed=1)["labels"])
    monkeypatch.setattr(FunctionTrials, "batches", False)
    alone = simulate(function, params={"n": 2}, trials=20)
    assert alone["labels"].tolist() == table["labels"][30:50].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("function", [compiled_with_global, lambda rng, n: n * rng.random()])
def test_workers_give_the_same_trials(function):
    assert simulate(function, vary={"n": [1, 2]}, jobs=2).equals(simulate(function, vary={"n": [1, 2]}))


def test_randomness_from_elsewhere_is_warned_of():
    with pytest.warns(UnrepeatableWarning):
        simulate(lambda rng: np.random.default_rng().random())


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (None, "returned None"),
        ("12", "returned '12'"),
        ((1, True), r"returned \(1, True\)"),
        (np.ones(3), "an array"),
        (True, "a count must be"),
        (math.nan, "NaN"),
        (-1, "at least 0"),
        (10**400, "past 1e308"),
        ({}, "empty dict"),
        ({"labels": 1, "success": 0.5}, "True or False"),
        ({"labels": 1, "rounds": math.nan}, "NaN for rounds"),
        ({"labels": 1, "Succes": False}, "call it 'success'"),
        ({"labels": 1, "k": 2}, "the key 'k'"),
        ({"labels": 1, 3: 2}, "the key 3"),
        ({"labels": 1, "more": 2}, "other keys"),
    ],
)
def test_a_wrong_return_names_the_setting_and_the_trial(value, words):
    draws = simulate(lambda rng, k: rng.random(), params={"k": 2})["labels"]
    trial = int(draws[1:].idxmax())
    with pytest.raises(LearnerError, match=f"at k=2 in trial {trial}: .*{words}.*Replay: .*trials={trial + 1}"):
        simulate(lambda rng, k: value if rng.random() == draws[trial] else 1, vary={"k": [1, 2]})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "needs a value of eps"),
        ({"eps": 0.1, "vary": {"kk": [1, 2]}}, "unknown parameter of waits: 'kk'"),
        ({"eps": 0.1, "d": 3}, "unknown parameter of waits: 'd'"),
        ({"eps": 0.1, "vary": GRID}, "both by itself and in vary"),
        ({"vary": GRID, "params": {"k": 3}}, "both set and varied"),
        ({"vary": GRID, "problem": "sphere"}, "problem is for a learner"),
        ({"vary": GRID, "budget": 10}, "budget is for a learner"),
    ],
)
def test_bad_arguments_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        simulate(waits, **options)


def test_a_function_of_d_and_rng_makes_a_learner():
    assert "mistakes" in simulate(lambda d, rng: DKM(d, rng), d=3, eps=0.1, trials=2)
    with pytest.raises(InputError, match="takes rng first"):
        simulate(lambda d, rng: 212, d=3)


@pytest.mark.parametrize("function", [lambda n, rng: 3, lambda seed, n: 3, lambda n: 3, lambda n, k, rng: 3])
def test_rng_in_another_place_or_by_another_name_is_told_so(function):
    with pytest.raises(InputError, match="takes rng first"):
        simulate(function, vary={"n": [1, 2]})


@pytest.mark.parametrize(
    "call",
    [
        lambda: altheory.falsify(waits, "log(1/eps)", jobs=1),
        lambda: altheory.stress(waits, jobs=1),
        lambda: altheory.compare(None, [waits], jobs=1),
        lambda: altheory.check_learner(waits),
    ],
)
def test_a_call_that_needs_a_learner_says_so(call):
    with pytest.raises(InputError, match="runs a trial by itself"):
        call()


def test_a_failure_in_a_file_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def f(rng, k):\n    return 1 // int(k < 2 or rng.random() < 0.9)\n")
    with pytest.raises(LearnerError, match=r"at k=2 in trial \d+: .*ZeroDivisionError.*line 2") as first:
        simulate("mine.py:f", vary={"k": [1, 2]}, trials=200)
    words = shlex.split(str(first.value).partition("Replay: ")[2])
    assert words[:5] == ["altheory", "simulate", "mine.py:f", "--set", "k=2"]
    with pytest.raises(LearnerError) as again:
        simulate("mine.py:f", params={"k": 2}, trials=int(words[6]))
    assert str(again.value) == str(first.value)


READS_A_FILE = """
from pathlib import Path

def f(rng, k):
    Path("calls").write_text(Path("calls").read_text() + ".")
    return rng.random() + k * int(Path("n").read_text())
"""


def test_stored_trials_are_reused_until_the_code_or_what_it_reads_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls, source = tmp_path / "calls", tmp_path / "mine.py"

    def run(n):
        calls.write_text("")
        (tmp_path / "n").write_text(str(n))
        return simulate("mine.py:f", vary={"k": [1, 2]}, store="s.sqlite"), len(calls.read_text())

    source.write_text(READS_A_FILE)
    (first, fresh), (second, resumed) = run(1), run(1)
    assert first.equals(second) and fresh >= 60 and resumed <= 3
    pd.testing.assert_frame_equal(Archive(tmp_path / "s.sqlite").table(), first)
    assert run(10)[0]["labels"].min() >= 10
    source.write_text(source.read_text().replace("+ k", "+ 9 * k"))
    assert run(10)[0]["labels"].min() >= 90


def test_a_true_rate_is_supported_and_the_nearest_false_ones_are_refuted():
    finding = altheory.assert_scaling(waits, "k*log(1/eps)", "tight", vary=GRID, jobs=1)
    assert set(finding.axes) == {"eps", "k"} and finding.name == "waits"
    for rate in ("k+log(1/eps)", "k*log(1/eps)^0.7"):
        with pytest.raises(AssertionError, match="is refuted") as failure:
            altheory.assert_scaling(waits, rate, vary=GRID, jobs=1)
        assert re.search(r"Replay: pytest", str(failure.value))


def test_an_assertion_takes_any_count_and_says_what_it_held_fixed():
    def trial(rng, n, k=3):
        return {"rounds": rng.poisson(20 * k * n), "pulls": rng.poisson(20 * n * n)}

    options = {"vary": {"n": [4, 16, 64, 256]}, "jobs": 1}
    assert altheory.assert_scaling(trial, "k*n", count="rounds", **options).untested == ["k"]
    with pytest.raises(AssertionError, match="is refuted"):
        altheory.assert_scaling(trial, "k*n", count="pulls", **options)
    with pytest.raises(InputError, match="unknown count of trial: 'labels'"):
        altheory.assert_scaling(trial, "n", **options)
    with pytest.raises(InputError, match="'m', which is no parameter"):
        altheory.assert_scaling(trial, "m*n", **options)
    with pytest.raises(InputError, match="nothing that is varied"):
        altheory.assert_scaling(trial, "k", **options)


def test_a_returned_key_is_never_an_axis():
    def trial(rng, n, k=2):
        return {"labels": rng.poisson(20 * n * n), "k": n, "eps": rng.random()}

    options = {"vary": {"n": [4, 16, 64, 256]}, "jobs": 1}
    assert altheory.assert_scaling(trial, "k*n^2", "tight", **options).untested == ["k"]
    with pytest.raises(AssertionError, match="is refuted"):
        altheory.assert_scaling(trial, "k*n", **options)


def test_a_returned_delta_does_not_lower_the_share_that_must_succeed():
    def trial(rng, n):
        return {"labels": n, "delta": 0.9, "success": rng.random() < 0.5}

    with pytest.raises(AssertionError, match="where the claim needs 90%"):
        altheory.assert_scaling(trial, "n", vary={"n": [4, 16, 64, 256]}, jobs=1)


@pytest.mark.parametrize("statistic", ["typical", 0.5])
def test_wrong_trials_and_unfinished_ones_share_one_delta(statistic):
    def trial(rng, n, delta=0.2):
        return {"labels": n, "success": rng.random() < 0.85, "reached": rng.random() < 0.85}

    with pytest.raises(AssertionError, match=r"refuted: .* succeed, where the claim needs 80%"):
        altheory.assert_scaling(trial, "n", vary={"n": [4, 16, 64, 256]}, statistic=statistic, trials=1500, jobs=1)


def test_an_exact_bound_may_be_a_constant():
    options = {"vary": {"n": [4, 16]}, "exact": True, "jobs": 1}
    assert altheory.assert_scaling(lambda rng, n: rng.poisson(n), "20", **options).numbers["n"] == 16
    with pytest.raises(AssertionError, match="is refuted"):
        altheory.assert_scaling(lambda rng, n: rng.poisson(n), "12", **options)


def test_no_trials_are_added_where_none_could_help():
    with pytest.raises(AssertionError, match="three values") as failure:
        altheory.assert_scaling(waits, "log(1/eps)", eps=[0.1, 0.001], jobs=1)
    assert "went on" not in str(failure.value)


def test_more_trials_go_only_to_the_settings_in_doubt(monkeypatch):
    ran, run = {}, FunctionTrials.run

    def counted(task, trials):
        ran[task.arguments["noise"]] = max(trials.stop, ran.get(task.arguments["noise"], 0))
        return run(task, trials)

    def trial(rng, n, noise):
        return n * rng.lognormal(0, noise)

    monkeypatch.setattr(FunctionTrials, "run", counted)
    options = {"vary": {"n": [10, 20, 40, 80], "noise": [0.01, 0.4]}, "jobs": 1}
    finding = altheory.assert_scaling(trial, "n", **options)
    assert ran[0.01] == 50 < ran[0.4] == finding.numbers["most_trials"]
    assert altheory.assert_scaling(trial, "n", **options).reason == finding.reason
    with pytest.raises(AssertionError, match="is inconclusive"):
        altheory.assert_scaling(trial, "n", trials=50, **options)


def test_an_undecided_assertion_stops_at_its_limit():
    with pytest.raises(AssertionError, match="3,200 trials, which is the limit"):
        altheory.assert_scaling(lambda rng, n: n**1.1 * rng.lognormal(0, 2), "n", vary={"n": [9, 12, 15, 18]}, jobs=1)


DRIVER = """
from altheory.bounds import Theorem
from altheory.driver import claim, staged_scaling

ROUNDS = Theorem(id="mine.rounds", statement="It takes n rounds.", rate="n", quantity="rounds")

def trial(rng, n):
    return {"rounds": rng.poisson(FACTOR * n), "pulls": n * n}

def table(lab):
    return lab.simulate(trial, vary={"n": [4, 16, 64, 256]})

@claim(ROUNDS)
def rounds(lab):
    return staged_scaling(lab, "Along n", table, ROUNDS)

@rounds.control("Pulls")
def pulls(lab):
    return staged_scaling(lab, "Along n", table, ROUNDS, count="pulls")
"""


def test_the_gate_compares_a_functions_own_count(tmp_path):
    driver, baseline = tmp_path / "driver.py", tmp_path / "results.json"
    driver.write_text(f"{DRIVER}\nFACTOR = 20\n")
    baseline.write_text(altheory.verify(str(driver), jobs=1).to_json())
    assert altheory.verify(str(driver), jobs=1, seed=1, baseline=baseline).exit_status == 0
    driver.write_text(f"{DRIVER}\nFACTOR = 26\n")
    worse = altheory.verify(str(driver), jobs=1, seed=1, baseline=baseline)
    assert worse.exit_status == 1 and "WORSE mine.rounds" in worse.text()


def test_the_gate_compares_no_statistic_with_another(tmp_path):
    driver, baseline = tmp_path / "driver.py", tmp_path / "results.json"
    driver.write_text(f"{DRIVER}\nFACTOR = 20\n")
    baseline.write_text(altheory.verify(str(driver), jobs=1).to_json())
    driver.write_text(driver.read_text().replace("table, ROUNDS)", "table, ROUNDS, statistic=0.25)"))
    changed = altheory.verify(str(driver), jobs=1, baseline=baseline)
    assert changed.exit_status == 1 and "its statistic was typical count" in changed.text()
