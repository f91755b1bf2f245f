import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.content import BUILT_IN
from grader.grading.release import release
from grader.language import Language
from grader.views.worked.parts import typed_answer
from grader.workflows.fresh_problems import STUDENT, exercise_titles, graded_in, practice_problem
from grader.workflows.init import init
from tests.classroom import Classroom, problem


def key_of(practice):
    (variant,) = practice.assignment.variants(STUDENT)
    return {f"1.{part.name}": typed_answer(variant, part, Language()) for part in variant.parts}


def kinds(practice):
    return [part.kind for part in practice.assignment.variants(STUDENT)[0].parts] if practice else []


@pytest.fixture
def visitor(tmp_path, serve):
    """At an assignment that has no roster and no sheets."""
    init(tmp_path / "hw1", None)
    return serve(tmp_path / "hw1").client()


def test_every_exercise_can_be_practised_to_full_marks(tmp_path, serve):
    room = Classroom(tmp_path / "hw1", problem(ask=["b1"]), count=1)
    client = serve(room.folder).client()
    for name in exercise_titles():
        key, base = key_of(practice_problem(name, 7, Language(), [])), f"/practice/{name}/7/"
        assert client.get(base).status_code == 200, name
        verdicts = client.post(base + "mark", json={"answers": key}).json["verdicts"]
        assert {part: each["tone"] for part, each in verdicts.items()} == dict.fromkeys(key, "good"), name
        assert "Right answer" in client.post(base + "solution", data={}).text, name


def test_it_needs_no_roster_and_each_visit_has_new_data(visitor):
    first, second = (visitor.get("/practice/fit-line/").location for _ in range(2))
    assert visitor.get(first + "data").data != visitor.get(second + "data").data


def test_no_file_and_no_exercise_of_the_instructors_can_be_named(visitor, tmp_path):
    (tmp_path / "hw1" / "exercises").mkdir()
    shutil.copy(BUILT_IN / "exercises" / "fit-line.toml", tmp_path / "hw1" / "exercises" / "exam.toml")
    for name in "exam", "assignment.toml", "fit-line.toml":
        assert visitor.get(f"/practice/{name}/1/").status_code == 404


@pytest.mark.parametrize("own_copy", [False, True])
def test_real_data_are_held_back_until_their_feedback_is_released(tmp_path, serve, own_copy):
    folder = tmp_path / "hw1"
    folder.mkdir()
    shutil.copy(BUILT_IN / "exercises" / "scenarios" / "fuel.csv", folder / "cars.csv")
    x, y = (folder / "cars.csv").read_text().splitlines()[0].split(",")[-2:]
    source = {"data": "cars.csv", "x": y, "y": x} if own_copy else {"scenario": "fuel"}
    client = serve(Classroom(folder, problem(ask=["b1"], **source), count=1).folder).client()
    assert client.get("/practice/own-sample/").status_code == 409
    assert client.post("/practice/own-sample/1/solution").status_code == 409
    assert client.get("/practice/fit-line/1/").status_code == 200
    release(folder, "me")
    assert client.get("/practice/own-sample/1/").status_code == 200


def test_no_answer_that_is_the_same_for_everyone_is_practised_while_it_is_graded(tmp_path):
    names = list(exercise_titles())
    room = Classroom(tmp_path / "hw1", "".join(problem(exercise=name) for name in names), count=1)
    graded = [graded_in(open_assignment(room.folder))]
    practised = {name: practice_problem(name, 7, Language(), graded) for name in names}
    assert any("formula" in kinds(practice_problem(name, 7, Language(), [])) for name in names)
    for name, practice in practised.items():
        assert "formula" not in kinds(practice), name
        for part in practice.assignment.variants(STUDENT)[0].parts if practice else ():
            assert not part.options or part.truths.inputs, (name, part.name)
    assert "choice" in kinds(practised["slope-test"]) and len(kinds(practised["fit-line"])) > 3


def test_marking_in_many_threads_gives_what_it_gives_in_one():
    def marks(job):
        practice = practice_problem(job[0], job[1], Language(), [])
        typed = key_of(practice)
        return practice.marked(typed | {list(typed)[job[2] % len(typed)]: "3.1416"})

    names = "full-analysis", "multiple-output", "lack-of-fit", "slope-test"
    jobs = [(name, seed, slip) for name in names for seed in (11, 12) for slip in range(4)]
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(marks, jobs))
    finally:
        sys.setswitchinterval(usual)
    assert together == list(map(marks, jobs))
