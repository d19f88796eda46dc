import json
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from altheory import InputError, compare
from altheory.benchmark import line_up
from altheory.benchmark.features import preprocessed
from altheory.benchmark.protocol import Protocol
from altheory.engines.harness.trial import UnrepeatableWarning
from altheory.io.datasets import Choices, read_data
from altheory.stats.paired.inference import corrected, paired_p
from altheory.stats.paired.races import Race, summarise

QUICK = {"trials": 3, "budget": 20, "jobs": 1}
FLAGS = ["--trials", 3, "--budget", 20, "--jobs", 1]

OWN = """
import numpy as np

class Stream:
    def __init__(self, d, rng):
        self.weights = np.zeros(d)
    def query(self, x):
        return True
    def update(self, x, y):
        self.weights = self.weights + y * x

class Broken(Stream):
    def update(self, x, y):
        self.weights = x * np.nan
"""


class Mean:
    def __init__(self, d, rng):
        self.weights = np.zeros(d)

    def update(self, x, y):
        self.weights = self.weights + y * x


class Everything(Mean):
    def query(self, x):
        return True


class Nothing(Mean):
    def query(self, x):
        return False


class FirstRows(Mean):
    def __init__(self, d, rng, batch_size=1):
        super().__init__(d, rng)
        self.batch_size = batch_size

    def select(self, pool, n):
        return np.arange(n)


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    points = rng.standard_normal((200, 3)).round(3)
    return pd.DataFrame(points, columns=["a", "b", "c"]).assign(kind=(points @ [2, -1, 0] > 0.5).astype(int))


@pytest.fixture
def saved(tmp_path):
    def save(table, **options):
        table.to_csv(tmp_path / "data.csv", index=False, **options)
        return tmp_path / "data.csv"

    return save


def errors(data, learners=("dkm", "uncertainty"), **options):
    curves = compare(data, learners, target="kind", **QUICK | options).curves
    return {name: rows["error"].tolist() for name, rows in curves.groupby("learner")}


@pytest.mark.parametrize("names", [(-1, 1), ("yes", "no"), ("benign", "malignant"), (True, False)])
@pytest.mark.parametrize("balanced", [False, True])
def test_the_names_of_the_classes_and_the_order_of_the_table_change_nothing(frame, saved, names, balanced):
    frame = frame.groupby("kind").head(50) if balanced else frame
    renamed = frame.assign(kind=frame["kind"].map(dict(enumerate(names)))).sample(frac=1, random_state=0).iloc[:, ::-1]
    assert errors(saved(renamed)) == errors(frame)


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_curves(frame, saved):
    assert errors(saved(frame, sep=";", decimal=",", encoding="utf-16")) == errors(frame)


def test_a_choice_of_classes_is_the_same_as_a_table_of_them(frame):
    three = frame.assign(kind=np.where(frame["c"] > 1, "other", frame["kind"].map({0: "no", 1: "yes"})))
    assert errors(three, classes=["yes", "no"]) == errors(frame[frame["c"] <= 1])
    assert errors(three, classes=["yes"]) == errors(three, classes=["no+other", "yes"])


def test_rows_with_gaps_are_dropped_only_on_request_and_counted(frame):
    holed = frame.assign(b=frame["b"].mask(frame.index < 4))
    assert errors(holed, drop_missing=True) == errors(frame[4:])
    assert "missing values: 4" in " ".join(
        str(compare(holed, "dkm", target="kind", drop_missing=True, **QUICK)).split()
    )


def test_a_column_of_words_is_a_feature(frame):
    telling = frame.assign(colour=frame["kind"].map({0: "red", 1: "blue"}))
    assert errors(telling, ignore=["a", "b", "c"], feature="colour")["random"][-1] == 0


def test_learners_get_the_same_rows_in_the_same_order(frame):
    found = errors(frame, [Everything, FirstRows, (FirstRows, {"batch_size": 8})])
    assert found["Everything"] == found["FirstRows"]
    assert found["FirstRows"] == found["FirstRows(batch_size=8)"]
    single = np.reshape(found["FirstRows"], (3, -1))
    assert not np.array_equal(single[0], single[1])


@pytest.mark.parametrize("other", ["margin-sampling", "river", "skactiveml-pool", (FirstRows, {"batch_size": 8})])
def test_adding_a_learner_changes_no_other_curve_or_level(frame, other):
    alone, joined = (compare(frame, ["dkm", *more], target="kind", **QUICK) for more in ([], [other]))
    for table in ("curves", "trials"):
        assert getattr(joined, table).query("learner in ('random', 'dkm')").equals(getattr(alone, table))


def test_buying_at_random_is_no_better_whatever_the_learners_own_model():
    """Its own hypothesis is the target itself, so it would win every time if that were scored."""

    class Knows(FirstRows):
        def predict(self, points):
            return np.sign(points[:, 0])

    def outcomes(seed):
        points = np.random.default_rng(seed).standard_normal((80, 3))
        options = {"trials": 6, "budget": 14, "seed": seed, "jobs": 1}
        summary = compare((points, points[:, 0] > 0), [Knows, "sklearn-random(estimator=svm)"], **options).summary
        return set(summary["outcome"])

    assert sum("better" in outcomes(seed) for seed in range(20)) <= 2


def test_the_test_rows_reach_neither_the_pool_nor_the_scaling():
    points, labels = np.random.default_rng(0).standard_normal((100, 2)), np.repeat([1, -1], [20, 80])
    data = read_data((points, labels), Choices())
    unset = dict.fromkeys(["model", "metric", "initial", "batch", "budget", "scores", "raw"])
    protocol = Protocol(**unset, test_share=0.3, stratify=True)
    pool, test = protocol.split(data, np.random.default_rng(0))
    assert sorted([*pool, *test]) == list(range(100)) and (labels[test] == 1).sum() == 6
    before = preprocessed(data, pool, test, False, False)[0]
    data.points[test] += 100
    assert np.array_equal(before, preprocessed(data, pool, test, False, False)[0])


def test_labels_to_a_level_are_read_from_the_curves(frame):
    for reach in ("first", "held"):
        result = compare(frame, "perceptron", target="kind", eps=0.15, reach=reach, **QUICK | {"trials": 8})
        for row in result.trials.itertuples():
            curve = result.curves.query("learner == @row.learner and trial == @row.trial")["error"].to_numpy()
            good = [n + 10 for n in range(11) if (curve[n] if reach == "first" else curve[n:].max()) <= 0.15 + 1e-9]
            assert (row.labels, row.reached) == (min(good, default=20), bool(good))


@pytest.mark.parametrize("synthetic", [False, True])
def test_a_learner_that_never_asks_saves_nothing(frame, synthetic):
    where = {"d": 3} if synthetic else {"data": frame, "target": "kind", "budget": 40, "initial": 0}
    row = compare(learners=[Nothing], eps=0.1, trials=8, jobs=1, **where).summary.iloc[-1]
    assert row["reached"] == 0 and row["saved"] < 0 and row["outcome"] == "worse"


def test_on_the_sphere_the_distance_from_the_floor_is_given():
    rows = compare(learners=["uncertainty", ("dkm", {"R": 32})], d=10, eps=1e-4, trials=40, jobs=1).summary
    assert rows["outcome"].tolist() == ["", "better", "better"]
    assert (rows["mean"] / rows["over_floor"]).tolist() == pytest.approx([107.6] * 3, abs=0.05)
    assert rows["mean"][1:].tolist() == pytest.approx([122, 1210], rel=0.1)


def test_elsewhere_there_is_no_floor_and_the_baseline_suits_the_problem():
    result = compare(learners="binary-search", problem="thresholds", eps=1e-2, trials=5, jobs=1)
    assert result.summary["over_floor"].isna().all() and "threshold-passive" in str(result)


def contest(labels):
    names = tuple(map(str, range(len(labels))))
    levels = np.geomspace(0.1, 0.01, labels.shape[2])
    return Race(name="", learners=names, levels=levels, labels=labels, reached=labels > 0)


def test_p_values_are_paired_and_corrected_by_holms_method():
    rng = np.random.default_rng(0)
    labels = rng.normal(100, 20, (1, 12, 1)) + rng.normal([[[0]], [[-3]], [[1]]], 2, (3, 12, 1))
    better, worse = (stats.ttest_rel(labels[0, :, 0], labels[index, :, 0]) for index in (1, 2))
    rows = summarise([contest(labels)])
    least, most = sorted([better.pvalue, worse.pvalue])
    assert sorted(rows["p_adjusted"][1:]) == pytest.approx([2 * least, max(2 * least, most)])
    assert rows["outcome"].tolist() == ["", "better", "worse"]
    assert rows.loc[1, ["saved_low", "saved_high"]].tolist() == pytest.approx(better.confidence_interval())


def test_the_correction_is_that_of_statsmodels():
    p = np.array([0.04, np.nan, 0.001, 0.6, 0.04, 0.012, 0.7])
    made = ~np.isnan(p)
    adjusted = corrected(p, np.ones(7))[0]
    assert adjusted[made] == pytest.approx(multipletests(p[made], method="holm")[1]) and np.isnan(adjusted[1])


def test_more_levels_do_not_weaken_the_test_of_the_whole_curve(frame):
    few, many = (
        compare(frame, "margin-sampling", target="kind", eps=eps, **QUICK).summary.iloc[1]
        for eps in (0.2, np.linspace(0.05, 0.4, 8))
    )
    assert few["measure"] == "error" and few["p"] == few["p_adjusted"] == many["p_adjusted"]


def test_among_equal_learners_a_false_winner_is_rare():
    """Skewed counts, as a passive learner's are, and twelve tests a table."""
    rng = np.random.default_rng(0)
    tables = rng.exponential(100, (500, 3, 5, 20))
    least = np.array([min(paired_p(level[0] - each) for level in table for each in level[1:]) for table in tables])
    assert np.mean(least <= 0.05 / 12) <= 0.05  # Holm's first step
    assert np.mean(least <= 0.05) > 0.25


def test_equal_differences_prove_nothing_in_two_trials():
    assert summarise([contest(np.array([[[9.0], [9.0]], [[5.0], [5.0]]]))])["outcome"][1] == "undecided"


def test_the_global_generator_repeats_and_an_unseeded_one_is_warned_of(frame):
    class Global(Mean):
        def query(self, x):
            return np.random.random() < 0.5

    class Unseeded(Mean):
        def query(self, x):
            return np.random.default_rng().random() < 0.5

    assert errors(frame, [Global]) == errors(frame, [Global])
    with pytest.warns(UnrepeatableWarning):
        errors(frame, [Unseeded])


@pytest.mark.slow
def test_the_command_writes_its_files_and_reuses_its_trials(cli, frame, saved, tmp_path, monkeypatch):
    data = saved(frame.assign(kind=frame["kind"].map({0: "<script>", 1: "#panic() $x$"})))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=own.py").write_text(OWN + "\nclass Loud(Stream): pass")
    arguments = ["compare", data, "--target", "kind", "--learners", "=own.py:Loud,dkm(R=4)", *FLAGS, "--out", "out"]
    first = cli(*arguments)
    second = cli(*arguments, "--json")
    assert first.status == 0 and "dkm(R=4)" in first.out and "Reused" not in first.err and "Reused" in second.err
    assert json.loads(second.out) == json.loads((tmp_path / "out/comparison.json").read_text())
    assert json.loads(second.out)["format"] == 1
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;script&gt;" in page and "<script>" not in page
    assert (tmp_path / "out/report.pdf").read_bytes().startswith(b"%PDF")
    assert "'=own.py:Loud" in pd.read_csv(tmp_path / "out/summary.csv")["learner"].tolist()


@pytest.mark.slow
def test_a_learners_fault_comes_with_a_command_that_replays_it(cli, frame, saved, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    failed = cli("compare", saved(frame), "--target", "kind", "--learners", f"{tmp_path}/own.py:Broken", *FLAGS)
    assert failed.status == 1 and "Broken failed in trial 0 at step 0" in failed.err
    replayed = cli(*shlex.split(failed.err.partition("Replay: ")[2])[1:])
    assert replayed.err.splitlines()[-1] == failed.err.splitlines()[-1]


@pytest.mark.slow
def test_with_no_file_the_bundled_data_is_used_and_credited(cli):
    done = cli("compare", "--trials", 2, "--budget", 6, "--jobs", 1)
    assert done.status == 0
    for word in ("Alpaydin", "Wolberg", "dkm", "perceptron", "skactiveml-pool", "skactiveml-stream", "river"):
        assert word in done.out


def test_a_missing_extra_names_the_install_command(cli, monkeypatch):
    monkeypatch.setattr(line_up, "find_spec", lambda name: None)
    assert '".[river]"' in " ".join(str(compare("breast-cancer", **QUICK)).split())


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda t: t.assign(kind="cat"), [], ["single class 'cat'"]),
        (lambda t: t.assign(b=t.b.mask(t.index == 3)), [], ["line 5", "'b'", "missing", "--drop-missing"]),
        (lambda t: t.assign(kind=t.kind.mask(t.index == 3)), [], ["line 5", "'kind'", "missing"]),
        (lambda t: t.assign(b=t.b.astype(object).mask(t.index == 3, "oops")), [], ["line 5", "oops"]),
        (lambda t: t.assign(b=t.b.mask(t.index == 3, np.inf)), [], ["line 5", "inf"]),
        (lambda t: t.assign(kind=t.index % 3), [], ["3 classes", "--classes"]),
        (lambda t: t.assign(kind=(t.index < 2) * 1), [], ["'1' has 2 usable rows"]),
        (lambda t: t.assign(who=[f"p{row // 2}" for row in t.index]), [], ["'who'", "--ignore"]),
        (lambda t: t[["kind"]], [], ["no column to predict"]),
        (None, ["--classes", "0,2"], ["unknown class '2'"]),
        (None, ["--classes", "1,1"], ["two different classes"]),
        (None, ["--target", "knid"], ["kind"]),
        (None, ["--budget", 141], ["140 rows"]),
        (None, ["--trials", 1], ["trials"]),
        (None, ["--eps", 0.7], ["eps"]),
        (None, ["--d", 3], ["either data or a problem"]),
        (None, ["--learners", "dmk"], ["dkm"]),
        (None, ["--learners", "dkm,dkm"], ["two learners"]),
        (None, ["--learners", "random"], ["besides random sampling"]),
        (None, ["--learners", "dkm(R=8"], ["brackets"]),
        (None, ["--learners", "dkm(R=0)"], ["R must be"]),
        (None, ["--learners", "cal"], ["noiseless"]),
        (None, ["--learners", "bisection"], ["cannot run on a data set"]),
        (None, ["--baseline", "dkm"], ["must sample at random"]),
        (None, ["--set", "Q=1"], ["'Q'"]),
    ],
)
def test_bad_input_is_refused(cli, frame, saved, change, options, words):
    data = saved(change(frame) if change else frame)
    learners = [] if "--learners" in options else ["--learners", "dkm"]
    cli("compare", data, "--target", "kind", *learners, "--jobs", 1, *options).refused(*words)


def test_the_target_is_guessed_only_from_a_usual_name(frame):
    with pytest.raises(InputError, match="--target"):
        compare(frame, "dkm")
    assert "'Label' is predicted" in str(compare(frame.rename(columns={"kind": "Label"}), "dkm", **QUICK))
