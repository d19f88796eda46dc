"""Trial tables and recorded curves whose truth is known."""

import itertools

import numpy as np
import pandas as pd

from altheory.report.verdicts import worded
from altheory.stats.rates.scaling import assess

DIMENSIONS = (10, 20, 40, 80, 160)
LEVELS = np.logspace(-3, -30, 7)


def judge(table, rate, bound="upper", name="", **options):
    return worded(assess(table, rate, bound, **options), name)


def trial_table(rng, truth, eps=LEVELS, trials=100, separate=False, **axes):
    """``truth`` takes eps, L = ln(1/eps) and the axes. Each trial has a pace, and each increment 10% noise.

    If the levels are ``separate``, each has trials of its own.
    """

    def counts(curve):
        increments = np.diff(curve, prepend=0) * rng.lognormal(0, 0.1, (trials, len(eps)))
        return increments.cumsum(axis=1) * rng.lognormal(0, 0.1, (trials, 1))

    eps, parts = np.asarray(eps), []
    for values in itertools.product(*axes.values()):
        setting = dict(zip(axes, values, strict=True))
        curve = truth(eps=eps, L=np.log(1 / eps), **setting) * np.ones(len(eps))
        labels = np.column_stack([counts(curve)[:, level] for level in range(len(eps))]) if separate else counts(curve)
        trial = np.arange(labels.size) if separate else np.repeat(np.arange(trials), len(eps))
        parts.append(pd.DataFrame({"trial": trial, "eps": np.tile(eps, trials), "labels": labels.ravel(), **setting}))
    return pd.concat(parts, ignore_index=True)


def shared_test_set(rng, excess, budgets, floor, runs=40, size=2000):
    """Accuracy by budget. A test point is wrong while the true error is above a number of its own."""
    pace = rng.lognormal(0, 0.1, (runs, 1))
    errors = floor + excess(budgets / pace) * rng.lognormal(0, 0.1, (runs, len(budgets)))
    measured = np.searchsorted(np.sort(rng.random(size)), errors) / size if size else errors
    grid = {"seed": np.repeat(np.arange(runs), len(budgets)), "budget": np.tile(budgets, runs)}
    return pd.DataFrame(grid | {"accuracy": 1 - measured.ravel()})
