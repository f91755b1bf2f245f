"""A data set of any size and design, as sympy symbols, and sums over it.

An observation is x = x̄ + u and y = ȳ + g + w. Its group, the m observations with the same x, has the mean
ȳ + g. A sum of a polynomial comes down to a few moments, which are free symbols, so what is shown about
them holds for every n. Without replicates each m is 1 and each w is 0.
"""

from collections.abc import Callable

import sympy

from grader.algebra.normal_form import Expression, NormalForm
from grader.formulas.tree import FOR_EACH_ROW, OVER_ROWS

N, K, M = sympy.symbols("n k m", integer=True, positive=True)
LEAST = {N: 3, K: 2, M: 1}

X_MEAN, _Y_MEAN, _SXY, _U, _G, _W = sympy.symbols("x_mean y_mean sxy u g w", real=True)
_SXX, _BETWEEN, _WITHIN, _WITHIN_GROUP = sympy.symbols("sxx between within within_group", positive=True)

COLUMNS = {"x": X_MEAN + _U, "y": _Y_MEAN + _G + _W}

_OVER_A_GROUP = {sympy.S.One: M, _W: sympy.S.Zero, _W**2: _WITHIN_GROUP}
_OVER_THE_GROUPS = {
    sympy.S.One: K,
    M: N,
    M * _U: sympy.S.Zero,
    M * _G: sympy.S.Zero,
    M * _U**2: _SXX,
    M * _U * _G: _SXY,
    # By Cauchy–Schwarz this is at least Sxy²/Sxx. Naming the excess lets sympy know the sign of SSE.
    M * _G**2: _SXY**2 / _SXX + _BETWEEN,
    _WITHIN_GROUP: _WITHIN,
}

_OF_A_GROUP, _OF_A_ROW = 1, 2
_VARIES = dict.fromkeys((M, _U, _G, _WITHIN_GROUP), _OF_A_GROUP) | {_W: _OF_A_ROW}


class Sums:
    def __init__(self, form: NormalForm) -> None:
        self._form = form

    def within(self, expression: Expression) -> Expression:
        return self._linear(expression, _OF_A_ROW, self._within)

    def groups(self, expression: Expression) -> Expression:
        if self._varies(expression := self._form.tidy(expression)) == _OF_A_ROW:
            return self._form.atom("groups", expression)
        return self._linear(expression, _OF_A_GROUP, self._groups)

    def total(self, expression: Expression) -> Expression:
        return self.groups(self.within(expression))

    def _within(self, term: Expression) -> Expression:
        return _OVER_A_GROUP[term] if term in _OVER_A_GROUP else self._form.atom("within", term)

    def _groups(self, term: Expression) -> Expression:
        return _OVER_THE_GROUPS[term] if term in _OVER_THE_GROUPS else self._form.atom("groups", term)

    def _linear(
        self, expression: Expression, level: int, add_up: Callable[[Expression], Expression]
    ) -> Expression:
        """Takes out of each term whatever is the same all through the sum."""
        expression = self._form.tidy(expression)
        varying = [symbol for symbol in expression.free_symbols if self._varies(symbol) >= level]
        outside, inside = expression.as_independent(*varying, as_Add=False) if varying else (expression, 1)
        above, below = sympy.fraction(inside)
        terms = sympy.Add.make_args(self._form.expanded(above).as_expr())
        split = (term.as_independent(*varying, as_Add=False) if varying else (term, 1) for term in terms)
        return self._form.tidy(outside * sum(same * add_up(rest / below) for same, rest in split))

    def _varies(self, expression: Expression) -> int:
        """Whether it differs between rows, between groups only, or (0) not at all."""
        if not expression.is_Symbol:
            return max(map(self._varies, expression.free_symbols), default=0)
        function, operands = self._form.meaning.get(expression, ("", ()))
        if function in OVER_ROWS:
            return _OF_A_GROUP if function == "within" else _OF_A_ROW * (function in FOR_EACH_ROW)
        return max(map(self._varies, operands), default=_VARIES.get(expression, 0))
