"""What a right answer does not tell: side effects, and times that cannot be believed."""

from collections.abc import Sequence

from fftarena_reports.cells import case_cell
from fftarena_reports.exhibits import MOST_TABLE_ROWS, Cell, Row, Table, number
from fftarena_reports.formats import duration
from fftarena_reports.records import Record
from fftarena_reports.suites import tabulated_observations


def unranked_table(records: Sequence[Record]) -> Table | None:
    unranked = [record for record in records if record.no_rank]
    rows: list[Row] = [
        [
            case_cell(record),
            record.suite,
            record.label,
            number(record.unranked_seconds["execute"], duration),
            Cell(record.no_rank, style="reason"),
        ]
        for record in unranked[:MOST_TABLE_ROWS]
    ]
    caption = (
        "These answers are right, but their times win nothing, and are in no speed-up, figure of"
        " times or trend. A case in which a rival's time is unreliable is undecided."
    )
    header = ["Case", "Suite", "Variant", "Execute", "Why"]
    return Table("Times with no rank", caption, header, rows, len(unranked)) if rows else None


def _observation_row(name: str, group: Sequence[Record]) -> Row:
    example = group[0]
    seen = example.observations[name]
    others = len({record.observations[name].outcome for record in group}) - 1
    return [
        example.suite,
        example.label,
        name.replace("_", " "),
        Cell("yes", style="bad strong") if seen.is_flaw else Cell("no", style="soft"),
        len(group),
        example.title,
        Cell(seen.outcome, note=f"1 of {others + 1} outcomes" if others else ""),
        Cell(seen.reason, style="reason"),
    ]


def observations_table(records: Sequence[Record]) -> Table | None:
    """Outcomes and reasons may hold a case's own figures, so they do not divide the groups."""
    groups: dict[tuple[bool, str, str, str], list[Record]] = {}
    for record in records:
        for name, seen in record.observations.items():
            if name not in tabulated_observations(record.suite):
                key = (not seen.is_flaw, record.suite, record.label, name)
                groups.setdefault(key, []).append(record)
    rows = [_observation_row(key[-1], groups[key]) for key in sorted(groups)[:MOST_TABLE_ROWS]]
    caption = (
        "What was seen besides the verdict, and what could not be checked. The outcome and the"
        " reason are those of the case named. With --strict, a flaw fails its record."
    )
    header = ["Suite", "Variant", "Observation", "Flaw", "Records", "Such as", "Outcome", "Reason"]
    return Table("Observations", caption, header, rows, len(groups)) if rows else None
