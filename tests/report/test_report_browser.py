"""The HTML report in Chromium."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright
from report_samples import AWKWARD, CLAIM, FINDING, RESULTS, awkward_results

from altheory import bounds
from altheory.report.blocks import Document, Paragraph
from altheory.report.formulas import prose
from altheory.report.outline import full_report
from altheory.report.plotting import FONT, WIDTH
from altheory.report.rendering import to_html

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
REPLAY = "altheory verify dkm.labels --seed 0"
PHONE, DESKTOP = 360, 1280


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    awkward = awkward_results()
    told = replace(
        CLAIM, id="dkm.labels", findings=(replace(FINDING, name="DKM, along ε"),), replay=REPLAY, origin="catalogue"
    )
    claims = (*RESULTS.claims, told, *awkward.claims)
    results = replace(RESULTS, claims=claims, exhibits=RESULTS.exhibits + awkward.exhibits)
    path = tmp_path_factory.mktemp("browser") / "report.html"
    path.write_bytes(to_html(full_report(results)))
    return path.as_uri()


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture(scope="module", params=[PHONE, DESKTOP])
def page(request, browser, report):
    page = browser.new_page(viewport={"width": request.param, "height": 740}, offline=True)
    page.events = []
    page.on("request", lambda request: page.events.append(request.url))
    page.on("console", lambda message: page.events.append(message.text))  # A blocked request is reported here.
    page.goto(report)
    yield page
    page.close()


def test_it_asks_for_nothing_but_itself(page, report):
    assert [event for event in page.events if not event.startswith("data:")] == [report]
    assert page.locator("script, [href]:not([href^='#'], [href^='data:'])").count() == 0


def test_the_page_does_not_scroll_sideways(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_every_picture_loads_and_is_described(page):
    images = page.evaluate("[...document.images].map(image => [image.naturalWidth, image.alt])")
    assert len(images) > 10
    assert all(width and alt for width, alt in images)


def test_text_in_figures_is_at_least_ten_pixels(page):
    widths = [image.bounding_box()["width"] for image in page.locator(":is(.figures, .cards) img:visible").all()]
    assert min(widths) * FONT / WIDTH >= 10


def test_a_formula_is_typeset_and_wraps_within_its_statement(page):
    statement = page.locator(".statement").first
    assert statement.locator("mover").is_visible()
    assert "\\" not in statement.inner_text()
    box = statement.bounding_box()
    pieces = [piece.bounding_box() for piece in statement.locator("math").all()]
    assert all(piece["x"] + piece["width"] <= box["x"] + box["width"] for piece in pieces)


def test_every_formula_of_the_catalogue_fits_a_phone(browser):
    statements = tuple(Paragraph(prose(theorem.statement), "statement") for theorem in bounds.catalogue())
    page = browser.new_page(viewport={"width": PHONE, "height": 740}, offline=True)
    page.set_content(to_html(Document((), statements)).decode())
    cut_off = "pieces => pieces.filter(each => each.scrollWidth > each.clientWidth + 2).map(each => each.textContent)"
    assert page.locator(".math").evaluate_all(cut_off) == []


def test_the_summary_leads_to_each_section(page):
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
    page.locator(".summary a", has_text="toy.false").click()
    assert "toy.false" in page.locator("details:has(:target) summary").inner_text()
    assert 0 <= page.locator(":target").bounding_box()["y"] < 100


def test_a_link_from_page_one_unfolds_the_evidence(page):
    replay = page.get_by_text(REPLAY)
    assert not replay.is_visible()
    page.locator(".cards a").click()
    replay.wait_for(state="visible", timeout=5000)


def test_users_text_is_shown_as_typed(page):
    text = page.inner_text("main")
    assert all(f"control {words}" in text for words in AWKWARD)


def test_a_table_in_a_cell_can_be_read_under_a_dark_theme(browser):
    theme = ".cell table { color: #fff } .cell tbody tr:nth-child(odd) { background: #111 }"
    page = browser.new_page(offline=True)
    page.set_content(f'<!doctype html><style>{theme}</style><div class="cell">{RESULTS._repr_html_()}</div>')
    colours = "row => [getComputedStyle(row).color, getComputedStyle(row).backgroundColor]"
    assert page.locator("td").first.locator("..").evaluate(colours) == ["rgb(28, 33, 40)", "rgba(0, 0, 0, 0)"]
    page.close()
