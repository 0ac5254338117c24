"""A variant in Python gets the verdict of one in C++."""

import importlib.util
from pathlib import Path

import pytest

PLUGIN = f"--plugin={Path(__file__).with_name('python_variants.py')}"
F32 = "--precision=f32"


def verify(arena, suite, variants, *arguments):
    return arena.verify(suite, *arguments, "--variant", variants, PLUGIN, env=arena.python())


def test_every_layout_is_right(arena):
    outcome = verify(arena, "fft", "sound,Planned", "random,count=40", "1..4", "icf16,memory=1M")
    assert (outcome.code, {r["status"] for r in outcome.records}) == (0, {"ok"})
    planned = [r for r in outcome.records if r["variant"] == "Planned"]
    assert all(r["metrics"]["rank"] == r["problem"]["rank"] for r in planned)
    (sound,) = (
        v for v in outcome.context["variants"] if (v["suite"], v["name"]) == ("fft", "sound")
    )
    assert sound["description"] == "NumPy, in double precision."
    assert set(sound["libraries"]) == {"Python", "numpy"}


def test_a_slow_first_plan_does_not_stand_for_the_later_ones(arena):
    arguments = ["64", F32, "--variant=compiles-once", PLUGIN]
    record = arena.run("fft", *arguments, env=arena.python()).record
    assert record["seconds"]["plan"] < record["cold"]["plan"]


OUTCOMES = {
    "wrong-sign": ("wrong", "l2 error"),
    "scale-extra": ("wrong", "l2 error"),
    "one-wrong": ("wrong", "of batch member 2"),
    "one-nan": ("wrong", "output element [2, 63] is NaN"),
    "permuted": ("wrong", "l2 error"),
    "last-unwritten": ("wrong", "[2, 0] was never written"),
    "past-the-end": ("wrong", "past the end of the output"),
    "before-the-input": ("wrong", "before the start of the input"),
    "changes-input": ("wrong", "changed input element [0, 1]"),
    "declares-it": ("ok", ""),
    "replays": ("wrong", "on its second execution"),
    "every-100th": ("wrong", "executions were wrong"),
    "nan-at-zero": ("wrong", "on the hard input"),
    "drops-small": ("wrong", "on the hard input"),
    "overflows": ("wrong", "on the hard input"),
    "leaves-a-thread": ("wrong", ""),
    "returns-early": ("wrong", ""),
    "wrong-shape": ("wrong", "shape (192,), and the output must be complex64 of shape (3, 64)"),
    "wrong-type": ("wrong", "it returned complex128"),
    "no-array": ("wrong", "it returned a builtins.list, and not an array"),
    "forgets_to_return": ("wrong", "it returned None"),
    "raises": ("failed", "ZeroDivisionError: division by zero\nTraceback"),
    "exits": ("failed", "SystemExit"),
    "declines": ("unsupported", "not (64,) over (1,) with strides (512, 8)"),
    "declines-later": ("failed", "tired"),
    "crash": ("crashed", "Segmentation fault"),
    "fortran-order": ("ok", ""),
}


@pytest.fixture(scope="module")
def habits(shared_arena):
    return verify(shared_arena, "fft", ",".join(OUTCOMES), "64*3", F32, "--executions=200")


@pytest.mark.parametrize("name", OUTCOMES)
def test_a_habit_gets_its_verdict(habits, name):
    record = habits.by_variant[name]
    status, words = OUTCOMES[name]
    assert (record["status"], words in record.get("reason", "")) == (status, True), record


def test_a_traceback_shows_the_users_frames_alone(habits):
    reason = habits.by_variant["raises"]["reason"]
    files = [line for line in reason.splitlines() if line.startswith("  File")]
    assert ["python_variants.py" in line for line in files] == [True, True]
    assert any(line.strip().startswith("Traceback") for line in habits.out.splitlines())


def test_a_hang_times_out(arena):
    assert verify(arena, "fft", "hang", "8", F32, "--timeout=2").record["status"] == "timeout"


def test_side_effects_are_observed(arena):
    outcome = verify(arena, "fft", "sound,leaks,rounds-up,reads-past", "1000*3", F32, "--strict")
    assert {name: set(r.get("observations", {})) for name, r in outcome.by_variant.items()} == {
        "sound": set(),
        "leaks": {"leak"},
        "rounds-up": {"floating_point_state"},
        "reads-past": {"read_out_of_bounds"},
    }


def test_work_that_is_put_off_or_remembered_is_on_the_clock(arena):
    """Each sleeps for 3 ms, so a busy machine cannot fail this."""
    variants = "--variant=lazy,future,coroutine,keeps-outputs"
    outcome = arena.run("fft", "64", F32, variants, PLUGIN, env=arena.python())
    assert [min(record["samples"]) >= 0.003 for record in outcome.records] == [True] * 4


def test_a_missing_package_makes_a_variant_unavailable(arena):
    outcome = verify(arena, "fft", "lacks_a_package", "8")
    assert (outcome.code, "no-such-package is not installed" in outcome.err) == (3, True)


def test_nufft(arena):
    cases = ["type=1,modes=9x6,batch=2", "type=2,modes=5x4x3,order=fft,sign=-1", "type=3,modes=9"]
    cases = [f"{case},points=40" for case in cases]
    outcome = verify(arena, "nufft", "sound,Planned,no_targets", *cases, F32)
    statuses = [(r["variant"], r["status"]) for r in outcome.records if r["status"] != "ok"]
    assert (len(outcome.records), statuses) == (9, [("no_targets", "unsupported")])
    assert verify(arena, "nufft", "stale-points", cases[0], F32).record["status"] == "wrong"


def test_lattice(arena):
    words = {
        "only-the-field": "tuple of phases, field",
        "coarse-field": "of shape (8, 10, 12)",
        "bad-finish": "normalised",
    }
    arguments = ["lattice", "grid=4x5x6,order=1", "--variant=sound," + ",".join(words)]
    outcome = arena.run(*arguments, PLUGIN, env=arena.python())
    for record in outcome.records:
        if record["variant"] == "sound":
            assert (record["status"], record["metrics"]["default_finish"]) == ("ok", 1)
        else:
            assert (record["status"], words[record["variant"]] in record["reason"]) == (
                "wrong",
                True,
            )
    assert len(outcome.records) == 8


@pytest.mark.blst
def test_fk20(arena):
    assert verify(arena, "fk20", "sound", "op=blobs,count=1").record["status"] == "ok"
    for case in ("op=recover,missing=odd", "op=verify,count=2,columns=3"):
        assert verify(arena, "fk20", "peerdas", case).record["status"] == "ok"
        assert "capability" in verify(arena, "fk20", "identity", case).record["reason"]
    record = verify(arena, "fk20", "identity", "op=stage,length=4,rows=2").record
    assert (record["status"], "shape" in record["reason"]) == ("wrong", False)


LIBRARY = """
import fftarena, {module} as xp

@fftarena.variant("fft", device="{device}", arrays="{arrays}")
def mine(x, problem):
    assert type(x).__module__.startswith("{arrays}")
    if problem.real or problem.sign > 0:
        raise fftarena.Unsupported("complex forward only")
    return xp.fft.fftn(x, None, problem.axes)

@fftarena.variant("fft", device="{device}", arrays="{arrays}")
def conjugate(x, problem):
    return mine(x, problem).conj()
"""


@pytest.mark.parametrize(
    ("arrays", "device"),
    [("torch", "host"), ("jax", "host")]
    + [pytest.param(name, "cuda", marks=pytest.mark.gpu) for name in ("torch", "cupy", "jax")],
)
def test_other_array_libraries(arena, arrays, device):
    if not importlib.util.find_spec(arrays):
        pytest.skip(f"needs {arrays}")
    module = "jax.numpy" if arrays == "jax" else arrays
    (arena.folder / "mine.py").write_text(LIBRARY.format(**locals()))
    cases = ["32x16*3", "icf64", "ocf16:3:2"]
    outcome = arena.run(
        "fft", *cases, "--plugin=mine.py", "--variant=mine,conjugate", env=arena.python()
    )
    for name, status in (("mine", "ok"), ("conjugate", "wrong")):
        strided = "unsupported" if arrays == "jax" else status
        statuses = [record["status"] for record in outcome.records if record["variant"] == name]
        assert statuses == [status] * 4 + [strided] * 2, outcome.out


@pytest.mark.gpu
def test_the_example_of_a_cuda_kernel(arena):
    pytest.importorskip("cupy")
    options = ["--variant=direct-sum", "--plugin", arena.examples / "python/direct_sum.py", F32]
    outcome = arena.run("fft", "64*100", "ocb255", *options, env=arena.python())
    assert [record["status"] for record in outcome.records] == ["ok", "ok"]
