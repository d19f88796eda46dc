"""One table, or many files, as one set of records: learning curves, or a trial table."""

import os
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.errors import InputError, listed
from altheory.core.validation import several
from altheory.curves.reading.columns import RUN_WORD, is_amount, is_count, is_metric, metric_of, resolve
from altheory.curves.reading.naming import seeds_in, short_names, without_runs
from altheory.curves.reading.options import Options
from altheory.curves.reading.records import Records, conditions
from altheory.curves.reading.scores import check_units
from altheory.curves.reading.settings import refuse_pooled_settings
from altheory.curves.reading.shapes import read_shape
from altheory.io.ownership import inputs_among
from altheory.io.tables import SUFFIXES, InputTable, Source, read_table
from altheory.io.tables.grid import check_size
from altheory.io.tables.table import MissingColumnError
from altheory.io.tables.text import check_bytes

MAX_FILES = 10_000
MAX_NOTES = 20
# As the run, the strategy or the data set, this word stands for the file's name, unless a column is called so.
FILE = "file"
# These can only be tables, so one may hold a strategy.
_UNREAD_TABLES = (".xls", ".ods", ".feather")

Sources = Source | Sequence[str | Path]


def paths_in(sources: object) -> list[str | Path]:
    given = sources if isinstance(sources, list | tuple) else [sources]
    return [each for each in given if isinstance(each, str | Path)]


def title_of(sources: object) -> str:
    names = [Path(each).name for each in paths_in(sources)]
    return f"{names[0]} and {len(names) - 1:,} more" if len(names) > 1 else "".join(names)


def read(sources: Sources, options: Options, variables: Collection[str] = ()) -> Records:
    """``variables`` are those of a rate, which name further columns."""
    if isinstance(sources, pd.DataFrame | np.ndarray):
        records = read_shape(_table(sources, options), options, variables)
    else:
        records = _read_files(sources if isinstance(sources, list | tuple) else [sources], options, variables)
    refuse_pooled_settings(records, title_of(sources) or "the table", options.any_score)
    if options.any_score and records.scale and not (options.unit or all(map(is_amount, records.scale.names))):
        check_units(records.curves)
    return records


def _table(source: Source, options: Options) -> InputTable:
    return read_table(source, header=options.header, decimal=options.decimal, sheet=options.sheet, ragged=True)


def _read_files(given: Sequence[object], options: Options, variables: Collection[str]) -> Records:
    by_file = {role for role in ("run", "strategy", "data") if str(getattr(options, role)) == FILE}
    paths, notes = _files(given, several(options.skip))
    parts: dict[Path, Records] = {}
    size, lacking = 0, []
    for path in paths:
        if FILE in (table := _table(path, options)).names:
            by_file.clear()
        # Files may head a column differently, so one that lacks the named column is read by the usual names.
        absent = {
            role for role in ("count", "accuracy", "error", "ignore") if len(paths) > 1 and _lacks(table, options, role)
        }
        unset: dict[str, Any] = dict.fromkeys(by_file | absent)
        try:
            parts[path] = read_shape(table, replace(options, **unset), variables)
        except MissingColumnError as error:
            if len(paths) == 1:
                raise
            if path in map(Path, paths_in(given)) or _may_hold_scores(table):
                raise InputError(f"{error}. To leave the file out, pass --skip {shlex.quote(path.name)}") from None
            notes.append(f"Left out {listed([path.name])}, which holds no scores.")
        else:
            check_size("the set of files", size := size + len(parts[path].rows))
            lacking.append(absent)
    if not parts or set.intersection(*lacking):  # No file has what is needed, so the first one says what it lacks.
        unset = dict.fromkeys(by_file)
        read_shape(_table(paths[0], options), replace(options, **unset), variables)
    (first, part), *rest = parts.items()
    for path, other in rest:
        _check_alike(first, part, path, other)
    notes += list(dict.fromkeys(note for each in parts.values() for note in each.notes))
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"There are {len(notes) - MAX_NOTES:,} more notes; fit a file alone to see its own."]
    if not rest:
        return replace(part, notes=notes)
    rows, note = _combined(list(parts.values()), short_names(list(parts)), by_file, options.numbers)
    if "seed" in rows:
        rows = _without_copies(rows, notes)
    unexplained = pd.concat([each.unexplained for each in parts.values()], ignore_index=True)
    return replace(part, rows=rows, notes=[note, *notes], unexplained=unexplained)


def _lacks(table: InputTable, options: Options, role: str) -> bool:
    try:
        return (given := getattr(options, role)) is not None and not resolve(table, given)
    except MissingColumnError:
        return True


def _may_hold_scores(table: InputTable) -> bool:
    """A file of settings has one row, and a list of the points bought has whole numbers."""
    values = [table.values(name) for name in table.names]
    varied = [each for each in values if np.isfinite(each).any() and np.nanmax(each) > np.nanmin(each)]
    return any(is_metric(name) or is_count(name) for name in table.names if len(table) > 1) or any(
        (each[np.isfinite(each)] % 1).any() for each in varied
    )


def _check_alike(first: Path, part: Records, path: Path, other: Records) -> None:
    files, one, two = f"{first} and {path}", part.scale, other.scale
    if (part.shape, conditions(part.rows)) != (other.shape, conditions(other.rows)):
        raise InputError(f"{files} have other shapes or variables; give them separately, or leave one out with --skip")
    if not (one and two):
        return
    if one.raw and one.kind != two.kind:
        raise InputError(f"higher is better in only one of {files}; use one score, or pass --score")
    names = [*one.names, *two.names]
    if one.kind == two.kind and len(names) == 2 and all(map(is_metric, names)) and len({*map(metric_of, names)}) > 1:
        raise InputError(f"{files} have different scores, {listed(names)}; if they are the same, give them one name")


def _without_copies(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A folder may hold each run, and a table of them all. Counted twice, they would narrow every interval."""
    copied = rows.duplicated(list(rows.columns.drop("trial"))) & (rows["seed"] != "")
    by_run = copied.groupby([rows[name] for name in ("strategy", "trial", *conditions(rows))], observed=True)
    if (whole := by_run.transform("all")).any():
        notes.append("Runs that are in two files, with the same seed and the same scores, count once.")
    return rows[~whole]


def _files(given: Sequence[object], skip: Sequence[str]) -> tuple[list[Path], list[str]]:
    found: list[Path] = []
    skipped: list[str] = []
    for each in given:
        if not isinstance(each, str | Path):
            raise InputError(f"give a DataFrame, an array, a path or a list of paths, not {type(each).__name__}")
        if not os.path.isdir(each):  # noqa: PTH112 (this one does not raise for a name that is too long)
            found.append(Path(each))
            continue
        for path in inputs_among(Path(each), filter(Path.is_file, Path(each).rglob("*"))):
            if path.suffix.lower() in _UNREAD_TABLES and not _is_among(path, skip):
                raise InputError(f"{path} cannot be read; save it as CSV, or pass --skip {shlex.quote(path.name)}")
            found.append(path) if path.suffix.lower() in SUFFIXES else skipped.append(path.name)
            if len(found) + len(skipped) > MAX_FILES:
                raise InputError(f"{each} is past the limit of {MAX_FILES:,} files; join them into one table")
    found = [path for path in found if not _is_among(path, skip)]
    paths = sorted({os.path.realpath(path): path for path in found}.values())
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"found {len(paths):,} files of {', '.join(SUFFIXES)}; give from 1 to {MAX_FILES:,}")
    if len(paths) > 1:
        check_bytes("the set of files", sum(path.stat().st_size for path in paths if path.is_file()))
    notes = [f"Left out {listed(sorted(skipped))}, of no known format."] if skipped else []
    if len(paths) < len(found):
        notes.append("A file that was given twice counts once.")
    return paths, notes


def _is_among(path: Path, patterns: Sequence[str]) -> bool:
    return any(each and path.match(each) for each in patterns)


def _combined(
    parts: list[Records], names: list[str], by_file: Collection[str], numbers: str | None
) -> tuple[pd.DataFrame, str]:
    """Runs of different files are different runs. Without a strategy column, file names may give the strategy."""
    rows = pd.concat([part.rows for part in parts], ignore_index=True)
    file = np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts])
    rows["strategy"] = rows["strategy"].astype(str)
    key = ["strategy", "trial", *conditions(rows)]
    runs = rows[[*key, *{"eps"} & {*rows}]].assign(file=file).drop_duplicates()
    rows["trial"] = rows.groupby([file, rows["trial"].astype(str)]).ngroup()
    if "seed" in rows:
        seeds = np.array([seeds_in(name) for name in names])
        rows["seed"] = (rows["seed"].astype(str) + " " + seeds[file]).str.strip()
    read, unnamed = f"Read {len(parts):,} files", (rows["strategy"] == "").to_numpy()
    pooled = f"{read}, each with runs of its own; --strategy file would keep them apart."
    if "data" in by_file:
        stems = np.array(without_runs(names, numbers))
        if unnamed.all() and all("/" in stem for stem in stems):
            rows["data"], _, rows["strategy"] = np.array([stem.partition("/") for stem in stems])[file].T
            return rows, f"{read}, and took the data sets from their first folders, and the strategies from the rest."
        rows["data"] = stems[file] if len(set(stems)) > 1 else np.array(names)[file]
        return rows, f"{read}, and took the data sets from their names."
    repeats = runs.duplicated([*runs.columns.drop("file")]).any()
    if "strategy" in by_file or (numbers == "settings" and repeats and not unnamed.any()):
        rows["strategy"] = (rows["strategy"] + ", " + np.array(names)[file]).str.removeprefix(", ")
        return rows, f"{read}, each with strategies of its own."
    if "run" in by_file or not (repeats or unnamed.any()):
        return rows, pooled
    # A file of means, or of several runs, is no run itself.
    whole = parts[0].shape == "means" or (
        repeats and runs.drop_duplicates([*key, "file"]).groupby("file").size().min() > 1
    )
    whole = whole and unnamed.any() and not numbers and not re.search(rf"(?i){RUN_WORD}[\W_]*\d", names[0])
    stems = np.array(names if whole else without_runs(names, numbers))
    known = runs[runs["strategy"] != ""].assign(file=lambda runs: stems[runs["file"]]).drop_duplicates()
    if known.drop(columns="file").duplicated().any():
        raise InputError(
            f"the files {listed(sorted(set(names)), 3)} have the same strategies and runs; pass --run file if they are "
            "repeats, or --strategy file to keep them apart (rank and forecast also take --data file)"
        )
    if len(set(stems)) == 1 or not unnamed.any():
        return rows, pooled
    rows.loc[unnamed, "strategy"] = stems[file[unnamed]]
    found = listed(sorted(set(stems[np.unique(file[unnamed])].tolist())))
    return rows, f"{read}, and took the strategies {found} from their names; --run file would make them one."
