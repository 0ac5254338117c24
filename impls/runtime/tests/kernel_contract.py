"""What every plan of the kernel library promises, as tests that each suite runs on its own cases.

A test class derives from `Contract`, and its module has `pytest_generate_tests = over(CASES)`.
A case has:

    places                      Some of "host", "emulated" and "gpu"
    phases                      Names that a timed execution must report
    estimate(place, options)    The bytes that the suite's `estimate` gives
    plan(place, options)        A context manager for a plan that is ready to execute
    job(place, plan, seed)      New arrays with new data, as a Job
"""

import contextlib
import itertools
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

from kernel_library import (
    INVALID_ARGUMENT,
    OUT_OF_MEMORY,
    Allocate,
    KernelError,
    Options,
    Release,
)

#: The emulation has one device for all threads, and no graphs.
ONLY_IN = {"in_a_graph": {"gpu"}, "threads": {"host", "gpu"}}


@dataclass
class Job:
    #: Takes the stream, and only calls the library.
    execute: Callable
    #: Asserts that the output is right, which it is not before the first execution.
    check: Callable


def over(cases):
    """Runs the tests that take a `case` on each of a dictionary's, in each of its places."""

    def generate(metafunc):
        if "case" in metafunc.fixturenames:
            limits = [
                only for end, only in ONLY_IN.items() if metafunc.function.__name__.endswith(end)
            ]
            pairs = [
                pytest.param(place, case, id=f"{place}-{name}", marks=marks_for(place))
                for name, case in cases.items()
                for place in case.places
                if all(place in only for only in limits)
            ]
            metafunc.parametrize(("place", "case"), pairs, indirect=["place"])

    return generate


def marks_for(place):
    return [pytest.mark.gpu] * (place == "gpu")


def in_places(*names):
    """For a test that takes the fixture `place`."""
    places = [pytest.param(name, marks=marks_for(name)) for name in names]
    return pytest.mark.parametrize("place", places, indirect=True)


@contextlib.contextmanager
def refused(status, match):
    with pytest.raises(KernelError, match=match) as caught:
        yield
    assert caught.value.status == status


def run(place, plan, job, stream=None):
    job.execute(stream)
    place.library("plan_wait", plan, stream)
    job.check()


class CountingAllocator:
    """Gives memory full of NaNs, `limit` times."""

    def __init__(self, place, limit=None):
        self.calls = 0
        self.held = {}
        self.peak = 0

        def allocate(_, size):
            self.calls += 1
            if limit is not None and self.calls > limit:
                return None
            address = place.put(np.full(size, 0xFF, np.uint8)).address
            self.held[address] = size
            self.peak = max(self.peak, sum(self.held.values()))
            return address

        def release(_, address):
            del self.held[address]

        self.options = Options(allocate=Allocate(allocate), release=Release(release), threads=2)


class Contract:
    def test_a_plan_takes_new_arrays_and_streams(self, place, case):
        with case.plan(place, None) as plan:
            jobs = [case.job(place, plan, seed) for seed in range(3)]
            with pytest.raises(AssertionError):
                jobs[0].check()
            for job, stream in zip(
                jobs, [place.new_stream(), None, place.new_stream()], strict=True
            ):
                run(place, plan, job, stream)
            jobs[0].check()

    def test_a_tuned_plan_is_right_in_a_workspace_that_moves(self, place, case):
        with case.plan(place, Options(tune=1, external_workspace=1, threads=2)) as plan:
            size = place.library.size("plan_workspace_bytes", plan)
            if size > 0:
                place.library("plan_set_workspace", plan, place.allocate(size), size - 1)
                with refused(INVALID_ARGUMENT, f"needs a workspace of {size} bytes"):
                    case.job(place, plan, 0).execute(None)
            for shift in (1, 256):
                space = place.put(np.full(size + 512, 0xFF, np.uint8))
                place.library("plan_set_workspace", plan, space.address + shift, size + 256 - shift)
                run(place, plan, case.job(place, plan, shift), place.new_stream())
                after = space.get()
                assert {*after[:256], *after[256 + size :]} == {0xFF}

    def test_a_plan_stays_within_its_estimate_and_allocates_only_to_plan(self, place, case):
        allocator = CountingAllocator(place)
        with case.plan(place, allocator.options) as plan:
            calls = allocator.calls
            run(place, plan, case.job(place, plan, 0))
            assert allocator.calls == calls
        assert allocator.held == {}
        assert allocator.peak <= case.estimate(place, allocator.options)

    def test_a_lack_of_memory_is_reported_and_leaks_nothing(self, place, case):
        for limit in (int(1.5**i) - 1 for i in itertools.count(1)):
            allocator = CountingAllocator(place, limit)
            try:
                with case.plan(place, allocator.options):
                    assert allocator.calls <= limit
                    return
            except KernelError as error:
                failure = (error.status, allocator.held)
            assert failure == (OUT_OF_MEMORY, {})

    def test_only_the_execution_that_was_asked_times_its_phases(self, place, case):
        with case.plan(place, None) as plan:
            job = case.job(place, plan, 0)
            run(place, plan, job)
            assert place.library.values("phase_times", plan) == {}
            place.library("plan_time_next", plan)
            run(place, plan, case.job(place, plan, 1))
            times = place.library.values("phase_times", plan)
            assert {name for name, seconds in times.items() if seconds > 0} >= set(case.phases)
            run(place, plan, case.job(place, plan, 2))
            assert place.library.values("phase_times", plan) == times

    def test_executions_run_in_a_graph(self, place, case):
        with case.plan(place, None) as plan:
            # A plan's first execution, one after a capture, and one after a plain execution.
            for seed in (0, 10):
                jobs = [case.job(place, plan, seed + i) for i in range(3)]
                graph = place.capture(lambda s, jobs=jobs: [job.execute(s) for job in jobs[:2]])
                with pytest.raises(AssertionError):
                    jobs[0].check()
                stream = place.new_stream()
                place.cu("GraphLaunch", graph, stream)
                run(place, plan, jobs[2], stream)
                jobs[0].check()
                jobs[1].check()

    def test_plans_are_made_and_run_on_eight_threads(self, place, case):
        barrier = threading.Barrier(8, timeout=120)

        def work(seed):
            barrier.wait()
            with case.plan(place, Options(tune=seed % 2, threads=1 + seed % 3)) as plan:
                stream = place.new_stream()
                for again in range(2):
                    run(place, plan, case.job(place, plan, 2 * seed + again), stream)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8)))

    def test_one_plan_serves_eight_threads(self, place, case):
        with case.plan(place, Options(threads=2)) as plan, ThreadPoolExecutor(8) as pool:
            stream = place.new_stream()
            jobs = [case.job(place, plan, seed) for seed in range(8)]
            list(pool.map(lambda job: run(place, plan, job, stream), jobs))
