"""How kernels that are no peer's stand against the libraries on the device."""

from collections.abc import Sequence

from fftarena_reports.exhibits import Cell, Row, Table, number
from fftarena_reports.formats import duration, percent, ratio, size
from fftarena_reports.records import Record
from fftarena_reports.standings import rivals


def _result(record: Record) -> Cell:
    return Cell(f"{record.label}: {duration(record.seconds['execute'])}", record.seconds["execute"])


def against_peers(records: Sequence[Record]) -> Table | None:
    on_device = (record for record in records if record.seconds and record.data == "device")
    rows: list[Row] = [
        [
            ours.title,
            _result(ours),
            _result(peer),
            number(peer.seconds["execute"] / ours.seconds["execute"], ratio),
            number(ours.floor_share, percent),
            number(ours.metrics.get("work_area_bytes"), size),
        ]
        for ours, (peer, *_) in rivals(on_device)
    ]
    caption = (
        "Each against the peer that executes fastest on the device. A speed-up above 1 is in our"
        " favour. The floor is one copy of the data."
    )
    header = ["Case", "Ours", "Best peer", "Speed-up", "Of floor", "Work area"]
    return Table("Against the peers", caption, header, rows) if rows else None
