"""Where an export may put what no student should see."""

from pathlib import Path

from grader.common.errors import GraderError
from grader.exports.request import ExportRequest


def class_destination(request: ExportRequest, name: str) -> Path:
    """`--out` as it is given, or else the usual place."""
    path = request.out or request.destination(name)
    for shared in ("handouts", "submissions"):
        if path.resolve().is_relative_to((request.folder / shared).resolve()):
            raise GraderError(
                f"This export covers the whole class, so it does not belong in {request.folder / shared}. "
                "Give another --out."
            )
    return path
