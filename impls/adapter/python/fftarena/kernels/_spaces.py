"""Where a call's arrays are, and how to make more of their kind."""

import contextlib
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from fftarena import _dlpack
from fftarena.kernels._library import CUDA, HOST


def dtype_name(array: Any) -> str:
    dtype = array.dtype if hasattr(array, "dtype") else np.asarray(array).dtype
    return dtype.name if isinstance(dtype, np.dtype) else str(dtype).removeprefix("torch.")


def working_types(*arrays: Any) -> tuple[str, str]:
    """The real and the complex type. As in NumPy, they are single only if all arrays are."""
    single = ("float16", "bfloat16", "float32", "complex32", "complex64")
    if all(dtype_name(array) in single for array in arrays):
        return "float32", "complex64"
    return "float64", "complex128"


@dataclass(frozen=True)
class Space:
    """An array library, and on CUDA a device and a stream. A plan serves one space."""

    #: "numpy", "torch" or "cupy".
    library: str
    device: int | None = None
    stream: int = 0

    @staticmethod
    def of(array: Any, *others: Any) -> "Space":
        space = Space("numpy")
        torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
        if torch and isinstance(array, torch.Tensor):
            space = Space("torch")
            if array.is_cuda:
                stream = torch.cuda.current_stream(array.device)
                space = Space("torch", array.device.index, stream.cuda_stream)
        elif cupy and isinstance(array, cupy.ndarray):
            with array.device:
                space = Space("cupy", array.device.id, cupy.cuda.get_current_stream().ptr)
        elif hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _dlpack.CUDA:
            raise TypeError("on a GPU, pass PyTorch's or CuPy's arrays; their from_dlpack converts")
        if any(Space.of(other).device != space.device for other in others):
            raise ValueError("the arrays must all be on the same device, or all on the host")
        return space

    @property
    def backend(self) -> int:
        return HOST if self.device is None else CUDA

    @property
    def module(self) -> Any:
        """On the host, all work is done on NumPy's arrays."""
        return np if self.device is None else sys.modules[self.library]

    def current(self) -> Any:
        """A context in which the device is current."""
        if self.device is None:
            return contextlib.nullcontext()
        cuda = self.module.cuda
        return (cuda.device if self.library == "torch" else cuda.Device)(self.device)

    def dense(self, array: Any, dtype: str) -> Any:
        """Contiguous and of that type. It is a copy only if it must be."""
        if "complex" in dtype_name(array) and "complex" not in dtype:
            raise TypeError(f"a real array is needed, not one of {dtype_name(array)}")
        if getattr(array, "requires_grad", False):
            raise ValueError("these kernels have no gradients; pass tensor.detach()")
        if hasattr(array, "resolve_conj"):
            array = array.resolve_conj().resolve_neg()
        if self.device is None:
            return np.require(np.asarray(array), dtype, ["C_CONTIGUOUS", "ALIGNED"])
        if self.library == "torch":
            return self.module.as_tensor(array).to(getattr(self.module, dtype)).contiguous()
        return self.module.ascontiguousarray(self.module.asarray(array), dtype)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        if self.device is not None and self.library == "torch":
            return self.module.empty(shape, dtype=getattr(self.module, dtype), device=self.device)
        return self.module.empty(shape, dtype)

    def address(self, array: Any) -> int:
        if self.device is None:
            return int(array.ctypes.data)
        with self.current():
            return _dlpack.address_of(array)

    def result(self, array: Any) -> Any:
        """As the caller's kind of array."""
        is_converted = self.device is None and self.library == "torch"
        return sys.modules["torch"].from_numpy(array) if is_converted else array
