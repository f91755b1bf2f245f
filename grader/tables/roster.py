"""Reading a class list: an instructor's own, or a Canvas or Moodle export."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.common.errors import GraderError, told_at
from grader.tables import platforms
from grader.tables.files import read_grids
from grader.tables.foot import is_summary_word
from grader.tables.grid import Grid, Row, StoredDate, refuse_uncalculated
from grader.tables.headers import folded, roles_in
from grader.tables.ids import clean_id, id_fault, id_key
from grader.tables.numbers import is_number
from grader.tables.records import Student

HEADER_ROWS = 30
FAULTS_SHOWN = 10

# The columns that can give the id, best first.
_ID_ROLES = ("student_id", "sis_id", "id_number", "id", "participant", "student", "username", "email")
# A platform leaves these empty for some people, who then go by their next id.
_OPTIONAL_ROLES = ("sis_id", "id_number")
_ALIAS_ROLES = ("student_id", "sis_id", "id_number", "username", platforms.CANVAS_ID)
_ID_LIKE = re.compile(r"(?=.*[\d@])\S+")
_GROUP = re.compile("(?:group|team|gruppe|grupp)(?:s|r|er|name|navn|namn|id|no|nr|number|nummer)?")
# What people and platforms write for a student who is in none.
_NO_GROUP = re.compile("|na|none|nogroups?|defaultgroup|ingen(?:grupp(?:e|er)?)?|standardgruppe?")


@dataclass(frozen=True)
class ListedStudent:
    """A student with the row that lists them. The id may be empty or unfit."""

    row: Row
    student: Student


def read_roster(path: Path) -> list[Student]:
    grids = read_grids(path)
    grid = max(grids, key=lambda grid: _header_score(grid.rows[find_header(grid) or 0]))
    with told_at(str(path)):
        listed = list_students(grid)
    if faults := _faults(listed):
        more = [f"... and {len(faults) - FAULTS_SHOWN} more."] * (len(faults) > FAULTS_SHOWN)
        raise GraderError("\n".join([f"{path}: {fault}" for fault in faults[:FAULTS_SHOWN]] + more))
    if not listed:
        raise GraderError(f"{path}: the roster has no students.")
    return [entry.student for entry in listed]


def find_header(grid: Grid) -> int | None:
    """The index of the row that names the most known columns."""
    scores = [_header_score(row) for row in grid.rows[:HEADER_ROWS]]
    return scores.index(max(scores)) if any(scores) else None


def _header_score(row: Row) -> int:
    roles = roles_in(row.cells)
    return 2 * len(roles) + any(role in _ID_ROLES for role in roles)


def list_students(grid: Grid) -> list[ListedStudent]:
    index = find_header(grid)
    body = [row for row in grid.rows[0 if index is None else index + 1 :] if not _is_comment(row)]
    if body and _is_head_count(body[-1]):
        body.pop()
    if index is None:
        body = _bare_list(body)
        return _listed(body, _roles_without_header(body), ["id"])
    header = grid.rows[index]
    body = [row for row in body if row.cells != header.cells]
    roles = roles_in(header.cells) | _group_column(header)
    if platforms.is_canvas(header):
        body = [row for row in body if platforms.is_canvas_student(row, header)]
        roles[platforms.CANVAS_ID] = roles.pop("id")
        if "last_name" not in roles:
            roles["name"] = 0
        return _listed(body, roles, ["sis_id", "username", platforms.CANVAS_ID])
    if platforms.is_worksheet(header, body):
        roles[platforms.MOODLE_PARTICIPANT] = 0
        return _listed(body, roles, ["id_number", "username", "email", platforms.MOODLE_PARTICIPANT])
    sources = _id_sources(header, body, roles)
    _refuse_students_above(grid.rows[:index], header, roles[sources[0]])
    if "student" in roles and "student" not in sources:
        roles.setdefault("name", roles["student"])
    if grid.separator == ",":
        body = [_fitted(row, header, roles) for row in body]
    return _listed(body, roles, sources)


def _group_column(header: Row) -> dict[str, int]:
    found = [column for column, cell in enumerate(header.cells) if _GROUP.fullmatch(folded(cell))]
    return {"group": min(found, key=lambda column: folded(header.cells[column]) != "group")} if found else {}


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ")


def _is_head_count(row: Row) -> bool:
    word, *others = row.filled
    return is_summary_word(word) and all(map(is_number, others))


def _bare_list(rows: list[Row]) -> list[Row]:
    """Without a title that stands apart, and with ids on one line put on a row each."""
    if (
        len(rows) > 1
        and rows[1].number > rows[0].number + 1
        and not any(map(_ID_LIKE.fullmatch, rows[0].filled))
    ):
        rows = rows[1:] if any(map(_ID_LIKE.fullmatch, rows[1].filled)) else rows
    cells = rows[0].filled if len(rows) == 1 else []
    if all(map(_ID_LIKE.fullmatch, cells)) and len({"@" in cell for cell in cells}) == 1:
        return [Row(rows[0].number, [cell]) for cell in cells]
    return rows


def _fitted(row: Row, header: Row, roles: Mapping[str, int]) -> Row:
    """An unquoted comma in `Berg, Ann` moves the cells after it, and with them perhaps the id."""
    width = len(header.cells)
    if not any(row.cells[width:]):
        return row
    if roles.get("name") != width - 1:
        raise GraderError(
            f"row {row.number} has more cells than the header. Put quotes around a name with a comma."
        )
    return Row(row.number, [*row.cells[: width - 1], ", ".join(filter(None, row.cells[width - 1 :]))])


def _id_sources(header: Row, body: Sequence[Row], roles: Mapping[str, int]) -> list[str]:
    sources = [role for role in _ID_ROLES if role in roles]
    if "student" in sources[:-1] and any(" " in row.cell(roles["student"]) for row in body):
        sources.remove("student")
    if not sources:
        listed = ", ".join(f"`{cell}`" for cell in header.filled[:30])
        raise GraderError(
            f"no column holds student ids. Head one `id` or `email`. The columns are: {listed}."
        )
    return sources if sources[0] in _OPTIONAL_ROLES else sources[:1]


def _refuse_students_above(above: Sequence[Row], header: Row, column: int) -> None:
    """Sorting a list can carry its header into the middle."""
    rows = [row for row in above[-2:] if len(row.filled) == len(header.filled)]
    if len(rows) == 2 and all(re.fullmatch(r"(?=.*[\d@])[\w.@]+", row.cell(column)) for row in rows):
        raise GraderError(
            f"row {header.number} is a header, but students stand above it. Move it to the top."
        )


def _roles_without_header(body: Sequence[Row]) -> dict[str, int]:
    if not body:
        return {}
    filled = sorted({column for row in body for column, cell in enumerate(row.cells) if cell})
    columns = {column: [row.cell(column) for row in body] for column in filled[:30]}
    ids = [
        column for column, cells in columns.items() if all(map(_ID_LIKE.fullmatch, filter(None, cells[1:])))
    ]
    if ids and not _ID_LIKE.fullmatch(body[0].cell(ids[0])) and len(body) > 1:
        raise GraderError(
            f"row {body[0].number}: is `{body[0].filled[0][:60]}` a header or a student?"
            " Head the column of student ids `id`."
        )
    if not ids and len(columns) > 1:
        raise GraderError("no column holds student ids. Add a header row that calls one `id` or `email`.")
    roles = {"id": (ids or filled)[0]}
    for column, cells in columns.items():
        if all("@" in cell for cell in cells):
            roles.setdefault("email", column)
        elif column not in ids and column != roles["id"]:
            roles.setdefault("last_name" if "first_name" in roles else "first_name", column)
    return roles


def _listed(body: Sequence[Row], roles: Mapping[str, int], sources: Sequence[str]) -> list[ListedStudent]:
    refuse_uncalculated(body, roles.values())
    listed = [ListedStudent(row, _student(row, roles, sources)) for row in body]
    # A column of whole numbers that has been through pandas.
    if all(re.fullmatch(r"\d+[.,]0", entry.student.id) for entry in listed):
        return [
            ListedStudent(entry.row, replace(entry.student, id=entry.student.id[:-2])) for entry in listed
        ]
    return listed


def _student(row: Row, roles: Mapping[str, int], sources: Sequence[str]) -> Student:
    cells = {role: clean_id(row.cell(column)) for role, column in roles.items()}
    aliases = {role: cells[role] for role in _ALIAS_ROLES if cells.get(role)}
    if platforms.MOODLE_PARTICIPANT in roles:
        aliases[platforms.MOODLE_PARTICIPANT] = platforms.participant_number(row)
        cells[platforms.MOODLE_PARTICIPANT] = f"participant-{platforms.participant_number(row)}"
    source = next((role for role in sources if cells.get(role)), sources[0])
    if source not in (platforms.CANVAS_ID, platforms.MOODLE_PARTICIPANT):
        aliases.pop(source, None)
    name = cells.get("name", "")
    if not name or ("first_name" in cells and "last_name" in cells):
        name = f"{cells.get('first_name', '')} {cells.get('last_name', '')}"
    elif "first_name" in cells or "last_name" in cells:
        name = f"{cells.get('first_name', '')} {name} {cells.get('last_name', '')}"
    student_id = cells.get(source, "")
    if isinstance(row.cell(roles.get(source)), StoredDate):
        student_id = StoredDate(student_id)
    addresses = [cells.get("email", ""), student_id, cells.get("username", "")]
    email = next((address for address in addresses if "@" in address), "")
    kind = source if source in (*_ALIAS_ROLES, platforms.MOODLE_PARTICIPANT) else ""
    group = "" if _NO_GROUP.fullmatch(folded(cells.get("group", ""))) else " ".join(cells["group"].split())
    return Student(student_id, " ".join(name.split()), email, aliases, kind, group)


def _faults(listed: Sequence[ListedStudent]) -> list[str]:
    faults = []
    seen: dict[str, ListedStudent] = {}
    for entry in listed:
        student_id, place = entry.student.id, f"row {entry.row.number}"
        first = seen.setdefault(id_key(student_id), entry)
        if not student_id:
            faults.append(f"{place} (`{entry.row.filled[0][:60]}`) has no id. Give it one or delete the row.")
        elif isinstance(student_id, StoredDate):
            faults.append(
                f"{place}: a spreadsheet turned the id into the date {student_id}. Format it as text."
            )
        elif fault := id_fault(student_id):
            faults.append(f"{place}: the id `{student_id[:120]}` {fault}.")
        elif first is not entry:
            faults.append(
                f"{place}: the id `{student_id}` repeats `{first.student.id}` in row {first.row.number}."
            )
    return faults
