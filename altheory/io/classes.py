"""A table of labels, with a row for each hypothesis, and the masses of its points."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from altheory.core.arrays import Flags, Floats
from altheory.core.errors import InputError, listed, quoted, unknown
from altheory.io.tables import InputTable, plain_name, read_cells
from altheory.io.tables.grid import RawCells, as_cell, as_text, from_rows
from altheory.io.tables.layout import Header, lay_out
from altheory.io.tables.numbers import is_number

MAX_BYTES = 16_000_000
MAX_CELLS = 2_000_000
# Lighter points would be lost in the rounding of distances.
LEAST_SHARE = 1e-8
LABELS = (-1, 0, 1)
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "+": 1, "-": -1}
_NAME_COLUMNS = {"", "h", "hypothesis", "id", "index", "name", "row", "unnamed 0", "point", "points"}


class Labels(NamedTuple):
    """With ``notes`` on what was left out, and the names of the ``points`` if the header gives them."""

    table: Flags
    notes: list[str]
    points: list[str]


def read_labels(source: object, header: bool | None = None, points_in: str | None = None) -> Labels:
    """From a file, a DataFrame, an array or lists."""
    if points_in not in (None, "rows", "columns"):
        raise unknown("points-in", str(points_in), ("rows", "columns"))
    grid = _cells(source, "the class")
    if "-" in grid.cells and "+" not in grid.cells:
        row = int((grid.codes == grid.cells.index("-")).any(axis=1).argmax())
        raise InputError(f"{grid.source}, {grid.place(row)}: '-' is a bare sign; write every label in the same way")
    grid.cells = [_WORDS.get(as_text(cell).lower(), cell) for cell in grid.cells]
    table = _laid_out(source, grid, partial(_names_points, grid.source) if header is None else header)
    keys = [name for name in table.names if _names_rows(table, name)][:1]
    columns = _without_names(table, keys)
    values = np.column_stack([table.numbers(name) for name in columns])
    # "01" is a row that has lost its separators.
    is_joined = np.array([bool(re.match(r"0\d", as_text(cell))) for cell in grid.cells])
    values[is_joined[np.column_stack([table.codes(name) for name in columns])]] = np.nan
    advice = "use 0 and 1, or -1 and +1, one in each cell, and name the columns with words or not at all"
    _refuse(table, columns, ~np.isin(values, LABELS), f"is not a label; {advice}")
    rarer = min(values == -1, values == 0, key=np.count_nonzero)
    _refuse(table, columns, rarer, "makes a third label, as the class has -1 and 0; use 0 and 1, or -1 and +1")
    if points_in == "rows":
        return Labels(values.T > 0, table.notes, [table.text(row, key) for key in keys for row in range(len(table))])
    points = columns if table.has_header else []
    is_turned = points and (
        all(re.fullmatch(r"(h|hypothesis)[ _]?\d+", each.lower()) for each in points)
        or plain_name(table.names[0]) in ("point", "points")
    )
    # JSON's keys could as well name the hypotheses.
    if not points_in and (is_turned or (grid.unit == "record" and grid.names)):
        raise InputError(
            f"{table.source}: {listed(points, 3)} may be hypotheses or points; pass --points-in rows for "
            f"{len(points):,} hypotheses on {len(table):,} points, or --points-in columns for the reverse"
        )
    return Labels(values > 0, table.notes, points)


def read_masses(source: object, points: int, names: Sequence[str] = ()) -> tuple[Floats, list[str]]:
    """One row or one column of positive numbers, scaled to sum to 1, in the order of the points and their ``names``."""
    grid = _cells(source, "mass", flat=True)
    table = _laid_out(source, grid, partial(_heads_masses, np.count_nonzero(grid.codes.any(axis=1)) != points))
    keys = [] if len(table) == 1 or len(table.names) != 2 else [min(table.names, key=table.is_numeric)]
    columns = _without_names(table, keys)
    values = np.column_stack([table.numbers(name) for name in columns])
    if min(values.shape) > 1 or values.size != points:
        raise InputError(
            f"{table.source} has {values.shape[0]} by {values.shape[1]} values, and the class has {points} points;"
            " give one row or one column, with a mass for each point"
            + "".join(f". {each[:-1]}" for each in table.notes)
        )
    _refuse(table, columns, ~np.isfinite(values), "is not a plain number; write a mass such as 0.25 or 3")
    _refuse(table, columns, values < 0, "is negative; a mass is above 0")
    _refuse(table, columns, values == 0, "is no mass; give one above 0, or take that point out of the class")
    shares = values / values.max()
    shares /= shares.sum()
    _refuse(table, columns, shares < LEAST_SHARE, f"is below the limit of {LEAST_SHARE:g} of the total; raise it")
    own = [table.text(row, key) for key in keys for row in range(len(table))] or (columns if table.has_header else [])
    order = _order(table.source, own, names) if len(own) == points else list(range(points))
    if order != sorted(order):
        table.notes.append(f"{table.source}: the masses were put in the order of the points that they name.")
    return shares.ravel()[order], table.notes


def _order(source: str, own: list[str], names: Sequence[str]) -> list[int]:
    """Where each point's mass is: by name, or else by number. Names that the class knows nothing of give no order."""
    size = len(own)
    for wanted in (names, [str(each) for each in range(size)], [str(each + 1) for each in range(size)]):
        if len(set(wanted)) == size and set(wanted) == set(own):
            return [own.index(each) for each in wanted]
    if set(own) & set(names) and (lacking := [each for each in names if each not in own]):
        raise InputError(
            f"{source} names some points of the class, but not {quoted(lacking[0])}; use the same names, or none"
        )
    return list(range(size))


def _laid_out(source: object, grid: RawCells, header: Header) -> InputTable:
    """Only a file can have titles and a header among its rows, so in memory every row and column counts."""
    return lay_out(grid, header) if isinstance(source, str | os.PathLike) else InputTable.of(grid, ".")


def _names_points(source: str, first: list[str]) -> bool:
    """A first hypothesis may rise as a header of numbers does, or hold one slip, but it cannot hold two."""
    first = first[: max(at for at, each in enumerate(first) if each) + 1]
    if first == ["0", "1"]:
        raise InputError(
            f"{source}: the first row, 0 and 1, may be the header that pandas writes or a hypothesis; "
            "pass --header or --no-header"
        )
    others = [each for each in first if not re.fullmatch(r"[-+]?[01]([.,]0*)?(e[-+]0+)?", each)]
    return len(others) > 1 and (len(set(first)) == len(first) or not any(map(is_number, first)))


def _heads_masses(has_spare_row: bool, first: list[str]) -> bool:
    """Words, or pandas' header, which starts with 0."""
    numbers = [*filter(is_number, first)]
    return not numbers or (has_spare_row and numbers == [*map(str, range(len(numbers)))])


def _names_rows(table: InputTable, name: str) -> bool:
    """A column at either side that holds words; or the first, if it is headed as an index or counts past 1."""
    at, codes, values = table.names.index(name), table.codes(name), table.values(name)
    if at in (0, len(table.names) - 1) and table.parsed.is_word[codes].all() and (len(table) > 1 or table.has_header):
        return True
    is_headed = table.has_header and plain_name(table.heading(name)) in _NAME_COLUMNS
    counts = len(values) > 3 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    return at == 0 and bool(counts or (is_headed and (len(set(codes)) == len(codes) or values.max() > 1)))


def _without_names(table: InputTable, keys: list[str]) -> list[str]:
    if keys and len(table.names) > 1:
        table.notes.append(f"{table.source}: left out {quoted(keys[0])}, which names the rows.")
    return [name for name in table.names if name not in keys] or table.names


def _refuse(table: InputTable, columns: list[str], faulty: Flags, fault: str) -> None:
    if faulty.any():
        column = faulty.nonzero()[1][0]
        table.refuse(faulty[:, column], columns[column], fault)


def _cells(source: object, name: str, flat: bool = False) -> RawCells:
    if isinstance(source, str | os.PathLike):
        if os.path.isfile(source) and Path(source).stat().st_size > MAX_BYTES:  # noqa: PTH113
            raise InputError(f"{source} is past the limit of {MAX_BYTES / 1e6:.0f} MB; use fewer rows")
        grid = read_cells(Path(source))
        _check_cells(grid.source, grid.codes.size)
        return grid
    given: Any = pd.Series(source) if flat and isinstance(source, dict) else source
    header: Any = getattr(given, "columns", None)
    if flat and isinstance(given, pd.Series | pd.DataFrame) and given.size == len(given):
        header, given = given.index, np.ravel(given)
    if isinstance(given, pd.DataFrame | np.ndarray):
        _check_cells(name, given.size)
        given = np.asarray(given).tolist()
    rows: list[Any] = list(given) if isinstance(given, list | tuple | range) else []
    if flat and rows and not any(map(_is_row, rows)):
        rows = [rows]
    if not rows or not all(map(_is_row, rows)):
        raise InputError(f"{name} must be a file, or {'a list of numbers' if flat else 'a table with rows of labels'}")
    grid = from_rows(enumerate(([as_cell(cell) for cell in row] for row in rows), 1), name, "row", len(rows))
    if not grid.codes.size:
        raise InputError(f"{name} is empty; give it a row of numbers")
    is_named = header is not None and header.is_unique
    return replace(grid, names=[as_text(as_cell(each)) for each in header] if is_named else None)


def _is_row(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | dict | set)


def _check_cells(source: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{source}: {cells:,} cells are past the limit of {MAX_CELLS:,}; use a smaller class")
