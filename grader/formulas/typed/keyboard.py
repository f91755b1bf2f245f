"""Unicode maths and simple LaTeX, rewritten in lower-case keyboard characters, with `∑` and `±`."""

import re
import unicodedata
from collections.abc import Mapping

STARRED_T = "tcrit"  # how t* is spelled from here on

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True))
_LOWERED = "₀-₉ₐ-ₜᵢ-ᵣⱼᵧ"
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("·⋅∙•×∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("$`\u200b\u2060\ufeff", "")
    | {"Σ": "∑", "Ʃ": "∑", "√": " sqrt ", "≈": "=", "∓": "±", "∣": "|", "[": "(", "]": ")"}
    | {"α": "alpha", "β": "beta", "δ": "delta", "σ": "sigma"}
    | {"γ": "y"}  # Unicode has no lowered y, so people use a lowered gamma
)

# In order: each may rely on those before it.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\(?:left|right|bigg?[lr]?|displaystyle|limits)(?![a-z])|^\\\(|\\\)$", ""),
        (r"\\[,;:! ]|\\q?quad", " "),
        (r"\\(?=[(){}|_])", ""),
        (r"\\(?:text|textrm|mathrm|mathit|mathbf|operatorname)\s*\{([^{}]*)\}", r"\1"),
        (r"\\(?:cdot|times|ast)", "*"),
        (r"\\div", "/"),
        (r"\\[lr]?vert", "|"),
        (r"\\pm|\+/-", "±"),
        (r"\\sum", "∑"),
        (r"\\(?=alpha|beta|delta|sigma)", ""),
        (r"\\overline", r"\\bar"),
        (r"\\(?:wide)?(bar|hat)\s*\{\s*([a-z]+)\s*(_?\w*)\}", r"\2\1\3"),
        (r"\\(?:wide)?(bar|hat)\s*(alpha|beta|sigma|[a-z])", r"\2\1"),
        (r"\\[dt]?frac\s*(\w)\s*(\w)", r"\\frac{\1}{\2}"),
        (r"\\[dt]?frac", " frac "),
        (r"\\(?=[a-z])", " "),
        (r"\b(?:np|numpy|math)\.", ""),
        (r" ?[\u0304\u0305]", "bar"),
        (r"\u0302", "hat"),
        (r"(?<=[xy])[ -](bar|hat)", r"\1"),
        (r"(?:∑|sum)\s*_(?:\{[ij](?:\s*=\s*1)?\}|\(i\s*=\s*1\)|[ij](?:=1)?)(?:\^(?:\{n\}|\(n\)|n))?", "∑"),
        (r"t_?[({]alpha/2\s*[,;]\s*n\s*-\s*2[)}]|t_?[({]n\s*-\s*2\s*[,;]\s*alpha/2[)}]", STARRED_T + " "),
        (r"t\^\{?\*\}?|t\*(?=\s+\*|\s*\)|\s*$)", STARRED_T + " "),
        (r"(\^[({]?2[)}]?)(_\{\w+\}|_(?:[xy]{2}|adj|b_?[01]|\w))", r"\2\1"),
        (r"_\{([\w, ]*)\}", lambda found: re.sub("[, ]", "", found[1])),
        (r"_\{(\w*)\}", r"\1"),
        ("_", ""),
        (r"\*\*", "^"),
        (r"r\^[({]?2[)}]? ?adj|radj\^[({]?2[)}]?", "r2adj"),
        (r"(?<=\d),(?=\d)|\{,\}", "."),
        (r"\{", "("),
        (r"\}", ")"),
        (r"[\s.;]+$", ""),
    ]
]


def keyboard_text(text: str, sums: Mapping[str, str]) -> str:
    """`sums` are the names that stand for a sum, each with that sum written out."""
    # Before normalising, which would turn x² into x2 and ½ into 1/2 with no brackets.
    text = re.sub(f"[{''.join(_RAISED)}]+", _exponent, text).replace("½", "(1/2)")
    text = re.sub(f"[{_LOWERED}]+", r"_{\g<0>}", text)
    text = re.sub(r"t\*\s*(?=[·⋅∙×])", STARRED_T, text).replace("\\Sigma", "∑")
    text = " ".join(unicodedata.normalize("NFKD", text).translate(_SIGNS).lower().split())
    text = re.sub(
        r"(?<![a-z])sum_\w+", lambda name: f"({sums[name[0]]})" if name[0] in sums else name[0], text
    )
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    return text


def _exponent(found: re.Match[str]) -> str:
    return f"^({''.join(_RAISED[character] for character in found[0])})"
