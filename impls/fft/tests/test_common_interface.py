"""<fftarena/kernels/common.h>, through plans of the FFT."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest
from test_fft_library import Case, Problem, problem_of

from kernel_contract import in_places, refused
from kernel_library import (
    INVALID_ARGUMENT,
    UNSUPPORTED,
    Allocate,
    KernelError,
    Options,
    Release,
    sized_struct,
)

pytestmark = in_places("emulated")


def estimate(place, problem=None, options=None):
    return place.library.size("fft_estimate", problem or problem_of((8,)), options, None)


@pytest.mark.parametrize("size", [0, 8, 20, 1 << 20])
def test_a_struct_must_say_its_size(place, size):
    with refused(INVALID_ARGUMENT, f"options.struct_size is {size}; set it to the struct's sizeof"):
        estimate(place, options=Options(struct_size=size))


def test_an_older_programs_struct_ends_early(place):
    older = problem_of((8,), max_device_bytes=-1, struct_size=Problem.max_device_bytes.offset)
    assert estimate(place, older) == estimate(place)


def test_a_newer_programs_fields_must_be_zero(place):
    newer = sized_struct(**dict(Options._fields_[1:]), later=ctypes.c_int64)
    assert estimate(place, options=newer()) == estimate(place)
    with refused(UNSUPPORTED, "options sets fields that version .* does not have"):
        estimate(place, options=newer(later=1))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"threads": -1}, "threads is -1"),
        ({"threads": 1025}, "at most 1024"),
        ({"reserved": 1}, "reserved is 1"),
        ({"allocate": Allocate(lambda *_: None)}, "given together"),
        (
            {"allocate": Allocate(lambda *_: 8), "release": Release(lambda *_: None)},
            "aligned to 256",
        ),
    ],
)
def test_bad_options_are_refused(place, fields, message):
    with refused(INVALID_ARGUMENT, message), Case((64,)).plan(place, Options(**fields)):
        pass


def test_null_pointers_are_refused(place):
    size = ctypes.byref(ctypes.c_size_t())
    place.library.raw.fftarena_plan_destroy(None)
    with Case((8,)).plan(place, None) as plan:
        for call in [
            ("fft_plan", problem_of((8,)), None, None, None),
            ("fft_plan", None, None, None, size),
            ("fft_estimate", problem_of((8,)), None, None, None),
            ("fft_execute", None, size, size, None),
            ("plan_workspace_bytes", plan, None),
            ("plan_set_workspace", None, size, 8),
            ("plan_metrics", plan, None, size),
            ("plan_phase_times", plan, size, None),
            ("plan_time_next", None),
            ("plan_wait", None, None),
            ("cufft_version", None),
        ]:
            with refused(INVALID_ARGUMENT, "is a null pointer"):
                place.library(*call)


def test_a_failed_plan_is_null(place):
    plan = ctypes.c_void_p(8)
    with refused(UNSUPPORTED, "prime factor"):
        place.library("fft_plan", problem_of((17,)), None, None, ctypes.byref(plan))
    assert plan.value is None


def test_a_plan_takes_only_its_own_suites_calls(place):
    with Case((8,)).plan(place, None) as plan, refused(INVALID_ARGUMENT, "another kind"):
        place.library("nufft_execute", plan, 256, 512, None)


def test_a_plan_with_its_own_workspace_takes_no_other(place):
    with Case((8,)).plan(place, None) as plan, refused(INVALID_ARGUMENT, "external_workspace"):
        place.library("plan_set_workspace", plan, place.allocate(8), 8)


def test_each_thread_has_its_own_last_error(place):
    with pytest.raises(KernelError, match="sign is 7"):
        estimate(place, problem_of((8,), sign=7))
    with ThreadPoolExecutor(1) as pool:
        assert "sign is 9" in str(
            pool.submit(estimate, place, problem_of((8,), sign=9)).exception()
        )
    assert b"sign is 7" in place.library.raw.fftarena_last_error()
