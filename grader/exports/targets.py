"""The export targets. Each names the function that takes an `ExportRequest` and returns `Exported`."""

# Named as text, so that `--help` can list them without importing them.
TARGETS: dict[str, str] = {
    "canvas": "grader.exports.canvas:export",
    "moodle": "grader.exports.moodle:export",
    "moodle-quiz": "grader.exports.moodle_quiz.xml_file:export",
    "gradescope": "grader.exports.gradescope.package:export",
    "junit": "grader.exports.junit:export",
    "handouts": "grader.exports.handouts:export",
    "keys": "grader.exports.keys:export",
}

# Those that take `--into` and `--column`.
GRADEBOOKS = ("canvas", "moodle")
