"""The Perceptron, with a choice of query rule."""

import math

import numpy as np

from altheory.core.arrays import Floats
from altheory.learners.query_rules import query_rule


class Perceptron:
    """Start at v = y₀x₀. On a mistake, add y·x.

    ``query`` is "all", "dkm" (with its ``R``), "shrinking" or "stopping" (with its ``R`` and ``width``).
    """

    def __init__(
        self, d: int, rng: np.random.Generator, query: str = "all", R: int | None = None, width: float | None = None
    ) -> None:
        self.weights: Floats = np.zeros(d)
        self.length = 0.0
        self.rule = query_rule(query, d, R, width)

    @property
    def band(self) -> float:
        return self.rule.band if self.length else 1.0

    def query(self, x: Floats) -> bool:
        return self.rule.band >= 1 or abs(float(x.dot(self.weights))) <= self.rule.band * self.length

    def update(self, x: Floats, y: int) -> None:
        mistake = y * float(x.dot(self.weights)) <= 0
        if self.length:
            self.rule.observe(mistake)
        if mistake:
            self.weights = self.corrected(x, y) if self.length else y * x
            self.length = math.sqrt(self.weights.dot(self.weights))

    def corrected(self, x: Floats, y: int) -> Floats:
        return self.weights + y * x


LEARNERS = {"perceptron": Perceptron}
