"""usage: python baseline_fit.py TABLE MODEL

The script that stands in for `grader solve --model`: read a table, fit it with statsmodels and print the fit.
"""

import sys

import pandas as pd
import statsmodels.formula.api as smf

if __name__ == "__main__":
    print(smf.ols(sys.argv[2], pd.read_csv(sys.argv[1])).fit().summary())
