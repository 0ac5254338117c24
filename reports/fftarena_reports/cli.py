"""The command line behind `fftarena report`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from fftarena_reports.render import render
from fftarena_reports.results import InputError, load_runs


def write_reports(folders: Sequence[Path], out: Path | None) -> Path:
    if out is None and len(folders) > 1:
        raise InputError("a report on several runs needs --out")
    runs = load_runs(folders)
    out = out or runs[0].folder
    if (out / "results.jsonl").exists() and [run.folder.resolve() for run in runs] != [
        out.resolve()
    ]:
        raise InputError(f"'{out}' holds a run with a report of its own; give --out another folder")
    pages = render(runs)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        partial = out / f"{name}.part"
        partial.write_text(text, encoding="utf-8", errors="replace")
        partial.replace(out / name)
    for run in runs:
        for warning in run.warnings:
            print(f"fftarena: {run.name}: {warning}", file=sys.stderr)
    return out


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="fftarena report")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args(arguments)
    try:
        write_reports(options.folders, options.out)
    except (InputError, OSError) as error:
        print(f"fftarena: {error}", file=sys.stderr)
        return 2
    return 0
