"""`altheory stress`, as a user runs it."""

import pandas as pd
import pytest

from altheory.running.runner import Runner
from altheory.studies.stress import trials as stress

# The mean of y·x finds the target on round data at the rate 1/ε², whatever the noise, but not on stretched data.
AVERAGING = """
from altheory.learners.perceptron import Perceptron

class Averaging(Perceptron):
    band = None  # no promise, so it gets the literal stream
    def update(self, x, y):
        self.weights = self.weights + y * x
"""


def words(out):
    """The verdict of each cell, by its setting."""
    rows = [[part.strip() for part in line.split("  ") if part] for line in out.splitlines()]
    return {row[1]: row[2] for row in rows if len(row) > 2}


@pytest.fixture
def small_map(monkeypatch):
    rows = {name: (problem, key, values[-1:]) for name, (problem, key, values) in stress.ROWS.items()}
    for name, row in rows.items():
        monkeypatch.setitem(stress.ROWS, name, row)


@pytest.mark.slow
def test_a_cell_that_the_learner_cannot_run_on_is_not_applicable(cli, small_map):
    outcome = cli("stress", "margin-based", "--d", 4, "--trials", 30, "--jobs", 1)
    assert outcome.status == 0, outcome
    found = words(outcome.out)
    assert (found["uniform and noiseless"], found["eta=0.3"]) == ("holds", "not applicable")
    assert "noiseless'" in outcome.out


@pytest.mark.slow
def test_a_users_learner_gets_a_map_and_a_report(cli, tmp_path, small_map):
    (tmp_path / "mine.py").write_text(AVERAGING)
    options = ["--rate", "1/eps^2", "--eps", "0.2,0.1,0.05", "--budget", 600, "--trials", 10, "--jobs", 1]
    outcome = cli("stress", f"{tmp_path / 'mine.py'}:Averaging", *options, "--out", tmp_path / "map")
    assert outcome.status == 0, outcome
    assert words(outcome.out)["stretch=64"] == "fails"
    assert words(outcome.out)["uniform and noiseless"] == "undecided"  # ten trials cannot show that 90% arrive
    assert "stretch=64: fails" in (tmp_path / "map" / "report.html").read_text(encoding="utf-8")
    assert set(pd.read_csv(tmp_path / "map" / "trials.csv")["stress"]) == {"clean", "noise", "skew", "clustering"}


def test_a_learner_that_takes_eta_is_told_it():
    def told(**params):
        test = stress.StressTest(Runner(1), "active-perceptron", 4, params, 0, [0.1, 0.01, 1e-3], None)
        sweeps = (test.sweep("noisy-sphere", {"eta": eta}, 8) for eta in stress.ROWS["noise"][2])
        return [each.tasks[0].job.learner.params["eta"] for each in sweeps]

    assert told() == list(stress.ROWS["noise"][2])
    assert set(told(eta=0.2)) == {0.2}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dmk"], "dkm"),
        (["dkm", "--rate", "d"], "does not grow"),
        (["dkm", "--rate", "log("], "does not parse"),
        (["dkm", "--eps", "0.1,0.01"], "three levels"),
        (["dkm", "--eps", "0.1,0.01,1e-20"], "cannot reach"),
        (["dkm", "--trials", 0], "trials"),
        (["dkm", "--margin", 2], "margin"),
        (["dkm", "--d", 1], "d must be"),
        (["dkm", "--set", "r=3"], "unknown parameter"),
    ],
)
def test_bad_input_is_refused(cli, arguments, words):
    cli("stress", *arguments, "--jobs", 1).refused(words)
