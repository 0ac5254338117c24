"""C programs against an installed kernel library."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from packing import call

SUITES = ["fft", "nufft", "fk20", "lattice"]
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


@pytest.fixture(scope="module")
def compiler(cache):
    return re.sub(r"[gc]\+\+$", "gcc", cache["CMAKE_CXX_COMPILER"])


def test_the_examples_build_with_cmake_and_are_right(arena, installed, cache, compiler, catalogue):
    settings = {
        "CMAKE_PREFIX_PATH": installed,
        "CMAKE_MAKE_PROGRAM": cache["CMAKE_MAKE_PROGRAM"],
        "CMAKE_C_COMPILER": compiler,
        "CMAKE_C_FLAGS": " ".join(STRICT),
        "CUDAToolkit_NVCC_EXECUTABLE": cache.get("CMAKE_CUDA_COMPILER", ""),
    }
    source = installed / "share/fftarena/examples/kernels"
    options = [f"-D{key}={value}" for key, value in settings.items()]
    cmake = cache["CMAKE_COMMAND"]
    call(cmake, "-S", source, "-B", arena.folder, "-G", cache["CMAKE_GENERATOR"], *options)
    call(cmake, "--build", arena.folder)
    for name in SUITES[1:]:
        assert call(arena.folder / name) != ""
    if cache["FFTARENA_CUDA"] != "OFF":
        done = subprocess.run([arena.folder / "fft"], capture_output=True, text=True, check=False)
        (cuda,) = (device for device in catalogue["devices"] if device["name"] == "cuda")
        expected = (0, False) if cuda["available"] else (1, True)
        assert (done.returncode, done.stderr.startswith("fftarena: ")) == expected


def test_an_example_builds_with_pkg_config(arena, installed, cache, compiler):
    command = '"$0" "$1" -lm -o example $("$2" --cflags --libs fftarena-kernels)'
    # A shell splits the flags at spaces, so the installation gets a name without one.
    (arena.folder / "prefix").symlink_to(installed)
    source = installed / "share/fftarena/examples/kernels/lattice.c"
    env = {**os.environ, "PKG_CONFIG_PATH": str(arena.folder / "prefix/lib/pkgconfig")}
    call(
        "sh",
        "-c",
        command,
        compiler,
        source,
        Path(cache["CMAKE_COMMAND"]).with_name("pkg-config"),
        cwd=arena.folder,
        env=env,
    )
    assert call(arena.folder / "example") != ""


@pytest.mark.parametrize("suite", SUITES)
def test_a_header_is_c99_and_its_structs_have_no_padding(installed, compiler, suite):
    """A later field must not land in bytes that an older program leaves uninitialised."""
    header = installed / f"include/fftarena/kernels/{suite}.h"
    call(compiler, *STRICT, "-Wpadded", "-fsyntax-only", f"-I{installed}/include", "-xc", header)
    assert not re.search(r"#include <(?!std|fftarena/kernels)", header.read_text())


def test_the_library_exports_its_interface_alone_and_links_nothing_of_the_referee(installed, cache):
    library = installed / "lib/libfftarena_kernels.so"
    exported = set(call(cache["CMAKE_NM"], "-D", "--defined-only", "-j", library).split())
    headers = "".join(file.read_text() for file in installed.glob("include/fftarena/kernels/*"))
    assert exported == set(re.findall(r"\b(fftarena_\w+)\(", headers))
    needed = set(re.findall(r"\tlib([a-z_0-9+]+)\.so", call("ldd", library)))
    assert needed <= {"c", "m", "dl", "rt", "pthread", "stdc++", "gcc_s", "gomp", "fmt"}


def test_the_library_works_with_any_libstdcxx_that_is_loaded_already(installed, cache):
    if not cache["FFTARENA_HAVE_STATIC_LIBSTDCXX"]:
        pytest.skip("the compiler has no static libstdc++")
    for file in ("libfftarena_kernels.so", "fftarena/kernels-fftw.so"):
        symbols = call(cache["CMAKE_NM"], "-D", installed / "lib" / file)
        assert ("GLIBC_" in symbols, re.findall("GLIBCXX_|CXXABI_", symbols)) == (True, [])
