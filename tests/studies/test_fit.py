import io
import json
import re

import numpy as np
import pandas as pd
import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning_curves import logarithmic, record
from synthetic import judge

import altheory
from altheory.io.spreadsheets import to_csv

LOG = "log(1/eps)"
LONG = record(logarithmic, 1e-6, runs=40, points=21)
LONG["labels"] = np.tile(np.arange(100, 2101, 100), 40)
ACCURACY = LONG.assign(accuracy=1 - LONG.error).drop(columns="error")
MATRIX = ACCURACY.pivot(index="run", columns="labels", values="accuracy")
SLOW = record(lambda depth: 20 * np.exp(depth), 1e-4, runs=40, points=21, geometric=True)
BOTH = pd.concat([LONG.assign(method="margin"), SLOW.assign(method="random")])


@pytest.fixture(scope="module")
def clean():
    return altheory.fit(LONG, LOG)


@pytest.fixture
def save(tmp_path):
    def write(content, name="curves.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def assert_same(found, expected, scale=1):
    assert (found.verdict, found.trials) == (expected.verdict, expected.trials)
    for name in ("estimate", "low", "high", "start", "stop"):
        assert getattr(found.axes["eps"], name) == pytest.approx(getattr(expected.axes["eps"], name), rel=1e-6)
    assert found.constant.estimate == pytest.approx(scale * expected.constant.estimate, rel=1e-6)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def bare(matrix):
    return pd.DataFrame(matrix).to_csv(header=False, index=False)


def test_the_exponent_and_the_constant_are_the_true_ones(clean):
    axis = clean.axes["eps"]
    assert (clean.verdict, clean.trials, axis.tightness) == ("supported", 40, "tight")
    assert axis.low < 1 < axis.high
    assert clean.constant.low < 2000 / np.log(0.5e6) < clean.constant.high


UNLABELLED = {"shape": "matrix", "budgets": [100, 200]}
BY_RUN = [{"seed": run, "n_labeled": list(row.index), "acc": list(row)} for run, row in MATRIX.iterrows()]
SHAPES = {
    "accuracy": (ACCURACY, {}),
    "percent": (ACCURACY.assign(accuracy=100 * ACCURACY.accuracy), {}),
    "error in percent": (LONG.assign(error=100 * LONG.error), {}),
    "error and accuracy": (LONG.assign(accuracy=ACCURACY.accuracy), {}),
    "other names": (ACCURACY.set_axis(["Random Seed", "# Labeled Samples", "testAcc"], axis=1).assign(train_acc=1), {}),
    "an unnamed score": (ACCURACY.rename(columns={"accuracy": "score"}), {}),
    "errors called eps": (LONG.rename(columns={"error": "eps"}), {}),
    "a setting called epsilon": (LONG.assign(epsilon=0.1, step=LONG.labels // 100), {}),
    "seed and fold": (LONG.assign(run=LONG.run // 5, fold=LONG.run % 5), {}),
    "shuffled, with an index": (LONG.sample(frac=1, random_state=0).to_csv(), {}),
    "renamed runs": (LONG.assign(run=LONG.run.map(lambda run: f"r{run * 7 % 40}")), {}),
    "repeated rows": (pd.concat([LONG, LONG[:5]]), {}),
    "decimal commas": (LONG.to_csv(sep=";", decimal=",", index=False).replace(";2000;", ";2.000;"), {}),
    "named by number": (bare(ACCURACY), {"run": 1, "count": 2, "accuracy": "3"}),
    "matrix": (MATRIX.to_csv(), {}),
    "matrix, turned": (MATRIX.T.to_csv(), {}),
    "matrix with no corner": (MATRIX.rename_axis(None).to_csv(), {}),
    "matrix with no corner, turned": (MATRIX.T.rename_axis(None).to_csv(), {}),
    "matrix with a header only": (MATRIX.to_csv(index=False), {}),
    "matrix in percent": ((100 * MATRIX).add_prefix("n=").to_csv(), {}),
    "matrix of named runs": (MATRIX.T.add_prefix("seed_").assign(mean=0.5).reset_index().to_csv(), {}),
    "matrix with counts only": (MATRIX.T.to_csv(header=False), {"shape": "matrix"}),
    "bare matrix": (bare(MATRIX), UNLABELLED),
    "bare matrix, turned": (bare(MATRIX.T), UNLABELLED),
    "bare matrix of errors": (bare(1 - MATRIX), UNLABELLED),
    "zero padding": (bare(np.pad(MATRIX, ((0, 0), (1, 3)))), {"shape": "matrix", "budgets": [0, 100]}),
    "zero padding of errors": (bare(np.pad(1 - MATRIX, ((0, 0), (0, 3)))), UNLABELLED),
    "npy": (written(lambda file: np.save(file, MATRIX.to_numpy())), UNLABELLED),
    "xlsx": (written(MATRIX.to_excel), {}),
    "json by run": (json.dumps(BY_RUN), {}),
    "json lines by run": ("\n".join(map(json.dumps, BY_RUN)), {}),
    "json of named runs": (json.dumps({f"run{each.pop('seed')}": each for each in map(dict, BY_RUN)}), {}),
    "json matrix": (json.dumps({"budgets": list(MATRIX), "accuracy": MATRIX.to_numpy().tolist()}), {}),
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_result(save, clean, shape):
    content, options = SHAPES[shape]
    suffix = (
        shape
        if shape in ("npy", "xlsx")
        else "jsonl"
        if "json lines" in shape
        else "json"
        if "json" in shape
        else "csv"
    )
    assert_same(altheory.fit(save(content, f"curves.{suffix}"), LOG, **options), clean)


def test_frames_and_arrays_are_read_too(clean):
    assert_same(altheory.fit(MATRIX, LOG), clean)
    assert_same(altheory.fit(MATRIX.to_numpy(), LOG, **UNLABELLED), clean)


@pytest.mark.parametrize("scale", [1e-5, 1e5])
def test_a_constant_factor_changes_only_the_constant(clean, scale):
    assert_same(altheory.fit(LONG.assign(labels=LONG.labels * scale), LOG), clean, scale)


def test_ragged_and_padded_matrices_agree_with_the_long_table(save):
    kept = ACCURACY[ACCURACY.labels <= 2100 - 100 * (ACCURACY.run % 4)]
    expected = altheory.fit(kept, LOG)
    padded = kept.pivot(index="run", columns="labels", values="accuracy")
    for content in (re.sub(",+\n", "\n", bare(padded)), bare(padded.fillna(0)), bare(padded.fillna(-1).T)):
        assert_same(altheory.fit(save(content), LOG, **UNLABELLED), expected)


@pytest.mark.slow
def test_one_file_per_run(save, tmp_path, clean):
    for (method, run), rows in BOTH.groupby(["method", "run"]):
        save(rows[["labels", "error"]], f"runs/{method}/seed_{run}.csv")
    assert_same(altheory.fit(list((tmp_path / "runs/margin").iterdir()), LOG), clean)
    verdicts = {name: each.verdict for name, each in altheory.fit(tmp_path / "runs", LOG).strategies.items()}
    assert verdicts == {"margin": "supported", "random": "refuted"}


def test_each_strategy_gets_the_verdict_that_it_gets_alone(cli, save, clean):
    outcome = cli("fit", save(BOTH), "--rate", LOG, "--json")
    printed = json.loads(outcome.out)
    assert (outcome.status, printed["verdict"]) == (1, "refuted")
    assert printed["axes"] == printed["strategies"]["random"]["axes"]
    assert printed["strategies"]["margin"]["axes"]["eps"]["low"] == pytest.approx(clean.axes["eps"].low)
    assert "'method' as the strategy" in outcome.err


def test_a_column_for_each_strategy(clean):
    wide = LONG.rename(columns={"error": "ours"}).assign(theirs=np.sqrt(LONG.error))
    assert_same(altheory.fit(wide, LOG, error="ours,theirs").strategies["ours"], clean)


def test_curves_are_judged_along_d_too():
    parts = [LONG.assign(d=d, labels=LONG.labels * d**2) for d in (4, 8, 16, 32)]
    fit = altheory.fit(pd.concat(parts), "d*log(1/eps)")
    assert (fit.axes["eps"].verdict, fit.axes["d"].verdict) == ("supported", "refuted")
    assert fit.axes["d"].estimate == pytest.approx(2)


def test_a_simulated_trial_table_is_read_exactly(save):
    table = altheory.simulate("dkm", d=4, eps=[1e-20, 1e-100, 1e-200, 1e-300], trials=30, params={"R": 32}, jobs=1)
    path = save(to_csv(table) + to_csv(table.assign(learner="twin")))
    for count, rate in (("labels", LOG), ("samples", "1/eps")):
        fit = altheory.fit(path, rate, count=count).strategies["twin"]
        assert fit.axes == judge(table, rate, count=count).axes
        assert list(fit.table.labels) == list(table[count])
    assert altheory.fit(table[["trial", "eps", "labels"]], LOG).axes == judge(table, LOG).axes


def test_a_level_is_held_only_well_before_the_end():
    dips = pd.DataFrame({"labels": range(11), "error": [0.5, 0.1, 0.4, 0.2, 0.1, 0.1, 0.05, 0.05, 0.05, 0.01, 0.01]})
    held, first = (altheory.fit(dips, LOG, levels=[0.2, 0.1, 0.01], reach=each).table for each in ("held", "first"))
    assert list(held.labels) == pytest.approx([3, 4, 8])
    assert list(held.reached) == [True, True, False]
    assert list(first.labels[1:]) == pytest.approx([1, 9])
    assert first.reached.all()


def test_the_levels_do_not_depend_on_the_claim(clean):
    assert altheory.fit(LONG, "1/eps^2", "lower").table.equals(clean.table)


@pytest.mark.slow
@pytest.mark.parametrize("above", [lambda error: error + 0.05, lambda error: np.maximum(error, 1e-4)])
def test_a_curve_that_flattens_gets_the_hint(above):
    fit = altheory.fit(LONG.assign(error=above(LONG.error)), LOG)
    assert fit.verdict == "inconclusive"
    assert "--floor" in fit.reason


def test_runs_that_stall_late_are_not_hidden_by_the_range():
    stuck = LONG.groupby("run").error.transform(lambda errors: errors.clip(lower=errors.iloc[13]))
    fit = altheory.fit(LONG.assign(error=stuck.where(LONG.run < 12, LONG.error)), LOG, reach="first")
    assert fit.verdict == "inconclusive"
    assert "12 of 40 runs stop improving" in fit.reason


def test_the_floor_is_taken_off(clean):
    assert_same(altheory.fit(LONG.assign(error=LONG.error + 0.05), LOG, floor=0.05), clean)


def test_levels_stay_above_what_a_test_set_resolves():
    fit = altheory.fit(LONG.assign(error=LONG.error.round(4)), LOG)
    assert fit.verdict == "supported"
    assert fit.axes["eps"].stop == pytest.approx(5e-4)


def test_a_lone_curve_gets_an_estimate_and_no_support():
    fit = altheory.fit(LONG[LONG.run == 0].drop(columns="run"), LOG)
    assert (fit.verdict, fit.axes["eps"].low) == ("inconclusive", None)
    assert fit.axes["eps"].estimate == pytest.approx(1, abs=0.3)


@pytest.mark.slow
def test_means_get_an_interval_and_say_what_they_cannot_support():
    means = SLOW.groupby("labels").error.agg(["mean", "std", "count"]).add_prefix("error_").reset_index()
    fit, more = (altheory.fit(each, "1/eps") for each in (means, means.assign(error_count=4000)))
    axis = fit.axes["eps"]
    assert (fit.verdict, more.verdict) == ("inconclusive", "inconclusive")
    assert axis.low < 1 < axis.high
    assert axis.high - axis.low > 5 * (more.axes["eps"].high - more.axes["eps"].low)
    assert "Means cannot support" in fit.reason
    assert fit.best == "1/eps" and LOG not in fit.candidates


def test_a_short_curve_says_what_it_rules_out_and_what_would_settle_it():
    fit = altheory.fit(record(lambda depth: 20 * np.exp(2 * depth), 0.08), LOG)
    assert fit.verdict == "inconclusive"
    assert all(words in fit.reason for words in ("spans too little", "would settle it"))
    assert LOG not in fit.candidates and "1/eps^2" in fit.candidates


def test_with_no_rate_the_usual_ones_are_sorted_out(cli, save):
    outcome = cli("fit", save(BOTH), "--json")
    kept = {
        name: [each["rate"] for each in fit["rates"] if each["status"] != "excluded"]
        for name, fit in json.loads(outcome.out)["strategies"].items()
    }
    assert (outcome.status, kept) == (0, {"margin": [LOG], "random": ["1/eps"]})


def test_a_log_with_no_header_asks_for_flags_and_then_reads(cli, save):
    rows = "".join(f"|{seed}|{20 + step}|0.8{(seed + step) % 3}|0.002|\n" for seed in range(30) for step in range(9))
    path = save(f"10:15{rows}10:17 done|End|||\n")
    cli("fit", path, "--rate", LOG).refused("2 ('0', '15', '29')", "--run", "--labels", "--accuracy")
    outcome = cli("fit", path, "--rate", LOG, "--run", 2, "--labels", 3, "--accuracy", 4)
    assert outcome.status == 3
    assert "spans too little" in outcome.out
    assert "--floor" in outcome.out
    assert "line 271" in outcome.err
    assert "30 runs" in outcome.err


HEAD = "run,labels,error\n0,10,0.5\n0,20,0.25\n1,10,0.5\n"
BAD = {
    "empty": ("", (), ("empty",)),
    "cut off": (HEAD + "1,2", (), ("line 5", "cut off")),
    "cut-off matrix": (bare(MATRIX[:7])[:-99], ("--shape", "matrix"), ("line 7", "cut off")),
    "word": (HEAD + "1,20,high\n", (), ("line 5", "'error'", "'high'")),
    "word in a matrix": (MATRIX.to_csv().replace("\n2,", "\n2,about "), (), ("line 4", "'100'", "not a number")),
    "negative count": (HEAD + "1,-20,0.2\n", (), ("line 5", "negative")),
    "negative trial count": ("trial,eps,labels\n0,0.1,5\n0,0.01,-5\n", (), ("line 3", "negative")),
    "no count": (HEAD + "1,,0.2\n", (), ("line 5", "empty cell")),
    "word among runs": (HEAD + "one,20,0.2\n", (), ("line 5", "'one'")),
    "no labels in a trial table": ("trial,eps,samples\n0,0.1,5\n", (), ("--labels",)),
    "no run": (HEAD + ",20,0.2\n", (), ("line 5", "names no run")),
    "one stray percentage": (HEAD + "1,20,25\n", (), ("line 5", "above 1")),
    "mixed units": (ACCURACY.assign(accuracy=ACCURACY.accuracy * (1 + 99 * (LONG.run > 0))), (), ("line 2", "unit")),
    "conflict": (HEAD + "0,20,0.3\n", (), ("line 5", "line 3", "labels 20")),
    "level": ("trial,eps,labels\n0,0.1,5\n0,10,7\n", (), ("line 3", "between 0 and 1")),
    "reached": ("trial,eps,labels,reached\n0,0.1,5,maybe\n", (), ("line 2", "neither")),
    "two scores": (LONG.assign(acc_a=0.5, acc_b=0.6), (), ("'acc_a'", "--accuracy")),
    "bare matrix": (bare(MATRIX), (), ("--shape matrix",)),
    "no orientation": (bare(np.random.default_rng(0).random((9, 9))), ("--shape", "matrix"), ("--runs-in",)),
    "unknown column": (HEAD, ("--error", "eror"), ("nearest are error",)),
    "rate": (HEAD, ("--rate", "log(1/eps"), ("character 4",)),
    "floor": (HEAD, ("--floor", "5"), ("fraction",)),
    "floor of a trial table": ("trial,eps,labels\n0,0.1,5\n", ("--floor", "0.1"), ("--floor is for curves",)),
    "one column twice": (LONG, ("--strategy", "run,labels", "--labels", "labels"), ("named twice",)),
}


@pytest.mark.parametrize("fault", BAD)
def test_bad_input_names_the_place(cli, save, fault):
    content, flags, words = BAD[fault]
    cli("fit", save(content), "--rate", LOG, *flags).refused(*words)


def test_one_strategy_in_several_spellings_is_one(clean):
    spellings = np.array(["Margin", "margin", "MARGIN ", "margin."])[LONG.index % 4]
    assert_same(altheory.fit(LONG.assign(method=spellings), LOG), clean)


HEADERS = ["run,labels,error", "labels,acc", "trial,eps,labels", "d,labels,acc", "labels,mean,sd,n", "run,1,2,3", ""]
CELLS = st.sampled_from(["0", "1", "2", "3", "50", "0.5", "0.1", "0.01", "1e-300", "1e300", "", "-1", "inf", "a"])
OPTIONS = [{}, {"shape": "matrix"}, {"runs_in": "columns"}, {"floor": 0.1}, {"levels": [0.5, 0.1, 0.01]}]


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.sampled_from(HEADERS), st.lists(st.lists(CELLS, min_size=4, max_size=4), max_size=5), st.sampled_from(OPTIONS)
)
def test_a_tiny_odd_table_is_inconclusive_or_refused(tmp_path_factory, header, rows, options):
    path = tmp_path_factory.getbasetemp() / "odd.csv"
    path.write_text("\n".join([header, *(",".join(row[: header.count(",") + 1 if header else 4]) for row in rows), ""]))
    try:
        assert altheory.fit(path, LOG, **options).verdict == "inconclusive"
    except altheory.InputError as error:
        assert "\n" not in str(error)


def test_a_conflict_points_at_the_column_that_explains_it():
    with pytest.raises(altheory.InputError, match="if 'kind' tells them apart"):
        altheory.fit(pd.concat([LONG.assign(kind="a"), LONG.assign(kind="b", error=LONG.error / 2)]), LOG)


def test_a_gap_is_left_out_with_a_note():
    fit = altheory.fit(LONG.assign(error=LONG.error.mask(LONG.index == 6)), LOG)
    assert any("row 7: no score" in note for note in fit.notes)


@pytest.mark.slow
def test_names_stay_text_in_every_output(cli, save, tmp_path):
    names = ["<script>", "#panic()", "$x$", "=1+1"]
    path = save(pd.concat([LONG.assign(method=name)[["method", *LONG]] for name in names]))
    outcome = cli("fit", path, "--rate", LOG, "--out", tmp_path / "out")
    assert outcome.status == 0
    assert set(names) <= set(outcome.out.splitlines())
    assert set(json.loads((tmp_path / "out/fit.json").read_text())["strategies"]) == set(names)
    assert set(pd.read_csv(tmp_path / "out/fit-trials.csv").learner) == {*names[:3], "'=1+1"}
    html = (tmp_path / "out/report.html").read_text()
    assert "<script>" not in html
    assert all(name in html for name in ["&lt;script&gt;", *names[1:]])
    pages = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "out/report.pdf").pages)
    assert all(name in pages for name in names)
