"""The solids, and the files for a printer and for ParaView."""

import io
import xml.etree.ElementTree as ET

import numpy as np
import pytest

trimesh = pytest.importorskip("trimesh")


def saved(arena, case, *more, **arrays):
    """A function from the end of a file's name to that file."""
    options = ["--variant=cpu", "--precision=f32", "--save-output", "--outputs=all", "--threads=2"]
    outcome = arena.verify("lattice", case, *options, *more, *arena.inputs(**arrays))
    assert outcome.code == 0, outcome.err
    stem = outcome.record["output"].removesuffix(".npy")
    assert all(len(file.name) < 70 for file in (outcome.folder / "outputs").iterdir())
    return lambda ending: outcome.folder / (stem + ending)


def closed_mesh(file):
    mesh = trimesh.load(file, file_type="stl")
    assert (mesh.is_watertight, mesh.is_winding_consistent, mesh.volume > 0) == (True, True, True)
    return mesh


def volume_below(mesh, axis, height):
    """By the divergence theorem, for triangles much smaller than the part."""
    weights = mesh.face_normals[:, axis] * mesh.area_faces
    return np.sum(np.minimum(mesh.triangles_center[:, axis], height) * weights)


@pytest.mark.parametrize(("case", "axis"), [("cell=gyroid,order=1", 2), ("kind=twist", 0)])
def test_the_graded_solid_follows_a_ramp(arena, case, axis):
    fill = np.moveaxis(np.broadcast_to(np.linspace(0.2, 0.6, 96), (96, 96, 96)), 2, axis)
    file = saved(arena, f"grid=48,{case}", "--formats=stl", fill=fill)
    wanted = pytest.approx([0.267, 0.4, 0.533], abs=0.05)
    assert [third.mean() for third in np.split(np.load(file("-graded.npy")), 3, axis)] == wanted
    mesh = closed_mesh(file("-graded.stl"))
    thirds = np.diff([volume_below(mesh, 2 - axis, 47 * n / 3) for n in range(4)])
    assert list(thirds / (47**3 / 3)) == wanted


def test_the_stl_is_the_mask_in_the_units_of_spacing(arena):
    case = "grid=16x20x24,spacing=0.5x0.25x0.125,period=4,cell=gyroid,order=1,band=0.2"
    file = saved(arena, case, "--formats=stl")
    v, mask = np.load(file("-normalised.npy")), np.load(file("-mask.npy"))
    assert (mask == np.pad(abs(v - 0.5)[1:-1, 1:-1, 1:-1] <= np.float32(0.2), 1)).all()
    mesh = closed_mesh(file("-solid.stl"))
    assert mesh.bounds.tolist() == [[0, 0, 0], [23 * 0.125, 19 * 0.25, 15 * 0.5]]
    assert mesh.volume == pytest.approx(mask.sum() * 0.25 * 0.125 * 0.0625, rel=0.05)
    assert not list(file("").parent.glob("*.stl.*"))


def test_a_fill_of_0_or_1_gives_nothing_or_the_box(arena):
    case = "grid=6,order=1"
    empty = saved(arena, case, "--formats=stl", fill=np.zeros((12, 12, 12)))
    assert empty("-graded.stl").read_bytes()[80:] == bytes(4)
    full = saved(arena, case, "--formats=stl", fill=np.ones((12, 12, 12)))
    assert closed_mesh(full("-graded.stl")).volume == pytest.approx(125, rel=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_noise_with_exact_zeros_is_watertight(seed):
    from fftarena._tools.mesh_solid import closed_surface, write_stl

    depth = np.random.default_rng(seed).normal(size=(14, 15, 16)).round(seed % 2).astype("f4")
    stream = io.BytesIO()
    write_stl(stream, *closed_surface(depth))
    closed_mesh(io.BytesIO(stream.getvalue()))


def test_the_vti_holds_the_arrays(arena):
    file = saved(arena, "grid=4x5x6,spacing=1x2x3,order=1", "--formats=vti")
    head, _, data = file(".vti").read_bytes().partition(b'<AppendedData encoding="raw">\n_')
    image = ET.fromstring(head + b"</VTKFile>").find("ImageData")
    assert (image.get("WholeExtent"), image.get("Spacing")) == ("0 11 0 9 0 7", "1.5 1 0.5")
    found = {array.get("Name"): int(array.get("offset")) for array in image.iter("DataArray")}
    for name, ending in {"field": ".npy", "mask": "-mask.npy", "graded": "-graded.npy"}.items():
        values = np.load(file(ending)).tobytes()
        assert data[found[name] :].startswith(len(values).to_bytes(8, "little") + values)


def test_the_default_band_is_not_in_the_key(arena):
    cases = ["grid=4,order=1", "grid=4,order=1,band=0.1", "grid=4,order=1,band=.2"]
    records = arena.verify("lattice", *cases, "--variant=cpu", "--precision=f32").records
    assert [record["case"].rpartition(",")[2] for record in records] == ["fill=ramp", "band=0.2"]


def test_a_variant_that_knows_no_band_gets_none(arena):
    options = ["--variant=!cpu,!direct,!cg*,!pcg*", *arena.plugins("lattice-broken")]
    outcome = arena.verify("lattice", "grid=4,band=0.2", *options)
    assert outcome.code == 3
    assert all("the capability band" in record["reason"] for record in outcome.records)


def test_without_the_mesher_nothing_runs(arena):
    options = ["grid=4", "--save-output", "--formats=stl"]
    outcome = arena.verify("lattice", *options, env={"FFTARENA_PYTHON": "/no/python"})
    assert (outcome.code, outcome.folder.exists()) == (2, False)
    assert "cannot write an STL file: this needs Python" in outcome.err
