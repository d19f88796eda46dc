import json
import math
from typing import Annotated

import typer

from altheory import bounds
from altheory.bounds.theorem import DELTA, as_text
from altheory.cli.options import Json, parse_settings
from altheory.core.errors import InputError
from altheory.core.validation import between, whole_number
from altheory.report.counts import nearest_counts

_FIELDS = ("id", "title", "statement", "assumptions", "quantity", "direction", "reach", "rate", "expected")
_RANGES = {"eps": (0, 0.5), "delta": (0, 1), "eta": (-1e-300, 0.5), "nu": (0, 0.5), "theta": (-1e-300, math.pi + 1e-9)}
_RANGES |= dict.fromkeys(("gamma", "rho", "tau", "p_min"), (0, 1 + 1e-12))


def command(
    claim: Annotated[str, typer.Argument(help="An id from `altheory list`.")],
    d: Annotated[float, typer.Option("--d", metavar="D", help="The dimension.")] = 10,
    eps: Annotated[float, typer.Option(metavar="E", help="The error.")] = 1e-6,
    delta: Annotated[float, typer.Option(metavar="P", help="The chance of failure.")] = DELTA,
    others: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Another variable.")] = None,
    as_json: Json = False,
) -> None:
    """Print a claim's statement, assumptions, source and value."""
    try:
        theorem = bounds.get(claim)
    except LookupError as error:
        raise InputError(str(error)) from None
    given: dict[str, object] = {"d": d, "eps": eps, "delta": delta}
    for name, number in parse_settings(others or []).items():
        if name not in theorem.variables:
            raise InputError(f"{claim} has no variable {name!r}; it takes {', '.join(theorem.variables) or 'none'}")
        given[name] = number
    checked = {name: _checked(theorem, name, number) for name, number in given.items()}
    at = {name: checked[name] for name in theorem.variables if name in given}
    missing = [name for name in theorem.variables if name not in given]
    value = _evaluate(theorem, at) if (theorem.value or theorem.rate) and not missing else None
    meaning = as_text(theorem.value_is) or "the rate, with a constant of 1"
    measured = nearest_counts(claim, at) if value is not None and not theorem.value else []
    if as_json:
        record = {name: getattr(theorem, name) for name in (*_FIELDS, "source", "lecture", "note")}
        found = {"at": at, "value": value, "value_is": meaning, "measured": [vars(each) for each in measured]}
        print(json.dumps(record | found, indent=1))
        return
    print(theorem)
    if missing:
        print(f"  Value:     needs {' '.join(f'--set {name}=NUMBER' for name in missing)}")
    elif value is not None:
        print(f"  Value:     {_figure(value)}{f' at {_point(at)}' if at else ''} ({meaning})")
    for each in measured:
        count = f"{each.count:,.9g}" if each.count < 1e9 else f"{each.count:.3g}"
        print(f"  Simulated: typically {count} {theorem.quantity} at {_point(each.at)} ({each.test})")
    if measured and (there := {name: measured[0].at.get(name, at[name]) for name in at}) != at:
        rate = _figure(_evaluate(theorem, there))
        print(f"             That is the nearest point of the reference run. The rate there is {rate}.")


def _figure(value: float) -> str:
    return f"{value:.1f}" if 100 <= value < 1e9 else f"{value:.5g}"


def _point(at: dict[str, float]) -> str:
    return ", ".join(f"{name}={number:g}" for name, number in at.items())


def _checked(theorem: bounds.Theorem, name: str, number: object) -> float:
    if name == "d":
        return whole_number("d", number, least=2 if "uniform" in theorem.requires else 1)
    return between(name, number, *_RANGES.get(name, (-1e-300, math.inf)))


def _evaluate(theorem: bounds.Theorem, at: dict[str, float]) -> float:
    try:
        value = theorem.evaluate(**at)
    except (ArithmeticError, ValueError):
        value = float("nan")
    if not abs(value) < float("inf"):
        raise InputError(f"{theorem.id} has no finite value there; choose values within its assumptions")
    return value
