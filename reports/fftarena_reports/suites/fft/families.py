"""Cases that differ in one length, whether a range or a list gave them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fftarena_reports.records import FAILURES, Record

FEWEST_LENGTHS = 6
MOST_DRAWN = 12

_CASE = re.compile(
    r"([a-z]+)([1-9][0-9]{0,17}(?:x[1-9][0-9]{0,17}){0,7})(\*[0-9]{1,18})?((?:[*vx:,].*)?)"
)


@dataclass(frozen=True)
class Family:
    #: A case with N for the length, such as ocfNxN.
    name: str
    members: list[tuple[int, Record]]

    @property
    def lengths(self) -> list[int]:
        return sorted({length for length, _ in self.members})

    @property
    def has_failure(self) -> bool:
        return any(record.status in FAILURES for _, record in self.members)


def _names(case: str) -> Iterator[tuple[str, int]]:
    """Each way to put N for a length: for all axes that have it, or for one. The batch is kept, or
    else told by the points that it fills."""
    if not (match := _CASE.fullmatch(case)):
        return
    flags, shape, batch, rest = match.groups("")
    axes = shape.split("x")
    points = math.prod(map(int, axes)) * int(batch[1:] or 1)
    filled = f"{rest}, batched to 2^{(points - 1).bit_length()} points"
    for axis, length in enumerate(axes):
        together = ["N" if other == length else other for other in axes]
        alone = [*axes[:axis], "N", *axes[axis + 1 :]]
        for sizes in (together, alone):
            for ending in (batch + rest, filled):
                yield flags + "x".join(sizes) + ending, int(length)


def families(records: Sequence[Record]) -> list[Family]:
    """None is mostly another again. Those with a failure come first, and then the longest."""
    names = {case: dict(_names(case)) for case in {record.case for record in records}}
    groups: dict[str, list[tuple[int, Record]]] = {}
    for record in records:
        for name, length in names[record.case].items():
            groups.setdefault(name, []).append((length, record))
    chosen: list[Family] = []
    shown: set[str] = set()
    for family in sorted(map(Family, groups, groups.values()), key=lambda f: -len(f.lengths)):
        new = {length for length, record in family.members if record.case not in shown}
        one_each = len({record.case for _, record in family.members}) == len(family.lengths)
        if len(new) >= FEWEST_LENGTHS and one_each:
            chosen.append(family)
            shown.update(record.case for _, record in family.members)
    return sorted(chosen, key=lambda family: not family.has_failure)
