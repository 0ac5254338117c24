"""Trajectories in the units and the shapes that MRI's tools give them."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(2)
MODES = (12, 10)
#: Five spokes of 16 samples, in cycles.
ANGLES = np.arange(5)[:, None] * np.pi / 5
RADII = np.linspace(-0.5, 0.5, 16, endpoint=False)
POINTS = np.stack([RADII * np.cos(ANGLES), RADII * np.sin(ANGLES)], -1)
COILS = RANDOM.normal(size=(3, 5, 16)) + 1j * RANDOM.normal(size=(3, 5, 16))
K = np.stack(np.meshgrid(*(np.arange(n) - n // 2 for n in MODES), indexing="ij"), -1)
WAVES = np.exp(2j * np.pi * np.einsum("abd,std->abst", K, POINTS))
IMAGES = np.einsum("abst,cst->cab", WAVES, COILS)
CASE = "modes=12x10,units=cycles"


def verify(arena, case, *more, **arrays):
    options = ["--variant=cpu", "--save-output", "--threads=2", *more, *arena.inputs(**arrays)]
    return arena.verify("nufft", case, *options)


def assert_gives(outcome, expected, tolerance=1e-7):
    assert outcome.code == 0, outcome.err
    result = np.load(outcome.folder / outcome.record["output"])
    assert result.shape == expected.shape
    assert np.abs(result - expected).max() < tolerance * np.abs(expected).max()


def test_a_source_at_a_quarter_cycle(arena):
    outcome = verify(arena, "modes=8,units=cycles", points=[0.25], values=[1.0])
    assert_gives(outcome, 1j ** np.arange(-4, 4))
    assert outcome.record["case"].endswith("units=cycles")


@pytest.mark.parametrize(
    ("points", "values", "expected"),
    [
        (POINTS, COILS, IMAGES),
        (POINTS, COILS[0], IMAGES[0]),
        (POINTS, COILS[:1], IMAGES[:1]),
        (POINTS, COILS.reshape(3, -1), IMAGES),
        (POINTS + 7, COILS, IMAGES),
        (POINTS.reshape(-1, 2).T, COILS.reshape(3, -1), IMAGES),
        (POINTS.reshape(-1, 2), COILS[0].reshape(-1, 1), IMAGES[0]),
        (POINTS.reshape(-1, 2), np.asfortranarray(COILS.reshape(3, -1).T), IMAGES),
    ],
)
def test_shapes_of_type_1(arena, points, values, expected):
    assert_gives(verify(arena, CASE, points=points, values=values), expected)


def test_type_2_gives_shots_and_samples(arena):
    expected = np.einsum("abst,cab->cst", WAVES, IMAGES)
    assert_gives(verify(arena, "type=2,units=cycles", points=POINTS, values=IMAGES), expected)


def test_the_files_of_bart(arena):
    """Complex, in grid cells, with a third coordinate of 0, and with the coils last."""
    trajectory = np.pad(POINTS * MODES, [(0, 0), (0, 0), (0, 1)]).T
    for name, array in (("traj", trajectory), ("kspace", COILS.T[None])):
        (arena.folder / f"{name}.hdr").write_text(
            "# Dimensions\n" + " ".join(map(str, array.shape))
        )
        (arena.folder / f"{name}.cfl").write_bytes(array.astype("c8").tobytes("F"))
    files = ["--input=points=traj.cfl", "--input=values=kspace.cfl"]
    assert_gives(verify(arena, "modes=12x10,units=grid", *files), IMAGES, 1e-4)


@pytest.mark.parametrize(
    ("points", "values", "message"),
    [
        (POINTS, COILS.transpose(0, 2, 1).copy(), "strengths of the shape (5, 16)"),
        (np.asfortranarray(POINTS), COILS.reshape(3, -1), "strengths of the shape (5, 16)"),
        (POINTS.reshape(-1, 2), COILS[0], "80 points"),
        (POINTS.reshape(-1, 2), np.ones((80, 2)), "but 2 strengths"),
        (np.ones((5, 16, 3)), COILS, "needs 2 coordinates"),
        (np.ones((5, 16, 4)), COILS, "(shots, samples, d)"),
        (np.where(POINTS[2, 3, 1] == POINTS, np.nan, POINTS), COILS, "point [2, 3]"),
    ],
)
def test_shapes_that_do_not_fit(arena, points, values, message):
    outcome = verify(arena, CASE, points=points, values=values)
    assert outcome.code == 2
    assert message in outcome.err


@pytest.mark.parametrize(
    ("case", "points", "key"),
    [
        ("modes=64x64", POINTS, "units=cycles"),
        ("modes=64x64", POINTS + 0.5, "units=cycles"),
        ("modes=64x64", 64 * POINTS, "units=grid"),
        ("modes=64x64", 64 * POINTS + 32, "units=grid"),
        ("modes=64x64", 2 * np.pi * POINTS, None),
        ("modes=64x64", 2 * np.pi * POINTS + np.pi, None),
        ("modes=64x64,units=radians", POINTS, None),
        ("type=3,modes=8x8", POINTS, None),
    ],
)
def test_points_that_look_like_other_units_get_a_warning(arena, case, points, key):
    outcome = verify(arena, case, "--precision=f32,f64", "--quiet", points=points)
    assert outcome.code == 0
    assert all(record["case"].endswith("units=radians") for record in outcome.records)
    assert outcome.err.count("warning") == (2 if key else 0)
    assert [key in warning for warning in outcome.context["warnings"]] == [True] * bool(key)


def test_32_coils_go_from_their_file_to_a_report(arena):
    h5py = pytest.importorskip("h5py")
    with h5py.File(arena.folder / "scan.h5", "w") as file:
        file["traj"] = POINTS.astype("f4")
        file["kspace"] = np.resize(COILS, (32, 5, 16)).astype("c8")
    files = ["--input=points=scan.h5:traj", "--input=values=scan.h5:kspace"]
    outcome = arena.run("nufft", "modes=12x10", *files, "--variant=cpu", report=True)
    assert (outcome.code, outcome.record["precision"]) == (0, "f32")
    assert ",points=80," in outcome.record["case"]
    assert ",batch=32," in outcome.record["case"]
    assert "add units=cycles" in (outcome.folder / "report.html").read_text()
