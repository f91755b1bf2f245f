"""Slips that lie before every part, such as fitting x on y. They too cost one part."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.bank.variant import Variant
from grader.language import Message
from grader.marking.findings import carried_from
from grader.marking.outcome import MarkedProblem, Rules, key_numbers
from grader.marking.verdicts import PartResult, points
from grader.solver.keys import Undefined
from grader.tables.records import Data

USUAL_LEVELS = (0.9, 0.95, 0.99)
# One answer that fits another problem may be chance, and costs one part in any case.
FEWEST_FITTING = 2
# Marking again is slow, so it takes answers this near, among the first few that were lost.
WORTH_MARKING = 0.03
FIRST_FEW = 4


class Misreading(NamedTuple):
    variant: Variant  # the problem that was solved instead
    code: str
    message: Message


def reconsidered(
    variant: Variant, marked: MarkedProblem, rules: Rules, mark: Callable[[Variant], MarkedProblem]
) -> MarkedProblem:
    """`mark` marks the same answers against another variant."""
    lost = [at for at, part in enumerate(marked.parts) if part.verdict in ("wrong", "partial")]
    numeric = [at for at in lost if marked.parts[at].numbers]
    centred = [at for at in numeric if variant.parts[at].kind == "interval" and _is_centred(marked.parts[at])]
    for misreading, telling in _misreadings(variant, numeric[:FIRST_FEW], centred):
        try:
            if sum(_is_near(misreading.variant, at, marked.parts[at]) for at in telling) < FEWEST_FITTING:
                continue
            other = mark(misreading.variant)
        except Undefined:
            continue
        fitting = [at for at in numeric if other.parts[at].verdict == "correct"]
        if len(fitting) >= FEWEST_FITTING and _score(other) > _score(marked):
            named = (at for at in fitting if marked.parts[at].mistake == misreading.code)
            return _excused(marked, other, lost, next(named, fitting[0]), misreading, rules)
    return marked


def _misreadings(
    variant: Variant, lost: list[int], centred: list[int]
) -> Iterator[tuple[Misreading, list[int]]]:
    """Each with the positions of the lost answers that would tell of it."""
    draw = variant.draw
    if len(lost) >= FEWEST_FITTING and variant.has_data_file and not draw.given:
        message = Message("Your answers fit the regression of x on y. Check which variable is the response.")
        yield Misreading(variant.changed(data=Data(draw.data.y, draw.data.x)), "x_y_swapped", message), lost
    for level in USUAL_LEVELS if len(centred) >= FEWEST_FITTING else ():
        if level != variant.settings["level"]:
            alpha = float(variant.keys["alpha"])
            settings = draw.settings | {"level": level, "alpha": alpha}
            message = Message(
                "Your intervals have the confidence level {level} %. Use the level that the question gives.",
                level=round(100 * level),
            )
            yield Misreading(variant.changed(settings=settings), "other_level", message), centred


def _is_centred(interval: PartResult) -> bool:
    low, high = interval.numbers
    return abs(low + high - sum(interval.key)) <= 4 * WORTH_MARKING * (high - low)


def _is_near(variant: Variant, position: int, result: PartResult) -> bool:
    key = key_numbers(variant, variant.parts[position])
    room = WORTH_MARKING * (
        key[1] - key[0] if variant.parts[position].kind == "interval" else max(map(abs, key))
    )
    return all(abs(typed - right) <= room for typed, right in zip(result.numbers, key, strict=False))


def _score(marked: MarkedProblem) -> float:
    return sum(part.score for part in marked.parts)


def _excused(
    marked: MarkedProblem, other: MarkedProblem, lost: list[int], charged: int, slip: Misreading, rules: Rules
) -> MarkedProblem:
    """The part at `charged` bears the slip, and the others that it explains follow from it."""
    parts, origin = list(marked.parts), marked.parts[charged].id
    explained = {parts[at].id for at in lost if other.parts[at].verdict in ("correct", "follow-through")}
    for at, (own, there) in enumerate(zip(marked.parts, other.parts, strict=True)):
        if at == charged:
            parts[at] = replace(own, mistake=slip.code, message=rules.language.render(slip.message))
        elif own.id in explained or not explained.isdisjoint(own.follows_from):
            origins = tuple(dict.fromkeys([origin, *there.follows_from]))
            parts[at] = replace(
                own,
                verdict="follow-through",
                score=max(own.score, points(rules.follow_through * own.max_score)),
                mistake=None,
                message=rules.language.render(carried_from(origins)),
                follows_from=origins,
            )
    unexplained = tuple(item for item in marked.unexplained if f"{rules.number}.{item[0]}" not in explained)
    return replace(marked, parts=tuple(parts), unexplained=unexplained)
