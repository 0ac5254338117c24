"""A build with CUDA has the code that it claims, and says what a machine lacks."""

import json
import re
import shutil
import struct

import pytest


@pytest.fixture
def claim(arena):
    text = json.loads((arena.root / "share/fftarena/build.json").read_text())["cuda"]
    if not text:
        pytest.skip("this build has no CUDA")
    return text


def code_in(module):
    """For each of its fat binaries, the set of (kind, architecture)."""
    data = module.read_bytes()
    for header in re.finditer(rb"\x50\xed\x55\xba\x01\x00\x10\x00(.{8})", data, re.DOTALL):
        start, entries = header.end(), set()
        while start < header.end() + int.from_bytes(header[1], "little"):
            kind, header_bytes, code_bytes, architecture = struct.unpack_from(
                "<H2xIQ12xI", data, start
            )
            entries.add(({1: "PTX", 2: "machine code"}[kind], architecture / 10))
            start += header_bytes + code_bytes
        yield entries


def test_every_kernel_has_the_code_that_list_claims(arena, claim):
    assert claim in " ".join(arena("list").out.split())
    real = re.search(r"compute capability ([\d., ]*\d)", claim)
    claimed = {("machine code", float(card)) for card in (real[1].split(",") if real else ())}
    claimed |= {("PTX", float(card)) for card in re.findall(r"PTX for ([\d.]+)", claim)}
    modules = [
        *arena.root.glob("lib/fftarena/*-cuda.so"),
        arena.root / "lib/libfftarena_kernels.so",
    ]
    found = [entries for module in modules for entries in code_in(module)]
    assert len(found) > 20
    assert all(claimed <= entries for entries in found)


@pytest.mark.usefixtures("claim")
def test_list_names_a_driver_that_is_too_old_and_the_cure(arena):
    shutil.copy(arena.root / "lib/fftarena/tests/old-driver.so", arena.folder / "libcuda.so.1")
    listed = json.loads(arena("list", "--json", env={"LD_LIBRARY_PATH": str(arena.folder)}).out)
    reasons = {item["name"]: item["reason"] for item in listed["devices"] + listed["variants"]}
    assert re.search(r"driver runs CUDA 11.4 at most. Update the driver to 5\d\d", reasons["cuda"])
    assert (reasons["fused"], reasons["fftw"]) == (reasons["cuda"], None)


@pytest.mark.usefixtures("claim")
def test_cufft_comes_from_a_python_package_before_a_toolkit(arena):
    def release(**env):
        variants = json.loads(arena("list", "--json", env=env).out)["variants"]
        return next(v["libraries"]["cuFFT"] for v in variants if v["name"] == "cufft")

    assert re.fullmatch(r"1[12]\.\d+\.\d+", release())
    for file in ("nvidia/cufft/lib/libcufft.so.11", "nvidia/cu13/lib/libcufft.so.12"):
        (arena.folder / file).parent.mkdir(parents=True)
        shutil.copy(arena.root / "lib/fftarena/tests/impostor-cufft.so", arena.folder / file)
    assert release(FFTARENA_PACKAGES=f"/nowhere:{arena.folder}") == "7.7.7"


@pytest.mark.usefixtures("claim")
def test_the_other_major_version_serves_where_ours_does_not_load(arena):
    files = [
        arena.folder / f"nvidia/{name}"
        for name in ("cufft/lib/libcufft.so.11", "cu13/lib/libcufft.so.12")
    ]

    def variants():
        listed = json.loads(
            arena("list", "--json", env={"FFTARENA_PACKAGES": str(arena.folder)}).out
        )
        return {variant["name"]: variant for variant in listed["variants"]}

    for file in files:
        file.parent.mkdir(parents=True)
        file.write_text("no library")
    without = variants()
    assert (without["cufft"]["libraries"], without["fused"]["role"]) == ({}, "own")
    shutil.copy(arena.root / "lib/fftarena/tests/impostor-cufft.so", files[0])
    assert variants()["cufft"]["libraries"] == {"cuFFT": "7.7.7"}
