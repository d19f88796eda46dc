"""``compare`` beside a scikit-activeml loop, and on 100,000 rows."""

import time
import tracemalloc

import numpy as np
import pytest
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_limits

import altheory
from altheory.benchmark.features import preprocessed
from altheory.benchmark.protocol import Protocol
from altheory.io.datasets import Choices, read_data

CANCER = load_breast_cancer(return_X_y=True)
# A run can part from its twin early, so a mean curve needs many.
THEIRS = 16


def peer_curve(estimator, trial):
    """The loop of the library's tutorial, on our split: margin sampling from 10 to 100 labels, scored at each."""
    data = read_data(CANCER, Choices())
    unset = dict.fromkeys(["model", "metric", "initial", "batch", "budget", "scores", "raw", "stratify"])
    rng = np.random.default_rng(np.random.SeedSequence([0, trial]).spawn(1)[0])
    pool, test = Protocol(**unset, test_share=0.3).split(data, rng)
    points, test_points = preprocessed(data, pool, test, False, False)
    known = np.where(np.arange(len(pool)) < 10, data.labels[pool], np.nan)
    model, strategy = SklearnClassifier(estimator, classes=[0, 1]), UncertaintySampling("margin_sampling")
    errors = [1 - model.fit(points, known).score(test_points, data.labels[test])]
    for _ in range(90):
        rows = strategy.query(points, known, model)
        known[rows] = data.labels[pool[rows]]
        errors.append(1 - model.fit(points, known).score(test_points, data.labels[test]))
    return errors


@pytest.mark.parametrize(
    ("model", "estimator", "trials", "target"),
    [("logistic", LogisticRegression(max_iter=1000), 20, 40), ("naive-bayes", GaussianNB(), THEIRS, 1.5)],
)
def test_margin_sampling_beside_scikit_activeml(measured, cpu_seconds, ratio, model, estimator, trials, target):
    def ours():
        return altheory.compare(CANCER, ["margin-sampling"], model=model, trials=trials, jobs=1).curves

    with threadpool_limits(1):  # more threads only slow the loop, on so few rows
        measured(ours, rounds=1)
        curves, our_seconds, their_seconds = [], 0, 0
        for trial in range(THEIRS):  # in turns, so that a slow spell of the machine falls on both
            our_seconds += cpu_seconds(ours, 1) / trials  # the baseline's run is charged to ours too
            started = time.process_time()
            curves.append(peer_curve(estimator, trial))
            their_seconds += time.process_time() - started
    ratio(f"scikit-activeml's CPU time over compare's, {model}", their_seconds / our_seconds, at_least=target)
    mean = ours().query(f"learner != 'random' and trial < {THEIRS}")["error"].mean()
    ratio(f"our mean error over scikit-activeml's, {model}", mean / np.mean(curves), at_least=0.9, at_most=1.1)


def test_a_hundred_thousand_embeddings(cpu_seconds, ratio):
    rng = np.random.default_rng(0)
    points, labels = rng.standard_normal((100_000, 768), np.float32), rng.integers(10, size=100_000)
    points[np.arange(len(labels)), labels] += 3

    def run(rows):
        options = {"initial": 100, "batch": 100, "budget": 2_100, "trials": 2, "jobs": 1}
        altheory.compare((points[:rows], labels[:rows]), ["margin-sampling"], model="logistic", **options)

    small = cpu_seconds(lambda: run(10_000), 1)
    tracemalloc.start()
    large = cpu_seconds(lambda: run(100_000), 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ratio("memory at 100,000 rows, with the data, over the data", 1 + peak / points.nbytes, at_most=3)
    ratio("CPU time at 100,000 rows over that at 10,000", large / small, at_most=10)
