"""Which part each line of a file answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.assignment.sheet import Sheet
from grader.common.errors import nearest
from grader.language import Message
from grader.submission.answers import Entry
from grader.submission.kinds.names import spellings, squash

_LONGEST_LABEL = 100
_MOST_NOTES = 50  # a file with more stray lines is no answer file, and the rest are only counted
_MOST_RESCUES = 500
_PROBLEM_WORD = r"problem|question|exercise|task|opgave|opg|uppgift|spørgsmål|fråga|[pq]"
_PROBLEM = rf"[\W_]*(?:(?:{_PROBLEM_WORD})\.? *)?0*([0-9]{{1,3}})"
_NUMBERED = re.compile(rf"{_PROBLEM}(?![0-9])[\s._:,)/-]*(.*)", re.IGNORECASE | re.DOTALL)
_HEADING = re.compile(rf"(?=.*[a-z]{{3}}){_PROBLEM}[\W_]*", re.IGNORECASE)
_END_OF_LABEL = re.compile(r"(?<=[\w)\]])(?=[\s<>≈≤≥~→]|\[.*[,;])")


def split_label(label: str) -> tuple[int | None, str]:
    """The problem number, if there is one, and the rest."""
    found = _NUMBERED.fullmatch(label)
    return (int(found[1]), found[2]) if found else (None, label)


@dataclass
class Labels:
    """The parts of a sheet, by every name that they go by."""

    sheet: Sheet

    @cached_property
    def ids(self) -> dict[str, int]:
        return {part.id: problem.number for problem in self.sheet.problems for part in problem.parts}

    @cached_property
    def _by_name(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        own, synonyms = defaultdict(list), defaultdict(list)
        for part_id in self.ids:
            name = part_id.partition(".")[2]
            own[squash(name)].append(part_id)
            for spelling in spellings(name, self.sheet.notation):
                synonyms[spelling].append(part_id)
        return own, synonyms

    def fitting(self, label: str, section: int | None = None) -> list[str]:
        """The parts that `label` could mean. `section` is the problem whose heading it stands under."""
        if label in self.ids:
            return [label]
        if len(label) > _LONGEST_LABEL:
            return []
        number, name = split_label(label)
        for index in self._by_name:
            fits = [each for each in index.get(squash(name), []) if number in (None, self.ids[each])]
            if fits:
                return [each for each in fits if self.ids[each] == section] or fits
        if found := re.fullmatch(r"([^(]+)\((.+)\) *", label):  # slope (b1), or b1 (cm/day)
            fits = self.fitting(found[1], section)
            return fits if "/" in found[2] else [each for each in fits if each in self.fitting(found[2])]
        return []

    def suggestion(self, label: str) -> str | None:
        number, name = split_label(label[:_LONGEST_LABEL])
        if elsewhere := self.fitting(name):
            return elsewhere[0]
        own, synonyms = self._by_name
        look_alike = squash(name).translate(str.maketrans("oli", "011"))
        match = look_alike if look_alike in own else nearest(squash(name), own | synonyms)
        fits = (own.get(match) or synonyms[match]) if match else []
        return next((each for each in fits if self.ids[each] == number), fits[0] if fits else None)


def sort_entries(
    entries: Sequence[Entry], sheet: Sheet, is_readable: Callable[[str, str], bool]
) -> tuple[dict[str, list[Entry]], list[Message]]:
    """Each part's entries, and a note on every entry that has no part.

    `is_readable(part_id, text)` decides whether a line without its = sign can be taken as an answer.
    """
    labels = Labels(sheet)
    placed: dict[str, list[Entry]] = defaultdict(list)
    strays: list[Entry] = []
    section, open_part, open_line, misfits = None, "", 0, 0
    for entry in entries:
        fits = labels.fitting(entry.label, section)
        if len(fits) == 1:
            placed[fits[0]].append(entry)
            open_part, open_line = fits[0], entry.line
        elif (misfits := misfits + 1) > _MOST_RESCUES:
            strays.append(entry)
        elif (
            not entry.text
            and len(entry.label) < _LONGEST_LABEL
            and (heading := _HEADING.fullmatch(entry.label))
        ):
            section = int(heading[1])
        elif rescued := next((each for each in _recut(entry, labels, section) if is_readable(*each)), None):
            placed[rescued[0]].append(replace(entry, text=rescued[1]))
        elif (
            open_line
            and entry.line == open_line + 1
            and _continues(placed[open_part], entry, open_part, is_readable)
        ):
            open_line += 1
        else:
            strays.append(entry)
    notes = [_note(entry, labels) for entry in strays[:_MOST_NOTES]]
    if len(strays) > _MOST_NOTES:
        notes.append(
            Message("{count} more lines name no part of the sheet.", count=len(strays) - _MOST_NOTES)
        )
    return placed, notes


def _recut(entry: Entry, labels: Labels, section: int | None) -> Iterator[tuple[str, str]]:
    """A part and its text from a line that was cut in the wrong place, or not at all."""
    label, cuts = entry.label, []
    if entry.text and split_label(label)[1] == "":  # 1: b1 = 0.27
        name, *rest = re.split("[=:]", entry.text, maxsplit=1)
        cuts.append((f"{label}.{name}", "".join(rest)))
    for end in reversed(list(_END_OF_LABEL.finditer(label[:_LONGEST_LABEL]))):
        text = re.sub(r"^(?:<-|->|→) ", "", label[end.start() :].strip())
        # After a lone dash the sign is in doubt. Before an = sign, only a comparison ends the label.
        if not text.startswith(("- ", "– ")) and (not entry.text or text[:1] in "<>≈~"):
            cuts.append((label[: end.start()], f"{text}={entry.text}" if entry.text else text))
    for name, text in cuts:
        if len(fits := labels.fitting(name, section)) == 1:
            yield fits[0], text.strip()
            return


def _continues(
    answers: list[Entry], entry: Entry, part_id: str, is_readable: Callable[[str, str], bool]
) -> bool:
    """Join a line to the answer above it, if that answer needs it: a paste from R has its heading first."""
    above = answers[-1]
    if entry.text and squash(entry.label) not in ("y", "yhat"):
        return False
    joined = f"{above.text}\n{entry.label} = {entry.text}" if entry.text else f"{above.text}\n{entry.label}"
    if above.fault or is_readable(part_id, above.text):
        return False
    if not is_readable(part_id, joined) and not re.fullmatch(
        r"(?:fit +)?lwr +upr|[\d.]+ % +[\d.]+ %", entry.label
    ):
        return False
    answers[-1] = replace(above, text=joined.strip())
    return True


def _note(entry: Entry, labels: Labels) -> Message:
    line, label = entry.line, entry.label[:60]
    if fits := labels.fitting(entry.label):
        note = Message(
            "“{label}” could be any of {parts}. Write the one you mean.", label=label, parts=", ".join(fits)
        )
    elif not entry.text:
        note = Message(
            "“{label}” is not read. Write an answer as label = answer, or start a comment with #.",
            label=label,
        )
    elif match := labels.suggestion(entry.label):
        note = Message("No part is called “{label}”. Did you mean {part}?", label=label, part=match)
    else:
        parts = ", ".join(labels.ids)
        note = Message("No part is called “{label}”. The parts are {parts}.", label=label, parts=parts)
    return Message("Line {line}: {note}", line=line, note=note) if line else note
