"""The user's own points and values, held against NumPy, and what is refused of them."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(1)


def noise(*shape):
    return RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape)


def call(arena, case, arrays, *arguments):
    inputs = arena.inputs(**arrays)
    cases = [case] if case else []
    return arena.verify("nufft", *cases, "--variant=cpu", "--save-output", *inputs, *arguments)


def transform(arena, case, **arrays):
    outcome = call(arena, case, arrays)
    assert (outcome.code, outcome.err.count("fftarena:")) == (0, 0), outcome.err
    # The key can be pasted back.
    assert call(arena, outcome.record["case"], arrays).record["case"] == outcome.record["case"]
    return outcome.record, np.load(outcome.folder / outcome.record["output"])


def assert_close(found, expected, limit=5e-9):
    assert found.shape == expected.shape
    assert np.linalg.norm(found - expected) <= limit * np.linalg.norm(expected)


def waves(points, shape, sign=1):
    """exp(s i k.x), with the modes' axes first."""
    numbers = np.meshgrid(*(np.arange(n) - n // 2 for n in shape), indexing="ij")
    return np.exp(sign * 1j * np.stack(numbers, -1) @ points.reshape(len(points), -1).T)


@pytest.mark.parametrize("shape", [(31,), (6, 9), (4, 7, 5)])
def test_types_1_and_2(arena, shape):
    points = RANDOM.uniform(-10, 10, (60, len(shape)))
    strengths, modes = noise(60), noise(*shape)
    case = "modes=" + "x".join(map(str, shape))
    record, found = transform(arena, case, points=points, values=strengths)
    assert_close(found, waves(points, shape) @ strengths)
    assert f"{case},points=60,tol=1e-9,dist=file," in record["case"]
    _, found = transform(arena, case + ",order=fft,sign=-1", points=points, values=strengths)
    assert_close(found, np.fft.ifftshift(waves(points, shape, -1) @ strengths))
    _, found = transform(arena, "type=2", points=points, values=modes)
    assert_close(found, np.tensordot(modes, waves(points, shape), len(shape)))


def test_the_recorded_error_is_the_real_one(arena):
    points, strengths = RANDOM.uniform(-3, 3, 20000), noise(20000)
    record, found = transform(arena, "modes=64,tol=1e-4", points=points, values=strengths)
    exact = waves(points, (64,)) @ strengths
    errors = np.abs(found - exact)
    assert record["error"]["method"] == "sampled"
    assert record["error"]["l2"] == pytest.approx(
        np.linalg.norm(errors) / np.linalg.norm(exact), rel=0.02
    )
    assert record["error"]["max"] == pytest.approx(errors.max() / np.abs(exact).max(), rel=0.05)
    assert record["error"]["worst"] == [errors.argmax()]


def test_targets_make_it_type_3(arena):
    points, targets = RANDOM.normal(size=(50, 2)), 7 * RANDOM.normal(size=(30, 2))
    strengths = noise(2, 50)
    record, found = transform(arena, "", points=points, targets=targets, values=strengths)
    assert record["case"].startswith("type=3,")
    assert_close(found, strengths @ np.exp(1j * points @ targets.T))


@pytest.mark.parametrize("given", ["points", "targets"])
def test_type_3_generates_the_side_that_is_missing(arena, given):
    record, found = transform(arena, "type=3,modes=40,points=90", **{given: 1e4 * noise(90).real})
    assert (record["status"], found.shape) == ("ok", (90,))


@pytest.mark.parametrize("members", [1, 3])
def test_a_batch_keeps_its_axis(arena, members):
    points, modes = RANDOM.uniform(-3, 3, (40, 2)), noise(members, 5, 8)
    record, found = transform(arena, "type=2", points=points, values=modes)
    assert f",batch={members}," in record["case"]
    assert_close(found, np.tensordot(modes, waves(points, (5, 8)), 2))


def test_whole_grid_coordinates_give_the_dft(arena):
    image = noise(6, 10)
    nodes = np.indices(image.shape).reshape(2, -1).T
    case = "modes=6x10,units=grid,sign=-1,order=fft"
    assert_close(transform(arena, case, points=nodes, values=image.ravel())[1], np.fft.fft2(image))


def test_spreading_alone_is_the_kernels_formula(arena):
    case = "type=spread,modes=16,units=grid,tol=1e-5"
    _, found = transform(arena, case, points=np.array([15.25]), values=np.array([2.0]))
    distances = (np.arange(16) - 15.25 + 8) % 16 - 8
    inside = np.maximum(1 - (distances / 3) ** 2, 0)
    assert_close(found, 2 * np.exp(13.8 * (np.sqrt(inside) - 1)) * (inside > 0), 1e-5)


def test_files_as_numpy_saves_them(arena):
    points = RANDOM.uniform(-3, 3, (2, 40)).astype(">f4").T
    strengths = RANDOM.integers(-9, 9, 40).astype(np.float16)
    record, found = transform(arena, "modes=5x4", points=points, values=strengths)
    assert (record["precision"], found.dtype) == ("f32", np.complex64)
    assert_close(found, waves(points.astype(float), (5, 4)) @ strengths, 5e-5)


@pytest.mark.parametrize("scale", [0, 1e-250, 1e250])
def test_values_of_any_size(arena, scale):
    points, strengths = RANDOM.uniform(-3, 3, 40), noise(40)
    record, found = transform(arena, "modes=30", points=points, values=scale * strengths)
    assert_close(found / (scale or 1), waves(points, (30,)) @ strengths * bool(scale))
    assert (record["error"]["l2"] > 1e-11) == bool(scale)


def with_element(value, *shape):
    array = np.ones(shape)
    array.flat[-3] = value
    return array


@pytest.mark.parametrize(
    ("case", "arrays", "message"),
    [
        (
            "modes=4x4",
            {"points": with_element(np.nan, 9, 2)},
            "point 7 in 'points.npy' is not finite: its coordinate 1 is nan",
        ),
        ("modes=4", {"points": with_element(-np.inf, 9)}, "point 6 in 'points.npy' is not finite"),
        ("", {"points": np.ones(4), "targets": with_element(np.inf, 5)}, "target 2 in"),
        ("modes=4", {"values": with_element(np.nan, 9)}, "[6]"),
        (
            "modes=4",
            {"points": np.ones(9), "values": np.ones(8)},
            "9 points in 'points.npy', but 8 strengths",
        ),
        ("modes=4,points=8", {"points": np.ones(9)}, "it has points=8, but"),
        ("modes=4,batch=3", {"values": np.ones((2, 9))}, "it has batch=3, but"),
        ("modes=4", {"values": np.ones((0, 9))}, "no members"),
        ("modes=4x4", {"points": np.ones((9, 3))}, "needs 2 coordinates in each row"),
        ("modes=4", {"points": np.ones(9, complex)}, "coordinates are real"),
        ("modes=4", {"points": np.float64(1)}, "need the shape (M,) or (M, d)"),
        ("modes=4", {"values": np.ones((2, 2, 2))}, "strengths need the shape"),
        ("type=2,modes=4x5", {"values": np.ones((5, 4))}, "modes=4x5, which does not fit"),
        ("type=2", {"points": np.ones((9, 3)), "values": np.ones((4, 4))}, "an axis for each"),
        ("", {"points": np.ones((9, 3)), "targets": np.ones((9, 2))}, "differ in dimension"),
        ("", {"points": np.arange(2) * 1e9, "targets": np.arange(2) * 1e9}, "too large"),
        ("", {"points": np.full(2, 1e200), "targets": np.full(2, 1e200)}, "overflows f64"),
        ("", {"points": np.ones(9)}, "it needs the modes"),
        ("type=1,modes=4", {"targets": np.ones(9)}, "only type 3 has targets"),
        ("modes=4,dist=radial", {"points": np.ones(9)}, "leave dist out"),
        ("modes=4", {"values": np.full(9, 1e37, np.float32)}, "could overflow f32"),
        ("modes=4", {"values": np.full(9, 1e-35, np.float32)}, "could underflow f32"),
        ("modes=4,dist=file", {}, "needs --input"),
        ("256x256", {}, "is not KEY=VALUE"),
        ("modes=4,modes=5", {}, "modes is given twice"),
        ("modes=4,type=4", {}, "'4' is no value for type: it is none of 1, 2, 3, spread, interp"),
        ("modes=2x2x2x2", {}, "1 to 3 lengths"),
        ("modes=0", {}, "a whole number from 1"),
        ("modes=4,points=1.5", {}, "a whole number from 0"),
        ("modes=4,points=nan", {}, "a whole number from 0"),
        ("modes=4,tol=0", {}, "above 0 and up to 0.1"),
        ("modes=4,tol=nan", {}, "above 0 and up to 0.1"),
        ("modes=1tx1tx1t", {}, "too large"),
        ("modes=16kx16kx16k", {}, "cannot fit"),
        ("type=3,modes=4,units=grid", {}, "no period"),
        ("type=spread,modes=40,order=fft", {}, "only types 1 and 2"),
    ],
)
def test_bad_input_gives_2_before_anything_runs(arena, case, arrays, message):
    outcome = call(arena, case, arrays)
    assert (outcome.code, outcome.folder.exists()) == (2, False)
    assert message in outcome.err


def test_a_coordinate_that_f32_cannot_hold(arena):
    outcome = call(arena, "modes=4", {"points": with_element(1e300, 9)}, "--precision=f32")
    assert outcome.code == 2
    assert "point 6 in 'points.npy' is not finite in f32" in outcome.err
