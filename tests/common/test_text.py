import pytest

from grader.common.parallel import map_all
from grader.common.text import decode, inert


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Åsa;Søren;Ærø\n", "ci = 0.27 ± 0.03\n", "R² = ½ – 2×3\n", "å"])
def test_decoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text", ["::error::x", "  ::stop-commands::x", "a ##[error]x", "a\r::error::x", "\x1b[2J"]
)
def test_outside_text_is_no_command(text):
    line = inert(text)
    assert line.isprintable()
    assert not line.lstrip().startswith("::")
    assert "##[" not in line


def test_work_spread_over_processes_keeps_its_order():
    assert map_all(lambda number: -number, range(300)) == [-number for number in range(300)]
