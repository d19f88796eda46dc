"""What a task's trials are stored under: its values, the source files that it could run, and installed versions.

Whatever cannot be read makes a key unique, so that doubt costs time and never a stale trial.
"""

import hashlib
import inspect
import marshal
import pickle
import sys
import threading
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

from numba.extending import is_jitted

from altheory.core.patches import patches
from altheory.running import installation
from altheory.running.tasks import Key, Task
from altheory.running.user_files import is_users, searched_folders, source_of

# Code that names these may reach anything in its module.
_DYNAMIC = {"globals", "eval", "exec", "modules", "__subclasses__"}
_PLAIN = {type(None), bool, int, float, str, bytes, tuple, list, dict}
_STATELESS = (GetSetDescriptorType, MemberDescriptorType, type(threading.Lock()), type(threading.RLock()))


class Description(pickle.Pickler):
    """A digest of values, the same in every process. A function stands for its name and the values that it names.

    ``modules`` are the modules whose functions and classes it met.
    """

    def __init__(self, value: object) -> None:
        self._hash = hashlib.sha256()
        super().__init__(SimpleNamespace(write=self._hash.update), protocol=4)
        self.fast = True  # whether equal values are also shared can differ between processes
        self.modules: set[str] = set()
        self.is_dynamic = self.calls_numba = False
        self._compiled: set[str] = set()
        self._met: dict[int, tuple[int, object]] = {}
        try:
            self.dump(value)
        except Exception:
            self._hash.update(uuid.uuid4().bytes)
        self.digest = self._hash.hexdigest()

    @property
    def users_modules(self) -> set[str]:
        return set(filter(is_users, self.modules))

    @property
    def outside_modules(self) -> frozenset[str]:
        """A user's modules, and installed packages other than those that every trial runs on."""
        installed = {name.partition(".")[0] for name in (self.modules | self._compiled) - self.users_modules}
        return frozenset(self.users_modules | (installed - sys.stdlib_module_names - installation.essentials().keys()))

    def persistent_id(self, value: Any) -> object:
        if type(value) in _PLAIN:
            return None
        if isinstance(value, set | frozenset):
            return sorted(value, key=lambda member: Description(member).digest)
        if isinstance(value, type | FunctionType | ModuleType):
            return self._code(value)
        if isinstance(value, property | cached_property):
            return [getattr(value, part, None) for part in ("fget", "fset", "func")]
        if isinstance(value, _STATELESS):
            return type(value).__name__
        if callable(value) and isinstance(home := getattr(value, "__module__", None), str):
            self._compiled.add(home)  # a function of an extension module is pickled by its name
        self.calls_numba |= callable(value) and is_jitted(value)
        # Static methods, and compiled or cached functions.
        return (value.__wrapped__,) if inspect.getattr_static(value, "__wrapped__", None) else None

    def _code(self, value: Any) -> object:
        if id(value) in self._met:
            return self._met[id(value)][0]
        self._met[id(value)] = len(self._met), value
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        self.modules.add(module)
        name = module, getattr(value, "__qualname__", "")
        if isinstance(value, FunctionType) and (is_users(module) or "<" in value.__qualname__):
            return name, *self._function(value, module)
        if not is_users(module):
            return name
        return name, getattr(value, "__bases__", ()), _own_names(vars(value))

    def _function(self, function: FunctionType, module: str) -> Iterator[object]:
        code, scope = function.__code__, function.__globals__
        if not is_users(module) or source_of(module) is not None:
            yield code.co_firstlineno
        else:
            try:
                yield inspect.getsource(code)  # a notebook keeps its cells
            except OSError:
                yield marshal.dumps(code, 2)
        yield function.__defaults__, function.__kwdefaults__, vars(function)
        yield [cell.cell_contents for cell in function.__closure__ or ()]
        if is_users(scope.get("__name__", "")):
            names = set(_names(code))
            self.is_dynamic |= bool(names & _DYNAMIC)
            yield _own_names(scope if names & _DYNAMIC else {name: scope[name] for name in names & scope.keys()})


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()


def _own_names(names: Mapping[str, object]) -> list[tuple[str, object]]:
    """Less what Python adds: data under a dunder name, and the caches of abstract classes and named tuples."""
    return [
        (name, value)
        for name, value in sorted(names.items())
        if (isinstance(value, FunctionType) or not name.startswith(("__", "_abc_", "@")))
        and not name.startswith("__annotate")
        and type(value).__name__ != "_tuplegetter"
    ]


def key_of(task: Task, *, stored: bool = True) -> Key:
    """Within one run the code stays as it is, so a key that is not ``stored`` leaves it out."""
    identity, grid = task.identity()
    # Trials under a patch are never taken for any others.
    description = Description((identity, uuid.uuid4().bytes) if patches() else identity)
    digest = _with_code(description) if stored else description.digest
    return replace(grid, digest=digest, users_code=description.outside_modules)


def _with_code(description: Description) -> str:
    """The description, with the code behind it. Code that is not ours may import anything, so all of that counts."""
    code: list[object] = [description.digest, installation.essentials()]
    ours = {name for name in description.modules if name.startswith("altheory.")}
    packages = sorted({sys.modules[name].__package__ or name for name in ours})
    code += [installation.package_digest(name) for name in packages]
    tops = {name.partition(".")[0] for name in description.modules - ours} - sys.stdlib_module_names
    if tops - installation.essentials().keys() or "altheory.adapters" in packages:
        code.append(installation.distributions())
    if users := description.users_modules:
        code += [
            [source_of(name) for name in sorted(users)],
            sorted(each.files for each in searched_folders() if each.files),
        ]
    return Description(code).digest
