"""Asking a platform for its keys, its class list and its columns, and giving it scores."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, cast

import requests
from pydantic import ValidationError
from pylti1p3.assignments_grades import AssignmentsGradesService, TAssignmentsGradersData
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.registration import Registration, TKeySet
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.utils import parse_header_links
from werkzeug.http import parse_date

from grader.common.errors import GraderError
from grader.grading.final_grades import FinalGrade
from grader.web.lti.claims import ClassPage, Listed
from grader.web.lti.platforms import GradebookColumn, Platform, PlatformCourse

TIMEOUT_SECONDS = 20.0
MOST_PAGES = 2000
LONGEST_REASON = 300
TAG = "grader"  # on the columns that are ours

# Or Canvas would count each score as a new attempt, handed in when it was sent, and so late.
_ONLY_A_SCORE = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}


class Unavailable(GraderError):
    """The platform takes nothing now. `wait` is the seconds that it has asked for, if any."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class Declined(GraderError):
    """The platform has understood this one request, and said no."""


class _Session(requests.Session):
    def request(self, *args: Any, **keywords: Any) -> requests.Response:
        keywords.setdefault("timeout", TIMEOUT_SECONDS)
        return super().request(*args, **keywords)


def public_keys(platform: Platform) -> TKeySet:
    with _Session() as session:
        reply = session.get(platform.keys_url)
        reply.raise_for_status()
        return {"keys": reply.json()["keys"]}


class _Connector(ServiceConnector):
    """The library's own shares its tokens between the clients of one issuer, such as all of Canvas."""

    def __init__(self, registration: Registration) -> None:
        super().__init__(registration, _Session())
        self.tokens: dict[str, tuple[str, float]] = {}
        self._pages = 0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self.tokens.get(scope_key, (None, 0))
        return token if time.time() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self.tokens[scope_key] = access_token, time.time() + 0.9 * float(expires_in)

    def make_service_request(self, *args: Any, **keywords: Any) -> TServiceConnectorResponse:
        """The library overlooks a next page that is given as `rel=next`, with no quotes."""
        reply = super().make_service_request(*args, **keywords, case_insensitive_headers=True)
        links = parse_header_links(reply["headers"].get("link", ""))
        reply["next_page_url"] = next((link["url"] for link in links if link.get("rel") == "next"), None)
        self._pages = self._pages + 1 if reply["next_page_url"] else 0
        if self._pages > MOST_PAGES:
            self._pages = 0
            raise LtiException("Its pages have no end.")
        return reply


class Calls:
    """To one platform. Each raises `Unavailable` or `Declined` if it fails."""

    def __init__(self, platform: Platform, registration: Registration) -> None:
        self.platform, self._connector = platform, _Connector(registration)

    def class_list(self, course: PlatformCourse) -> list[Listed]:
        """All of it, or an error: whoever is not on it is taken to have left."""
        service = NamesRolesProvisioningService(self._connector, {})
        people: list[Listed] = []
        url: str | None = course.members_url
        with self._explained():
            while url:
                page = service.get_nrps_data(url)
                people += ClassPage.model_validate(page["body"]).members
                url = page["next_page_url"]
        return people

    def own_columns(self, course: PlatformCourse) -> list[GradebookColumn]:
        """Those that were made when an instructor picked an assignment."""
        gradebook = self._gradebook(course)
        with self._explained():
            found = gradebook.get_lineitems() if course.columns_url and gradebook.can_read_lineitem() else ()
            ours = (each for each in found if each.get("tag") == TAG and each.get("resourceId"))
            return [GradebookColumn(each["id"], course.id, each["resourceId"]) for each in ours]

    def column_points(self, course: PlatformCourse, column: GradebookColumn) -> float | None:
        """None where we may not read them. The platform then scales each score itself."""
        gradebook = self._gradebook(course)
        with suppress(Declined), self._explained():
            return float(gradebook.get_lineitem(column.url).get_score_maximum() or 0) or None
        return None

    def put_score(
        self, course: PlatformCourse, column: GradebookColumn, user: str, final: FinalGrade | None, at: float
    ) -> None:
        """With no `final`, the platform clears the score that it has."""
        grade = Grade().set_user_id(user).set_extra_claims(_ONLY_A_SCORE)
        grade.set_timestamp(datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds"))
        grade.set_activity_progress("Completed" if final else "Initialized")
        grade.set_grading_progress("FullyGraded" if final else "NotReady")
        with self._explained():
            if final:
                grade.set_score_given(final.score).set_score_maximum(final.max_score)
            self._gradebook(course).put_grade(grade, LineItem().set_id(column.url))

    def _gradebook(self, course: PlatformCourse) -> AssignmentsGradesService:
        endpoint = {"scope": list(course.scopes), "lineitems": course.columns_url}
        return AssignmentsGradesService(self._connector, cast(TAssignmentsGradersData, endpoint))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except LtiServiceException as error:
            raise self._failure(error.response) from None
        except requests.Timeout:
            raise Unavailable("The platform did not answer in time.") from None
        except requests.exceptions.SSLError:
            raise Unavailable("The platform's certificate could not be verified.") from None
        except requests.ConnectionError:
            raise Unavailable("The platform could not be reached.") from None
        except (requests.RequestException, ValidationError, KeyError, TypeError):
            raise Unavailable("The platform's answer could not be read.") from None
        except LtiException as error:
            raise Declined(f"The platform does not allow this. {error}") from None

    def _failure(self, reply: requests.Response) -> GraderError:
        status = reply.status_code
        said = "" if "html" in reply.headers.get("Content-Type", "") else " ".join(reply.text.split())
        reason = f"The platform answered {status} {reply.reason}. {said}"[:LONGEST_REASON].strip()
        if status == 429 or (status == 403 and "Rate Limit Exceeded" in reply.text):  # the second is Canvas's
            return Unavailable(reason, max(_asked_wait(reply), 1))
        if "Authorization" not in reply.request.headers and status < 500:
            return Unavailable(f"It gave no access: check the registration. {reason}")
        if status == 401:
            self._connector.tokens.clear()
        return (
            Unavailable(reason, _asked_wait(reply))
            if status in (401, 408) or status >= 500
            else Declined(reason)
        )


def _asked_wait(reply: requests.Response) -> float:
    asked = reply.headers.get("Retry-After", "").strip()
    if until := parse_date(asked):
        return max(until.timestamp() - time.time(), 0)
    return float(asked) if asked.isdecimal() else 0
