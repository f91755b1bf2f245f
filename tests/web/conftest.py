import pytest

from tests.classroom import Classroom, problem
from tests.web.serving import Served


@pytest.fixture
def serve():
    """`serve(folder)` gives a `Served`, which is closed after the test."""
    opened = []
    yield lambda folder: opened.append(Served(folder)) or opened[-1]
    for served in opened:
        served.close()


@pytest.fixture
def room(tmp_path):
    """The assignment `hw1`, with the students s001 to s003."""
    return Classroom(tmp_path / "hw1", problem(ask=["b1", "b0", "r2"]))


@pytest.fixture
def served(serve, room):
    return serve(room.folder)
