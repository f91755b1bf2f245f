"""Workbooks and zips made in memory."""

import io
import zipfile
from datetime import date

import xlsxwriter


def workbook(*sheets):
    """Each sheet is a list of rows. A cell may be `(value, number format)`."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "strings_to_urls": False}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    value, shown = cell if isinstance(cell, tuple) else (cell, None)
                    shown = shown or ("yyyy-mm-dd hh:mm" if isinstance(value, date) else None)
                    sheet.write(r, c, value, shown and book.add_format({"num_format": shown}))
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
