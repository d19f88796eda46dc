"""Telling a table's shape, and reading those that have one value a row."""

import shlex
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
    is_metric,
    is_spread_of,
)
from altheory.curves.reading.matrix import labels_at, looks_like_matrix, read_matrix
from altheory.curves.reading.options import Options
from altheory.curves.reading.points import as_curves, melted
from altheory.curves.reading.records import Records, counts, identities, note_rows, runs_of, without_duplicates
from altheory.curves.reading.settings import as_records, take_settings
from altheory.curves.reading.trackers import rearranged
from altheory.io.tables import InputTable, plain_name
from altheory.io.tables.nested import MATRIX_STEP

# The curves that ``compare`` wrote before it gave the size of the pool.
_OF_UNKNOWN_POOL = ["data", "learner", "trial", "labels", "error"]
_TRUTHS = {"true": True, "t": True, "yes": True, "1": True, "false": False, "f": False, "no": False, "0": False}


def read_shape(table: InputTable, options: Options, variables: Collection[str]) -> Records:
    tracked = rearranged(table, options)
    roles = replace(assign(table := tracked or table, options, variables), is_tracked=bool(tracked))
    if options.shape == "matrix" or options.runs_in or (not options.shape and looks_like_matrix(roles)):
        return read_matrix(roles)
    table.require_whole_rows()
    trials = options.shape == "trials" if options.shape else _is_trial_table(roles, variables)
    # In a trial table, samples are stream points, not labels.
    has_count = find_count(roles) and not (trials and options.count is None and roles["count"] == ["samples"])
    if options.shape == "wide":
        _take_wide_scores(roles)
    # One score for each data set and strategy can be ranked, if no column is left that might be the labels.
    is_of_data_sets = options.any_score and (options.shape == "wide" or (roles["data"] and roles.find("score")))
    if not has_count and not (
        is_of_data_sets and options.budgets is None and not any(map(table.is_numeric, roles.unused))
    ):
        raise ask(table, "the labels used")
    if options.budgets is not None and (trials or not is_counter(roles["count"][0])):
        raise InputError(f"{table.source} has its own label counts; --budgets is for a matrix, or a counter of rounds")
    return _read_trials(roles) if trials and has_count else _read_curves(roles)


def _take_wide_scores(roles: Roles) -> None:
    table = roles.table
    names = [*filter(table.is_numeric, roles.unused)]
    if roles["score"] or not names:
        raise InputError(f"{table.source}: --shape wide takes all columns of numbers, and --score for their kind")
    words = [name for name in roles.free if not table.is_numeric(name) and table.codes(name).any()]
    if words and not (roles["strategy"] or roles["data"]):
        raise InputError(
            f"{table.source}: {listed(table.words(words[0]).categories, 3)} may be strategies or data sets; "
            f"pass --strategy {shlex.quote(words[0])} or --data {shlex.quote(words[0])}"
        )
    roles.taken["score"] = names


def _is_trial_table(roles: Roles, variables: Collection[str]) -> bool:
    if roles["eps"] or roles["score"]:
        return bool(roles["eps"])
    scores, levels = roles.candidates("score"), roles.candidates("eps")
    if not levels:
        return not scores and any(name == ANY or roles["dimension" if name == "d" else name] for name in variables)
    scores = [name for name in scores if name != "errors"]  # The trial table's count of wrong predictions.
    distinct = roles.table.kinds(levels[0])
    if roles.candidates("reached"):
        return True
    if not scores and roles["run"] and distinct > max(len(roles.table) / 2, 50):
        roles.taken["score"] = levels[:1]  # Runs share no levels, so these are measured errors.
        return False
    # One value of epsilon beside a score is a strategy's setting.
    return distinct > 1 or not scores


def _read_trials(roles: Roles) -> Records:
    table, options = roles.table, roles.options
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
    note = f"Read a trial table. {roles.describe({'count': 'the count'})}"
    return as_records("trials", roles, without_duplicates(rows, roles, "eps"), note)


def _is_truths(table: InputTable, name: str) -> bool:
    return {each.lower() for each in table.words(name).categories} <= {"", *_TRUTHS}


def _read_curves(roles: Roles) -> Records:
    table, options, names = roles.table, roles.options, roles.find("score")
    if not names:
        raise ask(table, "the error or the accuracy")
    rows = identities(roles).assign(labels=_labels(roles) if roles["count"] else 0.0)
    if roles["count"] and options.count is None:
        _refuse_countdown(roles, rows)
    if options.any_score:
        _find_pool(roles, rows)
    means = options.shape == "means" or bool(roles["sd"] or roles["se"])
    if options.shape in (None, "wide") and not roles["run"] and not means:
        means = _find_spreads(roles, named=options.error is not None or options.accuracy is not None)
        means = means or table.deviations(names[0]) is not None
    # Several columns of scores are strategies or, in a wide table whose rows are, data sets.
    key = "data" if options.shape == "wide" and options.any_score and not roles["data"] else "strategy"
    points = melted(roles, rows, **{key: names} if len(names) > 1 else {})
    if means:
        return as_curves(roles, points.assign(**_spreads(roles)), "means", "means")
    return as_curves(roles, points, "curves", "a long table")


def _refuse_countdown(roles: Roles, rows: pd.DataFrame) -> None:
    """A budget that is left, or a pool that shrinks, would turn every curve round."""
    for counter in filter(roles.table.is_numeric, roles.candidates("counter")):
        rounds = rows.assign(round=roles.table.values(counter)).dropna(subset="labels")
        steps = rounds.groupby(["strategy", "trial"], observed=True)[["round", "labels"]].diff()
        if ((steps["round"] * steps["labels"]).dropna() < 0).mean() > 0.75:
            raise InputError(
                f"{roles.table.source}: {listed(roles['count'])} falls as {listed([counter])} rises, so it may count "
                "what is left; name the labels used with --labels, even if it is this column"
            )


def _find_pool(roles: Roles, rows: pd.DataFrame) -> None:
    """A pool that shrinks within a run is what is left of it. NaN is a pool of unknown size."""
    table = roles.table
    if table.names == _OF_UNKNOWN_POOL:
        rows[POOL] = np.nan
    pools = [name for name in roles.free if plain_name(name) in ("pool", "n pool", POOL) and table.is_numeric(name)]
    for name in pools[:1]:
        sizes, runs = pd.Series(table.values(name)), runs_of(rows)
        if (sizes.groupby(runs).nunique() > 1).any():
            sizes += rows["labels"]
        rows[POOL], roles.taken[POOL] = sizes.groupby(runs).transform("max"), [name]


def _labels(roles: Roles) -> Floats:
    """A row with no score, such as one that logs a training loss, needs no count, and is no round."""
    table, options, [name] = roles.table, roles.options, roles["count"]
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
        elif len(found) == len(scores) == 1:
            spread, score = (np.nanmax(np.abs(table.numbers(each[0])), initial=0) for each in (found, scores))
            roles.taken[role] = found if spread < score / 2 else []
        if roles[role]:
            return True
    return False


def _spreads(roles: Roles) -> dict[str, Floats]:
    """For each mean, column after column, its standard error and its number of runs, if the table gives both."""
    table, scores, seeds = roles.table, len(roles["score"]), roles.options.seeds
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
        return {}
    repeats = np.full(len(table), float(seeds)) if seeds else counts(table, roles["repeats"][0])
    for name in roles["repeats"]:
        table.refuse((repeats < 1) | (repeats % 1 > 0), name, "is not a number of runs; correct it")
    repeats = np.tile(repeats, scores)
    return {"se": np.concatenate(spreads) / np.sqrt(1 if roles["se"] else repeats), "repeats": repeats}
