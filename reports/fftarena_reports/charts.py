"""The figures that any suite gets. They give each record a row."""

import itertools
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator, PercentFormatter

from fftarena_reports.exhibits import Chart
from fftarena_reports.formats import duration, percent, shortened
from fftarena_reports.plotting import COLOURS, finish, new_figure, swatch
from fftarena_reports.records import SPANS, Record

MOST_ROWS = 64
MOST_PHASES = 16
PHASES_TITLE = "Where the time goes, phase by phase"
_ROLES = {"own": COLOURS[0], "peer": COLOURS[1], "baseline": "#a9afb8"}


def longest(records: Sequence[Record]) -> tuple[list[Record], str]:
    """As many records as a figure can show, in their order, and a remark if that is not all."""
    if len(records) <= MOST_ROWS:
        return list(records), ""
    kept = sorted(range(len(records)), key=lambda i: -records[i].seconds["execute"])[:MOST_ROWS]
    remark = f" These are the {MOST_ROWS} longest of {len(records)} records."
    return [records[i] for i in sorted(kept)], remark


def record_rows(
    records: Sequence[Record], row_height: float = 0.18
) -> tuple[Figure, Axes, list[int]]:
    """A row for each record, under a heading for each problem. Also gives each record's row."""
    headings: dict[int, str] = {}
    places: list[int] = []
    for title, group in itertools.groupby(records, lambda record: record.title):
        headings[len(headings) + len(places)] = title
        for _ in group:
            places.append(len(headings) + len(places))
    count = len(headings) + len(places)
    figure, (axes,) = new_figure(0.6 + row_height * count)
    axes.set_yticks(places, [shortened(record.label, 36) for record in records], fontsize=8)
    axes.set_ylim(count - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    for row, title in headings.items():
        axes.axhspan(row - 0.45, row + 0.45, color="#eceef1", lw=0, zorder=2.5)
        across = axes.get_yaxis_transform()
        axes.text(0.005, row, shortened(title, 110), transform=across, va="center", size=8)
    return figure, axes, places


def floor_chart(timed: Sequence[Record]) -> Chart | None:
    records, remark = longest([record for record in timed if record.floor_share])
    if not records:
        return None
    figure, axes, places = record_rows(records)
    shares = [record.floor_share or 0 for record in records]
    roles = [record.role if record.role in _ROLES else "own" for record in records]
    bars = axes.barh(places, shares, color=[_ROLES[role] for role in roles])
    axes.bar_label(bars, [percent(share) for share in shares], padding=3, fontsize=8)
    axes.axvline(1, color="black", lw=1, ls="--")
    axes.set_xlim(0, 1.08 * max(1, *shares))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    caption = (
        "The floor is the least work that the problem needs, at the rate that this run measured:"
        " plain copies through the memory or the link that the variant uses, or the suite's own"
        " arithmetic. At 100% nothing is left to gain there. Caches, or a link whose rate drifts,"
        " can give more."
    )
    legend = {role: swatch(colour) for role, colour in _ROLES.items() if role in roles}
    legend["floor"] = swatch("black", "", "--")
    return finish(figure, "Share of the floor reached", caption + remark, legend)


def span_chart(timed: Sequence[Record]) -> Chart:
    records, remark = longest(timed)
    figure, axes, places = record_rows(records)
    legend = {}
    for span, colour, marker in zip(
        SPANS, ("#888888", *COLOURS[1::-1], "black"), "sDo|", strict=True
    ):
        times = [record.seconds[span] for record in records]
        axes.plot(times, places, marker, color=colour, ms=10 if marker == "|" else 5)
        legend[span.replace("_", " ")] = swatch(colour, marker)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: duration(value)))
    axes.xaxis.set_minor_locator(NullLocator())
    caption = (
        "Planning, a new plan's first execution, a later one with the data where the variant wants"
        " it, and one from host memory to host memory."
    )
    return finish(figure, "Where the time goes", caption + remark, legend)


def phase_chart(timed: Sequence[Record]) -> Chart | None:
    records, remark = longest([record for record in timed if record.phases])
    if not records:
        return None
    phases = [sorted(r.phases.items(), key=lambda p: -p[1])[:MOST_PHASES] for r in records]
    if any(len(record.phases) > MOST_PHASES for record in records):
        remark += f" A bar has its {MOST_PHASES} longest phases."
    names = sorted({name for own in phases for name, _ in own})
    colours = dict(zip(names, itertools.cycle(COLOURS)))
    figure, axes, places = record_rows(records, 0.22)
    widest = 1.0
    for row, record, own in zip(places, records, phases, strict=True):
        left = 0.0
        for name, seconds in own:
            share = seconds / record.seconds["execute"]
            axes.barh(row, share, left=left, color=colours[name])
            if share > 0.2:
                ink = "white" if sum(to_rgb(colours[name])) < 1.3 else "black"
                text = duration(seconds)
                axes.text(left + share / 2, row, text, ha="center", va="center", c=ink, size=8)
            left += share
        widest = max(widest, left)
    axes.axvline(1, color="black", lw=1, ls="--")
    axes.set_xlim(0, 1.03 * widest)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    caption = (
        "How long each phase is busy, as a share of execute, from separate executions with clocks"
        " in them. A bar passes 100% where phases overlap."
    )
    legend = {name: swatch(colour) for name, colour in colours.items()}
    legend["execute"] = swatch("black", "", "--")
    return finish(figure, PHASES_TITLE, caption + remark, legend)


def common_charts(records: Sequence[Record]) -> Iterator[Chart]:
    if timed := [record for record in records if record.seconds]:
        yield from filter(None, (floor_chart(timed), span_chart(timed), phase_chart(timed)))
