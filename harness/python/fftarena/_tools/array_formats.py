"""The arrays in each format of file, with the shapes that the format's own program shows.

A library is imported only for a file that needs it.
"""

import functools
import math
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fftarena._tools import RefusalError

MAX_HEADER_BYTES = 1 << 20
#: MATLAB's numeric classes.
MATLAB_TYPES = {
    "double": "f8",
    "single": "f4",
    "logical": "?",
    **{f"{u}int{bits}": f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)},
}
#: What the parts of a complex number are called in an HDF5 compound type.
PART_NAMES = (("real", "imag"), ("re", "im"), ("r", "i"))


@dataclass(frozen=True)
class Entry:
    """An array that has not been read yet."""

    name: str
    shape: tuple[int, ...]
    item_bytes: int
    read: Callable[[], Any]

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * self.item_bytes


#: From a file, and the name that the user gave or "". It may leave out the arrays of other names.
Reader = Callable[[Path, str], Iterator[Entry]]


def npz_entries(file: Path, wanted: str) -> Iterator[Entry]:
    archive = zipfile.ZipFile(file)

    def read(member: str) -> Any:
        with archive.open(member) as stream:
            array = np.lib.format.read_array(stream, allow_pickle=False)
            # The checksum is tested at the member's end.
            stream.read(1)
            return array

    for member in archive.namelist():
        if member.endswith(".npy"):
            with archive.open(member) as stream:
                is_first_version = np.lib.format.read_magic(stream) == (1, 0)
                header = np.lib.format.read_array_header_1_0
                if not is_first_version:
                    header = np.lib.format.read_array_header_2_0
                shape, _, dtype = header(stream)
            if dtype.kind in "biufc":
                yield Entry(member[:-4], shape, dtype.itemsize, functools.partial(read, member))


def struct_entries(name: str, value: Any) -> Iterator[Entry]:
    """Of a value as scipy.io gives it, which is in memory already."""
    if not isinstance(value, np.ndarray):
        return
    if value.dtype.kind in "biufc":
        yield Entry(name, value.shape, value.itemsize, lambda: value)
    elif value.size == 1:
        for field in value.dtype.names or ():
            yield from struct_entries(f"{name}.{field}", value[field].item())


def mat_entries(file: Path, wanted: str) -> Iterator[Entry]:
    """Versions 4 to 7."""
    import scipy.io

    def load(name: str) -> Any:
        return scipy.io.loadmat(file, appendmat=False, variable_names=[name])[name]

    def read(name: str, dtype: str) -> Any:
        # MATLAB stores whole numbers in the smallest type that holds them. SciPy's own option to
        # undo that drops imaginary parts.
        array = load(name)
        return array.astype(np.result_type(dtype, "c8") if np.iscomplexobj(array) else dtype)

    for name, shape, kind in scipy.io.whosmat(file, appendmat=False):
        if dtype := MATLAB_TYPES.get(kind):
            yield Entry(name, shape, np.dtype(dtype).itemsize, functools.partial(read, name, dtype))
        elif kind == "struct" and wanted.partition(".")[0] in ("", name):
            yield from struct_entries(name, load(name))


def complex_parts(dtype: Any) -> tuple[str, str] | None:
    fields = {name.lower(): name for name in dtype.names or () if dtype[name].kind in "iuf"}
    for real, imag in PART_NAMES:
        if len(dtype) == 2 and fields.keys() == {real, imag}:
            return fields[real], fields[imag]
    return None


def read_dataset(dataset: Any, is_transposed: bool) -> Any:
    array = np.asarray(dataset[()])
    if parts := complex_parts(array.dtype):
        real, imag = (array[part] for part in parts)
        is_single = real.dtype.kind == "f" and real.itemsize <= 4
        array = np.empty(array.shape, "c8" if is_single else "c16")
        array.real, array.imag = real, imag
    return array.T if is_transposed else array


def dataset_entry(name: str, dataset: Any, is_matlab: bool) -> Iterator[Entry]:
    """MATLAB and Octave store their axes in reverse."""
    dtype, attributes = dataset.dtype, dataset.attrs
    if dataset.shape is None or not (dtype.kind in "biufc" or complex_parts(dtype)):
        return
    kind = attributes.get("MATLAB_class", "double")
    kind = kind.decode(errors="replace") if isinstance(kind, bytes) else kind
    if kind not in MATLAB_TYPES or "MATLAB_empty" in attributes or name.startswith("#"):
        return
    if "MATLAB_sparse" in dataset.parent.attrs:
        return
    is_octave = "OCTAVE_NEW_FORMAT" in dataset.parent.attrs
    is_transposed = is_matlab or is_octave or "MATLAB_class" in attributes
    if is_transposed:
        name = (name + "/").replace("/value/", "/")[:-1] if is_octave else name
        name = name.replace("/", ".")
    shape = dataset.shape[::-1] if is_transposed else dataset.shape
    yield Entry(name, shape, dtype.itemsize, lambda: read_dataset(dataset, is_transposed))


def hdf5_entries(file: Path, wanted: str) -> Iterator[Entry]:
    import h5py

    with file.open("rb") as stream:
        is_matlab = stream.read(6) == b"MATLAB"
    root = h5py.File(file, "r")
    # That also follows links, and spares a search of the whole file.
    if wanted and isinstance(named := root.get(wanted), h5py.Dataset):
        for entry in dataset_entry(wanted, named, is_matlab):
            yield Entry(wanted, entry.shape, entry.item_bytes, entry.read)
        return
    names: list[str] = []
    root.visit(names.append)
    for name in names:
        if isinstance(item := root[name], h5py.Dataset):
            yield from dataset_entry(name, item, is_matlab)


def cfl_shape(header: str) -> tuple[int, ...]:
    """Without the trailing axes of length 1, as BART's own readers give it."""
    sections = header.partition("# Dimensions")[2] or header
    lines = (line for line in sections.splitlines() if line.strip() and line[0] != "#")
    words = next(lines, "").split()
    if not 1 <= len(words) <= 32 or not all(re.fullmatch("[0-9]{1,18}", word) for word in words):
        raise RefusalError("its .hdr has no line of lengths after '# Dimensions'")
    shape = [int(word) for word in words]
    while len(shape) > 1 and shape[-1] == 1:
        shape.pop()
    return tuple(shape)


def cfl_entries(file: Path, wanted: str) -> Iterator[Entry]:
    header = file.with_name(file.name[:-4] + ".hdr")
    for part in (file, header):
        if not part.is_file():
            raise RefusalError(f"BART's arrays are a .cfl and a .hdr, and there is no file {part}")
    with header.open(encoding="utf-8-sig", errors="replace") as stream:
        shape = cfl_shape(stream.read(MAX_HEADER_BYTES))
    entry = Entry("", shape, 8, lambda: np.fromfile(file, "<c8").reshape(shape, order="F"))
    if entry.bytes != (size := file.stat().st_size):
        raise RefusalError(
            f"its .hdr gives the shape {shape}, of {entry.bytes} bytes, and its .cfl has {size}"
        )
    yield entry


def has_hdf5_signature(file: Path) -> bool:
    """It follows a user block of 0, 512, 1024, ... bytes."""
    with file.open("rb") as stream:
        for offset in (0, *(512 << n for n in range(12))):
            stream.seek(offset)
            if stream.read(8) == b"\x89HDF\r\n\x1a\n":
                return True
    return False


def format_of(file: Path) -> tuple[str, tuple[str, ...], Reader]:
    """Its name, the modules that it needs, and its reader."""
    if file.name.endswith(".cfl"):
        return "BART", (), cfl_entries
    with file.open("rb") as stream:
        start = stream.read(128)
    if start.startswith(b"PK"):
        return ".npz", (), npz_entries
    if start.startswith(b"\x1f\x8b"):
        raise RefusalError("it is compressed with gzip; decompress it first")
    if start.startswith((b"# Created by Octave", b"Octave-1-")):
        raise RefusalError("it is in Octave's own format; write it with `save -v7` or `save -hdf5`")
    if start.startswith(b"MATLAB 7.3") or has_hdf5_signature(file):
        return "HDF5", ("h5py",), hdf5_entries
    if start.startswith(b"MATLAB") or file.suffix.lower() == ".mat":
        return "MATLAB", ("scipy.io",), mat_entries
    raise RefusalError("it is not a .npy file, nor .npz, MATLAB's .mat, HDF5 or BART's .cfl")
