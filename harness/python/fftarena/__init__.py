"""Verifies Fourier-type transforms, and times those that are right."""

# None of these imports NumPy, which a worker must not load before the references' libraries.
from fftarena._errors import Unsupported
from fftarena._harness import check, run, verify
from fftarena._results import Results, load
from fftarena._variant import variant

__all__ = ["Results", "Unsupported", "check", "load", "run", "variant", "verify"]
