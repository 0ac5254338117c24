"""However a run ends, `--resume` gives each record once."""

import contextlib
import json
import os
import resource
import shutil
import signal
import subprocess

import numpy as np
import pytest
from processes import is_running, wait_for

CASES = [str(n) for n in range(1, 13)]
KEYS = [(case, variant) for case in CASES for variant in ("right", "spin[us=20000]")]


@pytest.fixture
def results(arena):
    return arena.folder / "out/results.jsonl"


@pytest.fixture
def command(arena):
    return ["verify", *arena.toy("right,spin[us=20000]", *CASES), "--out=out"]


@contextlib.contextmanager
def under_way(arena, command, results):
    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [arena.program, *command],
        cwd=arena.folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=listen,
    ) as process:
        try:
            wait_for(lambda: results.exists() and "\n" in results.read_text())
            yield process
        finally:
            process.kill()


def resume(arena, command, results):
    before = results.read_bytes()
    outcome = arena(*command, "--resume", folder=results.parent)
    assert (outcome.code, "24 ok" in outcome.out) == (0, True), outcome.err
    assert [(record["case"], record["variant"]) for record in outcome.records] == KEYS
    assert results.read_bytes().startswith(before[: before.rfind(b"\n") + 1])
    assert outcome.context["finished"] is not None
    return outcome


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal(arena, command, results, sent):
    with under_way(arena, command, results) as process:
        # A terminal sends Ctrl-C to the workers too.
        (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
        said = process.communicate()[1]
    assert (process.returncode, b"--resume" in said) == (-sent, sent != signal.SIGKILL)
    lines = results.read_text().splitlines()
    assert len(lines) < len(KEYS)
    wait_for(lambda: not is_running(json.loads(lines[0])["metrics"]["process"]))
    resume(arena, command, results)


def test_after_running_out_of_room(arena, command, results):
    whole = arena.verify(*command[1:-1]).folder
    room = (whole / "context.json").stat().st_size + 100
    # Blank lines take all of that but a record and a half.
    shutil.copytree(whole, results.parent)
    results.write_text("\n" * (room - (whole / "results.jsonl").stat().st_size // 16))
    done = subprocess.run(
        [arena.program, *command, "--resume"],
        cwd=arena.folder,
        capture_output=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, b"safe for --resume" in done.stderr) == (2, True)
    results.write_text(results.read_text().lstrip())
    assert not results.read_text().endswith("\n")
    resume(arena, command, results)


@pytest.mark.parametrize(
    ("cut", "tail", "redone"), [(0, b"", 0), (1, b"", 0), (2, b"", 1), (90, b"\0" * 99, 1)]
)
def test_after_a_torn_last_line(arena, command, results, cut, tail, redone):
    arena(*command)
    whole = results.read_bytes()
    results.write_bytes(whole[: len(whole) - cut] + tail)
    assert resume(arena, command, results).err.count(": ok") == redone


def test_it_begins_a_run_that_has_not_begun(arena, command, results):
    assert arena(*command, "--resume").code == 0
    results.write_text("")
    (results.parent / "context.json").unlink()
    resume(arena, command, results)
    assert "--resume needs" in arena(*command[:-1], "--resume").err


def test_a_run_that_stops_at_its_failures_is_unfinished_and_can_go_on(arena):
    first = arena.verify(*arena.toy("right,throws", "1", "2", "3"), "--max-failures=2")
    assert (first.code, len(first.records), first.context["finished"]) == (1, 4, None)
    assert "left out 2 of 6 records" in first.err
    command = [word for word in first.context["command"][1:] if "--max" not in word]
    again = arena(*command, "--resume")
    assert (again.code, "3 ok, 3 failed" in again.out) == (1, True)
    assert first.context["finished"]


def test_an_earlier_failure_still_counts_and_ceilings_are_kept(arena):
    first = arena.run(*arena.toy("right,throws", "1", "2"))
    context, results = first.context, first.folder / "results.jsonl"
    results.write_text("".join(results.read_text().splitlines(keepends=True)[:2]))
    for _ in range(2):
        again = arena(*context["command"][1:], "--resume", env={"FFTARENA_PYTHON": "true"})
        assert (again.code, len(first.records), "2 ok, 2 failed" in again.out) == (1, 4, True)
    assert (first.context["ceilings"], len(first.context["resumed"])) == (context["ceilings"], 2)


@pytest.mark.parametrize("more", [[], ["--resume"]])
def test_two_runs_cannot_share_a_folder(arena, results, more):
    command = ["verify", *arena.toy("right,hangs"), "--out=out"]
    with under_way(arena, command, results):
        outcome = arena(*command, *more)
    assert (outcome.code, "another run is writing" in outcome.err) == (2, True)
    assert results.read_text().count("\n") == 1


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (["--seed=2"], "--seed (1 then, 2 now)"),
        (["--threads=77"], "--threads"),
        (["--save-output"], "--save-output"),
        (["--check=projection"], "the suite's options"),
        (["--variant=decomposed-cpu"], "the list of records"),
        (["--precision=f32"], "the cases or their precisions"),
        (["--shard=0/2"], "--shard"),
        (None, "an input file"),
    ],
)
def test_other_settings_are_refused(arena, results, change, named):
    np.save(arena.folder / "data.npy", np.ones(8, complex))
    command = ["verify", "fft", "--input=data.npy", "--variant=fftw", "--out=out", "--resume"]
    assert arena(*command).code == 0
    before = [path.read_bytes() for path in sorted(results.parent.iterdir())]
    if change is None:
        np.save(arena.folder / "data.npy", np.arange(8, dtype=complex))
    outcome = arena(*command, *(change or []))
    assert outcome.code == 2
    assert named in outcome.err
    assert [path.read_bytes() for path in sorted(results.parent.iterdir())] == before


def test_a_plugin_that_was_built_again_is_refused(arena):
    plugin = shutil.copy(arena.root / "lib/fftarena/tests/toy-suite.so", arena.folder)
    command = ["verify", "toy", "2", "--variant=right", "--plugin", plugin, "--out=out", "--resume"]
    assert arena(*command).code == 0
    assert "keeping 1 of 1 records" in arena(*command).err
    with (arena.folder / "toy-suite.so").open("ab") as file:
        file.write(b"more")
    outcome = arena(*command)
    assert (outcome.code, "the code of the program, a module" in outcome.err) == (2, True)


@pytest.mark.parametrize("library", ["harness", "fft"])
def test_a_library_of_the_program_that_was_built_again_is_refused(arena, library):
    copy = arena.move_to_a_copy()
    command = ["verify", "fft", "8", "--variant=fftw", "--out=out", "--resume"]
    assert arena(*command).code == 0
    assert "keeping 2 of 2 records" in arena(*command).err
    with (copy / f"lib/libfftarena_{library}.so").open("ab") as file:
        file.write(b"more")
    outcome = arena(*command)
    assert (outcome.code, "the code of the program, a module" in outcome.err) == (2, True)


def test_damage_in_the_middle_is_refused_and_left(arena, command, results):
    arena(*command)
    damaged = results.read_text().replace('"case":"3"', "?") + '{"torn'
    results.write_text(damaged)
    outcome = arena(*command, "--resume")
    assert (outcome.code, "line 5" in outcome.err, results.read_text()) == (2, True, damaged)
