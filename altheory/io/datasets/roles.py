"""Which column is the target, the split, a group or a feature. Where that is in doubt, the user is asked."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from altheory.core.arrays import Flags, Integers, is_sparse
from altheory.core.errors import InputError, listed, quoted
from altheory.io.datasets import leaks
from altheory.io.datasets.data import Matrix
from altheory.io.datasets.prose import is_prose
from altheory.io.tables import InputTable, plain_name

USUAL_TARGETS = ("label", "labels", "class", "target", "y")
MAX_GRADES = 10
# An id that differs in fewer rows than this share is a subject's, not a key with a slip.
KEY_SHARE = 0.99
_LIKE_A_TARGET = re.compile(r"(.* )?(label|target) ?\d*|outcome|response|diagnosis|survived|species")
_TRAIN, _TEST = {"train", "training", "pool"}, {"test", "testing", "holdout"}
_VALIDATION = {"val", "valid", "validation", "dev", "eval"}
_YES, _NO = {"1", "true", "yes"}, {"0", "false", "no"}


@dataclass(frozen=True)
class Choices:
    """What the user says of a file. ``amounts`` is whether the target is for regression; None leaves that to it."""

    target: str | None = None
    classes: Sequence[object] = ()
    ignore: Sequence[str] = ()
    text: Sequence[str] = ()
    drop_missing: bool = False
    decimal: str | None = None
    sheet: str | None = None
    group: Sequence[str] = ()
    split: str | None = None
    feature: Sequence[str] = ()
    keep_copies: bool = False
    header: bool | None = None
    amounts: bool | None = None


@dataclass(frozen=True)
class DataFile:
    """A table, and a ``matrix`` of more features for its rows, with ``titles`` if its columns have any.

    The format may mark a target, nominal columns, and ``spare`` ones that are features only on request.
    """

    table: InputTable
    matrix: Matrix | None = None
    target: str | None = None
    nominal: Sequence[str] = ()
    titles: Sequence[str] = ()
    spare: Sequence[str] = ()

    def title(self, place: int) -> str:
        return self.titles[place] if self.titles else f"column {place + 1}"

    def place(self, name: str) -> int | None:
        """Of a column of the matrix, by its title or its number from 1."""
        if self.matrix is None or self.titles:
            return self.titles.index(name) if name in self.titles else None
        number = str(name).removeprefix("column ")
        return int(number) - 1 if number.isdecimal() and 0 < int(number) <= self.matrix.shape[1] else None

    def column(self, wanted: str) -> str:
        """The name of a column of the matrix or the table."""
        return self.table.column(wanted) if (place := self.place(wanted)) is None else self.title(place)

    def holds_numbers(self, name: str) -> bool:
        """A rare word among numbers is a slip. A common one among a few, as in 2, 3, 4 and "5more", is a category."""
        table = self.table
        graded = table.parsed.is_word[table.codes(name)].mean() >= 0.1 and table.kinds(name) <= MAX_GRADES
        return table.is_numeric(name) and not graded

    def values(self, name: str) -> Matrix:
        """A column as floats or, of words, as integers."""
        if self.matrix is not None and name not in self.table.positions:
            column = self.matrix[:, [self.place(name)]]
            return (column.toarray() if is_sparse(column) else column).ravel()
        return self.table.values(name) if self.holds_numbers(name) else self.table.words(name).codes

    def names_in(self, name: str) -> Integers:
        """A number for each value."""
        return self.table.words(name).codes if name in self.table.positions else pd.factorize(self.values(name))[0]

    def without(self, names: Sequence[str]) -> "DataFile":
        """Less those of these columns that are in the matrix."""
        if self.matrix is None or not (places := [at for at in map(self.place, names) if at is not None]):
            return self
        rest = np.delete(np.arange(self.matrix.shape[1]), places)
        return replace(self, matrix=self.matrix[:, rest] if len(rest) else None)


@dataclass
class DataRoles:
    """``kept`` are features whatever they look like, and ``left_out`` says why others are not."""

    target: str
    split: str | None
    groups: list[str]
    kept: list[str]
    ignored: list[str]
    features: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)


def flag(name: str, *columns: str) -> str:
    return f"--{name} {shlex.quote(','.join(re.sub(r'^column (?=[0-9]+$)', '', each) for each in columns))}"


def roles_of(contents: DataFile, choices: Choices) -> DataRoles:
    table = contents.table
    split = choices.split and table.column(choices.split)
    groups, ignored, kept = (
        [*map(contents.column, names)] for names in (choices.group, choices.ignore, [*choices.feature, *choices.text])
    )
    others = [*groups, *ignored, *([split] if split else [])]
    roles = DataRoles(_target(contents, choices.target, [*kept, *others]), split, groups, kept, ignored)
    if twice := [name for name in (*groups, split) if name == roles.target] or [*set(kept) & set(others)]:
        raise InputError(f"{table.source}: the column {quoted(str(twice[0]))} is given two roles; remove one flag")
    for name in sorted(set(table.names) - {roles.target, *others}):
        if name not in kept and (reason := _reason_to_leave_out(table, name)):
            roles.left_out[name] = reason
        elif name in kept or name not in contents.spare:
            roles.features.append(name)
    return roles


def _reason_to_leave_out(table: InputTable, name: str) -> str:
    where = f"{table.source}: the column {quoted(name)}"
    if name in table.index_columns:
        return leaks.ROW_NUMBER
    if (kinds := table.kinds(name)) <= MAX_GRADES and _sides(table, name):
        raise InputError(
            f"{where} looks like a fixed split; test on its test rows with {flag('split', name)}, or split anew "
            f"with {flag('ignore', name)} or {flag('feature', name)}"
        )
    if leaks.is_named_like_id(table, name) and kinds > 1 and not _holds_prose(table, name):
        if leaks.distinct_share(table, name) < KEY_SHARE:
            raise InputError(
                f"{where} is named like an id, and repeats: {kinds:,} values in {len(table):,} rows. Keep each one's "
                f"rows on one side of the split with {flag('group', name)}, or split them at random with "
                f"{flag('feature', name)} or {flag('ignore', name)}"
            )
        return leaks.KEY
    return leaks.KEY if leaks.is_key(table, name) and not _holds_prose(table, name) else ""


def _holds_prose(table: InputTable, name: str) -> bool:
    return not table.is_numeric(name) and is_prose(table.words(name).categories[:200].tolist())


def _sides(table: InputTable, name: str) -> tuple[set[str], set[str]] | None:
    """The values that mean the pool, and the test rows, if this column is a split."""
    found = {each.casefold() for each in table.words(name).categories} - {""}
    if found & _TRAIN and found - _TRAIN and found <= _TRAIN | _TEST | _VALIDATION:
        return _TRAIN, _TEST if found & _TEST else _VALIDATION
    side = plain_name(name).removeprefix("is ").removesuffix(" set")
    if side in _TRAIN | _TEST and side != "pool" and found & _YES and found & _NO and found <= _YES | _NO:
        return (_YES, _NO) if side in _TRAIN else (_NO, _YES)
    return None


def fixed_split(table: InputTable, name: str) -> tuple[Flags, Flags]:
    """The rows of the pool, and the test rows. Validation rows are the test rows only if there are no others."""
    words = table.words(name)
    if not (sides := _sides(table, name)):
        raise InputError(
            f"{table.source}: the column {quoted(name)} holds {listed(list(words.categories), last='and')}; "
            "--split needs the values train and test. To keep equal values together, use --group"
        )
    pool, test = (np.array([each.casefold() in side for each in words.categories])[words.codes] for side in sides)
    return pool, test


def _target(contents: DataFile, given: str | None, taken: list[str]) -> str:
    table = contents.table
    if given is not None:
        return table.names[-1] if given == "last" and given not in table.names else table.column(given)
    names = [name for name in table.names if name not in taken]
    found = [name for name in names if plain_name(name) in USUAL_TARGETS]
    if len(found) == 1:
        found += [name for name in names if name != found[0] and _is_rival(contents, found[0], name)]
    elif not found and contents.target is not None:
        found = [table.column(contents.target)]
    elif not found and len(short := [name for name in names if not _holds_prose(table, name)]) == 1 < len(table.names):
        found = short
    if len(found) != 1:
        raise InputError(
            f"{table.source}: say which column holds the labels, with --target: "
            f"{listed(found or table.names, last='or')}" + ("" if found else ". --target last takes the last")
        )
    return found[0]


def _is_rival(contents: DataFile, usual: str, name: str) -> bool:
    """Whether this column could as well be the target as the one with the usual name."""
    table = contents.table
    # An ARFF file's last attribute is usually its class. A "class" amid the columns may be a feature, and a "y"
    # with many values a coordinate.
    is_last = name == table.names[-1] and usual != table.names[0]
    if plain_name(usual) == "y":
        is_doubtful = not _is_graded(table, usual) and (is_last or "x" in map(plain_name, table.names))
    else:
        is_doubtful = plain_name(usual) == "class" and is_last
    could_be = (
        (name == contents.target and name in contents.nominal)
        or _LIKE_A_TARGET.fullmatch(plain_name(name))
        or (is_doubtful and _is_graded(table, name) and not _sides(table, name) and not leaks.is_key(table, name))
    )
    return bool(could_be) and not leaks.copies_target(table.words(name).codes, table.words(usual).codes)


def _is_graded(table: InputTable, name: str) -> bool:
    return 1 < table.kinds(name) <= MAX_GRADES or not table.is_numeric(name)


def require_clear_header(table: InputTable) -> None:
    """Words above words, or numbers above numbers, may be the names of the columns or the first row."""
    names = [name for name in table.grid.names or [] if name]
    if any(map(table.is_numeric, table.names)):
        in_doubt = bool(names) and all(map(str.isdecimal, names)) and set(np.diff([*map(int, names)])) != {1}
    elif table.has_header:
        in_doubt = any(name in table.words(name).categories for name in table.names)
    else:
        in_doubt = not any(_holds_prose(table, name) for name in table.names)
    if in_doubt:
        first = names or table.grid.texts(0)
        raise InputError(
            f"{table.source}: the first row ({listed(first, 4)}) could be the names of the columns or a row of data; "
            "say which, with --header or --no-header"
        )
