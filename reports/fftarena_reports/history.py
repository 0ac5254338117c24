"""Runs that measured the same things: what they share, and how it changed from one to the next."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fftarena_reports.records import Key, Record
from fftarena_reports.runs import Run

#: While no more runs than this have the same record, each of them gets the full detail.
MOST_IN_DETAIL = 3

#: A positive number, if the record has one.
Measure = Callable[[Record], float | None]


def execute_time(record: Record) -> float | None:
    return record.seconds.get("execute")


def l2_error(record: Record) -> float | None:
    return record.error.get("l2") or None


@dataclass(frozen=True)
class History:
    """Of one suite."""

    suite: str
    #: Those that share a record with another, in the order in which they started.
    runs: list[Run]
    #: Each key's records, by the place of their run in `runs`, in that order.
    rows: dict[Key, dict[int, Record]]

    @property
    def is_long(self) -> bool:
        return max(map(len, self.rows.values())) > MOST_IN_DETAIL

    @property
    def superseded(self) -> list[Run]:
        """Those that share a record with a later one."""
        places = {place for row in self.rows.values() for place in list(row)[:-1]}
        return [self.runs[place] for place in sorted(places)]

    @property
    def on_other_hardware(self) -> list[Run]:
        """Than the first."""
        return [run for run in self.runs if run.differs_in_hardware(self.runs[0])]

    def trend(self, measure: Measure) -> dict[str, dict[int, float]]:
        """For each variant and run, the geometric mean of the measure over that in the variant's
        first run that has it, among the records that both have."""
        logarithms: dict[str, list[dict[int, float]]] = {}
        for (*_, variant), row in self.rows.items():
            if logs := {i: math.log(value) for i, r in row.items() if (value := measure(r))}:
                logarithms.setdefault(variant, []).append(logs)
        trends = {}
        for variant, rows in logarithms.items():
            first = min(min(logs) for logs in rows)
            changes: dict[int, list[float]] = {}
            for logs in (logs for logs in rows if first in logs):
                for place, log in logs.items():
                    changes.setdefault(place, []).append(log - logs[first])
            # A wrong answer's error can be so large that the quotient is no float.
            trends[variant] = {
                place: math.exp(min(statistics.fmean(changes[place]), 700))
                for place in sorted(changes)
            }
        return trends


def histories(runs: Sequence[Run]) -> list[History]:
    """One for each suite in which two runs share a record."""
    suites: dict[str, dict[Key, dict[Run, Record]]] = {}
    for run in runs if len(runs) > 1 else ():
        for record in run.records:
            suites.setdefault(record.suite, {}).setdefault(record.key, {})[run] = record
    found = []
    for suite, rows in suites.items():
        if sharing := {run for row in rows.values() if len(row) > 1 for run in row}:
            places = {run: i for i, run in enumerate(filter(sharing.__contains__, runs))}
            placed = {
                key: {places[run]: record for run, record in row.items()}
                for key, row in rows.items()
                if row.keys() <= sharing
            }
            found.append(History(suite, list(places), placed))
    return found
