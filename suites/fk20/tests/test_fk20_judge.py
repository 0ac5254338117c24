"""The judge must catch every broken variant, and say where."""

import pytest
from kzg_files import setup_lines

pytestmark = pytest.mark.blst

STAGE = "op=stage,length=8,rows=1,root=5"
PROOFS = "op=proofs,coefficients=16,cell=4,rows=3,root=5"


def reasons(arena, case, names, *arguments):
    outcome = arena.verify(
        "fk20", case, "--variant", ",".join(names), *arena.plugins("fk20-test-variants"), *arguments
    )
    assert outcome.code == 1
    assert {record["status"] for record in outcome.records} <= {"ok", "wrong"}
    assert all("seconds" not in record for record in outcome.records)
    return {name: record.get("reason") or "" for name, record in outcome.by_variant.items()}


def check(arena, case, expected, *arguments):
    found = reasons(arena, case, expected, *arguments)
    for name, text in expected.items():
        assert text in found[name] if text else found[name] == "", name


@pytest.mark.parametrize("case", [STAGE, "op=stage,length=64,rows=6,root=7"])
def test_broken_stages(arena, case):
    wrong = "of row 0 is another point of the group"
    expected = dict.fromkeys(("other-root", "no-scale", "wrong-half", "no-bit-reversal"), wrong)
    check(
        arena,
        case,
        expected | {"textbook": "", "cannot-double": "on the hard input 'special points'"},
    )


def test_broken_habits(arena):
    expected = {
        "unwritten-point": "point 7 of row 0 was never written",
        "unreduced": "point 7 of row 0 has a coordinate that is not below p",
        "off-the-curve": "point 7 of row 0 is not on the curve",
        "off-the-subgroup": "point 7 of row 0 is outside the subgroup",
        "first-buffers": "on its second execution, point 0 of row 0 was never written",
        "skips-repeats": "on an input that it had passed, point 0 of row 0 was never written",
        "overruns": "output",
        "changes-input": "it changed byte 5 of the input",
    }
    check(arena, STAGE, expected)


def test_a_plan_that_idles_while_it_is_timed_gets_no_time(arena):
    plugins = arena.plugins("fk20-test-variants")
    record = arena.run("fk20", STAGE, "--variant=skips-when-timed", *plugins).record
    assert record["reason"].endswith("had passed, point 0 of row 0 was never written")
    assert "seconds" not in record


@pytest.fixture(params=["known secret", "pairings"])
def setup(request, arena):
    (arena.folder / "setup.txt").write_text("\n".join(setup_lines()))
    return ["--input=setup=setup.txt"] if request.param == "pairings" else []


def test_broken_proofs(arena, setup):
    # The right one is not the first, so that both ways of judging with pairings are taken.
    expected = {
        "other-root": "of row 0 is another point",
        "off-the-subgroup": "proof 7 of row 2 is outside the subgroup",
        "negated-point": "proof 7 of row 2 is another point",
        "cpu": "",
        "unwritten-point": "proof 7 of row 2 was never written",
    }
    check(arena, PROOFS, expected, *setup)


def test_broken_blobs(arena, setup):
    expected = {
        "no-bit-reversal": "of blob 0 is another point",
        "negated-point": "proof 127 of blob 0 is another point",
        "wrong-cell": "element 63 of cell 127 of blob 0 is wrong",
        "copies-blobs": "element 0 of cell 64 of blob 0 was never written",
    }
    check(arena, "count=1", expected, *setup)


def test_broken_recoveries(arena):
    expected = {
        "wrong-cell": "element 63 of cell 127 of blob 0 is wrong",
        "changes-input": "it changed byte 5 of the input",
    }
    check(arena, "op=recover,missing=first", expected)


def test_a_variant_gets_no_operation_that_it_has_not_declared(arena):
    plugins = arena.plugins("fk20-test-variants")
    outcome = arena.verify("fk20", "op=recover", "op=verify", "--variant=textbook", *plugins)
    assert [record["reason"] for record in outcome.records] == [
        "it recovers no cells (the capability recover)",
        "it verifies no cells (the capability verify)",
    ]


def test_a_careful_verifier_passes_under_any_setup(arena, setup):
    expected = {"careful": "", "says-yes": "accepted a batch"}
    check(arena, "count=2,columns=3", expected, *setup, *arena.plugins("fk20-test-verifiers"))


def test_broken_verifiers(arena):
    expected = {
        "says-yes": "accepted a batch with a wrong cell at entry 0",
        "says-no": "rejected a batch that holds",
        "says-nothing": "the answer was never written",
        "says-two": "the answer is 2, not 1 or 0",
        "skips-first": "accepted a batch with a wrong cell at entry 0",
        "skips-last": "accepted a batch with a wrong cell at entry 5",
        "plain-sum": "accepted a batch with two cells whose errors cancel",
        "any-proof": "accepted a batch with a proof outside the subgroup",
        "any-commitment": "accepted a batch with a commitment outside the subgroup",
        "any-element": "accepted a batch with an element that is not below r",
        "any-index": "accepted a batch with an index that is not below 128",
        "any-x": "accepted a batch with a proof whose x is not below p",
        "any-compression": "accepted a batch with a proof without the flag for compression",
        "any-infinite-sign": "accepted a batch with a proof at infinity with a sign",
        "any-infinite-x": "accepted a batch with a proof at infinity with an x",
        "skips-middle": "at entry 3",
        "skips-earlier-copy": "accepted a batch with a wrong cell in the earlier of two copies",
        "skips-later-copy": "accepted a batch with a wrong cell in the later of two copies",
        "skips-infinite-proof": "accepted a batch with infinity in place of a proof",
        "skips-zero-blob": "accepted a batch with a wrong cell of a zero blob",
        "skips-off-curve": "accepted a batch with a proof that is not on the curve",
        "no-constants": "'constant blobs', it rejected a batch that holds",
        "no-infinity": "rejected a batch that holds",
        "needs-order": "rejected a batch that holds",
        "no-repeats": "rejected a batch that holds",
    }
    check(arena, "count=2,columns=3", expected, *arena.plugins("fk20-test-verifiers"))


@pytest.mark.parametrize(("verifier", "output"), [("says-yes", "false"), ("any-x", "null")])
def test_a_failing_batch_is_saved_as_a_test_vector(arena, verifier, output):
    plugins = arena.plugins("fk20-test-verifiers")
    outcome = arena.verify("fk20", "columns=2", "--variant", verifier, "--save-output", *plugins)
    text = (outcome.folder / outcome.record["failing_input"]["blobs"]).read_text()
    assert text.endswith(f"output: {output}\n")


def test_a_verifier_that_says_yes_while_it_is_timed_gets_no_time(arena):
    options = ["count=1,columns=2", "--variant=tires", *arena.plugins("fk20-test-verifiers")]
    assert arena.verify("fk20", *options).record["status"] == "ok"
    record = arena.run("fk20", *options, budget=0.1).record
    assert "accepted a batch with a wrong" in record["reason"]
    assert "seconds" not in record
