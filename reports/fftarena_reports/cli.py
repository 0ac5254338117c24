"""The command line behind `fftarena report`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from fftarena_reports.contents import contents
from fftarena_reports.fields import InputError
from fftarena_reports.render import render
from fftarena_reports.runs import folder_of, load_runs


def write_reports(paths: Sequence[Path], out: Path | None) -> None:
    if out is None and len(paths) > 1:
        raise InputError("a report on several folders needs --out")
    folders = [folder_of(path) for path in paths]
    out = out or folders[0]
    report = contents(load_runs(folders, out))
    pages = render(report)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        partial = out / f"{name}.part"
        partial.write_text(text, encoding="utf-8", errors="replace")
        partial.replace(out / name)
    for warning in report.warnings:
        print(f"fftarena: {warning}", file=sys.stderr)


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
