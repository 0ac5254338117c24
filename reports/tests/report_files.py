"""Writes result files with known answers, and reads the pages that are made from them."""

import base64
import json
import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def record(**changes):
    seconds = {"plan": 1.0, "first": 1.0, "execute": 2e-3, "end_to_end": 2e-3}
    base = {"schema": 1, "suite": "fft", "case": "ocf8", "precision": "f32", "variant": "a"}
    return {**base, "role": "own", "status": "ok", "seconds": seconds, **changes}


def timed(variant, execute, end_to_end=1.0, **changes):
    seconds = {"plan": 1.0, "first": 1.0, "execute": execute, "end_to_end": end_to_end}
    return record(variant=variant, seconds=seconds, **changes)


def host(cpu, memory_bytes=2**30):
    return {"cpu": cpu, "cores": 4, "memory_bytes": memory_bytes}


def write_run(arena, name, *records, tail="", **context):
    (arena.folder / name).mkdir(parents=True)
    if context:
        (arena.folder / name / "context.json").write_text(json.dumps(context))
    text = "".join(json.dumps(item) + "\n" for item in records) + tail
    (arena.folder / name / "results.jsonl").write_text(text)


def summary(arena, *arguments, folder="run"):
    outcome = arena("report", *arguments)
    assert outcome.code == 0, outcome.err
    return (arena.folder / folder / "report.md").read_text()


def rows(folder, title):
    section = (folder / "report.md").read_text().split(f"## {title}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    return [line.strip("| ").replace("\N{MULTIPLICATION SIGN}", "x").split(" | ") for line in lines]


def figures(folder):
    """Each figure's SVG, by its title."""
    page = (folder / "report.html").read_text()
    found = re.findall(r'<img alt="([^";]*);[^>]*base64,([^"]*)"', page)
    return {title: base64.b64decode(data).decode() for title, data in found}
