"""The tables with a row for each record: all records, and the failures."""

from collections.abc import Sequence

from fftarena_reports.cells import case_cell, error_cell, execute_cell
from fftarena_reports.exhibits import MOST_TABLE_ROWS, Cell, Row, Table, number
from fftarena_reports.formats import duration, percent, size
from fftarena_reports.records import Record
from fftarena_reports.suites import suite_text

_MEASURES = ("Execute", "Plan", "First", "End to end", "Of floor", "Memory")


def _time(record: Record, span: str) -> Cell:
    if record.no_rank:
        return Cell(duration(record.unranked_seconds[span]), style="number unranked")
    return number(record.seconds.get(span), duration)


def _memory(record: Record) -> Cell:
    """That of the place where it executes, and the other's beneath."""
    here, there = ("device", "host") if record.data == "device" else ("host", "device")
    other = record.memory.get(there)
    note = f"{there} {size(other)}" if other else ""
    return number(record.memory.get(here), size)._replace(note=note)


def _measures(record: Record) -> list[Cell]:
    if record.status != "ok":
        return [Cell(record.reason, style="soft reason", span=len(_MEASURES))]
    return [
        execute_cell(record),
        _time(record, "plan")._replace(note="cached" * record.plan_cached),
        _time(record, "first"),
        _time(record, "end_to_end"),
        number(record.floor_share, percent),
        _memory(record),
    ]


def _status(record: Record) -> Cell:
    checked = f"{record.executions:,} checked" if record.executions else ""
    return Cell(record.status, style=record.status, note=checked)


def records_table(suite: str, records: Sequence[Record]) -> Table:
    rows: list[Row] = [
        [
            case_cell(record),
            Cell(record.label + " \N{DAGGER}" * record.destroys_input, note=record.role),
            _status(record),
            error_cell(record),
            *_measures(record),
        ]
        for record in records[:MOST_TABLE_ROWS]
    ]
    caption = (
        "The error is the relative l2 error, and is right up to the limit beneath it."
        f" {suite_text(suite, 'LIMITS')} Times are medians. \N{ALMOST EQUAL TO} marks an error that"
        " projection estimates, and \N{DAGGER} a variant that overwrites its input. Memory is the"
        " peak where the variant keeps its data, the problem's own arrays included."
    )
    header = ["Case", "Variant", "Status", "Error", *_MEASURES]
    return Table(f"All records: {suite}", caption, header, rows, len(records))


def incidents_table(title: str, records: Sequence[Record]) -> Table:
    rows: list[Row] = [
        [
            case_cell(record),
            record.suite,
            record.label,
            Cell(record.status, style=record.status),
            error_cell(record),
            Cell(record.cause, style="reason", note=record.blame),
        ]
        for record in records[:MOST_TABLE_ROWS]
    ]
    caption = (
        "Each one's command is the field repeat of its record in results.jsonl, and failing_input"
        " names any input that was saved."
    )
    header = ["Case", "Suite", "Variant", "Status", "Error", "Cause"]
    return Table(title, caption, header, rows, len(records))
