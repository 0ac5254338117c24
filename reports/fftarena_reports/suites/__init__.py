"""Each suite's own figures: a module of the suite's name, with a function `exhibits`, and perhaps
`short_case` for labels."""

import importlib
import pkgutil
from collections.abc import Sequence
from types import ModuleType

from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import Record
from fftarena_reports.tables import Table


def _module(suite: str) -> ModuleType | None:
    # The name comes from a file, so it is looked up and never just imported.
    if suite not in {module.name for module in pkgutil.iter_modules(__path__)}:
        return None
    return importlib.import_module(f"{__name__}.{suite}")


def shorten_cases(suite: str, records: Sequence[Record]) -> None:
    if short_case := getattr(_module(suite), "short_case", None):
        for record in records:
            record.short_case = short_case(record.case)


def suite_exhibits(suite: str, records: Sequence[Record], looks: Looks) -> list[Chart | Table]:
    module = _module(suite)
    return list(module.exhibits(records, looks)) if module else []
