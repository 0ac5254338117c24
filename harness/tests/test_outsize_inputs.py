"""Inputs that are within the limits on size, and shaped to cost the most time or memory."""

import pytest
from stored import failure, record, write_run


@pytest.fixture
def cheaply(arena):
    """The exit code and the output of a command that has 10 s of the processor and 256 MiB."""
    arena.limit("-t 10 -d 262144")

    def call(*arguments):
        outcome = arena(*arguments)
        return outcome.code, outcome.out

    return call


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"metrics": dict.fromkeys(map(str, range(1025)), 0)}, "too many levels or members"),
        ({"case": "8" * 1001}, "its 'case' is longer than 1000 characters"),
        ({"variant": "a" * 1001}, "its 'variant' is longer than 1000 characters"),
        ({"seconds": 1e300}, "its 'seconds' has 1e+300 seconds"),
        ({"samples": [1, 5e-324]}, "its 'samples' has 5e-324 seconds"),
        ({"host_pace": [1.7e308]}, "its 'host_pace' has 1.7e+308 seconds"),
    ],
    ids=["members", "case", "variant", "seconds", "samples", "pace"],
)
def test_a_record_beyond_reason_is_refused(arena, changes, message):
    write_run(arena.folder / "run", record(**changes))
    for outcome in (arena("compare", "run", "run"), arena("export", "run", "--benchmark=a.json")):
        assert (outcome.code, message in outcome.err) == (2, True)


def test_a_record_at_the_limits_is_read(arena):
    metrics = {f"{i}:": ":" for i in range(1024)}
    write_run(arena.folder / "run", record("8" * 1000, metrics=metrics, samples=[1e-15, 1e15]))
    assert arena("compare", "run", "run").code == 0


def test_a_known_failure_is_short(arena):
    write_run(arena.folder / "run", record())
    (arena.folder / "known").write_text(f"# {'a' * 2000}\n* * * * # {'a' * 1000}\n")
    outcome = arena("compare", "run", "run", "--known-failures=known")
    assert (outcome.code, "line 2 is longer than 1000 characters" in outcome.err) == (2, True)


def test_many_known_failures_that_did_not_occur(arena, cheaply):
    write_run(arena.folder / "run", record())
    (arena.folder / "known").write_text("a b c d # e\n" * 100_000)
    code, text = cheaply("compare", "run", "run", "--known-failures=known")
    assert (code, text.count("did not occur")) == (0, 100_000)


def test_many_records_vanish_for_one_long_reason_among_many_variants(arena, cheaply):
    write_run(arena.folder / "base", *(failure(case=f"ocf{n}") for n in range(10_000)))
    gone = {"suite": "fft", "name": "a", "available": False, "reason": "no card " * 100_000}
    write_run(arena.folder / "new", variants=[0] * 500_000 + [gone])
    code, text = cheaply("compare", "base", "new")
    assert (code, "10000 vanished" in text, "in the new run: no card" in text) == (1, True, True)


def test_many_samples_are_exported_as_they_come(arena, cheaply):
    write_run(arena.folder / "run", record("8" * 1000, samples=[1] * 50_000))
    assert cheaply("export", "run", "--benchmark=/dev/null")[0] == 0


def test_a_long_list_of_variants(arena, cheaply):
    variants = ",".join(["right"] * 20_000)
    arguments = arena.toy(variants) + [f"--variant={variants}"] * 3
    assert cheaply("verify", *arguments, "--threads=1", "--out=out")[0] == 0
