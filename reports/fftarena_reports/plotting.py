"""What all figures share: the style, a look for each variant, and the way into a page."""

import base64
import io
import itertools
import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullLocator

from fftarena_reports.exhibits import Chart
from fftarena_reports.formats import duration, shortened
from fftarena_reports.records import Record

matplotlib.rcParams.update(
    {
        # Names come from users, and a dollar sign in one is no formula.
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "fftarena",
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e6ea",
        "legend.frameon": False,
    }
)

WIDTH = 10.0
#: Six of Okabe and Ito's colours, which colour-blind readers can tell apart, then grey and brown.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555", "#8c6d31")
MARKERS = ("o", "s", "D", "^", "v", "P", "X")
#: Past this many points, a series is embedded as pixels.
MOST_VECTOR_POINTS = 2000
MOST_JOINED_POINTS = 40
MOST_IN_LEGEND = 24
FAULT = "#b42318"


def plottable(value: float) -> float:
    """Within reach of a logarithmic axis, whose margins and ticks overflow near a float's ends."""
    return min(max(value, 1e-30), 1e30)


class Looks:
    """One colour and marker for each variant, the same in every figure."""

    def __init__(self, labels: Iterable[str]) -> None:
        """Colours repeat, so the labels that the figures show most should come first."""
        looks = zip(itertools.cycle(COLOURS), itertools.cycle(MARKERS))
        self._looks = dict(zip(dict.fromkeys(labels), looks, strict=False))

    def colour(self, label: str) -> str:
        return self._looks[label][0]

    def scatter(
        self, axes: Axes, points: Iterable[tuple[Record, float, float]], joined: bool = False
    ) -> None:
        """With `joined`, a line runs through each variant's marks if they are few and x tells them
        apart."""
        series: dict[str, list[tuple[float, float]]] = {}
        for record, x, y in points:
            series.setdefault(record.label, []).append((plottable(x), plottable(y)))
        for label, places in series.items():
            colour, marker = self._looks[label]
            xs, ys = zip(*sorted(places), strict=True)
            many = len(places) > MOST_VECTOR_POINTS
            axes.plot(xs, ys, marker, color=colour, alpha=0.8, ms=2 if many else 6, rasterized=many)
            if joined and len(set(xs)) == len(xs) <= MOST_JOINED_POINTS:
                axes.plot(xs, ys, color=colour, lw=1)

    def line(self, axes: Axes, label: str, points: dict[int, float]) -> None:
        colour, marker = self._looks[label]
        size = 5 if len(points) <= MOST_JOINED_POINTS else 2
        axes.plot(list(points), list(points.values()), color=colour, marker=marker, ms=size, lw=1.2)

    def legend_of(self, labels: Iterable[str]) -> dict[str, Artist]:
        return {label: swatch(*self._looks[label]) for label in sorted(set(labels))}

    def legend(self, records: Iterable[Record]) -> dict[str, Artist]:
        return self.legend_of(record.label for record in records)


def swatch(colour: str, marker: str = "s", line: Any = "none", hollow: bool = False) -> Artist:
    return Line2D(
        [], [], color=colour, marker=marker, linestyle=line, mfc="none" if hollow else colour
    )


def new_figure(height: float, panels: int = 1) -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(WIDTH, height))
    return figure, [figure.add_subplot(1, panels, panel + 1) for panel in range(panels)]


def log_time_axes(axes: Axes, x_format: str) -> None:
    """Makes both axes logarithmic once the marks are drawn, with times upwards."""
    axes.set(xscale="log", yscale="log")
    low, high = axes.dataLim.intervaly
    axes.set_ylim(low / 4, high * 4)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format(value, x_format)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: duration(value)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid()


def finish(figure: Figure, title: str, caption: str, legend: dict[str, Artist]) -> Chart:
    if len(legend) > MOST_IN_LEGEND:
        caption += f" The legend has the first {MOST_IN_LEGEND} of {len(legend)} names."
        legend = dict(itertools.islice(legend.items(), MOST_IN_LEGEND))
    labels = [shortened(label) for label in legend]
    columns = max(1, 140 // (max(map(len, labels), default=0) + 10))
    if legend:
        figure.legend(list(legend.values()), labels, loc="upper center", ncols=columns)
    # The figure grows by a strip for the legend, so that it never covers data.
    height = figure.get_figheight()
    total = height + 0.15 + 0.19 * math.ceil(len(labels) / columns)
    figure.set_figheight(total)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / total))
    svg = io.BytesIO()
    with warnings.catch_warnings():
        # The browser draws the text, so a glyph that matplotlib's font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    data = base64.b64encode(svg.getvalue()).decode("ascii")
    return Chart(title, caption, f"data:image/svg+xml;base64,{data}")
