"""The one way to have numba compile a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

F = TypeVar("F", bound=Callable[..., Any])
# For a function that makes no array. It is spared the atomic counting of references to its own.
BARE = {"nogil": True, "_nrt": False}
# For such a function that only other kernels call. It needs no code to unpack Python's objects.
INNER = BARE | {"no_cpython_wrapper": True}
# To start a count that is passed to another kernel. From a plain 0, that one is compiled twice.
ZERO = cast(int, np.int64(0))


def kernel(**options: Any) -> Callable[[F], F]:
    """Return a decorator that compiles a function with numba.

    The code is cached on disk if numba finds a place to write; else each process compiles it.
    """

    # The wrapper for callers in C would only take time to compile.
    options["no_cfunc_wrapper"] = True

    def compiled(function: F) -> F:
        try:
            return cast(F, njit(cache=True, **options)(function))
        except RuntimeError:
            return cast(F, njit(**options)(function))

    return compiled
