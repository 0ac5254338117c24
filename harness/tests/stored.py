"""Results as `run` stores them, made up for the commands that read them."""

import json
import random

HOST = {"cpu": "Some CPU", "cores": 8}
MARKUP = "=<b>|`x`</script>&\"'"


def record(case="ocf8", variant="a", seconds=1e-3, noise=0.002, l2=1e-7, **changes):
    """`noise` moves each round as a whole."""
    generator = random.Random(f"{case} {variant} {seconds}")
    rounds = [generator.lognormvariate(0, noise) for _ in range(5)]
    samples = [seconds * factor / sorted(rounds)[2] for factor in rounds for _ in range(20)]
    key = {"schema": 1, "suite": "fft", "case": case, "precision": "f32", "variant": variant}
    times = {"seconds": dict.fromkeys(("plan", "first", "execute", "end_to_end"), seconds)}
    judged = {"status": "ok", "error": {"l2": l2, "method": "full"}, "data": "device"}
    return {**key, **judged, **times, "samples": samples, **changes}


def failure(status="wrong", **changes):
    made = record(status=status, reason="it is off", **changes)
    return {key: value for key, value in made.items() if key not in ("seconds", "samples")}


def write_run(folder, *records, **context):
    folder.mkdir(parents=True)
    (folder / "results.jsonl").write_text("".join(json.dumps(item) + "\n" for item in records))
    (folder / "context.json").write_text(json.dumps({"seed": 1, "host": HOST, **context}))
    return folder
