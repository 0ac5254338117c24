"""Verifies Fourier-type transforms, and times those that are right."""

import importlib
from typing import TYPE_CHECKING

# None of these imports NumPy, which a worker must not load before the references' libraries.
from fftarena._errors import Unsupported
from fftarena._harness import check, run, verify
from fftarena._results import Results, load
from fftarena._variant import variant

__all__ = ["Results", "Unsupported", "check", "load", "run", "variant", "verify"]

if TYPE_CHECKING:
    from fftarena import kernels as kernels
else:

    def __getattr__(name: str) -> object:
        if name != "kernels":
            raise AttributeError(f"module 'fftarena' has no attribute {name!r}")
        return importlib.import_module("fftarena.kernels")
