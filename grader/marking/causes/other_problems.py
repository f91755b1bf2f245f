"""Solving another problem throughout. The book's manifest says which there are."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product

from grader.bank.variant import Variant
from grader.formulas.manifest import OtherProblem
from grader.formulas.tree import Apply
from grader.language import Message
from grader.marking.accounts import Premise
from grader.marking.candidates import Candidate
from grader.marking.claims import Claim
from grader.marking.matching import lands_on
from grader.marking.typed import Digits
from grader.solver.keys import Printed, Undefined
from grader.solver.tolerances import TOLERANCES
from grader.tables.records import Data


def other_problems(
    variant: Variant, claims: Sequence[Claim], strays: Sequence[Claim], doubts: Sequence[Claim]
) -> Iterator[Candidate]:
    """In other units, or from a critical value, all can follow from the first answer."""
    for code, other in variant.book.manifest.other_problems.items():
        is_alone = other.scaled or (
            other.setting and len(strays) == 1 and strays[0].quantity not in variant.book.from_data
        )
        numbers = [claim for claim in (doubts if is_alone else strays) if isinstance(claim.typed, Digits)]
        for changed, message in _readings(variant, other, numbers) if len(numbers) > 1 else ():
            if _points_to(changed, numbers):
                yield Candidate(Premise("other-problem", code, message), changed.panel, claims)


def _readings(
    variant: Variant, other: OtherProblem, strays: Sequence[Claim]
) -> Iterator[tuple[Variant, Message]]:
    data = variant.draw.data
    if other.swap and all(name in data for name in other.swap):
        one, two = other.swap
        yield _with_data(variant, Data.of({**data, one: data[two], two: data[one]})), Message(other.hint)
    if other.setting:
        yield from _with_other_settings(variant, other, strays)
    for column, factor in product(other.scaled, _factors(variant, other, strays)):
        # Nobody converts the units of printed logarithms.
        is_shown = variant.has_data_file or not isinstance(variant.book.columns.get(column), Apply)
        if column in data and column not in variant.book.levels and is_shown:
            rescaled = _rescaled(variant, other, column, factor)
            yield _with_values_too(variant, rescaled, factor, strays), Message(other.hint)


def _with_other_settings(
    variant: Variant, other: OtherProblem, strays: Sequence[Claim]
) -> Iterator[tuple[Variant, Message]]:
    settings, keys, name = variant.book.manifest.settings, variant.keys, other.setting
    if sum(name in keys.method.upstream(claim.quantity) for claim in strays) < 2:
        return
    # What follows from the setting was printed too, and stays as it is.
    kept = {key: keys.number(key) for key, s in settings.items() if s.follows and name in s.follows.inputs}
    for value in other.values:
        if value != variant.settings[name]:
            shown = round(100 * value) if settings[name].probability else value
            changed = variant.changed(settings=variant.draw.settings | kept | {name: value})
            yield changed, Message(other.hint, **{name: shown})


def _factors(variant: Variant, other: OtherProblem, strays: Sequence[Claim]) -> list[float]:
    """Those that some stray answer is off by, or by the square or the inverse of."""
    ratios = [
        abs(math.log(claim.typed.scale) - math.log(key))
        for claim in (strays if other.scaled else ())
        if isinstance(claim.typed, Digits) and claim.typed.scale and (key := abs(claim.key(variant.keys)[-1]))
    ]
    return [
        factor
        for factor in other.values
        if any(
            abs(r - power * abs(math.log(factor))) < TOLERANCES.worth_a_look
            for r in ratios
            for power in (1, 2)
        )
    ]


def _rescaled(variant: Variant, other: OtherProblem, column: str, factor: float) -> Variant:
    times, data, settings = Decimal(repr(factor)), variant.draw.data, variant.settings
    scaled = Data.of({**data, column: tuple(f"{Decimal(cell) * times:f}" for cell in data[column])})
    along = {
        name: float(Decimal(repr(settings[name])) * times**power)
        for name, power in other.in_units_of.get(column, {}).items()
        if settings.get(name)
    }
    return _with_data(variant, scaled).changed(settings=variant.draw.settings | along)


def _with_values_too(variant: Variant, changed: Variant, factor: float, strays: Sequence[Claim]) -> Variant:
    """A number in the question, such as an observed y, is converted too if an answer shows that it was."""
    for claim in (claim for claim in strays if _differs(claim, variant, changed)):
        for name in sorted(changed.draw.values.keys() & changed.keys.method.sources(claim.quantity)):
            values = changed.draw.values
            also = changed.changed(
                values={**values, name: f"{Decimal(values[name]) * Decimal(repr(factor)):f}"}
            )
            if _is_near(claim, also) and not _is_near(claim, changed):
                changed = also
    return changed


def _differs(claim: Claim, variant: Variant, changed: Variant) -> bool:
    return claim.quantity in changed.keys and claim.key(changed.keys) != claim.key(variant.keys)


def _is_near(claim: Claim, changed: Variant) -> bool:
    typed, keys = claim.typed, changed.keys
    is_defined = claim.quantity in keys
    return (
        isinstance(typed, Digits)
        and is_defined
        and lands_on(claim, typed, claim.key(keys), TOLERANCES.worth_a_look)
    )


def _with_data(variant: Variant, data: Data) -> Variant:
    """With the printed summaries as they would then read."""
    changed = variant.changed(data=data)
    try:
        given = {name: _as_printed(name, variant, changed) for name in variant.draw.given}
    except Undefined:
        return variant
    return changed.changed(given=given)


def _as_printed(name: str, variant: Variant, changed: Variant) -> Printed:
    """A student takes a number that is on the sheet, though it may be another's or in other units."""
    given, new = variant.draw.given, changed.data_keys.number(name)
    if not isinstance(given[name], str):
        return tuple(f"{Decimal(repr(value)):f}" for value in new.tolist())
    for other in sorted(given, key=lambda other: other != name):
        text = given[other]
        if isinstance(text, str) and new * (old := variant.data_keys.number(other)) > 0:
            power = math.log10(new / old)
            if math.isclose(power, round(power), abs_tol=1e-9):
                return f"{Decimal(text).scaleb(round(power)):f}"
    return f"{Decimal(repr(float(new))):f}"


def _points_to(changed: Variant, strays: Sequence[Claim]) -> bool:
    """Marking again is slow, so it takes two answers near this problem's keys."""
    near = (claim for claim in strays if _is_near(claim, changed))
    return len(list(islice(near, 2))) == 2
