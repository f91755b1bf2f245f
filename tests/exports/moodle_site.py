"""A made-up Moodle assignment, written apart from the exports.

Its downloads have the shapes that Moodle 4.5 writes, and it takes uploads by the rules in Moodle's source.
"""

import csv
import io
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.tables.table_support import saved, workbook, zipped

DUE = datetime(2026, 3, 2, 23, 59)
HEADERS = {
    "en": "Participant|Identifier|Full name|Email address|Status|Allow submissions from|Due date|Cut-off date"
    "|Grade|Maximum grade|Marking workflow state|Grade can be changed|Last modified (submission)|Online text"
    "|Last modified (grade)|Feedback comments",
    # Model-translated.
    "sv": "Deltagare|Identifierare|Fullständigt namn|E-postadress|Status|Tillåt från|Stoppdatum|Sista datum"
    "|Betyg|Maximalt betyg|Status i arbetsflöde|Betyget kan ändras|Senast ändrad (inlämning)|Onlinetext"
    "|Senast ändrad (betyg)|Kommentarer",
}


@dataclass
class User:
    number: int
    first: str
    last: str
    email: str
    id_number: str = ""
    due: datetime | None = DUE
    sent: datetime | None = None
    work: str = ""
    grade: float | None = None
    comment: str = ""
    graded: datetime | None = None  # when the grade record last changed
    files: dict = field(default_factory=dict)


class Site:
    def __init__(self, folder, language="en", *, anonymous=False, workflow=False, typed=False):
        self.folder, self.language, self.now = folder, language, DUE - timedelta(days=7)
        self.anonymous, self.workflow, self.typed = anonymous, workflow, typed
        self.word, *self.headers = HEADERS[language].split("|")
        self.users = [
            User(53, "Kim", "Holm", "kholm@u.example", "0071"),
            User(51, "Kim", "Holm", "kholm2@u.example", "0072"),
            User(54, "Inés Sofía", "D'Ávila", "ines@u.example"),
            User(52, "Mei", "王", "mei@u.example", "0074"),
        ]

    def _time(self, time):
        if self.language == "en":
            return f"{time:%A}, {time.day} {time:%B %Y, %I:%M %p}"
        return f"veckodag, {time.day} {'februari' if time.month == 2 else 'mars'} {time:%Y, %H:%M}"

    def worksheet(self):
        hidden = {1, 2} if self.anonymous else set()
        hidden |= {4, 5, 6} if all(user.due == DUE for user in self.users) else set()
        hidden |= {index for index, shown in ((9, self.workflow), (12, self.typed)) if not shown}
        mark = "." if self.language == "en" else ","
        rows = [
            [
                *(f"{self.word} {user.number}", f"{user.first} {user.last}", user.email),
                "Submitted for grading -  - " if user.sent else "No submission -  - ",
                *("", self._time(user.due) if user.due else "", ""),
                "" if user.grade is None else f"{user.grade:.2f}".replace(".", mark),
                *(f"50{mark}00", "Not marked", "Yes", self._time(user.sent) if user.sent else "-"),
                user.work.replace("\n", ""),
                self._time(user.graded) if user.grade is not None else "-",
                user.comment.replace('<a href="notes">', "").replace("</a>", ""),
            ]
            for user in self.users
        ]
        shown = [[cell for i, cell in enumerate(row) if i not in hidden] for row in [self.headers, *rows]]
        return saved(self.folder, "worksheet.csv", "\ufeff" + as_csv(shown))

    def course_list(self, name):
        """`participants` has the teacher too, and `gradebook` has ID numbers, of which one is empty."""
        if name.startswith("participants"):
            rows = [
                ["First name", "Last name", "Email address", "Groups"],
                ["Tea", "Cher", "t@u.example", ""],
            ]
            rows += [[user.first, user.last, user.email, ""] for user in self.users]
        else:
            header = (
                "First name,Last name,ID number,Institution,Department,Email address,Assignment: HW (Real)"
            )
            rows = [[*header.split(","), "Course total (Real)", "Last downloaded from this course"]]
            rows += [
                [u.first, u.last, u.id_number, "", "", u.email, "-", "-", "1772500000"] for u in self.users
            ]
        return saved(self.folder, name, workbook(rows) if name.endswith(".xlsx") else as_csv(rows))

    def submissions(self):
        files = {}
        for user in (user for user in self.users if user.sent):
            name = self.word if self.anonymous else f"{user.first} {user.last}".replace("'", "")
            start = f"{name}_{user.number}_assignsubmission"
            if self.typed:
                page = (
                    f"<!DOCTYPE html><html><body><p>{'<br>'.join(user.work.splitlines())}</p></body></html>"
                )
                files[f"{start}_onlinetext_onlinetext.html"] = page
            else:
                files[f"{start}_file/answers.txt"] = user.work
        return saved(self.folder, "submissions.zip", zipped(files))

    def upload(self, path):
        self.now += timedelta(minutes=5)
        (self._take_files if path.suffix == ".zip" else self._take_grades)(path)

    def _user(self, number):
        return next(user for user in self.users if user.number == int(number))

    def _take_files(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                folder, file = name.split("/")
                _, number, *plugin = folder.split("_")
                assert plugin == ["assignsubmission", "file", ""]
                user = self._user(number)
                user.files[file], user.graded = archive.read(name).decode(), user.graded or self.now

    def _take_grades(self, path):
        identifier, grade, modified, comments = (self.headers[i] for i in (0, 7, 13, 14))
        for row in csv.DictReader(io.StringIO(path.read_text("utf-8"))):
            user = self._user(row[identifier][len(self.word) :])
            if user.graded and user.graded > english_time(row[modified]) + timedelta(minutes=1):
                continue
            if row[grade] and (value := float(row[grade].replace(",", "."))) <= 50:
                user.grade, user.graded = value, self.now
            user.comment = row.get(comments, user.comment)


def english_time(text):
    """As PHP's `strtotime`, whose failure counts as 1970."""
    for shape in "%Y-%m-%d %H:%M", "%A, %d %B %Y, %I:%M %p":
        try:
            return datetime.strptime(text, shape)
        except ValueError:
            pass
    return datetime(1970, 1, 1)


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
