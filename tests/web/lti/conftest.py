from functools import cache
from types import SimpleNamespace

import jwt.algorithms
import pytest
from cryptography.hazmat.primitives import serialization
from jwcrypto.jwk import JWK

from grader.tables.records import Student
from grader.web.lti import courier, keys, outbox
from grader.workflows.generate import generate
from tests.web.lti.campus import Campus, person
from tests.web.lti.visiting import Visit, link_course, pick

NAMES = {"s001": "Ada Berg", "s002": "Bo Dahl", "s003": "Cy Ek"}  # made up

_load_key, _make_key = cache(serialization.load_pem_private_key), cache(JWK.generate)


@pytest.fixture(autouse=True)
def keys_loaded_once(monkeypatch):
    """Making or loading a private key tests its primes, and both sides load theirs for every token."""
    monkeypatch.setattr(serialization, "load_pem_private_key", _load_key)
    monkeypatch.setattr(jwt.algorithms, "load_pem_private_key", _load_key)
    monkeypatch.setattr(keys, "JWK", SimpleNamespace(generate=_make_key))


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(courier, "ROUND_SECONDS", 0.05)
    monkeypatch.setattr(courier, "RETRY_SECONDS", 0.2)
    monkeypatch.setattr(outbox, "FIRST_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(outbox, "LONGEST_PAUSE_SECONDS", 0.5)


@pytest.fixture
def staff(served):
    return Visit().enter(served.person("instructor").link(served.url))


@pytest.fixture
def campus(room, served, staff):
    """Registered, and with the class as the users u1 to u3."""
    generate(room.folder, [Student(*each) for each in NAMES.items()])
    campus = Campus(served.url)
    campus.add(*(person(f"u{student[-1]}", name, student) for student, name in NAMES.items()))
    assert staff.send_form("/staff/platforms/register", **campus.details).ok
    yield campus
    served.app.extensions["lti"].courier.close()
    campus.stop()


@pytest.fixture
def link(staff, campus):
    """The platform's link to the assignment, in a course that is linked."""
    assert "is linked" in link_course(staff, campus).text
    return pick(campus)
