"""Every planted fault is caught, for its own reason, and a sound variant beside it passes."""

import subprocess
import sys

import pytest

L2 = "the relative l2 error"
FAULTS = [
    ("wrong-sign", ["ocf64", "icb8x12", "orf30"], L2),
    ("permuted", ["ocf4096", "irb16x16"], L2),
    ("scale-missing", ["ocb64", "orb64"], L2),
    ("scale-extra", ["ocf8x8x8"], L2),
    ("recurrence", ["ocf4096"], L2),
    ("careless-chirp", ["ocf1009"], L2),
    ("one-wrong", ["ocf96x64x80", "orf8192"], L2),
    ("one-wrong", ["ocf64*1000"], "of batch member 999"),
    ("one-nan", ["ocf8x8*3"], "output element [2, 7, 7] is NaN or infinite"),
    ("last-member-unwritten", ["ocf16*5", "orf16*5"], "output element [4, 0] was never written"),
    ("last-member-unwritten", ["ocf16v5"], "output element [0, 4] was never written"),
    ("last-member-unwritten", ["icf16*5"], "of batch member 4"),
    ("past-the-end", ["ocf16", "icf16", "orb15,offset=1"], "wrote past the end of the output"),
    ("scales-past-the-end", ["ocf16"], "wrote past the end of the output"),
    ("reads-past-the-end", ["orf16*4"], "output element [0, 0] is NaN"),
    ("before-the-input", ["ocf16", "ocf16,offset=3"], "bytes before the start of the input"),
    ("fills-gap", ["ocf16:1:2", "icf16:2", "orb16:1:3"], "wrote into a gap"),
    ("changes-input", ["ocf16*2", "orf16*2"], "changed input element [1, 15]"),
    ("undeclared-c2r", ["orb64x48"], "without declaring that it destroys its input"),
    ("stale", ["ocf64", "icf64"], "on its second execution"),
    ("replays", ["ocf64"], f"on its second execution, {L2}"),
]


@pytest.fixture
def broken(arena):
    return arena.plugins("mock-device", "fft-broken")


@pytest.mark.parametrize("method", ["full", "projection"])
@pytest.mark.parametrize(("fault", "cases", "reason"), FAULTS)
def test_a_fault_is_caught(arena, broken, method, fault, cases, reason):
    variants = f"{fault},sound,mock-{fault},mock-sound"
    outcome = arena.verify("fft", *cases, "--variant", variants, "--check", method, *broken)
    assert (outcome.code, len(outcome.records)) == (1, 8 * len(cases))
    for record in outcome.records:
        assert record["error"]["method"] == method
        if record["variant"].endswith("sound"):
            assert (record["status"], record.get("attempts")) == ("ok", None)
        else:
            assert record["status"] == "wrong", record
            assert reason in record["reason"]


def test_one_element_is_caught_where_the_l2_error_hides_it(arena, broken):
    for record in arena.verify("fft", "256x256", "--variant=one-barely-wrong", *broken).records:
        error = record["error"]
        assert (record["status"], error["worst"]) == ("wrong", [255, 255])
        assert error["l2"] < error["l2_limit"]
        assert error["max"] > error["max_limit"]


def test_a_crash_and_a_hang_cost_only_their_own_records(arena, broken):
    arguments = ["64", "--precision=f32", "--variant=crash,hang,fftw", "--timeout=1", *broken]
    records = arena.verify("fft", *arguments).by_variant
    assert [records[name]["status"] for name in ("crash", "hang", "fftw")] == [
        "crashed",
        "timeout",
        "ok",
    ]


def test_a_plan_that_goes_stale_gets_no_time_and_no_input_is_blamed(arena, broken):
    outcome = arena.run("fft", "64", "--variant=*stale-later", *broken)
    assert len(outcome.records) == 4
    for record in outcome.records:
        assert record["reason"].startswith("after 4 right executions, and on an input that it had")
        assert "seconds" not in record


def test_every_plan_that_is_timed_is_judged(arena, broken):
    record = arena.run("fft", "64", "--precision=f32", "--variant=stale-plans", *broken).record
    assert record["reason"].startswith("with a later plan")


def test_a_variant_that_damages_itself_is_not_cleared(arena, broken):
    arguments = ["--precision=f32", "--variant=plan-cache,fftw", *broken]
    outcome = arena.verify("fft", "orb64", "orb65", *arguments)
    ((case, _, variant, _),) = outcome.failures
    assert (outcome.code, case, variant) == (1, "orb65", "plan-cache")
    (record,) = (record for record in outcome.records if record["status"] == "wrong")
    assert [attempt["status"] for attempt in record["attempts"]] == ["wrong", "ok", "wrong"]
    assert arena.verify(*record["repeat"][2:]).failures == outcome.failures


@pytest.mark.alone
def test_every_sample_gets_a_new_input(arena, broken):
    cases = ["icf64", "irb16x16", "orb64x48", "icf64,memory=1M"]
    outcome = arena.run("fft", *cases, "--variant=*needs-new-data,*changes-input", *broken)
    wanted = [r for r in outcome.records if r["variant"].endswith("needs-new-data")]
    assert [(r["status"], "attempts" in r) for r in wanted] == [("ok", False)] * 16


def test_the_d_flag_allows_a_changed_input(arena, broken):
    outcome = arena.verify("fft", "ocfd16", "--variant=changes-input", *broken)
    assert [(r["status"], r["destroys_input"]) for r in outcome.records] == [("ok", True)] * 2


def test_one_byte_over_the_budget_is_wrong(arena, broken):
    arguments = ["--precision=f32", "--variant=mock-over-budget,mock-sound", *broken]
    records = arena.verify("fft", "1k,memory=20K", *arguments).by_variant
    assert "the budget is 20 KiB" in records["mock-over-budget"]["reason"]
    assert (records["mock-sound"]["status"], records["mock-sound"]["memory"]["device"]) == (
        "ok",
        16384,
    )


@pytest.mark.parametrize(
    ("case", "reason"), [("1k,memory=8K", "8 KiB is allowed"), ("8m", "64 MiB is free")]
)
def test_arrays_that_do_not_fit_the_device_are_unsupported(arena, broken, case, reason):
    outcome = arena.verify("fft", case, "--precision=f32", "--variant=mock-sound", *broken)
    assert (outcome.code, outcome.record["status"]) == (3, "unsupported")
    assert reason in outcome.record["reason"]


def test_floors_follow_where_the_data_lives(arena, broken):
    arguments = ["--precision=f32", "--variant=mock-sound", *broken]
    outcome = arena.run("fft", "1k", "1k,memory=1M", *arguments)
    in_core, out_of_core = outcome.records
    # The mock's link slows down after the start of the run, and the floor has to follow it.
    assert outcome.context["ceilings"]["mock"]["upload"] == 8e10
    assert out_of_core["ceilings"]["upload"] == 4e10
    assert (in_core["data"], out_of_core["data"]) == ("device", "host")
    assert in_core["floor_seconds"] == pytest.approx(2 * 8192 / 1e12)
    assert out_of_core["floor_seconds"] == pytest.approx(8192 / 4e10 + 8192 / 5e10)
    assert out_of_core["seconds"]["end_to_end"] == out_of_core["seconds"]["execute"]


def test_projection_estimates_what_the_full_check_measures(arena):
    cases = ["96x64x80", "ocb65536", "orf300x301", "irb100003", "orb4100x6"]
    full, projected = (
        arena.verify("fft", *cases, "--variant=fftw", "--check", method).records
        for method in ("full", "projection")
    )
    for exact, estimate in zip(full, projected, strict=True):
        assert 0.5 < estimate["error"]["l2"] / exact["error"]["l2"] < 1.6
        assert [estimate["error"][name] for name in ("max", "max_limit", "worst")] == [None] * 3


def test_large_problems_are_judged_by_projection(arena):
    outcome = arena.verify("fft", "2048x2050", "--variant=fftw")
    assert [(r["status"], r["error"]["method"]) for r in outcome.records] == [
        ("ok", "full"),
        ("ok", "projection"),
    ]


def test_errors_follow_the_seed_and_not_the_threads(arena):
    def errors(*options):
        outcome = arena.verify("fft", "256x256", "--variant=fftw[threads=1]", *options)
        return [record["error"]["l2"] for record in outcome.records]

    assert errors("--threads=1") == pytest.approx(errors("--threads=3"), rel=1e-3, abs=0)
    assert errors("--seed=1") != errors("--seed=2")


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("fault", "case", "reason"),
    [
        ("other-stream", "1*4096", "on its second execution"),
        ("past-the-end", "1*4096", "wrote past the end of the output"),
        pytest.param(
            "hidden-allocation",
            "1*4096,memory=16M",
            "the budget is 16 MiB",
            marks=pytest.mark.alone,
        ),
    ],
)
def test_a_fault_on_the_gpu_is_caught(arena, fault, case, reason):
    arguments = ["--precision=f32", f"--variant=cuda-sound,cuda-{fault}"]
    records = arena.verify("fft", case, *arguments, *arena.plugins("fft-broken-cuda")).by_variant
    assert records["cuda-sound"]["status"] == "ok"
    assert records[f"cuda-{fault}"]["status"] == "wrong"
    assert reason in records[f"cuda-{fault}"]["reason"]


NEIGHBOUR = """
import ctypes, time
driver = ctypes.CDLL("libcuda.so.1")
context, memory = ctypes.c_void_p(), ctypes.c_uint64()
assert driver.cuInit(0) == driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
assert driver.cuCtxSetCurrent(context) == 0
print(flush=True)
held = []
while True:
    assert driver.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(64 << 20)) == 0
    held.append(memory.value)
    time.sleep(0.0005)
    if len(held) == 64:
        for address in held:
            assert driver.cuMemFree_v2(ctypes.c_uint64(address)) == 0
        held.clear()
"""


@pytest.mark.gpu
def test_another_process_on_the_card_does_not_count_against_the_budget(arena):
    cases = [f"1*{members},memory=16M" for members in range(4096, 4102)]
    arguments = ["--precision=f32", "--variant=cuda-sound", *arena.plugins("fft-broken-cuda")]
    with subprocess.Popen([sys.executable, "-c", NEIGHBOUR], stdout=subprocess.PIPE) as neighbour:
        try:
            assert neighbour.stdout.readline()
            outcome = arena.verify("fft", *cases, *arguments, "--strict")
        finally:
            neighbour.kill()
    assert (outcome.code, outcome.failures) == (0, [])
    assert any("device_memory" in record.get("observations", {}) for record in outcome.records)
