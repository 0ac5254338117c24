"""The fft suite's figures and tables."""

from collections.abc import Iterator, Sequence

from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record
from fftarena_reports.suites.fft.against_peers import against_peers
from fftarena_reports.suites.fft.against_size import error_chart, length_chart, throughput_chart
from fftarena_reports.suites.fft.families import families
from fftarena_reports.suites.fft.non_hermitian import non_hermitian_table
from fftarena_reports.suites.fft.size_map import MOST_DRAWN, size_map, size_table
from fftarena_reports.tables import Table

_FACTS = {"points", "members", "flops", "largest_prime"}


def _has_speed(record: Record) -> bool:
    return bool(record.seconds) and record.problem.keys() >= _FACTS and record.problem["flops"] > 0


def exhibits(records: Sequence[Record], looks: Looks) -> Iterator[Chart | Table]:
    sweeps = families(records)
    drawn: set[str] = set()
    for family in sweeps[:MOST_DRAWN]:
        if points := [(length, r) for length, r in family.members if _has_speed(r)]:
            drawn.update(record.case for _, record in points)
            yield length_chart(family.name, points, looks)
    if timed := [record for record in records if _has_speed(record) and record.case not in drawn]:
        yield throughput_chart(timed, looks)
    sized = (record for record in records if record.problem.keys() >= _FACTS)
    if judged := [record for record in sized if record.error.keys() >= {"l2", "l2_limit"}]:
        yield error_chart(judged, looks)
    yield from map(size_map, sweeps[:MOST_DRAWN])
    if sweeps:
        yield size_table(sweeps)
    yield from filter(None, (against_peers(records), non_hermitian_table(records)))
