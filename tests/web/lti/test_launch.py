"""Registration, deep linking and launches, against a platform side that others wrote."""

import json
import re
import subprocess
import threading
from html import unescape

import pytest
from jwcrypto.jwk import JWK

from grader.assignment.assignment import open_assignment
from grader.web.lti import entrance, keys
from grader.web.lti.claims import role_in_course
from tests.web.lti.campus import ASSISTANT, CLAIM, LEARNER, TEACHER, VOCABULARY, Campus, person
from tests.web.lti.visiting import Visit, form_in, link_course, pick, words_in


def is_outside(visit, served):
    return [visit.get(f"{served.url}/{path}/").status_code for path in ("work", "staff")] == [403, 403]


def test_an_instructor_picks_an_assignment_and_a_student_lands_on_their_sheet(served, room, campus, link):
    item = campus.links[link]
    assert (item["url"], item["custom"]) == (f"{served.url}/lti/launch", {"assignment": "hw1"})
    assert item["lineItem"]["scoreMaximum"] == room.grade()["s001"].max_score
    landed = Visit().launch(campus.address("u2", link))
    assert landed.url == f"{served.url}/work/hw1/"
    assert "Bo Dahl" in landed.text and open_assignment(room.folder).enrolments["s002"].code in landed.text


def test_a_new_student_gets_a_variant_once_and_nobody_elses_changes(room, campus, link):
    before = open_assignment(room.folder).enrolments
    campus.add(person("u9", "Dee Falk", "s009"))
    pages = [Visit().launch(campus.address("u9", link)).text for _ in range(2)]
    after = dict(open_assignment(room.folder).enrolments)
    new = after.pop("s009")
    assert after == before and all(new.code in page for page in pages)
    assert new.draws not in [entry.draws for entry in before.values()]
    assert (room.folder / "handouts" / "s009" / "sheet.json").exists()


def test_a_link_with_no_assignment_leads_to_the_students_list(served, campus, link):
    assert Visit().launch(campus.address("u1")).url == f"{served.url}/work/"


def test_a_link_to_an_assignment_that_is_gone_says_so(campus, link):
    campus.links[link]["custom"] = {"assignment": "../hw9"}
    assert "../hw9 is not here" in Visit().launch(campus.address("u1", link)).text


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([TEACHER], "instructor"),
        (["Instructor"], "instructor"),
        ([TEACHER, ASSISTANT], "marker"),
        ([LEARNER, f"{VOCABULARY}institution/person#Instructor"], "student"),
        (["Learner"], "student"),
        ([f"{VOCABULARY}institution/person#Administrator", f"{VOCABULARY}system/person#SysAdmin"], "nobody"),
        ([f"{VOCABULARY}institution/person#Instructor", f"{VOCABULARY}institution/person#Student"], "nobody"),
        ([f"{VOCABULARY}membership#Mentor", f"{VOCABULARY}membership#ContentDeveloper"], "nobody"),
        ([f"{VOCABULARY}membership/Learner#Instructor"], "nobody"),
        ([], "nobody"),
    ],
)
def test_only_a_role_in_the_course_counts(roles, role):
    assert role_in_course(roles) == role


def test_teachers_and_assistants_of_the_linked_course_are_staff(served, campus, link):
    campus.add(person("ta", "Al Assistant", roles=[TEACHER, ASSISTANT]), person("guest", roles=[]))
    teacher, assistant, guest = Visit(), Visit(), Visit()
    assert "Ada Berg" in teacher.launch(campus.address("teacher", link)).text
    assert assistant.launch(campus.address("ta", link)).ok
    assert [each.get(f"{served.url}/staff/links").status_code for each in (teacher, assistant)] == [200, 403]
    assert "only for the students and teachers" in guest.launch(campus.address("guest", link)).text
    assert is_outside(guest, served)
    for user in "u1", "ta":
        assert "Only a teacher" in Visit().launch(campus.address(user, "pick")).text


@pytest.mark.parametrize("user", ["teacher", "u1"])
def test_another_course_on_the_platform_gets_nothing(served, room, campus, link, user):
    for target in link, "pick":
        visit = Visit()
        reply = visit.launch(campus.address(user, target, course="history"))
        assert reply.status_code == 403 and "linked" in reply.text
        assert is_outside(visit, served) and "hw1" not in words_in(reply) and 'name="JWT"' not in reply.text


def test_a_course_is_linked_only_by_its_code(staff, campus):
    Visit().launch(campus.address("teacher", "pick"))
    assert "No course has this code" in staff.send_form("/staff/platforms/link", code="stats").text


@pytest.mark.parametrize("change", ["leaves", "studies", "unlink", "remove"])
def test_staff_rights_end_with_the_role_or_the_link(served, staff, campus, link, change):
    teacher, platforms = Visit(), served.app.extensions["lti"].platforms
    assert teacher.launch(campus.address("teacher", link)).ok
    if change == "leaves":
        del campus.people["teacher"]
    if change == "studies":
        campus.people["teacher"]["roles"] = [LEARNER]
    ids = {"course": next(iter(platforms.courses())), "platform": next(iter(platforms.all()))}
    assert staff.send_form(
        f"/staff/platforms/{change if change in ('unlink', 'remove') else 'sync'}", **ids
    ).ok
    assert is_outside(teacher, served)


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (lambda campus: setattr(campus, "lifetime", -30), "has expired"),
        (lambda campus: campus.use_key(2, published=1), "does not carry the platform's signature"),
        (lambda campus: campus.claims.update(aud="another-tool", azp="another-tool"), "not registered"),
        (lambda campus: campus.claims.update(aud=["client-1", "another-tool"]), "not registered"),
        (lambda campus: campus.claims.update(azp="another-tool"), "not registered"),
        (lambda campus: campus.claims.update(aud=None), "not registered"),
        (lambda campus: campus.claims.update(iss="another-platform"), "not registered"),
        (
            lambda campus: campus.claims.update({f"{CLAIM}deployment_id": "d9"}),
            "deployment d9 is not registered",
        ),
        (lambda campus: campus.claims.update({f"{CLAIM}version": "1.1"}), "did not send a whole sign-in"),
        (lambda campus: campus.claims.update({f"{CLAIM}roles": 5}), "did not send a whole sign-in"),
        (lambda campus: campus.claims.update({f"{CLAIM}context": {}}), "from inside your course"),
    ],
)
def test_a_bad_token_is_refused_in_plain_words(served, campus, link, fault, told):
    fault(campus)
    reply = (visit := Visit()).launch(campus.address("teacher", link))
    assert reply.status_code == 403 and told in words_in(reply) and is_outside(visit, served)


def test_a_token_works_once_and_only_in_the_browser_that_asked(served, campus, link):
    own, other = Visit(), Visit()
    address, fields = form_in(own.signed_in_form(campus.address("u1", link)))
    others = form_in(other.signed_in_form(campus.address("u2", link)))[1]
    assert "not begun in this browser" in other.deliver(address, fields).text
    assert other.deliver(address, others | {"id_token": fields["id_token"]}).status_code == 403
    assert own.deliver(address, fields).ok
    assert "used already" in own.deliver(address, fields).text
    assert "not begun in this browser" in other.deliver(address, fields).text
    assert is_outside(other, served)


def test_what_is_no_token_is_refused(served, campus, link):
    visit = Visit()
    address, fields = form_in(visit.signed_in_form(campus.address("u1", link)))
    for token in "", "words", "a.b.c", "W10.W10.", fields["id_token"].rpartition(".")[0] + ".":
        assert visit.deliver(address, fields | {"id_token": token}).status_code in (400, 403)
    assert is_outside(visit, served)


def test_a_change_of_the_platforms_keys_is_survived(campus, link):
    def fetches():
        return sum(path == "/keys" for _, path in campus.calls)

    assert Visit().launch(campus.address("u1", link)).ok and fetches() == 1
    campus.use_key(2)
    campus.trouble = lambda: ("", 500)
    assert "Try again in a few minutes" in Visit().launch(campus.address("u1", link)).text
    campus.trouble = lambda: None
    assert all(Visit().launch(campus.address("u1", link)).ok for _ in range(2)) and fetches() == 3


def test_launches_past_the_limit_wait_in_their_browsers_and_lose_nothing(monkeypatch, served, campus, link):
    monkeypatch.setattr(entrance, "_launching", busy := threading.Semaphore(0))
    waiting = (visit := Visit()).launch(campus.address("u1", link))
    assert "Signing you in" in waiting.text and is_outside(visit, served)
    busy.release()
    assert "Ada Berg" in visit.submit(waiting).text and busy.acquire(blocking=False)


def test_several_platforms_and_deployments(served, staff, campus, link):
    second = Campus(served.url, "client-2")
    second.add(person("u1", "Dee Falk", "s009"))  # the same user id, and another person
    second.use_key(2)
    second.claims[f"{CLAIM}deployment_id"] = "d2"
    assert "not registered" in Visit().launch(second.address("u1")).text
    staff.send_form("/staff/platforms/register", **second.details | {"deployments": "d1, d2"})
    link_course(staff, second)
    assert "Dee Falk" in Visit().launch(second.address("u1", pick(second))).text
    assert "Ada Berg" in Visit().launch(campus.address("u1", link)).text
    second.stop()


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"client_id": " "}, "Client ID: fill it in"),
        ({"client_id": "2", "deployments": ","}, "give at least one"),
        ({"keys_url": "keys"}, "not an address that starts with https"),
        ({"kind": "moodle", "issuer": "moodle"}, "give Moodle's address"),
        ({}, "registered already"),
    ],
)
def test_a_faulty_registration_is_refused(staff, campus, fields, told):
    reply = staff.send_form("/staff/platforms/register", **campus.details | fields)
    assert reply.status_code == 422 and told in words_in(reply)


def test_moodle_is_registered_by_its_address(served, staff, campus):
    staff.send_form(
        "/staff/platforms/register", kind="moodle", issuer=f" {campus.url}/ ", client_id="m", deployments="3"
    )
    moodle = list(served.app.extensions["lti"].platforms.all().values())[1]
    assert (moodle.issuer, moodle.token_url) == (campus.url, f"{campus.url}/mod/lti/token.php")


def test_canvass_administrator_gets_a_key_to_paste(served, staff):
    page = staff.get(f"{served.url}/staff/platforms/register").text
    key = json.loads(unescape(re.search(r"<textarea[^>]*>(.*?)</textarea>", page, re.DOTALL)[1]))
    assert key["oidc_initiation_url"] == f"{served.url}/lti/login"
    assert Visit().get(key["public_jwk_url"]).json()["keys"][0]["alg"] == "RS256"


def test_our_key_is_made_once_and_stays_private(monkeypatch, serve, served, room, link):
    (key,) = served.client().get("/lti/jwks").json["keys"]
    assert set(key) == {"kty", "n", "e", "kid", "alg", "use"}
    monkeypatch.setattr(keys, "JWK", JWK)  # so that a second key would differ
    assert serve(room.folder).client().get("/lti/jwks").json["keys"] == [key]
    assert served.site.database.path.parent.stat().st_mode & 0o077 == 0
    subprocess.run(["git", "init", "-q"], cwd=room.folder, check=True)
    seen = subprocess.run(["git", "status", "-suall"], cwd=room.folder, capture_output=True, text=True).stdout
    assert "assignment.toml" in seen and "private" not in seen
