"""The example that opens docs/marking.md is marked as the page says."""

from pathlib import Path

import pytest

from tests.marking.sheets import mark

PAGE = (Path(__file__).parents[2] / "docs" / "marking.md").read_text("utf-8")
ROWS = PAGE.partition("## An example")[2].partition("\n## ")[0].split("\n| ")[3:]


@pytest.mark.parametrize("row", ROWS)
def test_the_example(row):
    _, *typed, points, told = (cell.strip() for cell in row.splitlines()[0].split("|")[:8])
    marked = mark(dict(zip(("b1", "b0", "ssr", "sse", "mse"), typed, strict=True)))
    assert sum(part.score for part in marked.parts) == float(points)
    if told.startswith('"'):
        assert marked.causes[0].message == told.strip('"')
