"""From whatever a keyboard, a console or LaTeX produced to one plain spelling."""

import re
import unicodedata

from grader.common import limits
from grader.formulas import oversize
from grader.submission.kinds.asked import Doubt

_CONSOLE_ECHO = re.compile(r"^\s*(?:#+>?\s*(?=\[1\]))?\[1\]\s+(?=\S)")
_CONSOLE_COMMAND = re.compile(r"^> [A-Za-z].*\n", re.MULTILINE)
_COMMENT = re.compile(r"(?<!\\)#(?!DIV/0|N/A|NUM!|VALUE!|REF!|NAME\?|DIVISION/0).*|\s//.*")
_SUPERSCRIPT = re.compile("(?<=[\\w)\\]])[⁺⁻]?[⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―˗", "-")
    | dict.fromkeys("×⋅∙•∗✕", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≤⩽≦≪≲", "<")
    | dict.fromkeys("≥⩾≧≫≳", ">")
    | dict.fromkeys("≈≃≅∼≐", "~")
    | dict.fromkeys("⇒→⟹⟶⇔∴", "→")
    | dict.fromkeys('"“”„`', "")
    | {"’": "'", "‘": "'", "ᴇ": "e", "∓": "±", "⟨": "(", "⟩": ")"}
)
_LATEX_WORDS = {
    **dict.fromkeys(["cdot", "times", "ast"], "*"),
    **dict.fromkeys(["approx", "simeq", "sim"], "~"),
    **dict.fromkeys(["le", "leq", "lt", "ll", "leqslant"], "<"),
    **dict.fromkeys(["ge", "geq", "gt", "gg", "geqslant"], ">"),
    **dict.fromkeys(["Rightarrow", "rightarrow", "implies", "to"], "→"),
    **dict.fromkeys(["left", "right", "big", "Big", "displaystyle", "rm"], ""),
    **dict.fromkeys(["quad", "qquad"], "  "),
    **{"pm": "±", "div": "/", "in": "∈", "circ": "°", "ldots": "...", "dots": "..."},
}
_GROUP = r"\s*\{([^{}]*)\}"
_LATEX_GROUPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rf"\\[dt]?frac{_GROUP}{_GROUP}", r"((\1)/(\2))"),
        (rf"\\sqrt{_GROUP}", r"sqrt(\1)"),
        (rf"\\(?:SI|qty){_GROUP}{_GROUP}", r"\1 \2"),
        (rf"\\(?:wide)?(hat|bar){_GROUP}", r"\2\1"),
        (rf"\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it)|mbox|boxed|num|si|unit|operatorname){_GROUP}", r"\1"),
        (r"\^\{([-+]?\w+|\\circ)\}", r"^\1"),
        (rf"\^{_GROUP}", r"^(\1)"),
        (rf"_{_GROUP}", r"_\1"),
    ]
]
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"\+ ?/ ?-|\bplus(?: or |/| )minus\b", "±"),
        (r"=+>|-+>", "→"),
        (r"<[<=]|=<", "<"),
        (r">[>=]", ">"),
        (r"(?<![a-z])(?:per ?cent|procent|pct\b\.?)", "%"),
        (r"\^?[°º]", "°"),
        (r"(?<=[\d)]) ?\*\* ?(?=[-\d(])", "^"),
        (r"^(\*{1,2})(.+)\1$", r"\2"),  # Markdown emphasis
        (r"^'|'$", ""),
        (r"\b(?:np\.float64|array)\(([^()]*)\)", r"\1"),  # as Python prints a number
        (r"(?<![\d.,])0·(?=\d)", "0."),  # the raised decimal point of older British books
    ]
]
_OPENING, _CLOSING = "([{", ")]}"


def without_comments(text: str) -> str:
    """Lines are joined by two spaces, since one could group the digits of a single number."""
    lines = _CONSOLE_COMMAND.sub("", text).splitlines()
    return "  ".join(_COMMENT.sub("", _CONSOLE_ECHO.sub("", line)) for line in lines).strip()


def plain_spelling(text: str) -> str:
    """ASCII signs, except `±`, `√`, `·` and `→`. `~` stands for "about", and `<` also for `≤`."""
    text = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")  # what a paste adds unseen
    text = re.sub(r"(?<![\w.,^])(\d+)½", r"\1.5", text)
    text = _SUPERSCRIPT.sub(r"^\g<0>", _VULGAR_FRACTION.sub(r" \g<0>", text.replace("º", "°")))
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if "\\" in text or "{" in text or "$" in text:
        text = _without_latex(text)
    text = re.sub(r"\s{2,}|[^\S ]", "  ", text).strip()
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text.strip()


def _without_latex(text: str) -> str:
    _check_nesting(text)
    text = re.sub(r"^\$+(.*?)\$+", r"\1", text).replace("{,}", ",").replace("{.}", ".")
    text = re.sub(r"\\[,;: ]|(?<=[\d}])~(?=\\)", " ", re.sub(r"\\[()\[\]!]|\\\\", "", text))
    replaced = 1
    while replaced:
        replaced = 0
        for pattern, replacement in _LATEX_GROUPS:
            text, count = pattern.subn(replacement, text)
            replaced += count
    text = re.sub(r"\\([A-Za-z]+)", lambda found: _LATEX_WORDS.get(found[1], found[1]), text)
    return re.sub(r"\\(?=[%{}$#])", "", text)


def _check_nesting(text: str) -> None:
    if text.count("{") > limits.EXPRESSION_NESTING:
        outside_brackets(text)


def outside_brackets(text: str) -> str:
    """`text` with all that stands in brackets blanked out, so that positions in it still apply."""
    depth, kept = 0, []
    for character in text:
        if character in _CLOSING:
            depth = max(0, depth - 1)
        kept.append("\0" if depth else character)
        if character in _OPENING:
            depth += 1
            if depth > limits.EXPRESSION_NESTING:
                raise Doubt(oversize.TOO_DEEP)
    return "".join(kept)


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    """Cut at each separator that is not in brackets."""
    pieces, start = [], 0
    for found in separator.finditer(outside_brackets(text)):
        pieces.append(text[start : found.start()].strip())
        start = found.end()
    return [*pieces, text[start:].strip()]


def unwrapped(text: str) -> str:
    """Without brackets that enclose all of it."""
    while re.fullmatch(r"[(\[{]\0*[)\]}]", outside_brackets(text)):
        text = text[1:-1].strip()
    return text
