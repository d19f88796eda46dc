"""Cells as numbers, with either decimal mark, thousands separators and percent signs."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from altheory.core.errors import InputError
from altheory.io.tables.grid import CellValue, RawCells

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "null", "none", "-", "--", "–", "—", "?"})
PLUS_MINUS = re.compile(r"\s*(?:±|\+/?-)\s*(?=[\d.,]+(?:e-?\d+)? ?%?$)")
# One decimal mark is the file's if it shows this many times as often as the other.
_DOMINANCE = 10


def _pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d*"
    return re.compile(rf"([+-]?(?:{whole}))(?:[{point}](\d*))?([eE][+-]?\d+)?", re.ASCII)


_WITH_POINT, _WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


@dataclass(frozen=True)
class ParsedCells:
    """For each distinct cell of a grid. An ``ambiguous`` one, such as 1,234, is a number of unknown value."""

    values: NDArray[np.float64]
    missing: NDArray[np.bool_]
    ambiguous: NDArray[np.bool_]
    percent: NDArray[np.bool_]

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values) | self.ambiguous

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        return ~self.is_number & ~self.missing


def is_number(cell: CellValue) -> bool:
    return not all(map(math.isnan, _readings(cell)))


def parse(grid: RawCells, decimal: str | None) -> ParsedCells:
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is '.' or ',', not {decimal!r}")
    point, comma = np.fromiter(map(_readings, grid.cells), np.dtype((float, 2)), len(grid.cells)).T
    only_point, only_comma = np.isnan(comma) & ~np.isnan(point), np.isnan(point) & ~np.isnan(comma)
    either = ~np.isnan(point) & ~np.isnan(comma) & (point != comma)
    uses = np.bincount(grid.codes.ravel(), minlength=len(point))
    decimal = decimal or _decimal_mark(int(uses[only_point].sum()), int(uses[only_comma].sum()))
    values = np.where(only_comma | (either & (decimal == ",")), comma, point)
    if decimal == "," and (only_comma | either).any():
        grid.notes.append(f"{grid.source} was read with decimal commas.")
    ambiguous, missing = np.zeros((2, len(values)), bool)
    if decimal is None:
        # 1.234 is in doubt only among decimal commas, or where semicolons suggest them.
        doubt_points = only_comma.any() or grid.separator == ";"
        ambiguous[either] = [doubt_points or "," in str(grid.cells[code]) for code in np.flatnonzero(either).tolist()]
        values[ambiguous] = np.nan
    others = np.flatnonzero(np.isnan(values))
    missing[others] = [str(grid.cells[code]).lower() in MISSING for code in others.tolist()]
    percent = np.array([isinstance(cell, str) and cell.endswith("%") for cell in grid.cells])
    return ParsedCells(values, missing, ambiguous, percent & ~np.isnan(values))


def _decimal_mark(points: int, commas: int) -> str | None:
    return "." if points > _DOMINANCE * commas else "," if commas > _DOMINANCE * points else None


def _readings(cell: CellValue) -> tuple[float, float]:
    """The value if the decimal mark is a point, and if it is a comma. NaN where it is no number."""
    if not isinstance(cell, str):
        return cell, cell
    try:
        value = math.nan if "_" in cell else float(cell)
    except ValueError:
        text = unicodedata.normalize("NFKC", cell).replace("−", "-")
        scale, text = (100, text[:-1].rstrip()) if text.endswith("%") else (1, text)
        text = PLUS_MINUS.split(text)[0].removesuffix("%")
        return _read(_WITH_POINT, text) / scale, _read(_WITH_COMMA, text) / scale
    if "." not in cell:
        return value, value
    return value, _read(_WITH_COMMA, cell) if cell[-4:-3] == "." and cell[0] != "0" else math.nan


def _read(pattern: re.Pattern[str], text: str) -> float:
    match = pattern.fullmatch(text)
    if not match or not (match[1].strip("+-") or match[2]):
        return math.nan
    return float(f"{re.sub(r'[^-0-9]', '', match[1])}.{match[2] or 0}{match[3] or ''}")
