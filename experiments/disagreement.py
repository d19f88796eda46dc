"""The disagreement coefficient, from its definition."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from altheory.bounds import disagreement
from altheory.driver import Finding, Lab, Table, always, claim, probability, together
from altheory.problems.sphere import Sphere

GRID = 200
WIDTHS = (0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4)
RADIUS = 0.01
POINTS = 20_000


@cache
def on_the_line() -> dict[str, tuple[float | None, float]]:
    """Each class's width, and its coefficient on a grid, with the target in the middle."""
    cells = np.arange(GRID)
    starts, stops = np.triu_indices(GRID + 1)
    intervals = (starts[:, None] <= cells) & (cells < stops[:, None])
    arcs = np.vstack([intervals, ~intervals])
    found: dict[str, tuple[float | None, float]] = {
        "thresholds": (None, disagreement.coefficient(cells >= np.arange(GRID + 1)[:, None], cells >= GRID // 2))
    }
    for width in WIDTHS:
        target = np.abs(cells + 0.5 - GRID / 2) < width * GRID / 2
        found[f"interval of width {width:g}"] = width, disagreement.coefficient(intervals, target)
        found[f"arc of mass {width:g}"] = width, disagreement.coefficient(arcs, target)
    return found


def line_test(of_interval: Callable[[float], float]) -> Finding:
    rows, holds = [], []
    for name, (width, computed) in on_the_line().items():
        # On a grid, the nearest interval that misses the target is one cell further than in the limit.
        least, most = (2, 2) if width is None else (of_interval(width + 1 / GRID), of_interval(width))
        holds.append(least - 1e-9 <= computed <= most + 1e-9)
        rows.append((name, f"{computed:.4g}", f"{most:.4g}"))
    finding = always(f"On a grid of {GRID} cells, to one cell", holds, cases="classes")
    return replace(finding, tables=(Table("The coefficient", ("class", "computed", "claimed"), tuple(rows)),))


def in_disagreement(rng: np.random.Generator, d: int) -> dict[str, int]:
    """For each point, try the hypothesis within the radius that is turned most squarely against it."""
    problem = Sphere(d, rng)
    points, u = problem.draw(POINTS), problem.target
    signed = points * problem.label(points)[:, None]
    across = signed - np.outer(signed @ u, u)
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    opposed = math.cos(math.pi * RADIUS) * u - math.sin(math.pi * RADIUS) * across
    return {"points": int(((opposed * signed).sum(axis=1) < 0).sum())}


def sphere_test(lab: Lab, claimed: Callable[[int], float]) -> Finding:
    def test(d: int) -> Finding:
        trials = lab.pick(30 if d < 10 else 10, 200)  # a larger mass is easier to tell
        counts, mass = lab.measure(in_disagreement, trials, d=d)["points"], claimed(d) * RADIUS
        return probability(f"d={d}", counts, out_of=POINTS * len(counts), at_least=0.95 * mass, at_most=1.05 * mass)

    return together(f"On the sphere, the mass of disagreement within r={RADIUS}, to 5%", map(test, (2, 3, 10, 20)))


@claim(disagreement.COEFFICIENT)
def coefficient(lab: Lab) -> Iterator[Finding]:
    yield line_test(disagreement.interval_coefficient)
    yield sphere_test(lab, disagreement.sphere_coefficient)


coefficient.control("The false coefficient 4 for every interval")(lambda lab: line_test(lambda width: 4))
coefficient.control("The false coefficient d on the sphere")(lambda lab: sphere_test(lab, float))
