"""Drawing a fair variant: the intended conclusion first, then data until nothing is unfair."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from grader.bank.exhibits.shuffles import with_shuffles
from grader.bank.given import given_values
from grader.bank.problem import Plan, Problem
from grader.bank.variant import Draw, Variant
from grader.bank.vetting import Flaw, check_usable, flaws
from grader.common.errors import GraderError
from grader.formulas.manifest import Setting
from grader.formulas.tree import Apply, Constant
from grader.models.data import draw_data, subsample
from grader.models.effects import draw_by_effects
from grader.models.errors import Unusable
from grader.models.patterns import confirm_pattern, unusual_row
from grader.models.points import usual_point
from grader.models.printing import plain_decimal
from grader.solver.keys import Undefined
from grader.solver.solution import causes_of_undefined
from grader.tables.records import Data

T = TypeVar("T")

MOST_DRAWS = 400
MOST_DRAWS_ON_SHARED_DATA = 20
# A scenario is kept for this many draws, so that those which pass most easily do not crowd out the rest.
DRAWS_PER_SCENARIO = 12
# After this many flawed draws, flaws that no draw escapes stop counting against one.
PATIENCE = 25

_NO_DATA = Data.of({})


@dataclass(frozen=True)
class Drawn:
    variant: Variant
    tries: int
    flaws: tuple[Flaw, ...] = ()  # what no redraw could cure


def draw_variant(problem: Problem, rng: Generator) -> Drawn:
    causes: dict[str, str] = {}  # by case
    for case in _shuffled(list(problem.plans), rng):
        for plan in _shuffled(problem.plans[case], rng):
            try:
                return _draw_case(problem, case, plan, rng)
            except Unusable as cause:
                causes[case] = str(cause)
    raise GraderError(f"{problem.name}: no usable variant can be made: {_refusal(problem, causes)}")


def _refusal(problem: Problem, causes: Mapping[str, str]) -> str:
    if len(set(causes.values())) < 2:
        return next(iter(causes.values()), "no case fits")
    data = "the data fit none of its cases"
    if problem.table is not None:
        data = "these data do not plainly fit any of its cases. Choose other data, or another exercise"
    return " ".join([f"{data}.", *(f"For `{case}`, {causes[case]}" for case in problem.plans)])


def _draw_case(problem: Problem, case: str, plan: Plan, rng: Generator) -> Drawn:
    flawed: list[Variant] = []
    for tries, variant in _usable_draws(problem, case, plan, rng):
        patient = len(flawed) < PATIENCE or problem.shared
        waived = frozenset() if patient else _inescapable(problem, case, plan)
        if all(flaw in waived for flaw in flaws(variant)):
            return Drawn(variant, tries, _all_flaws(variant) if waived else ())
        flawed.append(variant)
    best = min(flawed[:PATIENCE], key=lambda variant: len(_all_flaws(variant)))
    return Drawn(best, tries, _all_flaws(best))


def _all_flaws(variant: Variant) -> tuple[Flaw, ...]:
    return tuple(dict.fromkeys(flaws(variant)))


@lru_cache(maxsize=256)
def _inescapable(problem: Problem, case: str, plan: Plan) -> frozenset[Flaw]:
    """From draws of its own, so that it is the same whichever student needs it first."""
    common: frozenset[Flaw] | None = None
    for tries, variant in _usable_draws(problem, case, plan, np.random.default_rng(0)):
        common = frozenset(flaws(variant)) if common is None else common.intersection(flaws(variant))
        if not common or tries > MOST_DRAWS // 2:
            break
    return common or frozenset()


def _usable_draws(problem: Problem, case: str, plan: Plan, rng: Generator) -> Iterator[tuple[int, Variant]]:
    """Raises the commonest cause if no draw is usable."""
    causes: Counter[str] = Counter()
    most = MOST_DRAWS_ON_SHARED_DATA if problem.shared else MOST_DRAWS
    scenarios = _shuffled(plan.scenarios, rng)
    held = _held_picks(problem, case, rng)
    for tries in range(1, most + 1):
        scenario = scenarios[(tries - 1) // DRAWS_PER_SCENARIO % len(scenarios)]
        try:
            variant = _draw_once(problem, Draw(scenario, case, _NO_DATA, plan.settings, held), rng)
        except Unusable as cause:
            causes[str(cause)] += 1
            continue
        yield tries, variant
        recipe = problem.recipes[case]
        if problem.shared and not recipe.values and (recipe.at or "x0" in problem.settings):
            return
    if causes.total() == most:
        raise Unusable(causes.most_common(1)[0][0])


def _shuffled(items: Sequence[T], rng: Generator) -> list[T]:
    return [items[position] for position in rng.permutation(len(items))]


def _pick(items: Sequence[T], rng: Generator) -> T:
    return items[int(rng.integers(len(items)))]


def _held_picks(problem: Problem, case: str, rng: Generator) -> dict[str, str]:
    """A pick among plain numbers is made once, so that redraws cannot favour one of them."""
    held = {}
    for name, formula in problem.recipes[case].values.items():
        tree = formula.tree
        if problem.table is None and isinstance(tree, Apply) and tree.operator == "pick":
            numbers = [operand.value for operand in tree.operands if isinstance(operand, Constant)]
            if len(numbers) == len(tree.operands):
                held[name] = plain_decimal(_pick(numbers, rng))
    return held


def _draw_once(problem: Problem, start: Draw, rng: Generator) -> Variant:
    """`start` has what is settled before the data."""
    recipe, where = problem.recipes[start.case], (start.case, start.scenario)
    book, data = problem.book_for(*where), _data(problem, start, rng)
    settings = start.settings | problem.point_for(*where)
    if book.manifest.model:
        settings |= usual_point(
            book, problem.binding_for(*where).full, data, {*settings, *recipe.values}, rng
        )
    variant = Variant(problem, Draw(start.scenario, start.case, data, settings))
    try:
        variant = _with_values(with_shuffles(_with_unusual_row(variant), rng), start.values, rng)
        _check_required(variant)
        variant = _as_shown(variant, rng)
        check_usable(variant)
    except Undefined as cause:
        raise Unusable(_why_undefined(variant, str(cause))) from None
    except Unusable as cause:
        raise Unusable(f"{cause}.") from None
    return variant


def _data(problem: Problem, start: Draw, rng: Generator) -> Data:
    design, scenario = problem.recipes[start.case].draw, problem.scenarios[start.scenario]
    if problem.table is not None:
        return subsample(problem.table, design.sample, rng) if design.sample else problem.table
    if scenario.effects:
        return draw_by_effects(
            design, scenario, problem.book_for(start.case, start.scenario).data_columns, rng
        )
    return draw_data(design, scenario, problem.precision, rng)


def _why_undefined(variant: Variant, name: str) -> str:
    if name in variant.data_keys:
        return f'`{name}` cannot be worked out from the sheet. Add to `given`, or add "data" to `show`.'
    undefined = f"`{name}` is undefined." if name.isidentifier() else "a value is undefined."
    return " ".join([undefined, *_causes(variant)])


def _causes(variant: Variant) -> Iterator[str]:
    keys = variant.data_keys
    if "b1" in keys:
        yield from map(str, causes_of_undefined(keys))
    sources = (keys.method.sources(asked) | {asked} for asked in variant.recipe.ask)
    if "ss_pure" not in keys and any(names & {"ss_pure", "df_pure", "df_lof"} for names in sources):
        yield "These data have no replicates."


def _check_required(variant: Variant) -> None:
    """Real data are what they are, so there a requirement counts only where an answer rests on the case."""
    problem, recipe = variant.problem, variant.recipe
    if recipe.draw.confirm:
        confirm_pattern(recipe.draw.pattern, variant.data_keys)
    if problem.table is not None:
        if not _answers_rest_on_case(problem):
            return
        shapes_data = problem.exercise.case[variant.draw.case].draw.model_fields_set
        if shapes_data and not (recipe.require or recipe.draw.confirm):
            raise Unusable("an option names a case, but no `require` says whether real data fit this one")
    for condition in recipe.require:
        if not variant.data_keys.holds(condition):
            raise Unusable(f"the requirement `{condition.text}` does not hold")


@lru_cache(maxsize=256)
def _answers_rest_on_case(problem: Problem) -> bool:
    conditions = (
        option.when for spec in problem.exercise.part.values() for option in spec.options if option.when
    )
    return any(name in problem.exercise.case for condition in conditions for name in condition.inputs)


def _with_values(variant: Variant, held: Mapping[str, str], rng: Generator) -> Variant:
    """Each value may use those before it. A setting that the instructor fixed stays."""
    chance: dict[str, Any] = {
        "uniform": lambda low, high: float(low) + rng.random() * float(high - low),
        "pick": lambda *items: _pick(items, rng),
    }
    fixed = {*variant.problem.settings, *variant.problem.point_for(variant.draw.case, variant.draw.scenario)}
    for name, formula in variant.recipe.values.items():
        if name in fixed:
            continue
        text = held.get(name) or plain_decimal(variant.data_keys.evaluate(formula.tree, chance))
        if setting := variant.book.manifest.settings.get(name):
            variant = variant.changed(
                settings=variant.draw.settings | {name: _as_setting(name, setting, float(text))}
            )
        else:
            variant = variant.with_values({name: text})
    return variant


def _as_setting(name: str, setting: Setting, value: float) -> float | str:
    """A level or an alternative is drawn as the number that stands for it."""
    words = {number: word for word, number in setting.choices.items()}
    if words and value not in words:
        raise Unusable(f"values.{name} must be one of {', '.join(f'{number:g}' for number in words)}")
    return words.get(value, value)


def _with_unusual_row(variant: Variant) -> Variant:
    if "unusual_row" not in variant.problem.names_used:
        return variant
    return variant.with_values({"unusual_row": str(unusual_row(variant.data_keys))})


def _as_shown(variant: Variant, rng: Generator) -> Variant:
    """With its options shuffled and its summaries rounded."""
    order = {}
    for asked in variant.recipe.ask:
        options = variant.problem.part_spec(asked).options
        offered = [i for i, o in enumerate(options) if o.only is None or variant.data_keys.holds(o.only)]
        if options:
            is_lettered = _are_lettered([options[i].text for i in offered])
            order[asked] = tuple(offered if is_lettered else rng.permutation(offered).tolist())
    return variant.changed(option_order=order, given=given_values(variant))


def _are_lettered(texts: Sequence[str]) -> bool:
    """Such options keep their order. Beside "(b) Model C", an answer of C could mean either."""
    return all(text.split()[-1:] == [letter] for text, letter in zip(texts, ascii_uppercase, strict=False))
