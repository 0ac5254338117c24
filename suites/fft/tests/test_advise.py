"""`fftarena advise`."""

import json

import pytest

pytestmark = pytest.mark.alone


@pytest.fixture
def advise(arena):
    def undisturbed(*arguments):
        for _ in range(5):
            outcome = arena("advise", *arguments, "--time-budget=0.02")
            if "unreliable" not in outcome.out:
                return outcome
        return pytest.skip("this machine is too busy for advice")

    return undisturbed


def test_it_names_the_best_exact_and_padded_choices_and_warns(advise):
    outcome = advise("r211x211", "--variant=!clfft", "--variant=!decomposed*", "--sizes=2")
    assert outcome.code == 0
    for text in ("orf211x211 in f32", "fftw[effort=estimate]", "Exact size:      211x211 on "):
        assert text in outcome.out
    assert "With padding:" in outcome.out
    assert "repaid" in outcome.out
    assert "Padding changes the transform" in outcome.out


def test_it_says_which_library_a_script_should_call(arena):
    pytest.importorskip("numpy", minversion="2")
    options = ["61", "--variant=fftw,numpy", "--sizes=1", "--time-budget=0.02"]
    assert "From Python:" in arena("advise", *options, env=arena.python()).out
    (advice,) = json.loads(arena("advise", *options, "--json", env=arena.python()).out)["advice"]
    choice = advice["python"]["exact"] or advice["python"]["undecided"]["exact"][0]
    assert (choice["case"], choice["variant"]) == ("ocf61", "numpy")
    assert "From Python:" not in arena("advise", "61", "--variant=fftw", *options[2:]).out


def test_json_holds_the_measurements_and_their_winners(arena, advise):
    outcome = advise("ib1009*8", "--json", "--variant=fftw[effort=estimate]", "--precision=f64,f32")
    document = json.loads(outcome.out)
    assert "Padding changes the transform" in document["note"]
    assert [advice["precision"] for advice in document["advice"]] == ["f32", "f64"]
    for advice in document["advice"]:
        times = {m["case"]: m["seconds"]["execute"] for m in advice["measurements"]}
        assert (len(times), advice["skipped"]) == (6, 0)
        assert advice["exact"]["seconds"] == times.pop("icb1009*8")
        assert advice["padded"]["case"] == min(times, key=times.get)
        assert advice["padded"]["case"] == f"icb{advice['padded']['shape'][0]}*8"
        assert advice["padding_pays"]
        assert advice["gain"] == advice["exact"]["seconds"] / advice["padded"]["seconds"]
    assert list(arena.folder.iterdir()) == []


def test_a_wrong_variant_is_never_advised_and_gives_1(arena, advise):
    arguments = ["--json", "--variant=fftw,one-wrong", *arena.plugins("mock-device", "fft-broken")]
    outcome = advise("67", "--sizes=1", *arguments)
    (advice,) = json.loads(outcome.out)["advice"]
    assert (outcome.code, advice["exact"]["variant"], advice["padded"]["variant"]) == (
        1,
        "fftw",
        "fftw",
    )
    assert [m["status"] for m in advice["measurements"]] == ["ok", "ok", "wrong", "wrong"]


def test_a_size_that_nobody_takes_leaves_padding(arena, advise):
    outcome = advise("67", "--variant=honest", "--precision=f64", *arena.plugins("fft-quirky"))
    assert outcome.code == 0
    assert "no variant is right on it" in outcome.out
    assert "With padding:" in outcome.out
    nothing = advise("67", "--variant=honest", *arena.plugins("fft-quirky"))
    assert (nothing.code, nothing.out.count("unsupported: no f32")) == (3, 1)


def test_data_on_a_device_gets_advice_for_both_spans(arena, advise):
    plugins = arena.plugins("mock-device", "fft-broken")
    outcome = advise("67", "--variant=mock-sound", "--sizes=1", *plugins)
    assert "From host memory to host memory" in outcome.out


def test_past_the_time_limit_it_stops_at_one_answer_of_each_kind(arena):
    # One measurement of this takes over a second, for its warm-up alone.
    slow = ["67", "--variant=fftw,fftw[threads=1]", "--time-budget=25", "--time-limit=1", "--json"]
    (advice,) = json.loads(arena("advise", *slow).out)["advice"]
    assert sorted(m["padded"] for m in advice["measurements"]) == [False, True]
    assert (advice["skipped"], advice["untried"]) == (10, ["fftw[threads=1]"])


def test_a_searching_planner_gets_a_share_of_the_time_limit(advise):
    outcome = advise("509x509", "--variant=fftw[effort=patient]", "--time-limit=2", "--json")
    (advice,) = json.loads(outcome.out)["advice"]
    assert max(m["planning_seconds"] for m in advice["measurements"]) < 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "shape is required"),
        (["8", "9"], "shape"),
        (["8x"], "cannot advise on '8x': expected a length"),
        (["8:2"], "neither strides nor a range"),
        (["1..8"], "neither strides nor a range"),
        (["1mx1m"], "cannot fit"),
        (["8", "--precision=exact"], "f32, f64, f16 and bf16 only"),
        (["8", "--time-limit=0.5"], "no value for time-limit"),
        (["8", "--sizes=99"], "a number from 1 to 12"),
    ],
)
def test_bad_usage_gives_2(advise, arguments, message):
    outcome = advise(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
