"""Any scikit-learn regressor, with random sampling or a regression strategy of scikit-activeml."""

import inspect
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from altheory.adapters import library, small_seed
from altheory.adapters.skactiveml import COMMITTEE, innermost, seeded_strategy
from altheory.adapters.sklearn import ENOUGH_OF_EACH, Labelled, quietly, unfit
from altheory.core.arrays import Floats
from altheory.core.errors import InputError
from altheory.core.learning_tasks import REGRESSION

# These need a predictive distribution, so they choose by the library's own kernel regressor.
PROBABILISTIC = ("ExpectedModelOutputChange", "ExpectedModelVarianceReduction", "KLDivergenceMaximization")
# These read no class from a label.
NEUTRAL = ("RandomSampling", "GreedySamplingX", "CoreSet", "TypiClust", "QueryByCommittee")


class RefittedRegressor(Labelled):
    """Fitted to all the labels so far, when it is needed. Until it can be, ``model`` is None and it says their mean."""

    task = REGRESSION

    def __init__(self, d: int, rng: np.random.Generator, estimator: Any = "ridge", batch_size: int = 1) -> None:
        super().__init__(d, rng, estimator, REGRESSION)
        self.batch_size = batch_size
        self._fit: tuple[int, Any] = (0, None)

    @property
    def model(self) -> Any:
        if self._fit[0] < len(self.labels):
            try:
                model = self.fitted(is_first=self._fit[1] is None)
            except ValueError as error:  # some regressors refuse a handful of rows
                if len(self.labels) >= ENOUGH_OF_EACH:
                    raise unfit(error) from None
                model = None
            self._fit = len(self.labels), model
        return self._fit[1]

    @property
    def is_behind(self) -> bool:
        return self.model is None

    def predict(self, points: Any) -> Floats:
        if self.model is None:
            return np.full(points.shape[0], self.labels.mean() if len(self.labels) else 0.0)
        with quietly(checked=True):
            return np.asarray(self.model.predict(points), float).ravel()


class RandomRegression(RefittedRegressor):
    def select(self, pool: Any, n: int) -> NDArray[np.int64]:
        return self.rng.choice(pool.shape[0], n, replace=False)


class RegressionStrategy(RandomRegression):
    def __init__(
        self,
        d: int,
        rng: np.random.Generator,
        strategy: Any = "GreedySamplingTarget",
        estimator: Any = "ridge",
        batch_size: int = 1,
    ) -> None:
        self.strategy = seeded_strategy("pool", strategy, rng, None)
        super().__init__(d, rng, estimator, batch_size)
        chooser = innermost(self.strategy)
        self.name, self.wants = type(chooser).__name__, set(inspect.signature(chooser.query).parameters)
        if "reg" not in self.wants and self.name not in NEUTRAL:
            raise InputError(f"{self.name} is for classes; choose a strategy for regression, such as GreedySamplingX")

    def select(self, pool: Floats, n: int) -> NDArray[np.int64]:
        if len(self.labels) < 2 or self.model is None:
            return super().select(pool, n)
        labels = self.labels
        if self.name in PROBABILISTIC:  # that regressor's prior is for labels of mean 0 and spread 1
            labels = (labels - labels.mean()) / (labels.std() or 1)
        points, labels = np.vstack([self.points, pool]), np.append(labels, np.full(len(pool), np.nan))
        with warnings.catch_warnings(action="ignore"):
            rows = self.strategy.query(points, labels, batch_size=n, **self._arguments(pool.shape[1]))
        return np.asarray(np.ravel(rows) - len(self.labels))

    def _arguments(self, width: int) -> dict[str, Any]:
        regressors, seed, count = library("skactiveml.regressor"), small_seed(self.rng), len(self.labels)
        if self.name in PROBABILISTIC:
            return {"reg": regressors.NICKernelRegressor(metric_dict={"gamma": 1 / width}, random_state=seed)}
        estimator = self.estimator
        if self.name == "RegressionTreeBasedAL":  # it is defined by the leaves of one tree
            estimator = library("sklearn.tree").DecisionTreeRegressor(min_samples_leaf=2, random_state=seed)

        def wrapped() -> Any:
            return regressors.SklearnRegressor(library("sklearn.base").clone(estimator), random_state=seed)

        if "ensemble" in self.wants:
            samples = self.rng.integers(count, size=(COMMITTEE, count))
            members = [wrapped().fit(self.points[rows], self.labels[rows]) for rows in samples]
            return {"ensemble": members, "fit_ensemble": False}
        return {"reg": wrapped()} if "reg" in self.wants else {}
