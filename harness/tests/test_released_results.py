"""Results that a released version stored. The archives in released/ never change."""

import csv
import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

ARCHIVES = ["schema-1.tar.xz", "results-0.2.0.tar.xz"]

pytestmark = pytest.mark.parametrize(
    "suite", ["fft", "nufft", pytest.param("fk20", marks=pytest.mark.blst), "lattice"]
)


@pytest.fixture(params=ARCHIVES)
def stored(arena, request, suite):
    archive = Path(__file__).with_name("released") / request.param
    subprocess.run(["tar", "-xf", archive, suite], cwd=arena.folder, check=True)
    lines = (arena.folder / suite / "results.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def fields(value, path=()):
    if not isinstance(value, dict):
        return {path}
    return {field for key, member in value.items() for field in fields(member, (*path, key))}


def test_every_record_is_exported_as_it_was_stored(arena, suite, stored):
    assert arena("export", suite, "--csv=out.csv").code == 0
    with (arena.folder / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(stored) > 0
    for row, record in zip(rows, stored, strict=True):
        for name in ("suite", "case", "precision", "variant", "status"):
            assert row[name] == record[name]
        assert float(row["execute_seconds"] or 0) == record.get("seconds", {}).get("execute", 0)
        assert float(row["l2_error"] or 0) == ((record["error"] or {}).get("l2") or 0)


def test_the_report_shows_every_record(arena, suite, stored):
    outcome = arena("report", suite)
    assert (outcome.code, outcome.err) == (0, "")
    page = (arena.folder / suite / "report.html").read_text()
    listing = page.split(f"<h2>All records: {suite}</h2>")[1].split("</table>")[0]
    assert listing.count("<tr") == 1 + len(stored)
    assert "<img" in page


def test_the_gate_takes_it_for_a_baseline(arena, suite, stored):
    outcome = arena("compare", suite, suite, "--junit=out.xml")
    assert outcome.code == 0
    assert len(list(ElementTree.parse(arena.folder / "out.xml").iter("testcase"))) == len(stored)


@pytest.mark.opencl
def test_the_stored_command_still_gives_its_records_and_their_fields(arena, suite, stored):
    for plugin in ("fft-broken.so", "mock-device.so"):
        shutil.copy(arena.root / "lib/fftarena/tests" / plugin, arena.folder)
    context = json.loads((arena.folder / suite / "context.json").read_text())
    _program, *arguments, _folder = context["command"]
    folder = arena.folder / "again"
    again = arena(*arguments, folder, env={"FFTARENA_PYTHON": "true"}, folder=folder)
    assert context.keys() <= again.context.keys()
    # A GPU adds variants to a command that names none.
    variants = {record["variant"] for record in stored}
    records = [record for record in again.records if record["variant"] in variants]
    for old, new in zip(stored, records, strict=True):
        # On a busy machine the gate may open by itself, which leaves no time for queuing.
        optional = {("queue_seconds",)}
        if old["variant"] == "clfft":
            # The host's pace does not matter if OpenCL's device is a GPU.
            optional |= {("host_pace",), ("host_wait",)}
        assert fields(old) - optional <= fields(new)
        for name in ("case", "precision", "variant", "status"):
            assert new[name] == old[name]
