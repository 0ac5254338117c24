"""A plug-in with sound variants in Python, and with the faults that Python can express."""

import ctypes
import ctypes.util
import functools
import itertools
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import fftarena

sys.path.append(str(Path(__file__).parents[1] / "lattice/tests"))
import lattice_model

fft = fftarena.variant("fft")


@fft
def sound(x, problem):
    """NumPy, in double precision."""
    wide = x.astype(np.result_type(x, np.float64))
    if problem.sign < 0:
        y = (np.fft.rfftn if problem.real else np.fft.fftn)(wide, axes=problem.axes)
        return y.astype(np.result_type(x, np.complex64))
    inverse = np.fft.irfftn if problem.real else np.fft.ifftn
    y = inverse(wide, problem.shape, problem.axes, norm="forward")
    return y.astype(x.real.dtype if problem.real else x.dtype)


@fft
class Planned:
    def __init__(self, problem):
        self.problem = problem
        self.metrics = {"rank": len(problem.shape)}

    def __call__(self, x, out):
        out[...] = sound(x, self.problem)


@fftarena.variant("fft", name="compiles-once")
class CompilesOnce(Planned):
    has_compiled = False

    def __init__(self, problem):
        super().__init__(problem)
        time.sleep(0 if CompilesOnce.has_compiled else 0.3)
        CompilesOnce.has_compiled = True


def wrapping(name, **options):
    """Registers `habit(x, out, right)`, where `right()` is the answer, as a class."""

    def register(habit):
        class Wrapped:
            def __init__(self, problem):
                self.problem = problem
                self.count = 0
                self.kept = {}

            def __call__(self, x, out):
                self.count += 1
                return habit(self, x, out, lambda: sound(x, self.problem))

        fftarena.variant("fft", name=name, **options)(Wrapped)
        return habit

    return register


def beyond(array, offset):
    """The element at that distance from the first."""
    address = array.ctypes.data + offset * array.itemsize
    return np.frombuffer((ctypes.c_char * array.itemsize).from_address(address), array.dtype)


def changed(y, index, value):
    y.flat[index] = value
    return y


class Lazy:
    def __init__(self, compute):
        self.compute = compute

    def __array__(self, dtype=None, copy=None):
        return self.compute()


def slowly(right):
    time.sleep(0.003)
    return right()


async def awaiting(right):
    return slowly(right)


def in_a_thread(out, right, delay):
    threading.Timer(delay, np.copyto, (out, right())).start()
    return out


def kept(self, key, right):
    if key not in self.kept:
        self.kept[key] = right()
    return self.kept[key]


def leak(self, right):
    self.kept[self.count] = bytearray(1 << 20)
    return right()


def round_up(right):
    y = right()
    upward = 0x800 if os.uname().machine == "x86_64" else 0x400000
    ctypes.CDLL(ctypes.util.find_library("m")).fesetround(upward)
    return y


def decline_later(self, right):
    if self.count > 1:
        raise fftarena.Unsupported("tired")
    return right()


def after(side_effect, right):
    y = right()
    side_effect()
    return y


pool = ThreadPoolExecutor(1)
HABITS = {
    "lazy": lambda s, x, out, right: Lazy(lambda: slowly(right)),
    "future": lambda s, x, out, right: pool.submit(slowly, right),
    "coroutine": lambda s, x, out, right: awaiting(right),
    "fortran-order": lambda s, x, out, right: np.asfortranarray(right()),
    "keeps-outputs": lambda s, x, out, right: kept(s, x.tobytes(), lambda: slowly(right)),
    "wrong-sign": lambda s, x, out, right: sound(x.conj(), s.problem).conj(),
    "scale-extra": lambda s, x, out, right: right() / x.size,
    "one-wrong": lambda s, x, out, right: changed(right(), -1, 0),
    "one-nan": lambda s, x, out, right: changed(right(), -1, np.nan),
    "permuted": lambda s, x, out, right: right()[..., ::-1],
    "last-unwritten": lambda s, x, out, right: np.copyto(out[:-1], right()[:-1]),
    "past-the-end": lambda s, x, out, right: after(lambda: beyond(out, out.size).fill(0), right),
    "before-the-input": lambda s, x, out, right: after(lambda: beyond(x, -1).fill(0), right),
    "changes-input": lambda s, x, out, right: after(lambda: changed(x, 1, 0), right),
    "replays": lambda s, x, out, right: kept(s, 0, right),
    "every-100th": lambda s, x, out, right: right() * (1 + (s.count % 100 == 0)),
    "nan-at-zero": lambda s, x, out, right: right() if x.all() else right() * np.nan,
    "drops-small": lambda s, x, out, right: sound(x * (abs(x) > 1e-20), s.problem),
    "overflows": lambda s, x, out, right: right() if abs(x).max() < 65504 else right() * np.inf,
    "leaves-a-thread": lambda s, x, out, right: in_a_thread(out, right, 0.01),
    "returns-early": lambda s, x, out, right: in_a_thread(np.zeros_like(out), right, 0.01),
    "wrong-shape": lambda s, x, out, right: right().ravel(),
    "wrong-type": lambda s, x, out, right: right().astype(np.complex128),
    "no-array": lambda s, x, out, right: right().tolist(),
    "raises": lambda s, x, out, right: 1 / 0,
    "exits": lambda s, x, out, right: sys.exit(0),
    "declines-later": lambda s, x, out, right: decline_later(s, right),
    "crash": lambda s, x, out, right: signal.raise_signal(signal.SIGSEGV),
    "hang": lambda s, x, out, right: time.sleep(1000),
    "leaks": lambda s, x, out, right: leak(s, right),
    "rounds-up": lambda s, x, out, right: round_up(right),
    "reads-past": lambda s, x, out, right: after(lambda: beyond(x, x.size).tobytes(), right),
}
for name, habit in HABITS.items():
    wrapping(name)(habit)
wrapping("declares-it", destroys_input=True)(HABITS["changes-input"])


@fft
def forgets_to_return(x, problem):
    sound(x, problem)


@fft
def declines(x, problem):
    raise fftarena.Unsupported(f"not {problem.shape} over {problem.axes} with strides {x.strides}")


@fftarena.variant("fft", packages=["no-such-package"])
def lacks_a_package(x, problem):
    return x


def direct_sum(points, values, problem, targets=None):
    if problem.type in ("spread", "interp"):
        raise fftarena.Unsupported("only transforms")
    x = np.stack(points, 1).astype(np.longdouble)
    waves = [np.arange(n) - n // 2 for n in problem.modes]
    waves = [np.fft.ifftshift(k) for k in waves] if problem.order == "fft" else waves
    k = np.stack(targets, 1) if targets else np.array(list(itertools.product(*waves)))
    matrix = np.exp(1j * problem.sign * (x @ k.T)).astype(complex)
    batch = (problem.batch,) * (problem.batch > 1)
    y = values.reshape(*batch, -1) @ (matrix.T if problem.type == 2 else matrix)
    return y.reshape(*batch, *(problem.modes if problem.type == 1 else [-1])).astype(values.dtype)


fftarena.variant("nufft", name="sound")(direct_sum)


@fftarena.variant("nufft")
def no_targets(points, values, problem):
    return direct_sum(points, values, problem)


@fftarena.variant("nufft", name="Planned")
class PlannedSum:
    def __init__(self, problem):
        self.problem = problem

    def set_points(self, points, targets=None):
        points = [axis.copy() for axis in points]
        self.sum = functools.partial(direct_sum, points, problem=self.problem, targets=targets)

    def __call__(self, values):
        return self.sum(values)


@fftarena.variant("nufft", name="stale-points")
class StalePoints(PlannedSum):
    def set_points(self, points):
        if not hasattr(self, "sum"):
            super().set_points(points)


@fftarena.variant("lattice", name="sound")
def least_squares(cell, waves, problem):
    phases, _ = lattice_model.least_squares(waves.astype(float), problem.spacing)
    field = lattice_model.field(cell, phases, problem.order, problem.upsample)
    return phases.astype(waves.dtype), field.astype(waves.dtype)


@fftarena.variant("lattice", name="only-the-field")
def only_the_field(cell, waves, problem):
    return least_squares(cell, waves, problem)[1]


@fftarena.variant("lattice", name="coarse-field")
def coarse_field(cell, waves, problem):
    return waves[0], waves[0, 0]


@fftarena.variant("lattice", name="bad-finish")
class BadFinish:
    def __init__(self, problem):
        self.problem = problem

    def set_cell(self, cell):
        self.cell = cell

    def __call__(self, waves):
        return least_squares(self.cell, waves, self.problem)

    def finish(self, field, fill):
        return field, field, field, field * fill, np.zeros(field.shape, np.uint8)


@fftarena.variant("fk20", name="sound")
def blobs(data, problem):
    from fftarena import kernels

    if problem.op != "blobs":
        raise fftarena.Unsupported("only blobs")
    parts = kernels.cells_and_proofs(data, problem.g1_monomial)
    return np.concatenate([part.reshape(problem.rows, -1) for part in parts], axis=1)


@fftarena.variant("fk20")
def identity(data, problem):
    return data


@fftarena.variant("fk20", capabilities=["recover", "verify"])
def peerdas(data, problem):
    from fftarena import kernels

    setup = kernels.Setup(problem.g1_monomial, problem.g2_monomial)
    if problem.op == "recover":
        parts = kernels.recover_cells_and_proofs(problem.cell_indices, data, setup)
        return np.concatenate([part.reshape(problem.rows, -1) for part in parts], axis=1)
    commitments, indices, cells, proofs = problem.split(data)
    try:
        holds = kernels.verify_cells(commitments, indices.view("<u8").ravel(), cells, proofs, setup)
    except ValueError:
        holds = False
    return np.array([holds], np.int32)
