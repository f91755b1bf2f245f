"""Each graded student's feedback page, and a mail-merge table that says where each is."""

from grader.common.storage import write_whole
from grader.exports import returning
from grader.exports.mail_merge import Letter, write_mail_merge
from grader.exports.request import Exported, ExportRequest
from grader.exports.scores import note


def export(request: ExportRequest) -> Exported:
    column, out = returning.score_column(request), request.place("feedback").resolve()
    pages, language = returning.feedback_pages(request, list(column.scores)), request.assignment.language
    letters = []
    for student in column.students:
        path = out / f"feedback-{student.id}.html"
        if score := column.scores.get(student.id):
            write_whole(path, pages[student.id])
            shown = {"score": score.points, "max_score": score.maximum}
            letters.append(Letter(student, path, {k: language.number(round(v, 2)) for k, v in shown.items()}))
        else:
            path.unlink(missing_ok=True)  # an earlier export's, with a mark that no longer stands
    notes = [f"There are {len(letters)} feedback pages. Send each student only their own."]
    return write_mail_merge(
        out, letters, [*notes, *returning.left_out(request), *note("Excused", column.excused)]
    )
