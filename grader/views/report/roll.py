"""The report's list of students, and the groups that it can be narrowed to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.assignment.part_labels import part_labels
from grader.grading.results import Results, StudentResult
from grader.views.report.topics import CommonMistake, Topic

STANDINGS = {
    "open": "With an open item",
    "graded": "Graded",
    "needs-review": "To review",
    "missing": "Missing",
    "excused": "Excused",
    "late": "Late",
    "adjusted": "Score set or adjusted",
    "copied": "Answers solve a classmate's data",
}


@dataclass(frozen=True)
class RollLine:
    student: StudentResult
    lost: tuple[str, ...]  # the labels of the parts where points were lost
    groups: tuple[str, ...]  # a key of `STANDINGS`, `p` and a topic's number, or `m` and a mistake's


def roll(results: Results, topics: Sequence[Topic], mistakes: Sequence[CommonMistake]) -> list[RollLine]:
    groups = defaultdict(list)
    for student_id in {item.student for item in results.attention}:
        groups[student_id].append("open")
    for number, mistake in enumerate(mistakes, 1):
        for student_id in mistake.students:
            groups[student_id].append(f"m{number}")
    at = {topic.statistics.id: f"p{number}" for number, topic in enumerate(topics, 1)}
    return [_line(student, groups[student.id], at) for student in results.students]


def is_adjusted(student: StudentResult) -> bool:
    decided = (note is not None for note in (student.override, *(part.override for part in student.parts)))
    return bool(student.adjustment) or any(decided)


def _line(student: StudentResult, groups: Sequence[str], at: Mapping[str, str]) -> RollLine:
    labels = part_labels(part.id for part in student.parts)
    lost = [part.id for part in student.parts if part.score < part.max_score and student.score is not None]
    every = (*_standings(student), *groups, *(at[part] for part in lost if part in at))
    return RollLine(student, tuple(labels[part] for part in lost), every)


def _standings(student: StudentResult) -> Iterator[str]:
    yield student.status
    if student.late:
        yield "late"
    if is_adjusted(student) and student.status != "excused":
        yield "adjusted"
    if student.copied_from:
        yield "copied"
