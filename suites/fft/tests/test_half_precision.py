"""f16 and bf16. No host library has them, so Python variants compute in double and round."""

import numpy as np
import pytest

VARIANTS = """
import numpy as np, scipy.fft, fftarena

def widened(x, problem):
    if problem.precision == "f16":
        return x.astype(float)
    return (x.astype(np.int32) << 16).view("f4").astype(float)

def narrowed(y, problem):
    if problem.precision == "f16":
        return y.astype("f2")
    return ((np.ascontiguousarray(y, "f4").view("i4") + 0x8000) >> 16).astype("i2")

def exact(x, problem):
    x = widened(x, problem)
    if problem.kind != "dft":
        return scipy.fft.dctn(x, 2, axes=problem.axes, norm=problem.norm)
    if not problem.real or problem.sign > 0:
        x = x[..., 0] + 1j * x[..., 1]
    name = "i" * (problem.sign > 0) + "r" * problem.real + "fftn"
    norm = problem.norm or ("forward" if problem.sign > 0 else "backward")
    y = getattr(scipy.fft, name)(x, problem.shape, problem.axes, norm=norm)
    return np.stack([y.real, y.imag], -1) if np.iscomplexobj(y) else y

ALL = ["f16", "bf16", "norm", "real_to_real", "negative_strides"]
variant = fftarena.variant("fft", capabilities=ALL)

@variant
def rounds(x, problem):
    return narrowed(exact(x, problem), problem)

@fftarena.variant("fft", capabilities=ALL, adapt=True)
def adapted(x, problem):
    return rounds(x, problem)

@variant
def coarse(x, problem):
    return rounds(x, problem).view("i2").__and__(-64).view(x.dtype)

@variant
def zero(x, problem, out):
    out[...] = 0

@variant
def clamps(x, problem):
    return narrowed(np.clip(exact(x, problem), -1000, 1000), problem)

@variant
def overruns(x, problem, out):
    out[...] = rounds(x, problem)
    np.lib.stride_tricks.as_strided(out, (len(out) + 1,))[-1] = 0

calls = 0

@variant
def stale(x, problem, out):
    global calls
    calls += 1
    if calls != 25:
        out[...] = rounds(x, problem)
"""
CASES = [
    *("ocf4096", "icb48x20*3", "orf7*3", "irb6x9", "orb7,offset=1", "orf9:3:2,offset=3", "1"),
    *("ocb64k,norm=backward", "ocf64x64,norm=ortho", "5x7,kind=dct2", "i7:-1,kind=dct2,offset=1"),
]


@pytest.fixture
def verify(arena):
    pytest.importorskip("scipy")
    (arena.folder / "half.py").write_text(VARIANTS)
    return lambda variant, *more: arena.verify(
        "fft", *more, "--variant", variant, "--plugin=half.py", env=arena.python()
    )


@pytest.mark.parametrize("variant", ["rounds", "adapted"])
def test_a_rounded_answer_is_right(verify, variant):
    outcome = verify(variant, *CASES, "--precision=f16,bf16", "--executions=3", "--strict")
    assert [(r["case"], r["reason"]) for r in outcome.records if r["status"] != "ok"] == []
    for record, epsilon in zip(outcome.records[:2], (2**-10, 2**-7), strict=True):
        assert record["error"]["l2_limit"] == pytest.approx(3 * 12**0.5 * epsilon)
        assert 0.1 < record["error"]["l2"] / epsilon < 0.3


def test_a_large_transform_does_not_overflow(verify):
    cases = ["ocf1024x2048", "ocb1024x2048,norm=backward"]
    assert verify("rounds", *cases, "--precision=f16", "--check=projection").code == 0


@pytest.mark.parametrize("precision", ["f16", "bf16"])
@pytest.mark.parametrize(
    ("variant", "case", "reason"),
    [
        ("coarse", "ocf256", "relative l2 error"),
        ("zero", "ocb512x512,norm=backward", "relative l2 error is 1.00e+00"),
        ("clamps", "ocf256", "'large values'"),
        ("overruns", "orb7", "wrote into a gap"),
        ("stale", "ocf256", "never written"),
    ],
)
def test_a_fault_is_caught(verify, precision, variant, case, reason):
    record = verify(variant, case, "--precision", precision, "--executions=30").record
    assert record["status"] == "wrong"
    assert reason in record["reason"]


def test_a_file_is_rounded_and_its_output_saved_as_f32(arena, verify):
    x = np.random.default_rng(1).normal(size=(256, 256)).astype("f4")
    outcome = verify("rounds", "--precision=f16", "--save-output", *arena.inputs(data=x))
    result = np.load(outcome.folder / outcome.record["output"])
    expected = np.fft.rfftn(x.astype("f2").astype(float))
    assert result.dtype == np.complex64
    assert (result.real == expected.real.astype("f2")).all()
    outcome = verify("rounds", "--precision=f16", *arena.inputs(data=x + 1))
    assert outcome.code == 2
    assert "could overflow f16" in outcome.err


def test_too_wide_a_range_is_declined(verify):
    record = verify("rounds", "ocf32m,norm=forward", "--precision=f16").record
    assert record["status"] == "unsupported"
    assert "lacks the range" in record["reason"]


def test_only_those_who_declare_them_get_them(arena):
    outcome = arena.verify("fft", "8", "--precision=f16,bf16", "--variant=fftw")
    assert [record["reason"][-5:] for record in outcome.records] == [" f16)", "bf16)"]
    outcome = arena.verify("nufft", "modes=8", "--precision=f32,f16")
    assert outcome.code == 2
    assert "the suite nufft has neither f16 nor bf16" in outcome.err
    outcome = arena.verify("--precision=f16", "--variant=fftw,cpu")
    assert {record["suite"] for record in outcome.records} == {"fft"}


def test_a_timed_run_is_reported_and_compared(arena, verify):
    options = ["--precision=f16,bf16", "--variant=rounds", "--plugin=half.py"]
    outcome = arena.run("fft", "64", *options, report=True)
    assert all(record["floor_seconds"] > 0 for record in outcome.records)
    assert "bf16" in (outcome.folder / "report.md").read_text()
    assert arena("compare", outcome.folder, outcome.folder).code == 0


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("variant", "precision"),
    [("cufft", "f16"), ("cufft", "bf16"), ("vkfft", "f16"), ("torch-cuda", "f16")],
)
def test_the_libraries_on_a_gpu(arena, variant, precision):
    if variant == "torch-cuda":
        pytest.importorskip("torch")
    cases = ["ocf4096*3", "icb64x32", "orf256*5", "orb16x8x32", "ocf1m"]
    options = ["--variant", variant, "--precision", precision, "--executions=5"]
    outcome = arena.verify("fft", *cases, *options, env=arena.python())
    assert [(r["case"], r["reason"]) for r in outcome.records if r["status"] != "ok"] == []
