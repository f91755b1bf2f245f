"""What fair marking promises, and whether one marked sheet bears it out."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.fairness.answers import Value
from benchmarks.fairness.classroom import Marked
from benchmarks.fairness.students import FAR, distance

FIXED_TOLERANCES = (0.001, 0.01)

# These follow from the number of observations and the level, which classmates may share.
_SAME_FOR_MANY = {"t_crit", "df_pure", "df_lof"}


@dataclass(frozen=True)
class Claim:
    failure: str  # what is counted
    allowed: float = 0  # the share of cases that may fail


HONEST_LOSES = Claim("Correct sheets that lose a mark")
MISTAKE_EARNS = Claim("Named mistakes that earn credit")
MISTAKE_UNNAMED = Claim("Named mistakes that are not named", 0.01)
MISTAKE_SPREADS = Claim("Named mistakes that cost another part too")
SLIP_COST = Claim("Slips of 8 % or more that do not cost exactly one part")
SMALL_SLIP_COST = Claim("Smaller slips that cost more than one part")
FAR_PASSES = Claim("Answers 8 % off that are called correct")
COPY_UNTRACED = Claim("Classmates' sheets that are not traced")
COPY_EARNS = Claim("Data-dependent points that a classmate's sheet earns", 0.05)
HONEST_FLAGGED = Claim("Students flagged who did not copy")
UNGRADED = Claim("Sheets that get no grade")

CLAIMS = (
    *(HONEST_LOSES, MISTAKE_EARNS, MISTAKE_UNNAMED, MISTAKE_SPREADS, SLIP_COST, SMALL_SLIP_COST),
    *(FAR_PASSES, COPY_UNTRACED, COPY_EARNS, HONEST_FLAGGED, UNGRADED),
)


@dataclass(frozen=True)
class Marks:
    credit: dict[str, float]  # by part, from 0 to 1
    correct: set[str]


@dataclass(frozen=True)
class Case:
    claim: Claim
    failed: float  # 0 or 1, or the share of a point
    where: str = ""


def our_marks(sheet: Marked) -> Marks:
    parts = sheet.parts
    credit = {name: parts[name].score / parts[name].max_score if parts else 0 for name in sheet.keys}
    return Marks(credit, {name for name, part in parts.items() if part.verdict == "correct"})


def fixed_marks(sheet: Marked, tolerance: float) -> Marks:
    """A plain grader: each number is compared with the key. It is spared reading a p-value's bracket."""
    correct = set()
    for part, answer in sheet.attempt.answers.items():
        true_bracket = "p" in answer.typed and _holds(answer.typed, sheet.keys[part][0])
        if true_bracket or distance(answer.numbers, sheet.keys[part]) <= tolerance:
            correct.add(part)
    return Marks({part: float(part in correct) for part in sheet.keys}, correct)


def _holds(bracket: str, p: float) -> bool:
    words = bracket.split()
    if words[1] == ">":
        return p > float(words[2])
    return (0 if words[0] == "p" else float(words[0])) < p < float(words[-1])


def _is_far(typed: Value, key: Value) -> bool:
    """An interval's end near zero can double and hardly move, so it must also be far beside the margin."""
    margin = abs(key[-1] - key[0]) / 2
    moved = max(abs(one - other) for one, other in zip(typed, key, strict=False))
    return distance(typed, key) >= FAR and moved >= 0.01 * margin


def scoring_cases(sheet: Marked, marks: Marks) -> Iterator[Case]:
    """The claims that any grader can be held to."""
    attempt = sheet.attempt
    lost = [part for part, credit in marks.credit.items() if credit < 1]
    others = [part for part in lost if part not in attempt.wrong]
    if sheet.kind == "honest":
        yield Case(HONEST_LOSES, bool(lost), "".join(f"{p} by {attempt.routes.get(p)}" for p in lost[:1]))
    elif sheet.kind.startswith("mistake"):
        # Of two exchanged answers, the second may follow from the first.
        yield Case(MISTAKE_EARNS, all(marks.credit[part] > 0 for part in attempt.wrong), attempt.error)
        yield Case(MISTAKE_SPREADS, bool(others), f"{attempt.wrong[0]} -> {''.join(others[:1])}")
    elif sheet.kind == "one slip":
        (part,) = attempt.wrong
        where = f"{part} -> {others[0] if others else 'nothing lost'}"
        if _is_far(attempt.answers[part].numbers, sheet.keys[part]):
            yield Case(SLIP_COST, len(lost) != 1, where)
        else:
            yield Case(SMALL_SLIP_COST, len(lost) > 1, where)
    elif sheet.kind == "8 % off":
        yield from (Case(FAR_PASSES, part in marks.correct, part) for part in attempt.wrong)
    elif sheet.kind == "copier":
        yield from (Case(COPY_EARNS, marks.credit[p], p) for p in marks.credit if p not in _SAME_FOR_MANY)


def diagnosis_cases(sheet: Marked) -> Iterator[Case]:
    """The claims about naming mistakes and tracing copies, which a plain grader does not attempt."""
    yield Case(UNGRADED, sheet.result.status != "graded", sheet.result.review or "")
    if sheet.kind == "copier":
        yield Case(COPY_UNTRACED, sheet.result.copied_from != sheet.source)
    else:
        yield Case(HONEST_FLAGGED, sheet.result.copied_from is not None, sheet.kind)
    if sheet.kind.startswith("mistake"):
        named = any(result.mistake for part, result in sheet.parts.items() if part in sheet.attempt.wrong)
        yield Case(MISTAKE_UNNAMED, not named, sheet.attempt.error)
