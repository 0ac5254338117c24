"""The lattice itself."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from fftarena_reports.exhibits import Chart
from fftarena_reports.formats import shortened
from fftarena_reports.plotting import finish, new_figure
from fftarena_reports.records import Record
from fftarena_reports.suites.lattice.arrays import artifact
from fftarena_reports.suites.lattice.cases import family

_MOST_LATTICES = 4
#: For each slice's normal, the axes that run across and upwards.
_PLANES = {"z": ("x", "y"), "y": ("x", "z"), "x": ("y", "z")}
_SOLID = LinearSegmentedColormap.from_list("solid", ["#04141f", "#0072b2", "#e3f2fb"])


def _chart(record: Record) -> Chart | None:
    view = artifact(record, "view", 2)
    slices = [v for axis in _PLANES if (v := artifact(record, f"slice_{axis}", 2)) is not None]
    if view is None or len(slices) < len(_PLANES):
        return None
    figure, (first, *rest) = new_figure(2.7, 4)
    first.imshow(np.ma.masked_less(view, 1), _SOLID, vmin=0, vmax=255, interpolation="none")
    first.set_title("the solid, z upwards")
    first.set_axis_off()
    for axes, values, (normal, (across, up)) in zip(rest, slices, _PLANES.items(), strict=True):
        image = axes.imshow(
            np.divide(values, 255), "cividis", vmin=0, vmax=1, origin="lower", interpolation="none"
        )
        axes.set(title=f"the middle of {normal}", xlabel=across, ylabel=up, xticks=[], yticks=[])
    figure.colorbar(image, ax=rest, label="v", shrink=0.75)
    caption = (
        f"The reference's answer: the solid where v is within {record.problem.get('band', 0.1):g}"
        " of the iso value, cut open by the grid's faces, and v on three planes."
    )
    return finish(figure, f"The lattice of {shortened(record.short_case, 80)}", caption, {})


def lattice_charts(records: Sequence[Record]) -> Iterator[Chart]:
    """The largest grid of each of a few families."""
    drawn: set[str] = set()
    for record in sorted(records, key=lambda record: -record.problem["nodes"]):
        if (
            len(drawn) < _MOST_LATTICES
            and family(record) not in drawn
            and (chart := _chart(record))
        ):
            drawn.add(family(record))
            yield chart
