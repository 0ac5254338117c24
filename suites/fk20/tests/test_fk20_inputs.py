"""Cases and files as users give them, and what is refused before anything runs."""

import json

import pytest
from kzg_files import (
    BLOB_BYTES,
    G1,
    G2,
    INFINITY,
    P,
    R,
    blob_of,
    compressed,
    random_blob,
    setup_lines,
)

pytestmark = pytest.mark.blst

SMALL = "op=proofs,coefficients=8,cell=2"
BLOBS = [random_blob(1), blob_of([R - 1] * 4096)]
HEX = [blob.hex() for blob in BLOBS]


def refusal(arena, *arguments):
    outcome = arena.verify("fk20", *arguments)
    assert outcome.code == 2
    assert not outcome.folder.exists()
    return outcome.err


def write(arena, name, contents):
    (arena.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return f"--input={name}={name}"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("length=2^2", "op=stage,length=4,rows=1,root=7"),
        (" ROOT=5, rows=1e1 ,op=Stage,length=4", "op=stage,length=4,rows=10,root=5"),
        ("cell=1,coefficients=2", "op=proofs,coefficients=2,cell=1,rows=1,root=7"),
        ("columns=2", "op=verify,count=1,columns=2"),
    ],
)
def test_a_case_has_one_spelling(arena, text, key):
    record = arena.verify("fk20", text, key, "--variant=cpu", "--precision=f32,f64").record
    assert (record["case"], record["precision"], record["status"]) == (key, "exact", "ok")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("op=stage,length=48", "a power of two from 4 to 4096"),
        ("op=stage,length=2", "a power of two from 4 to 4096"),
        ("op=stage,length=8192", "a power of two from 4 to 4096"),
        ("op=stage,length=-4", "a power of two from 4 to 4096"),
        ("op=stage,length=4.5", "a power of two from 4 to 4096"),
        ("op=stage,rows=2^25", "from 1 to 2^24"),
        ("op=stage,rows=0", "from 1 to 2^24"),
        ("op=stage,root=3", "none of 5, 7"),
        ("op=stage,cell=4", "takes only length, rows and root"),
        ("op=proofs,length=8", "takes only coefficients"),
        ("op=proofs,coefficients=64,cell=64", "must be from 2 to 2048, and is 64 / 64"),
        ("op=proofs,coefficients=4096,cell=1", "must be from 2 to 2048"),
        ("op=blobs,root=5", "takes only count"),
        ("op=recover,columns=4", "takes only count and missing"),
        ("op=verify,missing=odd", "takes only count and columns"),
        ("op=verify,columns=129", "columns"),
        ("missing=file", "describe a YAML file"),
        ("op=verify,cells=3", "describe a YAML file"),
        ("op=blobs,count=16m", "cannot fit"),
        ("op=blob", "none of stage, proofs, blobs"),
        ("rows=4", "needs op="),
        ("count=1,count=1", "given twice"),
        ("512x512", "not KEY=VALUE"),
    ],
)
def test_a_bad_case(arena, text, cause):
    assert cause in refusal(arena, text)


def wrapped(text, width):
    return "\n".join(text[i : i + width] for i in range(0, len(text), width))


SPELLINGS = {
    "raw": b"".join(BLOBS),
    "joined": "".join(HEX),
    "prefixed lines": "".join(f"0x{line}\n" for line in HEX),
    "upper case and CRLF": "".join(f"0X{line.upper()}\r\n" for line in HEX) + "\r\n",
    "byte order mark": "\n".join(HEX).encode("utf-8-sig"),
    "UTF-16": "\r\n".join(HEX).encode("utf-16"),
    "UTF-16, big-endian": "\n".join(["\N{BYTE ORDER MARK}", *HEX]).encode("utf-16-be"),
    "wrapped": wrapped("".join(HEX), 75),
    "prefixed and wrapped": "\n".join(wrapped(f"0x{line}", 80) for line in HEX),
    "an element a line": wrapped("".join(HEX), 64).replace("\n", "\n0x"),
    "JSON": f'[\n  "0x{HEX[0]}",\n  "0x{HEX[1]}"\n]\n',
}


def blobs_as_read(arena, contents):
    # The plug-in's variant only copies the blobs, which is wrong, but quick and telling.
    outcome = arena.verify(
        "fk20",
        write(arena, "blobs", contents),
        "--variant=copies-blobs",
        "--save-output",
        *arena.plugins("fk20-test-variants"),
    )
    assert outcome.record["case"] == "op=blobs,count=2"
    assert outcome.record["output"].endswith(".insecure.bin")
    return (outcome.folder / outcome.record["output"]).read_bytes()[: 2 * BLOB_BYTES]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_blobs_as_people_save_them(arena, spelling):
    assert blobs_as_read(arena, SPELLINGS[spelling]) == b"".join(BLOBS)


@pytest.mark.parametrize(
    "element", [b"\0" + b"12,34\n" * 5 + b"5", b'"' * 32, b"ghost " * 5 + b"ah"]
)
def test_raw_blobs_that_hold_text(arena, element):
    assert blobs_as_read(arena, element * 8192) == element * 8192


def with_element(value):
    return BLOBS[0] + BLOBS[1][: 77 * 32] + value.to_bytes(32, "big") + BLOBS[1][78 * 32 :]


BAD_BLOBS = {
    "r": (with_element(R), "element 77 of blob 1 is not below the modulus r"),
    "r in hex": (with_element(R).hex(), "element 77 of blob 1 is not below"),
    "all ones": (b"\xff" * BLOB_BYTES, "element 0 of blob 0 is not below"),
    "like a mark": (b"\xef\xbb\xbf" + BLOBS[0][3:], "element 0 of blob 0 is not below"),
    "like UTF-16": (b"\xff\xfe0\0" + BLOBS[0][4:], "element 0 of blob 0 is not below"),
    "empty": (b"", "blob 0 has 0 bytes, and a blob has 131072"),
    "short": (b"".join(BLOBS)[:-1], "(as raw bytes): blob 1 has 131071 bytes"),
    "long": (BLOBS[0] + b"\n", "(as raw bytes): blob 0 has 131073 bytes"),
    "short and long": (f"{HEX[0][:-2]}\n{HEX[1]}00", "line 1: blob 0 has 131071 bytes"),
    "a stub": (f"{HEX[0]}\n0xabcd\n{HEX[1]}", "line 2: blob 1 has 2 bytes"),
    "an empty one": (f'["0x{HEX[0]}",\n"0x",\n"0x{HEX[1]}"]', "line 2: blob 1 has 0 bytes"),
    "two halves": (f"0x{HEX[0][:BLOB_BYTES]}\n" * 2, "line 1: blob 0 has 65536 bytes"),
    "a short element": (f"0x{0:064}\n" * 100 + f"0x{0:062}\n", "line 101: element 100 of blob 0"),
    "few elements": (f"0x{0:064}\n" * 4095, "blob 0 has 131040 bytes"),
    "half": (HEX[0][:BLOB_BYTES], "(as hex), line 1: blob 0 has 65536 bytes"),
    "odd": (f"{HEX[0]}\r\n{HEX[1]}0", "line 2: it has an odd number of hex digits"),
    "a letter": (f"{HEX[0]}\n0x{HEX[1][:9]}g{HEX[1][10:]}", "line 2: 'g' in column 12 is no hex"),
    "an early letter": (f"0xg{HEX[0][1:]}", "line 1: 'g' in column 3 is no hex"),
    "a bare early letter": (f"ag{HEX[0][2:]}", "line 1: 'g' in column 2 is no hex"),
}


@pytest.mark.parametrize("name", BAD_BLOBS)
def test_a_bad_blob(arena, name):
    contents, cause = BAD_BLOBS[name]
    assert cause in refusal(arena, write(arena, "blobs", contents))


def test_files_must_suit_the_case(arena):
    blobs = write(arena, "blobs", BLOBS[0])
    setup = write(arena, "setup", "\n".join(setup_lines(8, 3)))
    assert "count of blobs in blobs is 1" in refusal(arena, "count=2", blobs)
    assert "only op=blobs and op=recover take" in refusal(arena, SMALL, blobs)
    assert "takes no setup" in refusal(arena, "length=4", setup)
    assert "needs 4096 powers in G1 and 65 in G2, and setup has 8 and 3" in refusal(arena, setup)
    assert "needs 8 powers in G1 and 5 in G2" in refusal(arena, "coefficients=8,cell=4", setup)
    assert "a preset takes no --input" in refusal(arena, "--preset=quick", setup)
    assert "No such file" in refusal(arena, "--input=missing")
    assert "not a regular file" in refusal(arena, "--input=.")


def test_a_huge_file_is_refused_unread(arena):
    with (arena.folder / "huge").open("wb") as file:
        file.truncate(1 << 41)
    for name in ("blobs", "setup"):
        assert "huge has 2 TiB, and the limit is" in refusal(arena, f"--input={name}=huge")


def test_a_setup_as_people_save_it(arena):
    lines = setup_lines(8, 3)
    lines[2:] = [f"0x{line.upper()} " for line in lines[2:]]
    setup = write(arena, "setup", "\r\n".join([*lines, "", ""]).encode("utf-8-sig"))
    record = arena.verify("fk20", SMALL, setup, "--variant=cpu").record
    assert (record["status"], record["error"]["method"]) == ("ok", "pairings")
    assert record["problem"]["insecure_setup"] == 0


def setup_as_json():
    lines = [f"0x{line}" for line in setup_lines(8, 3)[2:]]
    return {"g1_monomial": lines[11:], "g1_lagrange": lines[:8], "g2_monomial": lines[8:11]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_setup_as_json_is_the_same_setup(arena, encoding):
    def output(text):
        setup = write(arena, "setup", text.encode(encoding))
        outcome = arena.verify("fk20", SMALL, setup, "--variant=cpu", "--save-output")
        return (outcome.folder / outcome.record["output"]).read_bytes()

    assert output(json.dumps(setup_as_json(), indent=2)) == output("\n".join(setup_lines(8, 3)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s.pop("g2_monomial"), "it needs a list g2_monomial"),
        (lambda s: s["g1_lagrange"].pop(), "has 8 points, but g1_lagrange has 7"),
        (lambda s: s["g1_monomial"].insert(1, 5), "G1 power 1 is not a string of hex digits"),
        (lambda s: s["g2_monomial"].append("0xab"), "in g2_monomial: G2 power 3 has 2 hex digits"),
        (lambda s: s["g1_monomial"].insert(3, s["g1_monomial"].pop()), "G1 power 3 is not the one"),
        (lambda s: s.update(x=float("nan")), "is not valid JSON"),
    ],
)
def test_a_bad_json_setup_is_refused(arena, change, message):
    setup = setup_as_json()
    change(setup)
    outcome = arena.verify("fk20", SMALL, write(arena, "setup", json.dumps(setup).encode()))
    assert outcome.code == 2
    assert message in outcome.err


def test_a_setup_of_our_own_is_labelled_insecure(arena):
    record = arena.verify("fk20", SMALL, "--variant=cpu", "--save-output").record
    assert "insecure" in record["error"]["method"]
    assert record["problem"]["insecure_setup"] == 1
    assert record["output"].endswith(".insecure.npy")


def first_x(on_the_curve):
    return next(x for x in range(1, 99) if (pow(x**3 + 4, P // 2, P) == 1) == on_the_curve)


# Lines 3 to 10 are the Lagrange points, 11 to 13 the G2 powers, and 14 to 21 the G1 powers.
BAD_LINES = [
    (1, "eight", "it should hold the number of points in G1"),
    (2, "-3", "it should hold the number of points in G2"),
    (5, f"80{first_x(False):094x}", "Lagrange point 2 is not on the curve"),
    (17, f"80{first_x(False):094x}", "G1 power 3 is not on the curve"),
    (17, f"80{first_x(True):094x}", "G1 power 3 is outside the subgroup"),
    (17, f"80{0:094x}", "G1 power 3 is outside the subgroup"),
    (17, f"{P | 1 << 383:096x}", "G1 power 3 is no compressed point"),
    (17, f"{G1[0][0]:096x}", "G1 power 3 is no compressed point"),
    (17, compressed(G1).hex()[:-2], "G1 power 3 has 94 hex digits, and needs 96"),
    (17, compressed(G1).hex(), "G1 power 3 is not the one before it times the secret"),
    (14, INFINITY.hex(), "G1 power 0 is the point at infinity"),
    (11, INFINITY.hex() + "00" * 48, "G2 power 0 is the point at infinity"),
    (12, f"80{1:0190x}", "G2 power 1 is not on the curve"),
    (12, f"80{2:0190x}", "G2 power 1 is outside the subgroup"),
    (13, compressed(G2).hex(), "G2 power 2 does not agree"),
    (22, "00", "there is more after the last G1 power"),
]


@pytest.mark.parametrize(("line", "text", "cause"), BAD_LINES, ids=range(len(BAD_LINES)))
def test_a_bad_line_of_a_setup(arena, line, text, cause):
    lines = setup_lines(8, 3)
    lines[line - 1 : line] = [text]
    setup = write(arena, "setup", "\n".join(lines))
    assert f"setup, line {line}: {cause}" in refusal(arena, SMALL, setup)


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        (6, ": it ends after 4 of the 8 Lagrange points"),
        (13, ", or older than EIP-7594: it ends after 0 of the 8 G1 powers"),
        (20, ": it ends after 7 of the 8 G1 powers"),
    ],
)
def test_a_setup_that_is_cut_short(arena, kept, cause):
    setup = write(arena, "setup", "\n".join(setup_lines(8, 3)[:kept]))
    assert f"line {kept}: the file is cut short{cause}" in refusal(arena, SMALL, setup)


def test_a_secret_that_would_pass_any_proof(arena):
    one, other = compressed(G1).hex(), compressed(G2).hex()
    setup = write(arena, "setup", "\n".join(["8", "3", *[one] * 8, *[other] * 3, *[one] * 8]))
    assert "no pairing could judge" in refusal(arena, SMALL, setup)
