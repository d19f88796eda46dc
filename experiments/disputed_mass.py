"""The mass that CAL leaves in dispute: its exact law on small classes, and a sample on thresholds."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from altheory.bounds import finite_class, star
from altheory.bounds.dimensions import star_number, vc_dimension
from altheory.bounds.finite_class import FiniteClass, Floats
from altheory.driver import Chart, Finding, Lab, bounded, claim, constant, in_stages, mean, series, together
from altheory.learners.finite_version_space import FiniteCAL
from altheory.learners.thresholds import ThresholdCAL

POINTS = 2 ** np.arange(11)
DELTAS = np.array([0.5, 0.1, 0.01, 0.001])
ROUNDING = 1e-12
# Each class with its target.
NAMED = {
    "thresholds": (finite_class.thresholds(24), 12),
    "intervals": (finite_class.intervals(7), 0),
    "conjunctions": (finite_class.conjunctions(3), 7),
}
SEEN = (31, 127)
# At δ=0.01 the bound for thresholds is above 1 until m = 134, so its test needs more points.
TAIL_SEEN = 1023
# Thresholds on k lines, one on each, have s = 2k. More lines vary less, so they need fewer trials.
LINES = {1: 5600, 3: 2200}


def chain(learner: FiniteCAL, mass: Floats, target: np.ndarray) -> tuple[Floats, Floats]:
    """CAL's chances of going from each version space to each other on one point, and the mass in dispute in each."""
    learners, numbers, moves = [learner], {learner.version_space.tobytes(): 0}, []
    for start, before in enumerate(learners):
        for point, x in enumerate(np.arange(float(len(mass)))[:, None]):
            after = copy.copy(before)
            if after.query(x):
                after.update(x, 1 if target[point] else -1)
            end = numbers.setdefault(after.version_space.tobytes(), len(numbers))
            if end == len(learners):
                learners.append(after)
            moves.append((start, end, mass[point]))
    chances = np.zeros((len(learners), len(learners)))
    for start, end, chance in moves:
        chances[start, end] += chance
    return chances, np.array([mass @ each.disputed for each in learners])


def exact_law(rng: np.random.Generator, name: str) -> dict[str, object]:
    """Masses of many sizes keep something in dispute at every m."""
    given, target = NAMED.get(name) or (FiniteClass(rng.random((12, 7)) < rng.uniform(0.15, 0.5)), 0)
    points = len(given.mass)
    mass = 1.25 ** np.abs(np.arange(points) - (points - 1) / 2) if name == "thresholds" else 0.004 ** rng.random(points)
    hypotheses = FiniteClass(given.labels, mass)
    chances, disputed = chain(FiniteCAL(points, rng, hypotheses), hypotheses.mass, hypotheses.labels[target])
    means, quantiles, order = [], [], np.argsort(-disputed)
    for _ in POINTS:
        means.append(chances[0] @ disputed)
        quantiles.append(disputed[order][chances[0, order].cumsum().searchsorted(DELTAS, side="right")])
        chances = chances @ chances
    measures = {"s": star_number(hypotheses).value, "vc": vc_dimension(hypotheses).value}
    return measures | {"mean": means, "quantiles": quantiles}


def classes(lab: Lab) -> dict[str, np.ndarray]:
    counts = dict.fromkeys(NAMED, 1) | {"random": lab.pick(20, 400)}
    parts = [lab.measure(exact_law, count, name=name) for name, count in counts.items()]
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def kept(name: str, found: np.ndarray, ceiling: np.ndarray) -> Finding:
    finding = bounded(name, found, ceiling + ROUNDING, largest=1)
    nearest = (found / np.maximum(ceiling, ROUNDING)).max()
    return finding.adding(f"The largest ratio to the bound is {nearest:.3g}.", ratio=nearest)


def mean_kept(lab: Lab, name: str, measure: str = "s", times: float = 1) -> Finding:
    found = classes(lab)
    return kept(name, found["mean"], times * np.vectorize(star.mean_disputed_mass)(found[measure][:, None], POINTS))


def on_lines(rng: np.random.Generator, lines: int, seen: tuple[int, ...] = SEEN) -> dict[str, list[float]]:
    """Each point falls on one of the lines, and each target is in the middle of its own."""
    learners, masses = [ThresholdCAL(1, rng) for _ in range(lines)], []
    for before, after in pairwise([0, *seen]):
        for learner, count in zip(learners, rng.multinomial(after - before, [1 / lines] * lines), strict=True):
            for x in filter(learner.query, rng.random((count, 1)).tolist()):
                learner.update(x, 1 if x[0] >= 0.5 else -1)
        masses.append(sum(each.high - each.low for each in learners) / lines)
    return {"mass": masses}


def sampled(lab: Lab) -> list[tuple[str, int, int, np.ndarray]]:
    """A name, s, m, and each trial's mass."""
    masses = {k: lab.measure(on_lines, lab.pick(1, 5) * trials, lines=k)["mass"] for k, trials in LINES.items()}
    return [(f"s={2 * k}, m={m}", 2 * k, m, masses[k][:, at]) for k in LINES for at, m in enumerate(SEEN)]


@in_stages
def tail_kept(lab: Lab, bound: float) -> Finding:
    mass = lab.measure(on_lines, lab.pick(2000, 4000), lines=1, seen=(TAIL_SEEN,))["mass"]
    name = f"Runs that exceed the bound for δ=0.01, on thresholds with s=2, m={TAIL_SEEN}"
    return bounded(name, mass, bound, largest=1, delta=0.01)


def chart(lab: Lab) -> Chart:
    found = classes(lab)
    curves = [
        series(f"{name}, s={s:.0f}", POINTS, means / [star.mean_disputed_mass(s, int(m)) for m in POINTS])
        for name, s, means in zip(NAMED, found["s"], found["mean"], strict=False)
    ]
    bound = series("the bound", POINTS[[0, -1]], [1, 1], style="bound")
    title = "The exact mean mass in dispute"
    return Chart(title, "points seen, m", "share of s/(m+1)", (*curves, bound), "log")


@claim(star.DISPUTED_MASS)
def disputed_mass(lab: Lab) -> Iterator[Finding]:
    found, runs = classes(lab), sampled(lab)
    yield replace(mean_kept(lab, "The exact mean is at most s/(m+1), on small classes"), charts=(chart(lab),))
    ceiling = np.vectorize(star.disputed_mass)(found["s"][:, None, None], POINTS[:, None], DELTAS)
    yield kept("The exact 1 − δ quantile is at most (21s + 16 ln(3/δ))/m", found["quantiles"], ceiling)
    yield together(
        "Thresholds on one line and on three attain the mean, to 5%",
        (constant(name, mass, star.mean_disputed_mass(s, m)) for name, s, m, mass in runs),
    )
    yield tail_kept(lab, star.disputed_mass(2, TAIL_SEEN, 0.01))


@disputed_mass.control("s − 1 for s, at s = 6")
def one_less(lab: Lab) -> Finding:
    name, s, m, mass = sampled(lab)[-1]
    return mean(name, mass, at_most=star.mean_disputed_mass(s - 1, m))


@disputed_mass.control("The false statement that 2.5s/m holds 99 times in 100")
def no_term_in_delta(lab: Lab) -> Finding:
    return tail_kept(lab, 2.5 * 2 / TAIL_SEEN)


disputed_mass.control("The VC dimension for s")(lambda lab: mean_kept(lab, "The mean is at most VC/(m+1)", "vc"))
disputed_mass.control("Three quarters of the mean")(lambda lab: mean_kept(lab, "It is at most 0.75s/(m+1)", times=0.75))
