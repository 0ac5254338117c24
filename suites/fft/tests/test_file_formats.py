"""An array in another format gives the result of its .npy twin."""

import io
import json
import zipfile

import numpy as np
import pytest

h5py = pytest.importorskip("h5py")
scipy_io = pytest.importorskip("scipy.io")

RANDOM = np.random.default_rng(8)
COMPLEX = (RANDOM.normal(size=(3, 4, 5)) + 1j * RANDOM.normal(size=(3, 4, 5))).astype("c8")
ARRAYS = {"c8": COMPLEX, "f8": RANDOM.normal(size=(6, 5)), "i2": np.arange(6, dtype="i2")[None]}


def as_pairs(array, names):
    if not np.iscomplexobj(array):
        return array
    pairs = np.empty(array.shape, [(name, array.real.dtype) for name in names])
    pairs[names[0]], pairs[names[1]] = array.real, array.imag
    return pairs


def write_npz(path, arrays):
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


def write_mat5(path, arrays):
    scipy_io.savemat(path, arrays, appendmat=False, do_compression=True)


def write_mat73(path, arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file[name] = as_pairs(array.T, ["real", "imag"])
            kind = {"float32": "single", "float64": "double"}.get(array.real.dtype.name, "int16")
            file[name].attrs["MATLAB_class"] = np.bytes_(kind)
        file["title"] = np.array([[104], [105]], "u2")
        file["title"].attrs["MATLAB_class"] = np.bytes_("char")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def write_hdf5(path, arrays):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array, compression="gzip", fletcher32=True)
        file["title"] = "text is no array"


def write_octave_hdf5(path, arrays):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file[f"{name}/value"] = as_pairs(array.T, ["real", "imag"])
            file[f"{name}/type"] = np.bytes_("matrix")
            file[name].attrs["OCTAVE_NEW_FORMAT"] = np.uint8(1)


def write_cfl(stem, array, header="# Dimensions\n{} \n# Command\nphantom 7\n"):
    lengths = " ".join(map(str, array.shape + (1,) * (16 - array.ndim)))
    stem.with_suffix(".hdr").write_bytes(header.format(lengths).encode())
    stem.with_suffix(".cfl").write_bytes(array.astype("c8").tobytes("F"))


WRITERS = [write_npz, write_mat5, write_mat73, write_hdf5, write_octave_hdf5]


def verify(arena, argument, *more):
    return arena.verify("fft", "--input", argument, "--variant=fftw", "--save-output", *more)


def result(arena, argument):
    outcome = verify(arena, argument)
    assert outcome.code == 0, outcome.err
    record = outcome.record
    return record["case"], record["precision"], (outcome.folder / record["output"]).read_bytes()


def twin(arena, array):
    np.save(arena.folder / "twin.npy", array)
    return result(arena, "twin.npy")


def refusal(arena, argument):
    outcome = verify(arena, argument)
    assert (outcome.code, outcome.folder.exists()) == (2, False)
    assert "Traceback" not in outcome.err
    return outcome.err


@pytest.mark.parametrize("write", WRITERS)
def test_each_format_by_its_contents(arena, write):
    write(arena.folder / "n=1: all", ARRAYS)
    for name, array in ARRAYS.items():
        assert result(arena, f"n=1: all:{name}") == twin(arena, array)
    assert "3 arrays: c8 (3, 4, 5), f8 (6, 5), i2 (1, 6)" in refusal(arena, "n=1: all")
    write(arena.folder / "one", {"x": COMPLEX})
    assert result(arena, "one") == twin(arena, COMPLEX)


def test_names_within_groups_and_structs(arena):
    expected = twin(arena, COMPLEX)
    write_hdf5(arena.folder / "a.h5", {"scan/k:space": COMPLEX})
    write_mat5(arena.folder / "a.mat", {"scan": {"k": COMPLEX, "name": "knee"}})
    write_mat73(arena.folder / "b.mat", {"scan/k": COMPLEX})
    for argument in ("a.h5:/scan/k:space", "a.mat:scan.k", "a.mat", "b.mat:scan.k"):
        assert result(arena, argument) == expected
    assert "did you mean 'scan.k'" in refusal(arena, "a.mat:scan.K")


def test_bart(arena):
    expected = twin(arena, COMPLEX)
    write_cfl(arena.folder / "k", COMPLEX)
    for argument in ("k.cfl", "k.hdr", "k"):
        assert result(arena, argument) == expected
    write_cfl(arena.folder / "k", COMPLEX, "\ufeff# Dimensions\r\n{}\r\n")
    assert result(arena, "k") == expected
    assert "could overwrite 'k.hdr'" in verify(arena, "k.cfl", "--junit=k.hdr").err
    assert "leave out ':x'" in refusal(arena, "k.cfl:x")
    (arena.folder / "k.cfl").write_bytes(bytes(8))
    assert "(3, 4, 5), of 480 bytes, and its .cfl has 8" in refusal(arena, "k")
    (arena.folder / "k.hdr").unlink()
    assert "there is no file k.hdr" in refusal(arena, "k.cfl")


def test_an_element_is_named_as_matlab_does_too(arena):
    write_mat5(arena.folder / "a.mat", {"x": np.array([[1, 2, 3], [4, 5, np.nan]])})
    assert "'a.mat:x': element [1, 2], in MATLAB (2,3), is NaN" in refusal(arena, "a.mat:x")


@pytest.mark.parametrize("write", WRITERS[:4])
def test_a_truncated_file_is_refused(arena, write):
    path = arena.folder / "x.mat"
    write(path, {"x": RANDOM.normal(size=(64, 64))})
    path.write_bytes(path.read_bytes()[:-5000])
    assert "cannot use 'x.mat': it is damaged" in refusal(arena, "x.mat")


def test_an_oversized_array_is_refused_unread(arena):
    with h5py.File(arena.folder / "x.h5", "w") as file:
        file.create_dataset("x", (1 << 20, 1 << 20), "f8", chunks=(64, 64))
    header = io.BytesIO()
    facts = {"descr": "<f8", "fortran_order": False, "shape": (1 << 40,)}
    np.lib.format.write_array_header_1_0(header, facts)
    with zipfile.ZipFile(arena.folder / "x.npz", "w") as archive:
        archive.writestr("x.npy", header.getvalue())
    for name in ("x.h5", "x.npz"):
        assert "is too large: it has 8388608 MiB" in refusal(arena, name)


def test_what_is_no_array_is_refused(arena):
    np.savez(arena.folder / "objects.npz", x=np.array([None, 1]))
    assert "holds no numeric array" in refusal(arena, "objects.npz")
    (arena.folder / "text.mat").write_text("# Created by Octave 9.2.0\n# name: x\n")
    assert "save -v7" in refusal(arena, "text.mat")
    np.save(arena.folder / "x.npy", COMPLEX)
    assert "leave out ':x'" in refusal(arena, "x.npy:x")


@pytest.mark.parametrize(
    ("script", "message"),
    [("kill -SEGV $$", "crashed on it"), ("kill -ALRM $$", "hung on it"), ("", "did not run")],
)
def test_a_reader_that_dies_is_reported(arena, script, message):
    write_npz(arena.folder / "x.npz", ARRAYS)
    python = arena.folder / "python"
    python.write_text(f"#!/bin/sh\n{script}\n")
    python.chmod(0o755)
    options = ["--input=x.npz:c8", "--variant=fftw"]
    outcome = arena.verify("fft", *options, env={"FFTARENA_PYTHON": str(python)})
    assert outcome.code == 2
    assert message in outcome.err


def test_a_run_resumes_only_with_the_same_array(arena):
    write_npz(arena.folder / "x.npz", {"x": COMPLEX})
    command = ["verify", "fft", "--input=x.npz:x", "--variant=fftw", "--out=out", "--resume"]
    assert (arena(*command).code, arena(*command).code) == (0, 0)
    assert json.loads((arena.folder / "out/context.json").read_text())["inputs"] == {
        "data": "x.npz:x"
    }
    write_npz(arena.folder / "x.npz", {"x": 2 * COMPLEX})
    assert arena(*command).code == 2


def test_any_header_of_bart_gives_a_shape_or_a_refusal():
    from fftarena._tools import RefusalError
    from fftarena._tools.array_formats import cfl_shape

    pieces = [
        "# Dimensions",
        "# Files",
        "\n",
        "\r\n",
        " ",
        "1",
        "64",
        "0",
        "-",
        "9" * 30,
        "²",
        "\0",
    ]
    dice = np.random.default_rng(3)
    shapes = []
    for _ in range(5000):
        try:
            shapes.append(cfl_shape("".join(dice.choice(pieces, dice.integers(12)))))
        except RefusalError:
            continue
    assert len(shapes) > 100
    assert all(min(shape) >= 0 and (shape[-1] != 1 or len(shape) == 1) for shape in shapes)
