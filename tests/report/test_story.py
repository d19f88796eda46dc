"""Page one and the chapters, on the results of the reference run."""

import io
import math
import re
from dataclasses import replace
from pathlib import Path

import pypdf
import pytest
from report_samples import AWKWARD, CLAIM, CURVE, FINDING, REFUTATION, pdf_text, visible_text

from altheory import bounds
from altheory.bounds import opt
from altheory.core.charts import series
from altheory.core.findings import Verdict
from altheory.core.results import ControlResult, Results, read_results
from altheory.experiments import optimum_distance
from altheory.report import extracts
from altheory.report.blocks import Cards, Fold
from altheory.report.figures import draw
from altheory.report.formulas import prose
from altheory.report.front import HEADLINES
from altheory.report.outline import full_report
from altheory.report.ratios import ratio_chart
from altheory.report.readout import Absent, Readout
from altheory.report.rendering import to_html, to_pdf
from altheory.report.story import Story, chapters

REFERENCE = read_results(Path(__file__).parents[2] / "reports" / "reference" / "results.json")
CLAIMS = {claim.id: claim for claim in REFERENCE.claims}
DKM = CLAIMS["dkm.labels"]


def without_evidence(results, monkeypatch):
    """The pages of a report whose appendix has only its headings."""
    monkeypatch.setattr("altheory.report.appendix._claim", lambda *_: ())
    monkeypatch.setattr("altheory.report.appendix.exhibit_blocks", lambda _: ())
    return pypdf.PdfReader(io.BytesIO(to_pdf(full_report(results))))


def words(page):
    return " ".join(page.extract_text().split())


def found(claim):
    return "".join(span.text for span in Story(Results(claims=(claim,))).found(claim))


def refuted(claim):
    return replace(claim, verdict=Verdict.REFUTED, findings=(*claim.findings, REFUTATION))


@pytest.fixture(scope="module")
def reference():
    with pytest.MonkeyPatch.context() as monkeypatch:
        return without_evidence(REFERENCE, monkeypatch)


@pytest.mark.slow
def test_the_chapters_end_within_25_pages_and_take_one_each(reference):
    starts = {each.title: reference.get_destination_page_number(each) for each in reference.outline if "/Title" in each}
    numbered = [page for title, page in starts.items() if title[0].isdigit()]
    assert numbered == list(range(2, 2 + len(Story(REFERENCE).chapters)))
    assert starts["Distance from the optimum"] == 1
    assert starts["Bibliography"] <= 25 and starts["Bibliography"] < starts["Appendix: every verdict"]


def test_page_one_has_the_four_theorems_with_exponent_verdict_and_figure(reference):
    first = words(reference.pages[0])
    assert all(each.title in first for each in HEADLINES)
    assert first.count("✓ supported") == first.count("control: ÷") == 4
    assert f"{Readout(DKM.findings).exponent('along ε')} on log(1/ε), claimed at most 1" in first
    assert "A simulation is no proof" in first
    assert "Monteleoni's lecture “Active Learning”" in first
    assert "“Analysis of perceptron-based active learning”" in first
    assert "Not as expected" not in first


def test_powers_are_raised_in_text_and_in_figures():
    ids = ("dkm.labels", "aluma.octahedron")
    document = full_report(Results(claims=tuple(CLAIMS[id] for id in ids)))
    pdf = pdf_text(to_pdf(document))
    assert "The false rate O(d" in pdf and "control: ÷ d" in pdf
    assert not re.findall(r"\S*(?:\w\^|\*log|/eps)\S*", visible_text(to_html(document)) + pdf)
    assert re.search(rb"d<sup>0\.\d+</sup>", to_html(document))


def test_a_figure_has_one_name_in_its_file_and_in_plot():
    results = Results(claims=(DKM, CLAIMS["opt.labels"]))
    document = full_report(results)
    files, charts = extracts.pictures(results, document), extracts.charts(results)
    assert all(svg == draw(charts[name]).svg for name, svg in files.items())
    assert all(results.plot(name).get_label() == charts[name].title for name in files)
    [cards] = (each for each in document.blocks if isinstance(each, Cards))
    assert {card.picture.svg for card in cards.cards} < set(files.values())
    assert "dkm-labels" in files


@pytest.mark.parametrize("count", [2, 40])
def test_every_failure_is_on_page_one_with_the_theorems(count, monkeypatch):
    headlines = [CLAIMS[each.id] for each in HEADLINES]
    headlines[2] = refuted(headlines[2])
    failures = [refuted(replace(CLAIM, id=f"own.claim-{n}.", title="")) for n in range(count)]
    first = words(without_evidence(Results(claims=(*headlines, *failures)), monkeypatch).pages[0])
    assert all(each.id in first.replace("- ", "-") for each in failures)
    assert all(each.title in first for each in HEADLINES)
    assert first.count("control: ÷") == 4
    assert "Expected to hold, but refuted. Along ε: the exponent was 3.00" in first
    assert "DKM nearly meets the floor ! refuted, not as expected" in first


def test_each_claim_of_the_catalogue_is_in_one_chapter():
    told = [id for chapter in chapters() for id in chapter.found]
    assert sorted(told) == sorted(theorem.id for theorem in bounds.catalogue())


@pytest.mark.parametrize("chapter", chapters(), ids=lambda each: each.title)
def test_a_chapter_finds_its_numbers_and_figures_and_its_formulas_parse(chapter):
    run = [id for id in chapter.found if id in CLAIMS]
    sentences = [chapter.found[id](Readout(CLAIMS[id].findings, CLAIMS[id].controls)) for id in run]
    captions = [plate.caption for plate in chapter.plates]
    for text in (chapter.setting, chapter.algorithm, *chapter.steps, chapter.proof, *captions, *sentences):
        assert not any("$" in span.text or "\\" in span.text for span in prose(text) if not span.formula), text
    assert all(plate.chart(REFERENCE).series for plate in chapter.plates if len(run) == len(chapter.found))
    for sentence in chapter.found.values():  # so none can be written without the results
        with pytest.raises(Absent):
            sentence(Readout(()))


def test_a_sentence_follows_the_results():
    levels = [1e-2, 1e-42]
    curve = replace(
        CURVE,
        series=(replace(series("measured", levels, [50 - 123 * math.log(each) for each in levels]), at=(("d", 7),)),),
    )
    axes = {"eps": replace(FINDING.axes["eps"], start=levels[0], stop=levels[1])}
    claim = replace(DKM, findings=(replace(FINDING, name="DKM, along ε", charts=(curve,), axes=axes),))
    assert "= 7, DKM paid 123 labels for each factor of e in the error, over 40 decades." in found(claim)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"verdict": Verdict.REFUTED}, "Expected to hold, but refuted."),
        ({"verdict": Verdict.INCONCLUSIVE}, "The measurements cannot decide."),
        ({"verdict": Verdict.NOT_APPLICABLE}, "not put to the test"),
        ({"expected": Verdict.REFUTED}, "no test refuted it"),
        ({"controls": (ControlResult(name="Lax", verdict=Verdict.SUPPORTED),)}, "Not refuted: the control “Lax”"),
        ({"findings": (replace(FINDING, name="Renamed"),)}, "Renamed: the exponent was 0.91"),
        ({"origin": "mine.py"}, "the exponent was"),
    ],
)
def test_a_chapters_sentence_is_kept_for_the_claim_and_outcome_that_it_was_written_for(changes, said):
    assert "DKM paid" in found(DKM)
    assert said in found(replace(DKM, **changes))
    assert "DKM paid" not in found(replace(DKM, **changes))


def test_a_partial_run_has_its_own_chapter_and_names_what_it_lacks():
    document = full_report(Results(claims=(CLAIMS["reflection.invariants"],)))
    text = visible_text(to_html(document))
    assert "1. Reflect instead of adding" in text
    assert "Not in this run: reflection.contraction, reflection.mistakes." in text
    assert "Analysis of perceptron-based active learning. JMLR 10." in text
    assert text.count("The idea of the proof") == 1
    assert [block.open for block in document.blocks if isinstance(block, Fold)] == [False]


def test_a_failed_claim_loses_the_caption_that_assumes_it_and_its_evidence_is_unfolded():
    claim = CLAIMS["circle.typical-targets"]
    assert "the logarithm is back" in visible_text(to_html(full_report(Results(claims=(claim,)))))
    page = to_html(full_report(Results(claims=(refuted(claim),))))
    assert "the logarithm is back" not in visible_text(page)
    assert b"<details open>" in page


def test_users_text_stays_text_on_page_one():
    names = [AWKWARD[0], AWKWARD[1], "$x^2$"]
    lax = [(ControlResult(name=each, verdict=Verdict.SUPPORTED),) for each in names]
    document = full_report(Results(claims=tuple(replace(CLAIM, findings=(), controls=each) for each in lax)))
    assert b"<script" not in to_html(document)
    for text in (visible_text(to_html(document)), pdf_text(to_pdf(document))):
        assert all(f"the control “{each}”" in text for each in names)


def test_a_true_rate_is_level_and_the_nearest_control_leaves_it():
    levels = [1e-2, 1e-8, 1e-32]
    curve = replace(
        CURVE, series=(replace(series("measured", levels, [-30 * math.log(each) for each in levels]), at=(("d", 10),)),)
    )

    def control(power):
        axis = replace(REFUTATION.axes["eps"], estimate=1.0, claimed=power)
        test = replace(REFUTATION, rate=f"d*log(1/eps)^{power}", axes={"eps": axis}, charts=(curve,))
        return ControlResult(name=f"The false rate O({test.rate})", verdict=Verdict.REFUTED, findings=(test,))

    claim = replace(CLAIM, controls=(control(0.25), control(0.75), control(0.5)))
    own, nearest, _ = ratio_chart(claim, replace(FINDING, charts=(curve,)), "eps").series
    assert own.y == pytest.approx([3, 3, 3])
    assert nearest.label == "control: ÷ d·log(1/ε)^0.75"
    assert nearest.y == pytest.approx([3, 3 * 4**0.25, 3 * 16**0.25])


def test_medians_are_held_to_the_floor_for_a_median():
    """With as many labels, and the one that a first dip can gain, the theorem allows success half of the time."""
    assert opt.chance_of_success(4, 0.01, optimum_distance.floor(4, 0.01) + 1) == pytest.approx(0.5)


@pytest.mark.parametrize("change", [{"bound": "lower"}, {"start": 0.5, "stop": 0.1}])
def test_a_control_of_the_other_side_or_of_another_range_is_not_drawn(change):
    def labels(**changes):
        test = replace(REFUTATION, axes={"eps": replace(REFUTATION.axes["eps"], **changes)}, charts=(CURVE,))
        claim = replace(CLAIM, controls=(ControlResult(name="Lax", verdict=Verdict.REFUTED, findings=(test,)),))
        return [each.label for each in ratio_chart(claim, FINDING, "eps").series]

    assert "control: Lax" in labels()
    assert "control: Lax" not in labels(**change)


@pytest.mark.parametrize(("factor", "drawn"), [(1.2, True), (30, False)])
def test_a_false_rate_is_drawn_only_on_the_curves_own_counts(factor, drawn):
    counts = replace(CURVE.series[0], y=tuple(factor * each for each in CURVE.series[0].y))
    test = replace(REFUTATION, rate="d", charts=(replace(CURVE, series=(counts,)),))
    claim = replace(CLAIM, controls=(ControlResult(name="Lax", verdict=Verdict.REFUTED, findings=(test,)),))
    assert ("control: ÷ d" in [each.label for each in ratio_chart(claim, FINDING, "eps").series]) == drawn
