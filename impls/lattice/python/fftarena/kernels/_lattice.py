"""`direct` for waves on a device, and `cpu` for waves on the host."""

from ctypes import c_double, c_int, c_int64
from typing import Any

from fftarena.kernels._library import PRECISIONS, Plan, cached, call, struct
from fftarena.kernels._spaces import Space, working_types

Problem = struct(
    backend=c_int,
    precision=c_int,
    grid=c_int64 * 3,
    spacing=c_double * 3,
    order=c_int,
    upsample=c_int,
)


def lattice(
    cell: Any,
    waves: Any,
    *,
    order: int = 2,
    upsample: int = 2,
    spacing: tuple[float, float, float] = (1, 1, 1),
) -> tuple[Any, Any]:
    """The phases, of shape (3, nz, ny, nx), and the field, which is `upsample` times as fine.

    `cell` has the unit cell's samples, on the host. `waves` has shape (3, 3, nz, ny, nx).
    """
    host = Space("numpy")
    samples = host.dense(cell, "float64")
    if samples.ndim != 3:
        raise ValueError(f"the cell has shape {samples.shape}, and must have three axes")
    if not (1 <= order <= 5 and 1 <= upsample <= 8):
        raise ValueError("order must be from 1 to 5, and upsample from 1 to 8")
    space = Space.of(waves)
    real = working_types(waves)[0]
    with space.current():
        source = space.dense(waves, real)
        if source.ndim != 5 or tuple(source.shape[:2]) != (3, 3):
            raise ValueError(f"the waves have shape {tuple(source.shape)}, not (3, 3, nz, ny, nx)")
        grid = tuple(source.shape[2:])
        problem = Problem(
            backend=space.backend,
            precision=PRECISIONS[real],
            grid=grid,
            spacing=tuple(spacing),
            order=order,
            upsample=upsample,
        )
        plan = cached(("lattice", space, bytes(problem)), lambda: Plan("lattice", problem))
        phases = space.empty((3, *grid), real)
        field = space.empty(tuple(upsample * length for length in grid), real)
    call(
        "lattice_set_cell", plan, (c_int64 * 3)(*samples.shape), host.address(samples), space.stream
    )
    call("lattice_execute", plan, *map(space.address, (source, phases, field)), space.stream)
    # On a GPU, this is where a NaN in the waves is reported.
    call("plan_wait", plan, space.stream)
    return space.result(phases), space.result(field)
