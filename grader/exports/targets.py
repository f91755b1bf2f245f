"""The export targets. Each names the function that takes an `ExportRequest` and returns `Exported`."""

# Named as text, so that `--help` can list them without importing them.
TARGETS: dict[str, str] = {
    "canvas": "grader.exports.canvas:export",
    "moodle": "grader.exports.moodle.uploads:export_grades",
    "moodle-sheets": "grader.exports.moodle.uploads:export_sheets",
    "moodle-quiz": "grader.exports.moodle_quiz.xml_file:export",
    "gradescope": "grader.exports.gradescope.package:export",
    "junit": "grader.exports.junit:export",
    "handouts": "grader.exports.handouts:export",
    "feedback": "grader.exports.feedback:export",
    "keys": "grader.exports.keys:export",
}

# The options that only some targets take, with those targets.
OPTIONS = {
    "--into": ("canvas", "moodle", "moodle-sheets"),
    "--column": ("canvas", "moodle"),
    "--replace": ("canvas", "moodle"),
}
