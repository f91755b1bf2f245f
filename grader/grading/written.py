"""Written answers, which only a person scores. A mark is a decision like any other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import SheetPart
from grader.common import limits
from grader.common.digests import short_id
from grader.grading.decisions import Standing, work_in
from grader.grading.record.entries import Decision
from grader.grading.results import Results, StudentResult
from grader.grading.scores import EXCUSED
from grader.marking.verdicts import PartResult
from grader.submission.records import Attachment

_CUT = f"The answer is too long, and is cut off at the limit of {limits.WRITTEN_LENGTH:,} characters."


@dataclass(frozen=True)
class WrittenAnswer:
    """One student's answer to one part, or one group's."""

    id: str  # changes with the answer and with the part's points
    part: str  # its id
    label: str
    results: tuple[StudentResult, ...]  # of those whom a mark is for
    group: str
    text: str
    attachments: tuple[Attachment, ...]
    max_score: float
    score: str = ""  # as it was decided; empty until then
    comment: str = ""
    by: str = ""

    @property
    def remark(self) -> str:
        """For the marker, where `text` is not all that the student wrote."""
        is_cut = len(self.text) >= limits.WRITTEN_LENGTH and _part(self.results[0], self.part).message
        return _CUT if is_cut else ""

    @property
    def owner(self) -> str:
        return f"group {self.group}" if self.group else self.results[0].id

    @property
    def ref(self) -> str:
        """The answer and its mark as a marker sees them. It comes back with the new mark."""
        return f"{self.id}-{mark_digest(self.score, self.comment)}"

    def marked(self, score: str, comment: str, by: str) -> "WrittenAnswer":
        return replace(self, score=score or self.score, comment=comment, by=by)


def mark_digest(score: str, comment: str) -> str:
    return short_id(score, comment.split())


def written_answers_in(assignment: Assignment, results: Results, standing: Standing) -> list[WrittenAnswer]:
    """Part by part. A blank answer needs no marker, nor does a student whose total is set."""
    shared: dict[tuple[str, str, str], list[StudentResult]] = {}
    outlines: dict[tuple[str, str], tuple[SheetPart, str]] = {}
    for result in results.students if assignment.has_written_parts else ():
        if result.parts and result.override is None:
            sheet = assignment.paper(result.id, result.sheet).sheet
            owner = sheet.code if assignment.spec.groups else result.id
            for outline, own in zip(sheet.parts, result.parts, strict=True):
                if outline.kind == "written" and (own.verdict != "blank" or own.override is not None):
                    shared.setdefault((own.id, owner, work_in(result, own.id)), []).append(result)
                    outlines[own.id, owner] = outline, sheet.labels[own.id]
    answers = [
        _answer(assignment, key, *outlines[key[:2]], members, standing) for key, members in shared.items()
    ]
    return sorted(answers, key=lambda each: (int(each.part.partition(".")[0]), each.label, each.part))


def _answer(
    assignment: Assignment,
    key: tuple[str, str, str],
    outline: SheetPart,
    label: str,
    members: Sequence[StudentResult],
    standing: Standing,
) -> WrittenAnswer:
    part, first = outline.id, members[0]
    marks = {member.id: _holding(member, part, standing) for member in members}
    mark = _usual(list(marks.values()))
    # A member whose mark was set apart from the group's keeps it.
    concerned = tuple(m for m in members if (own := marks[m.id]) is mark or _same(own, mark))
    comment = standing.of(concerned[0].id).for_work(concerned[0]).comments.get(part)
    return WrittenAnswer(
        short_id(assignment.frozen.code, key, outline.points),
        part,
        label,
        concerned,
        assignment.group_name(first.id, first.sheet),
        _part(first, part).typed,
        tuple(each for each in first.attachments if each.part == part),
        outline.points,
        mark.value if mark else "",
        comment.value if comment and comment.work == key[2] else "",
        mark.by if mark else "",
    )


def _part(result: StudentResult, part: str) -> PartResult:
    return next(each for each in result.parts if each.id == part)


def _holding(result: StudentResult, part: str, standing: Standing) -> Decision | None:
    """The decision may be newer than the results."""
    decision, own = standing.of(result.id).for_work(result).scores.get(part), _part(result, part)
    fits = decision and (decision.work, decision.points) == (work_in(result, part), own.max_score)
    was_counted = own.override is not None or own.verdict not in ("unmarked", "blank")
    return decision if fits or was_counted else None


def _usual(marks: Sequence[Decision | None]) -> Decision | None:
    """None while any member has none."""
    given = [mark for mark in marks if mark]
    if len(given) < len(marks):
        return None
    counts = Counter(mark.value for mark in given)
    return max(given, key=lambda mark: (mark.value != EXCUSED, counts[mark.value]))


def _same(one: Decision | None, other: Decision | None) -> bool:
    return bool(one and other and one.value == other.value)


def decisions_for(answer: WrittenAnswer, score: str, comment: str, by: str = "") -> Iterator[Decision]:
    """For what differs from the mark that stands, and for each member whom that mark is for."""
    for result in answer.results:
        decision = Decision("score", result.id, answer.part, score, by=by)
        if score and score != answer.score:
            yield decision
        if comment.split() != answer.comment.split():
            yield replace(decision, action="comment", value=comment)
