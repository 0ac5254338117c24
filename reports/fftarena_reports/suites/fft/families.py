"""Cases that differ in one length, whether a range or a list gave them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fftarena_reports.results import Record

FEWEST_LENGTHS = 6
MOST_FAMILIES = 6

# Any contiguous batch is left out of the name, since `fill` changes it with the length.
_CASE = re.compile(r"([a-z]+)([0-9]{1,18}(?:x[0-9]{1,18})*)(?:\*[0-9]+)?((?:[*v:,].*)?)")


@dataclass(frozen=True)
class Family:
    #: A case with N for the length, such as ocfNxN.
    name: str
    members: list[tuple[int, Record]]

    @property
    def lengths(self) -> list[int]:
        return sorted({length for length, _ in self.members})


def _names(case: str) -> Iterator[tuple[str, int]]:
    """Each way to put N for a length: for all axes that have it, or for one."""
    if not (match := _CASE.fullmatch(case)):
        return
    flags, shape, rest = match.groups()
    axes = shape.split("x")
    for axis, length in enumerate(axes):
        together = ["N" if other == length else other for other in axes]
        alone = [*axes[:axis], "N", *axes[axis + 1 :]]
        for sizes in (together, alone):
            yield flags + "x".join(sizes) + rest, int(length)


def families(records: Sequence[Record]) -> list[Family]:
    """Those with the most lengths, of which none is mostly another again."""
    groups: dict[str, list[tuple[int, Record]]] = {}
    for record in records:
        for name, length in dict(_names(record.case)).items():
            groups.setdefault(name, []).append((length, record))
    chosen: list[Family] = []
    shown: set[str] = set()
    for family in sorted(map(Family, groups, groups.values()), key=lambda f: -len(f.lengths)):
        new = {length for length, record in family.members if record.case not in shown}
        if len(new) >= FEWEST_LENGTHS and len(chosen) < MOST_FAMILIES:
            chosen.append(family)
            shown.update(record.case for _, record in family.members)
    return chosen
