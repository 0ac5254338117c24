"""`fused` for arrays on a device, and `decomposed` for arrays in host memory."""

import math
import operator
from collections.abc import Sequence
from ctypes import POINTER, c_int, c_int64
from typing import Any, Literal

from fftarena.kernels._library import CUDA, PRECISIONS, Plan, cached, call, struct
from fftarena.kernels._spaces import Space, dtype_name, working_types

Norm = Literal["backward", "ortho", "forward"] | None

DEVICE_MEMORY, PAGEABLE_MEMORY = 0, 2
MAX_RANK = 3

Problem = struct(
    **dict.fromkeys(["backend", "precision", "sign", "real", "in_place", "location"], c_int),
    dimensions=c_int,
    rank=c_int,
    shape=POINTER(c_int64),
)


def transform_last_axes(space: Space, x: Any, rank: int, sign: int, out: Any) -> Any:
    """`x` is dense. So is `out`, which may be x or None."""
    shape, dtype = tuple(x.shape), dtype_name(x)
    out = space.empty(shape, dtype) if out is None else out
    source, target = space.address(x), space.address(out)

    def make() -> Plan:
        problem = Problem(
            backend=CUDA,
            precision=PRECISIONS[dtype],
            sign=sign,
            in_place=source == target,
            location=PAGEABLE_MEMORY if space.device is None else DEVICE_MEMORY,
            dimensions=len(shape),
            rank=rank,
            shape=(c_int64 * len(shape))(*shape),
        )
        return Plan("fft", problem, tune=space.device is not None)

    plan = cached(("fft", space, shape, dtype, rank, sign, source == target), make)
    call("fft_execute", plan, source, target, space.stream)
    if space.device is None:
        call("plan_wait", plan, space.stream)
    return out


def read_axes(axes: Sequence[int] | None, dimensions: int) -> list[int]:
    chosen = list(range(dimensions) if axes is None else map(operator.index, axes))
    if any(not -dimensions <= axis < dimensions for axis in chosen):
        raise ValueError(f"axes is {axes}, and the array has {dimensions} dimensions")
    chosen = sorted(axis % dimensions for axis in chosen)
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"axes must name at least one axis, and none twice; it is {axes}")
    return chosen


def transform(x: Any, axes: Sequence[int] | None, norm: Norm, out: Any, sign: int) -> Any:
    powers = {None: sign > 0, "backward": sign > 0, "ortho": 0.5, "forward": sign < 0}
    if norm not in powers:
        raise ValueError(f"norm is {norm!r}, and must be backward, ortho or forward")
    space = Space.of(x) if out is None else Space.of(x, out)
    dtype = working_types(x)[1]
    with space.current():
        y = space.dense(x, dtype)
        shape = tuple(y.shape)
        chosen = read_axes(axes, len(shape))
        if out is not None and (tuple(out.shape), dtype_name(out)) != (shape, dtype):
            raise ValueError(f"out must be {dtype} of shape {shape}")
        target = None
        if chosen[0] == len(shape) - len(chosen) and len(chosen) <= MAX_RANK:
            # That is `out` itself if it is dense, so the kernel writes there.
            target = None if out is None else space.dense(out, dtype)
            y = transform_last_axes(space, y, len(chosen), sign, target)
        else:
            for first in range(0, len(chosen), MAX_RANK):
                group = tuple(chosen[first : first + MAX_RANK])
                last = tuple(range(-len(group), 0))
                moved = space.dense(space.module.moveaxis(y, group, last), dtype)
                y = transform_last_axes(space, moved, len(group), sign, None)
                y = space.module.moveaxis(y, last, group)
        if powers[norm]:
            y *= math.prod(shape[axis] for axis in chosen) ** -float(powers[norm])
        if out is None:
            return space.result(y)
        if y is not out:
            out[...] = space.result(y)
        return out


def fftn(x: Any, axes: Sequence[int] | None = None, norm: Norm = None, out: Any = None) -> Any:
    """As numpy.fft.fftn. It needs a GPU, and for arrays on it, lengths that are powers of two."""
    return transform(x, axes, norm, out, -1)


def ifftn(x: Any, axes: Sequence[int] | None = None, norm: Norm = None, out: Any = None) -> Any:
    """As numpy.fft.ifftn, within the limits of `fftn`."""
    return transform(x, axes, norm, out, +1)
