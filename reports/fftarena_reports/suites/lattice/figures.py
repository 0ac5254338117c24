"""Which figures the lattice suite gets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fftarena_reports.charts import phase_chart
from fftarena_reports.exhibits import Chart
from fftarena_reports.plotting import Looks
from fftarena_reports.records import Record
from fftarena_reports.suites.lattice.cases import right_of
from fftarena_reports.suites.lattice.curves import convergence_chart, grid_chart
from fftarena_reports.suites.lattice.pictures import lattice_charts


def _execute_alone(record: Record) -> Record:
    """Without the phases that come before and after it."""
    seconds = {k: v for k, v in record.seconds.items() if k not in ("cell", "finish")}
    return replace(record, seconds=seconds)


def charts(records: Sequence[Record], looks: Looks) -> Iterator[Chart]:
    right = right_of(records)
    yield from lattice_charts(right)
    phases = phase_chart([_execute_alone(record) for record in right])
    yield from filter(None, (grid_chart(right, looks), convergence_chart(right, looks), phases))
