import math
from types import SimpleNamespace

import numpy as np
import pytest
from agreement import disagreements
from scipy import optimize

import altheory
from altheory.bounds.cal import labels_per_log_samples
from altheory.core.errors import AltheoryError, InputError, LearnerError
from altheory.engines.compiled.version_space import cone
from altheory.engines.compiled.version_space.margin import no_support, widen
from altheory.engines.compiled.version_space.simplex import lowest
from altheory.learners import cal
from altheory.learners.passive import MaxMargin
from altheory.problems.sphere import unit_points


def cuts_of(seed, n, d):
    """Labelled by the last axis."""
    points = unit_points(np.random.default_rng(seed), n, d)
    return points * np.sign(points[:, -1:])


def deepened(cuts, scale):
    """The same version space, that many times as wide."""
    return cuts * np.append(np.ones(cuts.shape[1] - 1), scale)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("d", "eps", "reach", "trials"),
    [
        (2, [0.1, 1e-2], "first", 300),
        (3, [0.2, 1e-2, 2e-3], "first", 200),
        (6, [0.2], "held", 200),
        (8, [0.1, 1e-2], "first", 150),
    ],
)
def test_the_engine_has_the_law_of_the_literal_learner(d, eps, reach, trials):
    literal = altheory.simulate("cal", d, eps, trials, reach=reach, engine="stream", jobs=1)
    fast = altheory.simulate("cal", d, eps, 3 * trials, reach=reach, engine="skipping-cal", jobs=1)
    assert disagreements(fast, literal) == []
    assert (literal.errors == literal.mistakes).all()


@pytest.mark.slow
@pytest.mark.parametrize("d", [2, 3, 6])
def test_both_disagreement_tests_match_a_linear_program(d):
    kept = np.empty((0, d))
    (cuts, low, high, scratch), count = cone.whole_space(d), 0
    for seen, cut in enumerate(cuts_of(d, 150, d), start=1):
        in_doubt = optimize.linprog(cut, -kept, np.zeros(len(kept)), bounds=(-1, 1)).fun < -1e-9
        assert cal.implies(kept, cut) != in_doubt
        assert cone.implies(cuts, count, low, high, cut, scratch) != in_doubt
        if in_doubt:
            kept, count = np.vstack([kept, cut]), cone.append(cuts, count, cut)
        if seen % 10 == 0:
            count = cone.tighten(cuts, count, low, high, scratch)
    assert count < len(kept)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 1e-9, 1e-100])
def test_the_box_is_the_tightest_at_any_depth(scale):
    cuts = cuts_of(1, 200, 5)
    low, high = np.append(np.full(4, -scale), 1.0), np.append(np.full(4, scale), 1.0)
    cone.tighten(deepened(cuts, scale).T.copy(), 200, low, high, cone.whole_space(5, 2)[3])
    for j, axis in enumerate(np.eye(4)):
        least, most = (optimize.linprog(s * axis, -cuts[:, :4], cuts[:, 4], bounds=(-1, 1)).fun for s in (1, -1))
        assert [low[j] / scale, high[j] / scale] == pytest.approx([least, -most], rel=1e-6)


def widest(cuts):
    d = cuts.shape[1]
    v, k, support, scratch = np.zeros(d), 0, no_support(d), cone.whole_space(d, 3)[3]
    for n in range(1, len(cuts) + 1):
        k = widen(cuts.T.copy(), n, v, k, *support, scratch)
    return v


def test_both_forms_predict_with_the_widest_margin():
    cuts, learner, passive = cuts_of(2, 300, 6), cal.CAL(6, None), MaxMargin(6, None)
    for cut in cuts:
        passive.update(cut, 1)
        if learner.query(cut):
            learner.update(cut, 1)
    assert learner.weights == pytest.approx(passive.weights)
    assert widest(cuts) == pytest.approx(passive.weights)


def test_the_widest_margin_keeps_its_digits_at_depth():
    cuts = cuts_of(3, 300, 6)
    # In the limit it is the centre of the largest ball: the most t with every cut·(z, 1) ≥ t.
    rows = np.column_stack([-cuts[:, :5], np.ones(300)])
    centre = optimize.linprog(-np.eye(6)[5], rows, cuts[:, 5], bounds=(None, None)).x[:5]
    v = widest(deepened(cuts, 1e-100))
    assert v[:5] / v[5] * 1e100 == pytest.approx(centre, rel=1e-6)


def test_a_failure_of_the_compiled_solvers_is_an_error():
    impossible, scratch = np.array([[1.0, -1.0], [-0.5, -0.5]]), cone.whole_space(2)[3]
    with pytest.raises(AltheoryError, match="linear program"):
        lowest(impossible, 2, np.array([-1.0, 1.0]), np.ones(2), np.array([1.0, 0.0]), math.inf, scratch)
    with pytest.raises(AltheoryError, match="widest margin"):
        widest(np.array([[1.0, 0.0], [-1.0, 0.0]]))


def test_a_pivot_on_a_tiny_number_does_not_end_the_trial():
    """In the third of these trials one side of the box is found by a pivot on 5e-10, and is known to six digits."""
    assert altheory.simulate("cal", 16, [1e-3, 1e-8], 3, seed=31, jobs=1).reached.all()


def gives_up(*arguments, **options):
    raise RuntimeError("Maximum number of iterations reached.")


def stops_early(matrix, goal, maxiter):
    return np.zeros(matrix.shape[1]), 0.0


@pytest.mark.parametrize("solver", [gives_up, stops_early])
def test_a_failure_of_the_literal_solver_is_an_error_not_a_skipped_query(monkeypatch, solver):
    monkeypatch.setattr(optimize, "nnls", solver)
    monkeypatch.setattr(optimize, "lsq_linear", lambda matrix, *_, **__: SimpleNamespace(x=np.zeros(matrix.shape[1])))
    with pytest.raises(LearnerError, match="disagreement test"):
        altheory.simulate("cal", 3, 1e-2, 1, engine="stream", jobs=1)


def test_the_second_solver_asks_the_same_points_where_the_first_stops_early(monkeypatch):
    usual = altheory.simulate("cal", 3, 1e-2, 1, engine="stream", jobs=1)
    monkeypatch.setattr(optimize, "nnls", stops_early)
    assert altheory.simulate("cal", 3, 1e-2, 1, engine="stream", jobs=1).equals(usual)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mass", "eps", "options"),
    [(0.03, 0.005, {}), (0.4, 0.1, {"reach": "held"}), (0.9, 0.005, {}), (0.1, 0.005, {"budget": 15})],
)
def test_the_engine_for_arcs_has_the_law_of_the_literal_learner(mass, eps, options):
    settings = {"problem_params": {"mass": mass}, "jobs": 1, **options}
    literal = altheory.simulate("arc-cal", 2, [0.2, eps], 300, engine="stream", **settings)
    fast = altheory.simulate("arc-cal", 2, [0.2, eps], 3000, engine="gaps", **settings)
    assert disagreements(fast, literal) == []


@pytest.mark.slow
def test_no_query_is_lost_at_depth():
    table = altheory.simulate("cal", 3, [1e-60, 1e-120], 60, jobs=1)
    labels, log_samples = (np.diff(each.groupby(table.eps).mean()) for each in (table.labels, np.log(table.samples)))
    assert table.reached.all()
    assert labels / log_samples == pytest.approx(math.pi**2 / 2, rel=0.03)


@pytest.mark.parametrize(
    ("d", "value"), [(2, 2), (3, math.pi**2 / 2), (4, 2 + 2 * math.pi**2 / 3), (8, 28.478), (16, 86.564)]
)
def test_the_formula_for_labels_per_log_samples(d, value):
    assert labels_per_log_samples(d) == pytest.approx(value, abs=5e-4)


def test_the_order_of_the_labels_is_d_to_the_three_halves():
    assert math.log2(labels_per_log_samples(200) / labels_per_log_samples(100)) == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize("learner", ["cal", "qbc"])
class TestEitherLearner:
    @pytest.mark.parametrize(
        ("d", "eps", "reach", "words"),
        [
            (4, 1e-130, "first", "1e-120"),
            (4, 1e-130, "held", "1e-120"),
            (24, 1e-13, "first", "1e-12"),
            (65, 0.1, "first", "up to d=(48|64), not d=65"),
        ],
    )
    def test_too_deep_or_too_large_is_refused(self, learner, d, eps, reach, words):
        with pytest.raises(InputError, match=words):
            altheory.simulate(learner, d, eps, 1, reach=reach)

    def test_it_arrives_at_depth(self, learner):
        assert altheory.simulate(learner, 8, 1e-60, 1, jobs=1).reached.all()
        assert altheory.simulate(learner, 16, 1e-12, 1, jobs=1).reached.all()
        assert altheory.simulate(learner, 2, 1e-60, 5, reach="held", jobs=1).reached.all()

    def test_a_trial_that_runs_out_of_room_is_played_again_to_the_same_end(self, learner, monkeypatch):
        roomy, whole_space, factors = altheory.simulate(learner, 4, 1e-6, 3, jobs=1), cone.whole_space, []

        def cramped(d, factor):
            factors.append(factor)
            cuts, *rest = whole_space(d)
            return cuts[:, : 4 * factor].copy(), *rest

        monkeypatch.setattr(cone, "whole_space", cramped)
        assert altheory.simulate(learner, 4, 1e-6, 3, jobs=1).equals(roomy)
        assert max(factors) > 1

    def test_a_budget_leaves_the_trial_unreached(self, learner):
        table = altheory.simulate(learner, 4, 1e-12, 3, budget=20, jobs=1)
        assert not table.reached.any()
        assert (table.labels == 20).all()

    def test_a_trial_does_not_depend_on_the_others(self, learner):
        few, more = (altheory.simulate(learner, 3, 1e-6, trials, jobs=1) for trials in (2, 4))
        assert few.equals(more[:2])

    @pytest.mark.parametrize(
        "problem", ["hidden-cluster", "lifted-circle", "gaussian", "stretched", "cube", "margin", "two-atoms"]
    )
    def test_it_learns_other_noiseless_halfspaces(self, learner, problem):
        assert altheory.simulate(learner, 3, 1e-2, 2, problem=problem, jobs=1).reached.all()

    def test_a_problem_that_is_no_halfspace_is_refused(self, learner):
        with pytest.raises(InputError, match="halfspace"):
            altheory.simulate(learner, 2, 0.1, 1, problem="circle")
