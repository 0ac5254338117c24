"""`fast` for blobs on a device, and `cpu` for blobs on the host."""

import json
import os
from ctypes import c_char_p, c_int, c_int64
from pathlib import Path
from typing import Any

import numpy as np

from fftarena.kernels._library import Plan, cached, call, struct
from fftarena.kernels._spaces import Space, dtype_name

BLOBS = 3
ELEMENTS, BLOB_BYTES = 4096, 131072
CELLS, CELL_BYTES, POINT_BYTES = 128, 2048, 48

Problem = struct(
    backend=c_int,
    operation=c_int,
    **dict.fromkeys(["max_rows", "length", "coefficients", "cell"], c_int64),
    root=c_int,
    reserved=c_int,
    g1_monomial=c_char_p,
    g1_count=c_int64,
)


def read_setup(file: str | os.PathLike[str]) -> bytes:
    """The monomial points in G1, from Ethereum's trusted_setup.txt or its JSON form."""
    text = Path(file).read_text(encoding="utf-8-sig", errors="replace")
    if text.lstrip().startswith("{"):
        points = json.loads(text).get("g1_monomial")
        if not isinstance(points, list) or len(points) != ELEMENTS:
            raise ValueError(f"{file} is not a trusted setup with 4096 points in g1_monomial")
        return bytes.fromhex("".join(str(point).removeprefix("0x") for point in points))
    words = text.split()
    if words[:2] != [str(ELEMENTS), "65"] or len(words) != 2 + 65 + 2 * ELEMENTS:
        raise ValueError(f"{file} is not a trusted setup of 4096 and 65 points, in three blocks")
    return bytes.fromhex("".join(words[-ELEMENTS:]))


def cells_and_proofs(blobs: Any, setup: bytes) -> tuple[Any, Any]:
    """EIP-7594's cells and proofs, as arrays of bytes of shape (n, 128, 2048) and (n, 128, 48).

    `blobs` is bytes or an array of uint8, with n blobs. `setup` is what `read_setup` returns.
    """
    if isinstance(blobs, bytes | bytearray | memoryview):
        blobs = np.frombuffer(blobs, np.uint8)
    if dtype_name(blobs) != "uint8":
        raise TypeError(f"blobs must be bytes or an array of uint8, not of {dtype_name(blobs)}")
    if not isinstance(setup, bytes) or len(setup) != ELEMENTS * POINT_BYTES:
        raise ValueError("setup must be the bytes of 4096 points, as read_setup returns them")
    space = Space.of(blobs)
    with space.current():
        data = space.dense(blobs, "uint8").reshape(-1)
        count, rest = divmod(len(data), BLOB_BYTES)
        if rest:
            raise ValueError(f"{len(data)} bytes are not a whole number of blobs of {BLOB_BYTES}")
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
    call("fk20_execute", plan, count, space.address(data), space.address(out), space.stream)
    # On a GPU, this is where an element at or above r is reported.
    call("plan_wait", plan, space.stream)
    out = space.result(out)
    return (
        out[:, : CELLS * CELL_BYTES].reshape(count, CELLS, CELL_BYTES),
        out[:, CELLS * CELL_BYTES :].reshape(count, CELLS, POINT_BYTES),
    )
