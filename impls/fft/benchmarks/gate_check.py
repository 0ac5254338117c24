"""Counts the gate's false alarms, and on a GPU the planted faults that it catches.

python3 gate_check.py BIN OUT host [RUNS]     RUNS + 1 runs of FFTW and our host variants
python3 gate_check.py BIN OUT cuda [RUNS]     RUNS runs with faults, and a quarter as many without

BIN is the folder with fftarena, and OUT a new folder for the runs.
"""

import itertools
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

HOST_CASES = ["256", "4096", "65536", "1009", "256x256", "r64x64*8", "64x64x64"]
SLOWED, SPOILT, UNTOUCHED = "ocf1024*8192", "ocf256*4096", "ocf64*16384"


class Bench:
    def __init__(self, folder: Path, out: Path) -> None:
        self.folder = folder
        self.out = out

    def run(self, name: str, arguments: list[str], **variables: float) -> dict[str, Any]:
        """The records, by their case. `true` stands in for the report's Python."""
        command = [str(self.folder / "fftarena"), "run", "fft", f"--out={self.out / name}"]
        planted = {key: str(value) for key, value in variables.items()}
        environment = {**os.environ, "FFTARENA_PYTHON": "true", **planted}
        done = subprocess.run(command + arguments, env=environment, capture_output=True, text=True)
        if done.returncode > 1:
            sys.exit(done.stderr)
        lines = (self.out / name / "results.jsonl").read_text().splitlines()
        return {record["case"]: record for record in map(json.loads, lines)}

    def regressions(self, base: str, new: str) -> dict[str, str]:
        """The kind of each, by its case."""
        junit = self.out / "comparison.xml"
        command = [str(self.folder / "fftarena"), "compare", base, new, f"--junit={junit}"]
        done = subprocess.run(command, cwd=self.out, capture_output=True, text=True)
        if done.returncode > 1:
            sys.exit(done.stdout + done.stderr)
        return {
            test.attrib["name"].split()[0]: failure.attrib["message"].split(":")[0]
            for test in ElementTree.parse(junit).iter("testcase")
            for failure in test.iter("failure")
        }

    def count_false_alarms(self, pairs: list[tuple[str, str]]) -> None:
        alarms = sum(bool(self.regressions(*pair)) for pair in pairs)
        print(f"False alarms: {alarms} in {len(pairs)} comparisons")


def on_host(bench: Bench, runs: int) -> None:
    names = [f"run-{i}" for i in range(runs + 1)]
    for name in names:
        bench.run(name, [*HOST_CASES, "--variant=fftw,decomposed-cpu"])
    bench.count_false_alarms(list(itertools.pairwise(names)))


def on_cuda(bench: Bench, runs: int) -> None:
    plugin = bench.folder.parent / "lib/fftarena/tests/fft-planted.so"
    options = ["--variant=planted", "--precision=f32", f"--plugin={plugin}"]
    arguments = [SLOWED, SPOILT, UNTOUCHED, *options]
    names = [f"base-{i}" for i in range(max(2, runs // 4))]
    bases = [bench.run(name, arguments) for name in names]
    bench.count_false_alarms(list(itertools.permutations(names, 2)))

    def seconds(records: dict[str, Any]) -> float:
        return float(records[SLOWED]["seconds"]["execute"])

    # Starting the delay's kernel takes time too.
    tenth = seconds(bases[0]) / 10
    added = seconds(bench.run("trial", arguments, PLANTED_DELAY=tenth)) - seconds(bases[0])
    faults = {
        "PLANTED_DELAY": 2 * tenth - added,
        "PLANTED_ERROR": 10 * bases[0][SPOILT]["error"]["l2"],
    }
    found: Counter[tuple[str, str]] = Counter()
    ratios = []
    for i in range(runs):
        records = bench.run(f"faulty-{i}", arguments, **faults)
        ratios.append(seconds(records) / seconds(bases[i % len(bases)]))
        found.update(bench.regressions(names[i % len(names)], f"faulty-{i}").items())
    print(f"{SLOWED} took {min(ratios):.3f} to {max(ratios):.3f} times as long")
    for (case, kind), count in found.items():
        print(f"{case}: {kind} in {count} of {runs}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [folder, out, "host" | "cuda" as place, *count]:
            check, usual = (on_host, 50) if place == "host" else (on_cuda, 20)
            runs = int(count[0]) if count else usual
            check(Bench(Path(folder).resolve(), Path(out).resolve()), runs)
        case _:
            sys.exit(__doc__)
