"""A term played in any order, held against a plain model of what should count."""

import csv
import errno
import io
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.grading.freshness import OutOfDate
from grader.grading.history import HandedIn
from grader.grading.record.entries import Decision
from grader.grading.record.typed import add_hand_in
from grader.grading.results import load_results
from grader.workflows.decide import add_decisions, as_marked
from grader.workflows.export import export
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade
from grader.workflows.history import history_of
from tests.record.record_support import Room

PARTS = ["1.x_mean", "1.y_mean", "1.sxx"]
SOMEONE = st.integers(0, 5)
PART_OR_TOTAL = st.sampled_from(["", "", *PARTS])
SCORE = st.sampled_from([0.5, 1.5])
ANSWERS = st.dictionaries(
    st.sampled_from(PARTS), st.sampled_from(["right", "right", "wrong", "?!"]), min_size=1
)


class Term(RuleBasedStateMachine):
    """The model is a list of hand-ins, and one of scores with what each was set on."""

    @initialize()
    def start(self):
        self.room = Room(Path(mkdtemp()) / "hw", count=2)
        self.folder, self.students, self.points = self.room.folder, ["s001", "s002"], 6
        self.serial, self.handed, self.waiting = count(1), [], {}
        self.scores, self.rows = [], {}
        self.regrade()

    def teardown(self):
        if hasattr(self, "room"):
            try:
                self.regrade()
            finally:
                shutil.rmtree(self.folder.parent)

    def student(self, number):
        return self.students[number % len(self.students)]

    def work(self, student):
        counting = (each for each in self.handed if each["student"] == student and not each["withdrawn"])
        return {part: text for each in counting for part, text in each["answers"].items()}

    def typed(self, student, answers):
        """Every hand-in differs: no wrong answer is typed twice, and a right one has its own zeros."""
        key, serial = self.room.key(student), next(self.serial)
        texts = {"wrong": f"-{serial}987.6", "?!": f"{serial} or {serial + 1}"}
        return {part: texts.get(kind, "0" * serial + key[part]) for part, kind in answers.items()}

    def made_on(self, student, part):
        work = self.work(student)
        return work.get(part) if part else work

    def score_set(self, student, part):
        """The latest, except that each answer keeps the score that it was given."""
        own = [each for each in self.scores if each["on"] == (student, part)]
        fitting = [each for each in own if part and each["work"] == self.made_on(student, part)]
        for latest in (fitting or own)[-1:]:
            holds = (latest["work"], latest["points"]) == (self.made_on(student, part), self.points)
            return latest["score"] if holds else "needs-review"
        return None

    def expected(self, student):
        work, key = self.work(student), self.room.key(student)
        if (total := self.score_set(student, "")) is not None:
            return total
        decided = {part: score for part in PARTS if (score := self.score_set(student, part)) is not None}
        if "needs-review" in decided.values():
            return "needs-review"
        if not work and len(decided) < len(PARTS):
            return "missing"
        right = {part: work.get(part, "").lstrip("0") == key[part].lstrip("0") for part in PARTS}
        return round(sum(decided.get(part, right[part] * self.points / 3) for part in PARTS), 4)

    def regrade(self, *paths, feedback=False):
        results = grade(self.folder, paths, feedback=feedback).results
        self.handed += self.waiting.values()
        self.waiting = {}
        for result in results.students:
            got, work = result.status if result.score is None else result.score, self.work(result.id)
            # Where no answer can be read, a student has no grade until that is accepted.
            unread = work and all(" or " in text for text in work.values())
            unread = unread and self.score_set(result.id, "") is None
            assert got == self.expected(result.id) or (unread and got == "needs-review")
        events = [event.answers for event in history_of(self.folder) if isinstance(event, HandedIn)]
        assert all(each["answers"] in events for each in self.handed)
        assert results == load_results(self.folder)
        assert (results.students, results.attention) == self.afresh()

    def afresh(self):
        copy = self.folder.with_name("copy")
        shutil.copytree(self.folder, copy, ignore=shutil.ignore_patterns("results", "handouts"))
        results = grade(copy, feedback=False).results
        shutil.rmtree(copy)
        return results.students, results.attention

    @rule(who=SOMEONE, answers=ANSWERS, way=st.sampled_from(["submissions", "file", "zip", "browser"]))
    def hand_in(self, who, answers, way):
        student = self.student(who)
        if student in self.waiting:
            self.regrade()
        typed, name = self.typed(student, answers), f"work-{next(self.serial)}.txt"
        hand_in = {"student": student, "answers": typed, "withdrawn": False, "path": None}
        text = "".join(f"{label} = {value}\n" for label, value in {"student": student, **typed}.items())
        if way == "submissions":
            self.waiting[student] = hand_in | {"path": self.room.put(name, text)}
            return
        self.handed.append(hand_in)
        if way == "browser":
            add_hand_in(self.folder, student, typed)
        else:
            path = self.room.outside(
                *(("all.zip", {f"{student}.txt": text}) if way == "zip" else (name, text))
            )
            self.regrade(path)
            path.unlink()

    @rule(feedback=st.booleans())
    def grade_again(self, feedback):
        self.regrade(feedback=feedback)

    @precondition(lambda self: any(not each["withdrawn"] for each in self.handed))
    @rule(which=st.integers(0, 20), by_removing=st.booleans())
    def withdraw(self, which, by_removing):
        counting = [each for each in self.handed if not each["withdrawn"]]
        hand_in = counting[which % len(counting)]
        hand_in["withdrawn"] = True
        if by_removing and hand_in["path"]:
            hand_in["path"].unlink()
            return
        events = (each for each in history_of(self.folder) if isinstance(each, HandedIn))
        self.decide(*(Decision("withdraw", subject=e.id) for e in events if e.answers == hand_in["answers"]))

    def decide(self, *decisions):
        add_decisions(open_assignment(self.folder), decisions, load_results(self.folder), "teacher")

    def note_score(self, student, part, score, *, in_table=False):
        made_on = {"work": self.made_on(student, part), "points": self.points}
        self.scores.append({"on": (student, part), "score": score, "in_table": in_table, **made_on})

    @rule(who=SOMEONE, part=PART_OR_TOTAL, score=SCORE)
    def set_score(self, who, part, score):
        self.regrade()
        student = self.student(who)
        self.decide(Decision("score", student, part, str(score)))
        self.note_score(student, part, score)

    @rule(who=SOMEONE, part=PART_OR_TOTAL, score=st.none() | SCORE)
    def edit_overrides(self, who, part, score):
        """With no score the row is deleted. Every edit also rewords all the notes."""
        self.regrade()
        on = self.student(who), part
        if self.rows.pop(on, None) != score:
            self.scores = [each for each in self.scores if not (each["in_table"] and each["on"] == on)]
            if score is not None:
                self.note_score(*on, score, in_table=True)
        self.rows |= {} if score is None else {on: score}
        note = f"note {next(self.serial)}"
        self.room.override("".join(f"{s},{p},{value},{note}\n" for (s, p), value in self.rows.items()))
        self.regrade()

    @rule(who=SOMEONE)
    def take_scores_back(self, who):
        student = self.student(who)
        events = (each for each in history_of(self.folder, student) if not isinstance(each, HandedIn))
        self.decide(*(Decision("withdraw", subject=e.id) for e in events if e.decision.action == "score"))
        self.scores = [each for each in self.scores if each["on"][0] != student]

    @rule()
    def accept_all(self):
        self.decide(*as_marked(load_results(self.folder)))

    @rule(points=st.sampled_from([6, 9, 30]))
    def change_points(self, points):
        self.room.edit(f"points = {self.points}", f"points = {points}")
        self.points = points

    @precondition(lambda self: len(self.students) < 4)
    @rule(drop_first=st.booleans())
    def change_roster(self, drop_first):
        roster = numbered_students(len(self.students) + 1)
        generate(self.folder, roster[drop_first:])
        self.students.append(roster[-1].id)

    @rule(call=st.sampled_from(["fsync", "replace"]), after=st.integers(0, 9))
    def fail_to_write(self, call, after):
        real, calls = getattr(os, call), count()

        def failing(*arguments):
            if next(calls) == after:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        def files():
            return {path: path.read_bytes() for path in self.folder.glob("results/**/*") if path.is_file()}

        before, failed = files(), True
        with patch.object(os, call, failing), suppress(OSError, GraderError):
            failed = not grade(self.folder, feedback=False)
        assert not failed or files() == before
        self.export_grades()
        self.regrade()

    @rule()
    def export_grades(self):
        try:
            path = export(self.folder, "moodle").paths[0]
        except OutOfDate:
            return
        except GraderError as error:
            assert "no grade" in str(error).lower()
            path = None
        rows = csv.reader(io.StringIO(path.read_text("utf-8-sig"))) if path else ()
        students, items = self.afresh()
        settled = (s for s in students if s.score is not None and s.id not in {i.student for i in items})
        assert {row[0]: float(row[1]) for row in rows if row[0] in self.students} == {
            student.id: student.score for student in settled
        }


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=int(os.environ.get("TERMS", 8)),
    stateful_step_count=25,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
