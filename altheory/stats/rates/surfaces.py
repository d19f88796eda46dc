"""A statistic of the count at each level of a sweep, and how it varies when whole trials are resampled."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from altheory.core.arrays import Floats, Integers
from altheory.stats.rates.intervals import spread
from altheory.stats.rates.resampling import REPLICATES, Cell, centres_of
from altheory.stats.rates.statistic import TYPICAL, Statistic

# A level is used if its centre is known in this share of the resamples.
KNOWN_SHARE = 0.9
# Counts go in doublings if every step is a whole number of them, to within this many.
DOUBLING_NOISE = 0.08


@dataclass(frozen=True)
class Centres:
    """``centres`` has a column for each level; row 0 is the data, and each other row a resample.

    A centre is NaN where too few trials arrived to tell it. It is ``rounded`` if its trials all but agree on a whole
    number, which may then be half a unit off the trend.
    """

    levels: Floats
    centres: Floats
    trials: int
    rounded: NDArray[np.bool_]

    def at(self, keep: NDArray[np.bool_] | list[int]) -> "Centres":
        return Centres(self.levels[keep], self.centres[:, keep], self.trials, self.rounded[keep])

    @cached_property
    def unrounded(self) -> Floats:
        """The centres, with resamples that also vary by what rounding hides: half a unit, or half a doubling."""
        rounding = np.random.default_rng(0).uniform(-0.5, 0.5, self.centres.shape)
        rounding[0] = 0
        return np.asarray(self.centres * 2**rounding if self.in_doublings else self.centres + rounding * self.rounded)

    @cached_property
    def in_doublings(self) -> bool:
        """Every step is a whole number of doublings, as when a learner runs in epochs."""
        if self.centres.min() <= 0 or self.levels.min() <= 0:
            return False
        steps = np.diff(np.log2(self.centres), axis=1)
        noise, whole = steps[1:].std(axis=0), np.rint(steps[0])
        if noise.max() >= DOUBLING_NOISE / 2 or (np.abs(steps[0] - whole) > 4 * noise + 1e-9).any():
            return False
        # A smooth power, logarithm or exponential does this too, if the levels are spaced for it.
        with np.errstate(all="ignore"):
            spacings = np.diff([np.log2(self.levels), np.log2(np.abs(np.log(self.levels))), self.levels])
            slopes = whole / spacings
        return not any(np.allclose(each, np.rint(2 * each[0]) / 2, atol=DOUBLING_NOISE / 8) for each in slopes)

    @property
    def band(self) -> Floats:
        """The low and the high end of each centre's 90% interval."""
        return np.quantile(self.centres[1:], [0.05, 0.95], axis=0)

    def known(self) -> "Centres":
        """The levels whose centre is known, with the resamples in which all of them are."""
        curve = self.at(_is_known(self.centres))
        return Centres(curve.levels, curve.centres[np.isfinite(curve.centres).all(axis=1)], self.trials, curve.rounded)


@dataclass(frozen=True)
class Surface:
    """The centre of every cell of a trial table. Row i of ``cells`` has its variables, and column i its centres.

    Cells that share trials have the same number in ``together``.
    """

    cells: pd.DataFrame
    centres: Floats
    members: list[Cell]
    rounded: NDArray[np.bool_]
    together: Integers
    statistic: Statistic

    @classmethod
    def of(
        cls,
        rows: pd.DataFrame,
        variables: Sequence[str],
        count: str,
        test_size: int | None = None,
        statistic: Statistic = TYPICAL,
    ) -> "Surface":
        """Levels of ε share their trials, so they are resampled together; other levels are separate runs.

        With ``test_size``, the errors were all measured on one test set of so many points.
        """
        others = [each for each in variables if each != "eps"]
        runs = [
            list(run) for _, run in itertools.groupby(_cells(rows, variables, count), lambda cell: cell.setting(others))
        ]
        seeds, blocks, sizes = itertools.count(), [], []
        for cells in runs:
            trials = np.concatenate([cell.trials for cell in cells])
            together = [cells] if len(np.unique(trials)) < len(trials) else [[cell] for cell in cells]
            block = np.hstack([centres_of(each, next(seeds), statistic.band) for each in together])
            if test_size and len(cells) > 1:
                levels, rng = np.array([cell.point["eps"] for cell in cells]), np.random.default_rng(next(seeds))
                block[1:] += _test_set_noise(block[0], levels, test_size, rng)
            blocks.append(block)
            sizes += [len(cells)] if test_size else list(map(len, together))
        members = [cell for cells in runs for cell in cells]
        points = pd.DataFrame(np.array([cell.setting(variables) for cell in members]), columns=list(variables))
        rounded = np.array([spread(cell.counts) < 0.5 and not (cell.counts % 1).any() for cell in members])
        return cls(points, np.hstack(blocks), members, rounded, np.repeat(np.arange(len(sizes)), sizes), statistic)

    @property
    def is_known(self) -> NDArray[np.bool_]:
        return _is_known(self.centres)

    def curve(self, variable: str, cells: Sequence[int]) -> Centres:
        chosen = list(cells)
        trials = min(len(self.members[each]) for each in chosen)
        levels = np.array([self.members[each].point[variable] for each in chosen])
        return Centres(levels, self.centres[:, chosen], trials, self.rounded[chosen])


def _is_known(centres: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(centres[0]) & (np.isfinite(centres).mean(axis=0) >= KNOWN_SHARE))


def pooled(curves: Sequence[Centres]) -> Centres:
    """The sum of curves over the same levels, each on its own scale. It has any rate that they share."""
    total = sum(each.centres / (np.nanmax(np.abs(each.centres[0]), initial=0) or 1) for each in curves)
    trials = min(each.trials for each in curves)
    return Centres(curves[0].levels, np.asarray(total), trials, np.zeros(len(curves[0].levels), bool))


def _cells(rows: pd.DataFrame, variables: Sequence[str], count: str) -> list[Cell]:
    """In the order of the other variables, and then from the shallowest ε."""
    columns = {name: rows[name].to_numpy(float) for name in variables}
    trials, counts, reached = rows["trial"].to_numpy(), rows[count].to_numpy(float), rows["reached"].to_numpy(bool)
    keys = [-columns[name] if name == "eps" else columns[name] for name in sorted(variables, key="eps".__eq__)]
    order = np.lexsort(keys[::-1])
    starts = np.flatnonzero(np.any([np.diff(key[order]) != 0 for key in keys], axis=0)) + 1
    return [
        Cell(
            {name: float(values[part[0]]) for name, values in columns.items()},
            trials[part],
            counts[part],
            reached[part],
            rows["success"].to_numpy(bool)[part] if "success" in rows else None,
        )
        for part in np.split(order, starts)
    ]


def curve_along_eps(table: pd.DataFrame, count: str) -> Centres:
    surface = Surface.of(table, ["eps"], count)
    return surface.curve("eps", range(len(surface.cells)))


def _test_set_noise(centres: Floats, levels: Floats, size: int, rng: np.random.Generator) -> Floats:
    """What another test set would do to the centres. The points in error at a level hold those of deeper ones."""
    steps = rng.standard_normal((REPLICATES, len(levels))) * np.sqrt(-np.diff(levels, append=0) / size)
    misread = steps[:, ::-1].cumsum(axis=1)[:, ::-1] / levels
    return np.asarray(misread * np.nan_to_num(np.gradient(centres, np.log(levels))))
