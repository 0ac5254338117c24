"""The FFTs of Python's libraries. Each imports its library only when it plans."""

import functools
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

import fftarena
from fftarena._peers import ducc_vectors
from fftarena.suites.fft import Problem

DFTS = ("high_rank", "norm", "negative_strides", "broadcast")

peer: Callable[..., Any] = functools.partial(fftarena.variant, "fft", role="peer")


def like_numpy(module: Any, problem: Problem, **options: Any) -> Callable[..., Any]:
    """The transform, from a module with the functions of numpy.fft or scipy.fft."""
    if problem.kind != "dft":
        function = getattr(module, problem.kind[:3] + "n")
        options |= {"type": int(problem.kind[3]), "axes": problem.axes, "norm": problem.norm}
        return functools.partial(function, **options)
    name = ("i" if problem.sign > 0 else "") + ("r" if problem.real else "") + "fftn"
    function = getattr(module, name)
    # Lengths are needed only where the half spectrum leaves one open.
    lengths = problem.shape if name == "irfftn" else None
    norm = problem.norm or ("forward" if problem.sign > 0 else "backward")
    return lambda x, **more: function(x, lengths, problem.axes, norm=norm, **options, **more)


def numpy_baseline() -> str:
    """Its FFT is compiled once, for the oldest processor that it supports."""
    numpy = import_module("numpy")
    if numpy.__version__.startswith("1."):
        return ""
    return " ".join(numpy.show_config(mode="dicts")["SIMD Extensions"].get("baseline", [])[-1:])


@peer(name="numpy", capabilities=DFTS, vector_instructions=numpy_baseline)
class Numpy:
    """numpy.fft, which is pocketfft on one thread"""

    def __init__(self, problem: Problem) -> None:
        numpy = import_module("numpy")
        if numpy.__version__.startswith("1."):
            raise fftarena.Unsupported("before version 2, NumPy has no single precision and no out")
        self.transform = like_numpy(numpy.fft, problem)

    def __call__(self, x: Any, out: Any) -> None:
        self.transform(x, out=out)


@peer(name="scipy", capabilities=[*DFTS, "real_to_real"], packages=["scipy"])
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


@peer(
    name="ducc0",
    capabilities=[*DFTS, "real_to_real"],
    packages=["ducc0"],
    vector_instructions=ducc_vectors,
)
class Ducc:
    """ducc0.fft, pocketfft's successor, with the run's threads"""

    def __init__(self, problem: Problem) -> None:
        fft = import_module("ducc0").fft
        inorm = {None: 0, "ortho": 1}.get(problem.norm, 2)
        options = {"axes": problem.axes, "inorm": inorm, "nthreads": problem.threads}
        if problem.kind == "dft":
            function = fft.r2c if problem.real else fft.c2c
            options["forward"] = problem.sign < 0
        else:
            function = getattr(fft, problem.kind[:3])
            options["type"] = int(problem.kind[3])
        if problem.real and problem.sign > 0:
            function = fft.c2r
            options |= {"lastsize": problem.shape[-1], "allow_overwriting_input": problem.overwrite}
        self.transform = functools.partial(function, **options)
        self.problem = problem

    def __call__(self, x: Any, out: Any) -> Any:
        # Its output may be its input itself, but may not overlap it in any other way.
        if self.problem.in_place and (x.dtype != out.dtype or x.strides != out.strides):
            return self.transform(x)
        self.transform(x, out=out)
        return None


@peer(name="torch", capabilities=DFTS, arrays="torch")
@peer(name="torch-cuda", capabilities=[*DFTS, "f16"], arrays="torch", device="cuda")
class Torch:
    """torch.fft"""

    def __init__(self, problem: Problem) -> None:
        torch = import_module("torch")
        # Its `out` only adds a copy.
        self.transform = transform = like_numpy(torch.fft, problem)
        if problem.precision == "f16":
            if any(length & (length - 1) for length in problem.shape):
                raise fftarena.Unsupported("in half precision, PyTorch takes only powers of two")
            warnings.filterwarnings("ignore", "ComplexHalf support is experimental")

            def on_pairs(x: Any) -> Any:
                y = transform(x if problem.real and problem.sign < 0 else torch.view_as_complex(x))
                return torch.view_as_real(y) if y.is_complex() else y

            self.transform = on_pairs

    def __call__(self, x: Any) -> Any:
        return self.transform(x)


@peer(name="cupy", capabilities=[*DFTS, "real_to_real"], device="cuda")
class Cupy:
    """cupyx.scipy.fft, which is cuFFT with a cache of plans"""

    def __init__(self, problem: Problem) -> None:
        if problem.kind[-1] in "14":
            raise fftarena.Unsupported("CuPy has only the types 2 and 3")
        self.transform = like_numpy(
            import_module("cupyx.scipy.fft"), problem, overwrite_x=problem.overwrite
        )
        is_rfft = problem.kind == "dft" and problem.real and problem.sign < 0
        # In 1D, or for an array that is not contiguous, CuPy gives cuFFT an aligned copy.
        self.needs_alignment = is_rfft and len(problem.shape) > 1

    def __call__(self, x: Any) -> Any:
        if self.needs_alignment and x.data.ptr % (2 * x.itemsize) and x.flags.c_contiguous:
            raise fftarena.Unsupported("cuFFT needs real arrays that are aligned like complex ones")
        return self.transform(x)


@peer(name="jax", capabilities=[*DFTS, "real_to_real"], arrays="jax")
@peer(name="jax-cuda", capabilities=[*DFTS, "real_to_real"], arrays="jax", device="cuda")
class Jax:
    """jax.numpy.fft under jit"""

    def __init__(self, problem: Problem) -> None:
        jax = import_module("jax")
        if problem.kind == "dft":
            self.transform = jax.jit(like_numpy(jax.numpy.fft, problem))
            return
        # A DCT-III is the inverse of its DCT-II.
        fft = import_module("jax.scipy.fft")
        functions = {("dct2", None): fft.dctn, ("dct3", "forward"): fft.idctn}
        functions |= {("dct2", "ortho"): fft.dctn, ("dct3", "ortho"): fft.idctn}
        if not (function := functions.get((problem.kind, problem.norm))):
            raise fftarena.Unsupported("JAX has only the DCT-II and its inverse")
        norm = "ortho" if problem.norm == "ortho" else None
        self.transform = jax.jit(functools.partial(function, axes=problem.axes, norm=norm))

    def __call__(self, x: Any) -> Any:
        return self.transform(x)
