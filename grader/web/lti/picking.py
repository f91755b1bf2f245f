"""Deep linking: an instructor picks an assignment, and the platform makes a link and a column for it."""

from dataclasses import dataclass
from typing import cast

from pylti1p3.deep_link import DeepLink, TDeepLinkData
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from grader.common.errors import GraderError
from grader.language import Message
from grader.web.errors import Refused
from grader.web.lti.calls import TAG
from grader.web.lti.claims import ASSIGNMENT, Launch
from grader.web.lti.platforms import Platform
from grader.web.lti.tool import own_url, tool
from grader.web.pages import page
from grader.web.people import Role
from grader.web.site import site


@dataclass(frozen=True)
class OfferedAssignment:
    name: str
    title: str
    points: float = 0
    token: str = ""  # the signed answer to the platform
    fault: str = ""
    is_hidden: bool = False  # from students, for now


class _InOwnWindow(DeepLinkResource):
    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {"window": {"targetName": "_blank"}}


def picker(platform: Platform, launched: Launch) -> str:
    """Each choice is signed beforehand, so that picking needs no session."""
    if launched.role != Role.INSTRUCTOR:
        raise Refused(Message("Only a teacher of the course can add an assignment."), 403)
    settings = cast(TDeepLinkData, launched.picking)
    answer = DeepLink(tool.keys.registration(platform), launched.deployment, settings)
    choices = [_choice(name, answer) for name in site.generated()]
    return page("lti/picker.html", choices=choices, address=settings["deep_link_return_url"], navigation="")


def _choice(name: str, answer: DeepLink) -> OfferedAssignment:
    try:
        assignment = site.assignment(name)
    except GraderError as error:
        return OfferedAssignment(name, name, fault=str(error))
    title, parts = assignment.spec.title, assignment.paper(min(assignment.enrolments)).sheet.parts
    points = round(sum(part.points for part in parts), 2)
    link = _InOwnWindow().set_title(title).set_url(own_url("launch")).set_custom_params({ASSIGNMENT: name})
    if points:
        link.set_lineitem(
            LineItem().set_label(title).set_score_maximum(points).set_tag(TAG).set_resource_id(name)
        )
    claims = {claim: value for claim, value in answer.get_message_jwt([link]).items() if value is not None}
    return OfferedAssignment(
        name, title, points, answer.encode_jwt(claims), is_hidden=not site.timetable(name).is_open
    )
