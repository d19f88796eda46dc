"""A column that may be a setting is kept apart or asked about, however its rows are laid out."""

import numpy as np
import pandas as pd
import pytest

import altheory
from altheory import InputError
from tests.rival_curves import rivals

SIZES = {1: 6, 2: 61, 3: 47, 4: 83, 5: 72}


def uneven(variable, values, good, bad):
    """Shuffled, with no run named twice. Only the few trials at k = 1 are bad."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {variable: value, "k": k, "labels": (bad if k == 1 else good)(value) * rng.gamma(100, 0.01)}
        for more, value in enumerate(values)
        for k, size in SIZES.items()
        for _ in range(size + more)
    )
    return rows.sample(frac=1, random_state=0, ignore_index=True)


TRIALS = uneven("n", [10, 100, 1000, 10**4, 10**5], lambda n: 1e6 * n, lambda n: n**2)


@pytest.mark.parametrize(
    "rows",
    [
        TRIALS,
        TRIALS.assign(trial=TRIALS.index),
        TRIALS.assign(trial=TRIALS.groupby("n").cumcount()),
        TRIALS.assign(k=TRIALS.k.map(dict(zip(SIZES, "abcde", strict=True)))),
        TRIALS.assign(k=np.where(TRIALS.k == 1, "1", "-")),
    ],
    ids=["unnamed", "named", "numbered", "words", "mostly missing"],
)
def test_an_uneven_setting_in_shuffled_rows_is_a_question(rows):
    with pytest.raises(InputError, match=r"--strategy k.*--ignore k"):
        altheory.fit(rows, "n")
    assert altheory.fit(rows, "n", strategy="k").verdict == "refuted"
    assert altheory.fit(rows, "n", ignore="k").trials == len(rows)


def test_trials_that_are_numbered_anew_at_each_level_do_not_make_it_an_outcome():
    rows = uneven("eps", [1e-2, 1e-4, 1e-8, 1e-16], lambda eps: -1e3 * np.log(eps), lambda eps: np.log(eps) ** 2)
    with pytest.raises(InputError, match="--strategy k"):
        altheory.fit(rows.assign(trial=rows.groupby("eps").cumcount()), "log(1/eps)")


def test_a_setting_that_is_fixed_in_each_file_is_a_question(tmp_path):
    for k, rows in TRIALS.assign(learner="mine", trial=TRIALS.index).groupby("k"):
        rows.to_csv(tmp_path / f"part{k}.csv", index=False)
    with pytest.raises(InputError, match="--strategy learner,k"):
        altheory.fit(tmp_path, "n")
    assert altheory.fit(tmp_path, "n", strategy="learner,k").verdict == "refuted"


@pytest.mark.parametrize("name", ["optimizer", "model", "cost"])
def test_so_is_one_in_a_file_for_each_curve(tmp_path, name):
    for (strategy, seed), rows in rivals({"random": 1, "margin": 2}, seeds=4).groupby(["strategy", "seed"]):
        rows = rows.rename(columns={"loss": "error"})
        rows.assign(**{name: ["a", "b" if name == "model" else ""][seed % 2]}).to_csv(
            tmp_path / f"{strategy}_seed{seed}.csv", index=False
        )
    with pytest.raises(InputError, match=f"--strategy strategy,{name}.*--ignore {name}"):
        altheory.rank(tmp_path)
    assert len(altheory.forecast(tmp_path, strategy=f"strategy,{name}").summary) == 4
    assert len(altheory.rank(tmp_path, ignore=name).summary) == 2


def test_a_setting_may_be_called_as_an_outcome_is():
    even = TRIALS.groupby(["n", "k"]).head(6).rename(columns={"k": "cost"})
    assert sorted(altheory.fit(even).table["cost"].unique()) == [*SIZES]


def restarts(rng, n):
    return {"restarts": (count := rng.integers(1, 4)), "labels": n * (count + rng.random())}


def test_what_a_simulated_function_returned_is_an_outcome():
    rows = altheory.simulate(restarts, vary={"n": [10, 100, 1000, 10**4]}, trials=60, jobs=1)
    assert altheory.fit(rows.sample(frac=1, random_state=0)).best == "n"
    with pytest.raises(InputError, match="--ignore mine"):
        altheory.fit(rows.assign(mine=np.random.default_rng(0).choice(3, len(rows), p=[0.1, 0.3, 0.6])))
