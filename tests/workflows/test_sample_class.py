import shutil
import subprocess
import sys
from pathlib import Path

from grader.grading.results import load_results

SAMPLE = Path(__file__).parents[2] / "submissions"


def test_the_sample_class_gets_the_scores_that_its_readme_gives(tmp_path):
    folder = shutil.copytree(
        SAMPLE, tmp_path / "sample", ignore=shutil.ignore_patterns("results", "handouts")
    )
    done = subprocess.run([sys.executable, "-m", "grader", "grade", folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    marks = {
        student.id: (student.score, [part.id for part in student.parts if part.score < part.max_score])
        for student in load_results(folder).students
    }
    assert marks == {
        "s001": (23, []),
        "s002": (23, []),
        "s003": (22, ["1.sxx"]),
        "s004": (21, ["2.mse", "2.t_crit"]),
        "s005": (21, ["1.r2", "2.pi_new"]),
        "s006": (None, []),
    }
