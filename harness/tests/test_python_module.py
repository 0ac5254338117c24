"""The harness as a Python module, and Python files as plug-ins."""

import functools
import json
import tarfile
from pathlib import Path

import numpy as np
import pytest

import fftarena

MINE = """
import time
import numpy as np, fftarena

@fftarena.variant("fft")
def mine(x, problem):
    time.sleep({delay})
    return np.fft.fftn(x, axes=problem.axes).astype(x.dtype)
"""


@pytest.fixture(autouse=True)
def _in_the_tests_folder(arena, monkeypatch):
    pytest.importorskip("cloudpickle")
    monkeypatch.chdir(arena.folder)
    monkeypatch.setenv("FFTARENA_PYTHON", arena.python()["FFTARENA_PYTHON"])


def scaled(factor):
    """A closure travels by value, as a notebook's function does."""

    def transform(x, problem):
        if problem.real:
            raise fftarena.Unsupported("<b>complex</b> only")
        return factor * np.fft.fftn(x, axes=problem.axes).astype(x.dtype)

    return transform


def test_run_takes_names_and_functions(arena):
    wrong = fftarena.variant("fft", name="doubled")(scaled(2))
    variants = ["fftw", scaled(1), wrong]
    results = fftarena.run("fft", [(8, 4), "orf16"], variants, precision="f64", time_budget=0.01)
    assert {(r["case"], r["variant"]): r["status"] for r in results.records} == {
        ("ocf8x4", "fftw"): "ok",
        ("ocf8x4", "transform"): "ok",
        ("ocf8x4", "doubled"): "wrong",
        ("orf16", "fftw"): "ok",
        ("orf16", "transform"): "unsupported",
        ("orf16", "doubled"): "unsupported",
    }
    assert (results.exit_code, fftarena.load(results.folder)) == (1, results)
    (failure,) = results.failures
    assert arena(*failure["repeat"][1:]).code == 1
    assert "&lt;b&gt;complex" in results._repr_html_()
    pytest.importorskip("pandas")
    assert results.to_pandas()["seconds.execute"].count() == 3


def test_check_raises_with_the_reason(arena):
    fftarena.check(functools.partial(scaled(1)), "fft", range(3, 6), precision=["f32", "f64"])
    with pytest.raises(AssertionError, match="ocf8 f32 transform: wrong: the relative l2 error"):
        fftarena.check(scaled(2), "fft", 8)
    with pytest.raises(AssertionError, match=r"^fft ocf4 f32.*\nThe remaining cases were not"):
        fftarena.check(scaled(2), "fft", "4..64", max_failures=1)
    with pytest.raises(AssertionError, match="unsupported: <b>complex"):
        fftarena.check(scaled(1), "fft", "orf8")
    assert [path.name for path in arena.folder.iterdir()] == ["python"]


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (("fft", "8y8"), {}, "8y8"),
        (("fft", "--help"), {}, "--help"),
        (("fft", []), {}, "empty"),
        (("fft", 8, []), {}, "empty"),
        (("fft", 8, "fftww"), {}, "did you mean 'fftw'"),
        (("fft", 8), {"precisoin": "f32"}, "precisoin"),
        (("fft", 8, [scaled(1), scaled(2)]), {}, "two of the variants are named 'transform'"),
    ],
)
def test_bad_usage_is_a_value_error(arguments, options, words):
    with pytest.raises(ValueError, match=words):
        fftarena.verify(*arguments, **options)


def test_load_opens_released_results_and_names_a_damaged_line(arena):
    with tarfile.open(Path(__file__).with_name("released") / "schema-1.tar.xz") as archive:
        archive.extractall(arena.folder, filter="data")
    files = list(arena.folder.rglob("results.jsonl"))
    assert files
    for file in files:
        records = list(map(json.loads, file.read_text().splitlines()))
        assert fftarena.load(file.parent).records == records
    files[0].write_text("{\n" + files[0].read_text())
    with pytest.raises(ValueError, match=r"line 1 of .* is not JSON"):
        fftarena.load(files[0].parent)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("import numpy\n", "it defines no variant"),
        ("def f(:\n", "SyntaxError"),
        ("import absent\n", "No module named 'absent'"),
        ("import fftarena\n@fftarena.variant\ndef f(): pass\n", "name the suite"),
        ("import fftarena\nfftarena.variant('FFT')\n", "must be one of fft, nufft"),
        ("import fftarena\nfftarena.verify('fft')\n", "__main__"),
        (2 * MINE.format(delay=0), "already has a variant named 'mine'"),
        (None, "No such file"),
    ],
)
def test_a_bad_plugin_is_bad_usage(arena, text, words):
    if text:
        (arena.folder / "mine.py").write_text(text)
    outcome = arena.verify("fft", "8", "--plugin=mine.py")
    assert (outcome.code, words in outcome.err) == (2, True), outcome.err


def test_a_plugin_as_windows_saves_it_imports_its_neighbour(arena):
    folder = arena.folder / "my é [kernels]"
    folder.mkdir()
    (folder / "helper.py").write_text(MINE.format(delay=0))
    (folder / "main.py").write_text("import helper\n", encoding="utf-8-sig", newline="\r\n")
    arguments = ["fft", "8", "--variant=mine", "--plugin", folder / "main.py"]
    first = arena.verify(*arguments)
    (folder / "helper.py").write_text(MINE.format(delay=0.0))
    second = arena.verify(*arguments)
    assert (first.code, second.code) == (0, 0)
    assert first.context["code_digest"] != second.context["code_digest"]


@pytest.mark.alone
def test_race(arena):
    for name, delay in (("old", 0.001), ("new", 0.005)):
        (arena.folder / f"{name}.py").write_text(MINE.format(delay=delay))
    outcome = arena("race", "fft", "64", "--precision=f32", "--base=old.py", "--new=new.py")
    assert (outcome.code, "slower" in outcome.out) == (1, True)
