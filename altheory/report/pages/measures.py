"""The measures of a class in words, tables and pictures."""

from collections.abc import Sequence

import numpy as np

from altheory.bounds.finite_class import Bracket
from altheory.bounds.sources import ELUDER, REFINED
from altheory.core.charts import Chart, Table, series
from altheory.core.errors import plural
from altheory.core.results import Brief, Exhibit
from altheory.report.pages import witnesses
from altheory.report.terminal import aligned, one_line
from altheory.stats.finite.implied import APPROACH, IDENTIFY, ClassFacts

_MOST_LISTED, _MOST_PAIRS = 10, 12


def as_text(found: ClassFacts) -> str:
    tables = [_measures(found), *(each for goal in (IDENTIFY, APPROACH) for each in _labels(found, goal))]
    blocks = ["\n  ".join([table.title, *aligned(table)]) for table in tables]
    return "\n\n".join(["\n".join(map(one_line, _scope(found))), *blocks])


def report(found: ClassFacts) -> Brief:
    facts = {"Seed": str(found.seed), "Steps": f"{found.steps:,} for each measure"}
    return Brief(f"The measures of {found.name}", _sections(found), facts)


def _sections(found: ClassFacts) -> list[Exhibit]:
    identify = (
        "A run ends when only the target is left. Halving and the best tree choose any point. QBC, CAL and passive "
        "learning see a stream of points, and their targets are drawn evenly from the class. Halving is run on every "
        "target. The bounds are on the worst target, so a mean may lie below them."
    )
    approach = "A run ends when every hypothesis that is left is within ε of the target. The bounds are on the mean."
    sources = f"The sources are {ELUDER}; and {REFINED}. altheory.bounds.finite_labels has the derivations."
    return [
        Exhibit(title="The measures", text="\n\n".join(_scope(found)), tables=(_measures(found),)),
        Exhibit(title="Identifying any target", text=identify, tables=_labels(found, IDENTIFY), charts=_spread(found)),
        Exhibit(title="Approaching one target", text=f"{approach}\n\n{sources}", tables=_labels(found, APPROACH)),
        *([_witnesses(found)] if found.size > 1 else []),
    ]


def _scope(found: ClassFacts) -> list[str]:
    hypotheses = "1 hypothesis" if found.size == 1 else f"{found.size:,} hypotheses"
    points = len(found.hypotheses.mass)
    lines = [
        f"{found.name}: {hypotheses} on {plural(points, 'point')}. Rows and points count from 0.",
        f"θ and ρ are at row {found.target}, with ε = {found.eps:.4g}.",
    ]
    if (found.summary["low"] < found.summary["high"]).any():
        lines.append(f"A bracket is certain at both ends. More than {found.steps:,} steps (--steps) may narrow it.")
    return lines + [f"Note: {note}" for note in found.notes]


def _measures(found: ClassFacts) -> Table:
    star, lesson = found.star_number.witness, found.teaching_dimension.witness
    labelling, ball = found.extended_teaching_dimension.witness, found.disagreement_coefficient.witness
    game = found.splitting_index.witness
    rows = [
        ("VC dimension", found.vc_dimension, f"shatters {_listed(found.vc_dimension.witness['points'])}"),
        (
            "Littlestone dimension L",
            found.littlestone_dimension,
            f"a full tree of depth {found.littlestone_dimension.low}",
        ),
        ("star number s", found.star_number, f"about row {star['centre']}, on {_listed(star['points'])}"),
        ("teaching dimension TD", found.teaching_dimension, f"row {lesson['row']}, by {_listed(lesson['points'])}"),
        (
            "extended teaching dimension XTD",
            found.extended_teaching_dimension,
            f"label 1 on {_listed(np.flatnonzero(labelling['labels']).tolist())}, by {_listed(labelling['points'])}",
        ),
        (
            "disagreement coefficient θ",
            found.disagreement_coefficient,
            f"radius {ball['radius']:.4g} disputes {_listed(ball['points'])}",
        ),
        (
            "splitting index ρ",
            found.splitting_index,
            f"{len(game['pairs'])} pairs further apart than {game['scale']:.4g}",
        ),
        ("fewest labels", found.fewest_labels, f"a query tree of depth {found.fewest_labels.high}"),
    ]
    cells = tuple((name, _value(bracket), witness) for name, bracket, witness in rows)
    return Table("Measures", ("measure", "value", "witness"), cells)


def _labels(found: ClassFacts, goal: str) -> tuple[Table, ...]:
    aim = "to identify a target" if goal == IDENTIFY else f"to come within {found.eps:.4g} of row {found.target}"
    taken = [
        (row["learner"], _number(row["mean"]), f"{_number(row['low'])} to {_number(row['high'])}", f"{row['most']:,}")
        if row["learner"] != "halving"
        else (row["learner"], _number(row["mean"]), "exact", f"{row['most']:,}")
        for row in found.learners[found.learners["goal"] == goal].to_dict("records")
    ]
    if goal == IDENTIFY:
        taken.insert(0, ("best tree", "", "", _value(found.fewest_labels)))
    limits = tuple(
        (row["learner"], f"{row['side']} {_number(row['labels'])}", row["formula"], row["source"])
        for row in found.bounds[found.bounds["goal"] == goal].to_dict("records")
    )
    subject = "the worst target" if goal == IDENTIFY else "the mean"
    spent = Table(f"Labels taken {aim}", ("learner", "mean", "90% interval", "most"), tuple(taken))
    bounds = Table(f"Bounds on {subject}", ("learner", "labels", "formula", "source"), limits)
    return (spent, bounds) if limits else (spent,)


def _spread(found: ClassFacts) -> tuple[Chart, ...]:
    if found.size == 1:
        return ()
    curves = []
    for learner, runs in found.trials[found.trials["goal"] == IDENTIFY].groupby("learner", sort=False):
        labels, counts = np.unique(runs["labels"], return_counts=True)
        shares = np.append(0, counts.cumsum() / counts.sum())
        curves.append(series(str(learner), labels.repeat(2), shares.repeat(2)[1:-1], style="line"))
    best = series("the best tree found, at worst", [found.fewest_labels.high] * 2, [0, 1], style="bound")
    return (Chart("Runs that have identified their target", "labels", "share of runs", (*curves, best), "log"),)


def _witnesses(found: ClassFacts) -> Exhibit:
    labels, shattered, star = found.hypotheses.labels, found.vc_dimension.witness, found.star_number.witness
    differs = (labels[star["rows"]] != labels[star["centre"]])[:, star["points"]]
    charts = (
        witnesses.matrix(
            "The shattered set takes every labelling",
            labels[np.ix_(shattered["rows"], shattered["points"])],
            shattered["rows"],
            shattered["points"],
            ("label 1", "label 0"),
        ),
        witnesses.matrix(
            f"In the star, each row differs from row {star['centre']} at one point",
            differs,
            star["rows"],
            star["points"],
            ("differs", "agrees"),
        ),
        witnesses.tree("The query tree", found.fewest_labels.witness["tree"]),
        witnesses.tree("The Littlestone tree", found.littlestone_dimension.witness["tree"]),
    )
    game = found.splitting_index.witness
    heaviest = sorted(zip(game["weights"], game["pairs"], strict=True), key=lambda each: -each[0])[:_MOST_PAIRS]
    some = f"heaviest {len(heaviest)} of the " if len(heaviest) < len(game["pairs"]) else ""
    pairs = Table(
        f"The {some}pairs that hold ρ down. Under its worse label, no point cuts more than "
        f"{found.splitting_index.high:.4g} of the weight",
        ("rows", "weight"),
        tuple((f"{first} and {second}", f"{weight:.4g}") for weight, (first, second) in heaviest),
    )
    *answers, last = _longest_path(found.fewest_labels.witness["tree"])
    text = f"measure.json holds each witness whole. The query tree's longest path is {', '.join(answers)}, to {last}."
    return Exhibit(title="The witnesses", text=text, charts=charts, tables=(pairs,) if heaviest else ())


def _longest_path(node: witnesses.Tree) -> list[str]:
    if "row" in node:
        return [f"row {node['row']}"]
    return max(([f"x{node['point']} = {label}", *_longest_path(node[f"if_{label}"])] for label in (0, 1)), key=len)


def _value(bracket: Bracket) -> str:
    return f"{bracket.high:.6g}" if bracket.exact else f"a bracket, {bracket.low:.6g} to {bracket.high:.6g}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def _listed(points: Sequence[int]) -> str:
    if len(points) > _MOST_LISTED:
        return f"{len(points)} points"
    return f"{'points' if len(points) > 1 else 'point'} {', '.join(map(str, points))}" if points else "no points"
