"""``altheory.check_selective``: the selective-sampling Perceptron's bound, on a user's own sequence."""

import numpy as np
from numpy.typing import ArrayLike

from altheory.bounds.selective import mistake_bound
from altheory.core.arrays import Floats, stack
from altheory.core.errors import InputError
from altheory.core.findings import Finding
from altheory.core.validation import between, whole_number
from altheory.driver.sequences import best_rival, bounds_of, longest, one_pass, within
from altheory.report.pages.selective import with_context

MAX_STEPS = 100_000_000
# Orthogonal rows attain the bound in every run, and its last digit must not decide.
ROUNDING = 1e-12


def check_selective(
    points: ArrayLike,
    labels: ArrayLike,
    b: float | None = None,
    *,
    u: ArrayLike | None = None,
    runs: int = 100,
    seed: int = 0,
) -> Finding:
    """Run the selective-sampling Perceptron through the rows in their order, and test ``selective.mistakes``.

    Parameters
    ----------
    points, labels
        A matrix of numbers, and one of two classes for each row. The greater class is positive.
    b
        It asks with probability b/(b + |w·x|). By default X²/2, where X is the length of the longest row.
    u
        The separator to compare with, scaled so that its margin γ is 1. By default, the one that makes the bound
        least when every row's hinge loss is counted.
    runs, seed
        How often the sequence is run, with other coins each time.

    Returns
    -------
    Finding
        ``measures[0]`` has the mean mistakes as its ``interval``, and the bound as its ``at_most``.

    Examples
    --------
    >>> points = np.random.default_rng(0).standard_normal((200, 3))
    >>> str(check_selective(points, points[:, 0] > 0, runs=20).verdict)
    'supported'
    """
    examples = _examples(points, labels)
    (n, d), X = examples.shape, longest(examples)
    b = X**2 / 2 if b is None else between("b", b, X**2 * 1e-12, X**2 * 1e12)
    runs = whole_number(f"on {n:,} rows, runs", runs, least=2, most=max(MAX_STEPS // n, 2))
    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    rival = best_rival(examples / X, b / X**2) / X if u is None else _numbers("u", u)
    if rival.shape != (d,):
        raise InputError(f"u has the shape {rival.shape}; give one number for each of the {d} columns")
    if np.abs(rival).max() > 1e100:
        raise InputError("u has a number past 1e100; scale it so that its margin is about 1")

    found = stack([one_pass(each, examples, rival, b) for each in rng.spawn(runs)])
    bounds = bounds_of(found, examples, rival, b)
    finding = within(f"Mistakes at b={b:.4g}", found["mistakes"], bounds * (1 + ROUNDING), family=1)
    whole = mistake_bound(b, X, np.maximum(1 - examples @ rival, 0).sum(), float(np.linalg.norm(rival)), gamma=1)
    return with_context(finding, n, found["labels"].mean(), bounds.mean(), whole)


def _examples(points: ArrayLike, labels: ArrayLike) -> Floats:
    """The rows y·x."""
    rows = _numbers("points", points)
    try:
        given = np.asarray(labels)
    except ValueError:
        raise InputError("labels has rows of different lengths; give one label for each row") from None
    given = given[:, 0] if given.shape[1:] == (1,) else given
    if rows.ndim != 2 or given.shape != rows.shape[:1]:
        raise InputError(
            f"points has the shape {rows.shape} and labels {given.shape}; give a matrix, and one label for each row"
        )
    try:
        classes = np.unique(given)
    except TypeError:
        raise InputError("labels mixes kinds of value, or has gaps; give one of two classes for each row") from None
    if len(classes) != 2 or (classes != classes).any():
        raise InputError(f"labels must hold two classes and no gaps, not {classes[:5].tolist()}; try labels == a_class")
    with np.errstate(over="ignore"):
        if not 1e-50 < longest(rows) < 1e50:
            raise InputError("the longest row must have a length between 1e-50 and 1e50; scale the points")
    return np.asarray(np.where(given == classes[1], 1, -1)[:, None] * rows)


def _numbers(name: str, given: ArrayLike) -> Floats:
    rule = f"{name} must be a dense array of finite numbers"
    if hasattr(given, "toarray"):
        raise InputError(f"{rule}; give {name}.toarray()")
    try:
        if np.iscomplexobj(given):
            raise TypeError("they are complex")
        array = np.asarray(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{rule} ({str(error)[:80]}); encode its text, and fill or drop its gaps") from None
    if not (finite := np.isfinite(array)).all():
        place = np.argwhere(~finite)[0].tolist() if array.ndim else ""
        raise InputError(f"{rule}, but {name}{place} is {array[~finite][0]}; fill or drop its gaps")
    return array
