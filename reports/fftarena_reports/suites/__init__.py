"""Each suite's own figures: a module of the suite's name, with a function `exhibits`."""

import importlib
import pkgutil
from collections.abc import Sequence

from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record
from fftarena_reports.tables import Table


def suite_exhibits(suite: str, records: Sequence[Record], looks: Looks) -> list[Chart | Table]:
    # The name comes from a file, so it is looked up and never just imported.
    if suite not in {module.name for module in pkgutil.iter_modules(__path__)}:
        return []
    return list(importlib.import_module(f"{__name__}.{suite}").exhibits(records, looks))
