"""What would let a model score without learning: row numbers, keys, copies of the target or of rows, and subjects.

In a column of ``values`` or ``labels``, floats are amounts, and integers stand for words, which have no order.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from altheory.core.arrays import Flags, Floats, Integers, is_sparse
from altheory.io.datasets.classes import LEAST_OF_A_CLASS
from altheory.io.datasets.data import Matrix
from altheory.io.tables import InputTable, plain_name

NEARLY_ALL = 0.9
# Copies are kept together if there are over this many times as many as chance gives.
FAR_MORE = 4
ROW_NUMBER, KEY, COPY = "numbers the rows", "names the rows", "is the target in other words"
# A copy of the classes may be misspelt in this share of a class's rows.
SLIPS = 0.05
# A subject's rows differ by under this share of what other rows do.
ALIKE = 0.4
_SCREENED_ROWS = 200
_WHO = "subj|subject|patient|participant|speaker|user"
_ID = re.compile(
    rf"(.* )?(id|uuid|guid|no|nr)|id .*|groups|{_WHO}"
    rf"|({_WHO}|usubj|person|customer|group|session|sample|record|case|row) ?(id|number|nbr|num|code|key)|({_WHO}) name"
)
# With a few values these are ordinary features, such as a trial's arms.
_ID_IF_MANY, FEW = re.compile(r"[psu]id|group|person|writer|session"), 10
_INDEX = re.compile(r"(.* )?(idx|index)|row")


def numbers_the_rows(values: Floats) -> bool:
    """In a file that is sorted by class, a row's number gives its class away."""
    values = np.sort(values[np.isfinite(values)])
    return len(values) > 1 and bool(np.mean(np.diff(values) == 1) >= NEARLY_ALL) and not (values % 1).any()


def is_key(table: InputTable, name: str) -> bool:
    """It differs in nearly every row, and is single words, or whole numbers under a name such as sample_id."""
    if distinct_share(table, name) < NEARLY_ALL:
        return False
    if table.is_numeric(name):
        return is_named_like_id(table, name) or bool(_INDEX.fullmatch(plain_name(name)) and table.is_whole(name))
    return is_named_like_id(table, name) or all(len(each.split()) <= 1 for each in table.words(name).categories)


def is_named_like_id(table: InputTable, name: str) -> bool:
    plain = plain_name(re.sub(r"(?<=[a-z])ID$", " id", name))
    is_id = _ID.fullmatch(plain) or (_ID_IF_MANY.fullmatch(plain) and table.kinds(name) > FEW)
    return bool(is_id) and table.is_whole(name)


def distinct_share(table: InputTable, name: str) -> float:
    codes = table.codes(name)
    return len(pd.unique(codes[codes > 0])) / max(int(np.count_nonzero(codes)), len(codes) / 2)


def copies_target(values: Matrix, labels: Matrix) -> bool:
    """The classes under other names, but for a few slips; or, of amounts, an exact monotone function."""
    if labels.dtype.kind != "f":
        return _copies_classes(pd.factorize(values, use_na_sentinel=False)[0], pd.factorize(labels)[0])
    order = np.argsort(labels, kind="stable")
    order = order[np.isfinite(values[order])]
    # Words have no order but that in which the rising target meets them.
    rising = values[order] if values.dtype.kind == "f" else pd.factorize(values[order])[0]
    # A column that is nearly constant can be monotone by chance.
    varies = len(order) > len(values) / 2 and np.unique(rising, return_counts=True)[1].max() <= NEARLY_ALL * len(order)
    return bool(varies and _follow(rising[:, None], labels[order])[0])


def _copies_classes(codes: Integers, classes: Integers) -> bool:
    """Each class has a value of its own. A slip is no class's value: a column that errs is merely predictive."""
    sizes = np.bincount(classes)
    slips = np.maximum(SLIPS * sizes, 1)
    pairs = len(pd.unique(codes * len(sizes) + classes))
    if len(sizes) < 2 or sizes.min() < LEAST_OF_A_CLASS or pairs > len(sizes) + slips.sum():
        return False
    counts = sparse.csr_matrix((np.ones(len(codes)), (classes, codes)))
    own = counts[:, np.ravel(counts.argmax(axis=1))]  # by class, the rows that have each class's commonest value
    return bool(own.nnz == len(sizes) and (sizes - own.diagonal() <= slips).all())


def _follow(columns: Matrix, labels: Matrix) -> Flags:
    """For each column, whether it moves as the sorted labels do: at every new class, or always one way."""
    steps, moves = np.diff(columns, axis=0), np.diff(labels) != 0
    if labels.dtype.kind != "f":
        return np.asarray(steps[moves].all(axis=0) & (np.count_nonzero(steps[~moves], axis=0) <= len(labels) / 4))
    one_way = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    return np.asarray(one_way & steps.any(axis=0) & ~steps[~moves].any(axis=0))


def worth_a_look(matrix: Matrix, rows: Integers, labels: Matrix) -> list[int]:
    """The columns that may leak. A few rows clear nearly all the others, so a wide matrix costs little."""
    few = rows[np.argsort(labels[rows], kind="stable")][:: len(rows) // _SCREENED_ROWS + 1]
    sample = matrix[few]
    places = np.unique(sample.indices) if is_sparse(sample) else np.arange(sample.shape[1])
    sample = sample[:, places].toarray() if is_sparse(sample) else sample
    sample = np.nan_to_num(sample, posinf=0, neginf=0)
    counts = (sample == sample.round()).all(axis=0) & (2 * np.count_nonzero(sample, axis=0) > len(few))
    return [int(each) for each in places[counts | _follow(sample, labels[few])]]


def names_subjects(values: Matrix, labels: Matrix, others: Iterable[Matrix]) -> bool:
    """Rows with one value have nearly one label, and the values are mere names. The rows come in random order.

    Values are names if the next one has nothing to do with them, in its label or in most of the ``others`` features.
    So an age stays a feature however well it predicts, since people who are a year apart are alike.
    """
    order = np.argsort(values, kind="stable")
    repeats = np.diff(values[order]) == 0
    starts = np.flatnonzero(np.append(True, ~repeats))
    # A subject has several rows, but not a good part of them all.
    if repeats.sum() < max(20, len(values) / 3) or np.diff(starts, append=len(values)).max() > len(values) / 4:
        return False
    rising = order[starts]  # a row for each value
    shuffled = np.random.default_rng(0).permutation(rising)

    def signs(column: Matrix) -> tuple[bool, bool]:
        """Whether it stays with a value, and whether it also jumps from each value to the next."""
        # By ranks, so that no outlier decides it.
        column = pd.Series(column).rank().to_numpy() if column.dtype.kind == "f" else column
        within, between = _steps(column[order])[repeats].mean(), _steps(column[rising])
        far = _steps(column[shuffled]).mean() / 2
        stays = within < ALIKE * _steps(column).mean()
        # The few jumps of a threshold or a band make no names.
        leaps = between.mean() > max(far, within / ALIKE) and np.count_nonzero(between > far) > 3
        return bool(stays), bool(stays and leaps)

    stays, jumps = signs(labels)
    if not stays:
        return False
    if len(rising) > FEW and (jumps or values.dtype.kind != "f"):
        return True
    votes = [signs(each)[1] for each in others if np.ptp(each) > 0]
    return 2 * sum(votes) > len(votes)


def _steps(column: Matrix) -> Floats:
    """How far each row is from the next."""
    return np.asarray(np.abs(np.diff(column)) if column.dtype.kind == "f" else np.diff(column) != 0, float)


def has_far_more_copies_than_chance(ranks: Integers, blocks: Iterable[Matrix]) -> bool:
    """Chance is the same columns, shuffled independently. A few discrete features repeat by nature."""
    rows, rng = len(ranks), np.random.default_rng(0)
    if not (copies := rows - len(np.unique(ranks))):
        return False
    digests = np.zeros(rows)  # equal for shuffled rows that agree in every column so far

    def is_far_more() -> bool:
        return copies > FAR_MORE * (rows - len(pd.unique(digests)))

    for count, values in enumerate(_columns(blocks), 1):
        codes = pd.factorize(np.sort(values[values != 0]))[0] + 1
        digests[rng.choice(rows, len(codes), replace=False)] += rng.random() * codes
        if count.bit_count() == 1 and is_far_more():  # more columns can only tell more rows apart
            return True
    return is_far_more()


def _columns(blocks: Iterable[Matrix]) -> Iterator[Matrix]:
    for block in blocks:
        if is_sparse(block):
            block = block.tocsc()
            yield from (block.data[block.indptr[at] : block.indptr[at + 1]] for at in np.flatnonzero(block.getnnz(0)))
        else:
            yield from block.T


def joined(keys: Sequence[Integers]) -> Integers:
    """A number for each row, which is the same for rows that any of the keys links, directly or through others."""
    rows = np.arange(len(keys[0]))
    firsts = [first[which] for _, first, which in (np.unique(each, True, True) for each in keys)]
    links = np.ones(len(rows) * len(keys), bool), (np.tile(rows, len(keys)), np.concatenate(firsts))
    return np.asarray(connected_components(sparse.csr_matrix(links, shape=(len(rows), len(rows))), False)[1], np.int64)
