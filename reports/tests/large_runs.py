"""50,000 timed records, shaped like real ones. `python large_runs.py DIR` writes both kinds."""

import json
import math
import random
import sys
from pathlib import Path

VARIANTS = {"cufft": "peer", "vkfft": "peer", "fused": "own", "decomposed": "own"}


def _largest_prime(length):
    for factor in range(2, math.isqrt(length) + 1):
        while length % factor == 0 and length > factor:
            length //= factor
    return length


def _record(length, variant, wrong, generator):
    flops = 5 * length * math.log2(length)
    execute = 3e-6 + flops / 1e11 * generator.uniform(1, 2)
    error = {"l2": 0.3 if wrong else generator.uniform(1e-7, 3e-7), "l2_limit": 9e-7}
    record = {"schema": 1, "suite": "fft", "case": f"ocf{length}", "precision": "f32"}
    record |= {
        "variant": variant,
        "role": VARIANTS.get(variant, "own"),
        "status": "wrong" if wrong else "ok",
        "error": error | {"max": 3.5e-7, "max_limit": 2.6e-6, "method": "full", "worst": [0, 1]},
        "floor_seconds": execute * generator.uniform(0.1, 0.9),
        "memory": {"host": 12292096, "device": 16 * length, "host_work": 9, "device_work": 9},
        "metrics": {"work_area_bytes": 8 * length},
        "artifacts": {},
        "data": "device",
        "destroys_input": False,
        "ceilings": {"device_copy": 3026466210889.3223},
        "size_check": {"claim": "takes", "library": "ok", "reason": None},
        "problem": {"flops": flops, "largest_prime": _largest_prime(length), "members": 1}
        | {"points": length, "rank": 1},
    }
    if wrong:
        reason = "the l2 error 3.0e-01 is above its limit 9.0e-07"
        repeat = ["fftarena", "verify", "fft", record["case"], "--variant", variant]
        attempts = [{"status": "wrong", "reason": reason}] * 2
        return json.dumps(record | {"reason": reason, "attempts": attempts, "repeat": repeat})
    record["seconds"] = {"plan": 5e-4, "first": 2 * execute, "execute": execute}
    record["seconds"]["end_to_end"] = 5 * execute
    record["cold"] = {"plan": 0.04, "first": 3 * execute}
    # Spelt once, since writing five million numbers would take longer than the report.
    return f'{json.dumps(record)[:-1]}, "samples": [{", ".join([repr(execute)] * 100)}]}}'


def write_sweep(folder, lengths, day=1, failures=0):
    """Four timed variants on each length, and a fifth that is wrong on the first few."""
    generator = random.Random(day)
    folder.mkdir(parents=True)
    context = {"started": f"2030-01-{day:02}T00:00:00Z", "commit": f"{generator.getrandbits(48):x}"}
    (folder / "context.json").write_text(json.dumps(context))
    with (folder / "results.jsonl").open("w") as lines:
        for length in range(2, 2 + lengths):
            for variant in [*VARIANTS, *["broken"] * (length < 2 + failures)]:
                print(_record(length, variant, variant == "broken", generator), file=lines)


def one_sweep(folder):
    write_sweep(folder, 12_500, failures=3000)


def ten_runs(folder):
    for day in range(1, 11):
        write_sweep(folder / f"day{day}", 1250, day)


if __name__ == "__main__":
    one_sweep(Path(sys.argv[1]) / "sweep")
    ten_runs(Path(sys.argv[1]) / "runs")
