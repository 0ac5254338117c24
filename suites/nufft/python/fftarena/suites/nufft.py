"""A variant is `f(points, values, problem)`, with the keyword `targets` too if it takes type 3.

`points` and `targets` are tuples with an array of coordinates for each axis, in radians.
"""

from dataclasses import dataclass

from fftarena._interface import BaseProblem, Interface


@dataclass(frozen=True, kw_only=True)
class Problem(BaseProblem):
    #: 1, 2, 3, "spread" or "interp".
    type: int | str
    modes: tuple[int, ...]
    #: The numbers of points, and of targets.
    points: int
    targets: int
    #: Above 1, the values and the result have a first axis of this length.
    batch: int
    tol: float
    sign: int
    #: Of the modes: "centred" or "fft".
    order: str
    #: Of the values, by NumPy's name.
    dtype: str


INTERFACE = Interface(Problem, set_up="set_points", setup=("points", "targets"))
