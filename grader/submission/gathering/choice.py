"""Which of a student's files counts."""

import re
from collections.abc import Sequence

from grader.assignment.sheet import Sheet
from grader.submission.answers import Blank
from grader.submission.containers.cells import PART_LABEL
from grader.submission.gathering.ownership import Claim
from grader.submission.reading import read_answers
from grader.submission.records import Attention, Submission

FILES_NAMED = 10

_NO_ANSWER = "The file holds no answer to any part."


def choose(student: str, claims: Sequence[Claim], sheet: Sheet | None) -> tuple[Submission, list[Attention]]:
    """`claims` are all that point to this student, in the order of their file names."""
    answered = [claim for claim in claims if _has_answers(claim, sheet)]
    # Notes with `b1 = 0.27` in them are working, where another file is plainly the answer file.
    if len(answered) > 1 and any(_is_formal(claim) and not claim.doubt for claim in answered):
        answered = [claim for claim in answered if _is_formal(claim)]
    # A doubtful file competes only where it was handed in, so nobody can unseat a classmate's file with it.
    rivals = [c for c in answered if not c.doubt or (c.holder == student and not c.off_topic)]
    if all(claim.doubt for claim in rivals):
        return _unusable(student, claims, answered)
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
    used = {id(claim) for claim in answered}
    for claim in claims:
        if reason := _aside(claim, id(claim) in used, student):
            notes.append(Attention(claim.hand_in.file, reason, student))
    return submission, notes


def _has_answers(claim: Claim, sheet: Sheet | None) -> bool:
    entries = claim.hand_in.content.entries
    if sheet is None or claim.off_topic:
        return any(entry.text for entry in entries)
    parts = {part.id for part in sheet.parts}
    if any(entry.label in parts and any(map(str.isdigit, entry.text[:3])) for entry in entries):
        return True
    if not entries or (claim.hand_in.is_handout and parts.isdisjoint(entry.label for entry in entries)):
        return False
    answers = read_answers(entries, sheet).by_part.values()
    return not all(isinstance(answer.reading, Blank) for answer in answers)


def _is_formal(claim: Claim) -> bool:
    """It says whose it is, numbers its labels, or is named as an answer file."""
    content = claim.hand_in.content
    named = re.search("answer|svar", claim.hand_in.names[-1], re.IGNORECASE)
    numbered = any(PART_LABEL.fullmatch(entry.label[:60]) for entry in content.entries)
    return bool(content.student or content.code or content.row or named or numbered)


def _answers(claim: Claim) -> frozenset[tuple[str, str]]:
    """Equal for files that differ only in encoding, comments, spacing or the order of their lines."""
    return frozenset(
        (re.sub(r"\s", "", entry.label), " ".join(entry.text.split()))
        for entry in claim.hand_in.content.entries
        if entry.text or any(map(str.isdigit, entry.label.partition(" ")[2]))
    )


def _latest(rivals: Sequence[Claim]) -> Claim | None:
    if len(rivals) == 1:
        return rivals[0]
    versions: dict[object, list[Claim]] = {}
    for claim in rivals:
        versions.setdefault(_answers(claim), []).append(claim)
    newest = max(versions.values(), key=lambda copies: max(map(_recency, copies)))
    others = [claim for copies in versions.values() if copies is not newest for claim in copies]
    if not others:
        # Handing in the same answers again is not late.
        return min(newest, key=lambda c: (bool(c.doubt), _is_late(c), not _recency(c), _recency(c)))
    last = max(newest, key=_recency)
    return last if _follows(last, newest, others) else None


def _recency(claim: Claim) -> tuple[float, ...]:
    upload, content = claim.hand_in.upload, claim.hand_in.content
    if content.times:
        return *(time.timestamp() for time in content.times), content.row or 0
    return (upload.account.attachment,) if upload and upload.account.attachment else ()


def _follows(last: Claim, copies: Sequence[Claim], others: Sequence[Claim]) -> bool:
    """Whether one source records `last` as later than all the others."""
    times, upload = last.hand_in.content.times, last.hand_in.upload
    if times:
        return all(_sent_before(other, last) for other in others)
    if upload is None or upload.account.attachment is None:
        return False
    # A Canvas download has the latest attempt only, so two files in one download are of one attempt.
    downloads = {claim.hand_in.upload.outer for claim in copies if claim.hand_in.upload}
    return all(
        other is not None
        and (other.account.kind, other.account.number) == (upload.account.kind, upload.account.number)
        and (other.account.attachment or upload.account.attachment) < upload.account.attachment
        and other.outer not in downloads
        for other in (claim.hand_in.upload for claim in others)
    )


def _sent_before(first: Claim, second: Claim) -> bool:
    """Under every reading of the dates."""
    before, after = first.hand_in.content.times, second.hand_in.content.times
    if not before or bool(before[0].tzinfo) != bool(after[0].tzinfo):
        return False
    if first.hand_in.names == second.hand_in.names:
        return all(a < b for a, b in zip(before, after, strict=False))
    return all(a < b for a, b in [(before[0], after[0]), (before[-1], after[-1])])


def _is_late(claim: Claim) -> bool:
    return claim.hand_in.upload is not None and claim.hand_in.upload.account.late


def _submission(student: str, claim: Claim) -> Submission:
    content = claim.hand_in.content
    submitted = content.times[0] if len(set(content.times)) == 1 else None
    return Submission(student, claim.hand_in.file, content.entries, None, submitted, _is_late(claim))


def _for_review(student: str, claim: Claim, review: str) -> tuple[Submission, list[Attention]]:
    file = claim.hand_in.file
    return Submission(student, file, review=review, late=_is_late(claim)), [Attention(file, review, student)]


def _unusable(
    student: str, claims: Sequence[Claim], answered: Sequence[Claim]
) -> tuple[Submission, list[Attention]]:
    telling = [claim for claim in claims if not claim.hand_in.is_handout]
    if not telling and not answered:
        review = "Only the handout came back. The answers belong in answers.txt."
        return _for_review(student, claims[0], review)
    reasons = [(claim, _problem(claim) or _NO_ANSWER) for claim in [*answered, *telling]]
    notes = [Attention(claim.hand_in.file, reason, student) for claim, reason in reasons]
    return _for_review(student, *reasons[0])[0], notes


def _problem(claim: Claim) -> str:
    return " ".join(filter(None, [claim.hand_in.fault, claim.doubt]))


def _aside(claim: Claim, answered: bool, student: str) -> str | None:
    """What to say of a file when the student has one that can be graded."""
    if answered:
        return claim.doubt or claim.remark
    if claim.hand_in.is_handout and not claim.doubt:
        return None
    if problem := _problem(claim):
        return f"Not read; {student} handed in answers in another file. {problem}"
    # An untouched template is no news, but a file of lines that fit no part may be a second attempt.
    content = claim.hand_in.content
    template = (content.student or content.code) and not _answers(claim)
    return None if template else f"Not read; {student} handed in answers in another file."


def _replacements(student: str, latest: Claim, rivals: Sequence[Claim]) -> list[Attention]:
    """Anyone can type an id into a form, so a row that replaces another on that alone is pointed out."""
    replaced = [claim for claim in rivals if claim is not latest and _answers(claim) != _answers(latest)]
    if replaced and latest.holder != student and not latest.hand_in.content.code:
        reason = (
            f"These answers replace {_listed(replaced)}. Only the typed id says that {student} sent them."
        )
        return [Attention(latest.hand_in.file, reason, student)]
    return []


def _listed(claims: Sequence[Claim]) -> str:
    files = [f"`{claim.hand_in.file}`" for claim in claims[:FILES_NAMED]]
    return ", ".join(files) + (f" and {len(claims) - FILES_NAMED} more" if len(claims) > FILES_NAMED else "")
