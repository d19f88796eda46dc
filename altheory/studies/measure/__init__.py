"""``altheory.measure``: how hard a finite class is to learn, and why."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from numpy.typing import ArrayLike

from altheory.bounds.finite_class import Hypotheses
from altheory.bounds.row_sets import STEPS
from altheory.core.results import Brief
from altheory.core.validation import between, whole_number
from altheory.io.classes import LEAST_SHARE
from altheory.io.finite import load
from altheory.report.pages import measures as page
from altheory.stats.finite.implied import ClassFacts
from altheory.stats.finite.measures import hardest_target, measure_all
from altheory.studies.measure.trials import run
from altheory.studies.result import Result
from altheory.studies.setup import running

MAX_TRIALS = 100_000


class MeasuredClass(ClassFacts, Result):
    FILES = ("measure.json", "measures.csv", "bounds.csv", "learners.csv", "trials.csv")

    def text(self) -> str:
        return page.as_text(self)

    def _record(self) -> Mapping[str, object]:
        return {
            "class": self.name,
            "hypotheses": self.size,
            "points": len(self.hypotheses.mass),
            "target": self.target,
            "eps": self.eps,
            "steps": self.steps,
            "seed": self.seed,
            "notes": self.notes,
            "bounds": self.bounds,
            "learners": self.learners,
            **self.measures,
        }

    def _report(self) -> Brief:
        return page.report(self)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary, self.bounds, self.learners, self.trials]


def measure(
    hypotheses: str | Path | Hypotheses,
    *,
    mass: str | Path | ArrayLike | None = None,
    target: int | None = None,
    eps: float | None = None,
    steps: int = STEPS,
    trials: int = 100,
    seed: int = 0,
    out: str | Path | None = None,
    jobs: int | None = 1,
    header: bool | None = None,
    points_in: str | None = None,
) -> MeasuredClass:
    """The dimensions of a finite class with their witnesses, the bounds that they imply, and the labels really taken.

    Parameters
    ----------
    hypotheses
        A file or a table, with a row of labels for each hypothesis and a column for each point; a ``FiniteClass``;
        or a name with a size, such as ``"intervals:12"`` or ``"rectangles:4x5"``.
    mass
        A file or a list, with a positive weight for each point. They are equal by default. Weights that
        name their points are matched to the class by name.
    target, eps
        The row, from 0, and the error at which θ and ρ are measured. By default they are the row with the largest θ,
        and half the mass of the lightest point, so that only the target is within ε.
    steps
        The budget of each measure's search. One that runs out gives a bracket.
    trials, seed, jobs
        The runs of CAL, QBC and passive learning for each goal, their seed, and the processes that share them.
    out
        A folder for the report.
    header, points_in
        Where the file leaves it in doubt: whether it has a header, and whether a point is one of its "rows" or
        "columns".

    Examples
    --------
    >>> found = measure("intervals:6", trials=10)
    >>> found.vc_dimension.value, found.star_number.value, found.fewest_labels.value
    (2, 6, 6)
    """
    steps, seed = whole_number("steps", steps, least=0), whole_number("seed", seed, least=0)
    trials = whole_number("trials", trials, least=2, most=MAX_TRIALS)
    given, notes = load(hypotheses, mass, header, points_in)
    eps = float(given.mass.min()) / 2 if eps is None else between("eps", eps, LEAST_SHARE / 10, 1)
    if target is not None:
        target = whole_number("target, a row number,", target, least=0, most=len(given) - 1)
    folder = MeasuredClass.checked_folder(out, [hypotheses, mass])
    target = hardest_target(given, eps) if target is None else target
    with running(jobs) as runner:
        table = run(runner, given, target, eps, trials, seed)
    measures = measure_all(given, target, eps, steps)
    is_named = isinstance(hypotheses, str | os.PathLike)
    name = str(hypotheses).encode(errors="backslashreplace").decode() if is_named else "the class"
    found = MeasuredClass(
        **vars(measures),
        name=name,
        hypotheses=given,
        target=target,
        eps=eps,
        steps=steps,
        seed=seed,
        notes=notes,
        trials=table,
    )
    return found.written(folder)
