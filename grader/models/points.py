"""The point at which a variant predicts, where neither its exercise nor its assignment sets one."""

from collections.abc import Container, Sequence

import numpy as np
from numpy.random import Generator

from grader.formulas.book import Book
from grader.solver.arithmetic import leading_place
from grader.solver.model_matrix import ModelMatrix
from grader.solver.roles import at_setting
from grader.tables.records import Data


def usual_point(
    book: Book, design: ModelMatrix, data: Data, settled: Container[str], rng: Generator
) -> dict[str, float | str]:
    assert book.manifest.model
    keys = {name: at_setting(name, book.manifest.model) for name in design.model.predictors}
    open_ones = {name: key for name, key in keys.items() if key not in settled}
    if len(keys) == 1 and not design.levels:
        return {key: _away_from_the_middle(data[name], rng) for name, key in open_ones.items()}
    # Near one observation, since values that are each usual may never occur together.
    row = int(rng.integers(data.rows))
    return {
        key: str(rng.choice(design.levels[name][1:])) if name in design.levels else _near(data[name], row)
        for name, key in open_ones.items()
    }


def _away_from_the_middle(cells: Sequence[str], rng: Generator) -> float:
    """Inside the data, where the distance term matters."""
    x = np.array(cells, dtype=float)
    end = (x.min(), x.max())[int(rng.integers(2))]
    return _rounded(x.mean() + rng.uniform(0.4, 0.95) * (end - x.mean()), cells)


def _near(cells: Sequence[str], row: int) -> float:
    x = np.array(cells, dtype=float)
    return _rounded(x.mean() + 0.8 * (x[row] - x.mean()), cells) or float(x[row])


def _rounded(value: float, cells: Sequence[str]) -> float:
    spread = np.ptp(np.array(cells, dtype=float))
    decimals = min(max(len(text.partition(".")[2]) for text in cells), 2 - leading_place(spread))
    return round(float(value), max(decimals, 0))
