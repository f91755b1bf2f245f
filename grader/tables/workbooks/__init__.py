"""XLSX, ODS and XLS workbooks, read into one grid a sheet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grader.common import limits
from grader.language import Message
from grader.tables.archives import damaged, expands_too_far, open_zip, read_member
from grader.tables.grid import OLD_OFFICE, Grid, UnreadableFile
from grader.tables.workbooks import ods, xlsx
from grader.tables.workbooks.cells import Parts, grid_of


def read_workbook(content: bytes, *, percentages: bool = False) -> list[Grid]:
    """The visible sheets that hold anything. With `percentages`, a cell shown as 27% reads `27%`."""
    with _as_damage():
        if content.startswith(OLD_OFFICE):
            from grader.tables.workbooks import xls

            sheets, survey = xls.read(content)
        else:
            parts = _parts(content)
            survey = ods.survey(parts) if ods.MAIN_PART in parts else xlsx.survey(parts, percentages)
            sheets = _values(content)
    grids = (
        grid_of(name, values, survey.percent[name] if percentages else [], survey.uncalculated[name])
        for name, values in sheets.items()
    )
    return [grid for grid in grids if grid.rows]


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, UnreadableFile):
        raise
    except BaseException:  # A panic in calamine is no `Exception`.
        raise damaged() from None


def _parts(content: bytes) -> Parts:
    with open_zip(io.BytesIO(content)) as archive:
        # Calamine would fall back on another format, whose size is not checked.
        kinds = {xlsx.MAIN_PART, ods.MAIN_PART, "xl/workbook.bin"} & set(archive.namelist())
        if kinds not in ({xlsx.MAIN_PART}, {ods.MAIN_PART}):
            raise UnreadableFile(Message("This is no workbook that can be read. Save it as XLSX or CSV."))
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.WORKBOOK_EXPANDED_BYTES:
            raise expands_too_far(limits.WORKBOOK_EXPANDED_BYTES)
        return {member.filename: read_member(archive, member) for member in members}


def _values(content: bytes) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
            False, preserve_errors=True
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }
