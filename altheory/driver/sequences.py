"""The selective-sampling Perceptron on a fixed sequence, held to its bound. Users' data and the catalogue share it."""

import numpy as np

from altheory.bounds.selective import hinge_factor, length_factor, mistake_bound
from altheory.core.arrays import Columns, Floats
from altheory.core.findings import Finding
from altheory.driver.checks import mean
from altheory.learners.selective import SelectivePerceptron
from altheory.stats.rates.intervals import SUITE_FAMILY


def one_pass(rng: np.random.Generator, examples: Floats, u: Floats, b: float) -> dict[str, float]:
    """A measurement on the rows y·x. ``hinge`` is u's loss at the updates, with margin 1; the learner never sees u."""
    learner = SelectivePerceptron(examples.shape[1], rng, b)
    mistakes = labels = 0
    hinge = 0.0
    # The learner treats (x, y) as it does (y·x, +1).
    for example in examples:
        wrong = bool(example.dot(learner.weights) <= 0)
        mistakes += wrong
        if learner.query(example):
            labels += 1
            learner.update(example, 1)
            hinge += max(1 - float(example.dot(u)), 0) if wrong else 0
    return {"mistakes": mistakes, "labels": labels, "hinge": hinge}


def longest(examples: Floats) -> float:
    return float(np.linalg.norm(examples, axis=1).max())


def bounds_of(runs: Columns, examples: Floats, u: Floats, b: float) -> Floats:
    """The bound with each run's own hinge loss. Their mean estimates the theorem's."""
    X, norm = longest(examples), float(np.linalg.norm(u))
    return np.array([mistake_bound(b, X, hinge, norm, gamma=1) for hinge in runs["hinge"]])


def within(name: str, mistakes: Floats, bounds: Floats, family: int = SUITE_FAMILY) -> Finding:
    """A paired test, since the bound is estimated from the same runs. It is shifted so that it reads in mistakes."""
    bound = float(bounds.mean())
    return mean(name, mistakes - bounds + bound, at_most=bound, family=family)


def best_rival(examples: Floats, b: float) -> Floats:
    """For rows no longer than 1. The bound is a support vector machine's objective, so this solves its dual.

    The bound holds for every u, so an inexact answer only loosens it.
    """
    from scipy.optimize import Bounds, minimize

    most, stiffness = hinge_factor(b, 1), 2 * length_factor(b, 1)

    def dual(shares: Floats) -> tuple[float, Floats]:
        u = shares @ examples / stiffness
        return float(stiffness * (u @ u) / 2 - shares.sum()), examples @ u - 1

    solved = minimize(dual, np.zeros(len(examples)), jac=True, method="L-BFGS-B", bounds=Bounds(0, most))
    return np.asarray(solved.x @ examples / stiffness)
