"""A case in words, and as a picture."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.charts import Chart, Series, series
from altheory.core.errors import plural
from altheory.problems import true_labels
from altheory.problems.cases import ANY_LEVEL, Case
from altheory.problems.chosen import Atoms, Pieces

SHOWN_POINTS = 150


def in_words(case: Case) -> str:
    built, params = case.checked(), case.params
    target = f"the target is {_shown(params['target'])}" if "target" in params else "the target is random"
    if case.problem == "chosen-target":
        return f"Points are uniform on the sphere in d={case.d}, and {target}."
    if isinstance(built, Atoms) and "points" in params:
        atoms = zip(params["points"], built.masses * (1 - built.background), strict=True)
        parts = [f"{mass:.0%} at {_shown(point)}" for point, mass in atoms]
        if built.background:
            where = "" if built.span == case.d else f" of the first {built.span} coordinates"
            parts.append(f"{built.background:.0%} uniform on the sphere{where}")
        count = f"{plural(len(built.points), 'atom')}"
        return f"{count} in d={case.d}, each scaled to length 1. The mass is {_listed(parts)}, and {target}."
    if isinstance(built, Pieces):
        parts = [
            f"{mass:.0%} " + (f"uniform on [{low:.9g}, {low + width:.9g}]" if width else f"at {low:.9g}")
            for low, width, mass in zip(built.lows, built.widths, built.masses, strict=True)
        ]
        return f"A threshold on the line. The mass is {_listed(parts)}, and {target}."
    settings = [f"{name}={_shown(value)}" for name, value in params.items()]
    if tie := case.follows:
        start = f"{tie.start:g} {'+' if tie.times > 0 else '-'} " if tie.start else ""
        settings.append(f"{tie.parameter} = {start}{abs(tie.times):g}*eps, so that each level has a problem of its own")
    fixed = "" if case.instance is None else f" Its target is the same in every trial: instance {case.instance}."
    return f"The problem {case.problem} in d={case.d}{', with ' if settings else ''}{_listed(settings)}.{fixed}"


def picture(case: Case) -> Chart:
    """A sample of the points by label: on the line, in the plane, or seen with the target pointing right."""
    problem = case.checked()
    points = np.asarray(problem.draw(SHOWN_POINTS), float)
    labels, target = true_labels(problem, points), getattr(problem, "target", None)
    title = "A sample of the problem" + (f" at ε={ANY_LEVEL}" if case.follows else "")
    extras: list[Series] = []
    if points.shape[1] == 1:
        flat = np.column_stack([points[:, 0], (np.argsort(np.argsort(points[:, 0])) + 1) / len(points)])
        return Chart(title, "x", "share of the sample up to x", _by_label(flat, labels))
    flat = points[:, :2]
    if isinstance(target, np.ndarray) and target.shape == points.shape[1:]:
        normal = target / np.linalg.norm(target)
        if len(normal) > 2:
            heights = points @ normal
            rest = points - np.outer(heights, normal)
            flat = np.column_stack([heights, rest @ np.linalg.svd(rest, full_matrices=False)[2][0]])
            normal, title = np.array([1.0, 0.0]), f"{title}, projected with the target to the right"
        turns = np.linspace(0, 2 * np.pi, 90)
        extras = [
            series("target's boundary", [normal[1], -normal[1]], [-normal[0], normal[0]], style="bound"),
            series("unit circle", np.cos(turns), np.sin(turns), style="line"),
        ]
    return Chart(title, "", "", (*_by_label(flat, labels), *extras), diagram=True)


def _by_label(flat: Floats, labels: Any) -> tuple[Series, ...]:
    sides = {f"label {sign:+d}".replace("-", "−"): np.unique(flat[labels == sign], axis=0) for sign in (1, -1)}
    return tuple(series(name, rows[:, 0], rows[:, 1], style="points") for name, rows in sides.items() if len(rows))


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{value:z.9g}" if isinstance(value, float) else str(value)


def _listed(parts: Iterable[str]) -> str:
    *most, last = [*parts] or [""]
    return f"{', '.join(most)} and {last}" if most else last
