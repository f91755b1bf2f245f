"""The variants that go into the question bank.

Moodle deals them at random, so one that its gaps would mark unfairly can be replaced.
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from grader.assignment.assignment import Assignment, Paper
from grader.bank.drawing import draw_variant
from grader.bank.variant import Part, Variant
from grader.bank.vetting import flaws
from grader.exports.moodle_quiz.cloze import Gap
from grader.exports.moodle_quiz.gaps import gaps_for
from grader.exports.moodle_quiz.question import ClozeQuestion, cloze_question
from grader.views.sheet.page import shown_sheet

MOST_REDRAWS = 40

Gaps = dict[str, tuple[Gap, ...]]  # by part name


@dataclass(frozen=True)
class Pooled:
    number: int  # of the problem
    title: str
    question: ClozeQuestion | None  # None if Moodle can ask no part of it
    points: float  # of the parts that it asks
    kinds: dict[str, str]  # by part id; `left-out` for one that Moodle cannot ask
    # Each is a part id, and a mistake that its gaps cannot tell from correct work.
    clashes: tuple[tuple[str, str], ...]
    redrawn: bool


def pooled(assignment: Assignment, student: str, *, with_shared: bool) -> list[Pooled]:
    """A question for each of the student's problems."""
    original = paper = assignment.paper(student)
    gaps: dict[int, Gaps] = {}
    for position, shared in enumerate(assignment.shared):
        if with_shared or not shared:
            paper, gaps[position] = _fair(assignment, paper, position)
    problems, found = shown_sheet(assignment, paper).problems, []
    for position, own in gaps.items():
        number, variant = position + 1, paper.variants[position]
        question = cloze_question(assignment, paper, problems[position], own) if any(own.values()) else None
        found.append(
            Pooled(
                number,
                problems[position].display.title,
                question,
                sum(worth.points for name, worth in paper.worths[position].items() if own[name]),
                {
                    f"{number}.{p.name}": p.kind if own[p.name] or p.kind == "written" else "left-out"
                    for p in variant.parts
                },
                tuple((f"{number}.{part.name}", code) for part, code in _clashes(variant, own)),
                variant is not original.variants[position],
            )
        )
    return found


def _fair(assignment: Assignment, paper: Paper, position: int) -> tuple[Paper, Gaps]:
    variant, gaps = paper.variants[position], _gaps(assignment, paper, position)
    if variant.problem.shared or not _is_curable(paper, position, gaps):
        return paper, gaps
    # Seeded by what it replaces, so that exporting again gives the same questions.
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(repr(variant.draw.data).encode()).digest()))
    entry = assignment.enrolments[paper.student.id]
    for _ in range(MOST_REDRAWS):
        drawn = draw_variant(variant.problem, rng).variant
        # The same intended conclusion, or redrawing could make one guess pay.
        if drawn.draw.case == variant.draw.case:
            variants = (*paper.variants[:position], drawn, *paper.variants[position + 1 :])
            other = assignment.paper_of(entry, variants)
            if not _is_curable(other, position, other_gaps := _gaps(assignment, other, position)):
                return other, other_gaps
    return paper, gaps


def _gaps(assignment: Assignment, paper: Paper, position: int) -> Gaps:
    variant, worths = paper.variants[position], paper.worths[position]
    return {
        p.name: gaps_for(variant, p, worths[p.name].tolerance, assignment.language) for p in variant.parts
    }


def _clashes(variant: Variant, gaps: Gaps) -> list[tuple[Part, str]]:
    return [
        (part, code)
        for part in variant.parts
        for code in dict.fromkeys(code for gap in gaps[part.name] for code in gap.clashes)
    ]


def _is_curable(paper: Paper, position: int, gaps: Gaps) -> bool:
    """Whether a clash is neither from the instructor's tolerance nor one that `generate` had to keep."""
    variant, worths = paper.variants[position], paper.worths[position]
    clashes = {(part.name, code) for part, code in _clashes(variant, gaps) if not worths[part.name].tolerance}
    return bool(clashes and clashes - {(flaw.part, flaw.mistake) for flaw in flaws(variant)})
