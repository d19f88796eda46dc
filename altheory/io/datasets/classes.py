"""Which values of the target make which class."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

import numpy as np

from altheory.core.errors import InputError, listed, quoted, unknown
from altheory.io.tables import InputTable, spelling

MAX_CLASSES = 1_000
LEAST_OF_A_CLASS = 5


def class_groups(table: InputTable, target: str, known: list[str], chosen: Sequence[object]) -> list[list[str]]:
    """Every class, or those chosen, or one against the rest. A chosen class may be several, joined by "+"."""
    where = f"{table.source}: the column {quoted(target)}"
    if len(known) < 2:
        found = f"the single class {quoted(known[0])}" if known else "no labels"
        raise InputError(f"{where} has {found}; a comparison needs two classes")
    if not chosen:
        if example := _set_of_tags(known):
            raise InputError(
                f"{where} holds sets of tags, such as {quoted(example)}, and multi-label data is not supported; "
                "make a column for one tag or, if each set is a class, name them in --classes"
            )
        if len(known) > MAX_CLASSES:
            raise InputError(f"{where} has {len(known):,} classes, and the limit is {MAX_CLASSES:,}; use --classes")
        return _spelt_alike(where, known)
    groups = [_members(where, str(side).strip(), known) for side in chosen]
    if len(groups) == 1:
        groups.append([name for name in known if name not in groups[0]])
    if not groups[1] or sum(len(set(group)) for group in groups) > len(set().union(*groups)):
        raise InputError("--classes takes two different classes or more, as A,B, or groups of them, as A+B,C+D")
    return groups


def holds_amounts(table: InputTable, target: str, wanted: bool | None) -> bool:
    """``wanted`` is what the metric or the model says. If they do not, a few whole numbers are classes."""
    where, is_continuous = f"{table.source}: the column {quoted(target)}", _is_continuous(table, target)
    if wanted and not table.is_numeric(target):
        raise InputError(f"{where} holds words, and the metric or the model is for regression; choose one for classes")
    if wanted is False and is_continuous:
        raise InputError(
            f"{where} holds amounts, and the metric or the model is for classes; use --metric rmse and a regressor "
            "such as --model ridge, or name a column of classes with --target"
        )
    return is_continuous if wanted is None else wanted


def _spelt_alike(where: str, known: list[str]) -> list[list[str]]:
    """Yes and yes are one class. Cat and cat may be one, and AA and Aa two. Single letters differ by their case."""
    groups: dict[str, list[str]] = {}
    for name in known:
        groups.setdefault(spelling(name) if len(name) > 1 else name, []).append(name)
    if len(groups) == 1:
        return [[name] for name in known]
    if any(len(names) > 1 and word not in ("yes", "no", "true", "false") for word, names in groups.items()):
        alike, together = max(groups.values(), key=len), ",".join("+".join(each) for each in groups.values())
        raise InputError(
            f"{where} has {listed(alike, last='and')}, which may be one class; join such names with "
            f"--classes {shlex.quote(together)}, or keep them apart with --classes {shlex.quote(','.join(known))}"
        )
    return [*groups.values()]


def _set_of_tags(known: list[str]) -> str | None:
    """A value of several tags that all occur in other values too, where values differ in their number of tags."""
    tags = {name: {tag.strip(" '\"") for tag in re.split(r"[|;,]", name.strip("[]{}()"))} for name in known}
    uses = Counter(tag for each in tags.values() for tag in each)
    mixed = [name for name, each in tags.items() if len(each) > 1 and all(uses[tag] > 1 for tag in each)]
    return mixed[0] if mixed and len({len(each) for each in tags.values()}) > 1 else None


def _is_continuous(table: InputTable, target: str) -> bool:
    """Many fractions, or many whole numbers of which a good part are too rare to be classes."""
    values = table.values(target)
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) <= 10 or not table.is_numeric(target):
        return False
    return bool((distinct % 1).any() or np.mean(counts < LEAST_OF_A_CLASS) > 0.25)


def _members(where: str, side: str, known: list[str]) -> list[str]:
    members = []
    for name in [side] if side in known or side.startswith("+") else map(str.strip, side.split("+")):
        spellings = [each for each in (name, name.removeprefix("+").removesuffix(".0")) if each in known]
        if not spellings:
            raise InputError(f"{where}: {unknown('class', name, known)}")
        members.append(spellings[0])
    return members
