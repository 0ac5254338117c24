"""How the ways to find the phases compare."""

from collections.abc import Sequence

from fftarena_reports.exhibits import Row, Table, number
from fftarena_reports.formats import TIMES, duration, percent, scientific
from fftarena_reports.records import Record
from fftarena_reports.standings import standings


def _row(record: Record, cg: Record | None) -> Row:
    execute = record.seconds.get("execute")
    gain = cg.seconds["execute"] / execute if cg and execute else None
    counts = (record.metrics.get(name) for name in ("iterations", "total_iterations"))
    return [
        record.title,
        record.label,
        number(execute, duration),
        number(gain, lambda value: f"{value:.3g}{TIMES}"),
        *(number(count, "{:.0f}".format) for count in counts),
        number(record.metrics.get("phase_error"), scientific),
        number(record.error.get("max"), scientific),
        number(record.metrics.get("misfit"), percent),
    ]


def solves_table(records: Sequence[Record]) -> Table | None:
    rows = []
    for problem in standings(records):
        cg = {r.run: r for r in problem.records if r.variant == "cg" and r.seconds}
        rows += [_row(record, cg.get(record.run)) for record in problem.records]
    caption = (
        "Iterations are those of the longest solve, and of all. The misfit,"
        " |D\N{GREEK SMALL LETTER PHI} - K| / |K|, is the share of the wave vectors that no phase"
        " can follow. It is a limit of the method, the same for every variant, and no fault."
    )
    header = ["Case", "Variant", "Execute", "Speed over cg", "Iterations", "In all"]
    header += ["Phase error", "Field error", "Misfit"]
    return Table("Solves, errors and the misfit", caption, header, rows) if rows else None
