"""The lecture's summary table, rebuilt from the verdicts."""

from collections.abc import Iterator, Mapping

from altheory.core.findings import Axis, Finding
from altheory.driver import ClaimResult, Exhibit, Lab, Table, exhibit, footprint
from altheory.experiments.online import POINTS
from altheory.learners.cal import CAL
from altheory.learners.qbc import QBC

COLUMNS = ("samples", "mistakes", "labels", "errors")
# What the slide claims in each cell, by the id of the claim that tests it.
SLIDE = {
    "PAC": {"passive.samples": "Õ(d/ε), Ω(d/ε)"},
    "Perceptron": {
        "perceptron.samples": "Õ(d/ε³), Ω(1/ε²)",
        "perceptron.mistakes": "Õ(d/ε²), Ω(1/ε²)",
        "perceptron.labels": "Ω(1/ε²)",
    },
    "CAL": {"cal.samples": "Õ((d²/ε) log 1/ε)", "cal.mistakes": "Õ(d² log 1/ε)", "cal.labels": "Õ(d² log 1/ε)"},
    "QBC": {"qbc.samples": "Õ((d/ε) log 1/ε)", "qbc.mistakes": "Õ(d log 1/ε)", "qbc.labels": "Õ(d log 1/ε)"},
    "DKM": {"dkm.samples": "Õ((d/ε) log 1/ε)"} | {f"dkm.{count}": "Õ(d log 1/ε)" for count in COLUMNS[1:]},
}
ONLINE = {"Perceptron": "perceptron.online", "DKM": "dkm.online"}
NOT_ONLINE = {"CAL": CAL, "QBC": QBC}
NAMES = {"samples": "points seen", "errors": "total errors"}
# The slide leaves out the factor that DKM's Õ hides.
SLIDES_RATE = {f"dkm.{count}": "d*log(1/eps)" for count in COLUMNS[1:]}
TEXT = (
    "The lecture sums up five learners in one table. Below it, each entry is set beside its measured exponents. An "
    "exponent is tight if the slide's rate also holds from the other side, and loose if the rate has room to spare. "
    "A spare logarithm is enough to make it loose, though the exponent matches. Each is from the widest range run."
    "\n\n"
    "The Perceptron's cells have two exponents because its error does not fall steadily: it wanders. To dip below ε "
    "once is cheaper than to stay there. The slide's Õ is about the first dip, and its Ω about staying. The dip is "
    "luckier in few dimensions, and the labels to stay depend on which points are bought, so each case has a row."
)


def slide(lab: Lab, results: Mapping[str, ClaimResult]) -> Table:
    rows, tones = [], []
    for row, cells in SLIDE.items():
        by_count = {results[id].quantity: marked(text, results[id]) for id, text in cells.items()}
        line = [(row, ""), *(by_count.get(count, ("", "")) for count in COLUMNS), online_cell(lab, row, results)]
        rows.append(tuple(text for text, _ in line))
        tones.append(tuple(tone for _, tone in line))
    header = ("", *(NAMES.get(count, count) for count in COLUMNS), "online")
    return Table("What the slide claims, with each verdict", header, tuple(rows), tuple(tones))


def marked(claimed: str, result: ClaimResult) -> tuple[str, str]:
    return claimed + ("" if result.verdict == "supported" else f"\n{result.verdict}"), result.verdict.value


def online_cell(lab: Lab, row: str, results: Mapping[str, ClaimResult]) -> tuple[str, str]:
    if row in ONLINE:
        return marked("yes", results[ONLINE[row]])
    if row not in NOT_ONLINE:
        return "", ""
    first, last = lab.measure(footprint, 3, learner=NOT_ONLINE[row], d=3, points=(30, POINTS[0]))["bytes"].mean(axis=0)
    return f"no: {first:,.0f} bytes\ngrow to {last:,.0f}", ""


def measured_rows(learner: str, results: Mapping[str, ClaimResult]) -> Iterator[tuple[str, ...]]:
    """A row for each cell of the slide, and for the Perceptron one for each test."""
    for id, claimed in SLIDE[learner].items():
        result = results[id]
        count, rate = NAMES.get(result.quantity, result.quantity), SLIDES_RATE.get(id, result.rate)
        tests = [each for each in result.findings if each.axes and each.count == result.quantity]
        if learner != "Perceptron":
            yield count, claimed, *exponents([each for each in tests if each.rate == rate])
            continue
        for test in tests:
            side = claimed.split(", ")[-1 if test.axes["eps"].bound == "lower" else 0]
            case = test.name if result.quantity != "labels" else f"to hold ε, {test.name}"
            case = case.replace("To ", "to ").replace("Every", "every").replace("A shrinking", "a shrinking")
            yield f"{count} {case}", side, *exponents([test])


def exponents(tests: list[Finding]) -> Iterator[str]:
    for variable in ("eps", "d"):
        axes = [each.axes[variable] for each in tests if variable in each.axes]
        yield measured(axes) if axes else ""


def measured(axes: list[Axis]) -> str:
    """The exponent on the widest range, with no hidden factor divided out."""
    widest = max(axes, key=lambda axis: max(axis.start / axis.stop, axis.stop / axis.start))
    if widest.undivided is None:
        return "no exponent"
    scale = widest.scale.replace("log(1/eps)", "log 1/ε").replace("eps", "ε")
    words = {axis.tightness for axis in axes}
    return f"{widest.undivided.estimate:.2f} on {scale}" + (
        ", loose" if "loose" in words else (", tight" if words == {"tight"} else "")
    )


@exhibit(*(id for row in SLIDE.values() for id in row), *ONLINE.values())
def lecture_table(lab: Lab, results: Mapping[str, ClaimResult]) -> Exhibit:
    rows = tuple(
        ("" if number else learner, *row)
        for learner in SLIDE
        for number, row in enumerate(measured_rows(learner, results))
    )
    header = ("", "count", "the slide", "exponent along ε", "exponent along d")
    return Exhibit(
        title="The lecture's table, from measurements",
        part="The lecture's table",
        text=TEXT,
        tables=(slide(lab, results), Table("What was measured", header, rows)),
    )
