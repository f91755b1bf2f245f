"""From a platform's frame, in a real browser that blocks third-party cookies."""

import json
import shutil
import threading
from urllib.parse import urlencode

import pytest
from werkzeug.serving import make_server

from grader.grading.record.typed import receipts_of
from grader.web.lti.entrance import OURS
from tests.web.lti.campus import Campus, person
from tests.web.lti.visiting import Visit, until


@pytest.fixture
def strict(browser, tmp_path):
    """A profile with the setting "Block third-party cookies"."""
    (tmp_path / "profile" / "Default").mkdir(parents=True)
    (tmp_path / "profile" / "Default" / "Preferences").write_text(
        json.dumps({"profile": {"cookie_controls_mode": 1}})
    )
    context = browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=shutil.which("chromium"), ignore_https_errors=True
    )
    context.set_default_timeout(40_000)
    errors = []
    context.on("weberror", errors.append)
    context.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
    yield context
    context.close()
    assert not errors


@pytest.fixture(params=["http", "https"])
def sites(request, served):
    """Our address and the platform, which a browser takes for two sites."""
    secure = "adhoc" if request.param == "https" else None
    server = make_server("127.0.0.1", 0, served.app, threaded=True, ssl_context=secure)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    ours = f"{request.param}://127.0.0.1:{server.port}"
    campus = Campus(ours, host="localhost")
    campus.get_registration().set_tool_key_set(served.client().get("/lti/jwks").json)
    campus.add(person("u1", "Ada Berg", "s001"))
    yield ours, campus
    served.close()
    campus.stop()
    server.shutdown()


def framed(context, campus, address):
    page = context.new_page()
    page.goto(f"{campus.url}/frame?{urlencode({'src': address})}")
    return page


def from_frame(context, campus, user, link):
    """The platform's page, and the window that its frame opens."""
    page = framed(context, campus, campus.address(user, link))
    with context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("button", name="Open in a new window").click()
    return page, opened.value


def keeps_cookies_in_a_frame(context, campus):
    page = framed(context, campus, f"http://127.0.0.1:{campus.port}/frame?src=about:blank")
    return page.frames[1].evaluate(
        "document.cookie = 'a=1; SameSite=None; Secure', document.cookie === 'a=1'"
    )


def test_from_registration_to_a_hand_in(strict, sites, served, room):
    (ours, campus), staff = sites, strict.new_page()
    assert not keeps_cookies_in_a_frame(strict, campus)
    staff.goto(served.person("instructor").link(ours))
    staff.get_by_role("link", name="Platforms").click()
    staff.get_by_role("link", name="Register a platform").click()
    for name, value in campus.details.items():
        staff.fill(f"#other [name={name}]", value)
    staff.click("#other button")

    _, window = from_frame(strict, campus, "teacher", "pick")
    staff.fill("[name=code]", window.inner_text("#code"))
    staff.get_by_role("button", name="Link the course").click()
    staff.get_by_text("The class is synced").wait_for()

    dialogue, window = from_frame(strict, campus, "teacher", "pick")
    window.get_by_text("Add it").click()
    link = dialogue.frame_locator("iframe").locator("#added").inner_text()
    until(lambda: dialogue.wait_for_timeout(20) or window.is_closed())

    _, sheet = from_frame(strict, campus, "u1", link)
    sheet.wait_for_url(f"{ours}/work/hw1/")
    again = strict.new_page()  # as a platform that opens a new tab does it, which needs no click
    again.goto(campus.address("u1", link), wait_until="commit")
    again.wait_for_url(f"{ours}/work/hw1/")
    sheet.bring_to_front()
    for part, answer in room.key("s001").items():
        sheet.fill(f'[name="{part}"]', answer)
    sheet.get_by_role("button", name="Hand in", exact=True).click()
    until(lambda: sheet.wait_for_timeout(20) or receipts_of(room.folder, "s001"))
    assert room.grade()["s001"].percent == 100

    # The state is still checked: a login that was begun elsewhere does not let this browser in.
    login = {"iss": campus.url, "login_hint": "u1", "lti_message_hint": f"stats/{link}", OURS: "1"}
    asked = Visit().post(f"{served.url}/lti/login", login, allow_redirects=False)
    again.goto(asked.headers["Location"], wait_until="commit")
    again.get_by_text("not begun in this browser").wait_for()
