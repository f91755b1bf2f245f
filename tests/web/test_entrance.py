import csv
import re
import sqlite3
import subprocess
import sys
import urllib.request

import pytest

from benchmarks.serving.visitor import serving
from grader.common.errors import GraderError
from grader.web.database import server_folder
from grader.web.links import export_links
from grader.web.server import Server


def test_a_replaced_link_ends_its_sessions_and_no_others(served):
    old, first, second = served.person("s001"), served.client("s001"), served.client("s002")
    assert first.get("/work/").status_code == 200
    served.site.people.replace_link(old.id)
    assert first.get("/work/").status_code == 403
    assert first.post("/enter", data={"secret": old.secret}).status_code == 403
    assert second.get("/work/").status_code == served.client("s001").get("/work/").status_code == 200


def test_a_route_that_declares_no_roles_is_closed(served):
    served.app.add_url_rule("/forgotten", "forgotten", lambda: "a key")
    assert served.client("instructor").get("/forgotten").status_code == 403


def test_the_secret_is_in_no_address_that_the_browser_sends(served, page):
    sent = []
    page.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
    served.enter(page, "s001")
    assert page.url.endswith("/work/")
    assert sent and served.person("s001").secret not in " ".join(sent)


def test_links_stay_the_same_and_out_of_git(room, serve):
    (path,) = export_links(room.folder, "https://stats.example.edu/").paths
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == ["student", "name", "email", "link"]
    assert rows[1]["link"] == serve(room.folder).person("s002").link("https://stats.example.edu")
    (room.folder / ".gitignore").unlink()
    subprocess.run("git init -q && git add .", shell=True, cwd=room.folder, check=True)
    assert b"server" not in subprocess.check_output(["git", "ls-files"], cwd=room.folder)


@pytest.mark.parametrize("url", ["stats.example.edu", "ftp://a", "https://", "https://a/?b", "http://a:b"])
def test_what_is_no_address_is_refused(room, url):
    with pytest.raises(GraderError, match="not the address of a site"):
        export_links(room.folder, url)


def test_the_command_listens_on_loopback(room):
    with serving(room.folder) as (_, link):
        assert link.startswith("http://127.0.0.1:")
        assert urllib.request.urlopen(link).headers["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize("call", ["--help", "serve --help", "check answers.txt"])
def test_quick_commands_import_no_web_library(tmp_path, call):
    (tmp_path / "answers.txt").write_text("1.b1 = 2.5\n")
    command = [sys.executable, "-X", "importtime", "-m", "grader", *call.split()]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports and not re.search(r"flask|werkzeug|waitress|grader\.web", imports)


def test_a_port_that_is_taken_is_named(room, served):
    with pytest.raises(GraderError, match="Change --port"):
        Server(served.app, "127.0.0.1", int(served.url.rpartition(":")[2]))


def test_a_folder_that_is_no_course_is_left_as_it_is(tmp_path, serve):
    with pytest.raises(GraderError, match="grader init"):
        serve(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("spoil", "told"), [("PRAGMA user_version = 99", "newer grader"), ("", "damaged")])
def test_a_database_that_cannot_be_used_gets_a_message(room, serve, spoil, told):
    path = server_folder(room.folder) / "server.sqlite3"
    sqlite3.connect(path).execute(spoil) if spoil else path.write_text("no database" * 100)
    with pytest.raises(GraderError, match=told):
        serve(room.folder)
