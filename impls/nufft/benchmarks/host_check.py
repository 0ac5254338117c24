"""Times the host's NUFFT against ducc0 and FINUFFT, which take turns in one process.

The harness gives ducc0's type 1 no time, since it is wrong on very small values. Here all three
must agree on noise. Build FINUFFT for the machine, and set OMP_WAIT_POLICY=passive.
"""

import functools
import importlib
import os
import statistics
import time
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from fftarena import kernels

THREADS = len(os.sched_getaffinity(0))
FFTW_MEASURE = 0
# The modes, the points, their pattern, the batch, the tolerance and the precision.
CASES = [
    ((512, 512), 10**6, "uniform", 1, 1e-9, "float64"),
    ((64, 64, 64), 10**6, "uniform", 1, 1e-9, "float64"),
    ((320, 320), 200_000, "radial", 32, 1e-4, "float32"),
    ((256, 256), 60_000, "spiral", 1, 1e-4, "float32"),
    ((160, 160, 160), 2 * 10**6, "radial", 8, 1e-3, "float32"),
]


def trajectory(modes: tuple[int, ...], count: int, pattern: str) -> Any:
    """As the suite's, in half turns."""
    if pattern == "uniform":
        return np.random.default_rng(1).uniform(-1, 1, (count, len(modes)))
    samples = count // 16 if pattern == "spiral" else 2 * modes[0]
    shot, sample = np.divmod(np.arange(count), samples)
    radius, angle = 2 * sample / samples - 1, shot * np.pi * (3 - 5**0.5)
    if pattern == "spiral":
        radius = sample / samples
        angle = 2 * np.pi * (radius * modes[0] / 32 + shot / 16)
    height = shot / (shot[-1] + 1) * (len(modes) == 3)
    ring = radius * np.sqrt(1 - height**2)
    return np.stack([radius * height, ring * np.cos(angle), ring * np.sin(angle)][-len(modes) :], 1)


def contenders(
    kind: Literal[1, 2], modes: tuple[int, ...], points: Any, given: Any, tol: float
) -> dict[str, Callable[[], Any]]:
    batch = len(given)
    ours = kernels.NufftPlan(kind, modes, tol=tol, batch=batch)
    tuned = kernels.NufftPlan(kind, modes, tol=tol, batch=batch, tune=True)
    ours.set_points(points)
    tuned.set_points(points)
    ducc = importlib.import_module("ducc0").nufft.plan(
        nu2u=kind == 1,
        coord=points,
        grid_shape=modes,
        epsilon=tol,
        nthreads=THREADS,
        fft_order=False,
    )
    calls: dict[str, Callable[[], Any]] = {
        "cpu": lambda: ours.execute(given),
        "tuned": lambda: tuned.execute(given),
        "ducc0": lambda: (
            ducc.nu2u(forward=False, points=given)
            if kind == 1
            else ducc.u2nu(forward=False, grid=given)
        ),
    }
    for sigma in (2.0, 1.25):
        plan = importlib.import_module("finufft").Plan(
            kind,
            modes,
            batch,
            tol,
            1,
            given.dtype,
            nthreads=THREADS,
            upsampfac=sigma,
            fftw=FFTW_MEASURE,
        )
        plan.setpts(*points.T.copy())
        calls[f"finufft {sigma}"] = functools.partial(plan.execute, given)
    return calls


def medians(calls: dict[str, Callable[[], Any]], tol: float) -> dict[str, float]:
    """Of those whose result is within 10 tol of ducc0's."""
    expected = calls["ducc0"]()
    limit = 10 * tol * np.linalg.norm(expected)
    times: dict[str, list[float]] = {
        name: [] for name, call in calls.items() if np.linalg.norm(call() - expected) <= limit
    }
    end = time.monotonic() + 5
    while len(times["cpu"]) < 5 or time.monotonic() < end:
        for name, seconds in times.items():
            start = time.perf_counter()
            calls[name]()
            seconds.append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main() -> None:
    ratios: dict[str, list[float]] = {"cpu": [], "tuned": []}
    kinds: list[Literal[1, 2]] = [1, 2]
    for modes, count, pattern, batch, tol, real in CASES:
        points = (np.pi * trajectory(modes, count, pattern)).astype(real)
        for kind in kinds:
            shape = (batch, *([count] if kind == 1 else modes), 2)
            noise = np.random.default_rng(2).standard_normal(shape).astype(real)
            given = noise.view(np.result_type(real, np.complex64))[..., 0]
            times = medians(contenders(kind, modes, points, given, tol), tol)
            listed = ", ".join(f"{name} {1e3 * seconds:.2f} ms" for name, seconds in times.items())
            rival = min(seconds for name, seconds in times.items() if name not in ratios)
            for name, values in ratios.items():
                values.append(rival / times[name])
            print(f"type {kind}, {modes}, {pattern}: {listed}", flush=True)
    for name, values in ratios.items():
        mean = statistics.geometric_mean(values)
        print(f"{name}: {mean:.2f}x on {THREADS} threads, at worst {min(values):.2f}x")


if __name__ == "__main__":
    main()
