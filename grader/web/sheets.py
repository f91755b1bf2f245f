"""What a graded sheet and a practice sheet share: the page's context, and the data files."""

from io import BytesIO
from typing import Any, TypeVar

from flask import Response, abort, request, send_file
from pydantic import BaseModel, ValidationError

from grader.assignment.assignment import Assignment, Paper
from grader.views.sheet.data_files import data_csv, table_text
from grader.views.sheet.handouts import sheet_context
from grader.views.sheet.page import shown_sheet

Body = TypeVar("Body", bound=BaseModel)


def served_context(assignment: Assignment, paper: Paper) -> dict[str, Any]:
    """For a template that extends `web/sheet.html`."""
    sheet = shown_sheet(assignment, paper)
    pastes = {each.number: table_text(each.data, "\t") for each in sheet.problems if each.data}
    return sheet_context(sheet, assignment.language) | {"pastes": pastes}


def data_response(assignment: Assignment, paper: Paper, number: int) -> Response:
    for problem in shown_sheet(assignment, paper).problems:
        if problem.number == number and problem.data:
            content = BytesIO(data_csv(problem.data, assignment.language).encode())
            return send_file(content, "text/csv", as_attachment=True, download_name=problem.data_file)
    abort(404)


def sent(shape: type[Body]) -> Body:
    """The JSON that a page's script has sent."""
    try:
        return shape.model_validate_json(request.get_data())
    except ValidationError:
        abort(400)
