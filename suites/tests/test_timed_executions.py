"""A time is the time of a right answer: on fresh data, finished, and right every time."""

import re

import pytest
from small_cases import everywhere, habits, in_each_suite

#: As in host_habits.cpp.
WORK_SECONDS = 2e-3
#: Projection reads a row of up to 4096 values at once, and the rest of the judge reads 1024.
ROW_LENGTHS = [1024, 1280, 2560, 4096, 5120]


def counts(record):
    wrong, total = re.search(r"\((\d+) of (\d+) executions were wrong\)", record["reason"]).groups()
    assert (int(wrong), int(total)) == (record["wrong_executions"], record["executions"])
    return int(wrong), int(total)


@in_each_suite
@pytest.mark.parametrize("habit", ["skips-repeats", "keeps-outputs"])
def test_a_variant_is_timed_on_work_that_it_really_did(arena, suite, habit):
    outcome = arena.run(*habits(arena, suite, everywhere(habit)), budget=0.05)
    assert (outcome.code, len(outcome.records)) == (0, 3)
    for record in outcome.records:
        # Only lower bounds are certain on a busy machine.
        times = [*record["samples"], record["seconds"]["first"], record["seconds"]["end_to_end"]]
        assert min(times) >= WORK_SECONDS


@in_each_suite
@pytest.mark.parametrize("command", ["run", "verify"])
@pytest.mark.parametrize("habit", ["leaves-a-thread", "leaves-the-end-to-a-thread"])
def test_work_that_outlives_the_call_is_wrong(arena, suite, command, habit):
    outcome = getattr(arena, command)(*habits(arena, suite, f"{habit},plain"))
    record = outcome.by_variant[habit]
    assert (outcome.code, record["status"]) == (1, "wrong")
    assert "thread" in record["reason"]
    assert outcome.by_variant["plain"]["status"] == "ok"


@in_each_suite
def test_one_wrong_element_in_a_hundred_executions_is_counted(arena, suite):
    for variant in everywhere("fails-every-100th").split(","):
        record = arena.verify(*habits(arena, suite, variant, "--executions=300")).record
        assert record["reason"].startswith("in a repeated execution, ")
        assert counts(record)[0] == counts(record)[1] // 100 >= 3
        assert "--executions" in record["repeat"]


@in_each_suite
def test_a_race_while_it_is_timed_gets_no_time(arena, suite):
    outcome = arena.run(*habits(arena, suite, "fails-every-100th,plain"), budget=2)
    record = outcome.by_variant["fails-every-100th"]
    assert (outcome.code, record["status"], "seconds" in record) == (1, "wrong", False)
    assert record["attempts"][0]["reason"].startswith("in a timed execution, ")
    assert counts(record)[0] >= 1


def test_a_thousand_executions_catch_a_race_of_one_in_a_hundred(arena):
    # A try misses it once in 25,000 times.
    cases = [f"{length}" for length in range(100, 120)]
    arguments = habits(arena, "fft", "races", "--executions=1000", case=[*cases, "--precision=f32"])
    assert [r["status"] for r in arena.verify(*arguments).records] == ["wrong"] * 20


@in_each_suite
def test_a_wrong_answer_that_is_seen_once_beside_another_variant_stands(arena, suite):
    outcome = arena.verify(*habits(arena, suite, "plain,fails-once"))
    record = outcome.by_variant["fails-once"]
    assert (outcome.code, record["status"], counts(record)[0]) == (1, "wrong", 1)
    assert re.search(r"passed \d{3,} executions alone, and no neighbour", record["reason"])
    assert outcome.by_variant["plain"]["status"] == "ok"


@in_each_suite
def test_a_sound_variant_passes_many_executions_everywhere(arena, suite):
    outcome = arena.verify(
        *habits(arena, suite, everywhere("plain"), "--executions=200", "--strict")
    )
    assert (outcome.code, outcome.failures) == (0, [])
    assert [r["executions"] > 200 and "attempts" not in r for r in outcome.records] == [True] * 3


@pytest.mark.parametrize("check", ["full", "projection"])
def test_fresh_inputs_fit_every_layout(arena, check):
    cases = ["irb16x18*3", "irf9x8x14", "orb30x21", "ocf16:2:3*4:40:50", "ocf64*9:16:64", "orf1"]
    cases += ["orf35,offset=1", "icf16:2", "ocf64,memory=1M"]
    options = ["--executions=30", "--check", check]
    outcome = arena.run(*habits(arena, "fft", everywhere("plain"), *options, case=cases))
    assert (outcome.code, outcome.failures, len(outcome.records)) == (0, [], 54)
    assert not any("attempts" in record for record in outcome.records)


def test_a_race_is_caught_where_the_judge_keeps_no_answer(arena):
    options = ["--executions=200", "--check=projection"]
    outcome = arena.verify(*habits(arena, "fft", everywhere("fails-every-100th"), *options))
    assert [counts(record)[0] >= 2 for record in outcome.records] == [True] * 3


@pytest.mark.parametrize("length", ROW_LENGTHS)
def test_a_wrong_fresh_output_is_projected_at_any_length_of_row(arena, length):
    case = [f"ocf2x{length}", "--precision=f32", "--check=projection", "--executions=100"]
    record = arena.verify(*habits(arena, "fft", "fails-every-100th", case=case)).record
    assert (record["status"], record["error"]["method"]) == ("wrong", "projection")
    assert {attempt["status"] for attempt in record["attempts"]} == {"wrong"}


def test_fresh_inputs_are_projected_where_the_host_has_no_room_to_mix(arena):
    arena.limit("-v 600000")
    # A gap between the members makes each array 80 MB, and the mixer wants eight times that.
    cases = [f"ocf{length}*2:10000000:10000000" for length in ROW_LENGTHS]
    options = ["--precision=f32", "--check=projection", "--executions=2"]
    outcome = arena.verify(*habits(arena, "fft", "plain", *options, case=cases))
    assert [(r["status"], "attempts" in r) for r in outcome.records] == [("ok", False)] * len(cases)


def test_a_race_is_caught_where_a_device_has_no_room_to_mix(arena):
    # The mock has 64 MiB, and the mixer wants eight times the arrays' 8.
    case = ["ocf512k", "--precision=f32"]
    variant = "fails-every-100th@mock-arithmetic"
    record = arena.verify(*habits(arena, "fft", variant, "--executions=100", case=case)).record
    assert record["attempts"][0]["reason"].startswith("in a repeated execution, ")


@pytest.mark.parametrize("suite", ["nufft", "lattice"])
def test_a_race_in_the_calls_around_execute_is_hunted_too(arena, suite):
    outcome = arena.verify(*habits(arena, suite, "fails-in-every-100th-call", "--executions=200"))
    assert counts(outcome.record)[0] >= 2


def test_what_the_referee_keeps_on_a_device_is_not_charged_to_the_variant(arena):
    case = ["ocf64k,memory=1100K", "--precision=f32", "--check=projection"]
    record = arena.verify(*habits(arena, "fft", "plain@mock-arithmetic", case=case)).record
    assert (record["status"], record["memory"]["device_work"]) == ("ok", 0)


def test_a_device_that_stays_busy_is_told_from_one_that_is_slow_to_answer(arena):
    arguments = habits(arena, "fft", "plain@mock-arithmetic")
    busy = arena.verify(*arguments, env={"MOCK_BUSY": "1,2"}).record
    assert "the device was still busy after the plan's stream had finished" in busy["reason"]
    for habit in ("MOCK_SLOW_WAITS", "MOCK_COLD_WAITS"):
        slow = arena.run(*arguments, env={habit: "1"}).record
        assert (slow["status"], "attempts" in slow) == ("ok", False), habit


@pytest.mark.parametrize("neighbours", ["", ",plain@mock"])
def test_a_busy_device_that_no_fresh_worker_finds_is_the_hosts_noise(arena, neighbours):
    variant = "plain@mock-arithmetic"
    outcome = arena.run(*habits(arena, "fft", variant + neighbours), env={"MOCK_BUSY": "1"})
    record = outcome.by_variant[variant]
    assert (outcome.code, record["status"], "seconds" in record) == (0, "ok", True)
    assert [attempt["status"] for attempt in record["attempts"]] == ["wrong", "ok"]
    assert "passed alone, but in its first attempt: " in outcome.out


GPU_CASES = {
    "fft": ["ocf4096*16384", "ocf4096*64", "ocf256", "--precision=f32"],
    "nufft": ["type=2,modes=64x64,points=1e5", "--precision=f32"],
    "fk20": ["op=stage,length=4,rows=8"],
    "lattice": ["grid=32", "--precision=f32"],
}


def on_gpu(arena, suite, variants, *options):
    return habits(arena, suite, variants, *options, case=GPU_CASES[suite], plugin="cuda-habits")


@pytest.mark.gpu
@in_each_suite
def test_work_on_a_stream_that_is_not_joined_is_wrong(arena, suite):
    outcome = arena.run(*on_gpu(arena, suite, "joins,never-joins,works-in-the-background"))
    assert outcome.code == 1
    for record in outcome.records:
        if record["variant"] == "joins":
            assert record["status"] == "ok"
        else:
            assert (record["status"], "stream" in record["reason"]) == ("wrong", True), record


@pytest.mark.gpu
def test_a_stream_that_the_host_starts_late_must_be_joined_too(arena):
    variants = "never-joins,waits-on-the-host-and-never-joins"
    arguments = habits(arena, "fft", variants, case=["4096*16384"], plugin="cuda-habits")
    for record in arena.verify(*arguments, "--precision=f32").records:
        assert (record["status"], "stream" in record["reason"]) == ("wrong", True), record


@pytest.mark.gpu
@in_each_suite
def test_a_race_on_the_gpu_is_counted(arena, suite):
    arguments = habits(arena, suite, "races,goes-stale", "--executions=1500", plugin="cuda-habits")
    records = arena.verify(*arguments).by_variant
    assert 1 <= counts(records["races"])[0] < 50
    assert records["goes-stale"]["reason"].startswith("in a repeated execution, ")


@pytest.mark.gpu
@pytest.mark.alone
def test_a_neighbours_many_streams_do_not_make_the_device_seem_busy(arena):
    case = "op=stage,length=512,rows=16,root=5"
    outcome = arena.run("fk20", case, "--variant=streams,graph,fast", budget=0.25)
    assert [(each["status"], "attempts" in each) for each in outcome.records] == [("ok", False)] * 3
