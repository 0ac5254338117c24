"""A suite's own tables, which go into both the HTML and the Markdown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: list[str]
    #: Whole numbers are set flush right.
    rows: list[list[str | int]]
