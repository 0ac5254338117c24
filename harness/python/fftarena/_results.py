"""A run's results, as Python sees them."""

import html
import json
import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]

KEY = ("suite", "case", "precision", "variant")
#: A display of more records shows the failures first, and stops there.
MAX_ROWS = 100


def is_failure(record: Record) -> bool:
    return record["status"] not in ("ok", "unsupported")


def describe(record: Record) -> str:
    return f"{' '.join(record[name] for name in KEY)}: {record['status']}: {record['reason']}"


def cells(record: Record) -> list[str]:
    error = (record.get("error") or {}).get("l2")
    seconds = record.get("seconds", {}).get("execute")
    cause = "adapted" if record.get("adapted") else record.get("unreliable")
    doubt = f"not ranked: {cause}" if cause and seconds is not None else ""
    return [
        *(record[name] for name in (*KEY[1:], "status")),
        "" if error is None else f"{error:.1e}",
        "" if seconds is None else f"{1e6 * seconds:,.1f}",
        record.get("reason") or doubt,
    ]


@dataclass(frozen=True, repr=False)
class Results:
    """`records` and `context` are the contents of results.jsonl and context.json in `folder`."""

    folder: Path
    records: list[Record]
    context: dict[str, Any]
    #: The program's, or None for results that were loaded.
    exit_code: int | None = field(default=None, compare=False)

    @property
    def failures(self) -> list[Record]:
        """The records that are neither `ok` nor `unsupported`."""
        return list(filter(is_failure, self.records))

    def to_pandas(self) -> Any:
        """A row for each record. Nested fields become columns such as `seconds.execute`."""
        import pandas

        return pandas.json_normalize(self.records)

    def _summary(self) -> str:
        counts = Counter(record["status"] for record in self.records)
        words = [f"{count} {status}" for status, count in counts.items()] or ["no records"]
        return ", ".join(words) + ("" if self.context.get("finished") else " (unfinished)")

    def __repr__(self) -> str:
        return f"<Results in {self.folder}: {self._summary()}>"

    def _repr_html_(self) -> str:
        def row(tag: str, texts: list[str]) -> str:
            style = 'style="text-align: left; white-space: pre-wrap"'
            return (
                "<tr>"
                + "".join(f"<{tag} {style}>{html.escape(t)}</{tag}>" for t in texts)
                + "</tr>"
            )

        shown = self.records
        summary = self._summary()
        if len(shown) > MAX_ROWS:
            shown = sorted(shown, key=lambda record: not is_failure(record))[:MAX_ROWS]
            summary += f"; the first {MAX_ROWS} are shown, failures first"
        header = [*KEY[1:], "status", "l2 error", "execute (µs)", "reason"]
        rows = [row("th", header), *(row("td", cells(record)) for record in shown)]
        return f"<p>{html.escape(summary)}</p><table>{''.join(rows)}</table>"


def read_object(text: bytes, place: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError as error:
        raise ValueError(f"{place} is not JSON: {error}") from None
    if not isinstance(value, dict) or value.get("schema") != 1:
        raise ValueError(f"{place} is not in schema 1, which is all that this version reads")
    return value


def load(folder: str | os.PathLike[str]) -> Results:
    """Reads the results that a run has stored in a folder."""
    path = Path(folder).absolute()
    context = read_object((path / "context.json").read_bytes(), str(path / "context.json"))
    file = path / "results.jsonl"
    lines = file.read_bytes().split(b"\n")
    if not context.get("finished"):
        # The run may have been killed in the middle of a line.
        lines.pop()
    records = [
        read_object(line, f"line {number} of {file}")
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]
    return Results(path, records, context)
