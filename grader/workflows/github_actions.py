"""What `grade` and `check` add when they run on GitHub Actions.

Each writes the job summary and returns the annotations to print. Elsewhere they do nothing.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.exports import github
from grader.exports.github import Annotation, literal, table
from grader.language import Language
from grader.submission.answers import Unreadable
from grader.submission.describe import describe
from grader.workflows.check import Check
from grader.workflows.check_report import conclusion

# `check` must start without the libraries that marking needs.
if TYPE_CHECKING:
    from grader.grading.results import Results, StudentResult

ATTENTION_LISTED = 200
MISTAKES_LISTED = 10


def announce_grades(
    folder: Path, results: "Results", under: Sequence["StudentResult"], searched: Sequence[Path]
) -> list[str]:
    """`under` are those below `--fail-under`, and `searched` the paths that were graded."""
    if not github.is_running():
        return []
    github.add_summary(_class_summary(folder, results), "The rest is in results/grades.csv.")
    root = searched[0] if len(searched) == 1 else Path()
    annotations = [
        Annotation(
            "warning", item.student or "Needs attention", f"{item.file}: {item.reason}", root / item.file
        )
        for item in results.attention
    ]
    if under:
        ids = ", ".join(student.id for student in under)
        annotations.append(Annotation("error", f"{len(under)} under the threshold", ids))
    return github.commands(annotations)


def announce_checks(checks: Sequence[Check], file: Path) -> list[str]:
    if not github.is_running():
        return []
    annotations = []
    for check in checks:
        language = check.language
        github.add_summary(_check_summary(check, language), language.say("The rest is in the log."))
        annotations += [
            Annotation(
                "error", check.name_of(part), language.render(cause), file, check.answers.by_part[part].line
            )
            for part, cause in check.causes.items()
        ]
        annotations += [Annotation("error", file.name, language.render(n), file) for n in check.other_notes]
    return github.commands(annotations)


def _check_summary(check: Check, language: Language) -> Iterator[str]:
    yield from (literal(conclusion(check)), "")
    yield from (f"- ! {literal(language.render(note))}" for note in check.answers.notes)
    if check.answers.by_part:
        rows = (
            (
                "!" * isinstance(answer.reading, Unreadable),
                check.name_of(part),
                answer.typed,
                describe(answer.reading, language),
            )
            for part, answer in check.answers.by_part.items()
        )
        yield from table(("", language.say("Part"), language.say("You wrote"), language.say("Read as")), rows)


def _class_summary(folder: Path, results: "Results") -> Iterator[str]:
    """The most urgent first, since the end may not fit."""
    from grader.views.report.class_table import class_summary

    yield from (f"## {literal(results.title)}", "", class_summary(results))
    if results.attention:
        yield from ("", f"### Needs your attention ({len(results.attention)})")
        listed = results.attention[:ATTENTION_LISTED]
        yield from table(("Student", "File", "Why"), ((a.student or "", a.file, a.reason) for a in listed))
        if len(results.attention) > ATTENTION_LISTED:
            yield f"These are the first {ATTENTION_LISTED}. All are in results/results.json."
    if any(part.mistake for student in results.students for part in student.parts):
        yield from ("", "### Commonest mistakes")
        yield from table(("Parts", "Mistake", "Students"), _mistake_rows(folder, results))
    yield from ("", "### Scores")
    yield from table(("Student", "Score", "Notes"), map(_student_row, results.students))


def _mistake_rows(folder: Path, results: "Results") -> Iterator[tuple[str, str, str]]:
    from grader.assignment.assignment import open_assignment
    from grader.views.report.topics import commonest_mistakes, topics
    from grader.views.report.wording import class_labels

    every = topics(open_assignment(folder), results, class_labels(results.students))
    names = {topic.label: f"{topic.label} {topic.plain_name}" for topic in every}
    for mistake in commonest_mistakes(every)[:MISTAKES_LISTED]:
        yield "; ".join(names[label] for label in mistake.labels), mistake.words, str(len(mistake.students))


def _student_row(student: "StudentResult") -> tuple[str, str, str]:
    from grader.views.report.class_table import score_text

    notes = [f"answers solve the data of {student.copied_from}"] if student.copied_from else []
    notes += ["late"] * student.late + ["total overridden"] * (student.override is not None)
    return student.id, score_text(student), ", ".join(notes)
