import json
import math
from functools import partial
from typing import Annotated

import typer

from altheory import bounds
from altheory.bounds.theorem import DELTA
from altheory.cli.options import Json, parse_settings
from altheory.core.errors import InputError
from altheory.core.validation import between, whole_number
from altheory.report.counts import nearest_counts
from altheory.report.pages import claim as page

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
    value = _evaluate(theorem, at) if (theorem.value or theorem.rate) and len(at) == len(theorem.variables) else None
    measured = nearest_counts(claim, at) if value is not None and not theorem.value else []
    if as_json:
        record = {name: getattr(theorem, name) for name in (*_FIELDS, "source", "lecture", "note")}
        found = {"at": at, "value": value, "value_is": page.meaning(theorem), "measured": [*map(vars, measured)]}
        print(json.dumps(record | found, indent=1))
    else:
        print(theorem, *page.value_lines(theorem, at, value, measured, partial(_evaluate, theorem)), sep="\n")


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
