"""What fair marking promises, and whether one marked sheet bears it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose

from benchmarks.fairness.classroom import Marked
from benchmarks.fairness.students import MISTAKE_SHOWS

COST = "Cost is not as designed"
CREDIT = "False credit"
UNNAMED = "Cause is not named"
MISNAMED = "Told of a false cause"
FLAGGED = "Flagged or not graded"
PLAIN = "Cost with a fixed 1 %"
MEASURES = (COST, CREDIT, UNNAMED, MISNAMED, FLAGGED, PLAIN)

# The share of cases that may fail, where it is not 2 %.
_AIMS = {
    ("correct", COST): 0,
    ("correct", MISNAMED): 0,
    ("mistake", CREDIT): 0,
    ("mistake", UNNAMED): 0.01,
    ("digits-typed", MISNAMED): 0,
    ("digits-carried", MISNAMED): 0,
    ("guesser", CREDIT): 0.01,
    ("slip-then-guess", CREDIT): 0.01,
    ("far-off", CREDIT): 0,
    ("copier", CREDIT): 0.05,
    ("copier", UNNAMED): 0,
}
GUESSING = ("guesser", "slip-then-guess")


def aim(kind: str, measure: str) -> float:
    return {FLAGGED: 0, PLAIN: 1}.get(measure, _AIMS.get((kind, measure), 0.02))


@dataclass(frozen=True)
class Case:
    measure: str
    failed: bool
    how: str = ""


def cases(sheet: Marked) -> Iterator[Case]:
    attempt, result = sheet.attempt, sheet.result
    accused = sheet.kind != "copier" and result["copied_from"]
    yield Case(FLAGGED, bool(accused) or result["status"] != "graded", "as a copy" if accused else "no grade")
    if attempt.cost:
        least, most = attempt.cost
        lost = len(attempt.answers) - sum(map(_share, sheet.parts.values()))
        yield Case(COST, not least - 1e-3 <= lost <= most + 1e-3, "too much" if lost > most else "too little")
        yield Case(PLAIN, not least <= _lost_with_fixed_tolerance(sheet) <= most)
    for part in attempt.undeserving:
        yield Case(CREDIT, _is_credited(sheet, part), part)
    if sheet.kind == "copier" and attempt.evident:
        yield Case(UNNAMED, result["copied_from"] != attempt.error)
    elif attempt.causes or sheet.kind == "correct":
        yield from _naming(sheet)


def _share(part: dict[str, float]) -> float:
    return part["score"] / part["max_score"]


def _is_credited(sheet: Marked, name: str) -> bool:
    if not (part := sheet.parts.get(name)):
        return False
    if sheet.kind in GUESSING:
        return bool(part["verdict"] == "follow-through")
    if sheet.kind == "far-off":
        return bool(part["verdict"] == "correct")
    # Where two answers follow from each other, as SSR and SSE can, either may bear the mistake.
    borne = sheet.kind == "mistake" and any(p["mistake"] and not p["score"] for p in sheet.parts.values())
    return _share(part) > _unharmed(sheet, name) and not (borne and part["verdict"] == "follow-through")


def _unharmed(sheet: Marked, name: str) -> float:
    """A mistake in a line's intercept leaves the half that is for its slope, and the reverse."""
    if sheet.kind != "mistake" or sheet.task.handout.kinds[name] != "line":
        return 0
    halves = zip(sheet.attempt.answers[name].numbers, sheet.task.keys[name], strict=True)
    return sum(isclose(typed, key, rel_tol=MISTAKE_SHOWS) for typed, key in halves) / 2


def _lost_with_fixed_tolerance(sheet: Marked) -> int:
    """A plain grader, which compares each number with the key. Any true bracket for p passes."""
    lost = 0
    for part, answer in sheet.attempt.answers.items():
        key = sheet.task.keys[part]
        near = all(abs(a - b) <= 0.01 * abs(b) for a, b in zip(answer.numbers, key, strict=True))
        lost += not (answer.allows[0] <= key[0] <= answer.allows[1] if answer.allows else near)
    return lost


def _told(sheet: Marked) -> list[tuple[str, str, str]]:
    """The kind, code and message of each cause. Results without causes still tell of mistakes and slips."""
    told = []
    for part in sheet.parts.values():
        if cause := part.get("cause"):
            named = cause["kind"] == "unasked" and not cause["code"].startswith("slip")
            told.append(("mistake" if named else cause["kind"], cause["code"], cause["message"]))
        elif part["mistake"]:
            told.append(("mistake", part["mistake"], part["message"]))
        elif part.get("follows_from"):
            told.append(("slip", "slip", part["message"]))
    return told


def _naming(sheet: Marked) -> Iterator[Case]:
    attempt, told = sheet.attempt, _told(sheet)
    true = [cause for cause in told if {*cause[:2]} & {*attempt.causes} and _right_row(sheet, cause[2])]
    # Too few digits need no word where they cost nothing.
    is_free = "digits" in attempt.causes and all(_share(part) == 1 for part in sheet.parts.values())
    if attempt.evident and not is_free:
        yield Case(UNNAMED, not true)
    # "A slip" accuses nobody of anything in particular, and is said when nothing more is known.
    false = [
        code for kind, code, _ in set(told) - set(true) if not code.startswith("slip") and kind != "digits"
    ]
    yield Case(MISNAMED, bool(false), min(false, default=""))


def _right_row(sheet: Marked, message: str) -> bool:
    """A row that is named must be the one, or read the same."""
    rows, named = sheet.task.handout.rows, re.search(r"\brows? (\d+)", message)
    if not (named and sheet.attempt.rows):
        return True
    return rows[int(named[1]) - 1] in [rows[at - 1] for at in sheet.attempt.rows]
