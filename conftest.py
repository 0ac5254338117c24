"""Fixtures for the tests that drive the built program as a user would."""

import contextlib
import itertools
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

pytest.register_assert_rewrite("kernel_contract", "kernel_library")

HERE = Path(__file__).resolve().parent
# In a bundle, this file is in share/fftarena/tests.
DEFAULT_ROOT = HERE / "build" if (HERE / "CMakeLists.txt").exists() else HERE.parents[2]
ROOT = Path(os.environ.get("FFTARENA_ROOT", DEFAULT_ROOT)).resolve()
# The Python package is put together there.
sys.path.insert(0, str(ROOT / "lib/python"))

# PoCL compiles for the processor that it finds, and some of its output is wrong. With one target,
# the tests meet the same kernels on every machine.
if platform.machine() == "x86_64":
    os.environ.setdefault("POCL_KERNELLIB_NAME", "sse2")


def pytest_configure(config):
    # pytest-xdist would start with the files that have the most tests, not with the slowest.
    config.option.loadscopereorder = False


def only_lost_digits(record):
    """Whether it is wrong by rounding. A mistaken layout, sign or scale is off by about 1."""
    error = record.get("error") or {}
    pairs = [(error.get(name), error.get(f"{name}_limit")) for name in ("l2", "max")]
    pairs = [pair for pair in pairs if None not in pair]
    return (
        record["status"] == "wrong"
        and any(value > limit for value, limit in pairs)
        and all(value < min(100 * limit, 0.1) for value, limit in pairs)
    )


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


@dataclass
class Outcome:
    code: int
    out: str
    err: str
    folder: Path

    @property
    def records(self):
        lines = (self.folder / "results.jsonl").read_text().split("\n")[:-1]
        return [json.loads(line, parse_constant=refuse_constant) for line in lines]

    @property
    def record(self):
        (only,) = self.records
        return only

    @property
    def by_variant(self):
        records = {record["variant"]: record for record in self.records}
        assert len(records) == len(self.records)
        return records

    @property
    def failures(self):
        return [
            (r["case"], r["precision"], r["variant"], r["reason"])
            for r in self.records
            if r["status"] not in ("ok", "unsupported")
        ]

    @property
    def lost_by_peers(self):
        """The keys of the records in which a peer only lost digits. That depends on the code that
        it picks for this processor, so no test may fail for it."""
        lost = (r for r in self.records if r["role"] == "peer" and only_lost_digits(r))
        return [(r["case"], r["precision"], r["variant"]) for r in lost]

    @property
    def our_failures(self):
        """All the others: those of our variants, and those that an adapter may have caused."""
        lost = set(self.lost_by_peers)
        return [failure for failure in self.failures if failure[:3] not in lost]

    def needing_right_peers(self):
        """For a test of what only a right answer has, such as a time."""
        assert self.our_failures == []
        if self.lost_by_peers:
            pytest.skip(f"a peer loses digits on this processor: {self.lost_by_peers[0]}")
        return self

    @property
    def context(self):
        return json.loads((self.folder / "context.json").read_text())


class Arena:
    """The program, started in a folder of the test's own."""

    root = ROOT
    program = ROOT / "bin" / "fftarena"

    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count()

    def plugins(self, *names):
        return [f"--plugin={ROOT}/lib/fftarena/tests/{name}.so" for name in names]

    def move_to_a_copy(self):
        """Runs a copy of the installation from now on, which a test may damage."""
        copy = self.folder / "copy"
        unwanted = shutil.ignore_patterns("*_tests", "tests", "reports")
        for part in ("bin", "lib", "share"):
            shutil.copytree(self.root / part, copy / part, ignore=unwanted)
        self.program = copy / "bin/fftarena"
        return copy

    def limit(self, options):
        """Runs the program under `ulimit OPTIONS` from now on."""
        if b"__asan_init" in self.program.read_bytes():
            pytest.skip("AddressSanitizer cannot start within the limit on memory")
        script = self.folder / "limited"
        program = shlex.quote(str(self.program))
        script.write_text(f'#!/usr/bin/env bash\nulimit {options} && exec {program} "$@"\n')
        script.chmod(0o755)
        self.program = script

    def inputs(self, **arrays):
        """Saves arrays, and returns the arguments that pass them by their names."""
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)
        return [f"--input={name}={name}.npy" for name in arrays]

    def python(self):
        """An environment in which workers use this Python, and `run` writes no report."""
        script = self.folder / "python"
        script.write_text(
            f'#!/bin/sh\ncase $2 in *.py) exec {shlex.quote(sys.executable)} "$@"; esac\n'
        )
        script.chmod(0o755)
        return {"FFTARENA_PYTHON": str(script)}

    def toy(self, variants, *cases):
        """The arguments that run some variants of the harness's toy suite."""
        return ["toy", *(cases or ["5"]), "--variant", variants, *self.plugins("toy-suite")]

    def __call__(self, *arguments, env=None, folder=None):
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=900,
            check=False,
        )
        return Outcome(done.returncode, done.stdout, done.stderr, folder)

    def _into_new_folder(self, *arguments, env):
        folder = self.folder / f"out-{next(self._numbers)}"
        return self(*arguments, "--out", folder, env=env, folder=folder)

    @property
    def examples(self):
        installed = self.root / "share/fftarena/examples"
        return installed if installed.exists() else Path(__file__).parent / "docs/examples"

    def verify(self, *arguments, env=None):
        return self._into_new_folder("verify", *arguments, env=env)

    def run(self, *arguments, budget=0.02, report=False, env=None):
        """The report takes seconds, so `true` stands in for its Python unless it is wanted."""
        env = {**({} if report else {"FFTARENA_PYTHON": "true"}), **(env or {})}
        return self._into_new_folder("run", *arguments, "--time-budget", budget, env=env)


class Side:
    """Where a suite's CUDA variants run. `cpu` goes along with the emulated ones."""

    def __init__(self, arena, suite, variants, emulated):
        self.arena = arena
        self.suite = suite
        self.variants = variants
        self.emulated = emulated
        self.prefix = "emulated-" if emulated else ""

    def __call__(self, *arguments, variants=None, command=None):
        names = [self.prefix + name for name in variants or self.variants]
        if self.emulated and not variants:
            names.append("cpu")
        plugins = self.arena.plugins("mock-device", f"{self.suite}-emulated") * self.emulated
        # Threads that wait for a busy machine would cost more than these cases do.
        return (command or self.arena.verify)(
            self.suite, *arguments, "--variant", ",".join(names), "--threads=2", *plugins
        )

    def right_records(self, *cases, variants):
        """Each variant must take each case, and be right at its first attempt."""
        outcome = self(*cases, variants=variants)
        records = outcome.records
        assert [(r["case"], r["variant"], r["reason"]) for r in records if "reason" in r] == []
        assert not any("attempts" in record for record in records)
        assert outcome.code == 0
        return records

    def outputs(self, case, **arrays):
        """Those of all variants that take the case, which must be right. The last one must."""
        outcome = self(case, "--save-output", *self.arena.inputs(**arrays))
        assert (outcome.code, outcome.failures) == (0, [])
        assert outcome.by_variant[self.prefix + self.variants[-1]]["status"] == "ok"
        return [np.load(outcome.folder / r["output"]) for r in outcome.records if "output" in r]


@pytest.fixture(scope="session", autouse=True)
def _no_terminal():
    """Tables would fit themselves to it, and pytest-xdist sets it."""
    os.environ.pop("COLUMNS", None)


@pytest.fixture(scope="session", autouse=True)
def _own_kernel_cache(tmp_path_factory):
    os.environ["FFTARENA_KERNEL_CACHE"] = str(tmp_path_factory.mktemp("kernels"))


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)


@pytest.fixture(params=["emulated", pytest.param("gpu", marks=pytest.mark.gpu)])
def side(request, arena):
    """For the SUITE and the VARIANTS that the test's module names."""
    return Side(arena, request.module.SUITE, request.module.VARIANTS, request.param == "emulated")


@pytest.fixture
def place(request):
    """Where a test calls the kernel library: "host", "emulated" or "gpu"."""
    import kernel_library

    kind = kernel_library.Gpu if request.param == "gpu" else kernel_library.Place
    with contextlib.closing(kind(request.param, ROOT)) as made:
        yield made


@pytest.fixture(scope="module")
def shared_arena(tmp_path_factory):
    """For runs that several tests of a module look at."""
    return Arena(tmp_path_factory.mktemp("shared"))


@pytest.fixture(scope="session")
def catalogue(tmp_path_factory):
    return json.loads(Arena(tmp_path_factory.mktemp("list"))("list", "--json").out)


@pytest.fixture(autouse=True)
def _skip_without_a_device(request, catalogue):
    (clfft,) = (variant for variant in catalogue["variants"] if variant["name"] == "clfft")
    if request.node.get_closest_marker("opencl") and not clfft["available"]:
        pytest.skip(f"needs clFFT and an OpenCL device: {clfft['reason']}")
    (fk20,) = (suite for suite in catalogue["suites"] if suite["name"] == "fk20")
    if request.node.get_closest_marker("blst") and not fk20["available"]:
        pytest.skip(f"needs blst: {fk20['reason']}")
    (cuda,) = (device for device in catalogue["devices"] if device["name"] == "cuda")
    if request.node.get_closest_marker("gpu") and not cuda["available"]:
        pytest.skip(f"needs a GPU: {cuda['reason']}")


@pytest.fixture(scope="session")
def official():
    """The folder with Ethereum's setup and vectors."""
    if not (folder := os.environ.get("FFTARENA_KZG_DATA")):
        pytest.skip(
            "needs Ethereum's setup and vectors, in the folder that FFTARENA_KZG_DATA names"
        )
    return Path(folder).resolve()
