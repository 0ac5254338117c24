"""`fused` for arrays on a device, and `decomposed` for arrays in host memory."""

import math
import operator
from collections.abc import Sequence
from ctypes import POINTER, c_double, c_int, c_int64
from typing import Any, Literal, NamedTuple

from fftarena.kernels._library import CUDA, PRECISIONS, Plan, cached, call, struct
from fftarena.kernels._spaces import Space, dtype_name, working_types

Norm = Literal["backward", "ortho", "forward"] | None
Axes = Sequence[int] | None

DEVICE_MEMORY, PAGEABLE_MEMORY = 0, 2
MAX_RANK = 3

Problem = struct(
    **dict.fromkeys(["backend", "precision", "sign", "real", "in_place", "location"], c_int),
    dimensions=c_int,
    rank=c_int,
    **dict.fromkeys(["shape", "input_strides", "output_strides"], POINTER(c_int64)),
    max_device_bytes=c_int64,
    max_host_bytes=c_int64,
    scale=c_double,
)


class Step(NamedTuple):
    """One call of the library."""

    #: The real axis, if there is one, is the last of them.
    axes: tuple[int, ...]
    sign: int
    #: That of the real axis, or 0.
    real_length: int = 0
    scale: float = 1

    def result_of(self, x: Any, axis: int) -> tuple[tuple[int, ...], str]:
        """Its shape and type, where the real axis is at `axis`."""
        shape, (real, complex_) = list(x.shape), working_types(x)
        if self.real_length:
            shape[axis] = self.real_length if self.sign > 0 else self.real_length // 2 + 1
        return tuple(shape), real if self.real_length and self.sign > 0 else complex_


def transform_last_axes(space: Space, x: Any, step: Step, out: Any) -> Any:
    """`x` is dense. So is `out`, which may be x or None."""
    # Real arrays must be aligned like complex ones.
    alignment = 8 if working_types(x)[0] == "float32" else 16
    if out is None or (step.real_length and space.address(out) % alignment):
        out = space.empty(*step.result_of(x, -1))
    if step.real_length and space.address(x) % alignment:
        x, given = space.empty(tuple(x.shape), dtype_name(x)), x
        x[...] = given
    shape, rank = (*x.shape[:-1], step.real_length or x.shape[-1]), len(step.axes)
    source, target = space.address(x), space.address(out)
    location = PAGEABLE_MEMORY if space.device is None else DEVICE_MEMORY
    kernel_scale = step.scale if location == DEVICE_MEMORY else 1

    def make() -> Plan:
        problem = Problem(
            backend=CUDA,
            precision=PRECISIONS[dtype_name(x)],
            sign=step.sign,
            real=step.real_length > 0,
            in_place=source == target and not step.real_length,
            location=location,
            dimensions=len(shape),
            rank=rank,
            shape=(c_int64 * len(shape))(*shape),
            scale=kernel_scale,
        )
        return Plan("fft", problem, tune=space.device is not None)

    kind = (rank, step.sign, step.real_length, source == target)
    plan = cached(("fft", space, shape, dtype_name(x), kind, kernel_scale), make)
    call("fft_execute", plan, source, target, space.stream)
    if space.device is None:
        call("plan_wait", plan, space.stream)
    if step.scale != kernel_scale:
        out *= step.scale
    return out


def read_axes(axes: Axes, dimensions: int) -> list[int]:
    chosen = list(range(dimensions) if axes is None else map(operator.index, axes))
    if any(not -dimensions <= axis < dimensions for axis in chosen):
        raise ValueError(f"axes is {axes}, and the array has {dimensions} dimensions")
    chosen = [axis % dimensions for axis in chosen]
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"axes must name at least one axis, and none twice; it is {axes}")
    return chosen


def read_lengths(spectrum: list[int], s: Axes) -> list[int]:
    """Those of the reals whose half spectrum has these."""
    lengths = [*spectrum[:-1], 2 * (spectrum[-1] - 1)] if s is None else [*map(operator.index, s)]
    if not lengths or lengths[-1] < 1 or [*lengths[:-1], lengths[-1] // 2 + 1] != spectrum:
        raise ValueError(f"a half spectrum of {spectrum} is not that of {lengths} reals; see s")
    return lengths


def steps_for(axes: list[int], lengths: list[int], sign: int, real: bool, norm: Norm) -> list[Step]:
    powers = {None: sign > 0, "backward": sign > 0, "ortho": 0.5, "forward": sign < 0}
    if norm not in powers:
        raise ValueError(f"norm is {norm!r}, and must be backward, ortho or forward")
    axes = [*sorted(axes[:-1]), axes[-1]] if real else sorted(axes)
    ends = range(len(axes), 0, -MAX_RANK)
    steps = [Step(tuple(axes[max(end - MAX_RANK, 0) : end]), sign) for end in ends]
    steps[0] = steps[0]._replace(
        real_length=lengths[-1] * real, scale=math.prod(lengths) ** -float(powers[norm])
    )
    # A forward transform begins with the real axis, and a backward one ends with it.
    return steps if sign < 0 else steps[::-1]


def transform(
    x: Any, axes: Axes, norm: Norm, out: Any, sign: int, real: bool = False, s: Axes = None
) -> Any:
    space = Space.of(x) if out is None else Space.of(x, out)
    with space.current():
        y = space.dense(x, working_types(x)[0 if real and sign < 0 else 1])
        if 0 in y.shape:
            raise ValueError(f"the array is empty: its shape is {tuple(y.shape)}")
        chosen = read_axes(range(-len(s), 0) if axes is None and s else axes, y.ndim)
        lengths = [y.shape[axis] for axis in chosen]
        steps = steps_for(
            chosen, read_lengths(lengths, s) if real and sign > 0 else lengths, sign, real, norm
        )
        shape, dtype = steps[0 if sign < 0 else -1].result_of(y, chosen[-1])
        if out is not None and (tuple(out.shape), dtype_name(out)) != (shape, dtype):
            raise ValueError(f"out must be {dtype} of shape {shape}")
        for step in steps:
            last = tuple(range(y.ndim - len(step.axes), y.ndim))
            if len(steps) == 1 and step.axes == last:
                # That is `out` itself if it is dense, so the kernel writes there.
                y = transform_last_axes(
                    space, y, step, None if out is None else space.dense(out, dtype)
                )
            else:
                moved = space.dense(space.module.moveaxis(y, step.axes, last), dtype_name(y))
                y = space.module.moveaxis(
                    transform_last_axes(space, moved, step, None), last, step.axes
                )
        if out is None:
            return space.result(y)
        if y is not out:
            out[...] = space.result(y)
        return out


def fftn(x: Any, axes: Axes = None, norm: Norm = None, out: Any = None) -> Any:
    """As numpy.fft.fftn. It needs a GPU, and for arrays on it, no prime factor above 13."""
    return transform(x, axes, norm, out, -1)


def ifftn(x: Any, axes: Axes = None, norm: Norm = None, out: Any = None) -> Any:
    """As numpy.fft.ifftn, within the limits of `fftn`."""
    return transform(x, axes, norm, out, +1)


def rfftn(x: Any, axes: Axes = None, norm: Norm = None, out: Any = None) -> Any:
    """As numpy.fft.rfftn, within the limits of `fftn`."""
    return transform(x, axes, norm, out, -1, real=True)


def irfftn(x: Any, axes: Axes = None, norm: Norm = None, out: Any = None, *, s: Axes = None) -> Any:
    """As numpy.fft.irfftn, within the limits of `fftn`. `s` gives an odd last length; it does not
    crop or pad."""
    return transform(x, axes, norm, out, +1, real=True, s=s)
