import numpy as np
import pytest
from scipy import stats

import altheory
from altheory.core.compiling import compiled
from altheory.engines.compiled.between_mistakes import coordinate
from altheory.engines.compiled.draws import poisson, waiting_time
from altheory.engines.compiled.generator import generators, uniform
from altheory.engines.compiled.version_space import cone
from altheory.engines.compiled.ziggurat import exponential, normal

LEVEL = 1e-4


def fits(values, law, least=1e-4):
    """In bins that narrow towards both tails."""
    ends = np.geomspace(least, 0.5, 100)
    edges = np.unique(law.ppf(np.concatenate([ends, 1 - ends[:-1]])))
    counts = np.diff(np.sort(values).searchsorted(edges, side="right"), prepend=0, append=len(values))
    return stats.chisquare(counts, len(values) * np.diff(law.cdf(edges), prepend=0, append=1)).pvalue > LEVEL


def test_the_generator_gives_the_numbers_of_numpys_sfc64(compiled_rng):
    theirs = np.random.SFC64()
    theirs.state |= {"state": {"state": np.array(compiled_rng.tolist(), np.uint64)}}
    assert [uniform(compiled_rng) for _ in range(1000)] == np.random.Generator(theirs).random(1000).tolist()


def test_a_generator_depends_on_the_number_of_its_trial_alone():
    seeds = np.random.SeedSequence(0)
    assert generators(seeds, range(3, 5)).tolist() == generators(seeds, range(9))[3:5].tolist()
    assert len(set(generators(seeds, range(1000)).view(np.uint64))) == 4000


@pytest.mark.parametrize(("learner", "engine"), [("cal", "auto"), ("qbc", "surveyed-qbc")])
def test_a_trial_that_runs_out_of_room_starts_again_with_the_same_draws(monkeypatch, learner, engine):
    def run():
        return altheory.simulate(learner, 3, 1e-9, 5, engine=engine, jobs=1)

    def cramped(d, factor):
        cuts, *rest = whole_space(d, factor)
        return cuts[:, :4].copy() if factor == 1 else cuts, *rest

    roomy, whole_space = run(), cone.whole_space
    monkeypatch.setattr(cone, "whole_space", cramped)
    assert run().equals(roomy)


@compiled
def fill_with_draws(rng, normals, exponentials):
    for i in range(len(normals)):
        normals[i], exponentials[i] = normal(rng), exponential(rng)


def test_the_ziggurats_have_their_laws_from_the_top_layer_to_the_far_tail(compiled_rng):
    normals, exponentials = np.empty((2, 4_000_000))
    fill_with_draws(compiled_rng, normals, exponentials)
    assert fits(normals, stats.norm, 1e-5) and fits(exponentials, stats.expon, 1e-5)
    assert not fits(1.005 * normals, stats.norm, 1e-5)


@pytest.mark.parametrize("events", [1.0, 4.0, 5.0, 30.0, 1e12, 1e20])
def test_waiting_times_are_gamma(compiled_rng, events):
    law = stats.gamma(events) if events < 1e6 else stats.norm(events, events**0.5)
    assert stats.kstest([waiting_time(compiled_rng, events) for _ in range(100_000)], law.cdf).pvalue > LEVEL


@compiled
def fill_with_counts(rng, mean, counts):
    for i in range(len(counts)):
        counts[i] = poisson(rng, mean)


@pytest.mark.parametrize("mean", [0.3, 9.9, 10.0, 37.5, 1e4, 1e9, 2e9])
def test_counts_are_poisson(compiled_rng, mean):
    fill_with_counts(compiled_rng, mean, counts := np.empty(500_000))
    law = stats.poisson(mean) if mean < 1e6 else stats.norm(mean, mean**0.5)
    assert fits(counts, law) and not fits(counts + 1 + 0.02 * mean**0.5, law)


@pytest.mark.parametrize("d", [2, 3, 4, 50])
def test_a_coordinate_of_the_sphere_has_the_beta_law(compiled_rng, d):
    shares = np.array([1 + coordinate(compiled_rng, d) for _ in range(100_000)]) / 2
    assert stats.kstest(shares, "beta", ((d - 1) / 2,) * 2).pvalue > LEVEL
    assert stats.kstest(shares, "beta", (0.55 * (d - 1),) * 2).pvalue < LEVEL
