"""`cpu` with a wider kernel on a smaller fine grid."""

import random

VARIANTS = ",".join(f"cpu[widening={cells}]" for cells in range(5))


def random_case(draw, tolerances):
    rank = draw.randint(1, 3)
    modes = "x".join(str(draw.randint(1, [400, 70, 30][rank - 1])) for _ in range(rank))
    return (
        f"type={draw.choice([1, 2])},modes={modes},points={draw.randint(200, 600)},"
        f"tol={draw.choice(tolerances)},order={draw.choice(['centred', 'fft'])}"
    )


def test_a_smaller_grid_is_about_as_accurate(arena):
    draw = random.Random(23)
    for precision, digits in (("f32", 6), ("f64", 13)):
        cases = [random_case(draw, [f"1e-{n}" for n in range(1, digits + 1)]) for _ in range(14)]
        outcome = arena.verify("nufft", *cases, "--variant", VARIANTS, "--precision", precision)
        assert (outcome.code, outcome.failures) == (0, [])
        usual = {r["case"]: r["error"]["l2"] for r in outcome.records if "=0" in r["variant"]}
        for record in outcome.records:
            limit = max(1.5 * usual[record["case"]], record["problem"]["tolerance"])
            assert record["error"]["l2"] <= limit, (record["case"], record["variant"])
        assert min(record["metrics"].get("sigma", 2) for record in outcome.records) < 1.4


def test_repeated_points_keep_the_tolerance(arena):
    shapes = ["400", "60x50", "30x24x36"]
    cases = [
        f"modes={shape},points=3e4,dist=coincident,tol={tol}"
        for shape in shapes
        for tol in ("1e-4", "1e-5")
    ]
    outcome = arena.verify("nufft", *cases, "--variant", VARIANTS, "--precision=f32")
    assert (outcome.code, outcome.failures) == (0, [])


def test_each_size_of_vector_is_right_or_declined(arena):
    draw = random.Random(24)
    cases = [random_case(draw, ["1e-2", "1e-4", "1e-6"]) for _ in range(6)]
    outcome = arena.verify(
        "nufft", *cases, "--variant=cpu[vectors=16],cpu[vectors=32],cpu[vectors=64]"
    )
    for record in outcome.records:
        is_missing = "=16" not in record["variant"] and "no vectors of" in record.get("reason", "")
        assert record["status"] == ("unsupported" if is_missing else "ok")
