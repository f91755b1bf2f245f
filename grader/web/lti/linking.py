"""The instructor's pages for registering platforms, linking their courses and matching their accounts."""

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from grader.common.errors import GraderError
from grader.web.access import allow
from grader.web.lti.platforms import PlatformCourse
from grader.web.lti.registering import LABELS, canvas_key, read_platform
from grader.web.lti.sending import clock, column_summaries
from grader.web.lti.tool import own_url, tool
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.frame import counted, done, staff_page, typed_student
from grader.workflows.accounts import known_students, match

routes = Blueprint("linking", __name__, url_prefix="/staff/platforms")


@routes.get("")
@allow(Role.INSTRUCTOR)
def overview() -> str:
    accounts = tool.classes.accounts.values()
    doubts = [account for account in accounts if account.is_in_doubt]
    return staff_page(
        "lti/overview.html",
        platforms=tool.platforms.all(),
        courses=tool.platforms.courses().values(),
        size=lambda course: sum(course.id in account.courses for account in accounts),
        doubts=doubts,
        students={student.id: student for student in known_students(site.course)} if doubts else {},
        columns=column_summaries,
        syncs=tool.courier.syncs,
        pause_of=tool.courier.outbox.pause_of,
        clock=clock,
        labels=LABELS,
    )


@routes.get("/register")
@allow(Role.INSTRUCTOR)
def registering() -> str:
    key = canvas_key(site.course.spec.title)
    return staff_page("lti/register.html", own_url=own_url, canvas_key=key, labels=LABELS)


@routes.post("/register")
@allow(Role.INSTRUCTOR)
def register() -> ResponseReturnValue:
    platform = read_platform(request.form)
    if platform.id in tool.platforms.all() and platform.id != request.form.get("platform"):
        raise GraderError(
            "This Client ID is registered already. To add a deployment, change it under Platforms."
        )
    tool.platforms.register(platform)
    return _back(f"{platform.name} is registered.")


@routes.post("/remove")
@allow(Role.INSTRUCTOR)
def remove() -> ResponseReturnValue:
    platform = tool.platforms.all().get(request.form["platform"]) or abort(404)
    for course in tool.platforms.courses().values():
        if course.platform == platform.id:
            tool.unlink(course)
    tool.platforms.remove(platform)
    return _back(f"{platform.name} is removed. All work and grades here are kept.")


@routes.post("/link")
@allow(Role.INSTRUCTOR)
def link() -> ResponseReturnValue:
    code = "".join(request.form["code"].split()).lower()
    course = (tool.platforms.courses(linked=False) | tool.platforms.courses()).get(code)
    if course is None or course.platform not in tool.platforms.all():
        raise GraderError("No course has this code. Open the tool in your course on the platform to see it.")
    tool.platforms.link(course)
    return _synced(course, f"{course.title or 'The course'} is linked.")


@routes.post("/sync")
@allow(Role.INSTRUCTOR)
def sync() -> ResponseReturnValue:
    return _synced(_linked_course(), "")


@routes.post("/unlink")
@allow(Role.INSTRUCTOR)
def unlink() -> ResponseReturnValue:
    tool.unlink(_linked_course())
    return _back("The course is unlinked. All work and grades here are kept.")


@routes.get("/accounts")
@allow(Role.INSTRUCTOR)
def accounts() -> str:
    listed = sorted(tool.classes.accounts.values(), key=lambda account: account.name.casefold())
    students = {student.id: student for student in known_students(site.course)}
    return staff_page("lti/accounts.html", accounts=listed, students=students)


@routes.post("/accounts")
@allow(Role.INSTRUCTOR)
def settle() -> ResponseReturnValue:
    names, typed = request.form["accounts"].split(), request.form.get("student")
    before = {each.student for name in names if (each := tool.classes.accounts.get(name)) and each.student}
    student = None if typed is None else typed_student(known_students(site.course), typed)
    settled = site.regrader.run(match, site.folder, names, student)
    for former in before - {account.student for account in settled}:
        site.people.replace_link(
            site.people.student(former).id
        )  # or the account would stay signed in as them
    tool.courier.wake()
    if len(settled) == 1:
        return _back(f"{settled[0].described} is {settled[0].student}.")
    return _back(f"Enrolled: {counted(len(settled), 'new student')}.")


def _linked_course() -> PlatformCourse:
    return tool.platforms.courses().get(request.form["course"]) or abort(404)


def _synced(course: PlatformCourse, text: str) -> ResponseReturnValue:
    try:
        tool.courier.sync(course)
    except GraderError as error:
        return _back(f"{text} The sync failed, and will be tried again. {error}".strip(), "warn")
    return _back(f"{text} {'The class is synced.' if course.members_url else ''}".strip())


def _back(text: str, tone: str = "good") -> ResponseReturnValue:
    return done(text, url_for(".overview"), tone)
