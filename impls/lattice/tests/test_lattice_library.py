"""<fftarena/kernels/lattice.h>, called as a user would, against the suite's model in NumPy."""

import contextlib
import functools
from ctypes import c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass

import lattice_model as model
import numpy as np

from kernel_contract import Contract, Job, in_places, over, refused, run
from kernel_library import F32, F64, INVALID_ARGUMENT, UNSUPPORTED, Options, sized_struct

Problem = sized_struct(
    backend=c_int,
    precision=c_int,
    grid=c_int64 * 3,
    spacing=c_double * 3,
    order=c_int,
    upsample=c_int,
)
Tuning = sized_struct(reserved=c_int64)
OUTPUTS = ("normalised", "ranged", "bordered", "filled", "mask")
Finishing = sized_struct(
    **dict.fromkeys((*OUTPUTS, "fill"), c_void_p), range=c_double * 2, iso=c_double, band=c_double
)

PLACES = ("host", "emulated", "gpu")
CELL = np.random.default_rng(0).normal(3, 2, (9, 12, 37))


def set_cell(place, plan, cell, stream=None):
    cell = np.ascontiguousarray(cell, np.float64)
    place.library("lattice_set_cell", plan, (c_int64 * 3)(*cell.shape), cell.ctypes.data, stream)


class Arrays:
    """All that `execute` and `finish` take. The outputs start with every bit set, so as NaNs."""

    def __init__(self, place, plan, case, waves):
        def unwritten(shape, dtype=case.dtype):
            size = np.prod(shape) * np.dtype(dtype).itemsize
            return place.put(np.full(size, 0xFF, np.uint8).view(dtype).reshape(shape))

        self.call = lambda name, *arguments: place.library(f"lattice_{name}", plan, *arguments)
        fine = tuple(n * max(case.upsample, 1) for n in case.grid)
        self.waves = place.put(waves)
        self.fill = place.put(np.linspace(-1, 2, np.prod(fine), dtype=case.dtype).reshape(fine))
        self.phases = unwritten((3, *case.grid))
        self.field = unwritten(fine)
        self.outputs = {name: unwritten(fine) for name in OUTPUTS[:-1]}
        self.outputs["mask"] = unwritten(fine, np.uint8)

    def execute(self, stream=None, **changes):
        arrays = {"waves": self.waves, "phases": self.phases, "field": self.field, **changes}
        self.call("execute", *arrays.values(), stream)

    def finish(self, stream=None, **changes):
        fields = {name: array.address for name, array in self.outputs.items()}
        fields |= {"fill": self.fill.address, "range": (5, -2), "iso": 0.4, **changes}
        self.call("finish", self.field, Finishing(**fields), stream)

    def check_finish(self, names=OUTPUTS, band=0.1):
        s = self.field.get().astype(np.float64)
        v = (s - s.min()) / np.ptp(s)
        inside = np.pad(np.ones(np.subtract(s.shape, 2)), 1)
        expected = {"normalised": v, "ranged": 5 - 7 * v, "bordered": v * inside}
        expected["filled"] = s * self.fill.get()
        epsilon = np.finfo(self.field.dtype).eps
        for name, array in self.outputs.items():
            found = array.get()
            if name not in names:
                assert set(found.tobytes()) == {0xFF}
            elif name == "mask":
                depth = band - np.abs(v - 0.4)
                clear = np.abs(depth) > 4 * epsilon
                assert (found == (depth > 0) * inside)[clear].all()
                assert found.any()
            else:
                scale = np.abs(expected[name]).max()
                assert np.abs(found - expected[name]).max() <= 4 * epsilon * scale


@dataclass(frozen=True)
class Case:
    dtype: type
    grid: tuple
    order: int
    upsample: int = 0
    spacing: tuple = (0, 0, 0)

    places = PLACES
    phases = ("rhs", "solve", "sum")

    def problem(self, place, **changes):
        fields = {name: getattr(self, name) for name in ("grid", "spacing", "order", "upsample")}
        fields |= {"backend": place.backend, "precision": F32 if self.dtype == np.float32 else F64}
        return Problem(**{**fields, **changes})

    def estimate(self, place, options):
        return place.library.size("lattice_estimate", self.problem(place), options, None)

    @contextlib.contextmanager
    def plan(self, place, options=None):
        with place.library.plan("lattice", self.problem(place), options, None) as plan:
            set_cell(place, plan, CELL)
            yield plan

    def waves(self, seed):
        return np.random.default_rng(seed).normal(0.4, 0.5, (3, 3, *self.grid)).astype(self.dtype)

    def job(self, place, plan, seed, cell_sign=1):
        arrays = Arrays(place, plan, self, self.waves(seed))

        def execute(stream):
            arrays.execute(stream)
            arrays.finish(stream)

        def check():
            phases, field = answer(self, seed, cell_sign)
            limit = 1e-5 if self.dtype == np.float32 else 1e-11
            assert np.abs(arrays.phases.get() - phases).max() < limit * np.abs(phases).max()
            assert np.abs(arrays.field.get() - field).max() < 10 * limit * np.ptp(field)
            arrays.check_finish()

        return Job(execute, check)


@functools.cache
def answer(case, seed, cell_sign):
    spacing = case.spacing if any(case.spacing) else (1, 1, 1)
    phases, _ = model.least_squares(case.waves(seed).astype(np.float64), spacing)
    return phases, model.field(cell_sign * CELL, phases, case.order, max(case.upsample, 1))


SINGLE = Case(np.float32, (5, 6, 7), order=2, upsample=2, spacing=(2, 1, 0.5))
CASES = {
    "f32": SINGLE,
    "f64-weights-in-memory": Case(np.float64, (6, 4, 5), order=4),
    "f32-solved-in-f64": Case(np.float32, (4, 4, 19), order=1, upsample=3),
}
pytest_generate_tests = over(CASES)


class TestLattice(Contract):
    pass


def test_a_new_cell_replaces_the_old_and_a_refused_one_does_not(place, case):
    def with_samples(*values):
        cell = CELL.copy()
        cell.flat[-len(values) :] = values
        return cell

    with case.plan(place) as plan:
        stream = place.new_stream()
        before, after = case.job(place, plan, 0), case.job(place, plan, 1, cell_sign=-1)
        before.execute(stream)
        set_cell(place, plan, -1e-300 * CELL, stream)
        for cell, message in [
            (with_samples(np.nan), "a NaN or an infinity"),
            (with_samples(-np.inf), "a NaN or an infinity"),
            (with_samples(-1e308, 1e308), "overflows"),
            (np.full_like(CELL, 7), "constant"),
            (CELL[:, : 2 * case.order], rf"lengths\[1\] is {2 * case.order}"),
        ]:
            with refused(INVALID_ARGUMENT, message):
                set_cell(place, plan, cell, stream)
        run(place, plan, after, stream)
        before.check()


def test_waves_that_are_not_finite_are_reported_and_give_no_field(place, case):
    with case.plan(place) as plan:
        for wave, position, value in [(0, 0, np.nan), (1, 101, np.inf), (2, -1, -np.inf)]:
            waves = case.waves(0)
            waves[wave].flat[position] = value
            arrays = Arrays(place, plan, case, waves)
            for array in (arrays.phases, arrays.field, arrays.outputs["normalised"]):
                array.set(np.ones(array.shape))
            report = arrays.execute
            if place.name != "host":
                arrays.execute()
                case.job(place, plan, 0).execute(None)
                report = functools.partial(place.library, "plan_wait", plan, None)
            with refused(INVALID_ARGUMENT, "the waves hold a NaN"):
                report()
            arrays.finish()
            place.library("plan_wait", plan, None)
            assert not np.isfinite(arrays.phases.get()[wave]).any()
            assert np.isnan(arrays.field.get()).all()
            assert np.isnan(arrays.outputs["normalised"].get()).all()
            assert not arrays.outputs["mask"].get().any()
        run(place, plan, case.job(place, plan, 0))


@in_places(*PLACES)
def test_finish_needs_no_cell_and_writes_only_what_is_asked_for(place):
    with place.library.plan("lattice", SINGLE.problem(place), None, None) as plan:
        for name in OUTPUTS:
            arrays = Arrays(place, plan, SINGLE, SINGLE.waves(0))
            arrays.field.set(np.random.default_rng(1).normal(size=arrays.field.shape))
            unwanted = {*OUTPUTS, "fill"} - {name, "fill" if name == "filled" else name}
            place.library("plan_time_next", plan)
            arrays.finish(band=0.03, **dict.fromkeys(unwanted))
            place.library("plan_wait", plan, None)
            arrays.check_finish([name], band=0.03)
            assert list(place.library.values("phase_times", plan)) == ["finish"]
        with refused(INVALID_ARGUMENT, "call fftarena_lattice_set_cell first"):
            arrays.execute()


BAD_PROBLEMS = [
    ({"struct_size": 0}, INVALID_ARGUMENT, "problem.struct_size is 0"),
    ({"backend": 0}, INVALID_ARGUMENT, "backend is 0"),
    ({"precision": 3}, INVALID_ARGUMENT, "precision is 3"),
    ({"grid": (4, 3, 4)}, INVALID_ARGUMENT, r"grid\[1\] is 3, and must be at least 4"),
    ({"grid": (4, 4, -(2**63))}, INVALID_ARGUMENT, r"grid\[2\]"),
    ({"grid": (2**62, 2**62, 4)}, UNSUPPORTED, r"grid\[0\] .* at most 8192"),
    ({"grid": (1024, 1024, 1025)}, UNSUPPORTED, "the product of grid"),
    ({"spacing": (1, 0, 1)}, INVALID_ARGUMENT, r"spacing\[1\] is 0"),
    ({"spacing": (1, 1, np.nan)}, INVALID_ARGUMENT, r"spacing\[2\] is nan"),
    ({"spacing": (np.inf, 1, 1)}, INVALID_ARGUMENT, r"spacing\[0\] is inf"),
    ({"spacing": (1e-13, 1e-13, 1e-13)}, UNSUPPORTED, "from 1e-12 to 1e12"),
    ({"spacing": (1e13, 1e13, 1e13)}, UNSUPPORTED, "from 1e-12 to 1e12"),
    ({"spacing": (1, 1001, 1)}, UNSUPPORTED, "a factor of 1000"),
    ({"order": 0}, INVALID_ARGUMENT, "order is 0"),
    ({"order": 6}, UNSUPPORTED, "order is 6"),
    ({"upsample": -1}, INVALID_ARGUMENT, "upsample is -1"),
    ({"upsample": 9}, UNSUPPORTED, "upsample is 9"),
    ({"precision": F64, "grid": (4, 4, 40), "spacing": (1, 1, 1000)}, UNSUPPORTED, "13000 times"),
]


@in_places("host", "emulated")
def test_bad_problems_are_refused_by_estimate_and_plan(place):
    good = SINGLE.problem(place)
    calls = [((SINGLE.problem(place, **bad), None, None), *rest) for bad, *rest in BAD_PROBLEMS]
    calls += [
        ((None, None, None), INVALID_ARGUMENT, "problem is a null pointer"),
        ((good, Options(threads=-1), None), INVALID_ARGUMENT, "options.threads"),
        ((good, None, Tuning(reserved=1)), INVALID_ARGUMENT, "tuning.reserved"),
    ]
    for arguments, status, message in calls:
        with refused(status, message):
            place.library.size("lattice_estimate", *arguments)
        with refused(status, message), place.library.plan("lattice", *arguments):
            pass
    largest = SINGLE.problem(place, grid=(1024, 1024, 1024), upsample=8)
    assert place.library.size("lattice_estimate", largest, None, Tuning()) > 6 * 4 * 2**30


@in_places(*PLACES)
def test_bad_arguments_are_refused_and_the_plan_stays_usable(place):
    with SINGLE.plan(place) as plan:
        a = Arrays(place, plan, SINGLE, SINGLE.waves(0))
        lengths, samples = (c_int64 * 3)(*CELL.shape), CELL.ctypes.data
        last_wave = a.waves.address + 4 * (np.prod(a.waves.shape).item() - 1)
        calls = {
            "waves is a null": lambda: a.execute(waves=None),
            "phases is a null": lambda: a.execute(phases=None),
            "field is not aligned to 4": lambda: a.execute(field=a.fill.address + 2),
            "waves and phases overlap": lambda: a.execute(phases=last_wave),
            "phases and field overlap": lambda: a.execute(field=a.phases),
            "plan is a null": lambda: place.library("lattice_execute", *[None] * 5),
            "finishing is a null": lambda: a.call("finish", a.field, None, None),
            "field is a null": lambda: a.call("finish", None, Finishing(), None),
            "fill is a null": lambda: a.finish(fill=None),
            "ranged is not aligned": lambda: a.finish(ranged=a.outputs["ranged"].address + 1),
            "field and normalised overlap": lambda: a.finish(normalised=a.field.address),
            "fill and filled overlap": lambda: a.finish(filled=a.fill.address),
            "ranged and mask overlap": lambda: a.finish(mask=a.outputs["ranged"].address + 9),
            "iso is nan": lambda: a.finish(iso=np.nan),
            "iso is 1.5": lambda: a.finish(iso=1.5),
            "band is -0.1": lambda: a.finish(band=-0.1),
            r"range\[0\] is nan": lambda: a.finish(range=(np.nan, 1)),
            r"range\[1\] is 1e\+31": lambda: a.finish(range=(0, 1e31)),
            "lengths is a null": lambda: a.call("set_cell", None, samples, None),
            "samples is a null": lambda: a.call("set_cell", lengths, None, None),
            "samples is not aligned": lambda: a.call("set_cell", lengths, samples + 4, None),
        }
        for message, call in calls.items():
            with refused(INVALID_ARGUMENT, message):
                call()
        with refused(UNSUPPORTED, "the product of lengths"):
            a.call("set_cell", (c_int64 * 3)(2**27, 2**27, 2**27), samples, None)
        run(place, plan, SINGLE.job(place, plan, 0))
