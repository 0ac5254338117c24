"""The nufft judge catches each broken variant, and holds a right one to the right limit."""

import json

import numpy as np
import pytest

L2 = "the relative l2 error"
LATER = "on its second execution, " + L2
FAULTS = {
    "narrow-kernel": L2,
    "no-wrap": L2,
    "modes-off-by-one": L2,
    "always-plus": L2,
    "always-centred": L2,
    "single-fold": L2,
    "first-member-again": L2 + " of batch member 1",
    "stale-points": "on the hard input 'other points', " + L2,
    "values-in-setpts": LATER,
    "overrun": "it wrote past the end of the output",
    "changes-points": "it changed element 3 of the points' axis 0",
    "changes-values": "it changed element 2 of the input",
    "zeros": L2,
    "nan": "output element [0, 5] is NaN or infinite",
}


@pytest.fixture
def broken(arena):
    plugins = arena.plugins("mock-device", "nufft-broken")
    return lambda case, variants, command=arena.verify: command(
        "nufft", case, "--precision=f64", "--variant", variants, *plugins
    )


@pytest.mark.parametrize("place", ["broken", "mock"])
@pytest.mark.parametrize("kind", [1, 2])
@pytest.mark.parametrize(("points", "method"), [(200, "direct"), (20000, "sampled")])
def test_each_fault_is_caught(broken, place, kind, points, method):
    case = f"type={kind},modes=50,points={points},sign=-1,order=fft,batch=2"
    outcome = broken(case, f"{place}-*,!*grid-not-cleared")
    records = {name.split("-", 1)[1]: record for name, record in outcome.by_variant.items()}
    right = records.pop("nothing")
    assert (outcome.code, right["status"], right["error"]["method"]) == (1, "ok", method)
    dropped = L2 if kind == 1 else f"output element [0, {points - 1}] was never written"
    expected = {**FAULTS, "dropped-point": dropped}
    assert records.keys() == expected.keys()
    for fault, record in records.items():
        assert (record["status"], record["reason"][: len(expected[fault])]) == (
            "wrong",
            expected[fault],
        )


def test_what_one_execution_leaves_for_the_next_is_caught(broken):
    assert broken("modes=50", "broken-grid-not-cleared").record["reason"].startswith(LATER)


@pytest.mark.parametrize("case", ["modes=16,tol=0.05", "type=2,modes=64,points=16,tol=0.1"])
def test_zeros_are_wrong_at_the_loosest_tolerances(broken, case):
    right, zeros = broken(case, "broken-nothing,broken-zeros").records
    assert (right["status"], right["problem"]["requested_error"]) == ("ok", 0.5)
    assert zeros["reason"] == L2 + " is 1.00e+00, and the limit 5.00e-01"


def test_one_point_in_a_million_is_missed(broken):
    record = broken("modes=20,points=1e6,tol=1e-5", "broken-dropped-point").record
    assert record["status"] == "wrong"


def test_a_timed_record_on_a_device(arena, broken):
    record = broken("modes=50,points=200", "mock-nothing", arena.run).record
    assert record["seconds"].keys() == {"plan", "first", "execute", "end_to_end", "setpts"}
    array_bytes = 200 * 8 + (200 + 50) * 16
    assert record["memory"]["device"] == array_bytes
    assert record["floor_seconds"] == pytest.approx(array_bytes / 1e12)
    assert record["problem"]["density"] == 2


def judged(arena, case, *arguments, **arrays):
    inputs = arena.inputs(**arrays)
    return arena.verify("nufft", case, "--variant=cpu", *inputs, *arguments).records


def test_only_f64_has_the_allowance_for_folding_among_ours(arena):
    single, double = judged(arena, "modes=4096x3,points=300,tol=1e-6")
    assert single["error"]["l2_limit"] == pytest.approx(5e-6, rel=1e-12)
    assert double["error"]["l2_limit"] - 5e-6 == pytest.approx(2 * 4096 * 2**-53, rel=1e-6)


def test_input_in_one_corner_mode_gets_20_tolerances(arena):
    modes = np.zeros((16, 16, 16), np.complex64)
    modes[0, 0, 0] = 1
    (record,) = judged(arena, "type=2,points=300,tol=1e-4", values=modes)
    assert record["status"] == "ok"
    assert record["error"]["l2_limit"] == pytest.approx(20e-4, rel=1e-12)


def test_an_output_that_cancels_is_scaled_by_the_input(arena):
    # This is one wave of 50 periods, of which 20 modes see nothing.
    points = np.arange(100) * 2 * np.pi / 100
    (record,) = judged(arena, "modes=20", points=points, values=(-1.0) ** np.arange(100))
    assert (record["status"], record["error"]["method"]) == ("ok", "direct, scaled by the input")
    assert 0 < record["error"]["l2"] < 5e-9


def test_a_tolerance_beyond_the_precision_is_declined(arena):
    records = judged(arena, "modes=8,tol=9e-7") + judged(arena, "modes=8,tol=9e-15")
    assert [record.get("reason") for record in records] == [
        "f32 cannot reach a tolerance below 1e-6",
        None,
        "f32 cannot reach a tolerance below 1e-6",
        "f64 cannot reach a tolerance below 1e-14",
    ]


def test_a_long_case_has_a_line_of_the_table_to_itself(arena):
    outcome = arena.verify("nufft", "modes=8", "--variant=cpu", "--precision=f32")
    header, case, result = outcome.out.splitlines()[:3]
    assert (case, result.split()[:2]) == (outcome.record["case"] + "  f32", ["cpu", "ok"])
    assert len(header) < 80


def test_the_table_has_setpts_and_marks_a_missed_tolerance(arena):
    """A finished run is shown again by --resume, here with one request made stricter."""
    first = arena.run("nufft", "modes=64,tol=1e-3", "--variant=cpu")
    assert ("setpts" in first.out.splitlines()[0].split(), "*" in first.out) == (True, False)
    records = first.records
    records[0]["problem"]["requested_error"] = records[0]["error"]["l2"] / 2
    (first.folder / "results.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    again = arena(*first.context["command"][1:], "--resume", env={"FFTARENA_PYTHON": "true"})
    assert again.out.count(f" *{records[0]['error']['l2']:.1e}") == 1
    assert "1 missed the requested tolerance" in again.out


def test_a_case_whose_fine_grid_cannot_fit_is_bad_usage(arena):
    huge = "type=3,modes=65536x65536x4096,points=10"
    outcome = arena.verify("nufft", "modes=8", huge, "--variant=cpu", "--precision=f32")
    assert (outcome.code, "cannot fit" in outcome.err) == (2, True)
    assert [record["status"] for record in outcome.records] == ["ok", "unsupported"]


def test_the_ci_preset_passes(arena):
    outcome = arena.verify("nufft", "--preset=ci", "--variant=cpu")
    assert (outcome.code, outcome.failures) == (0, [])
    assert sum(record["status"] == "ok" for record in outcome.records) > 50
