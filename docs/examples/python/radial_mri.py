"""Reconstructs a phantom from radial multi-coil MRI data by conjugate gradients (CG-SENSE).

python radial_mri.py picture.png
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from fftarena.kernels import NufftPlan

SIDE, COILS, SPOKES, STEPS = 128, 8, 48, 40
Y, X = np.meshgrid(*2 * [np.linspace(-1, 1, SIDE, endpoint=False)], indexing="ij")

# Ellipses: the centre, the half axes, and what each adds.
ELLIPSES = [
    (0, 0, 0.72, 0.9, 1),
    (0, 0, 0.66, 0.84, -0.6),
    (-0.25, -0.1, 0.14, 0.35, -0.3),
    (0.25, -0.1, 0.1, 0.28, 0.3),
    (0, 0.5, 0.2, 0.12, 0.2),
    (0, -0.6, 0.04, 0.04, 0.5),
]
phantom = np.sum([v * (np.hypot((X - x) / a, (Y - y) / b) < 1) for x, y, a, b, v in ELLIPSES], 0)
phantom = phantom.astype(np.float32)

# The coils stand on a ring, and each has a phase of its own.
places = np.exp(2j * np.pi * np.arange(COILS) / COILS)[:, None, None]
offsets = X + 1j * Y - 1.5 * places
coils = np.exp(-(abs(offsets) ** 2) / 2) * offsets
coils = (coils / np.linalg.norm(coils, axis=0)).astype(np.complex64)

# Spokes a golden angle apart, in radians. They are a quarter of what one coil would need.
radii = np.linspace(-np.pi, np.pi, 2 * SIDE, endpoint=False)
spokes = (np.exp(1j * np.pi * (5**0.5 - 1) / 2 * np.arange(SPOKES))[:, None] * radii).ravel()
points = np.stack([spokes.imag, spokes.real], 1).astype(np.float32)
weights = np.maximum(abs(spokes), np.pi / (4 * SIDE)).astype(np.float32)

forward = NufftPlan(2, (SIDE, SIDE), tol=1e-4, sign=-1, batch=COILS)
adjoint = NufftPlan(1, (SIDE, SIDE), tol=1e-4, sign=+1, batch=COILS)
for plan in (forward, adjoint):
    plan.set_points(points)


def scan(image: Any) -> Any:
    return forward.execute(coils * image)


def gridded(data: Any) -> Any:
    """The adjoint of `scan`, with weights that even out the spokes' density."""
    return (coils.conj() * adjoint.execute(weights * data)).sum(0)


def conjugate_gradients(target: Any) -> Any:
    """Solves gridded(scan(image)) = target."""
    image, residual, direction = 0 * target, target, target
    for _ in range(STEPS):
        product = gridded(scan(direction))
        energy = np.vdot(residual, residual).real
        step = energy / np.vdot(direction, product).real
        image, residual = image + step * direction, residual - step * product
        direction = residual + np.vdot(residual, residual).real / energy * direction
    return image


first = gridded(scan(phantom))
images = {
    "Phantom": phantom,
    "Gridding": first * np.vdot(first, phantom) / np.vdot(first, first),
    f"{STEPS} steps of CG": conjugate_gradients(first),
}
figure = Figure(figsize=(7.5, 2.8), layout="constrained")
for number, (name, shown) in enumerate(images.items()):
    error = np.linalg.norm(shown - phantom) / np.linalg.norm(phantom)
    title = f"{name}, error {error:.0%}" if error else name
    print(title)
    axes = figure.add_subplot(1, 3, number + 1, title=title, xticks=[], yticks=[])
    axes.imshow(abs(shown), cmap="gray", vmin=0, vmax=1)
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "radial_mri.png")
