"""What a timed record holds, and how its samples were taken."""

import itertools
import statistics
import subprocess

import pytest

pytestmark = pytest.mark.alone


def test_a_timed_record(arena):
    outcome = arena.run(*arena.toy("spin[us=2000]"), budget=0.1)
    record = outcome.record
    assert (record["schema"], record["precision"], record["role"]) == (1, "exact", "own")
    assert record["seconds"].keys() == {"plan", "first", "execute", "end_to_end", "multiply"}
    assert record["seconds"]["execute"] == pytest.approx(statistics.median(record["samples"]))
    assert len(record["samples"]) >= 5
    # Only lower bounds are certain on a busy machine.
    assert min(record["samples"]) >= 2e-3
    assert min(record["seconds"][name] for name in ("first", "multiply")) >= 2e-3
    assert record["uncertainty"] > 0.04
    assert record["floor_seconds"] == pytest.approx(5e-10)
    assert outcome.context["ceilings"]["host"]["host_copy"] > 1e8


@pytest.mark.parametrize(
    ("arguments", "budget"), [([], 0.1), (["5"], 0.25), (["--time-budget=0.02"], 0.02)]
)
def test_the_quick_preset_has_a_shorter_time_budget(arena, arguments, budget):
    options = ["--variant=right", *arena.plugins("toy-suite"), "--out=out"]
    folder, env = arena.folder / "out", {"FFTARENA_PYTHON": "true"}
    outcome = arena("run", "toy", *arguments, *options, env=env, folder=folder)
    assert outcome.context["time_budget"] == budget


def test_the_time_out_is_for_one_execution_and_not_for_a_loop(arena):
    outcome = arena.run(*arena.toy("right"), "--timeout", 1, budget=24)
    assert (outcome.record["status"], outcome.record.get("attempts")) == ("ok", None)


def test_verify_times_nothing(arena):
    outcome = arena.verify(*arena.toy("right"))
    assert outcome.record["status"] == "ok"
    assert not {"seconds", "samples", "reason"} & outcome.record.keys()
    assert not (outcome.folder / "report.html").exists()


def test_peak_memory_counts_what_is_freed_within_a_call(arena):
    records = arena.verify(*arena.toy("greedy,right")).by_variant
    assert records["greedy"]["memory"]["host"] == pytest.approx(64 << 20, rel=0.1)
    assert records["right"]["memory"]["host"] < 4 << 20


@pytest.fixture
def ranges(arena):
    """Runs the program under a stand-in profiler, and returns the NVTX ranges that opened."""
    listener = arena.root / "lib/fftarena/tests/nvtx-listener.so"
    if not listener.exists():
        pytest.skip("NVTX comes with CUDA, and this build has none")

    def listen(*arguments, **options):
        err = arena.run(*arguments, **options, env={"NVTX_INJECTION64_PATH": str(listener)}).err
        return [line[7:] for line in err.splitlines() if line.startswith("range: ")]

    return listen


def test_each_phase_has_a_range(arena, ranges):
    expected = {"ceilings", "reference", "plan", "first", "untimed", "judge", "execute", "multiply"}
    assert set(ranges(*arena.toy("right"))) == expected


def test_phases_get_more_samples_where_the_budget_pays_for_them(arena, ranges):
    assert ranges(*arena.toy("right"), budget=2).count("multiply") == 20
    assert ranges(*arena.toy("spin[us=1000]"), budget=0.001).count("multiply") == 3


def test_rounds_are_interleaved(arena, ranges):
    spins = [name for name in ranges(*arena.toy("spin[us=50],spin[us=60]")) if "spin" in name]
    turns = [name for name, _ in itertools.groupby(spins)]
    # Judging, warming up, and five rounds. Only those that were disturbed are taken again.
    assert turns[:14] == ["spin 50", "spin 60"] * 7


def test_a_devices_cache_is_flushed_unless_the_user_says_no(arena, ranges):
    plugins = arena.plugins("mock-device", "fft-broken")
    arguments = ["fft", "64", "--precision=f32", "--variant=mock-sound", *plugins]
    names = ranges(*arguments)
    assert names.count("mock flush") == names.count("execute") + names.count("end_to_end") > 10
    assert "mock flush" not in ranges(*arguments, "--no-flush")


def test_only_end_to_end_has_the_copies_inside_its_clock(arena, ranges):
    plugins = arena.plugins("mock-device", "fft-broken")
    names = ranges("fft", "64", "--precision=f32", "--variant=mock-sound", *plugins)
    # A sample's clock starts right after its flush.
    samples, span = set(), None
    for position, name in enumerate(names):
        span = name if name in ("execute", "end_to_end") else span
        if name == "mock flush":
            samples.add(
                (span, names[position + 1 : position + 3] == ["mock upload", "mock download"])
            )
    assert samples == {("execute", False), ("end_to_end", True)}


def test_the_environment_does_not_steer_the_loop(arena):
    (arena.folder / "mine.txt").write_text("mine")
    env = {"BENCHMARK_OUT": "mine.txt", "BENCHMARK_DRY_RUN": "1", "BENCHMARK_LIST_TESTS": "1"}
    record = arena.run(*arena.toy("right"), env=env).record
    assert (record["status"], len(record["samples"]) >= 5) == ("ok", True)
    assert (arena.folder / "mine.txt").read_text() == "mine"


def test_a_child_gets_all_cores_though_openmp_binds_the_program(arena):
    python = arena.folder / "python"
    python.write_text("#!/bin/sh\ngrep Cpus_allowed_list /proc/$$/status\n")
    python.chmod(0o755)
    env = {"OMP_PROC_BIND": "true", "FFTARENA_PYTHON": str(python)}
    assert arena("report", ".", env=env).err == subprocess.check_output([python], text=True)
