"""Conjunctions, and greedy halving beside the exact best query tree."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from altheory.bounds import finite_class
from altheory.bounds.finite_class import FiniteClass, Floats
from altheory.bounds.membership import CONJUNCTIONS, HALVING, greedy_factor
from altheory.bounds.query_tree import fewest_labels, fewest_on_average
from altheory.driver import Chart, Finding, Lab, Table, always, claim, series, staged_scaling
from altheory.experiments.finite_learners import finite_learners, worst_labels
from altheory.learners.conjunctions import BitByBit
from altheory.learners.halving import Halving
from altheory.problems.finite import Conjunctions

ROUNDING = 1e-9


def identifies(rng: np.random.Generator, bits: int, queries: int) -> dict[str, bool]:
    problem, learner = Conjunctions(bits, rng), BitByBit(bits, rng)
    for _ in range(queries):
        x = learner.propose()
        learner.update(x, int(problem.label(x[None])[0]))
    return {"found": bool((learner.required == problem.target).all())}


def identified(lab: Lab, name: str, short_by: int) -> Finding:
    runs = [lab.measure(identifies, lab.pick(40, 400), bits=bits, queries=bits - short_by) for bits in (3, 10, 100)]
    return always(name, [each["found"] for each in runs], cases="runs on 3, 10 and 100 bits")


def conjunction_tree(rng: np.random.Generator, bits: int) -> dict[str, float]:
    return {"labels": fewest_labels(finite_class.conjunctions(bits)).value}


def learner_on_conjunctions(rng: np.random.Generator, learner: str, bits: int) -> dict[str, int]:
    return {"labels": worst_labels(rng, learner, finite_class.conjunctions(bits))}


def along_bits(lab: Lab) -> pd.DataFrame:
    """At this ε, only the target itself will do."""
    return lab.simulate(
        "bit-by-bit", lab.pick([8, 16, 32, 64, 128], [16, 64, 128, 256, 1024]), 1e-6, lab.pick(120, 200)
    )


@claim(CONJUNCTIONS)
def conjunctions(lab: Lab) -> Iterator[Finding]:
    yield identified(lab, "d queries find the target", 0)
    best = [lab.measure(conjunction_tree, 1, bits=bits)["labels"] == bits for bits in range(1, 9)]
    yield always("The exact best tree needs d", best, cases="classes, on 1 to 8 bits")
    learners = finite_learners(lab)
    need_d = [
        lab.measure(learner_on_conjunctions, 1, learner=name, bits=bits)["labels"] >= bits
        for name in learners
        for bits in range(1, 7)
    ]
    name = f"All {len(learners)} built-in learners of a finite class need d"
    yield always(name, need_d, cases="runs on every target, on 1 to 6 bits")
    yield staged_scaling(lab, "Bit by bit, along d", along_bits, CONJUNCTIONS)


@conjunctions.control("One query fewer")
def one_fewer(lab: Lab) -> Finding:
    return identified(lab, "d - 1 queries find the target", 1)


@conjunctions.control("The false rate with √d for d")
def square_root(lab: Lab) -> Finding:
    return staged_scaling(lab, "Bit by bit, along d", along_bits, CONJUNCTIONS, rate="sqrt(d)")


conjunctions.false_rate("d^0.75", along_bits, bound="upper")
conjunctions.false_rate("d^1.25", along_bits, bound="lower")


class LeastEven(Halving):
    def unevenness(self) -> Floats:
        return -super().unevenness()


def labels_for(target: np.ndarray, learner: Halving) -> int:
    labels = 0
    while learner.disputed.any():
        x = learner.propose()
        learner.update(x, 1 if target[int(x[0])] else -1)
        labels += 1
    return labels


def example(rng: np.random.Generator, name: str) -> tuple[FiniteClass, Floats | None]:
    if name == "random":
        labels = np.unique(rng.random((16, 9)) < rng.uniform(0.2, 0.5), axis=0)
        return FiniteClass(labels), rng.dirichlet(np.full(len(labels), 2.0))
    return NAMED[name]


NAMED: dict[str, tuple[FiniteClass, Floats | None]] = {
    "thresholds on 15 points": (finite_class.thresholds(15), None),
    "conjunctions of 4 bits": (finite_class.conjunctions(4), None),
    "arcs on 8 points": (finite_class.arcs(8), None),
    "one positive point of 12": (FiniteClass(np.eye(12)), None),
    "the same, with one very likely": (FiniteClass(np.eye(12)), np.append(0.97, np.full(11, 0.03 / 11))),
}


def against_best(rng: np.random.Generator, name: str, rule: type[Halving]) -> dict[str, float]:
    """The rule is run on every target, so its average is exact."""
    hypotheses, prior = example(rng, name)
    chances = finite_class.distribution("the prior", prior, len(hypotheses))
    labels = [labels_for(target, rule(len(target), rng, hypotheses, chances)) for target in hypotheses.labels]
    return {
        "size": len(hypotheses),
        "p_min": chances.min(),
        "worst": max(labels),
        "mean": chances @ labels,
        "best_worst": fewest_labels(hypotheses).value,
        "best_mean": fewest_on_average(hypotheses, chances),
    }


def learner_on_example(rng: np.random.Generator, learner: str, name: str) -> dict[str, int]:
    hypotheses, _ = example(rng, name)
    return {"size": len(hypotheses), "labels": worst_labels(rng, learner, hypotheses)}


def classes(lab: Lab, rule: type[Halving] = Halving, random: bool = True) -> pd.DataFrame:
    counts = dict.fromkeys(NAMED, 1) | ({"random": lab.pick(40, 400)} if random else {})
    parts = [
        pd.DataFrame(lab.measure(against_best, n, name=name, rule=rule)).assign(name=name) for name, n in counts.items()
    ]
    return pd.concat(parts, ignore_index=True)


def within_factor(name: str, rows: pd.DataFrame, factor: "pd.Series[float] | float") -> Finding:
    ratio = rows["mean"] / rows["best_mean"]
    finding = always(name, (ratio >= 1 - ROUNDING) & (ratio <= factor + ROUNDING), cases="classes")
    return finding.adding(f"The largest ratio to the best average is {ratio.max():.3f}.", ratio=ratio.max())


@claim(HALVING)
def halving(lab: Lab) -> Iterator[Finding]:
    rows = classes(lab)
    floor_holds = (np.log2(rows["size"]) <= rows["best_worst"]) & (rows["best_worst"] <= rows["worst"])
    yield always("log₂ of the size ≤ the best tree ≤ greedy, on the worst target", floor_holds, cases="classes")
    learners = finite_learners(lab)
    runs = [lab.measure(learner_on_example, 1, learner=learner, name=name) for learner in learners for name in NAMED]
    yield always(
        f"All {len(learners)} built-in learners of a finite class need log₂ of its size",
        [run["labels"] >= np.log2(run["size"]) for run in runs],
        cases="runs on every target",
    )
    ends = [rows["best_mean"].min(), rows["best_mean"].max()]
    curves = (
        series("a class", rows["best_mean"], rows["mean"], style="points"),
        series("as good as the best", ends, ends, style="bound"),
    )
    named = rows.set_index("name").loc[list(NAMED), ["size", "worst", "best_worst", "mean", "best_mean"]]
    header = ("class", "size", "greedy, worst", "best, worst", "greedy, mean", "best, mean")
    cells = tuple((name, *(f"{each:.3g}" for each in row)) for name, row in zip(NAMED, named.to_numpy(), strict=True))
    yield replace(
        within_factor(
            "Greedy is within 1 + ln(1/p) of the best, p the least mass", rows, rows["p_min"].map(greedy_factor)
        ),
        charts=(Chart("Greedy against the best tree", "best mean labels", "greedy's mean labels", curves),),
        tables=(Table("Labels to identify the target", header, cells),),
    )


@halving.control("The least even split")
def least_even(lab: Lab) -> Finding:
    rows = classes(lab, LeastEven, random=False)
    return within_factor("The least even split", rows, rows["p_min"].map(greedy_factor))


@halving.control("The false statement that greedy is the best")
def optimal(lab: Lab) -> Finding:
    return within_factor("Greedy equals the best", classes(lab), 1.0)


@halving.control("The false statement that log₂ of the size suffices")
def suffices(lab: Lab) -> Finding:
    rows = classes(lab)
    return always(
        "Greedy needs only log₂ of the size", rows["worst"] <= np.ceil(np.log2(rows["size"])), cases="classes"
    )
