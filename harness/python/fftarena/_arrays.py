"""How each array library sees the harness's memory, and how its results get back there."""

import ctypes
import functools
import importlib
import itertools
import math
import operator
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from fftarena import _dlpack
from fftarena._errors import Unsupported, WrongResult

#: How many values of a result are read as the clock stops, to see whether they change afterwards.
SAMPLE_SIZE = 32


def packed_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(itertools.accumulate(shape[:0:-1], operator.mul, initial=1))[::-1]


@dataclass(frozen=True)
class Place:
    """One of the harness's arrays. Strides count elements."""

    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @staticmethod
    def from_json(facts: dict[str, Any]) -> "Place":
        shape = tuple(facts["shape"])
        strides = tuple(facts["strides"]) or packed_strides(shape)
        return Place(facts["address"], facts["dtype"], shape, strides)

    @property
    def is_contiguous(self) -> bool:
        axes = zip(self.shape, self.strides, packed_strides(self.shape), strict=True)
        return all(length == 1 or stride == packed for length, stride, packed in axes)

    @functools.cached_property
    def sample_indices(self) -> Any:
        """Into the flattened array."""
        return np.linspace(0, math.prod(self.shape) - 1, SAMPLE_SIZE).astype(np.intp)

    def on_host(self) -> Any:
        size = np.dtype(self.dtype).itemsize
        reaches = [(n - 1) * size * s for n, s in zip(self.shape, self.strides, strict=True)]
        leading = -sum(reach for reach in reaches if reach < 0)
        memory = (ctypes.c_char * (size + sum(map(abs, reaches)))).from_address(
            self.address - leading
        )
        return np.ndarray(self.shape, self.dtype, memory, leading, [size * s for s in self.strides])

    def for_torch(self) -> "Place":
        if min(self.strides, default=0) < 0:
            raise Unsupported("PyTorch has no negative strides")
        return self

    def export(self, device: int) -> _dlpack.Export:
        strides = packed_strides(self.shape) if self.is_contiguous else self.strides
        return _dlpack.Export(self.address, self.dtype, self.shape, strides, device)


def not_an_array(result: Any, wanted: str) -> WrongResult:
    found = "None" if result is None else f"a {type(result).__module__}.{type(result).__name__}"
    return WrongResult(f"it returned {found}, and not {wanted}")


class Numpy:
    """It is also the base of the others. On the host, they all deliver through NumPy."""

    array_type: type = np.ndarray

    def prepare(self, threads: int, stream: int) -> None:
        """Before each plan."""

    def view(self, place: Place) -> Any:
        return place.on_host()

    def from_numpy(self, array: Any) -> Any:
        return array

    def wait_for_inputs(self) -> None:
        """For a library that cannot work on the plan's stream."""

    def to_numpy(self, result: Any) -> Any:
        if hasattr(result, "resolve_conj"):
            # PyTorch puts these two off until the values are read.
            result = result.detach().resolve_conj().resolve_neg()
        if not hasattr(result, "__array__") and not hasattr(result, "__array_interface__"):
            raise not_an_array(result, "an array")
        return np.asarray(result)

    def settle(self, result: Any, place: Place) -> tuple[Any, Any]:
        """Inside the clock: has a lazy result computed, and returns it with a sample of it."""
        values = result if type(result) is np.ndarray else self.to_numpy(result)
        sample = values.flat[place.sample_indices] if values.shape == place.shape else None
        return values, sample

    def deliver(self, result: Any, sample: Any, place: Place, view: Any) -> None:
        """Outside the clock, for a result of the right shape and type."""
        output = place.on_host()
        output[...] = result
        if output.flat[place.sample_indices].tobytes() != sample.tobytes():
            raise WrongResult(
                "its result changed after it had returned: it left work to another thread, and did "
                "not wait for it"
            )


class HostTorch(Numpy):
    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")
        self.array_type = self.torch.Tensor

    def prepare(self, threads: int, stream: int) -> None:
        self.torch.set_num_threads(threads)

    def view(self, place: Place) -> Any:
        return self.torch.from_numpy(place.for_torch().on_host())

    def from_numpy(self, array: Any) -> Any:
        return self.torch.from_numpy(array)


class HostJax(Numpy):
    dlpack_device = _dlpack.HOST

    def __init__(self) -> None:
        self.jax = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.array_type = self.jax.Array

    def view(self, place: Place) -> Any:
        if not place.is_contiguous:
            raise Unsupported("JAX has no strided arrays")
        # JAX would copy any other array, and so miss each new input.
        if place.address % 64 != 0:
            raise Unsupported("JAX needs arrays that are aligned to 64 bytes")
        return self.jax.dlpack.from_dlpack(place.export(self.dlpack_device), copy=False)

    def from_numpy(self, array: Any) -> Any:
        platform = "cpu" if self.dlpack_device == _dlpack.HOST else "gpu"
        return self.jax.device_put(array, self.jax.devices(platform)[0])


class OnStream(Numpy):
    """PyTorch and CuPy on CUDA. The copy follows the clock's event on the plan's stream."""

    def __init__(self, name: str) -> None:
        self.module = importlib.import_module(name)
        self.is_torch = name == "torch"
        self.array_type = self.module.Tensor if self.is_torch else self.module.ndarray
        self.stream = 0

    def prepare(self, threads: int, stream: int) -> None:
        self.stream = stream
        # A variant may use both libraries, as with a CuPy kernel on PyTorch's tensors.
        if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
            torch.cuda.set_stream(torch.cuda.ExternalStream(stream))
        elif self.is_torch:
            raise Unsupported("this PyTorch has no CUDA")
        if cupy := sys.modules.get("cupy"):
            cupy.cuda.ExternalStream(stream).use()

    def view(self, place: Place) -> Any:
        place = place.for_torch() if self.is_torch else place
        return self.module.from_dlpack(place.export(_dlpack.CUDA))

    def from_numpy(self, array: Any) -> Any:
        return self.module.from_numpy(array).cuda() if self.is_torch else self.module.asarray(array)

    def settle(self, result: Any, place: Place) -> tuple[Any, Any]:
        if not isinstance(result, self.array_type):
            raise not_an_array(result, f"an array of {self.module.__name__}")
        array: Any = result
        if self.is_torch and not array.is_cuda:
            raise WrongResult("it returned a tensor that is not on the device")
        return array.detach().resolve_conj().resolve_neg() if self.is_torch else array, None

    def deliver(self, result: Any, sample: Any, place: Place, view: Any) -> None:
        # The variant may have made another stream current.
        self.prepare(0, self.stream)
        view[...] = result


class CudaJax(HostJax):
    """JAX has streams of its own, so the host waits for each side in turn, inside the clock."""

    dlpack_device = _dlpack.CUDA

    def __init__(self) -> None:
        super().__init__()
        if self.jax.default_backend() != "gpu":
            raise Unsupported("this JAX has no CUDA")
        self.driver = ctypes.CDLL("libcuda.so.1")
        self.stream = 0

    def call_driver(self, name: str, *arguments: int) -> None:
        if status := getattr(self.driver, name)(*map(ctypes.c_void_p, arguments)):
            raise RuntimeError(f"{name} failed with CUDA's error {status}")

    def prepare(self, threads: int, stream: int) -> None:
        self.stream = stream

    def wait_for_inputs(self) -> None:
        self.call_driver("cuStreamSynchronize", self.stream)

    def settle(self, result: Any, place: Place) -> tuple[Any, Any]:
        array: Any = result
        if not isinstance(result, self.array_type) or array.device.platform != "gpu":
            raise not_an_array(result, "an array of jax on the device")
        return array.block_until_ready(), None

    def deliver(self, result: Any, sample: Any, place: Place, view: Any) -> None:
        source = result.unsafe_buffer_pointer()
        self.call_driver("cuMemcpyDtoDAsync_v2", place.address, source, result.nbytes, self.stream)
        # JAX may reuse the result's memory as soon as it is dropped.
        self.wait_for_inputs()


def library_for(arrays: str, device: str) -> Numpy:
    if device == "cuda":
        return CudaJax() if arrays == "jax" else OnStream(arrays)
    return {"numpy": Numpy, "torch": HostTorch, "jax": HostJax}[arrays]()
