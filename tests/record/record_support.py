"""A small class, and the commands that a teacher would type."""

from typer.testing import CliRunner

from grader.cli.app import app
from grader.common.errors import GraderError
from grader.grading.results import load_results
from tests.classroom import Classroom, problem
from tests.tables.table_support import saved, zipped

ASSIGNMENT = "points = 6\n" + problem(exercise="fit-line", ask=["x_mean", "y_mean", "sxx"])
HEADER = "student,part,score,note\n"
WRONG = "-987.6"


class Room(Classroom):
    """Three parts of 2 points each, none of which follows from a wrong answer to another."""

    def __init__(self, folder, toml=ASSIGNMENT, count=3):
        super().__init__(folder, toml, count)

    def text(self, student, only=None, wrong=()):
        answers = {part: WRONG if part in wrong else key for part, key in self.key(student).items()}
        lines = (f"{part} = {text}\n" for part, text in answers.items() if only is None or part in only)
        return f"student = {student}\n" + "".join(lines)

    def put(self, name, content):
        return saved(self.folder / "submissions", name, content)

    def outside(self, name, content):
        return saved(self.folder.parent, name, zipped(content) if isinstance(content, dict) else content)

    def override(self, rows, name="overrides.csv"):
        return saved(self.folder, name, HEADER + rows)

    def run(self, command, *arguments):
        done = CliRunner().invoke(app, [command, str(self.folder), *map(str, arguments)])
        if isinstance(done.exception, GraderError) or not isinstance(done.exception, SystemExit | None):
            raise done.exception
        return done

    def scores(self, *paths):
        """After grading: each student's score, or else their status."""
        return [s.status if s.score is None else s.score for s in self.grade(*paths).values()]

    @property
    def items(self):
        return load_results(self.folder).attention

    def open_for(self):
        return [(item.student, item.kind) for item in self.items]
