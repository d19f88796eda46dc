"""Functions that Numba compiles when they are first used, with a cache that follows their callees.

Compiled code allocates nothing: Python hands it every array. It then counts no references, so it is quicker both to
compile and to run.
"""

import functools
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])
Result = TypeVar("Result")


def compiled(function: Function) -> Function:
    """Compile, and cache on disk. The code is kept small: unrolling every loop would take longer than it saves."""
    return cast(Function, _Compiled(function, "optsize"))


def optimised(function: Function) -> Function:
    """For the loops where the time goes. They stay apart from their callers, and are made as fast as can be."""
    return cast(Function, _Compiled(function, "noinline"))


def vectorised(function: Function) -> Function:
    """Like ``optimised``, but sums may be reordered so as to use vector instructions."""
    return cast(Function, _Compiled(function, "noinline", any_order=True))


def inlined(function: Function) -> Function:
    """For a short loop that becomes part of each caller, and is as fast as that is. Sums may be reordered."""
    return cast(Function, _Compiled(function, "alwaysinline", any_order=True))


def compilable(function: Function) -> Function:
    """Leave it plain Python, but let compiled code call it."""
    kernel = _Compiled(function, "optsize")
    kernel.from_python = function
    return cast(Function, kernel)


class OutOfRoomError(Exception):
    """An array that compiled code was given is full."""


def with_room(attempt: Callable[[int], Result]) -> Result:
    """Call ``attempt(1)``, ``attempt(2)``, ``attempt(4)`` and so on, until arrays of that many times the size do."""
    factor = 1
    while True:
        try:
            return attempt(factor)
        except OutOfRoomError:
            factor *= 2


class _Compiled:
    """One function in two forms. That which compiled code calls is only linked into its caller, and cached with it."""

    def __init__(self, function: Callable[..., Any], attribute: str, any_order: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.function, self.attribute = function, attribute
        # Without the lock, a worker can still notice that its parent has gone.
        self.options: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
        self.options["fastmath"] = {"reassoc", "contract"} if any_order else False
        _unannounced.append(self)

    def __call__(self, *arguments: Any) -> Any:
        return self.from_python(*arguments)

    def __reduce__(self) -> str:
        return self.function.__name__

    @functools.cached_property
    def from_python(self) -> Callable[..., Any]:
        import numba

        from altheory.core import linking

        while _unannounced:
            callee = _unannounced.pop()
            linking.allow_calls(callee, callee.function, callee.attribute, callee.options)
        # Numba misses a change in a callee in another file. Its cache is filed by name, so the name carries the change.
        sources = [Path(file).read_bytes() for file in (__file__, linking.__file__)]
        sources += _sources(self.function.__globals__, set())
        self.function.__qualname__ += f"_{hashlib.sha256(b''.join(sources)).hexdigest()[:8]}"
        options = self.options | {"pipeline_class": functools.partial(linking.WholeProgram, self.attribute)}
        try:
            return cast(Callable[..., Any], numba.njit(cache=True, **options)(self.function))
        except RuntimeError:  # there is no folder that the cache may be written to
            return cast(Callable[..., Any], numba.njit(**options)(self.function))


# Numba is slow to import, so it learns of these only when something is to be compiled.
_unannounced: list[_Compiled] = []


def _sources(names: dict[str, Any], seen: set[str]) -> Iterator[bytes]:
    """A module's source and numbers, and those of each module whose compiled code it can call."""
    if names["__name__"] in seen:
        return
    seen.add(names["__name__"])
    yield Path(names["__file__"]).read_bytes()
    for value in names.values():
        if isinstance(value, int | float):
            yield repr(value).encode()
        elif isinstance(value, _Compiled):
            yield from _sources(value.function.__globals__, seen)
        elif isinstance(value, ModuleType) and value.__name__.startswith("altheory."):
            yield from _sources(vars(value), seen)
