"""The shipped variants before the judge, on the presets and on seeded random layouts."""

import random

import pytest

GPU = pytest.mark.gpu


def out_of_core(arena, count):
    """Random layouts, most with a budget far below their size."""
    generator = random.Random(count)
    sweep = arena.verify("fft", f"random,count={count}", "--variant=fftw", "--precision=f32")
    cases = []
    for record in sweep.records:
        elements = record["problem"]["points"] * record["problem"]["members"]
        budget = max(1024, 64 * elements >> generator.randint(0, 9))
        cases.append(record["case"] + (f",memory={budget}" if generator.random() < 0.8 else ""))
    return cases


def emulation(arena):
    return arena.plugins("mock-device", "fft-emulated")


def assert_all_right(outcome):
    assert [(r["case"], r["reason"]) for r in outcome.records if r["status"] != "ok"] == []
    assert [(r["case"], r["attempts"]) for r in outcome.records if "attempts" in r] == []
    assert outcome.code == 0


def share_transformed(outcome):
    right = sum(record["status"] == "ok" for record in outcome.records)
    return (right + len(outcome.lost_by_peers)) / len(outcome.records)


@pytest.mark.parametrize(
    "variants",
    [
        "fftw,decomposed-cpu",
        pytest.param("cufft,decomposed,decomposed-baseline", marks=GPU),
        pytest.param("vkfft", marks=GPU),
        pytest.param("clfft", marks=[GPU, pytest.mark.opencl]),
    ],
)
def test_the_ci_preset(arena, variants):
    outcome = arena.verify("fft", "--preset=ci", "--variant", variants)
    assert (outcome.our_failures, outcome.code) == ([], 1 if outcome.lost_by_peers else 0)
    assert {r["variant"] for r in outcome.records if r["status"] == "ok"} == set(
        variants.split(",")
    )


@pytest.mark.parametrize(
    ("variant", "share"),
    [
        ("fftw", 0.9),
        pytest.param("cufft", 0.6, marks=GPU),
        pytest.param("vkfft", 0.6, marks=GPU),
        pytest.param("clfft", 0.4, marks=[GPU, pytest.mark.opencl]),
    ],
)
def test_libraries_on_random_layouts(arena, variant, share):
    outcome = arena.verify("fft", "random,count=80,seed=2", "--variant", variant)
    known = ("ocf1", "vkfft")
    assert [failure for failure in outcome.our_failures if failure[::2] != known] == []
    assert share_transformed(outcome) > share


@pytest.mark.parametrize(
    ("variants", "count"),
    [
        ("decomposed-cpu", 600),
        ("emulated-decomposed,emulated-decomposed[host=ordinary]", 100),
        pytest.param("decomposed,decomposed[host=ordinary]", 100, marks=GPU),
    ],
)
def test_decomposed_takes_every_layout(arena, variants, count):
    outcome = arena.verify(
        "fft", *out_of_core(arena, count), "--variant", variants, *emulation(arena)
    )
    assert_all_right(outcome)
    assert {1, 2, 3} <= {record["metrics"]["passes"] for record in outcome.records}
    halved = [r for r in outcome.records if r["case"][1] == "r" and "widened" not in r["metrics"]]
    assert {(r["case"][2], r["metrics"]["passes"] > 1) for r in halved} == {
        (direction, several) for direction in "fb" for several in (False, True)
    }


@pytest.mark.parametrize("variant", ["decomposed-cpu", pytest.param("decomposed", marks=GPU)])
def test_decomposed_on_real_data(arena, variant):
    halved = ["orf64x96x130", "orb64x96x131", "irf1024x1000", "irb1024x1001", "irb4x512x384"]
    widened = ["orf1m", "irb1000000", "orb531441", "orf2048x1*3"]
    cases = [f"{case},memory=2M" for case in halved + widened]
    outcome = arena.verify("fft", *cases, "--precision=f32", "--variant", variant)
    assert_all_right(outcome)
    assert ["widened" in r["metrics"] for r in outcome.records] == [False] * 5 + [True] * 4
    assert [r["metrics"]["passes"] for r in outcome.records[:5]] == [2] * 5


@pytest.mark.parametrize(
    "variants",
    ["decomposed-cpu", pytest.param("decomposed,decomposed[host=ordinary]", marks=GPU)],
)
def test_decomposed_on_real_rows_that_fill_a_chunk_badly(arena, variants):
    odd = ["orb1001*1001,memory=256K", "irb1001x1001,memory=2M", "orf1001*1001,memory=2M"]
    cases = [*odd, "orf32x4096,memory=17K"]
    outcome = arena.verify("fft", *cases, "--precision=f32", "--variant", variants)
    assert_all_right(outcome)
    assert outcome.records[-1]["metrics"]["chunks"] < 5000


@pytest.mark.parametrize(
    "variant", ["decomposed-cpu", pytest.param("decomposed", marks=[GPU, pytest.mark.alone])]
)
def test_decomposed_keeps_what_the_budget_has_room_for(arena, variant):
    cases = ["ocf32x512x256", "icb1024x4096", "irf64x512x256", "orb61x500x270"]
    names = [f"{variant}[chunk=256K{keep}]" for keep in ("", ",keep=1M", ",keep=0")]
    arguments = [f"{case},memory=32M" for case in cases]
    outcome = arena.verify("fft", *arguments, "--precision=f32", "--variant", ",".join(names))
    assert_all_right(outcome)
    shares = [record["metrics"]["kept_share"] for record in outcome.records]
    assert max(shares[0::3]) > 0.15
    for most, some, none in zip(shares[0::3], shares[1::3], shares[2::3], strict=True):
        assert (some, none) == (pytest.approx(min(most, 1 / 32), rel=0.05), 0)
    assert max(record["memory"]["device"] for record in outcome.records) <= 32 << 20


@pytest.mark.parametrize(
    "variant", ["decomposed-cpu", "emulated-decomposed", pytest.param("decomposed", marks=GPU)]
)
def test_decomposed_on_hard_shapes(arena, variant):
    cases = [
        "icb1m,memory=1M",  # a long axis in place
        "ocf3x1000x700,memory=2M",  # planes larger than the budget
        "ocf1009x1013,memory=1M",  # two large primes
        "ocb30030,memory=4K",  # many passes
        "ocf64x64x64,memory=2K",  # every axis split
        "ocf256*500:64:256,memory=64K",  # overlapping inputs
        "icf1:2:3*5:2:3,memory=16",  # nothing but a copy, one element at a time
        "ocf4m,memory=4M",  # short rows far apart
        "ocb2187x3125,offset=1,memory=8M",  # the same, with nothing aligned
        "ocf13x11,memory=208",  # room for just the largest prime
    ]
    if variant.startswith("emulated"):
        # The emulation takes minutes for a million points.
        cases = [cases[i] for i in (3, 5, 6, 9)] + ["icb16k,memory=16K", "ocf101x103,memory=16K"]
    assert_all_right(arena.verify("fft", *cases, "--variant", variant, *emulation(arena)))


@pytest.mark.parametrize("variant", ["decomposed-cpu", pytest.param("decomposed", marks=GPU)])
def test_decomposed_declines_a_prime_that_exceeds_the_budget(arena, variant):
    outcome = arena.verify("fft", "4x1009,memory=8071", "--precision=f32", "--variant", variant)
    assert (outcome.code, outcome.record["status"]) == (3, "unsupported")
    assert "prime length 1009" in outcome.record["reason"]


@GPU
def test_the_baseline_on_awkward_shapes(arena):
    cases = [
        "ocf1x1x1",
        "icb7x5x3",
        "ocb36x20x30,memory=128K",
        "icf8x512x256,memory=4M",
        "ocf97x3x1",
    ]
    assert_all_right(arena.verify("fft", *cases, "--variant=decomposed-baseline"))


@GPU
@pytest.mark.alone
def test_even_the_drivers_count_stays_within_the_budget(arena):
    cases = ["ocf1024x64x32,memory=16M", "icf16m,memory=32M", "ocb100003x64,memory=32M"]
    outcome = arena.verify("fft", *cases, "--variant=decomposed")
    assert_all_right(outcome)
    for record in outcome.records:
        assert 0 < record["memory"]["device"] <= int(record["case"].split("=")[1])


@pytest.mark.parametrize(
    ("variant", "case"),
    [
        ("decomposed-cpu", "64k,memory=128K"),
        pytest.param("decomposed", "4m,memory=16M", marks=GPU),
        pytest.param("decomposed-baseline", "256x128x128,memory=16M", marks=GPU),
    ],
)
def test_records_show_transfer_twiddle_and_fft_times(arena, variant, case):
    record = arena.run("fft", case, "--precision=f32", "--variant", variant).record
    assert min(record["seconds"][phase] for phase in ("transfer", "twiddle", "fft")) > 0


@GPU
@pytest.mark.alone
def test_cufft_is_timed_on_the_device_and_from_the_host(arena):
    outcome = arena.run("fft", "icf4096*4096", "--precision=f32", "--variant=cufft")
    seconds = outcome.record["seconds"]
    assert 0.8 * outcome.record["floor_seconds"] < seconds["execute"] < seconds["end_to_end"]
    assert outcome.context["ceilings"]["cuda"].keys() == {
        "device_copy",
        "upload",
        "download",
        "two_way",
    }


@GPU
@pytest.mark.alone
@pytest.mark.parametrize("variant", ["vkfft", pytest.param("clfft", marks=pytest.mark.opencl)])
def test_other_peers_are_timed_on_the_same_terms_as_cufft(arena, variant):
    outcome = arena.run("fft", "icf64*1m", "--precision=f32", f"--variant=cufft,{variant}")
    ours, cufft = (outcome.by_variant[name] for name in (variant, "cufft"))
    assert ours["floor_seconds"] == pytest.approx(cufft["floor_seconds"], rel=0.1)
    assert 0.8 * ours["floor_seconds"] < ours["seconds"]["execute"]
    transfers = [r["seconds"]["end_to_end"] - r["seconds"]["execute"] for r in (ours, cufft)]
    assert transfers[0] == pytest.approx(transfers[1], rel=0.5)


@GPU
def test_vkfft_is_found_to_skip_a_transform_of_length_1(arena):
    outcome = arena.verify("fft", "ocf1", "icf1", "--precision=f32", "--variant=vkfft")
    assert outcome.failures == [("ocf1", "f32", "vkfft", "output element [0] was never written")]
