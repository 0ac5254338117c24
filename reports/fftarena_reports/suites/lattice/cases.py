"""What a record's case and files say."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fftarena_reports.results import Record, case_keys

_USUAL = case_keys(
    "order=2,period=uniform,cell=strut,upsample=2,axis=z,spacing=1x1x1,iso=0.5,range=0:1,fill=ramp"
)


def short_case(case: str) -> str:
    """Such as '128x128x128 bend order=3'. Different cases stay different."""
    parts = case_keys(case)
    if not parts.keys() >= {"grid", "kind"}:
        return case
    usual = {**_USUAL, "q": "8" if parts["kind"] == "round" else "1"}
    words = [parts.pop("grid"), parts.pop("kind")]
    return " ".join(words + [f"{k}={v}" for k, v in parts.items() if usual.get(k) != v])


def family(record: Record) -> str:
    """What cases that differ by their grid alone have in common."""
    return record.short_case.partition(" ")[2]


def artifact(record: Record, name: str, rank: int) -> NDArray[Any] | None:
    """None if the file has not come along with the records, or is not such an array."""
    try:
        array = np.lib.format.open_memmap(record.artifacts[name], "r")
    except (KeyError, OSError, ValueError):
        return None
    return array if array.ndim == rank and array.size > 0 and array.dtype.kind in "uf" else None
