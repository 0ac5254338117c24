"""Each suite's own figures: a module of the suite's name, with a function `charts`."""

import importlib
import pkgutil
from collections.abc import Sequence

from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record


def suite_charts(suite: str, records: Sequence[Record], looks: Looks) -> list[Chart]:
    # The name comes from a file, so it is looked up and never just imported.
    if suite not in {module.name for module in pkgutil.iter_modules(__path__)}:
        return []
    return list(importlib.import_module(f"{__name__}.{suite}").charts(records, looks))
