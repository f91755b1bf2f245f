"""Rare but sound ways of working, which the fairness benchmark meets once in some thousand sheets."""

import pytest
from scipy.special import stdtr

from tests.classroom import Classroom, problem
from tests.marking import sheets

# x, y, the answers, and the parts that should lose their mark
SHEETS = {
    "SSE from an r that was found by the covariance": (
        "2 11 14 15 29 33 37 39",
        "-0.8 6.4 8.5 13.9 19.8 25 20.7 22.9",
        {"sse": "52.45"},
        [],
    ),
    "F as the square of a t from that r": (
        "10 16 30 34 48 52 60 66 70 72 74 80",
        "-1.1 -10.7 -9 -11.2 -10.2 -12.4 -16.9 -16 -15.4 -15.5 -22.7 -20.3",
        {"f": "35.38", "t_b1": "-5.948"},
        [],
    ),
    "SSE from raw sums, with the intercept kept in memory": (
        "14.8 15 16.3 16.6 16.9 18.7 20.2 21.3 22.1 22.9 23.2 23.7 23.9 24.4",
        "10.05 7.4 6.1 9.35 10.72 11.46 6.8 9.57 6.16 5.27 7.22 7.92 4.17 7.64",
        {"b1": "-0.27255", "b0": "13.715", "sse": "0.20322"},
        ["b1"],
    ),
    "Sxy from the calculator's r and a slipped SST": (
        "16 16 17.7 17.7 19.4 21.1 22.8 22.8 22.8 22.8 22.8 24.5 24.5 24.5",
        "7.75 8.56 8.93 8.71 7.57 7.79 6.44 5.8 5.85 7.44 6.37 5.95 6.57 6.58",
        {"x_mean": "21.1", "b1": "-0.2898", "sst": "20.71", "ssr": "12.41", "sse": "8.299"},
        ["sst"],
    ),
    "t from an r with the five figures that the other answers have": (
        "39.2 40.8 46.1 47.1 51.0 57.7 61.0 61.1 66.3 79.1 80.7 81.9 87.4 88.3",
        "219.41 211.74 194.44 189.28 175.19 151.21 140.52 140.10 119.59 74.14 68.16 65.55 44.26 40.96",
        {"b1": "-3.6107", "sse": "7.7601", "r2": "0.99985", "se_b1": "0.012793", "t_b1": "-346.40"},
        [],
    ),
    "the same with six": (
        "2.7 16.2 20.6 27.5 31.9 33.5 34.5 38.5 45.9 50.4 50.5 50.6",
        "125.33 108.53 102.98 93.54 88.08 85.97 83.93 78.71 69.29 63.34 64.39 63.24",
        {"b1": "-1.30166", "r2": "0.999510", "se_b1": "0.00911221", "t_b1": "-145.530"},
        [],
    ),
    "SSE by the shortcuts, with means of five figures": (
        "41.1 42.7 43.9 56.1 56.4 65.6 67.5 70.4 75.9 78.3 80.7 81.5",
        "527.65 532.16 535.56 581.58 580.98 614.79 621.64 632.93 652.89 665.61 671.74 675.26",
        {"b1": "3.6799", "sse": "56.506", "mse": "5.6506"},
        [],
    ),
    "Sxy from a calculator's r and standard deviations": (
        "4 5 6 22 26 30 33 34 38",
        "-2.5 1.0 7.1 10.3 15.4 20.8 17.2 31.9 22.1",
        {"b1": "0.7272", "sst": "946.2", "ssr": "776.0", "sse": "168.8", "mse": "24.11"},
        [],
    ),
    "t from a table that has no row between 40 and 60": (
        " ".join(map(str, range(52))),
        " ".join(str(x + x * x % 7) for x in range(52)),
        {"df_err": "50", "t_crit": "2.021"},
        [],
    ),
    "F as the square of a t that only rare rounding gives": (
        "9.9 11.3 26.2 35.7 36.5 48.5 52.2",
        "369.20 428.67 477.17 484.72 499.07 570.77 549.28",
        {"b1": "3.932", "b0": "359.0", "ssr": "25710", "sse": "2587", "mse": "517.4", "f": "50.00"}
        | {"r2": "0.9085", "se_b1": "0.5578", "t_b1": "7.071", "p_b1": "0.0008751"},
        [],
    ),
    "an interval around a prediction from the digits behind the intercept": (
        "43.0 45.1 46.9 55.4 69.3 79.4 88.5 89.6",
        "234.87 236.53 236.53 261.31 286.89 315.45 302.24 303.88",
        {"b1": "1.660", "b0": "164.9", "mse": "109.6", "t_crit": "2.447", "ci_mean": "[278.7, 299.3]"},
        [],
    ),
    "SSE by the shortcuts, from a slope that they have moved": (
        "9.2 12.5 18.8 21.9 24.1 34.2 35.9 39.2 41.2 47.4 49.9",
        "406.51 391.76 403.71 425.75 443.32 469.61 455.60 501.01 511.00 515.43 549.90",
        {"b1": "3.635", "b0": "350.7", "ssr": "25420", "sse": "2450", "mse": "272.2"},
        [],
    ),
    "t from a rounded r, beside answers that are typed in full": (
        "24.8 34.2 40.1 44.5 52.2 54.4 68.6 69.1",
        "286.79 309.69 323.90 333.60 350.05 355.93 389.84 390.23",
        {"b1": "2.326129753", "se_b1": "0.01745335233", "t_b1": "122.5"},
        [],
    ),
    "F by the shortcuts, inside the wide range of a mistake": (
        "3.3 6.6 12.2 14.5 14.9 17.2 17.7 21.3 24.0 26.4 27.2 34.9 38.5",
        "351.07 341.63 321.69 313.52 310.41 303.17 301.10 287.68 277.20 268.56 266.04 237.57 225.67",
        {"b1": "-3.631", "ssr": "16650", "sse": "8.768", "mse": "0.7971", "f": "4221", "t_b1": "-64.97"},
        [],
    ),
    "F upside down, where rounding can give a huge F of either sign": (
        "11.2 16.1 17.2 21.2 22.2 25.9 35.3 36.1 41.3 48.5 50.7 53.1 57.0",
        "165.20 173.02 175.08 179.27 182.98 187.70 201.16 202.21 210.12 221.29 223.63 228.03 233.93",
        {"b1": "1.4851", "ssr": "6463.3", "mse": "0.35524", "f": "0.000054963"},
        ["f"],
    ),
    "pure error by difference": (
        "50 50 50 50 61 72 72 83 83 83 83 83 94 94 105",
        "755 695 660 675 775 925 930 975 955 1005 940 970 945 1025 985",
        {"sst": "234100", "ss_pure": "11000"},
        [],
    ),
    "SSR by difference from an SSE that follows a slip": (
        "58 58 58 67 76 76 85 85 85 85 85 94 94 94 94 94",
        "630 605 530 615 895 900 915 915 1045 885 875 1105 890 965 875 955",
        {"b1": "0.09358", "sst": "410400", "ssr": "2800", "sse": "407600"},
        ["b1"],
    ),
}


@pytest.mark.parametrize(("x", "y", "answers", "lost"), SHEETS.values(), ids=SHEETS)
def test_only_the_slip_costs(tmp_path, x, y, answers, lost):
    rows = zip(x.split(), y.split(), strict=True)
    (tmp_path / "table.csv").write_text("x,y\n" + "\n".join(map(",".join, rows)))
    room = Classroom(tmp_path, problem(data="table.csv", x="x", y="y", x0=74.7, ask=list(answers)), count=1)
    room.submit("s001", {f"1.{part}": text for part, text in answers.items()})
    student = room.grade()["s001"]
    assert student.status == "graded"
    assert [part.id[2:] for part in student.parts if part.score < 1] == lost


def test_a_miscounted_n_is_found_however_many_answers_it_moves_a_little(tmp_path):
    x = "1 2 4 5 7 9 10 13 18 22 24 25 27 32 35"
    y = "2.7 19.4 -8.4 28.6 12.0 3.6 -4.3 27.8 1.0 3.4 -0.1 40.6 38.9 35.6 16.7"
    answers = (
        "b1 = 0.60176 | b0 = 5.4782 | r2 = 0.17140 | ssr = 651.88 | mse = 262.00 | f = 2.4823"
        " | se_b1 = 0.38149 | t_crit = 2.1790 | ci_mean = [0.54130, 22.450] | pi_new = [-25.436, 48.428]"
    )
    marked = sheets.mark(answers, **own_table(tmp_path, x, y, x0=10))
    assert sheets.causes(marked)[0] == "degrees_of_freedom_for_n"
    assert [part.verdict for part in marked.parts[3:]] == ["follow-through"] * 7


def own_table(folder, x, y, **keys):
    table = folder / "table.csv"
    table.write_text("x,y\n" + "\n".join(map(",".join, zip(x.split(), y.split(), strict=True))))
    return {"scenario": None, "data": str(table), "x0": None} | keys


def test_two_values_out_of_step_are_named_where_they_hardly_move_the_slope(tmp_path):
    x = [30.9, 36.5, 40.2, 48.1, 52.3, 53.4, 54.3, 55.4, 56.8, 59.7, 66.7, 68.2]
    y = [61.14, 56.30, 53.24, 46.48, 41.77, 41.26, 40.55, 39.37, 37.84, 35.16, 29.85, 28.78]
    table = own_table(tmp_path, *(" ".join(map(str, each)) for each in (x, y)), method="software")
    y[1], y[2] = y[2], y[1]
    marked = sheets.mark(sheets.worked(x, y, sheets.FULL[:9], typed="#.4g"), **table)
    assert (sheets.lost(marked), sheets.causes(marked)) == (1, ["values_out_of_step"])


@pytest.mark.parametrize("step", [0.05, 0.07, 0.1, 0.15])
def test_a_tiny_p_value_may_be_found_as_one_less_an_area(tmp_path, step):
    x = range(12)
    y = [2 * at + step * (at * at % 7) for at in x]
    table = own_table(tmp_path, *(" ".join(f"{v:g}" for v in each) for each in (x, y)), method="software")
    t = float(sheets.worked(x, y, ["t_b1"], typed=".12g")["t_b1"])
    assert sheets.outcomes(f"p_b1 = {2 * (1 - stdtr(10, t)):.7g}", **table) == "correct"
    assert sheets.outcomes(f"p_b1 = {stdtr(10, -t):.4g}", **table) != "correct"
