"""Measures what Python adds on a GPU: CuPy against cuFFT, and fftarena.kernels against `fused`.

It needs CuPy, PyTorch, and the package fftarena. OUT is a new folder.
"""

import argparse
import importlib
import itertools
import statistics
from pathlib import Path

import fftarena

CASES = ["ocf1024*32768", "ocf256x256*1024", "orf4096*16384"]
SHAPE = (1024, 256, 256)


def kernel_seconds() -> float:
    """The median of calls that return a new tensor, each between two events."""
    torch = importlib.import_module("torch")
    x = torch.randn(SHAPE, dtype=torch.complex64, device="cuda")
    fftarena.kernels.fftn(x, axes=(-2, -1))
    events = [torch.cuda.Event(enable_timing=True) for _ in range(51)]
    for event in events:
        fftarena.kernels.fftn(x, axes=(-2, -1))
        event.record()
    torch.cuda.synchronize()
    return float(statistics.median(a.elapsed_time(b) for a, b in itertools.pairwise(events))) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    variants = ["cufft", "cupy", "torch-cuda", "fused"]
    results = fftarena.run("fft", CASES, variants, out=parser.parse_args().out, precision="f32")
    times = {
        (record["case"], record["variant"]): record["seconds"]["execute"]
        for record in results.records
        if "seconds" in record and "unreliable" not in record
    }
    for record in results.records:
        own, cufft = (times.get((record["case"], name)) for name in (record["variant"], "cufft"))
        time = f"{1e6 * own:.1f} us, {own / cufft:.3f} of cufft" if own and cufft else "no time"
        print(f"{record['case']} {record['variant']}: {record['status']}, {time}")
    own, fused = kernel_seconds(), times["ocf256x256*1024", "fused"]
    print(f"fftarena.kernels.fftn on {SHAPE}: {1e6 * own:.1f} us, {own / fused:.3f} of fused")


if __name__ == "__main__":
    main()
