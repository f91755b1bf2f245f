import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formulas.grammar import FormulaError, parse
from grader.formulas.shelf import load_book
from grader.formulas.spellings import listed_spelling
from grader.formulas.tree import Name, names_in
from grader.formulas.typed import other_reading, read_formula

DATA = "x y n x_mean y_mean"
SUMS = "sum_x sum_y sum_xx sum_xy n"


def read(text, symbols, answer_for="1.b1", notation="b0-b1"):
    return read_formula(text, symbols.split(), answer_for=answer_for, notation=notation)


@pytest.mark.parametrize(
    ("typed", "symbols", "meant"),
    [
        ("Sxy/Sxx", "sxy sxx", "sxy / sxx"),
        ("S_XY ÷ s_{xx}", "sxy sxx", "sxy / sxx"),
        ("b₁ = Sxy/Sxx.", "sxy sxx", "sxy / sxx"),
        ("Sxy/Sxx = b_1", "sxy sxx", "sxy / sxx"),
        ("b1 = Sxy/Sxx = 0,27", "sxy sxx", "sxy / sxx"),
        (r"$\hat{\beta}_1 = \dfrac{S_{xy}}{S_{xx}}$", "sxy sxx", "sxy / sxx"),
        ("ybar - b1xbar", "y_mean b1 x_mean", "y_mean - b1 * x_mean"),
        ("ȳ − b₁x̄", "y_mean b1 x_mean", "y_mean - b1 * x_mean"),
        ("Y-bar – B_1·X bar", "y_mean b1 x_mean", "y_mean - b1 * x_mean"),
        ("mean(y) - β̂₁ mean(x)", "y_mean b1 x_mean", "y_mean - b1 * x_mean"),
        (r"\bar y - \hat\beta_1\overline{x}", "y_mean b1 x_mean", "y_mean - b1 * x_mean"),
        ("rsy/sx", "r sd_x sd_y", "r * sd_y / sd_x"),
        ("r × s_y / sd(x)", "r sd_x sd_y", "r * sd_y / sd_x"),
        ("Σx² − nx̄²", DATA, "sum(x^2) - n * x_mean^2"),
        ("Σx² − (Σx)²/n", DATA, "sum(x^2) - sum(x)^2 / n"),
        ("sum(x**2) - sum(x)**2/n", DATA, "sum(x^2) - sum(x)^2 / n"),
        ("sum((x-xbar)^2)", DATA, "sum((x - x_mean)^2)"),
        ("sum(x-xbar)^2", DATA, "sum((x - x_mean)^2)"),
        ("Σ(xi − x̄)(yi − ȳ)", DATA, "sum((x - x_mean) * (y - y_mean))"),
        ("SUM(x-xbar)*(y-ybar)/n", DATA, "sum((x - x_mean) * (y - y_mean)) / n"),
        ("∑xᵢyᵢ/∑xᵢ²", DATA, "sum(x * y) / sum(x^2)"),
        ("Σxy - ΣxΣy/n", DATA, "sum(x * y) - sum(x) * sum(y) / n"),
        ("1/n Σx", DATA, "1 / n * sum(x)"),
        ("1/√Σ(x-x̄)²", DATA, "1 / sqrt(sum((x - x_mean)^2))"),
        (r"\frac1n\sum_{i=1}^{n}\left(x_i-\bar{x}\right)^{2}", DATA, "1 / n * sum((x - x_mean)^2)"),
        ("Σe²/(1-h)²", "residual leverage", "sum(residual^2 / (1 - leverage)^2)"),
        ("Σ(yᵢ − ŷᵢ)²", "y fitted", "sum((y - fitted)^2)"),
        ("(nΣxy − ΣxΣy)/[nΣx² − (Σx)²]", SUMS, "(n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x^2)"),
        ("sum_xx - sum_x^2/n", SUMS, "sum_xx - sum_x^2 / n"),
        ("√MSE/√Sxx", "mse sxx", "sqrt(mse) / sqrt(sxx)"),
        (r"\sqrt{\frac{\text{MSE}}{S_{xx}}}", "mse sxx", "sqrt(mse / sxx)"),
        ("(MSE/Sxx)^0,5", "mse sxx", "(mse / sxx)^0.5"),
        ("s√(1/n + x̄²/Sxx)", "s n x_mean sxx", "s * sqrt(1 / n + x_mean^2 / sxx)"),
        ("s2 Sxx⁻¹", "s sxx", "s^2 * sxx^(-1)"),
        ("(n-2)R²/(1-r^2)", "n r2", "(n - 2) * r2 / (1 - r2)"),
        ("R2", "r", "r^2"),
        ("R^2 = r²", "r", "r^2"),
        ("1 - R²_adj", "r2_adj", "1 - r2_adj"),
        ("Sxy/sqrt(SxxSyy)", "sxy sxx sst", "sxy / sqrt(sxx * sst)"),
        ("|b1|/SE(b₁)", "b1 se_b1", "abs(b1) / se_b1"),
        ("b1 +/- t*s_{b_1}", "b1 se_b1 t_crit", "b1 ± t_crit * se_b1"),
        ("b1 ± t*·SE(b1)", "b1 se_b1 t_crit", "b1 ± t_crit * se_b1"),
        (r"b_1 \pm t_{\alpha/2, n-2} SE(b_1)", "b1 se_b1 t_crit", "b1 ± t_crit * se_b1"),
        ("b1 +- t se", "b1 se_b1 t_crit", "b1 ± t_crit * se_b1"),
        ("ybar+-b1 x xbar", "y_mean b1 x_mean", "y_mean + -b1 * x_mean"),
        ("s²ₓ/s^2_y", "sd_x sd_y", "sd_x^2 / sd_y^2"),
        ("Sₓᵧ/Sₓₓ", "sxy sxx", "sxy / sxx"),
        ("Σᵢx²ᵢ", DATA, "sum(x^2)"),
        ("= np.sqrt(MSE)", "mse", "sqrt(mse)"),
        ("nb0 + b1Σx = Σy", "n b0 b1 sum_x", "n * b0 + b1 * sum_x"),
        ("F/(F+n−2) = R²", "f n", "f / (f + n - 2)"),
        ("t**2", "t_b1 t_crit", "t_b1^2"),
        ("ln(Sxy+1)^Sxx", "sxy sxx", "log(sxy + 1)^sxx"),
        ("b0 + b1x₀", "b0 b1 x0", "b0 + b1 * x0"),
        ("2Unit_Cost b1 side", "unit_cost b1 side", "2 * unit_cost * b1 * side"),
    ],
)
def test_spellings(typed, symbols, meant):
    assert read(typed, symbols) == parse(meant)


def test_a_and_b_belong_to_their_notation():
    assert read("Ŷ = a + bX", "b0 b1 x", notation="a-b") == parse("b0 + b1 * x")
    assert read("b/SE(b)", "b1 se_b1", notation="a-b") == parse("b1 / se_b1")
    with pytest.raises(FormulaError, match="b0, b1, x"):
        read("a + bx", "b0 b1 x")


@pytest.mark.parametrize(
    ("typed", "symbols", "said"),
    [
        ("b1", "sxy sxx", "“b1” cannot be used in this formula. Use only: Sxy, Sxx."),
        ("b1 = b1", "sxy sxx", "“b1” cannot"),
        ("Sxy", "s x y", "“Sxy” cannot"),
        ("r", "r2", "“r” cannot"),
        ("R^2", "ssr sst", "cannot be used"),
        ("Σ(x - 1)", SUMS, "“x” cannot"),
        ("1 - RSS/SST", "sse sst", "“rss” cannot"),
        ("R^2 = SSR", "r", "“SSR” cannot"),
        ("Sxy/Sxx = Sxy/SST", "sxy sxx", "“SST” cannot"),
        ("slope", "sxy sxx", "“slope” cannot"),
        ("__import__('os')", "sxy", "cannot be used"),
        ("Sxy/(Sxx", "sxy sxx", "brackets"),
        ("Sxy)/Sxx", "sxy sxx", "brackets"),
        ("Sxy < Sxx", "sxy sxx", "“<” cannot"),
        ("Sxy/", "sxy", "ends too early"),
        ("√", "sxy", "missing after"),
        ("b1 =", "sxy", "missing"),
        (r"\frac{Sxy}", "sxy", "denominator"),
        ("(" * 60 + "n" + ")" * 60, "n", "nested"),
        ("n+" * 300 + "n", "n", "characters"),
        ("1e999 n", "n", "exponent"),
    ],
)
def test_refusals_name_their_cause(typed, symbols, said):
    with pytest.raises(FormulaError) as refusal:
        read(typed, symbols)
    assert said in str(refusal.value.message)


@pytest.mark.parametrize(
    ("typed", "usual", "other"),
    [
        ("Sxy/sx sy", "sxy / sd_x * sd_y", "sxy / (sd_x * sd_y)"),
        ("Σ(x)²", "sum(x^2)", "sum(x)^2"),
        ("sum(x)^2", "sum(x)^2", "sum(x^2)"),
        ("√sx sy", "sqrt(sd_x) * sd_y", "sqrt(sd_x * sd_y)"),
        ("√Sxy/sx", "sqrt(sxy) / sd_x", "sqrt(sxy / sd_x)"),
        ("Sxy/√sx√sy", "sxy / sqrt(sd_x) * sqrt(sd_y)", "sxy / (sqrt(sd_x) * sqrt(sd_y))"),
        ("Sxy/sx*sy", "sxy / sd_x * sd_y", None),
    ],
)
def test_missing_brackets_leave_a_second_reading(typed, usual, other):
    symbols = "sxy sd_x sd_y x"
    assert read(typed, symbols) == parse(usual)
    assert other_reading(typed, symbols.split(), answer_for="r", notation="b0-b1") == (other and parse(other))


@pytest.mark.parametrize("notation", ["b0-b1", "a-b"])
def test_every_listed_spelling_reads_back_whatever_else_is_allowed(notation):
    names = sorted(load_book().names)
    for name in names:
        assert listed_spelling(name, notation).isascii()
        assert read(listed_spelling(name, notation), name, notation=notation) == Name(name)
        among_all = read(listed_spelling(name, notation), " ".join(names), notation=notation)
        assert among_all == (parse("r^2") if name == "r2" else Name(name))


FRAGMENTS = [*"()|^*/+-=±Σ√²_{}\\., 2", "x", "x̄", "Sxx", "b1", "sum", "sqrt", r"\frac", "e", "1e5", "n"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_read_in_the_allowed_names_or_refused(typed):
    with suppress(FormulaError):
        assert set(names_in(read(typed, DATA + " sxx"))) <= {*DATA.split(), "sxx"}


def test_reading_imports_no_heavy_library():
    code = "import sys, grader.formulas.typed; print({'sympy', 'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
