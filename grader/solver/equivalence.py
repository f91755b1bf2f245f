"""Whether a typed formula is the key's, given the identities of regression."""

from collections.abc import Sequence
from functools import lru_cache

from grader.formulas.book import Book
from grader.formulas.tree import Node, names_in
from grader.solver.enclosures import Meaningless, apart, enclose
from grader.solver.examples import Fixed, assumed, examples
from grader.solver.keys import Undefined


def same_formula(book: Book, typed: Node, key: Node, symbols: Sequence[str] = ()) -> bool | None:
    """True if proved for every n, False if a data set tells them apart, and None if neither.

    `symbols` are those that the question allows. A null value is 0 unless it is among them or in a formula.
    """
    named = {*symbols, *names_in(typed), *names_in(key)}
    return _same(book, typed, key, tuple(item for item in assumed(book) if item[0] not in named))


@lru_cache(maxsize=8192)
def _same(book: Book, typed: Node, key: Node, fixed: Fixed) -> bool | None:
    has_value = set()
    for keys in examples(book, fixed):
        try:
            right = enclose(keys, key)
        except (Undefined, Meaningless):
            continue
        try:
            if apart(enclose(keys, typed), right):
                return False
            has_value.add(True)
        except Undefined:
            continue
        except Meaningless:
            has_value.add(False)
    if has_value == {False}:
        return False
    # Most answers are settled before this, and sympy takes a good while to import.
    from grader.solver.symbolic import proved_equal

    try:
        proved = proved_equal(book, typed, key, fixed) or typed == key
    except ZeroDivisionError:
        return False if has_value else None
    # One that is right only where it has a value, as √b₁·√Sxy is for √SSR, is for the instructor to judge.
    return True if proved and False not in has_value else None
