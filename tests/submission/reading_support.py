"""Small sheets for the tests of reading."""

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem
from grader.language import Language
from grader.submission.answers import Blank, Entry, Unreadable, WrittenText
from grader.submission.containers import read_file
from grader.submission.describe import describe
from grader.submission.reading import read_answers

OPTIONS = (
    "The slope is positive.",
    "A curve fits better. The residuals bend.",
    "No, since x was only observed",
    "β₁ < 0",
)
KINDS = {
    "number": "b0 b1 ssr df_err s f r t_b1 t_crit y_hat residual.3 residual.4",
    "p-value": "p_f p_b1",
    "interval": "ci_b1 pi_new",
    "line": "line",
}
PARTS = (
    *(SheetPart(f"1.{name}", kind, 1) for kind, names in KINDS.items() for name in names.split()),
    SheetPart("1.r2", "number", 1, scale="share"),
    SheetPart("1.cv", "number", 1, scale="percent"),
    SheetPart("1.decision", "decision", 1, options=("Reject H₀", "Do not reject H₀")),
    SheetPart("1.meaning", "choice", 1, options=OPTIONS),
    SheetPart("1.true", "multiple-choice", 1, options=OPTIONS),
)
PROBLEM = SheetProblem(1, None, {}, PARTS, x_names=("age",), y_names=("wing", "wing length"))
SHEET = Sheet("s001", (PROBLEM,))


def entries(*lines):
    cut = [line.partition("=") for line in lines]
    return [Entry(label.strip(), text.strip(), number) for number, (label, _, text) in enumerate(cut, 1)]


def answer(name, text, sheet=SHEET):
    return read_answers([Entry(f"1.{name}", text, 1)], sheet).by_part[f"1.{name}"]


def shown(reading):
    """How a reading is described, or None if it is unreadable."""
    return None if isinstance(reading, Unreadable) else describe(reading, Language())


def cases(*groups):
    """Rows of (part, typed, read as) from groups of (part, read as, one spelling a line)."""
    return [
        (name, line.strip(), expected)
        for name, expected, lines in groups
        for line in lines.strip().split("\n")
    ]


def read_saved(content, sheet, name="answers.txt"):
    """A file's parts that are not blank, as described or as prose, and its notes."""
    (file,) = read_file(name, content.encode() if isinstance(content, str) else content)
    answers = read_answers(file.entries, sheet)
    given = {part: each.reading for part, each in answers.by_part.items() if each.reading != Blank()}
    read = {part: each.text if isinstance(each, WrittenText) else shown(each) for part, each in given.items()}
    return read, [str(note) for note in answers.notes]
