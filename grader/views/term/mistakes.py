"""The mistakes that persist from one assignment to the next."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grader.formulas.typeset import plain
from grader.grading.results import StudentResult
from grader.grading.term import TermColumn, TermTable
from grader.marking.verdicts import PartResult
from grader.tables.records import Student
from grader.views.part_names import part_name
from grader.views.report.wording import asked, english, mistake_words


@dataclass(frozen=True)
class PersistentMistake:
    about: str  # the quantity that it was first made in, if it is a mistake of one quantity
    words: str
    counts: tuple[int, ...]  # of the students who made it, for each column
    repeaters: tuple[Student, ...]  # those who made it in more than one assignment


class _Made(NamedTuple):
    row: int
    column: int
    result: StudentResult
    part: PartResult


def persistent_mistakes(table: TermTable) -> list[PersistentMistake]:
    """Those seen in two assignments or more. What the same students repeat comes first."""
    by_code: dict[str, list[_Made]] = defaultdict(list)
    for code, made in _named_mistakes(table):
        by_code[code].append(made)
    found = [
        _summed(table, code, made) for code, made in by_code.items() if len({m.column for m in made}) > 1
    ]
    return sorted(found, key=lambda mistake: (-len(mistake.repeaters), -sum(mistake.counts), mistake.words))


def _named_mistakes(table: TermTable) -> Iterator[tuple[str, _Made]]:
    """Without slips, which have nothing in common, and without what the instructor has forgiven."""
    for row, line in enumerate(table.rows):
        for column, cell in enumerate(line.cells):
            result = cell.result
            for part in result.parts if result and not result.copied_from else ():
                code = part.cause.code if part.cause and part.cause.kind == "digits" else part.mistake
                if result and code and part.score < part.max_score:
                    yield code, _Made(row, column, result, part)


def _summed(table: TermTable, code: str, made: list[_Made]) -> PersistentMistake:
    columns_of: dict[int, set[int]] = defaultdict(set)
    for each in made:
        columns_of[each.row].add(each.column)
    counts = (sum(column in own for own in columns_of.values()) for column in range(len(table.columns)))
    repeaters = (table.rows[row].student for row, own in columns_of.items() if len(own) > 1)
    about, words = _described(table.columns[made[0].column], code, made[0])
    return PersistentMistake(about, words, tuple(counts), tuple(repeaters))


def _described(column: TermColumn, code: str, made: _Made) -> tuple[str, str]:
    assert column.assignment
    language, cause = english(column.assignment), made.part.cause
    variant, part = asked(column.assignment, made.result, made.part.id)
    is_its_own = part.quantity and (cause is None or cause.kind == "mistake")
    about = plain(part_name(variant, part, language), language, variant.book) if is_its_own else ""
    return about, mistake_words(variant, part, code, language) or made.part.message
