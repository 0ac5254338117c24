"""`tiled` for arrays on a device, and `cpu` for arrays on the host."""

import operator
from collections.abc import Iterable, Sequence
from ctypes import c_double, c_int, c_int64, c_void_p
from typing import Any, Literal

from fftarena.kernels._library import PRECISIONS, Plan, cached, call, struct
from fftarena.kernels._spaces import Space, dtype_name, working_types

ORDERS = {"centred": 0, "fft": 1}

Problem = struct(
    **dict.fromkeys(["backend", "precision", "type", "rank"], c_int),
    modes=c_int64 * 3,
    **dict.fromkeys(["points", "targets", "batch"], c_int64),
    tolerance=c_double,
    sign=c_int,
    order=c_int,
)
Points = struct(count=c_int64, coordinates=c_void_p * 3, stride=c_int64)


def read_modes(modes: int | Sequence[int]) -> tuple[int, ...]:
    lengths = tuple(map(operator.index, modes if isinstance(modes, Iterable) else [modes]))
    if not all(0 < length < 2**63 for length in lengths):
        raise ValueError(f"modes is {modes}, and each length must be positive and below 2^63")
    return lengths


def read_points(space: Space, points: Any, real: str, name: str) -> Any:
    """Dense, and of shape (M, d)."""
    array = space.dense(points, real)
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim != 2 or not 1 <= array.shape[1] <= 3:
        raise ValueError(
            f"{name} has shape {tuple(array.shape)}, not (M, d) with d from 1 to 3; "
            "stack([x, y], -1) makes that from an array for each axis"
        )
    return array


class NufftPlan:
    """A transform of type 1, 2 or 3, for many executions on the same points.

    The first `set_points` decides where it computes, and in which precision. Type 3 has no modes.
    With `tune`, FFTW measures its plans on the host, which makes that first call slower.
    """

    def __init__(
        self,
        type: Literal[1, 2, 3],
        modes: int | Sequence[int] = (),
        *,
        tol: float,
        sign: int = 1,
        batch: int = 1,
        order: Literal["centred", "fft"] = "centred",
        tune: bool = False,
    ) -> None:
        for name, value, choices in (
            ("type", type, (1, 2, 3)),
            ("sign", sign, (-1, 1)),
            ("order", order, tuple(ORDERS)),
        ):
            if value not in choices:
                raise ValueError(f"{name} is {value!r}, and must be one of {choices}")
        if type == 3 and order != "centred":
            raise ValueError("type 3 has no modes, so it takes no order")
        if batch < 1:
            raise ValueError(f"batch is {batch}, and must be positive")
        self._type = type
        self._modes = read_modes(modes) if type != 3 else ()
        self._batch = batch
        self._tune = tune
        self._fields = {"tolerance": tol, "sign": sign, "batch": batch, "order": ORDERS[order]}
        self._plan: Plan | None = None
        self._space = Space("numpy")
        self._types = ("", "")
        self._rank = 0
        #: The points and any targets, which executions read. Empty while the plan has none.
        self._sets: list[Any] = []

    def _check(self, space: Space, *arrays: Any) -> None:
        if space.device != self._space.device:
            raise ValueError("the arrays must be where the plan's first points were")
        for name in map(dtype_name, arrays):
            if self._types[0] == "float32" and name in ("float64", "complex128"):
                raise TypeError(
                    f"the plan's first points were in single precision, so it would round an "
                    f"array of {name}; convert that array, or give a new plan points in float64"
                )

    def set_points(self, points: Any, targets: Any = None) -> None:
        """Both have shape (M, d), in radians. Leave them unchanged while the plan uses them."""
        if (targets is None) == (self._type == 3):
            raise ValueError("type 3 needs targets, and types 1 and 2 take none")
        given = {"points": points} | ({} if targets is None else {"targets": targets})
        space = Space.of(*given.values())
        if self._plan is None:
            self._space, self._types = space, working_types(*given.values())
        self._check(space, *given.values())
        self._sets = []
        with space.current():
            sets = [read_points(space, a, self._types[0], name) for name, a in given.items()]
            rank = sets[0].shape[1]
            if self._plan is None:
                self._rank = rank if self._type == 3 else len(self._modes)
            if {array.shape[1] for array in sets} != {self._rank}:
                shapes = " and ".join(str(tuple(array.shape)) for array in sets)
                raise ValueError(f"the transform has {self._rank} axes, and the points {shapes}")
            if self._plan is None:
                problem = Problem(
                    backend=space.backend,
                    precision=PRECISIONS[self._types[0]],
                    type=self._type,
                    rank=rank,
                    modes=self._modes,
                    points=len(sets[0]),
                    targets=len(sets[1]) if self._type == 3 else 0,
                    **self._fields,
                )
                self._plan = Plan("nufft", problem, tune=self._tune)
        structs = [None, None]
        for i, array in enumerate(sets):
            start = space.address(array)
            starts = tuple(start + axis * array.dtype.itemsize for axis in range(rank))
            structs[i] = Points(count=len(array), coordinates=starts, stride=rank)
        call("nufft_set_points", self._plan, *structs, space.stream)
        self._sets = sets

    def execute(self, values: Any) -> Any:
        """A batch is the first axis of `values` and of the result."""
        if not self._sets:
            raise ValueError("the plan has no points; call set_points")
        space = Space.of(values)
        self._check(space, values)
        counts = [(len(array),) for array in self._sets]
        before = self._modes if self._type == 2 else counts[0]
        after = self._modes if self._type == 1 else counts[-1]
        with space.current():
            source = space.dense(values, self._types[1])
            batch = (self._batch,) * (self._batch > 1 or source.ndim > len(before))
            if tuple(source.shape) != batch + before:
                has_other_batch = tuple(source.shape[-len(before) :]) == before
                raise ValueError(
                    f"the values have shape {tuple(source.shape)}, not {batch + before}"
                    + f"; the plan was made with batch={self._batch}" * has_other_batch
                )
            out = space.empty(batch + after, self._types[1])
        call("nufft_execute", self._plan, space.address(source), space.address(out), space.stream)
        return space.result(out)


def one_shot(
    type: Literal[1, 2, 3], sets: list[Any], values: Any, modes: Any, tol: float, sign: int
) -> Any:
    space = Space.of(values, *sets)
    real, complex_ = working_types(values, *sets)
    with space.current():
        sets = [read_points(space, a, real, ("points", "targets")[i]) for i, a in enumerate(sets)]
        values = space.dense(values, complex_)
    rank = sets[0].shape[1]
    if type == 2:
        modes = tuple(values.shape[-rank:])
    member = modes if type == 2 else (len(sets[0]),)
    if values.ndim > len(member) + 1 or tuple(values.shape[-len(member) :]) != member:
        raise ValueError(
            f"the values have shape {tuple(values.shape)}, not {member}, or that after one axis "
            "for a batch"
        )
    batch = len(values) if values.ndim > len(member) else 1
    # A plan takes any number of points, but chooses its method for the first.
    key = ("nufft", space, real, type, rank, modes, tol, sign, batch, len(sets[0]).bit_length())
    plan = cached(key, lambda: NufftPlan(type, modes, tol=tol, sign=sign, batch=batch))
    plan.set_points(*sets)
    return space.result(plan.execute(values))


def nufft1(
    points: Any, values: Any, modes: int | Sequence[int], *, tol: float, sign: int = 1
) -> Any:
    """f[k] = sum_j values[j] exp(sign i k.points[j]), with k from -(N // 2) on each axis."""
    return one_shot(1, [points], values, read_modes(modes), tol, sign)


def nufft2(points: Any, coefficients: Any, *, tol: float, sign: int = 1) -> Any:
    """c[j] = sum_k coefficients[k] exp(sign i k.points[j])."""
    return one_shot(2, [points], coefficients, (), tol, sign)


def nufft3(points: Any, values: Any, targets: Any, *, tol: float, sign: int = 1) -> Any:
    """f[m] = sum_j values[j] exp(sign i targets[m].points[j])."""
    return one_shot(3, [points, targets], values, (), tol, sign)
