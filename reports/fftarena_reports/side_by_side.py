"""The tables that hold several runs against each other."""

import math
from collections.abc import Iterator, Sequence

from fftarena_reports.cells import accuracy, case_cell, error_cell, unranked_cell
from fftarena_reports.changes import NOTABLE, direction
from fftarena_reports.contests import duel
from fftarena_reports.exhibits import Cell, Row, Table, most_rows, number
from fftarena_reports.formats import DASH, duration, ratio
from fftarena_reports.history import MOST_IN_DETAIL, History, execute_time
from fftarena_reports.records import FAILURES, Record
from fftarena_reports.runs import Run

#: Of more runs than this, the first and the latest ones have columns.
MOST_COLUMNS = 32
#: A table with more rows than this starts with those that changed most.
MOST_IN_ORDER = 200
_STYLES = {"slower": "bad strong", "faster": "good strong", "undecided": "soft"}


def runs_table(runs: Sequence[Run]) -> Table:
    rows: list[Row] = []
    for run in runs:
        failing = sum(record.status in FAILURES for record in run.records)
        hardware = " / ".join(machine.summary for machine in run.machines.values())
        rows.append(
            [
                run.name,
                Cell(run.commit or DASH, style="case"),
                run.started or DASH,
                len(run.records),
                number(failing, str, "bad strong" if failing else "soft"),
                hardware or DASH,
            ]
        )
    header = ["Run", "Commit", "Started", "Records", "Failing", "Hardware"]
    return Table("Runs", "In the order in which they started.", header, rows)


def _ratios(row: dict[int, Record]) -> dict[int, float]:
    """Each later time over the row's first."""
    times = [(place, time) for place, record in row.items() if (time := execute_time(record))]
    return {place: time / times[0][1] for place, time in times[1:]}


def _urgency(row: dict[int, Record]) -> tuple[bool, bool, float]:
    """Lower for a row that fails in its latest run, then in any, then by its latest change."""
    fails = [record.status in FAILURES for record in row.values()]
    return not fails[-1], not any(fails), -abs(math.log(_ratios(row).get(max(row), 1)))


def _outcome(record: Record | None) -> Cell:
    if record and record.no_rank:
        return unranked_cell(record)
    if record and not record.seconds:
        return Cell(record.status, style=f"number {record.status}", hint=record.reason)
    return number(execute_time(record) if record else None, duration)


def _ratio_cells(row: dict[int, Record]) -> dict[int, Cell]:
    first = [record for record in row.values() if record.seconds][:1]
    return {
        place: number(value, ratio, _STYLES.get(direction(duel(row[place], first)), ""))
        for place, value in _ratios(row).items()
    }


def _spread(row: dict[int, Record], ratios: dict[int, Cell], shown: list[int]) -> Iterator[Cell]:
    """A column for the case and the variant, and for each run's time, ratio and error."""
    record = row[max(row)]
    yield from (case_cell(record), Cell(record.variant))
    for place in shown:
        yield _outcome(row.get(place))
        if place:
            yield ratios.get(place, number(None, ratio))
        yield error_cell(row[place]) if place in row else number(None, str)


def _stacked(row: dict[int, Record], ratios: dict[int, Cell], shown: list[int]) -> Iterator[Cell]:
    """One column for the key, and one for each run. The latest ratio comes before them too, since
    its run is the last of many."""
    named, latest = row[max(row)], row.get(shown[-1])
    yield case_cell(named)._replace(text=f"{named.variant} on {named.problem_name}")
    yield ratios.get(shown[-1]) or _outcome(None if latest and latest.seconds else latest)
    for place in shown:
        cell = _outcome(record := row.get(place))
        notes = [ratios[place].text] if place in ratios else []
        if record and "l2" in record.error:
            notes.append(accuracy(record))
        yield cell._replace(style=ratios.get(place, cell).style, note=", ".join(notes))


def side_by_side(history: History) -> Table:
    runs, foreign = history.runs, history.on_other_hardware
    shown = [0, *range(1, len(runs))[1 - MOST_COLUMNS :]]
    names = [runs[i].name + " (other hardware)" * (runs[i] in foreign) for i in shown]
    caption = (
        "Each run's status or time to execute, its ratio to the first time in the row, and its l2"
        f" error. A ratio above 1 is slower. Colour marks a change of more than {NOTABLE - 1:.0%}"
        " that is beyond both times' uncertainties. fftarena compare has a stricter test."
    )
    if len(runs) <= MOST_IN_DETAIL:
        cells, header = _spread, ["Case", "Variant"]
        for place, name in enumerate(names):
            header += [name, "Ratio", "Error"] if place else [name, "Error"]
    else:
        cells, header = _stacked, ["Variant and case", "Latest ratio", *names]
    if len(shown) < len(runs):
        caption += (
            f" Of {len(runs)} runs, the first and the latest {len(shown) - 1} have columns;"
            " fftarena export --csv writes any run's records."
        )
    ordered = list(history.rows.values())
    if len(ordered) > MOST_IN_ORDER:
        ordered.sort(key=_urgency)
        caption += " Rows with a failure come first, and then those that changed most."
    listed = ordered[: most_rows(len(header))]
    rows = [list(cells(row, _ratio_cells(row), shown)) for row in listed]
    return Table(f"Side by side: {history.suite}", caption, header, rows, len(ordered))
