"""From a platform's class list to enrolled students. Those who are enrolled keep id, variant and work."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.assignment import store
from grader.assignment.account_matching import as_new, given_to, match_accounts
from grader.assignment.accounts import LinkedAccount, accounts_path, load_accounts, save_accounts
from grader.assignment.course import Course, open_course, served_folders
from grader.assignment.matching import Matched
from grader.assignment.privacy import keep_course_private, keep_private
from grader.common.errors import GraderError
from grader.common.storage import locked
from grader.grading.account_items import account_item
from grader.grading.decisions import did_you_mean, id_on_roster
from grader.grading.open_items import identified
from grader.tables.records import Student
from grader.tables.register import Register, words
from grader.workflows.generate import enrol_late

_DETAILS = "name", "email", "number", "login"


def take_accounts(served: Path, course: str, listed: Sequence[LinkedAccount], *, is_whole: bool) -> list[str]:
    """`listed` are students of the linked `course`. If the list `is_whole`, all others have left it.

    Returns the faults of the assignments in which they could not be enrolled.
    """
    with _changing(served) as accounts:
        for key, account in accounts.items() if is_whole else ():
            accounts[key] = replace(
                account, courses=tuple(each for each in account.courses if each != course)
            )
        for account in listed:
            accounts[account.id] = _updated(accounts.get(account.id, account), account, course)
        matched = match_accounts(list(accounts.values()), known_students(open_course(served)))
        accounts.update({account.id: account for account in matched})
    return enrol_accounts(served)


def match(folder: Path, names: Sequence[str], student: str | None) -> list[LinkedAccount]:
    """Say whose accounts are, each named by its id or its open item's. With None they are new students."""
    served = next((each for each in served_folders(folder) if accounts_path(each).exists()), None)
    if served is None:
        raise GraderError(f"{folder} has no accounts to match: no platform's class has been synced to it.")
    with _changing(served) as accounts:
        students, settled = known_students(open_course(served)), []
        for account in (_named(accounts, name) for name in names):
            if student is None:
                account = account if account.is_new else as_new(account, students)
                students.append(account.as_student())
            elif (chosen := id_on_roster(student, [each.id for each in students])) != account.student:
                account = given_to(account, chosen)
            accounts[account.id] = account
            settled.append(account)
    if faults := enrol_accounts(served):
        raise GraderError("\n".join(["The match is stored, but not every sheet could be made.", *faults]))
    return settled


def enrol_accounts(served: Path) -> list[str]:
    """In every assignment that has been generated. A fault in one stops no other, and is returned."""
    course, faults = open_course(served), []
    students = {student.id: student for student in known_students(course)}
    owners = {
        a: students[a.student] for a in load_accounts(served).values() if a.courses and a.student in students
    }
    for folder in course.folders.values():
        frozen = store.load_frozen(folder)
        change = _lacking([entry.student for entry in frozen.students], owners) if frozen else None
        try:
            if change and (change.known or change.new):
                enrol_late(folder, change)
        except GraderError as error:
            faults.append(str(error))
    return faults


def known_students(course: Course) -> list[Student]:
    """Everyone in an assignment, on the roster or new from a platform, each once."""
    frozen = filter(None, map(store.load_frozen, course.folders.values()))
    lists = [[entry.student for entry in each.students] for each in frozen]
    if not course.is_single and course.roster.is_file():
        lists.append(course.students())
    found: dict[str, Student] = {}
    for students in lists:
        register = Register(list(found.values()))
        found |= {s.id: s for s in students if s.id not in found and not register.same_as(s)}
    new = {a.student: a.as_student() for a in load_accounts(course.folder).values() if a.is_new}
    return list((new | found).values())


@contextmanager
def _changing(served: Path) -> Iterator[dict[str, LinkedAccount]]:
    course, private = open_course(served), accounts_path(served).parent
    keep_private(served) if course.is_single else keep_course_private(course)
    private.mkdir(mode=0o700, exist_ok=True)
    with locked(private):
        before = load_accounts(served)
        accounts = dict(before)
        yield accounts
        if accounts != before:
            save_accounts(served, accounts.values())


def _updated(known: LinkedAccount, listed: LinkedAccount, course: str) -> LinkedAccount:
    """A launch and a class list each tell some details, so a blank one wipes out nothing."""
    details = {key: getattr(listed, key) or getattr(known, key) for key in _DETAILS}
    return replace(known, **details, courses=tuple(sorted({*known.courses, course})))


def _named(accounts: Mapping[str, LinkedAccount], name: str) -> LinkedAccount:
    named = {identified(account_item(account)).id: account for account in accounts.values()} | dict(accounts)
    if name.lower() not in named:
        raise GraderError(f"`{name}` is no open item about an account.{did_you_mean(name, named)}")
    return named[name.lower()]


def _lacking(students: Sequence[Student], owners: Mapping[LinkedAccount, Student]) -> Matched:
    """Who is not among an assignment's `students`, and who has another name on the platform."""
    register, renamed, new = Register(students), {}, {}
    for account, owner in owners.items():
        if known := register.students.get(owner.id):
            if account.name and set(words(account.name)) != set(words(known.name)):
                renamed[known.id] = replace(known, name=account.name)
        elif account.is_new or not register.same_as(owner):
            new[owner.id] = replace(owner, name=account.name or owner.name)
    return Matched(tuple(renamed.values()), tuple(new.values()), ())
