"""The prebuilt kernel of `fused` before the judge: emulated, and on a GPU."""

import random

import pytest

SUITE, VARIANTS = "fft", ["fused[kernel=prebuilt]"]


def records_of(side, *cases, settings=("",)):
    return side.right_records(
        *cases, variants=[f"fused[kernel=prebuilt{each}]" for each in settings]
    )


def random_case(draw, least_bits, most_bits):
    bits = draw.randint(least_bits, most_bits)
    cuts = sorted(draw.randint(0, bits) for _ in range(draw.randint(0, 2)))
    shape = "x".join(str(2 ** (b - a)) for a, b in zip([0, *cuts], [*cuts, bits], strict=True))
    batch = draw.randint(1, min(2 ** (most_bits - bits), 2 ** (most_bits - 8) + 5))
    return f"{draw.choice('io')}c{draw.choice('fb')}{shape}*{batch},offset={draw.choice([0, 0, 1])}"


def test_every_length(side):
    most = 18 if side.emulated else 22
    records_of(side, *(f"{'oi'[bits % 2]}c{'ffb'[bits % 3]}{2**bits}" for bits in range(most + 1)))


def test_random_shapes(side):
    draw = random.Random(7)
    records_of(side, *(random_case(draw, 0, 15 if side.emulated else 20) for _ in range(50)))


def test_a_device_with_less_shared_memory(arena):
    """A P100 has 48 KiB for a block."""
    plugins = arena.plugins("mock-device", "fft-emulated")
    variants = [f"--variant=emulated-fused[kernel=prebuilt{each}]" for each in ("", ",threads=512")]
    env = {"FFTARENA_EMULATED_SHARED_KIB": "48"}
    outcome = arena.verify("fft", "32k", "64x512", *variants, *plugins, env=env)
    assert {(r["variant"].count("threads"), r["status"]) for r in outcome.records} == {
        (0, "ok"),
        (1, "unsupported"),
    }


def test_other_routes_than_the_best(side):
    draw = random.Random(8)
    settings = [
        f",threads={threads},route={route},slab={slab}"
        for threads, slab in ((32, "64K"), (32, "4M"), (64, "256K"), (512, "1M"))
        for route in (draw.randint(2, 9), draw.randint(10, 60))
    ]
    cases = ["ocf128x128", "ib4x4x2048", *(random_case(draw, 11, 16) for _ in range(10))]
    records = records_of(side, *cases, settings=settings)
    seen = {(r["metrics"]["passes"], r["metrics"]["launches"]) for r in records}
    assert seen >= {(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)}


def test_a_timed_plan_tries_routes_and_is_right_afterwards(side):
    outcome = side("icf32k", "ocb32x16x32", variants=VARIANTS, command=side.arena.run)
    assert [record["status"] for record in outcome.records] == ["ok"] * 4
    assert [record["metrics"]["work_area_bytes"] for record in outcome.records] == [
        1 << 18,
        1 << 19,
        0,
        0,
    ]


def test_a_plan_is_tuned_only_if_timing_chose_among_routes(side):
    def tuned(command, *settings):
        variants = [f"fused[kernel=prebuilt{each}]" for each in settings]
        outcome = side("1024", "--precision=f32", variants=variants, command=command)
        return [record["metrics"].get("tuned", 0) for record in outcome.records]

    # With one size of tile, so short a transform has one route worth trying.
    assert tuned(side.arena.run, "", ",route=1", ",threads=128") == [1, 0, 0]
    assert tuned(side.arena.verify, "") == [0]


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("orf64", "complex transforms only"),
        ("ocf64x48", "powers of two only"),
        ("ocf64v4", "contiguous arrays only"),
        ("ocf64*4:80:80", "contiguous arrays only"),
        ("ocf64,norm=ortho", "no scale"),
        ("ocf64,memory=1M", "takes no budget"),
    ],
)
def test_what_it_declines(side, case, reason):
    outcome = side(case, "--precision=f32", variants=VARIANTS)
    assert (outcome.code, outcome.record["status"]) == (3, "unsupported")
    assert reason in outcome.record["reason"]


@pytest.mark.gpu
def test_blocks_that_wait_for_each_other(arena):
    cases = ["icf256x256*300", "ocb64k*257", "icf32k*500", "icb128x128x128*5", "ocf256x256x256"]
    variants = "--variant=fused[kernel=prebuilt],fused[kernel=prebuilt,threads=32]"
    outcome = arena.verify("fft", *cases, variants, "--precision=f32")
    assert [record["status"] for record in outcome.records] == ["ok"] * 10
    for record in outcome.records:
        data = 8 * record["problem"]["points"] * record["problem"]["members"]
        assert record["metrics"]["work_area_bytes"] <= data
