"""Drawing a table with several predictors or with groups, from the effects that its scenario gives."""

from collections.abc import Collection, Iterator, Mapping
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from grader.formulas.model import Term
from grader.formulas.tree import Apply, Name, Node, evaluate, names_in
from grader.models.data import LEAST_SCATTER, as_decimals, grid
from grader.models.design import DrawSpec
from grader.models.errors import Unusable
from grader.models.patterns import draw_errors
from grader.models.scenario import Scenario, Variable, effect_term
from grader.solver.distributions import DISTRIBUTIONS
from grader.solver.floats import FOR_COLUMNS
from grader.tables.records import Data

# Each level gets about this share of an even split.
_UNEVEN = (0.75, 1.25)


def draw_by_effects(design: DrawSpec, scenario: Scenario, wanted: Collection[str], rng: Generator) -> Data:
    """The `wanted` columns. What the others add to y is left in its scatter, as an omitted variable's is."""
    predictors = _draw_predictors(design, scenario, rng)
    columns = predictors | {"y": _draw_response(design, scenario, predictors, rng)}
    return Data.of(
        {
            role: _cells(columns[role], variable)
            for role, variable in scenario.variables.items()
            if role in wanted
        }
    )


def _cells(values: Any, variable: Variable) -> tuple[str, ...]:
    if variable.levels:
        return tuple(variable.levels[place] for place in values)
    return as_decimals(np.rint(values / variable.spacing), variable)


def _draw_predictors(design: DrawSpec, scenario: Scenario, rng: Generator) -> dict[str, Any]:
    """Numbers as they are, and levels by their place from 0. Behind each is a normal score."""
    variables = {role: variable for role, variable in scenario.variables.items() if role != "y"}
    if len(variables) == 1 and (levels := scenario.x.levels):
        return {
            role: np.repeat(np.arange(len(levels)), _group_sizes(design, len(levels), rng))
            for role in variables
        }
    n, scores = int(rng.integers(*design.n, endpoint=True)), dict[str, Any]()
    for role, variable in variables.items():
        scores[role] = _scores(
            n,
            {other: _correlation(ends, design, rng) for other, ends in variable.follows.items()},
            scores,
            rng,
        )
    return {role: _values(scores[role], variable, rng) for role, variable in variables.items()}


def _group_sizes(design: DrawSpec, count: int, rng: Generator) -> Any:
    if "group_size" in design.model_fields_set:
        return rng.integers(*design.group_size, size=count, endpoint=True)
    return _split(int(rng.integers(*design.n, endpoint=True)), count, rng)


def _split(n: int, count: int, rng: Generator) -> Any:
    shares = np.cumsum(rng.uniform(*_UNEVEN, count))
    return np.diff(np.rint(n * shares / shares[-1]).astype(int), prepend=0)


def _correlation(ends: tuple[float, float], design: DrawSpec, rng: Generator) -> float:
    usual = rng.uniform(*ends)
    return float(np.copysign(rng.uniform(*design.correlation), usual)) if design.correlation else usual


def _scores(n: int, follows: Mapping[str, float], earlier: Mapping[str, Any], rng: Generator) -> Any:
    """With just these correlations in the sample, where they can hold together."""
    noise = rng.standard_normal(n)
    noise -= noise.mean()
    if not follows:
        return noise / noise.std()
    leaders, wanted = np.column_stack([earlier[role] for role in follows]), np.array([*follows.values()])
    noise -= leaders @ np.linalg.lstsq(leaders, noise)[0]
    weights = np.linalg.lstsq(leaders.T @ leaders / n, wanted)[0]
    if (left := 1 - weights @ wanted) <= 0 or not (spread := noise.std()):
        raise Unusable("the correlations under `follows` cannot hold together")
    return leaders @ weights + np.sqrt(left) * noise / spread


def _values(scores: Any, variable: Variable, rng: Generator) -> Any:
    if variable.levels:
        places = np.repeat(np.arange(len(variable.levels)), _split(len(scores), len(variable.levels), rng))
        return places[scores.argsort().argsort()]
    low, high = grid(variable)
    shares = DISTRIBUTIONS["z_p"](0.8 * scores, -1)  # a little thinner towards the ends of the range
    return np.minimum(np.floor(low + shares * (high - low + 1)), high) * variable.spacing


def _draw_response(
    design: DrawSpec, scenario: Scenario, predictors: Mapping[str, Any], rng: Generator
) -> Any:
    assert scenario.centre and scenario.y.range
    usual = np.zeros(len(next(iter(predictors.values()))))
    signal = usual.copy()
    weights = {effect_term(text): weight for text, weight in design.effects.items()}
    for text, ranges in scenario.effects.items():
        term = effect_term(text)
        for place, column in enumerate(_columns(term, scenario, predictors)):
            effect = rng.uniform(*ranges[place % len(ranges)]) * column
            usual, signal = usual + effect, signal + weights.get(term, 1) * effect
    # With an effect turned down the scatter stays, so that a case with no effect at all can be drawn.
    r2 = rng.uniform(*design.r2)
    scatter = usual.std() * np.sqrt((1 - r2) / r2)
    errors = _errors(design, signal, rng)
    around = signal + scatter * (errors - errors.mean()) / errors.std()
    centre = rng.uniform(*scenario.centre)
    y = centre * np.exp(around) if scenario.y.log else centre + around
    if y.min() < scenario.y.range[0] or y.max() > scenario.y.range[1]:
        raise Unusable(f"{scenario.y.name} leaves its plausible range")
    if scatter * (centre if scenario.y.log else 1) < LEAST_SCATTER * scenario.y.spacing:
        raise Unusable(f"{scenario.y.name} has too few decimals for its scatter")
    return y


def _errors(design: DrawSpec, signal: Any, rng: Generator) -> Any:
    """A pattern runs along the true means, which is where a plot against the fitted values shows it."""
    if design.pattern == "sound" and not design.confirm:
        return rng.standard_normal(len(signal))
    if not np.ptp(signal):
        raise Unusable("a pattern in the residuals needs at least one effect that is not 0")
    return draw_errors(signal - signal.mean(), design, rng)


def _columns(term: Term, scenario: Scenario, predictors: Mapping[str, Any]) -> Iterator[Any]:
    """One for each coefficient of the term."""
    pieces = []
    for variable in term:
        role = names_in(variable.tree)[0]
        if levels := scenario.variables[role].levels:
            pieces.append([1.0 * (predictors[role] == place) for place in range(1, len(levels))])
        else:
            pieces.append([_from_the_middle(variable.tree, scenario, predictors)])
    return (reduce(np.multiply, chosen) for chosen in product(*pieces[::-1]))


def _from_the_middle(tree: Node, scenario: Scenario, predictors: Mapping[str, Any]) -> Any:
    """Measured from the middle of the range, so that a square or a product leaves the other effects alone."""
    if isinstance(tree, Apply) and tree.operator == "^" and isinstance(tree.operands[0], Name):
        return _from_the_middle(tree.operands[0], scenario, predictors) ** evaluate(
            tree.operands[1], float, FOR_COLUMNS
        )
    middle = {role: np.mean(scenario.variables[role].range or 0) for role in names_in(tree)}
    return evaluate(tree, predictors.__getitem__, FOR_COLUMNS) - evaluate(
        tree, middle.__getitem__, FOR_COLUMNS
    )
