"""Options, exit codes, the results folder, and modules that cannot load."""

import json
import os
import pty
import re
import subprocess

import pytest


@pytest.fixture
def toy(arena):
    return lambda *arguments: arena.verify("toy", *arguments, *arena.plugins("toy-suite"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--variant", "nobody"], "no variant matches 'nobody'"),
        (["--variant", "spin[speed=1]"], "spin has no setting 'speed'; it has us"),
        (["--variant", "spin[us=0]"], "a number from 1 to 100000"),
        (["--variant", "spin[us=1"], "brackets do not match"),
        (["--variant", "spin[us=1,us=2]"], "given twice"),
        (["--variant", "!spin[us=1]"], "takes no settings"),
        (["--variant", "right,"], "the name is missing"),
        (["--precision", "f8"], "unknown precision 'f8'"),
        (["--precision", "f16"], "the suite toy has neither f16 nor bf16"),
        (["--preset", "huge"], "huge"),
        (["--timeout", "nan"], "not a number"),
        (["--seed", "-1"], "not a number"),
        (["--threads", "0"], "not a number from 1"),
        (["--input", "x.npy"], "takes no --input"),
        (["--plugin", "absent.so"], "cannot use the plug-in"),
        (["--frobnicate"], "frobnicate"),
    ],
)
def test_bad_usage_gives_2_before_anything_is_written(toy, arguments, message):
    outcome = toy("5", *arguments)
    assert outcome.code == 2
    assert message in outcome.err
    assert not outcome.folder.exists()


def test_a_case_in_the_suites_place_is_explained(arena):
    outcome = arena.verify("256x256")
    assert outcome.code == 2
    assert "The suite comes before the cases" in outcome.err


def test_no_command_prints_the_help(arena):
    assert (arena().code, arena("--help").code) == (2, 0)
    assert re.fullmatch(r"fftarena \d+\.\d+\.\d+\n", arena("--version").out)


def test_a_gate_that_checked_nothing_does_not_pass(toy):
    assert toy("0", "--variant", "right").code == 3
    assert toy("0", "1", "--variant", "right").code == 0
    assert toy("1", "--variant", "uninst*").code == 3


def test_an_unavailable_variant_gives_3_only_when_named_in_full(toy):
    named = toy("1", "--variant", "right,uninstalled")
    assert (named.code, named.record["status"]) == (3, "ok")
    assert "uninstalled is unavailable: libtoy.so was not found" in named.err
    assert toy("1", "--variant", "right,uninst*").code == 0
    assert toy("1", "--variant", "aborts,uninstalled").code == 1


def test_each_key_is_recorded_once_however_it_is_spelt(toy):
    outcome = toy("1k", "1024", "--variant", "spin,sp*[us=200]", "--variant", "spin[us=1k]")
    assert [(r["case"], r["variant"]) for r in outcome.records] == [
        ("1024", "spin"),
        ("1024", "spin[us=1024]"),
    ]


def test_an_exclamation_mark_leaves_variants_out(arena, toy):
    chosen = toy("1", "--variant", "!vi*,v*,uninstalled", "--variant", "!uninstalled")
    assert (chosen.code, chosen.record["variant"]) == (0, "vandal")
    rest = arena.verify("fft", "17", "--precision=f32", "--variant=!fftw").by_variant
    assert ("fftw" in rest, "decomposed-cpu" in rest) == (False, True)


def test_the_preset_supplies_cases_where_none_is_named(toy):
    assert [record["case"] for record in toy("--variant", "right").records] == ["2", "3"]


def test_outputs_and_artifacts_are_relative_to_the_folder(toy):
    outcome = toy("12", "--variant", "right,<b>*", "--save-output")
    right, markup = outcome.records
    assert (outcome.folder / right["output"]).read_text() == "144"
    assert (outcome.folder / right["artifacts"]["square"]).read_text() == "144"
    assert re.fullmatch(r"outputs/[\w-]+\.txt", markup["output"])
    assert (outcome.folder / markup["output"]).read_text() == "145"


def test_results_are_never_overwritten(arena, toy):
    first = toy("4", "--variant", "right")
    before = first.records
    again = arena("verify", "fft", "8", "--out", first.folder)
    assert again.code == 2
    assert "already holds results" in again.err
    assert first.records == before


def test_runs_without_out_get_a_folder_each(arena):
    assert [arena("verify", "fft", "8", "--variant=fftw").code for _ in range(3)] == [0] * 3
    assert len(list(arena.folder.glob("fftarena-results/*/results.jsonl"))) == 3


def test_a_folder_that_cannot_be_written_is_named(arena):
    (arena.folder / "file").touch()
    outcome = arena("verify", "fft", "8", "--out", "file/below")
    assert outcome.code == 2
    assert "cannot write results to 'file/below'" in outcome.err


def test_the_context_says_what_ran_and_keeps_no_secrets(arena):
    env = {"OMP_PROC_BIND": "false", "API_TOKEN": "hush"}
    outcome = arena.verify("fft", "8", "--variant=fftw", "--seed=7", "--threads=1", env=env)
    context = outcome.context
    assert context["command"][:4] == ["fftarena", "verify", "fft", "8"]
    assert (context["seed"], context["threads"], context["expected_records"]) == (7, 1, 2)
    assert context["finished"] >= context["started"]
    assert re.fullmatch(r"[0-9a-f]{12,}(-dirty)?|unknown", context["commit"])
    assert context["host"]["cores"] == len(os.sched_getaffinity(0))
    assert context["environment"]["OMP_PROC_BIND"] == "false"
    assert "hush" not in json.dumps(context)


def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(arena):
    arguments = ["verify", "fft", "8", "--variant=fftw"]
    assert arena(*arguments).err.splitlines() == [
        "[1/2] fft ocf8 f32 fftw: ok",
        "[2/2] fft ocf8 f64 fftw: ok",
    ]
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    subprocess.run(
        [arena.program, *arguments], stderr=terminal, cwd=arena.folder, env=env, check=True
    )
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert f"[{'#' * 12}{'.' * 12}] 1/2" in shown
    assert "\n" not in shown


def test_the_program_links_no_vendors_library(arena):
    libraries = subprocess.check_output(["ldd", arena.program], text=True)
    assert "libfftarena_harness" in libraries
    assert not re.search(r"lib(cuda|cufft|OpenCL|fftw)", libraries)


def test_manifests_name_what_their_modules_hold(arena, catalogue):
    manifests = [json.loads(p.read_text()) for p in arena.root.glob("lib/fftarena/*.json")]
    promised = {
        (manifest["suite"], name)
        for manifest in manifests
        if manifest["kind"] == "variants"
        for name in manifest["provides"] + manifest["finds"]
    }
    assert promised == {(variant["suite"], variant["name"]) for variant in catalogue["variants"]}


def test_a_plugin_that_crashes_while_loading_is_named(arena):
    outcome = arena("list", *arena.plugins("crashes-on-load"))
    assert outcome.code == 2
    assert "crashes-on-load.so': Aborted while loading" in outcome.err


@pytest.mark.parametrize("damage", ["missing", "garbage", "crashing"])
def test_a_module_that_cannot_load_makes_only_its_variants_unavailable(arena, damage):
    copy = arena.move_to_a_copy()
    module = copy / "lib/fftarena/fft-cpu.so"
    module.unlink()
    if damage == "garbage":
        module.write_text("no library")
    elif damage == "crashing":
        module.symlink_to(arena.root / "lib/fftarena/tests/crashes-on-load.so")

    listing = arena("list", "--json")
    variants = {variant["name"]: variant for variant in json.loads(listing.out)["variants"]}
    assert (listing.code, variants["fftw"]["available"]) == (0, False)
    assert "fft-cpu.so cannot load" in variants["fftw"]["reason"]
    assert "cufft" in variants
    assert arena.verify("fft", "8", "--variant=fftw").code == 3
