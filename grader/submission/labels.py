"""The parts of a sheet by every label that they go by: the id, another name, or the letter on the page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.assignment.sheet import Sheet
from grader.common.errors import nearest
from grader.submission.answers import Entry
from grader.submission.kinds.names import bare_name, names_of
from grader.submission.numbering import LONGEST_LABEL, after_the_number, lettered, split_label

_MOST_WITNESSES = 200


@dataclass
class Labels:
    sheet: Sheet
    entries: Sequence[Entry] = ()  # the whole file, which shows whether its writer uses letters or names
    in_order: bool = True  # False for a stand-in, whose parts have no place on any page

    @cached_property
    def ids(self) -> dict[str, int]:
        return {part.id: problem.number for problem in self.sheet.problems for part in problem.parts}

    @cached_property
    def _on_the_page(self) -> dict[str, str]:
        return {label: part_id for part_id, label in self.sheet.labels.items() if self.in_order}

    @cached_property
    def _names(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        own, synonyms = defaultdict(list), defaultdict(list)
        for problem in self.sheet.problems:
            for part in problem.parts:
                name = part.id.partition(".")[2]
                own[bare_name(name)].append(part.id)
                for spelling in names_of(name, self.sheet.notation, problem.spellings):
                    synonyms[spelling].append(part.id)
        return own, synonyms

    def fitting(self, label: str, section: int | None = None) -> list[str]:
        """The parts that `label` could mean. `section` is the problem whose heading it stands under."""
        if label in self.ids and len(label.partition(".")[2]) > 1:
            return [label]
        if len(label) > LONGEST_LABEL:
            return []
        named, letter = self._by_name(label, section), self._by_letter(label, section)
        # Beside its answered sixth part, a file's `1.f` is an F that nobody asked for.
        if (
            letter
            and after_the_number(label)
            and not label.endswith(")")
            and self._answered_by_name.issuperset(letter)
        ):
            return named
        if not letter or not named or letter == named:
            return letter or named
        return self._name_or_letter(label, named, letter)

    def _by_name(self, label: str, section: int | None = None) -> list[str]:
        if label in self.ids:
            return [label]
        number, name = split_label(label)
        for index in self._names:
            fits = [each for each in index.get(bare_name(name), []) if number in (None, self.ids[each])]
            if fits:
                return [each for each in fits if self.ids[each] == section] or fits
        if found := re.fullmatch(r"([^(]+)\((.+)\) *", label):  # slope (b1), or b1 (cm/day)
            fits = self._by_name(found[1], section)
            return fits if "/" in found[2] else [each for each in fits if each in self._by_name(found[2])]
        return []

    def _by_letter(self, label: str, section: int | None = None) -> list[str]:
        """Words after the letter, as in `1a slope`, must name that same part."""
        found = lettered(label)
        if not found:
            return []
        numbers = [found.number or section] if found.number or section else sorted(set(self.ids.values()))
        fits = [each for number in numbers if (each := self._on_the_page.get(f"{number}{found.letter}"))]
        return [each for each in fits if not found.rest or each in self._by_name(found.rest)]

    def _name_or_letter(self, label: str, named: list[str], letter: list[str]) -> list[str]:
        """`1.f` is F or the sixth part, and `1.b` may be the slope. The other labels must show which."""
        found = lettered(label)
        if found and (found.bracketed or found.rest):
            return letter
        # The answer file is handed out with `1.f`, and the page prints `1f`.
        usual = "name" if label.lower() in self.ids else "letter" if after_the_number(label) == "" else None
        alike = [witness for witness in self._witnesses if witness[0] == after_the_number(label)]
        witnesses = alike if alike or usual else self._witnesses
        uses = {use for _, use, _ in witnesses} or {usual or ""}
        answered = Counter(use for _, use, filled in witnesses if filled)
        if usual and len(uses) > 1 and 2 * answered[usual] > answered.total():
            uses = {usual}
        return named if uses == {"name"} else letter if uses == {"letter"} else [*named, *letter]

    @cached_property
    def _answered_by_name(self) -> set[str]:
        labels = [entry.label[:LONGEST_LABEL] for entry in self.entries[:_MOST_WITNESSES] if entry.text]
        return {each for label in labels if not self._by_letter(label) for each in self._by_name(label)}

    @cached_property
    def _witnesses(self) -> list[tuple[str | None, str, bool]]:
        """Of each label that is only a name or only a letter: its joint, its use, and if it is answered."""
        witnesses = []
        for entry in self.entries[:_MOST_WITNESSES]:
            label = entry.label[:LONGEST_LABEL]
            named, letter = bool(self._by_name(label)), bool(self._by_letter(label))
            if named != letter:
                witnesses.append((after_the_number(label), "name" if named else "letter", bool(entry.text)))
        return witnesses

    def suggestion(self, label: str) -> str | None:
        number, name = split_label(label[:LONGEST_LABEL])
        if elsewhere := self._by_name(name):
            return elsewhere[0]
        own, synonyms = self._names
        look_alike = bare_name(name).translate(str.maketrans("oli", "011"))
        match = look_alike if look_alike in own else nearest(bare_name(name), own | synonyms)
        fits = (own.get(match) or synonyms[match]) if match else []
        return next((each for each in fits if self.ids[each] == number), fits[0] if fits else None)
