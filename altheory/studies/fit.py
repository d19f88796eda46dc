"""``altheory.fit``: the rate of a trial table or of learning curves, or a verdict on a claimed one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from altheory.bounds.rate import SCALES
from altheory.core.errors import InputError, listed
from altheory.core.findings import combine
from altheory.core.looks import part_of_this_look
from altheory.core.results import Brief
from altheory.core.validation import between, is_held, several, whole_number
from altheory.curves.reading import Sources, paths_in, read, title_of
from altheory.curves.reading.columns import ANY, ROLES
from altheory.curves.reading.options import Options
from altheory.curves.reading.records import OWN_COLUMNS, Records, conditions
from altheory.report.pages import fit as page
from altheory.stats.rates.intervals import Risk
from altheory.stats.rates.question import RateQuestion
from altheory.stats.rates.scaling import Limits, checked_claim
from altheory.stats.recorded.evidence import Counting, Evidence, from_curves, from_trials
from altheory.stats.recorded.suggesting import discovered
from altheory.stats.recorded.weighing import weigh
from altheory.studies.result import Result

MAX_CURVES = 200


@dataclass(frozen=True, kw_only=True)
class Fit(page.FindingWithRates, Result):
    """A finding, with ``notes`` on what was taken for what, and the trial ``table`` that was judged.

    With several ``strategies`` the verdict is their worst, and the other fields are those of the first that has it.
    """

    FILES = ("fit.json", "fit-trials.csv")

    strategies: dict[str, "Fit"] = field(default_factory=dict)
    table: pd.DataFrame = field(repr=False, compare=False)
    source: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        return super().__str__() if self.rate else self.reason

    def text(self) -> str:
        return page.text(self, self.strategies)

    def _record(self) -> Mapping[str, object]:
        shown = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return shown | {"strategies": {name: each._record() for name, each in self.strategies.items()}}

    def _report(self) -> Brief:
        return page.report(self, self.strategies, self.source)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.table]


def fit(
    table: Sources,
    rate: str | None = None,
    bound: str = "upper",
    *,
    statistic: str | float = "typical",
    exact: bool = False,
    margin: float | None = None,
    limit: Limits | None = None,
    floor: float | None = None,
    test_size: int | None = None,
    reach: str | None = None,
    levels: Sequence[float] | None = None,
    out: str | Path | None = None,
    **reading: Any,
) -> Fit:
    """Find the rate at which the labels needed grow, or judge a claimed one.

    Parameters
    ----------
    table
        A trial table or learning curves: a DataFrame, an array, a file, a folder or a list of files.
    rate, bound
        The claim, as an "upper", "lower" or "tight" bound. With no rate the verdict is "not applicable".
    statistic, exact
        What must follow the rate: "typical", "mean" or a quantile such as 0.95; and whether the rate's constants count.
        If a trial table has a column ``success``, an upper bound also needs a share 1 − δ of that at each setting.
    margin, limit
        How far the exponent may be from the claim; and where a variable tends, as in ``{"p": "inf"}``.
    floor, test_size, reach, levels
        For curves: the best possible error, the points of a shared test set, "held" or "first", and the error levels.
    out
        A folder for the report.
    **reading
        Where the file does not say: ``count`` or ``labels``, ``run``, ``strategy``, ``error``, ``accuracy``, ``eps``,
        ``dimension``, ``sd`` and ``repeats`` give the column with that role, by name or by number from 1. ``shape`` is
        "trials", "long", "means" or "matrix". For a matrix, ``runs_in`` is "rows" or "columns", ``budgets`` are its
        label counts, and ``score`` is "accuracy" or "error". ``unit`` is "fraction", "percent", or "loss" for a score
        with no upper limit. ``header``, ``decimal`` and ``sheet`` say whether there is a header, the decimal mark,
        and the sheet of a workbook. ``ignore`` names columns that are outcomes, or settings to pool.

    Returns
    -------
    Fit
        With ``verdict``, ``reason``, the exponents in ``axes`` and ``products``, and ``untested``. Whatever was
        claimed, ``candidates`` are the rates of the typical count that the data does not exclude, ``best`` is the
        simplest of them or None, and ``formula`` has its constants.

    Examples
    --------
    >>> import altheory
    >>> trials = altheory.simulate("dkm", eps=[1e-6, 1e-12, 1e-24, 1e-48], jobs=1)
    >>> result = fit(trials, "d*log(1/eps)", "tight")
    >>> str(result.verdict), result.untested
    ('supported', ['d'])
    >>> fit(trials).best
    'log(1/eps)'
    """
    options, counting = Options.of(reading, fit), _counting(floor, test_size, reach, levels)
    folder = Fit.checked_folder(out, paths_in(table))
    variables = checked_claim("1" if rate is None else rate, bound, margin, statistic, exact).variables
    if rate is None and (exact or statistic != "typical"):
        raise InputError("--statistic and --exact say how a claim is judged; give its --rate too")
    if taken := sorted(variables & {*OWN_COLUMNS, *ROLES} - {"eps"}):
        raise InputError(f"the rate {rate!r} holds {taken[0]!r}, which fit has its own use for; rename the column")

    records = read(table, options, variables or [ANY])
    notes = list(records.notes)
    for flag, value in {"floor": floor, "test-size": test_size, "levels": levels, "reach": reach}.items():
        if records.shape == "trials" and value is not None:
            raise InputError(f"this is a trial table, whose levels are fixed; --{flag} is for curves")
    if exact and records.shape != "trials" and not levels:
        raise InputError("an exact formula is tested at each level of the curves; choose them with --levels")
    if absent := sorted(variables & SCALES.keys() - {"eps", *records.rows.columns}):
        notes.append(page.absent(absent))
    counted = count if isinstance(count := reading.get("count"), str) and not count.isdigit() else "labels"
    question = RateQuestion(rate or "", bound, margin, limit, counted, statistic, exact)
    fits = {name: _fit_one(evidence, question, name or counted) for name, evidence in _by_strategy(records, counting)}
    return replace(_together(fits, notes), source=title_of(table)).written(folder)


def _counting(
    floor: float | None, test_size: int | None, reach: str | None, levels: Sequence[float] | None
) -> Counting:
    if floor is not None and not (isinstance(floor, Real) and 0 <= floor < 1):
        raise InputError(f"the floor is an error, as a fraction from 0 to below 1, not {floor!r}")
    if levels is not None and len({between("a level", each, 0, 1) for each in several(levels)}) < 3:
        raise InputError("an exponent needs three levels or more, such as --levels 0.1,0.03,0.01")
    size = None if test_size is None else whole_number("the test size", test_size, least=2)
    return Counting(floor, size, is_held(reach), levels)


def _by_strategy(records: Records, counting: Counting) -> Iterator[tuple[str, Evidence]]:
    rows = records.rows
    apart = [] if records.shape == "trials" else conditions(rows)
    if (count := rows.groupby(["strategy", *apart], observed=True).ngroups) > MAX_CURVES:
        raise InputError(
            f"there are {count:,} strategies and dimensions, and the limit is {MAX_CURVES}; "
            "split the file, or check --strategy and --dimension"
        )
    if records.shape == "trials":
        for name, own in rows.groupby("strategy", observed=True):
            yield str(name), from_trials(own, conditions(rows))
    else:
        for key, curves in records.curves.split(["strategy"]):
            yield str(key["strategy"]), from_curves(curves, counting, records.shape == "means")


def _fit_one(evidence: Evidence, question: RateQuestion, name: str) -> Fit:
    weighed = weigh(evidence, question, Risk(part_of_this_look())) if question.rate else None
    found = discovered(evidence, question, weighed.found.grid.surface if weighed else None)
    return Fit(**vars(page.finding_on(evidence, weighed, found, name, question.count)), table=evidence.table)


def _together(fits: dict[str, Fit], notes: list[str]) -> Fit:
    verdict = combine(each.verdict for each in fits.values())
    worst = next(each for each in fits.values() if each.verdict == verdict)
    if len(fits) == 1:
        return replace(worst, notes=(*notes, *worst.notes))
    notes += [f"{listed([name])}: {note}" for name, each in fits.items() for note in each.notes]
    table = pd.concat([each.table.assign(learner=name) for name, each in fits.items()], ignore_index=True)
    return replace(worst, reason=page.of_all(fits), notes=tuple(notes), strategies=fits, table=table)
