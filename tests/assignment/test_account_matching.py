"""Whose a platform's account is. The people are made up."""

import pytest

from grader.assignment.account_matching import match_accounts
from grader.assignment.accounts import LinkedAccount
from grader.tables.records import Student

ROSTER = [
    Student("s001", "Berg, Åsa", "asa@u.example"),
    Student("007", "Cyrus Dahl", aliases={"username": "cdahl"}, id_kind="sis_id"),
    Student("s003", "Li Wei", "li1@u.example"),
    Student("s004", "Li Wei", "li2@u.example"),
]


def account(user="u", issuer="campus", **details):
    return LinkedAccount(issuer, user, courses=("c",), **details)


def outcomes(*accounts, roster=ROSTER):
    matched = match_accounts(accounts, roster)
    return [
        f"new {a.student}" if a.is_new else a.student or f"doubt {' '.join(a.candidates)}" for a in matched
    ]


@pytest.mark.parametrize(
    ("details", "outcome"),
    [
        ({"number": "S001"}, "s001"),
        ({"name": "Asa Berg-Holm", "email": "ASA@u.example"}, "s001"),
        ({"name": "Cy Dahl", "login": "cdahl"}, "007"),
        ({"name": "Cy Dahl", "number": "7"}, "007"),
        ({"name": "Cy Dahl", "email": "cdahl@u.example"}, "007"),
        ({"name": "Wei Li", "email": "li2@u.example"}, "s004"),
        ({"name": "Åsa Berg"}, "doubt s001"),
        ({"name": "Asa M. Berg", "number": "x9", "email": "other@u.example"}, "doubt s001"),
        ({"name": "Cy Dahl", "number": "123"}, "doubt 007"),
        ({"name": "Li Wei"}, "doubt s003 s004"),
        ({"name": "Eva Falk", "number": "s001"}, "doubt s001"),
        ({"name": "Li Wei", "number": "s003", "email": "li2@u.example"}, "doubt s003 s004"),
        ({"name": "Cyrus Dahl", "login": "cdahl", "number": "123"}, "doubt 007"),
        ({"name": "Åsa Berg", "email": "asa@elsewhere.example"}, "doubt s001"),
        ({"number": "7"}, "doubt 007"),
        ({}, "doubt s001 007 s003 s004"),
        ({"name": "Eva Berg", "number": "s009", "email": "eva@u.example"}, "new s009"),
        ({"name": "Eva Falk", "number": "../x", "email": "eva@u.example"}, "new eva@u.example"),
        ({"name": "Eva Falk"}, f"new {account().id}"),
    ],
)
def test_one_account(details, outcome):
    assert outcomes(account(**details)) == [outcome]


def test_two_accounts_never_share_a_student_unasked():
    first, second = (account(user, number="s001") for user in "ab")
    assert outcomes(first, second) == ["doubt s001"] * 2
    assert outcomes(account("a", student="s001"), second) == ["s001", "doubt s001"]
    assert outcomes(first, account("b", "another campus", number="s001")) == ["s001"] * 2


def test_an_account_keeps_its_student_whatever_it_comes_to_say():
    assert outcomes(account(student="s001", name="Cyrus Dahl", number="007")) == ["s001"]


def test_a_namesake_of_someone_who_has_an_account_is_new():
    namesake = account("b", name="Åsa Berg", number="s009")
    assert outcomes(namesake, account(number="s001")) == ["new s009", "s001"]


def test_new_students_never_share_an_id():
    twins = [account(user, email="family@u.example") for user in "ab"]
    assert outcomes(*twins, roster=[]) == ["new family@u.example", f"new {twins[1].id}"]


def test_a_roster_of_bare_ids_cannot_rule_anyone_out():
    assert outcomes(account(name="Eva Falk"), roster=[Student("s001")]) == ["doubt s001"]
