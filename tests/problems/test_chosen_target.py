"""A problem that keeps the sphere's points and chooses its target."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import altheory
from altheory.core.recipes import built_in
from altheory.problems.sphere import Sphere


@pytest.mark.slow
def test_the_manuals_sparse_problem_reaches_the_depth_that_it_promises(tmp_path):
    page = (Path(__file__).parents[2] / "docs/learners.md").read_text(encoding="utf-8")
    [code] = [block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "class Sparse" in block]
    (tmp_path / "sparse.py").write_text(code)
    table = altheory.simulate("dkm", 5, 1e-12, 2, problem=f"{tmp_path}/sparse.py:Sparse", jobs=1)
    assert table.reached.all() and table.attrs["engine"] == "band"


def test_a_target_of_any_length_has_the_right_error():
    problem = Sphere(3, np.random.default_rng(0))
    problem.target = [5, 0, 0]
    for turn in (1e-12, 1.0):
        learner = SimpleNamespace(weights=np.array([1, turn, 0]))
        assert problem.error(learner) == pytest.approx(np.arctan(turn) / np.pi, rel=1e-6, abs=0)


@pytest.mark.parametrize("noise", ["none", "flips", "bounded", "tsybakov", "adversarial"])
@pytest.mark.parametrize("name", ["gaussian", "similar", "cube"])
def test_a_halfspaces_error_noise_and_cost_follow_an_assigned_target(name, noise):
    level = {"nu": 0.1} if noise == "adversarial" else {}
    problem = built_in("problem")[name](3, np.random.default_rng(0), noise=noise, cost="class", **level)
    learner = SimpleNamespace(weights=np.array([1.0, 1.0, 0.0]))
    problem.error(learner)  # test points that were made for the old target must go
    problem.target = [5, 0, 0]
    points = problem.draw(50_000)
    labels = problem.label(points)
    excess = np.mean(np.sign(points @ learner.weights) != labels) - np.mean(np.sign(points[:, 0]) != labels)
    assert problem.error(learner) == pytest.approx(excess, abs=0.01)
    assert problem.across[0] == pytest.approx(0)
    assert list(problem.cost(np.array([[1.0, 9, 9], [-1.0, 9, 9]]))) == [10, 1]


@pytest.mark.parametrize("name", ["sphere", "gaussian"])
@pytest.mark.parametrize("target", [[0, 0, 0], [1, 0], [1, np.nan, 0], [[1, 0, 0]]])
def test_what_is_no_direction_is_refused(name, target):
    with pytest.raises(altheory.InputError, match="d finite numbers, not all 0"):
        built_in("problem")[name](3, np.random.default_rng(0)).target = target
