"""Who wins each case."""

from collections.abc import Iterable
from dataclasses import dataclass

from fftarena_reports.results import FAILURES, Record


@dataclass(frozen=True)
class Win:
    label: str
    seconds: float
    runner_up: str | None
    #: The runner-up's time over the winner's.
    lead: float | None


@dataclass(frozen=True)
class Standing:
    """The records of one problem: the timed ones first, fastest first."""

    records: list[Record]

    @property
    def right(self) -> int:
        return sum(record.status == "ok" for record in self.records)

    @property
    def failing(self) -> int:
        return sum(record.status in FAILURES for record in self.records)

    def win(self, span: str) -> Win | None:
        ranked = sorted((r.seconds[span], r.label) for r in self.records if r.seconds)
        if not ranked:
            return None
        seconds, label = ranked[0]
        if len(ranked) == 1:
            return Win(label, seconds, None, None)
        return Win(label, seconds, ranked[1][1], ranked[1][0] / seconds)


def standings(records: Iterable[Record]) -> list[Standing]:
    """In the order in which the problems ran."""
    problems: dict[tuple[str, ...], list[Record]] = {}
    for record in records:
        problems.setdefault(record.key[:3], []).append(record)
    return [
        Standing(sorted(group, key=lambda r: r.seconds.get("execute", float("inf"))))
        for group in problems.values()
    ]
