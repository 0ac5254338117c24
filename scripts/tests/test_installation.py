"""An installation, an archive and a bundle run from wherever they are moved to."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from packing import PROJECT, SCRIPTS, call, check_licences

SCRIPT = SCRIPTS / "bundle"


def check_that_it_stands_alone(arena, prefix):
    arena.program = prefix / "bin/fftarena"
    modules = [*prefix.glob("lib/*.so"), *prefix.glob("lib/fftarena/*.so")]
    libraries = re.findall(r"\t(\S+) => (.*)", call("ldd", arena.program, *modules))
    outside = {name.split(".")[0] for name, path in libraries if not path.startswith(str(prefix))}
    assert "libfftw3.so.3" in dict(libraries)
    assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libcuda", "libOpenCL"}
    check_licences(prefix)

    # A Python with no packages at all.
    bare = arena.folder / "python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    outcome = arena.run("fft", "64", "--variant=fftw", env={"FFTARENA_PYTHON": str(bare)})
    assert (outcome.code, "ocf64" in (outcome.folder / "report.html").read_text()) == (0, True)
    assert arena("report", outcome.folder).code == 0
    assert "<img" in (outcome.folder / "report.html").read_text()
    assert arena("compare", outcome.folder, outcome.folder, "--html=a.html").code == 0


def test_an_installation(arena, installed, catalogue):
    check_that_it_stands_alone(arena, installed)
    available = json.loads(arena("list", "--json").out)["variants"]
    assert [v["available"] for v in available] == [v["available"] for v in catalogue["variants"]]


def test_an_archive(arena, cache):
    call(
        cache["CMAKE_CPACK_COMMAND"],
        "--config",
        arena.root / "CPackConfig.cmake",
        "-B",
        arena.folder,
    )
    (archive,) = arena.folder.glob("fftarena-*.tar.gz")
    call("tar", "--extract", "--file", archive, "--directory", arena.folder)
    check_that_it_stands_alone(arena, arena.folder / archive.name.removesuffix(".tar.gz"))


@pytest.mark.usefixtures("cache")
def test_a_bundle_is_small(arena):
    call(SCRIPT, arena.folder / "packed")
    bundle = (arena.folder / "packed").rename(arena.folder / "moved here")
    assert sum(path.stat().st_size for path in bundle.rglob("*")) < 40 << 20
    check_that_it_stands_alone(arena, bundle)


def test_a_bundle_leaves_a_folder_of_other_things_alone(arena):
    (arena.folder / "bin").mkdir()
    done = subprocess.run([SCRIPT, arena.folder], capture_output=True, text=True, check=False)
    assert (done.returncode, (arena.folder / "bin").exists()) == (2, True)
    assert "neither empty nor a bundle" in done.stderr


@pytest.fixture
def build_example(arena, installed, cache):
    arena.program = installed / "bin/fftarena"

    # The examples as release 0.1.0 had them.
    released = arena.folder / "0.1.0"
    released.mkdir()
    call("tar", "-xf", PROJECT / "harness/tests/released/examples-0.1.0.tar.xz", "-C", released)

    def build(name, folder, edit=str, where=None, is_released=False):
        examples = released if is_released else installed / "share/fftarena/examples"
        source = shutil.copytree(examples / name, arena.folder / folder)
        for file in source.glob("*.c*"):
            file.write_text(edit(file.read_text()))
        compiler = cache["CMAKE_CXX_COMPILER"]
        settings = {
            **(where or {"CMAKE_PREFIX_PATH": installed}),
            "CMAKE_MAKE_PROGRAM": cache["CMAKE_MAKE_PROGRAM"],
            "CMAKE_CXX_COMPILER": compiler,
            "CMAKE_CXX_FLAGS": "-Wall -Werror",
            "CMAKE_CUDA_COMPILER": cache.get("CMAKE_CUDA_COMPILER"),
            "CMAKE_CUDA_HOST_COMPILER": cache.get("CMAKE_CUDA_HOST_COMPILER"),
            "CMAKE_CUDA_FLAGS": "--Werror=all-warnings",
        }
        options = [f"-D{key}={value}" for key, value in settings.items()]
        cmake = cache["CMAKE_COMMAND"]
        call(cmake, "-S", source, "-B", source / "build", "-G", cache["CMAKE_GENERATOR"], *options)
        call(cmake, "--build", source / "build")
        (plugin,) = source.glob("build/*.so")
        return f"--plugin={plugin}"

    return build


def test_the_released_cpu_example_races_an_edit_of_todays(arena, build_example):
    old = build_example("cpu", "old", is_released=True)
    # The build tree serves as an installation does.
    tree = {"fftarena_DIR": call(arena.root / "bin/fftarena", "--cmake-dir").removesuffix("\n")}
    new = build_example("cpu", "new", lambda text: text.replace("+= odd", "-= odd"), tree)
    outcome = arena.run("fft", "1024", "--precision=f64", "--variant=radix2*", old, new)
    statuses = {name: record["status"] for name, record in outcome.by_variant.items()}
    assert statuses == {"radix2@old": "ok", "radix2@new": "wrong"}


@pytest.mark.parametrize("is_released", [False, True])
def test_the_cuda_example_builds_and_loads(arena, build_example, cache, is_released):
    if cache["FFTARENA_CUDA"] == "OFF":
        pytest.skip("this build has no CUDA")
    assert (
        "direct-sum" in arena("list", build_example("cuda", "example", is_released=is_released)).out
    )
