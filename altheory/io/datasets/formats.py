"""Arrays, DataFrames, LIBSVM, ARFF, .npz and Parquet, each through its own library."""

import contextlib
import io
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from altheory.adapters import library
from altheory.core.arrays import is_sparse
from altheory.core.errors import InputError, listed
from altheory.io.datasets.data import MAX_NUMBERS, as_matrix, check_size, is_small
from altheory.io.datasets.roles import USUAL_TARGETS, Choices, DataFile, require_clear_header
from altheory.io.tables import InputTable, plain_name, read_table
from altheory.io.tables.grid import check_size as check_cells
from altheory.io.tables.layout import lay_out
from altheory.io.tables.text import decoding, read_bytes, read_text, suffix_of
from altheory.io.tables.typed import PICKLED, from_frame, parquet_frame

_LIBSVM_ROW = re.compile(r"[-+]?[\d.][\d.,eE+-]*[ \t]+(qid:\d+[ \t]+)?\d+:[^\s:,;]+([ \t]+\d+:\S*)*[ \t]*(#.*)?")
_ATTRIBUTE = r"""(?im)^([ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+)"""
_ARFF_INTEGER, _ARFF_DATE = re.compile(rf"{_ATTRIBUTE}integer\b.*"), re.compile(rf"{_ATTRIBUTE}(date)\b(.*)")
_ARFF_REMARK = re.compile(rf"""{_ATTRIBUTE}(\{{(?:'[^'\n]*'|"[^"\n]*"|[^}}'"\n])*\}}|[a-z]+)[ \t]*%.*""")
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_DATE_PARTS |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "SSS": "%f"}
_FEATURE_NAMES = ("x", "features", "embeddings", "data", "arr 0")
_LABEL_NAMES = ("y", "labels", "label", "target", "targets", "arr 1")


def read_file(path: Path, choices: Choices) -> DataFile:
    match suffix_of(path):
        case ".npz":
            return _from_npz(path, choices)
        case ".parquet" | ".pq":
            return from_dataframe(parquet_frame(read_bytes(path), str(path)), str(path), choices)
        case ".arff":
            return _from_arff(read_text(path), str(path), choices)
    if is_libsvm(path):
        return _from_libsvm(read_text(path), str(path))
    table = read_table(path, header=choices.header, decimal=choices.decimal, sheet=choices.sheet)
    if choices.header is None and suffix_of(path) not in (".json", ".jsonl", ".ndjson"):
        require_clear_header(table)
    return DataFile(table)


def is_libsvm(path: Path) -> bool:
    """The format has no suffix of its own. Most of its first lines are a label and then pairs."""
    if suffix_of(path) in (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".npy") or not path.is_file():
        return False
    with contextlib.suppress(InputError):
        lines = [line.strip() for line in read_text(path)[:1_000_000].split("\n")[:50]]
        lines = [line for line in lines if len(line.split()) > 1 and not line.startswith("#")]
        return 2 * sum(bool(_LIBSVM_ROW.fullmatch(line)) for line in lines) > len(lines)
    return False


def from_pair(points: Any, labels: Any, name: str, choices: Choices) -> DataFile:
    indexed = isinstance(points, pd.DataFrame) and isinstance(labels, pd.Series | pd.DataFrame)
    if indexed and not points.index.equals(labels.index) and set(points.index) == set(labels.index):
        raise InputError(
            f"{name}: X and y have the same index in different orders; give y.loc[X.index], "
            "or y.to_numpy() if the rows do match by position"
        )
    try:
        labels = np.asarray(labels)
        points = points if is_sparse(points) or isinstance(points, pd.DataFrame) else np.asarray(points)
    except ValueError:
        raise InputError(f"{name}: the rows differ in length; give a matrix X, and a vector y") from None
    rows = points.shape[0] if points.ndim else 0
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"{name}: X has {rows:,} rows, and y the shape {labels.shape}; give one label for each row, not one-hot"
        )
    if not isinstance(points, pd.DataFrame) and points.dtype.kind not in "OU":
        matrix = as_matrix(points, name)
        return DataFile(InputTable.of(from_frame(pd.DataFrame({"y": labels.ravel()}), name)), matrix)
    frame = (
        pd.DataFrame(points).reset_index(drop=True).rename(columns=lambda each: f"X: {each}" if each == "y" else each)
    )
    contents = from_dataframe(frame.assign(y=labels.ravel()), name, choices)
    return replace(contents, target="y")


def from_dataframe(frame: pd.DataFrame, name: str, choices: Choices) -> DataFile:
    """Embeddings, in a column of vectors or in very many columns, are taken whole and not cell by cell."""
    check_size(name, *frame.shape)
    target = frame.columns[-1] if choices.target == "last" and "last" not in frame else choices.target
    given = target, choices.split, *choices.group, *USUAL_TARGETS, "id"
    named = {plain_name(str(each)) for each in given if each is not None}
    ignored = {plain_name(str(each)) for each in choices.ignore}
    # An index names the rows. It is no feature, though it may hold the classes.
    wanted = [each for each in frame.index.names if plain_name(str(each)) in named | ignored and each not in frame]
    frame = frame.reset_index(wanted).reset_index(drop=True)
    blocks, taken, titles = [], [], list[str]()
    for at, (title, column) in sorted(enumerate(frame.items()), key=lambda each: str(each[1][0])):
        plain = plain_name(str(title))
        first = column.iloc[column.notna().argmax()] if len(column) and column.dtype == object else None
        if isinstance(first, list | np.ndarray) and plain not in named:
            taken.append(at)
            if plain not in ignored:
                check_size(name, len(column), len(first))
                titles += [f"{title}[{each}]" for each in range(len(first))]
                gap = np.full(len(first), np.nan, np.float32)
                try:
                    blocks.append(np.stack([row if np.ndim(row) else gap for row in column]))
                except ValueError:
                    raise InputError(f"{name}: the vectors in {title!r} differ in length; mend or drop them") from None
        elif column.dtype.kind == "f" and not is_small(*frame.shape) and plain not in named | ignored:
            taken.append(at)
            titles.append(str(title))
            blocks.append(column.to_numpy(na_value=np.nan))
    rest = frame.iloc[:, np.delete(np.arange(frame.shape[1]), taken)]
    # An ignored column of vectors keeps its name, so that the name is known.
    rest = rest.assign(**{str(frame.columns[at]): 0 for at in taken if plain_name(str(frame.columns[at])) in ignored})
    if not rest.shape[1]:
        raise InputError(f"{name}: say which column holds the labels, with --target")
    grid = from_frame(rest, name)
    if not blocks:
        return DataFile(lay_out(grid, decimal=choices.decimal))
    return DataFile(InputTable.of(grid, choices.decimal), as_matrix(np.column_stack(blocks), name), titles=titles)


def _from_libsvm(text: str, name: str) -> DataFile:
    check_cells(name, text.count("\n"))
    load = library("sklearn.datasets").load_svmlight_file
    lines = [(at, line) for at, line in enumerate(text.split("\n"), 1) if line.partition("#")[0].strip()]
    try:
        points, labels = load(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        while len(lines) > 1:  # the library does not say where
            half = lines[: len(lines) // 2]
            try:
                load(io.BytesIO("\n".join(line for _, line in half).encode()))
                lines = lines[len(half) :]
            except (ValueError, OverflowError):
                lines = half
        raise InputError(
            f"{name}, line {lines[0][0]} is not LIBSVM ({error}); write one label, then INDEX:VALUE in rising order"
        ) from None
    contents = from_pair(points, labels, name, Choices())
    contents.table.grid.unit, contents.table.grid.lines = "line", np.array([at for at, _ in lines])
    return contents


def _from_arff(text: str, name: str, choices: Choices) -> DataFile:
    check_cells(name, text.count("\n"))
    check_cells(name, 1, text.count(","))
    arff = library("arff", "ARFF data")
    # The library would cut the fraction off a value of an integer attribute, and it has no dates, nor remarks after
    # an attribute.
    text = _ARFF_REMARK.sub(r"\1\3", text)
    dates = {match[2].strip("'\""): match[4].strip(" \t'\"") for match in _ARFF_DATE.finditer(text)}
    try:
        loaded = arff.loads(_ARFF_INTEGER.sub(r"\1real", _ARFF_DATE.sub(r"\1string", text)))
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"{name} is not valid ARFF ({' '.join(str(error).split())[:200]}); correct it") from None
    titles = [title for title, _ in loaded["attributes"]]
    frame = pd.DataFrame(loaded["data"], columns=titles)
    frame = frame.assign(**{title: _days(frame[title], pattern, name) for title, pattern in dates.items()})
    contents = from_dataframe(frame, name, choices)
    nominal = [title for title, kind in loaded["attributes"] if isinstance(kind, list)]
    return replace(contents, target=titles[-1], nominal=nominal)


def _days(dates: pd.Series, pattern: str, source: str) -> pd.Series:
    """Since 1970. ARFF gives the pattern as Java writes it."""
    written = re.sub(r"([yMdHmsS])\1*|'", lambda part: _DATE_PARTS.get(part[0], ""), pattern)
    try:
        return (
            pd.to_datetime(dates, format=written or "ISO8601", utc=True) - pd.Timestamp(0, tz="UTC")
        ) / pd.Timedelta(days=1)
    except ValueError:
        raise InputError(
            f"{source}: the dates of {dates.name!r} cannot be read as {pattern or 'ISO 8601'!r}; "
            "write them as yyyy-MM-dd"
        ) from None


def _from_npz(path: Path, choices: Choices) -> DataFile:
    if not path.is_file():
        raise InputError(f"cannot read {path}, which is no file; check the path")
    with decoding(path, PICKLED), np.load(path, allow_pickle=False) as archive:
        if sum(member.file_size for member in archive.zip.infolist()) > 9 * MAX_NUMBERS:
            raise InputError(f"{path} is past the limit of {MAX_NUMBERS:,} numbers; use a part of it")
        arrays = dict(archive)

    def the(usual: tuple[str, ...], dimensions: int) -> str:
        found = [key for key in arrays if plain_name(key) in usual]
        found = found or [key for key, array in arrays.items() if array.ndim == dimensions]
        if len(found) != 1:
            held = listed(list(arrays), last="and") if arrays else "nothing"
            raise InputError(f"{path} holds {held}; save the features as X and the classes as y")
        return str(found[0])

    features = the(_FEATURE_NAMES, 2)
    target = choices.target if choices.target and choices.target in arrays else the(_LABEL_NAMES, 1)
    contents = from_pair(arrays[features], arrays[target], str(path), choices)
    contents.table.positions[target] = contents.table.positions.pop("y")
    others = [key for key in arrays if key not in (features, target)]
    # An array with a value for each row may hold the groups or the split.
    spare = [key for key in others if arrays[key].shape == (len(contents.table),) and contents.matrix is not None]
    if spare:
        columns = pd.DataFrame({key: arrays[key].ravel() for key in (*spare, target)})
        contents = replace(contents, table=InputTable.of(from_frame(columns, str(path))), spare=spare)
    if unused := [key for key in others if key not in (*choices.group, *choices.feature, choices.split)]:
        contents.table.notes.append(f"Not used: {listed(unused, last='and')}.")
    return replace(contents, target=target)
