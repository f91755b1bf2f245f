"""One value with the words around it: `about 0.27 cm/day (rounded)`."""

import re
from dataclasses import replace

from grader.language import Message
from grader.submission.answers import Number
from grader.submission.kinds.arithmetic import FUNCTION, number_from, plain_operators
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.direction import points_down, signed
from grader.submission.kinds.keyboard import outside_brackets, unwrapped
from grader.submission.kinds.names import bare_name
from grader.submission.kinds.numerals import NUMERAL, hundredth, same_when_rounded, with_points

HEDGE = re.compile(r"\b(?:or|eller|maybe|perhaps|possibly|måske|kanske|alternatively|evt)\b", re.IGNORECASE)

_FILLER = re.compile(
    r"(?:(?:approximately|approx|appr|about|around|roughly|nearly|almost|exactly|circa|cirka|ca|omkring"
    r"|c(?!\(\d+,\d+\))|omtrent|ungefär|ung|runt|rundt|næsten|nästan|equal to|equals|lig med|lika med"
    r"|(?:i|we) (?:get|got|think)|kr|dkk|sek|eur|usd"
    r"|(?:(?:by |with )?a )?factor(?: of)?|(?:(?:med )?en )?faktor(?: på)?|multiplied by"
    r"|answer|ans|svar|result|resultat|estimate|estimated|value|the|it|is|er|är|det)"
    r"(?![^\W\d])\.?|~|[*×](?= ?\d)|[$€£](?! ?[-+]?[\d.,])) *",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(rf"(?:{FUNCTION}|{NUMERAL}|[-+*/^()\[\]{{}} ])*")
_REMARK = re.compile(
    r"\b\d+ ?(?:s\.? ?f|d\.? ?p|sig|dec|digit|fig|place|betydende|cif|värdesiff|gällande|siff)\w*\.?"
    r"|\b(?:\d+ and )?\d+ (?:df|degrees of freedom|frihedsgrader|frihetsgrader)\b"
    r"|\b(?:at|for|when|ved|når|vid|när|för) +\w+ +\d[\d.]*",
    re.IGNORECASE,
)
_CHANGES_THE_VALUE = re.compile(
    r"/ *[nN]\b|/ *\(|(?:[eEkoO]|EE)\b(?![€$£])|[-+*^!<>±:.,']"
    r"|(?i:squared|cubed|(?:times|gange|gånger)(?!$| (?:per|pr|a|om|as|så|larger|higher|greater|st[øö]rre)\b)"
    r"|plus|minus|divided|divideret|delat|over"
    r"|i anden|i kvadrat|to the|or (?!so\b)\w+|eller)\b"
    r"|(?i:hundred|thousand|million|billion|tusind|tusen|mio|miljon|mia|mill)\w*\.?$"
)
_UNIT_DIGITS = re.compile(
    r"(?<=[^\W\d])\^? ?\(?-\d\)?(?![\d.])|(?<=[^\W\d])\^\(?\d\)?|(?<=[^\W\d])\d+|(?<=\0\))\^-?\d"
    r"|(?:/ ?(?:10*|1e\d)|\b(?:per|pr\.?) \d+)(?= ?[^\W\d])"
)
_UNIT = re.compile(r"(?:[^\W\d]|[ /*%‰°$€£.,'!?()\[\]\0\u0300-\u036f-])*")


def amount(text: str, asked: Asked) -> Number:
    """The value in `text`, which holds no working and no second value."""
    text = unwrapped(_without_lead(unwrapped(trimmed(text)), asked))
    text = signed(text, asked)
    text = re.sub(r"^\+-|(?<=[\d ])\+-", "±", text)
    if asked.spelling.plus_minus:
        text = text.removeprefix("±")
    text = re.sub(r"(?<=\d) +1/(?=[^\W\d])", " /", text)  # 0.27 1/day
    currency = re.match(r"([-+]?)([$€£]) ?", text)
    text = currency[1] + text[currency.end() :] if currency else text
    plain = plain_operators(with_points(text, asked.comma))
    expression = _leading_arithmetic(plain)
    if not expression:
        raise no_number(text)
    rest = plain[len(expression) :]
    if rest:
        _check_unit(rest, expression, asked)
    number = _evaluated(expression, asked)
    if rest.lstrip().startswith("%") and _counts_hundredths(asked):
        return hundredth(number)
    if rest.lstrip().startswith("‰") and _counts_hundredths(asked):
        return Number(number.value / 1000, number.place / 1000, number.figures)
    unit = " ".join([*(currency.groups()[1:] if currency else ()), *rest.split()])
    return replace(number, unit=unit) if unit else number


def trimmed(text: str) -> str:
    """Without closing punctuation, or the stars that R prints beside a p-value."""
    text = re.sub(r"[:,]-(?=$| (?:kr|dkk|sek)\b)", "", text.rstrip(" .,;?✓✔"))  # whole crowns
    return re.sub(r"(?<=\d)(?: *\*{2,3}| +\*)$", "", text).strip()


def no_number(text: str) -> Doubt:
    return Doubt(Message("“{text}” cannot be read as a number. Write the result in digits.", text=text[:40]))


def several_numbers() -> Doubt:
    return Doubt(Message("There is more than one value here. Write only the one you mean."))


def _counts_hundredths(asked: Asked) -> bool:
    """Elsewhere the sign is the unit that the answer is asked in."""
    part = asked.part
    return part.scale == "share" or part.kind == "p-value" or asked.spelling.unitless


def _without_lead(text: str, asked: Asked) -> str:
    """Drop "about", the part's own name, and the name that R prints over a coefficient."""
    printed = {"intercept", "x", *map(bare_name, asked.problem.x_names)}
    for _ in range(8):
        word, _, rest = text.partition(" ")
        if rest and (asked.is_called(word) or bare_name(word) in printed):
            if re.match(r" *(?:[*/^(+]|- )", rest):
                break
            text = rest.lstrip()
        elif found := _FILLER.match(text):
            text = text[found.end() :]
        else:
            break
    return text


def _leading_arithmetic(text: str) -> str:
    """The longest start of `text` that is arithmetic and ends on a value."""
    found = _ARITHMETIC.match(text)
    assert found
    if found.end() == len(text):
        return text if re.search(r"\d", text) else ""
    ends = [end.end() for end in re.finditer(r"\d\.?|[)\]}]", outside_brackets(found[0]))]
    return text[: ends[-1]] if ends else ""


def _check_unit(rest: str, expression: str, asked: Asked) -> None:
    """Words after a value are its unit or a remark, unless they could change or rival the value."""
    outside = outside_brackets(rest)
    if "±" in outside or (HEDGE.search(rest) and re.search(r"\d", rest)):
        raise several_numbers()
    unit = _UNIT_DIGITS.sub("", _REMARK.sub("", outside))
    if re.search(r"\d", unit):
        raise several_numbers()
    # In `0.71 + 0.27 age` the word is a factor.
    is_sum = re.search(rf"[\d.)\]] *[-+] *{NUMERAL}$", outside_brackets(expression))
    # A letter among the digits is a slip of the finger, and a touching bracket multiplies.
    touches = re.match(r"[(\[]|[^\W\d]+(?<![m])\d", rest)
    unsigned = points_down(rest, asked) and not expression.startswith("-")
    words = rest.strip()
    changes = _CHANGES_THE_VALUE.match(words) or re.match(rf"(?:[/*] *)?{asked.symbols}", words)
    is_its_name = asked.is_called(words) or (words == "df" and expression.isdigit())
    changes = changes if not (words[:1].isalpha() and is_its_name) else None
    if is_sum or touches or unsigned or changes or not _UNIT.fullmatch(unit):
        raise Doubt(
            Message(
                "It is unclear what “{text}” does to the number. Write the result alone.",
                text=words[:40],
            )
        )


def _evaluated(expression: str, asked: Asked) -> Number:
    # A power of ten loses its raised exponent when it is pasted as plain text.
    if found := re.fullmatch(r"(-?\d\.\d+|\d)\*10(-\d+)", expression.replace(" * ", "*")):
        if asked.part.kind != "p-value":
            raise Doubt(Message("If this is a power of ten, write it with ^, as in 10^-3."))
        return number_from(f"{found[1]}e{found[2]}")
    # After a space, a bracket may hold the working, a standard error or a factor.
    if found := re.fullmatch(rf"([-+]?{NUMERAL}) +([(\[].*)", expression):
        number = number_from(found[1])
        if not same_when_rounded(number, number_from(unwrapped(found[2]))):
            raise several_numbers()
        return number
    return number_from(unwrapped(expression))
