"""Reads a run's results.jsonl and context.json."""

import json
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SCHEMA = 1
FAILURES = ("wrong", "failed", "crashed", "timeout")
STATUSES = ("ok", *FAILURES, "unsupported")
#: The times that every timed record has. The other keys of `seconds` are a variant's phases.
SPANS = ("plan", "first", "execute", "end_to_end")


class InputError(Exception):
    """A file that cannot be used. The message names the place and the cause."""


@dataclass
class Record:
    suite: str
    case: str
    precision: str
    variant: str
    role: str
    status: str
    reason: str
    #: The numeric fields of the objects of these names.
    error: dict[str, float]
    seconds: dict[str, float]
    memory: dict[str, float]
    metrics: dict[str, float]
    problem: dict[str, float]
    method: str
    #: Where execute starts: "host" or "device".
    data: str
    floor_seconds: float | None
    destroys_input: bool
    plan_cached: bool
    #: The claim, and the status that the library alone would have; None unless it was audited.
    size_check: tuple[str, str] | None
    #: The outcome of each probe.
    observations: dict[str, str]
    #: Files for a suite's figures. Those outside the run's folder are left out.
    artifacts: dict[str, Path]
    attempts: list[tuple[str, str]]
    repeat: list[str]
    run: str
    #: The variant, with the run's name where several runs have measured the same thing.
    label: str
    #: The case, as briefly as its suite can put it.
    short_case: str

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.suite, self.case, self.precision, self.variant

    @property
    def title(self) -> str:
        return f"{self.short_case} {self.precision}"

    @property
    def missed(self) -> bool:
        """Whether the error is above one that the problem asks for, whatever its limit is."""
        return self.error.get("l2", 0) > self.problem.get("requested_error", math.inf)

    @property
    def phases(self) -> dict[str, float]:
        return {name: value for name, value in self.seconds.items() if name not in SPANS}

    @property
    def floor_share(self) -> float | None:
        if not self.floor_seconds or not self.seconds:
            return None
        return self.floor_seconds / self.seconds["execute"]


@dataclass
class Run:
    name: str
    folder: Path
    context: dict[str, Any]
    records: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def case_keys(case: str) -> dict[str, str]:
    """Of a case that is written KEY=VALUE,KEY=VALUE."""
    return {name: value for name, _, value in (part.partition("=") for part in case.split(","))}


def _field(raw: dict[str, Any], name: str, kind: type | tuple[type, ...], default: Any) -> Any:
    value = raw.get(name)
    if value is None and default is not None:
        return default
    if not isinstance(value, kind):
        raise ValueError(f"its '{name}' is missing or of the wrong type")
    return value


def _numbers(raw: dict[str, Any], name: str) -> dict[str, float]:
    return {
        key: value
        for key, value in _field(raw, name, dict, {}).items()
        if isinstance(value, int | float) and math.isfinite(value)
    }


def _artifacts(raw: dict[str, Any], folder: Path) -> dict[str, Path]:
    names = _field(raw, "artifacts", dict, {})
    files = {key: (folder / name).resolve() for key, name in names.items() if isinstance(name, str)}
    return {key: file for key, file in files.items() if file.is_relative_to(folder.resolve())}


def _record(raw: object, run: Run) -> Record:
    if not isinstance(raw, dict):
        raise ValueError("it is not a JSON object")
    if _field(raw, "schema", int, None) != SCHEMA:
        raise ValueError(f"it has schema {raw['schema']}, and this version reads schema {SCHEMA}")
    if raw.get("status") not in STATUSES:
        raise ValueError(f"its status is none of {', '.join(STATUSES)}")
    seconds = _numbers(raw, "seconds") if raw["status"] == "ok" else {}
    if seconds and not all(seconds.get(span, 0) > 0 for span in SPANS):
        raise ValueError(f"its 'seconds' lacks a positive time for one of {', '.join(SPANS)}")
    audit = _field(raw, "size_check", dict, {})
    return Record(
        suite=_field(raw, "suite", str, None),
        case=_field(raw, "case", str, None),
        precision=_field(raw, "precision", str, None),
        variant=_field(raw, "variant", str, None),
        role=_field(raw, "role", str, ""),
        status=raw["status"],
        reason=_field(raw, "reason", str, ""),
        error=_numbers(raw, "error"),
        seconds=seconds,
        memory=_numbers(raw, "memory"),
        metrics=_numbers(raw, "metrics"),
        problem=_numbers(raw, "problem"),
        method=_field(_field(raw, "error", dict, {}), "method", str, ""),
        data=_field(raw, "data", str, ""),
        floor_seconds=_field(raw, "floor_seconds", (int, float), 0) or None,
        destroys_input=_field(raw, "destroys_input", bool, False),
        plan_cached=_field(raw, "plan_cached", bool, False),
        size_check=(_field(audit, "claim", str, None), _field(audit, "library", str, None))
        if audit
        else None,
        observations={
            name: _field(seen, "outcome", str, None)
            for name, seen in _field(raw, "observations", dict, {}).items()
            if isinstance(seen, dict)
        },
        artifacts=_artifacts(raw, run.folder),
        attempts=[
            (_field(attempt, "status", str, None), _field(attempt, "reason", str, ""))
            for attempt in _field(raw, "attempts", list, [])
            if isinstance(attempt, dict)
        ],
        repeat=[str(word) for word in _field(raw, "repeat", list, [])],
        run=run.name,
        label=raw["variant"],
        short_case=raw["case"],
    )


def _context(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        context = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(context, dict):
        raise InputError(f"{path}: it is not a JSON object")
    return context


def load_run(folder: Path, name: str) -> Run:
    path = folder / "results.jsonl"
    if not path.is_file():
        raise InputError(f"'{folder}' holds no results.jsonl")
    run = Run(name, folder, _context(folder / "context.json"))
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    run.records.append(_record(json.loads(line), run))
            except ValueError as error:
                unreadable = isinstance(error, json.JSONDecodeError | UnicodeDecodeError)
                if line.endswith(b"\n") or not unreadable:
                    cause = "it is not JSON in UTF-8" if unreadable else error
                    raise InputError(f"{path}, line {number}: {cause}") from error
                run.warnings.append(f"line {number} was cut short, and is left out")
    if not run.records:
        raise InputError(f"{path} holds no records")
    expected = run.context.get("expected_records")
    if isinstance(expected, int) and expected > len(run.records):
        run.warnings.append(f"the run is unfinished: {len(run.records)} of {expected} records")
    return run


def load_runs(paths: Sequence[Path]) -> list[Run]:
    """Each path is a run's folder, or its results.jsonl."""
    given = (path.parent if path.name == "results.jsonl" else path for path in paths)
    folders = {folder.resolve(): folder for folder in given}
    parent = Path(os.path.commonpath([folder.parent for folder in folders]))
    runs = [load_run(folder, str(full.relative_to(parent))) for full, folder in folders.items()]

    records = [record for run in runs for record in run.records]
    counts = Counter(record.key for record in records)
    if len(runs) > 1 and max(counts.values()) > 1:
        for record in records:
            record.label = f"{record.variant} @ {record.run}"
    return runs
