"""How kernels are compiled.

They allocate nothing, and so do without reference counts, which would cost more than a small clique.
"""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import is_jitted

from pgmstudio.inference import layout

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def _compiler(**options: object) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        return cast(
            Function, numba.njit(no_cpython_wrapper=True, no_rewrites=True, **options, **_OPTIONS)(function)
        )

    return decorate


#: For a function that only compiled code calls.
kernel = _compiler()
#: For a kernel whose sums may be taken in any order.
vectorised = _compiler(fastmath={"reassoc", "contract"})
#: For a kernel that calls others. Each level of real calls would compile all below it once more.
inlined = _compiler(inline="always")

#: numba compiles a kernel anew for each constant that it is called with, unless that is wrapped in these.
any_int = cast(type[int], np.int64)
any_bool = cast(type[bool], np.bool_)


def _sources(function: Callable[..., object], found: set[str]) -> set[str]:
    """Adds the function's file, and those of all the kernels that it can reach."""
    if (source := inspect.getfile(function)) not in found:
        found.add(source)
        for other in filter(is_jitted, function.__globals__.values()):
            _sources(other.py_func, found)
    return found


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own, but that loading a kernel does not first import all that compiling one needs.

    That takes in scipy's linear algebra, and most of the time and a quarter of the memory of a first query.
    Code that allocates would need some of it, but kernels do not.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        # A full disk costs only the next start's time.
        with suppress(OSError):
            self._save_overload(sig, data)


def signature_of(arguments: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(map(numba.typeof, arguments))


def is_cached(compiled: Any, signature: tuple[object, ...]) -> bool:
    """Whether an `entry` can be read from the disk, for arguments of these types."""
    if isinstance(cache := compiled._cache, _Cache):
        with suppress(OSError):
            key = cache._index_key(signature, compiled.targetctx.codegen())
            return key in cache._cache_file._load_index()
    return False


def entry(function: Function) -> Function:
    """For a function that Python calls. It releases the GIL, and is cached on disk with its kernels."""
    # numba notices changes only to the function's own file, so the cache's name stands for the others.
    sources = _sources(function, {inspect.getfile(layout)})
    checksum = zlib.crc32(b"".join(Path(source).read_bytes() for source in sorted(sources)))
    function.__qualname__ += f"_{checksum:08x}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # With no folder to write to, it is compiled afresh at each start.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return cast(Function, compiled)
