"""Every variant of ours: on the host, with its kernels emulated, and on a GPU."""

import random

import numpy as np
import pytest
from lattice_model import derivative, saved_arrays

SUITE, VARIANTS = "lattice", ["cg", "pcg-dct", "direct"]
TEXTBOOK = ["cg-per-harmonic", "cg-per-harmonic[filter=arithmetic]"]

#: phi_1, phi_2 and phi_3 at x=7, y=20, z=3 on a grid of 32.
KNOWN = {
    "kind=normal,period=uniform": (-6.675884389, 3.534291735, -9.817477042),
    "kind=bend,period=uniform": (-2.092394067, 6.957082550, -9.817477042),
    "kind=round,period=uniform": (-2.072390480, -0.442056883, -9.817477042),
    "kind=normal,period=varying": (-7.309944388, 5.133330627, -11.575845027),
    "kind=bend,period=varying": (-1.355338638, 8.058932763, -11.575845027),
    "kind=round,period=varying": (-1.911119656, -0.521743398, -11.657611979),
}


def all_right(outcome):
    assert (outcome.code, outcome.failures) == (0, [])
    assert [r["reason"] for r in outcome.records if r["status"] != "ok"] == []
    return outcome


def on_a_large_grid(side, *arguments):
    """Emulated iterations would take minutes there, so `direct` and `cpu` stand for all."""
    if side.emulated:
        side.variants = ["direct"]
    return all_right(side(*arguments))


def phases(side, *arguments, **arrays):
    """Each variant's."""
    inputs = side.arena.inputs(**arrays)
    outcome = on_a_large_grid(side, *arguments, *inputs, "--save-output", "--outputs=all")
    return [saved_arrays(outcome, record)["phases"] for record in outcome.records]


@pytest.mark.parametrize("keys", KNOWN)
def test_known_phases(side, keys):
    for found in phases(side, f"grid=32,{keys},order=1,upsample=1", "--precision=f64"):
        assert found[:, 3, 20, 7] == pytest.approx(KNOWN[keys], abs=1e-9)


def test_a_multilinear_phase_is_recovered_and_a_curl_changes_nothing(side):
    z, y, x = np.indices((33, 40, 57)) / 20
    exact = np.array([x + 2 * y - 3 * z, x * y - y * z, x * y * z + x * z])
    exact -= exact.mean(axis=(1, 2, 3), keepdims=True)
    waves = np.stack([np.gradient(exact, axis=axis) for axis in (3, 2, 1)], axis=1)
    curled = waves.copy()
    w = np.random.default_rng(1).normal(size=exact.shape) / 10
    curled[:, 0] += np.einsum("ab,gzax->gzbx", derivative(40), w)
    curled[:, 1] -= w @ derivative(57)
    for each in (waves, curled):
        for found in phases(side, "order=1,upsample=1", waves=each):
            assert np.abs(found - exact).max() < 1e-11 * np.abs(exact).max()


def random_case(draw, longest):
    lengths = [draw.randint(4, longest) for _ in range(3)]
    return (
        f"grid={'x'.join(map(str, lengths))},order={draw.randint(1, 5)}"
        f",kind={draw.choice(['normal', 'bend', 'round', 'twist'])}"
        f",period={draw.choice(['uniform', 'varying', 7.5])}"
        f",cell={draw.choice(['strut', 'strut', 'gyroid', 'schwarz-p', 'schwarz-d'])}"
        f",upsample={draw.randint(1, 8 if max(lengths) < longest * 0.8 else 3)}"
        f",axis={draw.choice('xyz')},spacing={draw.choice(['1', '1', '0.5x2x1', '1.5x1x0.3'])}"
        f",iso={draw.choice([0, 0.3, 0.5, 1])},range={draw.choice(['0:1', '1:0', '-3:12'])}"
    )


def test_random_cases(side):
    draw = random.Random(6)
    count, longest = (12, 11) if side.emulated else (20, 24)
    all_right(side(*(random_case(draw, longest) for _ in range(count))))


def test_every_order_and_upsampling(side):
    cases = [f"grid=5x4x6,kind=twist,order={u % 5 + 1},upsample={u}" for u in range(1, 9)]
    all_right(side(*cases))


def test_axes_of_several_tiles(side):
    grids = ["134x5x6", "4x137x9", "7x4x264", "23x26x28"] + ["130x36x137"] * (not side.emulated)
    on_a_large_grid(side, *(f"grid={grid},kind=twist,period=20,upsample=1" for grid in grids))


def test_f32_keeps_its_limits_on_flat_and_slender_grids(side):
    grids = ["200x200x4", "6x1406x20", "4x4x13,spacing=1x300x1", "16,spacing=1000x1x1"]
    cases = [f"grid={grid},period=200,order=5,upsample=1" for grid in grids[2 * side.emulated :]]
    outcome = side(*cases, "--precision=f32", variants=["direct"] if side.emulated else None)
    assert (outcome.code, outcome.failures) == (0, [])
    for record in outcome.records:
        if "cg" in record["variant"] and "spacing=1x1x1," not in record["case"]:
            assert "beyond 8 iterations in f32 miss the limits" in record["reason"]
        else:
            assert record["metrics"]["phase_error"] < 2e-6


def test_a_cell_sampled_in_step_with_its_period(side):
    cases = ["cell=gyroid,period=2", "cell=strut,period=1", "cell=schwarz-d,period=1"]
    all_right(side(*(f"grid=8,kind=normal,upsample=1,{case}" for case in cases), "--precision=f32"))


def test_thousands_of_periods_in_f64(side):
    all_right(side("grid=16,kind=twist,period=0.002,order=5,upsample=1", "--precision=f64"))


def test_what_cannot_meet_the_limits_is_declined(side):
    slender = side("grid=4x4x13,spacing=1x300x1", "--precision=f32", variants=["cg", "pcg-dct"])
    assert ["slenderness is 62.4" in record["reason"] for record in slender.records] == [True] * 2
    flat = side(
        "grid=320x320x4,spacing=100x100x1,period=5000,upsample=1",
        "--precision=f64",
        variants=["direct"],
    )
    assert "10633 times as long as it is thick" in flat.record["reason"]
    assert slender.code == flat.code == 3


def test_the_textbook_method_and_what_textures_decline(side):
    cases = [f"grid=5x6x7,kind=twist,period=5,order=1,upsample={u}" for u in range(1, 9)]
    outcome = side(*cases, "grid=4x6x5,order=2,upsample=1", variants=TEXTBOOK)
    assert (outcome.code, outcome.failures) == (0, [])
    for record in outcome.records:
        upsample = round((record["problem"]["fine_nodes"] / record["problem"]["nodes"]) ** (1 / 3))
        if "arithmetic" in record["variant"] or (record["precision"], 4 % upsample) == ("f32", 0):
            assert record["metrics"]["solves"] == record["problem"]["harmonics"]
        else:
            assert record["status"] == "unsupported"
            assert ("f64" if record["precision"] == "f64" else "8-bit weights") in record["reason"]


def test_iteration_counts(side):
    sides = {32: 113} if side.emulated else {32: 113, 64: 216, 128: 410}
    variants = ["cg[residual=1e-6]", "pcg-dct[residual=1e-6]"]
    for nodes, expected in sides.items():
        # The harmonic (1, 1, 1) of `bend`, in the place of g1.
        _, y, x = np.indices((nodes, nodes, nodes))
        t = np.arctan2(y + 1, x + 1)
        waves = np.zeros((3, 3, *t.shape))
        waves[0] = np.array([np.cos(t) - np.sin(t), np.sin(t) + np.cos(t), 1 + 0 * t]) / nodes
        inputs = side.arena.inputs(waves=waves)
        plain, preconditioned = side("order=1,upsample=1", *inputs, variants=variants).records
        assert plain["metrics"]["iterations"] == pytest.approx(expected, abs=1)
        assert preconditioned["metrics"]["iterations"] in (8, 9)
        # That residual is too large for f64, so their answers get no time.
        assert plain["status"] == preconditioned["status"] == "wrong"


def test_an_iteration_that_does_not_converge_is_a_failure(side):
    names = [f"{name}[iterations=3]" for name in ("cg", "pcg-dct", "cg-per-harmonic")]
    outcome = side("grid=12", "--precision=f32", variants=names)
    assert outcome.code == 1
    for record in outcome.records:
        assert record["status"] == "failed"
        assert "did not converge: after 3 iterations" in record["reason"]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_waves_give_a_constant_field(side, dtype):
    inputs = side.arena.inputs(waves=np.zeros((3, 3, 4, 5, 6), dtype))
    outcome = all_right(side(*inputs, "--save-output", "--outputs=all"))
    for record in outcome.records:
        arrays = saved_arrays(outcome, record)
        assert np.ptp(arrays["field"]) == 0
        assert not any(arrays[name].any() for name in ("phases", "normalised", "mask"))


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_of_length_changes_nothing(side, unit):
    waves = np.random.default_rng(2).normal(1, 0.2, (3, 3, 6, 7, 9))
    first, *_ = side.outputs("spacing=1", waves=waves)
    for field in side.outputs(f"spacing={unit}", waves=(waves / unit).astype(np.float32)):
        assert np.abs(field - first).max() < 1e-4 * np.ptp(first)


def test_a_timed_record(side):
    outcome = all_right(side("grid=8x9x10,kind=twist", "--precision=f32", command=side.arena.run))
    for record in outcome.records:
        assert all(
            record["seconds"][name] > 0 for name in ("cell", "rhs", "solve", "sum", "finish")
        )
        assert record["floor_seconds"] > 0
        if "cg" in record["variant"]:
            residuals = np.load(outcome.folder / record["artifacts"]["residuals"])
            assert len(residuals) == record["metrics"]["iterations"] + 1
            assert residuals[0] == pytest.approx(1)
            assert residuals[-1] < 1e-5
            assert record["metrics"]["solves"] == 3


@pytest.mark.gpu
def test_direct_holds_less_than_sixteen_coarse_fields(arena):
    record = arena.verify("lattice", "grid=128,kind=twist", "--variant=direct", "--precision=f32")
    field = 4 * 128**3
    assert all_right(record).record["memory"]["device_work"] + 3 * field <= 16 * field
