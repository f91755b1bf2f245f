import json
from xml.etree import ElementTree

import pytest

from grader.formulas.grammar import parse
from grader.formulas.quantity import Quantity
from grader.formulas.shelf import load_book
from grader.formulas.tree import Name
from grader.formulas.typeset import layout, layout_prose, mathml, plain
from grader.language import Language

ENGLISH = Language()


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("y_mean - b1 * x_mean", "ȳ − b₁x̄"),
        ("sum_xx - sum_x^2 / n", "Σx² − (Σx)²/n"),
        ("sum((x - x_mean) * (y - y_mean))", "Σ(x − x̄)(y − ȳ)"),
        ("sum((y - fitted)^2)", "Σ(yᵢ − ŷᵢ)²"),
        ("sum(x) * y", "(Σx)y"),
        ("sum(x / n)", "Σ(x/n)"),
        ("b1 ± t_crit * se_b1", "b₁ ± t*·SE(b₁)"),
        ("((a)) + (b * c)", "a + b·c"),
        ("a + -3", "a − 3"),
        ("a + -3 * x", "a − 3x"),
        ("a + (-3 + c)", "a − 3 + c"),
        ("a - -3", "a − (−3)"),
        ("a - (b + c)", "a − (b + c)"),
        ("-(a + b)", "−(a + b)"),
        ("a * -3", "a(−3)"),
        ("(-3)^2", "(−3)²"),
        ("-3^2", "−3²"),
        ("r2^2", "(R²)²"),
        ("a^(b + 1)", "a^(b + 1)"),
        ("a / b / c", "(a/b)/c"),
        ("a / (b * c)", "a/(b·c)"),
        ("a / b * c", "(a/b)·c"),
        ("sqrt(mse) / sqrt(sxx + 1)", "√MSE/√(Sxx + 1)"),
        ("2 * 1.5e-7", "2 × 1.5 × 10⁻⁷"),
        ("beta1 == h0_slope", "β₁ = β₁,₀"),
        ("at(residual, 3)", "e₃"),
        ("t_p(t_b1, 11, 0)", "2·P(T(11) > |t|)"),
        ("t_p(-2.1, 11, -1)", "P(T(11) < −2.1)"),
        ("t_p(2.1, 11, 1)", "P(T(11) > 2.1)"),
        ("f_p(3.2, 1, 11)", "P(F(1, 11) > 3.2)"),
        ("chi2_p(3, k - 1)", "P(χ²(k − 1) > 3)"),
        ("my_own + log(x)", "my_own + ln(x)"),
    ],
)
def test_plain(formula, shown):
    assert plain(parse(formula), ENGLISH) == shown


def test_decimal_comma_and_a_b_notation():
    danish = Language("da", "a-b")
    assert plain(parse("b0 + b1 * 2.5"), danish) == "a + b·2,5"
    assert plain(parse("beta0 + beta1 * x < alpha"), danish) == "α + βx < δ"
    assert plain(parse("f_p(3.2, 1, 11)"), danish) == "P(F(1; 11) > 3,2)"


def test_an_instructors_symbol_is_used_and_stays_text():
    own = Quantity.model_validate({"name": "own", "symbol": "<b>_1", "routes": ["1"]})
    page = mathml(("<script> & ", Name("own")), ENGLISH, load_book().extended({"own": own}, "test"))
    assert page.startswith("&lt;script&gt; &amp; <math>")
    assert "<b>" not in page and "<mi>b</mi>" in page


def test_every_formula_of_the_book_is_well_formed_and_is_data():
    book = load_book()
    for name, quantity in book.quantities.items():
        assert plain(Name(name), ENGLISH) == plain(Name(name), ENGLISH, book)
        for formula in quantity.formulas():
            assert ElementTree.fromstring(mathml(formula.tree, ENGLISH, book)).tag == "math"
            box = layout(formula.tree, ENGLISH, book)
            assert json.loads(json.dumps(box)) == box


def test_prose_is_laid_out_as_text_and_boxes():
    assert layout_prose(("#panic() ", Name("n")), ENGLISH) == ["#panic() ", {"kind": "symbol", "text": "n"}]
