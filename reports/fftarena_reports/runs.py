"""From the folders that a user names to runs, each with its shards merged."""

import itertools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fftarena_reports.fields import InputError, clean
from fftarena_reports.machine import Machine
from fftarena_reports.parts import RESULTS, Part, read_part
from fftarena_reports.records import Key, Record
from fftarena_reports.shards import group_into_runs, missing_shards, name_parts


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    started: str
    commit: str
    records: list[Record]
    #: One for each kind of hardware, under the names of the shards that ran on it, if any.
    machines: dict[str, Machine]
    warnings: list[str]
    #: Such as 'shard 2/4', if that is all that the report is about.
    own_shard: str

    def differs_in_hardware(self, other: "Run") -> bool:
        pairs = itertools.product(self.machines.values(), other.machines.values())
        return other is not self and any(ours.differs_from(theirs) for ours, theirs in pairs)


def folder_of(path: Path) -> Path:
    return path.parent if path.name == RESULTS else path


def _find(folders: Sequence[Path]) -> list[list[Part]]:
    """The parts of each run. Shards found in one folder never join those from elsewhere."""
    batches: dict[Path | None, dict[Path, Path]] = {}
    for folder in folders:
        if (folder / RESULTS).is_file():
            batches.setdefault(None, {})[folder.resolve()] = folder
        elif found := sorted(f.parent for f in folder.glob(f"*/{RESULTS}") if f.is_file()):
            batches[folder] = {child.resolve(): child for child in found}
        else:
            raise InputError(f"'{folder}' holds no {RESULTS}")
    runs: list[list[Part]] = []
    seen: set[Path] = set()
    # A folder that is both found and listed stays with those that it was found among.
    for _, batch in sorted(batches.items(), key=lambda item: item[0] is None):
        runs += group_into_runs(read_part(path) for full, path in batch.items() if full not in seen)
        seen.update(batch)
    return runs


def _names(runs: Sequence[Sequence[Part]]) -> list[str]:
    """A run's folder, or the one that holds its shards and no other run, from where they differ."""
    places = [[part.folder.resolve() for part in parts] for parts in runs]
    wanted = [
        Path(os.path.commonpath([f.parent for f in folders])) if parts[0].shard else folders[0]
        for parts, folders in zip(runs, places, strict=True)
    ]
    takers = Counter(home for folders in places for home in {folders[0], *folders[0].parents})
    homes = [
        home if takers[home] == 1 else folders[0]
        for home, folders in zip(wanted, places, strict=True)
    ]
    base = os.path.commonpath([home.parent for home in homes])
    return [clean(str(home.relative_to(base))) for home in homes]


def _records(parts: Sequence[Part]) -> list[Record]:
    """Cases are dealt to shards in turn, so they are taken back in turn."""
    first_seen: dict[Key, Path] = {}
    for part in parts:
        for record in part.records:
            if earlier := first_seen.get(record.key):
                place = "already" if earlier == part.folder else f"in {earlier / RESULTS} too"
                what = f"{record.variant} on {record.suite} {record.case} {record.precision}"
                raise InputError(f"{part.folder / RESULTS}: {what[:200]} has a record {place}")
            first_seen[record.key] = part.folder
    turns = [
        (turn, list(records))
        for part in parts
        for turn, (_, records) in enumerate(itertools.groupby(part.records, lambda r: r.key[:2]))
    ]
    return [record for _, records in sorted(turns, key=lambda t: t[0]) for record in records]


def _machines(parts: Sequence[Part]) -> dict[str, Machine]:
    kinds: list[list[Part]] = []
    # A shard with no cases has measured no ceilings, so it does not speak for the others.
    for part in sorted(parts, key=lambda part: not part.records):
        same = (k for k in kinds if not part.machine.differs_from(k[0].machine))
        if kind := next(same, None):
            kind.append(part)
        else:
            kinds.append([part])
    return {name_parts(kind): kind[0].machine for kind in kinds}


def _warnings(parts: Sequence[Part]) -> Iterator[str]:
    yield from dict.fromkeys(text for part in parts for text in part.warnings if text)
    for part in parts:
        shard = name_parts([part])
        if part.torn_line:
            yield f"line {part.torn_line}{shard and ' of '}{shard} was cut short, and is left out"
        if (count := len(part.records)) < part.expected_records:
            yield f"{shard or 'the run'} is unfinished: {count} of {part.expected_records} records"


def _pair_builds(records: Sequence[Record]) -> None:
    """Makes one entrant of the two builds in each race."""
    names: dict[Key, str] = {}
    for record in records:
        if record.race:
            name = record.race.against.removesuffix("@base")
            names[record.key] = names[(*record.key[:3], record.race.against)] = name
    for record in records if names else ():
        record.entrant = names.get(record.key, record.entrant)


def _merged(name: str, parts: Sequence[Part], own_report: bool) -> Run:
    records, machines, warnings = _records(parts), _machines(parts), list(_warnings(parts))
    for record in records:
        record.run = name
    _pair_builds(records)
    if not own_report and (missing := missing_shards(parts)):
        warnings.insert(0, missing)
    if len(machines) > 1:
        warnings.append("its shards ran on different hardware, so their times do not compare")
    started = min((part.started for part in parts if part.started), default="")
    own_shard = name_parts(parts) if own_report else ""
    return Run(name, started, parts[0].commit, records, machines, warnings, own_shard)


def load_runs(folders: Sequence[Path], out: Path) -> list[Run]:
    """In the order in which they started, for a report that goes into `out`."""
    found = _find(folders)
    own_report = [part.folder.resolve() for parts in found for part in parts] == [out.resolve()]
    if (out / RESULTS).exists() and not own_report:
        raise InputError(f"'{out}' holds a run with a report of its own; give --out another folder")
    runs = [
        _merged(name, parts, own_report) for name, parts in zip(_names(found), found, strict=True)
    ]
    runs.sort(key=lambda run: run.started)
    latest = {record.key: record for run in runs for record in run.records}
    for record in (record for run in runs for record in run.records):
        record.superseded = latest[record.key] is not record
    return runs
