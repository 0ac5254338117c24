"""How a case, a time, an error and a speed-up look in any table."""

from fftarena_reports.contests import Duel, to_execute
from fftarena_reports.exhibits import Cell, number
from fftarena_reports.formats import DASH, beside_limit, duration, margin, ratio, scientific
from fftarena_reports.noise import Time
from fftarena_reports.records import Record


def case_cell(record: Record) -> Cell:
    hint = record.case if record.case != record.short_case else ""
    note = ", ".join(filter(None, (record.case_gloss, record.own_threads)))
    return Cell(record.problem_name, note=note, hint=hint)


def time_cell(time: Time) -> Cell:
    return Cell(f"{duration(time.seconds)} {margin(time.uncertainty)}", time.seconds, "number")


def unranked_cell(record: Record) -> Cell:
    """It has no value, so that sorting cannot put it first."""
    text = f"{duration(record.unranked_seconds['execute'])}, no rank"
    return Cell(text, style="number unranked", hint=record.no_rank)


def execute_cell(record: Record) -> Cell:
    if record.no_rank:
        return unranked_cell(record)
    return time_cell(to_execute(record)) if record.seconds else number(None, duration)


def limited_cell(error: float | None, limit: float | None) -> Cell:
    if error is None or limit is None:
        return number(error, scientific)
    text, bound = beside_limit(error, limit)
    return Cell(text, error, "number bad" if error > limit else "number", f"limit {bound}")


def error_cell(record: Record) -> Cell:
    """The l2 error, unless only the largest error is over its limit."""
    l2, largest = (
        limited_cell(record.error.get(name), record.error.get(f"{name}_limit"))
        for name in ("l2", "max")
    )
    if "bad" in largest.style and "bad" not in l2.style:
        return largest._replace(text=f"largest {largest.text}")
    estimate = "\N{ALMOST EQUAL TO}" * (record.method == "projection")
    notes = [l2.note] if l2.note else []
    if record.missed and record.status == "ok":
        notes.append(f"missed the requested {scientific(record.problem['requested_error'])}")
    return l2._replace(text=estimate + l2.text, note=", ".join(notes))


def accuracy(record: Record) -> str:
    """Such as 'error 3.3e-02, limit 1.3e-01, missed the requested 5.0e-05'."""
    cell = error_cell(record)
    return ", ".join(filter(None, (f"error {cell.text}", cell.note)))


def entrant_cell(record: Record | None) -> Cell:
    """Who, and how fast."""
    if record is None:
        return Cell(DASH)
    if record.no_rank:
        return Cell(f"{record.label}: no rank", style="unranked", hint=record.no_rank)
    seconds = record.seconds["execute"]
    return Cell(f"{record.label}: {duration(seconds)}", seconds)


def speed_up_cell(duel: Duel) -> Cell:
    if duel.obstacle:
        return Cell("undecided", style="number unranked", note=duel.obstacle)
    if duel.is_tie:
        return Cell("tie", duel.speed_up, "number")
    return number(duel.speed_up, ratio)
