"""Files in the format of Ethereum's test vectors."""

import json
import re

import pytest
from kzg_files import G1, INFINITY, R, blob_of, compressed

pytestmark = pytest.mark.blst


def hexed(data):
    return "0x" + data.hex()


ZERO, FIVES, NOTHING = hexed(bytes(2048)), hexed(blob_of([5] * 64)), hexed(INFINITY)
BATCH = {"commitments": [NOTHING], "cell_indices": [7], "cells": [ZERO], "proofs": [NOTHING]}
HALF = {"cell_indices": list(range(64, 128)), "cells": 64 * [FIVES]}
BLOCK = f"""\
# The zero blob.
input:
  commitments:
  - &nothing '{NOTHING}'
  cell_indices: [7]
  cells:
  - {ZERO}
  proofs: [*nothing]
output: true
"""


def run(arena, contents, *arguments, name="case.yaml"):
    text = json.dumps(contents, indent=1) if isinstance(contents, dict) else contents
    (arena.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return arena.verify("fk20", f"--input={name}", "--variant=cpu", "--save-output", *arguments)


def saved(outcome):
    assert outcome.record["status"] == "ok"
    return (outcome.folder / outcome.record["output"]).read_bytes()


@pytest.mark.parametrize(
    "contents",
    [
        BLOCK.replace("\n", "\r\n").encode("utf-8-sig"),
        ("---\n" + BLOCK.replace("0xc0", "C0").replace("true", "True")).encode("utf-16"),
        {"input": BATCH},
    ],
    ids=["windows", "utf-16", "json"],
)
def test_a_batch_as_people_save_it(arena, contents):
    outcome = run(arena, contents, name="case.YML")
    assert (outcome.record["case"], saved(outcome)) == ("op=verify,cells=1", b"\1")


def test_a_false_batch_is_saved_as_zero(arena):
    assert saved(run(arena, {"input": BATCH | {"cells": [FIVES]}, "output": False})) == b"\0"


def test_a_recovery_is_saved_like_a_blob(arena):
    outcome = run(arena, {"input": HALF, "output": [128 * [FIVES], 128 * [NOTHING]]})
    assert outcome.record["case"] == "op=recover,count=1,missing=file"
    assert saved(outcome) == blob_of([5] * 8192) + 128 * INFINITY


REFUSALS = [
    ("", "case.yaml is empty"),
    ("input: [1\noutput: 2", "line 2: it is no YAML"),
    (b"input: \xff", "byte 7: it is no YAML"),
    (BLOCK + "---\n" + BLOCK, "line 10: a second document"),
    ("[" * 100000, "nested more than 8 deep"),
    ("input: *none", "no anchor"),
    ("output: true", "has no input"),
    (BLOCK + "output: true", "line 10: the file has output twice"),
    (BLOCK.replace("proofs", "proof"), "line 8: input has the key 'proof', which is not one of"),
    (BLOCK.replace("[7]", "[-1]"), "line 5: cell_indices[0] is not a whole number from 0 to 127"),
    (BLOCK.replace("[7]", "[7, 7]"), "cell_indices has a length of 2, and cells has 1"),
    (BLOCK.replace(ZERO, ZERO + "0"), "line 7: cells[0] has 2048.5 bytes, and must have 2048"),
    (BLOCK.replace(ZERO, "0x00g"), "cells[0] has a letter that is no hex digit, after 2"),
    (BLOCK.replace("true", "null"), "line 9: output is null"),
    (BLOCK.replace("true", "false"), "output is false, but the batch holds"),
    ({"input": {"cells": []}}, "must have a blob alone"),
    ({"input": BATCH | {"cells": [hexed(blob_of([R] * 64))]}}, "element 0 that is not below"),
    ({"input": BATCH | {"cells": [FIVES]}}, "give the file's own, as --input setup=FILE"),
    ({"input": BATCH | {"cells": [FIVES]}, "output": True}, "output is true, but cells[0]"),
    ({"input": HALF | {"cell_indices": [64] * 64}}, "cell_indices[1] is 64, after 64"),
    (
        {"input": {"cell_indices": list(range(65)), "cells": [*HALF["cells"], ZERO]}},
        "cells[64] contradicts the first 64",
    ),
    ({"input": HALF, "output": [[*127 * [FIVES], ZERO], 128 * [NOTHING]]}, "output[0][127] is not"),
    (
        {
            "input": HALF,
            "output": [128 * [FIVES], [NOTHING, hexed(compressed(G1)), *126 * [NOTHING]]],
        },
        "output[1][1] is not that cell's proof",
    ),
]


@pytest.mark.parametrize(("contents", "words"), REFUSALS, ids=[words for _, words in REFUSALS])
def test_a_bad_file_is_refused_with_the_place(arena, contents, words):
    outcome = run(arena, contents)
    assert (outcome.code, outcome.folder.exists()) == (2, False)
    assert words in outcome.err


@pytest.mark.parametrize(("contents", "name"), [({"input": BATCH}, "a.json"), (BLOCK, "a.txt")])
def test_a_vector_under_another_name_is_recognised(arena, contents, name):
    outcome = run(arena, contents, name=name)
    assert outcome.code == 2
    assert "must end in .yaml" in outcome.err


@pytest.mark.parametrize("case", ["op=recover", "op=verify,count=2", "cells=2", "length=4"])
def test_a_case_must_agree_with_the_file(arena, case):
    outcome = run(arena, BLOCK, case)
    assert outcome.code == 2
    assert re.search("is op=verify,cells=1|op=verify takes only", outcome.err)


def test_the_official_vectors_to_refuse(arena, official):
    files = sorted(official.rglob("invalid_*.yaml"))
    assert len(files) == 4 + 14 + 17
    for file in files:
        outcome = arena.verify("fk20", f"--input={file}", "--variant=cpu")
        assert outcome.code == 2
        assert re.search(r"line \d+: (blob|cells|cell_indices|commitments|proofs)\b", outcome.err)
