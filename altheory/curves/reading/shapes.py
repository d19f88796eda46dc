"""Telling a table's shape, and reading those that have one value a row."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.core.errors import InputError, listed
from altheory.curves import POOL
from altheory.curves.reading.columns import (
    ANY,
    Roles,
    ask,
    assign,
    find_count,
    is_counter,
    is_loss,
    is_metric,
    is_spread_of,
)
from altheory.curves.reading.doubts import looks_like_padding, refuse_countdown
from altheory.curves.reading.matrix import labels_at, looks_like_matrix, read_matrix
from altheory.curves.reading.options import Options
from altheory.curves.reading.records import Records, counts, identities, join, note_rows, runs_of, without_duplicates
from altheory.curves.reading.scores import as_errors, find_kind, refuse_points
from altheory.curves.reading.settings import as_records, take_settings
from altheory.curves.reading.trackers import rearranged
from altheory.io.tables import InputTable, plain_name
from altheory.io.tables.nested import MATRIX_STEP

_MEANINGS = {
    "strategy": "the strategy",
    "run": "the run",
    "data": "the data set",
    "count": "the labels used",
    "eps": "the error level",
    "dimension": "d",
    "sd": "its standard deviation",
    "se": "its standard error",
    "repeats": "the number of runs",
    POOL: "the size of the pool",
}
# The curves that ``compare`` wrote before it gave the size of the pool.
_OF_UNKNOWN_POOL = ["data", "learner", "trial", "labels", "error"]
_TRUTHS = {"true": True, "t": True, "yes": True, "1": True, "false": False, "f": False, "no": False, "0": False}


def read_shape(table: InputTable, options: Options, variables: Collection[str]) -> Records:
    table = rearranged(table, options)
    roles = assign(table, options, variables)
    if options.shape == "matrix" or options.runs_in or (not options.shape and looks_like_matrix(roles)):
        return read_matrix(roles, options)
    table.require_whole_rows()
    trials = options.shape == "trials" if options.shape else _is_trial_table(roles, variables)
    # In a trial table, samples are stream points, not labels.
    if not find_count(roles, options) or (trials and options.count is None and roles["count"] == ["samples"]):
        # One score for each data set and strategy can be ranked, if no column is left that might be the labels.
        if (
            roles["data"]
            and options.budgets is None
            and roles.find("score")
            and {*roles.free} <= {*table.index_columns}
        ):
            return _read_curves(roles, options)
        raise ask(table, "the labels used")
    if options.budgets is not None and (trials or not is_counter(roles["count"][0])):
        raise InputError(f"{table.source} has its own label counts; --budgets is for a matrix, or a counter of rounds")
    return _read_trials(roles, options) if trials else _read_curves(roles, options)


def _is_trial_table(roles: Roles, variables: Collection[str]) -> bool:
    if roles["eps"] or roles["score"]:
        return bool(roles["eps"])
    scores, levels = roles.candidates("score"), roles.candidates("eps")
    if not levels:
        return not scores and any(name == ANY or roles["dimension" if name == "d" else name] for name in variables)
    scores = [name for name in scores if name != "errors"]  # The trial table's count of wrong predictions.
    distinct = len(np.unique(roles.table.codes(levels[0])))
    if roles.candidates("reached"):
        return True
    if not scores and roles["run"] and distinct > max(len(roles.table) / 2, 50):
        roles.taken["score"] = levels[:1]  # Runs share no levels, so these are measured errors.
        return False
    # One value of epsilon beside a score is a strategy's setting.
    return distinct > 1 or not scores


def _read_trials(roles: Roles, options: Options) -> Records:
    table = roles.table
    if options.count is None and roles["count"][0].lower() in ("n", "x") and not roles.find("eps"):
        raise InputError(f"{table.source}: which column is the count? Name it with --count: {listed(table.names)}")
    for role in ("eps", "reached"):
        roles.find(role)
    # A limit in seconds called timeout, or a number of correct answers, marks no trial.
    for role in ("censored", "success"):
        marks = [name for name in roles.candidates(role) if name.lower() == role or _is_truths(table, name)]
        roles.taken[role] = marks[:1]
    if roles["success"] and "delta" in roles.free:  # it says how many may fail
        roles.taken["delta"], roles.variables = ["delta"], (*roles.variables, "delta")
    take_settings(roles)
    rows = identities(roles)
    if not roles["eps"] and not roles["run"]:  # no trial has a second row
        rows["trial"] = rows["row"]
    rows["labels"] = counts(table, roles["count"][0], gaps=True)
    for name in roles.find("eps"):
        rows["eps"] = levels = table.numbers(name) / (100 if options.unit == "percent" else 1)
        table.refuse(~((levels > 0) & (levels < 1)), name, "is not between 0 and 1; give it as a fraction")
    rows["reached"] = True
    for role in ("reached", "censored", "success"):
        for name in roles[role]:
            words = table.words(name)
            truths = np.array([_TRUTHS.get(word.lower(), np.nan) for word in words.categories], float)[words.codes]
            is_due = (rows["reached"] & np.isfinite(rows["labels"])).to_numpy() | (role != "success")
            table.refuse(np.isnan(truths) & is_due, name, "is neither true nor false; correct it")
            if role == "censored":
                rows["reached"] &= truths == 0
            else:
                rows[role] = truths == 1
    for name in roles.find("mixing"):
        rows["mixing"] = table.numbers(name)
    uncounted = rows["reached"] & ~np.isfinite(rows["labels"])
    note_rows(table, np.flatnonzero(uncounted), "no finite count, so the level is taken as unreached")
    rows = without_duplicates(rows, roles, "eps")
    meanings = _MEANINGS | {
        "count": "the count",
        "reached": "whether it was reached",
        "censored": "whether it was cut off",
        "success": "whether it was right",
    }
    return as_records("trials", roles, rows, f"Read a trial table. {roles.describe(meanings)}")


def _is_truths(table: InputTable, name: str) -> bool:
    return {each.lower() for each in table.words(name).categories} <= {"", *_TRUTHS}


def _read_curves(roles: Roles, options: Options) -> Records:
    table = roles.table
    names = roles.find("score")
    if not names:
        raise ask(table, "the error or the accuracy")
    base = identities(roles).assign(labels=_labels(roles, options) if roles["count"] else 0.0)
    if options.any_score:
        _find_pool(roles, base)
    means = options.shape == "means" or bool(roles["sd"] or roles["se"])
    if options.shape in (None, "wide") and not roles["run"] and not means:
        means = _find_spreads(roles, named=options.error is not None or options.accuracy is not None)
        means = means or table.deviations(names[0]) is not None
    spreads = _spreads(roles, len(names), options.seeds) if means else [{}] * len(names)
    parts = [base.assign(error=table.numbers(name), column=i, **spreads[i]) for i, name in enumerate(names)]
    rows = pd.concat(parts, ignore_index=True)
    if len(names) > 1:
        rows["strategy"] = join(pd.Categorical(rows["strategy"]), pd.Categorical(names)[rows["column"].to_numpy()])
    gaps = rows["error"].isna()
    if gaps.all():
        raise InputError(f"{table.source}: {listed(names)} holds no numbers; name another column")
    note_rows(table, rows["row"][gaps].to_numpy(), "no score, so the point is left out")
    rows = rows[~gaps]
    if roles["count"] and options.count is None:
        refuse_countdown(roles, rows)
    scores, runs = rows["error"].to_numpy(), runs_of(rows)
    kind = find_kind(table, names, rows, runs, options)
    if options.padding or (options.padding is None and options.any_score and not options.shape):
        padding = looks_like_padding(scores, runs, rows["labels"].to_numpy(), kind[0])
        if not options.padding:
            fault = "looks like the end of a run that stopped; pass --padding if so, or --no-padding if it is a score"
            refuse_points(table, names, rows, padding, fault)
        rows, runs = rows[~padding], runs[~padding]
    if loss := _stated_loss(roles):
        options = replace(options, unit=options.unit or "loss")
    rows, scale = as_errors(table, names, rows, runs, kind, options)
    scale = replace(scale, names=loss or scale.names)
    rows = without_duplicates(rows, roles, "labels")
    note = f"Read {'means' if means else 'a long table'}. {roles.describe(_MEANINGS | {'score': str(scale)})}"
    return as_records("means" if means else "curves", roles, rows, note, scale)


def _stated_loss(roles: Roles) -> tuple[str, ...]:
    """As ``compare`` writes it for regression: the column "metric" says that the column "error" holds, say, rmse."""
    if roles["score"] != ["error"] or "metric" not in roles.free:
        return ()
    stated = [*roles.table.words("metric").categories]
    if len(stated) > 1 or not is_loss(stated[0]):
        return ()
    roles.taken["the score's name"] = ["metric"]
    return (*stated,)


def _find_pool(roles: Roles, rows: pd.DataFrame) -> None:
    """A pool that shrinks within a run is what is left of it. NaN is a pool of unknown size."""
    table = roles.table
    if table.names == _OF_UNKNOWN_POOL:
        rows[POOL] = np.nan
    for name in [
        name for name in roles.free if plain_name(name) in ("pool", "n pool", POOL) and table.is_numeric(name)
    ][:1]:
        sizes, runs = pd.Series(table.parsed.values[table.codes(name)]), runs_of(rows)
        if (sizes.groupby(runs).nunique() > 1).any():
            sizes += rows["labels"]
        rows[POOL], roles.taken[POOL] = sizes.groupby(runs).transform("max"), [name]


def _labels(roles: Roles, options: Options) -> Floats:
    """A row with no score, such as one that logs a training loss, needs no count, and is no round."""
    table, [name] = roles.table, roles["count"]
    labels = counts(table, name, gaps=True)
    scored = np.any([~np.isnan(table.numbers(each)) for each in roles["score"]], axis=0)
    table.refuse(scored & ~np.isfinite(labels), name, "is not a finite number; correct it, or remove the row")
    if scored.any() and (options.budgets is not None or name == MATRIX_STEP):
        uneven = len(np.unique(np.diff(np.unique(labels[scored])))) > 1
        if uneven and options.budgets is not None and len(options.budgets) == 2:
            raise InputError(f"{table.source}: {listed([name])} rises unevenly; give every round's labels in --budgets")
        labels[scored] = labels_at(table, options, labels[scored], int(scored.sum()))
    return labels


def _find_spreads(roles: Roles, named: bool) -> bool:
    """Beside scores that the user ``named``, a column called "Mean STD" may be one more strategy."""
    table, scores = roles.table, roles["score"]
    for role in ("sd", "se"):
        found = roles.candidates(role)
        own = [[each for each in found if is_spread_of(each, score)] for score in scores]
        found = [each for each in found if not any(is_spread_of(each, other) for other in roles.free if other != each)]
        if all(len(each) == 1 for each in own):
            roles.taken[role] = [each[0] for each in own]
        elif found and not named:
            return True
        elif len(found) == len(scores) == 1 and np.nanmax(table.numbers(found[0]), initial=0) < np.nanmax(
            np.abs(table.numbers(scores[0])) / 2, initial=0
        ):
            roles.taken[role] = found
        if roles[role]:
            return True
    return False


def _spreads(roles: Roles, scores: int, seeds: int | None) -> list[dict[str, Floats]]:
    """For each column of means, its standard error and its number of runs, if the table gives both."""
    table = roles.table
    names = roles["se"] or roles.find("sd") or roles.find("se")
    if names and len(names) != scores:
        raise InputError(f"{table.source}: give --sd one column for each column of means, in the same order")
    for name, score in zip(names, roles["score"], strict=False):
        owners = [other for other in table.names if other != name and is_spread_of(name, other)]
        if owners and score not in owners and is_metric(name):
            raise InputError(
                f"{table.source}: {listed([name])} goes with {listed(owners[:1])}, not with {listed([score])}; "
                "name the deviation of each mean with --sd, in the same order"
            )
    spreads = [counts(table, name, gaps=True) for name in names]
    if not spreads and table.deviations(roles["score"][0]) is not None:
        spreads = [np.asarray(table.deviations(name), float) for name in roles["score"]]
    if spreads and roles.options.any_score and not (seeds or roles["se"] or roles.find("repeats")):
        seeds = 1  # That allows no test, but keeps the deviations for the table of areas.
    if not spreads or not (seeds or roles.find("repeats")):
        return [{}] * scores
    repeats = np.full(len(table), float(seeds)) if seeds else counts(table, roles["repeats"][0])
    for name in roles["repeats"]:
        table.refuse((repeats < 1) | (repeats % 1 > 0), name, "is not a number of runs; correct it")
    return [{"se": spread / np.sqrt(1 if roles["se"] else repeats), "repeats": repeats} for spread in spreads]
