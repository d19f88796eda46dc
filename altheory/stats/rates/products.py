"""Two variables together: each alone cannot tell d·log 1/ε from d + log 1/ε.

The rise of the count across one variable is that variable's coefficient. It is a curve along the other, and is held
to the terms of the rate in which the first appears.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from altheory.bounds.growth import Term
from altheory.stats.rates.axis import BOTH, LOWER, UPPER, Trace
from altheory.stats.rates.grid import RateGrid
from altheory.stats.rates.hypothesis import FLAT, Growth, Line
from altheory.stats.rates.intervals import MOST_HIDDEN, Resampled, spread
from altheory.stats.rates.margins import Standard
from altheory.stats.rates.measuring import Reading
from altheory.stats.rates.surfaces import Centres

# A rise is a coefficient only if it is this many standard errors from 0.
CLEAR = 4.0


@dataclass(frozen=True)
class Rectangle:
    """Cells at the easiest and the hardest level of one variable, in pairs along another."""

    easy: list[int]
    hard: list[int]


def rectangles(grid: RateGrid, variable: str, across: str) -> list[Rectangle]:
    """One for each setting of the remaining variables. A cross of sweeps has none."""
    known = np.isfinite(grid.surface.centres[0])
    planes: dict[str, list[dict[float, int]]] = {}
    for run in sorted(grid.runs(variable), key=lambda run: grid.levels(across).index(grid.point(run[0])[across])):
        if len(cells := {grid.point(cell)[variable]: cell for cell in run if known[cell]}) >= 3:
            planes.setdefault(grid.where(run[0], variable, across), []).append(cells)
    found = []
    for runs in planes.values():
        pairs = [(easy, hard) for place, easy in enumerate(runs) for hard in runs[:place:-1]][:1000]
        easy, hard = max(pairs, key=lambda pair: len(pair[0].keys() & pair[1].keys()), default=({}, {}))
        if len(shared := [level for level in easy if level in hard]) >= 3:
            found.append(Rectangle([easy[level] for level in shared], [hard[level] for level in shared]))
    return found


def coefficient_traces(grid: RateGrid, variable: str, across: str, standard: Standard) -> Iterator[Trace]:
    for rectangle in rectangles(grid, variable, across):
        if (curve := _coefficients(grid, variable, rectangle)) is None:
            continue
        at = grid.point(rectangle.hard[-1])
        line = grid.line(variable, list(curve.levels), at, across)
        corner = grid.line(variable, list(curve.levels), grid.point(rectangle.easy[0]), across)
        if len({*line.active, *corner.active}) > 1:
            continue  # a min changes sides inside it
        terms = list(line.active[-1])
        if not (carriers := [term for term in terms if across in term.variables]):
            continue
        other = grid.line(across, grid.levels(across), at, variable)
        growth = line.claim_of(carriers)
        if line.written is not None and corner.written is not None:
            written = np.abs(line.written - corner.written)
            shapes = (np.log(written),) if written.min() > 0 else ()
            growth = replace(growth, above=growth.above + shapes, below=shapes)
        trace = Trace(
            variable,
            curve,
            Reading(curve, growth, line.log_hardness),
            grid.where(rectangle.hard[0], variable, across),
            across,
            anchored=frozenset({UPPER}) if variable == "eps" else BOTH,
            other_terms=bool(line.other_mins or corner.other_mins),
        )
        trace = grid.with_cover(trace, line)
        masked = grid.masks(line, across, carriers, at)
        lower = frozenset() if masked else frozenset({LOWER})
        must_support = lower if growth.claimed else frozenset()
        tops = {line.main_rank(line.leading(terms)[0])}, {other.main_rank(other.leading(terms)[0])}
        if any(line.main_rank(term) in tops[0] and other.main_rank(term) in tops[1] for term in terms):
            # One term leads along both, and then the curves of the count bound its coefficient from above.
            yield replace(trace, must_support=must_support, may_refute=lower | {UPPER})
            continue
        yield replace(trace, must_support=must_support, may_refute=lower)
        capped = _cap(grid, line, across, terms, rectangle, standard)
        reading = Reading(curve, replace(capped, above=capped.above + growth.below), line.log_hardness)
        yield replace(trace, reading=reading, must_support=frozenset({UPPER}), may_refute=frozenset({UPPER}))


def higher_product(grid: RateGrid, variables: Sequence[str]) -> float | None:
    """Pairs cannot see a product of three. If no term has them all, the count must not outgrow every term at once.

    This is the factor by which it does, if it may.
    """
    if len(variables) < 3 or any(set(variables) <= term.variables for terms in grid.rate.branches() for term in terms):
        return None
    centres = grid.surface.centres
    for easy, hard, log_claimed in grid.diagonals(variables):
        ends = centres[:, [easy, hard]]
        if np.isfinite(ends).all() and ends.min() > 0:
            trials = min(len(grid.surface.members[each]) for each in (easy, hard))
            gain = Resampled.of(np.log(ends[:, 1] / ends[:, 0]) - log_claimed, trials).interval(grid.risk.support)
            if gain.high > np.log(MOST_HIDDEN):
                return float(np.exp(gain.estimate))
    return None


def _coefficients(grid: RateGrid, variable: str, rectangle: Rectangle) -> Centres | None:
    """None where the other variable does not clearly move the count."""
    easy, hard = grid.surface.curve(variable, rectangle.easy), grid.surface.curve(variable, rectangle.hard)
    rises = hard.centres - easy.centres
    curve = Centres(hard.levels, rises, min(easy.trials, hard.trials), easy.rounded | hard.rounded).known()
    if len(curve.levels) < 3:
        return None
    noise = np.array([CLEAR * spread(column) for column in curve.centres[1:].T]) + 1e-9 * hard.centres[0].min()
    clear = np.abs(curve.centres[0]) > noise
    if not clear[[0, -1]].any():
        return None
    curve = replace(curve, centres=curve.centres * np.sign(curve.centres[0, -1 if clear[-1] else 0]))
    positive = curve.centres[0] > noise
    return curve.at(positive) if positive.sum() >= 3 else curve if clear[-1] else None


def _cap(
    grid: RateGrid, line: Line, across: str, terms: list[Term], rectangle: Rectangle, standard: Standard
) -> Growth:
    """In a sum, the coefficient may grow only as do the terms that keep up with it ``across`` the line too.

    A weighted geometric mean of two terms is below their sum, so such means can stay a refutation.
    """
    carriers = [term for term in terms if across in term.variables]
    corner = grid.point(rectangle.hard[-1])
    plane = grid.where(rectangle.hard[0], line.variable, across)
    turned = [
        _coefficients(grid, across, each)
        for each in rectangles(grid, across, line.variable)
        if grid.where(each.hard[0], line.variable, across) == plane
    ]
    if not turned or turned[0] is None:
        growth = line.claim_of(carriers)
        return replace(growth, above=(*growth.above, line.claim_of(terms).log_shape))
    other = grid.line(across, list(turned[0].levels), corner, line.variable)
    top = other.claim_of(carriers)
    reading = Reading(turned[0], top, other.log_hardness)
    # How far each term falls behind the coefficient, as an exponent across the line.
    behind = {
        term: (reading.undivided.estimate if other.rank(term) == FLAT else _gain(reading, other, term))
        - standard.widest_for(top)
        for term in terms
    }
    abreast = [term for term in carriers if behind[term] <= 0] or other.leading(carriers)
    growth = line.claim_of(abreast)
    means = []
    for fast in abreast:
        for slow in (term for term in terms if behind[term] > max(behind[fast], 0)):
            share = min(behind[slow] / (behind[slow] - behind[fast]), 1)
            means.append(share * line.log_shape(fast) + (1 - share) * line.log_shape(slow))
    return replace(growth, above=(*growth.above, *means))


def _gain(reading: Reading, line: Line, term: Term) -> float:
    return reading.against(line.log_shape(term)).estimate - reading.growth.claimed
