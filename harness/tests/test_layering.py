"""Which of the harness's folders may include which."""

import re
from pathlib import Path

import pytest

HARNESS = Path(__file__).resolve().parents[1]
MAY_USE = {
    "include": set(),
    "core": set(),
    "results": {"core"},
    "compare": {"core", "results"},
    "worker": {"core", "results"},
    "run": {"core", "results", "worker"},
    "cli": {"core", "results", "worker", "run", "compare"},
}

pytestmark = pytest.mark.skipif(not (HARNESS / "core").is_dir(), reason="a bundle has no sources")


def sources(folder):
    files = sorted((HARNESS / folder).rglob("*.?pp"))
    assert files
    return {file.name: file.read_text() for file in files}


@pytest.mark.parametrize("folder", MAY_USE)
def test_a_folder_includes_only_those_below_it(folder):
    allowed = {f"harness/{name}" for name in (folder, *MAY_USE[folder])}
    for name, text in sources(folder).items():
        included = re.findall(r'#include "([^"]+)/[^/"]+"', text)
        assert set(included) <= allowed, name


@pytest.mark.parametrize("folder", MAY_USE)
def test_only_the_reader_and_the_writer_see_a_record_as_json(folder):
    for name, text in sources(folder).items():
        if name != "record_file.cpp":
            assert not re.search(r"record(\.|->)(source(?! = nullptr)|at\(|contains\()", text), name
