"""A throwaway assignment folder to test with."""

import json
from pathlib import Path

from grader.assignment.assignment import open_assignment
from grader.views.worked.parts import typed_answer
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade


def problem(**keys):
    return "[[problem]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


class Classroom:
    def __init__(self, folder: Path, toml: str, count=3, seed=1):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self.path = folder / "assignment.toml"
        self.path.write_text(toml, "utf-8")
        self.notes = generate(folder, numbered_students(count), seed=seed).notes

    def edit(self, old, new):
        text = self.path.read_text("utf-8")
        assert old in text
        self.path.write_text(text.replace(old, new, 1), "utf-8")

    def key(self, student):
        assignment = open_assignment(self.folder)
        return {
            f"{number}.{part.name}": typed_answer(variant, part, assignment.language)
            for number, variant in enumerate(assignment.variants(student), 1)
            for part in variant.parts
            if part.kind != "written"
        }

    def submit(self, student, answers, name=None):
        lines = [f"student = {student}", *(f"{part} = {text}" for part, text in answers.items())]
        path = self.folder / "submissions" / (name or f"{student}.txt")
        path.write_text("\n".join(lines) + "\n", "utf-8")
        return path

    def grade(self, *paths):
        self.graded = grade(self.folder, paths, feedback=False)
        return {student.id: student for student in self.graded.results.students}
