"""File formats that the program leaves to Python's libraries.

Each tool is a module here with a function `run(output, arguments)`. harness/core/python_tool.cpp is
the other side.
"""

import importlib
import os
import signal
import sys

#: By module, the package that has it.
PACKAGES = {"skimage": "scikit-image"}


class RefusalError(Exception):
    """Its text is for the user, and says what is wrong with the input."""


def cause_of(error: Exception) -> str:
    if isinstance(error, RefusalError):
        return str(error)
    if isinstance(error, ImportError):
        module = (error.name or "").partition(".")[0]
        return (
            f"this needs the Python package {PACKAGES.get(module, module)}, which {sys.executable} "
            f"cannot import ({error}). Install it, or set FFTARENA_PYTHON to a Python that has it"
        )
    return f"{type(error).__name__}: {error}"


def run_tool(name: str, arguments: list[str]) -> int:
    """If the tool raises, the cause takes the place of its output."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A tool may set an alarm, which ends the process even within a library's own loop.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    with os.fdopen(3, "wb") as output:
        try:
            importlib.import_module(f"fftarena._tools.{name}").run(output, arguments)
        except Exception as error:
            output.seek(0)
            output.truncate()
            output.write(cause_of(error).encode(errors="replace"))
            return 2
    return 0
