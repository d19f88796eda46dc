"""What a search for a counter-example found, in words and as the sections of a report."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from altheory.bounds.wording import readable_rate
from altheory.core.charts import Chart, Table, series
from altheory.core.findings import Finding
from altheory.core.results import Brief, Exhibit
from altheory.problems.cases import Case
from altheory.problems.portraits import in_words, picture
from altheory.report.numerals import for_print
from altheory.report.terminal import aligned

if TYPE_CHECKING:
    from altheory.engines.harness.job import Job


@dataclass(frozen=True, kw_only=True)
class Breach:
    """A problem on which fresh ``trials`` of a ``job`` refute the rate ``along`` a variable.

    If the learner stalls there, it got no further with ``patience`` times the job's limits.
    """

    case: Case
    finding: Finding
    trials: pd.DataFrame
    job: "Job"
    along: str = "eps"
    patience: int | None = None
    shrunk_from: Case | None = None


@dataclass(frozen=True, kw_only=True)
class Searched:
    """``families`` has a row for each. The search began at ``home``, and went to the error ``deepest`` there."""

    learner: str
    rate: str
    seed: int
    home: Case
    deepest: float
    families: pd.DataFrame
    untested: list[str]
    refusals: list[str]
    unconfirmed: int
    most_verdicts: int
    is_spent: bool
    has_old_files: bool
    breach: Breach | None
    replay: str

    @property
    def tried(self) -> int:
        return int(self.families["tried"].sum())


def text(search: Searched) -> str:
    return "\n\n".join([*_paragraphs(search), "\n".join(aligned(_table(search)))])


def report(search: Searched) -> Brief:
    return Brief(f"Does {search.learner} always keep {search.rate}?", [*_sections(search)], {"Seed": str(search.seed)})


def _sections(search: Searched) -> Iterator[Exhibit]:
    first, *rest = map(for_print, _paragraphs(search))
    if found := search.breach:
        row = (search.learner, readable_rate(search.rate), str(found.finding.verdict), in_words(found.case))
        table = Table("The counter-example", ("learner", "rate", "verdict", "problem"), (row,))
        charts = (picture(found.case), *(_curves(found.trials) if found.along == "eps" else found.finding.charts))
        yield Exhibit(title=table.title, text="\n\n".join(rest), charts=charts, tables=(table,))
    yield Exhibit(title="The search", text=first if found else "\n\n".join([first, *rest]), tables=(_table(search),))


def _paragraphs(search: Searched) -> Iterator[str]:
    claim, tries = f"{search.rate} for {search.learner}", f"{search.tried:,} tries" if search.tried != 1 else "one try"
    if not (found := search.breach):
        yield f"No counter-example to {claim} was found in {tries}."
        yield " ".join(_scope(search))
        yield from (f"Left out: {reason}." for reason in search.refusals)
        if search.has_old_files:
            yield "The folder's counterexample.json and trials.csv are from an earlier search."
        return
    when = f"after {tries}" if search.tried else "in the problem that the search starts from"
    yield f"Found a counter-example to {claim}, {when}."
    yield in_words(found.case)
    stalls = f"The learner stalls. Trials that had stopped got no further with {found.patience} times the limits."
    outgrows = "The labels outgrow the rate, at the deep end of the range too."
    if found.along != "eps":
        outgrows = f"The labels outgrow the rate along {found.along}, and this is the problem at its hardest value."
    yield (
        f"{stalls if found.patience else outgrows} Refuted on "
        f"{found.trials['trial'].nunique()} fresh trials, corrected for {search.most_verdicts} verdicts, within "
        f"{found.job.budget:,.0f} labels and {found.job.steps:,} steps a trial: {found.finding.reason}"
    )
    if found.shrunk_from:
        yield f"Shrunk from: {in_words(found.shrunk_from)}"
    if search.replay:
        yield f"Replay: {search.replay}"


def _scope(search: Searched) -> Iterator[str]:
    yield (
        f"That proves nothing. The search began from {search.home.problem} in d={search.home.d}, where it went to "
        f"eps={search.deepest:.2g}; most tries are short runs."
    )
    if search.untested:
        yield f"Not varied, and so untested: {', '.join(search.untested)}."
    if search.unconfirmed:
        yield f"Suspects that the verdict did not confirm: {search.unconfirmed}."
    if search.is_spent:
        yield f"It stopped early, having asked for all {search.most_verdicts} verdicts."


def _table(search: Searched) -> Table:
    rows = [
        (*map(str, row[:-1]), "" if not row[2] else "fell short" if math.isinf(row[-1]) else f"{row[-1]:.1f}x")
        for row in search.families.itertuples(index=False)
    ]
    return Table("What was searched", (*search.families.columns[:-1], "most labels, over the usual"), tuple(rows))


def _curves(table: pd.DataFrame) -> list[Chart]:
    shares = table.groupby("eps")["reached"].mean()
    labels = table[table["reached"]].groupby("eps")["labels"].median()
    needed = series("the claim needs", shares.index, [0.9] * len(shares), style="bound")
    arrive = Chart(
        "Trials that arrive", "eps", "share", (series("fresh trials", shares.index, shares), needed), "depth"
    )
    cost = Chart("Labels of those that arrive", "eps", "labels", (series("median", labels.index, labels),), "depth")
    return [arrive, cost] if len(labels) else [arrive]
