"""The lattice suite's figures and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fftarena_reports.charts import phase_chart
from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record
from fftarena_reports.suites.lattice.cases import short_case
from fftarena_reports.suites.lattice.pictures import lattice_charts
from fftarena_reports.suites.lattice.solves import convergence_chart, grid_chart, solves_table
from fftarena_reports.tables import Table

__all__ = ["exhibits", "short_case"]


def _execute_alone(record: Record) -> Record:
    """Without the phases that come before and after it."""
    seconds = {k: v for k, v in record.seconds.items() if k not in ("cell", "finish")}
    return replace(record, seconds=seconds)


def exhibits(records: Sequence[Record], looks: Looks) -> Iterator[Chart | Table]:
    right = [r for r in records if r.status == "ok" and r.problem.get("nodes", 0) > 0]
    yield from lattice_charts(right)
    phases = phase_chart([_execute_alone(record) for record in right])
    charts = (grid_chart(right, looks), convergence_chart(right, looks), phases)
    yield from filter(None, (*charts, solves_table(right)))
