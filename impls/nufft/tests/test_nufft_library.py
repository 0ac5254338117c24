"""The C interface of <fftarena/kernels/nufft.h>, against direct sums."""

import contextlib
import ctypes
import functools
import re
import shutil
import subprocess
import sys
from ctypes import c_char_p, c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass, field

import numpy as np
import pytest

from kernel_contract import Contract, CountingAllocator, Job, in_places, over, refused, run
from kernel_library import (
    F32,
    F64,
    INVALID_ARGUMENT,
    OUT_OF_MEMORY,
    UNSUPPORTED,
    Options,
    sized_struct,
)

TYPE1, TYPE2, TYPE3, SPREAD, INTERP = range(1, 6)
ON, OFF = 1, 2
Problem = sized_struct(
    backend=c_int,
    precision=c_int,
    type=c_int,
    rank=c_int,
    modes=c_int64 * 3,
    points=c_int64,
    targets=c_int64,
    batch=c_int64,
    tolerance=c_double,
    sign=c_int,
    order=c_int,
)
Tuning = sized_struct(
    **dict.fromkeys(["bin", "subproblem", "rows", "groups", "sort", "prune"], c_int),
    tune_seconds=c_double,
    widening=c_int64,
    members=c_int64,
    vector_bytes=c_int64,
)
Points = sized_struct(count=c_int64, coordinates=c_void_p * 3, stride=c_int64)
PLACES = ("host", "emulated", "gpu")
everywhere = in_places(*PLACES)


def point_set(place, x, interleaved=False):
    """From an array of shape (count, rank), which is passed as it is or one axis at a time."""
    count, rank = x.shape
    if interleaved:
        start = place.put(x).address
        axes = tuple(start + axis * x.itemsize for axis in range(rank))
        return Points(count=count, coordinates=axes, stride=rank)
    return Points(count=count, coordinates=tuple(place.put(axis).address for axis in x.T))


@dataclass
class Case:
    type: int
    modes: tuple
    real: type = np.float64
    count: int = 90
    batch: int = 1
    sign: int = 1
    order: int = 0
    tolerance: float = 1e-5
    interleaved: bool = False
    #: This many of the points coincide.
    repeats: int = 0
    tuning: dict = field(default_factory=dict)
    places: tuple = PLACES

    @property
    def phases(self):
        steps = {TYPE1: ["spread"], TYPE2: ["interp"], TYPE3: ["spread", "interp"]}
        if self.type in steps:
            return [*steps[self.type], "fft", "deconvolve"]
        return ["spread" if self.type == SPREAD else "interp"]

    def problem(self, place, **changes):
        fields = {
            "backend": place.backend,
            "precision": F32 if self.real == np.float32 else F64,
            "type": self.type,
            "rank": len(self.modes),
            "modes": self.modes,
            "points": self.count,
            "targets": self.count // 2 * (self.type == TYPE3),
            "batch": self.batch,
            "tolerance": self.tolerance,
            "sign": self.sign,
            "order": self.order,
        }
        return Problem(**{**fields, **changes})

    def geometry(self, count=None, stretch=1):
        """The points and the targets. In type 3, 2 X S / pi is at most `modes` times `stretch`."""
        count = self.count if count is None else count
        random = np.random.default_rng(count)
        x = random.uniform(-np.pi, np.pi, (count, len(self.modes))) + 1
        x[: self.repeats] = 0.7
        q = random.uniform(-0.5, 0.5, (count // 2, len(self.modes))) * self.modes * stretch - 3
        return x.astype(self.real), q.astype(self.real) if self.type == TYPE3 else None

    def matrix(self, x, q):
        """From the input to the output."""
        x = x.astype(float)
        if self.type == TYPE3:
            return np.exp(1j * self.sign * q.astype(float) @ x.T)
        axes = [self.axis_matrix(n, own) for n, own in zip(self.modes, x.T, strict=True)]
        whole = functools.reduce(
            lambda a, b: (a[:, None] * b).reshape(len(a) * len(b), len(x)), axes
        )
        return whole if self.type in (TYPE1, SPREAD) else whole.T

    def axis_matrix(self, n, x):
        if self.type <= TYPE2:
            k = np.arange(n) - n // 2
            return np.exp(1j * self.sign * np.outer(np.fft.ifftshift(k) if self.order else k, x))
        width = round(1 - np.log10(self.tolerance))
        t = (np.arange(n)[:, None] - n * x / (2 * np.pi) + n / 2) % n - n / 2
        square = np.maximum(1 - (2 * t / width) ** 2, 0)
        return np.exp(2.3 * width * (np.sqrt(square) - 1)) * (square > 0)

    def estimate(self, place, options):
        tuning = Tuning(**self.tuning)
        return place.library.size("nufft_estimate", self.problem(place), options, tuning)

    def bare_plan(self, place, options=None, **changes):
        tuning = Tuning(**self.tuning)
        return place.library.plan("nufft", self.problem(place, **changes), options, tuning)

    def set_points(self, place, plan, x, q):
        sets = [None if own is None else point_set(place, own, self.interleaved) for own in (x, q)]
        place.library("nufft_set_points", plan, *sets, place.new_stream())

    @contextlib.contextmanager
    def plan(self, place, options):
        with self.bare_plan(place, options) as plan:
            self.set_points(place, plan, *self.geometry())
            yield plan

    def job(self, place, plan, seed, geometry=None):
        matrix = self.matrix(*(geometry or self.geometry()))
        kind = np.result_type(self.real, np.complex64)
        noise = np.random.default_rng(seed).normal(size=(self.batch, matrix.shape[1], 2))
        values = (noise @ [1, 1j]).astype(kind)
        expected = values @ matrix.T
        source, result = place.put(values), place.put(np.full(expected.shape, np.nan, kind))

        def check():
            error = np.linalg.norm(result.get() - expected)
            assert error <= 5 * self.tolerance * np.linalg.norm(expected)
            assert np.array_equal(source.get(), values)

        return Job(lambda s: place.library("nufft_execute", plan, source, result, s), check)

    def check_on(self, place, plan, geometry):
        self.set_points(place, plan, *geometry)
        run(place, plan, self.job(place, plan, 0, geometry))


CASES = {
    "type1-pruned": Case(TYPE1, (7, 6, 9), np.float32, batch=2, sign=-1, interleaved=True),
    "type2-unsorted": Case(TYPE2, (101,), order=1, tolerance=1e-11),
    "type2-3d": Case(TYPE2, (5, 8, 6), count=40, places=("host", "emulated")),
    "type3": Case(TYPE3, (9, 14), batch=2, sign=-1, interleaved=True),
    "spread-crowded": Case(
        SPREAD, (40,), np.float32, 200, tolerance=1e-6, repeats=150, tuning={"subproblem": 1}
    ),
    "interp": Case(INTERP, (20, 13), sign=0, places=("host", "emulated")),
}
pytest_generate_tests = over(CASES)
LINE = Case(TYPE1, (16,))


class TestContract(Contract):
    pass


def test_the_number_of_points_may_change(place, case):
    with case.bare_plan(place, points=0, targets=0) as plan:
        for count, stretch in [(30, 1), (301, 3), (301, 0.2), (0, 1), (case.count, 1)]:
            case.check_on(place, plan, case.geometry(count, stretch))


def test_a_coordinate_that_is_not_finite_is_named_and_the_plan_recovers(place, case):
    axis = len(case.modes) - 1
    with case.plan(place, None) as plan:
        job = case.job(place, plan, 0)
        for which, name in enumerate(["points", "targets"][: 1 + (case.type == TYPE3)]):
            for index, value in [(0, np.nan), (17, np.inf), (-1, -np.inf)]:
                geometry = case.geometry()
                geometry[which][[index, -1], axis] = value
                first = index % len(geometry[which])
                message = rf"^{name}.coordinates\[{axis}\] is NaN or infinite at index {first}$"
                with refused(INVALID_ARGUMENT, message):
                    case.set_points(place, plan, *geometry)
                with refused(INVALID_ARGUMENT, "has no points"):
                    job.execute(None)
        case.check_on(place, plan, case.geometry())


@everywhere
@pytest.mark.parametrize("kind", [TYPE1, TYPE2])
@pytest.mark.parametrize(("modes", "axis"), [((64,), 0), ((8, 8), 1), ((8, 8, 8), 1)])
def test_a_nan_is_found_among_many_points(place, kind, modes, axis):
    case = Case(kind, modes, np.float32, 140_000)
    x, _ = case.geometry()
    x[[135_001, 139_000], axis] = np.nan
    with (
        case.bare_plan(place, Options(threads=3)) as plan,
        refused(INVALID_ARGUMENT, rf"\[{axis}\] is NaN or infinite at index 135001$"),
    ):
        case.set_points(place, plan, x, None)


@everywhere
@pytest.mark.parametrize("real", [np.float32, np.float64])
@pytest.mark.parametrize("kind", [TYPE1, TYPE2])
def test_the_largest_finite_coordinates_are_folded(place, kind, real):
    class Reduced(Case):
        def axis_matrix(self, n, x):
            return super().axis_matrix(n, np.arctan2(np.sin(x), np.cos(x)))

    limits = np.finfo(real)
    x = np.array([[limits.max], [limits.min], [limits.smallest_subnormal], [7e12], [-3e15]], real)
    case = Reduced(kind, (33,), real, interleaved=True)
    with case.bare_plan(place) as plan:
        case.check_on(place, plan, (x, None))


@everywhere
def test_type_3_refuses_extents_that_it_cannot_compute(place):
    case = Case(TYPE3, (4, 4, 4), count=8)
    box = np.array([[-1.0] * 3, [1.0] * 3])
    with case.bare_plan(place, modes=(0, 0, 0)) as plan:
        for x, q, status, message in [
            (box * 1e308, box * 1e308, UNSUPPORTED, "over 2\\^30 fine cells on an axis"),
            (box * 1e5, box * 1e5, UNSUPPORTED, "over 2\\^30 fine cells on an axis"),
            (box * 1e4, box * 1e4, UNSUPPORTED, "exceeds the limits"),
            (box * 0 + 1e200, box * 0 - 1e200, UNSUPPORTED, "overflows double precision"),
            (box * 90, box * 90, OUT_OF_MEMORY, "TiB"),
        ]:
            with refused(status, message):
                case.set_points(place, plan, x, q)
        case.check_on(place, plan, (box * 1e308, box * 0))
        case.check_on(place, plan, case.geometry())


@everywhere
def test_type_3_asks_for_a_workspace_that_fits_its_points(place):
    case = CASES["type3"]
    with case.bare_plan(place, Options(external_workspace=1)) as plan:
        sizes = [place.library.size("plan_workspace_bytes", plan)]
        for stretch in (1, 4):
            geometry = case.geometry(stretch=stretch)
            case.set_points(place, plan, *geometry)
            job = case.job(place, plan, 0, geometry)
            with refused(INVALID_ARGUMENT, "needs a workspace"):
                job.execute(None)
            sizes.append(place.library.size("plan_workspace_bytes", plan))
            place.library("plan_set_workspace", plan, place.allocate(sizes[-1]), sizes[-1])
            run(place, plan, job)
        assert 0 == sizes[0] < sizes[1] < sizes[2]


@everywhere
@pytest.mark.parametrize(
    "case_", [Case(TYPE1, (300, 200), count=400_000), Case(TYPE3, (30, 20, 25), count=100_000)]
)
def test_a_large_plan_stays_within_its_estimate(place, case_):
    allocator = CountingAllocator(place)
    # Only type 3 needs its points to allocate, and two corners span the same box as all of them.
    x, q = case_.geometry()
    with case_.bare_plan(place, allocator.options) as plan:
        if q is not None and place.name != "emulated":
            case_.set_points(place, plan, x, q)
        elif q is not None:
            case_.set_points(place, plan, *(np.stack([a.min(0), a.max(0)]) for a in (x, q)))
    estimate = case_.estimate(place, allocator.options)
    assert estimate / 10 < allocator.peak <= estimate


@in_places("host", "emulated")
@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"struct_size": 8}, INVALID_ARGUMENT, "problem.struct_size"),
        ({"backend": 0}, INVALID_ARGUMENT, "backend is 0"),
        ({"precision": 3}, INVALID_ARGUMENT, "precision is 3"),
        ({"type": 0}, INVALID_ARGUMENT, "type is 0"),
        ({"type": 6}, INVALID_ARGUMENT, "type is 6"),
        ({"rank": 0}, INVALID_ARGUMENT, "rank is 0"),
        ({"rank": 4}, INVALID_ARGUMENT, "rank is 4"),
        ({"rank": 2}, INVALID_ARGUMENT, r"modes\[1\] is 0"),
        ({"modes": (2**63 - 1,)}, INVALID_ARGUMENT, r"modes\[0\]"),
        ({"points": -1}, INVALID_ARGUMENT, "points is -1"),
        ({"targets": 1}, INVALID_ARGUMENT, "targets is 1"),
        ({"batch": -1}, INVALID_ARGUMENT, "batch is -1"),
        ({"batch": 2**60}, INVALID_ARGUMENT, "overflows 64 bits"),
        ({"tolerance": 0}, INVALID_ARGUMENT, "tolerance is 0"),
        ({"tolerance": 1}, INVALID_ARGUMENT, "tolerance is 1"),
        ({"tolerance": np.nan}, INVALID_ARGUMENT, "tolerance is nan"),
        ({"sign": 0}, INVALID_ARGUMENT, "sign is 0"),
        ({"order": 2}, INVALID_ARGUMENT, "order is 2"),
        ({"type": TYPE3, "order": 1}, INVALID_ARGUMENT, "order is 1"),
        ({"tolerance": 1e-15}, UNSUPPORTED, "reaches only 1e-14"),
        ({"tolerance": 9e-7, "precision": F32}, UNSUPPORTED, "reaches only 1e-06"),
        ({"points": 2**63 - 1}, UNSUPPORTED, "points exceed the limit"),
        ({"type": TYPE3, "targets": 2**31}, UNSUPPORTED, "points exceed the limit"),
        ({"modes": (2**29 + 1,), "points": 0}, UNSUPPORTED, "exceeds the limits"),
        ({"modes": (2**30 - 1,)}, UNSUPPORTED, "exceeds the limits"),
        ({"rank": 3, "modes": (2**29,) * 3}, UNSUPPORTED, "exceeds the limits"),
        ({"type": SPREAD, "modes": (11,)}, UNSUPPORTED, "each axis needs 12 cells"),
    ],
)
def test_a_bad_problem_is_refused_by_the_estimate_and_the_plan(place, changes, status, message):
    with refused(status, message):
        place.library.size("nufft_estimate", LINE.problem(place, **changes), None, None)
    with refused(status, message), LINE.bare_plan(place, **changes):
        pass


@in_places("host", "emulated")
def test_a_bad_tuning_is_refused(place):
    limits = {"bin": 1024, "subproblem": 2**20, "rows": 32, "groups": 1024, "sort": 2, "prune": 3}
    wrong = [(name, value) for name, limit in limits.items() for value in (-1, limit + 1)]
    wrong += [
        ("widening", -2),
        ("widening", 5),
        ("members", -1),
        ("members", 257),
        ("vector_bytes", 24),
    ]
    for name, value in [*wrong, ("tune_seconds", np.nan), ("tune_seconds", -1)]:
        case = Case(TYPE1, (16,), tuning={name: value})
        with refused(INVALID_ARGUMENT, f"tuning.{name} is"), case.bare_plan(place):
            pass
    name, value = ("bin", 1024) if place.name == "host" else ("sort", OFF)
    for kind in (TYPE1, TYPE3):
        case = Case(kind, (300, 300, 300), tuning={name: value, "widening": -1})
        with refused(UNSUPPORTED, name):
            case.estimate(place, None)


@in_places("host", "emulated")
def test_the_tightest_tolerance_of_f32_may_be_a_float(place):
    case = Case(TYPE3, (20,), np.float32, tolerance=float(np.float32(1e-6)))
    with case.bare_plan(place) as plan:
        case.check_on(place, plan, case.geometry())


@everywhere
def test_bad_arguments_are_refused(place):
    library = place.library
    x = place.put(LINE.geometry()[0])
    good = {"count": LINE.count, "coordinates": (x.address,)}
    values = place.put(np.zeros(200, complex))
    modes = values.address + 16 * LINE.count
    with refused(INVALID_ARGUMENT, "problem is a null"), library.plan("nufft", None, None, None):
        pass
    with refused(INVALID_ARGUMENT, "plan is a null"):
        library("nufft_set_points", None, Points(**good), None, None)
    with LINE.bare_plan(place) as plan:
        for points, targets, message in [
            (None, None, "points is a null"),
            (Points(**good), Points(**good), "only type 3 has targets"),
            (Points(count=-1), None, "points.count is -1"),
            (Points(count=1), None, r"points.coordinates\[0\] is a null"),
            (Points(count=1, coordinates=(x.address + 4,)), None, "not aligned to 8"),
            (Points(**good, stride=-1), None, "points.stride is -1"),
            (Points(**good, stride=2**24 + 1), None, "points.stride"),
        ]:
            with refused(INVALID_ARGUMENT, message):
                library("nufft_set_points", plan, points, targets, None)
            with refused(INVALID_ARGUMENT, "has no points"):
                library("nufft_execute", plan, values, modes, None)
            library("nufft_set_points", plan, Points(**good), None, None)
        for source, result, message in [
            (None, modes, "input is a null"),
            (values, None, "output is a null"),
            (values, modes + 8, "output is not aligned to 16"),
            (values, modes - 16, "input and output overlap"),
            (values, x, "coordinates and output overlap"),
        ]:
            with refused(INVALID_ARGUMENT, message):
                library("nufft_execute", plan, source, result, None)
        run(place, plan, LINE.job(place, plan, 0))
        with refused(UNSUPPORTED, "points exceed the limit"):
            library("nufft_set_points", plan, Points(**{**good, "count": 2**32 + 1}), None, None)
    with CASES["type3"].bare_plan(place) as plan, refused(INVALID_ARGUMENT, "targets is a null"):
        library("nufft_set_points", plan, Points(), None, None)


@in_places("host")
def test_a_refused_stream_also_leaves_no_points(place):
    with LINE.plan(place, None) as plan:
        with refused(INVALID_ARGUMENT, "stream must be null"):
            place.library("nufft_set_points", plan, Points(), None, 1)
        with refused(INVALID_ARGUMENT, "has no points"):
            LINE.job(place, plan, 0).execute(None)


@in_places("host")
def test_the_fine_grid_is_told(place):
    lengths = (c_int64 * 3)()
    place.library("nufft_fine_grid", Case(TYPE2, (1, 77)).problem(place), None, lengths)
    assert list(lengths) == [12, 160, 0]

    def length(widening=0, **changes):
        problem = Case(TYPE2, (500, 500)).problem(place, **changes)
        place.library("nufft_fine_grid", problem, Tuning(widening=widening), lengths)
        return lengths[0]

    assert 500 < length(points=100) < length(points=100, widening=1) < 1000
    # Many points, an unknown number, or a tolerance that rounding would spoil.
    tight = {"precision": F32, "tolerance": 1e-6}
    assert length(points=10**8) == length(points=0) == length(points=100, **tight) == 1000
    assert length(points=100, widening=-1) == 1000


@in_places("host")
@pytest.mark.parametrize("tune", [0, 1])
@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_the_applications_fftw_is_left_as_it_was(place, arena, real, tune):
    version = c_char_p()
    place.library("nufft_fftw_version", ctypes.byref(version))
    assert version.value.startswith(b"fftw-3")
    # Its symbols include those of the FFTW that it links.
    module = ctypes.CDLL(str(arena.root / "lib/fftarena/kernels-fftw.so"))

    def fftw(name, *arguments, result=c_int):
        function = getattr(module, f"fftw{'f' * (real == np.float32)}_{name}")
        function.restype = result
        return function(*arguments)

    def wisdom():
        return sorted(fftw("export_wisdom_to_string", result=c_char_p).splitlines())

    fftw("init_threads")
    fftw("forget_wisdom")
    empty = wisdom()
    fftw("plan_with_nthreads", 3)
    data = place.put(np.zeros(48, complex))
    fftw("destroy_plan", c_void_p(fftw("plan_dft_1d", 48, data, data, 1, 0, result=c_void_p)))
    before = wisdom()
    assert len(before) > len(empty)

    # This grid is large enough for FFTW's threads.
    case = Case(TYPE2, (80, 64), real, count=20, tuning={"tune_seconds": 0.05})
    with case.plan(place, Options(tune=tune, threads=2)) as plan:
        assert (wisdom(), fftw("planner_nthreads")) == (before, 3)
        run(place, plan, case.job(place, plan, 0))
        assert place.library.values("metrics", plan) == ({"tuned": 1} if tune else {})
    assert (wisdom(), fftw("planner_nthreads")) == (before, 3)


WITHOUT_FFTW = """
import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
library.fftarena_last_error.restype = ctypes.c_char_p
for problem in sys.argv[2:]:
    plan = ctypes.byref(ctypes.c_void_p())
    status = library.fftarena_nufft_plan(bytes.fromhex(problem), None, None, plan)
    print(status, library.fftarena_last_error())
print("fftw" in open("/proc/self/maps").read().replace(sys.argv[1], ""))
"""


@in_places("host")
def test_without_its_module_only_the_hosts_fft_is_missing(place, arena):
    (arena.folder / "fftarena").mkdir()
    (arena.folder / "fftarena/libraries").symlink_to(arena.root / "lib/fftarena/libraries")
    copy = shutil.copy(arena.root / "lib/libfftarena_kernels.so", arena.folder)
    problems = [bytes(LINE.problem(place, type=kind)).hex() for kind in (SPREAD, TYPE1, TYPE3)]
    command = [sys.executable, "-c", WITHOUT_FFTW, copy, *problems]
    spread, *others, has_fftw = subprocess.check_output(command, text=True).splitlines()
    assert (spread, has_fftw, len(others)) == ("0 b''", "False", 2)
    for line in others:
        assert re.match(f"{UNSUPPORTED} .*cannot load FFTW.*kernels-fftw.so.*No such file", line)
