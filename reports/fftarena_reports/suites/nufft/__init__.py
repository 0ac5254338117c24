"""The nufft suite's tables."""

from collections.abc import Iterator, Sequence

from fftarena_reports.exhibits import Table
from fftarena_reports.records import Record
from fftarena_reports.suites.nufft.cases import right_of, short_case, timed_of
from fftarena_reports.suites.nufft.rankings import against_peers, method_map, missed_requests

__all__ = ["short_case", "tables"]


def tables(records: Sequence[Record]) -> Iterator[Table]:
    timed = timed_of(records)
    missed = missed_requests(right_of(records))
    yield from filter(None, (method_map(timed), against_peers(timed), missed))
