import itertools

import numpy as np
import pandas as pd
import pytest
import scipy

import altheory
from altheory.bounds import finite_class
from altheory.bounds.dimensions import star_number
from altheory.experiments.disputed_mass import LINES, chain
from altheory.learners.finite_version_space import FiniteCAL, FiniteQBC


@pytest.mark.parametrize("side", ["params", "problem_params"])
def test_a_class_given_once_in_any_form_serves_the_learner_and_the_problem(side, tmp_path):
    table = finite_class.thresholds(6).labels
    np.savetxt(file := tmp_path / "class.csv", table, fmt="%d")

    def labels(d=None, **options):
        return altheory.simulate("finite-cal", d, 0.05, 20, jobs=1, **options).labels.tolist()

    both = labels(6, params={"hypotheses": table}, problem_params={"hypotheses": table})
    assert both != labels(6)
    for form in (table, pd.DataFrame(table), "thresholds:6", file, str(file)):
        assert labels(**{side: {"hypotheses": form}}) == both


def test_stored_trials_follow_the_content_of_a_class_file(cli, tmp_path):
    file, out = tmp_path / "class.csv", tmp_path / "trials.csv"
    for rows, most in (("0,0,0\n", 0), ("0,0,0\n1,1,1\n", 1)):
        file.write_text(rows, encoding="utf-8")
        cli("simulate", "finite-qbc", "--set", f"hypotheses={file}", "--trials", 20, "--jobs", 1, "--out", out)
        assert pd.read_csv(out).labels.max() == most


def test_named_classes_can_be_varied():
    names = ["thresholds:5", "singletons:5"]
    table = altheory.simulate("halving", eps=0.1, trials=2, vary={"hypotheses": names}, jobs=1)
    assert (table.hypotheses.unique().tolist(), table.d.unique().tolist()) == (names, [5])


def test_compare_sends_a_finite_class_to_measure():
    with pytest.raises(altheory.InputError, match="altheory measure"):
        altheory.compare(None, ["finite-cal"], problem="finite", jobs=1)


def test_qbc_asks_as_often_as_two_draws_from_the_posterior_disagree():
    learner = FiniteQBC(3, np.random.default_rng(0), finite_class.thresholds(3), np.array([1, 8, 1, 30]))
    learner.update([2], 1)
    asked = [sum(learner.query([point]) for _ in range(2000)) for point in range(3)]
    assert scipy.stats.binomtest(asked[0], 2000, 2 * 0.1 * 0.9).pvalue > 1e-3
    assert scipy.stats.binomtest(asked[1], 2000, 2 * 0.9 * 0.1).pvalue > 1e-3
    assert asked[2] == 0


def test_the_exact_law_of_cal_on_a_star():
    """A point stays in dispute until it is seen."""
    star = finite_class.FiniteClass(np.vstack([np.zeros(3), np.eye(3)]), [1, 2, 5])
    chances, disputed = chain(FiniteCAL(3, None, star), star.mass, star.labels[0])
    assert np.linalg.matrix_power(chances, 6)[0] @ disputed == pytest.approx(star.mass @ (1 - star.mass) ** 6)


@pytest.mark.parametrize("learner", ["halving", "specifying"])
def test_a_target_outside_the_learners_class_is_named(learner):
    theirs, ours = np.array([[1, 0, 1, 0]]), np.array([[0, 0, 0, 0], [0, 1, 1, 1]])
    with pytest.raises(altheory.LearnerError, match="same hypotheses"):
        altheory.simulate(
            learner, 4, 0.1, 1, params={"hypotheses": ours}, problem_params={"hypotheses": theirs}, jobs=1
        )


@pytest.mark.parametrize("lines", LINES)
def test_thresholds_on_k_lines_have_a_star_of_2k(lines):
    rows = itertools.product(finite_class.thresholds(3).labels, repeat=lines)
    assert star_number([np.concatenate(row) for row in rows]).value == 2 * lines
