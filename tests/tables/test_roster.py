import re
from datetime import date, datetime, timedelta, timezone

import pytest

from grader.common.errors import GraderError
from grader.tables.records import Student
from grader.tables.roster import read_roster
from grader.tables.timestamps import read_times
from tests.tables.table_support import saved, workbook


def read(tmp_path, content):
    return read_roster(saved(tmp_path, "roster", content))


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,Åse Ørn\ns002,Bo Berg\n",
        "Hold 3, forår\n\nNavn;Studienr.\nÅse Ørn;007\n;\nBo Berg;s002\nI alt;2\n".encode("cp1252"),
        "Förnamn\tEfternamn\tStudent-ID\r\nÅse\tØrn\t007\r\nBo\tBerg\ts002\r\n".encode("utf-16"),
        "Student,Matric no\nÅse Ørn,007\nBo Berg,s002\n",
        "student,Full name\n\u200b007 ,Åse  Ørn\nstudent,Full name\ns002,Bo Berg\n",
        "007,Åse Ørn\ns002,Bo Berg\n",
        workbook([["Read me"]], [["Class list"], ["ID", "Name"], ["007", "Åse Ørn"], ["s002", "Bo Berg"]]),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [Student("007", "Åse Ørn"), Student("s002", "Bo Berg")]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("007\n008\n\n009\n", ["007", "008", "009"]),
        ("ann\nbo\n", ["ann", "bo"]),
        ("s001, s002, s003\n", ["s001", "s002", "s003"]),
        ("STAT 101 class list\n\ns001\ns002\n", ["s001", "s002"]),
        ("Name,Spring class\n\nid\ns001\n", ["s001"]),
        ("name,id\nAnn,s1\nSum,s2\n", ["s1", "s2"]),
        ("id,name\ns1,Berg, Ann\n", ["s1"]),
        ("ann@uni.example\nbo@uni.example", ["ann@uni.example", "bo@uni.example"]),
        ("Name,E-mail address\nAnn,ann@uni.example\n", ["ann@uni.example"]),
        ("id\n1001.0\n1002.0\n", ["1001", "1002"]),
        (workbook([["id"], [20261234], [20261235]]), ["20261234", "20261235"]),
        (
            "First name,Surname,ID number,Email address\nA,B,s1,a@u.example\nC,D,,c@u.example",
            ["s1", "c@u.example"],
        ),
    ],
)
def test_ids_stay_text(tmp_path, content, ids):
    assert [student.id for student in read(tmp_path, content)] == ids


def test_a_canvas_gradebook(tmp_path):
    students = read(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (5501)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10.00\n"Berg, Ann",1001,s001,ann,A,\n"Dahl, Bo",1002,,bo@u.example,A,\n'
        '"Ek, Cy",1003,,,A,\n"Student, Test",1999,,9f8e7d,A,\n',
    )
    assert students == [
        Student("s001", "Berg, Ann", "", {"username": "ann", "canvas_id": "1001"}),
        Student("bo@u.example", "Dahl, Bo", "bo@u.example", {"canvas_id": "1002"}),
        Student("1003", "Ek, Cy", "", {"canvas_id": "1003"}),
    ]


@pytest.mark.parametrize(
    ("content", "student"),
    [
        (
            "Identifier,Full name,Email address,Status,Grade\nParticipant 4401,Ann Berg,a@u.example,,\n",
            Student("a@u.example", "Ann Berg", "a@u.example", {"moodle_participant": "4401"}),
        ),
        (
            "Id;Status;Karakter\nDeltager 4401;;\n",
            Student("participant-4401", aliases={"moodle_participant": "4401"}),
        ),
    ],
)
def test_a_moodle_worksheet(tmp_path, content, student):
    assert read(tmp_path, content) == [student]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id\ns001\ns002\ns001\n", "row 4: the id `s001` repeats `s001` in row 2"),
        ("id\nÅse\na\u030ase\n", "`åse` repeats `Åse`"),
        ("id,name\ns001,Ann\n,Bo\n", "row 3 (`Bo`) has no id"),
        ("id\n../up\n", "`../up` has '/'"),
        ("id\n..\n", "`..` starts or ends with a point"),
        ("id\na\\b\n", "a file name cannot hold"),
        ("id\nC:x\n", "a file name cannot hold"),
        ("id\ncon.1\n", "Windows reserves"),
        ("id\n" + "a" * 101, "limit of 100"),
        ("id\n1.23457E+11\n", "rounded by a spreadsheet"),
        (workbook([["id"], [date(2026, 3, 1)]]), "into the date"),
        ("name,group\nAnn,1\n", "The columns are: `name`, `group`"),
        ("ann\ns002\ns003\n", "is `ann` a header or a student?"),
        ("s001\ns002\nstudent\nt001\n", "students stand above it"),
        ('id,name\ns001,"Ann\ns002,"Bo\n', "stray quotation mark"),
        ("name,id\nBerg, Ann,s1\n", "row 2 has more cells"),
        ("id,name\n", "no students"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unfit_roster_is_refused_by_name(tmp_path, content, message):
    with pytest.raises(GraderError, match=re.escape(message)):
        read(tmp_path, content)


AFTERNOON = datetime(2026, 3, 22, 14, 5)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("2026-03-22T14:05:00", [AFTERNOON]),
        ("3/22/26 2:05 PM", [AFTERNOON]),
        ("22/03/2026 14.05.00", [AFTERNOON]),
        ("Sunday, 22 March 2026, 2:05 PM", [AFTERNOON]),
        ("Sunday, March 22, 2026, 2:05 PM", [AFTERNOON]),
        ("søndag den 22. marts 2026, 14:05", [AFTERNOON]),
        ("2026/03/22 2:05:00 em CET", [AFTERNOON]),
        ("2026/03/22 2:05:00 PM GMT+1", [AFTERNOON.replace(tzinfo=timezone(timedelta(hours=1)))]),
        ("02.03.2026 12:05 AM", [datetime(2026, 3, 2, 0, 5)]),
        ("02/03/2026 14:05", [datetime(2026, 3, 2, 14, 5), datetime(2026, 2, 3, 14, 5)]),
        ("-", []),
        ("31/02/2026 14:05", []),
    ],
)
def test_times(text, times):
    assert read_times([text]) == [tuple(times)]


def test_one_date_settles_its_column():
    assert read_times(["3/2/2026 14:05", "3/22/2026 14:05"])[0] == (datetime(2026, 3, 2, 14, 5),)
