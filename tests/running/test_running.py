"""Workers, the store, the estimate and the export, as a user meets them."""

import os
import pty
import re
import sqlite3
import sys
import threading
import time
import zlib
from contextlib import closing, suppress

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from running_kit import no_drawing, project, python  # noqa: F401

import altheory
from altheory.driver import Lab
from altheory.running.pieces import Assignment, compute
from altheory.running.runner import Runner
from altheory.running.store import FORMAT
from altheory.running.tasks import Measurement

# ruff: noqa: F811
pytestmark = pytest.mark.usefixtures("no_drawing")


def simulate(project, d=3, eps=(0.2, 0.1), trials=6, **options):
    project.clear()
    return altheory.simulate(project.learner, d, eps, trials, **{"jobs": 1, "store": project.store} | options)


def test_only_new_trials_and_dimensions_are_run(project):
    first = simulate(project)
    assert len(project.trials()) == 6
    assert_frame_equal(simulate(project), first)
    assert len(simulate(project, trials=2)) == 4
    assert len(project.trials()) == 1  # to check the stored ones
    larger = simulate(project, d=[3, 4], trials=8)
    assert len(project.trials()) == 1 + 2 + 8
    assert_frame_equal(larger, simulate(project, d=[3, 4], trials=8, store=None))


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"reach": "held"}, {"budget": 12}, {"reach": "held", "budget": 40}])
def test_fewer_levels_are_cut_from_the_stored_trials_exactly(project, options):
    simulate(project, eps=[0.3, 0.2, 0.1, 0.05], trials=25, **options)
    fewer = simulate(project, eps=[0.3, 0.1], trials=25, **options)
    assert len(project.trials()) == 1
    assert_frame_equal(fewer, simulate(project, eps=[0.3, 0.1], trials=25, store=None, **options))


@pytest.mark.parametrize(
    ("file", "old", "new"), [("mine.py", "<= 0", "<= 1"), ("kit_helper.py", "STEP = 1.0", "STEP = 0.1")]
)
def test_changed_code_never_gets_the_old_trials(project, file, old, new):
    before = simulate(project, params={"start": 1.0})
    project.edit(file, old, new)
    assert not simulate(project, params={"start": 1.0}).equals(before)
    assert len(project.trials()) == 6


def test_a_lab_extends_and_protects_its_trials():
    lab, draw = Lab("quick", 0, Runner(1)), lambda rng: {"u": rng.random()}
    lab.measure(draw, 3)["u"][:] = 7
    assert np.array_equal(lab.measure(draw, 9)["u"], Measurement(draw, {}, 0).run(range(9))["u"])


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["dkm", "own"])
def test_a_seed_gives_the_same_trials_on_any_number_of_workers(project, monkeypatch, learner):
    monkeypatch.setenv("TRIAL_SECONDS", "0.01")
    name, trials = (project.learner, 20) if learner == "own" else (learner, 5000)
    alone = altheory.simulate(name, [3, 4], 0.1, trials, jobs=1)
    assert_frame_equal(altheory.simulate(name, [3, 4], 0.1, trials, jobs=2), alone)
    assert learner == "dkm" or len(project.processes()) > 1


PAUSE = 0.01


def where(rng):
    time.sleep(PAUSE)
    return {"pid": os.getpid(), "pause": PAUSE}


def test_a_test_module_reaches_the_workers_as_it_stands(monkeypatch):
    monkeypatch.setitem(globals(), "PAUSE", 0.02)
    [columns] = Runner(2).run([Measurement(where, {}, 0)], 12)
    assert set(columns["pid"]) - {os.getpid()}
    assert set(columns["pause"]) == {0.02}


def test_a_file_that_cannot_be_pickled_travels_as_source(project, monkeypatch):
    project.edit("kit_helper.py", "STEP = 1.0", "STEP = 1.0\nimport threading\nLOCK = threading.Lock()")
    monkeypatch.setenv("TRIAL_SECONDS", "0.01")
    alone = simulate(project, trials=12, store=None)
    assert_frame_equal(simulate(project, trials=12, store=None, jobs=2), alone)
    assert len(project.processes()) > 1


def test_what_cannot_travel_at_all_runs_here():
    task = Measurement(lambda rng, lock: where(rng), {"lock": threading.Lock()}, 0)
    assert set(Runner(2).run([task], 12)[0]["pid"]) == {os.getpid()}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_trials_before_a_learners_error_are_kept(project, cli, monkeypatch, jobs):
    monkeypatch.setenv("TRIAL_SECONDS", "0.005")
    simulate(project, eps=0.2, trials=30, store=None)
    trials = project.trials()
    command = ["simulate", project.learner, "--d", 3, "--eps", 0.2, "--trials", 30, "--jobs", jobs]
    command += ["--out", project.out / "a.csv"]
    monkeypatch.setenv("TRIAL_THAT_RAISES", trials[21])
    outcome = cli(*command)
    assert outcome.status == 1
    assert re.search(r"trial 21 .*ZeroDivisionError.*kept in .*a\.trials\.sqlite", outcome.err)
    project.clear()
    monkeypatch.setenv("TRIAL_THAT_RAISES", "")
    assert cli(*command).status == 0
    assert trials[21] in project.trials()
    assert len(set(project.trials()) - set(trials[21:])) == 1


@pytest.mark.parametrize(
    "function",
    [lambda rng: 1.0, lambda rng: {}, lambda rng: {"x": "word"}, lambda rng: {"x": np.ones(rng.integers(1, 4))}],
)
def test_a_measurement_of_the_wrong_form_is_refused(function):
    with pytest.raises(altheory.InputError, match="same names and shapes"):
        Runner(1).run([Measurement(function, {}, 0)], 20)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


DAMAGE = {
    "cut in half": (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
    "cut by a byte": (lambda path: os.truncate(path, path.stat().st_size - 1), "damaged"),
    "text": (lambda path: path.write_text("trial,eps,labels\n" * 99), "damaged"),
    "numbers changed": (lambda path: run_sql(path, "UPDATE pieces SET data = zeroblob(length(data))"), "checksum"),
    "newer": (lambda path: run_sql(path, f"PRAGMA user_version = {FORMAT + 1}"), "upgrade altheory"),
    "another program's": (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a store"),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", DAMAGE)
def test_a_bad_store_is_refused_and_left_as_it_is(project, cli, kind):
    command = ["verify", project.driver, "--jobs", 1, "--out", project.out]
    assert cli(*command).status == 0
    damage, word = DAMAGE[kind]
    damage(project.store)
    before = {path: path.read_bytes() for path in project.out.iterdir()}
    cli(*command).refused("trials.sqlite", word)
    cli("export", project.out).refused(word)
    assert {path: path.read_bytes() for path in project.out.iterdir()} == before


def test_counts_take_under_a_quarter_of_their_plain_size(tmp_path):
    store, options = tmp_path / "s.sqlite", {"eps": [0.1, 0.01, 0.001], "trials": 10_000, "jobs": 1}
    table = altheory.simulate("dkm", store=store, **options)
    assert store.stat().st_size < len(table) * 5 * 8 / 4
    assert altheory.simulate("dkm", store=store, **options).equals(table)


def test_the_store_can_be_read_with_sql_and_numpy_alone(project):
    table = simulate(project, trials=1)
    [(shapes, data)] = run_sql(project.store, "SELECT shapes, data FROM pieces")
    assert shapes.startswith('{"labels": [2]')
    data = np.frombuffer(zlib.decompress(data), np.uint8).reshape(8, -1).T.tobytes()
    assert list(np.frombuffer(data, "<f8")[:2]) == list(table.labels)


@pytest.mark.slow
def test_export_gives_the_table_that_simulate_wrote(project, cli):
    table, store, exported = (project.out / name for name in ("a.csv", "a.trials.sqlite", "b.csv"))
    command = ["simulate", project.learner, "--d", "3,4", "--eps", "0.2,0.1", "--trials", 5, "--out", table]
    cli(*command, "--jobs", 1)
    assert cli("export", store, "--out", exported).status == 0
    assert exported.read_bytes() == table.read_bytes()
    cli(*command, "--jobs", 1, "--set", "start=1")
    assert "start=1" in cli("export", store).out.splitlines()[1]
    cli("export", store, "--out", exported)
    assert pd.read_csv(exported).sweep.value_counts().to_dict() == {1: 20, 2: 20}
    cli("export", store, "--out", exported, "--sweep", 3).refused("from 1 to 2")
    cli("export", store, "--out", store).refused("is an input")
    cli("export", project.folder).refused("no store")


def test_verify_runs_each_trial_once_and_stores_it(project, cli):
    command = ["verify", project.driver, "--jobs", 1, "--out", project.out]
    assert cli(*command).status == 0
    claims, trials = project.claims(), project.trials()
    assert len(project.log.read_text().splitlines()) == len(trials) == 400
    project.clear()
    assert cli(*command).status == 0
    assert (project.claims(), len(project.trials())) == (claims, 1)
    cli("export", project.out, "--sweep", 1, "--out", project.folder / "a.csv")
    table = pd.read_csv(project.folder / "a.csv", dtype=str)
    assert (sorted(table.u), table.columns[-1]) == (sorted(trials), "ballast[99]")


def test_report_needs_only_the_store(project, cli):
    simulate(project)
    cli("report", project.out).refused("has finished")
    cli("verify", project.driver, "--jobs", 1, "--out", project.out)
    claims = project.claims()
    for path in (project.out / "results.json", project.driver):
        path.unlink()
    assert cli("report", project.out).status == 0
    assert project.claims() == claims


@pytest.mark.slow
@pytest.mark.parametrize("command", ["simulate", "verify"])
def test_a_dry_run_estimates_and_writes_nothing(project, cli, monkeypatch, command):
    monkeypatch.setenv("TRIAL_SECONDS", "0.05")
    arguments = {
        "simulate": [project.learner, "--d", 3, "--eps", 0.2, "--trials", 400, "--out", project.out / "a.csv"],
        "verify": [project.driver, "--out", project.out],
    }
    outcome = cli(command, *arguments[command], "--jobs", 2, "--dry-run")
    assert outcome.status == 0
    number, unit = re.match(r"Estimated time: ([\d.]+) (\w+) on 2 workers", outcome.out).groups()
    assert unit != "s" or float(number) >= 9  # 400 trials that sleep, on two workers; load only adds to it
    assert len(project.trials()) <= 4
    assert not list(project.out.glob("*"))


def test_a_long_run_starts_with_its_estimate(project, capsys, monkeypatch):
    monkeypatch.setattr("altheory.running.progress.LONG_SECONDS", 0.1)
    monkeypatch.setenv("TRIAL_SECONDS", "0.2")
    simulate(project, progress=True)
    out, err = capsys.readouterr()
    assert (out, err[:15]) == ("", "Estimated time:")


@pytest.mark.slow
def test_a_notebook_runs_on_the_workers_with_a_bar_on_standard_error():
    script = """
import functools, os, time
from altheory.running.pieces import compute
from altheory.running.runner import Runner
from altheory.running.tasks import Measurement

@functools.cache
def pause(): return 0.05

class Slow:
    def pid(self): return time.sleep(pause()) or os.getpid()

def nap(rng): return {"pid": Slow().pid()}

print(len(set(Runner(2, progress=True).run([Measurement(nap, {}, 0)], 30)[0]["pid"])) > 1)
"""
    screen, terminal = pty.openpty()
    with python("-c", script, stderr=terminal, environment={"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
            while chunk := reader.read(4096):
                shown += chunk
        assert process.communicate()[0] == "True\n"
    assert re.search(r"━.*%.*nap", shown.decode())


@pytest.mark.slow
def test_an_error_in_a_driver_is_one_line(project, cli):
    project.edit("driver.py", '["u"], at_least=0.7', '["v"], at_least=0.7')
    cli("verify", project.driver, "--jobs", 1).refused("half", "driver.py", "KeyError: 'v' (line 16)")
    project.edit("driver.py", "def draw", "def def")
    cli("verify", project.driver).refused("driver.py", "SyntaxError")


@pytest.mark.parametrize("cache", ["CACHE = {}", "import builtins; CACHE = builtins.kept_trials"])
def test_a_driver_may_cache_its_trials(project, cli, monkeypatch, cache):
    monkeypatch.setenv("TRIAL_SECONDS", "0.001")
    monkeypatch.setattr("builtins.kept_trials", {}, raising=False)
    project.edit("driver.py", "lab.measure(draw, 400)", "once(lab)")
    once = "def once(lab):\n    if not CACHE: CACHE.update(lab.measure(draw, 400))\n    return CACHE\n"
    project.edit("driver.py", "def draw", f"{cache}\n{once}def draw")
    outcome = cli("verify", project.driver, "--jobs", 1)
    assert (outcome.status, len(project.trials())) == (0, 400)


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["verify", "--sed", "1"], "--seed"),
        (["verify", "--seed", "x"], "--seed"),
        (["simulate", "dkm"], "--out"),
        (["verfy"], "verfy"),
        (["verify", "--jobs", "0"], "jobs"),
    ],
)
def test_a_usage_error_is_one_line(cli, arguments, word):
    cli(*arguments).refused(word)


def test_version_and_help(cli):
    assert re.fullmatch(r"altheory \d\S+\n", cli("--version").out)
    assert "export" in cli("--help").out
    assert cli().status == 2


def test_a_trials_warning_reaches_the_user(project, cli):
    project.edit(
        "kit_helper.py",
        "    number =",
        '    if not os.path.getsize(os.environ["TRIAL_LOG"]):\n        WARN\n    number =',
    )
    project.edit("kit_helper.py", "WARN", 'import warnings; warnings.warn("in the first trial")')
    assert "warning: in the first trial" in cli("verify", project.driver, "--jobs", 1).err


def test_ctrl_c_inside_another_error_is_still_ctrl_c():
    def interrupted(rng):
        raise SystemError from KeyboardInterrupt()

    with pytest.raises(KeyboardInterrupt):
        Runner(1).run([Measurement(interrupted, {}, 0)], 3)


def test_imports_in_a_first_trial_do_not_count_towards_the_estimate(monkeypatch):
    def importing(rng):
        monkeypatch.setitem(sys.modules, "a_slow_library", os)
        return {"u": rng.random()}

    task = Measurement(importing, {}, 0)
    assert [len(compute(task, Assignment(range(1), 1)).timings) for _ in range(2)] == [0, 1]
