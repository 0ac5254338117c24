"""The nufft suite's figures and tables."""

from collections.abc import Iterator, Sequence

from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record
from fftarena_reports.suites.nufft.cases import is_described, short_case
from fftarena_reports.suites.nufft.figures import accuracy_chart, phase_chart
from fftarena_reports.suites.nufft.rankings import against_peers, method_map, missed_requests
from fftarena_reports.tables import Table

__all__ = ["exhibits", "short_case"]


def exhibits(records: Sequence[Record], looks: Looks) -> Iterator[Chart | Table]:
    right = [record for record in records if record.status == "ok" and is_described(record)]
    if timed := [record for record in right if "setpts" in record.seconds]:
        yield phase_chart(timed)
        yield from filter(
            None, (accuracy_chart(timed, looks), method_map(timed), against_peers(timed))
        )
    if table := missed_requests(right):
        yield table
