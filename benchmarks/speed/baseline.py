"""usage: python baseline.py DIR

The script that an instructor might write for `full-analysis`: fit each student's data with statsmodels and
compare every number at 1 %. It has no follow-through, names no mistake and traces no copy.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import stats

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def keys(handout: Path) -> dict[str, Any]:
    settings = json.loads((handout / "sheet.json").read_bytes())["problems"][0]["settings"]
    x, y = np.loadtxt(handout / "data-1.csv", delimiter=",", skiprows=1, unpack=True)
    alpha = 1 - settings["level"]
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    new = fit.get_prediction([1, settings["x0"]])
    return {
        "b1": fit.params[1],
        "b0": fit.params[0],
        "ssr": fit.ess,
        "sse": fit.ssr,
        "mse": fit.mse_resid,
        "f": fit.fvalue,
        "r2": fit.rsquared,
        "se_b1": fit.bse[1],
        "t_b1": fit.tvalues[1],
        "p_b1": fit.pvalues[1],
        "t_crit": stats.t.ppf(1 - alpha / 2, fit.df_resid),
        "ci_b1": fit.conf_int(alpha)[1],
        "ci_mean": new.conf_int(alpha=alpha)[0],
        "pi_new": new.conf_int(obs=True, alpha=alpha)[0],
    }


def score(handout: Path, submission: Path) -> int:
    answers = dict(line.split(" = ", 1) for line in submission.read_text("utf-8").splitlines())
    right = 0
    for part, key in keys(handout).items():
        typed = [float(number) for number in NUMBER.findall(answers.get(f"1.{part}", ""))]
        right += len(typed) == np.size(key) and np.allclose(typed, key, rtol=0.01, atol=0)
    return right


def main(folder: Path) -> None:
    for submission in sorted((folder / "submissions").glob("*.txt")):
        print(f"{submission.stem},{score(folder / 'handouts' / submission.stem, submission)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
