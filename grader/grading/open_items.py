"""Open items: their ids, the decisions that settle each, and those that arise when a decision is outdated."""

from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_labels, with_labels
from grader.common.digests import short_id
from grader.grading.decisions import TOTAL, most_for, work_in
from grader.grading.record.entries import Decision
from grader.grading.scores import EXCUSED, exceeds, is_relative
from grader.grading.student import Marked
from grader.marking.verdicts import points
from grader.submission.records import Action, ItemKind, OpenItem

ACTIONS: dict[ItemKind, tuple[Action, ...]] = {
    "file": ("assign", "withdraw", "score", "excuse", "accept"),
    "named": ("assign", "withdraw", "score", "excuse", "accept"),
    "rivals": ("withdraw", "score", "excuse"),
    "remark": ("accept", "withdraw", "score"),
    "answer": ("accept", "score"),
    "copied": ("accept", "score"),
    "late": ("accept", "extend", "score"),
    "reopened": ("accept", "withdraw", "score"),
    "not-counted": ("score", "excuse", "accept"),
    "unmarked": ("score", "excuse"),
    "written": ("score", "excuse"),
    "account": ("match", "enrol"),
    "other": ("accept", "score"),
}
_NEED_A_STUDENT = "score", "excuse", "extend"


def identified(item: OpenItem, marked: Marked | None = None) -> OpenItem:
    """Its id rests on its work and its points, so that an accepted one is open again if they change."""
    most = points(most_for(marked.max_scores, item.part or TOTAL)) if marked else None
    about = item.about or (item.file, item.reason)
    actions = item.actions or ACTIONS[item.kind]
    return replace(
        item,
        id=short_id(item.kind, item.student, item.part, about, most),
        about="",
        actions=tuple(action for action in actions if item.student or action not in _NEED_A_STUDENT),
    )


def worded(item: OpenItem, assignment: Assignment, marked: Marked) -> OpenItem:
    """With its parts called as on the student's sheet, and the one that it is about also in words."""
    labels, reason = part_labels(marked.max_scores), item.reason
    if item.part in labels and item.kind != "written":
        number, _, name = item.part.partition(".")
        variant = assignment.variants(marked.result.id, marked.result.sheet)[int(number) - 1]
        quantity = next(part.quantity for part in variant.parts if part.name == name)
        if quantity and (words := variant.book[quantity].name):
            reason = reason.replace(item.part, f"{item.part} ({words})", 1)
    return replace(item, reason=with_labels(reason, labels))


def reopened(decision: Decision, marked: Marked) -> OpenItem | None:
    """None while the work and the points are those that it was made on."""
    part, result = decision.subject, marked.result
    work, most = work_in(result, part), points(most_for(marked.max_scores, part))
    if (work, most) == (decision.work, decision.points):
        return None
    same_work, is_score = work == decision.work, decision.action == "score"
    what = f"{part}: " * bool(part) + _described(decision)
    changed = f"the points have changed from {decision.points:g} to {most:g}"
    reason = f"{what}, but since then {changed if same_work else 'the work has changed'}."
    too_high = is_score and exceeds(decision.value, most)
    item = OpenItem(
        result.file or decision.by,
        f"{reason} {'Withdraw' if too_high else 'Accept that decision, withdraw'} it or decide again.",
        result.id,
        "reopened",
        part or None,
        decision=decision.id,
        about=f"{decision.action} {decision.value} {decision.work} {work}",
        blocks=not (same_work and is_score and is_relative(decision.value)),
        actions=("withdraw", "score") if too_high else (),
    )
    return identified(item, marked)


def _described(decision: Decision) -> str:
    if decision.action == "adjust":
        return f"The score was adjusted by {decision.value}"
    if decision.value == EXCUSED:
        return "The student was excused"
    return f"The {'score' if decision.subject else 'total'} was set to {decision.value}"
