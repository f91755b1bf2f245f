import pytest

from tests.record.record_support import Room


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path / "hw")
