import subprocess
import sys


def test_a_page_replaces_no_other_kind_of_file(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("id\ns001\n")
    command = [sys.executable, "-m", "grader", "show", "fit-line", "--page", roster]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, roster.read_text()) == (2, "", "id\ns001\n")
    assert ".html" in done.stderr
