"""Writes the solid where an array is positive as a watertight binary STL, and deletes the array.

The arguments are a .npy file of axes z, y and x, the STL file, and the spacing as "X Y Z". With
none, it only shows that its libraries are there.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from skimage.measure import marching_cubes

TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
TRIANGLES_AT_ONCE = 1 << 18
#: The caps that close the solid lie this share of a cell outside the grid, until it is scaled back.
CAP_DISTANCE = 1 / 64


def closed_surface(depth: Any) -> tuple[Any, Any]:
    """The vertices as x, y and z in cells, and the triangles, anticlockwise from outside."""
    if depth.max() < 0:
        return np.empty((0, 3)), np.empty((0, 3), int)
    # An STL file joins triangles by their corners' coordinates. So no two vertices may fall
    # together in float32, as those around a node would if its value were near zero.
    least = max(1e-3, max(depth.shape) * 2.0**-21) * (np.abs(depth).max() or 1)
    depth = np.copysign(np.maximum(np.abs(depth), np.float32(least)), depth)
    padded = -np.abs(np.pad(depth, 1, "edge")) * np.float32(1 / CAP_DISTANCE - 1)
    padded[1:-1, 1:-1, 1:-1] = depth
    # The default method, Lewiner's, can give an edge four triangles.
    vertices, triangles, _, _ = marching_cubes(padded, 0, method="lorensen")
    cells = np.array(depth.shape) - 1
    vertices = (vertices - 1.0 + CAP_DISTANCE) * (cells / (cells + 2 * CAP_DISTANCE))
    return np.clip(vertices, 0, cells)[:, ::-1], triangles


def write_stl(stream: BinaryIO, vertices: Any, triangles: Any) -> None:
    stream.write(b"A lattice from fftarena".ljust(80) + len(triangles).to_bytes(4, "little"))
    for first in range(0, len(triangles), TRIANGLES_AT_ONCE):
        corners = vertices[triangles[first : first + TRIANGLES_AT_ONCE]]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        records = np.zeros(len(corners), TRIANGLE)
        records["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        records["corners"] = corners
        stream.write(records.tobytes())


def run(output: BinaryIO, arguments: list[str]) -> None:
    if arguments:
        source, target, spacing = arguments
        depth = np.load(source)
        Path(source).unlink()
        vertices, triangles = closed_surface(depth)
        partial = Path(target + ".part")
        with partial.open("wb") as stream:
            write_stl(stream, vertices * np.array(spacing.split(), float), triangles)
        partial.replace(target)
    output.write(b"done")
