"""Telling which rows of a later roster are students who are already enrolled."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.common.errors import GraderError
from grader.common.text import some_of
from grader.tables.ids import id_key
from grader.tables.platforms import CANVAS_ID, MOODLE_PARTICIPANT
from grader.tables.records import Student
from grader.tables.register import institution_ids, loose_key, sole_owners, words

SHOWN = 10

_PLATFORMS = CANVAS_ID, MOODLE_PARTICIPANT
# Unlike a login or an address, these do not pass from one person to another.
_PERSONAL = CANVAS_ID, "sis_id", "student_id", "id_number"

_Keys = Callable[[Student], Iterable[str]]


@dataclass(frozen=True)
class Matched:
    known: tuple[Student, ...]  # under the ids that they have, with what the roster adds
    new: tuple[Student, ...]
    notes: tuple[str, ...]


def match_roster(enrolled: Sequence[Student], roster: Sequence[Student]) -> Matched:
    by_id = {student.id: student for student in enrolled}
    rows = _firm_matches(enrolled, roster)
    rows |= _likely_matches(by_id, roster, rows)
    absent, new = _left_over(by_id, roster, rows)
    _refuse_namesakes(absent, new)
    renamed = [f"{row.id} is {old}" for old, row in rows.items() if id_key(row.id) != id_key(old)]
    notes = [f"Enrolled under another id, which they keep: {some_of(renamed, SHOWN)}."] if renamed else []
    changed = [
        f"{_named(by_id[old])} is now {r.name}" for old, r in rows.items() if _names_differ(r, by_id[old])
    ]
    if changed:
        notes.append(f"Names that changed: {some_of(changed, SHOWN)}.")
    if roster and absent:
        notes.append(f"Not on this roster, and still enrolled: {some_of([s.id for s in absent], SHOWN)}.")
    has_groups = any(row.group for row in roster)
    known = tuple(_merged(by_id[old], row, has_groups) for old, row in rows.items())
    return Matched(known, tuple(sorted(new, key=lambda student: student.id)), tuple(notes))


def _firm_matches(enrolled: Sequence[Student], roster: Sequence[Student]) -> dict[str, Student]:
    """Rows by the enrolled id that they match: by Canvas number, by id, or by any id or address in common."""
    numbers, others = sole_owners(enrolled, _account(CANVAS_ID)), sole_owners(enrolled, _identifiers)
    ids = {id_key(student.id): student for student in enrolled}
    rows: dict[str, Student] = {}
    listed = {_name(row) for row in roster}
    for row in roster:
        by_number, by_id = numbers.get(row.aliases.get(CANVAS_ID, "")), ids.get(id_key(row.id))
        if by_number and _goes_by_canvas_number(row):
            by_id = None
        # As when a list is renumbered: the id's owner stands on another row.
        displaced = by_id and _names_differ(row, by_id) and _name(by_id) in listed
        if by_id and (by_number is not by_id if by_number else displaced or _two_people(row, by_id)):
            raise GraderError(
                f"The roster gives the id `{row.id}` to {row.name or 'someone else'}, but it belongs to the "
                f"enrolled {_named(by_id)}. Correct that row, or give it an id of its own."
            )
        sharing = (others[key] for key in _identifiers(row) if key in others)
        found = by_number or by_id or next((old for old in sharing if not _strangers(row, old)), None)
        if found and rows.setdefault(found.id, row) is not row:
            raise GraderError(
                f"The roster's `{rows[found.id].id}` and `{row.id}` both match the enrolled `{found.id}`. "
                "Delete one row, or correct the id, login or e-mail address that they share."
            )
    return rows


def _likely_matches(
    enrolled: Mapping[str, Student], roster: Sequence[Student], firm: Mapping[str, Student]
) -> dict[str, Student]:
    """Clues that could be chance, so they count only for those left over, and not against their names."""
    clues: list[tuple[_Keys, _Keys]] = [(_loose_identifiers, _loose_identifiers)]
    clues.append((_account(MOODLE_PARTICIPANT), _account(MOODLE_PARTICIPANT)))
    # A first roster may have given Canvas's numbers as ids, unless a match by another id says otherwise.
    if all(CANVAS_ID in enrolled[old].aliases or old == r.aliases.get(CANVAS_ID) for old, r in firm.items()):
        clues.append((lambda old: [] if CANVAS_ID in old.aliases else [old.id], _account(CANVAS_ID)))
    rows: dict[str, Student] = {}
    for of_enrolled, of_row in clues:
        absent, new = _left_over(enrolled, roster, {**firm, **rows})
        owners = sole_owners(absent, of_enrolled)
        for key, row in sole_owners(new, of_row).items():
            old = owners.get(key)
            if old and not _unlike(row, old):
                rows.setdefault(old.id, row)
    return rows


def _left_over(
    enrolled: Mapping[str, Student], roster: Sequence[Student], rows: Mapping[str, Student]
) -> tuple[list[Student], list[Student]]:
    """The enrolled students with no row, and the rows with no enrolled student."""
    taken = {row.id for row in rows.values()}
    return [s for s in enrolled.values() if s.id not in rows], [s for s in roster if s.id not in taken]


def _refuse_namesakes(absent: Sequence[Student], new: Sequence[Student]) -> None:
    names = {_name(student): student for student in absent if _name(student)}
    pairs = [f"`{row.id}` and the enrolled {_named(names[_name(row)])}" for row in new if _name(row) in names]
    if pairs:
        raise GraderError(
            f"Nothing but the name links the roster's {some_of(pairs, SHOWN)}, so nobody was enrolled.\n"
            "For one person, put the enrolled id in their row, as its id or its login. "
            "For two people, list both in the roster."
        )


def _merged(old: Student, row: Student, has_groups: bool) -> Student:
    aliases = {**old.aliases, **row.aliases}
    if row.id != old.id and row.id_kind not in _PLATFORMS:
        aliases[row.id_kind or "roster_id"] = row.id
    group = row.group if has_groups else old.group
    return Student(old.id, row.name or old.name, row.email or old.email, aliases, old.id_kind, group)


def _account(kind: str) -> _Keys:
    return lambda student: [student.aliases.get(kind, "")]


def _identifiers(student: Student) -> list[str]:
    own = "" if _goes_by_canvas_number(student) else student.id
    return [id_key(text) for text in (own, *institution_ids(student), student.email) if text]


def _loose_identifiers(student: Student) -> list[str]:
    return [loose_key(key) for key in _identifiers(student)]


def _goes_by_canvas_number(student: Student) -> bool:
    """Such an id may be another student's number at the institution."""
    return student.id == student.aliases.get(CANVAS_ID)


def _two_people(row: Student, old: Student) -> bool:
    """A name alone may change, and so may a number alone."""
    ours, theirs = ({student.id_kind: student.id, **student.aliases} for student in (row, old))
    differ = (id_key(ours[k]) != id_key(theirs[k]) for k in _PERSONAL if k in ours and k in theirs)
    by_chance = _goes_by_canvas_number(row) != _goes_by_canvas_number(old) and row.id == old.id
    return _names_differ(row, old) and (by_chance or any(differ))


def _unlike(row: Student, old: Student) -> bool:
    two_addresses = bool(row.email and old.email) and id_key(row.email) != id_key(old.email)
    shorter, longer = sorted((_name(row), _name(old)), key=len)
    # Cy may be Cyrus.
    alike = all(any(word.startswith(other) or other.startswith(word) for other in longer) for word in shorter)
    return two_addresses or not alike or _two_people(row, old)


def _strangers(row: Student, old: Student) -> bool:
    return _two_people(row, old) or (_names_differ(row, old) and _name(row).isdisjoint(_name(old)))


def _names_differ(row: Student, old: Student) -> bool:
    """A middle name more or less, or no name at all, is no difference."""
    return not (_name(row) <= _name(old) or _name(old) <= _name(row))


def _name(student: Student) -> frozenset[str]:
    return frozenset(words(student.name))


def _named(student: Student) -> str:
    return f"`{student.id}`" + f" ({student.name})" * bool(student.name)
