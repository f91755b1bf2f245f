"""Whether a typed formula is the key's, given the identities of regression."""

from collections.abc import Sequence
from functools import lru_cache

from grader.algebra.enclosures import Meaningless, apart, enclose, is_narrow
from grader.algebra.examples import Fixed, assumed, examples, is_paired
from grader.formulas.book import Book
from grader.formulas.tree import Node, names_in
from grader.solver.keys import Undefined

# Where there are no proofs, a formula is right if it agrees on so many data sets, and fails none.
FEWEST_AGREEING = 4


def same_formula(book: Book, typed: Node, key: Node, symbols: Sequence[str] = ()) -> bool | None:
    """True if proved for every n, False if a data set tells them apart, and None if neither.

    `symbols` are those that the question allows. A null value is 0 unless it is among them or in a formula.
    """
    named = {*symbols, *names_in(typed), *names_in(key)}
    return _same(book, typed, key, tuple(item for item in assumed(book) if item[0] not in named))


@lru_cache(maxsize=8192)
def _same(book: Book, typed: Node, key: Node, fixed: Fixed) -> bool | None:
    has_value, agreeing = set(), 0
    for keys in examples(book, fixed):
        try:
            right = enclose(keys, key)
        except (Undefined, Meaningless):
            continue
        try:
            if apart(found := enclose(keys, typed), right):
                return False
            has_value.add(True)
            agreeing += is_narrow(found) and is_narrow(right)
        except Undefined:
            continue
        except Meaningless:
            has_value.add(False)
    if has_value == {False}:
        return False
    if not is_paired(book):
        return True if typed == key or (agreeing >= FEWEST_AGREEING and False not in has_value) else None
    # Most answers are settled before this, and sympy takes a good while to import.
    from grader.algebra.symbolic import proved_equal

    try:
        proved = proved_equal(book, typed, key, fixed) or typed == key
    except ZeroDivisionError:
        return False if has_value else None
    # One that is right only where it has a value, as √b₁·√Sxy is for √SSR, is for the instructor to judge.
    return True if proved and False not in has_value else None
