"""The widest separator through the origin: the least |w| with a·w ≥ 1 for every example a = y·x.

The hard margin is solved by a dual active-set method, which works on w itself. Solvers that work on the
multipliers square the condition number, and lose the direction once the margin is below 1e-8.
"""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.compiling import vectorised
from altheory.core.errors import LearnerError
from altheory.learners.vectors import add, dot, fill, normalise, put, rotate

# The rounding in a·w, as a share of |w|, for examples of length 1.
ROUNDING = 1e-15
FAILED = "the max-margin solver failed: no halfspace through the origin separates the labels"


@vectorised
def _extend(example: Floats, row: int, basis: Floats, lower: Floats) -> None:
    """Add a row to the factors. One pass of Gram-Schmidt would not stay orthogonal."""
    put(basis[row], example)
    fill(lower[row], 0.0)
    for _ in range(2):
        for earlier in range(row):
            along = dot(basis[row], basis[earlier])
            lower[row, earlier] += along
            add(basis[row], -along, basis[earlier])
    lower[row, row] = normalise(basis[row])


@vectorised
def _remove(leaving: int, support: int, basis: Floats, lower: Floats) -> None:
    """Take a row out of the factors, and make ``lower`` triangular again by rotations."""
    for row in range(leaving, support - 1):
        length = math.sqrt(lower[row + 1, row] ** 2 + lower[row + 1, row + 1] ** 2)
        cosine, sine = lower[row + 1, row] / length, lower[row + 1, row + 1] / length
        for later in range(row + 1, support):
            a, b = lower[later, row], lower[later, row + 1]
            lower[later, row], lower[later, row + 1] = cosine * a + sine * b, cosine * b - sine * a
        rotate(basis[row], basis[row + 1], cosine, sine)
        put(lower[row], lower[row + 1])


@vectorised
def meet(targets: Floats, basis: Floats, lower: Floats, w: Floats) -> None:
    """Make w the shortest whose products with the first examples are ``targets``, and those its coordinates."""
    fill(w, 0.0)
    for row in range(len(targets)):
        targets[row] = (targets[row] - dot(targets[:row], lower[row])) / lower[row, row]
        add(w, targets[row], basis[row])


@vectorised
def _as_examples(shares: Floats, lower: Floats) -> None:
    """Turn a vector's coordinates in the basis into its shares of the first examples."""
    for row in range(len(shares) - 1, -1, -1):
        shares[row] /= lower[row, row]
        add(shares[:row], -shares[row], lower[row])


@vectorised
def _swap(examples: Floats, a: int, b: int) -> None:
    for i in range(examples.shape[1]):
        examples[a, i], examples[b, i] = examples[b, i], examples[a, i]


@vectorised
def _admit(
    examples: Floats, support: int, shares: Floats, short: float, basis: Floats, lower: Floats, trade: Floats
) -> int:
    """Raise the example after the support by ``short``, dropping each one whose share of w falls to 0.

    Returns the new support, or 0 if no w can raise it.
    """
    while True:
        _extend(examples[support], support, basis, lower)
        apart = lower[support, support] if support < examples.shape[1] else 0.0
        step = short / apart**2 if apart > ROUNDING else math.inf
        put(trade, lower[support])
        _as_examples(trade[:support], lower)
        leaving = -1
        for row in range(support):
            if trade[row] > 0 and shares[row] / trade[row] < step:
                step, leaving = max(shares[row], 0.0) / trade[row], row
        if step == math.inf:
            return 0
        if leaving < 0:
            return support + 1
        short -= step * apart**2
        add(shares[:support], -step, trade)
        _remove(leaving, support, basis, lower)
        for row in range(leaving, support):
            shares[row] = shares[min(row + 1, support - 1)]
            _swap(examples, row, row + 1)
        support -= 1


def hard_margin(examples: Floats, support: int, basis: Floats, lower: Floats) -> tuple[Floats, int, int]:
    """w, its number of support vectors, which are moved to the first rows, and the passes over the examples.

    No example is longer than 1. The first ``support`` rows are those of an earlier answer, on some of them. They are
    ``lower @ basis``, with orthonormal rows in ``basis``; both have room for d + 1 rows, and are kept up to date.
    """
    w = np.empty(examples.shape[1])
    support, passes = widen(examples, support, basis, lower, w, np.empty((2, len(lower))))
    if not passes:
        raise LearnerError(FAILED)
    return w, support, passes


@vectorised
def widen(examples: Floats, support: int, basis: Floats, lower: Floats, w: Floats, scratch: Floats) -> tuple[int, int]:
    """``hard_margin``, into the given ``w``. It gives 0 passes if it fails. ``scratch`` has two rows of d + 1."""
    for passes in range(1, 1000 + 100 * examples.shape[1]):
        shares = scratch[0, :support]
        fill(shares, 1.0)
        meet(shares, basis, lower, w)
        worst, least = -1, 1 - ROUNDING * math.sqrt(dot(w, w))
        if not least > 0:
            break
        for row in range(support, len(examples)):
            product = dot(examples[row], w)
            if product < least:
                worst, least = row, product
        if worst < 0:
            return support, passes
        _swap(examples, support, worst)
        _as_examples(shares, lower)
        support = _admit(examples, support, shares, 1 - least, basis, lower, scratch[1])
        if not support:
            break
    return 0, 0


def no_factors(d: int) -> tuple[Floats, Floats]:
    """``basis`` and ``lower`` for a support of 0."""
    return np.zeros((d + 1, d)), np.zeros((d + 1, d + 1))


def soft_margin(examples: Floats, C: float, w: Floats) -> Floats:
    """The minimum of |w|²/C + Σ max(0, 1 - a·w)², by Newton's method from ``w``. It exists for any labels."""

    def cost(v: Floats) -> float:
        return float(v @ v / C + np.sum(np.maximum(1 - examples @ v, 0) ** 2))

    for _ in range(500):
        inside = examples[examples @ w < 1]
        step = np.linalg.solve(inside.T @ inside + np.eye(len(w)) / C, inside.sum(axis=0)) - w
        if np.array_equal(examples @ (w + step) < 1, examples @ w < 1):
            return np.asarray(w + step)
        before = cost(w)
        while cost(w + step) >= before:
            step /= 2
            if step @ step <= 1e-24 * (1 + w @ w):
                return w
        w = w + step
    raise LearnerError(f"the soft-margin solver did not converge at C={C:g}; choose a smaller C")
