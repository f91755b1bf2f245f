"""One student's sheet in words, which the page and the PDF both set. It holds no key."""

from dataclasses import dataclass
from functools import lru_cache

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.part_labels import part_labels
from grader.assignment.sheet import SheetPart, SheetProblem
from grader.bank.display import Display, display
from grader.bank.variant import Variant
from grader.bank.wording import Question
from grader.common import limits
from grader.common.text import inert
from grader.formulas.book import Book
from grader.formulas.spellings import listed_spelling
from grader.language import Language
from grader.models.exhibits import DataTable
from grader.views.sheet.critical_values import Excerpt, excerpts, has_excerpts

_NUMERIC = ("number", "p-value", "interval", "line")


@dataclass(frozen=True)
class Field:
    part: SheetPart
    label: str  # 1a
    question: Question
    points: str
    hint: str  # on how to answer
    shape: str  # of the answer, to show in the empty field
    symbols: tuple[str, ...]


@dataclass(frozen=True)
class ShownProblem:
    number: int
    heading: str
    points: str
    display: Display
    book: Book
    fields: tuple[Field, ...]
    precision: str  # empty where nothing is calculated
    by_hand: bool
    data_file: str | None
    data: DataTable | None

    @property
    def labels(self) -> dict[str, str]:
        """By part name."""
        return {field.question.part.name: field.label for field in self.fields}


@dataclass(frozen=True)
class ShownSheet:
    title: str
    student: str
    name: str
    code: str
    points: str
    precision: str  # the commonest rule; a problem with another states its own
    problems: tuple[ShownProblem, ...]
    excerpts: tuple[Excerpt, ...]
    group: str = ""  # a sentence on who shares the hand-in


def shown_sheet(assignment: Assignment, paper: Paper) -> ShownSheet:
    language, sheet = assignment.language, paper.sheet
    problems = tuple(_problem(*pair, language) for pair in zip(sheet.problems, paper.variants, strict=True))
    rules = [problem.precision for problem in problems if problem.precision]
    return ShownSheet(
        title=inert(" ".join(_title(assignment, paper).split())),
        student=sheet.student,
        name=inert(" ".join(paper.student.name.split())),
        code=sheet.code,
        points=_points(sum(part.points for part in sheet.parts), language),
        precision=max(rules, key=rules.count, default=""),
        problems=problems,
        excerpts=excerpts(paper.variants, language),
        group=inert(" ".join(_group(assignment, paper).split())),
    )


def _title(assignment: Assignment, paper: Paper) -> str:
    if not assignment.versions:
        return paper.sheet.title
    version = assignment.shared_sheets[paper.sheet.code].name
    return assignment.language.say("{title}, version {version}", title=paper.sheet.title, version=version)


def _group(assignment: Assignment, paper: Paper) -> str:
    members = assignment.members(paper.student.id) if assignment.spec.groups else []
    if len(members) < 2:
        return ""
    return assignment.language.say(
        "Group {group}: {members}. One of you hands in for all.",
        group=assignment.group_name(paper.student.id),
        members=", ".join(member.name or member.id for member in members),
    )


def _problem(outline: SheetProblem, variant: Variant, language: Language) -> ShownProblem:
    shown = display(variant, language)
    looked_up = has_excerpts(variant)
    tables = (exhibit for exhibit in shown.exhibits if isinstance(exhibit, DataTable))
    labels = part_labels(part.id for part in outline.parts)
    return ShownProblem(
        number=outline.number,
        heading=language.say("Problem {number}", number=outline.number),
        points=_points(sum(part.points for part in outline.parts), language),
        display=shown,
        book=variant.book,
        fields=tuple(
            _field(part, outline, labels[part.id], question, looked_up, language)
            for part, question in zip(outline.parts, shown.questions, strict=True)
        ),
        precision=_precision(variant, language),
        by_hand=variant.problem.exercise.method == "hand",
        data_file=outline.data,
        data=next(tables, None) if outline.data else None,
    )


def _precision(variant: Variant, language: Language) -> str:
    if not any(part.kind in _NUMERIC and not part.spec.within for part in variant.parts):
        return ""
    if variant.problem.exercise.method == "hand":
        return language.say(
            "Work and answer with at least {figures} significant figures. Do not round raw sums such as Σx², "
            "or a coefficient that multiplies such a sum. Write no thousands separators.",
            figures=variant.problem.figures,
        )
    return language.say(
        "Use software, and round nothing along the way. Answer with at least {figures} significant figures, "
        "and write no thousands separators.",
        figures=variant.problem.figures,
    )


def _field(
    part: SheetPart,
    problem: SheetProblem,
    label: str,
    question: Question,
    looked_up: bool,
    language: Language,
) -> Field:
    symbols = tuple(listed_spelling(name, language.notation, problem.spellings) for name in part.symbols)
    shapes = {"interval": f"[ … {language.separator} … ]", "line": "y = … + … x"}
    points = _points(part.points, language)
    return Field(
        part, label, question, points, _hint(part, looked_up, language), shapes.get(part.kind, ""), symbols
    )


def _hint(part: SheetPart, looked_up: bool, language: Language) -> str:
    match part.kind:
        case "interval":
            return language.say("Write both ends: [lower{separator} upper]", separator=language.separator)
        case "line":
            return language.say("Write the equation with your numbers.")
        case "p-value" if looked_up:
            return language.say("Give the value, or the closest bounds that a table allows: … < p < …")
        case "multiple-choice":
            return language.say("Tick all that apply.")
        case "written":
            return language.say(
                "Answer in your own words, in at most {limit} characters.", limit=limits.WRITTEN_LENGTH
            )
        case "formula":
            return language.say("Write a formula in these symbols:")
    return language.say("Answer in per cent.") if part.scale == "percent" else ""


@lru_cache(maxsize=256)
def _points(points: float, language: Language) -> str:
    rounded = round(points, 2)
    if rounded == 1:
        return language.say("1 point")
    return language.say("{points} points", points=language.number(rounded))
