"""A bundle is small, and runs from wherever it is moved to."""

import re
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "bundle"


@pytest.fixture(autouse=True)
def _only_for_the_scripts_own_build(arena):
    if arena.root != SCRIPT.parents[1] / "build":
        pytest.skip("scripts/bundle packs build/, and another build is under test")


def test_a_moved_bundle_runs_on_its_own_libraries(arena):
    subprocess.run([SCRIPT, arena.folder / "packed"], check=True, capture_output=True)
    bundle = (arena.folder / "packed").rename(arena.folder / "moved here")
    assert sum(path.stat().st_size for path in bundle.rglob("*")) < 40 << 20

    arena.program = bundle / "bin/fftarena"
    modules = [*bundle.glob("lib/*.so"), *bundle.glob("lib/fftarena/*.so")]
    loaded = subprocess.check_output(["ldd", arena.program, *modules], text=True)
    libraries = re.findall(r"\t(\S+) => (.*)", loaded)
    outside = {name.split(".")[0] for name, path in libraries if not path.startswith(str(bundle))}
    assert "libfftw3.so.3" in dict(libraries)
    drivers = {"libcuda", "libcufft", "libnvrtc", "libOpenCL"}
    assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", *drivers}

    outcome = arena.run("fft", "64", "--variant=fftw", report=True)
    assert (outcome.code, (outcome.folder / "report.html").exists()) == (0, True)


def test_a_folder_of_other_things_is_left_alone(arena):
    (arena.folder / "bin").mkdir()
    done = subprocess.run([SCRIPT, arena.folder], capture_output=True, text=True, check=False)
    assert (done.returncode, (arena.folder / "bin").exists()) == (2, True)
    assert "neither empty nor a bundle" in done.stderr
