from functools import cache

import numpy as np

from grader.bank.display import display
from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.language import Language

BANK = Library()
ENGLISH = Language()


@cache
def bank_problem(name, scenario=None):
    return load_problem(name, BANK, scenario)


def own_problem(folder, toml, scenario=None):
    path = folder / "exercises" / "mine.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text('title = "Mine"\n' + toml, "utf-8")
    return load_problem("mine", Library(folder), scenario)


def drawn(problem, seed=0):
    return draw_variant(problem, np.random.default_rng(seed))


def variants(problem, count):
    return [drawn(problem, seed).variant for seed in range(count)]


def exhibits(variant):
    return display(variant, ENGLISH).exhibits
