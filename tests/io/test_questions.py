"""A file with two readings stops with a flag for each, and each flag gives its reading."""

import json
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest

from altheory import InputError, fit, forecast, measure, rank
from tests.rival_curves import LABELS, rivals

ERRORS = rivals({"random": 1, "margin": 2}, seeds=4).rename(columns={"loss": "error"})
RUNS = ERRORS.assign(accuracy=1 - ERRORS.error).drop(columns="error")
GAIN = rank(RUNS).summary.difference[1]
IS_MARGIN = RUNS.strategy == "margin"
CURVE = RUNS.iloc[: len(LABELS), 2:]


def asks(call, source, *flags, **given):
    """The results under ``flags``, all of which the question must name."""
    with pytest.raises(InputError) as question:
        call(source, **given)
    results = []
    for flag in flags:
        assert flag in str(question.value)
        name, *value = shlex.split(flag.removeprefix("--"))
        options = {name.replace("-", "_"): value[0]} if value else {name.removeprefix("no-"): name[:3] != "no-"}
        results.append(call(source, **given | options))
    return results


def runs_of(ranking):
    return ranking.summary.set_index("strategy").runs.to_dict()


@pytest.mark.parametrize("header", [range(12), range(1, 13), [f"set{3 * each}" for each in range(12)]])
def test_a_header_that_numbers_the_steps_asks_for_the_budgets(header):
    matrix = pd.DataFrame(np.random.default_rng(0).uniform(0.2, 0.3, (40, 1)) / 2 ** np.arange(12), columns=header)
    with pytest.raises(InputError, match="--budgets 1,2"):
        fit(matrix, "log(1/eps)")
    ranges = [rank(matrix, budgets=each).by_data.stop[0] for each in ([1, 2], 2 ** np.arange(12))]
    assert ranges == [12, 2048]


@pytest.mark.parametrize("call", [rank, forecast])
@pytest.mark.parametrize("last", [300, 480])
def test_one_short_run_cuts_no_other(call, last):
    short = IS_MARGIN & (RUNS.seed == 0)
    found, expected = call(RUNS[~short | (RUNS.labels <= last)]), call(RUNS[~short])
    pd.testing.assert_frame_equal(found.summary, expected.summary)
    assert "Left out 1 " in " ".join(found.notes)


def test_runs_with_no_common_budget_all_count():
    assert runs_of(rank(RUNS[RUNS.labels <= 500 - 20 * RUNS.seed])) == {"random": 4, "margin": 4}


def test_percentages_among_fractions(tmp_path):
    table = ERRORS.assign(error=ERRORS.error * np.where(IS_MARGIN, 100, 1))
    for name, rows in table.groupby("strategy"):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    for source in (table, tmp_path):
        mixed, alike = asks(rank, source, "--unit mixed", "--unit percent")
        assert (mixed.summary.difference[1], alike.summary.outcome[1]) == (pytest.approx(-GAIN), "worse")
    pd.testing.assert_frame_equal(asks(fit, table, "--unit mixed")[0].table, fit(ERRORS).table)
    pd.testing.assert_frame_equal(asks(forecast, table, "--unit mixed")[0].summary, forecast(ERRORS).summary)


@pytest.mark.parametrize("column", ["labels", "accuracy"])
def test_a_file_with_another_heading_is_not_dropped(tmp_path, column):
    RUNS[~IS_MARGIN].iloc[:, 1:].to_csv(tmp_path / "random.csv", index=False)
    RUNS[IS_MARGIN].iloc[:, 1:].rename(columns={column: "mine"}).to_csv(tmp_path / "margin.csv", index=False)
    (tmp_path / "config.json").write_text('{"lr": 0.1, "epochs": 5}')
    assert asks(rank, tmp_path, "--skip margin.csv")[0].summary.runs.tolist() == [4]
    assert rank(tmp_path, **{column: "mine"}).summary.difference[1] == pytest.approx(GAIN)
    with pytest.raises(InputError, match="unknown column"):
        rank(tmp_path, skip="margin.csv", **{column: "misspelt"})


@pytest.mark.parametrize(("name", "values"), [("optimizer", ["sgd", "adam"]), ("lr", [0.1, 1]), ("exp", ["a", "b"])])
def test_a_setting_is_not_pooled(name, values):
    table = RUNS.assign(**{name: np.take(values, RUNS.seed % 2)})
    flags = f"--strategy strategy,{name}", f"--data {name}", "--run seed,exp" if name == "exp" else f"--ignore {name}"
    apart, sets, pooled = asks(forecast, table, *flags)
    assert [len(each.summary) for each in (apart, sets, pooled)] == [4, 4, 2]


def test_a_setting_of_a_trial_table_is_not_pooled():
    table = pd.MultiIndex.from_product([range(8), [0.1, 0.01, 0.001]], names=["trial", "eps"]).to_frame(index=False)
    table = table.eval("noise = trial % 2").eval("labels = trial - log(eps)")
    assert sorted(fit(table).table["noise"].unique()) == [0, 1]
    table["noise"] = table["noise"].map({0: "low", 1: "high"})
    apart, pooled = asks(fit, table, "--strategy noise", "--ignore noise")
    assert (len(apart.strategies), pooled.trials) == (2, 8)


def test_columns_that_are_no_settings_need_no_flag():
    table = RUNS.assign(host=RUNS.seed % 2, batch=IS_MARGIN * 5, seconds=RUNS.seed * 1.5, version=3)
    assert rank(table).summary.difference[1] == GAIN


@pytest.mark.parametrize("names", ["1_a 10_a 100_a 1_b 10_b 100_b", "knn_1 knn_2 random", "a_7 a_8 b_7 b_8"])
def test_numbers_in_names(tmp_path, names):
    for name in names.split():
        CURVE.to_csv(tmp_path / f"{name}.csv", index=False)
    runs, settings = asks(rank, tmp_path, "--numbers runs", "--numbers settings")
    assert (len(runs.summary), {*settings.summary.strategy}) == (2, {*names.split()})


def test_a_deviation_goes_with_its_own_mean():
    table = RUNS.assign(f1=RUNS.accuracy**2).groupby(["strategy", "labels"])[["accuracy", "f1"]].agg(["mean", "std"])
    table = table.set_axis(table.columns.map("_".join), axis=1).reset_index()
    for score, flags in (("f1", {"sd": "f1_std"}), ("accuracy", {})):
        alone = table[["strategy", "labels", f"{score}_mean", f"{score}_std"]]
        pd.testing.assert_frame_equal(rank(table, seeds=4, **flags).summary, rank(alone, seeds=4).summary)
    assert rank(table.drop(columns="accuracy_std"), seeds=4).summary.p.isna().all()


def test_a_cell_may_hold_its_deviation():
    means = RUNS.groupby(["strategy", "labels"]).accuracy.agg(accuracy="mean", sd="std").round(4).reset_index()
    joined = means.assign(accuracy=means.accuracy.astype(str) + " ± " + means.sd.astype(str)).drop(columns="sd")
    pd.testing.assert_frame_equal(rank(joined, seeds=4).summary, rank(means, seeds=4).summary)


@pytest.mark.parametrize("ending", ["", "+-0.01"])
@pytest.mark.parametrize("turned", [False, True])
def test_data_sets_in_columns(tmp_path, ending, turned):
    scores = pd.DataFrame([np.arange(60, 68), np.arange(63, 71)], ["random", "ant"]).add_prefix("set") / 100
    scores = scores.rename_axis(index="method", columns="dataset").astype(str) + ending
    (scores.T if turned else scores).to_csv(path := tmp_path / "wide.csv")
    found = asks(rank, path, "--shape wide", score="accuracy")[0].summary.iloc[1]
    assert (found.strategy, found.wins, found.difference) == ("ant", 8, pytest.approx(0.03))


def test_a_setup_beside_the_results(tmp_path):
    results = {
        name: [run.iloc[:, 2:].to_dict("list") for _, run in rows.groupby("seed")]
        for name, rows in RUNS.groupby("strategy")
    }
    (path := tmp_path / "a.json").write_text(json.dumps({"setup": {"seeds": [0, 1, 2, 3]}, "results": results}))
    assert rank(path).summary.difference[1] == pytest.approx(GAIN)


@pytest.mark.parametrize("tagged", [False, True])
def test_a_step_that_is_logged_twice(tagged):
    table = pd.concat([RUNS[3:4].assign(accuracy=0.5), RUNS])
    table = table.melt(["strategy", "seed", "labels"], var_name="key") if tagged else table
    last, first = asks(rank, table, "--repeated last", "--repeated first")
    assert last.summary.difference[1] == pytest.approx(GAIN)
    assert first.summary.difference[1] > GAIN + 0.002


def test_zeros_at_the_end():
    table = RUNS.assign(accuracy=RUNS.accuracy.mask(RUNS.labels > 400, 0))
    assert [each.by_data.stop[0] for each in asks(rank, table, "--padding", "--no-padding")] == [400, 500]
    matrix = pd.DataFrame([[0.3, 0.2, 0.1, 0], [0.4, 0.2, 0.1, 0]], columns=[10, 20, 30, 40])
    assert [each.by_data.stop[0] for each in asks(rank, matrix, "--padding", "--no-padding")] == [30, 40]


def test_two_runs_of_one_name_in_a_chart(tmp_path):
    wide = RUNS.pivot(index="labels", columns=["strategy", "seed"], values="accuracy")
    parts = [wide[run].rename(f"{run[0]} - acc{end}") for run in wide for end in ("", "__MIN", "__MAX")]
    pd.concat(parts, axis=1).to_csv(path := tmp_path / "chart.csv")
    found = rank(path)
    assert (runs_of(found), found.summary.difference[1]) == ({"random": 4, "margin": 4}, pytest.approx(GAIN))


def test_a_workbook_with_merged_cells_and_percentages(tmp_path):
    table = RUNS.set_index(["strategy", "seed", "labels"]).set_axis(["accuracy (%)"], axis=1)
    table.to_excel(path := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    for cell in book.active["D"]:
        cell.number_format = "0.0%"
    book.save(path)
    assert rank(path).summary.difference[1] == pytest.approx(GAIN)


def test_a_forecast_stops_at_the_pool():
    for table, flags in ((CURVE, {"pool": 700}), (CURVE.assign(pool=700), {}), (CURVE.eval("pool = 700 - labels"), {})):
        assert forecast(table, **flags).summary.labels[0] == 700
        with pytest.raises(InputError, match="more than the pool"):
            forecast(table, at=701, **flags)
    goal = forecast(CURVE, at=1500).summary.estimate[0]
    assert [np.isinf(forecast(CURVE, target=goal, pool=each).summary.estimate[0]) for each in (700, 2000)] == [1, 0]
    with pytest.raises(InputError, match="--pool"):
        forecast(
            ERRORS.set_axis(["learner", "trial", "labels", "error"], axis=1).assign(data="a").iloc[:, [4, 0, 1, 2, 3]]
        )


@pytest.mark.parametrize(
    ("text", "flags", "shapes"),
    [
        ("point,h0,h1,h2\nx,1,0,0\ny,1,1,0\n", ["--points-in rows", "--points-in columns"], [(3, 2), (2, 3)]),
        ("0,1\n0,0\n1,0\n", ["--header", "--no-header"], [(2, 2), (3, 2)]),
    ],
)
def test_a_class_in_doubt(tmp_path, text, flags, shapes):
    (path := tmp_path / "class.csv").write_text(text)
    assert [each.hypotheses.labels.shape for each in asks(measure, path, *flags, trials=2)] == shapes


def test_a_wide_table_asks_what_its_rows_are():
    table = pd.DataFrame({"agent": ["random", "ant", "bee"], "iris": [0.7, 0.8, 0.75], "wine": [0.6, 0.9, 0.7]})
    found = asks(rank, table, "--strategy agent", "--data agent", shape="wide", score="accuracy")
    assert [[*each.summary.strategy] for each in found] == [["random", "ant", "bee"], ["iris", "wine"]]


def test_the_deviation_of_another_score_is_refused():
    table = CURVE.assign(accuracy_std=0.1, f1=CURVE.accuracy**2, f1_std=0.001)
    with pytest.raises(InputError, match="'f1_std' goes with 'f1', not with 'accuracy'"):
        rank(table, accuracy="accuracy", sd="f1_std", seeds=5)
    assert rank(table, accuracy="accuracy", sd="accuracy_std").by_data.sd[0] == pytest.approx(0.1)


def test_zeros_that_start_some_runs_of_a_matrix():
    table = pd.DataFrame([[0, 0.5, 0.7, 0.8], [0.2, 0.5, 0.7, 0.8], [0.1, 0.5, 0.7, 0.8]], columns=[10, 20, 30, 40])
    scores, padding = asks(rank, table, "--no-padding", "--padding")
    assert [each.summary.area[0] for each in (scores, padding)] == pytest.approx([1.65 / 3, 1.675 / 3])


def test_a_table_in_a_format_that_is_not_read_is_not_dropped(tmp_path):
    CURVE.to_csv(tmp_path / "random.csv", index=False)
    for name in ("margin.xls", "plot.png"):
        (tmp_path / name).write_bytes(b"\0")
    assert len(asks(rank, tmp_path, "--skip margin.xls")[0].summary) == 1
