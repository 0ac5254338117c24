"""A variant is `f(cell, waves, problem)`, and returns the phases and the field.

`cell` is a NumPy array of float64 on every device. A class may have `finish(field, fill)`, which
returns the normalised, ranged, bordered and filled fields, and the mask.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fftarena._interface import BaseProblem, Finishing, Interface


@dataclass(frozen=True, kw_only=True)
class Problem(BaseProblem):
    #: These two are in the order z, y, x.
    grid: tuple[int, int, int]
    spacing: tuple[float, float, float]
    order: int
    upsample: int
    iso: float
    band: float
    range: tuple[float, float]
    #: By NumPy's name.
    dtype: str


def default_finish(
    problem: Problem, from_numpy: Callable[[Any], Any]
) -> Callable[..., tuple[Any, ...]]:
    """It uses only operators and methods that all four array libraries have."""
    inner = np.ones([length * problem.upsample - 2 for length in problem.grid], np.uint8)
    inside = from_numpy(np.pad(inner, 1))
    low, high = problem.range

    def finish(field: Any, fill: Any) -> tuple[Any, ...]:
        above = field - field.min()
        span = above.max()
        v = above / (span + (span == 0))
        is_solid = abs(v - problem.iso) <= problem.band
        return v, low + (high - low) * v, v * inside, field * fill, inside * is_solid

    return finish


INTERFACE = Interface(
    Problem,
    outputs=("phases", "field"),
    set_up="set_cell",
    setup=("cell",),
    finishing=Finishing(
        inputs=("field", "fill"),
        outputs=("normalised", "ranged", "bordered", "filled", "mask"),
        default=default_finish,
    ),
)
