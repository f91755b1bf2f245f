"""From files, folders and zips to the one submission that counts for each student."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.assignment.sheet import Sheet
from grader.submission.gathering.choice import choose
from grader.submission.gathering.handins import HandIn, hand_ins
from grader.submission.gathering.ownership import Candidate, Ownership
from grader.submission.gathering.platform_lists import PlatformLists, may_be_list
from grader.submission.gathering.readmes import doubted, holds_answers
from grader.submission.gathering.search import Fingerprint, search
from grader.submission.labels import Labels
from grader.submission.numbering import PART_LABEL
from grader.submission.records import Attention, Collection
from grader.tables.records import Student
from grader.tables.register import Register

SHEETS_SAMPLED = 3  # variants ask much the same parts


def collect(paths: Sequence[Path], students: Sequence[Student], sheets: Mapping[str, Sheet]) -> Collection:
    """The result does not depend on the order of the paths or of the files in them."""
    register = Register(students)
    lists = PlatformLists(register)
    ownership = Ownership(register, sheets, lists)
    is_part, fingerprint = _part_test(sheets), Fingerprint()
    handed: list[HandIn] = []
    in_readmes: list[HandIn] = []
    for found in search(paths):
        fingerprint.add(found)
        if found.place.is_readme:
            in_readmes += (each for each in hand_ins(found, is_part) if holds_answers(each, is_part))
        # A list that a student uploaded says nothing about who is who.
        elif not (may_be_list(found) and ownership.is_the_instructors(found.place) and lists.take(found)):
            handed += hand_ins(found, is_part)
    # Every list must be known before any file is judged.
    candidates = _candidates(handed, ownership)
    readmes = [doubted(candidate) for candidate in _candidates(in_readmes, ownership)]
    own_files, own_readmes = _by_student(candidates), _by_student(readmes)

    submissions, attention = {}, [*_ownerless([*candidates, *readmes]), *_shared_accounts(candidates)]
    for student in sorted({*own_files, *own_readmes}):
        own, spare, sheet = own_files.get(student, []), own_readmes.get(student, []), sheets.get(student)
        submission, notes = choose(student, own or spare, sheet)
        if own and submission.review:
            notes += (Attention(readme.hand_in.file, readme.trouble, student) for readme in spare)
        submissions[student] = lists.dated(submission)
        attention += notes
    attention += lists.attention(submissions.values())
    in_order = sorted(set(attention), key=lambda a: (a.file, a.student or "", a.reason))
    return Collection(submissions, tuple(in_order), str(fingerprint))


def _part_test(sheets: Mapping[str, Sheet]) -> Callable[[str], bool]:
    some_labels = [Labels(sheets[student]) for student in sorted(sheets)[:SHEETS_SAMPLED]]
    return lambda label: bool(PART_LABEL.match(label)) or any(each.fitting(label) for each in some_labels)


def _candidates(handed: Sequence[HandIn], ownership: Ownership) -> list[Candidate]:
    in_order = sorted(handed, key=_in_order)
    return [ownership.candidate(each) for each in in_order if not ownership.is_test_students(each)]


def _by_student(candidates: Sequence[Candidate]) -> dict[str, list[Candidate]]:
    by_student: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        for student in candidate.students:
            by_student.setdefault(student, []).append(candidate)
    return by_student


def _in_order(hand_in: HandIn) -> tuple[tuple[str, ...], int, str]:
    return hand_in.names, hand_in.content.row or 0, hand_in.file


def _ownerless(candidates: Sequence[Candidate]) -> Iterator[Attention]:
    for candidate in candidates:
        if not candidate.students and not candidate.hand_in.is_handout:
            yield Attention(candidate.hand_in.file, candidate.trouble)


def _shared_accounts(candidates: Sequence[Candidate]) -> Iterator[Attention]:
    """Even where accounts are not linked to the roster, each should go with one student."""
    links: dict[tuple[str, str], dict[str, Candidate]] = {}
    for candidate in candidates:
        if candidate.hand_in.upload and candidate.students and not candidate.doubt:
            account, student = candidate.hand_in.upload.account, candidate.students[0]
            links.setdefault(("student", student), {}).setdefault(
                f"{account.kind} {account.number}", candidate
            )
            links.setdefault((account.kind, account.number), {}).setdefault(student, candidate)
    for linked in links.values():
        if len(linked) > 1:
            pairs = [(c, c.hand_in.upload.account) for c in linked.values() if c.hand_in.upload]
            told = "; ".join(f"{account} uploaded a file of {c.students[0]}" for c, account in pairs[:5])
            for candidate, _ in pairs:
                yield Attention(
                    candidate.hand_in.file,
                    f"Accounts and students do not pair up: {told}.",
                    candidate.students[0],
                )
