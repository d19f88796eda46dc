"""A flag that takes a list adds to it when it is given again."""

import json

import numpy as np
import pandas as pd


def test_a_column_that_is_ignored_first_does_not_leak(cli, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    columns = {name: y + rng.normal(0, 0.05, 200) for name in "pq"}
    pd.DataFrame({"x": rng.normal(size=200), **columns, "y": y}).to_csv(path := tmp_path / "data.csv", index=False)
    common = "compare", path, "--target", "y", "--trials", 2, "--budget", 12, "--jobs", 1, "--json"
    repeated, joined, last = (
        json.loads(cli(*common, *flags).out)
        for flags in (("--ignore", "p", "--ignore", "q"), ("--ignore", "p,q"), ("--ignore", "q"))
    )
    assert repeated == joined != last


def test_levels_can_be_given_one_at_a_time(cli, tmp_path):
    path = tmp_path / "trials.csv"
    cli("simulate", "dkm", "--eps", 0.1, "--eps", 0.01, "--trials", 2, "--jobs", 1, "--out", path)
    assert set(pd.read_csv(path)["eps"]) == {0.1, 0.01}
