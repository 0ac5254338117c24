"""The rate of the whole pipeline."""

from collections.abc import Sequence

from fftarena_reports.formats import duration, size
from fftarena_reports.results import Record
from fftarena_reports.standings import standings
from fftarena_reports.tables import Table


def _row(record: Record) -> list[str | int]:
    rate = record.problem["rows"] / record.seconds["end_to_end"]
    return [
        record.short_case,
        record.label,
        duration(record.seconds["end_to_end"]),
        f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}",
        size(record.metrics.get("table_bytes")),
        duration(record.seconds["plan"]),
        "insecure" if record.problem.get("insecure_setup") else "from a file",
    ]


def throughput(proofs: Sequence[Record]) -> Table | None:
    rows = [_row(record) for problem in standings(proofs) for record in problem.records]
    caption = (
        "From host memory to host memory; a row is a blob or a polynomial. Building the tables"
        " counts as the plan. An insecure setup was made from a known secret: it costs what a real"
        " one does, but its proofs prove nothing."
    )
    header = ["Case", "Variant", "End to end", "Rows a second", "Tables", "Plan", "Setup"]
    return Table("Blobs and proofs", caption, header, rows) if rows else None
