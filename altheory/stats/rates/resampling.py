"""A statistic of a cell of trials, in the data and in each resample of whole trials."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from altheory.core.arrays import Floats, Integers

REPLICATES = 600
# Past this many trials a subset is resampled and its spread is scaled down, so that time stays linear.
MAX_RESAMPLED = 1000

# Two quantiles. The typical count is the mean of the middle half: it ignores heavy tails as a median does, but is
# steadier, and does not stick on whole numbers.
Band = tuple[float, float]
MIDDLE_HALF: Band = (0.25, 0.75)


def spelled_setting(point: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value:g}" for name, value in point.items())


@dataclass(frozen=True)
class Cell:
    """The trials at one ``point`` of a table's variables."""

    point: Mapping[str, float]
    trials: Integers
    counts: Floats
    reached: NDArray[np.bool_]
    success: NDArray[np.bool_] | None = None

    def __len__(self) -> int:
        return len(self.trials)

    @property
    def where(self) -> str:
        return spelled_setting(self.point)

    def setting(self, names: Sequence[str]) -> list[float]:
        return [self.point[name] for name in names]

    @cached_property
    def arrived(self) -> Floats:
        """The counts by trial number, with NaN for a trial that is absent or did not arrive."""
        counts = np.full(self.trials.max() + 1, np.nan)
        counts[self.trials[self.reached]] = self.counts[self.reached]
        return counts


def band_mean(
    counts: Floats, reached: NDArray[np.bool_], weights: NDArray[Any], band: Band, columns: Integers | None = None
) -> Floats:
    """The mean of a band of the Kaplan-Meier distribution, for each row of ``weights``; NaN if too few arrive.

    ``columns`` are the trials' places in the weights, if not their own.
    """
    order = np.lexsort((~reached, counts))
    weights, counts = weights.take(order if columns is None else columns[order], axis=1), counts[order]
    below = weights.cumsum(axis=1, dtype=np.int32)
    total = below[:, -1:]
    if reached.all():  # the same as below, in a fifth of the time
        share = below / np.maximum(total, 1)
    else:
        share = 1 - np.cumprod(1 - weights * reached[order] / np.maximum(total - below + weights, 1), axis=1)
    # Each gap between counts adds as much as the share of the band that lies above it.
    low, high = band
    above = np.clip(high - share[:, :-1], 0, high - low)
    centre = counts[0] + np.einsum("ij,j->i", above, np.diff(counts)) / (high - low)
    return np.where(share[:, -1] >= high - 1e-12, centre, np.nan)


@dataclass
class _Request:
    """Equal when the trials are. It gives them up once read, so that the cache keeps none."""

    digest: bytes
    seed: int
    band: Band
    cells: list[Cell] = field(compare=False)

    def __hash__(self) -> int:
        return hash((self.digest, self.seed, self.band))


def centres_of(cells: Sequence[Cell], seed: int, band: Band) -> Floats:
    """A column for each cell, resampled together. A claim and its controls share trials, so it is remembered."""
    digest = hashlib.sha256()
    for cell in cells:
        for values in (np.array(len(cell)), cell.trials, cell.counts, cell.reached):
            digest.update(values.tobytes())
    return _centres(_Request(digest.digest(), seed, band, list(cells)))


@lru_cache(maxsize=128)
def _centres(request: _Request) -> Floats:
    cells, request.cells = request.cells, []
    trials = np.unique(np.concatenate([cell.trials for cell in cells]))
    # A subset would miss the rare counts on which a mean or a far quantile rests.
    size = min(len(trials), MAX_RESAMPLED * (1 if request.band == MIDDLE_HALF else 20))
    column = np.random.default_rng([request.seed, 1]).permutation(len(trials))
    weights = _weights(size, request.seed)
    centres = []
    for cell in cells:
        columns = column[np.searchsorted(trials, cell.trials)]
        chosen = columns < size
        if not chosen.any():
            centres.append(np.full(len(weights), np.nan))
            continue
        subset = band_mean(cell.counts[chosen], cell.reached[chosen], weights, request.band, columns[chosen])
        if size < len(trials):
            whole = band_mean(cell.counts, cell.reached, np.ones((1, len(cell)), np.uint8), request.band)
            subset = whole + (subset - subset[0]) * np.sqrt(size / len(trials))
        centres.append(subset)
    return np.column_stack(centres)


@lru_cache(maxsize=64)
def _weights(size: int, seed: int) -> NDArray[np.uint8]:
    """How often each trial is drawn, in each resample. Row 0 is the data itself."""
    draws = np.vstack([np.arange(size), np.random.default_rng(seed).integers(size, size=(REPLICATES, size))])
    slots = draws + size * np.arange(len(draws))[:, None]
    return np.bincount(slots.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.uint8)
