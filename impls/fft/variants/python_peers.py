"""The FFTs of Python's libraries. Each imports its library only when it plans."""

import functools
from collections.abc import Callable
from importlib import import_module
from typing import Any

import fftarena
from fftarena._peers import ducc_vectors
from fftarena.suites.fft import Problem

peer = functools.partial(fftarena.variant, "fft", role="peer")


def like_numpy(module: Any, problem: Problem, **options: Any) -> Callable[..., Any]:
    """The unscaled transform, from a module with the functions of numpy.fft."""
    name = ("i" if problem.sign > 0 else "") + ("r" if problem.real else "") + "fftn"
    function = getattr(module, name)
    # Lengths are needed only where the half spectrum leaves one open.
    lengths = problem.shape if name == "irfftn" else None
    norm = "forward" if problem.sign > 0 else "backward"
    return lambda x, **more: function(x, lengths, problem.axes, norm=norm, **options, **more)


def numpy_baseline() -> str:
    """Its FFT is compiled once, for the oldest processor that it supports."""
    numpy = import_module("numpy")
    if numpy.__version__.startswith("1."):
        return ""
    return " ".join(numpy.show_config(mode="dicts")["SIMD Extensions"].get("baseline", [])[-1:])


@peer(name="numpy", vector_instructions=numpy_baseline)
class Numpy:
    """numpy.fft, which is pocketfft on one thread"""

    def __init__(self, problem: Problem) -> None:
        numpy = import_module("numpy")
        if numpy.__version__.startswith("1."):
            raise fftarena.Unsupported("before version 2, NumPy has no single precision and no out")
        self.transform = like_numpy(numpy.fft, problem)

    def __call__(self, x: Any, out: Any) -> None:
        self.transform(x, out=out)


@peer(name="scipy", packages=["scipy"])
class Scipy:
    """scipy.fft, with the run's threads"""

    def __init__(self, problem: Problem) -> None:
        self.transform = like_numpy(
            import_module("scipy.fft"),
            problem,
            workers=problem.threads,
            overwrite_x=problem.overwrite,
        )

    def __call__(self, x: Any) -> Any:
        return self.transform(x)


@peer(name="ducc0", packages=["ducc0"], vector_instructions=ducc_vectors)
class Ducc:
    """ducc0.fft, pocketfft's successor, with the run's threads"""

    def __init__(self, problem: Problem) -> None:
        fft = import_module("ducc0").fft
        options = {"axes": problem.axes, "forward": problem.sign < 0, "nthreads": problem.threads}
        function = fft.r2c if problem.real else fft.c2c
        if problem.real and problem.sign > 0:
            function = fft.c2r
            options |= {"lastsize": problem.shape[-1], "allow_overwriting_input": problem.overwrite}
        self.transform = functools.partial(function, **options)
        self.problem = problem

    def __call__(self, x: Any, out: Any) -> Any:
        # Its output may be its input itself, but may not overlap it in any other way.
        if self.problem.in_place and (self.problem.real or x.strides != out.strides):
            return self.transform(x)
        self.transform(x, out=out)
        return None


@peer(name="torch", arrays="torch")
@peer(name="torch-cuda", arrays="torch", device="cuda")
class Torch:
    """torch.fft"""

    def __init__(self, problem: Problem) -> None:
        # Its `out` only adds a copy.
        self.transform = like_numpy(import_module("torch").fft, problem)

    def __call__(self, x: Any) -> Any:
        return self.transform(x)


@peer(name="cupy", device="cuda")
class Cupy:
    """cupyx.scipy.fft, which is cuFFT with a cache of plans"""

    def __init__(self, problem: Problem) -> None:
        self.transform = like_numpy(
            import_module("cupyx.scipy.fft"), problem, overwrite_x=problem.overwrite
        )

    def __call__(self, x: Any) -> Any:
        return self.transform(x)


@peer(name="jax", arrays="jax")
@peer(name="jax-cuda", arrays="jax", device="cuda")
class Jax:
    """jax.numpy.fft under jit"""

    def __init__(self, problem: Problem) -> None:
        jax = import_module("jax")
        self.transform = jax.jit(like_numpy(jax.numpy.fft, problem))

    def __call__(self, x: Any) -> Any:
        return self.transform(x)
