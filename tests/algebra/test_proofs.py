from dataclasses import replace

import pytest

from grader.algebra.proofs import prove_quantities, prove_theorems
from grader.formulas.shelf import load_book


def test_the_whole_book_is_proved():
    book = load_book()
    proofs = [*prove_theorems(book), *prove_quantities(book, book.quantities)]
    assert [proof for proof in proofs if proof.outcome != "proved"] == []
    grounds = {proof.claim: proof.grounds for proof in proofs}
    assert grounds["b₀ and b₁ minimise Σe²"] == grounds["r2 = 1 - sse / sst"] == "for every n ≥ 3"
    assert grounds["sse = ss_pure + ss_lof"] == "for every n, with replicates in any design"


def book_with(folder, toml):
    (folder / "solutions").mkdir()
    (folder / "solutions" / "own.toml").write_text(toml)
    return load_book(folder)


@pytest.mark.parametrize(
    ("name", "line", "outcome"),
    [
        ("mse", 'routes = "sse / (n - 1)"', "false"),
        ("r", 'other_routes = "sqrt(r2)"', "false"),  # only for a rising line
        ("sxx", 'shortcuts = "sum_xx - 7 * x_mean^2"', "false"),  # only for one n
        ("x_mean", 'routes = "groups(x) / k"', "false"),  # only for equal groups
        ("f", 'routes = "t_b1^2 + 0"', "false"),  # only for a null value of 0
        ("f", 'routes = { formula = "t_b1^2 + 0", when = "h0_slope == 0" }', "proved"),
        ("reject_b1", 'routes = { formula = "t_b1 > t_crit", when = "side == -1" }', "false"),
        (
            "reject_b1",
            'routes = { formula = "t_b1 > t_quantile(1 - alpha, n - 2)", when = "side == 1" }',
            "proved",
        ),
        ("b1", 'routes = "sxy / sum(residual)"', "false"),
        ("sxx", 'routes = "exp(log(sum_xx - n * x_mean^2))"', "unproved"),
        ("r2", 'mistakes.planted = { formula = "1 - sse / (ssr + sse)", hint = "" }', "false"),
        ("r2", 'mistakes.planted = { formula = "1 - ssr / (ssr + sse)", hint = "" }', "proved"),
    ],
)
def test_a_planted_line_is_judged(tmp_path, name, line, outcome):
    built_in = {proof.claim for proof in prove_quantities(load_book(), [name])}
    proofs = prove_quantities(book_with(tmp_path, f"[{name}]\n{line}"), [name])
    assert [proof.outcome for proof in proofs if proof.claim not in built_in] == [outcome]


def test_an_instructors_own_quantity_is_proved(tmp_path):
    toml = '[cov]\nname = "covariance"\nroutes = ["sxy / (n - 1)", "r * sd_x * sd_y", "sum(x * y) / n"]'
    right, wrong = prove_quantities(book_with(tmp_path, toml), ["cov"])
    assert (right.outcome, right.grounds) == ("proved", "for every n ≥ 3")
    assert wrong.outcome == "false"
    assert "x = 1.3, 2.1" in wrong.grounds


def test_the_theorems_fail_for_a_wrong_slope():
    book = load_book()
    wrong = book["b1"].model_copy(update={"routes": book["r"].routes[:1]})
    proofs = prove_theorems(replace(book, declared={**book.quantities, "b1": wrong}))
    assert [proof.outcome for proof in proofs][:3] == ["false"] * 3
