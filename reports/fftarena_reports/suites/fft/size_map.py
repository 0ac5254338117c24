"""Which lengths each variant supports, refuses and gets wrong."""

import itertools
import math
from collections.abc import Sequence
from enum import IntEnum

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from fftarena_reports.plotting import WIDTH, Chart, finish, new_figure, shortened, swatch
from fftarena_reports.results import Record
from fftarena_reports.suites.fft.families import Family
from fftarena_reports.tables import Table

MOST_DRAWN = 12
LONGEST_ROW = 128
MOST_RUNS_LISTED = 12


class State(IntEnum):
    """Those above SUPPORTED are failures."""

    NOT_RUN = 0
    DECLINED = 1
    REFUSED = 2
    SUPPORTED = 3
    MISCLAIMED = 4
    FAILED = 5
    WRONG = 6


_LOOKS = {
    State.NOT_RUN: ("not run", "#ffffff"),
    State.DECLINED: ("declined", "#ece7d5"),
    State.REFUSED: ("refused", "#cfd3da"),
    State.SUPPORTED: ("supported", "#3a8fc4"),
    State.MISCLAIMED: ("size check mistaken", "#e69f00"),
    State.FAILED: ("failed, crashed or hung", "#000000"),
    State.WRONG: ("wrong", "#d11f0f"),
}

#: The state of each length, by variant and precision.
Strips = dict[tuple[str, str], dict[int, State]]


def _state(record: Record) -> State:
    if record.size_check in (("takes", "unsupported"), ("declines", "ok")):
        return State.MISCLAIMED
    if record.status == "unsupported":
        return State.REFUSED if record.size_check else State.DECLINED
    return {"ok": State.SUPPORTED, "wrong": State.WRONG}.get(record.status, State.FAILED)


def _strips(family: Family) -> Strips:
    strips: Strips = {}
    for length, record in family.members:
        strips.setdefault((record.label, record.precision), {})[length] = _state(record)
    return dict(sorted(strips.items()))


def _paint(axes: Axes, rows: Sequence[Sequence[State]]) -> None:
    colours = ListedColormap([colour for _, colour in _LOOKS.values()])
    axes.imshow(rows, colours, vmin=0, vmax=max(State), aspect="auto", interpolation="none")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=8)
    # One cell among thousands would go unseen.
    faults = [
        (x, y) for y, row in enumerate(rows) for x, s in enumerate(row) if s > State.SUPPORTED
    ]
    if 0 < len(faults) <= 100 and len(rows[0]) > 48:
        xs, ys = zip(*faults, strict=True)
        axes.plot(
            xs, ys, "o", mfc="none", mec="black", ms=9, clip_on=False, scalex=False, scaley=False
        )


def _side_by_side(strips: Strips, lengths: Sequence[int]) -> Figure:
    figure, (axes,) = new_figure(0.8 + 0.24 * len(strips))
    _paint(axes, [[strip.get(n, State.NOT_RUN) for n in lengths] for strip in strips.values()])
    axes.set_yticks(range(len(strips)), [f"{shortened(name, 36)}  {p}" for name, p in strips])
    step = math.ceil(len(lengths) / 64)
    axes.set_xticks(range(0, len(lengths), step), map(str, lengths[::step]), rotation=90)
    axes.hlines([y - 0.5 for y in range(len(strips))], -0.5, len(lengths) - 0.5, "white", lw=2)
    axes.vlines([x - 0.5 for x in range(len(lengths))], -0.5, len(strips) - 0.5, "white", lw=0.6)
    return figure


def _wrapped(strips: Strips, lengths: Sequence[int]) -> Figure:
    """A panel for each strip, read like lines of text."""
    width = 2 ** math.ceil(math.log2(2 * math.sqrt(len(lengths))))
    starts = range(0, len(lengths), width)
    across = min(2, len(strips))
    down = math.ceil(len(strips) / across)
    figure = Figure(figsize=(WIDTH, down * (0.5 + WIDTH / across * len(starts) / width)))
    for panel, ((name, precision), strip) in enumerate(strips.items(), start=1):
        axes = figure.add_subplot(down, across, panel)
        cells = [strip.get(n, State.NOT_RUN) for n in lengths] + [State.NOT_RUN] * width
        _paint(axes, [cells[start : start + width] for start in starts])
        labelled = range(0, len(starts), math.ceil(len(starts) / 8))
        axes.set_yticks(labelled, [str(lengths[starts[row]]) for row in labelled])
        axes.set_xticks([])
        axes.set_title(f"{shortened(name)}  {precision}", size=9)
    return figure


def size_map(family: Family) -> Chart:
    strips, lengths = _strips(family), family.lengths
    caption = (
        "One cell for each N, blank where a variant was not given it. Refused means that the size"
        " check declines it and the library, asked anyway, refuses too; declined, that the library"
        " was not asked."
    )
    if len(lengths) <= LONGEST_ROW:
        figure = _side_by_side(strips, lengths)
    else:
        figure = _wrapped(strips, lengths)
        caption += " Cells read like text, and a row's label is its first N."
    seen = {state for strip in strips.values() for state in strip.values()}
    seen |= {State.SUPPORTED, State.REFUSED, State.WRONG}
    legend = {_LOOKS[state][0]: swatch(_LOOKS[state][1]) for state in sorted(seen)}
    return finish(figure, f"Map of lengths: {family.name}", caption, legend)


def _runs(lengths: Sequence[int]) -> str:
    """Such as 3, 5..8."""
    groups = itertools.groupby(enumerate(sorted(lengths)), lambda pair: pair[1] - pair[0])
    runs = [[length for _, length in group] for _, group in groups]
    words = [str(run[0]) if len(run) == 1 else f"{run[0]}..{run[-1]}" for run in runs]
    more = sum(map(len, runs[MOST_RUNS_LISTED:]))
    return ", ".join(words[:MOST_RUNS_LISTED]) + (f" and {more} more" if more else "")


def size_table(sweeps: Sequence[Family]) -> Table:
    rows: list[list[str | int]] = []
    for family in sweeps:
        for (name, precision), strip in _strips(family).items():
            states = list(strip.values())
            counts = [states.count(s) for s in (State.SUPPORTED, State.REFUSED, State.DECLINED)]
            failing = [length for length, state in strip.items() if state > State.SUPPORTED]
            rows.append([family.name, name, precision, *counts, len(failing), _runs(failing)])
    header = ["Cases", "Variant", "Precision", "Supported", "Refused", "Declined", "Failing"]
    caption = "How many N had each outcome."
    if len(sweeps) > MOST_DRAWN:
        caption += f" Only the first {MOST_DRAWN} of these {len(sweeps)} sweeps have figures."
    return Table("Lengths", caption, [*header, "Failing N"], rows)
