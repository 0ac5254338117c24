"""A variant is `f(x, problem)`, and returns the unnormalised DFT of x over `problem.axes`."""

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
    #: The input's, by NumPy's name.
    dtype: str
    #: Whether `out` is the input's memory.
    in_place: bool
    #: Whether the input may be overwritten.
    overwrite: bool
    #: Nothing is scaled, in either direction.
    norm: None = None
    kind: str = "dft"

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The array's axes that are transformed."""
        return tuple(range(len(self.batch), len(self.batch) + len(self.shape)))


INTERFACE = Interface(Problem)
