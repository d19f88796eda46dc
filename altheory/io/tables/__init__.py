"""Tables as people save them. Nothing is guessed or dropped without a note."""

from pathlib import Path

import numpy as np
import pandas as pd

from altheory.core.errors import InputError
from altheory.io.tables.delimited import from_text
from altheory.io.tables.grid import RawCells
from altheory.io.tables.layout import lay_out
from altheory.io.tables.nested import from_json
from altheory.io.tables.table import InputTable, plain_name, spelling
from altheory.io.tables.text import read_bytes, read_text, suffix_of
from altheory.io.tables.typed import from_array, from_frame, from_npy, from_xlsx, parquet_frame

__all__ = ["SUFFIXES", "InputTable", "Source", "plain_name", "read_cells", "read_table", "spelling"]

# Of the files in a folder that are taken for tables.
SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".json",
    ".jsonl",
    ".ndjson",
    ".xlsx",
    ".xlsm",
    ".parquet",
    ".pq",
    ".npy",
    ".gz",
)

Source = str | Path | pd.DataFrame | np.ndarray


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    ragged: bool = False,
) -> InputTable:
    """Read delimited text, JSON, JSON Lines, xlsx, Parquet, ``.npy``, a DataFrame or an array.

    Whether it has a ``header``, its ``decimal`` mark and its ``sheet`` are found out unless they are given.
    Rows may be shorter than the others only if the table is ``ragged``.
    """
    table = lay_out(read_cells(source, sheet), header, decimal)
    if not ragged:
        table.require_whole_rows()
    return table


def read_cells(source: Source, sheet: str | None = None) -> RawCells:
    if isinstance(source, pd.DataFrame):
        return from_frame(source, "the table")
    if isinstance(source, np.ndarray):
        return from_array(source, "the array")
    if not isinstance(source, str | Path):
        raise InputError(f"a table is a path, a DataFrame or an array, not {type(source).__name__}")
    name, path = str(source), Path(source)
    match suffix_of(path):
        case ".npy":
            return from_npy(read_bytes(path), name)
        case ".parquet" | ".pq":
            return from_frame(parquet_frame(read_bytes(path), name), name)
        case ".xlsx" | ".xlsm":
            return from_xlsx(read_bytes(path), name, sheet)
        case ".json" | ".jsonl" | ".ndjson":
            return from_json(read_text(path), name)
    text = read_text(path)
    return (from_json if text.startswith("{") else from_text)(text, name)  # a log of JSON lines has any name
