import sqlite3
from contextlib import closing
from pathlib import Path

from grader.assignment.assignment import open_assignment
from grader.web.database import server_folder
from tests.classroom import Classroom, problem
from tests.web.student import Tab

STORED = Path(__file__).parent.parent / "formats" / "server-1" / "server.sql"


def test_links_and_drafts_of_format_1_open_whole(tmp_path, serve):
    room = Classroom(tmp_path / "hw1", problem(ask=["b1"]) + 'part.why = { written = true, text = "Why?" }')
    code = open_assignment(room.folder).enrolments["s001"].code
    with closing(sqlite3.connect(server_folder(room.folder) / "server.sqlite3")) as database:
        database.executescript(STORED.read_text("utf-8").replace("8N73-62AL", code))
    served = serve(room.folder)
    assert [served.site.people.holder_of(digit * 40).role for digit in "12"] == ["student", "marker"]
    draft = Tab(served, "s001").draft
    assert draft["answers"] == {"1.b1": "1,25", "1.why": "Æble\nto"}
    assert [each["name"] for each in draft["attachments"]] == ["plot.png"]
