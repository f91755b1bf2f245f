"""`assignment.toml`: what the instructor asks for."""

import re
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, model_validator

from grader.bank.exercise import Exhibits, Given, Rubric
from grader.bank.settings import FixedSettings
from grader.common.content import COURSE_FILE
from grader.common.documents import Document, read_toml, validated
from grader.common.errors import GraderError, suggestion
from grader.language import Notation, language_codes
from grader.models.design import DrawSpec

FILE = "assignment.toml"
WRITTEN_PARTS = "written parts"

Points = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
FeedbackLevel = Literal["full", "hints", "scores"]


def _known_language(code: str) -> str:
    if code not in language_codes():
        raise ValueError(
            f"`{code}` is not a language that is installed. {suggestion(code, language_codes())}"
        )
    return code


def _below_one(rel: float) -> float:
    if rel >= 1:
        raise ValueError("give a share, such as 0.01 for 1 %")
    return rel


def _from_the_start_of_a_day(written: Any) -> Any:
    """pydantic does that by itself, but would take a number for seconds since 1970."""
    if not isinstance(written, date) and not (isinstance(written, str) and "-" in written[1:]):
        raise ValueError("give a date, such as 2027-02-01, or a date and a time")
    return written


def _to_the_end_of_a_day(written: Any) -> Any:
    """pydantic would take a bare date for the start of its day, and a number for seconds since 1970."""
    if isinstance(written, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", written):
        written = date.fromisoformat(written)
    if isinstance(written, dict):
        raise ValueError("give a date, and put quotes around an id that has a point in it")
    if isinstance(written, datetime) or (isinstance(written, str) and ":" in written):
        return written
    if not isinstance(written, date):
        raise ValueError("give a date such as 2027-02-01, or a time such as 2027-02-01T12:00:00")
    return datetime.combine(written, time.max)


Deadline = Annotated[datetime, BeforeValidator(_to_the_end_of_a_day)]


def read_deadline(text: str) -> datetime:
    try:
        return TypeAdapter(Deadline).validate_python(text.strip())
    except ValueError:
        raise GraderError(f"`{text}` is no deadline. Write it as 2027-02-08 or 2027-02-08T12:00.") from None


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"`{name}` is not a time zone. Write one such as Europe/Copenhagen") from None
    return name


class Tolerance(Document):
    rel: Annotated[float, Field(ge=0), AfterValidator(_below_one)] = 0
    abs: float = Field(0, ge=0)


class Scoring(Document):
    """What may change after the sheets are handed out, for the assignment, a problem or a part."""

    points: Points | None = None  # in all; shared among the pieces that have none of their own
    tolerance: Tolerance | None = None


class OwnPart(Scoring):
    """With `written` it is asked too: the exercise's part of this name, or with `text` a new one."""

    written: bool = False
    text: str = ""
    rubric: Rubric = ()
    step: str = ""

    @model_validator(mode="after")
    def _is_written(self) -> "OwnPart":
        if (self.text or self.rubric or self.step) and not self.written:
            raise ValueError("`text`, `rubric` and `step` are for a part with `written = true`")
        return self


class ProblemSpec(Scoring, FixedSettings):
    exercise: str | None = None
    scenario: str | None = None
    ask: tuple[str, ...] | None = None
    show: Exhibits | None = None
    given: Given | None = None
    draw: DrawSpec | None = None
    title: str | None = None
    text: str | None = None
    method: Literal["hand", "software"] | None = None
    data: str | None = None
    x: str | None = None
    y: str | None = None
    x_unit: str = ""
    y_unit: str = ""
    assigned: bool = False
    zero_meaningful: bool = False
    sample: int | None = Field(None, ge=3)
    written: bool = False  # also ask the exercise's optional written parts
    part: dict[str, OwnPart] = {}

    @property
    def written_parts(self) -> dict[str, OwnPart]:
        return {name: part for name, part in self.part.items() if part.written}

    @model_validator(mode="after")
    def _has_a_source(self) -> "ProblemSpec":
        if not (self.exercise or self.ask or self.written_parts):
            raise ValueError("give an `exercise`, or `ask` with the quantities to ask for")
        if self.data and self.scenario:
            raise ValueError("give `data` or `scenario`, not both")
        describing = {"x", "y", "x_unit", "y_unit", "assigned", "zero_meaningful"} & self.model_fields_set
        if describing and not self.data:
            raise ValueError(f"`{min(describing)}` describes a table of your own, so it needs `data`")
        return self

    def handed_out(self) -> dict[str, Any]:
        """The keys that shape the sheets."""
        keys = self.model_dump(mode="json", exclude_unset=True, exclude={"points", "tolerance", "part"})
        # In a list, since their order is that of the sheet.
        questions = [[name, part.text] for name, part in self.written_parts.items()]
        return keys | ({WRITTEN_PARTS: questions} if questions else {})


class Late(Document):
    """Applies where the source of a submission records its time."""

    deadline: Deadline
    penalty: Share = 0  # of the score
    per_day: Share = 0  # more, for each day or part of one
    extensions: dict[str, Deadline] = {}  # by student id
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None  # of the course's clock

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None


class AssignmentSpec(Scoring):
    title: str = "Homework"
    language: Annotated[str, AfterValidator(_known_language)] = "en"
    notation: Notation = "b0-b1"
    figures: int = Field(4, ge=3, le=10)
    follow_through: Share = 1
    feedback: FeedbackLevel = "full"
    count: Literal["latest", "best"] = "latest"  # among a student's hand-ins
    late: Late | None = None
    groups: bool = False  # by the roster's `group` column
    versions: int | None = Field(None, ge=1, le=26)  # for a room, in place of a sheet for each student
    # These three apply to `grader serve`.
    attempts: int = Field(0, ge=0, le=100)  # checks before the final mark
    opens: Annotated[datetime, BeforeValidator(_from_the_start_of_a_day)] | None = None
    online: bool | None = None  # whether it is answered in the browser; by default unless it has `versions`
    problem: tuple[ProblemSpec, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_shared_in_one_way(self) -> "AssignmentSpec":
        if self.groups and self.versions:
            raise ValueError("give `groups` or `versions`, not both")
        return self

    def handed_out(self) -> dict[str, Any]:
        sharing = self.model_dump(include={"groups", "versions"}, exclude_defaults=True)
        return self.model_dump(include={"language", "notation", "figures"}) | sharing


def load_spec(folder: Path) -> AssignmentSpec:
    path = folder / FILE
    if not path.is_file() and (folder / COURSE_FILE).is_file():
        raise GraderError(f"{folder} is a whole course. Give the folder of one of its assignments.")
    if not path.is_file():
        raise GraderError(f"{folder} has no {FILE}. Start one with: grader init {folder}")
    return validated(AssignmentSpec, read_toml(path), path)
