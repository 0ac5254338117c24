"""`tiled` with our own pruned FFT, before the judge: emulated, and on a GPU."""

import random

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
