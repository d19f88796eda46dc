"""A finished stress test, as a map in words and as the sections of a report."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from altheory.core.charts import Chart, Series, Table, series
from altheory.core.findings import Finding, Verdict
from altheory.core.results import Brief, Exhibit
from altheory.report.numerals import for_print
from altheory.report.pages.spelling import paragraphs
from altheory.report.terminal import aligned
from altheory.stats.rates.intervals import WIDE_MARGIN
from altheory.stats.rates.surfaces import curve_along_eps

WORDS = {
    Verdict.SUPPORTED: "holds",
    Verdict.REFUTED: "fails",
    Verdict.INCONCLUSIVE: "undecided",
    Verdict.NOT_APPLICABLE: "not applicable",
}
PROBLEMS = {
    "noise": "Each label on the uniform sphere is flipped with probability eta, and eps is the excess error.",
    "skew": "The data is Gaussian, and its widest axis is stretch times its narrowest.",
    "clustering": "The data lies in eight Gaussian clusters of radius spread, about random centres.",
}


@dataclass
class Condition:
    """A cell of the map. Its ``table`` of trials is empty if the learner cannot run there."""

    row: str
    setting: str
    finding: Finding
    table: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True)
class StressedCells:
    """The first of the ``conditions`` is clean data."""

    learner: str
    rate: str
    margin: float | None
    d: int
    seed: int
    params: Mapping[str, object]
    levels: list[float]
    budget: float
    told_eta: bool
    conditions: list[Condition]


def unrun(row: str, settings: Mapping[str, float]) -> Condition:
    setting = ", ".join(f"{name}={value:g}" for name, value in settings.items()) or "uniform and noiseless"
    return Condition(row, setting, Finding(name=f"{row}, {setting}", verdict=Verdict.NOT_APPLICABLE, reason=""))


def summary(stress: StressedCells) -> pd.DataFrame:
    rows = [(cell.row, cell.setting, WORDS[cell.finding.verdict], cell.finding.reason) for cell in stress.conditions]
    return pd.DataFrame(rows, columns=["stress", "setting", "outcome", "reason"])


def details(stress: StressedCells) -> Table:
    """A row for each cell, with the numbers behind its word."""
    rows = [(cell.row, cell.setting, WORDS[cell.finding.verdict], *_numbers(cell)) for cell in stress.conditions]
    tones = [("", "", cell.finding.verdict.value, "", "", "") for cell in stress.conditions]
    header = ("stress", "setting", "rate", "exponent", "arrive", "median labels")
    return Table(f"Each cell, at eps={stress.levels[-1]:.2g}", header, tuple(rows), tuple(tones))


def as_text(stress: StressedCells) -> str:
    lines = aligned(details(stress))
    refusals = dict.fromkeys(cell.finding.reason for cell in stress.conditions if cell.table.empty)
    return "\n".join([_scope(stress), "", *lines, *(f"Not applicable: {reason}" for reason in refusals)])


def report(stress: StressedCells) -> Brief:
    rows = {
        name: [stress.conditions[0], *(cell for cell in stress.conditions if cell.row == name)] for name in PROBLEMS
    }
    grid = Table(
        f"Does {stress.learner} keep the rate {stress.rate}?",
        ("stress", "none", "slight", "mild", "strong", "severe"),
        tuple((name, *(for_print(_word(cell)) for cell in cells)) for name, cells in rows.items()),
        tuple(("", *(cell.finding.verdict.value for cell in cells)) for cells in rows.values()),
    )
    text = (
        f"{_scope(stress)}\n\nThe rate holds where the exponent is shown to be below the claim plus the margin, and "
        "at least 90% of the trials arrive. It fails where either is shown to be false. A much larger constant can "
        "also make it fail, by spending the budget of labels or of simulated points. These are measurements: no cell "
        "proves or refutes a theorem."
    )
    each_cell = replace(details(stress), title=for_print(details(stress).title))
    found = [Exhibit(title="The map", text=for_print(text), tables=(grid, each_cell))]
    for name, cells in rows.items():
        curves = tuple(curve for cell in cells if (curve := _curve(cell)))
        chart = Chart(name.title(), "eps", "labels", curves, x_scale="depth", band="90% interval of the typical count")
        reasons = paragraphs(PROBLEMS[name], *(f"{_word(cell)}. {cell.finding.reason}" for cell in cells[1:]))
        found.append(Exhibit(title=name.title(), text=for_print(reasons), charts=(chart,) if curves else ()))
    params = ", ".join(f"{name}={value}" for name, value in stress.params.items()) or "defaults"
    return Brief(f"Where does {stress.learner} break?", found, {"Seed": str(stress.seed), "Parameters": params})


def _scope(stress: StressedCells) -> str:
    told = " It is told the noise rate, and its budget grows by 1/(1-2*eta)^2." if stress.told_eta else ""
    clean = stress.conditions[0].finding
    margin = clean.axes["eps"].margin if clean.axes else stress.margin or WIDE_MARGIN
    told += f" Not varied, and so untested: {', '.join(clean.untested)}." if clean.untested else ""
    return (
        f"{stress.learner} against {stress.rate} at d={stress.d}, from eps={stress.levels[0]:.2g} to "
        f"{stress.levels[-1]:.2g}, with a margin of {margin:.2g} on the exponent and a budget of "
        f"{stress.budget:,.0f} labels a trial.{told}"
    )


def _word(cell: Condition) -> str:
    word = WORDS[cell.finding.verdict]
    return word if cell.row == "clean" else f"{cell.setting}: {word}"


def _numbers(cell: Condition) -> tuple[str, str, str]:
    if cell.table.empty:
        return "", "", ""
    axis, deepest = cell.finding.axes["eps"], cell.table[cell.table["eps"] == cell.table["eps"].min()]
    median = float(deepest["labels"].where(deepest["reached"], math.inf).median())
    return (
        "" if axis.low is None else f"{axis.estimate:.2f} ({axis.low:.2f} to {axis.high:.2f})",
        f"{deepest['reached'].sum()} of {len(deepest)}",
        f"{median:,.0f}" if median < math.inf else "",
    )


def _curve(cell: Condition) -> Series | None:
    if cell.table.empty:
        return None
    curve = curve_along_eps(cell.table, "labels").known()
    if not len(curve.levels):
        return None
    return series(for_print(cell.setting), curve.levels, curve.centres[0], *curve.band)
