"""Gonen, Sabato and Shalev-Shwartz's octahedron: their theorem on its finite class, and their table on halfspaces."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds import octahedron
from altheory.bounds.finite_class import Floats
from altheory.bounds.octahedron import OCTAHEDRON, PUBLISHED
from altheory.bounds.query_tree import fewest_labels
from altheory.bounds.row_sets import masks
from altheory.bounds.theorem import AFTER
from altheory.driver import (
    Abilities,
    Chart,
    ClaimResult,
    Exhibit,
    Finding,
    Lab,
    Table,
    always,
    claim,
    exhibit,
    mean,
    probability,
    series,
    staged_scaling,
    together,
)
from altheory.learners.aluma import ALuMA
from altheory.learners.cal import CAL
from altheory.learners.uncertainty import Uncertainty

TESTED = 10
LINE = 1.5 * PUBLISHED["ALuMA"][TESTED]
# For the table, in the quick profile and in the full one. A run of CAL at d=15 takes minutes.
TRIALS = {
    "ALuMA": (12, {10: 30, 12: 9, 15: 9}),
    "QBC": (6, {10: 30, 12: 9, 15: 5}),
    "Tong–Koller": (3, {10: 30, 12: 9, 15: 3}),
    "CAL": (3, {10: 30, 12: 9, 15: 1}),
}


def by_vertices(rng: np.random.Generator, d: int) -> dict[str, object]:
    hypotheses = octahedron.one_face(d)
    return {"told_apart": len(np.unique(hypotheses.labels[:, :d], axis=0)), "best": fewest_labels(hypotheses).value}


@cache
def positive_rows(d: int) -> list[int]:
    """For each point, the hypotheses that call it positive, as a bit mask."""
    return list(masks(octahedron.one_face(d).labels.T))


def cal_on_faces(rng: np.random.Generator, d: int) -> dict[str, int]:
    """``FiniteCAL`` with a bit mask for its version space, which is quick enough for 4,096 faces."""
    points, target = positive_rows(d), 1 << int(rng.integers(2**d))
    space, labels = (1 << 2**d) - 1, 0
    for point in rng.permutation(len(points)).tolist():
        if (positive := space & points[point]) and positive != space:
            space, labels = positive if positive & target else space ^ positive, labels + 1
            if space == target:
                break
    return {"labels": labels}


def cal_labels(lab: Lab, trials: int = 200) -> dict[int, np.ndarray]:
    """A small d is cheap, so it gets more trials."""
    times = {3: 3, 5: 3, 7: 12, 8: 8, 9: 3, 10: 2, 11: 1, 12: 2}
    return {d: lab.measure(cal_on_faces, lab.pick(1, 2) * trials * times[d], d=d)["labels"] for d in times}


def cal_along_d(lab: Lab, least: int = 7) -> pd.DataFrame:
    """The floor is below d until d = 7, so the exponential rules only from there."""
    runs = cal_labels(lab, 1500)
    tables = (pd.DataFrame({"d": d, "trial": range(len(runs[d])), "labels": runs[d]}) for d in runs if d >= least)
    return pd.concat(tables)


def cal_is_slow(d: int, labels: np.ndarray, times: float = 1) -> Finding:
    return probability(f"d={d}", labels >= times * octahedron.cal_floor(d), at_least=1 / math.e)


class Voter(ALuMA):
    """The majority vote, for a rule that buys many labels of little worth. Draws that a label spares are still even."""

    def update(self, x: Floats, y: int) -> None:
        self.posterior.condition(x, y)
        self.draws = self.draws[y * (self.draws @ x) > 0]
        if len(self.draws) < self.votes / 2:
            self.redraw()


class Committee(Voter):
    def select(self, pool: Floats, n: int) -> list[int]:
        """The first point of a random stream on which two of the draws disagree."""
        while not (chances := (shares := self.positive_share(pool)) * (1 - shares)).any():
            self.redraw()
        return [int(self.posterior.rng.choice(len(pool), p=chances / chances.sum()))]


def purchases(learner: Any, pool: Floats) -> Iterator[int]:
    """The rows that it buys, in turn. A stream learner sees them in their order."""
    left = np.arange(len(pool))
    if "stream" in Abilities.of(learner).protocols:
        yield from (int(row) for row in left if learner.query(pool[row]))
        return
    while len(left) and len(chosen := learner.select(pool[left], 1)):
        yield int(left[chosen[0]])
        left = np.delete(left, chosen)


RULES = {"ALuMA": ALuMA, "QBC": Committee, "Tong–Koller": Uncertainty, "CAL": CAL}


def to_label_pool(rng: np.random.Generator, name: str, d: int, most: float) -> dict[str, float]:
    """The labels until a majority of the version space is right on the whole pool, or ``most``. Inf if it gives up."""
    pool = rng.permutation(octahedron.pool(d))
    truth = np.where(pool @ octahedron.separators(rng.choice([-1.0, 1.0], d)) > 0, 1, -1)
    learner = RULES[name](d + 1, rng)
    voter = learner if isinstance(learner, ALuMA) else Voter(d + 1, rng)
    wrong = np.zeros(0, int)
    for labels, row in enumerate(purchases(learner, pool), start=1):
        for each in dict.fromkeys([learner, voter]):
            each.update(pool[row], truth[row])
        # One error is enough to go on, and it is most likely among the last ones.
        if (voter.vote(pool[wrong]) == truth[wrong]).all():
            wrong = np.flatnonzero(voter.vote(pool) != truth)
        if not len(wrong) or labels >= most:
            return {"labels": labels}
    return {"labels": math.inf}


def on_halfspaces(lab: Lab, name: str, d: int = TESTED) -> np.ndarray:
    quick, full = TRIALS[name]
    trials = lab.pick(quick, full[d])
    return lab.measure(to_label_pool, trials, name=name, d=d, most=math.inf)["labels"]


def beside_line(lab: Lab, name: str, at_least: float | None = None, at_most: float | None = None) -> Finding:
    """Tong and Koller's rule has a long tail. Runs that are cut short cost less and vary less, and only favour it."""
    if name == "Tong–Koller":
        labels = lab.measure(to_label_pool, lab.pick(14, 60), name=name, d=TESTED, most=2 * LINE)["labels"]
        return mean(f"{name}, stopped at {2 * LINE:.0f}", labels, at_least=at_least, at_most=at_most)
    return mean(name, on_halfspaces(lab, name), at_least=at_least, at_most=at_most)


def cal_passes_line(lab: Lab) -> Finding:
    """Whole runs of CAL are too dear to give a mean, so each is followed only as far as the line."""
    labels = lab.measure(to_label_pool, lab.pick(8, 30), name="CAL", d=TESTED, most=LINE)["labels"]
    return probability(f"CAL, in runs that pass {LINE:g}", labels > LINE, at_least=0.5)


@claim(OCTAHEDRON)
def on_octahedron(lab: Lab) -> Iterator[Finding]:
    trees = {d: lab.measure(by_vertices, 1, d=d) for d in range(3, 8)}
    enough = [each["told_apart"] == 2**d and each["best"] == d for d, each in trees.items()]
    yield always("The d vertices tell all targets apart, and the best tree needs d", enough, cases="dimensions")
    runs = cal_labels(lab)
    curves = (
        series("CAL's median", runs, [np.median(each) for each in runs.values()]),
        series("(2^d + d)/(2d + 3)", runs, map(octahedron.cal_floor, runs), style="bound"),
        series("the d vertices", runs, runs, style="line"),
    )
    yield replace(
        together("CAL takes (2^d + d)/(2d + 3) with probability 1/e", (cal_is_slow(*each) for each in runs.items())),
        charts=(Chart("Labels on the theorem's class", "d", "labels", curves, y_scale="log"),),
    )
    yield staged_scaling(lab, "CAL's labels grow exponentially", cal_along_d, OCTAHEDRON, rate="2^d/d")
    name = f"Among halfspaces at d={TESTED}, ALuMA's mean is within 1.5 times the published count"
    yield replace(beside_line(lab, "ALuMA", at_least=LINE / 1.5**2, at_most=LINE), name=name)
    others = [beside_line(lab, name, at_least=LINE) for name in ("QBC", "Tong–Koller")]
    yield together("The other three take more", [cal_passes_line(lab), *others])


on_octahedron.control("Uncertainty sampling does as well")(lambda lab: beside_line(lab, "Tong–Koller", at_most=LINE))
on_octahedron.control("ALuMA needs only the 2d vertices")(lambda lab: beside_line(lab, "ALuMA", at_most=2 * TESTED))
on_octahedron.control("Six times CAL's floor")(lambda lab: cal_is_slow(7, cal_labels(lab)[7], times=6))
on_octahedron.false_rate("d^2", partial(cal_along_d, least=3), bound="upper")
on_octahedron.false_rate("2.6^d/d", cal_along_d)


@exhibit(OCTAHEDRON.id)
def published_table(lab: Lab, results: Mapping[str, ClaimResult]) -> Exhibit:
    def cells(name: str, d: int) -> tuple[str, str]:
        if d not in lab.pick([TESTED], PUBLISHED[name]):
            return str(PUBLISHED[name][d]), "not run"
        labels = on_halfspaces(lab, name, d)
        return str(
            PUBLISHED[name][d]
        ), f"{np.median(labels):.0f} ({labels.min():.0f} to {labels.max():.0f} in {len(labels)})"

    header = ("Learner", *(f"d={d}\n{whose}" for d in PUBLISHED["ALuMA"] for whose in ("theirs", "ours")))
    rows = tuple((name, *(cell for d in PUBLISHED[name] for cell in cells(name, d))) for name in RULES)
    return Exhibit(
        title="The octahedron, beside the published table",
        part=AFTER,
        text="The labels until a majority vote of the version space is right on the whole pool. Ours are the median, "
        "and the range in so many runs. The paper votes with 1,000 hit-and-run draws, and we with up to 128 draws by "
        "billiards. The full profile runs every d.",
        tables=(Table("Labels to reach no error", header, rows),),
    )
