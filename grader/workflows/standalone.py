"""One variant outside any assignment, as practice and the sweep answer it."""

from grader.assignment.outline import sheet_problem
from grader.assignment.scoring import plain_worths
from grader.assignment.sheet import Sheet
from grader.bank.variant import Variant
from grader.language import Language
from grader.marking.outcome import Rules


def sheet_and_rules(variant: Variant, language: Language) -> tuple[Sheet, Rules]:
    """What reads its answers and what marks them. It is problem 1, with the exercise's own points."""
    rules = Rules(plain_worths(variant), language)
    problem = sheet_problem(rules.number, variant, rules.worths, language)
    return Sheet("", (problem,), language=language.code, notation=language.notation), rules
