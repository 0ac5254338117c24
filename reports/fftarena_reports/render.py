"""Fills the HTML and Markdown templates."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from fftarena_reports import formats, machine
from fftarena_reports.charts import common_charts
from fftarena_reports.plotting import Chart, Looks
from fftarena_reports.results import FAILURES, STATUSES, Record, Run
from fftarena_reports.standings import Standing, standings
from fftarena_reports.suites import shorten_cases, suite_exhibits
from fftarena_reports.tables import Table


@dataclass(frozen=True)
class Section:
    suite: str
    standings: list[Standing]
    charts: list[Chart]
    tables: list[Table]


def _section(suite: str, records: Sequence[Record]) -> Section:
    problems = standings(record for record in records if record.suite == suite)
    ranked = [record for problem in problems for record in problem.records]
    shorten_cases(suite, ranked)
    looks = Looks(ranked)
    exhibits = suite_exhibits(suite, ranked, looks)
    # A suite replaces a common figure by drawing one of the same title.
    titles = {exhibit.title for exhibit in exhibits}
    exhibits += [chart for chart in common_charts(ranked, looks) if chart.title not in titles]
    charts = [exhibit for exhibit in exhibits if isinstance(exhibit, Chart)]
    tables = [exhibit for exhibit in exhibits if isinstance(exhibit, Table)]
    return Section(suite, problems, charts, tables)


def _verdict(right: int, failing: int) -> str:
    if failing:
        return f"{failing} of {right + failing} judged results failed"
    if right == 1:
        return "The one judged result is right"
    return f"All {right} judged results are right" if right else "Nothing was judged"


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fftarena_reports"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        duration=formats.duration,
        size=formats.size,
        scientific=formats.scientific,
        percent=formats.percent,
        shell=shlex.join,
        text=formats.markdown_text,
        fenced=formats.markdown_block,
    )
    return environment


def render(runs: Sequence[Run]) -> dict[str, str]:
    """The text of each file, by name."""
    records = [record for run in runs for record in run.records]
    counts = Counter(record.status for record in records)
    failures = [record for record in records if record.status in FAILURES]
    values = {
        "verdict": _verdict(counts["ok"], len(failures)),
        "passed": counts["ok"] > 0 and not failures,
        "tally": {status: counts[status] for status in STATUSES if counts[status]},
        "failures": failures,
        "recovered": [r for r in records if r.attempts and r.status not in FAILURES],
        "sections": [_section(suite, records) for suite in dict.fromkeys(r.suite for r in records)],
        "runs": [(run, machine.describe(run)) for run in runs],
        "dash": formats.DASH,
    }
    environment = _environment()
    return {
        name: environment.get_template(name).render(values) for name in ("report.html", "report.md")
    }
