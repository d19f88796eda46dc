"""A claim's value at a point, as ``altheory show`` prints it under the statement."""

from collections.abc import Callable, Iterator, Sequence

from altheory.bounds import Theorem
from altheory.bounds.theorem import as_text
from altheory.report.counts import Count

Point = dict[str, float]


def meaning(theorem: Theorem) -> str:
    return as_text(theorem.value_is) or "the rate, with a constant of 1"


def value_lines(
    theorem: Theorem, at: Point, value: float | None, measured: Sequence[Count], rate_at: Callable[[Point], float]
) -> Iterator[str]:
    if missing := [name for name in theorem.variables if name not in at]:
        yield f"  Value:     needs {' '.join(f'--set {name}=NUMBER' for name in missing)}"
    elif value is not None:
        yield f"  Value:     {_figure(value)}{f' at {_point(at)}' if at else ''} ({meaning(theorem)})"
    for each in measured:
        count = f"{each.count:,.9g}" if each.count < 1e9 else f"{each.count:.3g}"
        yield f"  Simulated: typically {count} {theorem.quantity} at {_point(each.at)} ({each.test})"
    if measured and (there := {name: measured[0].at.get(name, at[name]) for name in at}) != at:
        rate = _figure(rate_at(there))
        yield f"             That is the nearest point of the reference run. The rate there is {rate}."


def _figure(value: float) -> str:
    return f"{value:.1f}" if 100 <= value < 1e9 else f"{value:.5g}"


def _point(at: Point) -> str:
    return ", ".join(f"{name}={number:g}" for name, number in at.items())
