"""A thin wrapper of the kernel library's C interface, and the places that its tests run in."""

import contextlib
import ctypes
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_void_p

import numpy as np

INVALID_ARGUMENT, UNSUPPORTED, OUT_OF_MEMORY, FAILED = range(1, 5)
HOST, CUDA = 1, 2
F32, F64 = 1, 2
Allocate = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_size_t)
Release = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)


def sized_struct(**fields):
    """A struct of the interface, from its fields after `struct_size`, which it sets itself."""

    class Struct(ctypes.Structure):
        _fields_ = (("struct_size", c_size_t), *fields.items())

        def __init__(self, **values):
            assert set(values) <= {"struct_size", *fields}
            super().__init__(**{"struct_size": ctypes.sizeof(Struct), **values})

    return Struct


Options = sized_struct(
    threads=c_int,
    tune=c_int,
    external_workspace=c_int,
    reserved=c_int,
    allocate=Allocate,
    release=Release,
    allocator=c_void_p,
)


class Value(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_double))


class KernelError(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def as_argument(value):
    """A struct goes by its address, and a plain integer as a pointer or a size."""
    if isinstance(value, ctypes.Structure):
        return byref(value)
    return c_void_p(value) if isinstance(value, int) else value


class Library:
    def __init__(self, file):
        self.raw = ctypes.CDLL(str(file))
        self.raw.fftarena_last_error.restype = c_char_p

    def __call__(self, name, *arguments):
        status = getattr(self.raw, f"fftarena_{name}")(*map(as_argument, arguments))
        if status != 0:
            raise KernelError(status, self.raw.fftarena_last_error().decode())

    def size(self, name, *arguments):
        """For the functions whose last argument is `size_t* bytes`."""
        size = c_size_t()
        self(name, *arguments, byref(size))
        return size.value

    @contextlib.contextmanager
    def plan(self, suite, *arguments):
        plan = c_void_p()
        self(f"{suite}_plan", *arguments, byref(plan))
        try:
            yield plan
        finally:
            self.raw.fftarena_plan_destroy(plan)

    def values(self, query, plan):
        values, count = POINTER(Value)(), c_size_t()
        self(f"plan_{query}", plan, byref(values), byref(count))
        return {value.name.decode(): value.value for value in values[: count.value]}


class Array:
    """A copy of a NumPy array in a place's memory, aligned to 256 bytes. It passes as a pointer."""

    def __init__(self, place, values, address):
        self.place = place
        self.shape, self.dtype = values.shape, values.dtype
        self.address = address
        self._as_parameter_ = c_void_p(address)
        self.set(values)

    def set(self, values):
        values = np.ascontiguousarray(values, self.dtype)
        assert values.size == np.prod(self.shape)
        self.place.copy(self.address, values.ctypes.data, values.nbytes)

    def get(self):
        values = np.empty(self.shape, self.dtype)
        self.place.copy(values.ctypes.data, self.address, values.nbytes)
        return values


class Place:
    """The host, or the emulated device, whose memory is the host's. Memory lasts until `close`."""

    def __init__(self, name, root):
        self.name = name
        self.backend = HOST if name == "host" else CUDA
        file = "libemulated_kernels.so" if name == "emulated" else "libfftarena_kernels.so"
        self.library = Library(root / "lib" / file)
        self._held = []

    def put(self, values, allocate=None):
        values = np.asarray(values)
        return Array(self, values, (allocate or self.allocate)(values.nbytes))

    def allocate_ordinary(self, size):
        self._held.append(memory := np.empty(size + 256, np.uint8))
        return memory.ctypes.data + -memory.ctypes.data % 256

    allocate = allocate_pinned = allocate_ordinary

    def copy(self, to, source, size):
        ctypes.memmove(to, source, size)

    def new_stream(self):
        return None

    def close(self):
        self._held.clear()


class Gpu(Place):
    """Through CUDA's driver, so the tests need no Python package for it."""

    def __init__(self, name, root):
        super().__init__(name, root)
        self._driver = ctypes.CDLL("libcuda.so.1")
        self._context = c_void_p()
        self._cleanup = contextlib.ExitStack()
        assert self._driver.cuInit(0) == 0
        assert self._driver.cuDevicePrimaryCtxRetain(byref(self._context), 0) == 0
        self._copies = self.new_stream()

    def cu(self, name, *arguments):
        assert self._driver.cuCtxSetCurrent(self._context) == 0
        status = getattr(self._driver, f"cu{name}")(*map(as_argument, arguments))
        assert status == 0, f"cu{name} gave {status}"

    def _make(self, make, destroy, *arguments):
        made = c_void_p()
        self.cu(make, byref(made), *arguments)
        self._cleanup.callback(self.cu, destroy, made)
        return made.value

    def allocate(self, size):
        return self._make("MemAlloc_v2", "MemFree_v2", max(size, 1))

    def allocate_pinned(self, size):
        return self._make("MemHostAlloc", "MemFreeHost", max(size, 1), 0)

    def copy(self, to, source, size):
        if size > 0:
            self.cu("MemcpyAsync", to, source, size, self._copies)
            self.cu("StreamSynchronize", self._copies)

    def new_stream(self):
        """One that does not wait for the default stream."""
        return self._make("StreamCreate", "StreamDestroy_v2", 1)

    def capture(self, work):
        """The graph of `work(stream)`. In this mode, CUDA refuses any allocation or wait."""
        stream, graph = self.new_stream(), c_void_p()
        self.cu("StreamBeginCapture_v2", stream, 0)
        try:
            work(stream)
        finally:
            self.cu("StreamEndCapture", stream, byref(graph))
            self._cleanup.callback(self.cu, "GraphDestroy", graph)
        return self._make("GraphInstantiateWithFlags", "GraphExecDestroy", graph, 0)

    def close(self):
        self._cleanup.close()
        super().close()
