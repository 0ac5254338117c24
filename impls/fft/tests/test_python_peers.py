"""The built-in peers in Python. Each is skipped where its library is not installed."""

import json

import pytest

HOST = ["numpy", "scipy", "ducc0", "torch", "jax"]
CUDA = [pytest.param(name, marks=pytest.mark.gpu) for name in ("torch-cuda", "cupy", "jax-cuda")]


def variants(arena, *arguments, env):
    listed = json.loads(arena("list", "fft", "--json", *arguments, env=env).out)
    return {variant["name"]: variant for variant in listed["variants"]}


@pytest.mark.parametrize("name", HOST + CUDA)
def test_a_peer_takes_each_kind_of_transform(arena, name):
    if reason := variants(arena, env=arena.python())[name]["reason"]:
        assert name != "numpy", reason
        pytest.skip(reason)
    if name == "numpy":
        pytest.importorskip("numpy", minversion="2")
    plain = ["ocf12*3", "icb6x5", "orf8x6x5", "orb6x7*2", "orbd8x8"]
    others = ["irf6x8", "irb5x7", "ocf8v3", "ocb8:2:3", "ocf16,offset=1"]
    outcome = arena.verify("fft", *plain, *others, "--variant", name, env=arena.python())
    assert outcome.our_failures == []
    declined = {record["case"] for record in outcome.records if record["status"] == "unsupported"}
    assert declined <= set(others if name.startswith("jax") else [])


#: Each case, and the peers that lack what it needs.
FURTHER_KINDS = {
    "ocf4x3x2x5": "",
    "orb3x2x4x2x3x6,norm=ortho": "",
    "ocb12x5,norm=backward": "",
    "orf12*2,norm=forward": "",
    "ocf8*4:0:8": "jax",
    "ocf6:-1:1": "jax torch",
    "orf12x5,kind=dct2,norm=ortho": "numpy torch",
    "orf9,kind=dct3,norm=forward": "numpy torch",
    "irf7*3,kind=dst3": "numpy torch jax",
    "orf6x5,kind=dst2,norm=ortho": "numpy torch jax",
    "orf9,kind=dct1": "numpy torch jax cupy",
}


@pytest.mark.parametrize("name", HOST + CUDA)
def test_a_peer_takes_the_further_kinds_that_its_library_has(arena, name):
    if reason := variants(arena, env=arena.python())[name]["reason"]:
        pytest.skip(reason)
    if name == "numpy":
        pytest.importorskip("numpy", minversion="2")
    options = ["--variant", name, "--precision=f64"]
    outcome = arena.verify("fft", *FURTHER_KINDS, *options, env=arena.python())
    assert outcome.our_failures == []
    declined = {record["case"] for record in outcome.records if record["status"] == "unsupported"}
    library = name.partition("-")[0]
    assert declined == {case for case, lacking in FURTHER_KINDS.items() if library in lacking}


@pytest.mark.gpu
def test_the_copy_of_a_large_result_is_not_taken_for_work_left_running(arena):
    pytest.importorskip("cupy")
    options = ["--variant=cupy", "--precision=f32"]
    outcome = arena.run("fft", "1024*32768", *options, env=arena.python())
    assert outcome.failures == []
    assert outcome.record["seconds"]["execute"] > 0


@pytest.mark.parametrize("python", ["true", "/no/python"])
def test_without_a_python_the_other_variants_run(arena, python):
    listed = variants(arena, env={"FFTARENA_PYTHON": python})
    assert (listed["numpy"]["available"], listed["fftw"]["available"]) == (False, True)


def test_a_users_variant_keeps_its_name(arena):
    plugin = "import fftarena\nfftarena.variant('fft', name='numpy')(lambda x, problem: x)\n"
    (arena.folder / "mine.py").write_text(plugin)
    assert variants(arena, "--plugin=mine.py", env=arena.python())["numpy"]["role"] == "own"
