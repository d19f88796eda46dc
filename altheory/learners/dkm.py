"""The modified Perceptron, and the active learner of Dasgupta, Kalai and Monteleoni (2009)."""

import numpy as np

from altheory.core.arrays import Floats
from altheory.learners.perceptron import Perceptron


class ModifiedPerceptron(Perceptron):
    """On a mistake, reflect v in the hyperplane normal to x."""

    def corrected(self, x: Floats, y: int) -> Floats:
        # x·x is 1 on the sphere. Dividing by it keeps this a reflection on any other data.
        return self.weights - 2 * float(self.weights.dot(x)) / float(x.dot(x)) * x


class DKM(ModifiedPerceptron):
    """The modified Perceptron behind a band that starts at 1/√d and halves after R correct labels in a row.

    The count starts afresh after each halving. The paper's Figure 4 omits that, but its bound on the band needs it.
    """

    def __init__(self, d: int, rng: np.random.Generator, R: int | None = None) -> None:
        super().__init__(d, rng, query="dkm", R=R)


LEARNERS = {"modified-perceptron": ModifiedPerceptron, "dkm": DKM}
