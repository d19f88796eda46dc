"""Hard and typical targets on the circle, and the hard ones lifted to separators through the origin."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from altheory.bounds import Theorem, finite_class
from altheory.bounds.circle import HARD_TARGETS, LIFTED, TYPICAL_TARGETS, chance_of_arrival
from altheory.bounds.finite_class import FiniteClass, Floats
from altheory.bounds.query_tree import fewest_labels
from altheory.bounds.turns import Arc, point_at, turn_of
from altheory.core.recipes import Recipe, built_in
from altheory.driver import Abilities, Finding, Lab, always, claim, constant, in_stages, probability, scaling, together
from altheory.learners.arcs import ArcSearch, LiftedArcSearch

# A pool has about so many points on each arc, which place its ends far more closely than ε.
POOL_PER_ARC = 64


def small_arcs(count: int, start: float, d: int) -> tuple[Floats, Floats]:
    """The normals and biases of separators that cut disjoint arcs. For d ≥ 3 they pass through the origin."""
    rows = np.array([np.append(*Arc(start + i / count, 1 / count).separator()) for i in range(count)])
    return (rows[:, :2], rows[:, 2]) if d == 2 else (np.pad(rows, [(0, 0), (0, d - 3)]), np.zeros(count))


def labels_to_learn(learner: ArcSearch, target: Arc, eps: float) -> int:
    labels = 0
    while target.distance(learner.arc) > eps:
        x = learner.propose()
        learner.update(x, int(target.labels(x)))
        labels += 1
    return labels


def search_each_arc(rng: np.random.Generator, levels: tuple[float, ...], d: int) -> dict[str, list[int]]:
    """At each ε, the labels until the error is at most ε, for the worst of the arcs of mass 2ε that tile the circle.

    The tiles keep their offset from the search's first point, so the last few bisections cost the same at every ε.
    """
    fresh, offset = (ArcSearch if d == 2 else LiftedArcSearch)(d, rng), rng.random()
    first, worst = float(turn_of(fresh.propose())), []
    for eps in levels:
        targets = [Arc(first + 2 * eps * (tile + offset), 2 * eps) for tile in range(round(1 / (2 * eps)))]
        worst.append(max(labels_to_learn(deepcopy(fresh), target, eps) for target in targets))
    return {"labels": worst}


def searching(lab: Lab, d: int = 2) -> pd.DataFrame:
    """Powers of two are the search's best case, as its points then fall one to an arc."""
    levels = tuple(2.0**-power for power in lab.pick([2, 5, 6, 7], [2, 5, 6, 7, 8, 9]))
    labels = lab.measure(search_each_arc, lab.pick(16, 20), levels=levels, d=d)["labels"]
    table = pd.DataFrame(labels, columns=pd.Index(levels, name="eps")).assign(trial=range(len(labels)))
    return table.melt("trial", var_name="eps", value_name="labels").astype(float)


def problem_in(d: int) -> str:
    return "circle" if d == 2 else "lifted-circle"


@in_stages
def rarely_arrives(lab: Lab, learner: str, d: int, eps: float, mass: float, trials: int) -> Finding:
    labels = round(1 / (4 * eps))
    # The bound covers even a first dip, and the budget leaves no labels to see that a level is held.
    hard = {"problem": problem_in(d), "problem_params": {"mass": mass}}
    has_pool = "m" in Recipe(learner, built_in("learner")[learner], {}).parameters
    pool = {"m": round(POOL_PER_ARC / mass)} if has_pool else {}
    table = lab.simulate(learner, d, eps, trials, params=pool, budget=labels, reach="first", **hard)
    name = f"{learner} with {labels} labels at ε={eps:.2g}"
    return probability(name, table["reached"], at_most=chance_of_arrival(labels, eps))


def asks_on_circle(name: str, d: int) -> bool:
    """Off the origin, a learner that makes up its points can leave the data, and so escape the bound."""
    learner = built_in("learner")[name](d, np.random.default_rng(0))
    if d == 2 or "membership" not in Abilities.of(learner).protocols:
        return True
    x = learner.propose()
    return math.isclose(math.hypot(*x[:2]), x[2]) and not x[3:].any()


def trials_for(lab: Lab, learner: str, d: int) -> int:
    """Those made for the circle come near the limit. Online Bayes is slow here, and very far from it."""
    if getattr(built_in("learner")[learner], "default_problem", None) == problem_in(d):
        return lab.pick(120, 400)
    return 8 if learner.startswith("online-bayes") else lab.pick(24, 60)


def every_learner(lab: Lab, d: int) -> Finding:
    levels, findings = lab.pick([1 / 64], [1 / 16, 1 / 64, 1 / 256]), {}
    for learner in filter(partial(asks_on_circle, d=d), lab.learners_for(problem_in(d), d, levels[-1])):
        findings[learner] = [
            rarely_arrives(lab, learner, d, eps, 2 * eps, trials_for(lab, learner, d)) for eps in levels
        ]
    arrive = [name for name, each in findings.items() if any(part.measures[0].interval.estimate for part in each)]
    name = f"1/(4ε) labels are too few for all {len(findings)} built-in learners that ask on the circle, at d={d}"
    finding = together(name, chain(*findings.values()))
    return replace(finding, reason=f"{finding.reason} Those that ever arrive are {', '.join(arrive)}.")


def best_tree(rng: np.random.Generator, arcs: int, d: int) -> dict[str, float]:
    """The all-negative target among the small arcs, on three points from each."""
    points = point_at((np.arange(3 * arcs) + 0.5) / (3 * arcs))
    if d > 2:
        points = np.column_stack([points, np.ones(3 * arcs), np.zeros((3 * arcs, d - 3))])
    normals, biases = small_arcs(arcs, 0.0, d)
    labels = np.vstack([np.zeros(3 * arcs, bool), normals @ points.T + biases[:, None] >= 0])
    return {"labels": fewest_labels(FiniteClass(labels)).value}


def tree_on_atoms(rng: np.random.Generator, atoms: int) -> dict[str, float]:
    return {"labels": fewest_labels(finite_class.arcs(atoms)).value}


def tree_in_plane(rng: np.random.Generator, arcs: int) -> dict[str, float]:
    """All separators through the origin of the plane, on one point from each arc of a circle off the origin."""
    points = point_at(rng.random() + np.arange(arcs) / arcs) + np.array([2.0, 0.0])
    normal_to = np.sort((np.arctan2(points[:, 1], points[:, 0])[:, None] / math.tau + [0.25, 0.75]).ravel() % 1)
    between = normal_to + np.diff(normal_to, append=normal_to[0] + 1) / 2
    return {"labels": fewest_labels(FiniteClass(point_at(between) @ points.T >= 0)).value}


def arc_counts(lab: Lab) -> range:
    return range(3, lab.pick(11, 15))


def needs_one_each(lab: Lab, name: str, trees: list[np.ndarray]) -> Finding:
    counts = arc_counts(lab)
    cases = f"classes, with 1/ε from {counts[0]} to {counts[-1]}"
    return always(name, np.concatenate(trees) >= np.array(counts), cases=cases)


def hard_in(lab: Lab, d: int, theorem: Theorem) -> Iterator[Finding]:
    trees = [lab.measure(best_tree, 1, arcs=arcs, d=d)["labels"] for arcs in arc_counts(lab)]
    yield needs_one_each(lab, f"The exact best tree needs 1/ε, at d={d}", trees)
    if d <= lab.pick(3, 10):
        yield scaling(f"Searching the widest gap, at d={d}", searching(lab, d), theorem)
        yield every_learner(lab, d)


def balanced(lab: Lab, mass: float = 0.3) -> pd.DataFrame:
    """Bisection's count ripples with log2(1/ε), so the levels are an even number of halvings apart."""
    levels = [2.0**-power for power in range(10, 43, 8)]
    return lab.simulate("arc-search", 2, levels, lab.pick(100, 1000), problem_params={"mass": mass})


@claim(HARD_TARGETS)
def hard_targets(lab: Lab) -> Iterator[Finding]:
    yield from hard_in(lab, 2, HARD_TARGETS)


@hard_targets.control("Targets whose classes keep their mass")
def typical_held_to_hard(lab: Lab) -> Finding:
    return scaling("Arcs of mass 0.3", balanced(lab), HARD_TARGETS)


@hard_targets.control("A distribution on 1/ε - 1 atoms, one too few for the small arcs")
def few_atoms(lab: Lab) -> Finding:
    trees = [lab.measure(tree_on_atoms, 1, atoms=arcs - 1)["labels"] for arcs in arc_counts(lab)]
    return needs_one_each(lab, "The exact best tree needs 1/ε", trees)


@hard_targets.control("Arcs of mass 4ε in place of 2ε")
def wider_arcs(lab: Lab) -> Finding:
    return rarely_arrives(lab, "arc-search", 2, 1 / 256, 4 / 256, 120)


hard_targets.false_rate("1/eps^1.25", searching)


@claim(TYPICAL_TARGETS)
def typical_targets(lab: Lab) -> Iterator[Finding]:
    for mass in lab.pick([0.3], [0.3, 0.9]):
        table = balanced(lab, mass)
        yield scaling(f"Arcs of mass {mass:g}", table, TYPICAL_TARGETS)
        labels = table.pivot(index="trial", columns="eps", values="labels")
        per_halving = (labels[2.0**-42] - labels[2.0**-10]) / 32
        yield constant(f"Labels for each halving of ε, at mass {mass:g}", per_halving, 2)


@typical_targets.control("Targets whose smaller class shrinks with ε")
def hard_held_to_typical(lab: Lab) -> Finding:
    return scaling("Arcs of mass 2ε", searching(lab), TYPICAL_TARGETS)


typical_targets.false_rate("log(1/eps)^0.6", balanced)


@claim(LIFTED)
def lifted(lab: Lab) -> Iterator[Finding]:
    for d in (3, 10):
        yield from hard_in(lab, d, LIFTED)


@lifted.control("The plane, d=2")
def in_plane(lab: Lab) -> Finding:
    trees = [lab.measure(tree_in_plane, 1, arcs=arcs)["labels"] for arcs in arc_counts(lab)]
    return needs_one_each(lab, "The exact best tree needs 1/ε, at d=2", trees)


@lifted.control("Uniform data at d=3")
def uniform(lab: Lab) -> Finding:
    return scaling("Bisection on the sphere", lab.simulate("bisection", 3, [1e-2, 1e-4, 1e-6, 1e-8], 20), LIFTED)


@lifted.control("Bisection, whose queries leave the circle")
def off_circle(lab: Lab) -> Finding:
    return rarely_arrives(lab, "bisection", 3, 1 / 256, 2 / 256, 120)


lifted.false_rate("1/eps^1.25", partial(searching, d=3))
