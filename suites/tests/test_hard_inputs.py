"""Faults that uniform noise does not show."""

import numpy as np
import pytest
from small_cases import CASES, REAL_SUITES, everywhere, habits, in_each_suite


def family_of(record):
    assert record["status"] == "wrong"
    assert record["reason"].startswith("on the hard input '"), record["reason"]
    return record["reason"].split("'")[1]


@in_each_suite
@pytest.mark.parametrize("command", ["run", "verify"])
def test_zeros(arena, suite, command):
    outcome = getattr(arena, command)(*habits(arena, suite, everywhere("fails-on-zeros")))
    family = "special points" if suite == "fk20" else "zeros"
    assert [family_of(record) for record in outcome.records] == [family] * 3


@pytest.mark.parametrize("suite", REAL_SUITES)
@pytest.mark.parametrize("size", ["large", "small"])
def test_both_ends_of_the_precision(arena, suite, size):
    outcome = arena.verify(
        *habits(arena, suite, everywhere(f"fails-on-{size}"), case=CASES[suite][:1])
    )
    assert [family_of(record) for record in outcome.records] == [f"{size} values"] * 6


@pytest.mark.parametrize("size", ["large", "small"])
def test_both_ends_of_f64_where_the_nufft_reference_is_a_transform(arena, size):
    cases = [f"type={kind},modes=12x10x14,points=500,tol=1e-9" for kind in (1, 2, 3)]
    arguments = habits(arena, "nufft", f"fails-on-{size}", "--precision=f64", case=cases)
    found = [(family_of(r), r["error"]["method"]) for r in arena.verify(*arguments).records]
    assert found == [(f"{size} values", "sampled")] * 3


@pytest.mark.parametrize(
    ("fault", "case", "family"),
    [
        ("nan-at-zero", "ocf4", "zeros"),
        ("nan-at-zero", "ocf2m", "zeros"),
        ("half-inside", "ocf16", "large values"),
        ("drops-small", "ocf4", "small values"),
        ("drops-small", "ocf2m", "small values"),
        ("divides-by-neighbour", "ocf64", "sparse"),
        ("one-scale-for-all", "ocf64*4", "members of very different size"),
    ],
)
def test_a_fault_of_fft_is_named_by_its_family(arena, fault, case, family):
    arguments = ["fft", case, "--precision=f32", "--variant", fault, *arena.plugins("fft-broken")]
    assert family_of(arena.verify(*arguments).record) == family


def test_real_members_that_share_their_errors_are_an_observation(arena):
    arguments = ["fft", "orf64*4", "--precision=f32", "--variant=one-scale-for-all"]
    arguments += arena.plugins("fft-broken")
    outcome = arena.verify(*arguments)
    assert (outcome.code, outcome.record["status"]) == (0, "ok")
    assert outcome.record["observations"]["members_of_very_different_size"]["flaw"]
    assert arena.verify(*arguments, "--strict").code == 1


@pytest.mark.parametrize("case", ["modes=8,points=1", "modes=8,points=40", "modes=8,points=14e4"])
@pytest.mark.parametrize("kind", [1, 2])
def test_special_points_of_nufft(arena, case, kind):
    variants = "fails-at-*,!*@*" + ",fails-on-a-grid-line" * (case != "modes=8,points=1")
    outcome = arena.verify(*habits(arena, "nufft", variants, case=[f"type={kind},{case}"]))
    assert len(outcome.records) >= 6
    assert {family_of(record) for record in outcome.records} == {"special points"}


@in_each_suite
def test_the_ci_preset_has_more_threads_than_it_is_given(arena, suite):
    presets = ["--preset=ci", "--precision=f32"]
    outcome = arena.verify(*habits(arena, suite, "fails-on-many-threads", case=presets))
    wrong = [record for record in outcome.records if record["status"] == "wrong"]
    assert wrong
    assert wrong == [record for record in outcome.records if record.get("threads", 2) > 2]
    repeat = wrong[0]["repeat"]
    assert repeat[repeat.index("--threads") + 1] == str(wrong[0]["threads"])


def test_the_ci_preset_has_a_long_transform(arena):
    presets = ["--preset=ci", "--precision=f32"]
    outcome = arena.verify(*habits(arena, "fft", "fails-on-long", case=presets))
    assert [case for case, *_ in outcome.failures] == ["ocf2097152"]


@pytest.mark.parametrize("suite", REAL_SUITES)
def test_a_failing_input_is_saved_and_fails_as_a_users_own(arena, suite):
    case = {"lattice": ["grid=6,order=1,upsample=2", "--precision=f32"]}.get(suite)
    outcome = arena.verify(*habits(arena, suite, "fails-on-large", "--save-output", case=case))
    files = {name: outcome.folder / f for name, f in outcome.record["failing_input"].items()}
    assert max(np.abs(np.load(file)).max() for file in files.values()) > 1e20
    inputs = [f"--input={name}={file}" for name, file in files.items()]
    again = arena.verify(*habits(arena, suite, "fails-on-large,plain", *inputs, case=case))
    assert again.by_variant["plain"]["status"] == "ok"
    assert again.by_variant["fails-on-large"]["status"] == "wrong"
    assert "hard input" not in again.by_variant["fails-on-large"]["reason"]


@pytest.mark.blst
def test_a_failing_input_of_fk20_is_saved(arena):
    case = ["op=proofs,coefficients=8,cell=2,rows=1"]
    outcome = arena.verify(*habits(arena, "fk20", "fails-on-zeros", "--save-output", case=case))
    assert outcome.record["reason"].endswith("(its input is zeros)")
    saved = np.load(outcome.folder / outcome.record["failing_input"]["array"])
    assert (saved.shape, saved.any()) == ((1, 8, 32), False)


@pytest.mark.parametrize(
    ("case", "data", "answer"),
    [
        ("ocf4", [1, 0, 0, 0], [1] * 4),
        ("ocf16", [1e6] * 16, [1.6e7] + [0] * 15),
        ("ocf4", [1e-25, 0, 0, 0], [1e-25] * 4),
    ],
)
def test_the_judge_takes_the_right_answers_to_small_hard_inputs(arena, case, data, answer):
    inputs = arena.inputs(data=np.array(data, np.complex64))
    outcome = arena.verify("fft", case, *inputs, "--variant=decomposed-cpu", "--save-output")
    assert outcome.record["status"] == "ok"
    found = np.load(outcome.folder / outcome.record["output"])
    np.testing.assert_allclose(found, answer, rtol=1e-6, atol=1e-7 * max(answer))
