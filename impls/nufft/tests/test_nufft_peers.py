"""How FINUFFT and cuFINUFFT are found, checked and called."""

import json
import platform
import shutil

import pytest


def listed(arena, name, **env):
    variants = json.loads(arena("list", "--json", env=env).out)["variants"]
    (variant,) = (each for each in variants if (each["suite"], each["name"]) == ("nufft", name))
    return variant


@pytest.fixture
def peer(arena, request):
    if not (variant := listed(arena, request.param))["available"]:
        pytest.skip(f"needs {request.param}: {variant['reason']}")
    return request.param


@pytest.mark.parametrize("peer", ["finufft", "cpu"], indirect=True)
def test_a_plan_that_is_chosen_by_timing_tells_the_gate(arena, peer):
    measuring = f"{peer}[effort=measure]"
    case = ["nufft", "type=1,modes=64,points=100", "--precision=f64", "--threads=1"]
    records = arena.run(*case, f"--variant={peer},{measuring}").needing_right_peers().by_variant
    assert [records[name].get("metrics", {}) for name in (peer, measuring)] == [{}, {"tuned": 1}]


PEERS = ["finufft", pytest.param("cufinufft-m1", marks=pytest.mark.gpu)]


@pytest.mark.parametrize("peer", PEERS, indirect=True)
def test_axes_signs_orders_and_batches_reach_the_library(arena, peer):
    cases = [
        "type=1,modes=100,batch=3",
        "type=1,modes=12x31,sign=-1,order=fft",
        "type=2,modes=9x14x20,order=fft,batch=2",
        "type=3,modes=30x8,targets=70,sign=-1",
    ]
    outcome = arena.verify(
        "nufft", *(f"{case},points=500,tol=1e-3" for case in cases), "--variant", peer
    )
    assert outcome.our_failures == []
    assert sum(record["status"] != "unsupported" for record in outcome.records) == 8


@pytest.mark.parametrize("peer", PEERS, indirect=True)
def test_a_peer_may_lose_digits_in_folding_and_the_record_shows_it(arena, peer):
    outcome = arena.run("nufft", "modes=1m,points=100", "--precision=f32", "--variant", peer)
    record = outcome.needing_right_peers().record
    assert (record["status"], record["role"]) == ("ok", "peer")
    assert record["error"]["l2_limit"] == pytest.approx(5e-5 + 2 * 2**20 * 2**-24)
    assert record["error"]["l2"] > 100 * record["problem"]["requested_error"]
    assert record["seconds"].keys() == {"plan", "first", "execute", "end_to_end", "setpts"}


@pytest.mark.parametrize("peer", ["finufft"], indirect=True)
def test_finufft_is_found_to_fail_on_one_target_and_no_sources(arena, peer):
    outcome = arena.verify(
        "nufft", "type=3,modes=8,points=0,targets=1", "--precision=f64", "--variant", f"{peer},cpu"
    )
    assert outcome.by_variant[peer]["status"] in ("wrong", "crashed")
    assert (outcome.code, outcome.by_variant["cpu"]["status"]) == (1, "ok")


@pytest.mark.gpu
@pytest.mark.parametrize("peer", ["cufinufft-m1"], indirect=True)
@pytest.mark.parametrize(
    ("case", "precision", "faulty", "status", "sound"),
    [
        ("modes=16x16x16,points=500", "f64", "cufinufft-m4", "wrong", "cufinufft-m1"),
        ("modes=8x8,points=0", "f64", "cufinufft-m1", "failed", "tiled"),
        ("type=3,modes=32x32x32,tol=1e-6", "f32", "cufinufft-m2", "wrong", "cufinufft-m2[sigma=2]"),
    ],
)
def test_cufinuffts_faults_are_found(arena, peer, case, precision, faulty, status, sound):
    found = arena.verify("nufft", case, "--precision", precision, "--variant", f"{faulty},{sound}")
    assert (found.by_variant[faulty]["status"], found.by_variant[sound]["status"]) == (status, "ok")


@pytest.fixture
def build_of(arena):
    """A copy of the installed FINUFFT that states another version."""
    package = arena.root / "peers/finufft/libfinufft.so"
    if not package.exists():
        pytest.skip("needs the FINUFFT that scripts/test installs")

    def copy(version):
        (file := arena.folder / version / "finufft/libfinufft.so").parent.mkdir(parents=True)
        (file.parents[1] / "finufft.libs").symlink_to(arena.root / "peers/finufft.libs")
        stated = f"FINUFFT version {version}".encode()
        file.write_bytes(package.read_bytes().replace(b"FINUFFT version 2.5.1", stated))
        return file

    return copy


def test_other_builds_race_beside_the_installed_one(arena, build_of):
    builds = [f"--finufft-library=v{v}={build_of(v)}" for v in ("2.5.0", "2.6.0")]
    outcome = arena.verify("nufft", "modes=16x8,points=99", "--variant=finufft,v2*", *builds)
    assert (outcome.our_failures, len(outcome.records)) == ([], 6)
    variants = {v["name"]: v for v in outcome.context["variants"] if v["suite"] == "nufft"}
    assert variants["finufft"]["libraries"] == {"FINUFFT": "2.5.1"}
    assert variants["v2.6.0"]["libraries"] == {"v2.6.0": "2.6.0"}
    if platform.machine() == "x86_64":
        assert variants["finufft"]["vector_instructions"] == "SSE2"


def test_a_named_library_is_not_left_out_in_silence(arena, build_of):
    env = {"FFTARENA_FINUFFT": str(build_of("2.7.0")), "FFTARENA_PYTHON": "true"}
    outcome = arena.verify("nufft", "modes=8,points=9", env=env)
    assert outcome.code == 0
    assert "finufft is left out" in outcome.err
    assert "it is version 2.7.0" in " ".join(outcome.err.split())
    assert "finufft" not in arena.verify("nufft", "modes=8", "--variant=cpu", env=env).err


@pytest.mark.parametrize(
    "name", ["ducc0", "torchkbnufft", pytest.param("torchkbnufft-cuda", marks=pytest.mark.gpu)]
)
def test_a_python_peer_takes_each_kind_of_transform(arena, name):
    if reason := listed(arena, name, **arena.python())["reason"]:
        pytest.skip(reason)
    common = [
        "type=1,modes=100,batch=3,tol=1e-2",
        "type=1,modes=12x31,sign=-1,tol=1e-4",
        "type=2,modes=9x14x20,batch=2,tol=1e-3",
        "type=2,modes=33,sign=-1,tol=1e-4",
    ]
    others = ["type=1,modes=12x7,order=fft,tol=1e-3", "type=3,modes=30x8,targets=70,tol=1e-3"]
    cases = [f"{case},points=500" for case in common + others]
    outcome = arena.verify("nufft", *cases, "--variant", name, env=arena.python())
    assert outcome.our_failures == []
    taken = sum(record["status"] != "unsupported" for record in outcome.records)
    assert taken == 2 * len(cases if name == "ducc0" else common)


@pytest.fixture
def impostor(arena):
    """A library whose options are laid out like neither peer's, in a Python package's place."""
    (folder := arena.folder / "package").mkdir()
    return shutil.copy(arena.root / "lib/fftarena/tests/impostor-finufft.so", folder / "lib.so")


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("finufft", "FFTARENA_FINUFFT"),
        pytest.param("cufinufft-m2", "FFTARENA_CUFINUFFT", marks=pytest.mark.gpu),
    ],
)
def test_another_version_is_unavailable_with_the_reason(arena, impostor, name, variable):
    def reason(path, version=""):
        variant = listed(arena, name, **{variable: str(path), f"{variable}_VERSION": version})
        assert not variant["available"]
        return variant["reason"]

    assert "No such file" in reason(arena.folder / "missing.so")
    assert "it has no function" in reason("libm.so.6")
    assert f"set {variable}_VERSION=2.5.1" in reason(impostor)
    assert "not laid out as those of version 2.5.1" in reason(impostor, "2.5.1")
    (impostor.parent / "__init__.py").write_bytes(b'"""A package."""\r\n__version__ = "2.4.1"\r\n')
    assert "it is version 2.4.1, and only" in reason(impostor, "2.5.1")
    env = {variable: str(impostor)}
    assert arena.verify("nufft", "modes=8", "--variant", name, env=env).code == 3
