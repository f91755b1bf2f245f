"""The names that people use for a quantity, reduced to one spelling for comparison."""

import re
import unicodedata
from functools import cache

_SIGNS = str.maketrans(
    {
        "\u0304": "bar",
        "\u0305": "bar",
        "\u0302": "hat",
        "β": "beta",
        "α": "alpha",
        "σ": "sigma",
        "ø": "o",
        "æ": "ae",
    }
)
_LATEX_ACCENT = re.compile(r"\\(?:wide)?(hat|bar)\s*\{?\\?([a-z]+)\}?")
# Only what cannot change the meaning is dropped: `√mse` and `b1/b0` name no part.
_DECORATION = re.compile(r"[\s_.,:^*$`'’\"()\[\]{}\\\-–−\u0300-\u036f\u200b-\u200f\ufeff]+")

_COEFFICIENTS = {
    "b0": "b0 beta0 b0hat bhat0 beta0hat betahat0 intercept yintercept constant skaering skaeringspunkt "
    "skarning skarningspunkt konstant konstantled",
    "b1": "b1 beta1 b1hat bhat1 beta1hat betahat1 slope gradient haeldning haeldningen haeldningskoefficient "
    "lutning lutningen riktningskoefficient",
}
_LETTERED_COEFFICIENTS = {"b0": "a alpha ahat alphahat", "b1": "b beta bhat betahat"}
_OF_A_COEFFICIENT = {
    "se": "se s stderr stderror standarderror standardfejl medelfel",
    "t": "t tvalue tstat tstatistic tobs tvaerdi tvarde",
    "p": "p pvalue pvaerdi pvarde",
    "ci": "ci ki confint confidenceinterval konfidensinterval konfidensintervall",
}
_SYNONYMS = {
    "n": "samplesize",
    "x_mean": "xbar meanx meanofx",
    "y_mean": "ybar meany meanofy",
    "sd_x": "sx xsd",
    "sd_y": "sy ysd",
    "sxx": "ssx ssxx",
    "sxy": "spxy ssxy",
    "r": "cor corr correlation korrelation",
    "line": "equation fittedline regressionline linje linjen ligning ekvation regressionslinje",
    "ssr": "ssreg ssregression ssmodel",
    "sse": "ssres ssresidual sserr sserror",
    "sst": "sstot sstotal",
    "df_reg": "df dfregression dfmodel",
    "df_err": "df dfe dferror dfres dfresidual",
    "df_total": "df dft dftot",
    "df_pure": "df dfpe dfpureerror",
    "df_lof": "df dflackoffit",
    "msr": "msreg msregression",
    "mse": "mserror msres msresidual s2",
    "f": "fvalue fstat fstatistic fobs fvaerdi fvarde",
    "p_f": "p pvalue pvaerdi pvarde pvaluef",
    "p_lof": "p pvalue pvaerdi pvarde plackoffit",
    "p_bartlett": "p pvalue pvaerdi pvarde",
    "r2": "rsq rsquare rsquared multiplersquared coefficientofdetermination forklaringsgrad",
    "r2_adj": "adjr2 adjustedr2 r2adjusted adjrsq adjrsquared adjustedrsquare adjustedrsquared radj2",
    "s": "rootmse residualstandarderror sigmahat",
    "cv": "coeffvar",
    "t_crit": "tcritical criticalt criticalvalue tkrit",
    "y_hat": "yhat0 y0hat prediction predicted",
    "ci_mean": "ci ki meanci",
    "pi_new": "pi predictioninterval",
    "residual": "e res resid residuals",
    "fitted": "fit yhat fittedvalue",
    "leverage": "h hat",
    "std_residual": "rstandard standardizedresidual standardisedresidual",
    "cooks_d": "d cook cookd cooksdistance",
}


def squash(label: str) -> str:
    """`R^2`, `r²` and `R 2` all become `r2`, and `x̄` becomes `xbar`."""
    plain = unicodedata.normalize("NFKD", label).casefold().translate(_SIGNS)
    return _DECORATION.sub("", _LATEX_ACCENT.sub(r"\2\1", plain))


@cache
def spellings(name: str, notation: str) -> frozenset[str]:
    """Every squashed name of a part. Some fit several parts: `p` does, and `df`."""
    quantity, _, row = name.partition(".")
    found = {squash(quantity), *_SYNONYMS.get(quantity, "").split()}
    statistic, _, coefficient = quantity.rpartition("_")
    if coefficient in _COEFFICIENTS:
        words = _COEFFICIENTS[coefficient].split()
        words += _LETTERED_COEFFICIENTS[coefficient].split() if notation == "a-b" else []
        if not statistic:
            found.update(words)
        for prefix in _OF_A_COEFFICIENT.get(statistic, "").split():
            found.update(
                form for word in words for form in (prefix + word, word + prefix, f"{prefix}of{word}")
            )
            if coefficient == "b1" and prefix != "s":  # unqualified, a test or an interval is the slope's
                found.add(prefix)
    return frozenset(spelling + squash(row) for spelling in found)
