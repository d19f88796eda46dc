"""What the HTML and the PDF say."""

import io
import subprocess
import sys
from dataclasses import replace

import pypdf
import pytest
from report_samples import AWKWARD, AXIS, CLAIM, FINDING, RESULTS, awkward_results, catalogue, pdf_text, visible_text

from altheory.core.charts import Table
from altheory.core.errors import InputError
from altheory.core.findings import Verdict
from altheory.core.results import Brief, ControlResult, Exhibit, Results, read_results, to_json
from altheory.report.outline import brief, full_report
from altheory.report.rendering import to_html, to_pdf
from altheory.report.writer import write_report


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


def html_text(*claims):
    return visible_text(to_html(full_report(Results(claims=claims))))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(RESULTS, folder, {"results.json": to_json(RESULTS), "summary.md": b"extra"})
    return folder


@pytest.fixture(scope="module", params=["html", "pdf"])
def text(request, written):
    read = {"html": visible_text, "pdf": pdf_text}[request.param]
    return read((written / f"report.{request.param}").read_bytes())


def test_every_file_is_written(written):
    assert set(files_in(written)) == {"report.html", "report.pdf", "results.json", "summary.md"}
    assert read_results(written / "results.json") == RESULTS


@pytest.mark.parametrize(
    "words",
    [
        "Claims that came out as expected: 3 of 3.",
        "Controls refuted: 3 of 3.",
        "Assumes: labels are noiseless",
        "Source: A paper, Theorem 3",
        "Found: Along ε: the exponent was 0.91 on log(1/ε) for ε = 10⁻⁶ to 10⁻¹⁰⁰ (claimed: at most 1).",
        "The rate is tight along ε.",
        "From ε=10⁻⁶ to 10⁻¹⁰⁰ the exponent on log(1/ε) is small.",
        "Exponent on log(1/ε): 0.91 (0.88 to 0.94)",
        "undivided exponent 1.02 (0.99 to 1.05)",
        "Leading constant 12.5 (12.1 to 12.9)",
        "share that arrives: 0.98 (0.95 to 0.99)",
        "Shaded: 90% interval of the mean.",
        "A fixed band ✓ refuted, as expected",
        "Exponent on log(1/ε): 3.00 (2.80 to 3.20)",
        "Replay: altheory verify toy.labels --seed 7",
        "Counts labels, against d·log(1/ε).",
        "Seed 7",
        "numpy 2.1",
        "Linux on x86_64, 2 cores",
    ],
)
def test_both_formats_give_the_evidence(text, words):
    assert "".join(words.split()) in "".join(text.split())


def test_the_parts_come_in_order(text):
    landmarks = ["The table's text", "Each theorem is put", "Learning is quick", "Nothing in this", "A picture's text"]
    places = [text.index(each) for each in landmarks]
    assert places == sorted(places)


def test_redrawing_gives_the_same_bytes(written, tmp_path):
    (tmp_path / "results.json").write_bytes((written / "results.json").read_bytes())
    subprocess.run([sys.executable, "-m", "altheory", "report", tmp_path], check=True, capture_output=True)
    assert files_in(tmp_path).items() <= files_in(written).items()
    assert len(files_in(tmp_path)) == 3


def test_the_pdf_has_vector_figures_and_embeds_its_fonts(written):
    pdf = (written / "report.pdf").read_bytes()
    pages = pypdf.PdfReader(io.BytesIO(pdf)).pages
    assert "measured, d=10" in pdf_text(pdf)
    assert not any(page.images for page in pages)
    fonts = [font["/DescendantFonts"][0] for page in pages for font in page["/Resources"]["/Font"].values()]
    assert fonts
    assert all({"/FontFile2", "/FontFile3"} & set(font["/FontDescriptor"]) for font in fonts)


def test_the_summary_of_55_claims_is_one_page_of_links():
    results = catalogue(55)
    reader = pypdf.PdfReader(io.BytesIO(to_pdf(full_report(results))))
    first = reader.pages[0].extract_text()
    assert all(claim.id in first for claim in results.claims)
    assert len(reader.pages[0]["/Annots"]) >= 55


@pytest.mark.parametrize(
    ("verdict", "expected", "shown", "as_expected"),
    [
        ("supported", "supported", "✓ supported", 1),
        ("refuted", "refuted", "✓ refuted, as expected", 1),
        ("not applicable", "supported", "– not applicable", 1),
        ("inconclusive", "supported", "? inconclusive", 0),
        ("refuted", "supported", "! refuted, not as expected", 0),
        ("supported", "refuted", "! supported, not as expected", 0),
    ],
)
def test_only_a_surprise_reads_as_a_failure(verdict, expected, shown, as_expected):
    text = html_text(replace(CLAIM, verdict=Verdict(verdict), expected=Verdict(expected), findings=()))
    assert text.count(f"{CLAIM.title} {shown}") == 2  # In the summary, and over the section.
    assert f"as expected: {as_expected} of 1" in text


def test_a_control_that_passes_is_flagged_in_the_summary():
    text = html_text(replace(CLAIM, findings=(), controls=(ControlResult(name="Lax", verdict=Verdict.SUPPORTED),)))
    assert "as expected: 0 of 1" in text
    assert "✓ supported ! 0 of 1" in text
    assert "Lax ! supported, not as expected" in text


def test_tightness_is_told_only_of_the_theorems_own_rate():
    loose = replace(FINDING, axes={"d": replace(AXIS, tightness="loose")}, charts=())
    sharper = replace(FINDING, rate="sqrt(d)", axes={"d": AXIS}, charts=())
    assert "The rate is loose along d." in html_text(replace(CLAIM, findings=(loose, sharper)))


def test_users_text_stays_text():
    document = full_report(awkward_results())
    html, pdf = to_html(document), "".join(pdf_text(to_pdf(document)).replace("\u200b", "").split())
    assert b"<script" not in html
    for words in AWKWARD:
        assert f"control {words}" in visible_text(html)
        assert f"cell {words}" in visible_text(html)
    for words in filter(str.isascii, AWKWARD):
        assert "".join(f"control {words}".split()) in pdf


def test_characters_that_no_format_allows_are_marked():
    chart = replace(CLAIM.findings[0].charts[0], x_label="a\x00b\udcff")
    document = brief("a\x00b\udcff", [Exhibit(title="", text="", charts=(chart,))], {})
    assert "a�b�" in visible_text(to_html(document))
    assert pdf_text(to_pdf(document)).count("a�b�") == 2


@pytest.mark.parametrize("results", [Results(), Results(claims=(replace(CLAIM, findings=()),) * 2)])
def test_no_claims_and_a_repeated_id_still_make_a_report(results):
    assert f"of {len(results.claims)}." in pdf_text(to_pdf(full_report(results)))


def test_a_brief_holds_its_sections_facts_and_marked_cells(tmp_path):
    table = Table(
        "Map", ("noise",), (("0.1", "holds\nat 1.0"), ("0.4", "fails"), ()), (("", "supported"), ("", "refuted"))
    )
    section = Exhibit(title="Noise", text="One.\n\nTwo.", tables=(table, Table("Empty", (), ())))
    write_report(Brief("Stress", [section], {"Seed": "3"}), tmp_path / "new", {"map.csv": b"x"})
    made = files_in(tmp_path / "new")
    assert set(made) == {"report.html", "report.pdf", "map.csv"}
    for text in (visible_text(made["report.html"]), pdf_text(made["report.pdf"])):
        assert "Stress Noise One. Two. Map noise 0.1 ✓ holds at 1.0 0.4 ✗ fails" in " ".join(text.split())
        assert "Seed 3" in text


def test_a_failure_leaves_the_previous_report_whole(tmp_path):
    write_report(Brief("Before", [], {}), tmp_path, {})
    before = files_in(tmp_path)
    with pytest.raises(InputError, match="cannot write"):
        write_report(Brief("After", [], {}), tmp_path, {"report.html/table.csv": b""})
    assert files_in(tmp_path) == before


def test_importing_the_writers_loads_no_drawing_library():
    slow = "{'matplotlib', 'seaborn', 'typst', 'jinja2', 'pandas'}"
    script = f"import sys, altheory.report.writer; sys.exit(str({slow} & set(sys.modules) or '') or 0)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_short_report_typesets_the_rates_of_its_titles_and_text():
    rate = "d^1.5*log(1/eps)"
    table = Table(f"Is it {rate}?", ("name", "rate"), (("a^b", "1/eps"),))
    document = brief(f"Against {rate}", [Exhibit(title="", text=f"It is {rate}.", tables=(table,))], {})
    for text in (visible_text(to_html(document)), pdf_text(to_pdf(document))):
        assert "".join(text.split()).count("d1.5·log(1/ε)") == 3
        assert "a^b1/ε" in "".join(text.split())
