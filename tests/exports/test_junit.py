from xml.etree import ElementTree

from grader.workflows.export import export
from tests.classroom import Classroom, problem


def test_each_student_is_a_suite_and_only_marked_work_can_fail(tmp_path):
    room = Classroom(tmp_path, problem(exercise="fit-line", ask=["b1", "b0"]), count=5)
    room.submit("s001", room.key("s001"))
    room.submit("s002", room.key("s002") | {"1.b0": "]]><x>\x1b[2J\uffff"})
    room.submit("s003", {})
    (tmp_path / "overrides.csv").write_text("student,part,score,note\ns005,,1,\n")
    room.grade()

    root = ElementTree.parse(export(tmp_path, "junit").paths[0]).getroot()
    cases = {(case.get("classname"), case.get("name")): case for case in root.iter("testcase")}
    outcomes = {key: [child.tag for child in case] for key, case in cases.items() if key[0].startswith("s")}
    assert outcomes == {
        ("s001", "1.b1"): [],
        ("s001", "1.b0"): [],
        ("s002", "1.b1"): [],
        ("s002", "1.b0"): ["failure"],
        ("s003", "submission"): ["error"],
        ("s004", "submission"): ["skipped"],
        ("s005", "total"): ["failure"],
    }
    assert "]]><x>" in cases["s002", "1.b0"][0].text
    assert len(cases) == int(root.get("tests")) == len(outcomes) + len(room.graded.results.attention)
    assert (root.get("failures"), root.get("skipped")) == ("2", "1")
