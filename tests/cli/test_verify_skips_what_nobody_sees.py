import json

import pytest
from running_kit import no_drawing  # noqa: F401

import altheory

DRIVER = """
from altheory.bounds import Theorem
from altheory.driver import Exhibit, always, claim, exhibit

@claim(Theorem(id="plain", statement="It holds."))
def plain(lab):
    return always("It holds", [True])

plain.control("It does not")(lambda lab: always("It holds", [False]))

@exhibit("plain")
def shown(lab, results):
    print("The exhibit ran")
    return Exhibit(title="An exhibit", text="")
"""


@pytest.fixture
def driver(tmp_path):
    (path := tmp_path / "driver.py").write_text(DRIVER)
    return path


@pytest.mark.usefixtures("no_drawing")
def test_the_command_runs_an_exhibit_only_where_it_is_shown(cli, driver, tmp_path):
    assert "The exhibit ran" not in cli("verify", driver, "--jobs", 1).err
    assert len(json.loads(cli("verify", driver, "--jobs", 1, "--json").out)["exhibits"]) == 1
    assert "The exhibit ran" in cli("verify", driver, "--jobs", 1, "--out", tmp_path / "out").err


def test_the_call_runs_it_by_default(driver):
    assert [each.title for each in altheory.verify(driver, jobs=1).results.exhibits] == ["An exhibit"]


def test_one_job_on_the_catalogue_starts_no_worker(cli, monkeypatch, driver):
    started = []
    monkeypatch.setattr("altheory.running.runner.LocalWorkers", started.append)
    assert cli("verify", "sphere.band", "--jobs", 1).status == 0 and started == []
    assert cli("verify", driver, "--jobs", 1).status == 0 and started == [1]
