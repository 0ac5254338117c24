"""The fk20 suite's tables."""

from collections.abc import Iterator, Sequence

from fftarena_reports.exhibits import Table
from fftarena_reports.records import Record
from fftarena_reports.suites.fk20.cases import LIMITS, NOTATION, short_case
from fftarena_reports.suites.fk20.proofs import throughput
from fftarena_reports.suites.fk20.schedules import launch_table, stages_of, streams_table

__all__ = ["LIMITS", "NOTATION", "short_case", "tables"]

_PIPELINES = ("op=proofs,", "op=blobs,", "op=recover,", "op=verify,count=")


def tables(records: Sequence[Record]) -> Iterator[Table]:
    stages = stages_of(records)
    timed = [record for record in records if record.seconds and record.has_counts("rows")]
    proofs = [record for record in timed if record.case.startswith(_PIPELINES)]
    yield from filter(None, (launch_table(stages), streams_table(stages), throughput(proofs)))
