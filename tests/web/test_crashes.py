"""The real command, killed, starved of disk and run beside `grade`."""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import count
from subprocess import DEVNULL

import pytest

from benchmarks.serving.visitor import Failed, Visitor, serving
from grader.grading.record.store import load_record
from grader.grading.record.typed import receipts
from grader.grading.results import load_results
from grader.web.database import Database
from grader.web.people import People
from grader.workflows.grade import grade

STUDENTS = "s001", "s002", "s003"
KILLS = 12


def at_their_sheets(room, staff_link, students=STUDENTS):
    people, base = People(Database(room.folder)), staff_link.partition("/enter")[0]
    visitors = [Visitor(people.student(student).link(base)) for student in students]
    for visitor in visitors:
        visitor.open_sheet("hw1")
    return visitors


def kept(room):
    return {each.id: each.hand_in.answers for each in receipts(load_record(room.folder).entries)}


def test_no_hand_in_with_a_receipt_is_lost_when_the_server_is_killed(room):
    acknowledged, numbers, chance = {}, count(1), random.Random(1)

    def keep_handing_in(visitor):
        try:
            while True:
                visitor.save({"1.b1": f"{next(numbers)}.5"})
                acknowledged[visitor.hand_in()] = visitor.answers
        except (OSError, HTTPException):
            return visitor.answers

    drafts = [{}] * len(STUDENTS)
    for _ in range(KILLS):
        with serving(room.folder, stderr=DEVNULL) as (server, link), ThreadPoolExecutor() as pool:
            visitors, enough = at_their_sheets(room, link), len(acknowledged) + 5
            for visitor, draft in zip(visitors, drafts, strict=True):
                assert float(visitor.answers.get("1.b1", 0)) >= float(draft.get("1.b1", 0))
            jobs = [pool.submit(keep_handing_in, visitor) for visitor in visitors]
            while len(acknowledged) < enough and not any(job.done() for job in jobs):
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.05))
            server.kill()
            drafts = [job.result() for job in jobs]
    assert len(acknowledged) >= 5 * KILLS and acknowledged.items() <= kept(room).items()
    assert {result.status for result in room.grade().values()} == {"graded"}


def test_grading_beside_the_server_loses_nothing_and_both_agree(room):
    def hand_in_often(student, visitor):
        for number in range(10):
            visitor.save({"1.b1": f"{number}.5"})
            visitor.hand_in()
            time.sleep(0.05)
        visitor.save(keys[student])
        visitor.hand_in()

    keys = {student: room.key(student) for student in STUDENTS}
    with serving(room.folder, stderr=DEVNULL) as (_, link), ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(hand_in_often, *pair)
            for pair in zip(STUDENTS, at_their_sheets(room, link), strict=True)
        ]
        while not all(job.done() for job in jobs):
            grade(room.folder)
        assert [job.result() for job in jobs] == [None] * 3 and len(kept(room)) == 33
        end = time.monotonic() + 120
        while {s.score for s in load_results(room.folder).students} != {3} and time.monotonic() < end:
            time.sleep(0.2)
        assert {student.score for student in load_results(room.folder).students} == {3}
        assert not grade(room.folder).changes


@pytest.mark.skipif(sys.platform != "linux", reason="it sets a limit on another process")
def test_when_nothing_can_be_written_there_is_no_receipt_and_afterwards_all_goes_on(room):
    import resource

    with serving(room.folder, stderr=DEVNULL) as (server, link):
        (visitor,) = at_their_sheets(room, link, ["s001"])
        visitor.save(room.key("s001"))
        usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (10, usual[1]))
        for action in visitor.hand_in, lambda: visitor.save({"1.b1": "1"}):
            with pytest.raises(Failed, match=r"507.*has not been received"):
                action()
        assert not kept(room)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
        assert [visitor.hand_in()] == list(kept(room))
    assert room.grade()["s001"].score == 3
