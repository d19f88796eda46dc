"""A matrix of runs by label counts, either way round."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.core.errors import InputError, listed
from altheory.curves.reading.columns import RUN_WORD, WIDE, Roles, ask, find_count, is_count, is_metric
from altheory.curves.reading.options import Options
from altheory.curves.reading.points import as_curves, melted
from altheory.curves.reading.records import Records, counts, identities
from altheory.io.tables import InputTable, plain_name
from altheory.io.tables.grid import Integers

_GROUPED = r"[1-9]\d{0,2}(?:[., ']\d{3})+"
_NUMBERED = re.compile(rf"(.*?)(?:({_GROUPED})|(\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?))(\D*)")


class NumberedHeading(NamedTuple):
    """ "margin_seed_3" has the stem "margin seed" and the number 3."""

    stem: str
    number: float


def looks_like_matrix(roles: Roles) -> bool:
    """Several headings are numbered alike, and no other is called as a score."""
    headings = _headings(roles)
    plain = Roles(roles.table, roles.taken | {"scores": list(headings)})
    if roles["score"] or roles["eps"] or plain.candidates("eps"):
        return False
    named = [name for name in plain.candidates("score") if plain_name(name) not in ("mean", "avg", "average")]
    # top1 and top5 are two scores, not two runs.
    return len(headings) > 2 and not named


def read_matrix(roles: Roles) -> Records:
    table, has_key = roles.table, _key_column(roles)
    headings = _headings(roles)
    names = roles["score"] or list(headings) or [name for name in roles.unused if _holds_scores(table, name)]
    if not names:
        raise ask(table, "the scores")
    roles.taken["score"] = names
    by_row = _runs_are_rows(roles, headings)
    if has_key:
        roles.taken["run" if by_row else "count"] = roles.taken.pop("key")
    points = _by_row(roles, headings) if by_row else _by_column(roles, headings)
    layout = f"a matrix with a run in each {'row' if by_row else 'column'} (--runs-in sets it)"
    return as_curves(roles, points, "matrix", layout)


def _headings(roles: Roles) -> dict[str, NumberedHeading]:
    """The free columns whose heading is numbered, and shares its stem with another."""
    table, found = roles.table, {}
    for name in roles["score"] or roles.unused:
        if match := _NUMBERED.fullmatch(table.heading(name)):
            number = re.sub(r"\D", "", match[2]) if match[2] else match[3].replace(",", ".")
            sign = -1 if match[1] == "-" else 1
            found[name] = NumberedHeading(plain_name(f"{match[1]} {match[4]}"), sign * float(number))
    stems = pd.Series([heading.stem for heading in found.values()]).value_counts()
    return {name: heading for name, heading in found.items() if stems[heading.stem] > 1}


def _holds_scores(table: InputTable, name: str) -> bool:
    summary = plain_name(name) in ("mean", "avg", "average", "median", "std", "sd", "min", "max")
    return not summary and (table.is_numeric(name) or not table.codes(name).any())


def _key_column(roles: Roles) -> bool:
    """Find the columns that name the rows. True if one holds numbers that may be runs or label counts."""
    table, headings = roles.table, _headings(roles)
    if find_count(roles):
        return False
    for name in [name for name in roles.free[:2] if name not in headings]:
        if table.codes(name).any() and not table.is_numeric(name):
            role = "run" if len(table.words(name).categories) == len(table) else "strategy"
            roles.taken[role] = roles[role] or [name]
    keys = [name for name in roles.free[:2] if len(roles.free) > 1 and _is_key(roles, name, headings)]
    # Of a row index and label counts, the index comes first.
    if keys and not roles["run"]:
        roles.taken["key"] = keys[-1:]
    elif keys:
        roles.taken["index"] = keys[:1]
    return bool(roles["key"])


def _is_key(roles: Roles, name: str, headings: dict[str, NumberedHeading]) -> bool:
    table = roles.table
    values, last = table.values(name), table.values(roles.free[-1])
    if name in roles["score"] or not np.isfinite(values).all() or (values % 1).any() or np.ptp(values) == 0:
        return False
    if headings and name not in headings:
        return True
    if name != roles.free[0] or len(np.unique(values)) < len(values):
        return False
    evenly = len(values) > 3 and np.ptp(np.diff(np.sort(values))) == 0
    scores = table.parsed.values[table.grid.codes[:, table.positions[name] + 1 :]]
    return bool(evenly or values.max() > 100 or (values.max() > 1 >= np.nanmax([0, *scores.ravel()[:1000], *last])))


def _runs_are_rows(roles: Roles, headings: dict[str, NumberedHeading]) -> bool:
    if roles.options.runs_in:
        return roles.options.runs_in == "rows"
    values = np.column_stack([*map(roles.table.numbers, roles["score"])])
    named_runs = headings and all(re.search(rf"\b{RUN_WORD}\b", each.stem) for each in headings.values())
    if roles["count"] or named_runs or values.shape[1] == 1:
        return False
    if roles["run"] or len(values) == 1:
        return True
    # Scores differ more between label counts than between runs. Ranks make that so on any scale.
    scores = pd.Series(values.ravel()).replace([0, -1], np.nan)
    ranks = pd.DataFrame(scores.rank().to_numpy().reshape(values.shape))
    within_columns, within_rows = ranks.var(axis=0).mean(), ranks.var(axis=1).mean()
    if not max(within_columns, within_rows) > 1.5 * min(within_columns, within_rows):
        raise InputError(
            f"{roles.table.source}: cannot tell whether a run is a row or a column; "
            f"pass --runs-in rows or --runs-in columns. {WIDE}"
        )
    return bool(within_columns < within_rows)


def _by_row(roles: Roles, headings: dict[str, NumberedHeading]) -> pd.DataFrame:
    table, options, width = roles.table, roles.options, len(roles["score"])
    if len({each.stem for each in headings.values()}) > 1:
        raise InputError(f"{table.source}: the headings {listed(headings)} are of several kinds; keep one kind")
    given = np.array([each.number for each in headings.values()]) if len(headings) == width else None
    if given is not None and given.min() < 0:
        raise InputError(f"{table.source}, header: the label count {given.min():g} is negative; correct it")
    rows = identities(roles)
    if not roles["run"]:
        rows["trial"] = pd.Categorical(rows["row"].astype(str))
    # Columns at the end that hold nothing are gone from the table, and take their budgets with them.
    lost = table.grid.codes.shape[1] - 1 - table.positions[table.names[-1]]
    steps = width + lost if given is None and _count_of_budgets(options) == width + lost else width
    stem = next((each.stem for each in headings.values()), "")
    if stem and not (is_count(stem) or is_metric(stem) or options.budgets is not None):
        given = None  # The numbers of set1 and round_5 count something else.
    points = melted(roles, rows)
    return points.assign(labels=labels_at(table, options, given, steps, is_count(stem))[points["column"]])


def _by_column(roles: Roles, headings: dict[str, NumberedHeading]) -> pd.DataFrame:
    table, options, names = roles.table, roles.options, roles["score"]
    given = counts(table, roles["count"][0]) if roles["count"] else None
    lines = table.grid.lines if given is not None else _lines_of_steps(table, options)
    named = any(is_count(name) or options.count is not None for name in roles["count"])
    labels = labels_at(table, options, given, len(lines), named)[np.isin(lines, table.grid.lines)]
    rows, of_columns = identities(roles).assign(labels=labels), {"trial": names}
    if options.any_score and all(name in headings and re.search(RUN_WORD, headings[name].stem) for name in names):
        rows, of_columns["seed"] = rows.drop(columns="seed"), [f"{headings[name].number:.0f}" for name in names]
    if len(headings) == len(names) and len({each.stem for each in headings.values()}) > 1:
        of_columns["strategy"] = [re.sub(rf" {RUN_WORD}$", "", each.stem) for each in headings.values()]
    return melted(roles, rows, **of_columns)


def _lines_of_steps(table: InputTable, options: Options) -> Integers:
    """A row of nothing but gaps is a step at which every run failed, unless the budgets are those of the others."""
    lines, blank = table.grid.lines, table.grid.blank_lines
    if not blank or _count_of_budgets(options) == len(lines) > 2:
        return lines
    every = np.union1d(lines, blank)
    if table.grid.separator is not None and _count_of_budgets(options) != len(every):
        if any(lines[0] < each < lines[-1] for each in blank):
            raise InputError(
                f"{table.source}: an empty row may be spacing or a step that failed; give every step in --budgets"
            )
        return lines
    table.notes.append(f"{table.source}: steps that hold no score ({len(blank):,}) are left out with their budgets.")
    return every


def _count_of_budgets(options: Options) -> int:
    return 0 if options.budgets is None else len(options.budgets)


def labels_at(table: InputTable, options: Options, given: Floats | None, length: int, named: bool = False) -> Floats:
    """The label count at each step: the user's, else the file's. 0, 1, 2 only numbers them, unless it is ``named``."""
    step = np.arange(length) if given is None else np.unique(given, return_inverse=True)[1]
    if options.budgets is not None:
        budgets = np.asarray(options.budgets, float)
        if len(budgets) not in (2, step.max() + 1):
            raise InputError(f"{table.source} has {step.max() + 1} steps, but --budgets gives {len(budgets)}")
        return np.asarray(budgets[step] if len(budgets) > 2 else budgets[0] + step * (budgets[1] - budgets[0]))
    if given is None or (not named and given.min() <= 1 and np.array_equal(given - given.min(), step)):
        raise InputError(
            f"{table.source}: its {step.max() + 1:,} steps have no label counts. If each adds one label, pass "
            f"--budgets 1,2; otherwise give --budgets every count, or the first two of even steps. {WIDE}"
        )
    return given
