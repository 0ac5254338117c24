"""A report on 50,000 timed records counts them all, and its page can still be used."""

import subprocess
import sys

import pytest
from large_runs import one_sweep
from report_files import PACKAGE, rows


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large") / "sweep"
    one_sweep(folder)
    subprocess.run([sys.executable, "-B", PACKAGE, folder], check=True)
    (folder / "results.jsonl").unlink()
    return folder


def test_it_counts_every_length(made):
    assert [row[3] for row in rows(made, "Lengths")[1:]] == ["0", *["12500"] * 4]


def test_the_page_sorts_and_says_what_it_leaves_out(made, browser):
    browser.get((made / "report.html").as_uri())
    notice = browser.find_element("css selector", "#records .capped").text
    assert "the first 5000 of 53000 rows" in notice
    assert "fftarena export --csv" in notice
    browser.find_element("css selector", "#records summary").click()
    browser.find_element("xpath", "//*[@id='records']//button[.='Execute']").click()
    times = browser.execute_script(
        "return [...document.querySelectorAll('#records td.number:nth-child(5)')]"
        ".map((cell) => Number(cell.dataset.value))"
    )
    assert (len(times), times) == (4000, sorted(times))
