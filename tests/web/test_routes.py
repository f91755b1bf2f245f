"""Every route of the application, as each role and as nobody.

Who may reach what is stated here, apart from what the routes declare. A new route falls under these rules.
"""

import re
from fnmatch import fnmatch

import pytest

from grader.assignment.assignment import open_assignment
from grader.grading.release import take_back
from grader.views.worked.parts import typed_answer
from grader.web import protections
from grader.workflows.demo_course import CLASS, demo_course
from tests.web.serving import Served
from tests.web.student import Tab

STUDENT, OTHER = "s003", "s005"  # who share no group
EVERYONE = {None, STUDENT, "marker", "instructor"}
# By endpoint; the first that fits. Everything else is the instructor's alone.
RULES = {
    "static": EVERYONE,
    "entrance.*": EVERYONE,
    "practice.*": EVERYONE,
    "student.*": {STUDENT},
    "staff.home": {"marker", "instructor"},
    "staff.written.*": {"marker", "instructor"},
    "staff.paper.*": {"marker", "instructor"},
}
# A platform calls these, and each checks a signed token in place of a session.
FOR_PLATFORMS = ("/lti/login", "/lti/launch", "/lti/jwks")
PROSE = "the-other-students-prose"


class Walk:
    def __init__(self, served):
        self.served, other = served, Tab(served, OTHER, "hw3")
        (file,) = other.attach("1.why", f"{PROSE}.png", PROSE.encode()).json["attachments"]
        receipt = other.hand_in({"1.why": PROSE}).json["receipt"]
        other.save({"1.why": f"{PROSE} again"})
        served.site.results("hw3")
        served.site.people.students(CLASS)
        self.values = {"student": OTHER, "part": "1.why", "copy": file["copy"], "receipt": receipt}
        self.values |= {"hand_in": receipt, "target": "canvas", "file": "grades.csv", "number": 1}
        self.values |= {"exercise": "fit-line", "seed": 1, "filename": "web.css"}

    def requests(self):
        """For an open assignment, a released one and one on paper. A variable that is not known gets 1."""
        routes, found = self.served.app.url_map, {}
        for rule in routes.iter_rules():
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                for name in "hw3", "hw2", "quiz":
                    values = {key: (self.values | {"name": name}).get(key, 1) for key in rule.arguments}
                    found[method, routes.bind("").build(rule.endpoint, values, method)] = rule
        return [(method, path, rule) for (method, path), rule in sorted(found.items())]

    def stored(self):
        folder = self.served.folder
        files = {path: path.read_bytes() for path in folder.glob("*/record/**/*") if path.is_file()}
        return files, list(self.served.site.database._connection.iterdump())


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes") / "course"
    demo_course(folder)
    take_back(folder / "quiz")
    served = Served(folder)
    yield Walk(served)
    served.close()


def allowed(rule):
    if rule.rule in FOR_PLATFORMS:
        return EVERYONE
    return next((who for pattern, who in RULES.items() if fnmatch(rule.endpoint, pattern)), {"instructor"})


@pytest.mark.parametrize("who", sorted(EVERYONE, key=str))
def test_each_is_refused_what_is_not_theirs_and_changes_nothing(walk, who):
    client = walk.served.client(who)
    refused, before = [each for each in walk.requests() if who not in allowed(each[2])], walk.stored()
    statuses = {(method, path): client.open(path, method=method).status_code for method, path, _ in refused}
    assert refused and statuses == dict.fromkeys(statuses, 403)
    assert walk.stored() == before


@pytest.mark.parametrize("who", sorted(EVERYONE, key=str))
def test_no_change_is_made_for_another_site(walk, who):
    client, before = walk.served.client(who), walk.stored()
    for method, path, rule in walk.requests():
        if method != "GET" and who in allowed(rule) and rule.rule not in FOR_PLATFORMS:
            reply = client.open(path, method=method, forged=True)
            assert reply.status_code == 400 and "earlier visit" in reply.text, path
    assert walk.stored() == before


def private_texts(walk, who):
    """What must be in no reply to them."""
    served = walk.served
    found = [each.secret for each in (*served.site.people.staff(), *served.site.people.students(CLASS))]
    found.append(served.app.secret_key)
    if who != "marker":
        own = (STUDENT, "s004") if who else ()
        found += [PROSE, str(served.folder), *(CLASS[id].description for id in CLASS if id not in own)]
        for assignment in open_assignment(served.folder / "hw3"), open_assignment(served.folder / "quiz"):
            (variant,) = assignment.variants(STUDENT)
            keys = (
                typed_answer(variant, part, assignment.language) for part in variant.parts if part.quantity
            )
            found += (key for key in keys if len(key) > 5)
    return found


@pytest.mark.parametrize("who", [None, STUDENT, "marker"])
def test_no_reply_holds_what_is_private(walk, who):
    private, statuses = private_texts(walk, who), set()
    for method, path, rule in walk.requests():
        reply = walk.served.client(who).open(path, method=method)
        text = f"{reply.headers}{reply.data.decode(errors='replace')}"
        held = [each for each in private if each in text]
        assert not held and reply.status_code < 500, (path, held)
        assert reply.headers["Referrer-Policy"] == "no-referrer" and "nosniff" in text
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        assert not re.search(r"<script[^>]* src=", text), "keys would reach the page before its script"
        assert reply.cache_control.no_store or rule.endpoint == "static"
        statuses.add(reply.status_code)
    assert 200 in statuses


def test_the_private_texts_are_there_for_those_who_may_see_them(walk):
    paths = [path for method, path, rule in walk.requests() if method == "GET"]
    for who in OTHER, "instructor":
        client = walk.served.client(who)
        replies = {path: client.get(path) for path in paths}
        assert not [path for path, reply in replies.items() if reply.status_code >= 500]
        assert sum(PROSE.encode() in reply.data for reply in replies.values()) >= 3


def test_a_students_requests_touch_only_their_own_things(walk):
    tab, theirs = Tab(walk.served, STUDENT, "hw3"), Tab(walk.served, OTHER, "hw3")
    detach = {"sheet": tab.sheet, "part": "1.why", "copy": walk.values["copy"]}
    tab.client.post("/work/hw3/detach", data=detach)
    assert tab.post("hand-in", answers={}, attachments=[walk.values["copy"]]).status_code == 409
    tab.sheet = theirs.sheet
    assert tab.save({"1.why": "mine"}).status_code == tab.post("check", answers={}).status_code == 409
    assert Tab(walk.served, OTHER, "hw3").draft == theirs.draft


@pytest.mark.parametrize(
    "path", ["/static/../app.py", "/static/%2e%2e/app.py", "/work/../", "/work/private/"]
)
def test_no_path_leads_out(walk, path):
    assert walk.served.client(STUDENT).get(path).status_code == 404


def test_the_cookie_is_kept_from_scripts_other_sites_and_plain_http(walk):
    for scheme in "http", "https":
        cookie = walk.served.client().get("/enter", base_url=f"{scheme}://localhost").headers["Set-Cookie"]
        assert re.search("HttpOnly.*SameSite=Lax", cookie) and ("Secure" in cookie) == (scheme == "https")


def test_one_who_sends_too_much_holds_up_nobody_else_at_that_address(walk, monkeypatch):
    eager, other, stranger = (walk.served.client(who) for who in ("s007", "s008", None))
    monkeypatch.setattr(protections, "PERSON_RATE", "5 per minute")
    assert [eager.get("/").status_code for _ in range(7)][4:] == [302, 429, 429]
    assert (other.get("/").status_code, stranger.get("/").status_code) == (302, 200)


def test_a_request_past_the_limit_is_refused(walk):
    assert Tab(walk.served, "s001", "hw3").save({"1.why": "x" * 3_000_000}).status_code == 413
