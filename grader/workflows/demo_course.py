"""A made-up course, some weeks into its term: homework, pairs, a written part and a quiz on paper."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignment.assignment import Assignment, Paper, open_assignment
from grader.assignment.course import open_course
from grader.assignment.spec import FILE
from grader.assignment.template import answer_line
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.storage import write_whole
from grader.grading.record.entries import Decision
from grader.grading.release import open_sheets, release
from grader.grading.scores import EXCUSED
from grader.views.sheet.handouts import handout_files
from grader.views.workbooks.entry import PaperEntry
from grader.workflows.decide import decide
from grader.workflows.demo import PLUS, R_FOR_R2, SEED, is_free, set_up_once
from grader.workflows.grade import grade
from grader.workflows.made_up import Calculation, Character, made_up_answers
from grader.workflows.quiz import enter_papers, paper_of
from grader.workflows.term import TermReport, write_term
from grader.workflows.whole_course import generate_course
from grader.workflows.written import MarkGiven, set_marks, written_answers

# For a first look: `STUDENT` has feedback on the first assignments, and has not begun on `STILL_OPEN`.
STUDENT, STILL_OPEN = "s003", "hw3"

COURSE = """\
# Made by `grader demo --course`. The class is made up. Start your own with: grader init DIR --course
title = "Demo course (a made-up class)"
drop_lowest = 1

[[assignment]]
folder = "hw1"

[[assignment]]
folder = "hw2"
weight = 2

[[assignment]]
folder = "quiz"
droppable = false

[[assignment]]
folder = "hw3"
closed = false
"""

ASSIGNMENTS = {
    "hw1": """\
title = "Homework 1: fitting a line"

[[problem]]
exercise = "fit-line"
""",
    "hw2": """\
title = "Homework 2: a full analysis, in pairs"
groups = true

[[problem]]
exercise = "full-analysis"

[problem.part.why]
written = true
points = 3
text = "Why is the prediction interval wider than the confidence interval for the mean?"
rubric = [
    "1 point: both intervals carry the uncertainty of the fitted line.",
    "2 points: one new observation also scatters around the line, here with $s$ = {s}.",
]
""",
    "quiz": """\
title = "Quiz"
versions = 2

[[problem]]
exercise = "fit-line"
ask = ["b1", "b0", "r2"]
""",
    STILL_OPEN: """\
title = "Homework 3: testing the slope"
feedback = "hints"
attempts = 3

[[problem]]
exercise = "slope-test"
part.why = { written = true, points = 2, text = "Say in your own words what the p-value means here." }
""",
}

_DIVISOR: dict[str, Calculation] = {"1.mse": lambda k: k["sse"] / (k["n"] - 1)}

CLASS = {
    "s001": Character("Ada Sample"),
    "s002": Character("Ben Sample", figures=4),
    "s003": Character("Cleo Sample", errors=R_FOR_R2 | _DIVISOR),
    "s004": Character("Dan Sample", errors=PLUS),
    "s005": Character("Eva Sample", errors=PLUS | R_FOR_R2),
    "s006": Character("Finn Sample", errors={"1.sxx": lambda k: k["sxx"] * 1.17}),
    "s007": Character("Gia Sample", errors=_DIVISOR),
    "s008": Character("Hugo Sample", figures=4),
}
_PAIRS = dict(zip(CLASS, "AABBCCDD", strict=True))
_MISSING, _ILL = "s006", "s008"

# By the member who hands in: the pair's answer, and its score and comment if it has been marked.
_WHY = {
    "s001": (
        "Both intervals allow for the error in the fitted line.\n"
        "A single new observation also varies around the line, and that adds MSE to the variance.",
        "3",
        "Exactly.",
    ),
    "s003": ("A single value is harder to predict than a mean.", "1", "True, but why is it harder?"),
    "s005": ("The prediction interval uses a larger t value.", "", ""),
    "s007": ("It has to cover the scatter of the points too, and not only where the line lies.", "", ""),
}


def demo_course(folder: Path, progress: Progress = no_progress) -> TermReport:
    """A second run only brings the term table up to date, so whatever has been tried is kept."""
    if not is_free(folder, other_kind=FILE):
        raise GraderError(
            f"{folder} exists and is not a demo course, so it is left as it is. Name a new one."
        )
    set_up_once(folder, "grader demo --course", lambda: _set_up(folder, progress))
    return write_term(folder, progress)


def _set_up(folder: Path, progress: Progress) -> None:
    write_whole(folder / COURSE_FILE, COURSE)
    for name, text in ASSIGNMENTS.items():
        write_whole(folder / name / FILE, text)
    rows = (f"{student},{each.description},{_PAIRS[student]}\n" for student, each in CLASS.items())
    write_whole(folder / "roster.csv", "".join(["id,name,group\n", *rows]))
    for outcome in generate_course(open_course(folder), seed=SEED, progress=progress):
        if outcome.fault:
            raise GraderError(outcome.fault)
    _hand_in(open_assignment(folder / "hw1"), {student: "" for student in CLASS if student != _MISSING})
    _pairs(open_assignment(folder / "hw2"), progress)
    _quiz(open_assignment(folder / "quiz"), progress)
    for name in ASSIGNMENTS.keys() - {"quiz"}:
        open_sheets(folder / name, "The instructor")
    for name in ASSIGNMENTS.keys() - {STILL_OPEN}:
        release(folder / name, "The instructor")


def _pairs(assignment: Assignment, progress: Progress) -> None:
    _hand_in(assignment, {student: text for student, (text, *_) in _WHY.items()})
    results = grade(assignment.folder, progress=progress).results
    answers = written_answers(assignment, results)
    set_marks(
        assignment, results, [MarkGiven(a.ref, *_WHY[a.results[0].id][1:], "A marker") for a in answers]
    )


def _quiz(assignment: Assignment, progress: Progress) -> None:
    versions = dict(zip(CLASS, "ABBABAAB", strict=True))
    entries = [
        PaperEntry(student, _answers(assignment, paper_of(assignment, student, version)), version)
        for student, version in versions.items()
        if student != _ILL
    ]
    enter_papers(assignment, entries, "A marker")
    excuse = Decision("score", _ILL, value=EXCUSED)
    decide(assignment.folder, [excuse], note="Ill on the day.", by="The instructor", progress=progress)


def _hand_in(assignment: Assignment, written: Mapping[str, str]) -> None:
    for student, text in written.items():
        paper = assignment.paper(student)
        answers = _answers(assignment, paper)
        lines = ["# A made-up student's answers.", f"student = {student}", f"sheet = {paper.sheet.code}"]
        lines += (answer_line(part, answers.get(part.id, text)) for part in paper.sheet.parts)
        write_whole(assignment.folder / "submissions" / f"{student}.txt", "\n".join(lines) + "\n")


def _answers(assignment: Assignment, paper: Paper) -> dict[str, str]:
    """To the parts that ask for numbers, worked from the handout."""
    (problem,) = paper.sheet.problems
    numbers = replace(problem, parts=tuple(part for part in problem.parts if part.kind != "written"))
    with TemporaryDirectory() as handout:
        write_whole(Path(handout, str(problem.data)), handout_files(assignment, paper)[str(problem.data)])
        return made_up_answers(CLASS[paper.student.id], numbers, Path(handout))
