"""<fftarena/kernels/fft.h>, against NumPy."""

from ctypes import POINTER, c_double, c_int, c_int64
from dataclasses import dataclass, field

import numpy as np
import pytest

from kernel_contract import Contract, Job, in_places, over, refused, run
from kernel_library import (
    CUDA,
    F32,
    F64,
    HOST,
    INVALID_ARGUMENT,
    UNSUPPORTED,
    Allocate,
    Options,
    Release,
    sized_struct,
)

DEVICE, PINNED, PAGEABLE = range(3)
PREBUILT, COMPILED = 1, 2
Lengths = POINTER(c_int64)
Problem = sized_struct(
    **dict.fromkeys(
        ["backend", "precision", "sign", "real", "in_place", "location", "dimensions", "rank"],
        c_int,
    ),
    **dict.fromkeys(["shape", "input_strides", "output_strides"], Lengths),
    max_device_bytes=c_int64,
    max_host_bytes=c_int64,
    scale=c_double,
)
Tuning = sized_struct(
    block_threads=c_int,
    route=c_int,
    **dict.fromkeys(["slab_bytes", "chunk_bytes", "kept_bytes", "slots", "kernel"], c_int64),
    cluster_blocks=c_int64,
)
on_devices = in_places("emulated", "gpu")


def lengths(*values):
    return (c_int64 * len(values))(*values)


def problem_of(shape, /, **fields):
    usual = {"backend": CUDA, "precision": F32, "sign": -1, "dimensions": len(shape)}
    return Problem(**{"shape": lengths(*shape), **usual, **fields})


@dataclass
class Case:
    shape: tuple
    fields: dict = field(default_factory=dict)
    phases: tuple = ()
    tuning: Tuning | None = None
    places = ("emulated", "gpu")

    def estimate(self, place, options):
        problem = problem_of(self.shape, **self.fields)
        return place.library.size("fft_estimate", problem, options, self.tuning)

    def plan(self, place, options):
        return place.library.plan(
            "fft", problem_of(self.shape, **self.fields), options, self.tuning
        )

    def job(self, place, plan, seed):
        problem = problem_of(self.shape, **self.fields)
        axes = tuple(range(-(problem.rank or len(self.shape)), 0))
        draw = np.random.default_rng(seed)
        x = draw.standard_normal(self.shape)
        if not problem.real:
            x = x + 1j * draw.standard_normal(self.shape)
        y = (np.fft.rfftn if problem.real else np.fft.fftn)(x, axes=axes)
        if problem.sign > 0:
            x, y = y, x * np.prod([self.shape[axis] for axis in axes])
        y = y * (problem.scale or 1)
        if problem.precision == F32:
            x, y = (a.astype("c8" if np.iscomplexobj(a) else "f4") for a in (x, y))
        allocate = [place.allocate, place.allocate_pinned, place.allocate_ordinary][
            problem.location
        ]
        source = place.put(x, allocate)
        target = source if problem.in_place else place.put(np.zeros_like(y), allocate)

        def check():
            limit = 1e-6 if problem.precision == F32 else 2e-15
            assert np.linalg.norm(target.get() - y) < limit * np.linalg.norm(y)
            assert problem.in_place or np.array_equal(source.get(), x)

        return Job(lambda stream: place.library("fft_execute", plan, source, target, stream), check)


def out_of_core(shape, budget, phases=("transfer", "fft"), **fields):
    return Case(shape, {"location": PINNED, "max_device_bytes": budget, **fields}, phases)


CASES = {
    "one-pass": Case((3, 16, 32), {"rank": 2, "sign": 1, "precision": F64}),
    "with-a-workspace": Case(
        (2, 32768), {"rank": 1, "in_place": 1}, tuning=Tuning(kernel=PREBUILT)
    ),
    "in-clusters": Case(
        (3, 48, 64), {"rank": 2}, tuning=Tuning(block_threads=64, cluster_blocks=4)
    ),
    "two-launches": Case((30, 40, 54), {"real": 1}, tuning=Tuning(block_threads=64)),
    "compiled": Case(
        (120, 70, 90),
        {"rank": 2, "real": 1, "sign": 1, "scale": -0.3},
        tuning=Tuning(kernel=COMPILED, block_threads=32, slab_bytes=120000),
    ),
    "out-of-core": out_of_core((48, 2, 1024), 512 << 10),
    "short-rows": out_of_core((90, 77), 16 << 10, real=1, sign=1, precision=F64),
}
pytest_generate_tests = over(CASES)


class TestPlans(Contract):
    pass


@on_devices
def test_the_cases_reach_what_they_are_named_for(place):
    def metrics(name):
        with CASES[name].plan(place, None) as plan:
            return place.library.values("metrics", plan)

    assert metrics("with-a-workspace")["work_area_bytes"] == 2 * 32768 * 8
    assert (metrics("compiled")["passes"], metrics("compiled")["launches"]) == (2, 1)
    assert metrics("in-clusters")["cluster_blocks"] == 4
    assert metrics("two-launches")["launches"] == 2
    assert "host_copies" not in metrics("out-of-core")
    assert metrics("out-of-core")["passes"] == 2
    assert metrics("short-rows")["host_copies"] == 1


@on_devices
@pytest.mark.parametrize("shape", [(6, 8), (5, 6, 9), (64, 315), (3, 9450), (100, 96)])
def test_a_spectrum_that_is_not_hermitian_gives_numpys_reals(place, shape):
    draw = np.random.default_rng(1)
    spectrum = draw.standard_normal((*shape[:-1], shape[-1] // 2 + 1, 2)) @ [1, 1j]
    problem = problem_of(shape, real=1, sign=1, precision=F64)
    source, target = (place.put(a, place.allocate) for a in (spectrum, np.zeros(shape)))
    with place.library.plan(
        "fft", problem, None, Tuning(kernel=COMPILED, block_threads=64)
    ) as plan:
        place.library("fft_execute", plan, source, target, None)
        place.library("plan_wait", plan, None)
        with refused(INVALID_ARGUMENT, "output is not aligned to 16 bytes"):
            place.library("fft_execute", plan, source, target.address + 8, None)
    expected = np.fft.irfftn(spectrum, shape, range(len(shape)), norm="forward")
    assert np.linalg.norm(target.get() - expected) < 2e-15 * np.linalg.norm(expected)


BLOCKING = [
    out_of_core((40, 50), 8 << 10, location=PAGEABLE),
    out_of_core((3, 4000), 8 << 10, real=1, rank=1),
]


@on_devices
@pytest.mark.parametrize("blocking", BLOCKING, ids=["pageable", "widened"])
def test_a_plan_whose_data_the_host_copies(place, blocking):
    with blocking.plan(place, None) as plan:
        job = blocking.job(place, plan, 0)

        def refuse(stream):
            with refused(UNSUPPORTED, "a graph cannot capture it"):
                job.execute(stream)

        if place.name == "gpu":
            place.capture(refuse)
        run(place, plan, job, place.new_stream())


@on_devices
def test_real_rows_are_padded_in_place(place):
    x = np.random.default_rng(0).standard_normal((6, 12)).astype("f4")
    # The array starts 4 bytes past an aligned address.
    array = place.put(np.pad(x.ravel(), (1, 0)), place.allocate_pinned)
    problem = problem_of((6, 10), real=1, in_place=1, location=PINNED, max_device_bytes=1 << 20)
    with place.library.plan("fft", problem, None, None) as plan:
        place.library("fft_execute", plan, array.address + 4, array.address + 4, None)
        place.library("plan_wait", plan, None)
    spectrum = array.get()[1:].copy().view("c8").reshape(6, 6)
    assert np.allclose(spectrum, np.fft.rfft2(x[:, :10]), atol=1e-5)


@on_devices
def test_tuning_gives_way_where_its_arrays_do_not_fit(place):
    small = Case((64, 1024), {"rank": 1}, tuning=Tuning(kernel=PREBUILT))

    def plan_with(max_bytes):
        def allocate(_, size):
            return place.allocate(size) if size <= max_bytes else None

        options = Options(tune=1, allocate=Allocate(allocate), release=Release(lambda *_: None))
        with small.plan(place, options) as plan:
            run(place, plan, small.job(place, plan, 0))
            return place.library.values("metrics", plan).get("tuned")

    assert (plan_with(1 << 30), plan_with(64 << 10)) == (1, None)


@on_devices
@pytest.mark.parametrize(
    ("shape", "fields", "status", "message"),
    [
        ((8,), {"backend": 0}, INVALID_ARGUMENT, "backend is 0"),
        ((8,), {"backend": HOST}, UNSUPPORTED, "no kernels for the host"),
        ((8,), {"precision": 3}, INVALID_ARGUMENT, "precision is 3"),
        ((8,), {"sign": 0}, INVALID_ARGUMENT, "sign is 0"),
        ((8,), {"location": 3}, INVALID_ARGUMENT, "location is 3"),
        ((8,), {"dimensions": 0}, INVALID_ARGUMENT, "dimensions is 0"),
        ((8,), {"dimensions": 33}, INVALID_ARGUMENT, "at most 32"),
        ((8,), {"rank": 2}, INVALID_ARGUMENT, "rank is 2"),
        ((8,), {"shape": None}, INVALID_ARGUMENT, "shape is a null pointer"),
        ((8, 0), {}, INVALID_ARGUMENT, r"shape\[1\] is 0"),
        ((1 << 40, 1 << 40), {}, INVALID_ARGUMENT, "overflows"),
        ((1 << 23, 1 << 23), {}, INVALID_ARGUMENT, "256 TiB"),
        ((4, 4), {"input_strides": lengths(1 << 62, 1)}, INVALID_ARGUMENT, "overflows"),
        ((4, 4), {"output_strides": lengths(2, 1)}, INVALID_ARGUMENT, "two elements in one place"),
        ((4, 4), {"input_strides": lengths(-4, 1)}, UNSUPPORTED, "positive strides"),
        ((2, 2, 2, 2), {}, UNSUPPORTED, "rank is 4"),
        ((34,), {}, UNSUPPORTED, "prime factor 17"),
        ((1 << 31,), {}, UNSUPPORTED, r"2\^30 points"),
        ((1 << 40, 2), {"rank": 1}, UNSUPPORTED, "1 TiB"),
        ((8,), {"scale": np.inf}, INVALID_ARGUMENT, "scale is inf"),
        ((8,), {"scale": 0.5, "location": PINNED}, UNSUPPORTED, "does the FFT scale"),
        ((8,), {"max_device_bytes": -1}, INVALID_ARGUMENT, "max_device_bytes is -1"),
        ((1009,), {"location": PINNED, "max_device_bytes": 99}, UNSUPPORTED, "prime length 1009"),
    ],
)
def test_a_bad_problem_is_refused(place, shape, fields, status, message):
    problem = problem_of(shape, **fields)
    with refused(status, message):
        place.library.size("fft_estimate", problem, None, None)
    with refused(status, message), place.library.plan("fft", problem, None, None):
        pass


@on_devices
@pytest.mark.parametrize(
    "name",
    ["block_threads", "route", "slab_bytes", "kept_bytes", "slots", "kernel", "cluster_blocks"],
)
def test_bad_tuning_is_refused(place, name):
    with refused(INVALID_ARGUMENT, f"{name} is -2"):
        place.library.size("fft_estimate", problem_of((8,)), None, Tuning(**{name: -2}))


@on_devices
def test_the_plans_own_host_arrays_have_a_limit(place):
    case = out_of_core((4096,), 8 << 10, in_place=1, max_host_bytes=1024)
    with refused(UNSUPPORTED, "of host memory, and 1 KiB is allowed"), case.plan(place, None):
        pass


@on_devices
def test_bad_arrays_are_refused_and_the_plan_still_works(place):
    at, case = place.allocate(4096), Case((64,))
    with case.plan(place, None) as plan:
        for source, target, message in [
            (None, at, "input is a null pointer"),
            (at, None, "output is a null pointer"),
            (at, at + 1028, "output is not aligned to 8 bytes"),
            (at, at, "input and output overlap"),
            (at + 504, at, "input and output overlap"),
        ]:
            with refused(INVALID_ARGUMENT, message):
                place.library("fft_execute", plan, source, target, None)
        run(place, plan, case.job(place, plan, 0))
    with Case((64,), {"in_place": 1}).plan(place, None) as plan, refused(INVALID_ARGUMENT, "same"):
        place.library("fft_execute", plan, at, at + 1024, None)


@in_places("gpu")
def test_memory_of_the_wrong_kind_is_refused(place):
    for location, allocate, message in [
        (DEVICE, place.allocate_ordinary, "neither device memory nor pinned"),
        (PINNED, place.allocate_ordinary, "not in pinned host memory"),
        (PAGEABLE, place.allocate, "not in host memory"),
    ]:
        case, at = Case((64,), {"location": location, "in_place": 1}), allocate(512)
        with case.plan(place, None) as plan, refused(INVALID_ARGUMENT, message):
            place.library("fft_execute", plan, at, at, None)
