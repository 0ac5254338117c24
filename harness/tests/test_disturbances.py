"""A time that the run knows to be bad wins nothing, and every output says so."""

import json
import statistics
from pathlib import Path
from xml.etree import ElementTree

import pytest
from processes import crowded_core

pytestmark = pytest.mark.alone

needs_waits = pytest.mark.skipif(
    not Path("/proc/self/schedstat").exists(), reason="the kernel counts no waits"
)


@pytest.fixture
def on_mock(arena):
    def run(disturbances, *options, variants="mock-sound"):
        plugins = arena.plugins("mock-device", "fft-broken")
        arguments = ["fft", "64", "--precision=f32", f"--variant={variants}", *plugins, *options]
        return arena.run(*arguments, budget=0.2, env={"MOCK_DISTURBANCES": str(disturbances)})

    return run


@needs_waits
def test_a_run_on_a_crowded_core_names_no_winner(arena):
    with crowded_core():
        outcome = arena.run(
            *arena.toy("spin[us=20000],spin[us=30000]"), "--junit=j.xml", budget=0.1
        )
    assert outcome.code == 0
    for record in outcome.records:
        assert statistics.median(record["host_wait"]) > 0.25
        assert " rounds, " in record["unreliable"]
        assert record["least_seconds"] < record["seconds"]["execute"]
        assert f"not ranked: {record['unreliable']}" in outcome.out
    assert "fastest" not in outcome.out
    assert "2 ok; 2 with an unreliable time" in outcome.out
    assert "fewer --threads" not in outcome.out
    for test in ElementTree.parse(arena.folder / "j.xml").iter("testcase"):
        assert float(test.get("time")) == 0
        assert test.findtext("system-out").startswith("its time is unreliable")


@needs_waits
def test_a_crowded_run_on_several_threads_suggests_fewer(arena):
    with crowded_core():
        outcome = arena.run(*arena.toy("spin[us=20000]"), "--threads=2", budget=0.1)
    assert "fewer --threads" in outcome.out


@needs_waits
def test_threads_that_end_do_not_hide_their_waiting(arena):
    with crowded_core():
        record = arena.run(*arena.toy("starts-a-thread"), budget=0.3).record
    assert "threads that it starts for each execution" in record["unreliable"]


@needs_waits
def test_advice_on_a_crowded_core_is_undecided(arena):
    arguments = ["advise", "1021*256", "--sizes=1", "--variant=fftw[effort=estimate]"]
    with crowded_core():
        outcome = arena(*arguments, "--time-budget=0.5", "--json")
    (advice,) = json.loads(outcome.out)["advice"]
    assert (advice["exact"], advice["padding_pays"]) == (None, False)
    assert advice["undecided"]["exact"] == [
        {"case": "ocf1021*256", "variant": "fftw[effort=estimate]"}
    ]


def test_a_disturbed_round_is_taken_again(on_mock):
    assert "unreliable" not in on_mock(3).record


def test_a_device_that_stays_disturbed_gives_an_unreliable_time(on_mock):
    outcome = on_mock(1_000_000, variants="mock-sound,fftw[effort=estimate]")
    record = outcome.by_variant["mock-sound"]
    assert record["unreliable"] == "in 5 of 5 rounds, the mock was too hot"
    assert (outcome.code, record["status"], record["least_seconds"]) == (0, "ok", 0)
    assert "fastest" not in outcome.out


@pytest.mark.parametrize(
    ("times", "ranks"),
    [
        ([(1.0, {}), (1.5, {})], ["fastest", "1.50x"]),
        ([(1.0, {}), (1.04, {}), (20, {})], ["tie", "tie", "20x"]),
        ([(1.0, {}), (39, {"unreliable": "busy"})], ["undecided", "unreliable"]),
        ([(1.0, {}), (39, {"unreliable": "busy", "least_seconds": 9})], ["fastest", "unreliable"]),
    ],
)
def test_the_table_ranks_only_what_it_can(arena, times, ranks):
    """A finished run is shown again by --resume, here with times that are made up."""
    variants = [f"spin[us={i + 1}]" for i in range(len(times))]
    first = arena.run(*arena.toy(",".join(variants)))
    records = first.records
    for record, (seconds, fields) in zip(records, times, strict=True):
        record["seconds"]["execute"] = seconds
        record.pop("unreliable", None)
        record.update({"uncertainty": 0.04, "least_seconds": 0, **fields})
    (first.folder / "results.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    again = arena(*first.context["command"][1:], "--resume", env={"FFTARENA_PYTHON": "true"})
    rows = [line.split() for line in again.out.splitlines() if " ok " in line]
    assert [row[row.index("ok") + 4] for row in rows] == ranks
