"""What a record's case says."""

from collections.abc import Sequence

from fftarena_reports.records import Record, case_keys

_FACTS = {"rank", "points", "density", "tolerance", "requested_error"}
_USUAL = {"sign": "+1", "batch": "1", "order": "centred", "units": "radians"}


def right_of(records: Sequence[Record]) -> list[Record]:
    """Those that are right, and say enough of their problem."""
    described = (
        r for r in records if r.problem.keys() >= _FACTS and r.problem["rank"] in (1, 2, 3)
    )
    return [record for record in described if record.status == "ok" and "l2" in record.error]


def timed_of(records: Sequence[Record]) -> list[Record]:
    return [record for record in right_of(records) if "setpts" in record.seconds]


def _count(text: str) -> str:
    digits = text.rstrip("0")
    return f"{digits}e{len(text) - len(digits)}" if digits and text.endswith("000") else text


def short_case(case: str) -> str:
    """Such as 'type 1 128x128 1e7 1e-5 radial'. Different cases stay different."""
    parts = case_keys(case)
    if not parts.keys() >= {"type", "modes", "points", "tol", "dist"}:
        return case
    kind, modes, points = parts.pop("type"), parts.pop("modes"), _count(parts.pop("points"))
    if "targets" in parts:
        points += ">" + _count(parts.pop("targets"))
    words = [f"type {kind}" if kind.isdigit() else kind, modes, points]
    words += [parts.pop("tol"), parts.pop("dist")]
    return " ".join(words + [f"{k}={v}" for k, v in parts.items() if _USUAL.get(k) != v])


def with_points(record: Record) -> float:
    """The time for points that are used once."""
    return record.seconds["setpts"] + record.seconds["execute"]
