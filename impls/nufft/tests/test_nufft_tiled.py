"""What only `tiled` has: its own FFT, batches at once, smaller grids, and tensor cores."""

import random

import pytest

SUITE, VARIANTS = "nufft", ["tiled[fft=fused]"]


def test_odd_and_even_modes_in_both_orders(side):
    draw = random.Random(22)
    shapes = ["1", "2", "37", "1x9", "20x15", "7x1x12", "9x10x11", "3x700", "700x3"]
    cases = [
        f"type={type},modes={modes},points=300,sign={draw.choice([-1, 1])},"
        f"order={draw.choice(['centred', 'fft'])},batch={draw.choice([1, 3])}"
        for modes in shapes
        for type in (1, 2)
    ]
    side.right_records(*cases, "type=3,modes=12x9,points=200,targets=99", variants=VARIANTS)


def test_an_axis_that_no_tile_holds(side):
    shapes = ["40001", "6001x3", "3x12000"] + ["1500001", "40000x40"] * (not side.emulated)
    cases = [f"type={type},modes={modes},points=50,tol=1e-2" for modes in shapes for type in (1, 2)]
    side.right_records(*cases, variants=VARIANTS)


def test_a_batch_that_its_turns_do_not_divide(side):
    cases = [
        f"type={type},modes={modes},points=150,batch=11,tol=1e-3"
        for modes in ("30", "12x14", "8x9x10")
        for type in (1, 2, "spread", "interp")
    ]
    crowded = "modes=9x8,points=12000,dist=coincident,batch=3,tol=1e-6"
    variants = ["tiled[members=6,fft=fused,sort=on]", "tiled[members=2,fft=pruned]"]
    side.right_records(*cases, crowded, variants=variants)


def test_the_most_points_that_are_counted_and_the_fewest_that_a_radix_sort_takes(side):
    cases = [
        f"type={type},modes={modes},points={points},dist=radial,tol=1e-1"
        for type, modes in (("spread", "40x36"), ("interp", "12x10x14"))
        for points in (2**17, 2**17 + 1)
    ]
    side.right_records(*cases, "--precision=f32", variants=["tiled"])


def test_a_smaller_grid_is_about_as_accurate(side):
    cases = [
        f"type={type},modes={modes},points=400,tol={tol}"
        for modes, tol in (("300", "1e-5"), ("60x45", "1e-4"), ("20x24x22", "1e-3"))
        for type in (1, 2)
    ]
    records = side.right_records(*cases, variants=[f"tiled[widening={n}]" for n in (0, 1, 4)])
    usual = {(r["case"], r["precision"]): r for r in records if "=0" in r["variant"]}
    for record in records:
        error = usual[record["case"], record["precision"]]["error"]["l2"]
        assert record["error"]["l2"] <= max(1.5 * error, record["problem"]["tolerance"])
    assert min(record["metrics"].get("sigma", 2) for record in records) < 1.4


@pytest.mark.parametrize("type", ["spread", "interp"])
def test_tensor_cores_agree_with_plain_arithmetic(side, type, monkeypatch):
    """With `rows` it does not use them. They sum in another order, and so round differently."""
    monkeypatch.setenv("FFTARENA_EMULATED_MMA", "1")
    cases = [
        f"type={type},modes=21x20x23,points=150,tol=1e-9,batch=2",
        f"type={type},modes=16x17x16,points=400,tol=1e-7,dist=clustered",
    ]
    records = side.right_records(*cases, "--precision=f64", variants=["tiled", "tiled[rows=16]"])
    errors = {(r["case"], r["variant"]): r["error"]["l2"] for r in records}
    assert len(set(errors.values())) == 4


def test_without_nvrtc_it_uses_cufft(arena):
    plugins = arena.plugins("mock-device", "nufft-emulated")
    variants = "--variant=emulated-tiled,emulated-tiled[fft=fused]"
    case, env = "modes=70x80,points=99,batch=4,tol=1e-3", {"FFTARENA_EMULATED_NO_NVRTC": "1"}
    outcome = arena.verify("nufft", case, "--precision=f32", variants, *plugins, env=env)
    assert [record["status"] for record in outcome.records] == ["ok", "unsupported"]
