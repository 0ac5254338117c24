"""The kernel library's C interface through ctypes: calls, structs and plans."""

import ctypes
import functools
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from ctypes import byref, c_int, c_size_t, c_void_p
from typing import Any, TypeVar

from fftarena._errors import Unsupported
from fftarena._installation import ROOT, package_folders

HOST, CUDA = 1, 2
PRECISIONS = {"float32": 1, "complex64": 1, "float64": 2, "complex128": 2}
#: By fftarena_status.
ERRORS = {1: ValueError, 2: Unsupported, 3: MemoryError}
MAX_CACHED_PLANS = 16
OMP_PAUSE_SOFT = 1

Made = TypeVar("Made")


def struct(**fields: Any) -> Callable[..., Any]:
    """A struct of the interface, from its fields after `struct_size`. It may omit the last ones."""
    layout = type(
        "Struct", (ctypes.Structure,), {"_fields_": [("struct_size", c_size_t), *fields.items()]}
    )
    return functools.partial(layout, struct_size=ctypes.sizeof(layout))


Options = struct(threads=c_int, tune=c_int)


@functools.cache
def library() -> ctypes.CDLL:
    # That is how the library finds cuFFT among this Python's packages.
    os.environ["FFTARENA_PACKAGES"] = package_folders()
    loaded = ctypes.CDLL(str(ROOT / "lib/libfftarena_kernels.so"))
    # A forked child would wait for ever for its parent's OpenMP threads, so they end before a fork.
    os.register_at_fork(before=lambda: loaded.omp_pause_resource_all(OMP_PAUSE_SOFT))
    return loaded


def argument(value: Any) -> Any:
    """A struct goes by its address, and a plain integer as a pointer or a 64-bit number."""
    if isinstance(value, ctypes.Structure):
        return byref(value)
    return c_void_p(value) if isinstance(value, int) else value


def call(name: str, *arguments: Any) -> None:
    if status := getattr(library(), f"fftarena_{name}")(*map(argument, arguments)):
        last_error = library().fftarena_last_error
        last_error.restype = ctypes.c_char_p
        raise ERRORS.get(status, RuntimeError)(last_error().decode(errors="replace"))


class Plan:
    """It passes as the handle, and is destroyed with its last reference."""

    def __init__(self, suite: str, problem: Any, tuning: Any = None, *, tune: bool = False) -> None:
        self._as_parameter_ = handle = c_void_p()
        call(f"{suite}_plan", problem, Options(tune=tune), tuning, byref(handle))
        weakref.finalize(self, library().fftarena_plan_destroy, handle)


_cache: dict[Hashable, Any] = {}
_cache_lock = threading.Lock()


def cached(key: Hashable, make: Callable[[], Made]) -> Made:
    """Keeps the most recently used. Each thread has its own, since a plan has state."""
    key = (threading.get_ident(), key)
    with _cache_lock:
        made: Made | None = _cache.pop(key, None)
    if made is None:
        made = make()
    with _cache_lock:
        _cache[key] = made
        if len(_cache) > MAX_CACHED_PLANS:
            del _cache[next(iter(_cache))]
    return made


def clear_plans() -> None:
    """Frees the cached plans and their memory."""
    with _cache_lock:
        _cache.clear()
