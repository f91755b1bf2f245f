"""From files and typed-in answers to the work that counts for each student."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from grader.assignment.sheet import Sheet
from grader.submission.gathering.choice import choose, item_about
from grader.submission.gathering.handins import HandIn, hand_ins, id_of
from grader.submission.gathering.ownership import CandidateHandIn, Ownership
from grader.submission.gathering.platform_lists import PlatformLists, may_be_list
from grader.submission.gathering.readmes import doubted, holds_answers
from grader.submission.gathering.search import Found
from grader.submission.gathering.sequence import without_repeats
from grader.submission.gathering.sharing import Sharing
from grader.submission.labels import Labels
from grader.submission.numbering import PART_LABEL
from grader.submission.records import Collection, OpenItem, Submission
from grader.tables.records import Student
from grader.tables.register import Register

SHEETS_SAMPLED = 3  # variants ask much the same parts

_LONE_HANDOUT = "This looks like a student's handout, but nothing says whose. It holds no answers."


@dataclass(frozen=True)
class SortedHandIns:
    """Every hand-in, and whose it seems to be."""

    candidates: Sequence[CandidateHandIn]
    sheets: Mapping[str, Sheet]
    lists: Callable[[str | None], PlatformLists]  # as they stood before a run, or with None as they stand
    readmes: frozenset[str]  # the ids of those that are in a README
    listed: Sequence[Found]  # the platforms' lists, which are nobody's hand-in
    sharing: Sharing


def sort_out(
    files: Iterable[Found],
    students: Sequence[Student],
    sheets: Mapping[str, Sheet],
    typed: Sequence[CandidateHandIn] = (),
    withdrawn: Container[str] = (),
    sharing: Sharing | None = None,
) -> SortedHandIns:
    """`typed` came from no file, so their students are known. The order of the files does not matter."""
    register, sharing = Register(students), sharing or Sharing()
    lists = PlatformLists(register)
    ownership, is_part = Ownership(register, sheets, lists, sharing), _part_test(sheets)
    listed: list[Found] = []
    handed: list[HandIn] = []
    in_readmes: list[HandIn] = []
    for found in files:
        if found.place.is_readme:
            in_readmes += (each for each in hand_ins(found, is_part) if holds_answers(each, is_part))
        # A list that a student uploaded says nothing about who is who.
        elif (
            may_be_list(found)
            and ownership.is_the_instructors(found.place)
            and (id_of(found) in withdrawn or lists.take(found))
        ):
            listed.append(found)
        else:
            handed += hand_ins(found, is_part)

    @cache
    def lists_before(run: str | None) -> PlatformLists:
        earlier = [found for found in listed if run is None or found.arrival.run < run]
        if len(earlier) == len(listed):
            return lists
        then = PlatformLists(register)
        for found in earlier:
            if id_of(found) not in withdrawn:
                then.take(found)
        return then

    # Every list must be known before any file is judged.
    candidates = [*_candidates(handed, ownership), *map(doubted, _candidates(in_readmes, ownership))]
    in_order = sorted(
        [*without_repeats(candidates, sharing.has_common_data), *typed],
        key=lambda each: _in_order(each.hand_in),
    )
    return SortedHandIns(
        in_order, sheets, lists_before, frozenset(each.id for each in in_readmes), listed, sharing
    )


def collect(handed: SortedHandIns, rulings: Mapping[str, str | None] = {}) -> Collection:
    """`rulings` say whose a hand-in is, by its id. One that is nobody's is withdrawn."""
    candidates = list(_as_ruled(handed.candidates, rulings))
    submissions, others, unread, sharing = {}, {}, {}, handed.sharing
    attention = [*_ownerless(candidates), *(() if sharing.in_groups else _shared_accounts(candidates))]
    for student, by_sheet in sorted(_by_student(candidates, sharing).items()):
        codes = sorted(by_sheet, key=lambda code: code != sharing.own.get(student))
        (submission, items), *further = (_chosen(student, code, by_sheet[code], handed) for code in codes)
        submissions[student] = submission
        others[student] = [each for each, _ in further if not each.review]
        items += (item for _, more in further for item in more)
        own = [candidate for code in codes for candidate in by_sheet[code]]
        troubled = {hand_in for item in items if item.kind in ("file", "rivals") for hand_in in item.hand_ins}
        unread[student] = tuple(sorted({c.hand_in.digest for c in own if c.hand_in.id in troubled}))
        attention += items
    attention += handed.lists(None).attention(submissions.values())
    in_order = sorted(set(attention), key=lambda a: (a.file, a.student or "", a.reason, a.hand_ins))
    return Collection(submissions, tuple(in_order), unread, others=others)


def _as_ruled(
    candidates: Sequence[CandidateHandIn], rulings: Mapping[str, str | None]
) -> Iterator[CandidateHandIn]:
    latest = {each.hand_in.arrival.place: each for each in candidates if each.hand_in.arrival.is_current}
    for candidate in candidates:
        hand_in = candidate.hand_in
        if hand_in.id in rulings:
            if student := rulings[hand_in.id]:
                yield CandidateHandIn(hand_in, (student,), student)
        elif hand_in.arrival.is_current or not _is_replaced(candidate, latest.get(hand_in.arrival.place)):
            yield candidate


def _is_replaced(candidate: CandidateHandIn, saved_over: CandidateHandIn | None) -> bool:
    """A file with no answers is gone once another is saved over it, unless that is someone else's."""
    owners = set(candidate.students), set(saved_over.students if saved_over else ())
    is_anothers = all(owners) and owners[0].isdisjoint(owners[1])
    return not (is_anothers or any(entry.text for entry in candidate.hand_in.content.entries))


def _chosen(
    student: str, code: str, own: Sequence[CandidateHandIn], handed: SortedHandIns
) -> tuple[Submission, list[OpenItem]]:
    readmes = [each for each in own if each.doubt and each.hand_in.id in handed.readmes]
    others = [each for each in own if not (each.doubt and each.hand_in.id in handed.readmes)]
    submission, items = choose(
        student, others or readmes, handed.sharing.sheets.get(code) or handed.sheets[student]
    )
    if others and submission.review:
        items += (item_about(readme, student, readme.trouble) for readme in readmes)
    runs = {each.hand_in.id: each.hand_in.arrival.run for each in own}
    return _on_sheet(_dated(submission, handed.lists, runs), code), items


def _on_sheet(submission: Submission, code: str) -> Submission:
    found = None
    for version in reversed(submission.versions) if code else ():
        found = replace(version, sheet=code, earlier=found)
    return found or submission


def _dated(
    submission: Submission, lists: Callable[[str | None], PlatformLists], runs: Mapping[str, str]
) -> Submission:
    """A worksheet times only the latest upload, so earlier work goes by the worksheet of its day."""
    versions, dated = submission.versions, None
    latest = lists(None).dated(submission)
    # If the same answers were uploaded again, the worksheet that came with them has their time.
    if (first := lists(None).sent_with(submission, runs[submission.hand_in])) and not submission.submitted:
        latest = replace(latest, submitted=first.time, late=submission.late or first.late)
    for version, later in reversed(list(zip(versions[1:], versions, strict=False))):
        run = runs[later.hand_in]
        then = lists(run if runs[version.hand_in] < run else None).dated(version)
        dated = replace(then, earlier=dated, extension=latest.extension)
    return replace(latest, earlier=dated) if dated else latest


def _part_test(sheets: Mapping[str, Sheet]) -> Callable[[str], bool]:
    some_labels = [Labels(sheets[student]) for student in sorted(sheets)[:SHEETS_SAMPLED]]
    return lambda label: bool(PART_LABEL.match(label)) or any(each.fitting(label) for each in some_labels)


def _candidates(handed: Sequence[HandIn], ownership: Ownership) -> list[CandidateHandIn]:
    in_order = sorted(handed, key=_in_order)
    return [ownership.candidate(each) for each in in_order if not ownership.is_test_students(each)]


def _by_student(
    candidates: Sequence[CandidateHandIn], sharing: Sharing
) -> dict[str, dict[str, list[CandidateHandIn]]]:
    """And by the code of the shared sheet. Each member of a group has the hand-ins of all, as their own."""
    sent: dict[tuple[str, str], list[CandidateHandIn]] = {}
    for candidate in candidates:
        codes = {student: sharing.sheet_of(student, candidate.hand_in) for student in candidate.students}
        for key in {("" if sharing.in_groups else student, code) for student, code in codes.items()}:
            sent.setdefault(key, []).append(candidate)
    found: dict[str, dict[str, list[CandidateHandIn]]] = {}
    for (student, code), own in sorted(sent.items()):
        senders = {sender for each in own if not each.doubt for sender in each.students}
        members = [student] if student else sharing.counting_for(code, senders)
        for member in members:
            as_own = (replace(each, holder=member) if each.holder in members else each for each in own)
            found.setdefault(member, {})[code] = list(as_own)
    return found


def _in_order(hand_in: HandIn) -> tuple[str, tuple[str, ...], int, str]:
    return hand_in.arrival.run, hand_in.names, hand_in.content.row or 0, hand_in.file


def _ownerless(candidates: Sequence[CandidateHandIn]) -> Iterator[OpenItem]:
    # A handout says nothing where it lies beside the answers.txt that it came with.
    answered = {c.hand_in.names[:-1] for c in candidates if c.hand_in.names[-1].lower().startswith("answers")}
    for candidate in (each for each in candidates if not each.students):
        if not candidate.hand_in.is_handout:
            yield item_about(candidate, None, candidate.trouble)
        elif candidate.hand_in.names[:-1] not in answered:
            yield item_about(candidate, None, _LONE_HANDOUT)


def _shared_accounts(candidates: Sequence[CandidateHandIn]) -> Iterator[OpenItem]:
    """Even where accounts are not linked to the roster, each should go with one student."""
    links: dict[tuple[str, str], dict[str, CandidateHandIn]] = {}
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
            reason = f"Accounts and students do not pair up: {told}."
            yield from (item_about(each, each.students[0], reason, "remark") for each, _ in pairs)
