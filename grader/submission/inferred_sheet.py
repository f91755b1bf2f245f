"""A stand-in for the sheet, when `check` has an answer file and nothing else."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import Any

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem
from grader.common.content import standard_quantities
from grader.formulas.spellings import built_in
from grader.submission.answers import Entry
from grader.submission.labels import Labels
from grader.submission.numbering import after_the_number, lettered, split_label

_LETTERS = re.compile(r"(?i)\(?[a-h]\)?(?:[ ,;]+\(?[a-h]\)?)*\.?")
_PART_ID = re.compile(r"[0-9]+\.[\w.-]+")
_NUMERIC = re.compile(r"[\W\d]+(?:[eE][\W\d]+)*|[-−\d.,]+ [^\W\d].*")
_MOST_ENTRIES = 200  # that add problems and rows; no real sheet has as many parts


def inferred_sheet(entries: Sequence[Entry]) -> Sheet:
    """Every standard quantity in each problem that the file mentions, and a choice wherever letters stand."""
    entries = entries[:_MOST_ENTRIES]
    labels = [split_label(entry.label) for entry in entries]
    numbers = sorted({number for number, _ in labels if number}) or [1]
    rows = sorted({int(found[1]) for _, name in labels if (found := re.search(r"([0-9]{1,6})\W*$", name))})
    standard = standard_quantities()
    problems = tuple(
        SheetProblem(number, None, {}, tuple(_standard_parts(number, standard, rows))) for number in numbers
    )
    known = Labels(Sheet("", problems), in_order=False)
    choices = {
        (number or numbers[0], name)
        for entry, (number, name) in zip(entries, labels, strict=True)
        if len(name) > 2 and _LETTERS.fullmatch(entry.text) and not known.fitting(entry.label)
    }
    return Sheet("", tuple(_with_choices(problem, sorted(choices)) for problem in problems))


def beyond_inference(entries: Sequence[Entry], sheet: Sheet) -> list[Entry]:
    """Entries that only the sheet can place: a letter, or words under an id that is no quantity's."""
    known = Labels(sheet, in_order=False)
    return [
        entry
        for entry in entries[:_MOST_ENTRIES]
        if _gives_a_letter(entry.label)
        or (_PART_ID.fullmatch(entry.label) and not _NUMERIC.fullmatch(entry.text))
        if not known.fitting(entry.label)
        or (after_the_number(entry.label) == "" and _gives_a_letter(entry.label))
    ]


def _gives_a_letter(label: str) -> bool:
    found = lettered(label)
    return found is not None and len(found.letter) == 1


def _standard_parts(number: int, standard: dict[str, dict[str, Any]], rows: list[int]) -> Iterator[SheetPart]:
    for name, fields in standard.items():
        kind = fields.get("kind", "number")
        for suffix in [f".{row}" for row in rows] if name in built_in() and built_in()[name].rows else [""]:
            part_id = f"{number}.{name}{suffix}"
            yield SheetPart(part_id, "number" if kind == "count" else kind, 0, fields.get("scale", "plain"))


def _with_choices(problem: SheetProblem, choices: list[tuple[int, str]]) -> SheetProblem:
    options = tuple(ascii_lowercase[:8])
    parts = tuple(
        SheetPart(f"{number}.{name}", "multiple-choice", 0, options=options)
        for number, name in choices
        if number == problem.number
    )
    return SheetProblem(problem.number, None, {}, problem.parts + parts)
