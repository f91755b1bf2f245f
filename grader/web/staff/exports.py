"""The exports as the staff's pages offer them."""

from dataclasses import dataclass

from grader.exports.targets import OPTIONS


@dataclass(frozen=True)
class Offer:
    target: str
    title: str
    about: str
    into: str = ""  # what the platform's own file is called
    needs_into: bool = False
    file: str = ""  # a name that decides the format

    @property
    def takes_column(self) -> bool:
        return self.target in OPTIONS["--column"]

    @property
    def takes_replace(self) -> bool:
        return self.target in OPTIONS["--replace"]


_CANVAS_BOOK = "The gradebook that Canvas exports"
_SCALED = "A file to import in the gradebook. Give the gradebook too, and it is scaled to its column."
_MAIL = "with a table for a mail merge. Its paths are those on the server."

OFFERS = {
    "canvas": Offer("canvas", "Canvas: grades and feedback", _SCALED, _CANVAS_BOOK),
    "moodle": Offer(
        "moodle",
        "Moodle: grades and feedback",
        "With the grading worksheet, every student's feedback is packed too.",
        "The grading worksheet or the gradebook",
    ),
    "feedback": Offer("feedback", "Feedback by e-mail", f"A page for each graded student, {_MAIL}"),
    "moodle-sheets": Offer(
        "moodle-sheets",
        "Moodle: sheets",
        "One upload gives each student their own sheet.",
        "The grading worksheet",
        needs_into=True,
    ),
    "handouts": Offer("handouts", "Sheets by e-mail", f"A zip for each student, {_MAIL}"),
    "keys": Offer("keys", "Answer keys as pages", "A worked solution for each sheet."),
    "keys-pdf": Offer("keys", "Answer keys as one PDF", "For marking with a pen.", file="keys.pdf"),
    "moodle-quiz": Offer("moodle-quiz", "Moodle quiz", "The problems as questions that Moodle marks."),
    "gradescope": Offer("gradescope", "Gradescope autograder", "Gradescope then marks each upload."),
    "junit": Offer("junit", "JUnit report", "The results as tests, for a CI system."),
}
TERM_OFFERS = {
    "canvas": Offer("canvas", "Canvas: the term's totals", _SCALED, _CANVAS_BOOK),
    "moodle": Offer("moodle", "Moodle: the term's totals", _SCALED, "The gradebook"),
}
