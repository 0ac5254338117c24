"""Sweeps of the tolerance, and `fftarena advise nufft`."""

import json

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("text", "tolerances"),
    [
        ("tol=1e-2..1e-5", [1e-2, 1e-3, 1e-4, 1e-5]),
        (" TOL = 3E-4 .. 0.02", [3e-4, 1e-3, 1e-2, 2e-2]),
        ("tol=1e-3..1e-3", [1e-3]),
    ],
)
def test_a_range_of_tolerances_is_a_case_for_each_power_of_ten(arena, text, tolerances):
    outcome = arena.verify(
        "nufft", f"modes=20,{text},points=50", "--variant=cpu", "--precision=f64"
    )
    assert outcome.code == 0
    assert [record["problem"]["tolerance"] for record in outcome.records] == tolerances


@pytest.mark.parametrize(
    "text", ["1e-2..", "..1e-3", "1..1e-3", "1e-2..1e-3..1e-4", "0..1e-3", "1e-2...1e-4"]
)
def test_a_bad_range_is_refused(arena, text):
    outcome = arena.verify("nufft", f"modes=20,tol={text}")
    assert outcome.code == 2
    assert f"cannot use the case 'modes=20,tol={text}'" in outcome.err


@pytest.mark.alone
def test_the_advice_meets_the_error_on_the_users_points(arena):
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (3000, 2)).astype("f4")
    options = ["--error=2e-4", "--executions=10", "--variant=cpu", "--time-budget=0.02"]
    arguments = ["advise", "nufft", "modes=40x40", *arena.inputs(points=points), *options]
    outcome = arena(*arguments, "--json")
    assert outcome.code == 0
    assert outcome.err.count("units=cycles") == 1
    advice = json.loads(outcome.out)
    tried = advice["measurements"]
    assert all("points=3000" in each["case"] and each["precision"] == "f32" for each in tried)
    assert {each["is_enough"] for each in tried} == {True, False}
    assert all(each["is_enough"] == (each["error"] <= 2e-4) for each in tried)
    if best := advice["execute"]["best"]:
        seconds = best["seconds"]
        assert best["is_enough"]
        assert best["total_seconds"] == pytest.approx(seconds["setpts"] + 10 * seconds["execute"])
    else:
        assert advice["execute"]["undecided"]
    assert "an error of 2e-4 at most, with 10 executions" in arena(*arguments).out


def measurements(arena, *arguments):
    outcome = arena("advise", "nufft", *arguments, "--time-budget=0.002", "--json")
    return json.loads(outcome.out)["measurements"]


def test_the_rounding_of_points_in_other_units_counts(arena):
    cycles = np.random.default_rng(0).uniform(-0.5, 0.5, 200).astype("f4")
    radians = 2 * np.pi * cycles.astype("f8")
    exact, rounded = (
        np.exp(1j * np.outer(np.arange(-2048, 2048), x)) for x in (radians, radians.astype("f4"))
    )
    rounding = np.linalg.norm(rounded - exact) / np.linalg.norm(exact)
    case = ["modes=4096,units=cycles", *arena.inputs(points=cycles), "--variant=cpu"]

    def enough(error, *options):
        tried = measurements(arena, *case, f"--error={error:.1e}", *options)
        return {each["precision"] for each in tried if each["is_enough"]}

    assert enough(rounding) == {"f64"}
    assert enough(rounding, "--precision=f32") == set()
    assert enough(3 * rounding) == {"f32"}


def test_a_variant_that_misses_the_error_in_f32_goes_on_in_f64(arena, catalogue):
    if not any(v["name"] == "finufft" and v["available"] for v in catalogue["variants"]):
        pytest.skip("needs the FINUFFT that scripts/test installs")
    tried = measurements(arena, "modes=4096,points=200", "--error=1e-5", "--variant=finufft,cpu")
    enough = {(each["variant"], each["precision"]) for each in tried if each["is_enough"]}
    assert enough == {("finufft", "f64"), ("cpu", "f32")}


def test_files_that_give_all_sizes_need_no_case(arena):
    points = np.random.default_rng(0).uniform(-3, 3, 50)
    tried = measurements(arena, *arena.inputs(points=points, targets=points), "--variant=cpu")
    assert tried[0]["case"].startswith("type=3,")


def test_it_says_when_nothing_is_exact_enough(arena):
    outcome = arena(
        "advise", "nufft", "modes=8", "--error=1e-8", "--precision=f32", "--variant=cpu"
    )
    assert outcome.code == 3
    assert "none that was tried" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nufft"], "takes one case"),
        (["nufft", "modes=8,tol=1e-3"], "as --error"),
        (["nufft", "type=spread,modes=80"], "types 1 to 3"),
        (["nufft", "points=8"], "modes"),
        (["nufft", "modes=8", "--error=0.5"], "up to 0.1"),
        (["nufft", "modes=8", "--precision=f16"], "neither f16 nor bf16"),
        (["nufft", "modes=8", "--input=absent.npy"], "absent.npy"),
        (["nufft", "modes=8", "--sizes=2"], "no option --sizes"),
        (["fft", "8", "--error=1e-3"], "no option --error"),
        (["8", "--input=x.npy"], "no option --input"),
    ],
)
def test_bad_usage_gives_2(arena, arguments, message):
    outcome = arena("advise", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
