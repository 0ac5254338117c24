"""The compiled kernel of `fused` before the judge: emulated, and on a GPU."""

import math
import random

import pytest

SUITE, VARIANTS = "fft", ["fused[kernel=compiled]"]
FLAGS = ["ocf", "icb", "orf", "orb", "irf", "irb"]


def records_of(side, *cases, settings=("",)):
    return side.right_records(
        *cases, variants=[f"fused[kernel=compiled{each}]" for each in settings]
    )


def random_case(draw, min_points, max_points):
    lengths = [1] * draw.randint(1, 3)
    wanted = min_points * (max_points / min_points) ** draw.random()
    while math.prod(lengths) < wanted / 2:
        lengths[draw.randrange(len(lengths))] *= draw.choice([2, 2, 2, 2, 3, 3, 5, 7])
    batch = draw.randint(1, min(max(max_points // math.prod(lengths), 1), 70))
    norm = draw.choice(["", "", ",norm=ortho"])
    return f"{draw.choice(FLAGS)}{'x'.join(map(str, lengths))}*{batch}{norm}"


def test_every_radix(side):
    lengths = [n for n in range(1, 33) if n not in (17, 19, 23, 29, 31)]
    # A batch of more than 64 KiB gets the emulated device's largest radices.
    records_of(side, *(f"oc{'fb'[n % 2]}{n}v{9000 // n}" for n in lengths))


def test_short_real_transforms(side):
    shapes = ["1", "2", "3", "4", "6", "8", "15", "26", "3x2", "5x4", "4x6", "6x7", "2x3x10", "9x1"]
    records_of(side, *(f"{flags}{shape}*3" for flags in ("orf", "irb") for shape in shapes))


def test_random_shapes(side):
    draw = random.Random(22)
    records_of(
        side, *(random_case(draw, 30, 1 << (15 if side.emulated else 22)) for _ in range(24))
    )


def test_long_real_axes(side):
    cases = [f"{flags}{shape}" for flags in FLAGS[2:] for shape in ("7350*3", "3x4725")]
    records_of(side, *cases, settings=[",threads=32,slab=48K"])


def test_a_long_real_axis_in_an_interleaved_batch(side):
    settings = [f",threads=32,slab=200K,route={route}" for route in (1, 2, 3)]
    records_of(side, "orf3x2205v16", "orb3x2205v16", settings=settings)


def test_strides_and_axes(side):
    cases = ["ocf60*7:2:130", "icb12x10v6", "orf30*5:3:91", "orb20v9", "ocf4x90x5,axes=1"]
    records_of(side, *cases, "orf6x5x14,axes=0,2", "orb6x5x14,axes=0,1", "ocf48*5,offset=1")
    records_of(side, "irb6x10,offset=1")


def test_other_routes_than_the_best(side):
    draw = random.Random(23)
    settings = [
        f",threads=32,route={route},slab={slab}" for route, slab in ((1, "40K"), (3, "150K"))
    ]
    cases = [f"{flags}{shape}" for flags in FLAGS for shape in ("54x60*12", "42x40x48")]
    cases += [random_case(draw, 4000, 30000) for _ in range(6)]
    records = records_of(side, *cases, settings=settings)
    seen = {(r["metrics"]["passes"], r["metrics"]["launches"]) for r in records}
    assert seen >= {(2, 1), (2, 2), (3, 2)}


@pytest.mark.parametrize("blocks", [2, 5, 8])
def test_clusters(side, blocks):
    cases = ["ocf40x120*3", "icb3200*5,norm=ortho", "ocb160v37", "icf80x9x10", "ocf240x1000"]
    records = records_of(side, *cases, settings=[f",threads=64,cluster={blocks}"])
    assert {record["metrics"]["cluster_blocks"] for record in records} == {blocks}


def test_a_real_pass_with_a_part_of_the_next_axis(side):
    """Its twiddle factors come after the mirror round."""
    cases = ["orf96x64*9", "irf175x24*7", "orf6x90x40*2"]
    settings = [f",threads=32,slab=200K,route={route}" for route in (1, 2, 3)]
    records_of(side, *cases, settings=settings)


def test_odd_real_rows_with_and_without_a_twin(side):
    shapes = ["45*6", "45*7", "12x35*3", "5x6x21", "9x15*3", "64x63*4", "27v10"]
    cases = [f"{flags}{shape}" for flags in ("orf", "orb") for shape in shapes]
    cases += ["irf64x63*4,norm=ortho", "irb64x63*4,norm=ortho"]
    records_of(side, *cases, settings=["", ",threads=32,slab=40K"])


def test_without_nvrtc_powers_of_two_get_the_prebuilt_kernel(arena):
    plugins = arena.plugins("mock-device", "fft-emulated")
    arguments = ["ocf64x32", "ocf60", "--precision=f32", "--variant=emulated-fused", *plugins]
    usual = arena.verify("fft", *arguments).records
    assert [record["metrics"]["compiled"] for record in usual] == [1, 1]
    power, other = arena.verify("fft", *arguments, env={"FFTARENA_EMULATED_NO_NVRTC": "1"}).records
    assert (power["status"], "compiled" in power["metrics"]) == ("ok", False)
    assert (other["status"], other["reason"]) == ("unsupported", "NVRTC is not installed")


def test_decomposed_uses_it_for_one_large_chunk(side):
    large = "128x256" if side.emulated else "1024x64x32"
    cases = [f"ocf{large}", f"icb{large}", f"ocf{large},memory=200K", "ocf32x32"]
    records = side.right_records(*cases, "--precision=f64", variants=["decomposed"])
    assert [record["metrics"].get("compiled", 0) for record in records] == [1, 1, 0, 0]


def test_a_device_with_less_shared_memory(arena):
    plugins = arena.plugins("mock-device", "fft-emulated")
    variant, env = (
        "--variant=emulated-fused[kernel=compiled]",
        {"FFTARENA_EMULATED_SHARED_KIB": "48"},
    )
    outcome = arena.verify("fft", "orb120x180", "ocf30000", variant, *plugins, env=env)
    assert [record["status"] for record in outcome.records] == ["ok"] * 4


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("ocf8x34", "prime factor 17"),
        ("orf64,offset=1", "aligned like complex ones"),
        ("icf8:1:4*4:8:1", "must lie where its input did"),
        ("ocf60,memory=1M", "takes no budget"),
    ],
)
def test_what_it_declines(side, case, reason):
    outcome = side(case, "--precision=f32", variants=VARIANTS)
    assert (outcome.code, outcome.record["status"]) == (3, "unsupported")
    assert reason in outcome.record["reason"]


@pytest.mark.gpu
def test_blocks_that_wait_for_each_other(arena):
    cases = ["icf320x320*100", "icb48000*300", "orb256x256*300", "irf65536*257", "orb96x96x96*20"]
    outcome = arena.verify("fft", *cases, f"--variant={VARIANTS[0]}", "--executions=50")
    assert [record["status"] for record in outcome.records] == ["ok"] * 10
