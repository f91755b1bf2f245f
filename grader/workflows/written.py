"""Marking written answers: listing them, setting marks, and the workbooks that markers hand back."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.assignment import Assignment, open_assignment
from grader.common.errors import GraderError, told_at
from grader.common.progress import Progress, no_progress
from grader.common.storage import write_whole
from grader.common.user import user_name
from grader.grading.decisions import Standing
from grader.grading.record.store import load_record, record_locked
from grader.grading.results import Results
from grader.grading.scores import exceeds, read_score
from grader.grading.written import WrittenAnswer, decisions_for, mark_digest, written_answers_in
from grader.tables.handed_back import MARKING_REF, filled_in
from grader.tables.register import loose_key
from grader.views.workbooks.marking import COMMENT, MARKER, PART, SCORE, STUDENT, marking_workbook
from grader.workflows.decide import add_decisions
from grader.workflows.grade import Graded, grade_again, up_to_date


@dataclass(frozen=True)
class MarkGiven:
    ref: str  # `WrittenAnswer.ref`, as the marker saw it
    score: str  # points, a percentage or `full`; empty leaves the score as it is
    comment: str = ""
    by: str = ""
    place: str = ""  # where it was typed, for messages
    over_own: bool = True  # whether it may replace, unseen, a mark that was given under the same name


@dataclass(frozen=True)
class MarksTaken:
    taken: tuple[MarkGiven, ...]
    outdated: tuple[MarkGiven, ...]  # the answer or its points have changed since the marker saw them
    clashes: tuple[tuple[MarkGiven, WrittenAnswer], ...]  # someone else has marked it since, and that stands
    superseded: tuple[MarkGiven, ...] = ()  # left as the marker was given it, but a later mark stands


@dataclass(frozen=True)
class MarkingWorkbooks:
    paths: dict[Path, int]  # with the number of answers in each
    marked: int
    unmarked: int


def written_answers(assignment: Assignment, results: Results) -> list[WrittenAnswer]:
    """Those in `results`, part by part, with their marks as the record has them now."""
    return written_answers_in(assignment, results, Standing(load_record(assignment.folder).decisions))


def set_marks(
    assignment: Assignment, results: Results, marks: Sequence[MarkGiven], *, replace: bool = False
) -> MarksTaken:
    """They count at the next grading. One that is no valid score refuses them all.

    No mark takes the place of one that its marker has not seen, unless `replace` says so.
    """
    with record_locked(assignment.folder):
        answers = {answer.id: answer for answer in written_answers(assignment, results)}
        taken: dict[str, MarkGiven] = {}
        outdated, clashes, superseded = [], [], []
        for mark in (each for each in map(_as_read, marks) if each.score or each.comment):
            answer = answers.get(mark.ref.partition("-")[0])
            if mark.ref.endswith(mark_digest(mark.score, mark.comment)):
                superseded += [mark] * bool(answer and answer.ref != mark.ref)
            elif answer is None:
                outdated.append(mark)
            elif _is_news(mark, answer, taken.get(answer.id)):
                if answer.id not in taken and (replace or _may_set(mark, answer)):
                    taken[answer.id] = mark
                else:
                    clashes.append((mark, _standing(answer, taken.get(answer.id))))
        decisions = (
            decision
            for own_id, mark in taken.items()
            for decision in decisions_for(answers[own_id], mark.score, mark.comment, mark.by)
        )
        add_decisions(assignment, decisions, results, user_name(), group=False)
    return MarksTaken(tuple(taken.values()), tuple(outdated), tuple(clashes), tuple(superseded))


def _as_read(mark: MarkGiven) -> MarkGiven:
    with told_at(mark.place or "score"):
        score = mark.score.strip() and read_score(mark.score)
    return dataclasses.replace(mark, score=score, comment=mark.comment.replace("\r\n", "\n").strip())


def _is_news(mark: MarkGiven, answer: WrittenAnswer, earlier: MarkGiven | None) -> bool:
    if mark.score and exceeds(mark.score, answer.max_score):
        too_high = f"{mark.score} is more than the {answer.max_score:.4g} that can be earned."
        raise GraderError(f"{mark.place or 'score'}: {too_high}")
    return any(decisions_for(_standing(answer, earlier), mark.score, mark.comment))


def _may_set(mark: MarkGiven, answer: WrittenAnswer) -> bool:
    return mark.ref == answer.ref or (mark.over_own and bool(mark.by) and mark.by == answer.by)


def _standing(answer: WrittenAnswer, mark: MarkGiven | None) -> WrittenAnswer:
    return answer.marked(mark.score, mark.comment, mark.by) if mark else answer


def write_workbooks(
    folder: Path, markers: Sequence[str] = (), *, everything: bool = False, progress: Progress = no_progress
) -> MarkingWorkbooks:
    """Of the answers that are unmarked, or of `everything`. Markers get equal shares, part by part."""
    assignment = open_assignment(folder)
    if not assignment.has_written_parts:
        raise GraderError(f"{folder} has no written part, so there is nothing to mark by hand.")
    _check_names(markers)
    answers = written_answers(assignment, up_to_date(folder, progress))
    unmarked = [answer for answer in answers if not answer.score]
    wanted, names, paths = answers if everything else unmarked, markers or [""], {}
    for number, marker in enumerate(names):
        if share := wanted[number * len(wanted) // len(names) : (number + 1) * len(wanted) // len(names)]:
            content = marking_workbook(assignment, share, marker)
            paths[write_to_fill_in(folder, f"marking-{marker}".strip("-"), content)] = len(share)
    return MarkingWorkbooks(paths, len(answers) - len(unmarked), len(unmarked))


def _check_names(markers: Sequence[str]) -> None:
    for marker in markers:
        if not re.fullmatch(r"\w[\w .'-]{0,39}", marker):
            raise GraderError(f"`{marker}` cannot be part of a file's name. Name the marker with letters.")
    if len({marker.casefold() for marker in markers}) < len(markers):
        raise GraderError("Two markers have the same name. Give each their own.")


def write_to_fill_in(folder: Path, name: str, content: bytes) -> Path:
    """Never over another workbook, which someone may be halfway through."""
    names = (f"{name}-{number}.xlsx" if number > 1 else f"{name}.xlsx" for number in range(1, 10_000))
    paths = (folder / "private" / each for each in names)
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        write_whole(path, content)
    return path


def hand_back(
    folder: Path, paths: Sequence[Path], *, replace: bool = False, progress: Progress = no_progress
) -> tuple[MarksTaken, Graded]:
    """Take the marks in filled workbooks, and grade again."""
    assignment = open_assignment(folder)
    results = up_to_date(folder, progress)
    answers = {answer.id: answer for answer in written_answers(assignment, results)}
    marks = [mark for path in paths for mark in _marks_in(path, answers)]
    return set_marks(assignment, results, marks, replace=replace), grade_again(folder, progress)


def _marks_in(path: Path, answers: dict[str, WrittenAnswer]) -> Iterator[MarkGiven]:
    needed = PART, STUDENT, SCORE, COMMENT, MARKING_REF
    headings, rows = filled_in(path, needed, "a marker's workbook")
    for row in rows:
        cells = {name: row.cell(headings.index(name)) for name in (*needed, MARKER) if name in headings}
        place = f"{path.name}, row {row.number} ({cells[STUDENT]}, {cells[PART]})"
        answer = answers.get(cells[MARKING_REF].partition("-")[0])
        misplaced = answer and (cells[PART], loose_key(cells[STUDENT])) != (
            answer.label,
            loose_key(answer.owner),
        )
        if (cells[SCORE] or cells[COMMENT]) and (misplaced or not cells[MARKING_REF]):
            raise GraderError(
                f"{place}: its `{MARKING_REF}` is gone or is another row's, as when only some columns are"
                " sorted. Nothing was taken. Undo that, or copy the marks into a new workbook."
            )
        yield MarkGiven(cells[MARKING_REF], cells[SCORE], cells[COMMENT], cells.get(MARKER, ""), place)
