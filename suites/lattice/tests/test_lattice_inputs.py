"""Cases and the user's own files, against the mathematics in NumPy."""

import lattice_model as model
import numpy as np
import pytest

RANDOM = np.random.default_rng(3)
GRID = (5, 6, 7)
CELL = RANDOM.normal(size=(6, 5, 8))
WAVES = RANDOM.normal(0.5, 0.3, (3, 3, *GRID))
PERIOD = RANDOM.uniform(3, 6, GRID)
FILL = RANDOM.normal(size=(15, 18, 21))


def verify(arena, *arguments, **arrays):
    saving = ["--save-output", "--outputs=all"]
    return arena.verify("lattice", *arguments, *arena.inputs(**arrays), "--variant=cpu", *saving)


def arrays_of(outcome):
    assert (outcome.code, outcome.record["status"]) == (0, "ok")
    return model.saved_arrays(outcome, outcome.record)


def test_own_cell_waves_and_fill(arena):
    outcome = verify(arena, "spacing=2x1x0.5,iso=0.4,range=9:2", cell=CELL, waves=WAVES, fill=FILL)
    assert outcome.record["case"] == (
        "grid=5x6x7,order=2,kind=file,period=file,cell=file,upsample=3,axis=z,spacing=2x1x0.5,q=1"
        ",iso=0.4,range=9:2,fill=file"
    )
    phases, misfit = model.least_squares(WAVES, (2, 1, 0.5))
    s = model.field(CELL, phases, 2, 3)
    v = (s - s.min()) / np.ptp(s)
    inside = np.pad(np.ones((13, 16, 19)), 1)
    expected = {"phases": phases, "field": s, "normalised": v, "ranged": 9 - 7 * v}
    expected |= {"bordered": v * inside, "filled": s * FILL, "mask": (abs(v - 0.4) <= 0.1) * inside}
    for name, found in arrays_of(outcome).items():
        np.testing.assert_allclose(found, expected[name], atol=1e-11, err_msg=name)
    assert outcome.record["metrics"]["misfit"] == pytest.approx(misfit)


@pytest.mark.parametrize(("axis", "turns"), [("z", 0), ("x", 1), ("y", 2)])
def test_own_period_about_each_axis(arena, axis, turns):
    z, y, x = np.indices(GRID)
    u, v, _ = np.roll([x * 0.5, y * 1.0, z * 2.0], -turns, axis=0)
    t = np.arctan2(v + 1, u + 1)
    unit = [
        [np.cos(t), np.sin(t), 0 * t],
        [-np.sin(3 * t), np.cos(3 * t), 0 * t],
        [0 * t, 0 * t, 1 + 0 * t],
    ]
    waves = 2 * np.pi / PERIOD * np.roll(unit, (turns, turns), axis=(0, 1))
    found = arrays_of(verify(arena, f"axis={axis},q=3,spacing=2x1x0.5", period=PERIOD))["phases"]
    np.testing.assert_allclose(found, model.least_squares(waves, (2, 1, 0.5))[0], atol=1e-11)


@pytest.mark.parametrize(
    ("cell", "formula"),
    [
        ("gyroid", lambda s, c: s[0] * c[1] + s[1] * c[2] + s[2] * c[0]),
        ("schwarz-p", lambda s, c: c.sum(axis=0)),
        ("schwarz-d", lambda s, c: s.prod(axis=0) + (s * c.prod(axis=0) / c).sum(axis=0)),
    ],
)
def test_a_straight_lattice_repeats_its_cell(arena, cell, formula):
    case = f"grid=16,kind=normal,period=8,cell={cell},order=1,upsample=1"
    v = arrays_of(verify(arena, case, "--precision=f64"))["normalised"]
    angles = 2 * np.pi / 8 * (np.indices(v.shape)[::-1] - 7.5)
    expected = formula(np.sin(angles), np.cos(angles))
    np.testing.assert_allclose(v, (expected - expected.min()) / np.ptp(expected), atol=1e-11)


@pytest.mark.parametrize(
    "saved",
    [
        lambda a: a > 0,
        lambda a: (a > 0).astype(">i2") * 300,
        lambda a: np.asfortranarray(a > 0) * 1.0,
    ],
)
def test_a_cell_as_people_save_it(arena, saved):
    found = arrays_of(verify(arena, "order=1", cell=saved(CELL), waves=WAVES))["field"]
    expected = model.field((CELL > 0) * 1.0, model.least_squares(WAVES)[0], 1, 2)
    np.testing.assert_allclose(found, expected, atol=1e-11)


def test_a_file_sets_the_precision(arena):
    assert verify(arena, waves=WAVES.astype(np.float32)).record["precision"] == "f32"


def test_a_case_can_be_pasted_back(arena):
    text = " Grid=5x6x7, kind=ROUND,period=2.50,spacing=1e-1,iso=.25,range=-0:1e3"
    case = verify(arena, text, "--precision=f64").record["case"]
    assert case == (
        "grid=5x6x7,order=2,kind=round,period=2.5,cell=strut,upsample=2,axis=z,spacing=0.1x0.1x0.1"
        ",q=8,iso=0.25,range=0:1000,fill=ramp"
    )
    assert verify(arena, case, "--precision=f64").record["case"] == case


def spoilt(array, value):
    result = array.copy()
    result[..., 1, 2, 3] = value
    return result


@pytest.mark.parametrize(
    ("case", "arrays", "message"),
    [
        ("grid=8x3x8", {}, "each axis needs at least 4 nodes and at most 8192, and y has 3"),
        ("grid=8x8", {}, "one value for all axes, or three"),
        ("grid=2048", {}, "2^30 nodes at most"),
        ("order=6", {}, "from 1 to 5"),
        ("upsample=0", {}, "from 1 to 8"),
        ("upsample=1.5", {}, "a whole number"),
        ("period=0", {}, "a finite number above zero"),
        ("period=inf", {}, "a finite number above zero"),
        ("period=nan", {}, "a finite number above zero"),
        ("spacing=1x0x1", {}, "it takes numbers from"),
        ("spacing=1x2000x1", {}, "a factor of 1000 at most"),
        ("iso=nan", {}, "from 0 to 1"),
        ("range=3", {}, "as in 2:12"),
        ("kind=file", {}, "kind=file needs --input waves=FILE"),
        ("--precision=exact", {}, "f32 and f64 only"),
        ("", {"waves": WAVES[..., :3]}, "and x has 3"),
        ("", {"waves": WAVES[0]}, "must have the shape (3, 3, nz, ny, nx)"),
        ("", {"waves": spoilt(WAVES, np.nan)}, "[0, 0, 1, 2, 3]"),
        ("", {"period": spoilt(PERIOD, 0)}, "'period.npy' has 0 at [1, 2, 3]"),
        ("", {"period": spoilt(PERIOD, np.inf)}, "'period.npy' has inf at [1, 2, 3]"),
        ("", {"waves": WAVES, "period": PERIOD[:4]}, "the fields have unequal shapes"),
        ("", {"waves": WAVES, "period": PERIOD}, "either them or a period"),
        ("", {"period": PERIOD, "fill": FILL[:, 1:]}, "(15, 18, 21) for grid=5x6x7 and upsample=3"),
        ("", {"fill": PERIOD}, "at upsample=2, the fill needs 8 nodes or more on each axis"),
        ("grid=8", {"period": PERIOD}, "not the grid of 'period.npy', of shape (5, 6, 7)"),
        ("kind=bend", {"waves": WAVES}, "'waves.npy' decides kind"),
        ("axis=x", {"waves": WAVES}, "leave them out with your own"),
        ("order=3", {"cell": CELL}, "order 3 needs a cell with 7 samples or more on each axis"),
        ("", {"cell": CELL * 0 + 2}, "is constant"),
        ("", {"cell": CELL + 0j}, "must be real"),
        ("", {"cell": CELL * 1e40}, "scale it down"),
    ],
)
def test_bad_input_is_named(arena, case, arrays, message):
    outcome = verify(arena, *filter(None, [case]), **arrays)
    assert outcome.code == 2
    assert message in outcome.err
    assert not outcome.folder.exists()


def test_a_case_too_large_for_the_host_is_refused(arena):
    outcome = verify(arena, "grid=1024,upsample=8")
    assert outcome.code == 2
    assert "memory" in outcome.err
