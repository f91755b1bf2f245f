"""Which part each line of a file answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from grader.language import Message
from grader.submission.answers import Entry
from grader.submission.kinds.names import bare_name
from grader.submission.labels import Labels
from grader.submission.numbering import (
    LONGEST_LABEL,
    PART_LABEL,
    after_the_number,
    heading_number,
    lettered,
    split_label,
)

IsReadable = Callable[[str, str], bool]  # a part's id, and a text

_MOST_NOTES = 50  # a file with more stray lines is no answer file, and the rest are only counted
_MOST_RESCUES = 500
_END_OF_LABEL = re.compile(r"(?<=[\w)\]])(?=[\s<>≈≤≥~→]|\[.*[,;])|(?<=\d[a-z]\.)(?= )")
_COLON_IN_A_NAME = re.compile(r":[^\W\d]| *: *[^\W\d][\w.()^:]* *=")
_END_OF_TERM = re.compile(r"(?<=[\w)]) *[=:,;\s]")
_HEADING_FROM_R = re.compile(r"(?:fit +)?lwr +upr|[\d.]+ % +[\d.]+ %")


def sort_entries(labels: Labels, is_readable: IsReadable) -> tuple[dict[str, list[Entry]], list[Message]]:
    """Each part's entries, and a note on every entry that has no part.

    `is_readable` decides whether a line without its = sign can be taken as an answer.
    """
    sorter = _Sorter(labels, is_readable)
    for entry in labels.entries:
        sorter.take(entry)
    strays = sorter.strays
    notes = [_note(entry, labels) for entry in strays[:_MOST_NOTES]]
    if len(strays) > _MOST_NOTES:
        notes.append(
            Message("{count} more lines name no part of the sheet.", count=len(strays) - _MOST_NOTES)
        )
    return sorter.placed, notes


class _Sorter:
    """Goes down a file, and remembers the heading and the answer that each line stands under."""

    def __init__(self, labels: Labels, is_readable: IsReadable) -> None:
        self.labels, self._is_readable = labels, is_readable
        self.placed: dict[str, list[Entry]] = defaultdict(list)
        self.strays: list[Entry] = []
        self._written = {part.id for part in labels.sheet.parts if part.kind == "written"}
        self._section: int | None = None
        self._part, self._line, self._misfits = "", 0, 0

    def take(self, entry: Entry) -> None:
        entry = self._with_whole_label(entry)
        fits = self.labels.fitting(entry.label, self._section) if _ends_where_it_was_cut(entry) else []
        if len(fits) != 1 and not entry.text and (number := heading_number(entry.label)) is not None:
            self._section, self._part = number, ""
        elif self._goes_on_with_prose(entry):
            self._extend("\n" * min(2, entry.line - self._line) + entry.whole_line, entry)
        elif len(fits) == 1:
            self._place(fits[0], entry)
        elif not (fits and _is_unfilled(entry)):
            self._misfits += 1
            if self._misfits > _MOST_RESCUES or not self._rescue(entry):
                self.strays.append(entry)
                self._part = ""

    def _with_whole_label(self, entry: Entry) -> Entry:
        """The colon of an interaction, as in `wt:gearboxmanual = 2`, does not end the label."""
        line = entry.whole_line
        if not _COLON_IN_A_NAME.match(line, len(entry.label)) or not split_label(entry.label)[1]:
            return entry
        ends = _END_OF_TERM.finditer(line[:LONGEST_LABEL], line.index(":", len(entry.label)) + 1)
        for end in reversed(list(ends)):
            if len(self.labels.fitting(label := line[: end.start()].strip(), self._section)) == 1:
                return replace(entry, label=label, text=line[end.end() :].lstrip("= \t"))
        return entry

    def _place(self, part_id: str, entry: Entry) -> None:
        self.placed[part_id].append(entry)
        self._part, self._line = part_id, entry.line

    def _extend(self, more: str, entry: Entry) -> None:
        above = self.placed[self._part][-1]
        self.placed[self._part][-1] = replace(above, text=(above.text + more).strip(), whole_line=more)
        self._line = entry.line

    def _goes_on_with_prose(self, entry: Entry) -> bool:
        """Prose with no fence around it runs until a line is labelled in the way that it is itself."""
        if self._part not in self._written or not entry.whole_line:
            return False
        above = self.placed[self._part][-1]
        if above.text and not above.whole_line:
            return False
        cut = next(self._cuts(entry), None)
        if after_the_number(above.label) is None:
            return not (self.labels.fitting(entry.label, self._section) or (cut and self._is_readable(*cut)))
        if after_the_number(entry.label) is None:
            return True
        is_label = PART_LABEL.fullmatch(entry.label) and " " not in entry.label
        return not (is_label or self.labels.fitting(entry.label) or (cut and self._is_readable(*cut)))

    def _rescue(self, entry: Entry) -> bool:
        # Under an unfinished answer, `(b) It rises` is its option and no label.
        if after_the_number(entry.label) is None and lettered(entry.label) and self._continues(entry):
            return True
        for part_id, text in self._cuts(entry):
            if self._is_readable(part_id, text):
                self._place(part_id, replace(entry, text=text))
                return True
        return self._continues(entry)

    def _cuts(self, entry: Entry) -> Iterator[tuple[str, str]]:
        """A part and its text from a line that was cut in the wrong place, or not at all."""
        label, cuts = entry.label, []
        if entry.text and split_label(label)[1] == "":  # 1: b1 = 0.27
            name, *rest = re.split("[=:]", entry.text, maxsplit=1)
            cuts.append((f"{label}.{name}", "".join(rest)))
        ends = [end.start() for end in _END_OF_LABEL.finditer(label[:LONGEST_LABEL])]
        for end in reversed(ends):
            text = re.sub(r"^(?:<-|->|→) ", "", label[end:].strip())
            name = Entry(label[:end], "", 0)
            # After a lone dash the sign is in doubt. Before an = sign, only a comparison ends the label.
            if not text.startswith(("- ", "– ")) and (not entry.text or text[:1] in "<>≈~"):
                sure = _ends_where_it_was_cut(name)
                cuts += [(name.label, f"{text}={entry.text}" if entry.text else text)] * sure
        for name_given, text in cuts:
            if len(fits := self.labels.fitting(name_given, self._section)) == 1:
                yield fits[0], text.strip()
                return

    def _continues(self, entry: Entry) -> bool:
        """Join a line to the answer above it, if that answer needs it: R prints a heading first."""
        if not self._part or not self._line or entry.line != self._line + 1 or self._part in self._written:
            return False
        above = self.placed[self._part][-1]
        if entry.text and bare_name(entry.label) not in ("y", "yhat"):
            return False
        more = f"\n{entry.label} = {entry.text}" if entry.text else f"\n{entry.label}"
        if above.fault or self._is_readable(self._part, above.text):
            return False
        if not self._is_readable(self._part, above.text + more) and not _HEADING_FROM_R.fullmatch(
            entry.label
        ):
            return False
        self._extend(more, entry)
        return True


def _is_unfilled(entry: Entry) -> bool:
    return not entry.text and entry.whole_line != entry.label


def _ends_where_it_was_cut(entry: Entry) -> bool:
    """With no = sign, `1b 0` is part 1b's answer and not `1.b0`, and `1. b` may be an answer itself."""
    found = None if entry.text or entry.whole_line not in ("", entry.label) else lettered(entry.label)
    return not found or not (found.rest or (entry.whole_line and " " in entry.label and not found.bracketed))


def _note(entry: Entry, labels: Labels) -> Message:
    line, label = entry.line, entry.label[:60]
    fits = labels.fitting(entry.label)
    if len(fits) > 1:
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
