"""A student's pages. No address names a student: each gets their own things."""

from grader.web.student import attachments, feedback, handing_in, home, sheet  # Each adds its routes.
from grader.web.student.work import routes

__all__ = ["attachments", "feedback", "handing_in", "home", "routes", "sheet"]
