"""fftarena.kernels against NumPy. Host arrays get the FFT from the emulated device."""

import ctypes
import functools
import itertools
import json
import os
import re
import subprocess
import sys

import kzg_files
import lattice_model
import numpy as np
import pytest

import fftarena
from fftarena import kernels
from fftarena.kernels import _fft, _library

GPU = pytest.mark.gpu


class Arrays:
    """Moves NumPy arrays to a library and a device, and back."""

    def __init__(self, kind):
        self.kind = kind
        self.module = pytest.importorskip(kind.partition("-")[0])

    def __call__(self, array):
        if self.kind.startswith("torch"):
            return self.module.as_tensor(array.copy(), device=self.kind.partition("-")[2])
        return self.module.array(array)

    def back(self, array):
        assert type(array) is type(self(np.zeros(1)))
        if self.kind.startswith("torch"):
            return array.cpu().numpy()
        return array.get() if self.kind == "cupy" else array


@pytest.fixture(
    params=[
        "numpy",
        "torch-cpu",
        pytest.param("torch-cuda", marks=GPU),
        pytest.param("cupy", marks=GPU),
    ]
)
def put(request):
    return Arrays(request.param)


@pytest.fixture(params=["as-it-is", "as-device-memory"])
def _device_for_ffts(request, put, arena, catalogue, monkeypatch):
    """The emulation takes a host array for device memory too, and so reaches `fused`."""
    has_gpu = any(each["name"] == "cuda" and each["available"] for each in catalogue["devices"])
    poses = request.param == "as-device-memory" and put.kind in ("numpy", "torch-cpu")
    if poses:
        monkeypatch.setattr(_fft, "PAGEABLE_MEMORY", _fft.DEVICE_MEMORY)
    if poses or not has_gpu:
        emulated = ctypes.CDLL(str(arena.root / "lib/libemulated_kernels.so"))
        monkeypatch.setattr(_library, "library", lambda: emulated)
    yield
    kernels.clear_plans()


def noise(*shape, dtype=complex):
    generator = np.random.default_rng(shape)
    return (generator.normal(size=shape) + 1j * generator.normal(size=shape)).astype(dtype)


def assert_close(found, expected, limit):
    assert found.shape == expected.shape
    assert np.linalg.norm(found - expected) <= limit * np.linalg.norm(expected)


@pytest.mark.usefixtures("_device_for_ffts")
@pytest.mark.parametrize("name", ["fftn", "ifftn"])
@pytest.mark.parametrize("length", [8, 6], ids=["prebuilt", "compiled"])
def test_ffts_take_numpys_arguments(put, name, length):
    ours, numpys = getattr(kernels, name), getattr(np.fft, name)
    norms = itertools.cycle([None, "ortho", "forward", "backward", "ortho"])
    for axes, dtype in itertools.product(
        [None, (-2, -1), [0], (3, 1)], ["complex64", "complex128"]
    ):
        x, norm = noise(2, length, 4, 16, dtype=dtype), next(norms)
        given = put(x)
        found = put.back(ours(given, axes, norm))
        assert found.dtype == dtype
        assert_close(found, numpys(x, axes=axes, norm=norm), 20 * np.finfo(dtype).eps)
        assert np.array_equal(put.back(given), x)
    x = noise(8, 16)
    assert_close(put.back(ours(put(x.real))), numpys(x.real), 1e-14)
    assert_close(put.back(ours(put(x).T.conj())), numpys(x.T.conj()), 1e-14)
    given = put(x)
    for out in (put(0 * x), put(0 * x.T).T, given):
        assert ours(given, out=out) is out
        assert_close(put.back(out), numpys(x), 1e-14)


@pytest.mark.usefixtures("_device_for_ffts")
def test_one_plan_serves_every_axis(put):
    for axis in (0, 1):
        kernels.fftn(put(noise(8, 8)), [axis], "ortho")
    assert sum(key[0] == "fft" for _, key in _library._cache) == 1


@pytest.mark.usefixtures("_device_for_ffts")
@pytest.mark.parametrize("shape", [(2, 6, 5, 12), (3, 4, 2, 7)])
def test_real_ffts_take_numpys_arguments(put, shape):
    norms = itertools.cycle([None, "ortho", "forward"])
    for axes, real in itertools.product([(0, 1, 2, 3), (-2, -1), (0,), (3, 1)], ["f4", "f8"]):
        x, norm, limit = noise(*shape).real.astype(real), next(norms), 20 * np.finfo(real).eps
        spectrum = put.back(kernels.rfftn(put(x), axes, norm))
        assert_close(spectrum, np.fft.rfftn(x, axes=axes, norm=norm), limit)
        s = [shape[axis] for axis in axes]
        back = put.back(kernels.irfftn(put(spectrum), axes, norm, s=s))
        assert (back.dtype, spectrum.dtype) == (x.dtype, np.result_type(x, np.complex64))
        assert_close(back, x, limit)
    # Views that start at an odd element.
    x, out = put(noise(13).real)[1:], put(np.zeros(13))[1:]
    assert kernels.irfftn(kernels.rfftn(x), out=out) is out
    assert_close(put.back(out), put.back(x), 1e-14)


@pytest.mark.parametrize(("rank", "real"), [(1, "float64"), (2, "float32"), (3, "float64")])
def test_nuffts_are_the_sums(put, rank, real):
    modes = (9, 12, 5)[:rank]
    dtype, tol = np.result_type(real, np.complex64), 1e-4 if real == "float32" else 1e-9
    k = np.array(list(itertools.product(*(np.arange(n) - n // 2 for n in modes))))
    for count, sign, batch in ((50, 1, ()), (60, 1, ()), (70, -1, (3,)), (70, -1, (1,))):
        x, q = (noise(n, rank).real.astype(real) for n in (count, count + 1))
        c, f = noise(*batch, count, dtype=dtype), noise(*batch, *modes, dtype=dtype)
        waves = np.exp(1j * sign * x @ k.T)
        for found, expected in (
            (
                kernels.nufft1(put(x), put(c), modes, tol=tol, sign=sign),
                (c @ waves).reshape(f.shape),
            ),
            (kernels.nufft2(put(x), put(f), tol=tol, sign=sign), f.reshape(*batch, -1) @ waves.T),
            (
                kernels.nufft3(put(x), put(c), put(q), tol=tol, sign=sign),
                c @ np.exp(1j * sign * x @ q.T),
            ),
        ):
            assert put.back(found).dtype == dtype
            assert_close(put.back(found), expected, 5 * tol)


@pytest.mark.parametrize("tune", [False, True])
def test_a_nufft_plan_takes_new_points_and_values(put, tune):
    plan = kernels.NufftPlan(1, 8, tol=1e-9, order="fft", tune=tune)
    with pytest.raises(ValueError, match="no points"):
        plan.execute(put(noise(5)))
    for count in (5, 300):
        x = noise(count).real
        plan.set_points(put(x))
        for c in noise(2, count):
            expected = c @ np.exp(1j * np.outer(x, np.fft.fftfreq(8, 1 / 8)))
            assert_close(put.back(plan.execute(put(c))), expected, 5e-9)


def test_a_nufft_plan_names_what_does_not_fit_it():
    points, values = noise(5).real, noise(3, 5)
    plan = kernels.NufftPlan(1, 8, tol=1e-4)
    plan.set_points(points.astype("f4"))
    for call, array in ((plan.execute, values[0]), (plan.set_points, points)):
        with pytest.raises(TypeError, match=f"would round an array of {array.dtype}"):
            call(array)
    with pytest.raises(ValueError, match="made with batch=1"):
        plan.execute(values.astype("c8"))
    assert plan.execute(values[0].astype("c8")).dtype == "c8"


def test_the_lattice_is_the_models(put):
    cell, waves = noise(5, 6, 7).real, noise(3, 3, 4, 5, 6).real
    phases, field = kernels.lattice(cell, put(waves), order=1, upsample=3, spacing=(1, 2, 3))
    expected, _ = lattice_model.least_squares(waves, (1, 2, 3))
    assert_close(put.back(phases), expected, 1e-11)
    assert_close(put.back(field), lattice_model.field(cell, expected, 1, 3), 1e-9)


@pytest.mark.blst
def test_blobs_give_their_cells_and_proofs(put, tmp_path):
    file = tmp_path / "setup.txt"
    file.write_text("\n".join(kzg_files.setup_lines()), encoding="utf-8-sig", newline="\r\n")
    setup = kernels.read_setup(file)
    file.write_text(
        json.dumps({"g1_monomial": [f"0x{p}" for p in kzg_files.setup_lines()[-4096:]]})
    )
    assert kernels.read_setup(file) == setup
    # On each cell's coset, X^64 is constant. So the quotient is 1, and the proof the generator.
    blobs = np.frombuffer(kzg_files.monomial_blob(64) + kzg_files.blob_of([5] * 4096), np.uint8)
    cells, proofs = map(put.back, kernels.cells_and_proofs(put(blobs), setup))
    assert cells[:, :64].tobytes() == blobs.tobytes()
    assert proofs.tobytes() == 128 * setup[:48] + 128 * kzg_files.INFINITY
    with pytest.raises(ValueError, match="blob 0"):
        kernels.cells_and_proofs(put(np.full(131072, 255, np.uint8)), setup)


POINTS, VALUES = noise(5, 2).real, noise(5)
nufft1 = functools.partial(kernels.nufft1, tol=1e-6)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: kernels.rfftn(VALUES), TypeError, "a real array is needed"),
        (lambda: kernels.rfftn(np.ones((3, 0))), ValueError, "the array is empty"),
        (lambda: kernels.irfftn(np.ones(4), s=[8]), ValueError, "is not that of"),
        (lambda: kernels.irfftn(np.ones(1)), ValueError, "is not that of"),
        (lambda: kernels.fftn(VALUES, axes=[1]), ValueError, "1 dimensions"),
        (lambda: kernels.fftn(VALUES, axes=[0, -1]), ValueError, "none twice"),
        (lambda: kernels.fftn(VALUES, norm="none"), ValueError, "backward, ortho or forward"),
        (lambda: kernels.fftn(VALUES, out=VALUES.real), ValueError, "out must be complex128"),
        (lambda: nufft1(POINTS.T, VALUES, (4, 4)), ValueError, "not .M, d."),
        (lambda: nufft1(POINTS, noise(5, 3), (4, 4)), ValueError, r"not \(5,\), or that after"),
        (lambda: kernels.nufft2(POINTS, noise(2, 2, 4, 4), tol=0.1), ValueError, "for a batch"),
        (lambda: kernels.NufftPlan(1, 8, tol=0.1, order="centered"), ValueError, "order is 'cent"),
        (lambda: kernels.NufftPlan(3, tol=0.1, order="fft"), ValueError, "takes no order"),
        (lambda: kernels.NufftPlan(1, 8, tol=0.1, batch=0), ValueError, "batch is 0"),
        (lambda: nufft1(POINTS, VALUES, (4, 4, 4)), ValueError, "has 3 axes"),
        (lambda: nufft1(POINTS, VALUES[1:], (4, 4)), ValueError, r"\(4,\), not \(5,\)"),
        (lambda: nufft1(POINTS, VALUES, (4, 2**64 + 4)), ValueError, "below 2"),
        (lambda: nufft1(1j * POINTS, VALUES, (4, 4)), TypeError, "a real array"),
        (lambda: nufft1(POINTS * np.nan, VALUES, (4, 4)), ValueError, "point"),
        (lambda: nufft1(POINTS, VALUES, (2**31, 4)), fftarena.Unsupported, "2"),
        (lambda: kernels.lattice(POINTS, VALUES), ValueError, "three axes"),
        (lambda: kernels.cells_and_proofs(b"12", bytes(4096 * 48)), ValueError, "whole number"),
        (lambda: kernels.read_setup(__file__), ValueError, "not a trusted setup"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_forked_child_can_use_host_plans(arena):
    script = """
import multiprocessing, numpy as np
from fftarena import kernels
def total():
    return kernels.nufft1(np.linspace(0, 6, 200_000), np.ones(200_000), 4096, tol=1e-6)[2048].real
first = total()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(round(first), round(pool.apply_async(total).get(60)), round(total()))
"""
    env = {**os.environ, "PYTHONPATH": str(arena.root / "lib/python"), "OMP_NUM_THREADS": "2"}
    out = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert out.split() == 3 * ["200000"]


def test_a_global_library_with_fftws_names_does_not_replace_it(arena):
    """As MKL is, once PyTorch has loaded it. This one's transforms only copy."""
    script = f"""
import ctypes, numpy as np
ctypes.CDLL({str(arena.root / "lib/fftarena/tests/impostor-mkl.so")!r}, ctypes.RTLD_GLOBAL)
from fftarena import kernels
print(abs(kernels.nufft1([0.0], [1.0], 8, tol=1e-9) - 1).max())
"""
    env = {**os.environ, "PYTHONPATH": str(arena.root / "lib/python")}
    assert float(subprocess.check_output([sys.executable, "-c", script], env=env)) < 1e-8


def test_the_mri_example_improves_on_gridding(arena, tmp_path):
    example = arena.examples / "python/radial_mri.py"
    environment = {**os.environ, "PYTHONPATH": str(arena.root / "lib/python")}
    command = [sys.executable, example, tmp_path / "picture.png"]
    printed = subprocess.check_output(command, env=environment, text=True)
    gridding, solved = map(int, re.findall(r"error (\d+)%", printed))
    assert solved <= 12 < 18 <= gridding
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
