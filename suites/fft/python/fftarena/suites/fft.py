"""A variant is `f(x, problem)`, and returns the transform of x over `problem.axes`.

It gets only unscaled DFTs in f32 and f64, unless its decorator names more `capabilities`.
"""

from dataclasses import dataclass
from functools import cached_property

from fftarena._interface import BaseProblem, Interface


@dataclass(frozen=True, kw_only=True)
class Problem(BaseProblem):
    #: The transform's lengths. For a real transform, they are those of the real array.
    shape: tuple[int, ...]
    #: The lengths of the array's other axes.
    batch: tuple[int, ...]
    #: If so, the forward transform is like rfftn, and the backward one like irfftn.
    real: bool
    #: Of the exponent: -1 forward, and +1 backward.
    sign: int
    #: "f32", "f64", "f16" or "bf16". In the last two, a complex array is a real one with a last
    #: axis of 2, and bf16's numbers are passed as the bits of int16.
    precision: str
    #: The input's, by NumPy's name.
    dtype: str
    #: Whether `out` is the input's memory.
    in_place: bool
    #: Whether the input may be overwritten.
    overwrite: bool
    #: As in NumPy, except that with None nothing is scaled, in either direction.
    norm: str | None = None
    #: Or "dct1" to "dct4" and "dst1" to "dst4", which are real and forward.
    kind: str = "dft"

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The array's axes that are transformed."""
        return tuple(range(len(self.batch), len(self.batch) + len(self.shape)))


INTERFACE = Interface(Problem)
