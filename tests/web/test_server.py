"""What only waitress and the real command show."""

import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection
from subprocess import PIPE

import pytest
from waitress import wasyncore

from benchmarks.serving.visitor import Visitor, serving
from grader.common.limits import MEGABYTE
from grader.web import gate, practice
from grader.web.kept import Kept
from grader.web.server import LOOPBACK, Server


@pytest.fixture
def server(served):
    server = Server(served.app, LOOPBACK, 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield server
    waitress = server._server
    waitress.task_dispatcher.shutdown()
    with suppress(OSError):  # it may close before it has been woken
        waitress.trigger.pull_trigger(lambda: wasyncore.close_all(waitress._map))
    thread.join(10)


@pytest.mark.parametrize(
    ("who", "path", "megabytes", "status"),
    [
        (None, "/enter", 3, 413),
        (None, "/nowhere", 3, 413),
        (None, "/work/hw1/attach", 3, 413),
        ("s001", "/work/hw1/draft", 3, 413),
        ("s001", "/work/hw1/attach", 12, 413),
        ("s001", "/staff/assignment/hw1/files/upload", 3, 413),
        ("s001", "/work/hw1/attach", 3, 400),
        ("instructor", "/staff/assignment/hw1/files/upload", 12, 400),
    ],
)
def test_a_body_past_the_senders_limit_is_refused_unread(served, server, who, path, megabytes, status):
    """A 400 is the application's own answer, to a body that has come."""
    cookie = Visitor(served.person(who).link(server.address)).headers["Cookie"] if who else ""
    connection, size = HTTPConnection(LOOPBACK, server.port, timeout=20), megabytes * MEGABYTE
    body = b"" if status == 413 else b"x" * size
    connection.request("POST", path, body, {"Content-Length": str(size), "Cookie": cookie})
    assert connection.getresponse().status == status


def test_practice_leaves_the_threads_of_hand_ins_alone(served, server, monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr(practice, "exercise_titles", lambda: may_end.wait(60) and {})
    crowd = [HTTPConnection(LOOPBACK, server.port, timeout=60) for _ in range(gate.THREADS + 2)]
    for each in crowd:
        each.request("GET", "/practice/")

    def hand_in():
        student = Visitor(served.person("s001").link(server.address))
        student.open_sheet("hw1")
        student.save({"1.b1": "1"})
        return student.hand_in()

    with ThreadPoolExecutor(1) as pool:
        try:
            assert pool.submit(hand_in).result(40)
        finally:
            may_end.set()
    assert {each.getresponse().status for each in crowd} == {200}


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_stopping_prints_nothing(room, name):
    with serving(room.folder, stderr=PIPE) as (process, link):
        Visitor(link).get("/staff/assignment/hw1/")
        process.send_signal(getattr(signal, name))
        assert process.communicate(timeout=60)[1] == ""


def test_of_what_is_large_only_the_last_few_are_kept():
    kept, read = Kept(most=2), []
    for key in "abacab":
        kept(key, [], lambda key=key: read.append(key))
    assert read == list("abcb")
