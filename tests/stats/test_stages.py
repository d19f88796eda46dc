"""Stopping when the answer is known."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import altheory
from altheory.bounds import dkm
from altheory.driver import Lab, in_stages, mean, probability, scaling, staged_scaling
from altheory.running.runner import Runner
from altheory.stats.rates.checks import binomial_test
from altheory.stats.rates.stages import GATE_WIDTH, LOOKS, until_decided


def normal(rng):
    return {"x": rng.standard_normal()}


@pytest.fixture
def lab():
    with Runner(1) as runner:
        yield Lab("quick", 0, runner)


@pytest.mark.parametrize(
    ("limit", "verdict", "sizes"),
    [(1, "supported", [80]), (-1, "refuted", [80]), (0, "inconclusive", [80, 180, 400, 1000])],
)
def test_only_a_close_call_gets_all_the_trials(lab, limit, verdict, sizes):
    seen = []

    @in_stages
    def test(lab):
        seen.append(lab.measure(normal, 400)["x"])
        return mean("x", seen[-1], at_most=limit)

    assert (test(lab).verdict, list(map(len, seen))) == (verdict, sizes)
    assert all((each == seen[-1][: len(each)]).all() for each in seen)


def test_the_looks_spend_the_error_rate_and_no_more():
    assert sum(look.risk.support for look in LOOKS) == pytest.approx(0.05)


@pytest.mark.parametrize("look", LOOKS[:2])
def test_an_early_look_has_just_the_trials_to_show_that_nine_in_ten_arrive(look):
    def verdict(trials):
        return binomial_test("arrive", trials, trials, look.risk, at_least=0.9).verdict

    assert (verdict(look.trials(60)), verdict(look.trials(60) - 1)) == ("supported", "inconclusive")


def test_a_test_that_is_not_staged_gets_the_trials_that_it_asks_for(lab):
    assert len(lab.measure(normal, 400)["x"]) == 400


@pytest.mark.parametrize(
    "test",
    [lambda x: mean("x", x, at_most=0, family=1), lambda x: probability("x", x > 0, at_most=0.5, family=1)],
    ids=["mean", "probability"],
)
def test_looking_four_times_keeps_the_error_rate_that_peeking_loses(lab, test):
    staged, peeked = Counter(), Counter()
    for x in np.random.default_rng(0).standard_normal((1000, 1000)):
        looks = (x[: look.trials(400)] for look in LOOKS)
        staged[in_stages(lambda lab, looks=looks: test(next(looks)))(lab).verdict] += 1
        peeked.update({test(x[: look.trials(400)]).verdict for look in LOOKS})
    for verdict in ("supported", "refuted"):
        assert staged[verdict] <= 50 < 80 < peeked[verdict]


@pytest.mark.parametrize("later", ["supported", "inconclusive", "refuted"])
def test_a_support_with_a_rough_constant_stands_only_if_the_planned_trials_confirm_it(lab, later):
    table = lab.simulate("dkm", 4, np.logspace(-6, -100, 5), 40, params={"R": 60})
    rough = scaling("DKM", table, dkm.SAMPLES, along="eps")
    findings = {LOOKS[0]: rough, LOOKS[1]: replace(rough, constant=None)}
    assert until_decided(lambda look: findings.get(look) or replace(rough, verdict=later)).verdict == later


def test_a_fit_inside_a_staged_test_gets_its_share_of_the_error_rate(lab):
    table = lab.simulate("dkm", 4, np.logspace(-6, -100, 5), 60)
    alone = altheory.fit(table, "log(1/eps)").axes["eps"]
    staged = in_stages(lambda lab: altheory.fit(table, "log(1/eps)"))(lab).axes["eps"]
    assert staged.low < alone.low < alone.high < staged.high


@pytest.mark.parametrize(("theorem", "trials"), [(dkm.LABELS, 40), (dkm.SAMPLES, 200)], ids=["steady", "rough"])
def test_a_rate_keeps_the_trials_that_the_gate_needs(lab, theorem, trials):
    def table(lab):
        return lab.simulate("dkm", 4, np.logspace(-6, -100, 5), 200, params={"R": 60})

    finding = staged_scaling(lab, "DKM", table, theorem, along="eps")
    assert (finding.verdict, finding.axes["eps"].trials) == ("supported", trials)
    assert scaling("DKM", table(lab).query("trial < 40"), theorem, along="eps").verdict == "supported"
    constant = finding.constant
    assert (constant.high - constant.low <= 2 * GATE_WIDTH * constant.estimate) == (trials < 200)
