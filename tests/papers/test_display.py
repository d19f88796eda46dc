"""Every result shows itself, and gives its figures and tables."""

import csv
import io
from dataclasses import replace

import numpy as np
import pypdf
import pytest
from matplotlib.figure import Figure
from report_samples import AWKWARD, CLAIM, CURVE, FINDING, RESULTS, awkward_results, catalogue, visible_text
from rival_curves import rivals

import altheory
from altheory import InputError, bounds
from altheory.core.charts import Table
from altheory.core.findings import Verdict
from altheory.core.results import Brief, Exhibit
from altheory.report import extracts, figures, plotting
from altheory.report.scales import Scale
from altheory.report.writer import write_report
from altheory.studies.verify import Verification

LOG, FEW = "log(1/eps)", {"trials": 4, "jobs": 1}
CURVES = rivals({"random": 1, "=cmd|$a_b$": 2}).rename(columns={"loss": "error"})
# Each public call, with words that its HTML and its LaTeX must hold.
CALLS = {
    "verify": (lambda: Verification(RESULTS), "toy.false"),
    "claim": (lambda: CLAIM, "0.91"),
    "control": (lambda: CLAIM.controls[0], "3.00"),
    "theorem": (lambda: bounds.get("dkm.labels"), "Dasgupta"),
    "wordy theorem": (lambda: bounds.get("dkm.online"), "do not grow"),
    "assert_scaling": (lambda: altheory.assert_scaling("bisection", LOG, jobs=1), "supported"),
    "check_selective": (lambda: altheory.check_selective(np.eye(2), [0, 1], runs=2), "Mistakes at"),
    "check_learner": (lambda: altheory.check_learner("bisection"), "repeats from a seed"),
    "fit": (lambda: altheory.fit(CURVES, "1/eps^2"), "random"),
    "rank": (lambda: altheory.rank(CURVES), "better"),
    "forecast": (lambda: altheory.forecast(CURVES, at=1000), "1,000"),
    "measure": (lambda: altheory.measure("intervals:4", trials=2), "VC dimension"),
    "compare": (lambda: altheory.compare(learners=["dkm"], d=3, eps=[0.1, 0.05], **FEW), "baseline"),
    "tuning": (lambda: altheory.compare(learners=["dkm"], d=3, eps=[0.1], vary={"R": [4, 8]}, **FEW), "dkm(R=8)"),
    "stress": (lambda: altheory.stress("dkm", d=3, eps=[0.1, 0.03, 0.01], budget=100, **FEW), "spread=0.1"),
    "falsify": (lambda: altheory.falsify("dkm", LOG, over="targets", d=2, tries=1, jobs=1), "tried"),
    "counter-example": (lambda: altheory.falsify("dkm", LOG, over="distributions", d=2, jobs=1), "atoms in d=2"),
}
SIMULATED = ("assert_scaling", "compare", "tuning", "stress", "falsify", "counter-example")


def shown_text(result):
    return visible_text(b"<body>" + result._repr_html_().partition("</style>")[2].encode())


def test_no_public_call_is_left_out():
    calls = {name for name in altheory.__all__ if name.islower()}
    assert calls - set(CALLS) == {"bounds", "stopping", "simulate"}  # a trial table is a DataFrame


@pytest.mark.parametrize("name", [pytest.param(each, marks=[pytest.mark.slow] * (each in SIMULATED)) for each in CALLS])
def test_a_result_has_html_a_figure_and_a_table(name, typeset):
    call, words = CALLS[name]
    result = call()
    assert words in shown_text(result)
    figure = result.plot()
    assert isinstance(figure, Figure)
    assert figure.axes[0].lines or figure.axes[0].texts
    text, log = typeset(result.to_latex())
    assert "".join(words.split()) in "".join(text.split())
    assert "Overfull" not in log


def test_a_figure_is_in_the_datas_own_coordinates():
    axes = FINDING.plot().axes[0]
    np.testing.assert_allclose(axes.lines[0].get_xydata(), np.transpose([CURVE.series[0].x, CURVE.series[0].y]))
    assert (axes.get_xscale(), axes.xaxis_inverted()) == ("log", True)


def test_a_theorem_is_drawn_at_its_own_values():
    theorem = bounds.get("opt.labels")
    d, labels = theorem.plot("d", eps=1e-3).axes[0].lines[0].get_xydata()[-1]
    assert labels == pytest.approx(theorem.evaluate(d=round(d), eps=1e-3))
    with pytest.raises(InputError, match="no variable 'gamma'"):
        theorem.plot(gamma=0.1)


def test_a_claim_without_a_curve_draws_its_intervals():
    axes = replace(FINDING, charts=()).plot().axes[0]
    assert "share that arrives: 0.98 (0.95 to 0.99), at least 0.9" in " ".join(each.get_text() for each in axes.texts)
    allowed, estimate = axes.patches[0].get_xy()[:, 0], axes.lines[0].get_xdata()[0]
    assert allowed.min() < estimate < allowed.max()


def test_a_part_is_chosen_by_number_or_name_and_a_wrong_one_lists_the_names():
    assert CLAIM.to_latex(1) == CLAIM.to_latex("Exponents") != CLAIM.to_latex(0)
    for which in (7, "nothing", None, 0.5):
        with pytest.raises(InputError, match="below 2, or one of toy-labels, toy-labels-over-its-rate"):
            CLAIM.plot(which)


@pytest.mark.filterwarnings("ignore:The intervals were measured")
def test_a_figure_is_chosen_by_its_strategys_name_and_says_whose_it_is():
    names = ["k-means++", "k-means", "by margin", "by-margin", "主动", "被动"]
    forecast = altheory.forecast(rivals(dict(zip(names, range(1, 7), strict=True))), at=1000)
    for name, estimate in forecast.summary[["strategy", "estimate"]].itertuples(index=False):
        figure = forecast.plot(name)
        assert figure.get_suptitle() == name
        assert figure.axes[0].lines[-1].get_ydata()[0] == pytest.approx(estimate)
    with pytest.raises(InputError, match="k-means-plus-plus"):
        forecast.plot("随机")


def test_a_figure_that_its_key_and_axes_explain_has_no_title():
    figure = altheory.rank(CURVES).plot()
    assert (figure.get_suptitle(), figure.axes[0].get_ylabel()) == ("", "mean error")


def test_each_caption_names_its_section_where_sections_repeat_a_title():
    def section(name, own):
        return Exhibit(title=name, text="", tables=tuple(Table(each, ("a",), (("1",),)) for each in ("Error", own)))

    found = extracts.tables(Brief("", [section("iris", "To 0.1"), section("wine", "To 0.2")], {}))
    assert {name: each.title for name, each in found.items()} == {
        "iris-error": "iris: Error",
        "iris-to-0-1": "iris: To 0.1",
        "wine-error": "wine: Error",
        "wine-to-0-2": "wine: To 0.2",
    }


def test_latex_has_the_verdict_of_a_test_whose_exponents_all_pass():
    late = replace(FINDING, verdict=Verdict.REFUTED, untested=["d"])
    assert "refuted" not in late.to_latex("exponents")
    assert "refuted & d" in late.to_latex()


def test_a_saved_figure_has_no_type_3_font():
    FINDING.plot().savefig(saved := io.BytesIO(), format="pdf")
    fonts = pypdf.PdfReader(saved).pages[0]["/Resources"]["/Font"].values()
    assert {each.get_object()["/Subtype"] for each in fonts} == {"/Type0"}


def test_checks_are_drawn_as_their_words():
    assert "repeats from a seed: passed" in [
        each.get_text() for each in CALLS["check_learner"][0]().plot().axes[0].texts
    ]


def test_the_ticks_of_an_axis_share_one_notation():
    assert [*Scale("linear", [(-0.002, 0)]).ticks().values()] == ["−0.002", "−0.0015", "−0.001", "−0.0005", "0"]


def test_many_claims_show_their_verdicts_alone():
    assert shown_text(catalogue(59)).count("supported") == 59
    assert catalogue(59).to_latex().count("supported") == 59


@pytest.mark.filterwarnings("ignore:Glyph")
def test_users_text_stays_text_in_a_cell_and_a_figure():
    exhibit = awkward_results().exhibits[0]
    assert "<script" not in exhibit._repr_html_()
    assert all(f"cell {each}" in shown_text(exhibit) for each in AWKWARD)
    figure = exhibit.plot()
    figure.savefig(io.BytesIO(), format="png", dpi=20)
    assert [(each.get_text(), each.get_parse_math()) for each in figure.legends[0].texts][2] == ("$x$", False)


def test_out_writes_figures_and_tables_that_a_paper_can_take(tmp_path, typeset):
    ranking = altheory.rank(CURVES, out=tmp_path / "out")
    pictures, tables = (sorted((tmp_path / "out" / name).glob("[!.]*")) for name in ("figures", "tables"))
    assert [each.suffix for each in pictures] == [".pdf", ".svg"] * (len(pictures) // 2) != []
    assert [each.suffix for each in tables] == [".csv", ".tex"] * (len(tables) // 2) != []
    assert tables[1].read_text(encoding="utf-8") == ranking.to_latex("against-random")
    rows = list(csv.DictReader(tables[0].read_text(encoding="utf-8").splitlines()))
    assert [row["strategy"] for row in rows] == ["'=cmd|$a_b$", "random"]
    assert len({ranking.plot(each.stem).get_label() for each in pictures}) == len(pictures) // 2
    [page] = pypdf.PdfReader(pictures[0]).pages
    assert (page.mediabox.width, list(page.images)) == (plotting.WIDTH, [])
    text, _ = typeset(rf"\includegraphics{{out/figures/{pictures[0].stem}}}\input{{out/tables/{tables[1].stem}}}")
    assert text.count("=cmd|$a") == 2


def test_each_figure_is_drawn_once_and_named_within_its_folder(tmp_path, monkeypatch):
    charts = [replace(CURVE, title=title, y_label=f"{title} once") for title in ("../up", "../up?", "主动 ρ")]
    drawn, svg = [], figures.as_svg
    monkeypatch.setattr(figures, "as_svg", lambda figure: drawn.append(figure) or svg(figure))
    write_report(
        replace(RESULTS, claims=(), exhibits=(Exhibit(title="", text="", charts=tuple(charts)),)), tmp_path, {}
    )
    assert len(drawn) == 3
    assert {each.name for each in tmp_path.glob("figures/*.svg")} == {"up.svg", "up-2.svg", "u4e3bu52a8-rho.svg"}


def test_out_never_overwrites_an_input_among_its_tables(tmp_path, cli):
    (tmp_path / "tables").mkdir()
    for name in ("ranking-against-random.csv", "curves.csv"):
        CURVES.to_csv(tmp_path / "tables" / name, index=False)
    cli("rank", tmp_path / "tables/ranking-against-random.csv", "--out", tmp_path).refused("is an input")
    assert not (tmp_path / "report.html").exists()
    (tmp_path / "tables/ranking-against-random.csv").unlink()
    assert altheory.rank(CURVES).checked_folder(tmp_path, [tmp_path / "tables/curves.csv"]) == tmp_path


def test_a_file_in_the_way_of_figures_is_refused_before_the_work(tmp_path, cli):
    (tmp_path / "figures").write_text("mine")
    cli("verify", "sphere.error", "--out", tmp_path).refused("figures")
    assert [each.name for each in tmp_path.iterdir()] == ["figures"]
