"""One line of results.jsonl."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fftarena_reports.fields import LARGEST, DamageError, Fields, clean
from fftarena_reports.formats import counted
from fftarena_reports.noise import Time, doubt, usual_uncertainty
from fftarena_reports.race import Race, parse_race

SCHEMA = 1
FAILURES = ("wrong", "failed", "crashed", "timeout")
STATUSES = ("ok", *FAILURES, "unsupported")
PRECISIONS = ("f32", "f64", "exact", "f16", "bf16")
#: The times that every timed record has. The other keys of `seconds` are a variant's phases.
SPANS = ("plan", "first", "execute", "end_to_end")
#: Far beyond anything real, and near enough that products and quotients of them stay finite.
SHORTEST_TIME, LONGEST_TIME, LARGEST_COUNT = 1e-15, 1e15, 1e30

#: No report uses the samples, and converting them would be most of the cost of the JSON.
_SAMPLES = re.compile(rb'"samples": ?\[[^]["]*\]')

#: Suite, case, precision and variant.
Key = tuple[str, str, str, str]


class Observation(NamedTuple):
    outcome: str
    reason: str
    is_flaw: bool


@dataclass(slots=True)
class Record:
    suite: str
    case: str
    precision: str
    variant: str
    role: str
    status: str
    reason: str
    #: The numeric fields of the objects of these names. Whatever ranks or draws times reads
    #: `seconds`, so that is empty if they have no rank.
    error: dict[str, float]
    seconds: dict[str, float]
    memory: dict[str, float]
    metrics: dict[str, float]
    problem: dict[str, float]
    #: Why its times are unreliable; empty if they are not.
    unreliable: str
    #: Why its times have no rank, and those times. An adapted record is no rival either.
    no_rank: str
    unranked_seconds: dict[str, float]
    #: Of execute, as in `Time`. It is the usual one for its clock if the record has none.
    uncertainty: float
    #: Why end_to_end alone is unreliable; empty if it is not.
    unreliable_end_to_end: str
    race: Race | None
    #: How many were checked.
    executions: int | None
    #: None unless its case had another count than the run's.
    threads: int | None
    method: str
    #: Where execute starts: "host" or "device".
    data: str
    floor_seconds: float | None
    destroys_input: bool
    plan_cached: bool
    #: The claim, and the status that the library alone would have; None unless it was audited.
    size_check: tuple[str, str] | None
    observations: dict[str, Observation]
    #: Files for a suite's figures, relative to the folder.
    artifacts: dict[str, str]
    folder: Path
    attempts: list[tuple[str, str]]
    #: The variant that damaged its first attempt, if it passed in the end.
    culprit: str
    #: The file of each input, relative to the folder.
    failing_input: dict[str, str]
    repeat: list[str]
    #: The variant, with the run's name where several runs have measured the same thing.
    label: str
    #: The variant, but one name for both builds in a race, which only the race compares.
    entrant: str
    #: The case, as briefly as its suite can put it, and in plain words if that is a notation.
    short_case: str
    case_gloss: str = ""
    run: str = ""
    #: As in `Machine`.
    hardware: dict[str, str] = field(default_factory=dict)
    #: Whether a later run has a record with its key.
    superseded: bool = False

    @property
    def key(self) -> Key:
        return self.suite, self.case, self.precision, self.variant

    @property
    def family(self) -> str:
        """The entrant without its settings."""
        name, _, rest = self.entrant.partition("[")
        return name + rest.rpartition("]")[2] if name else self.entrant

    @property
    def is_timed(self) -> bool:
        """Reliably or not."""
        return bool(self.seconds or self.unreliable)

    @property
    def problem_name(self) -> str:
        if self.precision == "exact":
            return self.short_case
        return f"{self.short_case}{',' * (' ' in self.short_case)} {self.precision}"

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.problem_name, self.own_threads)))

    @property
    def own_threads(self) -> str:
        return counted(self.threads, "thread") if self.threads else ""

    @property
    def cause(self) -> str:
        """Of its failure, or of the first attempt's if it passed in the end."""
        return self.reason or (self.attempts[0][1] if self.attempts else "")

    @property
    def blame(self) -> str:
        if not self.culprit:
            return ""
        return f"It passed alone: {self.culprit} damaged it in the worker that they shared."

    @property
    def evidence(self) -> list[str]:
        """Sentences that go with the command that repeats a failure."""
        sentences = [self.blame] if self.blame else []
        if self.executions:
            sentences.append(f"The check covered {counted(self.executions, 'execution')}.")
        if self.failing_input:
            files = ", ".join(f"{name} in {file}" for name, file in self.failing_input.items())
            folder = clean(self.folder.resolve().name)
            sentences.append(f"The failing input is saved in the folder {folder}: {files}.")
        return sentences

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

    def on_host_clock(self, seconds: float) -> Time:
        """Another of its times than execute's. They state no uncertainty of their own."""
        return Time(seconds, max(self.uncertainty, usual_uncertainty(seconds, "host")))

    def differs_in_hardware(self, other: "Record") -> bool:
        return is_other_hardware(self.hardware, other.hardware)

    def has_counts(self, *names: str) -> bool:
        """Whether these facts of the problem are there, and can go on a logarithmic axis."""
        return all(1 <= self.problem.get(name, 0) <= LARGEST_COUNT for name in names)

    def artifact(self, name: str) -> Path | None:
        """None unless it is a file within the run's folder."""
        try:
            file = (self.folder / self.artifacts[name]).resolve(strict=True)
        # Before Python 3.13, a loop of links raises RuntimeError.
        except (KeyError, OSError, RuntimeError):
            return None
        return file if file.is_relative_to(self.folder.resolve()) and file.is_file() else None


def is_other_hardware(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    """A context lists the devices that its run asked for, so only those in both can tell."""
    return any(theirs.get(part, model) != model for part, model in ours.items())


def case_keys(case: str) -> dict[str, str]:
    """Of a case that is written KEY=VALUE,KEY=VALUE."""
    return {name: value for name, _, value in (part.partition("=") for part in case.split(","))}


def _seconds(fields: Fields) -> dict[str, float]:
    times = fields.child("seconds")
    seconds = times.numbers(-LONGEST_TIME, LONGEST_TIME)
    if times and not all(seconds.get(span, 0) >= SHORTEST_TIME for span in SPANS):
        raise fields.fault("seconds", f"lacks a positive time for one of {', '.join(SPANS)}")
    # A phase comes from a variant's own clocks, whose differences may fall below zero.
    return {name: max(value, 0.0) for name, value in seconds.items()}


def _uncertainty(fields: Fields, execute: float) -> float:
    stated = fields.number("uncertainty", 0, LARGEST_COUNT)
    return usual_uncertainty(execute, fields.text("data", "")) if stated is None else stated


def _role(fields: Fields) -> str:
    # Results of 0.1.0 call blst a peer, but it is our pipeline on that library's arithmetic.
    if (fields.text("suite"), fields.text("variant").partition("[")[0]) == ("fk20", "blst"):
        return "baseline"
    return fields.text("role", "")


def _observation(seen: Fields) -> Observation:
    return Observation(seen.text("outcome"), seen.text("reason", ""), seen.flag("flaw"))


def parse_record(line: bytes, folder: Path) -> Record:
    fields = Fields.parse(_SAMPLES.sub(b'"samples":[]', line, count=1))
    if (schema := fields.integer("schema")) != SCHEMA:
        raise DamageError(f"it has schema {schema}, and this version reads schema {SCHEMA}")
    status = fields.choice("status", STATUSES)
    case, variant = fields.text("case"), fields.text("variant")
    error, audit = fields.child("error"), fields.child("size_check")
    probes = fields.child("observations").objects()
    seconds = _seconds(fields) if status == "ok" else {}
    is_adapted = bool(seconds) and fields.flag("adapted")
    unreliable = doubt(fields) if seconds and not is_adapted else ""
    no_rank = "adapted: it includes the adapter's copies" if is_adapted else unreliable
    return Record(
        suite=fields.text("suite"),
        case=case,
        precision=fields.choice("precision", PRECISIONS),
        variant=variant,
        role=_role(fields),
        status=status,
        reason=fields.text("reason", ""),
        error=error.numbers(),
        seconds={} if no_rank else seconds,
        memory=fields.child("memory").numbers(0, LARGEST_COUNT),
        metrics=fields.child("metrics").numbers(-LARGEST),
        problem=fields.child("problem").numbers(-LARGEST),
        unreliable=unreliable,
        no_rank=no_rank,
        unranked_seconds=seconds if no_rank else {},
        uncertainty=_uncertainty(fields, seconds["execute"]) if seconds else 0,
        unreliable_end_to_end=fields.text("unreliable_end_to_end", ""),
        race=parse_race(fields.child("race")) if status == "ok" and "race" in fields else None,
        executions=fields.integer("executions") if "executions" in fields else None,
        threads=fields.integer("threads", 1) if "threads" in fields else None,
        method=error.text("method", ""),
        data=fields.text("data", ""),
        floor_seconds=fields.number("floor_seconds", 0, LONGEST_TIME) or None,
        destroys_input=fields.flag("destroys_input"),
        plan_cached=fields.flag("plan_cached"),
        size_check=(audit.text("claim"), audit.text("library")) if audit else None,
        observations={name: _observation(seen) for name, seen in probes.items()},
        artifacts=fields.child("artifacts").texts(),
        folder=folder,
        attempts=[(a.text("status"), a.text("reason", "")) for a in fields.children("attempts")],
        culprit=fields.text("culprit", "") if status == "ok" else "",
        failing_input=fields.child("failing_input").texts(),
        repeat=fields.words("repeat"),
        label=variant,
        entrant=variant,
        short_case=case,
    )
