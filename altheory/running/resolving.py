"""From what a user names or passes to a recipe."""

import contextlib
import inspect
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from altheory.bounds.finite_class import as_class
from altheory.core.errors import InputError, unknown
from altheory.core.recipes import Factory, Recipe, built_in, is_built_in
from altheory.core.validation import settings
from altheory.io.finite import NamedClass
from altheory.problems.cases import read_case
from altheory.running.user_files import load_file


def resolve(
    kind: str, given: str | Factory, params: Mapping[str, Any] | None = None, later: Sequence[str] = ()
) -> Recipe:
    """``given`` is a built-in name, ``FILE.py:NAME``, or anything to call with ``(d, rng, **params)``.

    The parameters named in ``later`` get their values only when it is built.
    """
    given = str(given) if isinstance(given, Path) else given
    factory = look_up(kind, given)
    if not callable(factory):
        raise InputError(f"a {kind} is a name or a class that takes (d, rng), not a {type(factory).__name__} object")
    recipe = Recipe(name_of(given), factory, settings(f"a {kind}'s parameters", params))
    _check_parameters(kind, replace(recipe, params=dict.fromkeys([*recipe.params, *later])))
    if is_built_in(factory) and isinstance(source := recipe.params.get("hypotheses"), str | Path):
        # Read here, so that stored trials are kept under the file's content.
        hypotheses = NamedClass(str(source))
        for note in hypotheses.notes:
            warnings.warn(note, stacklevel=1)
        recipe = replace(recipe, params={**recipe.params, "hypotheses": hypotheses})
    return recipe


def default_dimension(problem: Recipe, otherwise: int) -> int:
    """A finite class has its number of points."""
    if is_built_in(problem.factory) and (hypotheses := problem.params.get("hypotheses")) is not None:
        with contextlib.suppress(ValueError):  # the problem names the fault
            return len(as_class(hypotheses).mass)
    return int(getattr(problem.factory, "default_d", otherwise))


def parameter_names(function: Any) -> list[str]:
    """Empty for a class, and for anything that cannot be called."""
    try:
        return [] if isinstance(function, type) else list(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return []


def runs_a_trial(function: object) -> bool:
    return parameter_names(function)[:1] == ["rng"]


def name_of(given: object) -> str:
    return given if isinstance(given, str) else str(getattr(given, "__name__", type(given).__name__))


def look_up(kind: str, name: object) -> Any:
    """What is not a name stands for itself."""
    if not isinstance(name, str):
        return name
    if kind == "problem" and name.lower().endswith(".json"):
        return read_case(Path(name))
    path, _, attribute = name.rpartition(":")
    if path.endswith(".py"):
        defined = vars(load_file(Path(path)))
        if attribute not in defined:
            raise unknown(f"name in {path}:", attribute, (key for key in defined if callable(defined[key])))
        return defined[attribute]
    if name.endswith(".py"):
        raise InputError(f"name the {kind} inside the file, as {name}:NAME")
    known = built_in(kind)
    if name not in known:
        raise unknown(kind, name, known)
    return known[name]


def _check_parameters(kind: str, recipe: Recipe) -> None:
    try:
        signature = inspect.signature(recipe.factory)
    except ValueError:
        raise InputError(f"the {kind} {recipe.name} must accept (d, rng) and its parameters") from None
    parameters = list(signature.parameters.values())
    if kind == "learner" and runs_a_trial(recipe.factory):
        raise InputError(
            f"{recipe.name} takes rng first, so it runs a trial by itself, and this needs a learner; "
            "give it to simulate or assert_scaling"
        )
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        accepted = [each.name for each in parameters[2:]]
        for name in recipe.params:
            if name not in accepted:
                raise unknown(f"parameter of {recipe.name}:", name, accepted)
    try:
        signature.bind(None, None, **recipe.params)
    except TypeError as error:
        raise InputError(f"the {kind} {recipe.name} must accept (d, rng) and its parameters: {error}") from None
