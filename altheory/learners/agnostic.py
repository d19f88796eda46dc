"""A², the agnostic learner of Balcan, Beygelzimer and Langford (2006), for thresholds.

It follows Algorithm 1 of Wang, Smoothness, disagreement coefficient, and the label complexity of agnostic active
learning, JMLR 12 (2011).
"""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.validation import between
from altheory.learners.thresholds import ThresholdLearner

CELLS = 16
FIRST_BATCH = 32


class ASquared(ThresholdLearner):
    """Label points where the surviving thresholds disagree, and drop those that are surely worse than another.

    A round lasts until the region halves. The hypothesis is the empirical minimiser with the best bound so far:
    the width of its confidence interval, times the mass of its region.

    It differs from the source in two ways. It checks when its sample has doubled, not after every label, and spends
    δ/(k(k+1)) on check k, so it needs no budget in advance. And the candidates are a grid over the region, with one
    more cell kept on each side, which loses nothing when the error has a single valley.
    """

    default_problem = "tsybakov-thresholds"

    def __init__(self, d: int, rng: np.random.Generator, delta: float = 0.1) -> None:
        self.delta = between("delta", delta, 0, 1)
        self.checks = 0
        self.best_bound = math.inf
        self._start_round(0.0, 1.0)

    def query(self, x: Floats) -> bool:
        return bool(self.edges[0] <= x[0] < self.edges[-1])

    def update(self, x: Floats, y: int) -> None:
        self.absorb(y * np.eye(1, CELLS, int(self.edges.searchsorted(x[0], side="right")) - 1)[0], 1)

    def absorb(self, sums: Floats, labels: int) -> None:
        """Take up to ``wanted`` labels at once, as the sum of those in each cell."""
        self.sums += sums
        self.seen += labels
        self.wanted -= labels
        if self.wanted == 0:
            self._eliminate()

    def _start_round(self, low: float, high: float) -> None:
        self.edges = np.linspace(low, high, CELLS + 1)
        self.sums = np.zeros(CELLS)
        self.seen, self.wanted = 0, FIRST_BATCH

    def _eliminate(self) -> None:
        self.checks += 1
        # Each candidate's error on the sample, less that of the first.
        errors = np.concatenate(((0,), self.sums.cumsum())) / self.seen
        chance = self.delta / (self.checks * (self.checks + 1) * len(errors))
        radius = math.sqrt(math.log(2 / chance) / (2 * self.seen))  # Hoeffding
        bound = 2 * radius * float(self.edges[-1] - self.edges[0])
        best = errors.argmin()
        if bound < self.best_bound:
            self.best_bound, self.threshold = bound, float(self.edges[best])
        survivors = (errors <= errors[best] + 2 * radius).nonzero()[0].tolist()
        first, last = max(survivors[0] - 1, 0), min(survivors[-1] + 1, CELLS)
        if last - first <= CELLS / 2:
            self._start_round(self.edges[first], self.edges[last])
        else:
            self.wanted = self.seen


LEARNERS = {"a-squared": ASquared}
