"""Marking written answers, one question at a time. Markers who work at once are given different answers."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, request, url_for
from flask.typing import ResponseReturnValue

from grader.common.errors import GraderError
from grader.grading.results import Results
from grader.grading.scores import EXCUSED, read_score
from grader.grading.written import WrittenAnswer
from grader.views.feedback.marks import paragraphs
from grader.views.report.marking_aid import marking_aid
from grader.web.access import STAFF, allow, person
from grader.web.errors import Refused
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.comments import KEYS, Comments
from grader.web.staff.desks import desks, marker
from grader.web.staff.frame import ASSIGNMENT, ask_again, done, staff_page, typed_text
from grader.web.uploads import attachment_response, copy_name
from grader.workflows.written import MarkGiven, set_marks, written_answers

routes = Blueprint("written", __name__, url_prefix=f"{ASSIGNMENT}/written")


@routes.get("")
@allow(*STAFF)
def questions(name: str) -> str:
    assignment, by_part = site.assignment(name), dict[str, list[WrittenAnswer]]()
    for each in written_answers(assignment, site.results(name)):
        by_part.setdefault(each.part, []).append(each)
    listed = [(answers, marking_aid(assignment, answers[0])) for answers in by_part.values()]
    return staff_page("staff/questions.html", questions=listed)


@routes.get("/<part>")
@allow(*STAFF)
def answer(name: str, part: str) -> str:
    """The one that `answer` names, or else the first unmarked one past `after` that nobody else has open."""
    answers, after = _answers(name, part), request.args.get("after")
    ids = [each.id for each in answers]
    wanted = request.args.get("answer")
    if wanted not in ids:
        start = ids.index(after) + 1 if after in ids else 0
        unmarked = (each.id for each in (*answers[start:], *answers[:start]) if not each.score)
        wanted = desks().take_first(unmarked, marker())
    if wanted is None:
        return staff_page("staff/marks.html", answers=answers, busy=True)
    current, position = answers[ids.index(wanted)], ids.index(wanted)
    # From a marked answer, the way on is through all of them.
    onward = {"answer": ids[position + 1]} if current.score and ids[position + 1 :] else {"after": wanted}
    return staff_page(
        "staff/marking.html",
        answer=current,
        answers=answers,
        aid=marking_aid(site.assignment(name), current),
        previous=after if after in ids else position and ids[position - 1],
        following=f"?{urlencode(onward)}",
        comments=_comments(name, part).all(),
        others=desks().take(wanted, marker()),
        paragraphs=paragraphs,
    )


@routes.get("/<part>/marks")
@allow(*STAFF)
def marks(name: str, part: str) -> str:
    return staff_page("staff/marks.html", answers=_answers(name, part), busy=False)


@routes.get("/attachment/<copy>")
@allow(*STAFF)
def attachment(name: str, copy: str) -> Response:
    """Of all that the record keeps, a marker gets only these."""
    attached = (each for result in _last_results(name).students for each in result.attachments)
    found = next((each for each in attached if copy_name(each) == copy), None) or abort(404)
    return attachment_response(site.folder_of(name), found)


@routes.post("/<part>")
@allow(*STAFF)
def mark(name: str, part: str) -> ResponseReturnValue:
    form = request.form
    score, comment = read_score(form["score"]), typed_text(form.get("comment", ""))
    refuse_excuse(score)
    given = MarkGiven(form["ref"], score, comment, person.name, "Points", over_own=False)
    taken = set_marks(site.assignment(name), _last_results(name), [given])
    if taken.outdated:
        raise Refused("Not saved: the answer or its points have changed. Load the page again.")
    if taken.clashes:
        return _clash(taken.clashes[0][1])
    site.changed(name)
    following = url_for(".answer", name=name, part=part, after=given.ref.partition("-")[0])
    if "keep" in form and comment and not _comments(name, part).keep(comment, score):
        return done(
            f"The mark is saved, but only {len(KEYS)} comments can be kept for reuse.", following, "warn"
        )
    return done("", following)


@routes.post("/<part>/forget")
@allow(*STAFF)
def forget_comment(name: str, part: str) -> ResponseReturnValue:
    _comments(name, part).forget(typed_text(request.form["text"]))
    return done("", url_for(".answer", name=name, part=part, answer=request.form["answer"]))


def refuse_excuse(score: str) -> None:
    if score.strip().lower() == EXCUSED and person.role != Role.INSTRUCTOR:
        raise Refused("Only the instructor can excuse a student.", 403)


def _clash(standing: WrittenAnswer) -> ResponseReturnValue:
    who, score = standing.by or "someone", standing.score or "no score"
    comment = f", with the comment “{standing.comment}”" if standing.comment else ""
    return ask_again(
        f"Not saved: {who} has just given this {score}{comment}. Save again to replace that, or skip it.",
        ref=standing.ref,
    )


def _comments(name: str, part: str) -> Comments:
    return Comments(site.database, f"{site.assignment(name).frozen.code} {part}")


def _answers(name: str, part: str) -> Sequence[WrittenAnswer]:
    answers = written_answers(site.assignment(name), _last_results(name))
    return [each for each in answers if each.part == part] or abort(404)


def _last_results(name: str) -> Results:
    """A marker does not wait for a grading after each mark. A mark is tied to the answer that they saw."""
    with suppress(GraderError):
        if results := site.last_results(name):
            return results
    return site.results(name)
