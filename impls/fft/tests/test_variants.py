"""The shipped variants before the judge, on the presets and on seeded random layouts."""

import math
import random

import pytest

GPU = pytest.mark.gpu


def random_layout(generator, domain, longest):
    """A valid case, with gaps, transposes and offsets in some."""
    lengths = [generator.randint(1, longest) for _ in range(generator.randint(1, 3))]
    batch = [generator.randint(2, 4) for _ in range(generator.choice([0, 0, 1, 1, 2]))]
    place, direction = generator.choice("oi"), generator.choice("fb")
    separator = "*" if domain == "r" and place == "i" else generator.choice("**v")
    words = [str(n) for n in lengths + batch]
    if generator.random() < 0.4 and (domain, place) != ("r", "i"):

        def strides():
            order = list(range(len(words)))
            if generator.random() < 0.3:
                generator.shuffle(order)
            result, stride = {}, generator.choice([1, 1, 2, 3])
            for axis in reversed(order):
                result[axis] = stride
                stride *= (lengths + batch)[axis] + generator.choice([0, 0, 1])
            return result

        source = strides()
        target = source if place == "i" and generator.random() < 0.7 else strides()
        words = [f"{word}:{source[axis]}:{target[axis]}" for axis, word in enumerate(words)]
    text = place + domain + direction + "x".join(words[: len(lengths)])
    text += separator + "x".join(words[len(lengths) :]) if batch else ""
    return text + generator.choice(["", "", ",offset=1", ",offset=2"]), math.prod(lengths + batch)


def layouts(count, domains="cr"):
    generator = random.Random(count)
    return [random_layout(generator, generator.choice(domains), 24)[0] for _ in range(count)]


def out_of_core_layouts(count):
    generator = random.Random(count)
    cases = []
    for _ in range(count):
        text, elements = random_layout(generator, "c", generator.choice([24, 40]))
        budget = max(1024, 64 * elements >> generator.randint(0, 9))
        cases.append(f"{text},memory={budget}")
    return cases


def assert_all_right(outcome):
    assert [(r["case"], r["reason"]) for r in outcome.records if r["status"] != "ok"] == []
    assert not any("attempts" in record for record in outcome.records)
    assert outcome.code == 0


def share_right(outcome):
    return sum(record["status"] == "ok" for record in outcome.records) / len(outcome.records)


@pytest.mark.parametrize(
    "variants",
    ["fftw,decomposed-cpu", pytest.param("cufft,decomposed,decomposed-baseline", marks=GPU)],
)
def test_the_ci_preset(arena, variants):
    outcome = arena.verify("fft", "--preset=ci", "--variant", variants)
    assert (outcome.failures, outcome.code) == ([], 0)
    assert {r["variant"] for r in outcome.records if r["status"] == "ok"} == set(
        variants.split(",")
    )


@pytest.mark.parametrize(
    ("variant", "share"), [("fftw", 0.9), pytest.param("cufft", 0.6, marks=GPU)]
)
def test_libraries_on_random_layouts(arena, variant, share):
    outcome = arena.verify("fft", *layouts(200), "--variant", variant)
    assert outcome.failures == []
    assert share_right(outcome) > share


@pytest.mark.parametrize(
    ("variants", "count"),
    [("decomposed-cpu", 300), pytest.param("decomposed,decomposed[host=ordinary]", 60, marks=GPU)],
)
def test_decomposed_takes_every_complex_layout(arena, variants, count):
    cases = out_of_core_layouts(count) + layouts(count // 4, "c")
    outcome = arena.verify("fft", *cases, "--variant", variants)
    assert_all_right(outcome)
    assert {1, 2, 3} <= {record["metrics"]["passes"] for record in outcome.records}


@pytest.mark.parametrize("variant", ["decomposed-cpu", pytest.param("decomposed", marks=GPU)])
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
    assert_all_right(arena.verify("fft", *cases, "--variant", variant))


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
