"""Throughput and error against size."""

import math
from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from fftarena_reports.exhibits import Chart
from fftarena_reports.foremost import foremost
from fftarena_reports.plotting import FAULT, WIDTH, Looks, finish, new_figure, plottable, swatch
from fftarena_reports.records import Record

_THROUGHPUT = (
    "Higher is faster. The count is the conventional 5 N log2 N, and half that for real transforms,"
    " over execute. That includes the transfers for a variant whose data stays in host memory."
)


def _power_of_two(value: float, _: int) -> str:
    return "2" + str(round(math.log2(value))).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _gigaflops(record: Record) -> float:
    return record.problem["flops"] / record.seconds["execute"] / 1e9


def _log_log(axes: Axes, y_format: str) -> None:
    """Once the marks are drawn."""
    x, y = axes.dataLim.intervalx, axes.dataLim.intervaly
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    axes.set(xlim=(x[0] / 2, x[1] * 2), ylim=(y[0] / 2, y[1] * 2))
    axes.xaxis.set_major_formatter(FuncFormatter(_power_of_two))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if y[1] < 300 * y[0] else (1,)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: format(value, y_format)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid()


def _panels(
    records: Sequence[Record],
    labels: tuple[str, str],
    y_format: str,
    draw: Callable[[Axes, list[Record]], None],
) -> Figure:
    """One log-log panel for each precision."""
    precisions = sorted({record.precision for record in records})
    figure, panels = new_figure(3.7, len(precisions))
    for precision, axes in zip(precisions, panels, strict=True):
        draw(axes, [record for record in records if record.precision == precision])
        axes.set(title=precision, xlabel=labels[0], ylabel=labels[1])
        _log_log(axes, y_format)
    return figure


def throughput_chart(records: Sequence[Record], looks: Looks) -> Chart:
    def draw(axes: Axes, group: list[Record]) -> None:
        marks = ((r, r.problem["points"] * r.problem["members"], _gigaflops(r)) for r in group)
        looks.scatter(axes, marks)

    records, remark = foremost(records)
    figure = _panels(records, ("points, all batch members together", "GFLOP/s"), "g", draw)
    caption = "One mark for each case that is in no sweep. " + _THROUGHPUT + remark
    return finish(figure, "Throughput against size", caption, looks.legend(records))


def _kind(length: int, record: Record) -> int:
    if length.bit_count() == 1:
        return 0
    return 1 if record.problem["largest_prime"] <= 13 else 2


def length_chart(name: str, points: Sequence[tuple[int, Record]], looks: Looks) -> Chart:
    """A row for each precision, and a column for each kind of length, all on one scale."""
    titles = ("powers of two", "no prime factor above 13", "a larger prime factor")
    shown, remark = foremost([record for _, record in points])
    labels = {record.label for record in shown}
    points = [(length, record) for length, record in points if record.label in labels]
    kinds = sorted({_kind(*point) for point in points})
    precisions = sorted({record.precision for _, record in points})
    figure = Figure(figsize=(WIDTH, 0.4 + 2.7 * len(precisions)))
    grid = figure.subplots(len(precisions), len(kinds), squeeze=False)
    everywhere = [(length, plottable(_gigaflops(record))) for length, record in points]
    for precision, row in zip(precisions, grid, strict=True):
        for kind, axes in zip(kinds, row, strict=True):
            chosen = (p for p in points if p[1].precision == precision and _kind(*p) == kind)
            looks.scatter(axes, ((r, length, _gigaflops(r)) for length, r in chosen), joined=True)
            axes.update_datalim(everywhere)
            axes.set(title=f"{precision}, {titles[kind]}", xlabel="N", ylabel="GFLOP/s")
            _log_log(axes, "g")
            axes.label_outer()
    title = f"Throughput against length: {name}"
    return finish(figure, title, _THROUGHPUT + remark, looks.legend(shown))


def error_chart(records: Sequence[Record], looks: Looks) -> Chart:
    records, remark = foremost(records)
    legend = looks.legend(records)

    def draw(axes: Axes, group: list[Record]) -> None:
        for rough, name, line in ((False, "limit", "-"), (True, "limit, a prime above 13", ":")):
            limits = {
                r.problem["points"]: plottable(r.error["l2_limit"])
                for r in group
                if (r.problem["largest_prime"] > 13) == rough
            }
            if limits:
                marker = "_" if len(limits) < 50 else ""
                xs, ys = zip(*sorted(limits.items()), strict=True)
                axes.plot(xs, ys, color=FAULT, ls=line, marker=marker, ms=14)
                legend[name] = swatch(FAULT, "", line)
        inexact = (r for r in group if r.error["l2"] > 0)
        looks.scatter(axes, ((r, r.problem["points"], r.error["l2"]) for r in inexact))

    figure = _panels(records, ("points in one transform", "relative l2 error"), ".0e", draw)
    caption = (
        "The worst batch member, against a reference in higher precision. A mark above its limit"
        " is a wrong answer. An error of exactly zero has no mark."
    )
    return finish(figure, "Error against size", caption + remark, legend)
