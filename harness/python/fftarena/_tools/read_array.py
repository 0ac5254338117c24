"""Converts one array of a file to .npy. The arguments are FILE, NAME or "", and the most bytes."""

import difflib
import importlib
import signal
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from fftarena._tools import RefusalError
from fftarena._tools.array_formats import Entry, format_of

#: A library may loop for ever on a damaged file. Each step gets this time, and more for its bytes.
STEP_SECONDS = 10
SLOWEST_BYTES_A_SECOND = 5e6
MAX_LISTED = 40


def allow_time_for(size: int) -> None:
    signal.alarm(STEP_SECONDS + int(size / SLOWEST_BYTES_A_SECOND))


def listing(entries: list[Entry]) -> str:
    shown = [f"{entry.name} {tuple(map(int, entry.shape))}" for entry in entries[:MAX_LISTED]]
    more = len(entries) - len(shown)
    return ", ".join(shown) + f", and {more} more" * (more > 0)


def choose(entries: Iterator[Entry], file: Path, wanted: str) -> Entry:
    others = []
    for entry in entries:
        if wanted and entry.name in (wanted, wanted.lstrip("/")):
            return entry
        others.append(entry)
    if len(others) == 1 and not wanted:
        return others[0]
    if not others:
        raise RefusalError("it holds no numeric array" + f" named '{wanted}'" * bool(wanted))
    if not others[0].name:
        raise RefusalError(f"it holds one array, with no name; leave out ':{wanted}'")
    if not wanted:
        raise RefusalError(
            f"it holds {len(others)} arrays: {listing(others)}. Name one, as in "
            f"{file}:{others[0].name}"
        )
    close = difflib.get_close_matches(wanted, [entry.name for entry in others], 1)
    hint = f" (did you mean '{close[0]}'?)" if close else ""
    raise RefusalError(f"it has no numeric array '{wanted}'{hint}; it has {listing(others)}")


def run(output: BinaryIO, arguments: list[str]) -> None:
    file, wanted, max_bytes = Path(arguments[0]), arguments[1], int(arguments[2])
    kind, modules, entries = format_of(file)
    for module in modules:
        importlib.import_module(module)
    # SciPy only warns of a variable that it cannot read.
    warnings.simplefilter("error", UserWarning)
    try:
        allow_time_for(file.stat().st_size)
        entry = choose(entries(file, wanted), file, wanted)
        if entry.bytes > max_bytes:
            raise RefusalError(
                f"its array of shape {entry.shape} is too large: it has {entry.bytes >> 20} MiB, "
                f"and the limit is {max_bytes >> 20} MiB, a quarter of this machine's memory"
            )
        allow_time_for(entry.bytes + file.stat().st_size)
        array = entry.read()
    except RefusalError:
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise RefusalError(f"it is damaged, or cannot be read as {kind} ({cause})") from error
    signal.alarm(0)
    np.save(output, array, allow_pickle=False)
