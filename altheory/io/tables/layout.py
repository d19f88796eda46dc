"""Finding the table in a grid: its header, and the titles, comments and footers around it."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from altheory.core.errors import InputError, quoted
from altheory.io.tables.grid import Integers, RawCells, as_text
from altheory.io.tables.numbers import ParsedCells, parse
from altheory.io.tables.table import InputTable, positions_of

MAX_TITLE_ROWS = 100
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|avg|median|std|sd|stdev|min|max):?", re.IGNORECASE)
_UNIT = re.compile(r"[-:=+]*|%|[(\[].*[)\]]")

# Whether a table has a header, or a test of its first row. None leaves it to be found out.
Header = bool | Callable[[list[str]], bool] | None


def lay_out(grid: RawCells, header: Header = None, decimal: str | None = None) -> InputTable:
    numbers = parse(grid, decimal)
    rows: Integers = np.flatnonzero(grid.codes.any(axis=1))
    if not len(rows):
        raise InputError(f"{grid.source} is empty; save it again")
    is_number, is_word = numbers.is_number[grid.codes], numbers.is_word[grid.codes]
    later = rows[min(len(rows) // 2, MAX_TITLE_ROWS) :]
    numeric = is_number[later].sum(axis=0) > is_word[later].sum(axis=0)
    used = np.asarray(grid.codes[later].any(axis=0))
    counts, words = is_number[:, numeric].sum(axis=1), is_word[:, numeric].sum(axis=1)
    names = grid.names
    if names is None:
        top = None if header is False else _header(grid, rows, numeric, used, counts, words)
        start = top if top is not None else rows[np.argmax(counts[rows] > 0)]
        if callable(header):
            top = start if header(grid.texts(start)) else None
        elif top is None and (header or (header is None and _counts_columns(grid, numbers, rows[rows >= start]))):
            top = start
        rows = _skip(grid, rows, rows[rows < start], "above the table")
        if top is not None:
            names, rows = _names(grid, top, rows[1:]), rows[1:]
            rows = _skip(grid, rows, rows[(grid.codes[rows] == grid.codes[top]).all(axis=1)], "a repeated header")
            if len(rows) and not counts[rows[0]] and all(map(_UNIT.fullmatch, units := grid.texts(rows[0]))):
                names = [f"{name} %" if "%" in unit else name for name, unit in zip(names, units, strict=True)]
                rows = _skip(grid, rows, rows[:1], "units")
        _refuse_cut_off(grid, rows)
        if numeric.any():
            rows = _without_remarks(grid, numbers, rows, counts)
    if not len(rows):
        raise InputError(f"{grid.source} has no rows of data; save it again")
    return _table(grid, numbers, rows, names)


def _header(
    grid: RawCells,
    rows: Integers,
    numeric: NDArray[np.bool_],
    used: NDArray[np.bool_],
    counts: Integers,
    words: Integers,
) -> int | None:
    """The row above the data that has the most words over columns of numbers; of equals, the last."""
    rows = rows[:MAX_TITLE_ROWS]
    cover = (grid.codes[rows][:, used] > 0).sum(axis=1)
    if not numeric.any():
        top = rows[np.argmax(cover)]
        same = (grid.codes[rows] == grid.codes[top]) & (grid.codes[top] > 0)
        # Among words, a header is known by names that do not come again as values.
        return None if (same[(grid.codes[rows] != grid.codes[top]).any(axis=1)].sum(axis=0) > 1).any() else int(top)
    above = np.cumsum(2 * counts[rows] > numeric.sum()) == 0
    fits = above & (words[rows] > 0) & (2 * cover > used.sum())
    if not fits.any():
        return None
    candidates = zip(words[rows][fits], cover[fits], rows[fits], strict=True)
    named = [each for each in candidates if not all(map(_UNIT.fullmatch, grid.texts(each[2])))]
    return int(max(named)[2]) if named else None


def _counts_columns(grid: RawCells, numbers: ParsedCells, rows: Integers) -> bool:
    """Is the first row a header of rising whole numbers, such as label counts, unlike the rows below?"""
    first, below = numbers.values[grid.codes[rows[0]]], numbers.values[grid.codes[rows[1:200]]]
    filled = ~np.isnan(first)
    values, under = first[filled], below[:, filled]
    under = under[np.isfinite(under)]
    if len(values) < 2 or not len(under) or not np.isfinite(values).all():
        return False
    if (values % 1).any() or (np.diff(values) <= 0).any():
        return False
    corner = numbers.is_word[grid.codes[rows[0]]] | (np.arange(len(first)) < filled.argmax())
    return bool(
        (corner & ~np.isnan(below).all(axis=0)).any()
        or np.mean((under % 1 > 0) | (np.abs(under) <= 1)) > 0.75
        or under.max() <= 100 < values[-1]
        or (len(values) > 3 and np.ptp(np.diff(values)) == 0)
    )


def _names(grid: RawCells, top: int, rows: Integers) -> list[str]:
    names = grid.texts(top)
    names[0] = names[0].removeprefix("# ")
    if grid.separator is None or not len(rows):
        return names
    beyond = grid.codes[rows, grid.widths[top] :].any(axis=1)
    # R leaves out the name of its index column.
    if beyond.all() and len(names) == grid.widths[top] + 1 and len(np.unique(grid.codes[rows, 0])) == len(rows):
        return ["", *names[:-1]]
    for row in rows[beyond]:
        if not grid.texts(row)[0].startswith("# "):
            raise InputError(
                f"{grid.source}, {grid.place(row)}: {grid.widths[row]} cells where the header has "
                f"{grid.widths[top]}; put quotes round a value that holds the separator {grid.separator!r}"
            )
    return names


def _refuse_cut_off(grid: RawCells, rows: Integers) -> None:
    """Even a ragged matrix is refused if its last row alone is short, and has no line end."""
    if grid.open_end and len(rows) > 1 and not grid.texts(rows[-1])[0].startswith(("# ", "```")):
        width, usual = grid.widths[rows[-1]], grid.widths[rows[:-1]]
        if width < usual.min() == usual.max():
            raise InputError(
                f"{grid.source}, {grid.place(rows[-1])}: the file is cut off in this row, after {width} of "
                f"{usual[0]} cells; complete or remove the row"
            )


def _without_remarks(grid: RawCells, numbers: ParsedCells, rows: Integers, counts: Integers) -> Integers:
    # A name may start with #, so a comment is known by having no numbers as well.
    comments = [row for row in rows[counts[rows] == 0] if grid.texts(row)[0].startswith("#")]
    rows = _skip(grid, rows, np.array(comments, int), "a comment")
    end = len(rows)
    while end > 1:
        first = grid.codes[rows[end - 1], 0]
        lone = SUMMARY.fullmatch(as_text(grid.cells[first])) and (grid.codes[rows, 0] == first).sum() == 1
        if not lone and (counts[rows[end - 1]] or not numbers.is_word[grid.codes[rows[end - 1]]].any()):
            break
        end -= 1
    return _skip(grid, rows, rows[end:], "below the table")


def _skip(grid: RawCells, rows: Integers, skipped: Integers, why: str) -> Integers:
    if not len(skipped):
        return rows
    more = f" and {len(skipped) - 1:,} more, to {grid.place(skipped[-1])}" if len(skipped) > 1 else ""
    text = quoted(" ".join(filter(None, grid.texts(skipped[0]))), 60)
    grid.notes.append(f"{grid.source}: left out {grid.place(skipped[0])}{more} ({why}): {text}.")
    return rows[~np.isin(rows, skipped)]


def _table(grid: RawCells, numbers: ParsedCells, rows: Integers, names: list[str] | None) -> InputTable:
    codes = grid.codes[rows]
    headings = [" ".join(name.split()) for name in names] if names else [""] * codes.shape[1]
    kept = codes.any(axis=0) | np.array([bool(name) for name in headings])
    if names is None:  # Between others, an empty column still counts as a step of a matrix.
        kept[: np.flatnonzero(kept)[-1]] = True
    body = replace(grid, codes=codes, lines=grid.lines[rows], widths=grid.widths[rows], names=names and headings)
    blank = ~grid.codes.any(axis=1) & (grid.widths >= grid.widths[rows].max())
    body.blank_lines = [*grid.blank_lines, *grid.lines[blank].tolist()]
    return InputTable(body, numbers, {name: at for name, at in positions_of(headings).items() if kept[at]})
