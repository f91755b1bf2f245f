"""Which work a grade is made from, where a student has handed in more than once."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.assignment.spec import AssignmentSpec
from grader.grading.decisions import TOTAL, OwnDecisions, work_in
from grader.grading.lateness import Lateness, doubts, lateness
from grader.grading.scores import EXCUSED, points_of
from grader.grading.student import Marked
from grader.submission.records import OpenItem, Submission


@dataclass(frozen=True)
class Contender:
    """A student's work as it stood after one hand-in."""

    submission: Submission | None
    lateness: Lateness
    marked: Marked


@dataclass(frozen=True)
class Counted:
    marked: Marked
    lateness: Lateness
    items: tuple[OpenItem, ...]  # all that would be open if nothing had been decided
    decisions: OwnDecisions  # without those about later work that does not count


def contenders(
    submission: Submission | None, spec: AssignmentSpec, own: OwnDecisions, picked: Container[str] = ()
) -> Iterator[tuple[Submission | None, Lateness]]:
    """The latest work first. Earlier work competes if the best counts, or if it is less late.

    `picked` are the parts with options. Work does not compete for the best with an option that was changed
    later in the browser, where a student could hand in each option in turn.
    """
    if submission is None:
        yield None, Lateness()
        return
    least, final = float("inf"), _picks(submission, picked)
    for version in submission.versions:
        late = lateness(version, spec.late, own.extension)
        if late.share < least or (spec.count == "best" and _picks(version, picked).items() <= final.items()):
            least = min(least, late.share)
            yield version, late


def _picks(work: Submission, picked: Container[str]) -> dict[str, str]:
    typed = (entry for each in reversed(work.versions) if each.is_typed for entry in each.entries)
    return {entry.label: entry.text for entry in typed if entry.label in picked}


def counted(
    versions: Sequence[Contender], items: Sequence[OpenItem], spec: AssignmentSpec, own: OwnDecisions
) -> Counted:
    """`versions` are the contenders, and `items` those about the student's files."""
    best = versions[0]
    if len(versions) > 1:
        best = max(versions, key=lambda version: merit(version, own))
    later = versions[: next(place for place, version in enumerate(versions) if version is best)]
    found = [*items, *best.marked.concerns]
    for version in later:
        # An answer that could not be read may be what makes later work the better.
        if merit(version, own, hopeful=True) > merit(best, own):
            found += (concern for concern in version.marked.concerns if concern not in found)
    if submission := best.submission:
        if submission.review and not any(item.blocks for item in found):
            found.append(
                OpenItem(submission.file, submission.review, submission.student, "file", blocks=True)
            )
        found += doubts(submission, spec.late, own.extension)
    own = own.for_work(best.marked.result)
    scores = {
        part: decision
        for part, decision in own.scores.items()
        if decision.work not in {work_in(each.marked.result, part) for each in later if part != TOTAL}
        or decision.work == work_in(best.marked.result, part)
    }
    return Counted(best.marked, best.lateness, tuple(found), replace(own, scores=scores))


def merit(version: Contender, own: OwnDecisions, *, hopeful: bool = False) -> tuple[bool, float]:
    """A part that waits for a person counts in full, and work that we failed to mark is never passed over."""
    marked, result = version.marked, version.marked.result
    waiting = {concern.part for concern in marked.concerns if concern.blocks or hopeful}
    earned: Mapping[str, float] = {p.id: p.max_score if p.id in waiting else p.score for p in result.parts}
    decided = {
        part: points_of(decision.value, marked.max_scores[part])
        for part, decision in own.for_work(result).scores.items()
        if part in earned and decision.value != EXCUSED and decision.work == work_in(result, part)
    }
    return marked.failed, round(sum({**earned, **decided}.values()) * (1 - version.lateness.share), 3)
