"""Who wins each case."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fftarena_reports.formats import scientific
from fftarena_reports.records import FAILURES, Record


@dataclass(frozen=True)
class Win:
    label: str
    seconds: float
    runner_up: str | None
    #: The runner-up's time over the winner's.
    lead: float | None
    #: What the winner achieved, where the problem lets a variant trade accuracy for speed.
    accuracy: str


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
        ranked = sorted(
            (r for r in self.records if r.seconds), key=lambda r: (r.seconds[span], r.label)
        )
        if not ranked:
            return None
        best, seconds = ranked[0], ranked[0].seconds[span]
        accuracy = ""
        if "requested_error" in best.problem:
            accuracy = f" at {scientific(best.error.get('l2'))}{', missed' * best.missed}"
        if len(ranked) == 1:
            return Win(best.label, seconds, None, None, accuracy)
        return Win(
            best.label, seconds, ranked[1].label, ranked[1].seconds[span] / seconds, accuracy
        )


def standings(records: Iterable[Record]) -> list[Standing]:
    """In the order in which the problems ran."""
    problems: dict[tuple[str, ...], list[Record]] = {}
    for record in records:
        problems.setdefault(record.key[:3], []).append(record)
    return [
        Standing(sorted(group, key=lambda r: r.seconds.get("execute", float("inf"))))
        for group in problems.values()
    ]


def rivals(timed: Iterable[Record]) -> Iterator[tuple[Record, list[Record]]]:
    """Each record of ours that has peers executing in the same place, and those, fastest first.
    Peers from its own run are preferred, since another's may have had another machine."""
    for problem in standings(timed):
        for ours in problem.records:
            peers = [r for r in problem.records if r.role == "peer" and r.data == ours.data]
            if ours.role == "own" and peers:
                yield ours, [peer for peer in peers if peer.run == ours.run] or peers
