"""The columns of a table as features and labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from altheory.core.arrays import Flags, Integers, is_sparse
from altheory.core.errors import InputError, listed, quoted
from altheory.io.datasets import leaks
from altheory.io.datasets.classes import LEAST_OF_A_CLASS, class_groups, holds_amounts
from altheory.io.datasets.data import Data, Matrix, check_size, in_order
from altheory.io.datasets.prose import count_words, is_prose
from altheory.io.datasets.roles import Choices, DataFile, DataRoles, fixed_split, flag, roles_of
from altheory.io.tables import spelling

MAX_CATEGORIES = 50
LEAST_ROWS = 10
LARGEST = 1e100
# So many features are enough to show whether a subject's rows are alike.
MOST_COMPARED = 50


def labelled(contents: DataFile, choices: Choices) -> Data:
    table, roles, notes = contents.table, roles_of(contents, choices), list(contents.table.notes)
    check_size(table.source, len(table), len(roles.features))
    if roles.ignored:
        notes.append(f"Not used as features: {listed(roles.ignored, last='and')}.")
    labels, names, keep = _labels(contents, roles.target, choices)
    if not keep.all():
        notes.append(f"{(~keep).sum():,} rows of other classes are left out.")
    pool, test = fixed_split(table, roles.split) if roles.split else (keep, ~keep)
    if (neither := keep & ~pool & ~test).any():
        notes.append(f"{neither.sum():,} rows that are neither for training nor for testing are left out.")
    keep = keep & ~neither
    suspects = _leave_out_leaks(contents, roles, choices, labels, keep & ~_gaps(contents, roles.target, choices))
    usable = contents.without([*roles.left_out, *roles.groups, *roles.ignored])
    keep = _complete_rows(usable, roles, choices, keep, notes)
    summary = _sizes(table.source, labels[keep], names)
    blocks, sources, word_counts = _features(usable, roles, choices, keep, notes)
    points = blocks[0] if len(blocks) == 1 else np.hstack([np.empty((keep.sum(), 0)), *blocks])
    data = in_order(table.source, points, word_counts, labels[keep], names)
    if not data.width:
        remedy = (
            f"keep one that was left out, as with {flag('feature', next(iter(roles.left_out)))}"
            if roles.left_out
            else "add the features"
        )
        raise InputError(f"{table.source} has no column to predict {quoted(roles.target)} from; {remedy}")
    notes.append(f"The column {quoted(roles.target)} is predicted from {data.width:,} features: {summary}.")
    data = replace(data, left_out=tuple(roles.left_out.items()))
    keys = [contents.names_in(name)[keep] for name in roles.groups]
    if roles.split:
        notes.append(
            f"The split is that of the column {quoted(roles.split)}, so trials differ only in the pool's order."
        )
        return replace(data, held_out=_held_out(table.source, test[keep], keys), notes=(*notes,))
    _refuse_subjects(contents, roles, suspects, labels, np.flatnonzero(keep)[_independent_rows(data.ranks, keys)])
    if keys:
        notes.append(f"Rows with the same {listed(roles.groups, last='or')} stay on one side of the split.")
    if not choices.keep_copies and leaks.has_far_more_copies_than_chance(data.ranks, sources):
        keys.append(data.ranks)
        notes.append(f"Copies of a row ({keep.sum() - data.ranks.max() - 1:,}) stay on its side of the split.")
    groups = leaks.joined(keys) if keys else None
    if groups is not None:
        _require_two_groups(data, groups)
    return replace(data, groups=groups, notes=(*notes,))


def _leave_out_leaks(contents: DataFile, roles: DataRoles, choices: Choices, labels: Matrix, known: Flags) -> list[str]:
    """Moves row numbers and copies of the target to ``roles.left_out``. Gives the columns that may name subjects."""
    table, rows, suspects = contents.table, np.flatnonzero(known), []
    if not len(rows):
        return []
    # With --classes, a copy may be of the classes as the file has them.
    targets = [labels, table.words(roles.target).codes] if choices.classes else [labels]
    # A text differs in every row.
    names = [name for name in roles.features if table.is_numeric(name) or leaks.distinct_share(table, name) < 2 / 3]
    if contents.matrix is not None:
        found = {at for each in targets for at in leaks.worth_a_look(contents.matrix, rows, each)}
        names += map(contents.title, sorted(found))
    for name in [name for name in names if name not in (*roles.kept, *roles.groups, *roles.ignored)]:
        spellings = [values := contents.values(name)]
        if values.dtype.kind != "f":
            spellings.append(pd.factorize(table.words(name).categories.map(spelling))[0][values])
        if values.dtype.kind == "f" and leaks.numbers_the_rows(values):
            roles.left_out[name] = leaks.ROW_NUMBER
        elif any(leaks.copies_target(own[rows], each[rows]) for each in targets for own in spellings):
            roles.left_out[name] = leaks.COPY
        else:
            suspects.append(name)
    roles.features = [name for name in roles.features if name not in roles.left_out]
    return suspects


def _independent_rows(ranks: Integers, keys: list[Integers]) -> Integers:
    """One of each group and of each set of copies, in a random order that does not depend on the file's."""
    order = np.argsort(ranks, kind="stable")
    firsts = np.unique(leaks.joined([ranks, *keys])[order], return_index=True)[1]
    return np.random.default_rng(0).permutation(order[np.sort(firsts)])


def _refuse_subjects(contents: DataFile, roles: DataRoles, suspects: list[str], labels: Matrix, rows: Integers) -> None:
    """A model would learn each subject's label by heart, and be tested on the same subjects."""
    width = 0 if contents.matrix is None else min(contents.matrix.shape[1], MOST_COMPARED)
    features, kinds = [*roles.features, *map(contents.title, range(width))][:MOST_COMPARED], {}
    for name in suspects:
        others = (contents.values(other)[rows] for other in features if other != name)
        if leaks.names_subjects(values := contents.values(name)[rows], labels[rows], others):
            kinds[name] = len(np.unique(values))
    if found := sorted(kinds, key=lambda name: -kinds[name]):
        raise InputError(
            f"{contents.table.source}: {listed(found[:1])} may name subjects, since rows with the same one of its "
            f"{kinds[found[0]]:,} values nearly always agree in {listed([roles.target])}. Keep each one's rows on one "
            f"side of the split with {flag('group', found[0])}, or split them at random with {flag('feature', *found)}"
        )


def _require_two_groups(data: Data, groups: Integers) -> None:
    """Of each class, or it could not be both learnt and tested."""
    counts = pd.Series(groups).groupby(data.labels if data.classes else np.zeros(len(groups))).nunique()
    if counts.min() < 2:
        whose = f" of the class {data.classes[counts.argmin()]}" if data.classes else ""
        raise InputError(
            f"{data.name}: all the rows{whose} are one group, or copies, so they cannot be on both sides of a split; "
            "name another --group, part copies with --keep-copies, or choose other --classes"
        )


def _labels(contents: DataFile, target: str, choices: Choices) -> tuple[Matrix, list[str], Flags]:
    """Each row's amount or the number of its class, the classes' names, and the rows that are not of another class."""
    table = contents.table
    if choices.amounts and choices.classes:
        raise InputError("--classes is for classification, and the metric or the model is for regression; remove one")
    are_classes = choices.classes or (target in contents.nominal and not choices.amounts)
    if not are_classes and holds_amounts(table, target, choices.amounts):
        amounts = table.numbers(target)
        table.refuse(np.abs(amounts) > LARGEST, target, "is too large to compute with; correct or remove it")
        return amounts, [], np.ones(len(table), bool)
    words, unlabelled = table.words(target), _gaps(contents, target, choices)
    known = [str(each) for each in words[~unlabelled].remove_unused_categories().categories]
    groups = class_groups(table, target, known, choices.classes)
    numbers = {name: number for number, group in enumerate(groups) for name in group}
    labels = np.array([numbers.get(name, -1) for name in words.categories])[words.codes]
    return labels, [listed(group, last="or") for group in groups], unlabelled | (labels >= 0)


def _sizes(source: str, labels: Matrix, names: list[str]) -> str:
    """In words. Too few rows are refused."""
    if not names:
        if len(labels) < LEAST_ROWS or not np.ptp(labels):
            raise InputError(f"{source}: regression needs {LEAST_ROWS} usable rows, and a target that varies; add rows")
        return f"{len(labels):,} amounts, from {labels.min():.4g} to {labels.max():.4g}"
    counts = np.bincount(labels, minlength=len(names))
    if counts.min() < LEAST_OF_A_CLASS:
        raise InputError(
            f"{source}: the class {names[counts.argmin()]} has {counts.min()} usable rows, and a split needs "
            f"{LEAST_OF_A_CLASS}; add rows, choose other classes with --classes, or predict amounts with --metric rmse"
        )
    if len(names) == 2:
        return f"{names[0]} ({counts[0]:,} rows) against {names[1]} ({counts[1]:,})"
    return f"{len(names):,} classes, of {counts.min():,} to {counts.max():,} rows"


def _held_out(source: str, test: Flags, groups: list[Integers]) -> Flags:
    if test.all() or not test.any():
        raise InputError(f"{source}: one side of the split has no usable rows; add rows, or remove --split")
    if any(np.intersect1d(each[test], each[~test]).size for each in groups):
        raise InputError(
            f"{source}: a group has rows on both sides of the fixed split, so --group and --split cannot both hold; "
            "change one of the two to --ignore"
        )
    return test


def _gaps(contents: DataFile, name: str, choices: Choices) -> Flags:
    """A word such as NA is a value where the format declares it, or where --classes names it."""
    table = contents.table
    if name in contents.nominal:
        return np.asarray(table.codes(name) == 0)
    gaps = table.gaps(name)
    if choices.classes and gaps.any():
        named = [part.strip() for each in choices.classes for part in str(each).split("+") if part.strip()]
        return gaps & ~table.words(name).isin(named)
    return gaps


def _complete_rows(contents: DataFile, roles: DataRoles, choices: Choices, keep: Flags, notes: list[str]) -> Flags:
    table = contents.table
    gaps = {
        f"column {quoted(name)}": _gaps(contents, name, choices if name == roles.target else Choices()) & keep
        for name in (roles.target, *roles.features, *roles.groups)
        if name in table.positions
    }
    if contents.matrix is not None:
        sizes = _largest_in_rows(contents.matrix)
        if (huge := keep & (sizes > LARGEST)).any():
            raise InputError(f"{table.where(int(huge.argmax()))}: a feature is too large to compute with; correct it")
        gaps["among the features"] = np.isnan(sizes) & keep
    incomplete: Flags = np.any(list(gaps.values()), axis=0)
    if keep.any() and incomplete[keep].all():
        worst = max(gaps, key=lambda place: gaps[place].sum())
        raise InputError(
            f"{table.source}: every row has a missing value ({worst}: {gaps[worst].sum():,} of {keep.sum():,}); "
            "fill them in, or leave out such columns with --ignore"
        )
    if incomplete.any() and not choices.drop_missing:
        row = int(incomplete.argmax())
        place, word = next(place for place in gaps if gaps[place][row]), table.text(row, roles.target)
        could_be_class = place == next(iter(gaps)) and word and not table.is_numeric(roles.target)
        raise InputError(
            f"{table.where(row)}, {place}: the value is missing (incomplete rows: {incomplete.sum():,}); "
            "fill it in, or leave out such rows with --drop-missing or the column with --ignore"
            + (f". If {quoted(word)} is a class, name it with the others in --classes" if could_be_class else "")
        )
    if incomplete.any():
        notes.append(f"Rows left out for missing values: {incomplete.sum():,}.")
    return keep & ~incomplete


def _largest_in_rows(matrix: Matrix) -> Matrix:
    if is_sparse(matrix):
        return abs(matrix).max(axis=1).toarray().ravel()
    return np.maximum(matrix.max(axis=1), -matrix.min(axis=1)).astype(float)


def _features(
    contents: DataFile, roles: DataRoles, choices: Choices, keep: Flags, notes: list[str]
) -> tuple[list[Matrix], list[Matrix], Matrix | None]:
    """Blocks of numbers; all the features, with each column of categories still one; and the counts of words."""
    table, text = contents.table, [*map(contents.table.column, choices.text)]
    blocks, counts, sources = list[Matrix](), list[Matrix](), list[Matrix]()
    worded = []
    for name in roles.features:
        if contents.holds_numbers(name) and name not in contents.nominal and name not in text:
            values = table.numbers(name)
            table.refuse(keep & (np.abs(values) > LARGEST), name, "is too large to compute with; correct or remove it")
            blocks.append(values[keep, None])
            sources.append(blocks[-1])
            continue
        words = table.words(name)[keep].remove_unused_categories()
        kinds, where = len(words.categories), f"{table.source}: the column {quoted(name)}"
        many = kinds > min(MAX_CATEGORIES, len(words) / 2) and name not in contents.nominal
        if name in text or (many and is_prose(list(words.categories))):
            counts.append(count_words(list(words), where))
            notes.append(f"The column {quoted(name)} is text, read as TF-IDF of {counts[-1].shape[1]:,} words.")
        elif many and name not in roles.kept:
            raise InputError(
                f"{where} has {kinds:,} different words, such as {quoted(str(words.categories[0]))}; leave it out "
                "with --ignore, keep equal ones on one side of the split with --group, or read it as text with "
                "--text or as categories with --feature"
            )
        else:
            check_size(table.source, len(words), kinds + sum(block.shape[1] for block in blocks))
            worded.append(name)
            blocks.append(pd.get_dummies(words).to_numpy(float))
            sources.append(words.codes[:, None])
    if worded:
        notes.append(
            f"Each word is a feature of its own in {listed(sorted(worded, key=table.names.index), last='and')}."
        )
    if contents.matrix is not None:
        blocks.append(contents.matrix if keep.all() else contents.matrix[keep])
        sources.append(blocks[-1])
    return blocks, sources + counts, sparse.hstack(counts, format="csr") if counts else None
