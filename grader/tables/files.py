"""Opening an instructor's table, whatever it was saved as."""

from pathlib import Path

from grader.common import limits
from grader.common.errors import GraderError, told_at
from grader.common.text import decode
from grader.tables.delimited import read_delimited, refuse_zeros
from grader.tables.grid import OLD_OFFICE, Grid, UnreadableFile, too_large


def read_grids(path: Path, *, spaces: bool = False, percentages: bool = False) -> list[Grid]:
    """One grid for a text file, one a sheet for a workbook; never none."""
    if not path.exists() or path.is_dir():
        raise GraderError(f"{path}: there is no such file.")
    with path.open("rb") as file:
        content = file.read(limits.TABLE_FILE_BYTES + 1)
    with told_at(str(path)):
        grids = grids_in(content, spaces=spaces, percentages=percentages)
    if not grids:
        raise GraderError(f"{path}: the file is empty.")
    return grids


def grids_in(content: bytes, *, spaces: bool = False, percentages: bool = False) -> list[Grid]:
    if len(content) > limits.TABLE_FILE_BYTES:
        raise UnreadableFile(too_large(limits.TABLE_FILE_BYTES))
    if content.startswith((b"PK\x03\x04", OLD_OFFICE)):
        from grader.tables.workbooks import read_workbook

        return read_workbook(content, percentages=percentages)
    text = None if content.startswith((b"%PDF", b"{\\rtf")) else decode(content)
    if text is None or text[:200].lstrip().lower().startswith(("<!doctype", "<html", "<table", "<?xml")):
        raise GraderError("This is not a table. Save it as CSV or XLSX.")
    refuse_zeros(text)
    grid = read_delimited(text, spaces=spaces)
    return [grid] if grid.rows else []
