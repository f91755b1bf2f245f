"""Which decisions stand, and the work and points that each is tied to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.common.digests import digest
from grader.common.errors import GraderError, nearest
from grader.grading.record.entries import Decision
from grader.grading.results import StudentResult
from grader.grading.scores import exceeds
from grader.marking.verdicts import points

TOTAL = ""


@dataclass
class OwnDecisions:
    """Those that stand for one student."""

    scores: dict[str, Decision] = field(default_factory=dict)  # by part id, or `TOTAL`
    comments: dict[str, Decision] = field(default_factory=dict)  # likewise
    adjustments: list[Decision] = field(default_factory=list)
    extension: Decision | None = None
    # Every answer keeps its own score and comment, since another hand-in may come to be the one that counts.
    on_answers: dict[tuple[str, str, str], Decision] = field(default_factory=dict)  # by action, part and work

    def for_work(self, result: StudentResult) -> "OwnDecisions":
        """With the scores and comments that were given to these answers, where there are any."""

        def fitting(action: str, latest: Mapping[str, Decision]) -> dict[str, Decision]:
            return {p: self.on_answers.get((action, p, work_in(result, p)), d) for p, d in latest.items()}

        return replace(self, scores=fitting("score", self.scores), comments=fitting("comment", self.comments))


class Standing:
    """What a history of decisions comes to."""

    def __init__(self, history: Sequence[Decision]) -> None:
        self.withdrawn: set[str] = set()  # ids of hand-ins and of decisions
        for decision in reversed(history):
            if decision.action == "withdraw" and decision.id not in self.withdrawn:
                self.withdrawn.update(decision.subject.split())
        self.accepted: set[str] = set()  # ids of items
        self.extended: set[str] = set()  # ids of students
        self._own: dict[str, OwnDecisions] = {}
        self._owners: dict[str, str] = {}
        for decision in history:
            if decision.id not in self.withdrawn:
                self._take(decision)

    def of(self, student: str) -> OwnDecisions:
        return self._own.get(student) or OwnDecisions()

    @property
    def rulings(self) -> dict[str, str | None]:
        """Whose a hand-in is, by its id; None where it is withdrawn."""
        return {**self._owners, **dict.fromkeys(self.withdrawn)}

    def _take(self, decision: Decision) -> None:
        own = self._own.setdefault(decision.student, OwnDecisions())
        if decision.action in ("score", "comment") and decision.subject != TOTAL:
            own.on_answers[decision.action, decision.subject, decision.work] = decision
        match decision.action:
            case "score":
                own.scores[decision.subject] = decision
                if decision.subject == TOTAL:
                    own.adjustments.clear()
            case "comment":
                own.comments[decision.subject] = decision
            case "adjust":
                own.adjustments.append(decision)
            case "extend":
                own.extension = decision
                self.extended.add(decision.student)
            case "accept":
                self.accepted.add(decision.subject)
            case "assign":
                self._owners[decision.subject] = decision.student


def answers_in(result: StudentResult, part: str = TOTAL) -> dict[str, str]:
    given = (each for each in result.parts if each.verdict != "blank" and part in (TOTAL, each.id))
    return {each.id: " ".join(each.typed.split()) for each in given}


def work_in(result: StudentResult, part: str = TOTAL) -> str:
    """A digest of what the student handed in for a part, or in all."""
    answers = answers_in(result, part)
    attached = sorted(each.copy for each in result.attachments if part in (TOTAL, each.part))
    return digest(answers, attached, result.unread if part == TOTAL or not answers else ())


def most_for(max_scores: Mapping[str, float], part: str) -> float:
    return sum(max_scores.values()) if part == TOTAL else max_scores[part]


def tied_to_work(decision: Decision, seen: StudentResult, max_scores: Mapping[str, float]) -> Decision:
    """A score, an adjustment or a comment, tied to the work that its maker saw and to today's points."""
    part = decision.subject
    if part != TOTAL and part not in max_scores:
        raise GraderError(
            f"the sheet of {decision.student} has no part `{part}`.{did_you_mean(part, max_scores)}"
        )
    most = most_for(max_scores, part)
    if decision.action == "score" and exceeds(decision.value, most):
        raise GraderError(f"{decision.value} is more than the {points(most):g} that can be earned.")
    return replace(decision, work=work_in(seen, part), points=points(most))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    match = nearest(word, known)
    return f" Did you mean `{match}`?" if match else ""


def id_on_roster(written: str, students: Iterable[str]) -> str:
    """The id as the roster spells it."""
    known = {student.casefold(): student for student in students}
    if written.casefold() not in known:
        raise not_a_student(written, known.values())
    return known[written.casefold()]


def not_a_student(written: str, students: Iterable[str]) -> GraderError:
    advice = did_you_mean(written, students) or " Give the id that `grader grade` lists."
    return GraderError(f"`{written}` is not a student here.{advice}")
