"""Finding a student of the roster by any of the things they go by."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from grader.tables.headers import folded
from grader.tables.ids import id_key
from grader.tables.platforms import CANVAS_ID, MOODLE_PARTICIPANT
from grader.tables.records import Student

MOST_WORDS = 30

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text[:300]).casefold())[:MOST_WORDS])


class Register:
    """Every look-up gives an id, or nothing where two students would fit."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._ids = {id_key(student.id): student.id for student in students}

    def find(self, text: str) -> str | None:
        """By id, e-mail address, another id from the roster, or name."""
        key = id_key(text)
        if found := self._ids.get(key) or self._other_ids.get(key) or self._loose_ids.get(loose_key(key)):
            return found
        mentioned = self.mentioned(text)
        return self.by_name(text) or (mentioned[0] if len(mentioned) == 1 else None)

    def by_id(self, text: str) -> str | None:
        return self._ids.get(id_key(text))

    def by_email(self, address: str) -> str | None:
        """Also `s001@university.example` for the id `s001`."""
        key = id_key(address)
        return self._ids.get(key) or self._other_ids.get(key) or self._ids.get(key.partition("@")[0])

    def by_name(self, name: str) -> str | None:
        """In any order of its words, with or without spaces: Canvas writes Anna Berg as `berganna`."""
        return self._names.get(folded(name[:300]))

    def by_account(self, kind: str, number: str) -> str | None:
        return self._accounts.get(f"{kind} {number}")

    def same_as(self, listed: Student) -> str | None:
        """The student whom a row of a platform's export stands for."""
        accounts = [self.by_account(kind, number) for kind, number in listed.aliases.items()]
        known_as = [*institution_ids(listed), listed.email]
        # Canvas's own number may be another student's id.
        if listed.id != listed.aliases.get(CANVAS_ID):
            known_as.insert(0, listed.id)
        found = [self._ids.get(key) or self._other_ids.get(key) for key in map(id_key, known_as)]
        loose = [self._loose_ids.get(loose_key(id_key(text))) for text in known_as]
        return next(filter(None, [*accounts, *found, *loose]), None)

    def mentioned(self, text: str, *, weakly: bool = False) -> list[str]:
        """The students whose id or full name stands among the words of a file name.

        A short id, such as 101, could be a course number as well, and is found only `weakly`.
        """
        found, start, said = [], 0, words(text)
        while start < len(said):
            ends = range(min(len(said), start + self._longest), start, -1)
            end = next((end for end in ends if " ".join(said[start:end]) in self._phrases), None)
            if end is not None and len(phrase := " ".join(said[start:end])) >= _least(phrase, weakly):
                found.append(self._phrases[phrase])
            start = end or start + 1
        return list(dict.fromkeys(found))

    def _index(self, keys: Callable[[Student], Iterable[str]]) -> dict[str, str]:
        return {key: owner.id for key, owner in sole_owners(self.students.values(), keys).items()}

    @cached_property
    def _other_ids(self) -> dict[str, str]:
        return self._index(lambda student: map(id_key, [student.email, *institution_ids(student)]))

    @cached_property
    def _loose_ids(self) -> dict[str, str]:
        return self._index(lambda s: (loose_key(id_key(text)) for text in (s.id, s.email)))

    @cached_property
    def _names(self) -> dict[str, str]:
        return self._index(lambda student: map(folded, _orders(student.name)))

    @cached_property
    def _accounts(self) -> dict[str, str]:
        kinds = CANVAS_ID, MOODLE_PARTICIPANT
        return self._index(lambda s: (f"{kind} {s.aliases[kind]}" for kind in kinds if kind in s.aliases))

    @cached_property
    def _phrases(self) -> dict[str, str]:
        def others(student: Student) -> list[str]:
            ids = [student.id.partition("@")[0], student.email, *institution_ids(student)]
            names = [name for name in _orders(student.name) if " " in name]
            return [" ".join(words(text)) for text in ids] + names

        return self._index(others) | self._index(lambda student: [" ".join(words(student.id))])

    @cached_property
    def _longest(self) -> int:
        return max((phrase.count(" ") + 1 for phrase in self._phrases), default=0)


def sole_owners(students: Iterable[Student], keys: Callable[[Student], Iterable[str]]) -> dict[str, Student]:
    """The student who has each key, without the keys that two students share."""
    owners: dict[str, Student | None] = {}
    for student in students:
        for key in dict.fromkeys(keys(student)):
            owners[key] = None if key in owners else student
    return {key: owner for key, owner in owners.items() if key and owner}


def institution_ids(student: Student) -> list[str]:
    return [value for kind, value in student.aliases.items() if kind not in (CANVAS_ID, MOODLE_PARTICIPANT)]


def loose_key(key: str) -> str:
    """Without an address's domain, and without the zeros that a spreadsheet takes off 007."""
    bare = key.partition("@")[0].replace(" ", "")
    return bare.lstrip("0") if bare.isdigit() else bare


def _orders(name: str) -> list[str]:
    said = words(name)
    return [" ".join(said[turn:] + said[:turn]) for turn in range(len(said))]


def _least(phrase: str, weakly: bool) -> int:
    """The length from which a word in a file name is taken for an id."""
    if phrase.isdigit() or phrase.isalpha():
        return 3 if weakly else 5
    return 2 if weakly else 3
