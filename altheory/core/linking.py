"""Numba's compiler, made to optimise each engine once, as a whole.

Left alone, Numba makes machine code of each function by itself, and again inside each of its callers. Here a callee
is only translated to LLVM's language. It then becomes a private part of the function that Python calls.
"""

import functools
import gc
from collections.abc import Callable, Mapping
from typing import Any

from llvmlite.binding import parse_assembly
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """The code of one function. That of a callee is never finalised, and so never made into machine code."""

    def __init__(self, name: str, attribute: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.enable_object_caching()
        self.attribute = attribute
        self.modules: list[Any] = []
        self.needed: dict[Any, None] = {}  # a set that keeps its order

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add(self.attribute)
        self.modules.append(parse_assembly(str(module)))

    def add_linking_library(self, library: Any) -> None:
        self.needed |= {library: None} | (library.needed if isinstance(library, _Library) else {})

    def finalize(self) -> None:
        for module in self.modules:
            self.add_llvm_module(module)
        public = list(self.get_defined_functions())
        for library in self.needed:
            if isinstance(library, _Library):
                for module in library.modules:
                    public[0].module.link_in(module, preserve=True)
            else:
                super().add_linking_library(library)
        names = {function.name for function in public}
        for function in self.get_defined_functions():
            if function.name not in names:
                function.linkage = "internal"
        super().finalize()


class WholeProgram(Compiler):  # type: ignore[misc]
    """LLVM is given the function with this ``attribute``. Numba's runtime, which counts references, is turned off."""

    def __init__(self, attribute: str, *arguments: Any) -> None:
        self.attribute = attribute
        *_, flags, _ = arguments
        flags.nrt = False
        super().__init__(*arguments)

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Library(function.__qualname__, self.attribute)
        # Compiling makes many objects and keeps most, so looking for garbage among them is wasted.
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_enabled:
                gc.enable()


def allow_calls(name: object, function: Callable[..., Any], attribute: str, options: Mapping[str, Any]) -> None:
    """Let compiled code call ``name``, with every argument given by position, to run ``function``."""

    @functools.cache
    def translated(given: tuple[Any, ...]) -> Any:
        flags = Flags()
        cpu_target.options.parse_as_flags(flags, {**options, "nopython": True, "no_cpython_wrapper": True})
        flags.no_compile = True
        contexts = cpu_target.typing_context, cpu_target.target_context
        return WholeProgram(attribute, *contexts, None, given, None, flags, {}).compile_extra(function)

    @infer_global(name)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, given: tuple[Any, ...], named: Mapping[str, Any]) -> Any:
            """A constant is typed as any value of its kind, so that the function is not translated anew for each."""
            return None if named else translated(tuple(map(types.unliteral, given))).signature

    @lower_builtin(name, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = translated(signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, values)
