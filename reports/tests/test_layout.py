"""What fits on the first screen and across the page, on a laptop and on a phone."""

import shutil

import pytest
from report_files import PACKAGE, host, published, raced, timed, write_run

from fftarena_reports import cli, figures

SUITES = ("fft", "nufft", "fk20", "lattice")
LAPTOP, TABLET, PHONE = (1366, 768), (800, 1100), (390, 844)
#: Gives the text of whatever juts out of the page, or out of its own box.
CLIPPED = """
    document.querySelectorAll("details").forEach((fold) => { fold.open = true; });
    const edge = document.documentElement.clientWidth;
    return [...document.querySelectorAll("body, table, td, th")]
        .filter((e) => e.getBoundingClientRect().right > edge || e.scrollWidth > e.clientWidth + 1)
        .map((e) => e.textContent.slice(0, 80));"""


@pytest.fixture(scope="module")
def folder(shared_arena):
    """With a report in each subfolder, and the gate's page."""
    for suite in SUITES:
        # The whole of each run, but for the cases that make nufft's long.
        records = [r for r in published(suite) if "points=10000000," not in r["case"]]
        write_run(shared_arena, f"all/{suite}", *records)
        context = PACKAGE.parent / f"docs/results/h100/{suite}/context.json"
        shutil.copy(context, shared_arena.folder / "all" / suite)
    races = [each for n in range(2, 5) for each in raced(f"ocf{n}", "slower", 1.2)]
    write_run(shared_arena, "race", *races, host=host("Xeon"))
    long_case = published("lattice")[0]["case"]
    for day in range(1, 21):
        records = [timed("a", day), timed("w" * 200, day, case=long_case), timed("b", 1.5)]
        write_run(shared_arena, f"history/{day}", *records, started=f"{day:02}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(figures, "obstacle", lambda: "no figures")
        for name in ("all", *(f"all/{suite}" for suite in SUITES), "race", "history"):
            assert cli.main([str(shared_arena.folder / name)]) == 0
    (shared_arena.folder / "gate").mkdir()
    shared_arena("compare", "history/1", "history/2", "--html=gate/report.html")
    return shared_arena.folder


def show(browser, folder, name, screen):
    """In a frame, since Firefox's window is never as narrow as a phone."""
    frame = '<iframe src="{}/report.html" width="{}" height="{}" frameborder="0"></iframe>'
    (folder / "frame.html").write_text(frame.format(name, *screen))
    browser.get((folder / "frame.html").as_uri())
    browser.switch_to.frame(0)


@pytest.mark.parametrize(
    ("name", "screen", "texts"),
    [
        ("all", LAPTOP, ["H100", "ducc0 is wrong", "fused wins", "tiled wins", "fast wins"]),
        ("all/fft", PHONE, ["H100", "fused wins", "it loses 1 to vkfft"]),
        ("all/nufft", PHONE, ["H100", "and the limit 6.20e-05", "tiled wins", "undecided"]),
        ("race", PHONE, ["Xeon", "ocf4", "slower", "1.180 to 1.220"]),
        ("history", PHONE, ["became slower", "b wins"]),
    ],
)
def test_the_first_screen_has_the_answer(browser, folder, name, screen, texts):
    show(browser, folder, name, screen)
    header, answer = browser.find_elements("css selector", "header, #answer")
    assert [text for text in texts if text not in header.text + answer.text] == []
    assert answer.rect["y"] + answer.rect["height"] <= screen[1]


@pytest.mark.parametrize("screen", [LAPTOP, TABLET, PHONE], ids=str)
@pytest.mark.parametrize("name", ["all", "history", "gate"])
def test_no_table_is_clipped(browser, folder, name, screen):
    show(browser, folder, name, screen)
    assert browser.execute_script(CLIPPED) == []


@pytest.mark.parametrize(("name", "label"), [("all/fk20", "Data on the device"), ("gate", "suite")])
def test_rows_are_labelled_cards_on_a_phone_alone(browser, folder, name, label):
    seen = []
    for screen in (LAPTOP, PHONE):
        show(browser, folder, name, screen)
        seen.append(
            browser.execute_script(
                """const cell = document.querySelector("td + td");
                const isShown = getComputedStyle(cell, "::before").content !== "none";
                return isShown ? cell.dataset.label : null;"""
            )
        )
    assert seen == [None, label]
