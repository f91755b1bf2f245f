import pytest

from grader.assignment.assignment import open_assignment
from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from tests.classroom import Classroom, problem

FIT = problem(exercise="fit-line")
SPARROWS = problem(scenario="sparrows", ask=["b1", "b0", "r2"])


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ('titel = "x"\n' + FIT, r"titel: unknown key. Did you mean `title`"),
        (FIT + FIT + "tolerence.rel = 0.1", r"problem 2, tolerence: .*`tolerance`"),
        (FIT + "tolerance.rell = 0.1", r"problem 1, tolerance.rell: .*`rel`"),
        (FIT + "tolerance.rel = 5", r"tolerance.rel: give a share"),
        (FIT + "part.b1.point = 2", r"part.b1.point: .*`points`"),
        (FIT + "part.bl.points = 2", r"part.bl: .*`b1`|part.bl: .*`b0`"),
        (FIT + 'alternative = "two sided"', r"alternative: .*`two-sided`"),
        (FIT + "level = 95", r"level: .*0\.95"),
        (FIT + 'ask = ["ci_b2"]', r"ask: `ci_b2` is not a quantity. Did you mean `ci_b[01]`"),
        (FIT + 'ask = ["b1", "b1"]', r"asked twice"),
        (FIT + 'ask = ["f_lof"]', r"`f_lof` is undefined"),
        (FIT + 'scenario = "sparow"', r"`sparrows`"),
        (FIT + "points = 1\npart.b1.points = 2", r"points: a total of 1"),
        (problem(exercise="fitline"), r"problem 1: .*`fit-line`"),
        (problem(scenario="sparrows", ask=["residual.14"]), r"past the last of the 13"),
        (problem(data="gone.csv", ask=["b1"]), r"problem 1: .*gone.csv"),
        ('language = "dk"\n' + FIT, r"language: .*`da`"),
        (FIT + 'ask = ["slope"]', r"`slope` is not a quantity. Did you mean `b1`"),
        (FIT + 'language = "da"', r"problem 1, language: .* Move it to the top of the file"),
        ("title = Homework\n" + FIT, r"line 1.* Put words in straight quotes"),
        ('title = "x"', r"problem: this is required"),
        ("[[problem]\n", r"not valid TOML.*line 1"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_spelling(tmp_path, toml, named):
    with pytest.raises(GraderError, match=rf"(?s)assignment\.toml.*({named})"):
        Classroom(tmp_path, toml)
    assert not variants_path(tmp_path).exists()


@pytest.mark.parametrize(
    ("toml", "points"),
    [
        (SPARROWS, [1, 1, 1]),
        (SPARROWS + "part.b0.points = 3", [1, 3, 1]),
        (SPARROWS + "points = 6", [2, 2, 2]),
        (SPARROWS + "points = 6\npart.b0.points = 5", [0.5, 5, 0.5]),
        ("points = 30\n" + SPARROWS + SPARROWS + "points = 6", [8, 8, 8, 2, 2, 2]),
    ],
)
def test_points(tmp_path, toml, points):
    sheet = open_assignment(Classroom(tmp_path, toml, 1).folder).paper("s001").sheet
    assert [part.points for part in sheet.parts] == points


def test_the_most_specific_tolerance_wins(tmp_path):
    toml = "tolerance.abs = 1\n" + SPARROWS + SPARROWS + "tolerance.abs = 2\npart.b0.tolerance.abs = 3"
    worths = open_assignment(Classroom(tmp_path, toml, 1).folder).paper("s001").worths
    assert [worth.tolerance.abs for problem in worths for worth in problem.values()] == [1, 1, 1, 2, 3, 2]


@pytest.mark.parametrize(
    ("rel", "note"),
    [
        (0.01, "1.r2: the tolerance passes the mistake `adjusted_r2`"),
        (1e-6, "1.b1: the tolerance is tighter"),
    ],
)
def test_generate_says_what_a_tolerance_gets_wrong(tmp_path, rel, note):
    assert any(
        found.startswith(note) for found in Classroom(tmp_path, f"{SPARROWS}tolerance.rel = {rel}").notes
    )


def test_generate_says_what_fixed_data_cannot_tell_apart(tmp_path):
    notes = Classroom(tmp_path, problem(scenario="blood-pressure", ask=["ss_lof"])).notes
    assert any("1.ss_lof" in note and "guess" in note for note in notes)
