"""The fk20 suite's figures and tables."""

from collections.abc import Iterator, Sequence

from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record
from fftarena_reports.suites.fk20.proofs import throughput
from fftarena_reports.suites.fk20.schedules import launch_table, rows_chart, streams_table
from fftarena_reports.tables import Table


def short_case(case: str) -> str:
    """Such as 'stage length=512 rows=16'. Different cases stay different."""
    return (
        case.removeprefix("op=")
        .removesuffix(",root=7")
        .replace("coefficients=", "n=")
        .replace(",", " ")
    )


def exhibits(records: Sequence[Record], looks: Looks) -> Iterator[Chart | Table]:
    timed = [r for r in records if r.seconds and r.problem.get("rows", 0) > 0]
    stages = [r for r in timed if r.case.startswith("op=stage,") and "length" in r.problem]
    proofs = [r for r in timed if r.case.startswith(("op=proofs,", "op=blobs,"))]
    yield from filter(
        None,
        (
            rows_chart(stages, looks),
            launch_table(stages),
            streams_table(stages),
            throughput(proofs),
        ),
    )
