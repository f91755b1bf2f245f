"""Feed damaged files to every reader, and try each stated limit, under a 1 GB cap.

    python benchmarks/fuzz_files.py [ROUNDS] [SEED]

A reader may answer or refuse. Any other exception, or a slow case, fails the run.
"""

import io
import random
import resource
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import xlsxwriter

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem
from grader.common import limits
from grader.common.errors import GraderError
from grader.submission.collect import collect, sort_out
from grader.submission.containers import read_file
from grader.submission.gathering.search import search
from grader.tables.data import read_table
from grader.tables.records import Student
from grader.tables.roster import read_roster

MEMORY_CAP = 1024 * limits.MEGABYTE
SLOW_SECONDS = 1.0

STUDENTS = [Student("s001", "Ann Berg", "ann@u.example", {"canvas_id": "1001"}), Student("s002", "Bo Dahl")]
PROBLEM = SheetProblem(1, None, {}, (SheetPart("1.b1", "number", 1), SheetPart("1.ci_b1", "interval", 1)))
SHEETS = {student.id: Sheet(student.id, (PROBLEM,), f"ABCD-{student.id}") for student in STUDENTS}
PIECES = [
    *(piece.encode() for piece in ',;\t\n\r"=:#{}[]<>/\\ \0.-%eE0²ø−'),
    *(b"student", b"1.b1", b"Total", b"NA", b"1e999999", b"9" * 5000, b"\xff\xfe", b"..", b"XFD1048576"),
    *(b"4000000000", b"1,234", b"Participant 1", b"sep=;\n", b"31/02/2026 25:61", b" " * 5000),
]


def workbook(rows: Sequence[Sequence[object]]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(2, 2, None, book.add_format({"num_format": "0%"}))
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def unzipped(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def samples() -> dict[str, bytes]:
    texts = {
        "answers.txt": "# Øvelse\nstudent = s001\nsheet = ABCD-s001\n1.b1 = 0,27\n1.ci_b1 = [0,2; 0,3]\n",
        "answers.json": '{"student": "s001", "1.b1": 0.27, "1.ci_b1": [0.24, 0.3]}',
        "answers.csv": 'part,answer\nstudent,s001\n1.b1,0.27\n1.ci_b1,"[0.2, 0.3]"\n',
        "form.csv": "Timestamp,Email,1.b1\n3/2/2026 9:00,ann@u.example,1\n3/4/2026 9:00,ann@u.example,2\n",
        "data.csv": "Birds\n\nage;wing\n3;1,4\n4;NA\n5;2,2\n6;2,4\n8;3,1\nTotal;9,1\n",
        "canvas.csv": "Student,ID,SIS User ID,SIS Login ID,Section\n"
        'Points Possible\n"Berg, Ann",1001,s001,a,A\n',
        "moodle.csv": "Identifier,Full name,ID number,Status,Last modified (submission)\n"
        'Participant 44,Bo Dahl,s002,Submitted,"2 March 2026, 2:05 PM"\n',
    }
    files = {name: text.encode() for name, text in texts.items()}
    files["form.xlsx"] = workbook([["Timestamp", "student", "1.b1"], [datetime(2026, 3, 2), "s001", 0.27]])
    files["data.xlsx"] = workbook([["x", "y"], [1, 2.5], [2, 3.5], [3, 7]])
    files["all.zip"] = zipped(
        {
            "bergann_LATE_1001_77001_answers.txt": files["answers.txt"],
            "Bo Dahl_44_assignsubmission_file/work.zip": zipped({"a.csv": files["answers.csv"]}),
        }
    )
    return files


def damaged(content: bytes, generator: random.Random) -> bytes:
    """Most damage to a zip goes inside it, since its checksums would stop the rest at the door."""
    if content.startswith(b"PK") and generator.random() < 0.8:
        parts = unzipped(content)
        name = generator.choice([name for name in parts if not name.startswith(("docProps", "xl/theme"))])
        return zipped(parts | {name: damaged(parts[name], generator)})
    for _ in range(generator.randint(1, 6)):
        start = generator.randint(0, len(content))
        end = start + generator.choice([0, 0, 1, 1, 2, 5, 30])
        piece = generator.choice(
            [b"", generator.randbytes(1), content[start:end] * 3, *generator.sample(PIECES, 5)]
        )
        content = content[:start] + piece + content[end:]
    return content


def collected(path: Path) -> None:
    """`collect` survives anything, so what it reports is raised here to be counted."""
    attention = collect(sort_out(search(path), STUDENTS, SHEETS)).attention
    if reasons := " ".join(dict.fromkeys(note.reason for note in attention)):
        raise (RuntimeError if "A fault in grader" in reasons else GraderError)(reasons)


READERS: dict[str, Callable[[Path], object]] = {
    "read_file": lambda path: read_file(path.name, path.read_bytes()),
    "read_table": read_table,
    "read_roster": read_roster,
    "collect": collected,
}


def attempt(reader: str, path: Path) -> tuple[str, str, float]:
    """The outcome, its message, and the processor time."""
    start = time.process_time()
    try:
        READERS[reader](path)
        outcome, message = "read", ""
    except GraderError as error:
        outcome, message = "refused", str(error).removeprefix(f"{path}: ")
    except Exception as error:
        outcome, message = "crashed", repr(error)
    return outcome, message, time.process_time() - start


def past_the_limits() -> Iterator[tuple[str, str, str, bytes]]:
    """What is tried, the reader, the file's name and its content."""
    book = unzipped(workbook([["a", 1]]))
    sheet = "xl/worksheets/sheet1.xml"
    full = bytes(limits.ANSWER_FILE_BYTES)
    yield "a 6 MB answer file", "collect", "s001.txt", bytes(6 * limits.MEGABYTE)
    yield "a million lines", "collect", "s001.txt", b"a=1\n" * 1_000_000
    yield "a million JSON values", "collect", "s001.json", b'{"a":[' + b"1," * 1_000_000 + b"1]}"
    yield (
        "a form of 1.5 million cells",
        "collect",
        "a.csv",
        b"student,1.b1" + (b",1" * 98 + b"\n1,1") * 15_000,
    )
    yield "a 60 MB table", "read_table", "a.csv", bytes(60 * limits.MEGABYTE)
    yield "10 million rows", "read_table", "a.csv", b"1,2\n" * 10_000_000
    yield "a row of 20 million cells", "read_roster", "a.csv", b"1," * 20_000_000
    far = book[sheet].replace(b'r="B1"', b'r="XFD6000"')
    yield "a workbook with one far cell", "collect", "s001.xlsx", zipped(book | {sheet: far})
    rows = b"<row>" + b"<c><v>1</v></c>" * 5000 + b"</row>" + b"<row><c><v>1</v></c></row>" * 15_000
    unplaced = book[sheet].replace(b"</sheetData>", rows + b"</sheetData>")
    yield "a workbook of unplaced cells", "collect", "s001.xlsx", zipped(book | {sheet: unplaced})
    yield "a workbook of 100 MB unpacked", "collect", "s001.xlsx", zipped(book | {sheet: full * 20})
    yield "a zip of 1 GB unpacked", "collect", "a.zip", zipped({f"{i}.txt": full for i in range(200)})
    yield "a zip of 200,000 entries", "collect", "a.zip", zipped({f"{i}": b"" for i in range(200_000)})
    yield (
        "zips four deep",
        "collect",
        "a.zip",
        zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}),
    )


def try_limits(folder: Path) -> bool:
    fine = True
    for title, reader, name, content in past_the_limits():
        (folder / name).write_bytes(content)
        outcome, message, seconds = attempt(reader, folder / name)
        fine &= outcome == "refused" and "limit" in message and seconds < SLOW_SECONDS
        print(f"{title:32} {seconds:5.2f} s  {message or outcome}")
    return fine


def fuzz(folder: Path, rounds: int, seed: int) -> bool:
    files, counts, slowest = samples(), Counter[str](), 0.0
    for number in range(rounds):
        generator = random.Random(f"{seed} {number}")
        name = generator.choice(list(files))
        (folder / name).write_bytes(damaged(files[name], generator))
        for reader in READERS:
            outcome, message, seconds = attempt(reader, folder / name)
            counts[outcome] += 1
            slowest = max(slowest, seconds)
            if outcome == "crashed" or seconds > SLOW_SECONDS:
                print(f"round {number}, {reader} on {name}: {outcome} in {seconds:.2f} s {message[:200]}")
    tally = ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("read", "refused", "crashed"))
    print(f"{rounds} damaged files through {len(READERS)} readers: {tally}; slowest {slowest:.2f} s")
    return not counts["crashed"] and slowest <= SLOW_SECONDS


def main(rounds: int = 10_000, seed: int = 1) -> int:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    with tempfile.TemporaryDirectory() as folder:
        return int(not all([try_limits(Path(folder)), fuzz(Path(folder), rounds, seed)]))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
