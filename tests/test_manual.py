import re
import runpy
from pathlib import Path

import pytest

from altheory import bounds
from altheory.core.recipes import built_in
from altheory.core.results import read_results

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_manual_names_every_claim_learner_and_problem():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [*(theorem.id for theorem in bounds.catalogue()), *built_in("learner"), *built_in("problem")]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_heading_find_it(page):
    def anchors(target):
        headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(encoding="utf-8"), re.M)
        return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]

    links = re.findall(r"\]\(([^)#:]*)#([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [(target, anchor) for target, anchor in links if anchor not in anchors(target)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_merge_is_left_unfinished(page):
    assert re.findall(r"^(?:<{7}|={7}|>{7}).*", page.read_text(encoding="utf-8"), re.MULTILINE) == []


def test_the_readme_counts_the_claims():
    assert f"encodes {len(bounds.catalogue())} " in PAGES[0].read_text(encoding="utf-8")


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_reference_is_that_of_the_docstrings():
    script = runpy.run_path(str(ROOT / "docs/write_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run python docs/write_reference.py"


def test_the_reference_results_open_and_cover_the_catalogue():
    results = read_results(ROOT / "reports" / "reference" / "results.json")
    assert [claim.id for claim in results.claims] == [theorem.id for theorem in bounds.catalogue()]
    assert results.exit_status == 0
