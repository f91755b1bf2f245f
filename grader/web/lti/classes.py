"""The people of a linked course: its students become ours, and its teachers our staff."""

import logging
from collections.abc import Sequence

from grader.assignment.accounts import LinkedAccount, accounts_path, load_accounts
from grader.common.digests import short_id
from grader.web.lti.claims import Listed
from grader.web.lti.platforms import Platform, PlatformCourse
from grader.web.people import Person, Role
from grader.web.site import Site
from grader.workflows.accounts import take_accounts

log = logging.getLogger("grader.web")


class Classes:
    def __init__(self, site: Site) -> None:
        self._site = site

    @property
    def accounts(self) -> dict[str, LinkedAccount]:
        folder = self._site.folder
        return self._site.kept("accounts", [accounts_path(folder)], lambda: load_accounts(folder))

    def take_list(self, platform: Platform, course: PlatformCourse, people: Sequence[Listed]) -> list[str]:
        """Whoever is not among `people` has left. Returns the faults that kept students from a sheet."""
        teachers = {_staff_id(course, each): each for each in people if each.role in _TEACHING}
        for person in self._site.people.staff():
            if person.id in teachers:
                self.admit_teacher(course, teachers[person.id])
            elif person.id.startswith(_staff_prefix(course)):
                self._site.people.remove(person.id)
        students = [each.account(platform) for each in people if each.role == Role.STUDENT]
        return self._take(course, students, is_whole=True)

    def admit_teacher(self, course: PlatformCourse, teacher: Listed) -> Person:
        name = teacher.full_name or teacher.email or f"{teacher.role} {short_id(teacher.user)}"
        return self._site.people.add_staff(name, teacher.role, _staff_id(course, teacher))

    def dismiss(self, course: PlatformCourse, former: Listed) -> None:
        if self._site.people.find(_staff_id(course, former)):
            self._site.people.remove(_staff_id(course, former))

    def admit_student(
        self, platform: Platform, course: PlatformCourse, listed: Listed, name: str
    ) -> LinkedAccount:
        """They have a sheet in the assignment `name` afterwards, unless their account is in doubt."""
        told = listed.account(platform)
        known = self.accounts.get(told.id)
        if not known or course.id not in known.courses or not self._has_sheets(known, name):
            for fault in self._take(course, [told], is_whole=False):
                log.warning("%s", fault)
        return self.accounts[told.id]

    def _has_sheets(self, account: LinkedAccount, name: str) -> bool:
        return bool(account.student) and (
            not name or account.student in self._site.assignment(name).enrolments
        )

    def _take(self, course: PlatformCourse, listed: Sequence[LinkedAccount], *, is_whole: bool) -> list[str]:
        return self._site.regrader.run(take_accounts, self._site.folder, course.id, listed, is_whole=is_whole)


_TEACHING = Role.INSTRUCTOR, Role.MARKER


def _staff_prefix(course: PlatformCourse) -> str:
    return f"lti:{course.id}:"


def _staff_id(course: PlatformCourse, teacher: Listed) -> str:
    return _staff_prefix(course) + teacher.user
