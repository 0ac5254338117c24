"""Chosen axes, high ranks, scales, reversed and broadcast inputs, and the DCTs and DSTs."""

import numpy as np
import pytest

scipy_fft = pytest.importorskip("scipy.fft")

KINDS = [f"{name}{number}" for name in ("dct", "dst") for number in range(1, 5)]
NORMS = [None, "backward", "ortho", "forward"]
RANDOM = np.random.default_rng(21)


def noise(*shape):
    return RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape)


def transform(arena, array, case, variant="fftw"):
    options = [*arena.inputs(data=array), "--variant", variant, "--save-output"]
    outcome = arena.verify("fft", case, *options)
    assert outcome.code == 0, (case, outcome.err, outcome.out)
    return outcome.record, np.load(outcome.folder / outcome.record["output"])


def assert_close(result, expected):
    assert result.shape == np.shape(expected)
    assert np.allclose(result, expected, rtol=0, atol=1e-12 * np.abs(expected).max())


@pytest.mark.parametrize(
    ("case", "array", "expected"),
    [
        ("2x3,axes=0", [[1, 2, 3], [4, 5, 6]], [[5, 7, 9], [-3, -3, -3]]),
        ("4x4x4x4", np.ones((4, 4, 4, 4)), np.pad([[[[256]]]], (0, 3))),
        ("ocb4,norm=backward", [4, 0, 0, 0], [1, 1, 1, 1]),
        ("4,kind=dct2", [1, 1, 1, 1], [8, 0, 0, 0]),
        ("ocf4:-1:1", [0, 1, 0, 0], [1, -1j, -1, 1j]),
        ("ocf4*3:0:4", [0, 1, 0, 0], [[1, -1j, -1, 1j]] * 3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_small_answers(arena, case, array, expected):
    variant = "scipy" if "norm" in case else "fftw"
    assert_close(transform(arena, np.array(array, float), case, variant)[1], expected)


def random_problem(seed):
    """The input, the case, and SciPy's answer."""
    dice = np.random.default_rng(seed)
    rank = dice.integers(1, 9)
    shape = tuple(dice.integers(2, 5 if rank > 3 else 14, rank))
    axes = [int(a - rank * dice.integers(2)) for a in dice.permutation(rank)]
    axes = axes[: dice.integers(1, rank + 1)]
    norm = NORMS[dice.integers(4)] if seed % 2 else None
    kind = ["c", "r", KINDS[seed // 3 % 8]][seed % 3]
    is_forward = dice.random() < 0.5
    unscaled = "backward" if is_forward else "forward"
    options = {"axes": axes, "norm": norm or unscaled}
    x = dice.normal(size=shape) + (1j * dice.normal(size=shape) if kind == "c" else 0)
    name = {"c": "fftn", "r": "rfftn"}.get(kind, kind[:3] + "n")
    if kind in KINDS:
        options["type"] = int(kind[3])
    elif kind == "r" and not is_forward:
        x = np.fft.rfftn(x, axes=axes)
        options["s"] = [shape[axis] for axis in axes]
    flags = "oi"[dice.integers(2)] + ("c" if kind == "c" else "r") + "bf"[is_forward]
    keys = [f"axes={','.join(map(str, axes))}", *[f"norm={norm}"] * bool(norm)]
    keys += [f"kind={kind}"] * (kind in KINDS)
    case = ",".join([flags + "x".join(map(str, shape)), *keys])
    return x, case, getattr(scipy_fft, name if is_forward else "i" + name)(x, **options)


@pytest.mark.parametrize("seed", range(48))
def test_random_problems_agree_with_scipy(arena, seed):
    x, case, expected = random_problem(seed)
    assert_close(transform(arena, x, case, "scipy" if "norm" in case else "fftw")[1], expected)


@pytest.mark.parametrize("norm", ["ortho", "forward"])
def test_the_reference_scales_each_kind_as_scipy_does(arena, norm):
    cases = [f"2..7x3,kind={kind},norm={norm}" for kind in KINDS]
    outcome = arena.verify("fft", *cases, "--variant=scipy", "--precision=f64")
    assert [record["status"] for record in outcome.records] == ["ok"] * 48


def test_a_scale_is_judged_by_projection_too(arena):
    cases = ["b60x7,norm=backward", "r33x10*2,norm=ortho", "rb4x5x3x6,norm=ortho"]
    records = arena.verify("fft", *cases, "--variant=scipy", "--check=projection").records
    assert {(r["status"], r["error"]["method"]) for r in records} == {("ok", "projection")}


def test_the_file_gives_the_shape_and_the_output_keeps_its_axes(arena):
    x = noise(4, 1, 6, 4)
    record, result = transform(arena, x, "axes=2")
    assert_close(result, np.fft.fft(x, axis=2))
    assert_close(transform(arena, x.real, "axes=-1,0")[1], np.fft.rfftn(x.real, axes=(-1, 0)))
    half = np.fft.rfft(x.real, axis=2)
    assert_close(transform(arena, half, "rb,axes=2")[1], 6 * x.real)
    # The key has strides in the place of the axes, and takes the file too.
    again, result = transform(arena, x, record["case"])
    assert again["case"] == record["case"] == "ocf6:4:4v4:24:24x4"
    assert_close(result, np.fft.fft(x, axis=2).squeeze())


@pytest.mark.parametrize(
    ("case", "shape", "key", "axis"),
    [
        ("8:8*8:1", (8, 8), "ocf8v8", 1),
        ("8:1v8:8", (8, 8), "ocf8*8", 0),
        ("8:4*4:1", (4, 8), "ocf8v4", 1),
        ("8:4*4:1", (8, 4), "ocf8v4", 0),
    ],
)
def test_a_file_is_read_in_the_order_that_the_case_was_written_in(arena, case, shape, key, axis):
    x = noise(*shape)
    record, result = transform(arena, x, case)
    assert record["case"] == key
    assert_close(result, np.fft.fft(x, axis=axis))


def test_one_key_cannot_read_a_file_in_two_ways(arena):
    outcome = arena.verify("fft", "8:8*8:1", "8v8", *arena.inputs(data=noise(8, 8)))
    assert outcome.code == 2
    assert "both the case ocf8v8" in outcome.err


FAULTY = """
import numpy as np, scipy.fft, fftarena

variant = lambda *names: fftarena.variant("fft", capabilities=names)

@variant("norm")
def unscaled(x, problem):
    return scipy.fft.fftn(x, axes=problem.axes)

@variant("real_to_real", "norm")
def not_orthogonal(x, problem):
    return scipy.fft.dctn(x, 2, axes=problem.axes, norm="ortho", orthogonalize=False)

@variant("real_to_real")
def fails_at_46(x, problem):
    y = scipy.fft.dst(x, 1)
    return np.roll(y, 1) if len(x) == 46 else y

@variant("negative_strides")
def reads_forwards(x, problem):
    assert x.strides[0] < 0
    return scipy.fft.fft(x[::-1])

@variant("broadcast")
def writes_one_member(x, problem, out):
    assert x.strides[0] == 0
    out[0] = scipy.fft.fft(x[0])

@variant("high_rank")
def stops_at_three(x, problem):
    return scipy.fft.fftn(x, axes=problem.axes[-3:])

@variant("high_rank")
def spoils_one(x, problem):
    y = scipy.fft.fftn(x, axes=problem.axes)
    y[1, 2, 3] += 1
    return y

@fftarena.variant("fft")
def plain(x, problem):
    raise SystemExit
"""


@pytest.fixture
def faulty(arena):
    (arena.folder / "faulty.py").write_text(FAULTY)
    options = ["--plugin=faulty.py", "--precision=f32"]
    return lambda variant, *more: arena.verify("fft", *more, "--variant", variant, *options)


@pytest.mark.parametrize(
    ("variant", "case"),
    [
        ("unscaled", "64,norm=ortho"),
        ("not_orthogonal", "1000,kind=dct2,norm=ortho"),
        ("reads_forwards", "8:-1:1"),
        ("writes_one_member", "8*4:0:8"),
        ("stops_at_three", "2x4x4x4"),
    ],
)
def test_a_fault_in_each_kind_is_caught(faulty, variant, case):
    assert faulty(variant, case).record["status"] == "wrong"


def test_a_sweep_finds_the_one_wrong_length(faulty):
    outcome = faulty("fails_at_46", "40..50,kind=dst1")
    assert [failure[0] for failure in outcome.failures] == ["orf46,kind=dst1"]


def test_a_failure_is_told_and_repeated_in_the_axes_of_the_file(arena, faulty):
    # The function's array has the batch's axes first: those are axes 0 and 2 of the file.
    record = faulty("spoils_one", "axes=1", *arena.inputs(data=noise(4, 4, 4))).record
    assert record["error"]["worst"] == [1, 3, 2]
    assert record["repeat"][3] == "axes=1"


@pytest.mark.parametrize("variant", ["plain", "decomposed-cpu"])
def test_a_variant_gets_only_what_it_declares(arena, faulty, variant):
    needs = {
        "2x2x2x2": "high_rank",
        "2*2x3x2x3": "high_rank",
        "4,norm=ortho": "norm",
        "4:1:-1": "negative_strides",
        "4*2:0:4": "broadcast",
        "4,kind=dst4": "real_to_real",
    }
    outcome = faulty(variant, *needs, "--audit")
    assert outcome.code == 3
    assert [r["reason"].split()[-1] for r in outcome.records] == [f"{n})" for n in needs.values()]


LAYOUTS = [
    *("ocf8:-1:1", "icb6:-7x7:-1*2", "orf5:-9:-5x9", "orb6:-4:-10x7,offset=1", "i9:-2"),
    *("ocf8*4:0:8", "orf3:0:5x8", "2:0:1,kind=dct4", "i5:-2*3,kind=dst2"),
]


@pytest.mark.parametrize("variant", ["fftw", "numpy", "simple", "mock-simple"])
def test_reversed_and_broadcast_layouts(arena, variant):
    plugins = arena.plugins("mock-device", "fft-simple")
    cases = LAYOUTS if variant == "fftw" else LAYOUTS[:-2]
    outcome = arena.verify("fft", *cases, "--variant", variant, "--executions=3", *plugins)
    assert [record["status"] for record in outcome.records] == ["ok"] * 2 * len(cases)


@pytest.mark.opencl
def test_clfft_scales(arena):
    cases = ["b60,norm=backward", "r64,norm=ortho", "60,norm=forward"]
    outcome = arena.verify("fft", *cases, "--variant=clfft", "--precision=f64")
    assert [record["status"] for record in outcome.records] == ["ok", "ok", "unsupported"]


@pytest.mark.gpu
def test_vkfft_takes_its_further_kinds(arena):
    cases = [f"{flag}12x9*2,kind={kind}" for flag, kind in zip("oi" * 4, KINDS, strict=True)]
    cases += ["b60,norm=backward", "rb6x8,norm=backward", "20,kind=dct3,norm=forward"]
    cases += ["4x3x4x2", "i2x3x2x4x2x3*2"]
    outcome = arena.verify("fft", *cases, "--variant=vkfft", "--precision=f32")
    assert [(r["case"], r["reason"]) for r in outcome.records if r["status"] != "ok"] == []
