"""How the ways to schedule the stage compare."""

from collections import Counter
from collections.abc import Sequence

from fftarena_reports.formats import DASH, duration, percent
from fftarena_reports.plotting import Chart, Looks, finish, log_time_axes, new_figure
from fftarena_reports.results import Record
from fftarena_reports.standings import standings
from fftarena_reports.tables import Table

_MOST_PANELS = 3


def rows_chart(stages: Sequence[Record], looks: Looks) -> Chart | None:
    sizes = {(record.problem["length"], record.problem["rows"]) for record in stages}
    counts = Counter(length for length, _ in sorted(sizes)).most_common(_MOST_PANELS)
    lengths = sorted(length for length, count in counts if count > 1)
    if not lengths:
        return None
    records = [record for record in stages if record.problem["length"] in lengths]
    figure, panels = new_figure(4.2, len(lengths))
    for length, axes in zip(lengths, panels, strict=True):
        own = [record for record in records if record.problem["length"] == length]
        looks.scatter(axes, [(r, r.problem["rows"], r.seconds["execute"]) for r in own], True)
        log_time_axes(axes, ".0f")
        axes.set(title=f"length {length:g}", xlabel="rows")
        axes.set_xticks(sorted({record.problem["rows"] for record in own}))
    panels[0].set_ylabel("execute")
    caption = (
        "Where a line is flat, launches or the chain of levels bound the stage, and more rows are"
        " free. Where it rises with the rows, the arithmetic does."
    )
    return finish(figure, "The stage across row counts", caption, looks.legend(records))


def launch_table(stages: Sequence[Record]) -> Table | None:
    rows: list[list[str | int]] = [
        [
            record.short_case,
            record.label,
            int(record.metrics["launches"]),
            duration(record.seconds["execute"]),
            percent(record.floor_share),
            duration(record.seconds["plan"]),
        ]
        for problem in standings(record for record in stages if "launches" in record.metrics)
        for record in problem.records
    ]
    caption = (
        "The kernels of one execution. streams, graph and levels share their arithmetic, so they"
        " differ by their schedule alone. Capturing and instantiating a graph count as its plan."
    )
    header = ["Case", "Variant", "Launches", "Execute", "Of floor", "Plan"]
    return Table("Schedules and their launches", caption, header, rows) if rows else None


def streams_table(stages: Sequence[Record]) -> Table | None:
    records = [r for r in stages if r.metrics.keys() >= {"timed_events", "connections"}]
    several_runs = len({record.run for record in records}) > 1
    cases: dict[str, dict[tuple[float, float], str]] = {}
    for record in records:
        times = cases.setdefault(record.short_case + f" @ {record.run}" * several_runs, {})
        choice = (record.metrics["timed_events"], record.metrics["connections"])
        times[choice] = duration(record.seconds["execute"])
    cases = {case: times for case, times in cases.items() if len(times) > 1}
    counts = sorted({count for times in cases.values() for _, count in times})
    rows: list[list[str | int]] = [
        [case, "timed" if flag else "untimed", *(times.get((flag, n), DASH) for n in counts)]
        for case, times in cases.items()
        for flag in sorted({flag for flag, _ in times})
    ]
    caption = (
        "execute for streams, by CUDA_DEVICE_MAX_CONNECTIONS. Timed events are CUDA's default, and"
        " untimed ones have cudaEventDisableTiming."
    )
    header = ["Case", "Events", *(f"Connections: {count:g}" for count in counts)]
    return (
        Table("What events and connections do to streams", caption, header, rows) if rows else None
    )
