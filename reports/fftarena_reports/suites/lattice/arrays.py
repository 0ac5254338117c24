"""The arrays that a run keeps for the figures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fftarena_reports.records import Record


def artifact(record: Record, name: str, rank: int) -> NDArray[Any] | None:
    """None if the file has not come along with the records, or is not such an array."""
    if (file := record.artifact(name)) is None:
        return None
    try:
        array = np.lib.format.open_memmap(file, "r")
    # NumPy reads the header as Python source, so a damaged one can raise almost anything.
    except Exception:
        return None
    return array if array.ndim == rank and array.size > 0 and array.dtype.kind in "uf" else None
