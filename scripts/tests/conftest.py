import re

import pytest
from packing import PROJECT, call


@pytest.fixture(scope="module")
def cache(shared_arena):
    """The build's CMake variables."""
    if shared_arena.root != PROJECT / "build":
        pytest.skip("these pack build/, and another build is under test")
    text = (shared_arena.root / "CMakeCache.txt").read_text()
    return dict(re.findall(r"^(\w+):\w+=(.*)", text, re.MULTILINE))


@pytest.fixture(scope="module")
def installed(shared_arena, cache):
    call(
        cache["CMAKE_COMMAND"],
        "--install",
        shared_arena.root,
        "--prefix",
        shared_arena.folder / "a",
    )
    return (shared_arena.folder / "a").rename(shared_arena.folder / "moved here")
