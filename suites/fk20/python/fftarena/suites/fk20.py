"""A variant is `f(data, problem)`. The data and the result are arrays of bytes:

op      data                        result
stage   (length, rows, 144)         (length, rows, 144)
proofs  (rows, coefficients, 32)    (length, rows, 144)
blobs   (rows, 131072)              (rows, 268288): the cells, and then the proofs
"""

from dataclasses import dataclass, field

from fftarena._interface import BaseProblem, Interface


@dataclass(frozen=True, kw_only=True)
class Problem(BaseProblem):
    #: "stage", "proofs" or "blobs".
    op: str
    rows: int
    length: int
    cell: int
    coefficients: int
    root: int
    #: The setup's compressed points. `stage` has none, and only `blobs` always has all three.
    g1_monomial: bytes = field(repr=False)
    g1_lagrange: bytes = field(repr=False)
    g2_monomial: bytes = field(repr=False)


INTERFACE = Interface(Problem)
