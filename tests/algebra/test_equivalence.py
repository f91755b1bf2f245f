import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.algebra.enclosures import Meaningless, apart, enclose
from grader.algebra.equivalence import same_formula
from grader.algebra.examples import examples
from grader.algebra.symbolic import proved_equal
from grader.formulas.grammar import parse
from grader.formulas.shelf import load_book

BOOK = load_book()


def same(typed, key, symbols=(), book=BOOK):
    return same_formula(book, parse(typed), parse(key), symbols)


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("ssr / sst", "r2"),
        ("1 - sse / sst", "r2"),
        ("r^2", "r2"),
        ("f / (f + n - 2)", "r2"),
        ("1 / (1 + (n - 2) / f)", "r2"),
        ("t_b1^2 / (t_b1^2 + n - 2)", "r2"),
        ("sqrt(mse) / sqrt(sxx)", "sqrt(mse / sxx)"),
        ("(sse / (n - 2))^0.5 * sxx^-0.5", "se_b1"),
        ("sqrt(sum((y - fitted)^2) / ((n - 2) * sum((x - x_mean)^2)))", "se_b1"),
        ("sd_y / sd_x * sqrt((1 - r^2) / (n - 2))", "se_b1"),
        ("s * sqrt(sum(x^2)) / sqrt(n * sxx)", "se_b0"),
        ("sqrt(s^2 + s^2 / n + se_b1^2 * (x_mean - x0)^2)", "se_pred"),
        ("sum((x - x_mean) * y) / sum(x * (x - x_mean))", "b1"),
        ("(sum(y) * sum(x^2) - sum(x) * sum(x * y)) / (n * sum(x^2) - sum(x)^2)", "b0"),
        ("sum((x - x_mean) / sd_x * (y - y_mean) / sd_y) / (n - 1)", "r"),
        ("abs(r)", "sqrt(r2)"),
        ("b1 / abs(b1) * sqrt(1 - sse / sst)", "r"),
        ("n * b0 + b1 * sum(x)", "sum(y)"),
        ("b0 * sum(x) + b1 * sum(x^2)", "sum(x * y)"),
        ("y_mean", "b0 + b1 * x_mean"),
        ("0", "sum(x * residual)"),
        ("2", "sum(leverage)"),
        ("y - y_mean - b1 * (x - x_mean)", "y - fitted"),
        ("b0 + b1 * x", "line"),
        ("sum(x^3) - 3 * x_mean * sum(x^2) + 2 * n * x_mean^3", "sum((x - x_mean)^3)"),
        ("mse * sum(std_residual^2 / (1 - leverage))", "press"),
        ("(ss_lof / (k - 2)) / ((sse - ss_lof) / (n - k))", "f_lof"),
        ("b1 ± s * t_crit / sqrt(sxx)", "ci_b1"),
        ("log(ssr) - log(sst)", "2 * log(abs(r))"),
        ("sqrt(8) * sqrt(sxx) / 2", "sqrt(2 * sxx)"),
        ("(sxx + 10^15) - 10^15", "sxx"),
    ],
)
def test_identities_of_regression_are_proved(typed, key):
    assert same(typed, key) is True


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("sqrt(r2)", "r"),
        ("sqrt(f)", "t_b1"),
        ("abs(x_mean)", "x_mean"),
        ("sqrt(b0^2)", "b0"),
        ("sse / 5", "mse"),
        ("sxy / sst", "b1"),
        ("1.000000000001 * sxy / sxx", "b1"),
        ("fitted - y", "residual"),
        ("(x - x_mean)^2", "sxx"),
        ("sxy / sum(x - x_mean)", "b1"),
        ("sxy / 0", "b1"),
        ("sqrt(-sxx)", "b1"),
        ("(-sxx)^0.3", "b1"),
        ("b1 ± se_b1", "ci_b1"),
        ("b1", "ci_b1"),
        ("(b1 ± s) * 2", "b1"),
        ("ms_lof / mse", "f_lof"),
        ("log(sxy + 1)^sxx", "b1"),
        ("9^9^9^9^9^9", "b1"),
        ("sxx^sxx^sxx^sxx", "b1"),
        ("exp(exp(exp(exp(sxx))))", "b1"),
        ("((((sxx + n)^999)^999)^999)^-999", "b1"),
        ("1e400^1e400", "b1"),
    ],
)
def test_wrong_formulas_are_refuted(typed, key):
    assert same(typed, key) is False


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("exp(log(sxx))", "sxx"),
        ("sqrt(b1) * sqrt(sxy)", "sqrt(ssr)"),
        ("(sxx + 1e300) - 1e300", "sxx"),
        ("b1 + 1e-200", "b1"),
        ("b1 + 9^9^9^9 - 8^9^9^9", "b1"),
        ("b1 * (r2 + f + t_b0 + cv + se_pred)^20 / (r^2 + cv + f + t_b0 + se_pred + 0 * 1e99)^20", "b1"),
        ("b1 + sqrt((r2 + f + t_b0 + cv + se_pred)^9 + 1) * 0", "b1"),
    ],
)
def test_what_is_neither_proved_nor_refuted_is_undecided(typed, key):
    assert same(typed, key) is None


def test_the_null_value_is_zero_unless_the_question_offers_it():
    assert same("b1 / se_b1", "t_b1") is True
    assert same("b1 / se_b1", "t_b1", ["b1", "se_b1", "h0_slope"]) is False
    assert same("(b1 - h0_slope) / se_b1", "t_b1") is True


def test_an_exercises_own_values_are_free_symbols():
    book = BOOK.with_quantities({}, {"step", "start"})
    assert same("b1 * step", "(b0 + b1 * (start + step)) - (b0 + b1 * start)", book=book) is True
    assert same("b1 * start", "b1 * step", book=book) is False


def test_a_wrong_formula_needs_no_sympy():
    code = (
        "import sys; from grader.formulas.shelf import load_book; from grader.formulas.grammar import parse;"
        "from grader.algebra.equivalence import same_formula;"
        "print(same_formula(load_book(), parse('log(sxy+1)^sxx'), parse('b1')), 'sympy' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False False\n"
    )


LEAVES = st.sampled_from(["b1", "r", "r2", "sxy", "sxx", "s", "n", "x", "residual", "x_mean", "2", "(n - 9)"])
SHAPES = [
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} / {})",
    "sqrt({})",
    "abs({})",
    "({})^2",
    "sum({})",
    "log({})",
]
FORMULAS = st.recursive(
    LEAVES, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner), max_leaves=4
)
# Each holds for positive numbers, or for a value that is the same in every row, and not in general.
TEMPTING = [
    ("sqrt({0}^2)", "{0}"),
    ("sqrt({0}^2 * {1})", "{0} * sqrt({1})"),
    ("sqrt({0} / {1})", "sqrt({0} * {1}) / {1}"),
    ("abs({0} * {1})", "{0} * abs({1})"),
    ("sum({0} * {1})", "{0} * sum({1})"),
    ("sum(abs({0}))", "abs(sum({0}))"),
    ("sign({0})", "sign({1})"),
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(TEMPTING), FORMULAS, FORMULAS)
def test_nothing_with_a_counter_example_is_ever_proved(pair, one, other):
    left, right = (parse(side.format(one, other)) for side in pair)
    try:
        proved = proved_equal(BOOK, left, right)
    except ZeroDivisionError:
        return
    for keys in examples(BOOK, ()):
        try:
            assert not (proved and apart(enclose(keys, left), enclose(keys, right)))
        except Meaningless:
            continue


def test_threads_may_prove_at_the_same_time():
    book = BOOK.with_quantities({}, {"unused"})
    typed = ["1 - sse / sst", "r^2", "f / (f + n - 2)", "b1^2 * sxx / sst", "ssr / sse", "b1 * sxy / sst"]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda text: same(text, "r2", book=book), typed))
    assert found == [True, True, True, True, False, True]
