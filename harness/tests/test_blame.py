"""A failure goes to whoever caused it, and the referee's own trouble is no record."""

import json
import subprocess

import numpy as np
import pytest
from processes import wait_for


def test_a_variant_that_damages_another_is_wrong_and_its_victim_is_cleared(arena):
    outcome = arena.run(*arena.toy("right,vandal,victim"), "--junit=junit.xml")
    right, vandal, victim = (outcome.by_variant[name] for name in ("right", "vandal", "victim"))
    assert (outcome.code, right["status"]) == (1, "ok")
    assert (vandal["status"], vandal["victim"], "seconds" in vandal) == ("wrong", "victim", False)
    assert (victim["status"], victim["culprit"]) == ("ok", "vandal")
    assert [attempt["status"] for attempt in victim["attempts"]] == ["wrong", "ok"]
    assert "passed alone, but beside vandal: that is not the square" in outcome.out
    assert "2 ok, 1 wrong" in outcome.out
    assert 'failures="1"' in (arena.folder / "junit.xml").read_text()
    assert arena.verify(*vandal["repeat"][2:]).failures == outcome.failures


def test_damage_that_shows_in_the_next_case_is_traced_too(arena):
    outcome = arena.verify(*arena.toy("victim,vandal", "2", "3"))
    assert (outcome.code, [failure[:3:2] for failure in outcome.failures]) == (1, [("3", "vandal")])


def test_a_wrong_answer_that_nobody_explains_stands(arena):
    outcome = arena.verify(*arena.toy("right,flaky"))
    record = outcome.by_variant["flaky"]
    assert (outcome.code, record["status"], record["wrong_executions"]) == (1, "wrong", 1)
    assert [attempt["status"] for attempt in record["attempts"]] == ["wrong", "ok"]


def test_a_wrong_answer_stands_when_another_variant_then_takes_the_worker_down(arena):
    outcome = arena.run(*arena.toy("aborts-in-timing,flaky"))
    assert outcome.by_variant["flaky"]["status"] == "wrong"


def test_a_failing_reference_is_no_record_and_is_tried_again(arena):
    command = ["verify", *arena.toy("right", "13", "2"), "--out=out", "--junit=junit.xml"]
    outcome = arena(*command, folder=arena.folder / "out")
    assert (outcome.code, [record["case"] for record in outcome.records]) == (3, ["2"])
    assert "could not judge toy 13 exact right: thirteen has no reference" in outcome.err
    assert "1 ok, 1 could not be judged" in outcome.out
    assert outcome.context["finished"] is None
    assert 'failures="1"' in (arena.folder / "junit.xml").read_text()

    (arena.folder / "thirteen").touch()
    resumed = arena(*command, "--resume", folder=outcome.folder)
    assert (resumed.code, [record["case"] for record in resumed.records]) == (0, ["2", "13"])


@pytest.mark.parametrize("case", ["direct", "mixed"])
def test_a_reference_that_fails_on_a_fresh_input_is_no_variants_fault(arena, case):
    plugin = arena.plugins("unjudgeable-suite")
    outcome = arena.verify("unjudgeable", case, "--executions=3", *plugin)
    assert (outcome.code, outcome.records) == (3, [])
    assert f"{case} f32 idle: cannot make an input and its reference: no answer" in outcome.err


def test_a_thread_that_cannot_start_is_no_variants_fault(arena):
    command = ["verify", "fft", "256x256", "--variant=fftw", "--threads=2", "--out=out"]
    folder = arena.folder / "out"
    outcome = arena(*command, env={"OMP_STACKSIZE": "200000G"}, folder=folder)
    assert (outcome.code, outcome.records) == (3, [])
    assert "while starting its threads" in outcome.err


@pytest.mark.parametrize("change", ["overwritten", "replaced", "deleted"])
def test_an_input_file_is_read_once(arena, change):
    data = np.random.default_rng(0).standard_normal(64).astype(np.complex64)
    file, out = arena.folder / "data.npy", arena.folder / "out"
    np.save(file, data)
    # Each of the two cases costs the variant that hangs two time-outs, and the next a new worker.
    command = ["verify", "fft", "ocf", "ocb", f"--input={file}", "--variant=sound,hang"]
    command += ["--timeout=0.5", "--save-output", f"--out={out}", *arena.plugins("fft-broken")]
    with subprocess.Popen([arena.program, *command], stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: (out / "context.json").exists())
        if change != "overwritten":
            file.unlink()
        if change != "deleted":
            np.save(file, 2 * data[:32])
    records = [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]
    outputs = [np.load(out / r["output"]) for r in records if r["variant"] == "sound"]
    assert process.returncode == 1
    np.testing.assert_allclose(outputs, [np.fft.fft(data), 64 * np.fft.ifft(data)], atol=1e-4)
    assert sorted(path.name for path in out.iterdir()) == [
        "context.json",
        "outputs",
        "results.jsonl",
    ]


def test_a_time_that_the_floor_cannot_explain_gets_no_rank(arena):
    # The toy suite's work grows with the number, and its variants' times do not.
    outcome = arena.run(*arena.toy("spin[us=20000],right", "100000000"), report=True)
    records = outcome.by_variant
    assert "times as fast as its floor" in records["right"]["unreliable"]
    assert "floor" not in records["spin[us=20000]"].get("unreliable", "")
    assert outcome.out.index("right") < outcome.out.index("not ranked: it is")
    assert "fastest" not in outcome.out
    assert "times as fast as its floor" in (outcome.folder / "report.md").read_text()

    arena("export", outcome.folder, "--csv=all.csv", "--benchmark=all.json")
    assert "as fast as its floor" in (arena.folder / "all.csv").read_text()
    exported = json.loads((arena.folder / "all.json").read_text())
    assert not any("right" in entry["name"] for entry in exported["benchmarks"])
    assert "toy/100000000/exact/right" in [e["name"] for e in exported["context"]["unreliable"]]
    comparison = arena("compare", outcome.folder, outcome.folder)
    assert (comparison.code, "time is unreliable" in comparison.out) == (0, True)


def test_a_suite_with_buffers_of_its_own_gets_what_protection_it_can(arena):
    variants = "right,every-100th,repeats,rounds-up"
    records = arena.run(*arena.toy(variants), budget=0.1).by_variant
    assert "executions were wrong" in records["every-100th"]["reason"]
    assert min(records["repeats"]["samples"]) >= 2e-4
    assert list(records["rounds-up"]["observations"]) == ["floating_point_state"]
    assert "observations" not in records["right"]
    assert list(arena.verify(*arena.toy("hoards")).record["observations"]) == ["leak"]
