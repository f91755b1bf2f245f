"""The file that `--page` names."""

from pathlib import Path

from grader.common.errors import GraderError
from grader.common.storage import write_whole


def write_page(path: Path, html: str) -> None:
    # `--page data.csv` must not replace the data.
    if path.suffix.lower() not in (".html", ".htm"):
        raise GraderError(f"--page: give a file name that ends in .html, not `{path}`.")
    write_whole(path, html)
