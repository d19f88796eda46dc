"""Functions that a program has put in place of ours, in the built-in learners and problems."""

import sys
from types import FunctionType, ModuleType

_WATCHED = ("altheory.learners", "altheory.problems")
# Every task asks, so a namespace is read again only when it has changed. Its values are kept, so that their ids are.
_READ: dict[int, tuple[list[int], list[object], list[type], dict[str, object]]] = {}


def patches() -> dict[str, object]:
    """By the name that each stands under. Any may serve any learner, so one patch counts for all."""
    found: dict[str, object] = {}
    for module in [module for name, module in sys.modules.copy().items() if name.startswith(_WATCHED)]:
        classes, foreign = _read(module)
        found |= foreign
        for each in classes:
            found |= _read(each)[1]
    return found


def _read(owner: ModuleType | type) -> tuple[list[type], dict[str, object]]:
    """The classes that it defines, and what is foreign in it."""
    names = vars(owner).copy()
    ids = list(map(id, names.values()))
    if id(owner) not in _READ or _READ[id(owner)][0] != ids:
        classes = [each for each in names.values() if isinstance(each, type) and each.__module__ == owner.__name__]
        foreign = {f"{owner.__name__}.{name}": value for name, value in names.items() if _is_foreign(value)}
        _READ[id(owner)] = ids, list(names.values()), classes, foreign
    return _READ[id(owner)][2:]


def _is_foreign(value: object) -> bool:
    if isinstance(value, staticmethod | classmethod | property):
        value = value.fget if isinstance(value, property) else value.__func__
    if not isinstance(value, FunctionType):
        return type(value).__module__ == "unittest.mock"
    # Not by its own module and name, which functools.wraps copies from ours.
    package = value.__globals__.get("__name__", "builtins").partition(".")[0]
    if package == "altheory" or package in sys.stdlib_module_names:
        return False
    return not any(folder in value.__code__.co_filename for folder in ("site-packages", "dist-packages"))
