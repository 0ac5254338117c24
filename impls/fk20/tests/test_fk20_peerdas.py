"""Recovery and verification in the C interface and in fftarena.kernels."""

import functools
import random
from ctypes import byref, c_int

import numpy as np
import pytest
from kzg_files import G1, INFINITY, R, blob_of, compressed, doubled, random_blob, setup_lines

from fftarena import kernels
from fftarena.kernels import _fk20
from fftarena.kernels._library import CUDA, HOST, Plan, call

pytestmark = pytest.mark.blst

LINES = setup_lines()
SETUP = kernels.Setup(
    *(bytes.fromhex("".join(part)) for part in (LINES[-4096:], LINES[4098:-4096]))
)


@pytest.fixture(params=["host", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


def recover(device, indices, cells, setup=SETUP):
    if device == "host":
        return kernels.recover_cells_and_proofs(indices, cells, setup)
    cupy = pytest.importorskip("cupy")
    on_device = cupy.asarray(_fk20.byte_array("cells", cells, 2048))
    return tuple(map(cupy.asnumpy, kernels.recover_cells_and_proofs(indices, on_device, setup)))


@functools.cache
def proved():
    return kernels.cells_and_proofs([random_blob(1), random_blob(2)], SETUP)


def test_any_64_or_more_cells_give_all(device):
    cells, proofs = proved()
    draw = random.Random(3)
    patterns = [sorted(draw.sample(range(128), count)) for count in (64, 65, 100, 127, 128)]
    for indices in [range(64), range(64, 128), *patterns]:
        found = recover(device, indices, cells[:, indices])
        assert np.array_equal(found[0], cells)
        assert np.array_equal(found[1], proofs)


@pytest.mark.parametrize(
    ("indices", "words"),
    [
        (range(63), "takes 64 to 128"),
        ([1, 0, *range(2, 64)], r"cell_indices\[1\] is 0, after 1"),
        ([*range(64), 63], r"cell_indices\[64\] is 63, after 63"),
        ([*range(63), 128], r"cell_indices\[63\] is 128"),
    ],
)
def test_bad_indices_are_refused(indices, words):
    with pytest.raises(ValueError, match=words):
        recover("host", indices, bytes(2048 * len(indices)))


def test_cells_are_read_by_their_shape():
    cells = proved()[0]
    nested = [[bytes(cell) for cell in blob[64:]] for blob in cells]
    assert np.array_equal(recover("host", range(64, 128), nested)[0], cells)
    for misread in (cells[0], list(cells[0]), cells[:, :64].swapaxes(0, 1)):
        with pytest.raises(ValueError, match=r"not \(n, 64, 2048\)"):
            recover("host", range(64), misread)
    with pytest.raises(ValueError, match=r"blobs has shape \(131072, 2\)"):
        kernels.cells_and_proofs(cells[:, :64].reshape(2, -1).T, SETUP)


def test_bad_cells_are_named_and_the_plan_goes_on(device):
    indices = range(3, 68)
    cells = proved()[0][:, indices]
    wrong = cells.copy()
    wrong[1, 64, -1] ^= 1
    with pytest.raises(ValueError, match="the cells of blob 1 contradict"):
        recover(device, indices, wrong)
    wrong[1, 2, 32:64] = list(R.to_bytes(32, "big"))
    with pytest.raises(
        ValueError, match="element 1 of the cell with index 5 of blob 1 is not below"
    ):
        recover(device, indices, wrong)
    assert np.array_equal(recover(device, indices, cells)[1], proved()[1])


def entry(index):
    """Of X^64, which is constant on each cell. Its commitment is [2^64], and each proof is [1]."""
    coset = pow(7, (R - 1) // 128 * int(f"{index:07b}"[::-1], 2), R)
    return [SETUP[64 * 48 : 65 * 48], index, 64 * blob_of([coset]), compressed(G1)]


def verify(device, entries):
    lists = [[each[i] for each in entries] for i in range(4)]
    return kernels.verify_cells(*lists, SETUP, device=device)


def test_batches_that_have_tripped_libraries(device):
    zero = [INFINITY, 9, bytes(2048), INFINITY]
    for entries in ([], [zero], 3 * [entry(5)], [entry(127), zero, entry(0), zero]):
        assert verify(device, entries)


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        (0, INFINITY, None),
        (1, 7, None),
        (2, bytes(2048), None),
        (3, compressed(doubled(G1)), None),
        (0, b"\x80" + bytes(46) + b"\4", r"commitments\[2\] is outside the subgroup"),
        (1, 128, r"cell_indices\[2\] is 128"),
        (2, blob_of([0, R] * 32), r"element 1 of cells\[2\] is not below"),
        (3, bytes(48), r"proofs\[2\] is malformed"),
        (3, bytes(47), r"proofs\[2\] has 47 bytes"),
    ],
    ids=range(9),
)
def test_a_wrong_entry_fails_and_a_malformed_one_is_named(device, field, value, words):
    entries = [entry(index) for index in (3, 90, 3, 64)]
    assert verify(device, entries)
    entries[2][field] = value
    if words is None:
        assert not verify(device, entries)
    else:
        with pytest.raises(ValueError, match=words):
            verify(device, entries)


def verifier(device, **changes):
    fields = {"backend": HOST if device == "host" else CUDA, "operation": 4, "max_rows": 2}
    fields |= {"g1_monomial": SETUP, "g1_count": 65, "g2_monomial": SETUP.g2, "g2_count": 65}
    return Plan("fk20", _fk20.Problem(**fields | changes))


def test_bad_setups_are_refused(device):
    for changes, words in [
        ({"g2_monomial": None}, "g2_monomial is a null"),
        ({"g2_count": 64}, "g2_count is 64"),
        ({"g1_count": 64}, "g1_count is 64"),
        ({"operation": 3}, "g2_monomial and g2_count must be 0"),
        ({"g2_monomial": SETUP.g2[:-96] + b"\xc0" + bytes(95)}, "point 64 of g2_monomial"),
        ({"g2_monomial": 65 * SETUP.g2[:96]}, "not the powers of one secret"),
        ({"g1_monomial": 65 * INFINITY}, "not the powers of one secret"),
        ({"g1_monomial": SETUP[:48] + bytes(64 * 48)}, "point 1 of g1_monomial is malformed"),
    ]:
        with pytest.raises(ValueError, match=words):
            verifier(device, **changes)


def test_a_refused_call_leaves_no_yes_and_no_alignment_is_needed(device):
    plan, answer = verifier(device), c_int()
    commitment, index, cell, proof = entry(77)
    parts = (commitment, index.to_bytes(8, "little"), cell, proof, (128).to_bytes(8, "little"))
    arrays = [np.frombuffer(b"\0" + part, np.uint8) for part in parts]
    *good, too_high = (array.ctypes.data + 1 for array in arrays)
    for arguments, words in [
        ((3, *good), "count is 3"),
        ((1, *good[:3], None), "proofs is a null"),
        ((1, good[0], too_high, *good[2:]), "must be below 128"),
    ]:
        call("fk20_verify", plan, 1, *good, byref(answer), None)
        assert answer.value == 1
        with pytest.raises(ValueError, match=words):
            call("fk20_verify", plan, *arguments, byref(answer), None)
        assert answer.value == 0
    with pytest.raises(ValueError, match="another kind"):
        call("fk20_execute", plan, 0, None, None, None)


def decoded(value):
    if isinstance(value, list):
        return [decoded(item) for item in value]
    return bytes.fromhex(value[2:]) if isinstance(value, str) else value


@pytest.mark.parametrize(("kind", "count"), [("recover", 18), ("verify", 32)])
def test_the_official_vectors(device, official, kind, count):
    yaml = pytest.importorskip("yaml")
    setup = kernels.read_setup(official / "trusted_setup.txt")
    assert kernels.read_setup(official / "trusted_setup_4096.json").g2 == setup.g2
    files = sorted((official / kind).glob("*.yaml"))
    assert len(files) == count
    for file in files:
        vector = yaml.load(file.read_text(), yaml.CSafeLoader)
        given = {name: decoded(value) for name, value in vector["input"].items()}
        try:
            if kind == "verify":
                found = kernels.verify_cells(**given, setup=setup, device=device)
            else:
                parts = recover(device, given["cell_indices"], given["cells"], setup)
                found = [[row.tobytes() for row in part[0]] for part in parts]
        except ValueError:
            found = None
        assert found == decoded(vector["output"]), file.name
