import json
import os
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from running_kit import no_drawing  # noqa: F401
from synthetic import judge

import altheory
from altheory.core.findings import Interval
from altheory.core.results import ClaimResult, ControlResult, Results
from altheory.report.pages.gate import junit, markdown
from altheory.report.pages.gate import text as gate_text
from altheory.stats.rates.changes import changes_since
from altheory.studies.verify import Verification

# ruff: noqa: F811
REPEATS = int(os.environ.get("ALTHEORY_REPEATS", 100))
DRIVER = """
from altheory.bounds import Theorem
from altheory.driver import claim, scaling

THEOREM = Theorem(id="mine.labels", statement="Few labels.", rate="log(1/eps)")

def table(lab):
    return lab.simulate("dkm", 5, [1e-5, 1e-10, 1e-20, 1e-40], 100, params={"R": PATIENCE})

labels = claim(THEOREM)(lambda lab: scaling("DKM", table(lab), THEOREM))
labels.control("A false rate")(lambda lab: scaling("DKM", table(lab), THEOREM, rate="log(1/eps)^0.5"))
"""


def trials(seed):
    """A shallow, noisy sweep, as a user's own learner would have."""
    return altheory.simulate("dkm", 10, [1e-2, 1e-3, 1e-4], 100, seed=seed, jobs=1)


def run(table, id="mine"):
    finding = judge(table, "log(1/eps)")
    return Results(claims=(ClaimResult(id=id, verdict=finding.verdict, expected="supported", findings=(finding,)),))


@pytest.mark.slow
def test_error_rates_of_the_gate():
    alarms = caught = 0
    for seed in range(REPEATS):
        before, table = run(trials(2 * seed)), trials(2 * seed + 1)
        alarms += bool(changes_since(before, run(table)).regressions)
        caught += bool(changes_since(before, run(table.assign(labels=1.2 * table.labels))).regressions)
    print(f"\nOf {REPEATS} pairs of seeds: {alarms} false alarms, and 20% more labels caught in {caught}")
    assert alarms <= 0.01 * REPEATS and caught >= 0.9 * REPEATS


def test_a_worse_exponent_fails_and_an_improvement_does_not():
    table = trials(0)
    steeper = changes_since(run(table), run(table.assign(labels=table.labels**1.6 / 1000)))
    assert [change.what for change in steeper.regressions] == ["labels, exponent on log(1/eps)"]
    assert not changes_since(run(table), run(table.assign(labels=table.labels / 2))).regressions


def test_another_range_is_named_and_fails():
    table = trials(0)
    comparison = changes_since(run(table), run(table.assign(eps=table.eps / 2)))
    assert comparison.fails and not comparison.figures
    assert "NOT COMPARED mine, labels: its range of eps was 0.01 to 0.0001, and is now 0.005" in gate_text(comparison)


def with_findings(results, *findings):
    return replace(results, claims=(replace(results.claims[0], findings=findings),))


def unmeasured(finding):
    return {"eps": replace(finding.axes["eps"], estimate=None, undivided=None)}


EDITS = {
    "renamed or removed": lambda finding: replace(finding, name="another"),
    "its rate was": lambda finding: replace(finding, rate="1/eps"),
    "its count was": lambda finding: replace(finding, count="rounds"),
    "no longer tests a rate": lambda finding: replace(finding, axes={}),
    "constant: these trials no longer": lambda finding: replace(finding, constant=None),
    "log(1/eps): these trials no longer": lambda finding: replace(finding, axes=unmeasured(finding)),
}


@pytest.mark.parametrize("words", EDITS)
def test_one_figure_that_cannot_be_compared_fails_the_gate(words):
    results = run(trials(0))
    [finding] = results.claims[0].findings
    kept = replace(finding, name="kept")
    after = with_findings(results, kept, EDITS[words](finding))
    changes = changes_since(with_findings(results, kept, finding), after)
    assert Verification(after, changes).exit_status == 1
    [failure] = ElementTree.fromstring(junit(after, changes)).iterfind(".//*[@name='baseline']/failure")
    for text in (gate_text(changes), failure.text):
        assert words in text and "renew the baseline" in text
    assert "renew the baseline" in markdown(after, changes)


def test_tests_are_paired_one_to_one_and_a_new_one_passes():
    once = run(trials(0))
    twice = with_findings(once, *once.claims[0].findings * 2)
    assert changes_since(twice, once).fails
    assert not changes_since(once, twice).fails and not changes_since(twice, twice).fails


def test_a_gate_with_no_figures_fails():
    empty = with_findings(run(trials(0)))
    changes = changes_since(empty, empty)
    assert Verification(empty, changes).exit_status == 1 and "Nothing was compared" in markdown(empty, changes)
    assert b'<failure message="nothing was compared"' in junit(empty, changes)


def test_what_depends_on_the_seed_does_not_stop_a_comparison():
    table = altheory.simulate("dkm", 10, [1e-2, 1e-3, 1e-4, 1e-5], 100, jobs=1)
    whole, short = run(table), run(table.assign(reached=table.eps > 1e-5))
    [finding] = whole.claims[0].findings
    assert short.claims[0].findings[0].axes["eps"].stop != finding.axes["eps"].stop
    level = with_findings(whole, replace(finding, constant=Interval(-0.1, -1, 1)))
    assert not changes_since(whole, short).lost and not changes_since(whole, level).fails
    assert changes_since(level, whole).regressions


@pytest.mark.parametrize("file", ["driver.py", "moved.py"])
def test_a_claim_that_has_left_a_selected_file_fails_the_gate(cli, tmp_path, no_drawing, file):
    first = DRIVER.replace("PATIENCE", "32")
    second = first.replace("mine.labels", "mine.more").replace("labels", "more").replace("THEOREM", "MORE")
    (tmp_path / "driver.py").write_text(first + second)
    (tmp_path / "other.py").write_text(first.replace("mine.labels", "other.labels"))
    assert (
        cli("verify", tmp_path / "driver.py", tmp_path / "other.py", "--jobs", 1, "--out", tmp_path / "a").status == 0
    )
    gate = "--jobs", 1, "--baseline", tmp_path / "a" / "results.json", "--out", tmp_path / "b"
    assert cli("verify", tmp_path / "driver.py", *gate).status == 0
    (tmp_path / file).write_text(first)
    outcome = cli("verify", tmp_path / file, *gate)
    assert outcome.status == 1 and "NOT COMPARED mine.more" in outcome.out and "other.labels" not in outcome.out
    assert ElementTree.parse(tmp_path / "b" / "junit.xml").find(".//*[@classname='mine.more']/failure") is not None


@pytest.mark.slow
def test_the_command(cli, tmp_path):
    driver, baseline = tmp_path / "driver.py", tmp_path / "before" / "results.json"
    driver.write_text(DRIVER.replace("PATIENCE", "32"))
    assert cli("verify", driver, "--jobs", 1, "--out", baseline.parent).status == 0
    assert cli("verify", driver, "--jobs", 1, "--seed", 1, "--baseline", baseline).status == 0
    cli("verify", driver, "--profile", "full", "--baseline", baseline).refused("quick profile")
    cli("verify", "sphere.error", "--baseline", baseline).refused("none of these claims")
    cli("verify", driver, "--baseline", driver).refused("damaged")

    driver.write_text(DRIVER.replace("PATIENCE", "48"))
    worse = cli("verify", driver, "--jobs", 1, "--baseline", baseline, "--out", tmp_path)
    assert worse.status == 1 and "WORSE mine.labels, DKM, constant" in worse.out and "before" in worse.out
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert "| Worse |" in (tmp_path / "summary.md").read_text()

    baseline.write_text(json.dumps({"format": 3}))
    cli("verify", driver, "--baseline", baseline).refused("upgrade")


@pytest.mark.parametrize("name", ["<script>", "a|b", "[x](y)", "nul\x00"])
def test_names_stay_text(name):
    control = ControlResult(name=name, verdict="supported")
    results = Results(claims=(ClaimResult(id=name, verdict="supported", expected="supported", controls=(control,)),))
    cases = ElementTree.fromstring(junit(results, None)).iter("testcase")
    assert next(cases).get("name") == name.replace("\x00", "\ufffd")
    assert name not in markdown(results, None) or name.startswith("nul")
