"""How kernels that are no peer's stand against the libraries on the device."""

from collections.abc import Sequence

from fftarena_reports.formats import TIMES, duration, percent, size
from fftarena_reports.results import Record
from fftarena_reports.standings import rivals
from fftarena_reports.tables import Table


def against_peers(records: Sequence[Record]) -> Table | None:
    on_device = (record for record in records if record.seconds and record.data == "device")
    rows: list[list[str | int]] = [
        [
            ours.title,
            f"{ours.label}: {duration(ours.seconds['execute'])}",
            f"{peer.label}: {duration(peer.seconds['execute'])}",
            f"{peer.seconds['execute'] / ours.seconds['execute']:.2f}{TIMES}",
            percent(ours.floor_share),
            size(ours.metrics.get("work_area_bytes")),
        ]
        for ours, (peer, *_) in rivals(on_device)
    ]
    caption = (
        "Each against the peer that executes fastest on the device. A speed-up above 1 is in our"
        " favour. The floor is one copy of the data."
    )
    header = ["Case", "Ours", "Best peer", "Speed-up", "Of floor", "Work area"]
    return Table("Against the peers", caption, header, rows) if rows else None
