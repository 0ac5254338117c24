"""Runs clang-tidy on the named files, as build/ compiles them: `tidy.py BUILD FILE...`.

ccache takes tidy-compiler for a compiler, so a file is checked again only once it, a header that
it reads, its flags, .clang-tidy or clang-tidy has changed.

Most of clang-tidy's time goes into parsing headers, so the files that the build compiles as one
unit are checked as one. If that fails they are checked singly, so that a message names its file.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Flags = tuple[str, ...]
Unit = tuple[Path, ...]


def compiled_units(build: Path) -> set[tuple[Unit, Flags]]:
    """Each unit with the flags that matter to Clang, once for each way that it is built."""
    units = set()
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
        flags = tuple(w for w in words if w.startswith(("-I", "-D", "-isystem", "-std=")))
        file = Path(entry["file"])
        members = re.findall(r'#include "(.*)"', file.read_text()) if build in file.parents else []
        sources = (Path(name).resolve() for name in members or [entry["file"]])
        # The emulation's builds of kernels are left to the kernels' own.
        units.add((tuple(s for s in sources if s.suffix == ".cpp" or "nvcc" in words[0]), flags))
    return units


def compiler_flags(compiler: str) -> Flags:
    """Clang reads the code with the headers of the compiler that builds it."""

    def ask(option: str) -> str:
        return subprocess.check_output([compiler, option], text=True).strip()

    gcc = Path(ask("-print-libgcc-file-name")).parent.resolve()
    sysroot = Path(ask("-print-sysroot")).resolve()
    return (
        f"--sysroot={sysroot}",
        f"--gcc-install-dir={gcc}",
        "-idirafter",
        f"{gcc}/include",
        "-w",
    )


def cuda_flags(headers: Path) -> Flags:
    toolkit = next(folder for folder in headers.parents if (folder / "bin/nvcc").exists())
    return (
        *("-x", "cuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"),
        *(f"-isystem{folder}" for folder in (headers, headers / "cccl")),
    )


def tidy(file: Path, flags: Flags, quiet: bool = False) -> bool:
    settings = {
        "CCACHE_BASEDIR": str(ROOT),
        "CCACHE_COMPILERCHECK": "content",
        "CCACHE_COMPILERTYPE": "clang",
        "CCACHE_DEPEND": "1",
        "CCACHE_EXTRAFILES": f"{ROOT}/.clang-tidy:{shutil.which('clang-tidy')}",
    }
    with tempfile.TemporaryDirectory() as scratch:
        outputs = ["-MD", "-MF", f"{scratch}/read", "-o", f"{scratch}/passed"]
        command = ["ccache", str(ROOT / "scripts/tidy-compiler"), *flags, *outputs, "-c", str(file)]
        errors = subprocess.DEVNULL if quiet else None
        return subprocess.call(command, cwd=ROOT, env=os.environ | settings, stderr=errors) == 0


def tidy_unit(build: Path, unit: Unit, flags: Flags) -> bool:
    if len(unit) > 1:
        # The files are joined, and not included, since some checks look at the main file alone.
        name = hashlib.sha256(repr((unit, flags)).encode()).hexdigest()[:12]
        joined = build / f"tidy/{name}.cpp"
        joined.parent.mkdir(exist_ok=True)
        joined.write_bytes(b"".join(file.read_bytes() for file in unit))
        if tidy(joined, flags, quiet=True):
            return True
    results = [tidy(file, flags) for file in unit]
    return all(results)


def main(build: Path, files: list[Path]) -> bool:
    cache = dict(re.findall(r"^(\w+):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M))
    common = compiler_flags(cache["CMAKE_CXX_COMPILER"])
    has_cuda = cache["FFTARENA_CUDA"] != "OFF"
    wanted = {file for file in files if has_cuda or file.suffix == ".cpp"}
    units = compiled_units(build)
    for file in (file for file in wanted if ROOT / "docs" in file.parents):
        standard = "-std=c99" if file.suffix == ".c" else "-std=c++20"
        units.add(((file,), (standard, f"-I{build}/include")))
    jobs = []
    for members, flags in units:
        if unit := tuple(file for file in members if file in wanted):
            if unit[0].suffix == ".cu":
                flags += cuda_flags(Path(cache["FFTARENA_CUDA_HEADERS"]))
            elif unit[0].suffix == ".c":
                flags += (f"-isystem{cache['FFTARENA_CUDA_HEADERS']}",)
            jobs.append((unit, flags + common))
    unchecked = set(files).difference(*(unit for unit, _ in jobs))
    for file in sorted(unchecked):
        print(f"{file.relative_to(ROOT)} is not in this build, and is not checked", file=sys.stderr)
    if unchecked and has_cuda:
        return False
    jobs.sort(key=lambda job: -len(job[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda job: tidy_unit(build, *job), jobs)))


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]) else 1)
