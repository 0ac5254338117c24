"""Reads one folder's results.jsonl and context.json, which are a run or a shard of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fftarena_reports.fields import DamageError, Fields, InputError, NotJsonError
from fftarena_reports.machine import Machine, describe
from fftarena_reports.records import Record, parse_record

RESULTS = "results.jsonl"
MOST_SHARDS = 65536
_LONGEST_LINE_MIB = 4
_LONGEST_CONTEXT_MIB = 16


@dataclass(frozen=True)
class Shard:
    index: int
    count: int
    #: What the shards of one run have in common: count, digest of the cases, seed and commit.
    identity: tuple[int, str, int | None, str]

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


@dataclass
class Part:
    folder: Path
    machine: Machine
    #: In UTC and ISO 8601, so that its order as text is that in time. Empty if unknown.
    started: str
    commit: str
    shard: Shard | None
    expected_records: int
    #: About the user's input, and about a timed run whose launcher bound it to one core.
    warnings: Sequence[str] = ()
    records: list[Record] = field(default_factory=list)
    #: The number of a last line that was cut short.
    torn_line: int | None = None


def _bounded(data: bytes, most_mib: int) -> bytes:
    if len(data) > most_mib << 20:
        raise DamageError(f"it is longer than {most_mib} MiB")
    return data


def _shard(context: Fields) -> Shard | None:
    if "shard" not in context:
        return None
    count = context.child("shard").integer("count", 1, MOST_SHARDS)
    index = context.child("shard").integer("index", 0, count - 1)
    seed = context.integer("seed") if "seed" in context else None
    identity = (count, context.text("cases_digest", ""), seed, context.text("commit", ""))
    return Shard(index, count, identity)


def _read_context(folder: Path) -> Part:
    path = folder / "context.json"
    try:
        context = Fields({})
        if path.is_file():
            with path.open("rb") as file:
                data = file.read((_LONGEST_CONTEXT_MIB << 20) + 1)
            context = Fields.parse(_bounded(data, _LONGEST_CONTEXT_MIB))
        return Part(
            folder,
            describe(context),
            context.text("started", ""),
            context.text("commit", ""),
            _shard(context),
            context.integer("expected_records") if "expected_records" in context else 0,
            [
                *context.words("warnings"),
                context.text("binding", "") if context.flag("timed") else "",
            ],
        )
    except DamageError as error:
        raise InputError(f"{path}: {error}") from error


def read_part(folder: Path) -> Part:
    part, path = _read_context(folder), folder / RESULTS
    with path.open("rb") as file:
        lines = iter(lambda: file.readline((_LONGEST_LINE_MIB << 20) + 1), b"")
        for number, line in enumerate(lines, start=1):
            try:
                if _bounded(line, _LONGEST_LINE_MIB).strip():
                    part.records.append(parse_record(line, folder))
            except DamageError as error:
                if line.endswith(b"\n") or not isinstance(error, NotJsonError):
                    raise InputError(f"{path}, line {number}: {error}") from error
                part.torn_line = number
    for record in part.records:
        record.hardware = part.machine.hardware
    # There may be more shards than cases.
    if not part.records and not part.shard:
        raise InputError(f"{path} holds no records")
    return part
