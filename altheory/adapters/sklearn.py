"""Any scikit-learn classifier, fitted to all the labels so far, with margin, entropy or random sampling."""

import contextlib
import copy
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import special

from altheory.adapters import library, small_seed
from altheory.adapters.logistic import LogisticModel, fit_logistic
from altheory.adapters.svm import GaussianSVM
from altheory.core.arrays import Floats, is_sparse
from altheory.core.calls import parse_call
from altheory.core.errors import InputError, unknown
from altheory.core.learning_tasks import CLASSIFICATION, REGRESSION

# "halfspace" is logistic regression through the origin, with next to no penalty.
_HALFSPACE = {"fit_intercept": False, "C": 1e12, "tol": 1e-14, "solver": "newton-cholesky"}
ESTIMATORS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "halfspace": ("linear_model", "LogisticRegression", _HALFSPACE),
    "logistic": ("linear_model", "LogisticRegression", {"max_iter": 1000}),
    "svm": ("svm", "SVC", {}),
    "forest": ("ensemble", "RandomForestClassifier", {}),
    "neighbours": ("neighbors", "KNeighborsClassifier", {}),
    "naive-bayes": ("naive_bayes", "GaussianNB", {}),
}
REGRESSORS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "ridge": ("linear_model", "Ridge", {}),
    "linear": ("linear_model", "LinearRegression", {}),
    "svm": ("svm", "SVR", {}),
    "forest": ("ensemble", "RandomForestRegressor", {}),
    "neighbours": ("neighbors", "KNeighborsRegressor", {}),
}
_MODELS = {CLASSIFICATION: (ESTIMATORS, "classifier", "SVC"), REGRESSION: (REGRESSORS, "regressor", "Ridge")}
# Some classifiers refuse a handful of points. With this many of each class, a failure is a real one.
ENOUGH_OF_EACH = 25
# A model is shown so many rows at a time, since it may copy them.
CHUNK = 4096


def tasks_of_model(given: Any) -> list[str]:
    """A name such as forest is for both."""
    if isinstance(given, str):
        if (name := parse_call(given)[0]) not in ESTIMATORS | REGRESSORS:
            raise unknown("estimator", name, ESTIMATORS | REGRESSORS)
        return [task for task, (names, *_) in _MODELS.items() if name in names]
    base = library("sklearn.base")
    return [REGRESSION if isinstance(given, base.BaseEstimator) and base.is_regressor(given) else CLASSIFICATION]


def estimator_of(given: Any, task: str = CLASSIFICATION) -> Any:
    """An unfitted model, from an object or from a name such as ``svm(gamma=auto)``."""
    base, (known, role, example) = library("sklearn.base"), _MODELS[task]
    if isinstance(given, str):
        name, own = parse_call(given)
        if name not in known:
            raise unknown("estimator", name, known)
        module, kind, settings = known[name]
        estimator = getattr(library(f"sklearn.{module}"), kind)(**settings)
        if own and (strange := sorted(own.keys() - estimator.get_params().keys())):
            raise unknown(f"parameter of {name}:", strange[0], estimator.get_params())
        return estimator.set_params(**own)
    if not isinstance(given, base.BaseEstimator) or not getattr(base, f"is_{role}")(given):
        raise InputError(f"estimator must be a scikit-learn {role}, such as {example}(), or one of {', '.join(known)}")
    return base.clone(given)


def check_estimator(given: Any, task: str) -> Any:
    """Only a fit checks an estimator's settings. In a trial, the user's slip would be laid on a learner."""
    estimator = estimator_of(given, task)
    try:
        with quietly(checked=False):
            estimator.fit(np.arange(4.0)[:, None], [0, 0, 1, 1])
    except Exception as error:  # any other complaint is about so small a sample
        if "parameter of" in str(error):
            raise InputError(f"the model: {' '.join(str(error).split())}") from None
    return given


def unfit(error: ValueError) -> InputError:
    if isinstance(error, InputError):
        return error
    fault = " ".join(str(error).split())
    return InputError(f"the model cannot be fitted to this data ({fault}); choose another, or unscaled features: --raw")


def seeded_estimator(given: Any, rng: np.random.Generator, task: str = CLASSIFICATION) -> Any:
    estimator = estimator_of(given, task)
    unseeded = [
        name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None
    ]
    return estimator.set_params(**{name: small_seed(rng) for name in unseeded})


def warm_start_penalty(given: Any) -> float | None:
    """C, if this names the logistic regression that we fit ourselves. An object is always fitted by its library."""
    name, own = parse_call(given) if isinstance(given, str) else ("", {})
    C = own.pop("C", 1.0)
    is_plain = name == "logistic" and own.keys() <= {"random_state"}
    return C if is_plain and isinstance(C, int | float) and 0 < C <= 1e4 else None


def probabilities(model: Any, points: Any) -> Floats:
    """For the classes that it has seen. Without probabilities of its own: the softmax of its scores, or its vote."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(points))
    if not hasattr(model, "decision_function") or getattr(model, "decision_function_shape", "") == "ovo":
        return np.asarray(model.predict(points)[:, None] == model.classes_, float)
    scores = model.decision_function(points)
    return np.asarray(special.softmax(np.column_stack([0 * scores, scores]) if scores.ndim == 1 else scores, axis=1))


def library_copy(model: Any) -> Any:
    """A fitted model as scikit-learn's own object, which a user may clone or fit again."""
    if not isinstance(model, LogisticModel):
        return copy.deepcopy(model.fitted if isinstance(model, GaussianSVM) else model)
    own = estimator_of("logistic").set_params(C=model.C)
    own.classes_, own.n_features_in_ = model.classes_.copy(), len(model.weights) - 1
    own.coef_, own.intercept_ = model.weights[:-1].T.copy(), model.weights[-1].copy()
    return own


class Labelled:
    """The labelled ``points`` so far, with an ``estimator`` for them."""

    def __init__(self, d: int, rng: np.random.Generator, estimator: Any, task: str) -> None:
        self.rng, self.estimator = rng, seeded_estimator(estimator, rng, task)
        self.points: Any = np.empty((0, d))
        self.labels: NDArray[Any] = np.empty(0, float if task == REGRESSION else np.int64)

    def update(self, x: Floats, y: float) -> None:
        self.update_batch(x[None], np.array([y]))

    def update_batch(self, points: Any, labels: NDArray[Any]) -> None:
        if not len(self.labels):
            self.points = points.astype(float)
        elif is_sparse(points):
            self.points = scipy.sparse.vstack([self.points, points], format="csr")
        else:
            self.points = np.concatenate([self.points, points])
        self.labels = np.concatenate([self.labels, labels])

    def fitted(self, is_first: bool) -> Any:
        """Some models refuse too few points only when they predict, so the first is tried out."""
        with quietly(checked=not is_first):
            model = library("sklearn.base").clone(self.estimator).fit(self.points, self.labels)
            if is_first:
                model.predict(self.points[:1])
        return model


class Refitted(Labelled):
    """The hypothesis of every adapter that refits. ``model`` is None until a fit is possible.

    Labels are -1 and +1, or count from 0 if there are more than two classes. The model is fitted when it is needed.
    """

    def __init__(self, d: int, rng: np.random.Generator, estimator: Any, n_classes: int = 2) -> None:
        super().__init__(d, rng, estimator, CLASSIFICATION)
        self.n_classes, self.C = n_classes, warm_start_penalty(estimator)
        self._model: Any = None
        self._fitted_to = 0
        linear = type(self.estimator).__module__.startswith(("sklearn.linear_model", "sklearn.svm"))
        if linear and n_classes == 2 and not getattr(self.estimator, "fit_intercept", True):
            self.weights: Floats = np.zeros(d)

    @property
    def model(self) -> Any:
        if self._fitted_to < len(self.labels):
            new = np.s_[self._fitted_to :]
            if not (isinstance(self._model, GaussianSVM) and self._model.stands(self.points[new], self.labels[new])):
                self._refit()
            self._fitted_to = len(self.labels)
        return self._model

    @property
    def is_behind(self) -> bool:
        """Whether the estimator refused the labels so far, so that the predictions are not its own or are old."""
        classes = np.count_nonzero(np.bincount(self.labels))
        return bool(classes > 1 and (self.model is None or len(self.model.classes_) < classes))

    def update_batch(self, points: Any, labels: NDArray[np.int64]) -> None:
        super().update_batch(points, np.maximum(labels, 0))
        if hasattr(self, "weights"):
            self.weights = (2 * self.labels - 1) @ self.points if self.model is None else self.model.coef_.ravel()

    def predict(self, points: Any) -> NDArray[np.int64]:
        if hasattr(self, "weights"):
            return np.where(points @ self.weights > 0, 1, -1)
        if (model := self.model) is None:
            counts = np.bincount(self.labels, minlength=self.n_classes)
            answers = np.full(points.shape[0], self.n_classes - 1 - counts[::-1].argmax())
        else:
            answers = self.in_chunks(model.predict, points)
        return 2 * answers - 1 if self.n_classes == 2 else answers

    def in_chunks(self, function: Callable[[Any], Any], points: Any) -> Any:
        if isinstance(self._model, LogisticModel):
            return function(points)
        with quietly(checked=True):
            return np.concatenate([function(points[at : at + CHUNK]) for at in range(0, points.shape[0], CHUNK)])

    def _refit(self) -> None:
        if self.C and (found := fit_logistic(self.points, self.labels, self.C, self._model)):
            self._model = found
            return
        if np.count_nonzero(counts := np.bincount(self.labels)) < 2:
            return
        try:
            model = self.fitted(is_first=self._model is None)
            self._model = GaussianSVM(model, self.points) if GaussianSVM.suits(model) else model
        except ValueError as error:
            # A class that has only just turned up may stop a model that could be fitted before.
            new_class = self._model is None or len(self._model.classes_) < np.count_nonzero(counts)
            if not new_class or counts[counts > 0].min() >= ENOUGH_OF_EACH or "parameter of" in str(error):
                raise


@contextlib.contextmanager
def quietly(checked: bool) -> Iterator[None]:
    """A few separable points make most solvers warn, at every label. Settings need checking only once."""
    with warnings.catch_warnings(action="ignore"), library("sklearn").config_context(skip_parameter_validation=checked):
        yield


class RandomSampling(Refitted):
    """Rows of the pool at random: the baseline for the same classifier."""

    def __init__(
        self,
        d: int,
        rng: np.random.Generator,
        estimator: Any = "halfspace",
        batch_size: int = 1,
        pool_size: int | None = None,
        fresh_pool: bool = False,
        n_classes: int = 2,
    ) -> None:
        super().__init__(d, rng, estimator, n_classes)
        self.batch_size, self.pool_size, self.fresh_pool = batch_size, pool_size, fresh_pool

    def select(self, pool: Any, n: int) -> NDArray[np.int64]:
        return self.rng.choice(pool.shape[0], n, replace=False)


class UncertaintySampling(RandomSampling):
    """The rows nearest the boundary: those with the least margin between their two likeliest classes."""

    def select(self, pool: Any, n: int) -> NDArray[np.int64]:
        if self.model is None:
            return super().select(pool, n)
        certainty = self.in_chunks(self.certainty, pool)
        if n == 1 and len(least := (certainty == certainty.min()).nonzero()[0]) == 1:
            return np.asarray(least)
        # Trees and neighbours tie often, and the order of a user's rows must not settle that.
        shuffled = self.rng.permutation(len(certainty))
        return np.asarray(shuffled[certainty[shuffled].argpartition(n - 1)[:n]])

    def certainty(self, points: Any) -> Floats:
        model = self.model
        if hasattr(model, "decision_function") and len(model.classes_) == 2:
            return np.asarray(np.abs(model.decision_function(points)))
        scored = not hasattr(model, "predict_proba") and getattr(model, "decision_function_shape", "") == "ovr"
        ranked = np.sort(model.decision_function(points) if scored else probabilities(model, points), axis=1)
        return np.asarray(ranked[:, -1] - ranked[:, -2])


class MarginSampling(UncertaintySampling):
    """The rows with the least margin between their two likeliest classes."""


class EntropySampling(UncertaintySampling):
    """The rows whose predicted classes have the most entropy. With two classes, that is margin sampling."""

    def certainty(self, points: Any) -> Floats:
        if len(self.model.classes_) == 2:
            return super().certainty(points)
        return np.asarray(-special.entr(probabilities(self.model, points)).sum(axis=1))
