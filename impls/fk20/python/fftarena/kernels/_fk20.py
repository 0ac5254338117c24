"""`fast` for blobs on a device, and `cpu` for blobs on the host."""

import itertools
import json
import math
import operator
import os
from collections.abc import Iterable
from ctypes import byref, c_char_p, c_int, c_int64
from pathlib import Path
from typing import Any, Literal

import numpy as np

from fftarena.kernels._library import CUDA, HOST, Plan, cached, call, struct
from fftarena.kernels._spaces import Space, dtype_name

BLOBS, VERIFY = 3, 4
ELEMENTS, BLOB_BYTES, G2_POINTS = 4096, 131072, 65
CELLS, CELL_BYTES, POINT_BYTES = 128, 2048, 48

Problem = struct(
    backend=c_int,
    operation=c_int,
    **dict.fromkeys(["max_rows", "length", "coefficients", "cell"], c_int64),
    root=c_int,
    reserved=c_int,
    g1_monomial=c_char_p,
    g1_count=c_int64,
    g2_monomial=c_char_p,
    g2_count=c_int64,
)


class Setup(bytes):
    """The monomial points in G1, which are all that proving needs. `g2` has those in G2."""

    g2: bytes

    def __new__(cls, g1: bytes, g2: bytes = b"") -> "Setup":
        setup = super().__new__(cls, g1)
        setup.g2 = g2
        return setup


def joined(points: Iterable[object]) -> bytes:
    return bytes.fromhex("".join(str(point).removeprefix("0x") for point in points))


def read_setup(file: str | os.PathLike[str]) -> Setup:
    """The monomial points of Ethereum's trusted_setup.txt, or of its JSON form."""
    text = Path(file).read_text(encoding="utf-8-sig", errors="replace")
    if text.lstrip().startswith("{"):
        blocks = json.loads(text)
        points = blocks.get("g1_monomial")
        if not isinstance(points, list) or len(points) != ELEMENTS:
            raise ValueError(f"{file} is not a trusted setup with 4096 points in g1_monomial")
        return Setup(joined(points), joined(blocks.get("g2_monomial") or ()))
    words = text.split()
    if words[:2] != [str(ELEMENTS), str(G2_POINTS)] or len(words) != 2 + G2_POINTS + 2 * ELEMENTS:
        raise ValueError(f"{file} is not a trusted setup of 4096 and 65 points, in three blocks")
    return Setup(joined(words[-ELEMENTS:]), joined(words[2 + ELEMENTS : -ELEMENTS]))


def check_setup(setup: bytes) -> None:
    if not isinstance(setup, bytes) or len(setup) != ELEMENTS * POINT_BYTES:
        raise ValueError("setup must be the bytes of 4096 points, as read_setup returns them")


def byte_array(name: str, values: Any, size: int) -> Any:
    """From bytes, an array of uint8, or a list, which may be nested, of bytes `size` long."""
    if isinstance(values, list | tuple):
        rows = [byte_array(f"{name}[{i}]", value, size) for i, value in enumerate(values)]
        for i, row in enumerate(rows):
            if row.ndim == 1 and len(row) != size:
                raise ValueError(f"{name}[{i}] has {len(row)} bytes, and must have {size}")
        return np.stack(rows) if rows else np.empty(0, np.uint8)
    if isinstance(values, bytes | bytearray | memoryview):
        values = np.frombuffer(values, np.uint8)
    if dtype_name(values) != "uint8":
        raise TypeError(f"{name} must be bytes or an array of uint8, not of {dtype_name(values)}")
    return values


def check_shape(name: str, values: Any, *item: int) -> None:
    """Unless the array is flat, its last axes must hold one item. Other orders would be misread."""
    shape = tuple(values.shape)
    if len(shape) > 1 and math.prod(item) not in itertools.accumulate(shape[::-1], operator.mul):
        wanted = ", ".join(map(str, item))
        raise ValueError(f"{name} has shape {shape}, not (n, {wanted}) or flat")


def index_array(cell_indices: Iterable[int]) -> Any:
    indices = [operator.index(index) for index in cell_indices]
    for i, index in enumerate(indices):
        if not 0 <= index < CELLS:
            raise ValueError(f"cell_indices[{i}] is {index}, and must be from 0 to 127")
    return np.array(indices, np.uint64)


def prove(function: str, values: Any, size: int, setup: bytes, *arguments: int) -> tuple[Any, Any]:
    """Calls a function of the plan for blobs, on rows of `size` bytes."""
    check_setup(setup)
    space = Space.of(values)
    with space.current():
        data = space.dense(values, "uint8").reshape(-1)
        count, rest = divmod(len(data), size)
        if rest:
            raise ValueError(f"{len(data)} bytes are not a whole number of blobs of {size}")
        # The tables take long to make, so one plan serves many counts.
        rows = 1 << max(count - 1, 7).bit_length()
        problem = Problem(
            backend=space.backend,
            operation=BLOBS,
            max_rows=rows,
            g1_monomial=setup,
            g1_count=ELEMENTS,
        )
        plan = cached(("fk20", space, rows, setup), lambda: Plan("fk20", problem))
        out = space.empty((count, CELLS * (CELL_BYTES + POINT_BYTES)), "uint8")
    call(function, plan, count, *arguments, space.address(data), space.address(out), space.stream)
    # On a GPU, this is where an element at or above r is reported.
    call("plan_wait", plan, space.stream)
    out = space.result(out)
    return (
        out[:, : CELLS * CELL_BYTES].reshape(count, CELLS, CELL_BYTES),
        out[:, CELLS * CELL_BYTES :].reshape(count, CELLS, POINT_BYTES),
    )


def cells_and_proofs(blobs: Any, setup: bytes) -> tuple[Any, Any]:
    """EIP-7594's cells and proofs, as arrays of bytes of shape (n, 128, 2048) and (n, 128, 48).

    `blobs` is bytes, a list of them or an array of uint8, with n blobs. `setup` is what
    `read_setup` returns.
    """
    values = byte_array("blobs", blobs, BLOB_BYTES)
    check_shape("blobs", values, BLOB_BYTES)
    return prove("fk20_execute", values, BLOB_BYTES, setup)


def recover_cells_and_proofs(
    cell_indices: Iterable[int], cells: Any, setup: bytes
) -> tuple[Any, Any]:
    """What `cells_and_proofs` gives, from 64 or more cells of each blob.

    `cells` has the cells with these indices, which strictly ascend, for one blob after the other:
    an array or a list of shape (n, len(cell_indices), 2048), in which n may be left out, or bytes.
    """
    indices = index_array(cell_indices)
    if not CELLS // 2 <= len(indices) <= CELLS:
        raise ValueError(f"there are {len(indices)} cell indices, and recovery takes 64 to 128")
    values = byte_array("cells", cells, CELL_BYTES)
    check_shape("cells", values, len(indices), CELL_BYTES)
    size = len(indices) * CELL_BYTES
    return prove("fk20_recover", values, size, setup, len(indices), indices.ctypes.data)


def verify_cells(
    commitments: Any,
    cell_indices: Iterable[int],
    cells: Any,
    proofs: Any,
    setup: Setup,
    *,
    device: Literal["host", "cuda"] = "host",
) -> bool:
    """Whether every cell agrees with its commitment and its proof. Malformed data raise ValueError.

    The four lists have an entry for each cell, and are on the host whichever device computes.
    """
    check_setup(setup)
    if len(getattr(setup, "g2", b"")) != G2_POINTS * 2 * POINT_BYTES:
        raise ValueError("setup must have 65 points in G2, as read_setup returns them")
    if device not in ("host", "cuda"):
        raise ValueError(f"device is {device!r}, not 'host' or 'cuda'")
    indices = index_array(cell_indices)

    def entries(name: str, values: Any, size: int) -> Any:
        array = byte_array(name, values, size)
        check_shape(name, array, size)
        space = Space.of(array)
        if space.device is not None:
            raise ValueError(f"{name} must be on the host; device='cuda' chooses the GPU")
        array = space.dense(array, "uint8")
        if array.size != len(indices) * size:
            raise ValueError(f"{name} has {array.size} bytes, not {len(indices)} entries of {size}")
        return array

    arrays = [
        entries("commitments", commitments, POINT_BYTES),
        indices,
        entries("cells", cells, CELL_BYTES),
        entries("proofs", proofs, POINT_BYTES),
    ]
    rows = 1 << max(len(indices) - 1, 1023).bit_length()
    problem = Problem(
        backend=HOST if device == "host" else CUDA,
        operation=VERIFY,
        max_rows=rows,
        g1_monomial=setup,
        g1_count=ELEMENTS,
        g2_monomial=setup.g2,
        g2_count=G2_POINTS,
    )
    plan = cached(("fk20 verify", device, rows, setup, setup.g2), lambda: Plan("fk20", problem))
    is_valid = c_int()
    addresses = (array.ctypes.data for array in arrays)
    call("fk20_verify", plan, len(indices), *addresses, byref(is_valid), None)
    return bool(is_valid.value)
