"""A table that remembers where each of its cells came from."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from altheory.core.errors import InputError, quoted, unknown
from altheory.io.tables.grid import Integers, RawCells, as_text
from altheory.io.tables.numbers import PLUS_MINUS, ParsedCells, parse

_INDEX = re.compile(r"|index|idx|row|unnamed \d+( \d+)?")


class MissingColumnError(InputError):
    """The table is whole, but lacks a column that is needed, so it may be about something else."""


def plain_name(name: str) -> str:
    """Lower-case words: ``numLabels``, ``num_labels`` and ``Num. labels`` are all "num labels"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def spelling(word: str) -> str:
    """The same for words that differ only in case, spacing or a full stop."""
    return " ".join(unicodedata.normalize("NFKC", word).casefold().rstrip(".").split())


def positions_of(headings: list[str]) -> dict[str, int]:
    """A column with no heading is called "column 3", by its place in the file."""
    positions: dict[str, int] = {}
    for position, heading in enumerate(headings):
        name = " ".join(heading.split()) or f"column {position + 1}"
        positions[f"{name} (column {position + 1})" if name in positions else name] = position
    return positions


@dataclass(frozen=True)
class InputTable:
    """``notes`` say what was guessed or left out. Rows count from 0."""

    grid: RawCells
    parsed: ParsedCells
    positions: dict[str, int]

    @classmethod
    def of(cls, grid: RawCells, decimal: str | None = None) -> "InputTable":
        """Every row and column, as they are. ``layout`` is for a grid that has other things in it too."""
        return cls(grid, parse(grid, decimal), positions_of(grid.names or [""] * grid.codes.shape[1]))

    def __len__(self) -> int:
        return len(self.grid.lines)

    @property
    def source(self) -> str:
        return self.grid.source

    @property
    def notes(self) -> list[str]:
        return self.grid.notes

    @property
    def has_header(self) -> bool:
        return self.grid.names is not None

    @property
    def names(self) -> list[str]:
        return list(self.positions)

    @cached_property
    def index_columns(self) -> list[str]:
        """Those that only number the rows, as pandas and R write them."""
        first = [name for name, at in self.positions.items() if self.has_header and at < 2]
        unnamed = [name for name in first if _INDEX.fullmatch(plain_name(self.heading(name)))]
        return [name for name in unnamed if self.is_whole(name, gaps=False)]

    def heading(self, name: str) -> str:
        """As the file has it."""
        return self.grid.names[self.positions[name]].strip() if self.grid.names else ""

    def column(self, wanted: str | int) -> str:
        """The name of a column, given in any case or spacing, or as a number from 1."""
        text = str(wanted).strip()
        if text in self.positions:
            return text
        for name, position in self.positions.items():
            if text == str(position + 1) or plain_name(text) == (plain_name(name) or name):
                return name
        raise MissingColumnError(f"{self.source}: {unknown('column', text, self.names)}")

    def where(self, row: int) -> str:
        """Such as "runs.csv, line 12"."""
        return f"{self.source}, {self.grid.place(row)}"

    def text(self, row: int, name: str) -> str:
        return as_text(self.grid.cells[self.codes(name)[row]])

    def codes(self, name: str) -> Integers:
        return self.grid.codes[:, self.positions[name]]

    def cells(self, name: str, empty: str | None = None) -> NDArray[np.object_]:
        """As the file has them."""
        found, codes = pd.factorize(self.codes(name))
        return np.array([self.grid.cells[code] if code else empty for code in codes.tolist()], object)[found]

    def values(self, name: str) -> NDArray[np.float64]:
        """NaN for whatever is no number."""
        return self.parsed.values[self.codes(name)]

    def kinds(self, name: str) -> int:
        return len(pd.unique(self.codes(name)))

    def gaps(self, name: str) -> NDArray[np.bool_]:
        """Among words, "none" is a word."""
        missing = self.parsed.missing[codes := self.codes(name)]
        if missing.any() and self.parsed.is_word[codes].any():
            return missing & ~self.words(name).isin(["none", "None", "-"])
        return missing

    def is_whole(self, name: str, gaps: bool = True) -> bool:
        """No cell has a fraction."""
        known = np.isfinite(values := self.values(name))
        return bool((gaps or known.all()) and not (values[known] % 1).any())

    def is_numeric(self, name: str) -> bool:
        """More numbers than words. ``numbers`` then names the first word."""
        codes = self.codes(name)
        return bool(self.parsed.is_number[codes].sum() > self.parsed.is_word[codes].sum())

    def numbers(self, name: str) -> NDArray[np.float64]:
        """NaN for a gap. A word, or a number that could be read two ways, is refused with its place."""
        codes = self.codes(name)
        self.refuse(self.parsed.is_word[codes], name, "is not a number; correct or remove it")
        self.refuse(
            self.parsed.ambiguous[codes],
            name,
            "could hold a decimal mark or a thousands separator; give the decimal mark, as --decimal . or --decimal ,",
        )
        return self.parsed.values[codes]

    def deviations(self, name: str) -> NDArray[np.float64] | None:
        """The second numbers of cells such as 0.6 ± 0.01, if the column starts with one."""
        if not PLUS_MINUS.search(self.text(0, name)):
            return None
        seconds = pd.Series(self.cells(name)).astype(str).str.split(PLUS_MINUS).str[1]
        values = pd.to_numeric(seconds.str.replace(",", ".").str.rstrip(" %"), errors="coerce")
        return np.asarray(values.to_numpy(float) / np.where(self.parsed.percent[self.codes(name)], 100, 1))

    def words(self, name: str) -> "pd.Categorical[str]":
        """A column as names, in sorted order. 1 and 1.0 are one name, and an empty cell is ""."""
        found, codes = pd.factorize(self.codes(name))
        texts = [unicodedata.normalize("NFC", as_text(self.grid.cells[code])) for code in codes.tolist()]
        values = self.parsed.values[codes]
        if (np.abs(values) < 2**53).all() and not (values % 1).any():
            texts = [str(int(value)) for value in values]
        in_order = sorted(set(texts), key=lambda text: (len(text) if text.isdigit() else np.inf, text))
        return pd.Categorical(texts, categories=in_order)[found]

    def refuse(self, faulty: NDArray[np.bool_], name: str, fault: str) -> None:
        """Raise for the first faulty row, if there is one, with its place and its text."""
        if faulty.any():
            row = int(faulty.argmax())
            column = name if name == f"column {self.positions[name] + 1}" else f"column {quoted(name)}"
            text = self.text(row, name)
            raise InputError(f"{self.where(row)}, {column}: {quoted(text) if text else 'the empty cell'} {fault}")

    def require_whole_rows(self) -> None:
        """In delimited text, a row that stops short of a column that most rows fill has lost cells."""
        if self.grid.separator is None:
            return
        needed = np.flatnonzero((self.grid.codes > 0).mean(axis=0) >= 0.5).max(initial=-1) + 1
        if (short := self.grid.widths < needed).any():
            row = int(short.argmax())
            raise InputError(
                f"{self.where(row)}: the row is cut off after {self.grid.widths[row]} of {needed} cells; "
                "complete or remove it"
            )
