"""No setting is pooled for the sake of its name, and no record of time is taken for one."""

import numpy as np
import pandas as pd
import pytest

import altheory


def table(name, values):
    """The last setting needs log² 1/ε labels."""
    rows = pd.MultiIndex.from_product([range(16), np.logspace(-4, -64, 5), range(30)], names=[name, "eps", "seed"])
    rows = rows.to_frame(index=False)
    noise = np.random.default_rng(0).uniform(0.95, 1.05, len(rows))
    labels = 10 * np.log(1 / rows["eps"]) ** np.where(rows[name] == 15, 2, 1) * noise
    return rows.assign(seed=rows["seed"] + 100 * rows[name], labels=labels, **{name: rows[name].map(values)})


@pytest.mark.parametrize("name", ["max_time", "init_state", "n_worker", "time", "state"])
def test_a_bad_setting_is_seen_whatever_its_name_ends_in(name):
    assert altheory.fit(table(name, lambda each: each + 1), "log(1/eps)").verdict == "refuted"


def test_words_are_no_count():
    with pytest.raises(altheory.InputError, match="--strategy samples"):
        altheory.fit(table("samples", "v{}".format), "log(1/eps)")


@pytest.mark.parametrize("name", ["elapsed", "duration_s", "Runtime", "wall_time", "timestamp"])
def test_a_rounded_time_is_passed_over(name):
    rows = table("R", lambda each: each + 1).query("R == 1")
    rows[name] = np.random.default_rng(0).integers(3, size=len(rows)) / 100
    assert altheory.fit(rows, "log(1/eps)").verdict == "supported"


@pytest.mark.parametrize("name", ["status", "node", "user", "worker"])
def test_a_word_that_may_name_a_setting_or_a_failure_is_a_question(name):
    with pytest.raises(altheory.InputError, match=f"--strategy {name}"):
        altheory.fit(table(name, "v{}".format), "log(1/eps)")
