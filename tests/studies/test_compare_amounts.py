"""``compare`` on a continuous target."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_diabetes
from sklearn.linear_model import HuberRegressor, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from altheory import InputError, compare, forecast, rank
from altheory.benchmark.metrics import METRICS

FRAME = load_diabetes(as_frame=True, scaled=False).frame[:150]
X, Y = FRAME.drop(columns="target").to_numpy(), FRAME["target"].to_numpy()
QUICK = {"learners": ["g-optimal"], "trials": 2, "budget": 22, "batch": 4, "jobs": 1}


def test_the_metrics_are_scikit_learns():
    assert METRICS["rmse"].loss(Y, Y[::-1]) == pytest.approx(metrics.root_mean_squared_error(Y, Y[::-1]))
    assert METRICS["mae"].loss(Y, Y[::-1]) == pytest.approx(metrics.mean_absolute_error(Y, Y[::-1]))


@pytest.mark.parametrize(
    ("options", "model", "scoring"),
    [
        ({}, Ridge(), "neg_root_mean_squared_error"),
        ({"model": HuberRegressor(tol=1e-9), "metric": "mae"}, HuberRegressor(tol=1e-9), "neg_mean_absolute_error"),
    ],
)
def test_with_all_labels_the_score_is_that_of_cross_validation(options, model, scoring):
    is_test = np.arange(len(Y)) % 3 == 0
    theirs = cross_val_score(
        make_pipeline(StandardScaler(), model), X, Y, cv=PredefinedSplit(is_test - 1), scoring=scoring
    )
    frame = FRAME.assign(part=np.where(is_test, "test", "train"))
    curves = compare(frame, split="part", **QUICK | options | {"budget": "all", "batch": 45}).curves
    assert curves.query("labels == 100")["error"].tolist() == pytest.approx([-theirs[0]] * 4, rel=1e-3)


def test_a_large_pool_has_a_score_with_all_labels_if_all_are_bought():
    points = np.random.default_rng(0).standard_normal((80_000, 2))
    data, options = (points, points.sum(axis=1)), QUICK | {"learners": ["sklearn-random"]}
    assert "The pool is large" in str(compare(data, **options))
    assert "With all 56,000 labels" in str(compare(data, **options | {"budget": "all", "batch": 56_000}))


def test_ours_the_librarys_and_a_users_learners_each_choose_their_own_rows():
    class Farthest:
        def __init__(self, d, rng):
            pass

        def select(self, pool, n):
            return np.argsort(-np.linalg.norm(pool, axis=1))[:n]

        def update(self, x, y):
            assert y in Y

    strategies = ["GreedySamplingTarget", "QueryByCommittee", "ExpectedModelVarianceReduction"]
    learners = ["volume-sampling", "leverage-sampling", "g-optimal", Farthest, "dkm"]
    result = compare(
        FRAME, **QUICK | {"learners": learners + [f"skactiveml-pool(strategy={each})" for each in strategies]}
    )
    errors = result.curves.query("trial == 0").groupby("labels")["error"].nunique()
    assert (errors[10], errors[22]) == (1, 8) and "Left out: dkm" in str(result)


def test_on_a_regression_problem_the_baseline_is_least_squares():
    result = compare(problem="regression", d=2, trials=2, jobs=1)
    assert result.trials["reached"].all() and "is least-squares" in " ".join(str(result).split())


def test_the_metric_or_the_model_says_what_a_few_whole_numbers_are():
    data = X, np.digitize(Y, [100, 180])
    assert "3 classes" in str(compare(data, **QUICK | {"learners": ["margin-sampling"]}))
    for options in ({"metric": "mae"}, {"model": "ridge"}, {"model": "forest(n_estimators=2)", "metric": "rmse"}):
        assert "150 amounts" in str(compare(data, **QUICK | options))


def test_rank_and_forecast_read_the_curves():
    result = compare(FRAME, **QUICK | {"budget": 42, "trials": 3})
    assert rank(result.curves).summary["area"].tolist() == pytest.approx(result.areas["area"].tolist())
    with pytest.warns(UserWarning, match="intervals were measured"):
        assert forecast(result.curves).summary["estimate"].between(30, 120).all()


def test_stable_predictions_stop_on_a_line_with_little_noise():
    stops = compare(
        (X[:, :2], X[:, 0] + X[:, 1] + Y / 1000), stop="stable-predictions(every=4)", **QUICK | {"budget": 50}
    ).stops
    assert (stops["labels"] < 50).all() and (stops["error"] < 0.1 * X[:, 0].std()).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"metric": "f1"}, "--metric rmse"),
        ({"model": "logistic"}, "--model ridge"),
        ({"model": "logistic", "metric": "rmse"}, "change one"),
        ({"stratify": True}, "--stratify is for classes"),
        ({"stop": "small-gain"}, "use stable-predictions"),
        ({"learners": ["margin-sampling"]}, "volume-sampling"),
        ({"learners": ["skactiveml-pool(strategy=Badge)"]}, "Badge is for classes"),
        ({"data": (X, np.where(Y > 150, "high", "low")), "metric": "mae"}, "holds words"),
        ({"data": (X, np.digitize(Y, [100, 180]))}, "as amounts with --metric rmse"),
        ({"data": [(X, Y), (X, Y > 150)]}, "compare them apart"),
    ],
)
def test_what_is_for_classes_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        compare(**{"data": FRAME} | QUICK | options)


def test_the_units_of_one_data_set_do_not_sway_the_ranking():
    def curves(scale):
        # The strategy has 10% less error on eight data sets, and 5% more on the one that is rescaled.
        rows = [
            (f"set {data}", name, labels, unit * factor / labels)
            for data, (unit, share) in enumerate([(scale, 1.05), *[(1 + each, 0.9) for each in range(8)]])
            for name, factor in [("random", 1), ("mine", share)]
            for labels in (10, 20, 40, 80)
        ]
        return pd.DataFrame(rows, columns=["dataset", "strategy", "labels", "rmse"])

    small, large = rank(curves(1)), rank(curves(1e6))
    for name in ("area", "difference", "p"):
        assert large.summary[name][1] == pytest.approx(small.summary[name][1])
    assert large.summary["difference"][1] == pytest.approx((0.05 - 8 * 0.1) / 9)
    assert "8.33% lower on average" in large.answer
    assert large.by_data["area"][0] == pytest.approx(1e6 * small.by_data["area"][0])
