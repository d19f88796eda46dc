"""Query by committee, with a uniform prior on the halfspaces through the origin."""

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.validation import between, whole_number
from altheory.learners.posterior import Posterior


class QBC:
    """For each point draw two hypotheses from the posterior, and ask if they disagree.

    Predict with a third draw, renewed after each label. ``paths`` and ``stride`` set the work of the sampler.
    """

    needs = ("noiseless", "halfspace")

    def __init__(self, d: int, rng: np.random.Generator, paths: int = 3, stride: float = 1.0) -> None:
        self.posterior = Posterior(d, rng, whole_number("paths", paths, most=1000), between("stride", stride, 0, 100))
        self.weights = self.posterior.draw()
        self.committee = (self.weights, self.weights)

    def query(self, x: Floats) -> bool:
        self.committee = first, second = self.posterior.draw(), self.posterior.draw()
        return bool((x.dot(first) > 0) != (x.dot(second) > 0))

    def update(self, x: Floats, y: int) -> None:
        if x.any():
            self.posterior.condition(x, y)
        self.weights = self.posterior.draw()


LEARNERS = {"qbc": QBC}
