"""The suite's mathematics in NumPy, for grids small enough for dense matrices."""

import itertools

import numpy as np

NAMES = ("phases", "normalised", "ranged", "bordered", "filled", "mask")


def saved_arrays(outcome, record):
    """Of a run with --save-output --outputs=all."""
    path = outcome.folder / record["output"]
    others = {name: np.load(path.with_name(f"{path.stem}-{name}.npy")) for name in NAMES}
    return {"field": np.load(path), **others}


def derivative(n):
    return np.gradient(np.eye(n), axis=0)


def least_squares(waves, spacing=(1, 1, 1)):
    """The three phases, and the misfit."""
    shape = waves.shape[2:]
    basis = np.eye(np.prod(shape)).reshape(*shape, -1)
    d = np.concatenate([np.gradient(basis, spacing[a], axis=a) for a in (2, 1, 0)])
    d, k = d.reshape(-1, basis.shape[-1]), waves.reshape(3, -1).T
    phases = np.linalg.lstsq(d, k, rcond=1e-10)[0]
    return phases.T.reshape(3, *shape), np.linalg.norm(d @ phases - k) / np.linalg.norm(k)


def field(cell, phases, order, upsample):
    for axis in (1, 2, 3):
        nodes = np.arange(phases.shape[axis])
        fine = np.arange(len(nodes) * upsample) / upsample
        phases = np.apply_along_axis(lambda f, a=fine, b=nodes: np.interp(a, b, f), axis, phases)
    c = np.fft.fftn((cell - cell.min()) / np.ptp(cell)) / cell.size
    return sum(
        (c[k, j, i] * np.exp(1j * (i * phases[0] + j * phases[1] + k * phases[2]))).real
        for i, j, k in itertools.product(range(-order, order + 1), repeat=3)
    )
