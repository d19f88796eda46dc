import numpy as np
import pandas as pd
import pytest
from agreement import disagreements
from scipy import special, stats

from altheory import simulate
from altheory.driver import labelled_steps
from altheory.engines.compiled import between_mistakes, small_angles
from altheory.engines.compiled.reduced import settled
from altheory.engines.harness.job import COUNTS
from altheory.learners.dkm import DKM
from altheory.learners.perceptron import Perceptron
from altheory.problems.sphere import Sphere, unit_points

NOISE = {"problem_params": {"eta": 0.2}, "params": {"eta": 0.2}}
CASES = {
    "dkm-2": ("dkm", 2, [0.1, 0.01], {"params": {"R": 8}, "budget": 300}),
    "dkm-3": ("dkm", 3, [0.1, 0.01], {"params": {"R": 16}}),
    "dkm-10": ("dkm", 10, [0.1, 0.02], {"params": {"R": 12}}),
    "dkm-wide": ("dkm", 100, [0.2, 0.1], {"params": {"R": 8}, "budget": 450}),  # many mistakes share a count of gaps
    "dkm-narrow": ("dkm", 20, [0.3, 0.05], {"params": {"R": 4}, "budget": 60}),
    "modified": ("modified-perceptron", 5, [0.1, 0.03], {}),
    "perceptron": ("perceptron", 2, [0.1, 0.03], {}),
    "perceptron-held": ("perceptron", 4, [0.2, 0.12], {"reach": "held"}),
    "perceptron-dkm": ("perceptron", 6, [0.1, 0.06], {"params": {"query": "dkm", "R": 8}, "budget": 400}),
    "perceptron-shrinking": ("perceptron", 3, [0.2, 0.1], {"params": {"query": "shrinking"}, "reach": "held"}),
    "threshold-cal": ("threshold-cal", 1, [0.05, 0.005], {}),
    "threshold-qbc": ("threshold-qbc", 1, [0.05, 0.005], {}),
    "threshold-passive": ("threshold-passive", 1, [0.05, 0.005], {"budget": 100}),
    "a-squared": ("a-squared", 1, [0.01, 0.002], {"problem": "flipped-thresholds", "budget": 400}),
    "noisy-bisection": ("noisy-bisection", 1, [0.01, 1e-4], NOISE),
    "threshold-cal-held": ("threshold-cal", 1, [0.1, 0.02], {"reach": "held"}),
    "threshold-passive-held": ("threshold-passive", 1, [0.1, 0.02], {"budget": 100, "reach": "held"}),
    "a-squared-held": ("a-squared", 1, [0.05], {"problem": "flipped-thresholds", "budget": 300, "reach": "held"}),
    "noisy-bisection-held": ("noisy-bisection", 1, [0.1, 0.01], NOISE | {"reach": "held"}),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_fast_engines_have_the_law_of_the_literal_learner(case):
    learner, d, eps, options = CASES[case]
    options = {"reach": "first"} | options  # which is quicker on the literal engines
    engine = "membership" if learner == "noisy-bisection" else "stream"
    literal = simulate(learner, d, eps, 300, seed=1, engine=engine, jobs=1, **options)
    assert not disagreements(simulate(learner, d, eps, 1000, seed=2, jobs=1, **options), literal)


STOPPING = {"query": "stopping", "R": 8, "width": 0.1}


@pytest.mark.parametrize("d", [3, 10])
def test_a_rule_that_stops_ends_where_the_literal_learner_does(d):
    def to_the_stop(rng):
        problem, learner = Sphere(d, rng), Perceptron(d, rng, **STOPPING)
        labels = next(count for count, _ in enumerate(labelled_steps(learner, problem), 1) if learner.band == 0)
        return labels, problem.error(learner)

    labels, errors = zip(*map(to_the_stop, np.random.default_rng(1).spawn(400)), strict=True)
    fast = simulate("perceptron", d, 1e-300, 2000, params=STOPPING, jobs=1)
    assert stats.ks_2samp(fast.labels, labels, method="asymp").pvalue > 1e-4
    assert stats.ks_2samp(fast.final_error, errors).pvalue > 1e-4


def test_a_rule_that_stops_holds_the_levels_that_it_ends_under():
    held = simulate("perceptron", 3, [0.03, 1e-300], 200, params=STOPPING, reach="held", jobs=1).query("eps == 0.03")
    under = held.final_error <= 0.03
    assert 0.1 < under.mean() < 0.9 and held.reached[under].all() and held.reached[~under].mean() < 0.1


def test_a_trial_cut_short_has_no_final_error():
    assert simulate("perceptron", 3, 1e-300, 20, params=STOPPING, budget=8, jobs=1).final_error.isna().all()


@pytest.mark.parametrize("seed", range(10))
def test_the_comparison_can_fail(seed):
    """R=24 takes 21% more labels. At these sizes the 12% of R=20 is seen on only half of all seeds."""
    tables = [simulate("dkm", 3, 0.01, n, seed=seed, params={"R": R}, jobs=1) for n, R in ((1000, 16), (300, 24))]
    assert disagreements(*tables)


def stretches(rng, d, theta, widest, s, band, n):
    outer = between_mistakes.outer_part(d, widest, s)
    for _ in range(n):
        stretch = between_mistakes.until_mistake(rng, d, theta, s, band, 1e9, outer)
        a, t, correct, missed, points, gaps, wrong, others = stretch
        points, missed = settled(
            rng, points, missed, wrong, others + between_mistakes.passed_over(rng, gaps, band, outer)
        )
        yield a, t, correct, missed, points


@pytest.mark.slow
@pytest.mark.parametrize(
    ("d", "theta", "s"), [(3, 0.2, 0.5), (10, 0.3, 0.1), (2, 0.3, 0.2), (10, 0.8, 0.04), (2, 1.0, 0.1), (10, 1.5, 0.3)]
)
@pytest.mark.parametrize("wider", [1, 1.5])
def test_the_stream_between_mistakes_in_every_regime(compiled_rng, d, theta, s, wider):
    """Against full points, with far more power than whole trials give."""
    x = unit_points(np.random.default_rng(0), 400_000, d)
    wrong = x[:, 0] * (x[:, 0] * np.cos(theta) + x[:, 1] * np.sin(theta)) < 0
    asked = np.abs(x[:, 0]) <= s
    at = np.flatnonzero(wrong & asked)
    between = [np.diff(flags.cumsum()[at]) for flags in (asked & ~wrong, wrong & ~asked, np.ones(len(x)))]
    literal = [np.abs(x[at, 0]), np.abs(x[at, 1]), *between]
    band = special.betainc(0.5, (d - 1) / 2, s * s)
    fast = np.array(list(stretches(compiled_rng, d, theta, wider * theta, s, band, 20_000))).T
    # The last compares the joint law: the points of no interest, for each of the others.
    for ours, theirs in zip(
        [*fast, fast[4] / (1 + fast[2] + fast[3])], [*literal, between[2] / (1 + between[0] + between[1])], strict=True
    ):
        assert stats.ks_2samp(ours, theirs, method="asymp").pvalue > 1e-4


def test_the_series_for_small_angles_have_every_digit():
    x = np.append(np.geomspace(1e-300, 1, 50), np.linspace(-0.05, 0.05, 200))
    assert list(map(small_angles.sine, x)) == pytest.approx(np.sin(x), rel=3e-16, abs=0)
    assert list(map(small_angles.arcsine, x)) == pytest.approx(np.arcsin(x), rel=3e-16, abs=0)


@pytest.mark.parametrize("d", [2, 3, 10, 10**6])
def test_band_mass_series(d):
    density = special.poch((d - 1) / 2, 0.5) / np.sqrt(np.pi)
    for s in (d**-0.5, 1e-9):
        assert between_mistakes.band_mass(d, s, density) == pytest.approx(
            special.betainc(0.5, (d - 1) / 2, s * s), rel=1e-9
        )


@pytest.mark.parametrize("learner", ["dkm", "modified-perceptron"])
def test_depths_that_no_stream_can_reach(learner):
    deep = simulate(learner, 10, 1e-300, 20, jobs=1)
    assert deep.reached.all() and (deep.samples > 1e299).all() and np.isfinite(deep[list(COUNTS)]).all(axis=None)
    assert deep.mistakes.mean() / np.log(1e300) == pytest.approx(12.65, rel=0.02)
    wide = simulate(learner, 10**6, 0.2, 1, jobs=1)
    assert wide.reached.all() and wide.mistakes[0] > 10**6


@pytest.mark.parametrize("d", [5, 500])
def test_a_trial_is_the_same_on_any_grid_of_two_digit_levels(d):
    small = simulate("dkm", d, 1e-6, 3, jobs=1)
    large = simulate("dkm", [3, d], [0.025, 1e-3, 1e-6, 1e-9], 6, jobs=1)
    shared = large.query("d == @d and eps == 1e-6 and trial < 3")
    pd.testing.assert_frame_equal(small, shared.reset_index(drop=True))


def test_samples_are_up_to_date_at_any_level():
    """The band holds at most 69% of the stream, so labels with no points passed over would show."""
    table = simulate("dkm", 100_000, np.linspace(0.399, 0.391, 9), 1, jobs=1)
    assert (np.diff(table.labels) / np.diff(table.samples) < 0.8).all()


@pytest.mark.parametrize("engine", ["auto", "stream"])
def test_a_trial_out_of_budget_is_kept_with_its_counts_at_the_stop(engine):
    table = simulate("dkm", 10, [0.4, 1e-6], 4, budget=100, engine=engine, jobs=1)
    assert list(table.reached) == [True, False] * 4
    assert (table.labels[~table.reached] == 100).all()


def test_stalled_and_endless_runs_end():
    assert not simulate("dkm", 100, 1e-6, 3, params={"R": 2}, jobs=1).reached.any()
    assert not simulate("perceptron", 10, 1e-30, 1, steps=1000, jobs=1).reached.any()


def test_a_subclass_never_gets_its_parents_engine():
    class Idle(DKM):
        def corrected(self, x, y):
            return self.weights

    assert not simulate(Idle, 10, 1e-2, 2, budget=500, jobs=1).reached.any()
