"""Whose a file is: where it lies, the id in it and its sheet code, held against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.assignment.sheet import Sheet
from grader.submission.gathering.accounts import PlatformAccount, upload_in
from grader.submission.gathering.handins import HandIn
from grader.submission.gathering.platform_lists import PlatformLists
from grader.submission.gathering.search import FilePlace
from grader.submission.gathering.sharing import Sharing
from grader.tables.grid import Row
from grader.tables.headers import folded
from grader.tables.platforms import CANVAS_ID, MOODLE_PARTICIPANT, is_canvas_student
from grader.tables.register import Register, words

_BLIND_NAMES = ("participant", "deltager", "deltagare")
_HOW_TO_LINK = {
    CANVAS_ID: "Give `grade` the Canvas gradebook export beside the zip",
    MOODLE_PARTICIPANT: "Give `grade` Moodle's grading worksheet beside the zip",
}


@dataclass(frozen=True)
class Clue:
    student: str
    source: str


@dataclass(frozen=True)
class CandidateHandIn:
    """A hand-in that may be the one that counts, and whose it seems to be."""

    hand_in: HandIn
    students: tuple[str, ...]  # everyone that the file points to; one, unless there is a doubt
    holder: str | None = None  # whose account, folder or file name it came under
    doubt: str | None = None  # why it cannot simply be graded
    remark: str | None = None  # an oddity that leaves no doubt
    off_topic: bool = False  # it is another assignment's

    @property
    def trouble(self) -> str:
        """Why it cannot be read, and then any doubt. Empty if there is neither."""
        return " ".join(filter(None, [self.hand_in.fault, self.doubt]))


def is_off_topic(hand_in: HandIn, sheet: Sheet) -> bool:
    """Its sheet code is of another assignment than this sheet's."""
    code = folded(hand_in.content.code or "")
    return bool(code) and not code.startswith(folded(sheet.code.partition("-")[0]))


class Ownership:
    def __init__(
        self, register: Register, sheets: Mapping[str, Sheet], lists: PlatformLists, sharing: Sharing
    ) -> None:
        self._register, self._lists, self._sharing = register, lists, sharing
        self._by_code: dict[str, list[str]] = {}
        for student, sheet in sorted(sheets.items()):
            if sheet.code:
                self._by_code.setdefault(folded(sheet.code), []).append(student)
        for code in sharing.sheets:
            self._by_code.setdefault(folded(code), []).extend(sharing.past_members(code))
        self._one_of_each = {sheet.code.partition("-")[0]: sheet for sheet in sheets.values() if sheet.code}

    def candidate(self, hand_in: HandIn) -> CandidateHandIn:
        placed = self._placed(hand_in)
        said, unknown = self._said(hand_in)
        code = folded(hand_in.content.code or "") if self._by_code else ""
        coded = self._coded(code, hand_in, [*placed, *said])
        clues = [*placed, *said, *coded] or self._last_resort(hand_in)
        students = tuple(dict.fromkeys(clue.student for clue in clues))
        students = self._sharing.one_of_a_group(students, hand_in)
        holder = placed[0].student if placed else None
        if code and not coded:
            off_topic = all(is_off_topic(hand_in, sheet) for sheet in self._one_of_each.values())
            whose = "belongs to another assignment" if off_topic else "is nobody's in this assignment"
            if version := self._sharing.stated_in(hand_in):
                whose = f"is of version {self._sharing.names[version]}, and nothing shows who had that"
            doubt = f"The sheet code `{hand_in.content.code}` {whose}."
            return CandidateHandIn(hand_in, students, holder, doubt, off_topic=off_topic)
        if len(students) > 1:
            told = "; ".join(dict.fromkeys(f"{clue.source} says {clue.student}" for clue in clues))
            return CandidateHandIn(hand_in, students, holder, f"It is unclear whose file this is: {told}.")
        if not students:
            return CandidateHandIn(hand_in, (), doubt=_nobody(hand_in, unknown, self._lists))
        if stranger := self._stranger(hand_in, students[0]):
            return CandidateHandIn(hand_in, students, doubt=stranger)
        if unknown is None:
            return CandidateHandIn(hand_in, students, holder)
        unlisted = f"The file names the student `{unknown}`, who is not on the roster"
        if (placed and coded) or (hand_in.upload and self._account_owner(hand_in.upload.account)):
            return CandidateHandIn(
                hand_in, students, holder, remark=f"{unlisted}. It counts for {students[0]}."
            )
        return CandidateHandIn(
            hand_in, students, holder, f"{unlisted}, but {clues[0].source} says {students[0]}."
        )

    def is_the_instructors(self, place: FilePlace) -> bool:
        """It lies under no student's account, folder or file name."""
        return not upload_in(place.names) and not self._in_names(place.names, whole=True)

    def is_test_students(self, hand_in: HandIn) -> bool:
        """Uploaded from Canvas's student view, by the rule that keeps that account off the roster."""
        account = hand_in.upload.account if hand_in.upload else None
        if account is None or account.kind != CANVAS_ID or self._account_owner(account):
            return False
        return not is_canvas_student(Row(2, [account.name, account.number]), Row(1, ["Student", "ID"]))

    def _placed(self, hand_in: HandIn) -> list[Clue]:
        """What others than the file's own text say, the most trustworthy first."""
        upload, clues = hand_in.upload, []
        owner = self._account_owner(upload.account) if upload else None
        if upload and owner:
            clues = [*self._in_names(upload.outer, whole=True), Clue(owner, str(upload.account))]
            clues += self._in_names(upload.inner)
        elif upload:
            clues = self._in_names(upload.outer, whole=True) + self._in_names(
                [upload.account.name, *upload.inner]
            )
        else:
            clues = self._in_names(hand_in.names[:1], whole=True) + self._in_names(hand_in.names[1:])
        content = hand_in.content
        if content.row and content.email and (sender := self._register.by_email(content.email)):
            clues.append(Clue(sender, f"the sender's address {content.email}"))
        return clues

    def _account_owner(self, account: PlatformAccount) -> str | None:
        key = account.kind, account.number
        if owner := self._lists.owner(*key) or self._register.by_account(*key):
            return owner
        namesake = self._register.by_name(account.name)
        # A Canvas number lasts, so one that differs is another person's. Moodle's change by assignment.
        taken = (
            namesake and account.kind == CANVAS_ID and CANVAS_ID in self._register.students[namesake].aliases
        )
        return None if taken else namesake

    def _in_names(self, names: Sequence[str], *, whole: bool = False) -> list[Clue]:
        clues = []
        for name in names:
            if exact := self._register.by_id(name) or self._register.by_id(name.rpartition(".")[0]):
                clues.append(Clue(exact, f"the name `{name}`"))
            elif not whole:
                clues += [Clue(student, f"the name `{name}`") for student in self._register.mentioned(name)]
        return clues

    def _said(self, hand_in: HandIn) -> tuple[list[Clue], str | None]:
        """The students that the text names, and an id in it that is nobody's."""
        content = hand_in.content
        found = {text: self._register.find(text) for text in (content.student, *content.also_named) if text}
        clues = [Clue(student, "the id in the file") for student in found.values() if student]
        if content.email and (student := self._register.by_email(content.email)):
            clues.append(Clue(student, "the address in the file"))
        unknown = next((text[:100] for text, student in found.items() if not student), None)
        return clues, None if hand_in.fault else unknown

    def _coded(self, code: str, hand_in: HandIn, others: Sequence[Clue]) -> list[Clue]:
        owners = self._by_code.get(code, [])
        # In a very large class two students can share a code.
        agreed = [student for student in owners if any(clue.student == student for clue in others)]
        if self._sharing.sheets:  # A version's code points to nobody, and a group's to any one member.
            owners = owners[:1] if self._sharing.in_groups else []
        return [Clue(student, f"the sheet code {hand_in.content.code}") for student in agreed[:1] or owners]

    def _last_resort(self, hand_in: HandIn) -> list[Clue]:
        if student := self._register.find(hand_in.content.name):
            return [Clue(student, "the name in the file")]
        names = hand_in.upload.inner if hand_in.upload else hand_in.names[1:]
        return [
            Clue(student, f"the name `{name}`")
            for name in names
            for student in self._register.mentioned(name, weakly=True)
        ]

    def _stranger(self, hand_in: HandIn, student: str) -> str | None:
        """Why an account that is not on the roster cannot be this student's."""
        if hand_in.upload is None or self._account_owner(account := hand_in.upload.account):
            return None
        group = self._sharing.names.get(self._sharing.sheet_of(student, hand_in), "")
        if self._sharing.in_groups and group and folded(account.name) == folded(group):
            return None
        listed = self._register.students[student]
        if account.kind == CANVAS_ID:
            differs = CANVAS_ID in listed.aliases and self._register.by_id(account.name) != student
        else:
            named = (
                account.kind == MOODLE_PARTICIPANT
                and listed.name
                and folded(account.name) not in _BLIND_NAMES
            )
            differs = bool(named) and set(words(account.name)).isdisjoint(words(f"{listed.name} {student}"))
        if not differs:
            return None
        return f"The file says {student}, but {account} uploaded it. {_linking(account, self._lists)}"


def _nobody(hand_in: HandIn, unknown: str | None, lists: PlatformLists) -> str | None:
    if unknown is not None:
        return (
            f"The student `{unknown}` is not on the roster."
            " Say whose the file is, or add the student with `grader generate --roster`."
        )
    if hand_in.upload and hand_in.upload.account.kind in _HOW_TO_LINK:
        account = hand_in.upload.account
        return f"{account} is not linked to the roster. {_linking(account, lists)}"
    advice = "Nothing in this file or its name says whose it is."
    return None if hand_in.fault else advice


def _linking(account: PlatformAccount, lists: PlatformLists) -> str:
    if given := lists.given.get(account.kind):
        return (
            f"`{given}` does not show who of the roster that is. If it is a new student,"
            " run `grader generate --roster` with a fresh export; if not, withdraw the file."
        )
    return f"{_HOW_TO_LINK[account.kind]}, or run `grader generate --roster` again with that export."
