"""Drawing a fair variant: the intended conclusion first, then data until nothing is unfair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from grader.bank.data import Unusable, draw_data, subsample
from grader.bank.exercise import Choices, Digits
from grader.bank.problem import Problem
from grader.bank.variant import Draw, Variant
from grader.bank.vetting import Flaw, check_usable, flaws
from grader.common.errors import GraderError
from grader.solver.arithmetic import leading_place, round_decimals
from grader.solver.keys import Printed, Undefined
from grader.solver.settings import Settings
from grader.solver.solution import causes_of_undefined
from grader.tables.records import Data

T = TypeVar("T")

MOST_DRAWS = 400
MOST_DRAWS_ON_SHARED_DATA = 20
# After this many flawed draws, flaws that no draw escapes stop counting against one.
PATIENCE = 25
DRAWN_SETTINGS = ("x0", "alpha", "h0_slope", "h0_intercept")


@dataclass(frozen=True)
class Drawn:
    variant: Variant
    tries: int
    flaws: tuple[Flaw, ...] = ()  # what no redraw could cure


def draw_variant(problem: Problem, rng: Generator) -> Drawn:
    settled = "no case fits"
    for case in rng.permutation(list(problem.scenarios_by_case)).tolist():
        try:
            return _draw_case(problem, case, _pick_settings(problem, case, rng), rng)
        except Unusable as cause:
            settled = str(cause)
    raise GraderError(f"{problem.name}: no usable variant can be made: {settled}")


def _draw_case(problem: Problem, case: str, settings: Settings, rng: Generator) -> Drawn:
    flawed: list[Variant] = []
    for tries, variant in _usable_draws(problem, case, settings, rng):
        patient = len(flawed) < PATIENCE or problem.shared
        waived = frozenset() if patient else _inescapable(problem, case, settings)
        if all(flaw in waived for flaw in flaws(variant)):
            return Drawn(variant, tries, _all_flaws(variant) if waived else ())
        flawed.append(variant)
    best = min(flawed[:PATIENCE], key=lambda variant: len(_all_flaws(variant)))
    return Drawn(best, tries, _all_flaws(best))


def _all_flaws(variant: Variant) -> tuple[Flaw, ...]:
    return tuple(dict.fromkeys(flaws(variant)))


@lru_cache(maxsize=256)
def _inescapable(problem: Problem, case: str, settings: Settings) -> frozenset[Flaw]:
    """From draws of its own, so that it is the same whichever student needs it first."""
    common: frozenset[Flaw] | None = None
    for tries, variant in _usable_draws(problem, case, settings, np.random.default_rng(0)):
        common = frozenset(flaws(variant)) if common is None else common.intersection(flaws(variant))
        if not common or tries > MOST_DRAWS // 2:
            break
    return common or frozenset()


def _usable_draws(
    problem: Problem, case: str, settings: Settings, rng: Generator
) -> Iterator[tuple[int, Variant]]:
    """Raises the commonest cause if no draw is usable."""
    causes: Counter[str] = Counter()
    most = MOST_DRAWS_ON_SHARED_DATA if problem.shared else MOST_DRAWS
    for tries in range(1, most + 1):
        try:
            variant = _draw_once(problem, case, settings, rng)
        except Unusable as cause:
            causes[str(cause)] += 1
            continue
        yield tries, variant
        if problem.shared and not problem.recipes[case].values and problem.settings.x0 is not None:
            return
    if causes.total() == most:
        raise Unusable(causes.most_common(1)[0][0])


def _pick_settings(problem: Problem, case: str, rng: Generator) -> Settings:
    choices = problem.recipes[case].settings
    picked = {name: _pick(getattr(choices, name), rng) for name in Choices.model_fields}
    return Settings(**picked | problem.settings.model_dump(exclude_unset=True))


def _pick(items: Sequence[T], rng: Generator) -> T:
    return items[int(rng.integers(len(items)))]


def _draw_once(problem: Problem, case: str, settings: Settings, rng: Generator) -> Variant:
    recipe = problem.recipes[case]
    scenario = _pick(problem.scenarios_by_case[case], rng)
    if problem.table is None:
        data = draw_data(recipe.draw, problem.scenarios[scenario], problem.precision, rng)
    else:
        data = subsample(problem.table, recipe.draw.sample, rng) if recipe.draw.sample else problem.table
    if settings.x0 is None and "x0" not in recipe.values:
        settings = settings.model_copy(update={"x0": _usual_x0(data, rng)})
    specs = {asked: problem.part_spec(asked) for asked in recipe.ask}
    order = {
        asked: tuple(rng.permutation(len(s.options)).tolist()) for asked, s in specs.items() if s.options
    }
    try:
        variant = _with_values(
            Variant(problem, Draw(scenario, case, data, settings, option_order=order)), rng
        )
        _check_required(variant)
        variant = _with_given(variant)
    except Undefined as cause:
        raise Unusable(f"a drawn value or a given summary is undefined ({cause})") from None
    try:
        check_usable(variant)
    except Unusable as cause:
        raise Unusable(" ".join([f"{cause}.", *_causes(variant)])) from None
    return variant


def _causes(variant: Variant) -> Iterator[str]:
    if len(set(variant.draw.data.x)) > 1:
        yield from map(str, causes_of_undefined(variant.data_keys))
    if "ss_pure" not in variant.data_keys and variant.asked & {
        "ss_pure",
        "ss_lof",
        "f_lof",
        "p_lof",
        "bartlett",
    }:
        yield "These data have no replicates."


def _check_required(variant: Variant) -> None:
    """Real data are what they are, so there a requirement counts only where an answer rests on the case."""
    problem = variant.problem
    if problem.table is None or _answers_rest_on_case(problem):
        for condition in variant.recipe.require:
            if not variant.data_keys.holds(condition):
                raise Unusable(f"the requirement `{condition.text}` does not hold.")


@lru_cache(maxsize=256)
def _answers_rest_on_case(problem: Problem) -> bool:
    conditions = (
        option.when for spec in problem.exercise.part.values() for option in spec.options if option.when
    )
    return any(name in problem.exercise.case for condition in conditions for name in condition.inputs)


def _usual_x0(data: Data, rng: Generator) -> float:
    """Inside the data and well away from their middle, where the distance term matters."""
    x = np.array(data.x, dtype=float)
    end = _pick([x.min(), x.max()], rng)
    decimals = min(max(len(text.partition(".")[2]) for text in data.x), 2 - leading_place(np.ptp(x)))
    return round(float(x.mean() + rng.uniform(0.4, 0.95) * (end - x.mean())), max(decimals, 0))


def _with_values(variant: Variant, rng: Generator) -> Variant:
    """Each value may use those before it. A setting that the instructor fixed stays."""
    chance: dict[str, Any] = {
        "uniform": lambda low, high: float(low) + rng.random() * float(high - low),
        "pick": lambda *items: _pick(items, rng),
    }
    for name, formula in variant.recipe.values.items():
        if name in variant.problem.settings.model_fields_set:
            continue
        keys, draw = variant.data_keys, variant.draw
        text = _plain_decimal(keys.evaluate(formula.tree, chance))
        if name in DRAWN_SETTINGS:
            draw = replace(draw, settings=draw.settings.model_copy(update={name: float(text)}))
        else:
            draw = replace(draw, values={**draw.values, name: text})
        variant = Variant(variant.problem, draw)
    return variant


def _with_given(variant: Variant) -> Variant:
    given = {name: _printed(variant, name, digits) for name, digits in variant.recipe.given.items()}
    return Variant(variant.problem, replace(variant.draw, given=given)) if given else variant


def _printed(variant: Variant, name: str, digits: Digits) -> Printed:
    keys = variant.data_keys
    if name in ("x", "y"):
        return variant.draw.data.x if name == "x" else variant.draw.data.y
    if keys.book[name].kind == "count":
        digits = Digits(decimals=0)
    elif keys.book[name].unrounded:
        return _plain_decimal(keys[name])
    if name in keys.book.per_observation:
        return tuple(_rounded(keys[name][row], digits) for row in range(keys.rows))
    return _rounded(keys[name], digits)


def _rounded(value: Any, digits: Digits) -> str:
    decimals = digits.figures - 1 - leading_place(value) if digits.decimals is None else digits.decimals
    return f"{Decimal(_plain_decimal(round_decimals(value, decimals))):.{max(decimals, 0)}f}"


def _plain_decimal(value: Any) -> str:
    exact = value if isinstance(value, Fraction) else Fraction(repr(float(value)))
    return f"{Context(prec=20).divide(Decimal(exact.numerator), exact.denominator):f}"
