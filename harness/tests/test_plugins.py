"""Several builds of one plug-in, and one from another release."""

import shutil

import pytest


@pytest.fixture
def verify(arena):
    def call(*plugins):
        for plugin in plugins:
            path = arena.folder / plugin.split("=")[-1]
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(arena.root / "lib/fftarena/tests/fft-broken.so", path)
        options = [f"--plugin={plugin}" for plugin in plugins] + arena.plugins("mock-device")
        return arena.verify("fft", "64", "--precision=f32", "--variant=one-wrong*", *options)

    return call


@pytest.mark.parametrize(
    ("plugins", "builds"),
    [
        (["a.so", "./a.so"], [""]),
        (["a.so", "b.so"], ["@a", "@b"]),
        (["old/build/a.so", "n,ew/build/a.so"], ["@old", "@n_ew"]),
        (["a/x/p.so", "a/y/p.so", "b/x/p.so"], ["@a-x", "@y", "@b-x"]),
        (["v1=a.so", "v2=a.so", "b.so"], ["@v1", "@v2", ""]),
    ],
)
def test_builds_are_told_apart_by_name(arena, verify, plugins, builds):
    outcome = verify(*plugins)
    assert sorted(outcome.by_variant) == sorted("one-wrong" + build for build in builds)
    last = outcome.records[-1]
    assert arena.verify(*last["repeat"][2:]).record["variant"] == last["variant"]


def test_two_builds_cannot_have_one_name(verify):
    outcome = verify("v=a.so", "v=b.so")
    assert (outcome.code, "already has a variant named" in outcome.err) == (2, True)


@pytest.mark.parametrize("plugin", ["other-interface", "other-symbols"])
def test_a_plugin_for_another_release_is_refused(arena, plugin):
    outcome = arena("list", *arena.plugins(plugin))
    assert outcome.code == 2
    assert "interface version" in outcome.err
    assert "build it again against this installation" in outcome.err
