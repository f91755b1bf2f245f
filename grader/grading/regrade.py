"""What the earlier results show to be wrong with a regrade."""

from collections.abc import Iterator

from grader.grading import overrides
from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import PartResult
from grader.submission.records import Attention, some_of


def regrade_attention(earlier: Results, results: Results) -> Iterator[Attention]:
    before = {student.id: student for student in earlier.students}
    pairs = [(before[student.id], student) for student in results.students if student.id in before]
    seen = {student.file for student in results.students} | {item.file for item in results.attention}
    lost = [
        old
        for old, new in pairs
        if old.status == "graded" and new.status == "missing" and old.file and old.file not in seen
    ]
    if lost:
        yield _left_out(lost)
    for old, new in pairs:
        yield from _rescaled_overrides(old, new)


def _left_out(lost: list[StudentResult]) -> Attention:
    files = "This file is" if len(lost) == 1 else f"This file and {len(lost) - 1} more are"
    return Attention(
        lost[0].file or "",
        f"{files} not among this run's paths, so students who had a grade are now missing:"
        f" {some_of([student.id for student in lost])}. Each run replaces the results."
        " Grade again, and give all the paths together, old and new.",
        lost[0].id if len(lost) == 1 else None,
    )


def _rescaled_overrides(old: StudentResult, new: StudentResult) -> Iterator[Attention]:
    pairs: list[tuple[str, StudentResult | PartResult, StudentResult | PartResult]] = [("total", old, new)]
    if new.override is None:
        parts = {part.id: part for part in old.parts if part.override is not None}
        pairs = [(f"score for {part.id}", parts[part.id], part) for part in new.parts if part.id in parts]
    for what, was, now in pairs:
        kept = was.override is not None and now.override is not None and was.score == now.score
        # A zero means the same on any scale.
        if kept and now.score and was.max_score != now.max_score:
            yield Attention(
                overrides.FILE,
                f"The {what} that you set was {now.score:g} out of {was.max_score:g}, and is now"
                f" {now.score:g} out of {now.max_score:g}, since the points changed."
                " If that is not what you mean, correct the row and grade again.",
                new.id,
            )
