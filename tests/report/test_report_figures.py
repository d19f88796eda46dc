"""Charts, gauges and numerals."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from report_samples import AWKWARD, AXIS, CURVE, awkward_results

import altheory
from altheory.core.charts import Chart, Series, series
from altheory.core.findings import Interval, Measure
from altheory.report.figures import _drawing, as_figure, draw
from altheory.report.gauges import exponent_gauge, measure_gauge
from altheory.report.numerals import for_print, numeral, readable_rates, series_name
from altheory.report.pages import witnesses
from altheory.report.scales import Scale

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
FINITE = st.floats(-1e305, 1e305)
SCALES = st.sampled_from(["linear", "log", "depth"])


def elements(picture, tag):
    return ElementTree.fromstring(picture.svg).findall(f".//{{*}}{tag}")


def texts(picture):
    return [element.text for element in elements(picture, "text")]


def plotted(picture, style):
    """The points of each path in the plot whose style holds these words."""
    paths = [each for each in elements(picture, "path") if each.get("clip-path") and style in each.get("style")]
    return [[(float(x), float(y)) for x, y in re.findall(r"[ML] (\S+) (\S+)", path.get("d"))] for path in paths]


def chart(*lines, **options):
    return Chart("Title", "x", "y", lines, **options)


def test_the_ends_of_the_floats_are_drawn_with_epsilon_falling_to_the_right():
    picture = draw(chart(series("a", [1, 1e-150, 1e-300], [1e5, 1e155, 1e305]), x_scale="depth", y_scale="log"))
    ((first, middle, last),) = plotted(picture, "stroke-width: 1.2")
    assert {"10⁻³⁰⁰", "10³⁰⁰"} <= set(texts(picture))
    assert first[0] < last[0]
    assert first[1] > last[1]
    assert middle == pytest.approx([(first[0] + last[0]) / 2, (first[1] + last[1]) / 2], abs=0.02)


def test_a_gap_is_not_joined():
    picture = draw(chart(Series("a", (1, 2, 3, 4, 5), (1, 2, None, 4, 5))))
    lines = [each for each in elements(picture, "path") if each.get("clip-path") and "1.2" in each.get("style")]
    assert re.findall("[ML]", "".join(each.get("d") for each in lines)) == ["M", "L", "M", "L"]


@pytest.mark.parametrize("lines", [(), (Series("a", (), ()),), (Series("a", (1, 2), (None, None)),)])
def test_an_empty_chart_says_so(lines):
    assert "No data to draw" in texts(draw(chart(*lines)))


def test_ten_series_differ_by_marker_as_well_as_colour():
    picture = draw(chart(*(series(f"learner {n}", [1, 2], [n, n + 1]) for n in range(10))))
    assert len({marker.get("d") for marker in elements(picture, "defs/{*}path")}) == 10
    assert {f"learner {n}" for n in range(10)} <= set(texts(picture))


def test_a_diagram_has_equal_scales_and_no_axes():
    picture = draw(chart(series("region", [0, 30, 30, 0], [0, 0, 3, 3], style="area"), diagram=True))
    ((corner, right, opposite, _),) = plotted(picture, "opacity: 0.3")
    assert (right[0] - corner[0]) / (right[1] - opposite[1]) == pytest.approx(10, rel=0.01)
    assert texts(picture) == ["region"]


def test_a_band_is_drawn_and_named():
    narrow = replace(CURVE, series=(series("a", [0.1, 0.01], [1, 1000], [1, 999], [1, 1001]),))
    picture = draw(CURVE)
    assert "fill-opacity: 0.22" in picture.svg
    assert picture.caption[-1].text == " Shaded: 90% interval of the mean."
    assert "too narrow to see" in draw(narrow).caption[-1].text


def test_labels_stay_text():
    shown = texts(draw(awkward_results().exhibits[0].charts[0]))
    assert {*AWKWARD[:-1], "$x$ <b>"} <= set(shown)


def test_a_users_matplotlib_settings_neither_reach_a_chart_nor_change():
    plain = draw(CURVE)
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight", "font.size": 30}):
        assert draw(CURVE) == plain
        assert matplotlib.rcParams["font.size"] == 30


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*[st.none() | FINITE] * 4), min_size=1, max_size=4),
    st.sampled_from(["measured", "bound", "line", "points", "area"]),
    SCALES,
    st.sampled_from(["linear", "log"]),
    st.booleans(),
)
def test_any_numbers_can_be_drawn(rows, style, x_scale, y_scale, diagram):
    line = Series("a", *zip(*rows, strict=True), style=style)
    picture = draw(chart(line, x_scale=x_scale, y_scale=y_scale, diagram=diagram, band="b"))
    assert "a" in texts(picture)
    assert not re.search(r"\b(nan|inf)\b", picture.svg)


@given(st.lists(FINITE, min_size=1, max_size=3), SCALES)
def test_an_axis_has_distinct_ticks_within_its_limits(values, kind):
    scale = Scale(kind, [values])
    ticks = scale.ticks()
    assert scale.empty or 2 <= len(set(ticks.values())) == len(ticks) <= 8
    assert all(scale.low - 1e-9 <= at <= scale.high + 1e-9 for at in ticks)


@pytest.mark.parametrize(
    ("bound", "estimate", "inside"),
    [
        ("upper", 0.5, True),
        ("upper", 1.09, True),
        ("upper", 1.11, False),
        ("lower", 1.5, True),
        ("lower", 0.89, False),
        ("tight", 0.91, True),
        ("tight", 0.5, False),
        ("tight", 1.5, False),
    ],
)
def test_an_exponent_is_in_the_shade_only_where_the_claim_allows(bound, estimate, inside):
    picture = exponent_gauge(replace(AXIS, bound=bound, estimate=estimate, low=None, high=None, undivided=None))
    left, right = map(float, re.search(r"M([\d.]+) 0H([\d.]+)V", picture.svg).groups())
    assert (left <= float(elements(picture, "circle")[0].get("cx")) <= right) == inside


@given(FINITE, FINITE, st.floats(), st.none() | FINITE, st.none() | FINITE)
def test_any_measure_stays_on_its_gauge(estimate, low, high, at_least, at_most):
    picture = measure_gauge(Measure("a", Interval(estimate, low, high), at_least, at_most))
    assert 0 < float(elements(picture, "circle")[0].get("cx")) < 170


@pytest.mark.parametrize(
    ("value", "shown"),
    [(0.25, "0.25"), (-0.0, "0"), (999.9, "1,000"), (-1210, "−1,210"), (2.5e-9, "2.5×10⁻⁹"), (1e305, "10³⁰⁵")],
)
def test_numerals(value, shown):
    assert numeral(value) == shown


@pytest.mark.parametrize("rate", ["d*log(1/eps)", "d+log(1/eps)", "sqrt(d)*log(1/eps)", "d*sqrt(log(1/eps))"])
def test_a_real_reason_is_printed_with_no_rate_as_typed(rate):
    rng = np.random.default_rng(0)
    settings = [(d, eps) for d in (2, 8, 32) for eps in (2.0**-12, 1e-12, 1e-24, 1e-48)]
    rows = [(d, eps, trial, rng.poisson(-20 * d * np.log(eps))) for d, eps in settings for trial in range(50)]
    found = altheory.fit(pd.DataFrame(rows, columns=["d", "eps", "trial", "labels"]), rate)
    assert "eps" in found.reason
    assert re.findall(r"eps|sqrt|\*|\de-|\d{6}", for_print(found.reason)) == []


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("From eps=0.000244141 to 1e-06 (at delta=0.1), on 1/eps.", "From ε=2.44×10⁻⁴ to 10⁻⁶ (at δ=0.1), on 1/ε."),
        ("-0.01 (-1.234e-05 to 0.001236); untested: d, eta.", "−0.01 (−1.234×10⁻⁵ to 0.001236); untested: d, η."),
        ("mass = 2*eps, or size*log(size) on 1/(1-2*eta)", "mass = 2ε, or size·log(size) on 1/(1−2η)"),
    ],
)
def test_our_words_are_respelt(typed, printed):
    assert for_print(typed) == printed


@pytest.mark.parametrize(
    "typed",
    [
        "the column 'eps', and 'greedy, eps=1e-03'",
        'altheory falsify dkm --rate "log(1/eps)" --eps 1e-05 --param eta=0.1',
        "runs/eps/a-1.csv, eps.csv and eps-greedy by dkm(eta=1e-05)",
    ],
)
def test_names_and_commands_stay_as_typed(typed):
    assert for_print(typed) == typed


def test_a_name_that_looks_like_a_setting_is_kept():
    assert readable_rates("greedy, eps=1e-03, in O(d*log(1/eps))") == "greedy, eps=1e-03, in O(d·log(1/ε))"
    assert series_name(replace(series("eps=0.1", [], []), at=(("d", 10), ("eps", 1e-20)))) == "eps=0.1, d=10, ε=10⁻²⁰"


def test_a_heat_map_shows_each_cell_under_its_numbers():
    marked = np.array([[True, False], [False, False], [False, True]])
    axes = as_figure(witnesses.matrix("Title", marked, [7, 8, 9], [3, 5], ("yes", "no"))).axes[0]
    assert axes.collections[0].get_array().reshape(2, 3).tolist() == marked.T.tolist()
    assert [each.get_text() for each in axes.get_xticklabels() + axes.get_yticklabels()] == ["7", "8", "9", "3", "5"]
    yes = axes.figure.legends[0].legend_handles[0].get_facecolor()
    assert axes.collections[0].to_rgba(1) == pytest.approx(yes)


def test_a_picture_holds_nothing_of_the_one_before():
    others = [
        chart(),
        chart(series("b", [1, 2], [3, 4], [2, 3], [4, 5], "line")),
        *awkward_results().exhibits[0].charts,
    ]
    first = _drawing.__wrapped__(CURVE)
    for other in others:
        draw(replace(other, x_label=""))
        assert _drawing.__wrapped__(CURVE) == first


def test_a_power_is_raised_in_a_picture_and_in_a_figure():
    powered = replace(CURVE, y_label="labels / d^0.75 in all")
    assert [each.text for each in elements(draw(powered), "tspan")] == ["0.75", " in all"]
    assert as_figure(powered).axes[0].get_ylabel() == r"labels / d$^{\mathregular{0.75}}$ in all"
