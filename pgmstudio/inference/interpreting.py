"""Small problems need not wait for the compiler on the very first start.

Compiling a kernel takes seconds, in which Python can run the same source many times over on a small problem.
So a kernel that is not in the cache yet is interpreted at first, and compiled once there is time or need.
"""

from collections.abc import Callable
from functools import cache
from threading import Lock
from types import FunctionType
from typing import Any, Generic, TypeVar, cast

import numpy as np

Result = TypeVar("Result")

# Enough for a first answer. More calls than this promise many more.
_MOST_INTERPRETED = 4

_compiling = Lock()
#: The kernels that have only been interpreted so far, each with the types of its arguments.
uncompiled: dict["Prompt[Any]", tuple[object, ...]] = {}


class Prompt(Generic[Result]):
    """An `entry` whose first argument says whether the problem is small enough to interpret.

    The others must have the same types in every call, down to arrays' being contiguous. Only the first calls
    look at them, because for a small tree that takes about as long as the kernel.
    """

    def __init__(self, kernel: Callable[..., Result]) -> None:
        self._kernel: Any = kernel
        self._compiled: Callable[..., Result] | None = None
        self._calls = 0

    def __call__(self, small: bool, *arguments: object) -> Result:
        if self._compiled:
            return self._compiled(*arguments)
        from pgmstudio.inference.jit import is_cached, signature_of

        signature = signature_of(arguments)
        self._calls += 1
        spared = small and (self._calls <= _MOST_INTERPRETED or _compiling.locked())
        if not spared or is_cached(self._kernel, signature):
            return self.compile(signature)(*arguments)
        uncompiled[self] = signature
        with np.errstate(all="ignore"):
            return cast(Result, _interpreted(self._kernel)(*map(_with_attributes, arguments)))

    def compile(self, signature: tuple[object, ...]) -> Callable[..., Result]:
        with _compiling:
            compiled: Callable[..., Result] = self._kernel.compile(signature)
        self._compiled = compiled
        uncompiled.pop(self, None)
        return compiled

    def load_twin(self, twin: Any) -> None:
        """Read from the cache, if it is there, an `entry` that takes the same arguments."""
        from pgmstudio.inference.jit import is_cached

        for signature in self._kernel.signatures:
            if is_cached(twin, signature):
                twin.compile(signature)


def compile_pending() -> None:
    """The latest first, as queries come after trees and are needed far more often."""
    for prompt, signature in reversed(uncompiled.copy().items()):
        prompt.compile(signature)


@cache
def _interpreted(kernel: Any) -> FunctionType:
    """The kernel's Python function, which calls those of other kernels in place of their compiled forms."""
    source = kernel.py_func
    names = dict(source.__globals__)
    for name in names.keys() & source.__code__.co_names:
        if hasattr(names[name], "py_func"):
            names[name] = _interpreted(names[name])
    return FunctionType(source.__code__, names, closure=source.__closure__)


def _with_attributes(argument: Any) -> Any:
    """Kernels take the fields of a record as attributes, which numpy allows only in its own kind of array."""
    if isinstance(argument, tuple):
        return argument._make(map(_with_attributes, argument))  # type: ignore[attr-defined]
    if isinstance(argument, np.ndarray) and argument.dtype.names:
        return argument.view(np.dtype((np.record, argument.dtype)))
    return argument
