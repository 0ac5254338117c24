"""Our kernels as functions on NumPy, PyTorch and CuPy arrays.

Each computes where its arrays are: on their CUDA device and its current stream, or on the host. It
returns arrays of the same kind. Plans are cached, and `clear_plans` frees them.
"""

from fftarena.kernels._fft import fftn, ifftn, irfftn, rfftn
from fftarena.kernels._fk20 import (
    Setup,
    cells_and_proofs,
    read_setup,
    recover_cells_and_proofs,
    verify_cells,
)
from fftarena.kernels._lattice import lattice
from fftarena.kernels._library import clear_plans
from fftarena.kernels._nufft import NufftPlan, nufft1, nufft2, nufft3

__all__ = [
    "NufftPlan",
    "Setup",
    "cells_and_proofs",
    "clear_plans",
    "fftn",
    "ifftn",
    "irfftn",
    "lattice",
    "nufft1",
    "nufft2",
    "nufft3",
    "read_setup",
    "recover_cells_and_proofs",
    "rfftn",
    "verify_cells",
]
