"""From all of a student's hand-ins to the answers that count: the latest to each part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.assignment.sheet import Sheet
from grader.common.digests import file_digest
from grader.common.text import some_of
from grader.submission.answers import Blank, Entry
from grader.submission.gathering.ownership import CandidateHandIn
from grader.submission.gathering.sequence import in_sequence, is_before, substance
from grader.submission.numbering import PART_LABEL
from grader.submission.reading import read_answers
from grader.submission.records import Attachment, ItemKind, OpenItem, Submission

FILES_NAMED = 10
LONGEST_GREETING = 200  # characters

_IN_NUMBERS = "number", "p-value", "interval", "line"
_NO_ANSWER = "The file holds no answer to any part."

_Given = dict[str, str]  # the text of each part that a hand-in answers


def choose(
    student: str, candidates: Sequence[CandidateHandIn], sheet: Sheet
) -> tuple[Submission, list[OpenItem]]:
    """`candidates` are all that point to this student, in the order of their file names."""
    answered = [candidate for candidate in candidates if _has_answers(candidate, sheet)]
    # Notes with `b1 = 0.27` in them are working, where another file is plainly the answer file.
    if len(answered) > 1:
        formal = [c.hand_in for c in answered if _is_formal(c) and not c.doubt]
        runs = {hand_in.arrival.run for hand_in in formal}
        answered = [c for c in answered if _is_formal(c) or c.hand_in.arrival.run not in runs]
    usable = [candidate for candidate in answered if not candidate.doubt]
    if not usable:
        return _unusable(student, candidates, answered, sheet)
    submission, items = _counted(student, usable, sheet)
    counted, with_answers = set(map(id, usable)), set(map(id, answered))
    for candidate in candidates:
        if id(candidate) in counted:
            items += [item_about(candidate, student, candidate.remark, "remark")] if candidate.remark else []
        elif not (_is_greeting(candidate, usable, sheet) or _is_made_good(candidate, usable, sheet)):
            items += _aside(candidate, id(candidate) in with_answers, student)
    return submission, items


def item_about(
    candidate: CandidateHandIn,
    student: str | None,
    reason: str,
    kind: ItemKind = "file",
    *,
    blocks: bool = False,
) -> OpenItem:
    hand_in = candidate.hand_in
    if student and candidate.doubt and candidate.holder not in (None, student):
        kind = "named"
    about = repr((hand_in.names[-1], substance(hand_in)))
    return OpenItem(hand_in.file, reason, student, kind, hand_ins=(hand_in.id,), about=about, blocks=blocks)


def _has_answers(candidate: CandidateHandIn, sheet: Sheet) -> bool:
    entries = candidate.hand_in.content.entries
    if candidate.hand_in.attachments:
        return True
    if candidate.off_topic:
        return any(entry.text for entry in entries)
    parts = {part.id for part in sheet.parts}
    if any(entry.label in parts and any(map(str.isdigit, entry.text[:3])) for entry in entries):
        return True
    if not entries or (candidate.hand_in.is_handout and parts.isdisjoint(entry.label for entry in entries)):
        return False
    return bool(_given(candidate, sheet))


def answers_given(entries: Sequence[Entry], sheet: Sheet) -> _Given:
    answers = read_answers(entries, sheet).by_part.items()
    return {
        part: " ".join(each.typed.split()) for part, each in answers if not isinstance(each.reading, Blank)
    }


def _given(candidate: CandidateHandIn, sheet: Sheet) -> _Given:
    return answers_given(candidate.hand_in.content.entries, sheet)


def _is_formal(candidate: CandidateHandIn) -> bool:
    """It says whose it is, numbers its labels, or is named as an answer file."""
    content = candidate.hand_in.content
    named = re.search("answer|svar", candidate.hand_in.names[-1], re.IGNORECASE)
    numbered = any(PART_LABEL.fullmatch(entry.label[:60]) for entry in content.entries)
    return bool(content.student or content.code or content.row or named or numbered)


def _counted(
    student: str, usable: Sequence[CandidateHandIn], sheet: Sheet
) -> tuple[Submission, list[OpenItem]]:
    if len(usable) == 1:
        return _submission(student, usable[0], None), []
    ordered = [(candidate, _given(candidate, sheet)) for candidate in in_sequence(usable)]
    if rivals := _rivals(ordered):
        review = (
            f"Different answers were handed in, and nothing shows which are the latest: {_listed(rivals)}."
        )
        item = item_about(rivals[0], student, f"{review} Withdraw all but one.", "rivals", blocks=True)
        item = replace(item, hand_ins=tuple(rival.hand_in.id for rival in rivals))
        return _for_review(student, rivals[0], item.reason), [item]
    submission, items = None, []
    so_far: _Given = {}
    for position, (candidate, given) in enumerate(ordered):
        # Handing in the same answers again changes nothing, and is not late.
        if not given.items() <= so_far.items() or _changes_files(candidate, submission):
            if any(so_far.get(part, text) != text for part, text in given.items()):
                items += _unproven(student, candidate, [earlier for earlier, _ in ordered[:position]])
            submission = _submission(student, candidate, submission)
            so_far |= given
    return submission or _submission(student, usable[0], None), items


def _changes_files(candidate: CandidateHandIn, earlier: Submission | None) -> bool:
    return set(_files_after(candidate, earlier)) != set(earlier.attachments if earlier else ())


def _files_after(candidate: CandidateHandIn, earlier: Submission | None) -> tuple[Attachment, ...]:
    own = candidate.hand_in.attachments
    return own if own is not None else earlier.attachments if earlier else ()


def _rivals(ordered: Sequence[tuple[CandidateHandIn, _Given]]) -> list[CandidateHandIn]:
    """Hand-ins that answer a part differently, where none is known to be the latest."""
    for part in dict.fromkeys(part for _, given in ordered for part in given):
        answers = [(candidate, given[part]) for candidate, given in ordered if part in given]
        last = [candidate for candidate, text in answers if text == answers[-1][1]]
        others = [
            candidate
            for candidate, text in answers
            if text != answers[-1][1] and not any(is_before(candidate.hand_in, c.hand_in) for c in last)
        ]
        if others:
            return [*others, answers[-1][0]]
    return []


def _submission(student: str, candidate: CandidateHandIn, earlier: Submission | None) -> Submission:
    hand_in = candidate.hand_in
    times = tuple(dict.fromkeys(hand_in.content.times))
    return Submission(
        student,
        hand_in.file,
        hand_in.content.entries,
        submitted=times[0] if len(times) == 1 else None,
        late=hand_in.is_late,
        possible_times=times if len(times) > 1 else (),
        earlier=earlier,
        hand_in=hand_in.id,
        has_sheet_code=bool(hand_in.content.code) or hand_in.is_typed,
        is_typed=hand_in.is_typed,
        attachments=_files_after(candidate, earlier),
    )


def _for_review(student: str, candidate: CandidateHandIn, review: str) -> Submission:
    hand_in = candidate.hand_in
    return Submission(student, hand_in.file, review=review, late=hand_in.is_late, hand_in=hand_in.id)


def _unusable(
    student: str, candidates: Sequence[CandidateHandIn], answered: Sequence[CandidateHandIn], sheet: Sheet
) -> tuple[Submission, list[OpenItem]]:
    telling = [*answered, *(c for c in candidates if not c.hand_in.is_handout and c not in answered)]
    reasons = [(candidate, candidate.trouble or _without_answers(candidate, sheet)) for candidate in telling]
    reasons = reasons or [(candidates[0], "Only the handout came back, and no answer file.")]
    items = [item_about(candidate, student, reason, blocks=True) for candidate, reason in reasons]
    return _for_review(student, *reasons[0]), items


def _without_answers(candidate: CandidateHandIn, sheet: Sheet) -> str:
    """With the cause, where it has lines that fit no part. The last is the least likely to be a heading."""
    notes = read_answers(candidate.hand_in.content.entries[-1:], sheet).notes
    return " ".join([_NO_ANSWER, *map(str, notes)])


def _is_greeting(unused: CandidateHandIn, usable: Sequence[CandidateHandIn], sheet: Sheet) -> bool:
    """Words with no number in them, where no part that takes words is left without an answer."""
    entries = unused.hand_in.content.entries
    text = " ".join(f"{entry.label} {entry.text}" for entry in entries)
    if unused.trouble or not entries or len(text) > LONGEST_GREETING or any(map(str.isdigit, text)):
        return False
    given = {part for candidate in usable for part in _given(candidate, sheet)}
    return all(part.id in given or part.kind in _IN_NUMBERS for part in sheet.parts)


def _is_made_good(unused: CandidateHandIn, usable: Sequence[CandidateHandIn], sheet: Sheet) -> bool:
    """A file that could not be used is no news once the student has handed in all that it might hold."""
    hand_in = unused.hand_in
    if not any(is_before(hand_in, later.hand_in) for later in usable):
        return False
    given = {part for candidate in usable for part in _given(candidate, sheet)}
    return hand_in.digest == file_digest(b"") or len(given) == len(sheet.parts)


def _aside(candidate: CandidateHandIn, answered: bool, student: str) -> Iterator[OpenItem]:
    """What to say of a file when the student has one that can be graded."""
    content, unread = candidate.hand_in.content, f"Not read; {student} handed in answers in another file."
    if candidate.doubt and candidate.holder not in (None, student):
        return  # It is a matter for the classmate who handed it in.
    if answered and candidate.doubt:
        # A doubtful file competes only where it was handed in, so nobody can unseat a classmate's with it.
        competes = candidate.holder == student and not candidate.off_topic
        yield item_about(candidate, student, candidate.doubt, blocks=competes)
    elif candidate.hand_in.is_handout and not candidate.doubt:
        return
    elif candidate.trouble:
        yield item_about(candidate, student, f"{unread} {candidate.trouble}")
    # An untouched template is no news, but a file of lines that fit no part may be a second attempt.
    elif not (content.student or content.code) or substance(candidate.hand_in) != candidate.hand_in.digest:
        yield item_about(candidate, student, unread)


def _unproven(student: str, later: CandidateHandIn, earlier: Sequence[CandidateHandIn]) -> list[OpenItem]:
    """Anyone can type an id into a form, so a row that replaces answers on that alone is pointed out."""
    if later.holder == student or later.hand_in.content.code or not later.hand_in.content.row:
        return []
    reason = f"These answers replace {_listed(earlier)}. Only the typed id says that {student} sent them."
    return [item_about(later, student, reason, "remark")]


def _listed(candidates: Sequence[CandidateHandIn]) -> str:
    return some_of([f"`{candidate.hand_in.file}`" for candidate in candidates], FILES_NAMED)
