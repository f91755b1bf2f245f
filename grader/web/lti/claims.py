"""What a platform says of a person and a course, in a launch or in its class list."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from grader.assignment.accounts import LinkedAccount
from grader.web.lti.platforms import Platform, PlatformCourse
from grader.web.people import Role

LONGEST_DETAIL = 200
ASSIGNMENT = "assignment"  # our custom parameter, which names the folder

_SPEC = "https://purl.imsglobal.org/spec/"
_CORE = f"{_SPEC}lti/claim/"
_GRADES = f"{_SPEC}lti-ags/claim/endpoint"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"


def _tidied(given: object) -> str:
    """Canvas leaves a variable that it cannot fill in as it stands, such as `$Person.sourcedId`."""
    printable = "".join(sign for sign in " ".join(str(given or "").split()) if sign.isprintable())
    return "" if printable.startswith("$") else printable[:LONGEST_DETAIL]


Detail = Annotated[str, BeforeValidator(_tidied)]


def role_in_course(roles: Iterable[str]) -> Role:
    """A role at the institution counts for nothing. Canvas calls an assistant an instructor as well."""
    named = {role.removeprefix(f"{_IN_COURSE}#").removeprefix(f"{_IN_COURSE}/") for role in roles}
    if any(role.startswith(("Instructor#TeachingAssistant", "Instructor#Grader")) for role in named):
        return Role.MARKER
    if "Instructor" in named:
        return Role.INSTRUCTOR
    return Role.STUDENT if "Learner" in named else Role.NOBODY


class _Said(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Listed(_Said):
    """A person in a class list."""

    user: str = Field(validation_alias="user_id", min_length=1)
    roles: tuple[str, ...]
    status: Detail = ""
    name: Detail = ""
    given_name: Detail = ""
    family_name: Detail = ""
    email: Detail = ""
    number: Detail = Field("", validation_alias="lis_person_sourcedid")
    login: Detail = Field("", validation_alias="ext_user_username")

    @property
    def role(self) -> Role:
        return role_in_course(self.roles) if self.status in ("", "Active") else Role.NOBODY

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()

    def account(self, platform: Platform) -> LinkedAccount:
        return LinkedAccount(platform.issuer, self.user, self.full_name, self.email, self.number, self.login)


class ClassPage(_Said):
    members: tuple[Listed, ...]


def _at(*path: str, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasPath(*path))


class Launch(Listed):
    """Of a token that has been checked."""

    user: str = Field(validation_alias="sub", min_length=1)
    roles: tuple[str, ...] = Field(validation_alias=f"{_CORE}roles")
    number: Detail = _at(f"{_CORE}lis", "person_sourcedid")
    login: Detail = _at(f"{_CORE}ext", "user_username")
    deployment: str = _at(f"{_CORE}deployment_id")
    context: str = _at(f"{_CORE}context", "id")
    title: Detail = _at(f"{_CORE}context", "title")
    assignment: str = _at(f"{_CORE}custom", ASSIGNMENT)
    members_url: str = _at(f"{_SPEC}lti-nrps/claim/namesroleservice", "context_memberships_url")
    columns_url: str | None = _at(_GRADES, "lineitems")
    column_url: str | None = _at(_GRADES, "lineitem")
    scopes: tuple[str, ...] = _at(_GRADES, "scope", default=())
    picking: dict[str, Any] | None = _at(f"{_SPEC}lti-dl/claim/deep_linking_settings", default=None)

    def course(self, platform: Platform, known: PlatformCourse | None = None) -> PlatformCourse:
        """Not every launch names every service, so what is `known` fills the gaps."""
        known = known or PlatformCourse(platform.id, self.deployment, self.context)
        return PlatformCourse(
            platform.id,
            self.deployment,
            self.context,
            self.title or known.title,
            self.members_url or known.members_url,
            self.columns_url or known.columns_url,
            self.scopes or known.scopes,
        )
