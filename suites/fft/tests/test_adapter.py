"""The adapter gives every layout to a variant that has one contiguous transform."""

import csv
import json

import pytest

PYTHON = """
import numpy as np, fftarena

@fftarena.variant("fft", adapt=True)
def simple(x, problem):
    assert x.flags.c_contiguous and x.ndim == len(problem.shape) and not problem.in_place
    wide = x.astype(np.result_type(x, float))
    if not problem.real:
        y = np.fft.fftn(wide) if problem.sign < 0 else np.fft.ifftn(wide, norm="forward")
    elif problem.sign < 0:
        y = np.fft.rfftn(wide)
    else:
        return np.fft.irfftn(wide, problem.shape, problem.axes, norm="forward").astype(x.real.dtype)
    return y.astype(np.result_type(x, np.complex64))

@fftarena.variant("fft", adapt=True)
def misshapen(x, problem):
    return x[1:]
"""
PLAIN = ["ocf8", "orb6x7", "ocfd4x3x2"]
OTHERS = ["ocf8*3", "icb8", "irf6x8*2", "irb5x7", "ocf8v3", "ocb8:2:3", "ocf16,offset=1"]


@pytest.fixture
def plugins(arena):
    return arena.plugins("mock-device", "fft-simple")


@pytest.fixture(params=["simple", "mock-simple", "python"])
def verify(request, arena, plugins):
    if request.param != "python":
        return lambda *cases: arena.verify("fft", *cases, f"--variant={request.param}", *plugins)
    (arena.folder / "mine.py").write_text(PYTHON)
    options = ["--variant=simple", "--plugin=mine.py"]
    return lambda *cases: arena.verify("fft", *cases, *options, env=arena.python())


def test_only_other_layouts_are_adapted(verify):
    records = verify(*PLAIN, *OTHERS, "--precision=f64", "--strict").records
    expected = [("ok", None)] * len(PLAIN) + [("ok", True)] * len(OTHERS)
    assert [(record["status"], record.get("adapted")) for record in records] == expected


def test_random_layouts_are_right(verify):
    outcome = verify("random,count=40")
    assert (outcome.code, outcome.failures) == (0, [])
    assert sum(record.get("adapted", False) for record in outcome.records) > 60


def test_a_refusal_is_about_one_transform(arena, plugins):
    outcome = arena.verify("fft", "icb13*5", "--precision=f32", "--variant=simple", *plugins)
    assert (outcome.record["status"], outcome.record["reason"]) == ("unsupported", "it fears ocb13")


@pytest.mark.parametrize("prefix", ["", "mock-"])
@pytest.mark.parametrize(
    ("habit", "reason"), [("skips-a-call", "[2, 0]"), ("overruns", "past the end of the output")]
)
def test_the_copies_hide_no_fault(arena, plugins, prefix, habit, reason):
    outcome = arena.verify("fft", "8*4", "--precision=f32", "--variant", prefix + habit, *plugins)
    assert (outcome.code, outcome.record["status"]) == (1, "wrong")
    assert reason in outcome.record["reason"]


def test_a_function_must_still_return_the_right_shape(arena):
    (arena.folder / "mine.py").write_text(PYTHON)
    options = ["--precision=f32", "--variant=misshapen", "--plugin=mine.py"]
    record = arena.verify("fft", "8*4", *options, env=arena.python()).record
    assert record["status"] == "wrong"
    assert "must be complex64 of shape (8,)" in record["reason"]


def test_an_adapted_time_has_no_rank(arena, plugins):
    outcome = arena.run("fft", "8*4", "--precision=f32", "--variant=simple,fftw", *plugins)
    assert outcome.by_variant["simple"]["seconds"]["execute"] > 0
    (row,) = (line for line in outcome.out.splitlines() if " simple " in line)
    assert " adapted " in row
    assert "fastest" not in outcome.out
    rows = csv.DictReader(arena("export", outcome.folder, "--csv", "-").out.splitlines())
    assert {row["variant"]: row["adapted"] for row in rows} == {"simple": "true", "fftw": ""}


def test_advice_passes_over_an_adapted_time(arena, plugins):
    options = ["--variant=simple", "--sizes=1", "--time-budget=0.02", "--json"]
    (advice,) = json.loads(arena("advise", "11*4", *options, *plugins).out)["advice"]
    assert advice["exact"] is None
    assert {measurement["status"] for measurement in advice["measurements"]} == {"adapted"}
