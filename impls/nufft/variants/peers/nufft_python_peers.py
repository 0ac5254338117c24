"""The NUFFTs of Python's libraries. Each imports its library only when it plans."""

import contextlib
import functools
import math
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import fftarena
from fftarena._peers import ducc_vectors
from fftarena.suites.nufft import Problem

peer = functools.partial(fftarena.variant, "nufft", role="peer")


@peer(name="ducc0", packages=["ducc0"], vector_instructions=ducc_vectors)
class Ducc:
    """ducc0.nufft, with a plan and the run's threads"""

    def __init__(self, problem: Problem) -> None:
        self.nufft = import_module("ducc0").nufft
        self.numpy = import_module("numpy")
        self.problem = problem
        if problem.type not in (1, 2, 3):
            raise fftarena.Unsupported("it has no spreading or interpolation with our kernel")
        if problem.points == 0 or (problem.type == 3 and problem.targets == 0):
            raise fftarena.Unsupported("it takes no empty set of points")
        is_single = problem.dtype == "complex64"
        best = self.nufft.bestEpsilon(ndim=len(problem.modes), singleprec=is_single)
        if problem.tol <= max(best, 1e-6 if is_single else 2e-13):
            raise fftarena.Unsupported("the tolerance is below what it documents")

    def set_points(self, points: Any, targets: Any = None) -> None:
        problem, stack = self.problem, functools.partial(self.numpy.stack, axis=1)
        options = {"epsilon": problem.tol, "nthreads": problem.threads}
        if problem.type == 3:
            plan = self.nufft.experimental.plan3(
                coord_in=stack(points), coord_out=stack(targets), **options
            )
            self.transform, self.names = plan.exec, ("points_in", "points_out")
            return
        plan = self.nufft.plan(
            nu2u=problem.type == 1,
            coord=stack(points),
            grid_shape=problem.modes,
            fft_order=problem.order == "fft",
            **options,
        )
        self.transform = plan.nu2u if problem.type == 1 else plan.u2nu
        self.names = ("points" if problem.type == 1 else "grid", "out")

    def __call__(self, values: Any, out: Any) -> None:
        self.transform(forward=self.problem.sign < 0, **{self.names[0]: values, self.names[1]: out})


kb_peer = functools.partial(
    peer, arrays="torch", packages=["torchkbnufft"], folds_in_working_precision=True
)


@kb_peer(name="torchkbnufft")
@kb_peer(name="torchkbnufft-cuda", device="cuda")
class TorchKb:
    """torchkbnufft, by its table of weights, or by sparse matrices where that is too coarse"""

    #: The error of its default table, and the most weights that the matrices may hold.
    TABLE_ERROR = 1e-3
    MAX_WEIGHTS = 2**24

    def __init__(self, problem: Problem) -> None:
        if problem.type not in (1, 2) or problem.order != "centred":
            raise fftarena.Unsupported("it takes types 1 and 2, with centred modes")
        if problem.points == 0:
            raise fftarena.Unsupported("it takes no empty set of points")
        # It has no tolerance. On a grid of twice the modes, each neighbour gains about a digit.
        width = math.ceil(-math.log10(problem.tol)) + 2
        self.needs_matrices = problem.tol < self.TABLE_ERROR
        weights = problem.points * width ** len(problem.modes)
        if self.needs_matrices and weights > self.MAX_WEIGHTS:
            raise fftarena.Unsupported(
                f"its table is too coarse, and sparse matrices would hold {weights:,} weights"
            )
        self.torch, self.library = import_module("torch"), import_module("torchkbnufft")
        self.problem = problem
        # Its default grid, unless that is shorter than the kernel.
        grid = [max(2 * length, width) for length in problem.modes]
        self.options = {"im_size": problem.modes, "grid_size": grid, "numpoints": width}
        kind = self.library.KbNufftAdjoint if problem.type == 1 else self.library.KbNufft
        self.operator = kind(
            **self.options,
            dtype=getattr(self.torch, problem.dtype),
            device=self.torch.device("cuda" if problem.stream else "cpu"),
        )

    def set_points(self, points: Any) -> None:
        # Its type 2 has the sign -1, and its type 1 is the adjoint of that.
        sign = self.problem.sign if self.problem.type == 1 else -self.problem.sign
        self.points = sign * self.torch.stack(points)
        self.matrices = None
        if self.needs_matrices:
            self.matrices = self.library.calc_tensor_spmatrix(self.points, **self.options)

    @contextlib.contextmanager
    def on_default_stream(self) -> Iterator[None]:
        """Its adjoint gives the coils to other threads, and those always use the default stream."""
        own, default = self.torch.cuda.current_stream(), self.torch.cuda.default_stream()
        default.wait_stream(own)
        with self.torch.cuda.stream(default):
            yield
        own.wait_stream(default)

    def __call__(self, values: Any) -> Any:
        # It wants the axes (batch, coil, ...). A batch of ours shares its points, as coils do.
        is_single = self.problem.batch == 1
        coils = values[None, None] if is_single else values[None]
        forks_on_a_gpu = self.problem.stream and self.problem.type == 1 and not is_single
        with self.on_default_stream() if forks_on_a_gpu else contextlib.nullcontext():
            result = self.operator(coils, self.points, self.matrices)
        return result[0, 0] if is_single else result[0]
