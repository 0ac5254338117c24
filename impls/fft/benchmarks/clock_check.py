"""Holds the harness's `execute` against a bare loop around the same cuFFT call.

python3 clock_check.py BIN      BIN is the folder with fftarena and bare_loop
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

#: Length and batch. On an H100 they take from about 100 microseconds upwards.
SIZES = [(1024, 18432), (4096, 4608), (256, 131072), (65536, 256), (1024, 65536), (4096, 65536)]


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        cases = [f"ocf{length}*{batch}" for length, batch in SIZES]
        options = ["--precision=f32", "--variant=cufft", f"--out={out}"]
        command = [str(folder / "fftarena"), "run", "fft", *cases, *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        lines = (Path(out) / "results.jsonl").read_text().splitlines()
    print("| Case | `execute` | Bare loop | Difference |\n|---|--:|--:|--:|")
    for size, record in zip(SIZES, map(json.loads, lines), strict=True):
        bare = float(subprocess.check_output([str(folder / "bare_loop"), *map(str, size)]))
        ours = record["seconds"]["execute"]
        times = f"{ours * 1e6:.1f} us | {bare * 1e6:.1f} us | {ours / bare - 1:+.1%}"
        print(f"| `{record['case']}` | {times} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
