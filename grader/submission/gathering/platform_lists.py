"""A Canvas gradebook or Moodle grading worksheet that lies beside the submissions."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from grader.common.errors import GraderError
from grader.submission.gathering.search import Found
from grader.tables import platforms
from grader.tables.files import grids_in
from grader.tables.register import Register
from grader.tables.roster import find_header, list_students
from grader.tables.timestamps import read_times

_TELLTALE = re.compile(rb"SIS|Se[ck]tion|Status|Participant|Deltag")
_LATE = re.compile(r"\blate\b|for sent|för sent|försenad", re.IGNORECASE)


def may_be_list(found: Found) -> bool:
    """A quick look, which spares parsing every student's CSV twice."""
    start = found.content[:2000].replace(b"\0", b"")
    return found.place.file.lower().endswith(".csv") and bool(_TELLTALE.search(start))


@dataclass
class PlatformLists:
    """Whose each account is, and when each student handed in."""

    register: Register
    owners: dict[tuple[str, str], set[str]] = field(default_factory=dict)
    submitted: dict[str, datetime] = field(default_factory=dict)
    late: set[str] = field(default_factory=set)

    def take(self, found: Found) -> bool:
        """Learn from the file if it is such a list."""
        try:
            grid = grids_in(found.content)[0]
            index = find_header(grid) or 0
            header, body = grid.rows[index], grid.rows[index + 1 :]
            if not platforms.is_canvas(header) and not platforms.is_worksheet(header, body):
                return False
            listed = list_students(grid)
        except GraderError:
            return False
        columns = platforms.worksheet_columns(header)
        times = read_times([entry.row.cell(columns.get("submitted")) for entry in listed])
        for entry, time in zip(listed, times, strict=True):
            if student := self.register.same_as(entry.student):
                for alias in entry.student.aliases.items():
                    self.owners.setdefault(alias, set()).add(student)
                if len(set(time)) == 1:
                    earlier = self.submitted.get(student, time[0])
                    self.submitted[student] = max(earlier, time[0], key=datetime.timestamp)
                if _LATE.search(entry.row.cell(columns.get("status"))):
                    self.late.add(student)
        return True

    def owner(self, kind: str, number: str) -> str | None:
        owners = self.owners.get((kind, number), set())
        return min(owners) if len(owners) == 1 else None
