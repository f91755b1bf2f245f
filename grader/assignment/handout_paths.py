"""Where the handouts, and what is printed from them, lie in an assignment's folder."""

from pathlib import Path

SHEET_PDF = "sheet.pdf"


def handout_folder(folder: Path, student: str) -> Path:
    return folder / "handouts" / student


def class_file(folder: Path, number: int = 1) -> Path:
    """It shows everyone's name and data, so it is kept out of the handouts."""
    return folder / "private" / ("class-sheets.pdf" if number == 1 else f"class-sheets-{number}.pdf")


def versions_folder(folder: Path) -> Path:
    return folder / "private" / "versions"


def keys_folder(folder: Path) -> Path:
    return folder / "private" / "keys"


def has_pdfs(folder: Path) -> bool:
    return class_file(folder).exists() or any((folder / "handouts").glob(f"*/{SHEET_PDF}"))
