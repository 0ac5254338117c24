"""The README's figure, and the roles in stored results."""

import json

import pytest
from report_files import PACKAGE, timed, write_run

from fftarena_reports.runs import load_runs

PUBLISHED = PACKAGE.parent / "docs/results/h100"
if not PUBLISHED.exists():
    pytest.skip("needs the source tree", allow_module_level=True)

from main_figure import RACES, speed_ups  # noqa: E402


@pytest.mark.parametrize("race", RACES, ids=lambda race: race.suite)
def test_each_mark_is_against_the_fastest_other_variant(race):
    cases = {}
    for line in (PUBLISHED / race.suite / "results.jsonl").read_text().splitlines():
        r = json.loads(line)
        seconds = r.get("seconds", {}).get(race.span)
        cases.setdefault((r["case"], r["precision"]), {})[r["variant"]] = seconds
    expected = []
    for times in cases.values():
        # Our own code in another setting is no rival, and the host's gridders race each other.
        apart = (race.ours, "cpu", "finufft", "ducc0")
        others = [time for name, time in times.items() if not name.startswith(apart)]
        # A lone rival may be far from the best, so the figure leaves its case out.
        if len(others) > 1 and any(others) and times.get(race.ours):
            expected.append(min(filter(None, others)) / times[race.ours])
    assert speed_ups(PUBLISHED, race) == expected


def test_an_unreliable_time_on_either_side_gets_no_mark(arena):
    doubt = {"unreliable": "it beats its floor"}
    first = [timed("fused", 1), timed("cufft", 2), timed("vkfft", 1e-9, **doubt)]
    second = [
        timed("fused", 1e-9, case="ocf9", **doubt),
        timed("cufft", 2, case="ocf9"),
        timed("vkfft", 2, case="ocf9"),
    ]
    third = [
        timed(name, time, case="ocf7") for name, time in (("fused", 1), ("cufft", 3), ("vkfft", 4))
    ]
    write_run(arena, "fft", *first, *second, *third)
    assert speed_ups(arena.folder, RACES[0]) == [3]


def test_blst_is_no_peer_even_in_stored_results(arena):
    records = [timed(name, 1, suite="fk20", role="peer") for name in ("blst", "ckzg")]
    write_run(arena, "fk20", *records)
    (run,) = load_runs([arena.folder / "fk20"], arena.folder / "fk20")
    assert {each.variant: each.role for each in run.records} == {"blst": "baseline", "ckzg": "peer"}
