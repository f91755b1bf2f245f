"""One variant as a cloze question: its text, its files and its worked solution."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import Markup

from grader.assignment.assignment import Assignment, Paper
from grader.bank.variant import Part
from grader.exports.moodle_quiz.cloze import Gap, gap_text, whole_weights, without_gaps
from grader.language import Language
from grader.models.exhibits import Plot
from grader.views.exhibits import exhibit_html
from grader.views.pages import environment
from grader.views.plots.figure import plot_svg
from grader.views.sheet.data_files import data_csv
from grader.views.sheet.page import ShownProblem
from grader.views.worked.parts import worked_parts

_GAP = Markup("<!--gap-->")
_MINUS = re.compile(r"−(?=\d)|(<mo lspace[^>]*>)−(?=</mo>)")  # a sign, and not a subtraction

# Our style sheets do not come along. Moodle's themes have Bootstrap 4 or 5.
_CLASSES = {
    "scroll": "table-responsive",
    "numbers": "table table-sm w-auto text-right text-end",
    "blank": "border rounded px-2 font-weight-bold fw-bold",
    "steps": "list-unstyled",
    "equation": "d-flex flex-wrap align-items-baseline",
}
_MATHS_FONTS = "Cambria Math,STIX Two Math,Latin Modern Math,DejaVu Math TeX Gyre,math"
_STYLES = {
    "<caption>": '<caption style="caption-side:top;white-space:nowrap">',
    "<pre ": '<pre style="white-space:pre;overflow-x:auto" ',
    # In a font that is not made for maths, the bar of x̄ can vanish into the letter.
    "<math>": f'<math style="math-style:normal;font-family:{_MATHS_FONTS}">',
    '<mo stretchy="true">': '<mo stretchy="true" style="padding-bottom:.14em">',
}


@dataclass(frozen=True)
class ClozeQuestion:
    text: str
    files: Mapping[str, str]  # that the text links to
    solution: str


def cloze_question(
    assignment: Assignment, paper: Paper, shown: ShownProblem, gaps: Mapping[str, tuple[Gap, ...]]
) -> ClozeQuestion:
    """`gaps` are by part name."""
    language, level = assignment.language, assignment.spec.feedback
    variant, worths = paper.variants[shown.number - 1], paper.worths[shown.number - 1]
    macros = vars(environment(language).get_template("moodle_question.html").module)
    files = {shown.data_file: data_csv(shown.data, language)} if shown.data_file and shown.data else {}
    exhibits = []
    for position, exhibit in enumerate(shown.display.exhibits, 1):
        if isinstance(exhibit, Plot):
            files[f"plot-{position}.svg"] = str(plot_svg(exhibit, language))
            exhibits.append(macros["plot"](exhibit, f"plot-{position}.svg"))
        else:
            exhibits.append(exhibit_html(exhibit, language, shown.book, shown.labels))
    asked = [
        (field.question, _guidance(part, field.hint, language), gaps[part.name])
        for part, field in zip(variant.parts, shown.fields, strict=True)
        if gaps[part.name]
    ]
    shares = [(gap, worths[name].points / len(own)) for name, own in gaps.items() for gap in own]
    weights = whole_weights([points for _, points in shares])
    written = (
        gap_text(gap, weight, with_feedback=level != "scores")
        for (gap, _), weight in zip(shares, weights, strict=True)
    )
    has_numbers = any(gap.type == "NUMERICAL" for gap, _ in shares)
    page = without_gaps(_restyled(macros["question"](shown, exhibits, asked, has_numbers, _GAP)))
    worked = worked_parts(variant, language, worths) if level == "full" else ()
    solution = macros["solution"](
        [each for each in worked if gaps[each.part.name]], shown.book, shown.labels, language.decimal_mark
    )
    return ClozeQuestion(re.sub(str(_GAP), lambda _: next(written), page), files, _restyled(solution).strip())


def _guidance(part: Part, on_the_sheet: str, language: Language) -> str:
    match part.kind:
        case "p-value":
            return language.say("Give a number, not a bound. You may write 0 if it is under 0.0001.")
        case "formula":
            return language.say("Here you choose the formula.")
        case "interval" | "line":
            return ""
    return on_the_sheet


def _restyled(html: str) -> str:
    def classes(found: re.Match[str]) -> str:
        return f'class="{" ".join(_CLASSES.get(name, name) for name in found[1].split())}"'

    text = re.sub(r'class="([^"]*)"', classes, str(html))
    # Moodle reads no number that begins with a true minus sign, and students paste numbers.
    text = _MINUS.sub(r"\1-", text)
    for tag, styled in _STYLES.items():
        text = text.replace(tag, styled)
    return text
