"""Which lengths each variant supports, refuses and gets wrong."""

from collections.abc import Sequence
from enum import IntEnum

from fftarena_reports.exhibits import Row, Table
from fftarena_reports.formats import stretches
from fftarena_reports.records import Record
from fftarena_reports.suites.fft.families import MOST_DRAWN, Family

MOST_RUNS_LISTED = 12


class State(IntEnum):
    """Those above SUPPORTED are failures."""

    NOT_RUN = 0
    DECLINED = 1
    REFUSED = 2
    SUPPORTED = 3
    MISCLAIMED = 4
    FAILED = 5
    WRONG = 6


#: The state of each length, by variant and precision.
Strips = dict[tuple[str, str], dict[int, State]]


def _state(record: Record) -> State:
    if record.size_check in (("takes", "unsupported"), ("declines", "ok")):
        return State.MISCLAIMED
    if record.status == "unsupported":
        return State.REFUSED if record.size_check else State.DECLINED
    return {"ok": State.SUPPORTED, "wrong": State.WRONG}.get(record.status, State.FAILED)


def strips_of(family: Family) -> Strips:
    strips: Strips = {}
    for length, record in family.members:
        strips.setdefault((record.label, record.precision), {})[length] = _state(record)
    return dict(sorted(strips.items()))


def _runs(lengths: Sequence[int]) -> str:
    """Such as 3, 5..8."""
    runs = stretches(lengths)
    words = [str(run[0]) if len(run) == 1 else f"{run[0]}..{run[-1]}" for run in runs]
    more = sum(map(len, runs[MOST_RUNS_LISTED:]))
    return ", ".join(words[:MOST_RUNS_LISTED]) + (f" and {more} more" if more else "")


def size_table(sweeps: Sequence[Family]) -> Table:
    rows: list[Row] = []
    for family in sweeps:
        for (name, precision), strip in strips_of(family).items():
            states = list(strip.values())
            counts = [states.count(s) for s in (State.SUPPORTED, State.REFUSED, State.DECLINED)]
            failing = [length for length, state in strip.items() if state > State.SUPPORTED]
            rows.append([family.name, name, precision, *counts, len(failing), _runs(failing)])
    header = ["Cases", "Variant", "Precision", "Supported", "Refused", "Declined", "Failing"]
    caption = "How many N had each outcome."
    if len(sweeps) > MOST_DRAWN:
        caption += f" Only the first {MOST_DRAWN} of these {len(sweeps)} sweeps have figures."
    return Table("Lengths", caption, [*header, "Failing N"], rows)
