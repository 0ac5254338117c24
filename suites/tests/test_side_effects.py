"""What a right variant does besides is observed, and fails only under --strict."""

import pytest
from small_cases import habits, in_each_suite

OBSERVED = {
    "reads-past-the-end": ("read_out_of_bounds", "read past the end of the"),
    "reads-before-the-start": ("read_out_of_bounds", "read 1 bytes before the start of the"),
    "leaks": ("leak", "1 MiB more of host memory"),
    "rounds-up": ("floating_point_state", "executing left the rounding mode changed"),
    "rounds-up-when-planning": ("floating_point_state", "planning left the rounding mode changed"),
    "flushes-to-zero": ("floating_point_state", "executing left"),
    "flushes-in-a-thread": ("floating_point_state", "in an OpenMP thread"),
}
HARMLESS = ["warms-a-cache", "plain"]
ALL = ",".join([*OBSERVED, *HARMLESS])


@in_each_suite
@pytest.mark.parametrize("command", ["run", "verify"])
def test_each_is_observed_and_harms_no_other_variant(arena, suite, command):
    outcome = getattr(arena, command)(*habits(arena, suite, ALL))
    assert (outcome.code, outcome.failures) == (0, [])
    records = outcome.by_variant
    for variant, (name, text) in OBSERVED.items():
        observations = records[variant]["observations"]
        assert (list(observations), observations[name]["flaw"]) == ([name], True)
        assert text in observations[name]["reason"]
        assert observations[name]["reason"] in outcome.out
    assert [records[name].keys() & {"observations", "attempts"} for name in HARMLESS] == [set()] * 2
    alone = arena.verify(*habits(arena, suite, "plain")).record
    if command == "verify":
        assert records["plain"]["error"]["l2"] == pytest.approx(alone["error"]["l2"], rel=0.05)


@in_each_suite
def test_strict_fails_them(arena, suite):
    outcome = arena.run(*habits(arena, suite, ALL, "--strict"))
    assert (outcome.code, outcome.context["strict"]) == (1, True)
    assert sorted(variant for _, _, variant, _ in outcome.failures) == sorted(OBSERVED)
    for variant, (_, text) in OBSERVED.items():
        record = outcome.by_variant[variant]
        assert text in record["reason"]
        assert ("seconds" in record, "--strict" in record["repeat"]) == (False, True)


def test_memory_that_comes_back_between_executions_is_no_leak(arena):
    case = ["512x512", "--precision=f32"]
    record = arena.verify(*habits(arena, "fft", "starts-many-threads", case=case)).record
    assert (record["status"], record.get("observations")) == ("ok", None)


def test_a_read_is_seen_wherever_the_input_ends_in_its_page(arena):
    cases = ["1", "7", "511", "512", "513", "orf1001", "icf100,offset=3", "256x256"]
    variants = "reads-past-the-end,plain"
    for record in arena.verify(*habits(arena, "fft", variants, case=cases)).records:
        seen = record.get("observations", {}).get("read_out_of_bounds", {}).get("reason", "")
        assert seen.endswith("first at 0 bytes beyond") == (record["variant"] != "plain")


def test_a_library_that_changes_the_state_when_it_loads(arena):
    outcome = arena.run(*habits(arena, "fft", "fast-math,fftw", plugin="fast-math"))
    observation = outcome.by_variant["fast-math"]["observations"]["floating_point_state"]
    assert observation["reason"] == "loading its library left the rounding mode changed"
    assert "observations" not in outcome.by_variant["fftw"]


def test_the_report_lists_them(arena):
    outcome = arena.run(*habits(arena, "fft", "leaks"), report=True)
    assert "1 MiB more of host memory" in (outcome.folder / "report.md").read_text()


GPU_CASES = {
    "nufft": ["modes=32,points=320", "--precision=f32"],
    "fft": ["4096", "--precision=f32"],
}
GPU_CASES |= {"fk20": ["op=stage,length=4,rows=4"], "lattice": ["grid=8", "--precision=f32"]}


@pytest.mark.gpu
@in_each_suite
def test_side_effects_on_the_gpu(arena, suite):
    variants = "joins,reads-past-the-end,leaks,leaks-from-the-pool"
    arguments = habits(arena, suite, variants, case=GPU_CASES[suite], plugin="cuda-habits")
    outcome = arena.verify(*arguments)
    assert (outcome.code, outcome.failures) == (0, [])
    seen = {name: record.get("observations", {}) for name, record in outcome.by_variant.items()}
    assert seen["joins"] == {}
    assert "past the end" in seen["reads-past-the-end"]["read_out_of_bounds"]["reason"]
    for name in ("leaks", "leaks-from-the-pool"):
        assert "1 MiB more of device memory" in seen[name]["leak"]["reason"]
