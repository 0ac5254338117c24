"""The wheel works with no checkout, and the example workflow gates a repository with it."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest
from packing import PROJECT, SCRIPTS, call, check_licences

yaml = pytest.importorskip("yaml")
check_wheel = pytest.importorskip("check_wheel")

WORKFLOW = yaml.safe_load((PROJECT / "docs/examples/github/fftarena.yml").read_text())
STEPS = WORKFLOW["jobs"]["gate"]["steps"]


@pytest.fixture(scope="module")
def wheel(shared_arena, cache):
    """Without CUDA, all of its objects are in ccache."""
    if not (shared_arena.root / "env").exists():
        pytest.skip("a wheel needs micromamba, mamba or conda")
    call(SCRIPTS / "wheel", shared_arena.folder, env={**os.environ, "FFTARENA_CUDA": "OFF"})
    (file,) = shared_arena.folder.glob("*.whl")
    return file


class Runner:
    """As much of GitHub's as the workflow uses."""

    def __init__(self, folder, wheel, cache):
        self.folder = folder
        self.wheel = wheel
        tools = folder / "tools"
        tools.mkdir()
        (tools / "python3").symlink_to(cache["FFTARENA_PYTHON"])
        (tools / "cmake").symlink_to(cache["CMAKE_COMMAND"])
        (tools / "ninja").symlink_to(cache["CMAKE_MAKE_PROGRAM"])
        self.env = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("FFTARENA", "PYTHON"))},
            **WORKFLOW["env"],
            "PATH": f"{tools}:/usr/bin:/bin",
            "CXX": shutil.which("g++", path="/usr/bin") or cache["CMAKE_CXX_COMPILER"],
            "CMAKE_GENERATOR": "Ninja",
            "RUNNER_TEMP": str(folder),
            "GITHUB_PATH": str(folder / "path"),
        }
        (folder / "path").touch()

    def commit(self, repository, source):
        shutil.copytree(PROJECT / "docs/examples/cpu", repository, dirs_exist_ok=True)
        (repository / "radix2.cpp").write_text(source)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        call(*git, "init")
        call(*git, "add", ".")
        call(*git, "commit", "--allow-empty", "--no-gpg-sign", "--message=change")
        return call(*git, "rev-parse", "HEAD").strip()

    def pull_request(self, name, base_source, new_source, **settings):
        """The name of the step that failed, or None; and the job's summary."""
        repository, workspace = self.folder / f"{name}.git", self.folder / name
        (repository / "ci").mkdir(parents=True)
        (repository / WORKFLOW["env"]["WHEEL"]).symlink_to(self.wheel)
        base = self.commit(repository, base_source)
        self.commit(repository, new_source)
        summary = self.folder / f"{name}.md"
        summary.touch()
        for step in STEPS:
            if step.get("uses", "").startswith("actions/checkout"):
                place = workspace / step["with"]["path"]
                call("git", "clone", repository, place)
                if "base.sha" in step["with"].get("ref", ""):
                    call("git", "-C", place, "checkout", base)
            elif "run" in step and self.run(
                step, workspace, GITHUB_STEP_SUMMARY=summary, **settings
            ):
                return step["name"], summary.read_text()
        return None, summary.read_text()

    def run(self, step, workspace, **variables):
        added = (self.folder / "path").read_text().splitlines()
        return subprocess.call(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=workspace / step.get("working-directory", "."),
            env={**self.env, **variables, "PATH": ":".join([*added, self.env["PATH"]])},
        )


@pytest.fixture(scope="module")
def runner(shared_arena, wheel, cache):
    return Runner(shared_arena.folder, wheel, cache)


@pytest.fixture(scope="module")
def environment(runner):
    """A virtual environment with the wheel alone, as the workflow makes it."""
    (install,) = (step for step in STEPS if step.get("name") == "Install fftarena")
    (runner.folder / "new").mkdir()
    assert runner.run(install, runner.folder, WHEEL=runner.wheel, PIP_COMPILE="0") == 0
    return runner.folder / "fftarena"


def test_one_wheel_is_for_every_python(wheel):
    assert "-py3-none-manylinux_2_28_" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        (facts,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        assert "Requires-Python: >=3.10" in archive.read(facts).decode()
        assert json.loads(archive.read("fftarena/share/fftarena/build.json"))["python"] == ""


def test_the_check_of_a_wheel_finds_what_would_not_travel(arena):
    wheel = arena.folder / "a-1-py3-none-manylinux_2_1_x86_64.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.write(arena.program, "program")
    found = "\n".join(check_wheel.faults(wheel))
    for words in ("needs GLIBC_2.", "needs libstdc++.so.6", f"libraries in '{arena.root}"):
        assert words in found


def test_it_runs_and_reports_with_nothing_else_on_the_path(arena, environment):
    bare = {"PATH": "/nowhere", "HOME": str(arena.folder)}
    command = [environment / "bin/fftarena", "run", "fft", "64", "128", "--time-budget=0.02"]
    assert "Report:" in call(*command, "--out=out", cwd=arena.folder, env=bare)
    assert "<img" in (arena.folder / "out/report.html").read_text()
    listed = json.loads(
        call(environment / "bin/python", "-m", "fftarena", "list", "--json", env=bare)
    )
    assert all(suite["available"] for suite in listed["suites"])
    (package,) = environment.glob("lib/python*/site-packages/fftarena")
    check_licences(package)
    assert call(command[0], "--cmake-dir") == f"{package}/lib/cmake/fftarena\n"


def test_it_judges_a_function_and_offers_the_kernels(arena, environment):
    script = """
import numpy as np, fftarena
fftarena.check(lambda x, problem: np.fft.fftn(x, axes=problem.axes), "fft", "8x4")
print(fftarena.kernels.nufft1([0.0], [1.0], 4, tol=1e-9).real.round(6))
"""
    python = environment / "bin/python"
    assert (
        call(python, "-c", script, cwd=arena.folder, env={"PATH": "/nowhere"}) == "[1. 1. 1. 1.]\n"
    )


def test_it_finds_peers_among_its_pythons_packages(arena, environment):
    if not all(any(arena.root.glob(f"peers/{name}-*")) for name in ("finufft", "ckzg")):
        pytest.skip("pip could not install the peers")
    arena.program = environment / "bin/fftarena"

    def reasons(**env):
        variants = json.loads(arena("list", "--json", env=env).out)["variants"]
        return [v["reason"] for v in variants if v["name"] in ("ckzg", "finufft")]

    assert [("pip install" in reason) for reason in reasons()] == [True, True]
    assert reasons(PYTHONPATH=str(arena.root / "peers")) == [None, None]


RIGHT = (PROJECT / "docs/examples/cpu/radix2.cpp").read_text()
CALL = "radix2(in, out, problem.points(), 1);"


@pytest.mark.usefixtures("environment")
@pytest.mark.parametrize(
    ("name", "base", "new", "failing_step", "words"),
    [
        ("wrong", RIGHT, RIGHT.replace("+= odd", "-= odd"), "Verify", "wrong"),
        ("slower", RIGHT, RIGHT.replace(CALL, 4 * CALL), "Race", "slower"),
        ("unchanged", RIGHT, RIGHT, None, "radix2"),
        ("added", "does not compile", RIGHT, None, "no race"),
    ],
    ids=["wrong", "slower", "unchanged", "added"],
)
def test_the_workflow(runner, name, base, new, failing_step, words):
    step, summary = runner.pull_request(name, base, new, VERIFY="fft 1..16 --precision f64")
    assert (step, words in summary) == (failing_step, True), summary
