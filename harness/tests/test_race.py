"""`fftarena race`, on differences that no noise hides. Its sensitivity is for a benchmark."""

import json
import shutil
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.alone


@pytest.fixture
def race(arena):
    """Each build is a copy of a plug-in, whose name plants its faults."""

    def call(
        base, new, *options, cases=("1024",), variant="planted", plugin="fft-planted-host", env=None
    ):
        for name in (base, new):
            shutil.copy(arena.root / f"lib/fftarena/tests/{plugin}.so", arena.folder / f"{name}.so")
        builds = ["--base", f"{base}.so", "--new", f"{new}.so"]
        choices = ["--precision=f64", *[f"--variant={variant}"] * bool(variant), "--out=out"]
        arguments = ["race", "fft", *cases, *builds, *choices, *options]
        return arena(*arguments, folder=arena.folder / "out", env=env)

    return call


def test_a_slower_build_fails_and_leaves_every_document(arena, race):
    outcome = race("old", "slowdown=200", "--time-budget=60", "--markdown=summary.md")
    assert (outcome.code, "1 regression." in outcome.out) == (1, True)
    found = outcome.by_variant["planted@new"]["race"]
    assert (found["verdict"], found["against"]) == ("slower", "planted@base")
    assert 1.05 == found["threshold"] < found["low"] < found["ratio"] < found["high"]
    assert found["restarts"] >= 5
    assert f"{found['low']:.3f} to {found['high']:.3f}" in outcome.out

    assert (arena.folder / "summary.md").read_text() == (
        outcome.folder / "comparison.md"
    ).read_text()
    assert "slower" in (outcome.folder / "comparison.html").read_text()
    (failure,) = ElementTree.parse(outcome.folder / "comparison.xml").iter("failure")
    assert failure.get("message").startswith("slower: ")
    assert arena("report", "out").code == 0
    assert "slower" in (outcome.folder / "report.md").read_text()


def test_a_faster_build_passes(race):
    outcome = race("slowdown=200", "new", "--time-budget=60")
    assert (outcome.code, "No regression." in outcome.out) == (0, True)
    assert outcome.by_variant["planted@new"]["race"]["ratio"] < 1


def test_a_race_that_stays_open_exits_with_3(arena, race):
    outcome = race("old", "old", "--min-slowdown=1e6", "--time-budget=0.01")
    records = outcome.records
    assert (outcome.code, records[1]["race"]["verdict"]) == (0, "unchanged")
    records[1]["race"].update(verdict="inconclusive", reason="it was loud")
    (outcome.folder / "results.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    again = arena(*outcome.context["command"][1:], "--resume")
    assert (again.code, "it was loud" in again.out, "No regression" in again.out) == (
        3,
        True,
        False,
    )
    assert ElementTree.parse(outcome.folder / "comparison.xml").find(".//failure") is not None


@pytest.mark.parametrize(
    ("base", "new", "code", "words"),
    [
        ("old", "error=1", 1, "was ok, now wrong"),
        ("error=1", "error=2", 1, "in both builds, wrong"),
        ("old", "error=4e-16", 1, "less accurate"),
        ("old", "declines=1", 1, "now unsupported"),
        ("declines=1", "declines=1", 3, "in both builds, unsupported"),
        ("error=1", "new", 3, "Nothing was compared"),
        ("old", "new", 0, "No regression"),
    ],
)
def test_both_builds_are_judged(race, base, new, code, words):
    outcome = race(base, new, "--accuracy-only")
    assert (outcome.code, words in outcome.out) == (code, True), outcome.out


@pytest.mark.parametrize(
    ("base", "new", "code", "words"),
    [
        ("old", "wrong-in=3", 1, "now wrong: in a restart of the race"),
        ("old", "aborts-in=3", 1, "now crashed: in a restart of the race"),
        ("aborts-in=3", "new", 3, "the base could not be timed"),
    ],
)
def test_a_failure_in_a_restart_counts(race, base, new, code, words):
    outcome = race(base, new)
    assert (outcome.code, words in outcome.out) == (code, True), outcome.out
    (failed,) = (record for record in outcome.records if record["status"] != "ok")
    assert "seconds" not in failed
    assert "repeat" in failed


@pytest.mark.parametrize("name", ["planted", "planted@new"])
def test_a_known_failure_does_not_block(arena, race, name):
    (arena.folder / "known.txt").write_text(f"fft * * {name}  # on purpose")
    outcome = race("old", "error=4e-16", "--known-failures=known.txt", "--accuracy-only")
    assert (outcome.code, "on purpose" in outcome.out) == (0, True)


def test_every_variant_of_the_builds_races_and_no_other(race):
    outcome = race("old", "new", "--accuracy-only", variant="")
    names = {
        f"{name}@{build}" for name in ("planted", "planted-threads") for build in ("base", "new")
    }
    assert (outcome.code, outcome.by_variant.keys()) == (0, names)


def test_a_variant_with_threads_races(race):
    outcome = race(
        "old", "slowdown=2000", "--time-budget=60", "--threads=2", variant="planted-threads"
    )
    assert outcome.code == 1
    assert outcome.by_variant["planted-threads@new"]["race"]["verdict"] == "slower"


def test_a_shard_answers_for_its_own_cases(race):
    outcome = race("old", "new", "--accuracy-only", "--shard=1/2", cases=["8", "16"])
    assert (outcome.code, {record["case"] for record in outcome.records}) == (0, {"ocf16"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--variant=plantd"], "did you mean 'planted'?"),
        (["--variant=fftw"], "no variant matches 'fftw'"),
        (["--html=old.so"], "which --base reads"),
        (["--min-slowdown=-1"], "not a number"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(race, options, message):
    outcome = race("old", "new", *options)
    assert (outcome.code, message in outcome.err, outcome.folder.exists()) == (2, True, False)


@pytest.mark.parametrize(("processes", "status"), [("3", "ok"), ("3,4", "wrong")])
def test_a_busy_device_in_a_restart_counts_only_if_it_recurs(arena, race, processes, status):
    # The first two processes are the builds' own trials.
    options = ["--time-budget=0.01", *arena.plugins("mock-device")]
    env = {"MOCK_BUSY": processes}
    outcome = race("old", "new", *options, variant="mock-sound", plugin="fft-broken", env=env)
    assert outcome.by_variant["mock-sound@base"]["status"] == status, outcome.out
    assert ("race" in outcome.by_variant["mock-sound@new"]) == (status == "ok")
