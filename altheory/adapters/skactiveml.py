"""scikit-activeml's pool and stream strategies, on any scikit-learn classifier that gives probabilities."""

import copy
import inspect
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from altheory.adapters import TooManyClasses, library, small_seed
from altheory.adapters.sklearn import Refitted
from altheory.core.arrays import Floats
from altheory.core.calls import parse_call
from altheory.core.errors import InputError, unknown
from altheory.core.validation import between

COMMITTEE = 10
MIXTURE = 10
STREAM_BUDGET = 0.1
# These only read a model's predictions. Any other strategy gets a copy that it may fit again.
READERS = (
    *("UncertaintySampling", "Badge", "Falcun", "ContrastiveAL", "DropQuery", "Clue"),
    *("FixedUncertainty", "VariableUncertainty", "RandomVariableUncertainty", "Split"),
)


def seeded_strategy(kind: str, given: Any, rng: np.random.Generator, classes: list[int] | None) -> Any:
    """``given`` is a strategy, or its class in the library's module ``kind``, as in ``Falcun(gamma=5)``."""
    module = library(f"skactiveml.{kind}")
    base = getattr(library("skactiveml.base"), f"SingleAnnotator{kind.title()}QueryStrategy")
    if isinstance(given, str):
        name, own = parse_call(given)
        known = {key: each for key, each in vars(module).items() if inspect.isclass(each) and issubclass(each, base)}
        if name not in known:
            raise unknown(f"{kind} strategy", name, known)
        if name.endswith("ProbabilisticAL"):  # it counts labels near a point, which our classifiers cannot
            own.setdefault("metric", "rbf")
        if _accepted(known[name], query_strategy=None):
            own["query_strategy"] = seeded_strategy(kind, own.get("query_strategy", READERS[0]), rng, classes)
        try:
            given = known[name](**_accepted(known[name], classes=classes) | own)
        except TypeError as error:
            raise InputError(f"the strategy {name} needs other settings ({error}); pass it as an object") from None
    if not isinstance(given, base):
        raise InputError(f"strategy must be a {kind} strategy of scikit-activeml, or its name, not {given!r}")
    strategy = copy.deepcopy(given)
    # The labels that it sees are ours: classes count from 0, and NaN marks a row with none.
    ours = {"missing_label": np.nan, "classes": classes}
    for name, value in strategy.get_params().items():
        if (last := name.rpartition("__")[2]) in ours and (value is not None or last == "missing_label"):
            strategy.set_params(**{name: ours[last]})
        elif last == "random_state" and value is None:
            strategy.set_params(**{name: small_seed(rng)})
    return strategy


def innermost(strategy: Any) -> Any:
    """The one that chooses, inside any wrappers."""
    return innermost(strategy.query_strategy) if hasattr(strategy, "query_strategy") else strategy


def _accepted(function: Any, **offered: Any) -> dict[str, Any]:
    """Strategies differ in the arguments that they take."""
    parameters = inspect.signature(function).parameters
    return {name: value for name, value in offered.items() if name in parameters}


class Wrapped(Refitted):
    def __init__(
        self, d: int, rng: np.random.Generator, kind: str, strategy: Any, estimator: Any, n_classes: int
    ) -> None:
        self.classes = list(range(n_classes))
        self.strategy = seeded_strategy(kind, strategy, rng, self.classes)
        super().__init__(d, rng, estimator, n_classes)
        chooser = innermost(self.strategy)
        self.name, self.wants = type(chooser).__name__, set(inspect.signature(chooser.query).parameters)
        self.only_reads = self.name in READERS and type(chooser).__module__.startswith("skactiveml.")
        self._shown: tuple[int, Any] = (0, None)
        if not hasattr(self.estimator, "predict_proba"):
            raise InputError("scikit-activeml needs an estimator with predict_proba; choose another")

    def wrap(self, estimator: Any) -> Any:
        wrapper = library("skactiveml.classifier").SklearnClassifier
        return wrapper(estimator, classes=self.classes, random_state=small_seed(self.rng))

    def classifier(self) -> Any:
        """The present model, in the library's terms."""
        if self._shown[0] != len(self.labels):
            if self.only_reads:
                shown = library("altheory.adapters.wrappers").AlreadyFitted(self.model, self.classes)
            else:
                with warnings.catch_warnings(action="ignore"):
                    shown = self.wrap(self.estimator).fit(self.points, self.labels.astype(float))
            self._shown = len(self.labels), shown
        return self._shown[1]


class PoolStrategy(Wrapped):
    def __init__(
        self,
        d: int,
        rng: np.random.Generator,
        strategy: Any = "UncertaintySampling",
        estimator: Any = "halfspace",
        batch_size: int = 1,
        pool_size: int | None = None,
        fresh_pool: bool = False,
        n_classes: int = 2,
    ) -> None:
        super().__init__(d, rng, "pool", strategy, estimator, n_classes)
        self.batch_size, self.pool_size, self.fresh_pool = batch_size, pool_size, fresh_pool
        if "reg" in self.wants:
            raise InputError(f"{self.name} is for regression; choose a strategy for classifiers")
        if self.name == "ExpectedErrorReduction":
            raise InputError(f"{self.name} is only a base class; choose MonteCarloEER or ValueOfInformationEER")
        if self.name == "EpistemicUncertaintySampling" and n_classes > 2:
            raise TooManyClasses(f"{self.name} takes two classes only")

    def select(self, pool: Floats, n: int) -> NDArray[np.int64]:
        if self.model is None:
            return self.rng.choice(len(pool), n, replace=False)
        points = np.vstack([self.points, pool])
        labels = np.append(self.labels, np.full(len(pool), np.nan))
        with warnings.catch_warnings(action="ignore"):
            query = partial(self.strategy.query, points, labels, **self._arguments(len(points)))
            if type(self.strategy).__name__ == "ParallelUtilityEstimationWrapper":  # it has no batches of its own
                rows = np.argsort(-query(return_utilities=True)[1][0], kind="stable")[:n]
            else:
                rows = query(batch_size=n)
        return np.asarray(np.ravel(rows) - len(self.labels))

    def _arguments(self, rows: int) -> dict[str, Any]:
        if self.name == "FourDs":  # it is defined by a mixture model of its own
            mixture = library("sklearn.mixture").BayesianGaussianMixture
            seed, classifier = small_seed(self.rng), library("skactiveml.classifier").MixtureModelClassifier
            density = mixture(n_components=min(MIXTURE, rows), covariance_type="diag", random_state=seed)
            return {"clf": classifier(density, classes=self.classes, random_state=seed)}
        if self.name.endswith("EER"):  # they refit on the rows of this call, so they must make the first fit too
            return {"clf": self.wrap(self.estimator)}
        offered: dict[str, Callable[[], Any]] = {
            "clf": self.classifier,
            "estimator": self.classifier,
            "fit_clf": lambda: False,
            "fit_estimator": lambda: False,
            "ensemble": self._committee,
            "fit_ensemble": lambda: False,
            "discriminator": lambda: self.wrap(self.estimator),
            "update": lambda: True,  # ProbCover would keep the distances of rows that have since moved
        }
        return {name: make() for name, make in offered.items() if name in self.wants}

    def _committee(self) -> Any:
        """Each class is resampled apart, so that no member loses one."""
        classes = [np.flatnonzero(self.labels == each) for each in np.unique(self.labels)]
        samples = (np.concatenate([self.rng.choice(rows, len(rows)) for rows in classes]) for _ in range(COMMITTEE))
        return [self.wrap(self.estimator).fit(self.points[rows], self.labels[rows].astype(float)) for rows in samples]


class StreamStrategy(Wrapped):
    """``budget`` is the share of the stream that it may buy: by default the strategy's own, or else a tenth.

    It asks until its model can be fitted.
    """

    default_steps = 20_000  # the library takes about a millisecond a point

    def __init__(
        self,
        d: int,
        rng: np.random.Generator,
        strategy: Any = "VariableUncertainty",
        estimator: Any = "halfspace",
        budget: float | None = None,
        n_classes: int = 2,
    ) -> None:
        super().__init__(d, rng, "stream", strategy, estimator, n_classes)
        manager = getattr(self.strategy, "budget_manager", None)
        if budget is not None:
            for each in filter(None, (self.strategy, manager)):
                each.budget = between("budget", budget, 0, 1)
        elif manager is None and self.strategy.budget is None:
            self.strategy.budget = STREAM_BUDGET
        self.takes_utilities = bool(_accepted(self.strategy.update, budget_manager_param_dict=None))

    def query(self, x: Floats) -> bool:
        if self.model is None:
            return True
        offered = {"X": self.points, "y": self.labels} if not self.only_reads else {}
        arguments = {name: value for name, value in offered.items() if name in self.wants}
        if "clf" in self.wants:
            arguments["clf"] = self.classifier()
        rows, utilities = self.strategy.query(x[None], return_utilities=True, **arguments)
        # Without this call a strategy ignores its budget.
        spent = {"budget_manager_param_dict": {"utilities": utilities}} if self.takes_utilities else {}
        self.strategy.update(x[None], rows, **spent)
        return len(rows) > 0
