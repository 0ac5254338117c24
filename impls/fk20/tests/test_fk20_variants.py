"""Every variant, on the host and on a GPU."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from kzg_files import (
    BLOB_BYTES,
    G1,
    INFINITY,
    R,
    blob_of,
    compressed,
    doubled,
    monomial_blob,
    setup_lines,
    split_output,
)

pytestmark = pytest.mark.blst

SCHEDULES = ["streams", "graph", "levels"]


class Side:
    def __init__(self, arena, on_gpu):
        self.arena = arena
        self.on_gpu = on_gpu
        self.pipelines = ["fast"] if on_gpu else ["cpu", "blst"]
        self.stages = self.pipelines + (SCHEDULES if on_gpu else ["textbook"])

    def __call__(self, variants, *arguments, command=None):
        """All of them must be right."""
        plugins = [] if self.on_gpu else self.arena.plugins("mock-device", "fk20-test-variants")
        outcome = (command or self.arena.verify)(
            "fk20", *arguments, "--variant", ",".join(variants), *plugins
        )
        assert (outcome.code, outcome.failures) == (0, [])
        assert {record["status"] for record in outcome.records} == {"ok"}
        assert len({record["variant"] for record in outcome.records}) == len(variants)
        return outcome

    def blob_outputs(self, blobs, setup, variants):
        (self.arena.folder / "blobs").write_bytes(blobs)
        outcome = self(variants, "--input=blobs", f"--input=setup={setup}", "--save-output")
        return [split_output((outcome.folder / r["output"]).read_bytes()) for r in outcome.records]


@pytest.fixture(params=["host", pytest.param("gpu", marks=pytest.mark.gpu)])
def side(request, arena):
    return Side(arena, request.param == "gpu")


def ckzg_reason(arena, **env):
    variants = json.loads(arena("list", "--json", env=env).out)["variants"]
    (variant,) = (variant for variant in variants if variant["name"] == "ckzg")
    return "" if variant["available"] else variant["reason"]


@pytest.fixture
def ckzg(arena):
    if reason := ckzg_reason(arena):
        pytest.skip(f"needs ckzg: {reason}")
    return "ckzg"


def test_the_stage_at_every_length(side):
    longest = 12 if side.on_gpu else 8
    cases = [
        f"length={1 << bits},rows={max(2, 150 >> bits)},root={5 + bits % 2 * 2}"
        for bits in range(2, longest + 1)
    ]
    side(side.stages, *cases, "length=16,rows=1")


def test_the_longest_stage_on_the_host(arena):
    assert arena.verify("fk20", "length=4096", "--variant=cpu").record["status"] == "ok"


def test_the_stage_is_saved_as_compressed_points(side):
    outcome = side(side.stages, "length=8,rows=3", "--save-output")
    first, *others = (np.load(outcome.folder / record["output"]) for record in outcome.records)
    assert (first.shape, first.dtype) == ((3, 8, 48), np.uint8)
    assert np.all(first[:, :, 0] & 0x80)
    assert all(np.array_equal(first, other) for other in others)


def test_proofs_of_many_sizes(side):
    sizes = [(2, 1), (64, 1), (64, 32), (128, 4), (256, 16)]
    sizes += [(4096, 16), (16384, 8)] if side.on_gpu else []
    cases = [
        f"coefficients={count},cell={cell},rows={5 + i},root={5 + i % 2 * 2}"
        for i, (count, cell) in enumerate(sizes)
    ]
    side(side.pipelines, *cases)


def test_rows_that_take_turns_in_groups(side):
    if side.on_gpu:
        side(["fast", "fast[arrays=host]"], "count=1501", "op=recover,count=1501")
    else:
        side(["in-groups"], "length=8,rows=7", "coefficients=8,cell=2,rows=7", "count=3")
        side(["in-groups"], "op=recover,count=3")


def test_tables_keep_to_their_budget(side):
    own = side.pipelines[0]
    budgets = {3072: 1, 20000: 3, 1 << 20: 9}
    outcome = side([f"{own}[tables={size}]" for size in budgets], "coefficients=16,cell=4,rows=5")
    for size, bits in budgets.items():
        metrics = outcome.by_variant[f"{own}[tables={size}]"]["metrics"]
        assert (metrics["window_bits"], metrics["table_bytes"]) == (bits, 32 * 96 << bits - 1)
    record = side.arena.verify("fk20", "count=1", f"--variant={own}[tables=512k]").record
    assert record["status"] == "unsupported"
    assert "smallest tables take 768 KiB, and they may take 512 KiB" in record["reason"]


def test_blst_keeps_to_the_windows_that_it_has(arena):
    outcome = arena.verify(
        "fk20", "coefficients=4,cell=1", "--variant=blst[tables=1G],blst[tables=1k]"
    )
    assert outcome.by_variant["blst[tables=1073741824]"]["metrics"]["window_bits"] == 14
    assert "smallest tables take 1.5 KiB" in outcome.by_variant["blst[tables=1024]"]["reason"]


def test_blobs_that_have_failed_in_libraries(side):
    (side.arena.folder / "setup").write_text("\n".join(setup_lines()))
    blobs = [bytes(BLOB_BYTES), blob_of([R - 1] * 4096), monomial_blob(64), monomial_blob(65)]
    expected = [INFINITY, INFINITY, compressed(G1), compressed(doubled(G1))]
    for output in side.blob_outputs(b"".join(blobs), "setup", side.pipelines):
        assert [proofs for _, proofs in output] == [[proof] * 128 for proof in expected]
        assert [cells for cells, _ in output[:2]] == [2 * blob for blob in blobs[:2]]


def test_each_width_of_lanes_that_the_processor_has(arena):
    cases = ["coefficients=64,cell=4,rows=9", "count=2,columns=5"]
    outcome = arena.verify("fk20", *cases, "--variant=cpu[lanes=1],cpu[lanes=8]")
    on_eight = "ok" if "avx512ifma" in Path("/proc/cpuinfo").read_text() else "unsupported"
    found = sorted((record["variant"], record["status"]) for record in outcome.records)
    assert found == 2 * [("cpu[lanes=1]", "ok")] + 2 * [("cpu[lanes=8]", on_eight)]


def test_verification_of_many_sizes(side):
    sizes = [(1, 1), (2, 1), (1, 3), (5, 8), (1, 128)] + ([(72, 128)] if side.on_gpu else [])
    side(side.pipelines[:1], *(f"count={count},columns={columns}" for count, columns in sizes))


def test_ckzg_recovers_and_verifies(arena, ckzg):
    cases = ["op=recover,count=5,missing=one", "count=3,columns=5"]
    Side(arena, False)([f"{ckzg}[precompute=0]"], *cases)


def test_the_official_vectors_of_recovery_and_verification(side, official):
    """The library's test has all of them. The host takes seconds for each file here."""
    names = ["recover/valid_half_missing_first_half", "valid_6"]
    names += [
        f"verify/{name}" for name in ("incorrect_proof", "valid_not_sorted", "valid_zero_cells")
    ]
    files = [official / f"{name}.yaml" for name in names]
    if side.on_gpu:
        files = [f for f in sorted(official.glob("*/*.yaml")) if "invalid" not in f.name]
    for file in files:
        options = [f"--input={file}", f"--input=setup={official / 'trusted_setup.txt'}"]
        outcome = side(side.pipelines[:1], *options, "--save-output")
        answer = file.read_text().partition("output:")[2]
        parts = [bytes.fromhex(digits) for digits in re.findall("0x([0-9a-f]*)", answer)]
        expected = b"".join(parts) or bytes(["true" in answer])
        assert (outcome.folder / outcome.record["output"]).read_bytes() == expected


def test_times_phases_and_the_floor(side):
    own = side.pipelines[0]
    case = "count=2" if side.on_gpu else "coefficients=64,cell=8,rows=2"
    record = side([own], case, command=side.arena.run).record
    phases = record["seconds"].keys() - {"plan", "first", "execute", "end_to_end"}
    assert phases == {"spectra", "sums", "stage"} | (
        {"cells", "compress"} if side.on_gpu else set()
    )
    rate = record["ceilings"]["fp_product"]
    assert 1e6 < rate < 1e12
    assert record["floor_seconds"] == pytest.approx(record["problem"]["products"] / rate)


@pytest.mark.gpu
def test_the_schedules_count_their_launches(arena):
    variants = [*SCHEDULES, "streams[events=timed,connections=2]"]
    outcome = Side(arena, True)(variants, "length=16,rows=40", command=arena.run)
    metrics = [outcome.by_variant[name]["metrics"] for name in variants]
    assert [each["launches"] for each in metrics] == [56, 56, 7, 56]
    assert (metrics[0]["timed_events"], metrics[3]["timed_events"]) == (0, 1)
    assert metrics[3]["connections"] == 2


def hex_strings(path):
    return re.findall(r"'(0x[0-9a-f]*)'", path.read_text())


def test_the_official_setup_as_json_gives_the_same_proofs(arena, official):
    def proofs(name):
        options = [f"--input=setup={official / name}", "--variant=cpu", "--save-output"]
        outcome = arena.verify("fk20", "op=proofs,coefficients=64,cell=4", *options)
        return (outcome.folder / outcome.record["output"]).read_bytes()

    assert proofs("trusted_setup_4096.json") == proofs("trusted_setup.txt")


def check_official_vectors(side, official, variants):
    vectors = [hex_strings(official / f"valid_{i}.yaml") for i in range(7)]
    blobs = "\n".join(vector[0] for vector in vectors).encode()
    expected = []
    for _, *parts in vectors:
        values = [bytes.fromhex(part[2:]) for part in parts]
        expected.append((b"".join(values[:128]), values[128:]))
    for output in side.blob_outputs(blobs, official / "trusted_setup.txt", variants):
        assert output == expected


def test_the_official_vectors(side, official):
    check_official_vectors(side, official, side.pipelines)


def test_the_official_vectors_on_ckzg(arena, official, ckzg):
    check_official_vectors(Side(arena, False), official, [ckzg])


@pytest.mark.parametrize(
    ("number", "cause"),
    [(0, "not below the modulus"), (1, "not below the modulus"), (2, "131073"), (3, "131071")],
)
def test_the_official_blobs_to_refuse(side, official, number, cause):
    (blob,) = hex_strings(official / f"invalid_blob_{number}.yaml")
    (side.arena.folder / "blob").write_text(blob)
    outcome = side.arena.verify("fk20", "--input=blob", "--variant", side.pipelines[0])
    assert outcome.code == 2
    assert cause in outcome.err


def test_ckzg_takes_our_setup_and_only_blobs(arena, ckzg):
    outcome = arena.verify("fk20", "count=1", "length=4", f"--variant={ckzg}[precompute=0]")
    assert [record["status"] for record in outcome.records] == ["ok", "unsupported"]


def test_ckzg_is_not_blamed_for_a_setup_with_no_lagrange_form(arena, ckzg):
    lines = setup_lines()
    lines[2:4098] = lines[-4096:]
    (arena.folder / "setup").write_text("\n".join(lines))
    record = arena.verify("fk20", "--input=setup=setup", "--variant", ckzg).record
    assert (record["status"], "Lagrange" in record["reason"]) == ("unsupported", True)


def test_ckzg_of_another_version_is_unavailable(arena):
    (folder := arena.folder / "packages").mkdir()
    assert "No such file" in ckzg_reason(arena, FFTARENA_CKZG=str(folder / "missing.so"))
    shutil.copy(arena.root / "lib/fftarena/tests/impostor-finufft.so", folder / "ckzg.abi3.so")
    assert "its version is unknown" in ckzg_reason(arena, FFTARENA_CKZG=str(folder))
    (facts := folder / "ckzg-1.0.2.dist-info").mkdir()
    assert "it is version 1.0.2, and only" in ckzg_reason(arena, FFTARENA_CKZG=str(folder))
    facts.rename(folder / "ckzg-2.1.7.dist-info")
    assert "it has no function" in ckzg_reason(arena, FFTARENA_CKZG=str(folder))
