"""LTI 1.3: coming in from Canvas or Moodle, their class lists, and grades sent back.

PyLTI1p3 makes and checks every token. This package gives it storage, and decides who may do what.
"""

from flask import Blueprint

from grader.web.lti import entrance, linking, sending

routes = Blueprint("lti", __name__)
for part in entrance, linking, sending:
    routes.register_blueprint(part.routes)
