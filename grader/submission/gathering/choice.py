"""Which of a student's files counts."""

import re
from collections.abc import Sequence

from grader.assignment.sheet import Sheet
from grader.submission.answers import Blank
from grader.submission.gathering.ownership import Candidate
from grader.submission.numbering import PART_LABEL
from grader.submission.reading import read_answers
from grader.submission.records import Attention, Submission

FILES_NAMED = 10

_NO_ANSWER = "The file holds no answer to any part."


def choose(
    student: str, candidates: Sequence[Candidate], sheet: Sheet | None
) -> tuple[Submission, list[Attention]]:
    """`candidates` are all that point to this student, in the order of their file names."""
    answered = [candidate for candidate in candidates if _has_answers(candidate, sheet)]
    # Notes with `b1 = 0.27` in them are working, where another file is plainly the answer file.
    if len(answered) > 1 and any(_is_formal(candidate) and not candidate.doubt for candidate in answered):
        answered = [candidate for candidate in answered if _is_formal(candidate)]
    # A doubtful file competes only where it was handed in, so nobody can unseat a classmate's file with it.
    rivals = [c for c in answered if not c.doubt or (c.holder == student and not c.off_topic)]
    if all(candidate.doubt for candidate in rivals):
        return _unusable(student, candidates, answered)
    latest = _latest(rivals)
    if latest is None:
        review = (
            f"Different answers were handed in, and nothing shows which are the latest: {_listed(rivals)}."
        )
        submission, notes = _for_review(student, rivals[0], f"{review} Remove all but one.")
    elif latest.doubt:
        submission, notes = _for_review(student, latest, latest.doubt)
    else:
        submission, notes = _submission(student, latest), _replacements(student, latest, rivals)
    used = {id(candidate) for candidate in answered}
    for candidate in candidates:
        if reason := _aside(candidate, id(candidate) in used, student):
            notes.append(Attention(candidate.hand_in.file, reason, student))
    return submission, notes


def _has_answers(candidate: Candidate, sheet: Sheet | None) -> bool:
    entries = candidate.hand_in.content.entries
    if sheet is None or candidate.off_topic:
        return any(entry.text for entry in entries)
    parts = {part.id for part in sheet.parts}
    if any(entry.label in parts and any(map(str.isdigit, entry.text[:3])) for entry in entries):
        return True
    if not entries or (candidate.hand_in.is_handout and parts.isdisjoint(entry.label for entry in entries)):
        return False
    answers = read_answers(entries, sheet).by_part.values()
    return not all(isinstance(answer.reading, Blank) for answer in answers)


def _is_formal(candidate: Candidate) -> bool:
    """It says whose it is, numbers its labels, or is named as an answer file."""
    content = candidate.hand_in.content
    named = re.search("answer|svar", candidate.hand_in.names[-1], re.IGNORECASE)
    numbered = any(PART_LABEL.fullmatch(entry.label[:60]) for entry in content.entries)
    return bool(content.student or content.code or content.row or named or numbered)


def _answers(candidate: Candidate) -> frozenset[tuple[str, str]]:
    """Equal for files that differ only in encoding, comments, spacing or the order of their lines."""
    return frozenset(
        (re.sub(r"\s", "", entry.label), " ".join(entry.text.split()))
        for entry in candidate.hand_in.content.entries
        if entry.text or any(map(str.isdigit, entry.label.partition(" ")[2]))
    )


def _latest(rivals: Sequence[Candidate]) -> Candidate | None:
    if len(rivals) == 1:
        return rivals[0]
    versions: dict[object, list[Candidate]] = {}
    for candidate in rivals:
        versions.setdefault(_answers(candidate), []).append(candidate)
    newest = max(versions.values(), key=lambda copies: max(map(_recency, copies)))
    others = [candidate for copies in versions.values() if copies is not newest for candidate in copies]
    if not others:
        # Handing in the same answers again is not late.
        return min(newest, key=lambda c: (bool(c.doubt), _is_late(c), not _recency(c), _recency(c)))
    last = max(newest, key=_recency)
    return last if _follows(last, newest, others) else None


def _recency(candidate: Candidate) -> tuple[float, ...]:
    upload, content = candidate.hand_in.upload, candidate.hand_in.content
    if content.times:
        return *(time.timestamp() for time in content.times), content.row or 0
    return (upload.account.attachment,) if upload and upload.account.attachment else ()


def _follows(last: Candidate, copies: Sequence[Candidate], others: Sequence[Candidate]) -> bool:
    """Whether one source records `last` as later than all the others."""
    times, upload = last.hand_in.content.times, last.hand_in.upload
    if times:
        return all(_sent_before(other, last) for other in others)
    if upload is None or upload.account.attachment is None:
        return False
    # A Canvas download has the latest attempt only, so two files in one download are of one attempt.
    downloads = {candidate.hand_in.upload.outer for candidate in copies if candidate.hand_in.upload}
    return all(
        other is not None
        and (other.account.kind, other.account.number) == (upload.account.kind, upload.account.number)
        and (other.account.attachment or upload.account.attachment) < upload.account.attachment
        and other.outer not in downloads
        for other in (candidate.hand_in.upload for candidate in others)
    )


def _sent_before(first: Candidate, second: Candidate) -> bool:
    """Under every reading of the dates."""
    before, after = first.hand_in.content.times, second.hand_in.content.times
    if not before or bool(before[0].tzinfo) != bool(after[0].tzinfo):
        return False
    if first.hand_in.names == second.hand_in.names:
        return all(a < b for a, b in zip(before, after, strict=False))
    return all(a < b for a, b in [(before[0], after[0]), (before[-1], after[-1])])


def _is_late(candidate: Candidate) -> bool:
    return candidate.hand_in.upload is not None and candidate.hand_in.upload.account.late


def _submission(student: str, candidate: Candidate) -> Submission:
    content = candidate.hand_in.content
    submitted = content.times[0] if len(set(content.times)) == 1 else None
    return Submission(student, candidate.hand_in.file, content.entries, None, submitted, _is_late(candidate))


def _for_review(student: str, candidate: Candidate, review: str) -> tuple[Submission, list[Attention]]:
    file = candidate.hand_in.file
    submission = Submission(student, file, review=review, late=_is_late(candidate))
    return submission, [Attention(file, review, student)]


def _unusable(
    student: str, candidates: Sequence[Candidate], answered: Sequence[Candidate]
) -> tuple[Submission, list[Attention]]:
    telling = [candidate for candidate in candidates if not candidate.hand_in.is_handout]
    if not telling and not answered:
        review = "Only the handout came back. The answers belong in answers.txt."
        return _for_review(student, candidates[0], review)
    reasons = [(candidate, candidate.trouble or _NO_ANSWER) for candidate in [*answered, *telling]]
    notes = [Attention(candidate.hand_in.file, reason, student) for candidate, reason in reasons]
    return _for_review(student, *reasons[0])[0], notes


def _aside(candidate: Candidate, answered: bool, student: str) -> str | None:
    """What to say of a file when the student has one that can be graded."""
    if answered:
        return candidate.doubt or candidate.remark
    if candidate.hand_in.is_handout and not candidate.doubt:
        return None
    if candidate.trouble:
        return f"Not read; {student} handed in answers in another file. {candidate.trouble}"
    # An untouched template is no news, but a file of lines that fit no part may be a second attempt.
    content = candidate.hand_in.content
    template = (content.student or content.code) and not _answers(candidate)
    return None if template else f"Not read; {student} handed in answers in another file."


def _replacements(student: str, latest: Candidate, rivals: Sequence[Candidate]) -> list[Attention]:
    """Anyone can type an id into a form, so a row that replaces another on that alone is pointed out."""
    replaced = [rival for rival in rivals if rival is not latest and _answers(rival) != _answers(latest)]
    if replaced and latest.holder != student and not latest.hand_in.content.code:
        reason = (
            f"These answers replace {_listed(replaced)}. Only the typed id says that {student} sent them."
        )
        return [Attention(latest.hand_in.file, reason, student)]
    return []


def _listed(candidates: Sequence[Candidate]) -> str:
    files = [f"`{candidate.hand_in.file}`" for candidate in candidates[:FILES_NAMED]]
    more = len(candidates) - len(files)
    return ", ".join(files) + (f" and {more} more" if more else "")
