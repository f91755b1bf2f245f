"""All that the server keeps for LTI, where this program is the "tool" and Canvas or Moodle the "platform"."""

from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from grader.web.lti.classes import Classes
from grader.web.lti.courier import Courier
from grader.web.lti.handshake import Handshakes
from grader.web.lti.keys import SigningKeys
from grader.web.lti.platforms import PlatformCourse, Platforms
from grader.web.pages import base_url
from grader.web.site import Site


class Tool:
    def __init__(self, site: Site) -> None:
        self.platforms, self.keys, self.classes = (
            Platforms(site.database),
            SigningKeys(site.database),
            Classes(site),
        )
        self.handshakes = Handshakes(site.database, self.platforms, self.keys)
        self.courier = Courier(site, self.platforms, self.keys, self.classes)

    def unlink(self, course: PlatformCourse) -> None:
        """Its teachers are signed out. Its students keep their work."""
        self.platforms.unlink(course)
        self.classes.take_list(self.platforms.all()[course.platform], course, [])


def own_url(page: str) -> str:
    """Of `login`, `launch` or `jwks`, as a platform must know it."""
    return f"{base_url()}/lti/{page}"


tool = cast(Tool, LocalProxy(lambda: current_app.extensions["lti"]))
