"""`fit` with no rate. Its error rates on real processes are in tests/slow."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

import altheory
from altheory import InputError
from altheory.bounds.rate import Rate

K, N, P = (2, 4, 8, 16, 32), (10, 100, 1000, 10**4, 10**5), (0.2, 0.05, 0.01, 0.002)


def table(rate, trials=40, **levels):
    rng, cells = np.random.default_rng(0), pd.DataFrame(product(*levels.values()), columns=list(levels))
    cells["labels"] = [Rate(rate)(**cell) for cell in cells.to_dict("records")]
    rows = cells.loc[cells.index.repeat(trials)].reset_index(drop=True)
    return rows.assign(labels=rows.labels * rng.gamma(100, 0.01, len(rows)))


@pytest.mark.parametrize(
    ("truth", "levels", "best"),
    [
        ("3*n*log(n)+50", {"n": N}, "n*log(n)"),
        ("n^0.85", {"n": N}, "n^0.85"),
        ("2*k*log(n)", {"k": K, "n": N}, "k*log(n)"),
        ("2*k+5*log(n)", {"k": K, "n": N}, "k+log(n)"),
        ("d*log(d/eps)", {"d": (4, 16, 64, 256, 1024), "eps": P}, "d*log(1/eps)+d*log(d)"),
        ("k/p+30*log(n)", {"k": K[:4], "p": P, "n": N[1:]}, "log(n)+k/p"),
    ],
)
def test_sums_and_products_with_their_constants(truth, levels, best):
    fit = altheory.fit(table(truth, **levels).rename_axis("trial").reset_index())
    assert sorted(fit.best.split("+")) == sorted(best.split("+")) and fit.candidates[0] == fit.best
    hardest = {name: values[-1] for name, values in levels.items()}
    assert Rate(fit.formula)(**hardest) == pytest.approx(Rate(truth)(**hardest), rel=0.05)


def test_the_command_gives_the_rates_as_json(cli, tmp_path):
    table("k*k", k=K).to_csv(tmp_path / "t.csv", index=False)
    outcome = cli("fit", tmp_path / "t.csv", "--json")
    found = json.loads(outcome.out)
    assert (outcome.status, found["best"], found["candidates"][0]) == (0, "k^2", "k^2") and "k^2" in found["formula"]


def test_the_further_setting_excludes_the_rival():
    first = altheory.fit(table("n", n=N[:3]))
    second = altheory.fit(table("n", n=(*N[:3], first.next_setting["n"])))
    assert second.best == "n" and first.candidates[1] not in second.candidates


def test_an_outcome_is_not_taken_for_a_setting():
    rows = table("k", k=K)
    rows.insert(0, "rounds", np.random.default_rng(0).integers(3, size=len(rows)))
    with pytest.raises(InputError, match="--ignore rounds"):
        altheory.fit(rows)
    assert altheory.fit(rows.assign(depth=np.log2(rows.k)), ignore="rounds").best == "k"


def test_censored_trials_are_not_taken_at_their_budget():
    rows = table("n", n=N, trials=100)
    cut = rows.assign(reached=rows.labels < 9000, labels=rows.labels.clip(upper=9000))
    assert altheory.fit(cut).best == "n" != altheory.fit(cut.drop(columns="reached")).best


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (table("2^k", k=K), "No simple rate fits"),
        (table("7+0*k", k=K), "not to grow"),
        (table("k", k=K[:2]), "three values"),
    ],
)
def test_where_there_is_no_rate_it_says_so(rows, words):
    fit = altheory.fit(rows)
    assert (fit.best, fit.candidates, fit.formula) == (None, [], None) and words in fit.reason


def test_four_variables_are_refused():
    with pytest.raises(InputError, match="keep one value of some"):
        altheory.fit(table("a*b*c*e", trials=5, a=K[:3], b=K[:3], c=K[:3], e=K[:3]))


def test_a_refutation_names_the_rate():
    assert altheory.fit(table("n*n", n=N), "n").reason.endswith("the rate seems to be n^2.")


def test_a_grid_is_drawn_as_small_multiples():
    rows = table("k*log(n)", k=K, n=N)
    for fit in (altheory.fit(rows), altheory.fit(rows, "k*log(n)")):
        assert [(axes.get_xscale(), axes.get_yscale()) for axes in fit.plot().axes] == [("log", "log")] * 5


def test_compare_on_a_problem_gives_each_learners_rate():
    result = altheory.compare(learners=["uncertainty"], problem="sphere", d=3, trials=30, jobs=1)
    assert result.rates == {"random": "1/eps", "uncertainty": "log(1/eps)"}


@pytest.mark.parametrize("numbered", [False, True])
def test_a_setting_that_the_rate_lacks_is_not_pooled(numbered):
    rows = table("n", n=N)
    rows = pd.concat([table("n*n", n=N).assign(k=1), *(rows.assign(k=k) for k in range(2, 9))], ignore_index=True)
    rows = rows.assign(trial=rows.index % 40) if numbered else rows
    assert altheory.fit(rows, "n").verdict == "refuted"
    assert altheory.fit(rows[rows.k > 1], "n").verdict == "supported"


def test_a_setting_in_words_is_a_question_whose_answers_work():
    rows = pd.concat([table("n", n=N).assign(pivot="a"), table("n*n", n=N).assign(pivot="b")], ignore_index=True)
    with pytest.raises(InputError, match=r"--strategy pivot.*--ignore pivot"):
        altheory.fit(rows, "n")
    assert [each.best for each in altheory.fit(rows, strategy="pivot").strategies.values()] == ["n", "n^2"]
    assert altheory.fit(rows, "n", ignore="pivot").trials == len(rows)


def test_tables_as_people_keep_them():
    rows = table("k", k=K).assign(trial=lambda rows: rows.index % 40)
    fewer = rows[rows.trial < rows.k.map({2: 40, 4: 35, 8: 30, 16: 20, 32: 10})]
    from_0 = pd.concat([rows[rows.k == 2].assign(k=0), rows])
    assert [altheory.fit(each).best for each in (fewer, from_0, rows.assign(worker=rows.trial % 4))] == ["k"] * 3
    assert altheory.fit(rows.assign(correct=rows.trial % 2 == 0), "k").verdict == "refuted"
    assert altheory.fit(rows.assign(timed_out=rows.trial % 2 == 0), "k").verdict == "inconclusive"
    assert altheory.fit(rows.assign(timeout=60), "k").verdict == "supported"
    assert "100 of 200 trials do not succeed" in altheory.fit(rows.assign(success=rows.trial % 2)).text()
    with pytest.raises(InputError, match="--count"):
        altheory.fit(rows.rename(columns={"k": "n", "labels": "swaps"}))


def test_a_misspelt_task_is_refused():
    class Mine:
        task = "Regression"

    with pytest.raises(InputError, match='write task = "regression"'):
        altheory.simulate(Mine, jobs=1)
