"""`cpu` with several members of a batch at once."""

import pytest


@pytest.mark.parametrize("threads", [1, 3, 7])
def test_a_batch_that_its_turns_and_threads_do_not_divide(arena, threads):
    cases = [
        f"type={type},modes={modes},points=2500,batch=11,tol=1e-3"
        for modes in ("2999", "51x38", "9x10x13")
        for type in (1, 2, "spread", "interp")
    ]
    crowded = "modes=9x8,points=12000,dist=coincident,batch=3,tol=1e-6"
    variants = "--variant=cpu,cpu[members=2],cpu[members=6]"
    outcome = arena.verify(
        "nufft", *cases, crowded, variants, f"--threads={threads}", "--precision=f32"
    )
    assert (outcome.code, outcome.failures) == (0, [])
    assert {record["status"] for record in outcome.records} == {"ok"}
