"""Files as NumPy writes them go in, and what comes out is NumPy's own answer."""

import gzip
import os
import time

import numpy as np
import pytest

RANDOM = np.random.default_rng(5)


def noise(*shape):
    return RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape)


def transform(arena, array, *arguments, version=None, variant="fftw"):
    with (arena.folder / "my data.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version=version)
    options = ["--input", "my data.npy", "--variant", variant, "--save-output"]
    outcome = arena.verify("fft", *arguments, *options)
    assert outcome.code == 0, outcome.err
    return outcome.record, np.load(outcome.folder / outcome.record["output"])


def assert_close(record, result, expected):
    assert result.shape == expected.shape
    assert np.iscomplexobj(result) == np.iscomplexobj(expected)
    assert result.real.dtype == {"f32": np.float32, "f64": np.float64}[record["precision"]]
    assert np.linalg.norm(result - expected) <= record["error"]["l2_limit"] * np.linalg.norm(
        expected
    )


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize(
    "code",
    ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "g", "c8", "c16", "G"],
)
def test_every_element_type(arena, code, byte_order):
    dtype = np.dtype(code).newbyteorder(byte_order)
    values = noise(3, 5, 8)
    if dtype.kind in "iu":
        limits = np.iinfo(code)
        values = RANDOM.integers(limits.min, limits.max, values.shape, dtype=code, endpoint=True)
    elif dtype.kind != "c":
        values = values.real > 0 if dtype.kind == "b" else values.real
    array = values.astype(dtype)
    record, result = transform(arena, array)
    assert record["precision"] == ("f32" if code in ("f2", "f4", "c8") else "f64")
    if dtype.kind == "c":
        assert record["case"] == "ocf3x5x8"
        assert_close(record, result, np.fft.fftn(array.astype(complex)))
    else:
        assert record["case"] == "orf3x5x8"
        assert_close(record, result, np.fft.rfftn(array.astype(float)))


def test_subnormal_halves_are_exact(arena):
    array = np.array([6e-8, -3e-5, 0.0, 65504], dtype="f2")
    assert (transform(arena, array, "1*4", "--precision=f64")[1].ravel() == array).all()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
def test_every_version_and_order(arena, version, order):
    array = np.asarray(noise(4, 3, 7), order=order)
    assert_close(*transform(arena, array, version=version), np.fft.fftn(array))


def test_a_header_from_python_2(arena):
    header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (2L, 3L), }     \n"
    data = b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header + np.ones(6).tobytes()
    (arena.folder / "old.npy").write_bytes(data)
    assert arena.verify("fft", "--input=old.npy", "--variant=fftw").record["case"] == "orf2x3"


REAL = RANDOM.normal(size=(4, 6, 9))
COMPLEX = noise(4, 6, 9)


@pytest.mark.parametrize(
    ("array", "case", "key", "expected"),
    [
        (COMPLEX, "ib", "icb4x6x9", np.fft.ifftn(COMPLEX, norm="forward")),
        (COMPLEX, "9", "ocf9*4x6", np.fft.fft(COMPLEX)),
        (COMPLEX, "6x9", "ocf6x9*4", np.fft.fft2(COMPLEX)),
        (COMPLEX, "4v6x9", "ocf4v6x9", np.fft.fft(COMPLEX, axis=0)),
        (COMPLEX, "6x9:2:3,offset=1", "ocf6x9:2:3*4,offset=1", np.fft.fft2(COMPLEX)),
        (COMPLEX, "memory=1K", "ocf4x6x9,memory=1024", np.fft.fftn(COMPLEX)),
        (REAL, "c", "ocf4x6x9", np.fft.fftn(REAL)),
        (REAL, "i", "irf4x6x9", np.fft.rfftn(REAL)),
        (np.fft.rfftn(REAL), "irb4x6x9", "irb4x6x9", REAL * REAL.size),
        (np.fft.rfftn(REAL[..., :8]), "rb", "orb4x6x8", REAL[..., :8] * 4 * 6 * 8),
        (np.zeros(8), "f", "orf8", np.zeros(5, complex)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_sizes_that_the_case_leaves_out_come_from_the_file(arena, array, case, key, expected):
    record, result = transform(arena, array, case)
    assert record["case"] == key
    assert_close(record, result, expected)


@pytest.mark.parametrize("method", ["full", "projection"])
def test_members_that_fade_into_subnormal_numbers_blame_nobody(arena, method):
    array = (RANDOM.normal(size=(50, 256)) * 10.0 ** -np.arange(50)[:, None]).astype("f4")
    assert_close(
        *transform(arena, array, "r256", "--check", method), np.fft.rfft(array.astype(float))
    )


def test_the_recorded_error_is_that_of_the_saved_output(arena):
    array = noise(64, 48).astype("c8")
    record, result = transform(arena, array)
    exact = np.fft.fftn(array.astype(complex))
    errors = np.abs(result - exact)
    l2 = np.linalg.norm(errors) / np.linalg.norm(exact)
    assert record["error"]["l2"] == pytest.approx(l2, rel=1e-4)
    assert record["error"]["max"] == pytest.approx(errors.max() / np.abs(exact).max(), rel=1e-4)
    assert tuple(record["error"]["worst"]) == np.unravel_index(errors.argmax(), errors.shape)


def test_an_input_may_be_named_and_its_file_may_hold_an_equals_sign(arena):
    np.save(arena.folder / "n=8.npy", noise(8))
    for argument in ("n=8.npy", "data=n=8.npy"):
        assert arena.verify("fft", "--input", argument, "--variant=fftw").code == 0
    assert "has no input 'points'" in arena.verify("fft", "--input", "points=x.npy").err


@pytest.mark.gpu
@pytest.mark.parametrize("variant", ["cufft", "decomposed", "decomposed-baseline"])
def test_a_file_on_the_gpu(arena, variant):
    array = np.asfortranarray(noise(36, 40, 50).astype(">c8"))
    case = "ocf" if variant == "cufft" else "memory=256K"
    assert_close(
        *transform(arena, array, case, variant=variant), np.fft.fftn(array.astype(complex))
    )


def assert_refused(arena, message, *arguments):
    start = time.monotonic()
    outcome = arena.verify("fft", *arguments)
    assert (outcome.code, outcome.folder.exists()) == (2, False)
    assert message in outcome.err
    assert time.monotonic() - start < 20


def with_value(index, value):
    array = np.asfortranarray(noise(3, 4))
    array[index] = value
    return array


@pytest.mark.parametrize(
    ("array", "arguments", "message"),
    [
        (with_value((1, 2), np.nan), [], "element [1, 2] is NaN"),
        (with_value((2, 0), complex(0, -np.inf)), [], "element [2, 0] is infinite"),
        (np.array([1, np.nan], "f2"), [], "element [1] is NaN"),
        (np.array([1, "a", None], dtype=object), [], "object array"),
        (np.array(["1", "2"]), [], "'<U1' is not a complex, float or integer type"),
        (np.zeros(2, "datetime64[s]"), [], "is not a complex, float or integer type"),
        (np.zeros(2, [("re", "f4"), ("im", "f4")]), [], "structured array"),
        (np.array(1.0), [], "has shape (), so there is nothing to transform"),
        (np.zeros((3, 0)), [], "nothing to transform"),
        (np.ones((2,) * 9), [], "has 9 axes"),
        (np.ones((3, 4)), ["4x3"], "has shape (3, 4), and ocf4x3 takes (4, 3)"),
        (noise(8), ["r"], "is complex, and orf8 takes real values"),
        (noise(4, 5), ["rb"], "is not the half spectrum of a real array"),
        (np.fft.rfft(1e6 + RANDOM.normal(size=4095)), ["rb"], "If the last length is odd"),
        (noise(2, 8), ["8*2:4:8"], "two of the file's elements in one place"),
        (np.full(8, 1e300), ["--precision=f32"], "could overflow f32"),
        (np.full(8, 1e-40), ["--precision=f32"], "could underflow f32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_array_is_refused(arena, array, arguments, message):
    np.save(arena.folder / "x.npy", array)
    assert_refused(arena, message, *arguments, "--input=x.npy")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda good: good[:-1],
            "truncated: shape (8, 8) needs 1024 bytes of data, and 1023 remain",
        ),
        (lambda good: good[:40], "truncated inside its header"),
        (lambda good: b"", "it is empty"),
        (lambda good: b"1.0,2.0\n", "not a .npy file"),
        (lambda good: b"PK\x03\x04" + good, "cannot be read as .npz"),
        (gzip.compress, "compressed with gzip"),
        (lambda good: good[:6] + b"\x04" + good[7:], "format version 4.0"),
        (
            lambda good: good.replace(b"(8, 8), }" + b" " * 20, b"(%d, %d), }" % (10**10, 10**10)),
            "overflows",
        ),
        (lambda good: good.replace(b"(8, 8)", b"(8,-8)"), "header is damaged"),
    ],
)
def test_a_damaged_file_is_refused(arena, damage, message):
    path = arena.folder / "x.npy"
    np.save(path, noise(8, 8))
    path.write_bytes(damage(path.read_bytes()))
    assert_refused(arena, message, "--input=x.npy")


def test_what_is_no_file_is_refused(arena):
    os.mkfifo(arena.folder / "pipe")
    assert_refused(arena, "No such file", "--input=absent.npy")
    assert_refused(arena, "not a regular file", "--input=.")
    assert_refused(arena, "not a regular file", "--input=pipe")


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("ocf", "it has no lengths"),
        ("", "it has no lengths"),
        ("q64", "expected a flag (o, i, c, r, f, b, d) or a length at 'q64'"),
        ("64x", "expected a length at its end"),
        ("64*", "expected the size of the batch"),
        ("64*2*2", "expected 'x' or ',' at '*2'"),
        ("1.5k", "'1.5k' is not a size"),
        ("oi64", "o and i exclude each other"),
        ("0x4", "at least 1"),
        ("2x2x2x2x2x2x2x2x2", "1 to 8 axes"),
        ("4x4,axes=2", "an array of rank 2 has no axis 2"),
        ("4x4,axes=0,-2", "names axis 0 twice"),
        ("4x4,axes=", "it takes the numbers of axes"),
        ("4x4*2,axes=0", "no batch or strides"),
        ("4,norm=orto", "did you mean 'ortho'"),
        ("4,kind=dct5", "none of dft, dct1"),
        ("c4,kind=dct2", "real to real"),
        ("4x1,kind=dct1", "at least 2 on each axis"),
        ("8:0", "output strides put two elements in one place"),
        ("i8*4:0:8", "a stride of 0 cannot be overwritten"),
        ("8:--1", "expected a stride"),
        ("8,size=3", "expected offset=K or memory=SIZE"),
        ("8,memory=lots", "'lots' is not a size"),
        ("8,memory=0", "at least 1 byte"),
        ("8,offset=1,offset=2", "offset is given twice"),
        ("16*4:16:8", "output strides put two elements in one place"),
        ("rb16*4:4:16", "half spectrum in one place"),
        ("99999999999999999999", "overflows 64 bits"),
        ("4096mx4096mx4096m", "overflows 64 bits"),
        ("8,offset=9000000000000000000", "overflows 64 bits"),
        ("2305843009213693951", "overflows 64 bits"),
        ("64kx64kx64k", "cannot fit"),
        ("16kx16kx16k", "cannot fit: it needs 64 TiB"),
        ("8,offset=1T", "cannot fit"),
    ],
)
def test_a_bad_case_is_refused_before_the_good_ones_run(arena, case, message):
    assert_refused(arena, message, "8", case)
