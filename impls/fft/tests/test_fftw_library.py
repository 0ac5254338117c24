"""`--fftw-library`, with MKL, with a copy of FFTW, and with a library that means harm."""

import json
import re
import shutil
import subprocess

import numpy as np
import pytest


@pytest.fixture
def mkl(arena):
    found = sorted(arena.root.glob("env-mkl/lib/libmkl_rt.so.*"))
    if not found:
        pytest.skip("needs the MKL that scripts/test installs")
    return found[0]


@pytest.fixture
def impostor(arena):
    return arena.root / "lib/fftarena/tests/impostor-fftw.so"


@pytest.fixture
def copies(arena):
    """Of the FFTW that the program uses, under the same library names."""
    loaded = subprocess.check_output(["ldd", arena.root / "lib/fftarena/fft-cpu.so"], text=True)
    for name, path in re.findall(r"\t(libfftw3\S+) => (.*) \(", loaded):
        shutil.copy(path, arena.folder / name)


def listed(arena, argument):
    outcome = arena("list", "--json", "--fftw-library", argument)
    assert outcome.code == 0
    return json.loads(outcome.out)["variants"][-1]


def test_every_layout_of_the_ci_preset_reaches_mkl(arena, mkl):
    outcome = arena.verify("fft", "--preset=ci", "--variant=mkl", "--fftw-library", f"mkl={mkl}")
    assert (outcome.our_failures, outcome.code) == ([], 1 if outcome.lost_by_peers else 0)
    assert sum(record["status"] != "unsupported" for record in outcome.records) > 80


@pytest.mark.parametrize("variable", ["MKLROOT", "CONDA_PREFIX", "FFTARENA_PACKAGES"])
def test_mkl_is_found_by_itself_and_takes_a_batch_of_two_axes(arena, mkl, variable):
    folder = mkl.parent if variable == "FFTARENA_PACKAGES" else mkl.parents[1]
    env = {variable: str(folder), "MKL_ENABLE_INSTRUCTIONS": "SSE4_2"}
    outcome = arena.verify("fft", "256*4x8", "--precision=f32", "--variant=mkl,fftw", env=env)
    assert [record["status"] for record in outcome.records] == ["ok", "ok"]
    (found,) = (variant for variant in outcome.context["variants"] if variant["name"] == "mkl")
    assert "Math Kernel Library" in found["libraries"]["mkl"]
    assert found.get("vector_instructions") in ("SSE4.2", None)


def test_a_users_library_may_be_named_mkl(arena, impostor):
    variants = json.loads(arena("list", "--json", f"--fftw-library=mkl={impostor}").out)["variants"]
    assert [v["files"] for v in variants if v["name"] == "mkl"] == [[str(impostor)]]


@pytest.mark.parametrize("instructions", ["AVX2", "AVX512"])
@pytest.mark.parametrize("shape", [(128,), (134,), (412,), (6, 134)], ids=str)
def test_the_verdict_on_mkl_agrees_with_numpy(arena, mkl, shape, instructions):
    """With AVX-512, where the processor has it, MKL loses digits on all but the first."""
    data = np.random.default_rng(1).uniform(-1, 1, (*shape, 2)) @ [1, 1j]
    arguments = [*arena.inputs(data=data), "--save-output", "--variant=mkl"]
    env = {"MKL_ENABLE_INSTRUCTIONS": instructions}
    outcome = arena.verify("fft", *arguments, f"--fftw-library=mkl={mkl}", env=env)
    record, exact = outcome.record, np.fft.fftn(data.astype(np.clongdouble))
    output = np.load(outcome.folder / record["output"])
    error = float(np.linalg.norm(output - exact) / np.linalg.norm(exact))
    assert outcome.our_failures == []
    assert error < 1e-12
    # Another input than this one may be what makes it wrong, and the record then has that error.
    if error > record["error"]["l2_limit"] or record["status"] == "ok":
        assert record["error"]["l2"] == pytest.approx(error, rel=0.01, abs=0)
        assert (record["status"] == "ok") == (error <= record["error"]["l2_limit"])


def test_a_library_that_gives_nonsense_is_not_excused_as_losing_digits(arena, impostor):
    outcome = arena.verify("fft", "16", "--variant=bad", f"--fftw-library=bad={impostor}")
    assert (len(outcome.our_failures), outcome.lost_by_peers) == (2, [])


def test_mkl_races_fftw_and_is_judged_by_it(arena, mkl):
    arguments = ["fft", "1009", "--precision=f32", "--variant=mkl,fftw"]
    outcome = arena.run(*arguments, "--fftw-library", f"mkl={mkl}").needing_right_peers()
    ours, theirs = outcome.by_variant["fftw"], outcome.by_variant["mkl"]
    assert min(ours["seconds"]["execute"], theirs["seconds"]["execute"]) > 0
    assert 0 < ours["error"]["l2"] != theirs["error"]["l2"] > 0
    assert "Math Kernel Library" in outcome.context["variants"][-1]["libraries"]["mkl"]
    assert outcome.context["suites"][0]["libraries"]["FFTW"].startswith("fftw-3")


def tuned(outcome):
    records = outcome.needing_right_peers().records
    return {(r["variant"], r["metrics"].get("tuned", 0)) for r in records}


def test_mkl_ignores_the_effort_and_so_is_never_tuned(arena, mkl):
    arguments = ["--variant=mkl,mkl[effort=patient]", f"--fftw-library=mkl={mkl}"]
    assert tuned(arena.run("fft", "64", *arguments)) == {("mkl", 0), ("mkl[effort=patient]", 0)}


@pytest.mark.usefixtures("copies")
@pytest.mark.parametrize("name", ["fftw", "copy"])
def test_a_library_that_searches_is_tuned_when_it_is_asked_to(arena, name):
    estimate, measure = f"{name}[effort=estimate]", f"{name}[effort=measure]"
    # At 16 the probe has the case's own problem. For the other, fftw_cost gives 0.
    arguments = ["fft", "icf16", "r30x21", "--fftw-library=copy=libfftw3.so.3:libfftw3f.so.3"]
    timed = arena.run(*arguments, f"--variant={name},{estimate},decomposed-cpu")
    assert tuned(timed) == {(name, 1), (estimate, 0), ("decomposed-cpu", 0)}
    untimed = arena.verify(*arguments, f"--variant={name},{measure}")
    assert tuned(untimed) == {(name, 0), (measure, 1)}


@pytest.mark.parametrize("command", ["run", "verify"])
def test_a_librarys_symbols_never_stand_in_for_the_references(arena, impostor, command):
    arguments = ["fft", "16", "32", "--variant=bad,fftw", "--fftw-library", f"bad={impostor}"]
    outcome = getattr(arena, command)(*arguments)
    statuses = {(r["variant"], r["precision"], r["status"]) for r in outcome.records}
    assert statuses == {
        ("bad", "f32", "wrong"),
        ("bad", "f64", "wrong"),
        ("fftw", "f32", "ok"),
        ("fftw", "f64", "ok"),
    }
    # A repeat in a fresh worker must not be what put things right.
    attempts = {(r["variant"], a["status"]) for r in outcome.records for a in r.get("attempts", [])}
    assert attempts == {("bad", "wrong")}
    assert arena.verify(*outcome.records[1]["repeat"][2:]).record["status"] == "wrong"


def test_a_bare_name_never_means_the_programs_own_fftw(arena, impostor):
    arguments = ["fft", "16", "--precision=f64", "--variant=mine"]
    arguments.append("--fftw-library=mine=libfftw3.so.3")
    assert "fftarena's own FFTW" in arena.verify(*arguments).err
    (arena.folder / "lib").mkdir()
    shutil.copy(impostor, arena.folder / "lib/libfftw3.so.3")
    listing = arena("list", "--json", arguments[-1], env={"LD_LIBRARY_PATH": "lib"})
    mine = json.loads(listing.out)["variants"][-1]
    assert (mine["files"], mine["available"]) == ([f"{arena.folder}/lib/libfftw3.so.3"], True)


def test_a_preloaded_library_is_refused(arena, impostor):
    if "sanitize" in arena.root.name:
        pytest.skip("AddressSanitizer must be the first library to load")
    outcome = arena.verify("fft", "8", "--variant=fftw", env={"LD_PRELOAD": str(impostor)})
    assert outcome.code == 3
    assert "impostor-fftw.so would stand in for the reference" in outcome.err


@pytest.mark.usefixtures("copies")
def test_a_library_of_one_precision_declines_the_other(arena):
    arguments = ["fft", "r30", "--variant=copy", "--fftw-library=copy=libfftw3.so.3"]
    single, double = arena.verify(*arguments).records
    assert (single["reason"], double["status"]) == ("its library has no fftwf_ functions", "ok")


@pytest.mark.usefixtures("copies")
def test_several_files_make_one_library(arena):
    argument = "copy=libfftw3.so.3:libfftw3_omp.so.3:libfftw3f.so.3"
    assert "f32 with no thread setting, f64 threaded" in listed(arena, argument)["description"]
    outcome = arena.run("fft", "256x256", "--variant=copy[threads=2]", "--fftw-library", argument)
    assert [record["status"] for record in outcome.records] == ["ok", "ok"]


@pytest.mark.usefixtures("copies")
@pytest.mark.parametrize(
    ("file", "reason"),
    [
        ("absent.so", "absent.so: cannot open"),
        ("text.so", "text.so: file too short"),
        ("libm.so.6", "defines neither fftw_execute nor fftwf_execute"),
        ("libfftw3_omp.so.3", "defines neither fftw_execute nor fftwf_execute"),
        ("crashes.so", "Aborted while loading"),
    ],
)
def test_a_library_that_cannot_be_used_is_a_line_in_the_list(arena, file, reason):
    (arena.folder / "text.so").write_text("no library")
    (arena.folder / "crashes.so").symlink_to(arena.root / "lib/fftarena/tests/crashes-on-load.so")
    assert reason in listed(arena, f"mine={file}")["reason"]
    arguments = ["fft", "17", f"--fftw-library=mine={file}"]
    asked = arena.verify(*arguments)
    assert asked.code == 3
    assert "mine is unavailable" in asked.err
    assert arena.verify(*arguments, "--variant=fftw").code == 0


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("libmkl_rt.so", "takes NAME=FILE"),
        ("mkl=", "takes NAME=FILE"),
        ("=a.so", "cannot name a variant"),
        ("a[b]=a.so", "cannot name a variant"),
        ("fftw=a.so", "already has a variant named 'fftw'"),
    ],
)
def test_a_bad_argument_gives_2(arena, argument, message):
    outcome = arena("list", "--fftw-library", argument)
    assert outcome.code == 2
    assert message in outcome.err
