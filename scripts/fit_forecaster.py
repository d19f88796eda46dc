"""Fit the numbers of ``altheory forecast``, and measure them on data sets held out.

    python scripts/fit_forecaster.py PASSIVE.csv ACTIVE.csv altheory/stats/forecasting/fitted.json

PASSIVE has the columns openml_id, dataset, learner, labels, val_error and val_se: means of 25 splits.
ACTIVE has dataset, query_model, task_model, seed, labels and accuracy, to the end of each pool.
docs/curves.md says where they come from.
"""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from altheory.stats.forecasting.model import (
    FORMAT,
    HORIZONS,
    MIN_POINTS,
    QUANTILES,
    REACH,
    Forecaster,
    angles,
    describe,
    first_crossing,
)

CREDIT = [
    "Fitted on LCDB 1.1, by Cheng Yan, Felix Mohr and Tom Viering (CC BY 4.0): "
    "https://doi.org/10.4121/3bd18108-fad0-4e4c-affd-4341fba99306",
    "and on the curves of Po-Yi Lu (MIT): https://github.com/ariapoy/active-learning-benchmark",
]
FOLDS, HIDDEN, STEPS, BATCH, DECAY = 5, 40, 6000, 256, 0.05
PASSIVE_CASES, ACTIVE_CASES, SPLITS = 90_000, 12_000, 25


@dataclass
class Curve:
    """``runs`` has a row of errors for each run. Published means have one row, and a standard error."""

    dataset: str
    labels: np.ndarray
    runs: np.ndarray
    se: np.ndarray | None = None

    @property
    def family(self):
        """Related data sets, such as mfeat-pixel and mfeat-factors, are held out together, from both sources."""
        return self.dataset[:3].lower()


@dataclass
class Cases:
    """For each, what a forecast sees, and the errors that followed at the horizons; NaN beyond the record."""

    features: np.ndarray
    later: np.ndarray
    family: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, cases):
        return cls(*map(np.array, zip(*cases, strict=True)))

    def __getitem__(self, chosen):
        return Cases(*(each[chosen] for each in vars(self).values()))


def read_passive(path):
    return [
        Curve(name, rows["labels"].to_numpy(float), rows["val_error"].to_numpy()[None], rows["val_se"].to_numpy())
        for (_, name, _), rows in pd.read_csv(path).sort_values("labels").groupby(["openml_id", "dataset", "learner"])
        if len(rows) > 2 * MIN_POINTS
    ]


def read_active(path):
    """Only the first half of each pool: after that, a curve flattens because the pool runs out."""
    curves = []
    for (name, *_), rows in pd.read_csv(path).groupby(["dataset", "query_model", "task_model"]):
        runs = rows[rows["labels"] <= rows["labels"].max() / 2].pivot_table("accuracy", "seed", "labels").dropna()
        if runs.shape[1] > 2 * MIN_POINTS:
            curves.append(Curve(name, runs.columns.to_numpy(float), 1 - runs.to_numpy()))
    return curves


def mean_of(curve, runs, rng):
    """The mean of so many runs, or of all. For a published mean, the noise of fewer runs is added."""
    if runs is None:
        return curve.runs.mean(axis=0)
    if curve.se is None:
        return curve.runs[rng.permutation(len(curve.runs))[:runs]].mean(axis=0)
    # Part of the spread between splits lasts along a curve, and is no roughness.
    noise = curve.se * np.sqrt(SPLITS / runs - 1) * rng.uniform(0.3, 1)
    return np.clip(rng.normal(curve.runs[0], noise), 0, 1)


def case(curve, errors, seen):
    labels, last = curve.labels, seen[-1]
    # Counts are whole, so a horizon may miss the last point by a rounding.
    ahead = np.log2(labels[last]) + HORIZONS
    later = np.where(ahead < np.log2(labels[-1]) + 0.02, np.interp(ahead, np.log2(labels), errors), np.nan)
    return describe(labels[seen], errors[seen]), later, curve.family, errors[last]


def varied_cases(curves, count, rng):
    """Curves as owners have them: long and short, dense and sparse, of many runs and of few."""
    for index in rng.integers(len(curves), size=count):
        curve = curves[index]
        last = rng.integers(MIN_POINTS + 1, min(len(curve.labels) - 2, 96))
        first = max(0, last - rng.choice([3, 5, 8, 12, 16, 20, 24, 24, 24, 28, 32, 40]))
        seen = np.arange(first, last + 1)
        if rng.random() < 0.4:
            space = np.linspace if rng.random() < 0.5 else np.geomspace
            wanted = space(curve.labels[first], curve.labels[last], rng.integers(MIN_POINTS, 13))
            sparse = np.unique(np.rint(np.interp(wanted, curve.labels, np.arange(len(curve.labels)))).astype(int))
            seen = sparse if len(sparse) >= MIN_POINTS else seen
        few = rng.random() < (0.7 if curve.se is None else 0.25)
        yield case(curve, mean_of(curve, rng.choice([1, 3, 5, 10]) if few else None, rng), seen)


def fixed_cases(curves, ends, rng, runs=None, points=None):
    """Each curve over the three doublings up to each of the ``ends``."""
    for curve in curves:
        for end in ends:
            seen = np.flatnonzero((curve.labels >= end / 8) & (curve.labels <= end))
            if len(seen) >= (points or MIN_POINTS) and curve.labels[-1] > end:
                seen = seen[np.linspace(0, len(seen) - 1, points or len(seen)).round().astype(int)]
                yield case(curve, mean_of(curve, runs, rng), seen)


def train(cases, rng):
    """Adam on the pinball loss, with weight decay and a falling step."""
    features = cases.features.astype(np.float32)
    known = np.isfinite(cases.later)
    truth = angles(np.nan_to_num(cases.later)).astype(np.float32)
    sizes = [features.shape[1], HIDDEN, HIDDEN, 3 * len(HORIZONS)]
    layers = [rng.normal(0, 0.5 / np.sqrt(sizes[i]), (sizes[i] + 1, sizes[i + 1])).astype(np.float32) for i in range(3)]
    limits = np.array([features.min(axis=0), features.max(axis=0)])
    model = Forecaster(limits, features.mean(axis=0), features.std(axis=0), layers, np.ones(len(HORIZONS), np.float32))
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    quantiles = np.array(QUANTILES, np.float32)[:, None, None]
    for step in range(1, STEPS + 1):
        batch = rng.integers(len(features), size=BATCH)
        *inputs, output = model.activations(seen := features[batch])
        # The root of the movement lets flat curves count, without drowning the steep ones.
        pull = ((model.angles(seen, output) > truth[batch]) - quantiles) * known[batch] * np.exp(seen[:, 1:2] / 2)
        below, _, above = np.split(np.exp(output), 3, axis=1)
        slope = np.hstack([-pull[0] * below, pull.sum(axis=0), pull[2] * above])
        pace = 0.01 * min(step / 100, 1 - step / STEPS)
        for layer, given, mean, square in reversed(list(zip(layers, inputs, means, squares, strict=True))):
            gradient = np.vstack([given.T @ slope, slope.sum(axis=0)])
            slope = slope @ layer[:-1].T * (1 - given**2)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= pace * (mean / (np.sqrt(square) + 1e-8) + DECAY * layer)
    return model


def needed_widening(model, cases):
    low, median, high = model.angles(cases.features, model.activations(cases.features)[-1])
    miss = angles(cases.later) - median
    return np.maximum(miss / (high - median), miss / (low - median))


def cross_fit(cases, rng):
    """For each fold, its families and a model that never saw them; and the widening that all folds need."""
    folds = np.array_split(rng.permutation(np.unique(cases.family)), FOLDS)
    models = [train(cases[~np.isin(cases.family, fold)], rng) for fold in folds]
    needs = [needed_widening(m, cases[np.isin(cases.family, fold)]) for m, fold in zip(models, folds, strict=True)]

    def widening(parts):
        return np.nanquantile(np.vstack(parts), QUANTILES[-1] - QUANTILES[0], axis=0)

    widened = [replace(model, widening=widening(needs[:i] + needs[i + 1 :])) for i, model in enumerate(models)]
    return list(zip(folds, widened, strict=True)), widening(needs)


def held_out(folds, cases):
    errors = np.full((3, *cases.later.shape), np.nan)
    for families, model in folds:
        chosen = np.isin(cases.family, families)
        errors[:, chosen] = model.errors(cases.features[chosen])
    return errors


def print_scores(name, folds, cases, factors):
    errors = held_out(folds, cases)
    for factor in factors:
        at = list(HORIZONS).index(np.log2(factor))
        known = np.isfinite(cases.later[:, at])
        (low, median, high), truth = errors[:, known, at], cases.later[known, at]
        print(
            f"| {name} | {factor} | {known.sum():,} | {np.mean((low <= truth) & (truth <= high)):.1%} "
            f"| {np.abs(median - truth).mean():.3f} | {np.abs(cases.last[known] - truth).mean():.3f} "
            f"| {np.median(high - low) / 2:.3f} |"
        )


def print_targets(folds, cases, share):
    """The labels to ``share`` of the last error, for curves that are recorded to the whole reach."""
    cases = cases[np.isfinite(cases.later[:, -1]) & (cases.last > 0)]
    lines = np.concatenate([held_out(folds, cases), cases.later[None]])
    factors = 2 ** np.r_[0, HORIZONS]
    low, median, high, truth = (
        np.array([first_crossing(factors, np.r_[e, row], share * e) for e, row in zip(cases.last, line, strict=True)])
        for line in lines
    )
    covered = (np.minimum(low, REACH) <= truth) & (truth <= high)
    print(
        f"Labels to {share:.0%} of the last error, {len(truth):,} curves: {covered.mean():.1%} covered, "
        f"{np.isinf(high).mean():.0%} with no upper end. Of {np.isinf(median).sum():,} called perhaps never, "
        f"{np.isfinite(truth[np.isinf(median)]).mean():.0%} arrived."
    )


def print_measurements(folds, passive, active, rng):
    print("| Curves | Times the labels | Cases | Coverage | Mean error | Of the last value | Median half-width |")
    print("|---|---|---|---|---|---|---|")
    usual, ends = Cases.of(fixed_cases(passive, [256], rng)), [40, 80, 160, 320, 640]
    print_scores("Passive, 32 to 256 labels", folds, usual, [2, 4, 8, 16, 32])
    print_scores("The same, from 4 points", folds, Cases.of(fixed_cases(passive, [256], rng, points=4)), [4])
    print_scores("Passive, 128 to 1,024", folds, Cases.of(fixed_cases(passive, [1024], rng)), [2, 4, 8])
    print_scores("Passive, 16 to 64", folds, Cases.of(fixed_cases(passive, [64], rng)), [4])
    for name, runs, factors in [("all runs", None, [2, 4, 8]), ("5 runs", 5, [2, 4, 8]), ("1 run", 1, [4])]:
        print_scores(f"Active, {name}", folds, Cases.of(fixed_cases(active, ends, rng, runs)), factors)
    print_targets(folds, usual, 0.8)


def write(model, path):
    def rounded(array):
        return array.astype(float).round(4).tolist()

    arrays = {name: rounded(value) for name, value in vars(model).items() if name != "layers"}
    stored = {"format": FORMAT, "credit": CREDIT, **arrays, "layers": [rounded(layer) for layer in model.layers]}
    Path(path).write_text(json.dumps(stored).replace("], ", "],\n") + "\n")


def main(passive_path, active_path, out):
    rng = np.random.default_rng(0)
    passive, active = read_passive(passive_path), read_active(active_path)
    cases = Cases.of([*varied_cases(passive, PASSIVE_CASES, rng), *varied_cases(active, ACTIVE_CASES, rng)])
    folds, widening = cross_fit(cases, rng)
    print_measurements(folds, passive, active, rng)
    write(replace(train(cases, rng), widening=widening), out)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
