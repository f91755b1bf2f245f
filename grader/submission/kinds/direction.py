"""A sign that is given in words: `0.41 L lower`, `falls by 0.41`, `stiger med 0,41`."""

import re

from grader.submission.kinds.asked import Asked

_LESS = r"lower(?! (?:tail|bound|limit))|less|fewer|smaller|shorter|mindre|lavere|lägre|færre|färre"
_FALLING = r"decreas\w*|declin\w*|fald(?:er)?|faller|sjunker|minsk\w*|mindskes"
_A_FALL = r"reduc\w*|drops?|falls?|loss|(?<!rounded )down"
_RISING = r"(?:increas|stig|øg|ök)\w*|rises?|up"

_MINUS = re.compile(r"(?i)(?:minus|negative|negativ) +")
_IN_FRONT = re.compile(
    rf"(?i)(?:(?:an?|en|et|goes|den|går) )*(?:({_FALLING}|{_A_FALL})|{_RISING})"
    r" (?:(?:by|of|med|på) )?(?:about |ca\.? )?(?=[$€£]?[\d.,])"
)
_BEHIND = re.compile(
    r"(?i)(?<!not| or)(?<!ikke|inte)(?<!times|gange)(?<!gånger)"
    rf" ({_LESS}|{_FALLING}|negati(?:ve|vt?))(?=$| (?:per|pr)\b)"
)
_ONE_NUMBER = re.compile(r"[$€£]?[\d.,]+%?(?: [^-+\d*/(][^-+]*)?")
_SURELY_DOWN = re.compile(rf"(?i)\b(?:negati(?:ve|vt?)|{_LESS}|{_FALLING})\b")
_PERHAPS_DOWN = re.compile(rf"(?i)\b(?:{_A_FALL})\b")


def signed(text: str, asked: Asked) -> str:
    """With a direction in words turned into the number's sign."""
    if found := _MINUS.match(text):
        return "-" + text[found.end() :]
    # In any other part, such words belong to a unit or a remark, as in "kg weight loss".
    if not asked.spelling.change:
        return text
    subject = "|".join(map(re.escape, sorted(["y", *asked.problem.y_names], key=len, reverse=True)))
    if found := _IN_FRONT.match(re.sub(rf"(?i)^(?:{subject})(?:en|et|n)? ", "", text)):
        size = found.string[found.end() :]
    elif found := _BEHIND.search(text):
        size = text[: found.start()] + text[found.end() :]
    # A sign in front of working would apply to its first term alone.
    if not found or _names_y(found[1] or "", asked) or not _ONE_NUMBER.fullmatch(size):
        return text
    return "-" + size if found[1] else size


def points_down(words: str, asked: Asked) -> bool:
    """Whether what follows a number may stand for a minus sign."""
    found = _SURELY_DOWN.findall(words) + (_PERHAPS_DOWN.findall(words) if asked.spelling.change else [])
    return not all(_names_y(word, asked) for word in found)


def _names_y(word: str, asked: Asked) -> bool:
    return any(word.casefold() in re.split(r"[\W_]+", name.casefold()) for name in asked.problem.y_names)
