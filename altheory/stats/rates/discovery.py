"""Which rates does a table not exclude?

A candidate is fitted to the typical counts by generalised least squares. It has a constant, a start-up cost in each of
its factors, and perhaps one slower term of limited weight. Those that fit about as well as the best are kept.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from altheory.core.arrays import Floats
from altheory.stats.rates import candidates
from altheory.stats.rates.candidates import Candidate, Factor, Product
from altheory.stats.rates.hypothesis import hardness
from altheory.stats.rates.measuring import MODEL_ERROR
from altheory.stats.rates.steps import log_steps
from altheory.stats.rates.surfaces import Surface

MAX_VARIABLES = 3
# A slower term may change the whole rise by this factor. With no limit, n³ would fit anything.
SLOWER_WEIGHT = 1.25
# It may add this share to the leading term's first step. Past that, it would be the rate where the range begins.
SLOWER_SHARE = 0.5
# A candidate is excluded if its χ² is this far above the least.
EXCLUDED = 8.0
# What a slower term or a fitted exponent must gain in χ² to be worth having.
EXTRA = 3.0
# If chance would beat even the best candidate this rarely, none fits.
NO_FIT = 1e-4
# A leading term must be this many standard errors above 0, or the candidate is a simpler one in disguise.
PRESENT = 2.0
# A formula keeps a lesser term that is this many standard errors from 0.
NEEDED = 3.0
# By the number of variables: so many of each one's factors, those that fit best alone, are combined.
SHORTLIST = {1: 40, 2: 12, 3: 5}


@dataclass(frozen=True)
class Fitted:
    """``parts`` are all its terms with their constants; the empty product is 1. ``misfit`` is χ² plus extras."""

    terms: Candidate
    parts: tuple[tuple[float, Product], ...]
    misfit: float

    @property
    def rate(self) -> str:
        return "+".join(map(candidates.spelled, self.terms))

    def at(self, log_hardness: Mapping[str, Floats]) -> Floats:
        constants, terms = zip(*self.parts, strict=True)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(np.array(constants) @ np.exp(_log_values(terms, log_hardness)))


@dataclass(frozen=True)
class Discovery:
    """``kept`` is simplest first. It is empty if no candidate fits, or if the count ``is_level``.

    ``exponents`` has the plain power that fits best along each variable.
    """

    counts: "Counts"
    kept: tuple[Fitted, ...]
    exponents: Mapping[str, float]
    is_level: bool = False

    @property
    def best(self) -> Fitted | None:
        return self.kept[0] if self.kept else None

    @property
    def formula(self) -> str | None:
        """The best rate with its constants, fitted again without the lesser terms that the data does not need."""
        if self.best is None:
            return None
        terms, leading = [term for _, term in self.best.parts], len(self.best.terms)
        while True:
            logs = _log_values(terms, self.counts.log_hardness)
            columns, log_lengths = self.counts.columns(logs)
            solver = np.linalg.pinv(columns.T)
            constants = solver @ self.counts.white
            needed = (np.abs(constants) / np.linalg.norm(solver, axis=1))[leading:]
            if not len(needed) or needed.min() > NEEDED:
                return candidates.spelled_sum(zip(constants * np.exp(-log_lengths), terms, strict=True))
            del terms[leading + int(needed.argmin())]


@dataclass(frozen=True, eq=False)
class Counts:
    """The cells of a table whose typical count is known, and the variables that have three values among them."""

    levels: Mapping[str, Floats]
    scales: Mapping[str, str]
    values: Floats
    errors: Floats
    correlation: Floats
    cells: Sequence[int]

    @classmethod
    def of(cls, surface: Surface, scales: Mapping[str, str]) -> "Counts | None":
        """A variable with two values cannot show a rate, so it is held at the larger. None if no variable can."""
        cells = surface.cells[surface.is_known]
        for name in cells.columns:  # no power has a value at 0
            cells = cells[cells[name] > 0] if cells[name].nunique() > 3 else cells
        for name in cells.columns:
            cells = cells[cells[name] == cells[name].max()] if cells[name].nunique() < 3 else cells
        levels = {name: cells[name].to_numpy() for name in cells.columns if cells[name].nunique() >= 3}
        if not 0 < len(levels) <= MAX_VARIABLES or any(values.min() <= 0 for values in levels.values()):
            return None
        chosen = list(cells.index)
        centres = surface.centres[:, chosen]
        values, size = centres[0], np.abs(centres[0]) + 1e-9 * np.abs(centres[0][centres[0] != 0]).min(initial=1e290)
        scatter = np.nan_to_num((centres[1:] - values) / size)
        together = surface.together[chosen][:, None] == surface.together[chosen]
        model = MODEL_ERROR * np.minimum(1, np.maximum(np.ptp(values) / size, 1e-6))
        rounding = surface.rounded[chosen] / np.maximum(size, 1) / np.sqrt(12)
        covariance = together * (scatter.T @ scatter) / len(scatter) + np.diag(model**2 + rounding**2)
        errors = np.sqrt(np.diag(covariance))
        return cls(levels, scales, values, errors * size, covariance / np.outer(errors, errors), chosen)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Counts) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    @cached_property
    def _content(self) -> tuple[object, ...]:
        arrays = (*self.levels.values(), self.values, self.errors, self.correlation, np.array(self.cells))
        return *((name, self.scales[name]) for name in self.levels), *(each.tobytes() for each in arrays)

    @cached_property
    def log_hardness(self) -> dict[str, Floats]:
        return {name: np.log(hardness(self.scales[name], name, values)) for name, values in self.levels.items()}

    @cached_property
    def distinct(self) -> dict[str, tuple[float, ...]]:
        return {name: tuple(np.unique(each).tolist()) for name, each in self.log_hardness.items()}

    @property
    def band(self) -> tuple[Floats, Floats]:
        """The ends of each value's 90% interval."""
        return self.values - 1.645 * self.errors, self.values + 1.645 * self.errors

    def runs(self, variable: str) -> list[list[int]]:
        """The sets of cells that differ only in this variable, each from its easiest."""
        runs: dict[tuple[float, ...], list[int]] = {}
        for cell in np.argsort(self.log_hardness[variable]).tolist():
            runs.setdefault(tuple(v[cell] for name, v in self.levels.items() if name != variable), []).append(cell)
        return [runs[key] for key in sorted(runs) if len(runs[key]) >= 3]

    def part(self, cells: list[int]) -> "Counts":
        levels = {name: values[cells] for name, values in self.levels.items()}
        return Counts(
            levels, self.scales, self.values[cells], self.errors[cells], self.correlation[np.ix_(cells, cells)], cells
        )

    @cached_property
    def white(self) -> Floats:
        """The counts, on a scale where their errors are independent and of size 1."""
        return np.asarray(self._whitener @ (self.values / self.errors))

    def columns(self, log_values: Floats) -> tuple[Floats, Floats]:
        """Each row of values on that scale and of length 1, and ln of what it was divided by."""
        logs = log_values - np.log(self.errors)
        top = logs.max(axis=-1, keepdims=True)
        columns = np.exp(logs - top) @ self._whitener.T
        length = np.linalg.norm(columns, axis=-1, keepdims=True)
        return columns / length, (top + np.log(length))[..., 0]

    def misfit(self, log_values: Floats) -> Floats:
        """χ² of a constant plus a positive multiple of each row."""
        one, rows = self.columns(np.zeros(len(self.values)))[0], self.columns(log_values)[0]
        rows, left = rows - np.outer(rows @ one, one), self.white - (self.white @ one) * one
        return np.asarray(left @ left - np.maximum(rows @ left, 0) ** 2 / ((rows**2).sum(axis=1) + 1e-20))

    @cached_property
    def _whitener(self) -> Floats:
        return np.asarray(np.linalg.inv(np.linalg.cholesky(self.correlation)))


@lru_cache(maxsize=8)  # a claim and its controls judge the same trials
def discover(counts: Counts) -> Discovery:
    factors, exponents = {}, {}
    for variable in counts.levels:
        factors[variable], exponents[variable] = _shortlist(counts, variable)
    level: list[Candidate] = [()]
    with_logs = [name for name, each in counts.log_hardness.items() if each.min() >= 0]
    fits = [fit for family in [level, *candidates.families(factors, with_logs)] for fit in _fit(counts, family)]
    least = min(fits, key=lambda fit: fit.misfit)
    freedom = max(len(counts.values) - len(least.parts), 1)
    if special.chdtrc(freedom, least.misfit / 1.2) < NO_FIT:
        return Discovery(counts, (), exponents)
    limit = _most_kept(least.misfit, freedom)
    kept = sorted((f for f in fits if f.misfit <= limit), key=lambda fit: (candidates.price(fit.terms), fit.misfit))
    distinct = {fit.rate: fit for fit in reversed(kept)}
    kept = [fit for fit in kept if distinct[fit.rate] is fit]
    return Discovery(counts, tuple(kept), exponents) if kept[0].terms else Discovery(counts, (), exponents, True)


def _most_kept(least: float, freedom: int) -> float:
    """If even the best fits worse than chance would have it, the errors are larger than they seem."""
    return least + EXCLUDED * max(least / (freedom + EXTRA), 1)


def _shortlist(counts: Counts, variable: str) -> tuple[list[Factor], float]:
    """The factors that best fit the curves along a variable, each curve with its own constants; and the best power."""
    scale, log_hardness, runs = counts.scales[variable], counts.log_hardness[variable], counts.runs(variable)
    parts = [(run, counts.part(run)) for run in runs]

    def misfit(logs: Floats) -> Floats:
        return sum((part.misfit(logs[:, run]) for run, part in parts), np.zeros(len(logs)))

    falls = sum(np.sign(counts.values[run[-1]] - counts.values[run[0]]) for run in runs) < 0
    usual = candidates.usual_factors(variable, scale, log_hardness, falls)
    misfits = misfit(np.array([each.log_values(log_hardness) for each in usual]))
    usual = [usual[each] for each in np.argsort(misfits, kind="stable")]
    # The plainest stay in any case: alone they may fit badly, and with a slower term well.
    usual = [each for place, each in enumerate(usual) if place < SHORTLIST[len(counts.levels)] or each.price < 1.5]
    free = candidates.best_free_factors(variable, scale, log_hardness, misfit)
    # An exponent that is all but a usual one is no further candidate, and a power that hardly moves is a logarithm.
    odd = [each for each in free if not any(np.allclose(each.order, other.order, atol=0.015) for other in usual)]
    odd = [each for each in odd if np.ptp(each.log_values(log_hardness)) > np.log(2) or each.order.log]
    return usual + odd, free[0].order.power


def _fit(counts: Counts, family: list[Candidate]) -> Iterable[Fitted]:
    """All the candidates of one form at once."""
    terms = [[*each, *_parts_of(each)] for each in family]
    options = [_slower_terms(each, counts) for each in family]
    widest, leading = max(map(len, options)), len(family[0])
    options = [[*each, *[((), 0, 0.0)] * (widest + 1 - len(each))] for each in options]
    slower = [[term for term, _, _ in each] for each in options]
    beside = np.array([[lead for _, lead, _ in each] for each in options])
    log_shares = np.array([[share for _, _, share in each] for each in options])
    if len(terms[0]) >= len(counts.values):
        return
    distinct = list(dict.fromkeys(itertools.chain(*terms, *slower)))
    place = {term: index for index, term in enumerate(distinct)}
    logs = _log_values(distinct, counts.log_hardness)
    columns, log_lengths = counts.columns(logs)
    own, extra = (np.array([[place[term] for term in row] for row in rows]) for rows in (terms, slower))

    design, added = columns[own].transpose(0, 2, 1), columns[extra].transpose(0, 2, 1)
    solver = np.linalg.pinv(design)
    left = counts.white - (design @ (solver @ counts.white)[..., None])[..., 0]
    new = added - design @ (solver @ added)
    squares, along = (new**2).sum(axis=1) + 1e-20, np.einsum("ij,ijk->ik", left, new)
    # The weight at which a slower term would rise as much as the count does.
    with np.errstate(divide="ignore"):
        log_rise = logs.max(axis=1) + np.log(-np.expm1(logs.min(axis=1) - logs.max(axis=1)))
        whole = np.exp(np.minimum(np.log(np.ptp(counts.values) or 1) + log_lengths - log_rise, 100))[extra]
    # And that at which its first step would equal the leading term's.
    leads, lead_columns = np.take_along_axis(solver @ counts.white, beside, 1), np.take_along_axis(own, beside, 1)
    first = np.abs(leads) * np.exp(np.minimum(log_lengths[extra] - log_lengths[lead_columns] - log_shares, 100))
    most = np.minimum((1 - 1 / SLOWER_WEIGHT) * whole, SLOWER_SHARE * first)
    weights = np.clip(along / squares, (1 - SLOWER_WEIGHT) * whole, most)
    gains = np.where(squares > 1e-18, 2 * weights * along - weights**2 * squares, 0)

    each, choices = np.arange(len(family)), gains.argmax(axis=1)
    gain = np.maximum(gains[each, choices] - EXTRA, 0)
    weight = np.where(gain > 0, weights[each, choices], 0.0)
    constants = np.einsum("ijk,ik->ij", solver, counts.white - weight[:, None] * added[each, :, choices])
    is_present = (constants > PRESENT * np.linalg.norm(solver, axis=2))[:, :leading].all(axis=1)
    fitted = [sum(factor.free for factor in set().union(*candidate)) for candidate in family]
    misfits = np.where(is_present, (left**2).sum(axis=1) - gain + EXTRA * np.array(fitted), np.inf)
    # The others would be excluded, whatever the other families hold.
    for index in np.flatnonzero(is_present & (misfits <= _most_kept(misfits.min(), freedom=1))):
        parts = list(zip((constants[index] * np.exp(-log_lengths[own[index]])).tolist(), terms[index], strict=True))
        if gain[index]:
            choice = choices[index]
            parts.insert(leading, (weight[index] * np.exp(-log_lengths[extra[index, choice]]), slower[index][choice]))
        yield Fitted(family[index], tuple(parts), float(misfits[index]))


def _parts_of(candidate: Candidate) -> list[Product]:
    """What a start-up cost in each factor adds to the terms: (x + a)·(y + b) has x, y and a constant."""
    parts = (part for term in candidate for size in range(len(term)) for part in itertools.combinations(term, size))
    return sorted(dict.fromkeys([*parts, ()]), key=len, reverse=True)


def _slower_terms(candidate: Candidate, counts: Counts) -> list[tuple[Product, int, float]]:
    """Each with the place of its leading term, and ln of the ratio of their first steps."""
    return [
        ((*term[:place], slower, *term[place + 1 :]), index, log_share)
        for index, term in enumerate(candidate)
        for place, factor in enumerate(term)
        for slower, log_share in _slower_factors(factor, counts.distinct[factor.variable])
    ]


@lru_cache(maxsize=1024)
def _slower_factors(factor: Factor, log_hardness: tuple[float, ...]) -> list[tuple[Factor, float]]:
    """With three levels there are none: a constant, a leading term and a slower one would fit any counts."""
    start = np.array(log_hardness[:2])
    usable = [each for each in factor.slower() if len(log_hardness) > 3 and candidates.is_defined(each, start)]
    own = log_steps(factor.log_values(start))[0]
    return [(each, float(log_steps(each.log_values(start))[0] - own)) for each in usable]


def _log_values(terms: Sequence[Product], log_hardness: Mapping[str, Floats]) -> Floats:
    """A row for each term. Many terms share few factors, so each factor is worked out once."""
    place: dict[Factor, int] = {}
    rows = [[place.setdefault(factor, len(place)) for factor in term] for term in terms]
    logs = [factor.log_values(log_hardness[factor.variable]) for factor in place]
    logs.append(np.zeros_like(next(iter(log_hardness.values()))))
    return np.asarray(np.array(logs)[[row + [-1] * (MAX_VARIABLES - len(row)) for row in rows]].sum(axis=1))
