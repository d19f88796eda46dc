import math

import numpy as np
import pytest
from agreement import LEVEL, disagreements
from scipy import spatial, stats

import altheory
from altheory.bounds import qbc as theory
from altheory.core.errors import InputError, LearnerError
from altheory.driver import Finding, Lab, Verdict, scaling
from altheory.engines.compiled.generator import generators
from altheory.engines.compiled.version_space.billiards import bearing, draw_between, walk
from altheory.engines.compiled.version_space.cone import whole_space
from altheory.engines.compiled.version_space.gain import gains
from altheory.engines.compiled.version_space.qbc import QUERY, SPREAD, run_trial
from altheory.experiments.qbc_mixing import if_sampler_mixes
from altheory.learners.qbc import QBC
from altheory.problems.sphere import unit_points
from altheory.running.sweeps import plan

LAZY = {"paths": 1, "stride": 0.5}
LEVELS = [1e-2, 1e-4, 1e-8, 1e-16]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("d", "eps", "reach", "trials"),
    [(2, [0.3, 1e-2], "first", 400), (4, [0.2], "held", 150), (6, [0.2, 0.03], "first", 200)],
)
def test_the_engine_has_the_law_of_the_literal_learner(d, eps, reach, trials):
    literal = altheory.simulate("qbc", d, eps, trials, reach=reach, engine="stream", jobs=1)
    fast = altheory.simulate("qbc", d, eps, 4 * trials, reach=reach, engine="skipping-qbc", jobs=1)
    assert disagreements(fast, literal) == []
    assert abs(literal.mixing[literal.eps == min(eps)].mean()) < 0.1
    assert fast.overrun.mean() < 1e-3


def test_it_runs_at_d_64_and_its_limit_there_is_1e_minus_6():
    assert altheory.simulate("qbc", 64, 0.1, 1, jobs=1).reached.all()
    assert plan("qbc", 64, 1e-6, 1).tasks[0].engine == "skipping-qbc"
    with pytest.raises(InputError, match="1e-06"):
        plan("qbc", 64, 9e-7, 1)


def literal_draws(d, n):
    learner = QBC(d, np.random.default_rng(0))
    for axis in np.eye(d):
        learner.update(axis, 1)
    return np.array([learner.posterior.draw() for _ in range(n)])


def compiled_draws(d, n):
    draws, at, scratch = np.empty((n, d)), np.full(d, d**-0.5), whole_space(d)[3]
    [rng] = generators(np.random.SeedSequence(0), range(1))
    for row in range(n):
        walk(rng, np.eye(d), d, np.eye(d), at, 6, 0.8, scratch)
        draws[row] = at
    return draws


@pytest.mark.parametrize("sampler", [literal_draws, compiled_draws])
@pytest.mark.parametrize("d", [2, 7])
def test_draws_are_uniform_on_the_orthant(sampler, d):
    draws, exact = sampler(d, 5000), np.abs(unit_points(np.random.default_rng(1), 20_000, d))
    assert np.linalg.norm(draws, axis=1) == pytest.approx(1)
    for feature in (lambda v: v[:, 0], lambda v: v.min(axis=1), lambda v: v.sum(axis=1)):
        assert stats.ks_2samp(feature(draws), feature(exact)).pvalue > LEVEL


@pytest.mark.parametrize("scale", [1e-3, 1e-100])
def test_a_point_between_two_hypotheses_parts_them_at_any_depth(compiled_rng, scale):
    first, second = (np.array(v) / np.linalg.norm(v) for v in ([3 * scale, 0, 1], [0, 4 * scale, 1]))
    angle, points = bearing(first, second, tangent := np.empty(3)), np.empty((2000, 3))
    assert angle / scale == pytest.approx(5, rel=1e-4)
    for point in points:
        draw_between(compiled_rng, first, tangent, angle, point)
    below, above = -points @ first, points @ second
    assert below.min() > 0
    assert above.min() > 0
    assert stats.kstest(below / (below + above), "uniform").pvalue > LEVEL


def test_labels_that_no_walker_meets_restart_it_and_impossible_ones_are_an_error():
    learner = QBC(2, np.random.default_rng(0))
    learner.update(np.array([1.0, 1e-4]), 1)
    learner.update(np.array([-1.0, 1e-4]), 1)
    slopes = [v[0] / v[1] for v in (learner.posterior.draw() for _ in range(2000))]
    assert np.std(slopes) == pytest.approx(1e-4 / math.sqrt(3), rel=0.1)
    with pytest.raises(LearnerError):
        learner.update(np.array([0.0, 1.0]), -1)


@pytest.mark.parametrize("params", [{"paths": 0}, {"paths": 1.5}, {"stride": 0}, {"stride": "long"}])
def test_bad_parameters_are_refused(params):
    with pytest.raises(InputError, match=next(iter(params))):
        altheory.simulate("qbc", 3, 0.1, 1, params=params)


def test_the_formulas_for_the_gain():
    assert theory.gain_on_the_circle() == pytest.approx(7 / 12)
    assert theory.limiting_gain() == pytest.approx(0.52255, abs=5e-6)


def log_volume(cuts):
    """Of a version space so narrow that the sphere is flat across it."""
    size = cuts[-1, -1]
    walls = np.column_stack([-cuts[:, :-1], -cuts[:, -1] / size])
    d = cuts.shape[1]
    if d == 2:
        ends = -walls[:, 1] / walls[:, 0]
        return math.log(size * (ends[ends > 0].min() - ends[ends < 0].max()))
    corners = spatial.HalfspaceIntersection(walls, np.zeros(d - 1)).intersections
    return math.log(spatial.ConvexHull(corners).volume) + (d - 1) * math.log(size)


@pytest.mark.slow
@pytest.mark.parametrize("d", [2, 4])
def test_the_gains_add_up_to_the_fall_in_the_exact_volume(d):
    start, stop, measured, exact = 14 * (d - 1), 30 * (d - 1), [], []
    job = plan("qbc", d, 1e-100, 1, budget=stop).tasks[0].job
    for rng, surveyor in generators(job.seeds(), range(3000 // (d - 1))).reshape(-1, 2):
        log = run_trial(job, rng)[1][1:]
        queries = log[:, QUERY:]
        measured.append(gains(surveyor, queries, log[:, SPREAD])[start:].sum())
        exact.append(log_volume(queries[:start]) - log_volume(queries))
    assert np.mean(measured) == pytest.approx(np.mean(exact), rel=0.02)
    assert stats.linregress(exact, measured).slope == pytest.approx(1, abs=0.2)


def test_a_walker_that_cannot_move_measures_no_gain(compiled_rng):
    found = gains(compiled_rng, np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 1e-6]]), np.array([1.0, 1.0, 1e-12]))
    assert list(np.isnan(found)) == [False, False, True]


def test_the_survey_adds_a_column_and_changes_no_trial():
    plain = altheory.simulate("qbc", 3, [0.49, 0.1, 1e-4], 8, jobs=1)
    surveyed = altheory.simulate("qbc", 3, [0.49, 0.1, 1e-4], 8, engine="surveyed-qbc", jobs=1)
    assert surveyed.drop(columns="nats").equals(plain)


def test_a_trial_that_needs_no_label_gains_nothing():
    table = altheory.simulate("qbc", 3, 0.49, 20, engine="surveyed-qbc", jobs=1)
    assert set(table.nats[table.labels == 0]) == {0}


@pytest.fixture(scope="module")
def good():
    return altheory.simulate("qbc", 4, LEVELS, 60, jobs=1)


@pytest.fixture(scope="module")
def lazy():
    return altheory.simulate("qbc", 4, LEVELS, 60, params=LAZY, jobs=1)


def guarded(findings, table):
    return if_sampler_mixes(Lab("quick", 0, None), findings, [lambda lab: table])


def test_a_good_sampler_gets_its_verdict_with_the_test_beside_it(good):
    finding = altheory.fit(good, "log(1/eps)")
    assert finding.verdict == "supported"
    assert any("mixing" in measure.name for measure in finding.measures)
    assert [each.verdict for each in guarded([finding], good)] == ["supported"] * 2


@pytest.mark.parametrize("rate", ["log(1/eps)^2", "sqrt(log(1/eps))"])
def test_fit_gives_a_lazy_sampler_no_verdict_either_way(lazy, rate):
    finding = altheory.fit(lazy, rate)
    assert finding.verdict == "inconclusive"
    assert "mixing" in finding.reason


def test_a_claim_gives_a_lazy_sampler_no_verdict_either_way(lazy):
    findings = [Finding(name="any", verdict=verdict, reason="") for verdict in (Verdict.SUPPORTED, Verdict.REFUTED)]
    for finding in guarded([*findings, scaling("rate", lazy, theory.LABELS, along="eps")], lazy):
        assert {finding.verdict, *(axis.verdict for axis in finding.axes.values())} == {"inconclusive"}
        assert "did not pass its mixing test" in finding.reason


def test_a_cap_that_loses_queries_gives_no_verdict(good):
    assert "lost to the cap" in guarded([], good.assign(overrun=good.overrun + 0.01))[0].reason


def test_walkers_that_stick_together_end_the_trial_and_fail_the_test():
    table = altheory.simulate("qbc", 4, LEVELS, 12, params={"stride": 0.01}, jobs=1)
    assert not table.reached[table.eps == LEVELS[-1]].any()
    assert scaling("rate", table, theory.LABELS, along="eps").verdict == "inconclusive"


def test_the_literal_learner_is_tested_too():
    table = altheory.simulate("qbc", 6, 1e-2, 10, params={"stride": 0.02}, steps=2000, engine="stream", jobs=1)
    assert table.mixing.mean() < -0.2
