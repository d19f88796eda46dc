"""The splitting index ρ of a finite class, from its definition.

A label *cuts* a pair of hypotheses if it refutes either one. At a scale Δ, ρ is the share of pairs that
the best point cuts under its worse label, for the worst weighting of the pairs further apart than Δ.
Once an answer is fixed for each point this is a zero-sum game between points and pairs, so ρ is the least
value of that game over all answers, which branch and bound finds.
"""

from __future__ import annotations

import heapq
import itertools
from dataclasses import dataclass, field, replace

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from altheory.bounds.finite_class import TIE, Bracket, FiniteClass, Flags, Floats, Hypotheses, as_class

MAX_BALL = 1500
PROGRAMS = 5000
# The relative accuracy of a value, which is that of the linear programs.
ACCURACY = 1e-6

Answers = NDArray[np.int8]  # -1 or +1 for each point, or 0 while it is open
Pairs = NDArray[np.intp]  # two hypotheses a row


class SolverError(ValueError):
    """A linear program failed, so no value can be trusted."""


@dataclass(frozen=True)
class Index(Bracket):
    """ρ, and the ``scale`` Δ at which these ``pairs`` of rows, with these ``weights``, hold it down to ``high``."""

    scale: float
    pairs: list[list[int]] = field(default_factory=list, repr=False, compare=False)
    weights: list[float] = field(default_factory=list, repr=False, compare=False)


def splitting_index(hypotheses: Hypotheses, target: ArrayLike, eps: float, *, programs: int = PROGRAMS) -> Index:
    """The largest ρ for which the ball of radius 4Δ about ``target`` is splittable at every Δ ≥ ε/2.

    The result is only a bracket if it needs more than about ``programs`` linear programs or scales, or a ball of
    more than ``MAX_BALL`` hypotheses.

    >>> from altheory.bounds.finite_class import thresholds
    >>> print(splitting_index(thresholds(8), target=3, eps=0.1))
    0.5
    """
    if not 0 < eps < 1:
        raise ValueError(f"eps must be above 0 and below 1, not {eps!r}")
    hypotheses = as_class(hypotheses)
    rows = hypotheses.distinct_rows
    radii = hypotheses.distances_from(target)[rows]
    # Between two radii the ball stays the same and only loses pairs, so the least Δ there is the worst.
    scales = [eps / 2, *(float(radius) / 4 for radius in np.unique(radii.round(12)) if radius > 2 * eps + TIE)]
    # A random point separates a pair with probability above Δ, so Δ is a floor to start from.
    queue = [_Branch(scale, step) for step, scale in enumerate(scales)]
    best, solved, opened = Index(0.0, 1.0, scales[0]), itertools.count(), itertools.count()
    unexplored = 1.0  # the least floor of what is given up
    while queue and queue[0].floor < best.high * (1 - ACCURACY):
        branch = heapq.heappop(queue)
        scale = scales[branch.step]
        if branch.game is None:
            inside = radii <= 4 * scale + TIE
            if inside.sum() > MAX_BALL:
                return replace(best, low=min(unexplored, branch.floor))
            if next(opened) > programs:
                unexplored = min(unexplored, branch.floor)
                continue
            game = _Game(hypotheses, rows[inside], scale)
            # If the next scale keeps all these pairs, it is at least as hard.
            if game.closest < np.inf and not any(game.closest > each + TIE for each in scales[branch.step + 1 :][:1]):
                heapq.heappush(queue, game.root(branch.step))
                best = replace(best, scale=scale) if best.high == 1 else best
            continue
        if next(solved) >= programs:
            return replace(best, low=min(unexplored, branch.floor))
        share, weights, children = branch.game.explore(branch)
        if share < best.high * (1 - ACCURACY):
            pairs = branch.game.rows[branch.pairs[weights > 0]]
            best = Index(0.0, share, scale, pairs.tolist(), weights[weights > 0].tolist())
        for child in children:
            heapq.heappush(queue, child)
    return replace(best, low=unexplored if unexplored < best.high * (1 - ACCURACY) else best.high)


@dataclass(order=True)
class _Branch:
    """The games at one scale that complete these ``answers``. None has a value below ``floor``."""

    floor: float
    step: int
    game: _Game | None = field(default=None, compare=False)
    answers: Answers = field(default_factory=lambda: np.zeros(0, np.int8), compare=False)
    pairs: Pairs = field(default_factory=lambda: np.zeros((0, 2), np.intp), compare=False)


class _Game:
    """One ball at one scale. Its pairs are too many to list, so each program takes in those that it lacks."""

    def __init__(self, hypotheses: FiniteClass, rows: NDArray[np.intp], scale: float) -> None:
        self.rows, ball = rows, FiniteClass(hypotheses.labels[rows], hypotheses.mass)
        disputed, distances = ball.disputed, ball.distances()
        self.labels, self.mass = ball.labels[:, disputed], ball.mass[disputed]
        self.far = distances > scale + TIE
        self.closest = float(distances.min(where=self.far, initial=np.inf))
        # Were ties broken alike, every hypothesis would offer the same partner.
        self._tie_break = np.random.default_rng(0).random(self.far.shape) * TIE

    def root(self, step: int) -> _Branch:
        answers = np.zeros(len(self.mass), np.int8)
        pairs, chances = self._least_cut(answers, self.mass / self.mass.sum())
        return _Branch(float(chances.min()), step, self, answers, pairs)

    def explore(self, branch: _Branch) -> tuple[float, Floats, list[_Branch]]:
        """Solve one program. Returns a ceiling on ρ, the weights that show it, and what is left of the branch."""
        answers = branch.answers
        first, second = self.labels[branch.pairs.T]
        cut_by_plus, cut_by_minus = ~(first & second), first | second
        # An open point is credited only with the pairs that it cuts under both labels.
        value, weights, strategy = _solve((cut_by_plus | (answers < 0)) & (cut_by_minus | (answers > 0)))
        shares = np.minimum(weights @ cut_by_plus, weights @ cut_by_minus)
        offered, chances = self._least_cut(answers, strategy)
        floor = max(branch.floor, float(chances.min()))

        if shares.max() > value * (1 + ACCURACY) and floor >= value * (1 - ACCURACY):
            point = np.arange(len(answers)) == shares.argmax()
            options = [np.where(point, np.int8(label), answers) for label in (-1, 1)]
            left = [_Branch(floor, branch.step, self, each, branch.pairs[weights > 0]) for each in options]
        elif floor < value * (1 - ACCURACY):
            pairs = np.vstack([branch.pairs, offered[chances < value * (1 - ACCURACY)]])
            left = [_Branch(floor, branch.step, self, answers, pairs)]
        else:
            left = []
        return float(shares.max()), weights, left

    def _least_cut(self, answers: Answers, strategy: Floats) -> tuple[Pairs, Floats]:
        """Each hypothesis with the partner least likely to be cut by a point drawn from ``strategy``."""
        survives = np.hstack([self.labels & (answers >= 0), ~self.labels & (answers <= 0)])
        chance = np.tile(strategy, 2)
        survives, chance = survives[:, chance > 0].astype(float), chance[chance > 0]
        cut = np.where(self.far, 1 - (survives * chance) @ survives.T, np.inf)
        first = np.flatnonzero(self.far.any(axis=1))
        second = (cut + self._tie_break).argmin(axis=1)[first]
        return np.column_stack([first, second]), cut[first, second]


def _solve(cuts: Flags) -> tuple[float, Floats, Floats]:
    """The value of the game with a row for each pair, and the best mixtures of pairs and of points."""
    pairs, points = cuts.shape
    packing = scipy.optimize.linprog(-np.ones(pairs), A_ub=cuts.T.astype(float), b_ub=np.ones(points))
    if not packing.success:
        raise SolverError(f"a linear program for ρ failed ({packing.message}); try a smaller class")
    weights, strategy = np.asarray(packing.x).clip(0), np.maximum(-packing.ineqlin.marginals, 0)
    return 1 / float(weights.sum()), weights / weights.sum(), strategy / strategy.sum()
