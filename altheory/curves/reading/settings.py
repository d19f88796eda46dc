"""Columns that nobody named, and that may hold a setting. Pooled, a good setting could hide a bad one.

Such a column is never pooled unasked: it becomes a variable, or a question. Only known outcomes are passed over.
"""

import re
import shlex

import pandas as pd

from altheory.bounds.rate import Rate, RateError
from altheory.core.errors import InputError, listed
from altheory.curves.reading.columns import ROLES, Roles, is_metric
from altheory.curves.reading.naming import without_runs
from altheory.curves.reading.records import OWN_COLUMNS, Records, conditions
from altheory.curves.reading.scores import ScoreUnit
from altheory.io.tables import plain_name
from altheory.io.tables.grid import as_text

# What a simulation counts beside the labels.
_OUTCOMES = ("mistakes", "samples", "errors", "cost", "comparisons", "final error", "last error", "overrun", "nats")
# Where a run ran, or when. Only whole names count, since max_time, or even time, may be a setting.
_NO_SETTING = re.compile(
    r"labels|mixing|success|reached|host(?:name)?|(?:gpu|device)(?: name| id)?"
    r"|date|timestamp|(?:created|started|finished)(?: at)?"
    r"|(?:seconds|elapsed|duration|runtime|(?:wall|cpu|run|train|training|fit|elapsed|start|end) time)"
    r"(?: m?s| sec)?"
)


def take_settings(roles: Roles) -> None:
    """In a trial table, numbers that were plainly chosen become variables, whether or not a rate names them."""
    table = roles.table
    cells = pd.Series(0, range(len(table)))
    for name in (each for role in ("strategy", "dimension", "eps", *roles.variables) for each in roles[role]):
        cells = cells.groupby([cells, table.codes(name)]).ngroup()
    for name in filter(table.is_numeric, _unnamed(roles)):
        finer = cells.groupby([cells, table.codes(name)]).ngroup()
        if table.codes(name).all() and _was_chosen(cells, finer):
            cells, variable = finer, _as_variable(name, table.source)
            roles.taken[variable], roles.variables = [name], (*roles.variables, variable)
    returned = _returned(roles, cells)
    counted = [name for name in roles.free if plain_name(name) in _OUTCOMES and table.is_numeric(name)]
    roles.taken["outcomes"] = [name for name in roles.free if name in (*returned, *counted)]


def _unnamed(roles: Roles) -> list[str]:
    return [name for name in roles.unused if not _NO_SETTING.fullmatch(plain_name(name))]


def _was_chosen(cells: "pd.Series[int]", finer: "pd.Series[int]") -> bool:
    """It cuts cells into parts that are mostly of one or two sizes, or stand in blocks, as an outcome would not."""
    sizes = finer.value_counts()
    if len(sizes) == cells.nunique() or sizes.min() < 2:
        return False
    alike = sizes.value_counts()
    is_even = alike.iloc[0] > 1 and alike.iloc[:2].sum() > 0.9 * len(sizes)
    return bool(is_even or finer.ne(finer.groupby(cells).shift()).sum() == len(sizes))


def _returned(roles: Roles, cells: "pd.Series[int]") -> list[str]:
    """``simulate`` numbers each setting's trials from 0, and writes what they returned between trial and reached."""
    names = [name for name in roles.table.names if name not in roles.table.index_columns]
    if names[0] != "learner" or not {"trial", "reached"} <= {*names}:
        return []
    trials = pd.Series(roles.table.values("trial")).groupby(cells)
    return names[names.index("trial") : names.index("reached")] if (trials.max() == trials.size() - 1).all() else []


def _as_variable(name: str, source: str) -> str:
    variable = re.sub(r"\W+", "_", name.strip())
    try:
        (spelt,) = Rate(variable).variables
    except (RateError, ValueError):
        spelt = ""
    if not spelt or spelt in (*OWN_COLUMNS, *ROLES):
        raise InputError(
            f"{source}: {listed([name])} seems to be a setting, and a rate cannot be written in it; rename it"
        )
    return spelt


def as_records(shape: str, roles: Roles, rows: pd.DataFrame, note: str, scale: ScoreUnit | None = None) -> Records:
    """With the columns that may yet be settings. Of curves, those are the ones that are fixed within each run."""
    table, rows = roles.table, rows.reset_index(drop=True)
    guessed = [name for name in roles["run"] if roles.options.run is None and not table.is_numeric(name)]
    kinds = [name for name in guessed if len({*without_runs([*table.words(name).categories], "runs")}) > 1]
    names = [*_unnamed(roles), *kinds]
    if names and shape != "trials":
        first = rows.groupby("run")["row"].transform("first")
        names = [name for name in names if (table.codes(name)[rows["row"]] == table.codes(name)[first]).all()]
        names = [name for name in names if not is_metric(name)]
    unexplained = pd.DataFrame({name: table.cells(name, "")[rows["row"]] for name in names}, rows.index, dtype=object)
    rows = rows.drop(columns=["row", "run"], errors="ignore")
    return Records(shape, rows, [note, *table.notes], unexplained, roles.taken, scale)


def refuse_pooled_settings(records: Records, source: str, has_data_sets: bool) -> None:
    """A column that sorts the runs of one strategy into groups, of two or more on average, may hold a setting."""
    if records.unexplained.empty:
        return
    apart = ["strategy", *conditions(records.rows), *{"eps"} & {*records.rows}]
    runs = records.rows.drop_duplicates([*apart, "trial"])
    cells = runs.groupby(apart, observed=True).ngroup()
    for name, values in records.unexplained.loc[runs.index].items():
        split = values.groupby(cells).agg(["nunique", "count"]).query("nunique > 1").sum()
        if 0 < 2 * split["nunique"] <= split["count"]:
            strategy, run, data = (
                shlex.quote(",".join(dict.fromkeys([*records.taken.get(role, []), str(name)])))
                for role in ("strategy", "run", "data")
            )
            other = f" or --data {data}" if has_data_sets else " or, for numbers, name it in --rate"
            pooled = f"--run {run}" if name in records.taken.get("run", []) else f"--ignore {shlex.quote(str(name))}"
            raise InputError(
                f"{source}: runs of one strategy differ in {listed([str(name)])}, which holds "
                f"{listed(sorted(map(as_text, values.dropna().unique())), 3)}; if it is a setting, pass "
                f"--strategy {strategy}{other}; if it is an outcome, or to pool them, pass {pooled}"
            )
