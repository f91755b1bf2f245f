"""Deciding with sympy, in bounded work, that an expression is zero.

Every expression is a ratio of polynomials. A root, a sign, a logarithm or any other function becomes a
new symbol, an *atom*, after its argument is factored, so that `sqrt(a/b)` and `sqrt(a)/sqrt(b)` meet.
Each rewriting is true wherever the expression is defined and no factor happens to vanish. So zero is a
proof, and anything else proves nothing.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import sympy
from sympy.polys.rings import ring

Expression = Any

# The book's longest proof stays far below each of these.
MOST_TERM_PRODUCTS = 20_000
MOST_FACTORED_TERMS = 60
MOST_FACTORED_SIZE = 200_000  # the product of one more than each symbol's degree
HIGHEST_DEGREE = 24
LARGEST_NUMBER = 10**18
MOST_STEPS = 1_000


class Unproved(Exception):
    """The proof would take too long, or needs a rule that is not here."""


class NormalForm:
    def __init__(self, least: Mapping[Expression, int]) -> None:
        """`least` gives the smallest value of each symbol that counts something."""
        self._raised = {count: value + sympy.Dummy(nonnegative=True) for count, value in least.items()}
        self._atoms: dict[tuple[str, tuple[Expression, ...]], Expression] = {}
        self._squares: dict[Expression, Expression] = {}
        self.meaning: dict[Expression, tuple[str, tuple[Expression, ...]]] = {}
        self.steps_left = MOST_STEPS

    def is_zero(self, expression: Expression) -> bool:
        above, below = sympy.fraction(sympy.together(expression))
        if not self.expanded(below):
            raise ZeroDivisionError
        return not self.expanded(above)

    def tidy(self, expression: Expression) -> Expression:
        number, factors = self.factors(expression)
        return sympy.Mul(number, *(factor**power for factor, power in factors.items()))

    def factors(self, expression: Expression) -> tuple[Expression, dict[Expression, int]]:
        """A rational number, and the power of each irreducible polynomial."""
        number, found = sympy.S.One, Counter[Expression]()
        for part in sympy.Mul.make_args(sympy.together(expression)):
            base, power = (part, 1) if part.is_Number else part.as_base_exp()
            content, factors = self._factored(base)
            number *= content**power
            for factor, times in factors:
                found[factor] += times * int(power)
        if not number.is_Rational:
            raise ZeroDivisionError
        for atom in reversed(list(self._squares)):
            if pairs := found[atom] // 2:
                content, factors = self._factored(self._squares[atom])
                number *= content**pairs
                found.update({factor: times * pairs for factor, times in factors} | {atom: -2 * pairs})
        return number, {factor: power for factor, power in found.items() if power and number}

    def expanded(self, expression: Expression) -> Any:
        """The polynomial multiplied out, with the square of each root and sign put in."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise Unproved
        symbols = set(expression.free_symbols)
        for atom in reversed(self._squares):
            if atom in symbols:
                symbols |= self._squares[atom].free_symbols
        polynomials = ring(sorted(symbols, key=str), sympy.QQ)[0]
        polynomial = _multiplied_out(expression, polynomials)
        for atom in reversed(self._squares):
            if atom in symbols and (degree := polynomial.degree(root := polynomials(atom))) > 1:
                square = _multiplied_out(self._squares[atom], polynomials)
                polynomial = sum(
                    _product(
                        [polynomial.coeff_wrt(root, power) * root ** (power % 2), *[square] * (power // 2)]
                    )
                    for power in range(degree + 1)
                )
        return polynomial

    def atom(self, function: str, *operands: Expression, **assumptions: bool) -> Expression:
        """A symbol for a value that nothing more is known about."""
        key = function, tuple(map(self.tidy, operands))
        if key not in self._atoms:
            self._atoms[key] = sympy.Symbol(f"_{len(self._atoms):04}", real=True, **assumptions)
            self.meaning[self._atoms[key]] = key
        return self._atoms[key]

    def sign(self, expression: Expression) -> Expression:
        number, factors = self.factors(expression)
        return sympy.Mul(sympy.sign(number), *(self._sign(f) for f, power in factors.items() if power % 2))

    def sqrt(self, expression: Expression) -> Expression:
        number, factors = self.factors(expression)
        if not number:
            return number
        signs = {factor: self._sign(factor) for factor in factors}
        # Under a root, a lone factor of unknown sign has the sign that makes the whole positive.
        odd = [factor for factor, power in factors.items() if power % 2]
        if len(unknown := [factor for factor in odd if not signs[factor].is_Number]) == 1:
            signs[unknown[0]] = sympy.sign(number) * sympy.Mul(*(signs[f] for f in odd if f not in unknown))
        root = sympy.S.One
        for factor, power in (factors | _primes(number)).items():
            size = factor * signs.get(factor, 1)
            root *= self._root(size) ** power if power % 2 else size ** (power // 2)
        return root

    def log(self, expression: Expression) -> Expression:
        number, factors = self.factors(expression)
        if not number:
            raise ZeroDivisionError
        return sympy.Add(*(power * self._log(f) for f, power in (factors | _primes(number)).items()))

    def _log(self, factor: Expression) -> Expression:
        """The logarithm of the factor's size."""
        return self.log(self._squares[factor]) / 2 if factor in self._squares else self.atom("log", factor)

    def _root(self, size: Expression) -> Expression:
        root = self.atom("sqrt", size, positive=True)
        self._squares.setdefault(root, size)
        return root

    def _sign(self, factor: Expression) -> Expression:
        raised = factor.xreplace(self._raised)
        if raised != factor:
            raised = self.expanded(raised).as_expr()
        if raised.is_nonnegative or raised.is_nonpositive:
            return sympy.Integer(1 if raised.is_nonnegative else -1)
        if self._squares.get(factor) == 1:
            return factor
        sign = self.atom("sign", factor)
        self._squares.setdefault(sign, sympy.S.One)
        return sign

    def _factored(self, expression: Expression) -> tuple[Expression, list[tuple[Expression, int]]]:
        if expression.is_Number or expression.is_Symbol:
            return (expression, []) if expression.is_Number else (sympy.S.One, [(expression, 1)])
        polynomial = self.expanded(expression)
        if polynomial.is_ground:
            return polynomial.as_expr(), []
        size = math.prod(degree + 1 for degree in polynomial.degrees())
        if len(polynomial) > MOST_FACTORED_TERMS or size > MOST_FACTORED_SIZE:
            raise Unproved
        content, factors = polynomial.factor_list()
        return sympy.QQ.to_sympy(content), [(factor.as_expr(), times) for factor, times in factors]


def bounded(expression: Expression) -> Expression:
    """sympy multiplies numbers and nested exponents out at once, so each power is checked as it is made."""
    if any(max(abs(number.p), number.q) > LARGEST_NUMBER for number in expression.atoms(sympy.Rational)):
        raise Unproved
    if any(abs(power.exp) > HIGHEST_DEGREE for power in expression.atoms(sympy.Pow)):
        raise Unproved
    return expression


def _primes(number: Expression) -> dict[Expression, int]:
    powers = sympy.factorrat(bounded(abs(number)), limit=1000)
    return {sympy.Integer(prime): int(power) for prime, power in powers.items()}


def _multiplied_out(expression: Expression, polynomials: Any) -> Any:
    if expression.is_Add:
        return sum(_multiplied_out(term, polynomials) for term in expression.args)
    if expression.is_Mul:
        return _product([_multiplied_out(factor, polynomials) for factor in expression.args])
    if expression.is_Pow and 0 < expression.exp <= HIGHEST_DEGREE:
        return _product([_multiplied_out(expression.base, polynomials)] * int(expression.exp))
    if expression.is_Symbol or expression.is_Rational:
        return polynomials(expression)
    raise Unproved if expression.is_Pow else ZeroDivisionError


def _product(polynomials: list[Any]) -> Any:
    product = polynomials[0]
    for polynomial in polynomials[1:]:
        if len(product) * len(polynomial) > MOST_TERM_PRODUCTS:
            raise Unproved
        product *= polynomial
    if max(product.degrees(), default=0) > HIGHEST_DEGREE:
        raise Unproved
    return product
