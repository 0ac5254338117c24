"""A variant is `f(data, problem)`. The data and the result are arrays of bytes:

op      data                        result
stage   (length, rows, 144)         (length, rows, 144)
proofs  (rows, coefficients, 32)    (length, rows, 144)
blobs   (rows, 131072)              (rows, 268288): the cells, and then the proofs
recover (rows, cells, 2048)         The same
verify  What `Problem.split` takes  One int32: 1 or 0

It gets the last two only if its decorator names them as `capabilities`.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from fftarena._interface import BaseProblem, Interface


@dataclass(frozen=True, kw_only=True)
class Problem(BaseProblem):
    #: "stage", "proofs", "blobs", "recover" or "verify".
    op: str
    rows: int
    length: int
    cell: int
    coefficients: int
    root: int
    #: The setup's compressed points. `stage` has none, and `proofs` may have only the first.
    g1_monomial: bytes = field(repr=False)
    g1_lagrange: bytes = field(repr=False)
    g2_monomial: bytes = field(repr=False)
    #: Of the cells that `recover` gets.
    cell_indices: tuple[int, ...] = ()

    @staticmethod
    def split(data: Any) -> tuple[Any, Any, Any, Any]:
        """The commitments, indices, cells and proofs of `verify`, with a row of bytes for each.

        An index is 8 bytes, little-endian.
        """
        count = len(data) // 2152
        cells, commitments, proofs, indices = (
            data[count * start : count * end].reshape(count, end - start)
            for start, end in pairwise((0, 2048, 2096, 2144, 2152))
        )
        return commitments, indices, cells, proofs


INTERFACE = Interface(Problem)
