"""From a student's marks to their grade: the decisions that hold, the deadline, and what is left open."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.grading.decisions import TOTAL, OwnDecisions, most_for, work_in
from grader.grading.lateness import Lateness
from grader.grading.open_items import identified, reopened
from grader.grading.record.entries import Decision
from grader.grading.results import StudentResult
from grader.grading.scores import EXCUSED, points_of
from grader.grading.student import Marked
from grader.marking.verdicts import PartResult, Verdict, points
from grader.submission.records import OpenItem


@dataclass(frozen=True)
class Review:
    """A student's decisions, held against their work and points as these are now."""

    scores: Mapping[str, Decision]  # those that hold, by part id or `TOTAL`
    adjustments: Sequence[Decision]
    comments: Mapping[str, str]
    open_items: Sequence[OpenItem]


def review(marked: Marked, own: OwnDecisions, found: Sequence[OpenItem], accepted: set[str]) -> Review:
    """`found` is all that would be open if nothing had been decided."""
    holding, again = [], []
    for decision in (*own.scores.values(), *own.adjustments):
        if decision.subject == TOTAL or decision.subject in marked.max_scores:
            item = reopened(decision, marked)
            if item and item.id not in accepted:
                again.append(item)
            if not item or item.id in accepted or not item.blocks:
                holding.append(decision)
    scores = {decision.subject: decision for decision in holding if decision.action == "score"}
    adjustments = [decision for decision in holding if decision.action == "adjust"]
    # Where only the points have changed, the score is the one thing to look at again, not what it settled.
    same_work = {part for part, each in own.scores.items() if each.work == work_in(marked.result, part)}
    if TOTAL in scores:
        found, again = [], [item for item in again if item.part is None]
    elif scores.keys() >= marked.max_scores.keys() or TOTAL in same_work:
        found = []
    elif not marked.result.parts and (scores or adjustments):
        found = [*found, _not_counted(marked, scores)]
    unsettled = (
        identified(item, marked) for item in found if item.part not in {*scores, *same_work} - {TOTAL}
    )
    open_items = [*again, *(item for item in unsettled if item.id not in accepted)]
    return Review(scores, adjustments, dict(_comments(marked.result, own)), open_items)


def _comments(result: StudentResult, own: OwnDecisions) -> Iterator[tuple[str, str]]:
    """One about an answer goes when the answer does."""
    for part, comment in own.comments.items():
        if comment.value and (part == TOTAL or comment.work == work_in(result, part)):
            yield part, comment.value


def _not_counted(marked: Marked, scores: Mapping[str, Decision]) -> OpenItem:
    """With no usable file, a score for one part must not turn all the others into zeros."""
    unset = ", ".join(part for part in marked.max_scores if part not in scores)
    what = f"The score set for {', '.join(scores)}" if scores else "The adjustment"
    reason = f"{what} does not count yet, as there is no usable file. Set the total, or also {unset}."
    return OpenItem(
        min((each.by for each in scores.values()), default=""), reason, marked.result.id, "not-counted"
    )


def final(marked: Marked, decided: Review, lateness: Lateness) -> StudentResult:
    scores, submitted = decided.scores, lateness.submitted
    total, every_part = scores.get(TOTAL), scores.keys() >= marked.max_scores.keys()
    unmarked = (PartResult(part, "", "blank", 0, points(most)) for part, most in marked.max_scores.items())
    parts, earned = _scored(marked.result.parts or tuple(unmarked if every_part else ()), marked, scores)
    result = replace(
        marked.result,
        parts=parts,
        review=None,
        submitted=submitted.isoformat() if submitted else None,
        late=lateness.late,
        comments=dict(decided.comments),
    )
    if blocking := [item.reason for item in decided.open_items if item.blocks]:
        return replace(result, status="needs-review", review=" ".join(dict.fromkeys(blocking)))
    if (total and total.value == EXCUSED) or (not total and earned is None and parts):
        return replace(result, status="excused", override=total.note if total else "")
    if total:
        earned, penalty = points_of(total.value, most_for(marked.max_scores, TOTAL)), 0.0
    elif earned is None:
        return replace(result, status="missing", file=None)
    else:
        penalty = earned * lateness.share
    adjustment = sum(float(each.value) for each in decided.adjustments)
    return replace(
        result,
        status="graded",
        score=points(max(earned - penalty + adjustment, 0)),
        penalty=points(penalty),
        adjustment=points(adjustment),
        override=total.note if total else None,
    )


def _scored(
    parts: tuple[PartResult, ...], marked: Marked, scores: Mapping[str, Decision]
) -> tuple[tuple[PartResult, ...], float | None]:
    """The parts with their decisions, and their sum. An excused part earns the same share as the others."""
    most, excused = marked.max_scores, {part for part, each in scores.items() if each.value == EXCUSED}
    # From unrounded points, so that 14 parts of 10/14 make exactly 10.
    earned = {
        part.id: points_of(scores[part.id].value, most[part.id])
        if part.id in scores
        else part.max_score and part.score / part.max_score * most[part.id]
        for part in parts
        if part.id not in excused
    }
    possible = sum(most[part] for part in earned)
    share = sum(earned.values()) / possible if possible else 0
    with_excused = {part: share * most[part] for part in excused - {TOTAL}} | earned
    decided = (
        _with_score(part, points(with_excused[part.id]), scores[part.id].note) if part.id in scores else part
        for part in parts
    )
    return tuple(decided), sum(with_excused.values()) if earned else None


def _with_score(part: PartResult, score: float, note: str) -> PartResult:
    """The mark of a written answer overrides nothing, so it is listed only if it has a note."""
    if part.verdict != "unmarked":
        return replace(part, score=score, override=note)
    verdict: Verdict = "correct" if score >= part.max_score else "partial" if score else "wrong"
    return replace(part, verdict=verdict, score=score, override=note or None)
