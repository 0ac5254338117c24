"""CSV, Google Benchmark's JSON and JUnit, and known failures in a run."""

import csv
import json
from xml.etree import ElementTree

import pytest
from stored import MARKUP, failure, record, write_run


def test_csv_has_a_row_for_each_record_and_no_formula(arena):
    names = [MARKUP, "+1", "-1", "@a", " =a", "a,b;\n\N{GREEK SMALL LETTER PI}"]
    write_run(arena.folder / "run", failure(), *(record(variant=name) for name in names))
    assert arena("export", "run", "--csv=new/out.csv").code == 0
    with (arena.folder / "new/out.csv").open(newline="", encoding="utf-8") as file:
        first, *rows = csv.DictReader(file)
    assert (first["status"], first["reason"], first["execute_seconds"]) == (
        "wrong",
        "it is off",
        "",
    )
    assert [row["variant"] for row in rows] == [
        *("'" + name for name in names[:-1]),
        "a,b; \N{GREEK SMALL LETTER PI}",
    ]
    assert (float(rows[0]["execute_seconds"]), float(rows[0]["l2_error"])) == (1e-3, 1e-7)


def test_csv_has_the_same_columns_even_where_no_suite_can_load(arena):
    for module in (arena.move_to_a_copy() / "lib/fftarena").glob("*.so"):
        module.unlink()
    made = record()
    made["seconds"]["setpts"] = 0.5
    write_run(arena.folder / "run", made)
    header, row = csv.reader(arena("export", "run", "--csv=-").out.splitlines())
    assert ",".join(header) == (
        "suite,case,precision,variant,role,status,l2_error,l2_limit,max_error,max_limit,method,"
        "plan_seconds,first_seconds,execute_seconds,end_to_end_seconds,setpts_seconds,"
        "floor_seconds,data,host_bytes,device_bytes,reason,unreliable,uncertainty,"
        "unreliable_end_to_end,adapted"
    )
    assert row[header.index("setpts_seconds")] == "0.5"


@pytest.mark.alone
def test_benchmark_json_has_a_repetition_for_each_sample_of_a_right_answer(arena):
    run = arena.run(*arena.toy("spin,throws"))
    exported = json.loads(arena("export", run.folder, "--benchmark=/dev/stdout").out)
    *repetitions, median = exported["benchmarks"]
    spin = run.by_variant["spin"]
    assert [r["real_time"] * 1e-9 for r in repetitions] == pytest.approx(spin["samples"])
    assert {(r["name"], r["time_unit"]) for r in repetitions} == {("toy/5/exact/spin", "ns")}
    assert (median["name"], median["run_type"]) == ("toy/5/exact/spin_median", "aggregate")
    assert median["real_time"] * 1e-9 == pytest.approx(spin["seconds"]["execute"])


def test_an_export_that_cannot_be_made_writes_nothing(arena):
    write_run(arena.folder / "run", failure())
    assert "needs --csv" in arena("export", "run").err
    outcome = arena("export", "run", "--csv=a.csv", "--benchmark=a.json")
    assert (outcome.code, "needs times" in outcome.err) == (2, True)
    assert list(arena.folder.glob("a.*")) == []


def outcomes(file):
    tests = ElementTree.parse(file).iter("testcase")
    return {test.get("classname"): [child.tag for child in test] for test in tests}


def test_junit_tells_what_the_exit_code_does(arena):
    outcome = arena.verify(*arena.toy("right,throws,uninstalled,<b>*"), "--junit=out.xml")
    assert outcome.code == 1
    assert outcomes(arena.folder / "out.xml") == {
        "fftarena.command": ["failure"],
        "toy.right": [],
        "toy.throws": ["failure"],
        "toy.<b>$x$|`'\"</b>": ["failure"],
    }


def test_junit_is_what_jenkins_and_gitlab_read(arena):
    """Jenkins cuts a class name at its last dot. GitLab keeps one test for each class and name."""
    variants = ["plain", "v1.2", "v1_2", "v1_2.", "finufft[sigma=1.25]"]
    write_run(arena.folder / "run", *(record(variant=name) for name in variants), failure())
    root = ElementTree.fromstring(arena("export", "run", "--junit=-").out)
    tests = [(test.get("classname"), test.get("name")) for test in root.iter("testcase")]
    assert len(set(tests)) == len(variants) + 1
    assert {name.rpartition(".")[0] for name, _ in tests} == {"fft"}
    assert tests[4][0] == "fft.finufft[sigma=1_25]"
    assert tests[4][1] == tests[0][1] + " (finufft[sigma=1.25])"
    seconds = sum(float(test.get("time")) for test in root.iter("testcase"))
    for element in (root, root.find("testsuite")):
        assert (element.get("tests"), element.get("failures")) == ("6", "1")
        assert float(element.get("time")) == pytest.approx(seconds)
    assert seconds > 0


def test_junit_fails_where_nothing_was_judged(arena):
    assert arena.verify(*arena.toy("right", "0"), "--junit=out.xml").code == 3
    assert outcomes(arena.folder / "out.xml") == {
        "fftarena.command": ["failure"],
        "toy.right": ["skipped"],
    }


def test_a_known_failure_is_recorded_and_does_not_fail_a_run(arena):
    (arena.folder / "known.txt").write_text("toy 5 * throws # it is reported\n")
    options = ["--known-failures=known.txt", "--junit=out.xml"]
    outcome = arena.verify(*arena.toy("right,throws"), *options)
    assert (outcome.code, outcome.by_variant["throws"]["status"]) == (0, "failed")
    assert "a known failure: it is reported" in outcome.out
    assert outcomes(arena.folder / "out.xml")["toy.throws"] == ["skipped"]
    assert arena.verify(*arena.toy("right,throws", "5", "6"), *options).code == 1
    assert arena.verify(*arena.toy("throws"), *options).code == 0
