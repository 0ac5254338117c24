"""`--cases FILE`, as people save it."""

import pytest

TEXT = "# sizes \N{GREEK SMALL LETTER PI}\n\n4\n  1k\t# with a remark\n \n'6'\n\"7\"\n4"


@pytest.fixture
def from_file(arena):
    def verify(content, *more):
        (arena.folder / "cases.txt").write_bytes(content)
        return arena.verify(*arena.toy("right", *more, "--cases", "cases.txt"))

    return verify


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1253"])
def test_every_way_of_saving_gives_the_same_cases(from_file, newline, encoding):
    mark = "\N{BYTE ORDER MARK}" if encoding == "utf-16-be" else ""
    outcome = from_file((mark + TEXT.replace("\n", newline)).encode(encoding))
    assert [record["case"] for record in outcome.records] == ["4", "1024", "6", "7"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_damaged_utf16_counts_only_inside_a_case(from_file, encoding):
    def saved(text):
        return f"\N{BYTE ORDER MARK}{text}".encode(encoding, "surrogatepass")

    # The last byte is the newline that `echo >> FILE` appends.
    outcome = from_file(saved("4 # \udc00 \N{ROCKET} \ud800\n5 # \ud800") + b"\n")
    assert [record["case"] for record in outcome.records] == ["4", "5"]
    outcome = from_file(saved("4\n1\ud8006\N{ROCKET}\n"))
    assert outcome.code == 2
    assert "line 2: '1\N{REPLACEMENT CHARACTER}6\N{ROCKET}' is not a size" in outcome.err


def test_files_come_after_the_cases_on_the_command_line(arena, from_file):
    (arena.folder / "more.txt").write_text("2\n")
    outcome = from_file(b"3\n", "--cases", "more.txt", "1")
    assert [record["case"] for record in outcome.records] == ["1", "2", "3"]


def test_a_file_may_hold_sweeps_and_keys(arena):
    (arena.folder / "cases.txt").write_text('3..4\n"r8*2,offset=2"\n')
    outcome = arena.verify("fft", "--cases=cases.txt", "--variant=fftw", "--precision=f32")
    assert [record["case"] for record in outcome.records] == ["ocf3", "ocf4", "orf8*2,offset=2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"4\r\n\r\nfive\r\n", "cases.txt, line 3: 'five' is not a size"),
        (b"", "it holds none"),
        (b"# 4\n", "it holds none"),
        (b"\x93NUMPY\x01\x00", "not text"),
        (b"4\n" + b"9" * 2000, "line 2 is longer than 1000 characters"),
        (b"4\n" * (3 << 20), "larger than 4 MiB"),
    ],
    ids=["line", "empty", "comments", "binary", "long", "large"],
)
def test_a_bad_file_is_refused_before_anything_runs(from_file, content, message):
    outcome = from_file(content)
    assert (outcome.code, outcome.folder.exists()) == (2, False)
    assert message in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fft", "--cases=absent.txt"], "'absent.txt': No such file"),
        (["fft", "--cases=."], "Is a directory"),
        (["--cases=absent.txt"], "--cases needs a suite"),
    ],
)
def test_a_file_that_cannot_be_used_is_named(arena, arguments, message):
    outcome = arena.verify(*arguments)
    assert outcome.code == 2
    assert message in outcome.err
