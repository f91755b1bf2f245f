"""Telling whose a platform's account is. A name alone never decides, and neither does a contested id."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from grader.assignment.accounts import LinkedAccount
from grader.tables.ids import id_fault, id_key
from grader.tables.records import Student
from grader.tables.register import institution_ids, loose_key, words

_NUMBERS = "sis_id", "id_number"  # the roster's columns that a platform sends as the institution's number


def match_accounts(accounts: Sequence[LinkedAccount], students: Sequence[Student]) -> list[LinkedAccount]:
    """Each account that has no student gets one of `students`, a new id or a doubt."""
    roster, done = _Roster(students), {account.id: account for account in accounts}
    taken = {(account.issuer, account.student) for account in accounts if account.student}
    fits = {account: roster.fitting(account) for account in accounts if account.is_in_doubt}
    claims = Counter((account.issuer, each.id) for account, found in fits.items() for each in found)
    for account, found in fits.items():
        if found:
            claim = account.issuer, found[0].id
            doubt = _doubt(account, found, is_contested=claim in taken or claims[claim] > 1)
            done[account.id] = _doubted(account, doubt, found) if doubt else given_to(account, found[0].id)
    taken |= {(account.issuer, account.student) for account in done.values()}
    ids = [*(student.id for student in students), *(account.student for account in accounts)]
    used = set(map(id_key, ids))
    for account in (account for account, found in fits.items() if not found):
        free = [student for student in students if (account.issuer, student.id) not in taken]
        done[account.id] = _without_an_id(account, free, roster) or _as_new(account, used)
        used.add(id_key(done[account.id].student))
    return list(done.values())


def given_to(account: LinkedAccount, student: str) -> LinkedAccount:
    return replace(account, student=student, is_new=False, doubt="", candidates=())


def as_new(account: LinkedAccount, students: Iterable[Student]) -> LinkedAccount:
    """With an id that none of `students` goes by."""
    return _as_new(account, {key for student in students for key in _keys_of_student(student)})


class _Roster:
    def __init__(self, students: Sequence[Student]) -> None:
        self.names = {student.id: _name(student.name) for student in students}
        self._exact, self._loose = _index(students, str), _index(students, loose_key)

    def fitting(self, account: LinkedAccount) -> list[Student]:
        """By a number, a login or an address. Failing those, 007 fits 7 and s1@a.example fits s1."""
        keys = _keys_of_account(account)
        exact = [student for key in keys for student in self._exact.get(key, ())]
        loose = (student for key in keys for student in self._loose.get(loose_key(key), ()))
        return list({student.id: student for student in exact or loose}.values())


def _index(students: Sequence[Student], form: Callable[[str], str]) -> dict[str, list[Student]]:
    found: dict[str, list[Student]] = {}
    for student in students:
        for key in filter(None, map(form, _keys_of_student(student))):
            found.setdefault(key, []).append(student)
    return found


def _doubt(account: LinkedAccount, found: Sequence[Student], *, is_contested: bool) -> str:
    student = found[0]
    theirs, ours = _name(account.name), _name(student.name)
    if len(found) > 1:
        return "Its number, login or address fits several students."
    if is_contested:
        return "Another account on the platform fits the same student."
    if theirs and ours and theirs.isdisjoint(ours):
        return "Its number, login or address fits, but the name is another."
    if _has_another_number(account, student):
        return "Its login or address fits, but the student number is another."
    if set(_keys_of_account(account)).isdisjoint(_keys_of_student(student)):
        two_addresses = account.email and student.email and id_key(account.email) != id_key(student.email)
        if two_addresses or not _is_abbreviation(theirs, ours):
            return "Its number, login or address fits only in part."
    return ""


def _has_another_number(account: LinkedAccount, student: Student) -> bool:
    own = {student.id_kind: student.id, **student.aliases}
    numbers = {loose_key(id_key(own[kind])) for kind in _NUMBERS if kind in own}
    return bool(account.number and numbers) and loose_key(id_key(account.number)) not in numbers


def _without_an_id(account: LinkedAccount, free: Sequence[Student], roster: _Roster) -> LinkedAccount | None:
    """In doubt, unless it is plainly none of the students who have no account yet."""
    name = _name(account.name)
    alike = [
        s for s in free if _is_abbreviation(name, roster.names[s.id]) or len(name & roster.names[s.id]) > 1
    ]
    if alike:
        return _doubted(account, "Nothing but the name links them.", alike)
    if unknown := [student for student in free if not _can_compare(account, student)]:
        return _doubted(account, "The platform sends nothing that can be held against the roster.", unknown)
    return None


def _can_compare(account: LinkedAccount, student: Student) -> bool:
    return bool(account.number or (account.name and student.name) or (account.email and student.email))


def _doubted(account: LinkedAccount, doubt: str, candidates: Sequence[Student]) -> LinkedAccount:
    return replace(account, doubt=doubt, candidates=tuple(student.id for student in candidates[:5]))


def _as_new(account: LinkedAccount, used: set[str]) -> LinkedAccount:
    ids = (text for text in (account.number, account.login, account.email) if text and not id_fault(text))
    student = next((text for text in ids if id_key(text) not in used), account.id)
    return replace(given_to(account, student), is_new=True)


def _keys_of_account(account: LinkedAccount) -> list[str]:
    return [id_key(text) for text in (account.number, account.login, account.email) if text]


def _keys_of_student(student: Student) -> list[str]:
    return [id_key(text) for text in (student.id, student.email, *institution_ids(student)) if text]


def _name(written: str) -> frozenset[str]:
    """Without accents, which one list may have and the other lack."""
    letters = unicodedata.normalize("NFKD", written)
    return frozenset(words("".join(letter for letter in letters if not unicodedata.combining(letter))))


def _is_abbreviation(one: frozenset[str], other: frozenset[str]) -> bool:
    """Either way round: Cy Dahl may be Cyrus B. Dahl."""
    shorter, longer = sorted((one, other), key=len)
    begun = (any(word.startswith(each) or each.startswith(word) for each in longer) for word in shorter)
    return not shorter.isdisjoint(longer) and all(begun)
