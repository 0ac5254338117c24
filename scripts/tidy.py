"""Runs clang-tidy on the named files, as build/ compiles them: `tidy.py BUILD FILE...`.

ccache takes tidy-compiler for a compiler, so a file is checked again only once it, a header that
it reads, its flags, .clang-tidy or clang-tidy has changed.
"""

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


def compiled_files(build: Path) -> dict[Path, set[Flags]]:
    """Each source file with the flags that matter to Clang, once for each way that it is built."""
    files: dict[Path, set[Flags]] = {}
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
        flags = tuple(w for w in words if w.startswith(("-I", "-D", "-isystem", "-std=")))
        file = Path(entry["file"])
        members = re.findall(r'#include "(.*)"', file.read_text()) if build in file.parents else []
        for source in map(Path, members or [entry["file"]]):
            # The emulation's builds of kernels are left to the kernels' own.
            if source.suffix == ".cpp" or "nvcc" in words[0]:
                files.setdefault(source.resolve(), set()).add(flags)
    return files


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


def tidy(file: Path, flags: Flags) -> bool:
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
        return subprocess.call(command, cwd=ROOT, env=os.environ | settings) == 0


def main(build: Path, files: list[Path]) -> bool:
    cache = dict(re.findall(r"^(\w+):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M))
    common = compiler_flags(cache["CMAKE_CXX_COMPILER"])
    compiled = compiled_files(build)
    jobs = []
    for file in files:
        example = ("-std=c99" if file.suffix == ".c" else "-std=c++20", f"-I{build}/include")
        ways = {example} if ROOT / "docs" in file.parents else compiled.get(file, set())
        if file.suffix in (".c", ".cu") and cache["FFTARENA_CUDA"] == "OFF":
            ways = set()
        if not ways:
            print(
                f"{file.relative_to(ROOT)} is not in this build, and is not checked",
                file=sys.stderr,
            )
            if cache["FFTARENA_CUDA"] != "OFF":
                return False
        for flags in sorted(ways):
            if file.suffix == ".cu":
                flags += cuda_flags(Path(cache["FFTARENA_CUDA_HEADERS"]))
            elif file.suffix == ".c":
                flags += (f"-isystem{cache['FFTARENA_CUDA_HEADERS']}",)
            jobs.append((file, flags + common))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda job: tidy(*job), jobs)))


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]) else 1)
