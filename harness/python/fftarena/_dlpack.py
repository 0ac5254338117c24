"""DLPack through ctypes, in both directions."""

import ctypes
from ctypes import POINTER, Structure, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_void_p
from typing import Any

import numpy as np

HOST, CUDA = 1, 2
#: By NumPy's letter for the kind of type.
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5}
CAPSULE_NAME = b"dltensor"


class Tensor(Structure):
    """DLManagedTensor, with its nested structs written out."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("type_code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", ctypes.c_uint64),
        ("manager", c_void_p),
        ("deleter", c_void_p),
    )


_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(POINTER(Tensor), ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)

#: JAX calls the deleter even if it is null. This one needs no interpreter.
_DO_NOTHING = ctypes.cast(ctypes.CDLL(None).getpid, c_void_p)

#: A consumer reads the struct again when it drops its array, at a time that it alone knows. Equal
#: exports share one, so this grows only with the number of different arrays.
_exported: dict[tuple[Any, ...], Tensor] = {}


class Export:
    """Memory that someone else owns, for any library's `from_dlpack`. Strides count elements."""

    def __init__(
        self,
        address: int,
        dtype: str,
        shape: tuple[int, ...],
        strides: tuple[int, ...],
        device: int,
    ) -> None:
        numbers = c_int64 * len(shape)
        kind = np.dtype(dtype)
        tensor = Tensor(
            data=address,
            device_type=device,
            ndim=len(shape),
            type_code=TYPE_CODES[kind.kind],
            bits=8 * kind.itemsize,
            lanes=1,
            shape=numbers(*shape),
            strides=numbers(*strides),
            deleter=_DO_NOTHING,
        )
        self._tensor = _exported.setdefault((address, dtype, shape, strides, device), tensor)

    def __dlpack__(self, **_: object) -> object:
        return _new_capsule(ctypes.addressof(self._tensor), CAPSULE_NAME, None)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._tensor.device_type, 0


def address_of(array: Any) -> int:
    """Of a device array's first element. The array keeps the memory alive."""
    # The caller works on the array's own stream, so there is nothing to synchronise.
    capsule = array.__dlpack__(stream=-1)
    tensor = _capsule_pointer(capsule, CAPSULE_NAME).contents
    return int((tensor.data or 0) + tensor.byte_offset)
