"""The version space and the disagreement region on the circle, drawn from one run."""

from collections.abc import Mapping

import numpy as np

from altheory.bounds.finite_class import Floats
from altheory.bounds.turns import Arc, point_at
from altheory.driver import Chart, ClaimResult, Exhibit, Lab, exhibit, series
from altheory.learners.arcs import DisagreementArc
from altheory.problems.circle import Circle

# Labels bought since both classes were first seen.
STAGES = (0, 3, 6, 10)


def snapshots(rng: np.random.Generator) -> dict[str, np.ndarray]:
    problem, learner = Circle(2, rng, mass=0.4), DisagreementArc(2, rng)
    labels = samples = 0
    states: list[tuple[float, ...]] = []
    while len(states) <= STAGES[-1]:
        x = problem.draw(1)
        samples += 1
        if learner.query(x[0]):
            learner.update(x[0], int(problem.label(x)[0]))
            labels += 1
            if learner.gaps:
                states.append((labels, samples, *learner.gaps[0], *learner.gaps[1]))
    return {"target": np.array(problem.target), "states": np.array(states)[list(STAGES)]}


def along(arc: Arc, radius: float = 1.0) -> Floats:
    return radius * point_at(arc.start + np.linspace(0, arc.length, 60))


def band(arc: Arc) -> Floats:
    return np.vstack([along(arc, 1.05), along(arc, 1.14)[::-1], along(arc, 1.05)[:1]])


def picture(target: Arc, state: Floats) -> Chart:
    labels, samples = state[:2]
    rise, fall = Arc(*state[2:4]), Arc(*state[4:])
    disputed = np.vstack([band(rise), np.full((1, 2), np.nan), band(fall)])
    ends = [rise.start, rise.start + rise.length, fall.start, fall.start + fall.length]
    strip, circle = np.vstack([along(rise), along(fall)]), along(Arc(0, 1))
    chord = point_at([target.start, target.start + target.length])
    plus, minus = point_at(ends[1:3]), point_at(ends[::3])
    curves = (
        series("separators in the version space", strip[:, 0], strip[:, 1], style="area"),
        series("disagreement region", disputed[:, 0], disputed[:, 1], style="area"),
        series("data", circle[:, 0], circle[:, 1], style="line"),
        series("target", chord[:, 0], chord[:, 1], style="bound"),
        series("nearest labels, +1", plus[:, 0], plus[:, 1], style="points"),
        series("nearest labels, −1", minus[:, 0], minus[:, 1], style="points"),
    )
    title = f"{labels:.0f} labels from {samples:.0f} points: {rise.length + fall.length:.1%} in dispute"
    return Chart(title, "", "", curves, diagram=True)


@exhibit("circle.typical-targets")
def shrinking(lab: Lab, results: Mapping[str, ClaimResult]) -> Exhibit:
    run = lab.measure(snapshots, 1)
    return Exhibit(
        title="The version space shrinks on the circle",
        text="One run of a learner that buys a label only where the separators consistent with its labels disagree. "
        "Those separators are the chords in the shaded strip. They disagree on two arcs, one at each end of the "
        "target.\n\nEach label takes a random share off one of the arcs. So the region shrinks geometrically in the "
        "labels, while ever more points pass by unlabelled.",
        charts=tuple(picture(Arc(*run["target"][0]), state) for state in run["states"][0]),
    )
