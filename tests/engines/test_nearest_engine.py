import math

import numpy as np
import pytest
from agreement import disagreements
from scipy import special, stats

import altheory
from altheory.engines.compiled import near_boundary, nearest
from altheory.learners.passive import Passive
from altheory.problems.sphere import Sphere

GIBBS = {"hypothesis": "gibbs"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("learner", "params", "d", "eps", "reach"),
    [
        ("passive", {}, 2, [0.2, 2e-3], "first"),
        ("passive", {}, 4, [0.2, 4e-3], "first"),
        ("passive", {}, 5, [0.3, 0.15], "held"),
        ("passive", GIBBS, 3, [0.2, 3e-3], "first"),
        ("uncertainty", {"m": 2}, 3, [0.3, 1e-2], "first"),
        ("uncertainty", {"m": 50}, 2, [0.2, 1e-2, 2e-4], "first"),
        ("uncertainty", {"m": 100}, 4, [0.2, 1e-2, 5e-4], "first"),
    ],
)
def test_the_engine_has_the_law_of_the_literal_learner(learner, params, d, eps, reach):
    options = {"params": params, "reach": reach, "jobs": 1}
    fast = altheory.simulate(learner, d, eps, 3000, engine="nearest", **options)
    literal = altheory.simulate(learner, d, eps, 200, engine="stream" if learner == "passive" else "pool", **options)
    assert disagreements(fast, literal) == []


@pytest.mark.parametrize(("learner", "params"), [("passive", {}), ("passive", GIBBS), ("uncertainty", {})])
@pytest.mark.parametrize(("d", "trials"), [(2, 200), (16, 2)])
def test_it_reaches_1e_minus_12_with_a_passive_learners_samples(learner, params, d, trials):
    table = altheory.simulate(learner, d, 1e-12, trials, params=params, jobs=1)
    assert table.reached.mean() >= 0.99  # on the circle, about one trial in 10,000 runs into the least margin
    assert 0.1 < table.samples.median() * 1e-12 / (d - 1) < 1


def test_a_margin_that_collapses_at_once_ends_only_its_own_trial():
    """In one of these trials a single point takes the margin under the solver's rounding."""
    table = altheory.simulate("passive", 2, 1e-12, 1000, seed=96, jobs=1)
    assert table.reached.mean() >= 0.99
    assert table.samples.min() > 1e6


def test_no_digits_are_lost_at_depth():
    """Past the first few points, n·error has the same law at every n."""
    shallow, deep = (altheory.simulate("passive", 3, eps, 1000, jobs=1).samples * eps for eps in (1e-4, 1e-12))
    assert stats.ks_2samp(shallow, deep).pvalue > 1e-3


def test_a_budget_stops_a_trial_at_its_last_label():
    table = altheory.simulate("uncertainty", 4, 1e-12, 20, budget=5000, jobs=1)
    assert (table.labels == 5000).all() and (table.samples == 1e8).all() and not table.reached.any()
    assert table.last_error.between(1e-12, 1e-6).all()


def test_the_cone_holds_the_target():
    for seed in range(50):
        problem, learner = Sphere(5, np.random.default_rng(seed)), Passive(5, None)
        points = problem.draw(300)
        for x, y in zip(points, problem.label(points), strict=True):
            learner.update(x, y)
        if learner.support == 5:
            nearest.find_edges(*learner.factors, edges := np.empty((5, 5)), np.empty(5))
            assert np.linalg.solve(edges.T, problem.target).min() > 0


@pytest.mark.parametrize("d", [2, 3, 4, 9, 200])
@pytest.mark.parametrize("mass", [1e-17, 1e-4, 1e-3, 0.6, 0.999999])
def test_latitudes_match_the_beta_law(d, mass):
    whole = near_boundary.area(d, math.pi / 2)
    latitude = near_boundary.latitude_of(d, whole, mass)
    assert special.betainc(0.5, (d - 1) / 2, math.sin(latitude) ** 2) == pytest.approx(mass, rel=1e-9, abs=0)
    assert near_boundary.mass_within(d, whole, latitude) == pytest.approx(mass, rel=1e-12, abs=0)


@pytest.mark.parametrize(("theta", "mass"), [(1.0, 0.1), (0.5, 0.3), (2.5, 0.4)])
@pytest.mark.parametrize("d", [2, 5])
def test_errors_beyond_a_band_are_binomial(compiled_rng, d, theta, mass):
    whole = near_boundary.area(d, math.pi / 2)
    points = Sphere(d, np.random.default_rng(0)).draw(200_000)
    beyond = points[np.abs(points[:, 0]) > math.sin(near_boundary.latitude_of(d, whole, mass))]
    share = np.mean(beyond[:, 0] * (beyond[:, :2] @ [math.cos(theta), math.sin(theta)]) < 0)
    counts = np.array([near_boundary.errors_beyond(compiled_rng, d, whole, theta, mass, 100.0) for _ in range(3000)])
    assert counts.mean() == pytest.approx(100 * share, abs=0.6)
    assert counts.var() == pytest.approx(100 * share * (1 - share), rel=0.15)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["passive", "--set", "hypothesis=gibs"], ["gibbs"]),
        (["uncertainty", "--set", "m=0"], ["m must be"]),
        (["passive", "--eps", "1e-13"], ["1e-12"]),
        (["passive", "--d", "100000"], ["2,000"]),
        (["passive", "--problem", "hidden-cluster", "--d", "2"], ["from 3"]),
        (["soft-passive", "--set", "C=0"], ["C must be"]),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, arguments, words):
    cli("simulate", *arguments, "--out", tmp_path / "trials.csv").refused(*words)
