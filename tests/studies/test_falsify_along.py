"""`falsify` along d and along parameters, and on nearly sparse targets."""

import numpy as np
import pytest

import altheory
from altheory.core.errors import InputError

DIMENSIONS = {"d": [4, 8, 16, 32]}


class Bisecting:
    """It finds each coordinate's angle against the first by bisection, and asks each point ``repeats`` times."""

    def __init__(self, d, rng, repeats=1):
        self.d, self.repeats, self.asked = d, repeats, 0
        self.sign, self.low, self.high = 0, np.full(d, -np.pi / 2), np.full(d, np.pi / 2)
        self.weights = np.zeros(d)

    def propose(self):
        x = np.zeros(self.d)
        self.place = 1 + self.asked // self.repeats % (self.d - 1)
        angle = (self.low + self.high)[self.place] / 2
        x[[0, self.place]] = (-np.sin(angle) * self.sign, np.cos(angle)) if self.sign else (1, 0)
        return x

    def update(self, x, y):
        if not self.sign:
            self.sign = y
            return
        self.asked += 1
        if self.asked % self.repeats == 0:
            (self.low if y > 0 else self.high)[self.place] = (self.low + self.high)[self.place] / 2
            self.weights = np.append(self.sign, np.tan((self.low + self.high)[1:] / 2))


class Squaring(Bisecting):
    def __init__(self, d, rng, k=1):
        super().__init__(d, rng, repeats=k * k)


class Pruning(Bisecting):
    """It takes a tiny coordinate for 0, which is right on a sparse target and harmless on nearly every random one."""

    def update(self, x, y):
        super().update(x, y)
        self.weights[np.abs(self.weights) < 3e-4 * np.abs(self.weights).max()] = 0


def search(learner, rate, **options):
    return altheory.falsify(learner, rate, **{"over": "targets", "jobs": 1} | options)


def test_a_bound_that_fails_along_d_alone_is_found(tmp_path):
    result = search("dkm", "sqrt(d)*log(1/eps)", vary=DIMENSIONS, out=tmp_path)
    assert result.found and result.problem.d == 32
    assert result.finding.verdict == "refuted" and result.finding.axes["d"].low > 0.5
    assert "along d" in result.text() and sorted(set(result.trials["d"])) == DIMENSIONS["d"]
    assert set(altheory.simulate("dkm", problem=str(tmp_path / "counterexample.json"), trials=1, jobs=1)["d"]) == {32}


def test_a_true_bound_in_d_is_not():
    result = search(
        Bisecting, "d*log(d)*log(1/eps)", vary=DIMENSIONS, over=lambda d, rng: {"problem": "sphere"}, tries=2
    )
    assert not result.found and "untested" not in result.text()
    assert result.summary.set_index("family")["tried"]["along d"] == 4


def test_a_parameter_of_the_learner_needs_no_eps():
    options = {"vary": {"k": [1, 2, 3, 5]}, "d": 2}
    assert search(Squaring, "k", **options).finding.axes["k"].estimate == pytest.approx(2, abs=0.2)
    assert not search(Squaring, "k^2", **options).found


def test_a_parameter_of_the_problem():
    result = search("arc-cal", "log(1/mass)", vary={"mass": [0.1, 0.03, 0.01, 0.003]})
    assert result.found and result.problem.params["mass"] == 0.003


@pytest.mark.slow
def test_a_nearly_sparse_target_shows_a_learner_that_prunes():
    result = search(Pruning, "log(1/eps)", d=2, tries=40)
    assert result.found and result.summary.set_index("family")["examined"]["nearly sparse"] > 0
    assert 0 < np.abs(result.problem.params["target"]).min() < 1e-3 * np.abs(result.problem.params["target"]).max()


@pytest.mark.parametrize(
    ("rate", "options", "words"),
    [
        ("log(1/eps)", {"vary": DIMENSIONS}, "does not grow with d"),
        ("d", {"vary": {"d": [2, 4]}}, "four numbers"),
        ("d", {"vary": DIMENSIONS, "d": 3}, "both set and varied"),
        ("q", {"vary": {"q": [1, 2, 3, 4]}}, "unknown parameter"),
        ("R*log(1/eps)", {}, "vary it"),
        ("log(1/eps)", {"vary": {"eps": [0.1, 0.01]}}, "its own levels"),
    ],
)
def test_bad_axes_are_refused(rate, options, words):
    with pytest.raises(InputError, match=words):
        search("dkm", rate, **options)
