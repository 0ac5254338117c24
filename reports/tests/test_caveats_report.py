"""Unreliable times, observations, culprits, failing inputs and a case's own threads."""

import pytest
from report_files import figures, published, record, rows, summary, timed, write_run

from fftarena_reports.cli import main

CAUSE = "it is 420 times as fast as its floor, which no cache explains"
HOSTILE = "<script>|[x](y)\n# x"
LEAK = {"outcome": "leaks", "reason": "it keeps 1 MiB in each execution", "flaw": True}
RETRIED = [{"status": "wrong", "reason": "off"}, {"status": "ok"}]


def test_records_without_these_fields_get_none_of_their_sections(arena, pages):
    write_run(arena, "run", record(), record(variant="b", status="wrong", unreliable=CAUSE))
    for page in pages():
        assert not any(text in page for text in ("no rank", "Observations", " checked", CAUSE))


def test_an_adapted_time_is_shown_and_is_no_rival(arena, pages):
    wrapped = timed("wrapped", 1e-4, 1e-4, adapted=True, unreliable=CAUSE)
    write_run(arena, "run", wrapped, timed("a", 1e-3, 1e-3), timed("b", 2e-3, 2e-3))
    text, _ = pages()
    (winner,) = rows(arena.folder / "run", "Winners: fft")[1:]
    assert winner[1].startswith("a")
    assert "wrapped" not in " ".join(winner)
    assert "unreliable and wins" not in text
    (unranked,) = rows(arena.folder / "run", "Times with no rank")[1:]
    assert (unranked[2], unranked[4]) == ("wrapped", "adapted: it includes the adapter's copies")


def test_an_unreliable_time_is_shown_and_wins_nothing(arena, pages):
    cheat = timed("cheat", 4e-8, 4e-8, unreliable=CAUSE, floor_seconds=1e-3)
    alone = timed("cheat", 4e-8, case="ocf16", unreliable="")
    write_run(arena, "run", cheat, timed("a", 1e-3, 1e-3), timed("b", 2e-3, 2e-3), alone)
    text, page = pages()
    assert text.startswith("# fftarena: All 4 judged results are right\n")
    assert "2 measured times (cheat) are unreliable and win nothing." in text.split("\n## ")[0]
    assert [row[1:] for row in rows(arena.folder / "run", "Winners: fft")[1:]] == [
        ["undecided (no reliable time for cheat)", *["\N{EN DASH}"] * 2]
    ] * 2
    assert [row[1:] for row in rows(arena.folder / "run", "Times with no rank")[1:]] == [
        ["fft", "cheat", "40 ns", CAUSE],
        ["fft", "cheat", "40 ns", "the record gives no cause"],
    ]
    assert (
        f'<td class="number unranked" title="{CAUSE}" data-label="Execute">40 ns, no rank</td>'
        in page
    )
    assert "2500000%" not in page


@pytest.mark.parametrize(
    ("suite", "variant"),
    [("fft", "fused"), ("nufft", "tiled"), ("fk20", "fast"), ("lattice", "direct")],
)
def test_an_unreliable_time_changes_no_table_or_figure_of_a_suite(arena, suite, variant):
    records = published(suite)
    cases = list(dict.fromkeys(r["case"] for r in records if r["variant"] == variant))[:3]
    chosen = [r for r in records if r["case"] in cases and r["status"] == "ok"]

    def report(name, factor):
        def doubted(r):
            seconds = {span: factor * time for span, time in r["seconds"].items()}
            return r | {"seconds": seconds, "unreliable": CAUSE}

        write_run(arena, name, *(doubted(r) if r["variant"] == variant else r for r in chosen))
        sections = summary(arena, name, folder=name).split("\n## ")
        return [s for s in sections if not s.startswith("Times with no rank")], figures(
            arena.folder / name
        )

    assert report("quick", 1e-3) == report("slow", 1e3)


def test_an_unreliable_time_is_in_no_ratio_or_trend(arena):
    times = [timed("a", 1e-9, unreliable=CAUSE), timed("a", 1e-3), timed("a", 1e-9, unreliable="?")]
    for day, each in enumerate(times):
        write_run(arena, f"run/{day}", each, started=f"2026-01-0{day + 1}")
    summary(arena, "run")
    (row,) = rows(arena.folder / "run", "Side by side: fft")[1:]
    shown = [cell for cell in row[2:] if cell != "\N{EN DASH}"]
    assert shown == ["1 ns, no rank", "1 ms", "1 ns, no rank"]
    assert "Trend over commits: fft" not in figures(arena.folder / "run")


def test_thousands_of_observations_make_few_rows_with_the_flaws_first(arena, pages):
    seen = {
        "device_memory": {"outcome": "not checked", "reason": "the card is shared"},
        "non_hermitian_input": {"outcome": "ignored"},
    }
    sweep = [
        record(case=f"orb{n}", observations=seen | {"leak": LEAK | {"reason": f"{n} bytes"}})
        for n in range(1, 3001)
    ]
    toy = [
        record(suite="toy", case=case, observations={"leak": LEAK | {"outcome": case}})
        for case in "56"
    ]
    write_run(arena, "run", *sweep, *toy)
    assert all("With --strict, a flaw fails its record" in page for page in pages())
    assert rows(arena.folder / "run", "Observations")[1:] == [
        ["fft", "a", "leak", "yes", "3000", "orb1 f32", "leaks", "1 bytes"],
        ["toy", "a", "leak", "yes", "2", "5 f32", "5 (1 of 2 outcomes)", LEAK["reason"]],
        ["fft", "a", "device memory", "no", "3000", "orb1 f32", *seen["device_memory"].values()],
    ]
    assert rows(arena.folder / "run", "Non-Hermitian input: fft")[1][:3] == ["a", "ignored", "3000"]


@pytest.mark.parametrize("count", [1, 30])
def test_a_culprit_is_named_in_full_and_in_the_table(arena, pages, count):
    victims = [record(case=f"ocf{n + 1}", attempts=RETRIED, culprit="vandal") for n in range(count)]
    write_run(arena, "run", *victims, record(variant="b", attempts=RETRIED))
    for page in pages():
        assert page.count("It passed alone: vandal damaged it") == (1 if count == 1 else 19 + 30)


def test_a_failure_names_its_input_and_its_executions(arena, pages):
    files = {"x": "failing/x.npy", "data": "failing/c.npy"}
    failure = record(status="wrong", failing_input=files, executions=1000, repeat=["again"])
    write_run(arena, "run", failure, record(variant="b", executions=57))
    text, page = pages()
    told = (
        "The check covered 1,000 executions. The failing input is saved in the folder run:"
        " x in failing/x.npy, data in failing/c.npy."
    )
    assert f"{told}\n\n```\nagain\n```" in text
    assert f"<p>{told}</p>\n<pre>again</pre>" in page
    assert "ok <small>57 checked</small>" in page


def test_a_cases_own_threads_are_in_its_row(arena, pages):
    write_run(arena, "run", record(threads=3), record(case="ocf9", status="wrong", threads=1))
    text, page = pages()
    assert all(part in text for part in ("8 points, 3 threads) |", "on ocf9 f32, 1 thread:"))
    assert page.count("8 points, 3 threads</small>") == 2


@pytest.mark.parametrize(
    ("suite", "variant", "title"),
    [
        ("fft", "vkfft", "Throughput against size"),
        ("fft", "vkfft", "Error against size"),
        ("nufft", "tiled", "Time against achieved error"),
        ("fk20", "levels", "The stage across row counts"),
        ("lattice", "pcg-dct", "Time against grid size"),
    ],
)
def test_a_cases_own_threads_keep_it_out_of_figures_against_size(arena, suite, variant, title):
    usual = [r for r in published(suite) if r["variant"] == variant and r["status"] == "ok"][:5]
    write_run(arena, "run", *usual, usual[0] | {"variant": "crowd", "threads": 3})
    summary(arena, "run")
    charts = figures(arena.folder / "run")
    assert (variant in charts[title], "crowd" in charts[title]) == (True, False)
    assert "3 threads" in charts["Where the time goes"]


def test_hostile_text_stays_text(arena, pages):
    seen = {HOSTILE: {"outcome": HOSTILE, "reason": HOSTILE, "flaw": True}}
    odd = record(unreliable=HOSTILE, observations=seen, attempts=RETRIED, culprit=HOSTILE)
    failure = record(variant="b", status="wrong", failing_input={HOSTILE: HOSTILE})
    write_run(arena, "run", odd, failure)
    text, page = pages()
    assert (text.count("script"), text.count(r"\<script\>\|\[x\](y)"), "\n# x" in text) == (
        9,
        9,
        False,
    )
    assert (page.count("<script"), page.count("&lt;script&gt;|[x](y)")) == (1, 10)


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"unreliable": True}, "unreliable"),
        ({"observations": []}, "observations"),
        ({"observations": {"leak": {"flaw": True}}}, "observations.leak.outcome"),
        ({"observations": {"leak": LEAK | {"flaw": "yes"}}}, "observations.leak.flaw"),
        ({"observations": {"leak": LEAK | {"reason": 1}}}, "observations.leak.reason"),
        ({"culprit": ["a"]}, "culprit"),
        ({"failing_input": "x.npy"}, "failing_input"),
        ({"executions": 10**400}, "executions"),
        ({"executions": 1.5}, "executions"),
        ({"threads": 0}, "threads"),
    ],
)
def test_a_malformed_field_is_named(arena, capsys, fields, name):
    write_run(arena, "run", record(**fields))
    assert main([str(arena.folder / "run")]) == 2
    assert f"results.jsonl, line 1: its '{name}' is " in capsys.readouterr().err
