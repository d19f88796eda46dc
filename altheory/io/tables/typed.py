"""Formats whose cells have types: DataFrames, arrays, ``.npy`` and Parquet files, and Excel workbooks."""

import io
import warnings
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from altheory.core.errors import InputError, quoted, unknown
from altheory.io.tables.grid import CellValue, RawCells, as_cell, as_text, check_size, from_rows
from altheory.io.tables.numbers import is_number
from altheory.io.tables.text import check_bytes, decoding

PICKLED = ", or holds pickled objects, which can run code, in place of numbers or strings"


def from_frame(frame: pd.DataFrame, source: str, *, named: bool = True) -> RawCells:
    check_size(source, *frame.shape)
    counts_rows = isinstance(frame.index, pd.RangeIndex) and frame.index.step == 1 and frame.index.start in (0, 1)
    if any(frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name and name not in frame.columns])
    elif frame.index.nlevels == 1 and not counts_rows:  # It may hold the names of runs, or label counts.
        frame = frame.reset_index(names="", allow_duplicates=True)
    cells: list[CellValue] = [""]
    codes = np.zeros(frame.shape, np.int32)
    for position, (name, column) in enumerate(frame.items()):
        try:
            found, distinct = pd.factorize(column)
        except TypeError:
            raise InputError(f"{source}: column {name!r} holds lists; give each value a row (explode)") from None
        if column.dtype.kind == "f" and (width := getattr(column.dtype, "itemsize", 8)) < 8:
            # By its shortest text, a narrow 0.1 stays 0.1.
            distinct = pd.Index(np.asarray(distinct, f"f{width}").astype(str).astype(float))
        values = [cell.strip() if isinstance(cell, str) else cell for cell in map(as_cell, distinct.tolist())]
        filled = np.array([*(value != "" for value in values), False])
        codes[:, position] = np.where(filled[found], found + len(cells), 0)
        cells += values
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else as_text(as_cell(name)) for name in frame]
    rows = np.arange(1, len(frame) + 1)
    return RawCells(source, "row", cells, codes, rows, np.full(len(frame), len(names)), names if named else None)


def from_array(array: np.ndarray, source: str) -> RawCells:
    if array.dtype.names:
        return from_frame(pd.DataFrame(array.ravel()), source)
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufUO":
        raise InputError(
            f"{source} has the shape {array.shape} and the type {array.dtype}; "
            "save each strategy as a matrix of numbers, runs by label counts"
        )
    check_size(source, len(array), array.size // max(len(array), 1))
    return from_frame(pd.DataFrame(array), source, named=False)


def from_npy(content: bytes, source: str) -> RawCells:
    with decoding(source, PICKLED):
        array = np.asarray(np.load(io.BytesIO(content), allow_pickle=False))
    return from_array(array, source)


def parquet_frame(content: bytes, source: str) -> pd.DataFrame:
    try:
        from pyarrow import BufferReader, parquet
    except ImportError:
        raise InputError(f"{source} is Parquet; to read it, run: pip install 'altheory[parquet]'") from None
    with decoding(source):
        file = parquet.ParquetFile(BufferReader(content))
        check_size(source, file.metadata.num_rows, file.metadata.num_columns)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_bytes(f"{source}, unpacked", sum(group.total_byte_size for group in groups))
        frame: pd.DataFrame = file.read(use_threads=False).to_pandas(use_threads=False)
    return frame


def from_xlsx(content: bytes, source: str, sheet: str | None) -> RawCells:
    import openpyxl

    with decoding(source, ", or locked"), warnings.catch_warnings(action="ignore"):
        archive = zipfile.ZipFile(file := io.BytesIO(content))
        check_bytes(f"{source}, unpacked", sum(member.file_size for member in archive.infolist()))
        # Only the slower mode sees merged cells.
        merged = any(b"<mergeCell " in archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        book = openpyxl.load_workbook(file, read_only=not merged, data_only=True, keep_links=False)
        if sheet is not None and sheet not in book.sheetnames:
            raise unknown("sheet", sheet, book.sheetnames)
        grids = {each.title: _from_sheet(each, source) for each in ([book[sheet]] if sheet else book.worksheets)}
    with_numbers = [name for name, grid in grids.items() if any(map(is_number, grid.cells))] or list(grids)
    tables = [name for name in with_numbers if min(grids[name].codes.any(axis=1).sum(), grids[name].codes.shape[1]) > 1]
    chosen, *others = tables or with_numbers
    if others:
        names = ", ".join(map(quoted, [chosen, *others]))
        raise InputError(f"{source} has tables on the sheets {names}; choose one with --sheet")
    grids[chosen].widths[~grids[chosen].codes.any(axis=1)] = 0  # In a sheet, an empty row is only spacing.
    if len(grids) > 1:
        grids[chosen].notes.append(f"{source}: only the sheet {quoted(chosen)} holds a table, and was read.")
    return grids[chosen]


def _from_sheet(sheet: Any, source: str) -> RawCells:
    """A percentage is read as it shows, and a cell that is merged down a column counts in each of its rows."""
    check_size(source, count := sheet.max_row or 0, sheet.max_column or 0)
    if sheet.parent.read_only:
        sheet.reset_dimensions()  # Some programs store wrong ones.
    errors = []

    def value(cell: Any) -> CellValue:
        if cell.data_type == "e":
            errors.append(cell.row)
            return ""
        is_percent = cell.data_type == "n" and cell.value is not None and cell.number_format.endswith("%")
        return f"{100 * cell.value:.15g}%" if is_percent else as_cell(cell.value)

    grid = from_rows(enumerate(([*map(value, row)] for row in sheet.rows), 1), source, "row", count)
    grid.widths[:] = grid.codes.shape[1]
    for each in () if sheet.parent.read_only else sheet.merged_cells.ranges:
        column = grid.codes[each.min_row - 1 : each.max_row, each.min_col - 1]
        column[:] = column[0]
    if errors:
        grid.notes.append(f"{source}: errors such as #N/A count as empty cells, from row {errors[0]}.")
    return grid
