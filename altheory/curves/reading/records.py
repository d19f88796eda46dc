"""What every shape is read into, and the checks that the shapes share."""

import re
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from altheory.core.arrays import Floats
from altheory.core.errors import InputError, listed
from altheory.curves import POOL, Curves
from altheory.curves.reading.columns import Roles
from altheory.curves.reading.naming import seeds_in, without_runs
from altheory.curves.reading.scores import ScoreUnit
from altheory.io.tables import InputTable, plain_name, spelling
from altheory.io.tables.grid import Integers
from altheory.io.tables.layout import SUMMARY

_PART = re.compile(r"(?:train|val|dev|test|eval|hold|pool|(?:un)?label)[a-z_ -]*", re.IGNORECASE)
# The columns of records that are not a rate's variables.
_OF_A_POINT = ("eps", "labels", "reached", "success", "mixing", "error", "se", "repeats")
OWN_COLUMNS = ("row", "column", "strategy", "run", "trial", "seed", POOL, *_OF_A_POINT)


@dataclass(frozen=True)
class Records:
    """``rows`` has strategy, trial and labels, and d or other variables where the source has them.

    The shape ``trials`` adds eps and reached, ``curves`` adds error, and ``means`` adds error and perhaps
    its standard error, se, and the number of runs behind it, repeats.

    With ``any_score``, error is the file's score, negated if higher is better, and ``scale`` says which. There is then
    also seed, the name that the source gives to the run or "", and data where it names data sets.

    ``unexplained`` has, row by row, the source's columns that may yet be settings, and ``taken`` the others, by role.
    """

    shape: str
    rows: pd.DataFrame
    notes: list[str]
    unexplained: pd.DataFrame
    taken: dict[str, list[str]]
    scale: ScoreUnit | None = None

    @cached_property
    def curves(self) -> Curves:
        return Curves.of(self.rows)


def conditions(rows: pd.DataFrame) -> list[str]:
    """The variables that are fixed within a run."""
    return sorted(name for name in rows.columns if name not in OWN_COLUMNS)


def runs_of(rows: pd.DataFrame) -> Integers:
    return rows.groupby(["strategy", "trial", *conditions(rows)], observed=True).ngroup().to_numpy()


def identities(roles: Roles) -> pd.DataFrame:
    """For each row of the table: its number, strategy, trial and conditions."""
    table = roles.table
    if roles.options.strategy is None:  # A column that is given up here may still differ between files.
        varied = [name for name in roles["strategy"] if len(table.words(name).categories) > 1]
        roles.taken["strategy"] = varied or roles["strategy"][:1]
    rows = pd.DataFrame({"row": np.arange(len(table))})
    rows["strategy"] = _one_spelling(table, _joined(table, roles["strategy"], optional=True))
    rows["trial"] = _joined(table, roles["run"])
    _refuse_other_rows(roles)
    if roles.options.run is None and not roles["strategy"]:
        _take_strategies_from_runs(roles, rows)
    if roles.options.any_score:
        rows["seed"] = _seeds(roles, rows)
    if roles["data"]:
        rows["data"] = _joined(table, roles["data"])
    for role, variable in {"dimension": "d", **{name: name for name in roles.variables}}.items():
        for name in roles[role]:
            rows[variable] = counts(table, name)
    return rows


def _refuse_other_rows(roles: Roles) -> None:
    """The mean of the runs, or their scores on the training set, would count as more runs."""
    table = roles.table
    for name in roles["run"]:
        words = table.words(name)
        if len(words.categories) > 1:
            summaries = np.array([bool(SUMMARY.fullmatch(each)) for each in words.categories])
            table.refuse(summaries[words.codes], name, "sums up runs, and is not one; remove such rows")
            if roles.options.run is None and all(_PART.fullmatch(each) for each in words.categories):
                raise InputError(
                    f"{table.source}: {listed([name])} holds {listed(words.categories)}, which are parts of the data "
                    "and not runs; keep the rows of one, or name it in --strategy"
                )


def _take_strategies_from_runs(roles: Roles, rows: pd.DataFrame) -> None:
    """As from margin_seed0, if a name that is left has several runs. A tracker has only runs, so there one will do."""
    table = roles.table
    for name in [name for name in roles["run"] if not table.is_numeric(name)]:
        words, is_tracked = table.words(name), roles.is_tracked and "id" not in plain_name(name).split()
        stems = pd.Categorical(without_runs([*words.categories], "runs"))[words.codes]
        sizes = rows["trial"].groupby(pd.Series(stems), observed=True).nunique()
        if is_tracked or (len(sizes) > 1 and sizes.max() > 1 and all(sizes.index)):
            found = [each or "unnamed" for each in without_runs([*words.categories], roles.options.numbers)]
            if len(set(found)) > 1:
                rows["strategy"] = pd.Categorical(found)[words.codes]
                table.notes.append(
                    f"{table.source}: took the strategies {listed(sorted(set(found)))} from {listed([name])}; "
                    "naming it in --run would make them one."
                )
                return


def _seeds(roles: Roles, rows: pd.DataFrame) -> "pd.Categorical[str]":
    """What pairs the runs: margin_seed0 goes with random_seed0, and a run's own id beside its seed says nothing."""
    columns = []
    for words in map(roles.table.words, roles["run"]):
        columns.append(pd.Categorical([seeds_in(each) or each for each in words.categories])[words.codes])
    if len(columns) > 1:
        shared = [rows["strategy"].groupby(each.codes).nunique().max() > 1 for each in columns]
        columns = list(compress(columns, shared)) or columns
    return reduce(join, columns) if columns else pd.Categorical(rows["trial"])


def counts(table: InputTable, name: str, *, gaps: bool = False) -> Floats:
    values = table.numbers(name)
    table.refuse(values < 0, name, "is negative; correct it")
    if not gaps:
        table.refuse(~np.isfinite(values), name, "is not a finite number; correct it, or remove the row")
    return values


def note_rows(table: InputTable, rows: NDArray[np.integer], what: str) -> None:
    if len(rows := np.unique(rows)):
        table.notes.append(f"{table.where(rows[0])}{f' and {len(rows) - 1:,} more' if len(rows) > 1 else ''}: {what}.")


def without_duplicates(rows: pd.DataFrame, roles: Roles, step: str) -> pd.DataFrame:
    """A run has one value at each ``step``. Exact repeats count once, and others are a question."""
    table, key = roles.table, ["strategy", "trial", *conditions(rows), *([step] if step in rows else [])]
    if not rows.duplicated(key).any():
        return rows
    if keep := roles.options.repeated:
        repeated = rows.duplicated(key, "last" if keep == "last" else "first")
    else:
        repeated = rows.duplicated(list(rows.columns.drop("row")))
    note_rows(table, rows["row"][repeated].to_numpy(), "repeats another row's step, which counts once")
    rows = rows[~repeated]
    if not (conflicts := rows.duplicated(key)).any():
        return rows
    later = rows[conflicts].iloc[0]
    first, second = int(rows["row"][(rows[key] == later[key]).all(axis=1)].iloc[0]), int(later["row"])
    apart = [name for name in roles.unused if table.text(first, name) != table.text(second, name)]
    remedy = "if it was resumed, pass --repeated last or --repeated first"
    remedy += "" if roles["run"] else "; otherwise add a column that names the run"
    if apart:
        remedy += f", or if {listed(apart, 3)} tells them apart, name it with --run or --strategy"
        remedy += ", or --data for a data set" if roles.options.any_score else ""
    if any(table.text(first, name) != table.text(second, name) for name in roles["strategy"]):
        remedy = "names that differ only in case or spacing are one strategy, so rename one if they are two"
    if step not in rows and apart:
        remedy = f"if {listed(apart, 3)} is a setting, name it in --rate or --strategy; else pass --repeated last"
    at = f" at {step} {later[step]:g}" if step in rows else ""
    raise InputError(
        f"{table.where(second)} conflicts with {table.grid.place(first)}: one run has two values{at}; {remedy}"
    )


def _joined(table: InputTable, names: list[str], optional: bool = False) -> "pd.Categorical[str]":
    """Columns after the first may be ``optional``, as a setting is that only one strategy has."""
    for name in names[: 1 if optional else None]:
        table.refuse((codes := table.codes(name)) == 0, name, "names no run or strategy; fill it in on every row")
        if table.parsed.is_number[codes].mean() >= 0.75 and table.parsed.is_word[codes].sum() == 1:
            table.numbers(name)  # One word among numbered runs is a slip, not a run.
    return reduce(join, map(table.words, names)) if names else pd.Categorical([""])[np.zeros(len(table), int)]


def join(left: "pd.Categorical[str]", right: "pd.Categorical[str]") -> "pd.Categorical[str]":
    """Names such as "margin, digits"."""
    size = len(right.categories)
    pairs, codes = np.unique(left.codes.astype(np.int64) * size + right.codes, return_inverse=True)
    parts = zip(left.categories[pairs // size], right.categories[pairs % size], strict=True)
    names = [", ".join(filter(None, each)) for each in parts]
    return pd.Categorical(names, categories=list(dict.fromkeys(names)))[codes]


def _one_spelling(table: InputTable, names: "pd.Categorical[str]") -> "pd.Categorical[str]":
    """Names that differ only in case or spacing take the commonest spelling."""
    spellings: dict[str, str] = {}
    chosen = {}
    for name in pd.Series(names).value_counts().index:
        chosen[name] = spellings.setdefault(spelling(name), name)
        if chosen[name] != name:
            table.notes.append(f"{table.source}: took {listed([name])} to be the strategy {listed([chosen[name]])}.")
    return pd.Categorical([chosen[name] for name in names.categories])[names.codes]
