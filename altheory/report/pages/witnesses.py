"""Witnesses as pictures."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from altheory.bounds.finite_class import Flags
from altheory.core.charts import Chart, HeatMap, LetteredChart, series

Tree = Mapping[str, Any]

_MOST_LINES = 20
# The share of a picture's width and height that a number of three digits takes.
_TEXT_WIDTH, _TEXT_HEIGHT = 0.06, 0.06


def matrix(title: str, marked: Flags, rows: Sequence[int], points: Sequence[int], keys: tuple[str, str]) -> Chart:
    """A cell for each row and point, of the first kind where it is ``marked``. Rows run across."""
    if max(marked.shape) > _MOST_LINES:
        title += f". At most {_MOST_LINES} rows and points are drawn"
    cells = tuple(map(tuple, marked[:_MOST_LINES, :_MOST_LINES].T.tolist()))
    across, down = tuple(rows[:_MOST_LINES]), tuple(points[:_MOST_LINES])
    return HeatMap(
        title, "row", "point", tuple(series(key, [], []) for key in keys), cells=cells, across=across, down=down
    )


def tree(title: str, root: Tree) -> Chart:
    """Label 0 leads left. Every branch is drawn, and numbers wherever there is room."""
    columns = itertools.count()
    numbered: list[tuple[int, float, str]] = []

    def tour(node: Tree, depth: int) -> list[tuple[float, int]]:
        """A line that starts and ends at the node, and passes along every branch below."""
        if "row" in node:
            numbered.append((depth, across := float(next(columns)), f"h{node['row']}"))
            return [(across, depth)]
        left, right = tour(node["if_0"], depth + 1), tour(node["if_1"], depth + 1)
        numbered.append((depth, across := (left[0][0] + right[0][0]) / 2, f"{node['point']}?"))
        return [(across, depth), *left, (across, depth), *right, (across, depth)]

    across, down = np.array(tour(root, 0)).T
    width, height = max(across.max(), 1), max(down.max(), 1)
    texts: list[tuple[float, float, str]] = []
    for depth, column, text in sorted(numbered):
        x, y = column / width, -depth / height
        if all(
            abs(x - at) > _TEXT_WIDTH * max(len(text), len(other)) / 3 or abs(y - up) > _TEXT_HEIGHT
            for at, up, other in texts
        ):
            texts.append((x, y, text))
    title += ". 3? asks for point 3, label 0 leads left, and h3 is row 3"
    title += ". Numbers that do not fit are left out" if len(texts) < len(numbered) else ""
    branches = series("", across / width, -0.7 * down / height, style="line")
    return LetteredChart(
        title, "", "", (branches,), diagram=True, texts=tuple((x, 0.7 * y, text) for x, y, text in texts)
    )
